/* What one function does without the other: arithmetic, loads and jumps. */
#include "ir/same.h"
#include "refine/align/graph/attributes.h"
#include "refine/align/graph/calls.h"
#include "refine/align/graph/exposure.h"
#include "refine/align/walk/walk.h"

enum { DEEPEST_FREEZE = 4, INSTRUCTIONS_LOOKED_AHEAD = 64 };

/* Well within how far back a load looks for its partner. */
enum { MOST_LOADS_AT_ONCE = 128 };

const Node *node_of(Walk *walk, const Path *path, Side side, const Value *value)
{
    if (value->kind > VALUE_INSTRUCTION)
        return node_constant(walk->graph, value);
    const Node *node = (const Node *)table_get(path->cursors[side].values, value->id);
    return node ? node : node_symbol(walk->graph, value->type, NULL);
}

void set_node(Walk *walk, Path *path, Side side, const Value *value, const Node *node)
{
    table_set(walk->arena, &path->cursors[side].values, path->knowledge.owner, value->id,
              (uintptr_t)node);
}

static const Node **operands_of(Walk *walk, const Path *path, Side side, const Value *user)
{
    const Node **operands = NEW_ARRAY(walk->arena, const Node *, user->operand_count);
    for (uint32_t i = 0; i < user->operand_count; i++)
        operands[i] = node_of(walk, path, side, user->operands[i]);
    return operands;
}

void watch_for_escape(Walk *walk, Side side, const Value *pointer, Node *object)
{
    const Survey *survey = walk->surveys[side];
    object->is_watched = true;
    if (survey->escapes[pointer->id])
        object->exposures[side] = exposure_of(walk->graph, survey->function, pointer);
}

const Node *next_operation(Walk *walk, Path *path, Side side)
{
    const Value *instruction = next_instruction(path, side);
    const Value *like = side == TARGET && walk->surveys[side]->spares_locals[instruction->id]
                            ? without_tail(walk->arena, instruction)
                            : instruction;
    return node_verbatim(walk->graph, like, operands_of(walk, path, side, instruction));
}

static Node *local_object(Walk *walk, const Value *alloca)
{
    bool exists = !alloca->type->address_space;
    Node *node =
        node_symbol(walk->graph, alloca->type,
                    object_attributes(walk->arena, exists ? alloca_size(alloca) : 0, alloca->align,
                                      exists && !walk->graph->null_is_valid));
    node->pointee = POINTEE_LOCAL;
    return node;
}

/* The source could have had any address that the target has. */
static void define_allocas(Walk *walk, Path *path)
{
    for (Side side = SIDES; side-- > SOURCE;) {
        const Survey *survey = walk->surveys[side];
        const Block *entry = survey->function->blocks[0];
        for (uint32_t i = 0; i < entry->instruction_count; i++) {
            const Value *alloca = entry->instructions[i];
            if (!is_static_alloca(alloca) || table_get(path->cursors[side].values, alloca->id))
                continue;
            Node *node = local_object(walk, alloca);
            const Value *partner = side == TARGET ? walk->partners[alloca->id] : NULL;
            set_node(walk, path, side, alloca, node);
            watch_for_escape(walk, side, alloca, node);
            if (partner) {
                set_node(walk, path, SOURCE, partner, node);
                watch_for_escape(walk, SOURCE, partner, node);
            }
        }
    }
}

/* The target promises no more of an argument than the source, so it sees no worse a value. */
static void define_arguments(Walk *walk, Path *path)
{
    const Function *source = walk->surveys[SOURCE]->function;
    for (uint32_t i = 0; i < source->parameter_count; i++) {
        const Attributes *attributes = source->parameters[i]->attributes;
        Node *node = node_symbol(walk->graph, source->parameters[i]->type,
                                 lasting_attributes(walk->arena, attributes, true));
        node->is_byval = attributes_or_none(attributes)->byval;
        /* No other pointer leads to the copy that a byval argument is. */
        node->pointee =
            has_noalias(attributes) || node->is_byval ? POINTEE_NOALIAS : POINTEE_ARGUMENT;
        for (Side side = SOURCE; side < SIDES; side++) {
            const Value *parameter = walk->surveys[side]->function->parameters[i];
            if (node->pointee == POINTEE_NOALIAS)
                watch_for_escape(walk, side, parameter, node);
            set_node(walk, path, side, parameter, node);
        }
    }
}

