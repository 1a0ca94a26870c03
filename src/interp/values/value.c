/* Constants, and values that depend on undef. */
#include "interp/memory/bytes.h"
#include "interp/state/machine.h"

/* A chain of recipes is cut at this length, to spare the stack. */
enum { DEEPEST_RECIPE = 200, MOST_CHOSEN = 64 };

typedef enum RecipeKind {
    RECIPE_UNDEF,
    RECIPE_OPERATION,
    RECIPE_BYTES,
    RECIPE_RESTRICT
} RecipeKind;

struct Recipe {
    RecipeKind kind;
    const Value *origin;
    uint32_t depth;
    uint64_t execution;
    Step *step;
    const Cell *latest;

    const Cell *cells;    /* RECIPE_UNDEF: some are marked as undef */
    const Held *operands; /* RECIPE_OPERATION; one for RECIPE_RESTRICT */
    const ConcreteByte *bytes;
    const Attributes *attributes;
    uint32_t flags;
};

static Held deferred(Machine *m, const Type *type, Recipe recipe)
{
    recipe.execution = hash_mix(m->run->step_count, ++m->changes) | 1;
    Held held = {.type = type, .recipe = arena_copy(m->arena, &recipe, sizeof recipe)};
    if (recipe.depth < DEEPEST_RECIPE)
        return held;
    /* Giving every use the same value is one of the ways in which the function may run. */
    m->run->chooser.left_out = true;
    return (Held){.type = type, .cells = use(m, &held)};
}

Held held_with_undef(Machine *m, const Type *type, const Cell *cells, const Value *origin)
{
    for (uint32_t i = 0; i < type->lanes; i++)
        if (cells[i].undef)
            return deferred(m, type, (Recipe){RECIPE_UNDEF, origin, .cells = cells});
    return (Held){.type = type, .cells = cells};
}

static void fill_constant(Machine *m, const Value *value, Cell *out)
{
    const Type *type = value->type;
    if (value->kind == VALUE_BITS) {
        *out = cell_from_bits(m->arena, value->bits);
    } else if (value->kind == VALUE_GLOBAL) {
        *out = global_address(m, value->global, type->bits);
    } else if (value->kind == VALUE_AGGREGATE) {
        for (uint32_t i = 0; i < value->operand_count; out += value->operands[i++]->type->lanes)
            fill_constant(m, value->operands[i], out);
    } else if (value->kind == VALUE_EXPRESSION) {
        const Cell **operands = NEW_ARRAY(m->arena, const Cell *, value->operand_count);
        for (uint32_t i = 0; i < value->operand_count; i++) {
            Held held = held_constant(m, value->operands[i], value);
            operands[i] = use(m, &held);
        }
        compute_cells(m, value, operands, out);
    } else {
        const Poison *poison =
            value->kind == VALUE_POISON ? poison_new(m->arena, value, NULL) : NULL;
        for (uint32_t i = 0; i < type->lanes; i++) {
            out[i] = cell_poison(m->arena, type_lane(type, i)->bits, poison);
            out[i].undef = value->kind == VALUE_UNDEF;
            /* Where null is valid, it is an address like any other. */
            const Type *lane = type_lane(type, i);
            if (value->kind == VALUE_ZERO && lane->kind == TYPE_POINTER &&
                (lane->address_space || m->function->null_pointer_is_valid))
                out[i].object = FIXED_OBJECT;
        }
    }
}

Held held_constant(Machine *m, const Value *value, const Value *user)
{
    Cell *cells = (Cell *)map_get(&m->constants, (uintptr_t)value);
    if (!cells) {
        cells = NEW_ARRAY(m->arena, Cell, value->type->lanes + 1);
        fill_constant(m, value, cells);
        map_put(&m->constants, (uintptr_t)value, (uintptr_t)cells);
    }
    return held_with_undef(m, value->type, cells, user);
}

Held operand(Machine *m, const Value *user, uint32_t index)
{
    const Value *value = user->operands[index];
    if (value->kind == VALUE_PARAMETER || value->kind == VALUE_INSTRUCTION)
        return m->registers[value->id];
    return held_constant(m, value, user);
}

Held held_kept(Machine *m, Held held)
{
    if (held.cells)
        held.cells = arena_copy(m->arena, held.cells, held.type->lanes * sizeof(Cell));
    return held;
}

