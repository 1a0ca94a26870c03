#include "ir/fold.h"

static Folded arithmetic(const Value *operation, Wide as_signed, UnsignedWide as_unsigned)
{
    uint32_t bits = operation->type->bits;
    uint64_t word = (uint64_t)as_unsigned & word_mask(bits);
    return (Folded){word, true,
                    ((operation->flags & FLAG_NSW) && as_signed != signed_word(word, bits)) ||
                        ((operation->flags & FLAG_NUW) && as_unsigned != word)};
}

static Folded compared(const Value *operation, uint64_t a, uint64_t b, int64_t x, int64_t y)
{
    bool is_less = operation->predicate & COMPARES_SIGNED ? x < y : a < b;
    uint32_t relation = a == b ? HOLDS_IF_EQUAL : is_less ? HOLDS_IF_LESS : HOLDS_IF_GREATER;
    return (Folded){(operation->predicate & relation) != 0, true,
                    (operation->flags & FLAG_SAMESIGN) && (x < 0) != (y < 0)};
}

static Folded shifted(const Value *operation, uint64_t a, int64_t x, uint64_t amount)
{
    if (amount >= operation->type->bits)
        return (Folded){0, true, true};
    if (operation->opcode == OP_SHL)
        return arithmetic(operation, x * ((Wide)1 << amount), (UnsignedWide)a << amount);
    return (Folded){operation->opcode == OP_LSHR ? a >> amount : (uint64_t)(x >> amount), true,
                    (operation->flags & FLAG_EXACT) && (a & word_mask((uint32_t)amount))};
}

static Folded divided(const Value *operation, Wide a, Wide b)
{
    if (!b || b == -1)
        return (Folded){0, true, true};
    bool is_remainder = operation->opcode == OP_UREM || operation->opcode == OP_SREM;
    return (Folded){(uint64_t)(is_remainder ? a % b : a / b), true,
                    (operation->flags & FLAG_EXACT) && a % b};
}

Folded fold_words(const Value *operation, const uint64_t *in)
{
    uint32_t bits = operation->operands[0]->type->bits;
    uint64_t a = in[0], b = operation->operand_count > 1 ? in[1] : 0;
    int64_t x = signed_word(a, bits), y = signed_word(b, bits);
    switch (operation->opcode) {
    case OP_ADD:
        return arithmetic(operation, (Wide)x + y, (UnsignedWide)a + b);
    case OP_SUB:
        return arithmetic(operation, (Wide)x - y, (UnsignedWide)a - b);
    case OP_MUL:
        return arithmetic(operation, (Wide)x * y, (UnsignedWide)a * b);
    case OP_TRUNC:
        return arithmetic(operation, x, a);
    case OP_UDIV:
    case OP_UREM:
        return divided(operation, a, b);
    case OP_SDIV:
    case OP_SREM:
        return divided(operation, x, y);
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
        return shifted(operation, a, x, b);
    case OP_AND:
        return (Folded){a & b, true, false};
    case OP_OR:
        return (Folded){a | b, true, (operation->flags & FLAG_DISJOINT) && (a & b)};
    case OP_XOR:
        return (Folded){a ^ b, true, false};
    case OP_ICMP:
        return compared(operation, a, b, x, y);
    case OP_ZEXT:
        return (Folded){a, true, (operation->flags & FLAG_NNEG) && x < 0};
    case OP_SEXT:
        return (Folded){(uint64_t)x, true, false};
    case OP_SMIN:
    case OP_SMAX:
        return (Folded){(x < y) == (operation->opcode == OP_SMIN) ? a : b, true, false};
    case OP_UMIN:
    case OP_UMAX:
        return (Folded){(a < b) == (operation->opcode == OP_UMIN) ? a : b, true, false};
    default:
        return (Folded){0};
    }
}

bool fold_integers(const Value *operation, const uint64_t *in, uint64_t *out)
{
    if (operation->attributes || operation->operand_attributes)
        return false;
    Folded folded = fold_words(operation, in);
    *out = folded.word & word_mask(operation->type->bits);
    return folded.is_known && !folded.is_poison;
}
