/* How long a decider may run before it gives way. Work is counted, not timed, so that the same
 * decider finds the same model on a busy machine as on an idle one.
 *
 * A decider that gives way answers "unknown" without a reason. With a reason, it has nothing more
 * to try. */
#ifndef SELCHECK_SOLVE_BUDGET_H
#define SELCHECK_SOLVE_BUDGET_H

#include "base/deadline.h"

#include <math.h>

typedef struct Budget {
    double work; /* roughly in microseconds */
    Deadline deadline;
} Budget;

static inline Budget budget_until(Deadline deadline)
{
    return (Budget){INFINITY, deadline};
}

/* Whether to go on after this much work. */
static inline bool budget_spend(Budget *budget, double work)
{
    budget->work -= work;
    return budget->work > 0 && !deadline_passed(budget->deadline);
}

#endif
