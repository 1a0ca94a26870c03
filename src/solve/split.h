/* Decides a condition case by case. The cases cover every assignment, and in each the rewriter
 * knows more: which arm a select takes, how far a shift goes, which power of two a divisor is. */
#ifndef SELCHECK_SOLVE_SPLIT_H
#define SELCHECK_SOLVE_SPLIT_H

#include "solve/solve.h"

/* Unknown at once if there is nothing to split on. */
Answer split(Terms *t, Term condition, Deadline deadline);

#endif
