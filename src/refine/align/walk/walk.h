/* Runs both functions side by side on nodes. They fork together where they branch alike and one at
 * a time where they do not, and paths that reach the same pair of places become one. */
#ifndef SELCHECK_REFINE_ALIGN_WALK_WALK_H
#define SELCHECK_REFINE_ALIGN_WALK_WALK_H

#include "refine/align/memory/history.h"
#include "refine/align/walk/survey.h"

enum { FREEZES_KEPT = 16 };

typedef struct Cursor {
    const Block *block;
    uint32_t at;
    bool waits;    /* at the start of a join or a header */
    bool may_spin; /* a loop that it went round since the cut may go on for ever */
    bool pauses;   /* amid a long run of loads, for the other side to keep up */
    uint32_t jumps;
    Table values;
} Cursor;

typedef struct LoopCut LoopCut;

/* What the target has done, and may be undefined until the source does as much. */
typedef struct Hazard {
    const Node *operation;
    const Node *guard; /* of the paths that have become this one, true on those that have done it */
} Hazard;

typedef VEC(Hazard) Hazards;

typedef struct Path {
    Cursor cursors[SIDES];
    Knowledge knowledge; /* whose owner owns the cursors' values too */
    History history;
    Hazards hazards;       /* shared between paths, like the lists below */
    Nodes freezes[SIDES];  /* the last few; of the source's, those that the target has not taken */
    const Block *uncut;    /* a loop of the source that it has entered, and is yet to be cut */
    const Block *unrolled; /* a short loop of the target that gets no cut */
    bool is_undefined;     /* the source is bound to access null */
    bool has_left_heir;    /* one of several, and the source has passed no join since */
    uint32_t rounds;       /* how often the source has passed a header since the last cut */
    /* Since the target last took a branch: how often the source has forked without it, and how many
     * headers it has passed after that. */
    uint32_t lone_forks, lone_rounds;
} Path;

typedef VEC(Path *) Paths;

/* The walk of one loop of the target, or of the whole function. */
typedef struct Region {
    struct Region *outer;
    LoopCut *cut; /* NULL for the function */
    Paths queue, exits;
    bool has_wide_rounds; /* each is several of the source */
    bool must_repeat;     /* a guess about the loop has failed */
    bool must_retie;      /* namely how its variables are tied */
    bool has_moved;       /* or where to cut it */
} Region;

typedef struct Walk {
    Arena *arena;
    Graph *graph;
    Matcher *matcher;
    const Survey *surveys[SIDES];
    const Value **partners;   /* of the target's allocas */
    const uint32_t *heirs;    /* of the source's loops */
    const Block **last_heirs; /* likewise */
    bool have_same_shape;     /* the two have as many branches, which are then likely to match */
    bool is_in_lockstep;      /* and as many blocks, so that a branch must match */
    /* By block: one of the other function, for which a side that stands at a join waits. */
    const Block **landmarks[SIDES];
    Region *region;
    uint32_t cut_count;
    Map float_makers; /* by node, the target's instruction */
    Map selectors;    /* as keys: the conditions of the target's selects, without negation */
    Map used_loads;   /* as keys: the nodes of the target's loads whose values it uses */
    Map failed_guesses, hulls;
    Map resumptions; /* by two headers: the source's block at which the target goes round */
    bool guesses_bounds;
    bool has_seen_rotation, doubts_rotation;  /* so that it takes the less likely view of each */
    bool has_tied_one_side, ties_only_across; /* of two variables of one function */
    bool could_hasten_target, hastens_target; /* past a branch, while the source waits */
    bool has_plain_cut;                       /* a loop has been walked without them */

    const Path *stuck;  /* the one on which the walk has failed, or NULL */
    uint64_t lone_site; /* of the first call at which one did, as the target made no such call */
} Walk;

static inline const Value *next_instruction(const Path *path, Side side)
{
    return path->cursors[side].block->instructions[path->cursors[side].at];
}

static inline const BlockRole *role_at(const Walk *walk, const Path *path, Side side)
{
    return &walk->surveys[side]->blocks[path->cursors[side].block->index];
}

static inline bool is_at_header(const Walk *walk, const Path *path, Side side)
{
    return path->cursors[side].waits && role_at(walk, path, side)->is_header;
}

static inline JointPoint point_of(const Path *path)
{
    const Cursor *ours = &path->cursors[SOURCE], *theirs = &path->cursors[TARGET];
    return (JointPoint){{ours->block->index, theirs->block->index}, {ours->at, theirs->at}};
}

static inline Recall recall_on(Walk *walk, Path *path)
{
    return (Recall){walk->matcher,         &path->knowledge, &path->history,
                    &walk->failed_guesses, point_of(path),   walk->region->has_wide_rounds};
}

/* captures.c. False if no walk could show it. Else it tells the matcher what to look out for. */
bool may_keep_to_captures(Matcher *matcher, const Survey *source, const Survey *target);

