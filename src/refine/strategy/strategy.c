/* The order in which things are tried: alignment, concrete runs, and then the pair as a whole. */
#include "refine/refine.h"

#include "interp/probe/probe.h"
#include "ir/same.h"
#include "refine/align/align.h"
#include "refine/loops/loops.h"
#include "refine/obligations/attempt.h"
#include "refine/obligations/contract.h"
#include "refine/prepare/prepare.h"
#include "refine/prepare/scalarize.h"
#include "refine/strategy/assumptions.h"
#include "refine/strategy/phases.h"
#include "refine/undef/cut_points.h"
#include "solve/reasons.h"

#include <math.h>

/* Of the values of both functions together. */
enum { SMALL_PAIR = 100, SHARED_STEPS = 3, FEW_GLOBALS = 16 };

/* Of the time that is left. */
static const double SMALL_ALIGNMENT_SHARE = 0.3, ALIGNMENT_SHARE = 0.8, ASIDE_SHARE = 0.05,
                    PREPARED_SHARE = 0.7, WHOLE_SHARE = 0.7, FIRST_FORM_SHARE = 0.6;

/* Most proofs by alignment are found in this time, and the time that it takes to pass each value.
 */
static const double GLANCE_SECONDS = 0.05, SECONDS_A_VALUE = 8e-6;

/* A pair that is not small is seldom even encoded as a whole in this time. */
static const double LEAST_WHOLE_SECONDS = 0.015;

/* How long the search for a fault goes on: while alignment is slow, once it has failed, and once
 * all else has. */
typedef struct SearchRound {
    uint32_t runs;
    double share;
} SearchRound;

static const SearchRound EARLY_SEARCH = {100, 0.03}, MAIN_SEARCH = {1500, 0.15},
                         LAST_SEARCH = {20000, 0.9};

typedef struct Tactics {
    Check *check;
    Arena *scratch;
    Preparation prepared; /* only a proof of that pair counts */
    Probe *probe;
    unsigned suspect_line;
    Confirmation found;
} Tactics;

static bool is_decided(Outcome outcome)
{
    return outcome.verdict == VERDICT_VALID || outcome.verdict == VERDICT_INVALID;
}

static Outcome proved(Check *check)
{
    Outcome outcome = {.verdict = VERDICT_VALID};
    if (check->prover.options->check_vacuity && !check->inputs.may_be_undef)
        check_vacuity(check, &outcome);
    return outcome;
}

static Outcome check_inputs(Check *check)
{
    if (check->loops[SOURCE]->count || check->loops[TARGET]->count)
        return check_loops(check);
    if (prove_at_cut_points(check))
        return proved(check);
    return check_unrolled(check, (unsigned[SIDES]){0});
}

static Outcome judge(Check *check, void *scratch)
{
    return check_in_phases(check, scratch, check_inputs);
}

static bool is_small(const Check *check)
{
    return check->functions[SOURCE]->value_count + check->functions[TARGET]->value_count <=
           SMALL_PAIR;
}

static bool has_effects(const Function *function)
{
    FOR_EACH_INSTRUCTION (function, instruction)
        if (opcode_info[instruction->opcode].group == GROUP_MEMORY ||
            instruction->opcode == OP_CALL)
            return true;
    return false;
}

/* A few lines of arithmetic are mostly a fragment already. */
static bool is_tiny(const Check *check)
{
    return is_small(check) && !check->loops[SOURCE]->count &&
           !has_effects(check->functions[SOURCE]);
}

/* Induction is the better way for a function that is little more than its loop. */
static bool is_vectorized_kernel(const Check *check)
{
    return vectorizes_loop(check) && (check->functions[TARGET]->scalable ||
                                      check->functions[SOURCE]->value_count <= SMALL_PAIR / 2);
}

static const Value *returned(const Function *function)
{
    const Value *last = block_terminator(function->blocks[function->block_count - 1]);
    return last->opcode == OP_RET && last->operand_count ? last->operands[0] : NULL;
}

/* Do the results come from the same last few steps? */
static bool share_context(const Function *const functions[SIDES])
{
    const Value *ours = returned(functions[SOURCE]), *theirs = returned(functions[TARGET]);
    for (int step = 0; step < SHARED_STEPS; step++) {
        if (!ours || !theirs || ours->kind != VALUE_INSTRUCTION ||
            theirs->kind != VALUE_INSTRUCTION || !ours->operand_count ||
            !same_operation(ours, theirs))
            return false;
        ours = ours->operands[0];
        theirs = theirs->operands[0];
    }
    return true;
}

