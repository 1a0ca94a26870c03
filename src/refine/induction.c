/* Both functions are run with each loop cut at its head: the state there is replaced by an
 * arbitrary one in which the guesses hold, and the body is run once. The guesses must then hold of
 * the state on entry and of the state on the way back. Those that do not are dropped, and we start
 * again. What is left holds in every iteration, so the usual obligations, proved of the arbitrary
 * one, hold of all. */
#include "refine/induction.h"

#include "refine/contract.h"
#include "refine/invariant.h"
#include "refine/pairing.h"
#include "refine/witness.h"
#include "semantics/arbitrary.h"
#include "semantics/choice.h"

enum { MOST_LOOPS = 1000 };

static const double TIME_SHARE = 0.7;

typedef enum Arrival { ON_ENTRY, ON_REPEAT, ARRIVALS } Arrival;

/* A run as it gets to the head of a loop. */
typedef struct Cut {
    Term guard;
    State state;
    const Lane **phis;
    uint32_t undefined_count;
    bool has_stored_undef;
} Cut;

typedef struct SourcePhi {
    Links links;
    uint32_t tried; /* the one at this index is the guess; past the last, there is none */
} SourcePhi;

typedef struct TargetPhi {
    FactList facts;
    bool varies; /* it may depend on undef */
} TargetPhi;

typedef struct Pair {
    const Loop *loops[SIDES]; /* the target's may be NULL */
    bool has_effects;
    SourcePhi *source_phis;
    TargetPhi *target_phis;
    bool *standing_changes; /* for each hidden object; NULL until the first run */
    Cut *cuts[SIDES][ARRIVALS];
    Run *target; /* once it has entered the loop */
} Pair;

/* What to do if an obligation fails. */
typedef struct Guess {
    Arrival arrival;
    bool *drop;
    SourcePhi *relink;
    uint32_t link;
} Guess;

typedef struct Induction {
    Check *check;
    Arena arena;
    uint32_t count;
    Pair *pairs;      /* by the source's loop */
    Pair **of_target; /* by the target's */
    bool memory_varies;
    VEC(Guess) guesses; /* an obligation's tag is an index here */
} Induction;

static Pair *pair_of(const Induction *induction, const Run *run, const Loop *loop)
{
    return run->side == SOURCE ? &induction->pairs[loop->index] : induction->of_target[loop->index];
}

static const Value *phi_of(const Pair *pair, Side side, uint32_t index)
{
    return pair->loops[side]->header->instructions[index];
}

static uint64_t key_of(const Pair *pair, Side side, uint32_t index)
{
    return hash_mix(hash_mix(pair->loops[SOURCE]->index, side), index);
}

static Cut *cut_here(Run *run, const Loop *loop, const Lane **phis)
{
    Cut cut = {run_guard(run), run->state,
               arena_copy(run->arena, phis, loop->phi_count * sizeof *phis), run->undefined.count,
               run->stores_undef};
    return arena_copy(run->arena, &cut, sizeof cut);
}

static Lane entry_lane(const Pair *pair, Run *run, uint32_t phi, uint32_t lane)
{
    return at_rest(run, pair->cuts[run->side][ON_ENTRY]->phis[phi][lane]);
}

static const Lane *entry_value(const Pair *pair, Run *run, uint32_t phi)
{
    uint32_t count = phi_of(pair, run->side, phi)->type->lanes;
    Lane *lanes = NEW_ARRAY(run->arena, Lane, count);
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = entry_lane(pair, run, phi, i);
    return lanes;
}

/* A phi of the target in the arbitrary iteration, for either run to use. */
static Lane *target_value(const Pair *pair, Run *run, uint32_t index)
{
    const Type *type = phi_of(pair, TARGET, index)->type;
    const TargetPhi *phi = &pair->target_phis[index];
    Lane *lanes = arbitrary_value(run, type, key_of(pair, TARGET, index), phi->varies);
    for (uint32_t i = 0; phi->facts.count && i < type->lanes; i++)
        lanes[i] =
            lane_with_facts(run->t, phi->facts, lanes[i], entry_lane(pair, pair->target, index, i));
    return lanes;
}

static const Link *link_of(const Pair *pair, uint32_t index)
{
    const SourcePhi *phi = &pair->source_phis[index];
    return phi->tried < phi->links.count ? &phi->links.items[phi->tried] : NULL;
}

