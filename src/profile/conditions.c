#include "profile/conditions.h"

#include "base/map.h"
#include "base/vec.h"
#include "ir/analysis/loops.h"

static uint64_t hash_string(uint64_t seed, const char *string)
{
    return hash_mix(seed, string ? hash_bytes(string, strlen(string)) : 0);
}

static uint64_t whole_hash(ConditionShape shape)
{
    return hash_mix(shape.hash, shape.negated);
}

static bool is_leaf(const Value *value)
{
    OpcodeGroup group = opcode_info[value->opcode].group;
    return value->kind == VALUE_INSTRUCTION &&
           (group == GROUP_MEMORY || group == GROUP_CALL || value->opcode == OP_PHI);
}

/* In each lane that is defined. */
static bool is_true(const Value *value)
{
    bool all = value->kind == VALUE_AGGREGATE;
    for (uint32_t i = 0; all && i < value->operand_count; i++) {
        const Value *lane = value->operands[i];
        all = is_true(lane) || lane->kind == VALUE_UNDEF || lane->kind == VALUE_POISON;
    }
    return all || (value->kind == VALUE_BITS && value->bits.width == 1 && bits_low(value->bits));
}

/* Of the four ways to write a comparison, the one with its operands in order and no equality. */
static ConditionShape comparison_shape(const Value *value, ConditionShape left,
                                       ConditionShape right)
{
    uint32_t order = HOLDS_IF_LESS | HOLDS_IF_GREATER, predicate = value->predicate;
    uint64_t first = whole_hash(left), second = whole_hash(right);
    if (first > second && (predicate & order) && (predicate & order) != order)
        predicate ^= order;
    bool negated = predicate & HOLDS_IF_EQUAL;
    if (negated)
        predicate ^= order | HOLDS_IF_EQUAL | (value->opcode == OP_FCMP ? HOLDS_IF_UNORDERED : 0);
    return (ConditionShape){hash_mix(hash_mix(value->opcode, predicate), first + second),
                            left.support | right.support, negated};
}

static ConditionShape built_shape(const Conditions *conditions, const Value *value)
{
    ConditionShape shape = {
        .hash = hash_string(hash_mix(value->kind, value->opcode), value->type->name)};
    if (value->kind == VALUE_BITS)
        shape.hash ^=
            hash_bytes(value->bits.words, bits_words(value->bits.width) * sizeof(uint64_t));
    shape.hash = hash_string(shape.hash, value->global ? value->global->name : NULL);
    shape.hash = hash_string(shape.hash, value->call ? value->call->name : NULL);
    shape.hash = hash_mix(shape.hash, value->predicate);
    for (uint32_t i = 0; i < value->index_count; i++)
        shape.hash = hash_mix(shape.hash, (uint64_t)value->indices[i]);
    for (uint32_t i = 0; i < value->operand_count; i++) {
        /* What comes round a loop has no shape yet, so the phi goes by its name. */
        if (value->opcode == OP_PHI && value->blocks[i]->index >= value->block->index) {
            shape.hash = hash_string(shape.hash, value->name);
            continue;
        }
        ConditionShape operand = condition_shape(conditions, value->operands[i]);
        shape.hash = hash_mix(shape.hash, whole_hash(operand));
        shape.hash = hash_mix(shape.hash, value->steps && i ? value->steps[i - 1].bytes : 0);
        shape.support |= operand.support;
    }
    return shape;
}

ConditionShape condition_shape(const Conditions *conditions, const Value *condition)
{
    bool has_id = condition->kind == VALUE_PARAMETER || condition->kind == VALUE_INSTRUCTION;
    return has_id ? conditions->shapes[condition->id] : built_shape(conditions, condition);
}

static ConditionShape instruction_shape(const Conditions *conditions, const Value *value)
{
    const Value *const *operands = value->operands;
    if (value->opcode == OP_FREEZE || value->opcode == OP_EXPECT)
        return condition_shape(conditions, operands[0]);
    if (value->opcode == OP_ICMP || value->opcode == OP_FCMP)
        return comparison_shape(value, condition_shape(conditions, operands[0]),
                                condition_shape(conditions, operands[1]));
    if (value->opcode == OP_XOR && (is_true(operands[0]) || is_true(operands[1]))) {
        ConditionShape shape = condition_shape(conditions, operands[is_true(operands[0])]);
        shape.negated = !shape.negated;
        return shape;
    }
    return built_shape(conditions, value);
}

/* What a leaf adds to the effects that later ones come after. A rewrite keeps the order of calls,
 * though it may change their arguments. */
