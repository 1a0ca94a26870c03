/* Proves claims about nodes from as small a part of the graph as will do. */
#ifndef SELCHECK_REFINE_ALIGN_PROOF_PROOF_H
#define SELCHECK_REFINE_ALIGN_PROOF_PROOF_H

#include "refine/align/proof/knowledge.h"
#include "refine/obligations/attempt.h"

/* The target's operations and result refine the source's. Either list may be empty, and there may
 * be no results. */
typedef struct Claim {
    const Node *results[SIDES];
    Nodes effects[SIDES];
    bool compares_effects; /* there is one on each side, and its result is the result */
    bool is_guess;         /* it may well be false, so it gets little time */
} Claim;

typedef struct Comparand {
    Knowledge *knowledge;
    const Node *nodes[SIDES];
} Comparand;

/* Something else to do if a proof is slow to come. It gives true if none is wanted any more. */
typedef struct Interlude {
    Deadline due;
    bool (*run)(void *context);
    void *context;
} Interlude;

typedef struct Matcher {
    Check *check;
    Graph *graph;
    Deadline deadline;
    Interlude interlude;
    Map pairs, shapes, fragments;
    Map unsettled; /* the pairs of lists of pending writes for which a proof has been tried */
    /* Of the question at hand. */
    uint32_t question, depth, nesting;
    int failures_left;
    bool is_guess;
    Comparand postponed;
    /* Of the latest question that had to be answered: the first node of the source that failed. */
    const Node *suspect;
    uint32_t suspected_in;
    bool is_patient;      /* with guesses, as the walk is lost without most of them */
    bool limits_pointers; /* the target promises something of the use of some, and not of all */
    bool may_leak;        /* its body does not plainly keep to what it says of captures */
    bool takes_addresses; /* it makes an integer of some pointer */
    Assumptions assumes;  /* by any proof so far */
} Matcher;

/* How much of what the two sides share a fragment takes in. With the least, a shared node is a leaf
 * even if it is computed from other leaves. */
typedef enum Width { WIDTH_APART, WIDTH_BARE, WIDTH_NEAR, WIDTH_WIDE, WIDTH_WIDEST } Width;

void matcher_init(Matcher *matcher, Check *check, Graph *graph, Deadline deadline,
                  Interlude interlude);
bool is_out_of_time(Matcher *matcher);
/* False means only that there is no proof, here and below. */
bool refines(Matcher *matcher, Knowledge *knowledge, const Node *source, const Node *target);
/* For a guess: it gives up early, and at once if the samples differ. */
bool plainly_refines(Matcher *matcher, Knowledge *knowledge, const Node *source,
                     const Node *target);
/* As a guess, and from how the two are computed even if the path settles one of them. */
bool refines_by_form(Matcher *matcher, Knowledge *knowledge, const Node *source,
                     const Node *target);
/* Tries each width from `first` to `last`. */
bool prove_claim(Matcher *matcher, Knowledge *knowledge, const Claim *claim, Width first,
                 Width last);
/* The condition is true, whatever undef gives. */
bool prove_condition(Matcher *matcher, Knowledge *knowledge, const Node *condition, Width width);
/* It is neither poison nor undef. */
bool prove_defined(Matcher *matcher, Knowledge *knowledge, const Node *node);

/* promises.c */

/* The same operation on operands that refine, and it keeps what it promises. */
bool repeats(Matcher *matcher, Knowledge *knowledge, const Node *source, const Node *target);
/* On the source's operands, does the target's operation keep the promises that only it makes? */
bool promises_are_kept(Matcher *matcher, Knowledge *knowledge, const Node *source,
                       const Node *target);

/* For cone.c, within a question. With `by_shape`, the two must be the same operation. */
bool refines_within(Matcher *matcher, Knowledge *knowledge, const Node *source, const Node *target,
                    bool by_shape);

#endif
