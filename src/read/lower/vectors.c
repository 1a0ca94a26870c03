/* The vector-predicated intrinsics and the targets' own selects, which become plain operations on a
 * mask. */
#include "read/lower/lower.h"

typedef enum Expansion {
    EXPAND_LANEWISE, /* operands, mask, length */
    EXPAND_ACCESS,
    EXPAND_REDUCTION, /* start, vector, mask, length */
    EXPAND_SELECT,
    EXPAND_MERGE,
    EXPAND_SHUFFLE,
    EXPAND_BLEND,
    EXPAND_SVE_SELECT,
    EXPAND_SVE_BITS,
    EXPAND_SVE_PATTERN,
    EXPAND_SVE_REDUCTION, /* mask, vector */
} Expansion;

static const struct {
    const char *names;
    Expansion expansion;
    Opcode opcode;
} rows[] = {
    {"vp.load", EXPAND_ACCESS, OP_MASKED_LOAD},
    {"vp.store", EXPAND_ACCESS, OP_MASKED_STORE},
    {"vp.gather", EXPAND_ACCESS, OP_MASKED_GATHER},
    {"vp.scatter", EXPAND_ACCESS, OP_MASKED_SCATTER},
    {"vp.select", EXPAND_SELECT, OP_SELECT},
    {"vp.merge", EXPAND_MERGE, OP_SELECT},
    {"experimental.vp.reverse", EXPAND_SHUFFLE, OP_VP_REVERSE},
    {"experimental.vp.splice", EXPAND_SHUFFLE, OP_VP_SPLICE},
    {"x86.sse41.pblendvb x86.sse41.blendvps x86.sse41.blendvpd x86.avx2.pblendvb "
     "x86.avx.blendv.ps.256 x86.avx.blendv.pd.256",
     EXPAND_BLEND, OP_SELECT},
    {"aarch64.sve.sel", EXPAND_SVE_SELECT, OP_SELECT},
    {"aarch64.sve.bsl", EXPAND_SVE_BITS, OP_BIT_SELECT},
    {"aarch64.sve.ptrue", EXPAND_SVE_PATTERN, OP_BITCAST},
    {"aarch64.sve.andv", EXPAND_SVE_REDUCTION, OP_REDUCE_AND},
    {"aarch64.sve.orv", EXPAND_SVE_REDUCTION, OP_REDUCE_OR},
    {"aarch64.sve.eorv", EXPAND_SVE_REDUCTION, OP_REDUCE_XOR},
    {"aarch64.sve.sminv", EXPAND_SVE_REDUCTION, OP_REDUCE_SMIN},
    {"aarch64.sve.smaxv", EXPAND_SVE_REDUCTION, OP_REDUCE_SMAX},
    {"aarch64.sve.uminv", EXPAND_SVE_REDUCTION, OP_REDUCE_UMIN},
    {"aarch64.sve.umaxv", EXPAND_SVE_REDUCTION, OP_REDUCE_UMAX},
};

static bool has_neutral_value(Opcode reduction)
{
    Opcode step = reduction_step(reduction);
    return opcode_info[step].group == GROUP_INTEGER || step == OP_FADD || step == OP_FMUL;
}

bool classify_vector_intrinsic(const char *name, size_t length, KnownCallee *callee)
{
    KnownCallee known = {.treatment = TREAT_AS_EXPANSION};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (word_among(name, length, rows[i].names)) {
            known.opcode = rows[i].opcode;
            known.expansion = rows[i].expansion;
            *callee = known;
            return true;
        }
    }
    size_t prefix = strlen("vp.");
    for (; strncmp(name, "vp.", prefix) == 0 && known.opcode < OPCODE_COUNT; known.opcode++) {
        const OpcodeInfo *info = &opcode_info[known.opcode];
        bool reduces = info->group == GROUP_REDUCE && has_neutral_value(known.opcode);
        if ((reduces || opcode_is_lanewise(known.opcode)) &&
            word_among(name + prefix, length - prefix,
                       info->name + (reduces ? strlen("vector.") : 0))) {
            known.expansion = reduces ? EXPAND_REDUCTION : EXPAND_LANEWISE;
            *callee = known;
            return true;
        }
    }
    return false;
}

