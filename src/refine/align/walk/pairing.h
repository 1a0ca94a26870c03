/* Guesses which of the target's allocas, loops and blocks are which of the source's. */
#ifndef SELCHECK_REFINE_ALIGN_WALK_PAIRING_H
#define SELCHECK_REFINE_ALIGN_WALK_PAIRING_H

#include "refine/align/walk/survey.h"

enum { MOST_UNROLLED = 32 };

/* For each of the target's allocas, by value, one of the source's that it can be; or NULL. Those
 * that look alike are paired in the order in which they are declared, or else begin their lives. */
const Value **pair_allocas(Arena *arena, const Survey *source, const Survey *target,
                           bool as_declared);
/* How many rounds of the source's loop one of the target's seems to be, or 0 if it is no copy. */
uint32_t unroll_factor(const Block *ours, const Block *theirs);
/* By the index of a header of the source. */
typedef struct Descent {
    const uint32_t *heirs;    /* how many loops of the target seem to come from it */
    const Block **last_heirs; /* the header of the one that does its last round, or NULL */
} Descent;

Descent trace_descent(Arena *arena, const Survey *source, const Survey *target);
/* By the index of a block of one function: the block of the other that does the same, or NULL. */
const Block **pair_blocks(Arena *arena, const Survey *one, const Survey *other);

#endif
