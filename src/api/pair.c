#include "api/pair.h"

#include "api/inlining.h"
#include "ir/analysis/lanewise.h"
#include "profile/profile.h"

#include <math.h>

/* A bounded check stops at the usual vscale. One that can end in a proof goes on to the largest. */
/* The last is for loops with an explicit vector length, whose proof is as short at any vscale. */
enum { USUAL_VSCALE = 4, LARGEST_VSCALE = 16, LARGEST_WITH_LENGTHS = 1024 };

/* Nothing that another check finds can be worse. */
static bool is_refuted(const Outcome *outcome)
{
    return outcome->verdict == VERDICT_INVALID && !outcome->undef_only;
}

/* Of two outcomes that must both be valid, the one of higher rank is reported. */
static bool outranks(const Outcome *a, const Outcome *b)
{
    static const int ranks[] = {
        [VERDICT_VALID] = 0,       [VERDICT_BOUNDED] = 1, [VERDICT_UNKNOWN] = 2,
        [VERDICT_UNSUPPORTED] = 3, [VERDICT_ERROR] = 4,   [VERDICT_INVALID] = 5,
    };
    return ranks[a->verdict] + is_refuted(a) > ranks[b->verdict] + is_refuted(b);
}

/* Whichever is reported stands for both. */
static void share_assumptions(Outcome *a, Outcome *b)
{
    Assumptions both = a->assumes | b->assumes;
    for (Outcome *outcome = a; outcome; outcome = outcome == a ? b : NULL)
        if (outcome->verdict == VERDICT_VALID || outcome->verdict == VERDICT_BOUNDED)
            outcome->assumes = both;
}

static Judgement judge_reverse(Solver *solver, Arena *arena, const Judgement *forward,
                               RefineOptions options)
{
    options.check_vacuity = false;
    unsigned source_unroll = options.source_unroll;
    options.source_unroll = options.target_unroll;
    options.target_unroll = source_unroll;
    Judgement reverse = {.source = forward->target, .target = forward->source, .reversed = true};
    reverse.outcome = refine(solver, arena, reverse.source, reverse.target, &options);
    if (reverse.outcome.reason)
        reverse.outcome.reason =
            arena_printf(arena, "with the two sides swapped, %s", reverse.outcome.reason);
    return reverse;
}

static Judgement judge_at(selcheck_context *context, Arena *arena, FunctionHandle source,
                          FunctionHandle target, unsigned vscale, RefineOptions options)
{
    Diagnostic refusal = {0};
    const Function *from = module_lower_beside(source.module, source.index, target.module,
                                               target.index, vscale, arena, &refusal);
    if (from)
        vscale = from->vscale;
    const Function *to = from ? module_lower_beside(target.module, target.index, source.module,
                                                    source.index, vscale, arena, &refusal)
                              : NULL;
    if (to && to->scalable && to->vscale != vscale)
        refusal.message = "the target's vscale_range is narrower than the source's";
    if (!to || (to->scalable && to->vscale != vscale))
        return (Judgement){.outcome = {.verdict = VERDICT_UNSUPPORTED, .reason = refusal.message}};

    Judgement forward = {refine_with_callees(context->solver, arena,
                                             (FunctionHandle[]){source, target}, from, to,
                                             &options),
                         .source = from, .target = to};
    if (is_refuted(&forward.outcome) || !context_has(context, SELCHECK_BIDIRECTIONAL))
        return forward;
    Judgement reverse = judge_reverse(context->solver, arena, &forward, options);
    share_assumptions(&forward.outcome, &reverse.outcome);
    return outranks(&reverse.outcome, &forward.outcome) ? reverse : forward;
}

static bool is_scalable(const Judgement *judgement)
{
    return judgement->source && (judgement->source->scalable || judgement->target->scalable);
}

static unsigned vscale_of(const Judgement *judgement)
{
    return (judgement->source->scalable ? judgement->source : judgement->target)->vscale;
}

static unsigned largest_vscale(const Function *target)
{
    FOR_EACH_INSTRUCTION (target, instruction)
        if (instruction->opcode == OP_VECTOR_LENGTH)
            return LARGEST_WITH_LENGTHS;
    return LARGEST_VSCALE;
}

/* Proofs at each vscale up to this one make a proof at all of them; 0 if none is known. */
static unsigned decisive_vscale(const selcheck_context *context, Arena *arena,
                                FunctionHandle source, const Judgement *judgement)
{
    unsigned needed = lanewise_vscale(judgement->source, judgement->target);
    if (needed && context_has(context, SELCHECK_BIDIRECTIONAL)) {
        unsigned back = lanewise_vscale(judgement->target, judgement->source);
        needed = back && back < needed ? needed : back;
    }
    if (needed == 1)
        return needed;
    Diagnostic ignored = {0};
    unsigned largest = largest_vscale(judgement->target);
    const Function *widest = module_lower(source.module, source.index, largest, arena, &ignored);
    if (widest && widest->vscale_is_largest && (!needed || widest->vscale < needed))
        needed = widest->vscale;
    return needed <= largest ? needed : 0;
}

