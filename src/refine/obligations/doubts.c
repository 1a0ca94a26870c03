#include "refine/obligations/doubts.h"

#include "ir/same.h"
#include "semantics/state/callees.h"
#include "semantics/state/operations.h"

#include <ctype.h>

static void doubt(const Run *run, Approximations *doubts, Approximation approximation)
{
    if (approximation.condition != TERM_FALSE)
        VEC_PUSH(run->arena, *doubts, approximation);
}

/* Does the first call deny more of what shapes its encoding? */
static bool is_stronger(const Value *first, const Value *second)
{
    const Deeds idle = deed_bit(DEED_SYNCHRONIZES) | deed_bit(DEED_CALLS_BACK) |
                       deed_bit(DEED_RECURSES) | deed_bit(DEED_REENTERS) | deed_bit(DEED_STALLS) |
                       deed_bit(DEED_USES_LOCALS) | deed_bit(DEED_ALIASES);
    for (uint32_t slot = 0; slot <= first->operand_count; slot++)
        if (denied_deeds(first, slot) & ~denied_deeds(second, slot) & ~idle)
            return true;
    return false;
}

static Term accesses_an_argument(Terms *t, const Event *event)
{
    const Deeds accesses = deed_bit(DEED_READS_ARGUMENT) | deed_bit(DEED_WRITES_ARGUMENT) |
                           deed_bit(DEED_FREES_ARGUMENT);
    Term any = TERM_FALSE;
    for (uint32_t i = 0; i < event->call->operand_count; i++)
        if (attributes_of_operand(event->call, i)->initializes.count)
            return TERM_TRUE;
    for (uint32_t i = 0; i < event->conduct.count; i++)
        if (accesses & deed_bit(event->conduct.items[i].deed))
            any = term_or(t, any, event->conduct.items[i].is_done);
    return any;
}

/* Where the source passes poison, a callee is taken to leave alone what the target's pointer leads
 * to, and to answer a question anew each time. */
static Term refines_poison(Terms *t, const Event *ours, const Event *theirs)
{
    Term any = TERM_FALSE;
    for (uint32_t i = 0; ours->lane_count == theirs->lane_count && i < ours->lane_count; i++)
        if (theirs->arguments[i].object || !call_may_write(ours->call->call))
            any = term_or(
                t, any,
                term_and(t, ours->arguments[i].poison, term_not(t, theirs->arguments[i].poison)));
    return call_may_write(ours->call->call) ? term_and(t, any, accesses_an_argument(t, theirs))
                                            : any;
}

/* The callee is the same in both, but is taken to do all that each call allows. */
static void doubt_weaker_calls(const Obligations *obligations, Approximations *doubts)
{
    const Environment *env = obligations->env;
    const Run *source = obligations->runs[SOURCE], *target = obligations->runs[TARGET];
    for (uint32_t j = 0; j < target->calls.count; j++) {
        const Event *theirs = target->calls.items[j];
        for (uint32_t i = 0; i < source->calls.count; i++) {
            const Event *ours = source->calls.items[i];
            if (!have_same_callee(env, ours, theirs))
                continue;
            Term both = term_and(env->t, ours->guard, theirs->guard);
            if (call_may_write(ours->call->call))
                both = term_and(env->t, both,
                                term_eq(env->t, ours->state.position, theirs->state.position));
            if (is_stronger(ours->call, theirs->call))
                doubt(source, doubts, (Approximation){APPROX_WEAKER_CALL, both, NULL});
            else if (both != TERM_FALSE)
                doubt(source, doubts,
                      (Approximation){APPROX_CALLEE_SEES_POISON,
                                      term_and(env->t, both, refines_poison(env->t, ours, theirs)),
                                      NULL});
        }
    }
}

/* An address without its provenance is no escape that an optimizer has seen through. */
static bool adds_ptrtoaddr(const Run *target)
{
    for (uint32_t i = 0; i < target->captures.count; i++)
        if (target->captures.items[i].by->opcode == OP_PTRTOADDR)
            return true;
    return false;
}

static Term is_hidden(Environment *env, Term object)
{
    Term any = TERM_FALSE;
    for (uint32_t i = 0; i < env->objects->hidden.count; i++)
        any = term_or(
            env->t, any,
            term_eq(env->t, object, object_term(env->t, env->objects->hidden.items[i]->number)));
    return any;
}

