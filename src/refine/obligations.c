#include "refine/obligations.h"

#include "semantics/callees.h"

Obligations obligations_new(Run *source, Run *target)
{
    return (Obligations){.env = source->env,
                         .runs = {source, target},
                         .excuse = run_is_undefined(source, source->undefined.count)};
}

void oblige(Obligations *obligations, Obligation obligation)
{
    if (obligation.fails != TERM_FALSE)
        VEC_PUSH(obligations->env->arena, obligations->list, obligation);
}

void oblige_lanes(Obligations *obligations, Obligation like, const Lane *source, const Lane *target,
                  uint32_t count)
{
    Terms *t = obligations->env->t;
    for (uint32_t i = 0; i < count && like.fails != TERM_FALSE; i++) {
        Obligation lane = like;
        lane.fails = term_and(t, like.fails, lane_not_refined(t, source[i], target[i]));
        lane.source = source[i].bits;
        lane.target = target[i].bits;
        lane.is_lane = count > 1;
        oblige(obligations, lane);
    }
}

void oblige_memory(Obligations *obligations, Obligation like, Moment source, Moment target,
                   Term outside_too)
{
    if (like.fails == TERM_FALSE)
        return;
    Differences differences = memory_differences(source, target, outside_too, false);
    for (uint32_t i = 0; i < differences.count; i++) {
        Obligation bytes = like;
        bytes.fails = term_and(obligations->env->t, like.fails, differences.items[i].condition);
        bytes.source = differences.items[i].source;
        bytes.target = differences.items[i].target;
        oblige(obligations, bytes);
    }
}

/* What makes the source undefined too is excused. */
static void oblige_defined(Obligations *obligations)
{
    const Run *target = obligations->runs[TARGET];
    for (uint32_t i = 0; i < target->undefined.count; i++)
        if (!run_has_undefined(obligations->runs[SOURCE], target->undefined.items[i]))
            oblige(obligations, (Obligation){"undefined", .fails = target->undefined.items[i]});
}

static bool have_same_callee(const Environment *env, const Event *a, const Event *b)
{
    return a->lane_count == b->lane_count && callee_of(env, a->call) == callee_of(env, b->call);
}

/* If the callee unwinds, the caller's caller sees all memory. */
static void oblige_same_call(Obligations *obligations, Term both, const Event *source,
                             const Event *target)
{
    Terms *t = obligations->env->t;
    if (promises_more(source->call, target->call))
        oblige(obligations, (Obligation){"calls", .fails = both});
    oblige_lanes(obligations, (Obligation){"arguments", .fails = both}, source->arguments,
                 target->arguments, source->lane_count);
    oblige_memory(obligations, (Obligation){"memory", .fails = both},
                  (Moment){obligations->runs[SOURCE], &source->state, &source->reach},
                  (Moment){obligations->runs[TARGET], &target->state, &target->reach},
                  term_or(t, source->unwinds, target->unwinds));
}

static uint64_t moment_key(const Event *event)
{
    return ((uint64_t)event->guard << 32) | event->state.position;
}

/* On one path, no two calls have the same position. So a call with the very guard and position of
 * another is that one's only partner. */
static void pair_twins(const Obligations *obligations, uint32_t *const twins[SIDES])
{
    const Run *source = obligations->runs[SOURCE], *target = obligations->runs[TARGET];
    Map moments = {.arena = source->arena};
    for (uint32_t j = 0; j < target->events.count; j++)
        map_put(&moments, moment_key(target->events.items[j]), j + 1);
    for (uint32_t i = 0; i < source->events.count; i++) {
        uint32_t j = map_get(&moments, moment_key(source->events.items[i]));
        if (j && !twins[TARGET][j - 1] &&
            have_same_callee(source->env, source->events.items[i], target->events.items[j - 1])) {
            twins[SOURCE][i] = j;
            twins[TARGET][j - 1] = i + 1;
        }
    }
}

static void oblige_calls(Obligations *obligations)
{
    Terms *t = obligations->env->t;
    Run *source = obligations->runs[SOURCE], *target = obligations->runs[TARGET];
    uint32_t *twins[SIDES];
    Term *unmatched = NEW_ARRAY(source->arena, Term, target->events.count);
    for (Side side = SOURCE; side < SIDES; side++)
        twins[side] = NEW_ARRAY(source->arena, uint32_t, obligations->runs[side]->events.count);
    pair_twins(obligations, twins);
    for (uint32_t j = 0; j < target->events.count; j++)
        unmatched[j] = twins[TARGET][j] ? TERM_FALSE : target->events.items[j]->guard;
    for (uint32_t i = 0; i < source->events.count && !run_stopped(source); i++) {
        const Event *call = source->events.items[i];
        check_limits(source);
        if (twins[SOURCE][i]) {
            oblige_same_call(obligations, call->guard, call,
                             target->events.items[twins[SOURCE][i] - 1]);
            continue;
        }
        Term missing = call->guard;
        for (uint32_t j = 0; j < target->events.count; j++) {
            const Event *other = target->events.items[j];
            if (twins[TARGET][j] || !have_same_callee(source->env, call, other))
                continue;
            Term level = term_eq(t, call->state.position, other->state.position);
            missing = term_and(t, missing, term_not(t, term_and(t, other->guard, level)));
            unmatched[j] = term_and(t, unmatched[j], term_not(t, term_and(t, call->guard, level)));
            oblige_same_call(obligations,
                             term_and(t, term_and(t, call->guard, other->guard), level), call,
                             other);
        }
        oblige(obligations, (Obligation){"calls", .fails = missing});
    }
    for (uint32_t j = 0; j < target->events.count; j++)
        oblige(obligations, (Obligation){"calls", .fails = unmatched[j]});
}