void enter_function(Walk *walk, Path *path)
{
    *path = (Path){.knowledge = knowledge_new(walk->graph)};
    for (Side side = SOURCE; side < SIDES; side++)
        path->cursors[side].block = walk->surveys[side]->function->blocks[0];
    define_arguments(walk, path);
    define_allocas(walk, path);
}

static void append(Walk *walk, Nodes *shared, const Node *node)
{
    shared->capacity = shared->count;
    VEC_PUSH(walk->arena, *shared, node);
}

static void note_trap(Walk *walk, Path *path, Side side, const Node *node)
{
    if (!node->may_trap || (flags_of(&path->knowledge, node->id) & KNOWN_HARMLESS))
        return;
    if (side == TARGET) {
        add_hazard(walk, path, node);
        return;
    }
    learn_execution(&path->knowledge, node);
    if (demands_definition(node->value.attributes))
        learn_defined(&path->knowledge, node);
    if (node_is(node, OP_ASSUME))
        learn_condition(&path->knowledge, node_operand(node, 0), false);
}

/* Is it plain that the attributes change nothing? */
static bool keeps_to(const Knowledge *knowledge, const Node *node, const Attributes *attributes)
{
    Attributes rest = *attributes;
    rest.noundef &= definedness(knowledge, node) != KNOWN_DEFINED;
    rest.nonnull &= !is_nonnull(knowledge, node);
    rest.align = rest.align > node_alignment(node) ? rest.align : 0;
    Node bounded = *node;
    bounded.confinement = confinement_on(knowledge, node);
    if (rest.range_count == 1 && is_within_range(&bounded, rest.ranges))
        rest.range_count = 0;
    return same_lasting_attributes(&rest, NULL);
}

const Node *attributed(Walk *walk, Path *path, Side side, const Attributes *attributes,
                       const Node *node)
{
    if (!attributes)
        return node;
    Value like = {.type = node->value.type,
                  .opcode = OP_BITCAST,
                  .operand_count = 1,
                  .attributes = lasting_attributes(walk->arena, attributes, false)};
    if (keeps_to(&path->knowledge, node, like.attributes))
        return node;
    if (side == SOURCE && like.attributes->nonnull && like.attributes->noundef)
        learn_nonnull(&path->knowledge, node);
    node = node_verbatim(walk->graph, &like, &node);
    note_trap(walk, path, side, node);
    return node;
}

/* Those that speak of memory are a demand here and now, and no part of the value. */
static const Node *with_all_attributes(Walk *walk, Path *path, Side side,
                                       const Attributes *attributes, const Node *node)
{
    Value like = {.type = node->value.type,
                  .opcode = OP_BITCAST,
                  .operand_count = 1,
                  .attributes = attributes};
    if (!has_only_lasting(attributes))
        note_trap(walk, path, side, node_verbatim(walk->graph, &like, &node));
    return attributed(walk, path, side, attributes, node);
}

/* Its attributes speak of the value that it gives, and not of the access. */
static const Node *load(Walk *walk, Path *path, Side side, const Value *instruction)
{
    const Node *access = next_operation(walk, path, side);
    if (instruction->attributes) {
        Value bare = access->value;
        bare.attributes = NULL;
        access = node_verbatim(walk->graph, &bare, (const Node **)access->value.operands);
    }
    if (side == SOURCE)
        learn_address(&path->knowledge, node_operand(access, 0), instruction->type);
    Recall recall = recall_on(walk, path);
    settle_before_load(&recall, side, access);
    const Node *value = record_load(&recall, side, access);
    if (side == SOURCE)
        learn_access(&path->knowledge, node_operand(access, 0), instruction->type,
                     instruction->align);
    else
        add_hazard(walk, path, access);
    if (side == TARGET && walk->surveys[TARGET]->is_used[instruction->id])
        map_put(&walk->used_loads, access->id, true);
    return with_all_attributes(walk, path, side, instruction->attributes, value);
}

