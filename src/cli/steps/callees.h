/* A step takes the other functions of its module as earlier steps have left them. If it inlines a
 * callee, or drops a call for what the callee's attributes say, it is right only if those steps
 * are. And no other result need cover them, as the callee may be deleted. */
#ifndef SELCHECK_CLI_STEPS_CALLEES_H
#define SELCHECK_CLI_STEPS_CALLEES_H

#include "cli/steps/pipeline.h"

#include <jansson.h>

typedef struct CalleeUses {
    /* By function with a step, then by callee: the position before which that one's steps count. */
    json_t *taken_in;
    /* As keys: the functions with a step that relies on what is declared of one that has had a
     * step, and that is not taken in. */
    json_t *trusting;
} CalleeUses;

/* Runs the optimizer, and checks nothing. False if it fails. The caller frees `uses` either way. */
bool find_callee_uses(const Options *options, const Pipeline *pipeline, CalleeUses *uses);
void callee_uses_free(CalleeUses *uses);

/* By name, the functions on whose steps those of this one rest, itself included. Each has the
 * position before which its steps count. */
json_t *steps_needed_by(const CalleeUses *uses, const char *function);

#endif
