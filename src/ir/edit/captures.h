/* Which parameters of a callee may have been captured, by the bodies of its own callees too. LLVM's
 * inliner has often put those in place by the time that it asks. */
#ifndef SELCHECK_IR_EDIT_CAPTURES_H
#define SELCHECK_IR_EDIT_CAPTURES_H

#include "base/map.h"
#include "ir/analysis/origins.h"

typedef struct CaptureFinder {
    Arena *arena;
    /* What that instruction is sure to run, or NULL. */
    const Function *(*body_of)(void *context, const Value *call);
    void *context;
    Map kept; /* by body: the parameters that a call of it may capture or return */
    uint32_t depth;
} CaptureFinder;

/* By value: those that may have been captured before it. */
const Origins *find_captures(CaptureFinder *finder, const Function *function,
                             const Origins *origins);

#endif
