/* Each way that no run has taken yet is a goal, and so is each changed block. A goal keeps the best
 * run so far, whose inputs are changed one at a time. */
#include "interp/probe/probe.h"

#include "interp/probe/changes.h"
#include "interp/probe/mutate.h"
#include "interp/probe/trust.h"
#include "interp/replay/counterexample.h"

enum { FIRST_FUEL = 20000, MOST_FUEL = 1500000, FIRST_SEEDS = 4, FRESH_SEED_PERIOD = 8 };
enum { MANY_GOALS = 64, MOST_CHOSEN = 96, MOST_KEPT_BYTES = 64 << 20 };

/* How a run of the source has ended, from worst to best. */
typedef enum RunQuality {
    QUALITY_UNFINISHED,
    QUALITY_UNDEFINED,
    QUALITY_UNCERTAIN,
    QUALITY_CERTAIN,
} RunQuality;

typedef struct ProbeGoal {
    Lever lever;
    RunQuality quality;
    const Value *at; /* the branch or the select, or NULL */
    uint32_t block;  /* that it leads to */
    uint32_t tries;
    bool is_met;
} ProbeGoal;

struct Probe {
    Arena *arena;
    ObjectLayout layout;
    const uint32_t *distances, *suspect_distances;
    const Value *suspect;
    Map by_key;
    VEC(ProbeGoal *) goals;
    uint64_t runs, fuel, unfinished;
};

Probe *probe_new(Arena *arena, const Function *source, const Function *target)
{
    Probe *probe = NEW(arena, Probe);
    *probe =
        (Probe){arena, .by_key = {.arena = arena}, .fuel = FIRST_FUEL + 4 * source->value_count};
    if (!lay_out_objects(arena, &probe->layout, source, target))
        return NULL;
    probe->distances = distances_to_changes(arena, source, target);
    return probe;
}

void probe_suspect(Probe *probe, unsigned line)
{
    const Function *source = probe->layout.functions[0];
    FOR_EACH_INSTRUCTION (source, instruction) {
        if (instruction->line == line && !probe->suspect) {
            probe->suspect = instruction;
            probe->suspect_distances = distances_to(probe->arena, source, instruction->block);
        }
    }
}

static bool is_of_interest(const Probe *probe, uint32_t block)
{
    return !probe->distances[block] || (probe->suspect && probe->suspect->block->index == block);
}

static ProbeGoal *goal_at(Probe *probe, uint64_t key, const Value *at, uint32_t block)
{
    ProbeGoal *goal = (ProbeGoal *)(uintptr_t)map_get(&probe->by_key, key);
    if (!goal) {
        goal = NEW(probe->arena, ProbeGoal);
        *goal = (ProbeGoal){.at = at, .block = block};
        map_put(&probe->by_key, key, (uintptr_t)goal);
        VEC_PUSH(probe->arena, probe->goals, goal);
    }
    return goal;
}

static void note_decision(Probe *probe, const ProbeStage *stage, const Decision *decision,
                          RunQuality quality)
{
    const Value *at = decision->at;
    for (uint32_t way = 0; way < (at->opcode == OP_SELECT ? 2 : at->block_count); way++) {
        const Block *next = at->opcode == OP_SELECT ? at->block : at->blocks[way];
        ProbeGoal *goal = goal_at(probe, ((uint64_t)(at->id + 1) << 32) + way, at, next->index);
        goal->is_met |= way == decision->way;
        if (way == decision->way)
            continue;
        Lever lever = lever_of(stage, &decision->taint);
        if (at->opcode == OP_SWITCH)
            lever.sides[1] = way ? bits_low(at->operands[way]->bits) : ~lever.sides[0];
        double gap = lever_gap(&lever), least = lever_gap(&goal->lever);
        bool is_closer = goal->lever.count && gap < least;
        goal->tries -= is_closer && !goal->is_met ? goal->tries / 4 : 0;
        if (!goal->lever.count || is_closer || quality > goal->quality ||
            (quality == goal->quality && (gap == least || goal->tries % 16 == 15))) {
            goal->lever = lever;
            goal->quality = quality;
        }
    }
}

