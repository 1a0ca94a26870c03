#include "refine/obligations/attempt.h"

#include "refine/obligations/doubts.h"
#include "refine/obligations/gaps.h"
#include "refine/obligations/replay.h"
#include "solve/reasons.h"

/* Of the time that is left, for a question whose answer is a bonus. */
static const double ASIDE_SHARE = 0.1, EXACT_SHARE = 0.6;

Outcome outcome_of(const Check *check, Verdict verdict, const char *reason)
{
    return (Outcome){.verdict = verdict,
                     .reason = reason ? arena_strdup(check->arena, reason) : NULL};
}

void attempt_begin(Attempt *attempt, Check *check)
{
    *attempt = (Attempt){.check = check, .premise = TERM_TRUE};
    Terms *t = terms_new(&attempt->arena, !check->prover.options->z3_only);
    attempt->env = environment_new(t, check->functions[SOURCE], check->functions[TARGET],
                                   check->inputs, check->prover.deadline);
    attempt->inquiry = inquiry_new(&check->prover, attempt->env);
}

void attempt_end(Attempt *attempt)
{
    attempt->check->consulted |= attempt->env->consulted;
    arena_free(&attempt->arena);
}

bool attempt_run(Attempt *attempt, Plan source, Plan target)
{
    source.is_partial = target.is_partial = source.is_partial || target.is_partial ||
                                            source.cutter ||
                                            attempt->check->prover.options->is_fragment;
    source.is_fragment = target.is_fragment = attempt->check->prover.options->is_fragment;
    source.loops = attempt->check->loops[SOURCE];
    target.loops = attempt->check->loops[TARGET];
    attempt->runs[TARGET] = run_symbolically(attempt->env, TARGET, target);
    if (attempt->runs[TARGET]->stores_undef && attempt->runs[TARGET]->events.count) {
        attempt->env->callees_may_leave_bytes = true;
        attempt->env->read_only_calls.count = 0;
        attempt->runs[TARGET] = run_symbolically(attempt->env, TARGET, target);
    }
    if (run_stopped(attempt->runs[TARGET]))
        return false;
    attempt->runs[SOURCE] = run_symbolically(attempt->env, SOURCE, source);
    if (run_stopped(attempt->runs[SOURCE]))
        return false;
    attempt->obligations = obligations_new(attempt->runs[SOURCE], attempt->runs[TARGET]);
    return true;
}

Outcome attempt_shortfall(const Attempt *attempt)
{
    for (Side side = SOURCE; side < SIDES; side++) {
        const Run *run = attempt->runs[side];
        if (run && run->refusal)
            return outcome_of(attempt->check, VERDICT_UNSUPPORTED, run->refusal);
        if (run && run->out_of_time)
            return outcome_of(attempt->check, VERDICT_UNKNOWN, REASON_TIME);
    }
    return (Outcome){.verdict = VERDICT_VALID};
}

/* Can the condition hold where the source is defined? */
static Answer can_happen(Attempt *attempt, Term condition)
{
    Obligations single = obligations_new(attempt->runs[SOURCE], attempt->runs[TARGET]);
    oblige(&single,
           (Obligation){"aside", .fails = term_and(attempt->env->t, attempt->premise, condition)});
    return decide(&attempt->inquiry, &single);
}

static Term any_of(Terms *t, Approximations approximations)
{
    Term any = TERM_FALSE;
    for (uint32_t i = 0; i < approximations.count; i++)
        any = term_or(t, any, approximations.items[i].condition);
    return any;
}

/* One that holds in the model, or NULL. */
static const Approximation *holding_in(Model *model, Approximations approximations)
{
    for (uint32_t i = 0; model && i < approximations.count; i++)
        if (model_holds(model, approximations.items[i].condition))
            return &approximations.items[i];
    return NULL;
}

static Outcome undecided_for(const Check *check, const Approximation *approximation)
{
    return (Outcome){.verdict = approximation_is_unsupported(approximation) ? VERDICT_UNSUPPORTED
                                                                            : VERDICT_UNKNOWN,
                     .reason = approximation_reason(check->arena, approximation)};
}

