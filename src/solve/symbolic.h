/* Decides a condition by building its binary decision diagram. Where the diagram is small, as for
 * sums, comparisons, selects and bit counts, that takes a fraction of a SAT solver's time, and it
 * settles quantifiers too. */
#ifndef SELCHECK_SOLVE_SYMBOLIC_H
#define SELCHECK_SOLVE_SYMBOLIC_H

#include "solve/solve.h"

/* Can it hold for all values of the variables with those roles? Unknown after so many steps,
 * each of some tens of nanoseconds. */
Answer solve_symbolically(Terms *t, Term condition, unsigned universal_roles, uint32_t steps,
                          Deadline deadline);

#endif
