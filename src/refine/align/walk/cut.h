/* The target's loops are cut at their headers, with the source wherever it then stands: at a header
 * of its own, or behind one if the loop was rotated. What changes from round to round is replaced
 * by symbols, of which some guesses are taken to hold. A guess that fails on the way back is not
 * made again, and the loop is walked anew. */
#ifndef SELCHECK_REFINE_ALIGN_WALK_CUT_H
#define SELCHECK_REFINE_ALIGN_WALK_CUT_H

#include "refine/align/walk/walk.h"

/* How a variable follows from others. What the tie gives refines a variable of the source, and
 * is refined by one of the target. */
typedef enum Tie {
    TIE_REDUCTION, /* it is what the target makes of several of its own, behind the loop */
    TIE_EQUAL,
    TIE_TRUNC_NUW_NSW,
    TIE_TRUNC_NSW,
    TIE_TRUNC_NUW,
    TIE_TRUNC,
    TIE_FORMULA, /* it is what some instruction of the loop computes from other variables */
    TIE_OFFSET,
    TIE_ZEXT,
    TIE_SEXT,
    TIE_UNCHANGED, /* it has no leader, and keeps its first value */
    TIE_OWN,       /* it is a symbol, and leads itself */
} Tie;

typedef struct LoopVariable {
    Side side;
    const Value *value;
    const Node *first, *node;
    int64_t stride;
    Tie tie;
    struct LoopVariable *leader;
    const Value *formula;
    Side formula_side;
    bool is_negated;    /* it is the opposite of that condition */
    bool is_desperate;  /* none of the likely ties fits it */
    bool is_settled;    /* its tie has been chosen */
    bool has_followers; /* in the source */
    bool is_part;       /* of a reduction */
    bool is_needed;     /* by the tie of any other */
    bool is_not_poison; /* by a guess */
    bool is_nonnull;    /* likewise, unless it is poison */
    bool has_hull;      /* its range is that of the values that it has been seen to take */
    uint64_t key;
} LoopVariable;

/* A place that the source keeps in memory, and the target in a variable or not at all; or one that
 * the target loads at the head of the loop, and the source into a variable on each way there. */
typedef struct Mirror {
    const LoopVariable *variable; /* or NULL */
    Place place;
    const Value *load;  /* of the other side's loop, if the place moves with its address */
    const Value *store; /* like one that only the source has made, if there may be one */
    bool is_written;    /* there is one */
    uint64_t key;
} Mirror;

/* A comparison that is true in each round: of a variable with what does not change, or with where
 * its stride takes it while another variable moves by its own. */
typedef struct LoopBound {
    const LoopVariable *variable;
    uint32_t predicate;
    const Node *limit;
    uint64_t key;
    const LoopVariable *pacer;
    /* With a modulus, it says instead that the way to the limit, plus `slack`, leaves a remainder
     * below `grain`. */
    uint64_t modulus, slack, grain;
} LoopBound;

/* The target's memset or memcpy, and the source's store that does the same bit by bit. */
typedef struct Fill {
    const Node *model;
    const Value *store;
    uint64_t size; /* of each element */
    uint64_t key;
    const LoopVariable *counter;
} Fill;

struct LoopCut {
    uint64_t key;
    const Block *headers[SIDES];
    uint32_t newest; /* of the nodes from before the loop */
    uint32_t pace;   /* how many rounds of the source one of the target seems to be */
    bool is_counted; /* by a variable of the target */
    bool has_lanes;  /* it is counted, and no unrolled copy */
    Cursor cursors[SIDES];
    Table outside[SIDES]; /* the values on entry */
    History history;
    const Record *record;
    Hazards hazards;     /* from before the loop */
    bool defers_hazards; /* some path goes round without having shown those harmless */
    VEC(LoopVariable *) variables;
    /* Values behind the target's loop that each combine several of its variables. */
    VEC(const Value *) reductions;
    VEC(Mirror) mirrors;
    VEC(LoopBound) bounds;
    VEC(Fill) fills;
};

static inline bool has_failed(const Walk *walk, uint64_t guess)
{
    return map_get(&walk->failed_guesses, guess);
}

static inline void fail_guess(Walk *walk, uint64_t guess)
{
    walk->region->must_repeat = true;
    map_put(&walk->failed_guesses, guess, 1);
}

static inline const Node *value_on(Walk *walk, const Path *path, const LoopVariable *variable)
{
    return node_of(walk, path, variable->side, variable->value);
}

/* cut.c. NULL if the value is none of the loop's variables. */
LoopVariable *variable_of(const LoopCut *cut, Side side, const Value *value);

/* ties.c */
/* Of at most three operands, and never undefined. */
bool is_arithmetic(const Value *value);
bool is_from_outside(const Walk *walk, const LoopCut *cut, Side side, const Value *value);
/* On the path that enters the loop. */
void choose_ties(Walk *walk, Path *path, const LoopCut *cut);
/* What the tie gives on this path; with no path, in an arbitrary round. */
const Node *tied_on(Walk *walk, const Path *path, const LoopCut *cut, const LoopVariable *variable);
/* Likewise of a value in the loop. NULL unless it follows from the variables by arithmetic. */
const Node *computed_on(Walk *walk, const Path *path, const LoopCut *cut, Side side,
                        const Value *value);
/* Where a variable has got to, when another has got to `now`. NULL if the strides do not tell. */
const Node *paced_by(Walk *walk, const LoopCut *cut, const LoopVariable *variable,
                     const LoopVariable *pacer, const Node *now);
/* False if one seems to hold but needs bounds for its proof. */
bool check_ties(Walk *walk, Path *path, const LoopCut *cut);
/* After a walk that has failed. False if there is no such tie to give up. */
bool doubt_a_condition(Walk *walk, const LoopCut *cut);

/* reductions.c */
void find_reductions(const Walk *walk, LoopCut *cut);
/* What a reduction would make of the variables as they are on this path. */
const Node *reduced_on(Walk *walk, const Path *path, const LoopCut *cut, const Value *reduction);

/* mirrors.c */
void find_mirrors(Walk *walk, Path *path, LoopCut *cut);
void generalize_memory(Walk *walk, Path *path, LoopCut *cut);
void check_mirrors(Walk *walk, Path *path, const LoopCut *cut);
/* On a path that goes round with stores that the target has not made. */
void note_sunk_stores(Walk *walk, const Path *path, const LoopCut *cut);

/* fills.c */
void find_fills(Walk *walk, Path *path, LoopCut *cut);
void assume_fills(Walk *walk, Path *path, const LoopCut *cut);
void check_fills(Walk *walk, Path *path, const LoopCut *cut);
void end_fills(Walk *walk, Path *exit, const LoopCut *cut);

/* bounds.c */
/* A pointer's address, or else the node itself. */
const Node *as_integer(Graph *graph, const Node *node);
Node *carried_symbol(Walk *walk, const Type *type);
/* For a variable that is tied to none. */
const Node *guess_symbol(Walk *walk, Path *path, const LoopCut *cut, LoopVariable *variable);
void guess_bounds(Walk *walk, Path *path, LoopCut *cut);
void assume_bounds(Walk *walk, Path *path, const LoopCut *cut);
void check_bounds(Walk *walk, Path *path, const LoopCut *cut);

#endif