static uint64_t effects_after(uint64_t effects, const Value *leaf, ConditionShape shape)
{
    if (leaf->opcode == OP_CALL)
        return call_may_write(leaf->call) ? hash_string(effects, leaf->call->name) : effects;
    bool writes = leaf->type->kind == TYPE_VOID || leaf->opcode == OP_ALLOCA;
    return writes ? hash_mix(effects, shape.hash) : effects;
}

Conditions conditions_of(Arena *arena, const Function *function)
{
    Conditions conditions = {function, NEW_ARRAY(arena, ConditionShape, function->value_count)};
    for (uint32_t i = 0; i < function->parameter_count; i++)
        conditions.shapes[i] =
            (ConditionShape){.hash = hash_mix(0, i), .support = 1ULL << (i % 64)};
    uint64_t effects = 0;
    FOR_EACH_INSTRUCTION (function, value) {
        ConditionShape shape = instruction_shape(&conditions, value);
        if (is_leaf(value)) {
            shape.hash =
                hash_mix(shape.hash, value->opcode == OP_PHI ? value->block->index : effects);
            shape.support = 1ULL << (shape.hash % 64);
            effects = effects_after(effects, value, shape);
        }
        conditions.shapes[value->id] = shape;
    }
    return conditions;
}

Relation relation_of_shapes(ConditionShape a, ConditionShape b)
{
    if (a.hash != b.hash)
        return RELATION_UNKNOWN;
    return a.negated == b.negated ? RELATION_SAME : RELATION_NEGATED;
}

/* Two functions in the making, with the same parameters, each of which returns one condition. */
typedef struct Slicer {
    Arena arena;
    VEC(const Value *) parameters;
    Map parameter_of_leaf; /* from its shape's hash */
} Slicer;

typedef struct Slice {
    const Conditions *whole;
    const Value *condition;
    bool *needed; /* by id */
} Slice;

static const Value *parameter_for(Slicer *slicer, const Slice *slice, const Value *leaf)
{
    uint64_t key = slice->whole->shapes[leaf->id].hash;
    if (!map_get(&slicer->parameter_of_leaf, key)) {
        Value parameter = {.kind = VALUE_PARAMETER,
                           .type = leaf->type,
                           .id = slicer->parameters.count,
                           .name = leaf->name};
        VEC_PUSH(&slicer->arena, slicer->parameters,
                 arena_copy(&slicer->arena, &parameter, sizeof parameter));
        map_put(&slicer->parameter_of_leaf, key, slicer->parameters.count);
    }
    return slicer->parameters.items[map_get(&slicer->parameter_of_leaf, key) - 1];
}

/* Only a phi has an operand that comes after it, and a phi is a leaf. */
static Slice find_slice(Slicer *slicer, const Conditions *whole, const Value *condition)
{
    const Function *function = whole->function;
    Slice slice = {whole, condition, NEW_ARRAY(&slicer->arena, bool, function->value_count)};
    slice.needed[condition->id] = condition->kind == VALUE_INSTRUCTION;
    for (uint32_t b = function->block_count; b-- > 0;)
        for (uint32_t i = function->blocks[b]->instruction_count; i-- > 0;) {
            const Value *value = function->blocks[b]->instructions[i];
            if (!slice.needed[value->id])
                continue;
            if (is_leaf(value))
                parameter_for(slicer, &slice, value);
            for (uint32_t j = 0; !is_leaf(value) && j < value->operand_count; j++)
                if (value->operands[j]->kind == VALUE_INSTRUCTION)
                    slice.needed[value->operands[j]->id] = true;
        }
    return slice;
}

/* The function has one block, with room. */
static const Value *append(Arena *arena, Function *function, Block *block, Value value)
{
    value.kind = VALUE_INSTRUCTION;
    value.id = function->value_count++;
    value.block = block;
    return block->instructions[block->instruction_count++] =
               arena_copy(arena, &value, sizeof value);
}

static const Value *copy_of(const Value **copies, const Value *value)
{
    bool has_id = value->kind == VALUE_PARAMETER || value->kind == VALUE_INSTRUCTION;
    return has_id ? copies[value->id] : value;
}

static const Value *copy_slice(Slicer *slicer, const Slice *slice, Function *function, Block *block)
{
    Arena *arena = &slicer->arena;
    const Function *whole = slice->whole->function;
    const Value **copies = NEW_ARRAY(arena, const Value *, whole->value_count);
    for (uint32_t i = 0; i < whole->parameter_count; i++)
        copies[i] = slicer->parameters.items[i];
    FOR_EACH_INSTRUCTION (whole, value) {
        if (!slice->needed[value->id])
            continue;
        if (is_leaf(value)) {
            copies[value->id] = parameter_for(slicer, slice, value);
            continue;
        }
        Value copy = *value;
        copy.operands = NEW_ARRAY(arena, const Value *, value->operand_count);
        for (uint32_t j = 0; j < value->operand_count; j++)
            copy.operands[j] = copy_of(copies, value->operands[j]);
        copies[value->id] = append(arena, function, block, copy);
    }
    return copy_of(copies, slice->condition);
}

