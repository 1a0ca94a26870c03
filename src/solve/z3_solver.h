/* Asks Z3. Its context takes milliseconds to make, so it is made at the first question and kept. */
#ifndef SELCHECK_SOLVE_Z3_SOLVER_H
#define SELCHECK_SOLVE_Z3_SOLVER_H

#include "solve/solve.h"

/* Zeroed, it is ready. */
typedef struct Z3Solver {
    void *context;
} Z3Solver;

void z3_release(Z3Solver *solver);

/* The model has not been checked. */
Answer z3_solve(Z3Solver *solver, Terms *t, Term condition, unsigned universal_roles,
                Deadline deadline);
const char *z3_script(Z3Solver *solver, Terms *t, Term condition, unsigned universal_roles);
const char *z3_version(Arena *arena);

#endif
