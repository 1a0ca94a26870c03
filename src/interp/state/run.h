/* Runs one function once, on one scenario and with one plan for its choices.
 *
 * This is a plain reading of the Language Reference on concrete values. It is the independent check
 * on the prover, so it must never share semantics with it. */
#ifndef SELCHECK_INTERP_STATE_RUN_H
#define SELCHECK_INTERP_STATE_RUN_H

#include "base/deadline.h"
#include "interp/state/choice.h"

typedef enum Stop {
    STOP_NOT_YET,
    STOP_RETURNED,
    STOP_UNWOUND,
    STOP_NEVER_RETURNS,
    STOP_UB,
    STOP_UNFINISHED, /* out of fuel or time, or it did what the interpreter cannot follow */
} Stop;

/* A value that leaves the function is looked at twice, which tells undef from a fixed value. */
enum { LOOKS = 2 };

typedef struct Seen {
    const Type *type; /* NULL for the bytes of a byval argument */
    uint32_t count;
    const Cell *looks[LOOKS];
} Seen;

/* An object's bytes at one moment. */
typedef struct View {
    uint32_t object, rank;
    const struct Layer *contents;
} View;

/* The memory that a callee or the caller can see. */
typedef struct Snapshot {
    VEC(View)
    views; /* of the objects that the run had touched, by rank; a call needs none of a constant */
    uint32_t epoch; /* of the contents of the others */
} Snapshot;

/* A call that may write memory. */
typedef struct TracedCall {
    const Value *call;
    uint64_t step;
    const Seen *operands;
    Snapshot memory;
} TracedCall;

typedef struct Evaluation {
    const Cell *result;    /* NULL if there is none */
    const Cell **operands; /* each NULL if it was not needed */
    int look;              /* at a value that leaves the function, if that was the use; else 0 */
} Evaluation;

/* One execution of an instruction. */
typedef struct Step {
    const Value *instruction;
    uint64_t number;               /* from 1 */
    const struct Step **producers; /* of each operand, where that was recorded */
    /* It depends on undef, so it has been evaluated once for each use, or never. */
    bool varies;
    VEC(Evaluation) evaluations;
    const Block *next; /* of a branch */
} Step;

typedef struct ObjectUse {
    uint32_t number;
    ObjectFacts facts;
    const Global *global;
    const Value *local;
    bool bounds_mattered, written, found_freed;
} ObjectUse;

/* A byte that the run read from the world. */
typedef struct TracedRead {
    uint32_t object, epoch;
    uint64_t address;
    Cell byte;
} TracedRead;

/* Executions of one instruction that access the same bytes. */
typedef struct TracedAccess {
    const Value *by;
    const Metadata *metadata; /* never NULL */
    uint32_t object, based_on;
    uint64_t address, size;
    uint64_t step, step_before; /* of the latest two; 0 if there is just one */
    bool writes;
    bool is_implied; /* by writable or initializes */
    bool is_private; /* no other thread could know the object */
} TracedAccess;

/* A use of a pointer by which the function itself may capture it. */
typedef struct TracedCapture {
    const Value *by;
    uint32_t object, based_on;
    uint8_t components;
} TracedCapture;

typedef struct Trace {
    const Function *function;
    Stop stop;
    /* Unless it returned: where and why it stopped, and the poison that was to blame, if any. */
    const Value *stopped_at;
    const char *why;
    const Poison *poison;

    Seen result;
    VEC(TracedCall) events;
    Snapshot memory;
    /* Those that some promise of the function may bear on; all, if promises are checked. */
    VEC(TracedAccess *) accesses;
    VEC(TracedCapture) captures;

    uint64_t step_count, turns; /* instructions executed, and back edges taken */
    uint64_t work;              /* the fuel that it used */
    Chooser chooser;
    Candidates chosen;
    /* The real function might do otherwise: it has a flag that allows rewriting, a callee with a
     * meaning of its own or a promise that is not modelled, or a local's address mattered. */
    bool approximate;

    /* Only if steps are recorded. */
    const Cell **arguments;
    VEC(Step *) steps;
    VEC(ObjectUse) objects;
    VEC(TracedRead) readings;

    struct Machine *machine;
} Trace;

struct Held;

typedef struct RunRequest {
    const Function *function;
    const Function *other; /* the other side, whose globals exist too, or NULL */
    bool is_source;
    const Datum **arguments;
    const World *world;
    ChoicePlan plan;
    /* The comparison takes in what the target promises to its callers and to other threads. */
    bool checks_promises;
    uint32_t perturbed; /* the rewrite flags under which a result may be off in its last bit */
    uint64_t fuel;      /* about one for each lane that is computed */
    Deadline deadline;
    /* The steps after `record_from` up to `record_to` are recorded. */
    uint64_t record_from, record_to;
    /* If set, it is called before each instruction but a phi. */
    void (*watch)(void *watcher, const struct Machine *machine, const struct Held *operands);
    void *watcher;
} RunRequest;

/* All of the run lives in `arena`. Its snapshots can be read for as long as the world can. */
Trace *interpret(Arena *arena, const RunRequest *request);

/* The same run again, with the steps recorded that lead up to step `last`. */
Trace *interpret_recorded(Arena *arena, RunRequest request, uint64_t last);

#endif