/* From a run that has got to a change, the search mends what has stopped it, or else wanders. */
static void learn(Probe *probe, const Tainter *tainter, const Trace *run, RunQuality quality)
{
    const Decision *decisions = tainter->decisions.items;
    uint32_t count = tainter->decisions.count;
    for (uint32_t i = 0; i < count; i++)
        note_decision(probe, tainter->stage, &decisions[i], quality);
    for (uint32_t b = 0; b < run->function->block_count; b++) {
        if (!tainter->reached[b] || !is_of_interest(probe, b))
            continue;
        ProbeGoal *goal = goal_at(probe, b, NULL, b);
        if (quality < goal->quality)
            continue;
        uint64_t random = hash_mix(probe->runs, b);
        Taint taint = {.count = tainter->stage->inputs.count > 0};
        if (quality <= QUALITY_UNDEFINED && random % 4)
            taint = taint_of_failure(tainter, run);
        else if (count && random % 3)
            taint = decisions[(random >> 8) % count].taint;
        else if (taint.count)
            taint.inputs[0] = 1 + ((random >> 8) % tainter->stage->inputs.count);
        goal->lever = lever_of(tainter->stage, &taint);
        goal->tries = quality > goal->quality ? 0 : goal->tries;
        goal->quality = quality;
        goal->is_met = quality == QUALITY_CERTAIN;
    }
}

static double urgency(const Probe *probe, const ProbeGoal *goal)
{
    const double once_met = 0.05, off_the_way = 0.005;
    bool is_focused = probe->suspect && probe->runs % 2;
    uint32_t distance = (is_focused ? probe->suspect_distances : probe->distances)[goal->block];
    double nearness = distance >= NO_CHANGE_AHEAD ? off_the_way : 1 / (1 + (distance / 4.0));
    if (is_focused && goal->at && goal->at->opcode == OP_SELECT && goal->at != probe->suspect &&
        goal->at->operands[0] != probe->suspect)
        nearness /= probe->goals.count;
    /* The ways of a select beside a change must not be crowded out as the function grows. */
    if (!is_focused && !distance && goal->at && goal->at->opcode == OP_SELECT)
        nearness *= 1 + (probe->goals.count / (double)MANY_GOALS);
    return goal->lever.count ? nearness * (goal->is_met ? once_met : 1) / (2 + goal->tries) : 0;
}

static ProbeGoal *choose_goal(const Probe *probe, uint64_t random)
{
    double all = 0;
    for (uint32_t i = 0; i < probe->goals.count; i++)
        all += urgency(probe, probe->goals.items[i]);
    double left = all * (double)(random >> 32) / 0x1p32;
    for (uint32_t i = 0; i < probe->goals.count; i++) {
        left -= urgency(probe, probe->goals.items[i]);
        if (left < 0)
            return probe->goals.items[i];
    }
    return NULL;
}

static Assignment next_assignment(Probe *probe)
{
    uint64_t random = hash_mix(probe->runs, 0);
    bool is_fresh = probe->runs < FIRST_SEEDS || probe->runs % FRESH_SEED_PERIOD == 0;
    ProbeGoal *goal = is_fresh ? NULL : choose_goal(probe, random);
    if (goal)
        goal->tries++;
    if (!goal || goal->lever.assignment.count >= MOST_CHOSEN)
        return (Assignment){.seed = probe->runs < FIRST_SEEDS ? probe->runs : random};
    return assignment_with(probe->arena, goal->lever.assignment,
                           pull_lever(&probe->layout, &goal->lever, random));
}

typedef struct ProbeTrial {
    Probe *probe;
    ProbeStage *stage;
    RunRequest requests[2];
    StagedRun runs[2];
} ProbeTrial;

static void run_side(ProbeTrial *trial, int side, Tainter *tainter)
{
    RunRequest request = trial->requests[side];
    if (tainter) {
        request.watch = tainter_watch;
        request.watcher = tainter;
    }
    const Trace *trace = interpret(trial->stage->arena, &request);
    trial->runs[side] = (StagedRun){trace, trial->stage->calls};
}

static RunQuality quality_of(const StagedRun *run)
{
    return run->trace->stop == STOP_UNFINISHED           ? QUALITY_UNFINISHED
           : run->trace->stop == STOP_UB                 ? QUALITY_UNDEFINED
           : runs_are_certain((StagedRun[]){*run, *run}) ? QUALITY_CERTAIN
                                                         : QUALITY_UNCERTAIN;
}

static bool can_hang(const Trace *run, uint32_t event)
{
    return !run->function->effects.willreturn &&
           !run->events.items[event].call->call->effects.willreturn;
}

/* What comes after a call that never returns can neither excuse a difference nor put it in doubt.
 */
static bool stop_at_call(ProbeTrial *trial, uint32_t first, int direction)
{
    const Trace *source = trial->runs[0].trace;
    uint32_t event = first;
    while (event < source->events.count && !can_hang(source, event))
        event += (uint32_t)direction;
    if (event >= source->events.count || trial->stage->last_epoch == event + 1)
        return false;
    trial->stage->last_epoch = event + 1;
    run_side(trial, 0, NULL);
    return quality_of(&trial->runs[0]) > QUALITY_UNDEFINED;
}