void oblige_refinement(Obligations *obligations)
{
    Terms *t = obligations->env->t;
    Run *source = obligations->runs[SOURCE], *target = obligations->runs[TARGET];
    oblige_defined(obligations);
    oblige_calls(obligations);
    oblige(obligations,
           (Obligation){"ending", .fails = term_xor(t, source->returns, target->returns)});
    oblige(obligations, (Obligation){"ending", .fails = term_xor(t, source->unwinds_aside,
                                                                 target->unwinds_aside)});
    /* If only the source gets there, the obligation above fails anyway. */
    if (source->result && target->result)
        oblige_lanes(obligations, (Obligation){"result", .fails = source->returns}, source->result,
                     target->result, source->function->result_type->lanes);
    oblige_memory(
        obligations,
        (Obligation){"memory", .fails = term_or(t, source->returns, source->unwinds_aside)},
        (Moment){source, &source->last, NULL}, (Moment){target, &target->last, NULL}, TERM_TRUE);
}

static bool has_line(const char *lines, const char *line, size_t length)
{
    for (const char *at = lines; *at; at += strcspn(at, "\n"), at += *at == '\n')
        if (strcspn(at, "\n") == length && strncmp(at, line, length) == 0)
            return true;
    return false;
}

/* The source makes the same promise, of the same address or call. */
static Term is_pledged(const Run *source, const Pledge *pledge, const char *line, size_t length)
{
    Terms *t = source->t;
    Term pledged = TERM_FALSE;
    for (uint32_t i = 0; i < source->pledges.count; i++) {
        const Pledge *other = &source->pledges.items[i];
        if ((other->instruction->opcode == OP_CALL) != (pledge->instruction->opcode == OP_CALL) ||
            !other->subject != !pledge->subject ||
            !has_line(other->instruction->promise, line, length))
            continue;
        if (other->guard == pledge->guard && other->subject == pledge->subject)
            return TERM_TRUE;
        if (!pledge->subject)
            pledged = term_or(t, pledged, other->guard);
        else if (term_width(t, other->subject) == term_width(t, pledge->subject))
            pledged = term_or(
                t, pledged, term_and(t, other->guard, term_eq(t, other->subject, pledge->subject)));
    }
    return pledged;
}

static void add_caveats(Arena *arena, Caveats *to, const Caveats *from)
{
    for (uint32_t i = 0; i < from->count; i++)
        VEC_PUSH(arena, *to, from->items[i]);
}

Caveats find_gaps(const Obligations *obligations)
{
    Terms *t = obligations->env->t;
    Arena *arena = obligations->env->arena;
    const Run *target = obligations->runs[TARGET];
    Caveats gaps = {0};
    for (Side side = SOURCE; side < SIDES; side++)
        add_caveats(arena, &gaps, &obligations->runs[side]->gaps);
    for (uint32_t i = 0; i < target->pledges.count; i++) {
        const Pledge *pledge = &target->pledges.items[i];
        for (const char *at = pledge->instruction->promise; *at; at += *at == '\n') {
            size_t length = strcspn(at, "\n");
            Term is_new =
                term_and(t, pledge->guard,
                         term_not(t, is_pledged(obligations->runs[SOURCE], pledge, at, length)));
            if (is_new != TERM_FALSE)
                VEC_PUSH(arena, gaps,
                         (Caveat){is_new,
                                  arena_printf(arena, "the target adds %.*s, which is not modelled",
                                               (int)strcspn(at, " \n"), at),
                                  true});
            at += length;
        }
    }
    return gaps;
}

/* The callee is the same in both, but is taken to do all that each call allows. */
static void doubt_weaker_calls(const Obligations *obligations, Caveats *doubts)
{
    const Environment *env = obligations->env;
    const Run *source = obligations->runs[SOURCE], *target = obligations->runs[TARGET];
    for (uint32_t j = 0; j < target->calls.count; j++) {
        const Event *call = target->calls.items[j];
        for (uint32_t i = 0; callee_of(env, call->call)->effects_vary && i < source->calls.count;
             i++)
            if (have_same_callee(env, source->calls.items[i], call) &&
                promises_more(call->call, source->calls.items[i]->call))
                VEC_PUSH(env->arena, *doubts,
                         (Caveat){call->guard, "the target drops what a call promises of memory",
                                  false});
    }
}

static void doubt_escapes(const Obligations *obligations, Caveats *doubts)
{
    Terms *t = obligations->env->t;
    const Run *source = obligations->runs[SOURCE], *target = obligations->runs[TARGET];
    for (uint32_t i = 0; source->calls.count && i < obligations->env->objects->hidden.count; i++) {
        Term only_one =
            term_xor(t, source->last.standings[i].escaped, target->last.standings[i].escaped);
        if (only_one != TERM_FALSE)
            VEC_PUSH(source->arena, *doubts,
                     (Caveat){term_and(t, only_one, term_and(t, source->returns, target->returns)),
                              "an object escapes in only one of the functions", false});
    }
}

Caveats find_doubts(const Obligations *obligations)
{
    Caveats doubts = {0};
    for (Side side = SOURCE; side < SIDES; side++) {
        add_caveats(obligations->env->arena, &doubts, &obligations->runs[side]->gaps);
        add_caveats(obligations->env->arena, &doubts, &obligations->runs[side]->doubts);
    }
    doubt_weaker_calls(obligations, &doubts);
    doubt_escapes(obligations, &doubts);
    return doubts;
}
