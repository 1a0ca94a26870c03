#include "semantics/values/float_flags.h"

#include "semantics/values/float_bits.h"

Lane with_any_zero(Run *run, const Type *type, Lane lane, Term may)
{
    Terms *t = run->t;
    Term is_zero = term_and(t, may, float_lane_is_class(run, type, lane, CLASSES_ZERO));
    if (is_zero == TERM_FALSE)
        return lane;
    /* The choice is made once, so it must leave a sign that depends on undef free to vary. */
    Term varies = term_xor(t, float_sign_of(t, type, lane.number),
                           float_sign_of(t, type, at_rest(run, lane).number));
    Term sign = term_xor(t, choose_nondet(run, CHOICE_DETAIL, 1, lane.number), varies);
    lane.bits = float_signed_as(t, type, lane.bits,
                                term_ite(t, is_zero, sign, float_sign_of(t, type, lane.bits)));
    lane.number = float_signed_as(t, type, lane.number,
                                  term_ite(t, is_zero, sign, float_sign_of(t, type, lane.number)));
    return lane;
}

Term breaks_float_flags(Run *run, uint32_t flags, const Type *type, Lane lane)
{
    Term is_nan =
        flags & FLAG_NNAN ? float_lane_is_class(run, type, lane, CLASSES_NAN) : TERM_FALSE;
    if (!(flags & FLAG_NINF))
        return is_nan;
    return term_or(run->t, is_nan, float_lane_is_class(run, type, lane, CLASSES_INFINITE));
}

uint32_t rewrite_flags(const Value *operation)
{
    return (operation->flags & FLAGS_REWRITING) |
           (metadata_or_none(operation->metadata)->accuracy > 0 ? FLAG_AFN : 0);
}

bool is_rewritable(const Value *operation)
{
    return operation->type->lanes && type_lane(operation->type, 0)->kind == TYPE_FLOAT &&
           (opcode_has(operation->opcode, TRAIT_ROUNDS) || operation->opcode == OP_CALL ||
            operation->opcode == OP_FPTRUNC || operation->opcode == OP_LDEXP);
}

/* Stands for whatever a later rewrite makes of a result: each flag may change the last bit of a
 * normal number, alike for all of one magnitude. The source follows the target just where it has
 * the flag too. */
Lane with_last_bit_changed(Run *run, uint32_t flags, const Type *scalar, Lane lane, Term may)
{
    Terms *t = run->t;
    flags &= run->env->perturbed;
    if (!flags || scalar->kind != TYPE_FLOAT || scalar->float_kind > FLOAT_QUAD)
        return lane;
    Term magnitude = term_extract(t, lane.number, 1, scalar->bits - 2), changes = TERM_FALSE;
    for (; flags; flags &= flags - 1) {
        Symbol symbol = environment_symbol(run->env, "rewritten",
                                           environment_key(run->env, flags & -flags, scalar->bits),
                                           1, FLAVOR_INTEGER);
        Term by_flag = term_apply(t, symbol, magnitude, 0, 0);
        if (run->side == SOURCE)
            by_flag = term_and(t, by_flag, choose_nondet(run, CHOICE_DETAIL, 1, lane.number));
        changes = term_xor(t, changes, by_flag);
    }
    may = term_and(
        t, may,
        float_lane_is_class(run, scalar, lane, CLASS_NEGATIVE_NORMAL | CLASS_POSITIVE_NORMAL));
    Term bit = term_zext(t, term_and(t, may, changes), scalar->bits);
    lane.bits = term_xor(t, lane.bits, bit);
    lane.number = term_xor(t, lane.number, bit);
    return lane;
}

Lane perturbed(Run *run, uint32_t flags, const Type *scalar, Lane lane)
{
    return run->side == TARGET ? with_last_bit_changed(run, flags, scalar, lane, TERM_TRUE) : lane;
}

Lane with_float_flags(Run *run, uint32_t flags, const Type *scalar, Lane lane)
{
    if (scalar->kind != TYPE_FLOAT)
        return lane;
    if (run->side == SOURCE && is_rewritable(run->instruction))
        lane = with_last_bit_changed(run, flags, scalar, lane, TERM_TRUE);
    lane.poison = term_or(run->t, lane.poison, breaks_float_flags(run, flags, scalar, lane));
    /* Only a NaN can tell the two apart. */
    if (flags & FLAG_NNAN)
        lane.bits = lane.number;
    return flags & FLAG_NSZ ? with_any_zero(run, scalar, lane, TERM_TRUE) : lane;
}
