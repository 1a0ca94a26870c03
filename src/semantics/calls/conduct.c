/* Whether a callee does a deed is an input, like its result, and bears on nothing but the
 * attributes that deny it. So a call is undefined for a promise that the target adds, moves or
 * merges on just the occasions on which the source does not make it. */
#include "semantics/calls/calls.h"

static Term has_deed(Deeds deeds, Deed deed)
{
    return deeds & deed_bit(deed) ? TERM_TRUE : TERM_FALSE;
}

static Term is_denied_by_location(Run *run, Lane pointer, Deed deed)
{
    Terms *t = run->t;
    Term other = has_deed(deeds_denied_by_location(run->function, LOCATION_OTHER), deed);
    Term arguments = has_deed(deeds_denied_by_location(run->function, LOCATION_ARGUMENTS), deed);
    if (other == arguments || !pointer.based_on)
        return other;
    Term is_known = term_ne(t, pointer.based_on, term_unsigned(t, BASED_ON_BITS, BASED_ON_UNKNOWN));
    return term_and(t, is_known, term_ite(t, term_is_zero(t, pointer.based_on), other, arguments));
}

Term is_denied_by_caller(Run *run, Lane pointer, Deed deed)
{
    Terms *t = run->t;
    const Function *function = run->function;
    Term denied = deed == DEED_FREES_ARGUMENT && function->effects.nofree
                      ? term_not(t, object_is_new(t, pointer.object))
                      : is_denied_by_location(run, pointer, deed);
    if (denied != TERM_FALSE)
        denied = term_and(t, denied, term_not(t, object_is_alloca(run->env, pointer.object)));
    if (denied != TERM_FALSE && deed == DEED_READS_ARGUMENT)
        denied = term_and(t, denied, term_not(t, object_is_constant(t, pointer.object)));
    for (uint32_t i = 0; pointer.based_on && i < function->parameter_count; i++)
        if (deeds_denied_by_parameter(function->parameters[i]) & deed_bit(deed))
            denied = term_or(t, denied, is_based_on(t, pointer.based_on, i));
    return denied;
}

static Term reaches_a_local(Run *run, const Event *event)
{
    Terms *t = run->t;
    const Objects *objects = run->env->objects;
    Term any = run->plan.is_fragment ? TERM_TRUE : TERM_FALSE;
    for (uint32_t i = 0; i < objects->hidden.count && objects->hidden.items[i]->start; i++) {
        Term local = object_term(t, objects->hidden.items[i]->number);
        any = term_or(
            t, any,
            term_or(t, reaches(run, &event->reach, local), reaches(run, &event->written, local)));
    }
    return any;
}

/* Where the deed is possible at all. */
static Term can_be_done(Run *run, const Event *event, Deed deed)
{
    return deed == DEED_USES_LOCALS ? reaches_a_local(run, event)
           : deed == DEED_STALLS    ? event->hangs
           : deed == DEED_SHOWS_ON_UNWIND && !event->call->call->is_invoked ? event->unwinds
                                                                            : TERM_TRUE;
}

/* Gives the condition under which the callee does what is denied. */
static Term judge_deed(Run *run, Event *event, Occasion occasion, Conduct conduct, bool is_denied,
                       Term is_inherited)
{
    Terms *t = run->t;
    Term possible = is_denied || is_inherited != TERM_FALSE ? can_be_done(run, event, conduct.deed)
                                                            : TERM_FALSE;
    if (possible == TERM_FALSE)
        return possible;
    uint32_t index = (conduct.slot * DEED_COUNT) + conduct.deed;
    conduct.is_done = conduct.shows =
        term_and(t, possible, callee_answer(run, occasion, "deed", index, 1, FLAVOR_RARE));
    if (conduct.slot == event->call->operand_count && run->env->objects->hidden.count)
        conduct.shows = term_and(t, conduct.is_done,
                                 callee_answer(run, occasion, "shows", index, 1, FLAVOR_RARE));
    VEC_PUSH(run->arena, event->conduct, conduct);
    Term offends = is_denied ? conduct.is_done : term_and(t, is_inherited, conduct.shows);
    ub_if(run, offends);
    if (conduct.deed == DEED_USES_LOCALS)
        approximate_if(run, term_and(t, possible, term_not(t, conduct.is_done)),
                       APPROX_PROMISE_NOT_USED, "tail");
    /* An optimizer sees all the callers of an internal function. */
    if (conduct.deed == DEED_REENTERS && !is_denied)
        approximate_if(run, conduct.shows, APPROX_PROMISE_NOT_USED, "who calls the function");
    return offends;
}

