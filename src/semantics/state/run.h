/* The symbolic run of one function: everything that it can do, as terms over the inputs and over
 * its own choices. */
#ifndef SELCHECK_SEMANTICS_STATE_RUN_H
#define SELCHECK_SEMANTICS_STATE_RUN_H

#include "ir/analysis/loops.h"
#include "ir/deeds.h"
#include "semantics/state/approximations.h"
#include "semantics/state/objects.h"

typedef struct Run Run;
typedef struct Memory Memory;

/* Of a hidden object. */
typedef struct Escape {
    Term escaped, dead;
    Term escaped_to_write; /* implies `escaped` */
} Escape;

/* What differs from path to path. The arrays are shared, and copied when they change. */
typedef struct State {
    Term running;     /* no call has unwound or failed to return */
    Term position;    /* how many calls that may write have been made */
    Term frees;       /* how many of those may free */
    Term allocations; /* how many of them have given a new object */
    const Memory *memory;
    const Escape *escapes; /* for each of Objects.hidden */
    const Lane **carried;  /* the values that are used outside their loop */
} State;

/* The objects that a callee can get at. */
typedef struct ModRef {
    bool all;    /* hidden or not */
    bool others; /* those that are not hidden, or have escaped */
    const Escape *escapes;
    TermList through; /* the objects of arguments */
    bool writes;      /* so only what has escaped to be written counts */
    bool is_blind;    /* of writes: some go where the writer cannot read */
    bool spares_locals;
    bool is_known; /* of writes: an optimizer may know what they leave */
} ModRef;

/* Something that a callee may do, and that an attribute in one of the functions denies. */
typedef struct Conduct {
    uint32_t slot;
    Deed deed;
    Term is_done;
    Term shows; /* it is done, and to something that the caller's caller knows */
} Conduct;

/* One execution of a call. */
typedef struct Event {
    const Value *call;
    Term guard; /* it is made */
    State state;
    uint32_t lane_count;
    const Lane *arguments; /* the lanes of all operands; for a byval argument, its bytes */
    ModRef reach, written;
    uint32_t access_count; /* of those before it */
    VEC(Conduct) conduct;
    const Lane *result;          /* before attributes are applied */
    const Term *result_is_undef; /* for each lane, or NULL */
    Term unwinds, hangs, ub;
    bool may_free;
} Event;

/* Where an unrolled loop has got to. */
typedef struct Round {
    uint32_t entry, number;
} Round;

typedef enum AccessKind {
    ACCESS_OF_BYTES,
    ACCESS_IMPLIED,      /* by writable or initializes: the bytes are as good as written */
    ACCESS_OF_FIELD,     /* a part of another, to which !tbaa.struct gives a type */
    ACCESS_OF_UNWRITTEN, /* a read of what, by an attribute, must be written first */
    ACCESS_OF_NOTHING,   /* an execution of any other instruction that has metadata */
} AccessKind;

/* One execution of an access. On each path, they happen in the order of their list. */
typedef struct Access {
    AccessKind kind;
    const Value *by;
    const Metadata *metadata; /* never NULL */
    TbaaTag tbaa;
    bool writes;
    bool is_exact; /* of unwritten bytes: they were read as poison */
    Term guard, position;
    Term object, address, size, based_on;
    Term stored;     /* of a store with opaque metadata: all of its value in one word */
    Term is_private; /* no other thread can know the object */
    const Round *rounds;
    /* Of a load of a type that leaves spare bits: that type, and that they are not as a store of it
     * leaves them. */
    const Type *odd_type;
    Term is_foreign;
} Access;

/* A use of a pointer that may capture it. */
typedef struct Capture {
    const Value *by;
    Term guard;
    Lane pointer;
    uint8_t components;
    Term holder; /* the object that it is stored in, or 0 */
    /* Of a call: those that only its result may give away, though that is not based on it. */
    uint8_t in_result;
} Capture;

/* For proofs by induction: semantics/flow/paths.h. */
typedef struct Cutter Cutter;

/* Lets whoever plans the run put other lanes in place of an instruction's. */
typedef struct Observer {
    void *context;
    const Lane *(*define)(void *context, Run *run, const Value *instruction, const Lane *lanes);
} Observer;

