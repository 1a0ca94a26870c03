/* Proves a pair by lining up what the two functions share, so that the solver sees only what
 * differs. docs/large-functions.md describes how. */
#ifndef SELCHECK_REFINE_ALIGN_ALIGN_H
#define SELCHECK_REFINE_ALIGN_ALIGN_H

#include "refine/align/proof/proof.h"

typedef struct Alignment {
    bool is_proved; /* for all inputs, undef too */
    Assumptions assumes;
    unsigned suspect_line; /* if not: of the source, where the two may differ; or 0 */
    uint64_t lone_site;    /* if not: that of a call of the source which the target lacks; or 0 */
} Alignment;

Alignment align_functions(Check *check, Deadline deadline, Interlude interlude);

#endif