/* Is the operand a pointer that is poison or undef, with which a callee can do little? */
static Term is_vague(Run *run, const Value *call, Operands operands, uint32_t slot)
{
    Term any = TERM_FALSE;
    for (uint32_t i = 0; slot < call->operand_count && i < call->operands[slot]->type->lanes; i++) {
        Lane lane = operands[slot][i];
        if (!lane.object)
            continue;
        Term varies = term_ne(run->t, lane.bits, at_rest(run, lane).bits);
        /* Undef has no object, also where this use of it happens to be the value at rest. */
        if (varies != TERM_FALSE)
            varies = term_or(run->t, varies,
                             term_eq(run->t, lane.object, object_term(run->t, NULL_OBJECT)));
        any = term_or(run->t, any, term_or(run->t, lane.poison, varies));
    }
    return any;
}

static Term is_inherited(Run *run, const Value *call, Operands operands, Conduct conduct)
{
    if (conduct.slot == call->operand_count)
        return has_deed(deeds_denied_within(run->function), conduct.deed);
    Term denied = TERM_FALSE;
    const Lane *lanes = operands[conduct.slot];
    for (uint32_t i = 0; i < call->operands[conduct.slot]->type->lanes; i++) {
        if (!lanes[i].object || !passes_pointer(call, conduct.slot))
            continue;
        Lane pointer = at_rest(run, lanes[i]);
        Term is_denied = is_denied_by_caller(run, pointer, conduct.deed);
        /* To keep poison captures nothing, so a target that passes the pointer itself does more. */
        if (conduct.deed >= DEED_CAPTURES_NULLNESS && conduct.deed <= DEED_RETURNS_TO_WRITE) {
            if (run->side == SOURCE)
                approximate_if(run, term_and(run->t, is_denied, pointer.poison),
                               APPROX_VAGUE_POINTER, NULL);
            is_denied = term_and(run->t, is_denied, term_not(run->t, pointer.poison));
        }
        if (run->side == TARGET)
            approximate_if(run, term_and(run->t, is_denied, pointer.poison), APPROX_VAGUE_POINTER,
                           NULL);
        else if (lanes[i].based_on != pointer.based_on)
            approximate_if(run,
                           term_and(run->t, term_not(run->t, is_denied),
                                    is_denied_by_caller(run, lanes[i], conduct.deed)),
                           APPROX_VAGUE_POINTER, NULL);
        denied = term_or(run->t, denied, is_denied);
    }
    return denied;
}

void judge_conduct(Run *run, Event *event, Occasion occasion, Operands operands)
{
    const Value *call = event->call;
    const Callee *callee = callee_of(run->env, call);
    for (uint32_t slot = 0; slot <= call->operand_count; slot++) {
        Deeds own = denied_deeds(call, slot),
              open = ~callee->denied_by_all[slot] & (deed_bit(DEED_COUNT) - 1);
        for (; open; open &= open - 1) {
            Conduct conduct = {slot, (Deed)__builtin_ctzll(open), 0, 0};
            bool is_denied = own & deed_bit(conduct.deed);
            Term offends =
                judge_deed(run, event, occasion, conduct, is_denied,
                           is_denied ? TERM_FALSE : is_inherited(run, call, operands, conduct));
            if (run->side == TARGET && is_denied && offends != TERM_FALSE)
                approximate_if(run, term_and(run->t, offends, is_vague(run, call, operands, slot)),
                               APPROX_VAGUE_POINTER, NULL);
        }
    }
}
