#include "run.h"

enum { MAX_STEPS = 400, MAX_COMBINATIONS = 5000, RESULT = 1 };

_Noreturn void end_run(Run *run, Ending ending)
{
    run->ending = ending;
    longjmp(run->exit, 1);
}

unsigned choose(Run *run, unsigned options)
{
    if (options == 1)
        return 0;
    Odometer *odometer = run->odometer;
    /* One choice would have to serve for every value of the operands. */
    abandon_if(run, run->on_sets || run->choices_made == MAX_CHOICES);
    if (run->choices_made == odometer->count) {
        odometer->digit[odometer->count] = 0;
        odometer->base[odometer->count++] = options;
    }
    return odometer->digit[run->choices_made++];
}

void observe(Run *run, uint64_t what, const Set *values)
{
    abandon_if(run, run->observed == MAX_OBSERVATIONS);
    run->observation[run->observed++] = (Observation){what, values};
}

static const Set *promised(Run *run, const Attributes *attributes, Type type, const Set *set)
{
    if (attributes->has_range || attributes->excluded_classes || type.kind == POINTER) {
        Set *kept = start_set(run, type.lanes);
        for (int member = 0; member < set->count; member++) {
            Value value = set->member[member];
            for (int i = 0; i < type.lanes; i++)
                value.lane[i] = keep_promises(run, attributes, type, value.lane[i]);
            add_member(run, kept, &value);
        }
        set = kept;
    }
    if (attributes->noundef || attributes->dereferenceable)
        well_defined(run, set);
    return set;
}

static const Set *use(Run *run, const Operand *operand)
{
    const Set *set =
        operand->name == CONSTANT ? constant_set(run, operand) : run->value[operand->name];
    return promised(run, &operand->attributes, operand->type, set);
}

/* The instruction on every combination of its operands' values. */
static const Set *apply(Run *run, const Instruction *in, const Set *const *operand, int count)
{
    const Value *chosen[3];
    int combinations = 1;
    for (int i = 0; i < count; i++)
        combinations *= operand[i]->count;
    abandon_if(run, combinations > MAX_COMBINATIONS);
    run->on_sets = combinations > 1;
    Set *set = start_set(run, in->type.lanes);
    for (int combination = 0; combination < combinations; combination++) {
        for (int i = 0, rest = combination; i < count; i++) {
            chosen[i] = &operand[i]->member[rest ? rest % operand[i]->count : 0];
            rest = rest ? rest / operand[i]->count : 0;
        }
        Value value = compute(run, in, chosen);
        add_member(run, set, &value);
    }
    run->on_sets = false;
    return set;
}

static const Set *freeze(Run *run, Type type, const Set *set)
{
    Value value = set->member[choose(run, set->count)];
    for (int i = 0; i < type.lanes; i++)
        if (value.lane[i].poison)
            value.lane[i] = value_tried(run, type, choose(run, values_tried(run, type)));
    return just(run, &value, type.lanes);
}

/* The lanes that a mask takes for the n-th time come from the n-th use of their operand. */
static const Set *shuffle(Run *run, const Instruction *in, const Set *const *operand)
{
    const Lane *mask = in->operand[2].constant.lane;
    int lanes = in->type.lanes, from = in->operand[0].type.lanes;
    int use_of[MAX_LANES], taken[2 * MAX_LANES] = {0};
    unsigned uses = 0;
    Value start = {0};
    for (int i = 0; i < lanes; i++) {
        start.lane[i] = poison;
        bool is_poison = mask[i].poison || in->operand[2].undef_lanes >> i & 1;
        use_of[i] = is_poison ? -1 : 2 * taken[mask[i].bits]++ + (int)mask[i].bits / from;
        uses |= is_poison ? 0 : 1U << use_of[i];
    }
    const Set *so_far = just(run, &start, lanes);
    for (int turn = 0; uses >> turn; turn++) {
        if (!(uses >> turn & 1))
            continue;
        const Set *vector = operand[turn % 2];
        abandon_if(run, so_far->count * vector->count > MAX_COMBINATIONS);
        Set *next = start_set(run, lanes);
        for (int pair = 0; pair < so_far->count * vector->count; pair++) {
            Value value = so_far->member[pair / vector->count];
            for (int i = 0; i < lanes; i++)
                if (use_of[i] == turn)
                    value.lane[i] = vector->member[pair % vector->count].lane[mask[i].bits % from];
            add_member(run, next, &value);
        }
        so_far = next;
    }
    return so_far;
}

/* The seed says what the n-th call does, so both functions meet the same callee. */
static const Set *call(Run *run, const Instruction *in, const Set *const *operand)
{
    run->notes.consulted = true;
    observe(run, in->number, NULL);
    for (int i = 0; i < in->count; i++) {
        observe(run, 0, as_the_world_sees(run, operand[i], false));
        for (int member = 0; in->operand[i].type.kind == POINTER && member < operand[i]->count;
             member++)
            run->notes.passed_poison |= operand[i]->member[member].lane[0].poison;
    }
    observe_memory(run, true);
    uint64_t seed = mix(~run->world->seed, run->calls++);
    if (seed % 6 == 0)
        end_run(run, FINISHED);
    overwrite_memory(run);
    Value value = {0};
    for (int i = 0; i < in->type.lanes; i++)
        value.lane[i] = mix(seed, ~i) % 6 ? sample_lane(in->type, mix(seed, i)) : poison;
    return just(run, &value, in->type.lanes);
}