/* One that refines the node: it has the target's frozen values for their operands, and no flags. */
static const Node *with_frozen_operands(Walk *walk, Path *path, const Node *node, int depth)
{
    for (uint32_t i = 0; i < path->freezes[TARGET].count; i++)
        if (node_operand(path->freezes[TARGET].items[i], 0) == node)
            return path->freezes[TARGET].items[i];
    for (uint32_t i = 0; is_condition(node->value.type) && i < path->freezes[TARGET].count; i++) {
        const Node *frozen = path->freezes[TARGET].items[i], *theirs = node_operand(frozen, 0);
        for (int turn = 0; turn < 2 && is_condition(theirs->value.type); turn++) {
            if (plainly_refines(walk->matcher, &path->knowledge, node, theirs))
                return turn ? node_not(walk->graph, frozen) : frozen;
            theirs = node_not(walk->graph, theirs);
        }
    }
    const Node *operands[3];
    if (!depth || !node_is_operation(node) || node->may_trap ||
        (opcode_info[node->value.opcode].group != GROUP_INTEGER && !node_is(node, OP_SELECT)) ||
        node->value.operand_count > COUNT_OF(operands))
        return node;
    for (uint32_t i = 0; i < node->value.operand_count; i++)
        operands[i] = with_frozen_operands(walk, path, node_operand(node, i), depth - 1);
    Value plain = node->value;
    plain.flags = 0;
    return node_operation(walk->graph, &plain, operands);
}

/* Nothing is known of what the source has chosen, so it may have foreseen one choice of the target.
 */
static const Node *take_earlier_freeze(Walk *walk, Path *path, const Node *operand)
{
    Nodes open = path->freezes[SOURCE], left = {0};
    const Node *taken = NULL;
    for (uint32_t i = 0; i < open.count; i++) {
        if (!taken && plainly_refines(walk->matcher, &path->knowledge,
                                      node_operand(open.items[i], 0), operand))
            taken = open.items[i];
        else
            VEC_PUSH(walk->arena, left, open.items[i]);
    }
    path->freezes[SOURCE] = left;
    return taken;
}

/* The source may choose as the target did, if it freezes a value that the target's refines. */
static const Node *freeze(Walk *walk, Path *path, Side side, const Value *instruction)
{
    const Node *operand = node_of(walk, path, side, instruction->operands[0]);
    if (definedness(&path->knowledge, operand) == KNOWN_DEFINED)
        return operand;
    for (uint32_t i = path->freezes[TARGET].count; side == SOURCE && i--;)
        if (plainly_refines(walk->matcher, &path->knowledge, operand,
                            node_operand(path->freezes[TARGET].items[i], 0)))
            return path->freezes[TARGET].items[i];
    const Node *moved = side == SOURCE && path->freezes[TARGET].count
                            ? with_frozen_operands(walk, path, operand, DEEPEST_FREEZE)
                            : operand;
    if (definedness(&path->knowledge, moved) == KNOWN_DEFINED)
        return moved;
    const Node *frozen = side == TARGET ? take_earlier_freeze(walk, path, operand) : NULL;
    frozen = frozen ? frozen : node_unique(walk->graph, instruction, &operand);
    Nodes *freezes = &path->freezes[side];
    if (freezes->count == FREEZES_KEPT)
        *freezes = (Nodes){freezes->items + 1, .count = FREEZES_KEPT - 1};
    append(walk, freezes, frozen);
    return frozen;
}