static const Difference *run_target(ProbeTrial *trial)
{
    run_side(trial, 1, NULL);
    return first_visible(
        trial->runs, compare_runs(trial->stage->arena, trial->runs[0].trace, trial->runs[1].trace));
}

static const Difference *find_fault(ProbeTrial *trial)
{
    if (quality_of(&trial->runs[0]) <= QUALITY_UNDEFINED &&
        !stop_at_call(trial, trial->runs[0].trace->events.count - 1, -1))
        return NULL;
    const Difference *difference = run_target(trial);
    if (difference && !runs_are_certain(trial->runs))
        difference = stop_at_call(trial, difference->event, 1) ? run_target(trial) : NULL;
    return difference && runs_are_certain(trial->runs) &&
                   is_fault(trial->stage, trial->runs, difference)
               ? difference
               : NULL;
}

static bool has_met_change(const Probe *probe, const Tainter *tainter)
{
    for (uint32_t b = 0; b < probe->layout.functions[0]->block_count; b++)
        if (tainter->reached[b] && is_of_interest(probe, b))
            return true;
    return probe->runs % FRESH_SEED_PERIOD == 0;
}

/* If most runs are cut short, the function is one that takes longer. */
static void adapt_fuel(Probe *probe, RunQuality quality)
{
    probe->unfinished = quality == QUALITY_UNFINISHED ? probe->unfinished + 1 : 0;
    if (probe->unfinished == 2ULL * FIRST_SEEDS && probe->fuel < MOST_FUEL) {
        probe->fuel *= 4;
        probe->unfinished = 0;
    }
}

static ProbeTrial trial_of(Probe *probe, Assignment assignment, Arena *scratch, Deadline deadline)
{
    ProbeStage *stage = stage_new(scratch, &probe->layout, assignment);
    ProbeTrial trial = {probe, .stage = stage};
    for (int side = 0; side < 2; side++)
        trial.requests[side] = (RunRequest){.function = probe->layout.functions[side],
                                            .other = probe->layout.functions[!side],
                                            .is_source = !side,
                                            .arguments = stage->arguments,
                                            .world = &stage->world,
                                            .plan = {.seed = probe->runs},
                                            .fuel = probe->fuel << side,
                                            .deadline = deadline,
                                            .watch = stage_watch,
                                            .watcher = stage};
    return trial;
}

static Confirmation try_assignment(Probe *probe, Arena *arena, Arena *scratch, Deadline deadline)
{
    ProbeTrial trial = trial_of(probe, next_assignment(probe), scratch, deadline);
    Tainter *tainter = tainter_new(trial.stage);
    run_side(&trial, 0, tainter);
    learn(probe, tainter, trial.runs[0].trace, quality_of(&trial.runs[0]));
    adapt_fuel(probe, quality_of(&trial.runs[0]));
    const Difference *fault = has_met_change(probe, tainter) ? find_fault(&trial) : NULL;
    if (!fault)
        return (Confirmation){0};
    return confirmed(arena, trial.requests,
                     (uint64_t[]){steps_up_to(trial.runs[0].trace, fault),
                                  steps_up_to(trial.runs[1].trace, fault)},
                     *fault);
}

Confirmation probe_pair(Probe *probe, Arena *arena, uint32_t runs, Deadline deadline)
{
    Confirmation found = {0};
    for (; runs-- && !found.counterexample && !deadline_passed(deadline) &&
           probe->arena->total < MOST_KEPT_BYTES;
         probe->runs++) {
        Arena scratch = {0};
        found = try_assignment(probe, arena, &scratch, deadline);
        arena_free(&scratch);
    }
    return found;
}

static bool returns_only_poison(const Trace *run)
{
    bool does = run->stop == STOP_RETURNED && run->result.count;
    for (uint32_t lane = 0; does && lane < run->result.count; lane++)
        does = run->result.looks[0][lane].poison;
    return does;
}

/* Another choice of the source's might have been undefined. */
bool probe_source_is_defined(Probe *probe, Deadline deadline)
{
    bool is_defined = false;
    for (uint64_t seed = 0; seed < FIRST_SEEDS && !is_defined; seed++) {
        Arena scratch = {0};
        ProbeTrial trial = trial_of(probe, (Assignment){.seed = seed}, &scratch, deadline);
        run_side(&trial, 0, NULL);
        const Trace *run = trial.runs[0].trace;
        is_defined = quality_of(&trial.runs[0]) > QUALITY_UNDEFINED && !run->chooser.made &&
                     !run->chooser.left_out && !returns_only_poison(run);
        arena_free(&scratch);
    }
    return is_defined;
}