static const Value *splat(Lowering *lowering, const Type *type, const Value *lane)
{
    Value *vector = new_aggregate(lowering, type);
    for (uint32_t i = 0; i < vector->operand_count; i++)
        vector->operands[i] = lane;
    return vector;
}

const Value *splat_of(Lowering *lowering, const Type *type, uint64_t number)
{
    return splat(lowering, type, integer_constant(lowering, type->element, number));
}

const Value *poison_of(Lowering *lowering, const Type *type)
{
    return arena_copy(lowering->arena, &(Value){VALUE_POISON, .type = type}, sizeof(Value));
}

static const Value *neutral_value(Lowering *lowering, Opcode step, const Type *scalar)
{
    uint32_t width = scalar->bits, words = (width + 63) / 64;
    uint64_t *bits = NEW_ARRAY(lowering->arena, uint64_t, words);
    for (uint32_t i = 0; i < width; i++) {
        bool is_sign = i + 1 == width;
        bool is_set = step == OP_AND || step == OP_UMIN || (step == OP_SMIN && !is_sign) ||
                      ((step == OP_SMAX || step == OP_FADD) && is_sign) || (step == OP_MUL && !i) ||
                      (step == OP_FMUL && i + 2 < width && i + 1 + scalar->exponent_bits >= width);
        bits[i / 64] |= (uint64_t)is_set << (i % 64);
    }
    return arena_copy(lowering->arena, &(Value){VALUE_BITS, scalar, .bits = {width, bits}},
                      sizeof(Value));
}

static const Value *compare(Lowering *lowering, const Type *type, uint32_t predicate,
                            const Value *a, const Value *b)
{
    Value *test = EMIT(lowering, OP_ICMP, type, a, b);
    test->predicate = predicate;
    return test;
}

static void assume_order(Lowering *lowering, uint32_t predicate, const Value *length,
                         uint64_t limit)
{
    EMIT(lowering, OP_ASSUME, void_type(),
         compare(lowering, integer_type(lowering, 1), predicate, length,
                 integer_constant(lowering, length->type, limit)));
}

static void limit_length(Lowering *lowering, const Value *length, const Type *vector)
{
    lowering->function->reads_vscale |= vector->scalable;
    assume_order(lowering, HOLDS_IF_LESS | HOLDS_IF_EQUAL, length, vector->lanes);
}

static const Value *lanes_below(Lowering *lowering, const Type *mask, const Value *length)
{
    return EMIT(lowering, OP_ACTIVE_LANE_MASK, mask, integer_constant(lowering, length->type, 0),
                length);
}

/* Poison in a lane of the mask past the length has no effect. */
static const Value *enabled_lanes(Lowering *lowering, const Value *mask, const Value *length)
{
    return EMIT(lowering, OP_SELECT, mask->type, lanes_below(lowering, mask->type, length), mask,
                splat_of(lowering, mask->type, 0));
}

/* Of a call that ends in a mask and a length. */
static const Value *predicate_of(Lowering *lowering, const Value *value)
{
    const Value *const *last = value->operands + value->operand_count - 1;
    limit_length(lowering, *last, last[-1]->type);
    return enabled_lanes(lowering, last[-1], *last);
}

static bool bears_on_value(const Attributes *given)
{
    return given->noundef || given->nonnull || given->nofpclass || given->range_count ||
           given->align || given->dereferenceable || given->dereferenceable_or_null;
}

void detach_attributes(Lowering *lowering, Value *value, uint32_t first)
{
    for (uint32_t i = first; value->operand_attributes && i < value->operand_count; i++) {
        if (!bears_on_value(&value->operand_attributes[i]))
            continue;
        Value *copy = EMIT(lowering, OP_BITCAST, value->operands[i]->type, value->operands[i]);
        copy->operand_attributes = &value->operand_attributes[i];
        value->operands[i] = copy;
    }
}

