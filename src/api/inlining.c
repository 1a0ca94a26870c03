#include "api/inlining.h"

#include "ir/edit/inline.h"
#include "read/callees.h"

#include <math.h>

/* Of the time that is left. */
static const double INLINED_SHARE = 0.8;

enum { MOST_CORRECTIONS = 32 };

/* No clock is looked at while a function is copied and prepared, so it may only grow as large as
 * the time allows, or as the target suggests. */
enum { VALUES_A_SECOND = 20000, MOST_VALUES = 100000, TIMES_THE_TARGET = 4 };

static uint64_t most_values(const Function *source, const Function *target, Deadline deadline)
{
    return source->value_count + ((uint64_t)TIMES_THE_TARGET * target->value_count) +
           (uint64_t)fmin(VALUES_A_SECOND * deadline_left(deadline), MOST_VALUES);
}

typedef struct CalleeSource {
    Arena *arena;
    Module *module;
    NameMap bodies;
} CalleeSource;

static const Function *body_in_module(void *context, const char *name)
{
    CalleeSource *from = context;
    int32_t index = module_find_function(from->module, name);
    if (index >= 0 && !name_get(&from->bodies, name) &&
        module_may_inline(from->module, (uint32_t)index))
        name_put(&from->bodies, name,
                 module_lower(from->module, (uint32_t)index, 1, from->arena, &(Diagnostic){0}));
    return name_get(&from->bodies, name);
}

/* Where the target keeps some calls of a callee, each failure may name one that it does not. */
static Outcome refine_inlined(Solver *solver, CalleeSource *callees, const Function *source,
                              const Function *target, RefineOptions options)
{
    Map taken = {.arena = callees->arena};
    options.deadline = deadline_share(options.deadline, INLINED_SHARE);
    options.wants_proof_only = true;
    for (;;) {
        const Function *inlined = inline_dropped_calls(
            callees->arena, source, target, &taken, most_values(source, target, options.deadline),
            body_in_module, callees);
        Outcome outcome = inlined == source
                              ? (Outcome){.verdict = VERDICT_UNKNOWN}
                              : refine(solver, callees->arena, inlined, target, &options);
        if (!outcome.lone_site || map_get(&taken, outcome.lone_site) ||
            taken.count == MOST_CORRECTIONS || deadline_passed(options.deadline))
            return outcome;
        map_put(&taken, outcome.lone_site, true);
    }
}

Outcome refine_with_callees(Solver *solver, Arena *arena, const FunctionHandle handles[2],
                            const Function *source, const Function *target,
                            const RefineOptions *options)
{
    if (!options->emit_smt && module_drops_a_call(handles[0].module, handles[0].index,
                                                  handles[1].module, handles[1].index)) {
        CalleeSource callees = {arena, handles[0].module, name_map(arena)};
        Outcome outcome = refine_inlined(solver, &callees, source, target, *options);
        if (outcome.verdict == VERDICT_VALID)
            return outcome;
    }
    return refine(solver, arena, source, target, options);
}