/* The source may do worse than its real value, which the target's refines. */
static const Lane *source_value(const Pair *pair, Run *run, uint32_t index)
{
    const Type *type = phi_of(pair, SOURCE, index)->type;
    const Link *link = link_of(pair, index);
    Lane *lanes = arbitrary_value(run, type, key_of(pair, SOURCE, index), false);
    if (link && link->kind == LINK_UNCHANGED)
        return entry_value(pair, run, index);
    if (link && pair->cuts[TARGET][ON_ENTRY])
        return linked_value(run->t, *link, target_value(pair, run, link->phi), lanes, type->lanes);
    return lanes;
}

static void forget_standings(Induction *induction, Pair *pair, Run *run)
{
    Environment *env = run->env;
    uint32_t count = env->objects->hidden.count;
    if (!pair->standing_changes)
        pair->standing_changes = NEW_ARRAY(&induction->arena, bool, count);
    Standing *standings = arena_copy(run->arena, run->state.standings, count * sizeof *standings);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t key = key_of(pair, SOURCE, i);
        if (!pair->standing_changes[i])
            continue;
        standings[i].escaped =
            term_or(run->t, standings[i].escaped,
                    environment_variable(env, "escaped", key, 1, FLAVOR_INTEGER));
        if (env->objects->hidden.items[i]->has_lifetime[run->side])
            standings[i].dead = environment_variable(env, "dead", key, 1, FLAVOR_INTEGER);
    }
    run->state.standings = standings;
}

static void enter_loop(void *context, Run *run, const Loop *loop, const Lane **phis)
{
    Induction *induction = context;
    Pair *pair = pair_of(induction, run, loop);
    pair->cuts[run->side][ON_ENTRY] = cut_here(run, loop, phis);
    if (run->side == TARGET)
        pair->target = run;
    run->instruction = loop->header->instructions[0];
    for (uint32_t i = 0; i < loop->phi_count; i++)
        phis[i] = run->side == SOURCE ? source_value(pair, run, i) : target_value(pair, run, i);
    if (!pair->has_effects)
        return;
    forget_standings(induction, pair, run);
    forget_memory(run, pair->loops[SOURCE]->index,
                  pair->loops[SOURCE]->has_calls || pair->loops[TARGET]->has_calls,
                  induction->memory_varies);
}

/* A loop of the source alone must end, so only an iteration that leaves it needs to be refined. */
static void repeat_loop(void *context, Run *run, const Loop *loop, const Lane **phis)
{
    Pair *pair = pair_of(context, run, loop);
    pair->cuts[run->side][ON_REPEAT] = cut_here(run, loop, phis);
    if (!pair->loops[TARGET])
        undefined_if(run, TERM_TRUE);
}

/* The start of an obligation at a cut. What comes later rests on the guesses, so it excuses
 * nothing here. */
static Obligation at_cut(const Attempt *attempt, const Cut *source)
{
    Terms *t = attempt->env->t;
    Term is_defined = term_not(t, run_is_undefined(attempt->runs[SOURCE], source->undefined_count));
    return (Obligation){"loops", term_and(t, is_defined, source->guard), .has_own_excuse = true};
}

static void oblige_if(Obligations *obligations, Obligation like, Term condition)
{
    like.fails = term_and(obligations->env->t, like.fails, condition);
    oblige(obligations, like);
}

static Obligation tagged(Induction *induction, Obligation like, Guess guess)
{
    like.tag = induction->guesses.count;
    VEC_PUSH(&induction->arena, induction->guesses, guess);
    return like;
}

static void oblige_links(Induction *induction, Obligations *guesses, Obligation like, Pair *pair,
                         Arrival arrival)
{
    Run *source = guesses->runs[SOURCE];
    const Cut *ours = pair->cuts[SOURCE][arrival], *theirs = pair->cuts[TARGET][arrival];
    for (uint32_t i = 0; i < pair->loops[SOURCE]->phi_count; i++) {
        const Link *link = link_of(pair, i);
        if (!link || (link->kind != LINK_UNCHANGED && !theirs))
            continue;
        uint32_t count = phi_of(pair, SOURCE, i)->type->lanes;
        const Lane *wanted =
            link->kind == LINK_UNCHANGED
                ? entry_value(pair, source, i)
                : linked_value(source->t, *link, theirs->phis[link->phi], ours->phis[i], count);
        like.is_lane = count > 1;
        SourcePhi *phi = &pair->source_phis[i];
        oblige_lanes(guesses, tagged(induction, like, (Guess){arrival, NULL, phi, phi->tried}),
                     ours->phis[i], wanted, count);
    }
}