static const Value *boolean_constant(Arena *arena, const Type *type, bool truth)
{
    Value *constant = NEW(arena, Value);
    *constant = (Value){.kind = type->element ? VALUE_AGGREGATE : VALUE_BITS,
                        .type = type,
                        .bits = bits_from_u64(arena, 1, truth),
                        .operand_count = (uint32_t)type->count,
                        .operands = NEW_ARRAY(arena, const Value *, type->count)};
    for (uint32_t i = 0; i < constant->operand_count; i++)
        constant->operands[i] = boolean_constant(arena, type->element, truth);
    return constant;
}

/* Returns the condition, or with `negate` its negation. */
static const Function *slice_function(Slicer *slicer, const Slice *slice, bool negate)
{
    static const Type nothing = {.kind = TYPE_VOID, .name = "void"};
    Arena *arena = &slicer->arena;
    Function *function = arena_copy(arena, slice->whole->function, sizeof *function);
    Block *block = NEW(arena, Block);
    block->name = "%entry";
    block->instructions = NEW_ARRAY(arena, const Value *, function->value_count + 2);
    const Type *boolean = function->result_type = slice->condition->type;
    function->result_attributes = (Attributes){0};
    function->effects = (Effects){0};
    function->parameters = slicer->parameters.items;
    function->value_count = function->parameter_count = slicer->parameters.count;
    function->blocks = NEW(arena, const Block *);
    function->blocks[0] = block;
    function->block_count = 1;

    const Value **operands = NEW_ARRAY(arena, const Value *, 3);
    operands[0] = copy_slice(slicer, slice, function, block);
    operands[1] = boolean_constant(arena, boolean, negate);
    operands[2] = append(arena, function, block,
                         (Value){.opcode = OP_XOR,
                                 .type = boolean,
                                 .name = "%r",
                                 .operand_count = 2,
                                 .operands = operands});
    append(
        arena, function, block,
        (Value){.opcode = OP_RET, .type = &nothing, .operand_count = 1, .operands = operands + 2});
    return function;
}

static bool same_parameters(const Function *a, const Function *b)
{
    bool same = a->parameter_count == b->parameter_count;
    for (uint32_t i = 0; same && i < a->parameter_count; i++)
        same = type_equal(a->parameters[i]->type, b->parameters[i]->type);
    return same;
}

/* A slice returns a condition instead. */
static const Value *not_returned(Arena *arena, const Value *parameter)
{
    Value *copy = arena_copy(arena, parameter, sizeof *copy);
    Attributes *attributes =
        arena_copy(arena, attributes_or_none(parameter->attributes), sizeof *attributes);
    attributes->returned = false;
    copy->attributes = attributes;
    return copy;
}

Relation prove_relation(Solver *solver, const Conditions *source, const Value *from,
                        const Conditions *target, const Value *to, Deadline deadline)
{
    if (!(condition_shape(source, from).support & condition_shape(target, to).support) ||
        !type_equal(from->type, to->type) || !same_parameters(source->function, target->function) ||
        deadline_passed(deadline))
        return RELATION_UNKNOWN;
    Slicer slicer = {0};
    slicer.parameter_of_leaf.arena = &slicer.arena;
    for (uint32_t i = 0; i < source->function->parameter_count; i++)
        VEC_PUSH(&slicer.arena, slicer.parameters,
                 not_returned(&slicer.arena, source->function->parameters[i]));
    Slice before = find_slice(&slicer, source, from), after = find_slice(&slicer, target, to);

    const Function *original = slice_function(&slicer, &before, false);
    RefineOptions options = {.deadline = deadline,
                             .no_undef_input = true,
                             .no_poison_input = true,
                             .wants_proof_only = true};
    bool holds[2];
    for (int negate = 0; negate < 2; negate++)
        holds[negate] = refine(solver, &slicer.arena, original,
                               slice_function(&slicer, &after, negate), &options)
                            .verdict == VERDICT_VALID;
    arena_free(&slicer.arena);
    /* Both hold of a condition that is always poison. */
    if (holds[false] == holds[true])
        return RELATION_UNKNOWN;
    return holds[false] ? RELATION_SAME : RELATION_NEGATED;
}