/* Of all that a callee which only reads or only writes may do, a load and a store are tried. But
 * what a callee returns or writes is never undef. */
static const Set *by_callee(Run *run, const Set *values)
{
    run->notes.consulted = true;
    abandon_if(run, values->count > 1);
    return values;
}

static const Set *execute(Run *run, const Instruction *in, const Set *const *operand)
{
    switch (in->operation) {
    case FREEZE:
        return freeze(run, in->type, operand[0]);
    case SHUFFLE:
        return shuffle(run, in, operand);
    case CALL:
        return call(run, in, operand);
    case ALLOCA:
        return just(run, &(Value){{new_object(run, in)}}, 1);
    case LOAD:
        return load(run, in->type, operand[0], in->number);
    case READING_CALL:
        run->notes.consulted = true; /* even if this callee is undefined: another need not be */
        return by_callee(run, load(run, in->type, operand[0], 1));
    case WRITING_CALL:
        store(run, in->operand[0].type, by_callee(run, operand[0]), operand[1], 1);
        return NULL;
    case MEMSET:
    case MEMCPY:
    case MEMMOVE:
        write_range(run, in, operand);
        return NULL;
    case LIFETIME_START:
    case LIFETIME_END:
        set_lifetime(run, operand[0]->member[0].lane[0], in->operation == LIFETIME_END);
        return NULL;
    case STORE:
        store(run, in->operand[0].type, operand[0], operand[1], in->number);
        return NULL;
    case ASSUME:
        undefined_if(run, !well_defined(run, operand[0]).bits);
        return NULL;
    case PURE_CALL:
        abandon_if(run, operand[0]->count > 1);
        return apply(run, in, operand, in->count);
    default:
        return apply(run, in, operand, in->count);
    }
}

static int successor(Run *run, const Instruction *in, const Set *const *operand)
{
    if (!in->count)
        return in->label[0];
    uint64_t condition = well_defined(run, operand[0]).bits;
    if (in->operation == BR)
        return in->label[!condition];
    for (int i = 1; i < in->count; i++)
        if (in->operand[i].constant.lane[0].bits == condition)
            return in->label[i];
    return in->label[0];
}

/* Gives the phis of a block their values all at once, and returns what follows them. */
static const Instruction *enter(Run *run, const Instruction *first, int from)
{
    const Set *incoming[MAX_INSTRUCTIONS];
    int count = 0;
    for (const Instruction *in = first; in->operation == PHI; in++) {
        int edge = 0;
        while (edge < in->count && in->label[edge] != from)
            edge++;
        abandon_if(run, edge == in->count);
        const Set *set = use(run, &in->operand[edge]);
        incoming[count++] = apply(run, in, &set, 1);
    }
    for (int i = 0; i < count; i++)
        run->value[first[i].name] = incoming[i];
    return first + count;
}

static void finish(Run *run, const Function *function, const Instruction *in, const Set *result)
{
    if (result) {
        result = promised(run, &function->returned, in->operand[0].type, result);
        for (int i = 0; i < result->count; i++)
            abandon_if(run, result->member[i].lane[0].object >= FIRST_LOCAL);
    }
    observe(run, RESULT, result);
    observe_memory(run, false);
    end_run(run, FINISHED);
}

static void run_body(Run *run, const Function *function)
{
    start_memory(run);
    for (int i = 0; i < function->parameters; i++) {
        const Operand *parameter = &function->parameter[i];
        const Set *argument = constant_set(run, &run->world->argument[i]);
        run->value[i] = promised(run, &parameter->attributes, parameter->type, argument);
    }
    const Instruction *in = function->instruction;
    for (int step = 0, block = function->entry; step < MAX_STEPS; step++) {
        const Set *operand[MAX_OPERANDS] = {0};
        for (int i = 0; i < in->count; i++)
            operand[i] = use(run, &in->operand[i]);
        undefined_if(run, in->operation == UNREACHABLE);
        if (in->operation == RET)
            finish(run, function, in, operand[0]);
        if (in->operation == BR || in->operation == SWITCH) {
            int next = successor(run, in, operand);
            in = enter(run, &function->instruction[function->block_start[next]], block);
            block = next;
            continue;
        }
        const Set *result = execute(run, in, operand);
        if (in->type.kind != VOID)
            result = promised(run, &in->attributes, in->type, result);
        if (in->name != CONSTANT)
            run->value[in->name] = result;
        in++;
    }
}

Ending run_function(Run *run, const Function *function)
{
    run->choices_made = run->calls = run->observed = 0;
    run->on_sets = false;
    run->ending = ABANDONED;
    if (!setjmp(run->exit))
        run_body(run, function);
    return run->ending;
}