static void oblige_facts(Induction *induction, Obligations *guesses, Obligation like, Pair *pair,
                         Arrival arrival)
{
    Run *target = guesses->runs[TARGET];
    for (uint32_t i = 0; i < pair->loops[TARGET]->phi_count; i++) {
        FactList facts = pair->target_phis[i].facts;
        for (uint32_t k = 0; k < facts.count; k++) {
            Term broken = TERM_FALSE;
            for (uint32_t j = 0;
                 !facts.items[k].is_dropped && j < phi_of(pair, TARGET, i)->type->lanes; j++)
                broken = term_or(target->t, broken,
                                 breaks_fact(target->t, facts.items[k],
                                             pair->cuts[TARGET][arrival]->phis[i][j],
                                             entry_lane(pair, target, i, j)));
            oblige_if(guesses,
                      tagged(induction, like, (Guess){arrival, .drop = &facts.items[k].is_dropped}),
                      broken);
        }
    }
}

static Term standings_differ(Terms *t, const Cut *a, const Cut *b, uint32_t index)
{
    Standing first = a->state.standings[index], second = b->state.standings[index];
    return term_or(t, term_xor(t, first.escaped, second.escaped),
                   term_xor(t, first.dead, second.dead));
}

static void oblige_standings(Induction *induction, Obligations *guesses, Obligation like,
                             Pair *pair)
{
    Terms *t = guesses->env->t;
    for (uint32_t i = 0; i < guesses->env->objects->hidden.count; i++)
        for (Side side = SOURCE; side < SIDES && !pair->standing_changes[i]; side++)
            oblige_if(
                guesses,
                tagged(induction, like, (Guess){ON_REPEAT, .drop = &pair->standing_changes[i]}),
                standings_differ(t, pair->cuts[side][ON_ENTRY], pair->cuts[side][ON_REPEAT], i));
}

static void oblige_guesses(Induction *induction, const Attempt *attempt, Obligations *guesses,
                           Pair *pair, Arrival arrival)
{
    const Cut *source = pair->cuts[SOURCE][arrival], *target = pair->cuts[TARGET][arrival];
    if (!source)
        return;
    Obligation like = at_cut(attempt, source);
    if (target)
        like.fails = term_and(attempt->env->t, like.fails, target->guard);
    oblige_links(induction, guesses, like, pair, arrival);
    if (target)
        oblige_facts(induction, guesses, like, pair, arrival);
    if (target && arrival == ON_REPEAT && pair->has_effects)
        oblige_standings(induction, guesses, like, pair);
}

/* Both get to the head together, having made the same calls and left the same memory. */
static void oblige_in_step(Attempt *attempt, const Pair *pair, Arrival arrival)
{
    Terms *t = attempt->env->t;
    Obligations *obligations = &attempt->obligations;
    const Objects *objects = attempt->env->objects;
    const Cut *source = pair->cuts[SOURCE][arrival], *target = pair->cuts[TARGET][arrival];
    Term source_arrives = source ? source->guard : TERM_FALSE;
    if (target)
        oblige_if(obligations, (Obligation){"loops", .fails = target->guard},
                  term_not(t, source_arrives));
    if (!source)
        return;
    Obligation like = at_cut(attempt, source);
    if (!target || target->guard != source->guard)
        oblige_if(obligations, like, target ? term_not(t, target->guard) : TERM_TRUE);
    if (!target || !pair->has_effects)
        return;
    oblige_if(obligations, like, term_ne(t, source->state.position, target->state.position));
    oblige_if(obligations, like, term_ne(t, source->state.frees, target->state.frees));
    for (uint32_t i = 0; i < objects->hidden.count; i++)
        if (pair->standing_changes[i] && !is_unpaired(objects->hidden.items[i]))
            oblige_if(obligations, like, standings_differ(t, source, target, i));
    Reach all = {.all = true};
    oblige_memory(obligations, like, (Moment){attempt->runs[SOURCE], &source->state, &all},
                  (Moment){attempt->runs[TARGET], &target->state, NULL}, TERM_TRUE);
}

/* Notes what turns out to depend on undef, though it was taken not to. */
static bool finds_more_undef(Induction *induction, const Run *target)
{
    bool found = false;
    for (uint32_t i = 0; i < induction->count; i++) {
        Pair *pair = &induction->pairs[i];
        for (Arrival arrival = ON_ENTRY; arrival < ARRIVALS; arrival++) {
            const Cut *cut = pair->cuts[TARGET][arrival];
            if (cut && cut->has_stored_undef && pair->has_effects && !induction->memory_varies)
                found = induction->memory_varies = true;
            for (uint32_t j = 0; cut && j < pair->loops[TARGET]->phi_count; j++)
                if (!pair->target_phis[j].varies &&
                    (lanes_roles(target->t, cut->phis[j], phi_of(pair, TARGET, j)->type->lanes) &
                     ROLE_TARGET_UNDEF))
                    found = pair->target_phis[j].varies = true;
        }
    }
    return found;
}

