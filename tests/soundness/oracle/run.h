/* One execution of a function. A value is the set of all that a use of it may see, which is how
 * undef chooses anew at each use. A choice that is made once, as by freeze, is a digit of an
 * odometer, and the function is run again for each of its readings. */
#ifndef ORACLE_RUN_H
#define ORACLE_RUN_H

#include "program.h"

#include <setjmp.h>
#include <stddef.h>

/* Up to this width every value of a type is tried; above it, a sample. */
enum { NARROW = 4, MAX_CHOICES = 48, MAX_OBSERVATIONS = 640 };

static const Lane poison = {.poison = true};

typedef struct {
    int count, lanes;
    Value member[];
} Set;

/* All that a function is given. The seed stands for the contents of memory and what callees do. */
typedef struct {
    Operand argument[MAX_OPERANDS];
    uint64_t seed;
    bool has_memory;
} World;

/* What the world sees of a run: a call's arguments, a byte of its memory, or the result. */
typedef struct {
    uint64_t what;
    const Set *values;
} Observation;

typedef struct {
    int count;
    Observation *observation;
} Outcome;

typedef struct {
    int count;
    unsigned digit[MAX_CHOICES], base[MAX_CHOICES];
} Odometer;

typedef struct {
    uint64_t address, size;
    int known_as; /* its number in the world, or 0 for an alloca that has not escaped */
    bool is_dead;
    const Set *byte[OBJECT_SIZE]; /* null where the world wrote last */
} Object;

typedef enum { FINISHED, UNDEFINED, ABANDONED } Ending;

/* What happened in any run of a function on one input. */
typedef struct {
    bool partial;      /* some choices were left out */
    bool consulted;    /* the seed or an address mattered, so the arguments are not all the input */
    bool chose_floats; /* a NaN or the sign of a zero */
    bool passed_poison; /* to a call, as a pointer */
    bool leaked;        /* an alloca */
} Notes;

typedef struct {
    const World *world;
    Odometer *odometer;
    int choices_made;
    bool on_sets; /* the instruction at hand has an operand with several values */
    Notes notes;
    const Set *value[MAX_NAMES];
    Object object[MAX_OBJECTS];
    int known[MAX_OBJECTS]; /* the objects by their numbers in the world */
    int objects, known_count, calls, observed;
    Observation observation[MAX_OBSERVATIONS];
    bool is_source;
    Ending ending;
    jmp_buf exit;
} Run;

/* run.c */
Ending run_function(Run *run, const Function *function);
_Noreturn void end_run(Run *run, Ending ending);
unsigned choose(Run *run, unsigned options);
void observe(Run *run, uint64_t what, const Set *values);

static inline void undefined_if(Run *run, bool condition)
{
    if (condition)
        end_run(run, UNDEFINED);
}

static inline void abandon_if(Run *run, bool condition)
{
    if (condition)
        end_run(run, ABANDONED);
}

/* sets.c. Sets live until `forget_sets`, and one is built at a time. */
void forget_sets(void);
size_t work_done(void);
void *allocate(size_t size);
Set *start_set(Run *run, int lanes);
void add_member(Run *run, Set *set, const Value *value);
const Set *just(Run *run, const Value *value, int lanes);
const Set *constant_set(Run *run, const Operand *constant);
Lane well_defined(Run *run, const Set *set);
Lane sample_lane(Type type, uint64_t seed);
Lane sample_pointer(uint64_t seed);
const Set *undef_byte(void);
unsigned values_tried(Run *run, Type type);
Lane value_tried(const Run *run, Type type, unsigned index);

/* lanes.c: an instruction on one value of each operand. */
Value compute(Run *run, const Instruction *in, const Value *const *operand);
Lane keep_promises(Run *run, const Attributes *attributes, Type type, Lane lane);

/* integer.c */
Lane integer_lane(Run *run, const Instruction *in, Operation operation, const Lane *operand);

/* memory.c */
void start_memory(Run *run);
bool within_object(const Run *run, Lane pointer, uint64_t size);
Lane new_object(Run *run, const Instruction *in);
Lane offset_pointer(Run *run, const Instruction *in, Lane pointer, Lane index);
const Set *load(Run *run, Type type, const Set *address, uint64_t align);
void store(Run *run, Type type, const Set *values, const Set *address, uint64_t align);
void write_range(Run *run, const Instruction *in, const Set *const *operand);
void set_lifetime(Run *run, Lane pointer, bool is_dead);
const Set *as_the_world_sees(Run *run, const Set *values, bool is_byte);
void observe_memory(Run *run, bool with_locals);
void overwrite_memory(Run *run);

#endif