/* By a cast, or by a store to a hidden object. */
static Term exposes_in_private(const Run *run)
{
    Terms *t = run->t;
    Term any = TERM_FALSE;
    for (uint32_t i = 0; i < run->captures.count; i++)
        if (run->captures.items[i].by->opcode == OP_PTRTOINT)
            any = term_or(t, any, run->captures.items[i].guard);
    for (const Access *at = run->accesses.items; at < run->accesses.items + run->accesses.count;
         at++)
        if (at->kind == ACCESS_OF_BYTES && at->by->opcode == OP_STORE &&
            type_holds_pointer(at->by->operands[0]->type))
            any = term_or(t, any, term_and(t, at->guard, is_hidden(run->env, at->object)));
    return any;
}

/* A call that writes nothing leaks only through its result, as does a cast, and a store to a local
 * only through that local. So one function may lack or delay them, and the next callee then reaches
 * the object only in the other. */
static Term escapes_later(const Run *early, const Run *late, uint32_t object)
{
    Terms *t = early->t;
    Term any = TERM_FALSE, is_unseen = exposes_in_private(early);
    for (uint32_t i = 0; i < early->calls.count; i++) {
        const Event *call = early->calls.items[i];
        Term escapes = term_and(t, call_may_write(call->call->call) ? is_unseen : TERM_TRUE,
                                term_and(t, call->guard, call->state.escapes[object].escaped));
        for (uint32_t j = 0; escapes != TERM_FALSE && j < late->events.count; j++) {
            const Event *next = late->events.items[j];
            Term is_next =
                term_and(t, next->guard, term_eq(t, next->state.position, call->state.position));
            /* Or it escapes in the other only by this very call. */
            Term is_late =
                term_or(t, term_not(t, next->state.escapes[object].escaped),
                        term_and(t, term_and(t, is_unseen, call->reach.escapes[object].escaped),
                                 term_not(t, next->reach.escapes[object].escaped)));
            any = term_or(t, any, term_and(t, term_and(t, escapes, is_next), is_late));
        }
    }
    return any;
}

/* A callee that is given a dead alloca cannot use it, but is taken to use the target's live one.
 * That the target's is dead shows only to a callee that reads. */
static void doubt_dead_arguments(const Run *run, Approximations *doubts)
{
    Terms *t = run->t;
    for (uint32_t i = 0; i < run->events.count; i++) {
        const Event *call = run->events.items[i];
        Term is_given = TERM_FALSE;
        for (uint32_t j = 0; run->side == SOURCE && j < call->written.through.count; j++)
            is_given = term_or(t, is_given,
                               is_dead(run, call->state.escapes, call->written.through.items[j]));
        for (uint32_t j = 0; run->side == TARGET && j < call->lane_count; j++) {
            Term object = call->arguments[j].object;
            Term dead = object ? is_dead(run, call->state.escapes, object) : TERM_FALSE;
            if (dead != TERM_FALSE)
                is_given =
                    term_or(t, is_given,
                            term_and(t, dead, term_not(t, reaches(run, &call->reach, object))));
        }
        doubt(run, doubts,
              (Approximation){APPROX_PROMISE_NOT_USED, term_and(t, call->guard, is_given),
                              "the lifetime of an alloca"});
    }
}

static bool is_worded(const Value *local)
{
    return local->name && !isdigit((unsigned char)local->name[1]);
}

/* Might it as well stand for another alloca of the other function? A number is no name. */
static bool is_paired_by_chance(const Objects *objects, const NamedObject *object)
{
    const Value *ours = object->locals[SOURCE], *theirs = object->locals[TARGET];
    if (!ours || !theirs || ours->kind == VALUE_PARAMETER ||
        (is_worded(ours) && same_text(ours->name, theirs->name)))
        return false;
    bool has_twin = false, has_single = false;
    for (uint32_t i = 0; i < objects->hidden.count; i++) {
        const NamedObject *other = objects->hidden.items[i];
        has_twin |= other != object && other->start && other->size == object->size;
        has_single |= is_unpaired(other);
    }
    return has_twin && has_single;
}

