/* The class and the sign of a float, in every format. */
#ifndef SELCHECK_SEMANTICS_VALUES_FLOAT_BITS_H
#define SELCHECK_SEMANTICS_VALUES_FLOAT_BITS_H

#include "semantics/state/operations.h"
#include "term/core/float.h"

enum {
    CLASSES_NAN = CLASS_SNAN | CLASS_QNAN,
    CLASSES_INFINITE = CLASS_NEGATIVE_INFINITY | CLASS_POSITIVE_INFINITY,
    CLASSES_ZERO = CLASS_NEGATIVE_ZERO | CLASS_POSITIVE_ZERO,
};

Format float_format_of(const Type *type);
Term float_bits_are_class(Terms *t, const Type *type, Term bits, unsigned classes);
Term float_sign_of(Terms *t, const Type *type, Term bits);
Term float_negated(Terms *t, const Type *type, Term bits);
Term float_signed_as(Terms *t, const Type *type, Term bits, Term sign);
Lane float_lane_with_sign(Terms *t, const Type *type, Lane lane, Term sign);

#endif