/* vscale is a power of two, so doubling it leaves none out. */
static Judgement judge_scalable(selcheck_context *context, Arena *arena, FunctionHandle source,
                                FunctionHandle target, RefineOptions options, Judgement worst)
{
    unsigned vscale = vscale_of(&worst), decisive = decisive_vscale(context, arena, source, &worst);
    unsigned at = vscale, last = decisive ? decisive : USUAL_VSCALE;
    while (vscale < last && !is_refuted(&worst.outcome) &&
           (vscale < USUAL_VSCALE || worst.outcome.verdict == VERDICT_VALID)) {
        vscale *= 2;
        options.check_vacuity = worst.outcome.vacuous;
        Judgement next = judge_at(context, arena, source, target, vscale, options);
        worst.outcome.vacuous &= next.outcome.vacuous;
        share_assumptions(&worst.outcome, &next.outcome);
        if (outranks(&next.outcome, &worst.outcome)) {
            worst = next;
            at = vscale;
        }
    }
    Outcome *outcome = &worst.outcome;
    if (outcome->verdict != VERDICT_VALID) {
        outcome->reason = arena_printf(arena, "%s, at vscale %u", outcome->reason, at);
    } else if (!decisive) {
        outcome->verdict = VERDICT_BOUNDED;
        outcome->reason = arena_printf(arena, "no counterexample up to vscale %u", vscale);
    }
    return worst;
}

Judgement judge_as_read(selcheck_context *context, Arena *arena, FunctionHandle source,
                        FunctionHandle target, RefineOptions options)
{
    Judgement first = judge_at(context, arena, source, target, 1, options);
    return is_scalable(&first) ? judge_scalable(context, arena, source, target, options, first)
                               : first;
}

static void compare_weights(selcheck_result *result, const Function *source, const Function *target)
{
    /* Even after a check that used all its time, there is enough for the usual case. One
     * that was given very little is likely to be made again. */
    const double least_seconds = 0.05, most_seconds = 1;
    double least = result->judgement.outcome.verdict == VERDICT_UNKNOWN
                       ? fmin(least_seconds, result->batch->context->timeout / 4)
                       : least_seconds;
    double seconds = fmin(fmax(deadline_left(result->deadline), least), most_seconds);
    Profile profile = compare_profiles(result->batch->context->solver, &result->arena, source,
                                       target, deadline_in(seconds));
    result->profile = profile_name(profile.verdict);
    if (profile.verdict >= PROFILE_DROPPED) {
        json_object_set_new(result->details, "profile_reason", json_from_text(profile.reason));
        result_point_at(result, result->rewrite->head.target_file, profile.target->line);
    }
}

static bool has_weights(const Function *function)
{
    FOR_EACH_INSTRUCTION (function, instruction)
        if (instruction->weight_count)
            return true;
    return false;
}

Verdict unreadable_verdict(const selcheck_context *context, const Unreadable *unreadable)
{
    return unreadable->is_unsupported || context->release > parser_release() ? VERDICT_UNSUPPORTED
                                                                             : VERDICT_ERROR;
}

const Unreadable *unreadable_side(FunctionHandle source, FunctionHandle target)
{
    const Unreadable *unreadable = module_function_unreadable(source.module, source.index);
    return unreadable ? unreadable : module_function_unreadable(target.module, target.index);
}

void check_pair(selcheck_result *result, FunctionHandle source, FunctionHandle target,
                PairKind kind)
{
    selcheck_context *context = result->batch->context;
    const Unreadable *unreadable = unreadable_side(source, target);
    if (unreadable) {
        result_settle(result, unreadable_verdict(context, unreadable), unreadable->why.message);
        if (unreadable->why.line)
            json_object_set_new(result->details, "at", json_from_diagnostic(unreadable->why));
        return;
    }
    RefineOptions options = context_refine_options(context, result->deadline);
    options.check_vacuity = kind != PAIR_OF_A_TEST;
    options.vacuity_if_cheap = kind == PAIR_OF_MODULES;
    bool weigh = !context_has(context, SELCHECK_IGNORE_PROFILE);

    /* Every function refines itself. A proof goes on, to learn whether it is vacuous. */
    if (kind != PAIR_OF_A_PROOF && !options.z3_only &&
        module_same_function(source.module, source.index, target.module, target.index)) {
        result->judgement.outcome = (Outcome){.verdict = VERDICT_VALID, .method = "identical"};
        Diagnostic ignored = {0};
        weigh = weigh && module_may_have_weights(source.module, source.index);
        const Function *function =
            weigh ? module_lower(source.module, source.index, 1, &result->arena, &ignored) : NULL;
        if (function && has_weights(function))
            result->profile = profile_name(PROFILE_KEPT);
        return;
    }
    Judgement judgement = judge_pair(context, &result->arena, source, target, options);
    result->judgement = judgement;
    if (judgement.remark)
        result_remark(result, "notes", judgement.remark);
    if (weigh && judgement.source)
        compare_weights(result, judgement.reversed ? judgement.target : judgement.source,
                        judgement.reversed ? judgement.source : judgement.target);
}