static void doubt_pairing(const Obligations *obligations, Approximations *doubts)
{
    Terms *t = obligations->env->t;
    const Objects *objects = obligations->env->objects;
    for (uint32_t i = 0; i < objects->hidden.count; i++) {
        if (!is_paired_by_chance(objects, objects->hidden.items[i]))
            continue;
        Term is_seen = TERM_FALSE, object = object_term(t, objects->hidden.items[i]->number);
        for (Side side = SOURCE; side < SIDES; side++) {
            const Run *run = obligations->runs[side];
            for (uint32_t j = 0; j < run->calls.count; j++) {
                const Event *call = run->calls.items[j];
                Term is_given = call->state.escapes[i].escaped;
                for (uint32_t k = 0; k < call->lane_count; k++)
                    if (call->arguments[k].object)
                        is_given =
                            term_or(t, is_given, term_eq(t, call->arguments[k].object, object));
                is_seen = term_or(t, is_seen, term_and(t, call->guard, is_given));
            }
        }
        doubt(obligations->runs[SOURCE], doubts,
              (Approximation){APPROX_UNPAIRED_ALLOCA, is_seen, NULL});
    }
}

static void doubt_escapes(const Obligations *obligations, Approximations *doubts)
{
    Terms *t = obligations->env->t;
    const Run *source = obligations->runs[SOURCE], *target = obligations->runs[TARGET];
    for (uint32_t i = 0; source->calls.count && !adds_ptrtoaddr(target) &&
                         i < obligations->env->objects->hidden.count;
         i++) {
        Term only_one =
            term_xor(t, source->last.escapes[i].escaped, target->last.escapes[i].escaped);
        only_one = term_or(t, only_one,
                           term_xor(t, source->last.escapes[i].escaped_to_write,
                                    target->last.escapes[i].escaped_to_write));
        only_one = term_and(t, only_one, term_and(t, source->returns, target->returns));
        only_one = term_or(t, only_one, escapes_later(source, target, i));
        only_one = term_or(t, only_one, escapes_later(target, source, i));
        doubt(source, doubts, (Approximation){APPROX_ONE_SIDED_ESCAPE, only_one, NULL});
    }
}

/* Nobody sees what a freed object holds, and the callee may not know one that is hidden. */
static void doubt_hidden_freed(const Run *source, Approximations *doubts)
{
    Environment *env = source->env;
    for (uint32_t i = 0; env->objects->may_free && i < env->objects->hidden.count; i++) {
        Term freed_after =
            object_freed_after(env, object_term(env->t, env->objects->hidden.items[i]->number));
        doubt(source, doubts,
              (Approximation){APPROX_PRIVATE_FREED,
                              term_not(env->t, term_is_zero(env->t, freed_after)), NULL});
    }
}

/* An optimizer may replace a call of such a callee, and move accesses past it. A long range differs
 * at an offset of the solver's choice, so there the call being made is enough. */
static void doubt_known_calls(const Obligations *obligations, Approximations *doubts)
{
    const Run *source = obligations->runs[SOURCE];
    for (uint32_t i = 0; i < obligations->list.count; i++) {
        const Obligation *obligation = &obligations->list.items[i];
        if (!obligation->call || !is_known_callee(obligation->call->call))
            continue;
        Term condition = term_roles(source->t, obligation->fails) & ROLE_TARGET_UNDEF
                             ? TERM_TRUE
                             : obligation->fails;
        doubt(source, doubts,
              (Approximation){APPROX_KNOWN_CALLEE, condition, obligation->call->call->name});
    }
}

/* The condition that the other function makes the call directly. If it calls the function nowhere,
 * nothing is known of that, and the condition is true. */
static Term is_made_direct(const Run *other, const Event *indirect, const Global *function)
{
    Terms *t = other->t;
    Term any = TERM_FALSE;
    bool is_plain = false;
    for (uint32_t i = 0; i < other->calls.count; i++) {
        const Event *event = other->calls.items[i];
        const Call *call = event->call->call;
        if (!call->name || strcmp(call->name + 1, function->name) != 0)
            continue;
        is_plain = call->kind == CALLEE_UNKNOWN && call_may_write(call);
        any = term_or(
            t, any,
            term_and(t, event->guard, term_eq(t, event->state.position, indirect->state.position)));
    }
    return is_plain ? any : TERM_TRUE;
}

