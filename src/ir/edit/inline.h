/* Puts the bodies of callees in place of the calls that the target no longer makes. */
#ifndef SELCHECK_IR_EDIT_INLINE_H
#define SELCHECK_IR_EDIT_INLINE_H

#include "base/map.h"
#include "ir/ir.h"

/* The definition that a call of this name, which has no @, is sure to behave like; or NULL. */
typedef const Function *BodyOf(void *context, const char *name);

/* The result has no behaviour that the source has not, but may lack some of the promises of its
 * callees. So a proof with it holds of the source, and a counterexample may not. It is the source
 * itself if there is nothing to do, or too much. Of several calls, the first are kept, but for the
 * `site`s in the set `taken`. */
const Function *inline_dropped_calls(Arena *arena, const Function *source, const Function *target,
                                     const Map *taken, uint64_t most_values, BodyOf *body_of,
                                     void *context);

#endif
