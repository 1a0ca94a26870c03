/* The search through both functions' choices.
 *
 * Matching a run of the target may take the right value at many of the source's choices at once,
 * which trying cannot find. So a run of the target is best refuted by one place at which every
 * run of the source differs from it. A run that the source only fails to match as a whole is kept
 * in case nothing better turns up. */
#include "interp/calls/world.h"
#include "interp/replay/counterexample.h"
#include "interp/replay/shrink.h"

enum {
    FUEL = 1 << 20,
    TARGET_RUNS = 4000,
    TARGET_RUNS_AFTER_WEAK = 100,
    SOURCE_RUNS = 48,
    COUNTED_SOURCE_RUNS = 256,
    SAME_RUNS = 18,
    MOST_CONSTANTS = 16,
    WORK_FOR_BETTER = 1 << 21, /* in fuel, once some run has been refuted */
    SHRINKING_FUEL = 20000,
    SHRINKING_RUNS = 4,
};

typedef enum Refutation {
    EXCUSED,
    REFUTED_IN_DOUBT,
    REFUTED_AS_A_WHOLE,
    REFUTED_AT_ONE_PLACE
} Refutation;

typedef struct ChoiceSearch {
    Arena *arena;
    RunRequest requests[2];
    Candidates *candidates; /* the target's; the source's are these and the target's values */
    const Trace *first_source;
    const Datum *result;  /* of the prover's run of the target, or NULL */
    bool needs_certainty; /* a source that cannot be run in every way excuses all */
    bool left_out, target_left_out, approximate;
    uint64_t target_steps; /* up to the difference */
} ChoiceSearch;

/* Gives the plans for one function's runs. It counts through the choices for as long as that can
 * reach them all, and else takes turns with the other strategies. */
typedef struct Planner {
    ChoicePlan counting;
    bool counted_all, left_out;
    uint32_t runs, others;
    bool has_hints;
} Planner;

static bool next_plan(Planner *planner, ChoicePlan *plan)
{
    if (planner->counted_all && !planner->left_out)
        return false;
    uint32_t run = planner->runs++;
    bool few = !planner->left_out && run < COUNTED_SOURCE_RUNS / 2;
    if (!planner->counted_all && (few || run % 2 == 0)) {
        *plan = planner->counting;
        return true;
    }
    uint32_t nth = planner->others++;
    *plan = (ChoicePlan){STRATEGY_RANDOM, nth, .candidates = planner->counting.candidates};
    if (planner->has_hints && nth % 3 != 2) {
        plan->strategy = nth % 3 ? STRATEGY_HINTS : STRATEGY_USES;
        return true;
    }
    if (planner->has_hints)
        nth /= 3;
    if (nth % 2 == 0 && nth / 2 < SAME_RUNS) {
        plan->strategy = STRATEGY_SAME;
        plan->seed = nth / 2;
    }
    return true;
}

static void note_run(Planner *planner, const Trace *run)
{
    planner->left_out |= run->chooser.left_out;
    if (run->chooser.plan.strategy == STRATEGY_COUNT)
        planner->counted_all = !plan_advance(&planner->counting, &run->chooser);
}

static void add_constants(ChoiceSearch *search, const Value *value, uint32_t limit)
{
    if (value->kind == VALUE_BITS && search->candidates->count < limit)
        VEC_PUSH(search->arena, *search->candidates,
                 (Candidate){NULL, ANY_LANE, cell_from_bits(search->arena, value->bits)});
    for (uint32_t i = 0; value->kind == VALUE_AGGREGATE && i < value->operand_count; i++)
        add_constants(search, value->operands[i], limit);
}