/* tries.c. A walk that is not stuck, if there is any. */
const Walk *try_walks(Matcher *matcher, const Survey *source, const Survey *target);

/* walk.c. Each function that takes a path goes on with it: it is queued again, or has ended. */
/* Does every path end well? */
bool walk_functions(Walk *walk);
/* Until no path is left in it, or the walk has failed. */
void walk_region(Walk *walk, Region *region, Path *first);
Path *fork_path(Walk *walk, Path *path);
void enqueue(Walk *walk, Path *path);
bool is_impossible(Walk *walk, Path *path);
/* The walk fails, unless the path cannot be taken. */
void give_up(Walk *walk, Path *path);
/* Moves the source on while the target waits. False if it cannot go on alone. */
bool step_source_alone(Walk *walk, Path *path);

/* step.c */
void enter_function(Walk *walk, Path *path);
const Node *node_of(Walk *walk, const Path *path, Side side, const Value *value);
void set_node(Walk *walk, Path *path, Side side, const Value *value, const Node *node);
/* Of an object that nobody else knows yet, and of the value that is its address. */
void watch_for_escape(Walk *walk, Side side, const Value *pointer, Node *object);
/* The next instruction, on the nodes of its operands. */
const Node *next_operation(Walk *walk, Path *path, Side side);
/* Applies what the attributes say of a value. */
const Node *attributed(Walk *walk, Path *path, Side side, const Attributes *attributes,
                       const Node *node);
void jump(Walk *walk, Path *path, Side side, const Block *to);
/* Runs into the next block, or until it cannot run freely. False if it did not move. */
bool advance(Walk *walk, Path *path, Side side);

/* hazards.c */

void add_hazard(Walk *walk, Path *path, const Node *operation);
bool has_hazard(Hazards hazards, Hazard hazard);
/* Before two paths are joined, and then for the path that they become. */
void discharge_unshared_hazards(Walk *walk, Path *a, Path *b);
Hazards joined_hazards(Walk *walk, Hazards a, Hazards b, const Node *gate);
/* Those that the source has vouched for so far. Otherwise all that can be proved: true if none is
 * left. */
void drop_matched_hazards(Walk *walk, Path *path);
bool discharge_hazards(Walk *walk, Path *path);
/* The source is bound to run on to its next call or conditional branch, so what it does on the way
 * is defined too. This gives a copy of the path on which it has. */
Path *run_source_ahead(Walk *walk, Path *path);
void discharge_hazards_ahead(Walk *walk, Path *path);

/* landmarks.c */
/* Has the other side yet to get to the block that does what this one's does? */
bool is_ahead(const Walk *walk, const Path *path, Side side);
/* Does the other side wait at a join, with the same instructions before it? */
bool is_level_with_join(const Walk *walk, const Path *path, Side side);
/* Is the target about to do a round of the source's loop before or after its own loop? */
bool starts_peeled_round(const Walk *walk, const Path *path);

/* branch.c */
/* If its outcome is plain. */
bool take_known_branch(Walk *walk, Path *path, Side side);
/* If the target stands at a branch whose outcome can be proved. */
bool follow_source(Walk *walk, Path *path);
/* Does it stand at one whose condition is made of the one that the path has last taken? */
bool merges_last_test(Walk *walk, Path *path);
void branch_together(Walk *walk, Path *path);
/* False, with nothing done, if the target's condition may be poison or undef. */
bool branch_alone(Walk *walk, Path *path, Side side);

/* effects.c */
bool is_write(const Value *instruction);
void write_on(Walk *walk, Path *path, Side side);
/* Does that side stand at a write that the other seems to have made? */
bool is_awaited(Walk *walk, Path *path, Side side);
void write_both(Walk *walk, Path *path);
/* False, with the path where it was, if they do not match. */
bool call_both(Walk *walk, Path *path);
bool call_in_source(Walk *walk, Path *path);
bool call_in_target(Walk *walk, Path *path);
bool return_both(Walk *walk, Path *path);

/* ends.c. Of a loop that the source is about to enter. */
void learn_that_loop_ends(Walk *walk, Path *path);

/* fills.c. Of the source's next store: false unless it adds an element to what a loop fills. */
bool extend_fill(Walk *walk, Path *path, const Node *store);

/* cut.c */
void reach_header(Walk *walk, Path *path);
/* Of the region's loop. */
bool is_within_cut(const Walk *walk, const Path *path, Side side);
/* The source stands at a header. Has it gone round as often as one round of the target needs? */
bool has_done_its_rounds(const Walk *walk, const Path *path);
/* Is it of a loop that only the source has? */
bool is_lone(const LoopCut *cut);
/* The source stands at a header. False, with nothing done, unless its loop is such a one. */
bool meet_lone_loop(Walk *walk, Path *path);

#endif