/* An optimizer that sees which function it is calls that directly. */
static void doubt_indirect_call(const Run *other, const Event *event, Approximations *doubts)
{
    Terms *t = other->t;
    const Objects *objects = other->env->objects;
    const Callee *callee = callee_of(other->env, event->call);
    Term address = event->arguments[event->lane_count - 1].bits;
    if (callee->call_counts[SOURCE] == callee->call_counts[TARGET] &&
        !objects->calls_a_taken_function)
        return;
    for (uint32_t i = 0; i < objects->globals.count; i++) {
        const NamedObject *named = objects->globals.items[i];
        const Global *global = named->globals[named->globals[SOURCE] ? SOURCE : TARGET];
        if (!global->is_function || named->address_bits != term_width(t, address))
            continue;
        Term is_it = term_and(t, event->guard, term_eq(t, address, named->start));
        doubt(other, doubts,
              (Approximation){APPROX_KNOWN_CALLEE,
                              term_and(t, is_it, is_made_direct(other, event, global)),
                              arena_printf(other->arena, "@%s", global->name)});
    }
}

static bool denies_more_memory(const Call *first, const Call *second)
{
    for (Location location = 0; location < LOCATION_COUNT; location++)
        if (first->effects.denied[location] & ~second->effects.denied[location])
            return true;
    return false;
}

/* The callee is the same in both, but is taken to do less where the target promises so. That
 * promise is then the fault to show. */
static void doubt_stronger_calls(const Obligations *obligations, Approximations *doubts)
{
    Terms *t = obligations->env->t;
    const Run *source = obligations->runs[SOURCE], *target = obligations->runs[TARGET];
    for (uint32_t j = 0; j < target->events.count; j++) {
        const Event *theirs = target->events.items[j];
        Term is_kept = theirs->guard;
        for (uint32_t k = 0; k < theirs->conduct.count; k++)
            is_kept = term_and(t, is_kept, term_not(t, theirs->conduct.items[k].is_done));
        for (uint32_t i = 0; i < source->events.count; i++) {
            const Event *ours = source->events.items[i];
            if (!have_same_callee(obligations->env, ours, theirs) ||
                !(denies_more_memory(theirs->call->call, ours->call->call) ||
                  theirs->written.is_blind > ours->written.is_blind))
                continue;
            Term both =
                term_and(t, ours->guard, term_eq(t, ours->state.position, theirs->state.position));
            doubt(source, doubts,
                  (Approximation){APPROX_BYTES_LEFT_ALONE, term_and(t, both, is_kept), NULL});
        }
    }
}

static void doubt_opaque_metadata(const Run *source, Approximations *doubts)
{
    for (uint32_t i = 0; i < source->accesses.count; i++) {
        const Access *access = &source->accesses.items[i];
        Texts opaque = access->metadata->opaque;
        if (opaque.count)
            doubt(source, doubts,
                  (Approximation){APPROX_PROMISE_NOT_USED, access->guard,
                                  arena_strndup(source->arena, opaque.items[0],
                                                strcspn(opaque.items[0], " "))});
    }
}

/* The source is undefined if memory that it says is invariant ever changes, and not just if it has
 * when that load reads it. */
static void doubt_invariant_load(const Obligations *obligations, const Access *load,
                                 Approximations *doubts)
{
    Terms *t = obligations->env->t;
    const Run *source = obligations->runs[SOURCE];
    Term callee_writes = TERM_FALSE, changes = TERM_FALSE;
    for (uint32_t i = 0; i < source->events.count; i++)
        callee_writes =
            term_or(t, callee_writes,
                    term_and(t, source->events.items[i]->guard,
                             reaches(source, &source->events.items[i]->written, load->object)));
    for (Side side = SOURCE; side < SIDES; side++) {
        const Run *run = obligations->runs[side];
        for (const Access *at = run->accesses.items; at < run->accesses.items + run->accesses.count;
             at++)
            if (at->kind == ACCESS_OF_BYTES && !at->metadata->invariant_load)
                changes =
                    term_or(t, changes,
                            term_and(t, at->writes && side == SOURCE ? TERM_TRUE : callee_writes,
                                     accesses_overlap(t, at, load)));
    }
    doubt(source, doubts, (Approximation){APPROX_PROMISE_NOT_USED, changes, "!invariant.load"});
}

