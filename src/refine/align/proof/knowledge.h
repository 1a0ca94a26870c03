/* What holds on one path, given that the source's behaviour on it is defined. */
#ifndef SELCHECK_REFINE_ALIGN_PROOF_KNOWLEDGE_H
#define SELCHECK_REFINE_ALIGN_PROOF_KNOWLEDGE_H

#include "refine/align/graph/graph.h"
#include "refine/align/graph/table.h"

enum {
    KNOWN_NOT_POISON = 1 << 0,
    KNOWN_FIXED = 1 << 1,
    KNOWN_DEFINED = KNOWN_NOT_POISON | KNOWN_FIXED,
    KNOWN_TRUE = 1 << 2,
    KNOWN_FALSE = 1 << 3,
    KNOWN_HARMLESS = 1 << 4, /* to compute it is not undefined behaviour */
    KNOWN_PROVED = 1 << 5,   /* of a pair of nodes: the second refines the first */
    KNOWN_NONNULL = 1 << 6,  /* or else it is poison */
    /* Of a condition: that outcome refines it, as a freeze of it has shown. */
    KNOWN_MAY_BE_TRUE = 1 << 7,
    KNOWN_MAY_BE_FALSE = 1 << 8,
};

/* A list, newest first, whose tail is shared with the paths that it forked from. */
typedef struct Fact {
    const Node *node;
    /* Of a condition: it is part of what tells this path from all others. */
    bool is_branch;
    uint32_t depth;
    const struct Fact *previous;
} Fact;

static inline uint32_t fact_depth(const Fact *fact)
{
    return fact ? fact->depth : 0;
}

typedef struct Knowledge {
    Graph *graph;
    uint32_t owner;
    const Fact *conditions; /* each is true, whatever undef gives */
    /* Loads that are defined, and operations that may trap and do not. A fact with no node stands
     * for a call that may have freed memory. */
    const Fact *executions;
    bool has_released;
    Table flags, constants, equals, ranges, junctions; /* by node */
} Knowledge;

/* Where two paths became one: on the first the gate is true, and on the second false. */
typedef struct Junction {
    const Node *gate;
    Knowledge arms[2];
} Junction;

Knowledge knowledge_new(Graph *graph);
/* After this, neither changes the other. */
Knowledge knowledge_fork(Knowledge *knowledge);
/* Of two paths that parted at a branch. What they have in common is left in `joined`. */
Junction *knowledge_join(Knowledge *a, Knowledge *b, Knowledge *joined);
/* How many conditions the two have in common. */
uint32_t shared_depth(const Knowledge *a, const Knowledge *b);
/* An order in which paths that parted late are neighbours. */
int compare_knowledge(const Knowledge *a, const Knowledge *b);

static inline unsigned flags_of(const Knowledge *knowledge, uint32_t id)
{
    return (unsigned)table_get(knowledge->flags, id);
}

void learn_flags(Knowledge *knowledge, uint32_t id, unsigned flags);
void learn_defined(Knowledge *knowledge, const Node *node);
void learn_condition(Knowledge *knowledge, const Node *condition, bool is_branch);
/* Of one that follows from those already learnt. */
void learn_truth(Knowledge *knowledge, const Node *condition, bool truth);
/* Of a pointer that is not poison. */
void learn_nonnull(Knowledge *knowledge, const Node *pointer);
/* Of one that is accessed. */
void learn_address(Knowledge *knowledge, const Node *address, const Type *type);
void learn_access(Knowledge *knowledge, const Node *address, const Type *type, uint64_t align);
void learn_execution(Knowledge *knowledge, const Node *operation);
void learn_release(Knowledge *knowledge);
/* The value that is `yes` on the first arm and `no` on the second. */
const Node *learn_choice(Knowledge *knowledge, Junction *junction, const Node *yes, const Node *no);

/* Those of KNOWN_DEFINED that follow with no solver. */
unsigned definedness(const Knowledge *knowledge, const Node *node);
/* Unless it is poison. */
bool is_nonnull(const Knowledge *knowledge, const Node *pointer);
/* The earliest node that a branch has found to be equal to it, or else itself. */
const Node *first_equal(const Knowledge *knowledge, const Node *node);
/* An equal node: a constant, or the arm of a select, if that follows with no solver. */
const Node *resolve(const Knowledge *knowledge, const Node *node);

/* ranges.c */
/* The integer is poison, or else confined so. */
void learn_range(Knowledge *knowledge, const Node *node, Confinement range);
void learn_comparison(Knowledge *knowledge, const Node *comparison, bool truth);
/* Of an operation that is not poison. */
void learn_flags_hold(Knowledge *knowledge, const Node *operation);
TableJoin join_ranges; /* its context is an arena */
Confinement confinement_on(const Knowledge *knowledge, const Node *node);
/* Unless it is poison. */
bool is_settled_on(const Knowledge *knowledge, const Node *comparison, bool *outcome);
/* An equal node, without the flags and signs that make no difference on the path. */
const Node *plainest_on(const Knowledge *knowledge, const Node *node);

#endif