static bool expand_access(Lowering *lowering, Opcode opcode, Value *value)
{
    bool stores = opcode_has(opcode, TRAIT_WRITES);
    if (!attributes_of_operand(value, stores)->align)
        return false;
    Attributes *attributes = NEW_ARRAY(lowering->arena, Attributes, 3);
    memcpy(attributes, value->operand_attributes, (1 + stores) * sizeof *attributes);
    detach_attributes(lowering, value, 1 + stores);
    const Value *mask = predicate_of(lowering, value);
    BECOME(lowering, value, opcode, value->operands[0], stores ? value->operands[1] : mask,
           stores ? mask : poison_of(lowering, value->type));
    value->operand_attributes = attributes;
    return true;
}

static void expand_lanewise(Lowering *lowering, Opcode opcode, Value *value)
{
    const Value *mask = predicate_of(lowering, value);
    if (opcode_has(opcode, TRAIT_DIVIDES))
        value->operands[1] = EMIT(lowering, OP_SELECT, value->type, mask, value->operands[1],
                                  splat_of(lowering, value->type, 1));
    const Value *all = lowering->stand_in =
        emit(lowering, (Value){.opcode = opcode, .type = value->type, .flags = value->flags},
             value->operand_count - 2, value->operands);
    BECOME(lowering, value, OP_SELECT, mask, all, poison_of(lowering, value->type));
}

static const Value *enabled_or_neutral(Lowering *lowering, Opcode reduction, const Value *mask,
                                       const Value *vector)
{
    const Value *neutral =
        neutral_value(lowering, reduction_step(reduction), vector->type->element);
    return EMIT(lowering, OP_SELECT, vector->type, mask, vector,
                splat(lowering, vector->type, neutral));
}

static void expand_reduction(Lowering *lowering, Opcode opcode, Value *value)
{
    const Value *start = value->operands[0];
    const Value *lanes =
        enabled_or_neutral(lowering, opcode, predicate_of(lowering, value), value->operands[1]);
    uint32_t flags = value->flags;
    if (value->type->kind == TYPE_FLOAT)
        BECOME(lowering, value, opcode, start, lanes);
    else
        BECOME(lowering, value, reduction_step(opcode), start,
               EMIT(lowering, opcode, value->type, lanes));
    value->flags = flags;
}

static void expand_select(Lowering *lowering, Value *value)
{
    const Value *const *in = value->operands;
    Value *all = EMIT(lowering, OP_SELECT, value->type, in[0], in[1], in[2]);
    all->flags = value->flags;
    limit_length(lowering, in[3], value->type);
    BECOME(lowering, value, OP_SELECT, lanes_below(lowering, in[0]->type, in[3]), all,
           poison_of(lowering, value->type));
}

static void expand_shuffle(Lowering *lowering, Opcode opcode, Value *value)
{
    limit_length(lowering, value->operands[value->operand_count - 1], value->type);
    if (opcode == OP_VP_SPLICE) {
        int64_t offset = (int32_t)bits_low(value->operands[2]->bits);
        limit_length(lowering, value->operands[4], value->type);
        assume_order(lowering, HOLDS_IF_GREATER, value->operands[4],
                     offset < 0 ? -offset - 1 : offset);
    }
    value->opcode = opcode;
    value->operand_attributes = NULL;
}

const Type *integer_vector(Lowering *lowering, uint32_t bits, uint32_t lanes)
{
    return lower_type(lowering,
                      LLVMVectorType(LLVMIntTypeInContext(lowering->module->context, bits), lanes));
}

/* The sign bit of each lane of the third operand chooses the second. */
static const Value *blend_condition(Lowering *lowering, const Value *mask)
{
    uint32_t lanes = mask->type->lanes;
    const Type *bits = integer_vector(lowering, mask->type->element->bits, lanes);
    return compare(lowering, integer_vector(lowering, 1, lanes), HOLDS_IF_LESS | COMPARES_SIGNED,
                   EMIT(lowering, OP_BITCAST, bits, mask), splat_of(lowering, bits, 0));
}