static void gather_candidates(ChoiceSearch *search, const Scenario *scenario)
{
    Arena *arena = search->arena;
    for (uint32_t i = 0; i < scenario->hint_count; i++) {
        const Hint *hint = &scenario->hints[i];
        bool has_lane = hint->origin && (hint->origin->kind == VALUE_PARAMETER ||
                                         hint->origin->opcode == OP_FREEZE);
        VEC_PUSH(arena, *search->candidates,
                 (Candidate){hint->origin, has_lane ? (int32_t)hint->lane : ANY_LANE,
                             cell_from_bits(arena, hint->bits)});
    }
    const Function *source = search->requests[0].function;
    for (uint32_t p = 0; p < source->parameter_count; p++) {
        uint32_t lanes = source->parameters[p]->type->lanes;
        for (uint32_t i = 0; i < lanes; i++)
            if (scenario->arguments[p][i].state == DATUM_DEFINED &&
                scenario->arguments[p][i].bits.width)
                VEC_PUSH(arena, *search->candidates,
                         (Candidate){NULL, lanes > 1 ? (int32_t)i : ANY_LANE,
                                     cell_from_bits(arena, scenario->arguments[p][i].bits)});
    }
    for (int side = 0; side < 2; side++) {
        const Function *function = search->requests[side].function;
        uint32_t limit = search->candidates->count + MOST_CONSTANTS;
        FOR_EACH_INSTRUCTION (function, instruction) {
            for (uint32_t j = 0; j < instruction->operand_count; j++)
                add_constants(search, instruction->operands[j], limit);
        }
    }
}

static void add_seen(Arena *arena, Candidates *candidates, const Seen *seen)
{
    for (int look = 0; look < LOOKS; look++)
        for (uint32_t i = 0; i < seen->count; i++)
            if (!seen->looks[look][i].poison)
                VEC_PUSH(arena, *candidates,
                         (Candidate){NULL, seen->count > 1 ? (int32_t)i : ANY_LANE,
                                     seen->looks[look][i]});
}

static const Candidates *source_candidates(Arena *arena, const ChoiceSearch *search,
                                           const Trace *target)
{
    enum { MOST_EVENTS = 8 };
    Candidates *candidates = NEW(arena, Candidates);
    add_seen(arena, candidates, &target->result);
    for (uint32_t i = 0; i < target->chosen.count; i++)
        VEC_PUSH(arena, *candidates, target->chosen.items[i]);
    for (uint32_t i = 0; i < target->events.count && i < MOST_EVENTS; i++)
        for (uint32_t j = 0; j < target->events.items[i].call->operand_count; j++)
            add_seen(arena, candidates, &target->events.items[i].operands[j]);
    for (uint32_t i = 0; i < search->candidates->count; i++)
        VEC_PUSH(arena, *candidates, search->candidates->items[i]);
    return candidates;
}

static void intersect(Differences *kept, const Differences *others)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < kept->count; i++) {
        uint32_t j = 0;
        while (j < others->count && !same_locus(&kept->items[i], &others->items[j]))
            j++;
        if (j < others->count)
            kept->items[count++] = kept->items[i];
    }
    kept->count = count;
}

static uint32_t looks_among(const Differences *differences)
{
    uint32_t looks = 0;
    for (uint32_t i = 0; i < differences->count; i++)
        looks |= 1U << differences->items[i].look;
    return looks;
}

