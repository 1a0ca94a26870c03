/* What a path has done to memory. The history is of the memory that both functions have in common.
 * A write that only one has made so far is pending, until the other makes it too. */
#ifndef SELCHECK_REFINE_ALIGN_MEMORY_HISTORY_H
#define SELCHECK_REFINE_ALIGN_MEMORY_HISTORY_H

#include "refine/align/memory/place.h"
#include "refine/align/proof/proof.h"

typedef enum RecordKind {
    RECORD_READ,
    RECORD_WRITE,
    RECORD_CALL,
    RECORD_JOIN,
    RECORD_LOOP, /* any number of iterations */
} RecordKind;

typedef struct Record Record;
typedef VEC(const Record *) Records;

/* A place that a loop is taken to leave alone. */
typedef struct Spared {
    Place place;
    uint64_t guess;
} Spared;

typedef struct Iterations {
    uint32_t newest; /* of the nodes from before the loop */
    uint64_t key;
    bool may_write; /* by the instructions of the target's loop */
    VEC(Spared) spared;
    Records ends;     /* the histories of the paths that go round */
    bool is_complete; /* all of those are known */
} Iterations;

/* A list, newest first. */
struct Record {
    RecordKind kind;
    const Record *previous; /* of a join: where the arms parted */
    uint32_t depth;
    JointPoint point; /* of a call */
    Side side;
    const Node *operation;
    const Node *repeated_by; /* of a write that both have made: the target's */
    const Value *origin;     /* the instruction of a write */
    const struct Fill *fill; /* if it stands for the stores of a loop so far */
    Place place;
    const Node *value; /* that was read or returned, if it is known */
    /* A guess about a loop, and no access that the source has made. */
    bool is_assumed;
    bool *is_repeated; /* of a read, or a call of the source alone: by the other function */
    const Node *twin;  /* an address of the other function that only a proof showed to be equal */
    Junction *junction;
    const Record *arms[2];
    Iterations *iterations;
};

/* The lists are shared between paths, so they are replaced and never changed. */
typedef struct History {
    const Record *last;
    Records pending[SIDES];
} History;

/* What a question about memory needs. */
typedef struct Recall {
    Matcher *matcher;
    Knowledge *knowledge;
    History *history;
    const Map *failed_guesses;
    JointPoint point;
    bool is_in_wide_round; /* of a loop of the target, that is several of the source */
} Recall;

/* history.c */
const Record *add_record(Arena *arena, History *history, Record record);
bool same_pending(const History *a, const History *b);
History history_join(Arena *arena, const History *a, const History *b, Junction *junction);
/* What that side would load, or NULL if no node stands for it yet. */
const Node *recall_value(const Recall *recall, Side side, const Place *place, const Type *type);
/* Gives the bytes as they are, before any metadata applies. */
const Node *record_load(const Recall *recall, Side side, const Node *load);
/* The result of the same call, if nothing has been written since; or NULL. */
const Node *recall_call(const Recall *recall, const Node *call);
/* Likewise for a call of the target, and of one that only the source has made. */
const Node *recall_sunk_call(const Recall *recall, const Node *call);
/* Has the source made an access which shows that this load of the target is defined? With proofs,
 * the load may promise more than that access. */
bool load_is_vouched_for(const Recall *recall, const Node *load, bool with_proofs);
/* Does no iteration write there? All paths round the loop must be known. */
bool loop_spares(Graph *graph, const Record *loop, const Place *place);

/* distance.c. Do the conditions of the path show that their addresses are apart? */
bool is_tested_apart(const Recall *recall, const Place *a, const Place *b);

/* writes.c */
Record write_record(const Knowledge *knowledge, Side side, const Node *write);
/* If the target's write repeats the source's, it is made by both. */
bool write_together(const Recall *recall, const Node *source, const Node *target);
bool can_go_last(const Knowledge *knowledge, Records pending, uint32_t index);
void remove_pending(const Recall *recall, Side side, uint32_t index);
/* Those pending writes that both have made become history. */
void match_writes(const Recall *recall);
void write_alone(const Recall *recall, Record write);

/* forward.c. The source's call, with the originals of its byval arguments where `like` has those.
 */
const Node *with_byval_forwarded(const Recall *recall, const Node *call, const Node *like);

/* settle.c */
/* Makes both memories the same, as far as the call can see them. With no call, altogether. */
bool settle_writes(const Recall *recall, const Node *call);
/* Tries to, if the load would else give what only that side can know. */
void settle_before_load(const Recall *recall, Side side, const Node *load);
/* The caller sees no locals. */
void forget_local_writes(const Recall *recall);

#endif
