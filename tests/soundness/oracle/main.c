/* usage: oracle SOURCES TARGETS [EFFORT]
 * Decides from the definition whether the n-th function of one file refines the n-th of the other,
 * and prints a line for each pair:
 *
 *   valid              on every input, with every choice
 *   invalid INPUT      without an undef argument
 *   undef-only INPUT   valid on every input without an undef argument
 *   by-undef INPUT     with an undef argument; not every other input was settled
 *   unrefuted          on a sample of the inputs or the choices
 *   skipped            the pair has something that the oracle lacks
 */
#include "run.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_RUNS = 300, ALL_INPUTS = 5000, SAMPLES = 200, WORK = 300000 };

typedef enum { HOLDS, UNSETTLED, FAILS } Answer;

typedef struct {
    Function source, target;
    World world;
    size_t effort;
    bool consulted;
} Pair;

static bool turn(Odometer *odometer)
{
    while (odometer->count &&
           ++odometer->digit[odometer->count - 1] == odometer->base[odometer->count - 1])
        odometer->count--;
    return odometer->count;
}

/* The outcomes of a function under its choices, up to the first that is undefined. */
typedef struct {
    int count;
    bool complete, undefined;
    Notes notes;
    Outcome outcome[MAX_RUNS];
} Behaviour;

static void explore(Pair *pair, const Function *function, Behaviour *behaviour)
{
    static Run run;
    static Odometer odometer;
    odometer.count = behaviour->count = 0;
    run.world = &pair->world;
    run.odometer = &odometer;
    run.is_source = function == &pair->source;
    run.notes = (Notes){0};
    Ending ending;
    while ((ending = run_function(&run, function)) == FINISHED) {
        size_t size = run.observed * sizeof(Observation);
        behaviour->outcome[behaviour->count++] =
            (Outcome){run.observed, memcpy(allocate(size), run.observation, size)};
        if (!turn(&odometer) || behaviour->count == MAX_RUNS)
            break;
    }
    behaviour->undefined = ending == UNDEFINED;
    behaviour->complete = ending == FINISHED && !odometer.count && !run.notes.partial;
    behaviour->notes = run.notes;
    pair->consulted |= run.notes.consulted;
}

static bool value_refines(const Value *source, const Value *target, int lanes)
{
    for (int i = 0; i < lanes; i++)
        if (!source->lane[i].poison &&
            memcmp(&source->lane[i], &target->lane[i], sizeof(Lane)) != 0)
            return false;
    return true;
}

static bool set_refines(const Set *source, const Set *target)
{
    for (int t = 0; t < target->count && source != target; t++) {
        int s = 0;
        while (s < source->count &&
               !value_refines(&source->member[s], &target->member[t], source->lanes))
            s++;
        if (s == source->count)
            return false;
    }
    return true;
}

static bool outcome_refines(const Outcome *source, const Outcome *target)
{
    if (source->count != target->count)
        return false;
    for (int i = 0; i < source->count; i++) {
        Observation s = source->observation[i], t = target->observation[i];
        if (s.what != t.what || (s.values && !set_refines(s.values, t.values)))
            return false;
    }
    return true;
}

static bool shows_undef(const Outcome *outcome)
{
    for (int i = 0; i < outcome->count; i++)
        if (outcome->observation[i].values && outcome->observation[i].values->count > 1)
            return true;
    return false;
}

/* The definition, for one input: the source is undefined under some choice; or the target is
 * under none, and each of its outcomes refines one of the source's. */
static Answer refines_on_input(Pair *pair)
{
    static Behaviour source, target;
    forget_sets();
    explore(pair, &pair->source, &source);
    if (source.undefined)
        return HOLDS;
    if (!source.complete)
        return UNSETTLED;
    explore(pair, &pair->target, &target);
    /* Poison may be replaced by an alloca, and then the two worlds know different objects. */
    if (source.notes.passed_poison && target.notes.leaked)
        return UNSETTLED;
    if (target.undefined)
        return FAILS;
    for (int t = 0; t < target.count; t++) {
        int s = 0;
        while (s < source.count && !outcome_refines(&source.outcome[s], &target.outcome[t]))
            s++;
        /* Unlike a freeze, a choice of floats may follow the target's uses of undef. */
        if (s == source.count)
            return source.notes.chose_floats && shows_undef(&target.outcome[t]) ? UNSETTLED : FAILS;
    }
    return target.complete ? HOLDS : UNSETTLED;
}

/* A lane's inputs are numbered: its values, then poison, then undef. Zero if there are too many. */
static uint64_t count_inputs(const Function *function, bool with_undef, uint64_t limit)
{
    uint64_t count = 1;
    for (int i = 0; i < function->parameters; i++) {
        Type type = function->parameter[i].type;
        for (int lane = 0; lane < type.lanes; lane++) {
            count *= type.width > 8 ? limit + 1 : (1U << type.width) + 1 + with_undef;
            if (count > limit)
                return 0;
        }
    }
    return count;
}