/* Two instructions with one node might choose two NaNs, or two sizes of an object. */
static void note_float_choice(Walk *walk, Side side, const Value *instruction, const Node *node)
{
    if (side == SOURCE ||
        (type_scalar(node->value.type)->kind != TYPE_FLOAT &&
         instruction->opcode != OP_OBJECTSIZE) ||
        !(opcode_has(instruction->opcode, TRAIT_CHOOSES) || (instruction->flags & FLAG_NSZ)) ||
        instruction->opcode == OP_UITOFP || instruction->opcode == OP_SITOFP)
        return;
    uint64_t maker = map_get(&walk->float_makers, node->id);
    if (maker && maker != (uintptr_t)instruction)
        walk->matcher->assumes |= assuming(ASSUME_FLOAT_CHOICE_PER_USE);
    map_put(&walk->float_makers, node->id, (uintptr_t)instruction);
}

static const Node *compute(Walk *walk, Path *path, Side side, const Value *instruction)
{
    if (instruction->opcode == OP_BITCAST && !instruction->operand_attributes &&
        type_equal(instruction->type, instruction->operands[0]->type))
        return with_all_attributes(walk, path, side, instruction->attributes,
                                   node_of(walk, path, side, instruction->operands[0]));
    const Node *node =
        node_operation(walk->graph, instruction, operands_of(walk, path, side, instruction));
    if (node_is(node, instruction->opcode) || opcode_has(instruction->opcode, TRAIT_DIVIDES))
        note_trap(walk, path, side, node);
    note_float_choice(walk, side, instruction, node);
    if (side == TARGET && instruction->opcode == OP_SELECT)
        map_put(&walk->selectors,
                without_negation(node_of(walk, path, side, instruction->operands[0]))->id, true);
    return node;
}

/* A scope says nothing of a function unless one access is in it, and one excludes it. */
static bool runs_freely(const Walk *walk, const Value *instruction)
{
    if (instruction->opcode == OP_SCOPE_DECL) {
        const char *scope = instruction->metadata->scopes.items->identity;
        return !name_get(&walk->surveys[TARGET]->scopes, scope) ||
               !name_get(&walk->graph->renewed_scopes, scope);
    }
    switch (opcode_info[instruction->opcode].group) {
    case GROUP_MEMORY:
        return instruction->opcode == OP_LOAD || is_static_alloca(instruction);
    case GROUP_CALL:
        return is_speculatable(instruction);
    case GROUP_CONTROL:
        return instruction->opcode == OP_ASSUME ||
               (instruction->opcode == OP_BR && !instruction->operand_count);
    default:
        return true;
    }
}

static bool is_based_on(const Value *address, const Value *phi)
{
    while (address->kind == VALUE_INSTRUCTION && address->opcode == OP_GEP &&
           (address->flags & FLAG_INBOUNDS))
        address = address->operands[0];
    return address == phi;
}

/* Is the block bound to access memory through the pointer? Nothing but a call can keep it from
 * that.
 */
static bool is_accessed_at_once(const Walk *walk, const Value *phi)
{
    const Block *block = phi->block;
    if (phi->type->kind != TYPE_POINTER || phi->type->address_space || walk->graph->null_is_valid)
        return false;
    for (uint32_t i = 0; i < block->instruction_count && i < INSTRUCTIONS_LOOKED_AHEAD; i++) {
        const Value *user = block->instructions[i];
        bool stores = user->opcode == OP_STORE;
        if (user->opcode == OP_CALL)
            return false;
        if ((stores || user->opcode == OP_LOAD) && is_based_on(user->operands[stores], phi) &&
            (stores ? user->operands[0] : user)->type->store_size)
            return true;
    }
    return false;
}

