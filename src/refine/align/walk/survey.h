/* What the walk needs to know of one function before it starts. */
#ifndef SELCHECK_REFINE_ALIGN_WALK_SURVEY_H
#define SELCHECK_REFINE_ALIGN_WALK_SURVEY_H

#include "refine/align/graph/graph.h"
#include "semantics/state/environment.h"

/* A loop is known by its header, and has the blocks from that rank up to its last. Cycles with
 * several entries are covered by such ranges too, which then nest like loops. */
typedef struct BlockRole {
    uint32_t rank;            /* in an order in which only the edges that close a cycle go back */
    const Block *loop, *nest; /* the innermost, and the outermost */
    bool is_join, is_header;
    /* Of a header. */
    uint32_t first_rank, last_rank;
    bool must_progress; /* by the metadata of its loop, or of one around it */
} BlockRole;

typedef struct Survey {
    const Function *function;
    BlockRole *blocks;
    const Block **by_rank;
    VEC(const Block *) headers;
    /* By value. */
    const Value **values;
    bool *is_used, *leaves_block, *leaves_loop;
    const bool *escapes; /* more than getelementptr, phi and select pass it on */
    bool *has_start;     /* of a lifetime */
    /* It has tail, which says nothing: it could not get at a local anyway. */
    bool *spares_locals;
    NameMap scopes;        /* that one access is in, and one excludes */
    uint32_t branch_count; /* of those with a condition */
} Survey;

/* With `merges_loops`, a loop whose header only leads to that of another is one with that. */
const Survey *survey_function(Graph *graph, const Function *function, Side side, bool merges_loops);
/* What a phi at the head of a loop adds to itself in each iteration, or 0 if that is not known. */
int64_t phi_stride(const Value *phi);
/* About how often the loop goes round at most, or UINT64_MAX. It is only a guess. */
uint64_t likely_rounds(const Survey *survey, const Block *header);

static inline bool is_in_loop(const Survey *survey, const Block *header, const Block *block)
{
    const BlockRole *role = &survey->blocks[header->index];
    uint32_t rank = survey->blocks[block->index].rank;
    return role->first_rank <= rank && rank <= role->last_rank;
}

/* Of a loop that is rotated, its latch. */
static inline const Block *last_block_of(const Survey *survey, const Block *header)
{
    return survey->by_rank[survey->blocks[header->index].last_rank];
}

/* A name that is only a number tells nothing. */
static inline bool is_worded(const char *name)
{
    return name && (name[1] < '0' || name[1] > '9');
}

static inline bool same_name(const char *a, const char *b)
{
    return is_worded(a) && b && strcmp(a, b) == 0;
}

/* progress.c */
void find_progress(Arena *arena, Survey *survey, Side side);

/* escapes.c */
const bool *find_escapes(Arena *arena, const Function *function);
void find_needless_tails(Arena *arena, Survey *survey);
/* Has it a successor outside its loop? */
bool is_exiting(const Survey *survey, const Block *block);

#define FOR_EACH_BLOCK_IN(survey, header, block)                                            \
    for (const Block *const *                                                               \
             block##_at = (survey)->by_rank + (survey)->blocks[(header)->index].first_rank, \
            *block;                                                                         \
         block##_at <= (survey)->by_rank + (survey)->blocks[(header)->index].last_rank &&   \
         ((block) = *block##_at);                                                           \
         block##_at++)

#endif
