/* The part of the graph from which a claim is to be proved. Its leaves become arbitrary inputs,
 * which covers whatever they really are. */
#ifndef SELCHECK_REFINE_ALIGN_PROOF_CONE_H
#define SELCHECK_REFINE_ALIGN_PROOF_CONE_H

#include "refine/align/proof/proof.h"

typedef struct Member {
    const Node *node;
    bool is_near[SIDES]; /* to that side's part of the claim */
    bool is_included, is_open;
    bool is_pinned; /* it must stay a leaf */
    int slack;
    /* A node of the source and one of the target that refines it. The target's serves for both,
     * unless both are open: that only takes behaviours from the source. */
    struct Member *stand_in, *stands_for;
    uint32_t visit;
    bool touches;

    /* For whoever writes the fragment. */
    uint32_t uses, copies;
    const Value *inputs[4], *written[SIDES];
} Member;

typedef struct Cone {
    Arena *arena;
    const Knowledge *knowledge;
    Map members;
    VEC(Member *) list;
    Nodes conditions, executions; /* the facts that bear on it */
    bool doubts_arguments;        /* those that were dereferenceable may have been freed */
    bool has_accesses;
    bool has_related_leaves; /* which it has opened */
    bool fails_for_undef;    /* and for nothing else */
    bool may_assume;         /* the readings that LLVM relies on, if there is no proof without */
    uint32_t visit;
} Cone;

Cone *find_cone(Arena *arena, Matcher *matcher, Knowledge *knowledge, const Claim *claim,
                Width width);
/* That of the node which takes this one's place. */
Member *cone_member(Cone *cone, const Node *node);
/* Is it computed from its operands, and no leaf? */
bool member_is_open(const Member *member);

/* fragment.c */
bool prove_in_cone(Matcher *matcher, Cone *cone, const Claim *claim);

#endif