/* The choices that avoid a gap must be those of the proof. */
static Answer can_happen_in_proof(Attempt *attempt, Term condition)
{
    Terms *t = attempt->env->t;
    Answer answer = can_happen(attempt, condition);
    if (answer.status != STATUS_UNSATISFIABLE ||
        (!(term_roles(t, condition) & ROLES_SOURCE) && !excuse_is_tied(&attempt->obligations)))
        return answer;
    oblige(&attempt->obligations,
           (Obligation){"aside", .fails = term_and(t, attempt->premise, condition)});
    return decide(&attempt->inquiry, &attempt->obligations);
}

static Answer decide_within(Attempt *attempt, const Obligations *obligations, double share)
{
    Prover *prover = &attempt->check->prover;
    Deadline deadline = prover->deadline;
    prover->deadline = deadline_share(deadline, share);
    Answer answer = decide(&attempt->inquiry, obligations);
    prover->deadline = deadline;
    return answer;
}

static Answer decide_aside(Attempt *attempt, const Obligations *obligations)
{
    return decide_within(attempt, obligations, ASIDE_SHARE);
}

/* The same obligations, if the source could choose a NaN or a zero's sign anew for each. The list
 * is empty if that makes no difference. */
static Obligations with_nondet_apart(const Attempt *attempt)
{
    Environment *env = attempt->env;
    Obligations apart = attempt->obligations;
    apart.list.items =
        arena_copy(env->arena, apart.list.items, apart.list.count * sizeof(Obligation));
    Map seen = {.arena = env->arena};
    bool is_shared = false;
    for (uint32_t i = 0; i < apart.list.count; i++) {
        Obligation *obligation = &apart.list.items[i];
        TermList choices = {0};
        term_variables(env->t, &obligation->fails, 1, ROLE_SOURCE_NONDET, &choices);
        Substitution *copies = substitution_new(env->t);
        for (uint32_t j = 0; j < choices.count; j++) {
            if (map_get(&seen, choices.items[j])) {
                substitution_set(copies, choices.items[j],
                                 environment_copy_choice(env, choices.items[j]));
                is_shared = true;
            }
            map_put(&seen, choices.items[j], 1);
        }
        obligation->fails = substitute(copies, obligation->fails);
        obligation->source = obligation->source ? substitute(copies, obligation->source) : 0;
    }
    apart.list.count = apart.list.capacity = is_shared ? apart.list.count : 0;
    return apart;
}

/* A counterexample that is in doubt gives way to one that is not, if there is one. */
static Outcome refuted(Attempt *attempt, Model *model, bool by_promise)
{
    Check *check = attempt->check;
    Terms *t = attempt->env->t;
    Obligations apart = with_nondet_apart(attempt);
    if (apart.list.count) {
        Answer answer = decide_aside(attempt, &apart);
        if (answer.status == STATUS_UNSATISFIABLE)
            return outcome_of(
                check, VERDICT_UNKNOWN,
                "the target may only differ in choosing a NaN or the sign of a zero "
                "twice where the source chooses once, which LLVM takes to be allowed");
        if (answer.status != STATUS_SATISFIABLE)
            return outcome_of(check, VERDICT_UNKNOWN,
                              "time ran out while a counterexample was being confirmed");
        attempt->obligations = apart;
        model = answer.model;
    }
    Approximations doubts = find_doubts(&attempt->obligations);
    const Approximation *doubt = holding_in(model, doubts);
    Term any_doubt = any_of(t, doubts);
    if (doubt || (term_roles(t, any_doubt) & ROLES_SOURCE)) {
        attempt->obligations.excuse = term_or(t, attempt->obligations.excuse, any_doubt);
        Answer answer = decide_aside(attempt, &attempt->obligations);
        if (answer.status != STATUS_SATISFIABLE)
            return undecided_for(check, doubt ? doubt : &doubts.items[0]);
        model = answer.model;
    }
    if (attempt->runs[SOURCE]->is_narrowed)
        return outcome_of(check, VERDICT_UNKNOWN, "the source has too many uses of undef");
    Confirmation confirmation =
        replay(check->arena, attempt->runs, model, by_promise, check->prover.deadline);
    if (confirmation.counterexample) {
        Outcome outcome = outcome_of(check, VERDICT_INVALID, confirmation.reason);
        outcome.counterexample = confirmation.counterexample;
        return outcome;
    }
    if (confirmation.had_choices)
        return outcome_of(check, VERDICT_UNKNOWN,
                          "the interpreter did not find the choices that show the counterexample");
    return outcome_of(check, VERDICT_ERROR,
                      "the interpreter does not confirm the counterexample: a bug in selcheck");
}