void jump(Walk *walk, Path *path, Side side, const Block *to)
{
    Cursor *cursor = &path->cursors[side];
    const BlockRole *role = &walk->surveys[side]->blocks[to->index];
    uint32_t count = 0;
    while (to->instructions[count]->opcode == OP_PHI)
        count++;
    const Node **incoming = NEW_ARRAY(walk->arena, const Node *, count);
    for (uint32_t p = 0; p < count; p++) {
        const Value *phi = to->instructions[p];
        uint32_t i = 0;
        while (phi->blocks[i] != cursor->block)
            i++;
        incoming[p] = node_of(walk, path, side, phi->operands[i]);
        path->is_undefined |= side == SOURCE && incoming[p]->value.kind == VALUE_ZERO &&
                              is_accessed_at_once(walk, phi);
        if (side == SOURCE && role->is_header && to->index > cursor->block->index &&
            is_accessed_at_once(walk, phi))
            learn_defined(&path->knowledge, incoming[p]);
        /* An optimizer may have put either for the other, which is hard to see after a join. */
        if (role->is_join && !role->is_header)
            incoming[p] = first_equal(&path->knowledge, incoming[p]);
        if (phi->flags & ~FLAGS_REWRITING)
            incoming[p] =
                node_verbatim(walk->graph,
                              &(Value){.type = phi->type,
                                       .opcode = OP_SELECT,
                                       .flags = phi->flags,
                                       .operand_count = 3},
                              (const Node *[]){walk->graph->truth[true], incoming[p], incoming[p]});
    }
    for (uint32_t p = 0; p < count; p++)
        set_node(walk, path, side, to->instructions[p], incoming[p]);
    if (to->index <= cursor->block->index)
        cursor->may_spin =
            (side == SOURCE && cursor->may_spin) ||
            (!role->must_progress && !function_must_progress(walk->surveys[side]->function));
    cursor->block = to;
    cursor->at = count;
    cursor->waits = role->is_join || role->is_header;
    cursor->jumps++;
    if (side == SOURCE && path->uncut && !is_in_loop(walk->surveys[side], path->uncut, to))
        path->uncut = NULL;
    if (side == TARGET && path->unrolled && !is_in_loop(walk->surveys[side], path->unrolled, to))
        path->unrolled = NULL;
    if (side == TARGET)
        path->lone_forks = path->lone_rounds = 0;
}

/* The source can choose as the target does only if that goes first. */
static bool awaits_freeze(const Walk *walk, const Path *path)
{
    const Cursor *theirs = &path->cursors[TARGET];
    if (next_instruction(path, SOURCE)->opcode != OP_FREEZE || !theirs->waits ||
        is_at_header(walk, path, TARGET) || is_lone(walk->region->cut))
        return false;
    for (uint32_t i = theirs->at; i < theirs->block->instruction_count; i++)
        if (theirs->block->instructions[i]->opcode == OP_FREEZE)
            return true;
    return false;
}

bool advance(Walk *walk, Path *path, Side side)
{
    Cursor *cursor = &path->cursors[side];
    bool has_moved = false;
    uint32_t loads = 0;
    path->cursors[SOURCE].pauses = path->cursors[TARGET].pauses = false;
    while (!cursor->waits && runs_freely(walk, next_instruction(path, side)) &&
           walk->graph->count < TABLE_SIZE / 2 && !(side == SOURCE && awaits_freeze(walk, path))) {
        const Value *instruction = next_instruction(path, side);
        has_moved = true;
        loads += instruction->opcode == OP_LOAD;
        cursor->pauses = loads > MOST_LOADS_AT_ONCE;
        if (cursor->pauses)
            break;
        if (instruction->opcode == OP_BR) {
            jump(walk, path, side, instruction->blocks[0]);
            break;
        }
        if (instruction->opcode != OP_ALLOCA && instruction->opcode != OP_SCOPE_DECL)
            set_node(walk, path, side, instruction,
                     instruction->opcode == OP_LOAD     ? load(walk, path, side, instruction)
                     : instruction->opcode == OP_FREEZE ? freeze(walk, path, side, instruction)
                                                        : compute(walk, path, side, instruction));
        cursor->at++;
    }
    return has_moved;
}