static void set_input(Pair *pair, uint64_t number, bool with_undef)
{
    for (int i = 0; i < pair->source.parameters; i++) {
        Operand *argument = &pair->world.argument[i];
        unsigned values = 1U << argument->type.width, options = values + 1 + with_undef;
        argument->undef_lanes = 0;
        for (int lane = 0; lane < argument->type.lanes; lane++, number /= options) {
            unsigned option = number % options;
            argument->constant.lane[lane] = option < values ? (Lane){.bits = option} : poison;
            argument->undef_lanes |= (unsigned)(option > values) << lane;
        }
    }
}

static void sample_input(Pair *pair, bool with_undef)
{
    uint64_t seed = pair->world.seed;
    for (int i = 0; i < pair->source.parameters; i++) {
        Operand *argument = &pair->world.argument[i];
        Type type = argument->type;
        argument->undef_lanes = 0;
        for (int lane = 0; lane < type.lanes; lane++) {
            seed = mix(seed, 7);
            /* Arguments that are equal matter, and would be rare by chance. */
            uint64_t own = mix(seed, 8) % 6 ? seed : mix(pair->world.seed, ~lane);
            bool is_poison = mix(seed, 9) % (6 * type.lanes) == 0;
            argument->constant.lane[lane] = is_poison ? poison : sample_lane(type, own);
            argument->undef_lanes |= (unsigned)(with_undef && type.width <= NARROW &&
                                                mix(seed, 10) % (2 * type.lanes) == 0)
                                     << lane;
        }
    }
}

static bool has_undef_argument(const Pair *pair)
{
    for (int i = 0; i < pair->source.parameters; i++)
        if (pair->world.argument[i].undef_lanes)
            return true;
    return false;
}

/* Tries the inputs that have an undef argument, or those that have none. */
static Answer refines(Pair *pair, bool with_undef)
{
    size_t limit = work_done() + WORK * pair->effort;
    uint64_t inputs = count_inputs(&pair->source, with_undef, ALL_INPUTS * pair->effort);
    bool settled = inputs;
    pair->consulted = false;
    for (uint64_t number = 0; number < inputs + SAMPLES * pair->effort; number++) {
        if (number == inputs && settled && !pair->consulted)
            return HOLDS;
        if (work_done() > limit)
            break;
        pair->world.seed = mix(number, with_undef);
        if (number < inputs)
            set_input(pair, number, with_undef);
        else
            sample_input(pair, with_undef);
        Answer answer = has_undef_argument(pair) == with_undef ? refines_on_input(pair) : HOLDS;
        if (answer == FAILS)
            return FAILS;
        settled &= answer == HOLDS;
        /* Once a proof is out of reach, a sample finds more than the rest of the list would. */
        if (!settled || pair->consulted)
            inputs = inputs > number ? number : inputs;
        settled &= inputs > number;
    }
    return UNSETTLED;
}

static void print_refutation(const Pair *pair, const char *verdict)
{
    printf("%s", verdict);
    for (int i = 0; i < pair->source.parameters; i++) {
        const Operand *argument = &pair->world.argument[i];
        for (int lane = 0; lane < argument->type.lanes; lane++) {
            putchar(lane ? ',' : ' ');
            if (argument->undef_lanes >> lane & 1)
                printf("undef");
            else if (argument->constant.lane[lane].poison)
                printf("poison");
            else
                printf("%#" PRIx64, argument->constant.lane[lane].bits);
        }
    }
    putchar('\n');
}

static void decide(Pair *pair, const char *source, const char *target)
{
    if (!parse_function(source, &pair->source) || !parse_function(target, &pair->target)) {
        puts("skipped");
        return;
    }
    for (int i = 0; i < pair->source.parameters; i++)
        pair->world.argument[i] = (Operand){.type = pair->source.parameter[i].type};
    pair->world.has_memory = pair->source.uses_memory || pair->target.uses_memory;
    Answer plain = refines(pair, false);
    Answer with_undef = plain == FAILS ? FAILS : refines(pair, true);
    if (with_undef == FAILS)
        print_refutation(pair, plain == FAILS   ? "invalid"
                               : plain == HOLDS ? "undef-only"
                                                : "by-undef");
    else
        puts(plain == HOLDS && with_undef == HOLDS ? "valid" : "unrefuted");
}

static char *read_file(const char *path)
{
    char *text = NULL;
    size_t size = 0;
    FILE *file = fopen(path, "r");
    if (!file || getdelim(&text, &size, 0, file) < 0) {
        perror(path);
        exit(2);
    }
    fclose(file);
    return text;
}

int main(int count, char **arguments)
{
    static Pair pair;
    if (count < 3) {
        fputs("usage: oracle SOURCES TARGETS [EFFORT]\n", stderr);
        return 2;
    }
    pair.effort = count > 3 ? strtoul(arguments[3], NULL, 10) : 1;
    char *sources = read_file(arguments[1]), *targets = read_file(arguments[2]);
    for (const char *source = sources, *target = targets;
         (source = strstr(source, "define ")) && (target = strstr(target, "define "));
         source++, target++)
        decide(&pair, source, target);
    free(sources);
    free(targets);
    return 0;
}
