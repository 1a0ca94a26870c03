/* Simplifies a condition by what its own conjuncts say. */
#ifndef SELCHECK_SOLVE_PROPAGATE_H
#define SELCHECK_SOLVE_PROPAGATE_H

#include "term/term.h"

/* The result has the same value as the condition under every assignment. */
Term propagate(Terms *t, Term condition);

#endif
