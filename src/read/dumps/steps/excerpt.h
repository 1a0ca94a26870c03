/* The two modules that show one change of one function. */
#ifndef SELCHECK_READ_DUMPS_STEPS_EXCERPT_H
#define SELCHECK_READ_DUMPS_STEPS_EXCERPT_H

#include "read/dumps/linked/linked.h"

typedef struct DumpChange {
    const Outline *before, *after;
    EntityPair function;
    const KnownCalls *calls; /* of `after` */
    Linking *linking;        /* of the two, or NULL if the function is to be taken alone */
    /* If nothing has changed but what is declared of its callees: the functions whose own steps
     * answer for that. Else NULL. */
    const NameMap *exact;
    const char *known_before; /* the `after` of an earlier change to that dump, if it stood alone */
} DumpChange;

typedef struct Excerpts {
    const char *before, *after;
    bool rest_on_callers; /* they stand for the change only in this module */
    bool stands_alone;    /* `after` depends on nothing but its own dump */
} Excerpts;

/* Each is a module with the function and what it needs, whose text does not depend on the rest of
 * the dump. Callees are declarations, but for those that may have been inlined, and
 * those whose attributes change with it. */
Excerpts excerpt_change(Arena *arena, const DumpChange *change);

#endif
