#include "semantics/values/float_bits.h"

Format float_format_of(const Type *type)
{
    return (Format){type->exponent_bits, type->bits - 1 - type->exponent_bits};
}

/* x86_fp80 is classed without its explicit integer bit, and ppc_fp128 by its first double. */
Term float_bits_are_class(Terms *t, const Type *type, Term bits, unsigned classes)
{
    if (type->float_kind == FLOAT_PPC_128)
        return float_is_class(t, (Format){11, 52}, term_extract(t, bits, 0, 64), classes);
    if (type->float_kind == FLOAT_X86_80)
        return float_is_class(
            t, (Format){15, 63},
            term_concat(t, term_extract(t, bits, 64, 16), term_extract(t, bits, 0, 63)), classes);
    if (classes == CLASSES_NAN)
        return float_is_nan(t, float_format_of(type), bits);
    return float_is_class(t, float_format_of(type), bits, classes);
}

Term float_lane_is_class(Run *run, const Type *scalar, Lane lane, unsigned classes)
{
    bool tells_nans_apart = (classes & CLASSES_NAN) && (~classes & CLASSES_NAN);
    return float_bits_are_class(run->t, scalar, tells_nans_apart ? lane.bits : lane.number,
                                classes);
}

Term float_sign_of(Terms *t, const Type *type, Term bits)
{
    return type->float_kind == FLOAT_PPC_128 ? term_extract(t, bits, 63, 1) : term_sign(t, bits);
}

Term float_negated(Terms *t, const Type *type, Term bits)
{
    if (type->float_kind != FLOAT_PPC_128)
        return float_negate(t, bits);
    return term_concat(t, float_negate(t, term_extract(t, bits, 64, 64)),
                       float_negate(t, term_extract(t, bits, 0, 64)));
}

Term float_signed_as(Terms *t, const Type *type, Term bits, Term sign)
{
    if (type->float_kind != FLOAT_PPC_128)
        return float_with_sign(t, bits, sign);
    return term_ite(t, term_eq(t, float_sign_of(t, type, bits), sign), bits,
                    float_negated(t, type, bits));
}

Lane float_lane_with_sign(Terms *t, const Type *type, Lane lane, Term sign)
{
    lane.bits = float_signed_as(t, type, lane.bits, sign);
    lane.number = float_signed_as(t, type, lane.number, sign);
    return lane;
}
