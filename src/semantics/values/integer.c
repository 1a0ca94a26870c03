/* Integer instructions and intrinsics, for one lane. */
#include "ir/analysis/origins.h"
#include "semantics/state/operations.h"

#include <stdlib.h>

/* An operation on two integers, whose result is being built. */
typedef struct Integers {
    Run *run;
    Terms *t;
    Term a, b;
    uint32_t width, flags;
    Term poison;
} Integers;

static void poison_if(Integers *op, Term condition)
{
    op->poison = term_or(op->t, op->poison, condition);
}

static Term number(const Integers *op, int64_t value)
{
    return term_signed(op->t, op->width, value);
}

static Term signed_min(const Integers *op)
{
    return term_power(op->t, op->width, op->width - 1);
}

/* The signed limit on the side of zero where `value` lies. */
static Term limit_toward(const Integers *op, Term value)
{
    return term_ite(op->t, term_sign(op->t, value), signed_min(op),
                    term_not(op->t, signed_min(op)));
}

static Term overflows(Terms *t, Opcode opcode, bool is_signed, Term a, Term b)
{
    if (opcode == OP_ADD)
        return is_signed ? term_sadd_overflows(t, a, b) : term_uadd_overflows(t, a, b);
    if (opcode == OP_SUB)
        return is_signed ? term_ssub_overflows(t, a, b) : term_ult(t, a, b);
    if (opcode == OP_MUL)
        return is_signed ? term_smul_overflows(t, a, b) : term_umul_overflows(t, a, b);
    Term shifted = term_shl(t, a, b);
    return term_ne(t, is_signed ? term_ashr(t, shifted, b) : term_lshr(t, shifted, b), a);
}

static Term wrapped(Terms *t, Opcode opcode, Term a, Term b)
{
    return opcode == OP_ADD   ? term_add(t, a, b)
           : opcode == OP_SUB ? term_sub(t, a, b)
           : opcode == OP_MUL ? term_mul(t, a, b)
                              : term_shl(t, a, b);
}

static void check_shift_amount(Integers *op)
{
    poison_if(op, term_ult(op->t, number(op, op->width - 1), op->b));
}

/* add, sub, mul and shl */
static Term wrapping(Integers *op, Opcode opcode)
{
    if (opcode == OP_SHL)
        check_shift_amount(op);
    if (op->flags & FLAG_NSW)
        poison_if(op, overflows(op->t, opcode, true, op->a, op->b));
    if (op->flags & FLAG_NUW)
        poison_if(op, overflows(op->t, opcode, false, op->a, op->b));
    return wrapped(op->t, opcode, op->a, op->b);
}

static Term saturating(Integers *op, Opcode opcode, bool is_signed)
{
    if (opcode == OP_SHL)
        check_shift_amount(op);
    Term limit = is_signed ? limit_toward(op, op->a) : number(op, opcode == OP_SUB ? 0 : -1);
    return term_ite(op->t, overflows(op->t, opcode, is_signed, op->a, op->b), limit,
                    wrapped(op->t, opcode, op->a, op->b));
}

static Term shift_right(Integers *op, bool is_signed)
{
    Terms *t = op->t;
    Term result = is_signed ? term_ashr(t, op->a, op->b) : term_lshr(t, op->a, op->b);
    check_shift_amount(op);
    if (op->flags & FLAG_EXACT)
        poison_if(op, term_ne(t, term_shl(t, result, op->b), op->a));
    return result;
}

/* A poison dividend could be the minimum. */
static Term division(Integers *op, const Lane *in, bool is_signed, bool wants_quotient)
{
    Terms *t = op->t;
    ub_if(op->run, in[1].poison);
    ub_if(op->run, term_is_zero(t, op->b));
    if (is_signed)
        ub_if(op->run, term_and(t, term_eq(t, op->b, number(op, -1)),
                                term_or(t, in[0].poison, term_eq(t, op->a, signed_min(op)))));
    op->poison = in[0].poison;
    if (!wants_quotient || (op->flags & FLAG_EXACT)) {
        Term remainder = is_signed ? term_srem(t, op->a, op->b) : term_urem(t, op->a, op->b);
        if (!wants_quotient)
            return remainder;
        poison_if(op, term_not(t, term_is_zero(t, remainder)));
    }
    return is_signed ? term_sdiv(t, op->a, op->b) : term_udiv(t, op->a, op->b);
}