/* A choice that is made once and outlives a cut must be the same whichever iteration is looked at,
 * so it is not left to the search. It follows a choice that the target makes no more often. */
static void fix_choices_of(const Induction *induction, const Attempt *attempt, const Loop *loop,
                           Substitution *fixed)
{
    Environment *env = attempt->env;
    TermList ours = {0}, theirs = {0};
    for (uint32_t i = 0; i < env->choices.count; i++) {
        const Choice *choice = &env->choices.items[i];
        if ((term_roles(env->t, choice->variable) & (ROLE_SOURCE_FREEZE | ROLE_SOURCE_LATITUDE)) &&
            choice->loop == loop && choice->variable < attempt->runs[SOURCE]->last_cut)
            VEC_PUSH(env->arena, ours, choice->variable);
    }
    const Loop *around = loop;
    while (around && !induction->pairs[around->index].loops[TARGET])
        around = around->parent;
    around = around ? induction->pairs[around->index].loops[TARGET] : NULL;
    for (bool more = ours.count; more; more = around, around = around ? around->parent : NULL) {
        for (uint32_t i = 0; i < env->choices.count; i++) {
            const Choice *choice = &env->choices.items[i];
            if ((term_roles(env->t, choice->variable) &
                 (ROLE_TARGET_FREEZE | ROLE_TARGET_LATITUDE)) &&
                choice->loop == around)
                VEC_PUSH(env->arena, theirs, choice->variable);
        }
    }
    const Term *witness = guess_witness(env, ours, theirs);
    for (uint32_t i = 0; i < ours.count; i++)
        substitution_set(fixed, ours.items[i], witness[i]);
}

static Substitution *fix_choices(const Induction *induction, const Attempt *attempt)
{
    Substitution *fixed = substitution_new(attempt->env->t);
    fix_choices_of(induction, attempt, NULL, fixed);
    for (uint32_t i = 0; i < induction->count; i++)
        fix_choices_of(induction, attempt, induction->pairs[i].loops[SOURCE], fixed);
    return fixed;
}

static Answer decide_fixed(Attempt *attempt, Obligations *obligations, Substitution *fixed)
{
    obligations->excuse = substitute(fixed, obligations->excuse);
    for (uint32_t i = 0; i < obligations->list.count; i++) {
        Obligation *obligation = &obligations->list.items[i];
        obligation->fails = substitute(fixed, obligation->fails);
        if (obligation->source)
            obligation->source = substitute(fixed, obligation->source);
    }
    return decide(&attempt->inquiry, obligations);
}

/* A guess that fails on entry may be what makes others fail on the way back. */
static bool drop_guesses(Induction *induction, Attempt *attempt, const Obligations *guesses,
                         Model *model)
{
    bool dropped = false;
    for (Arrival arrival = ON_ENTRY; arrival < ARRIVALS && !dropped; arrival++) {
        for (uint32_t i = 0; i < guesses->list.count; i++) {
            const Guess *guess = &induction->guesses.items[guesses->list.items[i].tag];
            if (guess->arrival != arrival ||
                !fails_under(&attempt->inquiry, &guesses->list.items[i], model))
                continue;
            if (guess->drop)
                *guess->drop = true;
            else
                guess->relink->tried = guess->link + 1;
            dropped = true;
        }
    }
    return dropped;
}

typedef enum Progress { PROVED, AGAIN, REFUTED, STUCK } Progress;

