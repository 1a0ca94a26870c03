/* The state of a run, and what the parts of the interpreter ask of each other. */
#ifndef SELCHECK_INTERP_STATE_MACHINE_H
#define SELCHECK_INTERP_STATE_MACHINE_H

#include "base/map.h"
#include "interp/state/run.h"

typedef struct Recipe Recipe;

/* A value in a register. */
typedef struct Held {
    const Type *type;
    const Cell *cells; /* unless it has a recipe */
    Recipe *recipe;    /* of a value that depends on undef: how each use computes it anew */
    Step *step;
} Held;

typedef struct ConcreteByte {
    /* One for each look. They differ only if what was stored depends on undef. */
    uint8_t bits[LOOKS];
    const Poison *poison[LOOKS];
    uint32_t object, based_on;
    bool undef;
    /* If what was stored depends on undef: that value, and which of its bytes this is. */
    uint32_t offset;
    const Held *stored;
} ConcreteByte;

typedef struct Object {
    ObjectUse use;
    uint32_t rank; /* how many the run had met before */
    struct Layer *contents;
    bool escaped, escaped_to_write, out_of_lifetime, never_freed;
} Object;

typedef struct Machine {
    Arena *arena;
    const RunRequest *request;
    const Function *function;
    const World *world;
    Trace *run;
    int64_t fuel;

    Held *registers;
    Cell **storage; /* for each register, the cells that every execution writes over */
    Map constants;
    const Value *instruction;
    Step *step;
    int look;

    /* The choices of floating point are made once for each execution, even if its result is
     * computed anew: `execution` then names that, and `settled` remembers them. */
    uint64_t execution;
    uint32_t slot;
    Map settled;
    int64_t recomputations_left;

    Map object_index;
    bool *is_started; /* by value: a marker starts its lifetime; filled on demand */
    Map globals;      /* by their object's number, plus one; filled on demand */
    VEC(Object *) objects;
    VEC(Object *) variables; /* those of them that are no constants */
    struct AccessLog *log;
    bool has_leaked; /* a pointer of unknown origin may be based on a parameter */
    uint32_t epoch, other_epoch, frees;
    uint32_t *occurrences;
    uint64_t changes; /* grows whenever something but the registers changes */
    VEC(ConcreteByte) scratch_bytes;

    mpz_t a, b, c, r; /* scratch for one lane's arithmetic */
} Machine;

/* run.c. Once a run has stopped, operations still give cells of the right shape. */
void stop_run(Machine *m, Stop stop, const char *why);
void ub(Machine *m, const char *why, const Poison *poison);
static inline bool stopped(const Machine *m)
{
    return m->run->stop != STOP_NOT_YET;
}
void record_evaluation(Machine *m, Step *step, const Cell *result, const Cell *const *operands);

/* value.c */
Held held_constant(Machine *m, const Value *value, const Value *user);
Held operand(Machine *m, const Value *user, uint32_t index);
Held held_with_undef(Machine *m, const Type *type, const Cell *cells, const Value *origin);
/* A copy that later executions do not write over. */
Held held_kept(Machine *m, Held held);
/* The cells that the latest use saw, or NULL. */
const Cell *held_latest(const Held *held);
const Cell *use(Machine *m, const Held *held);
Seen look_at(Machine *m, const Held *held);
/* `what` completes "... is poison": "the condition". */
const Cell *defined_cells(Machine *m, const Held *held, const char *what);
Cell choose_lane(Machine *m, const Value *origin, uint32_t lane, const Type *type, uint32_t width);
uint32_t choose_once(Machine *m, uint32_t count);
/* These defer their work to each use if an operand depends on undef. */
Held perform(Machine *m, const Value *instruction, const Held *operands, Cell *out);
Held from_bytes(Machine *m, const Value *load, const Type *type, const ConcreteByte *bytes,
                Cell *out);
/* The operand's lanes, made poison where they break attributes or the user's flags. */
Held restricted(Machine *m, const Value *user, Held held, const Attributes *attributes,
                uint32_t flags);

/* attributes.c */
void restrict_lanes(Machine *m, const Value *user, const Type *type, const Attributes *attributes,
                    uint32_t flags, Cell *cells);
/* Also does what makes a broken promise undefined. `what` is as for defined_cells. */
Held apply_attributes(Machine *m, const Value *user, Held held, const Attributes *attributes,
                      const char *what);
void perform_assume(Machine *m, const Value *assume, const Held *operands);

/* The same bits at a type of the same size. */
Held held_as(Machine *m, Held held, const Type *type);

/* compute.c: every operation that is a function of its operands and choices. */
void compute_cells(Machine *m, const Value *instruction, const Cell *const *operands, Cell *out);
Cell new_poison(Machine *m, const Value *origin, uint32_t width, const char *why);
/* The first poison among some cells, or NULL. */
const Poison *any_poison(const Cell *cells, uint32_t count);

/* vector.c */
void vector_cells(Machine *m, const Value *instruction, const Cell *const *in, Cell *out);

/* One lane of `instruction`, or one step of a reduction, which `opcode` then names. */
Cell integer_cell(Machine *m, const Value *instruction, Opcode opcode, const Cell *in);
void overflow_cell(Machine *m, Opcode opcode, const Cell *in, Cell *value, Cell *flag);
Cell float_cell(Machine *m, const Value *instruction, Opcode opcode, const Cell *in);
/* What nnan, ninf and nsz do to one operand or result. */
/* A lane of the second member of the result, of which float_cell gives the first. */
Cell exponent_cell(Machine *m, const Value *frexp, uint32_t lane, const Cell *in);
Cell apply_float_flags(Machine *m, const Value *user, uint32_t flags, const Type *type, Cell cell);
/* What a rewrite flag may make of a result. */
Cell perturbed_cell(Machine *m, const Value *instruction, const Type *type, Cell cell);
Cell pointer_cell(Machine *m, const Value *instruction, const Cell *in);

/* memory.c */
void trace_capture(Machine *m, const Cell *pointer, uint8_t components);

/* access.c, call.c, strings.c */
Held perform_memory(Machine *m, const Value *instruction, const Held *operands, Cell *out);
Cell take_byval(Machine *m, const Value *parameter, const Cell *pointer);
Held perform_call(Machine *m, const Value *call, const Held *operands, Cell *out);
/* False if the world is to answer for this call. */
bool perform_string_function(Machine *m, const Value *call, const Held *operands, Cell *out);

#endif