static Term less(const Integers *op, bool is_signed, Term a, Term b)
{
    return is_signed ? term_slt(op->t, a, b) : term_ult(op->t, a, b);
}

static Term compare(Integers *op, uint32_t predicate)
{
    Terms *t = op->t;
    bool is_signed = predicate & COMPARES_SIGNED;
    if (op->flags & FLAG_SAMESIGN)
        poison_if(op, term_xor(t, term_sign(t, op->a), term_sign(t, op->b)));
    switch (predicate & ~COMPARES_SIGNED) {
    case HOLDS_IF_EQUAL:
        return term_eq(t, op->a, op->b);
    case HOLDS_IF_LESS:
        return less(op, is_signed, op->a, op->b);
    case HOLDS_IF_GREATER:
        return less(op, is_signed, op->b, op->a);
    case HOLDS_IF_LESS | HOLDS_IF_EQUAL:
        return term_not(t, less(op, is_signed, op->b, op->a));
    case HOLDS_IF_GREATER | HOLDS_IF_EQUAL:
        return term_not(t, less(op, is_signed, op->a, op->b));
    default:
        return term_ne(t, op->a, op->b);
    }
}

static Term carryless_product(const Integers *op)
{
    Terms *t = op->t;
    Term zero = term_unsigned(t, op->width, 0), product = zero;
    for (uint32_t i = 0; i < op->width; i++) {
        Term shifted = term_shl(t, op->a, term_unsigned(t, op->width, i));
        product = term_xor(t, product, term_ite(t, term_extract(t, op->b, i, 1), shifted, zero));
    }
    return product;
}

static Term three_way(const Integers *op, bool is_signed, uint32_t width)
{
    Terms *t = op->t;
    return term_ite(t, less(op, is_signed, op->a, op->b), term_signed(t, width, -1),
                    term_zext(t, less(op, is_signed, op->b, op->a), width));
}

static Term extreme(const Integers *op, bool is_signed, bool wants_least)
{
    Term a_is_less = less(op, is_signed, op->a, op->b);
    return wants_least ? term_ite(op->t, a_is_less, op->a, op->b)
                       : term_ite(op->t, a_is_less, op->b, op->a);
}

static Term absolute(Integers *op, Term minimum_is_poison)
{
    Terms *t = op->t;
    poison_if(op, term_and(t, minimum_is_poison, term_eq(t, op->a, signed_min(op))));
    return term_ite(t, term_sign(t, op->a), term_neg(t, op->a), op->a);
}

static Term truncate(Integers *op, uint32_t width)
{
    Terms *t = op->t;
    Term result = term_zext(t, op->a, width);
    if (op->flags & FLAG_NUW)
        poison_if(op, term_ne(t, term_zext(t, result, op->width), op->a));
    if (op->flags & FLAG_NSW)
        poison_if(op, term_ne(t, term_sext(t, result, op->width), op->a));
    return result;
}

/* A shift by the whole width gives zero here, which makes an amount of zero come out right. */
static Term funnel_shift(const Integers *op, Term amount, bool is_left)
{
    Terms *t = op->t;
    if (op->width == 1)
        return is_left ? op->a : op->b;
    Term by = term_urem(t, amount, number(op, op->width));
    Term rest = term_sub(t, number(op, op->width), by);
    return term_or(t, term_shl(t, op->a, is_left ? by : rest),
                   term_lshr(t, op->b, is_left ? rest : by));
}

static Term reversed(const Integers *op, uint32_t piece)
{
    Term result = term_extract(op->t, op->a, 0, piece);
    for (uint32_t low = piece; low < op->width; low += piece)
        result = term_concat(op->t, result, term_extract(op->t, op->a, low, piece));
    return result;
}

/* From the top down, each bit under the mask is shifted in. */
static Term extracted(const Integers *op)
{
    Terms *t = op->t;
    Term result = number(op, 0);
    for (uint32_t i = op->width; i-- > 0;) {
        Term bit = term_zext(t, term_extract(t, op->a, i, 1), op->width);
        result = term_ite(t, term_extract(t, op->b, i, 1),
                          term_or(t, term_shl(t, result, number(op, 1)), bit), result);
    }
    return result;
}