/* The outcome if the interpreter shows that the target breaks a promise; else unknown. */
static Outcome refute_by_promise(Attempt *attempt, Approximations gaps)
{
    Terms *t = attempt->env->t;
    Run *source = attempt->runs[SOURCE], *target = attempt->runs[TARGET];
    Obligations *obligations = &attempt->obligations;
    Outcome outcome = {.verdict = VERDICT_UNKNOWN};
    if (target->plan.is_partial || attempt->check->wants_proof_only || source->looseness)
        return outcome;
    *obligations = obligations_new(source, target);
    obligations->excuse =
        term_or(t, obligations->excuse, term_or(t, source->exceeded, target->exceeded));
    for (uint32_t i = 0; i < gaps.count; i++)
        if (approximation_direction(&gaps.items[i]) == LEFT_TO_INTERPRETER)
            oblige(obligations, (Obligation){"aside", .fails = gaps.items[i].condition});
    Answer answer = decide_aside(attempt, obligations);
    return answer.status == STATUS_SATISFIABLE ? refuted(attempt, answer.model, true) : outcome;
}

Outcome attempt_proved(Attempt *attempt)
{
    if (attempt->runs[TARGET]->is_narrowed)
        return outcome_of(attempt->check, VERDICT_UNKNOWN, "the target has too many uses of undef");
    Approximations gaps = find_gaps(attempt->runs);
    if (!gaps.count)
        return (Outcome){.verdict = VERDICT_VALID};
    Answer answer = can_happen_in_proof(attempt, any_of(attempt->env->t, gaps));
    if (answer.status == STATUS_UNSATISFIABLE)
        return (Outcome){.verdict = VERDICT_VALID};
    const Approximation *gap = holding_in(answer.model, gaps);
    Outcome outcome = refute_by_promise(attempt, gaps);
    return outcome.verdict == VERDICT_INVALID
               ? outcome
               : undecided_for(attempt->check, gap ? gap : &gaps.items[0]);
}

/* A run that passes the bound says nothing. */
static bool encode_unrolled(Attempt *attempt, const unsigned unroll[SIDES], Looseness loose)
{
    if (!attempt_run(attempt, (Plan){.unroll = unroll[SOURCE], .loose = loose},
                     (Plan){.unroll = unroll[TARGET], .loose = loose}))
        return false;
    Terms *t = attempt->env->t;
    const Run *source = attempt->runs[SOURCE], *target = attempt->runs[TARGET];
    Obligations *obligations = &attempt->obligations;
    oblige_refinement(obligations);
    obligations->excuse =
        term_or(t, obligations->excuse, term_or(t, source->exceeded, target->exceeded));
    if (source->may_be_rewritten || loose == LOOSE_BUT_EXACT)
        obligations->excuse =
            term_or(t, obligations->excuse, term_or(t, source->overflows, target->overflows));
    return attempt_shortfall(attempt).verdict == VERDICT_VALID;
}

static Outcome refute_loosely(Check *check, const unsigned unroll[SIDES], Looseness loose,
                              Outcome otherwise)
{
    Attempt attempt;
    attempt_begin(&attempt, check);
    Answer answer = {.status = STATUS_UNKNOWN};
    if (encode_unrolled(&attempt, unroll, loose))
        answer = decide_within(&attempt, &attempt.obligations,
                               loose == LOOSE ? ASIDE_SHARE : EXACT_SHARE);
    Outcome outcome = {.verdict = VERDICT_UNKNOWN};
    if (answer.status == STATUS_SATISFIABLE)
        outcome = refuted(&attempt, answer.model, false);
    attempt_end(&attempt);
    return outcome.verdict == VERDICT_INVALID ? outcome : otherwise;
}

static Outcome proved_within(Attempt *attempt, const unsigned unroll[SIDES])
{
    Terms *t = attempt->env->t;
    const Run *source = attempt->runs[SOURCE], *target = attempt->runs[TARGET];
    Term exceeded = term_or(t, source->exceeded, target->exceeded);
    attempt->obligations.excuse = run_ub(source, source->ub.count);
    if (exceeded == TERM_FALSE ||
        can_happen_in_proof(attempt, exceeded).status == STATUS_UNSATISFIABLE)
        return attempt_proved(attempt);
    Outcome outcome = refute_by_promise(attempt, find_gaps(attempt->runs));
    if (outcome.verdict == VERDICT_INVALID)
        return outcome;
    unsigned least = unroll[SOURCE] < unroll[TARGET] ? unroll[SOURCE] : unroll[TARGET];
    return (Outcome){.verdict = VERDICT_BOUNDED,
                     .reason = arena_printf(attempt->check->arena,
                                            "no counterexample within %u iterations of each loop",
                                            least)};
}

