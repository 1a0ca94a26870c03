/* The shifts of x86, such as x86.sse2.psrli.q and x86.avx512.psrav.w.256, as plain operations. */
#include "read/lower/lower.h"

/* A count for all lanes is a number, or the low 64 bits of a vector. */
enum { COUNT_FOR_ALL, COUNT_PER_LANE };

bool classify_shift(const char *name, size_t length, KnownCallee *callee)
{
    static const struct {
        const char *names;
        Opcode opcode;
    } shifts[] = {
        {"psll pslli psllv", OP_SHL}, {"psrl psrli psrlv", OP_LSHR}, {"psra psrai psrav", OP_ASHR}};
    size_t family = strlen("x86.");
    if (length <= family)
        return false;
    family += strcspn(name + family, ".");
    if (!word_among(name, family, "x86.sse2 x86.avx2 x86.avx512") || family >= length)
        return false;
    const char *stem = name + family + 1;
    size_t size = strcspn(stem, ".");
    for (size_t i = 0; i < COUNT_OF(shifts); i++) {
        if (word_among(stem, size, shifts[i].names)) {
            *callee =
                (KnownCallee){TREAT_AS_SHIFT, shifts[i].opcode,
                              .expansion = stem[size - 1] == 'v' ? COUNT_PER_LANE : COUNT_FOR_ALL};
            return true;
        }
    }
    return false;
}

static const Value *resized_integer(Lowering *lowering, const Type *type, const Value *value)
{
    uint32_t from = type_scalar(value->type)->bits, to = type_scalar(type)->bits;
    return from == to ? value : EMIT(lowering, from < to ? OP_ZEXT : OP_TRUNC, type, value);
}

/* The one count of all lanes, or `most` if that is less. */
static const Value *common_count(Lowering *lowering, const Type *type, const Value *count,
                                 uint32_t most)
{
    const Value *first = integer_constant(lowering, integer_type(lowering, 64), 0);
    if (count->type->kind == TYPE_VECTOR)
        count = EMIT(lowering, OP_EXTRACTELEMENT, first->type,
                     EMIT(lowering, OP_BITCAST, integer_vector(lowering, 64, 2), count), first);
    count =
        EMIT(lowering, OP_UMIN, count->type, count, integer_constant(lowering, count->type, most));
    const Value *none = poison_of(lowering, type);
    Value *all = EMIT(lowering, OP_SHUFFLEVECTOR, type,
                      EMIT(lowering, OP_INSERTELEMENT, type, none,
                           resized_integer(lowering, type->element, count), first),
                      none);
    all->index_count = type->lanes;
    all->indices = NEW_ARRAY(lowering->arena, int32_t, type->lanes);
    return all;
}

/* A count past the width shifts all bits out. Lanes of twice the width say so with one use of the
 * count, which may be undef. */
void expand_shift(Lowering *lowering, const KnownCallee *callee, Value *value)
{
    detach_attributes(lowering, value, 0);
    const Type *type = value->type;
    bool is_signed = callee->opcode == OP_ASHR;
    uint32_t most = type->element->bits - is_signed;
    const Type *wide = is_signed ? type : integer_vector(lowering, 2 * most, type->lanes);
    const Value *count = callee->expansion == COUNT_FOR_ALL
                             ? common_count(lowering, wide, value->operands[1], most)
                             : resized_integer(lowering, wide,
                                               EMIT(lowering, OP_UMIN, type, value->operands[1],
                                                    splat_of(lowering, type, most)));
    const Value *shifted = EMIT(lowering, callee->opcode, wide,
                                resized_integer(lowering, wide, value->operands[0]), count);
    BECOME(lowering, value, is_signed ? OP_BITCAST : OP_TRUNC, shifted);
}