/* From the bottom up, each bit of the mask takes the next of the value. */
static Term deposited(const Integers *op)
{
    Terms *t = op->t;
    Term rest = op->a, result = 0;
    for (uint32_t i = 0; i < op->width; i++) {
        Term takes = term_extract(t, op->b, i, 1);
        Term bit = term_and(t, takes, term_extract(t, rest, 0, 1));
        result = i ? term_concat(t, bit, result) : bit;
        rest = term_ite(t, takes, term_lshr(t, rest, number(op, 1)), rest);
    }
    return result;
}

/* The direction of rounding is unspecified. Without saturation, overflow is undefined. */
static Term fixed_product(Integers *op, Term scale_term, bool is_signed, bool saturates)
{
    Terms *t = op->t;
    uint32_t scale = (uint32_t)bits_low(term_bits(t, scale_term)), wide = (2 * op->width) + 1;
    Term (*extend)(Terms *, Term, uint32_t) = is_signed ? term_sext : term_zext;
    Term product = term_mul(t, extend(t, op->a, wide), extend(t, op->b, wide));
    Term exact = term_ashr(t, product, term_unsigned(t, wide, scale));
    if (scale) {
        Term is_inexact = term_not(t, term_is_zero(t, term_extract(t, product, 0, scale)));
        Term up = term_and(t, is_inexact, choose_nondet(op->run, CHOICE_DETAIL, 1, product));
        exact = term_add(t, exact, term_zext(t, up, wide));
    }
    Term result = term_zext(t, exact, op->width);
    Term fits = term_eq(t, extend(t, result, wide), exact);
    if (!scale) {
        result = term_mul(t, op->a, op->b);
        fits = term_not(t, overflows(t, OP_MUL, is_signed, op->a, op->b));
    }
    if (saturates)
        return term_ite(t, fits, result, is_signed ? limit_toward(op, exact) : number(op, -1));
    ub_if(op->run, term_and(t, term_not(t, op->poison), term_not(t, fits)));
    return result;
}

static Term count_zeros(Integers *op, bool leading)
{
    poison_if(op, term_and(op->t, op->b, term_is_zero(op->t, op->a)));
    return leading ? term_leading_zeros(op->t, op->a) : term_trailing_zeros(op->t, op->a);
}

static Term first_set(const Integers *op)
{
    Terms *t = op->t;
    return term_ite(t, term_is_zero(t, op->a), op->a,
                    term_add(t, term_trailing_zeros(t, op->a), number(op, 1)));
}