const Cell *held_latest(const Held *held)
{
    return held->recipe ? held->recipe->latest : held->cells;
}

Cell choose_lane(Machine *m, const Value *origin, uint32_t lane, const Type *type, uint32_t width)
{
    Cell cell = choose_value(&m->run->chooser, m->arena, origin, lane, type, width);
    if (m->run->chosen.count < MOST_CHOSEN)
        VEC_PUSH(m->arena, m->run->chosen, (Candidate){NULL, (int32_t)lane, cell});
    return cell;
}

uint32_t choose_once(Machine *m, uint32_t count)
{
    if (!m->execution)
        return choose_option(&m->run->chooser, count);
    uint64_t key = hash_mix(m->execution, m->slot++);
    uint64_t settled = map_get(&m->settled, key);
    if (!settled) {
        settled = 1 + choose_option(&m->run->chooser, count);
        map_put(&m->settled, key, settled);
    }
    return (settled - 1) % count;
}

/* A shuffle uses an operand once for each lane that it takes. */
static void recompute_shuffle(Machine *m, const Recipe *recipe, const Cell **in, Cell *out)
{
    const Value *shuffle = recipe->origin;
    uint32_t length = shuffle->operands[0]->type->lanes;
    bool *taken = NEW_ARRAY(m->arena, bool, 2 * length);
    compute_cells(m, shuffle, in, out);
    for (uint32_t i = 0; i < shuffle->index_count; i++) {
        int32_t from = shuffle->indices[i];
        if (from >= 0 && taken[from])
            out[i] = use(m, &recipe->operands[from / length])[from % length];
        else if (from >= 0)
            taken[from] = true;
    }
}

static const Cell **recompute_operation(Machine *m, const Recipe *recipe, Cell *out)
{
    const Value *instruction = recipe->origin;
    const Cell **in = NEW_ARRAY(m->arena, const Cell *, instruction->operand_count);
    bool one_arm = instruction->opcode == OP_SELECT && instruction->operands[0]->type->lanes == 1;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        if (!one_arm || i == 0 || i == (in[0]->word ? 1 : 2))
            in[i] = use(m, &recipe->operands[i]);
    m->execution = recipe->execution;
    if (instruction->opcode == OP_SHUFFLEVECTOR)
        recompute_shuffle(m, recipe, in, out);
    else
        compute_cells(m, instruction, in, out);
    return in;
}

static void recompute(Machine *m, const Type *type, const Recipe *recipe, Cell *out)
{
    const Cell **in = NULL;
    switch (recipe->kind) {
    case RECIPE_UNDEF:
        for (uint32_t i = 0; i < type->lanes; i++) {
            out[i] = recipe->cells[i];
            if (out[i].undef) {
                out[i] = choose_lane(m, recipe->origin, i, type_lane(type, i), out[i].width);
                out[i].undef = true;
            }
        }
        return;
    case RECIPE_OPERATION:
        in = recompute_operation(m, recipe, out);
        break;
    case RECIPE_BYTES:
        decode(m, recipe->origin, type, settle_bytes(m, recipe->bytes, type->store_size), out);
        break;
    case RECIPE_RESTRICT:
        memcpy(out, use(m, recipe->operands), type->lanes * sizeof *out);
        m->execution = recipe->execution;
        restrict_lanes(m, recipe->origin, type, recipe->attributes, recipe->flags, out);
        break;
    }
    m->execution = 0;
    record_evaluation(m, recipe->step, out, in);
}

const Cell *use(Machine *m, const Held *held)
{
    Recipe *recipe = held->recipe;
    if (!recipe)
        return held->cells;
    /* The uses of a value can double with each instruction. Repeating the latest is a legal run. */
    m->recomputations_left -= held->type->lanes;
    if (m->recomputations_left < 0 && recipe->latest) {
        m->run->chooser.left_out = true;
        return recipe->latest;
    }
    Cell *out = NEW_ARRAY(m->arena, Cell, held->type->lanes);
    m->fuel -= 4 * (int64_t)held->type->lanes;
    recompute(m, held->type, recipe, out);
    return recipe->latest = out;
}

Seen look_at(Machine *m, const Held *held)
{
    Seen seen = {.type = held->type, .count = held->type->lanes};
    Held kept = held_kept(m, *held);
    for (m->look = 0; m->look < LOOKS; m->look++)
        seen.looks[m->look] = use(m, &kept);
    m->look = 0;
    return seen;
}

