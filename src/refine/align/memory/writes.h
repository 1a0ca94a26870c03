/* How pending writes bear on each other. */
#ifndef SELCHECK_REFINE_ALIGN_MEMORY_WRITES_H
#define SELCHECK_REFINE_ALIGN_MEMORY_WRITES_H

#include "refine/align/memory/history.h"

bool is_lifetime_marker(const Node *write);
/* Does `b` read what `a` writes, or need the life that `a` gives to its object? */
bool write_supports(const Knowledge *knowledge, const Record *a, const Record *b);
bool can_go_first(const Knowledge *knowledge, Records pending, uint32_t index);
/* `repeated_by` may be NULL. */
void commit_write(const Recall *recall, Record write, const Node *repeated_by);
bool write_repeats(const Recall *recall, const Record *source, const Record *target);
bool write_covers(const Record *later, const Record *earlier);
/* Together, do they write those bytes of the place? */
bool writes_cover(Records writes, const Place *place, uint64_t from, uint64_t until);
/* To store a pointer captures it, even if it is overwritten. */
bool write_may_leak(const Recall *recall, const Record *write);

/* traces.c. Of a write of the source that changes no bit, and that the target leaves out. */
bool may_leave_stricter_type(const Recall *recall, const Record *write);
/* Of a store. It may take a reading for that. */
bool may_keep_provenance(const Recall *recall, const Record *store);

/* shorten.c. Makes one of the source's pending writes as short as one of the target's, if it can.
 */
bool shorten_a_memset(const Recall *recall);

/* merge.c */
/* Is it a store or a memset, of a known size, of nothing but that constant byte? */
bool writes_only(Graph *graph, const Record *write, const Node *byte);
/* Matches one of the target's pending memsets with several of the source's writes, if it can. */
bool merge_into_a_memset(const Recall *recall);

/* forward.c. Has one of the source's pending copies read what one of the target's does, if it can.
 */
bool forward_a_copy(const Recall *recall);

#endif
