/* Proves conditions about products and quotients by reading bit-vectors as whole numbers, at a
 * cost that does not depend on the width. An operation that is not arithmetic becomes an unknown,
 * which only adds solutions. */
#ifndef SELCHECK_SOLVE_INTEGERS_H
#define SELCHECK_SOLVE_INTEGERS_H

#include "solve/z3_solver.h"

/* Never satisfiable. Unknown at once if the condition is large, or neither multiplies nor
 * divides. */
Answer solve_in_integers(Z3Solver *solver, Terms *t, Term condition, Deadline deadline);

#endif