/* All lanes, or a fixed number of them if there are so many. */
static bool expand_pattern(Lowering *lowering, Value *value)
{
    enum { EIGHT_LANES = 8, MOST_LANES = 13, ALL_LANES = 31 };
    uint64_t pattern = bits_low(value->operands[0]->bits), lanes = value->type->lanes;
    if (!pattern || (pattern > MOST_LANES && pattern != ALL_LANES))
        return false;
    uint64_t wanted = pattern == ALL_LANES     ? lanes
                      : pattern <= EIGHT_LANES ? pattern
                                               : 8ULL << (pattern - EIGHT_LANES);
    lowering->function->reads_vscale |= pattern != ALL_LANES;
    Value *mask = new_aggregate(lowering, value->type);
    for (uint32_t i = 0; i < lanes; i++)
        mask->operands[i] =
            integer_constant(lowering, value->type->element, i < wanted && wanted <= lanes);
    BECOME(lowering, value, OP_BITCAST, mask);
    return true;
}

bool expand_intrinsic(Lowering *lowering, const KnownCallee *callee, Value *value)
{
    Opcode opcode = callee->opcode;
    const Value *const *in = value->operands;
    uint32_t flags = value->flags;
    Value operation = *value;
    operation.opcode = opcode;
    if (float_obstacle(lowering, &operation))
        return false;
    if (callee->expansion != EXPAND_ACCESS && callee->expansion != EXPAND_SVE_PATTERN)
        detach_attributes(lowering, value, 0);
    switch ((Expansion)callee->expansion) {
    case EXPAND_ACCESS:
        return expand_access(lowering, opcode, value);
    case EXPAND_SVE_PATTERN:
        return expand_pattern(lowering, value);
    case EXPAND_LANEWISE:
        expand_lanewise(lowering, opcode, value);
        return true;
    case EXPAND_REDUCTION:
        expand_reduction(lowering, opcode, value);
        return true;
    case EXPAND_SELECT:
        expand_select(lowering, value);
        return true;
    case EXPAND_SHUFFLE:
        expand_shuffle(lowering, opcode, value);
        break;
    case EXPAND_MERGE:
        BECOME(lowering, value, opcode, enabled_lanes(lowering, in[0], in[3]), in[1], in[2]);
        break;
    case EXPAND_BLEND:
        BECOME(lowering, value, opcode, blend_condition(lowering, in[2]), in[1], in[0]);
        break;
    case EXPAND_SVE_SELECT:
        BECOME(lowering, value, opcode, in[0], in[1], in[2]);
        break;
    case EXPAND_SVE_BITS:
        BECOME(lowering, value, opcode, in[2], in[0], in[1]);
        break;
    case EXPAND_SVE_REDUCTION:
        BECOME(lowering, value, opcode, enabled_or_neutral(lowering, opcode, in[0], in[1]));
        break;
    }
    value->flags = flags;
    return true;
}

bool admit_vector_operation(Lowering *lowering, const Value *value, Opcode opcode)
{
    if (opcode_info[opcode].group != GROUP_VECTOR)
        return true;
    uint32_t lanes = value->operands[0]->type->lanes;
    if (opcode == OP_CTTZ_ELTS)
        return value->type->bits >= 32 || !(lanes >> value->type->bits);
    if (opcode == OP_SPLICE_LEFT || opcode == OP_SPLICE_RIGHT)
        return value->operands[2]->kind == VALUE_BITS &&
               bits_low(value->operands[2]->bits) <= lanes;
    if (opcode == OP_VECTOR_LENGTH && !bits_is_zero(value->operands[2]->bits))
        lowering->function->scalable = lowering->function->reads_vscale = true;
    if (opcode == OP_VECTOR_LENGTH)
        return bits_low(value->operands[1]->bits) <= LIMIT_LANES;
    return opcode != OP_BIT_SELECT || value->type->element->kind == TYPE_INTEGER;
}