/* `*difference` is one from the source's first run. Anything below `wanted` counts as excused. */
static Refutation refute(ChoiceSearch *search, Arena *arena, const Trace *target, Refutation wanted,
                         Difference *difference)
{
    Differences everywhere = compare_runs(arena, search->first_source, target);
    if (!everywhere.count)
        return EXCUSED;
    *difference = everywhere.items[0];
    if (!search->first_source->chooser.made && !search->first_source->chooser.left_out)
        return REFUTED_AT_ONE_PLACE;
    if (search->needs_certainty && search->first_source->chooser.left_out)
        return EXCUSED;
    RunRequest request = search->requests[0];
    uint32_t looks = looks_among(&everywhere); /* that no run has matched */
    Planner planner = {.counting.candidates = source_candidates(arena, search, target)};
    while (planner.runs < (planner.left_out ? SOURCE_RUNS : COUNTED_SOURCE_RUNS) &&
           !deadline_passed(request.deadline) && next_plan(&planner, &request.plan)) {
        Arena scratch = {0};
        const Trace *source = interpret(&scratch, &request);
        Differences differences = compare_runs(&scratch, source, target);
        note_run(&planner, source);
        search->approximate |= source->approximate;
        search->left_out |= source->stop == STOP_UNFINISHED;
        intersect(&everywhere, &differences);
        looks &= looks_among(&differences);
        arena_free(&scratch);
        if (!differences.count || (!everywhere.count && wanted == REFUTED_AT_ONE_PLACE))
            return EXCUSED;
    }
    search->left_out |= planner.left_out || !planner.counted_all;
    if (everywhere.count) {
        *difference = everywhere.items[0];
        return REFUTED_AT_ONE_PLACE;
    }
    Differences first = compare_runs(arena, search->first_source, target);
    for (uint32_t i = first.count; i-- > 0;)
        if (looks >> first.items[i].look & 1)
            *difference = first.items[i];
    difference->moves = true;
    return REFUTED_AS_A_WHOLE;
}

static bool returns_as_foretold(const ChoiceSearch *search, const Trace *target)
{
    const Seen *seen = &target->result;
    for (uint32_t i = 0; i < seen->count; i++) {
        const Datum *wanted = &search->result[i];
        const Cell *cell = &seen->looks[0][i];
        if (wanted->state == DATUM_POISON
                ? !cell->poison
                : cell->poison || !bits_equal(wanted->bits, cell_bits(cell)))
            return false;
    }
    return true;
}

/* Tries up to `limit` runs of the target. If one is refuted, its plan is left in the request. */
static Refutation find_fault(ChoiceSearch *search, uint32_t limit, Difference *difference)
{
    Planner planner = {.counting.candidates = search->candidates, .has_hints = true};
    RunRequest request = search->requests[1];
    Refutation best = EXCUSED;
    uint64_t work = 0;
    search->first_source = interpret(search->arena, &search->requests[0]);
    search->left_out = search->first_source->stop == STOP_UNFINISHED;
    search->approximate = search->first_source->approximate;
    if (search->first_source->stop == STOP_UB)
        return EXCUSED;
    while (planner.runs < limit && (!planner.runs || !deadline_passed(request.deadline)) &&
           next_plan(&planner, &request.plan)) {
        /* Most pairs need one run, and that spares them an arena. */
        Arena scratch = {0}, *arena = planner.runs == 1 ? search->arena : &scratch;
        Difference found;
        const Trace *run = interpret(arena, &request);
        note_run(&planner, run);
        /* Where the source cannot be run in every way, it may match a run in a way that was not
         * tried. The prover has shown that it cannot match the one that was foretold. */
        bool doubtful = search->result && search->first_source->chooser.left_out &&
                        !returns_as_foretold(search, run);
        Refutation refutation =
            doubtful && best
                ? EXCUSED
                : refute(search, arena, run, doubtful ? REFUTED_IN_DOUBT : best + 1, &found);
        if (doubtful && refutation)
            refutation = REFUTED_IN_DOUBT;
        if (refutation > best) {
            best = refutation;
            *difference = found;
            difference->in_doubt = doubtful;
            search->requests[1].plan = request.plan;
            search->target_steps = steps_up_to(run, &found);
            limit = best == REFUTED_IN_DOUBT     ? limit
                    : best == REFUTED_AS_A_WHOLE ? planner.runs + TARGET_RUNS_AFTER_WEAK
                                                 : 0;
        }
        work += run->work;
        if (best && work > WORK_FOR_BETTER)
            limit = 0;
        search->approximate |= run->approximate;
        search->left_out |= run->stop == STOP_UNFINISHED;
        arena_free(&scratch);
    }
    search->target_left_out = planner.left_out || !planner.counted_all;
    return best;
}

/* The best counterexample so far. */
typedef struct KeptFailure {
    RunRequest requests[2];
    uint64_t steps[2];
    Difference difference;
    const ChoiceSearch *search;
    const World *world; /* in which other arguments may be tried */
} KeptFailure;