typedef enum Looseness {
    NOT_LOOSE,
    /* Arithmetic that may be rewritten, functions with no exact definition and callees of which an
     * optimizer may know more give whatever the source likes. What still fails then does not rest
     * on them. */
    LOOSE,
    LOOSE_BUT_EXACT, /* but arithmetic is as written, and counts only where it rounds nothing */
} Looseness;

typedef struct Plan {
    const Loops *loops;
    unsigned unroll; /* how often a loop may go round, if it is not cut */
    const Cutter *cutter;
    const Observer *observer;
    /* The run shows only a part of an execution, so a promise that relates several accesses cannot
     * be judged by those that it has. */
    bool is_partial;
    bool is_fragment; /* of a larger function, to whose locals any pointer may lead */
    Looseness loose;
} Plan;

struct Run {
    Environment *env;
    Terms *t;
    Arena *arena;
    Side side;
    const Function *function;
    Plan plan;

    TermList ub;   /* the behaviour is undefined if any of these holds */
    Term exceeded; /* a loop goes round more often than the plan allows */
    Term returns;
    const Lane *result;
    Term unwinds_aside;        /* it unwinds from a call that writes nothing */
    State last;                /* on either of those ways out */
    VEC(const Event *) events; /* the calls that may write */
    VEC(const Event *) calls;  /* all calls that are not run here, in the order of execution */
    VEC(Access) accesses;
    VEC(Capture) captures;
    Approximations approximations;
    /* In a loose run: the target's arithmetic gives an infinity or a NaN of its own making, or
     * arithmetic that must be exact is not. */
    Term overflows;
    const char *refusal; /* what is not modelled; the rest is then incomplete */
    bool out_of_time;
    /* There were too many choices of undef, so uses share them: the run has fewer behaviours than
     * the function. */
    bool is_narrowed;
    bool stores_undef;
    const char *looseness;    /* what `loose` would change, or NULL */
    const char *known_callee; /* the latest so far, or NULL */
    bool has_plain_cast;      /* between address spaces, which `loose` would change too */
    bool may_be_rewritten;    /* arithmetic has a flag such as reassoc */

    /* While it is being run. */
    const Value *instruction;
    Term reach;
    State state;
    struct Slot *slots;
    Round *rounds;         /* by loop; NULL until one is unrolled */
    Substitution *resting; /* puts each choice of undef at rest */
    uint32_t undef_count, write_count;
    bool tracks_based_on;
    bool has_leaked;  /* a pointer of unknown origin may be based on a parameter */
    bool *is_exposed; /* for each of Objects.hidden: on some path, others get at its contents */
    Lane *parameters; /* the first lane of each */
    Map constants, reads, known_ub;
    VEC(const Event *) asides; /* the calls that write nothing and may unwind */
};

/* One that has not begun. */
Run *run_new(Environment *env, Side side, Plan plan);
/* The target must be run first: the source's calls that write nothing follow its lead. */
Run *run_symbolically(Environment *env, Side side, Plan plan);

/* The condition that the instruction at hand is executed. */
static inline Term run_guard(const Run *run)
{
    return term_and(run->t, run->reach, run->state.running);
}

/* Any of the first `count` conditions of undefined behaviour. */
Term run_ub(const Run *run, uint32_t count);
bool run_has_ub(const Run *run, Term condition);

/* Whoever unrolls a loop says so before each round. */
void begin_round(Run *run, const Loop *loop, bool is_first);

void ub_if(Run *run, Term condition);
/* The encoding of the instruction at hand is not exact if the condition holds. */
void approximate_if(Run *run, Term condition, ApproximationKind kind, const char *subject);
/* Likewise, of a condition that has its own guard. */
void approximate_where(Run *run, Term condition, ApproximationKind kind, const char *subject);
void refuse_run(Run *run, const char *reason);
/* Stops the run if it is out of time or too large. */
void check_limits(Run *run);

/* May an optimizer know more of it than its attributes say? */
static inline bool is_known_callee(const Call *call)
{
    return call->kind == CALLEE_DEFINED || call->kind == CALLEE_LIBRARY ||
           call->kind == CALLEE_INEXACT;
}

/* One of the flags that allow arithmetic to be rewritten. */
const char *rewriting_flag_name(uint32_t flags);

static inline bool run_stopped(const Run *run)
{
    return run->refusal || run->out_of_time;
}

#endif
