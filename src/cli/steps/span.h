/* A pass may rely on what a function promised before an earlier pass made it more defined. Such a
 * step is wrong if it is taken alone. For a whole pipeline it is enough that its target refines an
 * earlier form of the function, which is checked as one long step: a span. */
#ifndef SELCHECK_CLI_STEPS_SPAN_H
#define SELCHECK_CLI_STEPS_SPAN_H

#include "cli/steps/step_worker.h"

/* Where spans start: a dump that has the bodies of the callees too. */
typedef struct Milestone {
    Buffer dump;
    unsigned steps; /* that came before it */
} Milestone;

/* The packed job for the span that ends with this step; empty if there is none worth checking. */
Buffer span_job(const Milestone *start, const StepJob *step, const json_t *result);

#endif