static void keep(KeptFailure *finding, const ChoiceSearch *search, Difference difference)
{
    memcpy(finding->requests, search->requests, sizeof finding->requests);
    finding->steps[0] = steps_up_to(search->first_source, &difference);
    finding->steps[1] = search->target_steps;
    finding->difference = difference;
}

/* No prover stands behind other arguments, so every run of the source must have been tried. */
static bool still_fails(void *context, const Datum **arguments)
{
    KeptFailure *finding = context;
    Arena scratch = {0};
    ChoiceSearch search = *finding->search;
    Difference difference;
    search.arena = &scratch;
    search.needs_certainty = true;
    search.result = NULL;
    for (int side = 0; side < 2; side++) {
        search.requests[side].arguments = arguments;
        search.requests[side].world = finding->world;
        search.requests[side].fuel = SHRINKING_FUEL;
    }
    bool fails = find_fault(&search, SHRINKING_RUNS, &difference) != EXCUSED && !search.left_out &&
                 !search.approximate && difference.place == finding->difference.place &&
                 difference.mismatch == finding->difference.mismatch;
    if (fails)
        keep(finding, &search, difference);
    arena_free(&scratch);
    return fails;
}

/* The prover's world answers for callees, and for pointers in memory, only as far as its own
 * arguments lead. Functions that see no memory can do with an invented one. NULL if neither does.
 */
static const World *world_for_shrinking(ChoiceSearch *search)
{
    bool calls = false, has_pointers = false, loads_pointers = false;
    for (int side = 0; side < 2; side++) {
        FOR_EACH_INSTRUCTION (search->requests[side].function, instruction) {
            calls |= instruction->opcode == OP_CALL;
            loads_pointers |= opcode_info[instruction->opcode].group == GROUP_MEMORY &&
                              instruction->opcode != OP_ALLOCA &&
                              type_holds_pointer(instruction->type);
            for (uint32_t i = 0; i < instruction->operand_count; i++)
                has_pointers |= type_holds_pointer(instruction->operands[i]->type);
        }
    }
    const RunRequest *request = search->requests;
    for (uint32_t p = 0; p < request->function->parameter_count; p++)
        has_pointers |= type_holds_pointer(request->function->parameters[p]->type);
    if (!calls)
        return loads_pointers ? NULL : request->world;
    return has_pointers
               ? NULL
               : invent_world(search->arena, request->function, request->other, (Invention){0});
}

Confirmation interp_confirm(Arena *arena, const Function *source, const Function *target,
                            const Scenario *scenario, Deadline deadline)
{
    Arena scratch = {0};
    ChoiceSearch search = {
        .arena = &scratch, .candidates = NEW(&scratch, Candidates), .result = scenario->result};
    const World *world =
        scenario->world ? scenario->world : invent_world(&scratch, source, target, (Invention){0});
    for (int side = 0; side < 2; side++)
        search.requests[side] = (RunRequest){.function = side ? target : source,
                                             .other = side ? source : target,
                                             .is_source = !side,
                                             .arguments = scenario->arguments,
                                             .world = world,
                                             .checks_promises = scenario->checks_promises,
                                             .perturbed = scenario->perturbed,
                                             .fuel = FUEL,
                                             .deadline = deadline};
    gather_candidates(&search, scenario);
    Confirmation confirmation = {0};
    Difference difference;
    if (find_fault(&search, TARGET_RUNS, &difference) != EXCUSED) {
        KeptFailure finding = {.search = &search, .world = world_for_shrinking(&search)};
        keep(&finding, &search, difference);
        if (finding.world && !search.approximate && difference.place != LOCUS_PROMISE)
            shrink_arguments(&scratch, source, scenario->arguments, still_fails, &finding);
        confirmation = confirmed(arena, finding.requests, finding.steps, finding.difference);
    }
    confirmation.had_choices = search.left_out || search.target_left_out;
    arena_free(&scratch);
    return confirmation;
}
