/* The attributes that a function's body bears out, given those of its calls. They hold in every
 * execution that is defined without them, so adding them changes nothing. */
#ifndef SELCHECK_IR_ANALYSIS_INFERRED_H
#define SELCHECK_IR_ANALYSIS_INFERRED_H

#include "ir/ir.h"

typedef struct Inferred {
    Effects effects;
    Attributes *parameters;
} Inferred;

/* Of `initializes`, it only tells whether the function's own holds. */
Inferred infer_attributes(Arena *arena, const Function *function);

/* Does it bear out a `noalias` result? */
bool returns_new_object(Arena *arena, const Function *function);

/* Is it a call of the function that it is in? */
bool calls_itself(const Function *function, const Value *call);

#endif