/* NULL if the pair cannot be run. */
static Probe *probe_of(Tactics *tactics)
{
    const Check *check = tactics->check;
    if (!tactics->probe)
        tactics->probe =
            probe_new(tactics->scratch, check->functions[SOURCE], check->functions[TARGET]);
    return tactics->probe;
}

/* True if it has found a fault. */
static bool search(Tactics *tactics, SearchRound round)
{
    Check *check = tactics->check;
    if (probe_of(tactics) && tactics->suspect_line)
        probe_suspect(tactics->probe, tactics->suspect_line);
    if (tactics->probe && !tactics->found.counterexample)
        tactics->found = probe_pair(tactics->probe, check->arena, round.runs,
                                    deadline_share(check->prover.deadline, round.share));
    return tactics->found.counterexample;
}

static bool search_early(void *tactics)
{
    return search(tactics, EARLY_SEARCH);
}

static Outcome refuted_by_search(const Tactics *tactics)
{
    tactics->check->prover.method = "run";
    return (Outcome){VERDICT_INVALID, tactics->found.reason,
                     .counterexample = tactics->found.counterexample};
}

static Check prepared_check(const Tactics *tactics, Preparation prepared)
{
    Check easier = *tactics->check;
    const Function *functions[SIDES] = {prepared.source, prepared.target};
    for (Side side = SOURCE; side < SIDES; side++) {
        if (functions[side] == easier.functions[side])
            continue;
        easier.functions[side] = functions[side];
        easier.loops[side] = find_loops(tactics->scratch, functions[side]);
        easier.wants_proof_only = true;
    }
    return easier;
}

static Outcome judge_within(Check *check, Arena *scratch, double share)
{
    Check brief = *check;
    RefineOptions options = *check->prover.options;
    brief.prover.options = &options;
    brief.prover.deadline = options.deadline = deadline_share(check->prover.deadline, share);
    Outcome outcome = judge_with_assumptions(&brief, judge, scratch);
    check->prover.method = brief.prover.method;
    return outcome;
}

static Outcome judge_whole(Tactics *tactics, double share)
{
    Check easier = prepared_check(tactics, with_unordered_accesses(tactics->prepared));
    if (memcmp(easier.functions, tactics->check->functions, sizeof easier.functions) != 0) {
        Outcome outcome = judge_within(&easier, tactics->scratch, PREPARED_SHARE * share);
        outcome.assumes |= tactics->prepared.assumes;
        if (outcome.verdict == VERDICT_VALID) {
            tactics->check->prover.method = easier.prover.method;
            return outcome;
        }
    }
    return judge_within(tactics->check, tactics->scratch, share);
}

/* It takes an encoding of the whole source, with all its globals, which alignment has done without.
 * One run that is defined spares that. */
static bool wants_vacuity(Tactics *tactics)
{
    const Check *check = tactics->check;
    const RefineOptions *options = check->prover.options;
    bool is_cheap = is_small(check) && check->functions[SOURCE]->global_count <= FEW_GLOBALS &&
                    !check->loops[TARGET]->count;
    return options->check_vacuity && (is_cheap || !options->vacuity_if_cheap) &&
           !(probe_of(tactics) && probe_source_is_defined(tactics->probe, check->prover.deadline));
}

static Outcome aligned(Tactics *tactics, Alignment alignment)
{
    Check *check = tactics->check;
    /* The whole may have a proof that assumes less. */
    if (alignment.assumes && is_small(check)) {
        Outcome whole = judge_whole(tactics, alignment.assumes & assuming(ASSUME_COMPARED_NOT_UNDEF)
                                                 ? WHOLE_SHARE
                                                 : ASIDE_SHARE);
        if (is_decided(whole))
            return whole;
    }
    Outcome outcome = {VERDICT_VALID, .assumes = alignment.assumes | tactics->prepared.assumes};
    if (wants_vacuity(tactics)) {
        check->prover.deadline =
            deadline_share(check->prover.deadline, is_small(check) ? 1 : ASIDE_SHARE);
        check_vacuity(check, &outcome);
    }
    check->prover.method = "align";
    return outcome;
}

static Alignment align_form(Check checks[2], bool is_split, Deadline deadline, Interlude interlude)
{
    Alignment alignment = align_functions(&checks[is_split], deadline, interlude);
    if (is_split && alignment.is_proved && may_tie_lanes(checks[0].functions[SOURCE]))
        alignment.assumes |= assuming(ASSUME_UNDEF_PER_LANE);
    return alignment;
}

