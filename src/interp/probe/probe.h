/* Looks for a fault in a large pair by running it, on inputs that are steered towards what has
 * changed. docs/large-functions.md describes how. */
#ifndef SELCHECK_INTERP_PROBE_PROBE_H
#define SELCHECK_INTERP_PROBE_PROBE_H

#include "interp/replay/confirm.h"

typedef struct Probe Probe;

/* It lives in `arena`. NULL if the pair's pointers leave no room for the objects. */
Probe *probe_new(Arena *arena, const Function *source, const Function *target);
/* From now on, half of the runs head for the source's instruction on that line, if there is one. */
void probe_suspect(Probe *probe, unsigned line);
/* Goes on for at most that many runs of the source. It reports only what needs no further proof,
 * and that lives in `arena`. */
Confirmation probe_pair(Probe *probe, Arena *arena, uint32_t runs, Deadline deadline);
/* Does one of the first few runs show that the source is defined on some input, with a result
 * that is not all poison? */
bool probe_source_is_defined(Probe *probe, Deadline deadline);

#endif