/* Asked of a valid pair, and not counted towards its method. */
static void ask_vacuity(Attempt *attempt, Outcome *outcome)
{
    Terms *t = attempt->env->t;
    Run *source = attempt->runs[SOURCE];
    Prover prover = attempt->check->prover;
    Obligations single = obligations_new(source, attempt->runs[TARGET]);
    oblige(&single, (Obligation){"aside", .fails = TERM_TRUE});
    outcome->vacuous = single.excuse != TERM_FALSE &&
                       decide_aside(attempt, &single).status == STATUS_UNSATISFIABLE;
    uint32_t lanes = source->result ? source->function->result_type->lanes : 0;
    Term all_poison = lanes ? source->returns : TERM_FALSE;
    for (uint32_t i = 0; i < lanes; i++)
        all_poison = term_and(t, all_poison, source->result[i].poison);
    single.list.items[0].fails = term_not(t, all_poison);
    outcome->always_poison = !outcome->vacuous && !prover.options->vacuity_if_cheap &&
                             all_poison != TERM_FALSE &&
                             decide_aside(attempt, &single).status == STATUS_UNSATISFIABLE;
    attempt->check->prover = prover;
}

static Outcome judge(Attempt *attempt, const unsigned unroll[SIDES])
{
    Check *check = attempt->check;
    const Run *source = attempt->runs[SOURCE], *target = attempt->runs[TARGET];
    emit_obligations(&attempt->inquiry, &attempt->obligations);
    Answer answer = decide(&attempt->inquiry, &attempt->obligations);
    const char *looseness = source->looseness ? source->looseness : target->looseness;
    if (answer.status == STATUS_UNKNOWN)
        return outcome_of(check, VERDICT_UNKNOWN, answer.reason);
    if (answer.status == STATUS_SATISFIABLE && check->wants_proof_only)
        return outcome_of(check, VERDICT_UNKNOWN, "there is no proof");
    if (answer.status == STATUS_SATISFIABLE) {
        Outcome outcome = looseness ? outcome_of(check, VERDICT_UNKNOWN, looseness)
                                    : refuted(attempt, answer.model, false);
        bool may_be_loosened = looseness || source->known_callee || target->known_callee;
        if (outcome.verdict == VERDICT_UNKNOWN
                ? may_be_loosened
                : outcome.verdict == VERDICT_UNSUPPORTED && source->has_plain_cast)
            outcome = refute_loosely(check, unroll, LOOSE, outcome);
        if (outcome.verdict == VERDICT_UNKNOWN && source->may_be_rewritten)
            outcome = refute_loosely(check, unroll, LOOSE_BUT_EXACT, outcome);
        return outcome;
    }
    Outcome outcome = proved_within(attempt, unroll);
    if (outcome.verdict == VERDICT_VALID && check->prover.options->check_vacuity &&
        !check->inputs.may_be_undef)
        ask_vacuity(attempt, &outcome);
    return outcome;
}

Outcome check_unrolled(Check *check, const unsigned unroll[SIDES])
{
    Attempt attempt;
    attempt_begin(&attempt, check);
    Outcome outcome = encode_unrolled(&attempt, unroll, NOT_LOOSE) ? judge(&attempt, unroll)
                                                                   : attempt_shortfall(&attempt);
    attempt_end(&attempt);
    return outcome;
}

void check_vacuity(Check *check, Outcome *outcome)
{
    /* An optimizer leaves little of a source that is always undefined. */
    enum { CHEAP_TO_ENCODE = 100 };
    if (check->prover.options->vacuity_if_cheap &&
        (check->functions[TARGET]->value_count > CHEAP_TO_ENCODE || check->loops[TARGET]->count))
        return;
    Attempt attempt;
    attempt_begin(&attempt, check);
    if (attempt_run(&attempt, (Plan){0}, (Plan){0}))
        ask_vacuity(&attempt, outcome);
    attempt_end(&attempt);
}