/* Where the optimizer has packed or unpacked values, the lanes are the more likely to match. */
static Alignment align(Tactics *tactics)
{
    Check checks[2] = {prepared_check(tactics, tactics->prepared)};
    uint32_t counts[SIDES];
    for (Side side = SOURCE; side < SIDES; side++)
        counts[side] = count_packed(checks[0].functions[side]);
    Deadline deadline =
        deadline_share(checks[0].prover.deadline,
                       is_small(tactics->check) ? SMALL_ALIGNMENT_SHARE : ALIGNMENT_SHARE);
    Interlude interlude = {
        deadline_in(GLANCE_SECONDS + (SECONDS_A_VALUE * checks[0].functions[SOURCE]->value_count)),
        tactics->check->wants_proof_only ? NULL : search_early, tactics};
    if (!counts[SOURCE] && !counts[TARGET])
        return align_functions(&checks[0], deadline, interlude);
    checks[1] = checks[0];
    for (Side side = SOURCE; side < SIDES; side++)
        checks[1].functions[side] =
            scalarize(tactics->scratch, checks[0].functions[side], side == SOURCE);
    bool is_split_first = counts[SOURCE] != counts[TARGET];
    Alignment first =
        align_form(checks, is_split_first, deadline_share(deadline, FIRST_FORM_SHARE), interlude);
    return first.is_proved || first.lone_site || tactics->found.counterexample
               ? first
               : align_form(checks, !is_split_first, deadline, (Interlude){0});
}

/* The solver's counterexamples to a small pair are the easier to read, so it goes first there. */
static Outcome judge_pair(Tactics *tactics)
{
    Check *check = tactics->check;
    const RefineOptions *options = check->prover.options;
    if (options->z3_only || options->emit_smt || is_vectorized_kernel(check) ||
        (is_tiny(check) && !share_context(check->functions)))
        return judge_whole(tactics, 1);
    Alignment alignment = align(tactics);
    if (alignment.is_proved)
        return aligned(tactics, alignment);
    bool is_late = !is_small(check) && deadline_left(check->prover.deadline) < LEAST_WHOLE_SECONDS;
    Outcome late = {VERDICT_UNKNOWN, REASON_TIME, .lone_site = alignment.lone_site};
    if (options->wants_proof_only)
        return alignment.lone_site || is_late ? late : judge_whole(tactics, 1);
    tactics->suspect_line = alignment.suspect_line;
    if (tactics->found.counterexample || (!is_small(check) && search(tactics, MAIN_SEARCH)))
        return refuted_by_search(tactics);
    if (is_late)
        return late;
    Outcome outcome = judge_whole(tactics, is_small(check) ? 1 - ASIDE_SHARE : WHOLE_SHARE);
    if (is_decided(outcome))
        return outcome;
    return search(tactics, is_small(check) ? (SearchRound){MAIN_SEARCH.runs, LAST_SEARCH.share}
                                           : LAST_SEARCH)
               ? refuted_by_search(tactics)
               : outcome;
}

Outcome refine(Solver *solver, Arena *arena, const Function *source, const Function *target,
               const RefineOptions *options)
{
    const char *difference = signature_difference(arena, source, target);
    if (difference)
        return (Outcome){VERDICT_UNSUPPORTED, .reason = difference, .method = "none"};
    Arena scratch = {0};
    Check check = {.prover = {solver, options, .deadline = options->deadline},
                   .arena = arena,
                   .functions = {source, target},
                   .loops = {find_loops(&scratch, source), find_loops(&scratch, target)},
                   .wants_proof_only = options->wants_proof_only};
    Outcome outcome = judge_pair(
        &(Tactics){&check, &scratch, .prepared = prepare_pair(&scratch, source, target)});
    difference = outcome.verdict == VERDICT_VALID ? global_difference(arena, source, target) : NULL;
    if (difference)
        outcome = (Outcome){VERDICT_UNSUPPORTED, .reason = difference};
    if (source->masks_division &&
        (outcome.verdict == VERDICT_VALID || outcome.verdict == VERDICT_BOUNDED))
        outcome.assumes |= assuming(ASSUME_POISON_MASK);
    outcome.method = check.prover.method   ? check.prover.method
                     : is_decided(outcome) ? "simplify"
                                           : "none";
    arena_free(&scratch);
    return outcome;
}
