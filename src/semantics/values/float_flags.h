/* What the fast-math flags make of an operand or a result. */
#ifndef SELCHECK_SEMANTICS_VALUES_FLOAT_FLAGS_H
#define SELCHECK_SEMANTICS_VALUES_FLOAT_FLAGS_H

#include "semantics/state/operations.h"

Lane with_any_zero(Run *run, const Type *type, Lane lane, Term may);
Term breaks_float_flags(Run *run, uint32_t flags, const Type *type, Lane lane);
Lane with_last_bit_changed(Run *run, uint32_t flags, const Type *scalar, Lane lane, Term may);

#endif