static Progress judge_guesses(Induction *induction, Attempt *attempt)
{
    Obligations guesses = obligations_new(attempt->runs[SOURCE], attempt->runs[TARGET]);
    Substitution *fixed = fix_choices(induction, attempt);
    induction->guesses.count = 0;
    for (uint32_t i = 0; i < induction->count * ARRIVALS; i++)
        oblige_guesses(induction, attempt, &guesses, &induction->pairs[i / ARRIVALS], i % ARRIVALS);
    Answer answer = decide_fixed(attempt, &guesses, fixed);
    if (answer.status == STATUS_SATISFIABLE)
        return drop_guesses(induction, attempt, &guesses, answer.model) ? AGAIN : REFUTED;
    if (answer.status == STATUS_UNKNOWN)
        return STUCK;
    oblige_refinement(&attempt->obligations);
    for (uint32_t i = 0; i < induction->count * ARRIVALS; i++)
        if (induction->pairs[i / ARRIVALS].loops[TARGET])
            oblige_in_step(attempt, &induction->pairs[i / ARRIVALS], i % ARRIVALS);
    if (attempt_shortfall(attempt).verdict != VERDICT_VALID)
        return STUCK;
    answer = decide_fixed(attempt, &attempt->obligations, fixed);
    if (answer.status != STATUS_UNSATISFIABLE)
        return answer.status == STATUS_SATISFIABLE ? REFUTED : STUCK;
    if (attempt_proved(attempt).verdict != VERDICT_VALID)
        return REFUTED;
    for (uint32_t i = 0; i < guesses.list.count; i++)
        oblige(&attempt->obligations, guesses.list.items[i]);
    emit_obligations(&attempt->inquiry, &attempt->obligations);
    return PROVED;
}

static Progress try_guesses(Induction *induction)
{
    Attempt attempt;
    attempt_begin(&attempt, induction->check);
    for (uint32_t i = 0; i < induction->count; i++)
        memset(induction->pairs[i].cuts, 0, sizeof induction->pairs[i].cuts);
    Plan plan = {.cutter = &(Cutter){induction, enter_loop, repeat_loop}};
    Progress progress = STUCK;
    if (attempt_run(&attempt, plan, plan))
        progress = finds_more_undef(induction, attempt.runs[TARGET])
                       ? AGAIN
                       : judge_guesses(induction, &attempt);
    attempt_end(&attempt);
    return progress == AGAIN && deadline_passed(induction->check->prover.deadline) ? STUCK
                                                                                   : progress;
}

static void make_guesses(Induction *induction, Pair *pair, bool with_facts)
{
    Arena *arena = &induction->arena;
    const Loop *source = pair->loops[SOURCE], *target = pair->loops[TARGET];
    pair->source_phis = NEW_ARRAY(arena, SourcePhi, source->phi_count);
    for (uint32_t i = 0; i < source->phi_count; i++)
        pair->source_phis[i].links = guess_links(arena, phi_of(pair, SOURCE, i), target);
    if (!target)
        return;
    pair->has_effects = source->has_effects || target->has_effects;
    induction->of_target[target->index] = pair;
    pair->target_phis = NEW_ARRAY(arena, TargetPhi, target->phi_count);
    for (uint32_t i = 0; i < target->phi_count; i++)
        pair->target_phis[i].facts = guess_facts(arena, induction->check->functions[TARGET],
                                                 phi_of(pair, TARGET, i), with_facts);
}

/* Most rewrites hold in any state, so facts are only guessed if that fails. */
static bool prove_paired(Induction *induction, const Loop *const *partners)
{
    const Loops *const *loops = induction->check->loops;
    induction->count = loops[SOURCE]->count;
    induction->pairs = NEW_ARRAY(&induction->arena, Pair, induction->count);
    induction->of_target = NEW_ARRAY(&induction->arena, Pair *, loops[TARGET]->count);
    Progress progress = REFUTED;
    for (int with_facts = 0; with_facts < 2 && progress == REFUTED; with_facts++) {
        for (uint32_t i = 0; i < induction->count; i++) {
            induction->pairs[i] = (Pair){.loops = {&loops[SOURCE]->items[i], partners[i]}};
            make_guesses(induction, &induction->pairs[i], with_facts);
        }
        do
            progress = try_guesses(induction);
        while (progress == AGAIN);
    }
    return progress == PROVED;
}

bool prove_by_induction(Check *check)
{
    const Function *source = check->functions[SOURCE], *target = check->functions[TARGET];
    if (check->loops[SOURCE]->is_irreducible || check->loops[TARGET]->is_irreducible ||
        check->loops[SOURCE]->count > MOST_LOOPS || added_limit(source, target) ||
        (check->loops[TARGET]->count && target->effects.willreturn && !source->effects.willreturn))
        return false;
    Induction induction = {.check = check};
    const Loop **partners =
        pair_loops(&induction.arena, check->loops[SOURCE], check->loops[TARGET]);
    Prover before = check->prover;
    check->prover.deadline = deadline_share(before.deadline, TIME_SHARE);
    bool is_proved = partners && prove_paired(&induction, partners);
    check->prover = before;
    if (is_proved) {
        check->prover.method = "induction";
        check->prover.rank = UINT32_MAX;
    }
    arena_free(&induction.arena);
    return is_proved;
}
