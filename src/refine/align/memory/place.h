/* Where an access goes, and whether two can overlap. All of it is said of accesses that are
 * defined, so of addresses that are neither poison nor undef. */
#ifndef SELCHECK_REFINE_ALIGN_MEMORY_PLACE_H
#define SELCHECK_REFINE_ALIGN_MEMORY_PLACE_H

#include "refine/align/proof/knowledge.h"

enum { MOST_ADDENDS = 6 };

#define UNKNOWN_SIZE UINT64_MAX

/* A multiple of an integer, which is first extended to the width of an index. */
typedef struct Addend {
    const Node *node;
    bool is_signed;
    uint64_t factor;
} Addend;

/* The address is the root plus the addends plus the offset. */
typedef struct Place {
    const Node *address, *root;
    uint32_t count;
    Addend addends[MOST_ADDENDS];
    uint64_t offset, size;
    bool has_choice; /* more knowledge may give another form */
    uint32_t newest; /* as of a node */
    /* For its metadata, if the source makes it or is shown to make one that promises as much. */
    const Value *access;
    bool has_lasting_scopes; /* they have one instance */
    uint64_t samples[NODE_SAMPLES];
    const Graph *graph;
} Place;

Place place_of(const Knowledge *knowledge, const Node *address, uint64_t size, const Value *access);
/* False unless the two differ by a constant: how far `b` lies beyond `a`. */
bool place_distance(const Place *a, const Place *b, int64_t *distance);
/* The same by their samples, so only a guess. */
bool place_distance_seems(const Place *a, const Place *b, int64_t *distance);
bool is_constant_memory(const Place *place);
/* Given that one of them is written. */
bool places_apart(const Place *a, const Place *b);
bool call_spares(const Knowledge *knowledge, const Node *call, const JointPoint *point,
                 const Place *place, bool of_reads);
/* The graph notes it if the answer rests on a reading. */
bool may_be_errno(Graph *graph, const Place *place);

/* constants.c. NULL unless the place is a known part of a constant. */
const Node *constant_at(Graph *graph, const Place *place, const Type *type, bool big_endian);
/* Is it one of the entries of a constant table, which are all addresses of globals? */
bool holds_no_null(Graph *graph, const Place *place, const Type *type);

#endif