/* What is written through such a parameter is dead whoever else writes there, but the comparison of
 * memory only knows that of the write itself. */
static void doubt_dead_writes(const Obligations *obligations, const Run *writer, uint32_t parameter,
                              Approximations *doubts)
{
    Terms *t = obligations->env->t;
    const Run *source = obligations->runs[SOURCE];
    const Attributes *promised =
        attributes_or_none(source->function->parameters[parameter]->attributes);
    if (!promised->dead_on_return && !promised->dead_on_unwind)
        return;
    const Access *first = source->accesses.items, *end = first + source->accesses.count;
    Term shared = TERM_FALSE;
    for (const Access *own = first; own < end; own++) {
        Term is_own = own->writes && own->kind <= ACCESS_IMPLIED
                          ? is_based_on(t, own->based_on, parameter)
                          : TERM_FALSE;
        for (uint32_t i = 0; is_own != TERM_FALSE && i < writer->accesses.count; i++) {
            const Access *other = &writer->accesses.items[i];
            if (!other->writes || other->kind != ACCESS_OF_BYTES ||
                other->based_on == own->based_on)
                continue;
            Term differ =
                term_and(t, is_own, term_not(t, is_based_on(t, other->based_on, parameter)));
            shared = term_or(t, shared, term_and(t, differ, accesses_overlap(t, own, other)));
        }
    }
    doubt(source, doubts,
          (Approximation){APPROX_PROMISE_NOT_USED, shared,
                          promised->dead_on_return ? "dead_on_return" : "dead_on_unwind"});
}

static bool mentions_a_local_address(const Obligations *obligations)
{
    Environment *env = obligations->env;
    TermList terms = {0}, variables = {0};
    VEC_PUSH(env->arena, terms, obligations->excuse);
    for (uint32_t i = 0; i < obligations->list.count; i++)
        VEC_PUSH(env->arena, terms, obligations->list.items[i].fails);
    term_variables(env->t, terms.items, terms.count, ROLE_INPUT, &variables);
    for (uint32_t i = 0; i < variables.count; i++) {
        const NamedObject *named =
            (const NamedObject *)map_get(&env->objects->by_start, variables.items[i]);
        if (named && named->number >= FIRST_LOCAL_OBJECT)
            return true;
    }
    return false;
}

Approximations find_doubts(const Obligations *obligations)
{
    Approximations doubts = {0};
    bool layout_matters = has_locals(obligations->env) && mentions_a_local_address(obligations);
    for (Side side = SOURCE; side < SIDES; side++) {
        const Run *run = obligations->runs[side];
        for (uint32_t i = 0; i < run->approximations.count; i++) {
            const Approximation *approximation = &run->approximations.items[i];
            if (approximation_direction(approximation) != LEFT_TO_INTERPRETER &&
                (approximation->kind != APPROX_ALLOCA_ADDRESS || layout_matters))
                doubt(run, &doubts, *approximation);
        }
        for (uint32_t i = 0; i < run->calls.count; i++)
            if (!run->calls.items[i]->call->call->name)
                doubt_indirect_call(obligations->runs[!side], run->calls.items[i], &doubts);
    }
    doubt_weaker_calls(obligations, &doubts);
    doubt_escapes(obligations, &doubts);
    for (Side side = SOURCE; side < SIDES; side++)
        doubt_dead_arguments(obligations->runs[side], &doubts);
    doubt_pairing(obligations, &doubts);
    doubt_known_calls(obligations, &doubts);
    doubt_stronger_calls(obligations, &doubts);
    const Run *source = obligations->runs[SOURCE];
    doubt_opaque_metadata(source, &doubts);
    doubt_hidden_freed(source, &doubts);
    for (uint32_t i = 0; i < source->function->parameter_count; i++)
        for (Side side = SOURCE; side < SIDES; side++)
            doubt_dead_writes(obligations, obligations->runs[side], i, &doubts);
    for (uint32_t i = 0; i < source->accesses.count; i++)
        if (source->accesses.items[i].metadata->invariant_load && source->accesses.items[i].object)
            doubt_invariant_load(obligations, &source->accesses.items[i], &doubts);
    return doubts;
}