/* A pointer that is made from an integer may be the same as any other with its address. */
static bool is_one_value(const Cell *a, const Cell *b)
{
    return cell_equal(a, b) || ((is_wild(a->object) || is_wild(b->object)) && cell_same_bits(a, b));
}

const Cell *defined_cells(Machine *m, const Held *held, const char *what)
{
    uint32_t count = held->type->lanes;
    const Cell *cells = use(m, held), *again = use(m, held);
    const Poison *poison = any_poison(cells, count);
    if (!poison && again != cells)
        poison = any_poison(again, count);
    if (poison) {
        ub(m, arena_printf(m->arena, "%s is poison", what), poison);
        return cells;
    }
    for (uint32_t i = 0; held->recipe && i < count && !stopped(m); i++)
        if (cells[i].undef || !is_one_value(&cells[i], &again[i]))
            ub(m, arena_printf(m->arena, "%s depends on undef", what), NULL);
    return cells;
}

static uint32_t depth_above(const Held *held, uint32_t depth)
{
    return held->recipe && held->recipe->depth >= depth ? held->recipe->depth + 1 : depth;
}

static Held defer_operation(Machine *m, const Value *instruction, const Held *operands)
{
    Recipe recipe = {RECIPE_OPERATION, instruction, .step = m->step};
    Held *kept = NEW_ARRAY(m->arena, Held, instruction->operand_count);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        kept[i] = held_kept(m, operands[i]);
        recipe.depth = depth_above(&kept[i], recipe.depth);
    }
    recipe.operands = kept;
    m->fuel -= 8;
    Held held = deferred(m, instruction->type, recipe);
    /* What may be undefined is so now, whether or not its result is ever used. */
    if (opcode_has(instruction->opcode, TRAIT_MAY_BE_UB))
        use(m, &held);
    return held;
}

Held perform(Machine *m, const Value *instruction, const Held *operands, Cell *out)
{
    enum { FEW = 4 };
    uint32_t count = instruction->operand_count;
    bool one_arm = instruction->opcode == OP_SELECT && operands[0].type->lanes == 1;
    for (uint32_t i = 0; i < count && instruction->opcode != OP_FREEZE; i++)
        if (operands[i].recipe && (!one_arm || i == 0 || i == (operands[0].cells->word ? 1 : 2)))
            return defer_operation(m, instruction, operands);
    const Cell *few[FEW] = {0};
    const Cell **in = count <= FEW ? few : NEW_ARRAY(m->arena, const Cell *, count);
    for (uint32_t i = 0; i < count; i++)
        in[i] = instruction->opcode == OP_FREEZE ? use(m, &operands[i]) : operands[i].cells;
    compute_cells(m, instruction, in, out);
    return (Held){.type = instruction->type, .cells = out};
}

Held from_bytes(Machine *m, const Value *load, const Type *type, const ConcreteByte *bytes,
                Cell *out)
{
    Recipe recipe = {RECIPE_BYTES, load, .step = m->step};
    bool varies = false;
    for (uint64_t i = 0; i < type->store_size; i++) {
        varies |= bytes[i].undef || bytes[i].stored;
        if (bytes[i].stored)
            recipe.depth = depth_above(bytes[i].stored, recipe.depth);
    }
    if (!varies) {
        decode(m, load, type, bytes, out);
        return (Held){.type = type, .cells = out};
    }
    recipe.bytes = arena_copy(m->arena, bytes, type->store_size * sizeof *bytes);
    m->fuel -= (int64_t)type->store_size;
    return deferred(m, type, recipe);
}

Held restricted(Machine *m, const Value *user, Held held, const Attributes *attributes,
                uint32_t flags)
{
    if (held.recipe)
        return deferred(m, held.type,
                        (Recipe){RECIPE_RESTRICT, user, depth_above(&held, 0),
                                 .operands = arena_copy(m->arena, &held, sizeof held),
                                 .attributes = attributes, .flags = flags});
    Cell *cells = arena_copy(m->arena, held.cells, held.type->lanes * sizeof *cells);
    restrict_lanes(m, user, held.type, attributes, flags, cells);
    held.cells = cells;
    return held;
}
