/* Looks for a model with the SAT solver. It solves an abstraction of the condition; each model
 * that the real condition rejects is excluded by facts that it breaks, and the solver goes on. */
#ifndef SELCHECK_SOLVE_SEARCH_H
#define SELCHECK_SOLVE_SEARCH_H

#include "solve/solve.h"

typedef enum Precision {
    PRECISION_LEMMAS,   /* hard arithmetic is abstract; gives up when no lemma helps */
    PRECISION_GRADUAL,  /* the same, but then operations get their circuits, cheapest first */
    PRECISION_CIRCUITS, /* all arithmetic has its circuit from the start */
} Precision;

/* Gives up after so many conflicts in one call of the SAT solver, unless that is 0. */
Answer search(Terms *t, Term condition, Precision precision, int conflicts, Deadline deadline);

#endif