static Term integer_bits(Integers *op, const Value *operation, const Lane *in)
{
    Terms *t = op->t;
    Opcode opcode = operation->opcode;
    uint32_t result_width = type_scalar(operation->type)->bits;
    switch ((IntegerOpcode)opcode) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_SHL:
        return wrapping(op, opcode);
    case OP_UDIV:
    case OP_SDIV:
        return division(op, in, opcode == OP_SDIV, true);
    case OP_UREM:
    case OP_SREM:
        return division(op, in, opcode == OP_SREM, false);
    case OP_LSHR:
    case OP_ASHR:
        return shift_right(op, opcode == OP_ASHR);
    case OP_AND:
        return term_and(t, op->a, op->b);
    case OP_OR:
        if (op->flags & FLAG_DISJOINT)
            poison_if(op, term_not(t, term_is_zero(t, term_and(t, op->a, op->b))));
        return term_or(t, op->a, op->b);
    case OP_XOR:
        return term_xor(t, op->a, op->b);
    case OP_ICMP:
        return compare(op, operation->predicate);
    case OP_TRUNC:
        return truncate(op, result_width);
    case OP_ZEXT:
        if (op->flags & FLAG_NNEG)
            poison_if(op, term_sign(t, op->a));
        return term_zext(t, op->a, result_width);
    case OP_SEXT:
        return term_sext(t, op->a, result_width);
    case OP_SMIN:
    case OP_SMAX:
        return extreme(op, true, opcode == OP_SMIN);
    case OP_UMIN:
    case OP_UMAX:
        return extreme(op, false, opcode == OP_UMIN);
    case OP_ABS:
    case OP_C_ABS:
        return absolute(op, opcode == OP_ABS ? op->b : TERM_TRUE);
    case OP_SCMP:
    case OP_UCMP:
        return three_way(op, opcode == OP_SCMP, result_width);
    case OP_UADD_SAT:
    case OP_SADD_SAT:
        return saturating(op, OP_ADD, opcode == OP_SADD_SAT);
    case OP_USUB_SAT:
    case OP_SSUB_SAT:
        return saturating(op, OP_SUB, opcode == OP_SSUB_SAT);
    case OP_USHL_SAT:
    case OP_SSHL_SAT:
        return saturating(op, OP_SHL, opcode == OP_SSHL_SAT);
    case OP_FSHL:
    case OP_FSHR:
        return funnel_shift(op, in[2].bits, opcode == OP_FSHL);
    case OP_CTPOP:
        return term_popcount(t, op->a);
    case OP_CTLZ:
    case OP_CTTZ:
        return count_zeros(op, opcode == OP_CTLZ);
    case OP_BSWAP:
    case OP_BITREVERSE:
        return reversed(op, opcode == OP_BSWAP ? 8 : 1);
    case OP_CLMUL:
        return carryless_product(op);
    case OP_PEXT:
        return extracted(op);
    case OP_PDEP:
        return deposited(op);
    case OP_SMUL_FIX:
    case OP_UMUL_FIX:
        return fixed_product(op, in[2].bits, opcode == OP_SMUL_FIX, false);
    case OP_SMUL_FIX_SAT:
    case OP_UMUL_FIX_SAT:
        return fixed_product(op, in[2].bits, opcode == OP_SMUL_FIX_SAT, true);
    case OP_FFS:
        return term_zext(t, first_set(op), result_width);
    case OP_FLS:
        return term_zext(t, term_sub(t, number(op, op->width), term_leading_zeros(t, op->a)),
                         result_width);
    case OP_ISDIGIT:
        return term_zext(t, term_ult(t, term_sub(t, op->a, number(op, '0')), number(op, 10)),
                         result_width);
    case OP_ISASCII:
        return term_zext(t, term_ult(t, op->a, number(op, 128)), result_width);
    case OP_TOASCII:
        return term_zext(t, term_and(t, op->a, number(op, 127)), result_width);
    }
    abort();
}

/* What a comparison tells of one of its pointers. */
Lane integer_lane(Run *run, const Value *operation, const Lane *in)
{
    Integers op = {.run = run,
                   .t = run->t,
                   .a = in[0].bits,
                   .b = operation->operand_count > 1 ? in[1].bits : 0,
                   .width = term_width(run->t, in[0].bits),
                   .flags = operation->flags,
                   .poison = TERM_FALSE};
    for (uint32_t i = 0; i < operation->operand_count; i++)
        poison_if(&op, in[i].poison);
    if (in[0].object) {
        /* Only the address bits are compared. */
        op.width = type_scalar(operation->operands[0]->type)->index_bits;
        op.a = term_zext(op.t, op.a, op.width);
        op.b = term_zext(op.t, op.b, op.width);
    }
    if (operation->opcode == OP_ICMP && in[0].object != in[1].object) {
        bool tests_null = term_is_zero(run->t, in[1].bits) == TERM_TRUE &&
                          !(operation->predicate & COMPARES_SIGNED) &&
                          !null_is_valid(run, type_scalar(operation->operands[0]->type));
        for (uint32_t i = 0; i < 2 && !tests_null; i++)
            observe_address(run, in[i]);
    }
    for (uint32_t i = 0; operation->opcode == OP_ICMP && in[0].based_on && i < 2; i++)
        note_capture(run, in[i], compared_components(operation, i), 0);
    Term bits = integer_bits(&op, operation, in);
    return (Lane){.bits = bits, .poison = op.poison};
}

void overflow_lanes(Run *run, Opcode opcode, const Lane *in, Lane *value, Lane *flag)
{
    Terms *t = run->t;
    bool is_signed = false;
    Opcode plain = opcode_without_overflow(opcode, &is_signed);
    Term poison = term_or(t, in[0].poison, in[1].poison);
    *value = (Lane){.bits = wrapped(t, plain, in[0].bits, in[1].bits), .poison = poison};
    *flag =
        (Lane){.bits = overflows(t, plain, is_signed, in[0].bits, in[1].bits), .poison = poison};
}
