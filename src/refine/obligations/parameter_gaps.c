/* What the target's parameters and result promise of a whole execution. */
#include "ir/analysis/uses.h"
#include "ir/same.h"
#include "refine/obligations/contract.h"
#include "refine/obligations/gaps.h"
#include "semantics/state/operations.h"

enum { MOST_PAIRED = 512 };

static const Attributes *promised(const Run *run, uint32_t parameter)
{
    return attributes_or_none(run->function->parameters[parameter]->attributes);
}

/* A pointer that is stored in a local which nobody else sees keeps its origin, and is not captured.
 */
static Term gets_out(const Run *run, const Capture *capture)
{
    Terms *t = run->t;
    const Objects *objects = run->env->objects;
    Term out = term_and(t, capture->guard, term_not(t, capture->pointer.poison));
    if (capture->by->opcode != OP_LOAD && capture->by->opcode != OP_PTRTOADDR &&
        !run->function->null_pointer_is_valid)
        out = term_and(t, out, term_not(t, term_is_zero(t, capture->pointer.bits)));
    for (uint32_t i = 0; capture->holder && i < objects->hidden.count; i++)
        if (objects->hidden.items[i]->start && !run->is_exposed[i])
            out = term_and(
                t, out,
                term_ne(t, capture->holder, object_term(t, objects->hidden.items[i]->number)));
    return out;
}

/* From then on, any pointer of unknown origin may be based on the parameter. */
static Term leaks(const Run *run, uint32_t parameter)
{
    Term any = TERM_FALSE;
    for (const Capture *at = run->captures.items; at < run->captures.items + run->captures.count;
         at++)
        if ((at->components & CAPTURE_PROVENANCE) && at->by->opcode != OP_RET)
            any = term_or(run->t, any,
                          term_and(run->t, gets_out(run, at),
                                   is_based_on(run->t, at->pointer.based_on, parameter)));
    return any;
}

/* What callees keep is a part of their conduct. With `outflows`, an address that only steers the
 * function is no capture: optimizers add such tests to functions that promise none. */
static Term breaks_captures(const Run *run, uint32_t parameter, const bool *outflows)
{
    Terms *t = run->t;
    const Attributes *attributes = promised(run, parameter);
    Term any = TERM_FALSE;
    for (const Capture *at = run->captures.items; at < run->captures.items + run->captures.count;
         at++) {
        uint8_t denied = at->by->opcode == OP_RET ? attributes->denied_return_captures
                                                  : attributes->denied_captures;
        bool only_steers = outflows && at->by->type->lanes && !outflows[at->by->id];
        uint8_t components = at->by->opcode == OP_CALL ? at->in_result : at->components;
        if ((components & denied) && !only_steers)
            any = term_or(
                t, any,
                term_and(t, gets_out(run, at), is_based_on(t, at->pointer.based_on, parameter)));
    }
    return any;
}

/* Leaves out the stores to a local: that others see it is only a guess, by any path. */
static Run without_local_captures(const Run *run)
{
    Run view = *run;
    view.captures.items =
        arena_copy(run->arena, run->captures.items, run->captures.count * sizeof(Capture));
    for (Capture *at = view.captures.items; at < view.captures.items + view.captures.count; at++)
        if (at->holder)
            at->guard =
                term_and(run->t, at->guard, term_not(run->t, object_is_local(run->t, at->holder)));
    return view;
}

/* A callee may hand the parameter back. Where that is poison in the source alone, it is captured
 * only by the target. */
static Term may_return_as_poison(const Run *source, const Function *target, uint32_t parameter)
{
    Term any = TERM_FALSE;
    for (const Capture *at = source->captures.items;
         at < source->captures.items + source->captures.count; at++) {
        if (at->by->opcode != OP_CALL || !may_poison_more(at->by->attributes, NULL))
            continue;
        FOR_EACH_INSTRUCTION (target, call)
            if (same_operation(at->by, call) &&
                may_poison_more(at->by->attributes, call->attributes))
                any = term_or(source->t, any,
                              term_and(source->t, at->guard,
                                       is_based_on(source->t, at->pointer.based_on, parameter)));
    }
    return any;
}

static void find_capture_gap(GapSearch *search, uint32_t parameter)
{
    Terms *t = search->t;
    const Attributes *ours = promised(search->source, parameter),
                     *theirs = promised(search->target, parameter);
    if (!(theirs->denied_captures | theirs->denied_return_captures) ||
        !search->target->captures.count)
        return;
    bool is_new = (theirs->denied_captures & ~ours->denied_captures) ||
                  (theirs->denied_return_captures & ~ours->denied_return_captures);
    Term broken = breaks_captures(
        search->target, parameter,
        is_new ? NULL : find_outflows(search->env->arena, search->target->function));
    if (!is_new && broken != TERM_FALSE)
        broken = term_and(t, broken, term_not(t, breaks_captures(search->source, parameter, NULL)));
    broken = term_or(t, broken,
                     may_return_as_poison(search->source, search->target->function, parameter));
    add_gap(search, broken, APPROX_ADDED_PROMISE, "captures");
    if (is_new || !has_locals(search->env))
        return;
    Run source = without_local_captures(search->source),
        target = without_local_captures(search->target);
    broken =
        breaks_captures(&target, parameter, find_outflows(search->env->arena, target.function));
    add_gap(search, term_and(t, broken, term_not(t, breaks_captures(&source, parameter, NULL))),
            APPROX_ADDED_PROMISE, "captures");
}

static Term passes(const Run *run, const Event *call, uint32_t parameter)
{
    Term any = TERM_FALSE;
    for (uint32_t i = 0; i < call->lane_count; i++)
        any = term_or(run->t, any, is_based_on(run->t, call->arguments[i].based_on, parameter));
    return term_and(run->t, call->guard, any);
}

static void find_initializes_gap(GapSearch *search, uint32_t parameter)
{
    Terms *t = search->t;
    const Run *target = search->target;
    ByteSpans spans = promised(target, parameter)->initializes;
    Lane pointer = target->parameters[parameter];
    if (!spans.count)
        return;
    Term is_any, address = any_address(search, pointer.bits, pointer.bits, &is_any);
    Term origin = term_unsigned(t, BASED_ON_BITS, parameter + 1);
    Term within =
        term_and(t, term_not(t, pointer.poison), is_within_spans(t, spans, pointer.bits, address));
    Term skipped =
        term_and(t, within, term_not(t, is_written(target, pointer.object, address, origin)));
    if (spans_are_within(spans, promised(search->source, parameter)->initializes)) {
        add_gap(search,
                term_and(t, skipped, is_written(search->source, pointer.object, address, origin)),
                APPROX_ADDED_PROMISE, "initializes");
        return;
    }
    add_gap(search, term_and(t, skipped, target->returns), APPROX_ADDED_PROMISE, "initializes");
    Run so_far = *target;
    for (uint32_t i = 0; i < target->calls.count; i++) {
        const Event *call = target->calls.items[i];
        so_far.accesses.count = call->access_count;
        Term is_early =
            term_and(t, within, term_not(t, is_written(&so_far, pointer.object, address, origin)));
        add_gap(search, term_and(t, passes(target, call, parameter), is_early),
                APPROX_UNTRACKED_PROMISE, "initializes");
    }
}

static void find_dead_gap(GapSearch *search, uint32_t parameter)
{
    Terms *t = search->t;
    const Run *target = search->target;
    const Attributes *ours = promised(search->source, parameter),
                     *theirs = promised(target, parameter);
    if (ours->dead_on_return ||
        (!theirs->dead_on_return && theirs->dead_on_unwind <= ours->dead_on_unwind))
        return;
    const char *subject = theirs->dead_on_return ? "dead_on_return" : "dead_on_unwind";
    Term ends = theirs->dead_on_return ? TERM_TRUE : TERM_FALSE;
    for (uint32_t i = 0; i < target->calls.count; i++)
        ends = term_or(t, ends,
                       term_and(t, target->calls.items[i]->guard, target->calls.items[i]->unwinds));
    for (const Access *at = target->accesses.items;
         at < target->accesses.items + target->accesses.count; at++)
        if (at->writes)
            add_gap(
                search,
                term_and(t, term_and(t, ends, at->guard), is_based_on(t, at->based_on, parameter)),
                APPROX_ADDED_PROMISE, subject);
    for (uint32_t i = 0; i < target->events.count; i++)
        add_gap(search, term_and(t, ends, passes(target, target->events.items[i], parameter)),
                APPROX_UNTRACKED_PROMISE, subject);
}

/* What the source writes through another pointer lives on, so the target cannot use this one. */
static void find_misdirected_writes(GapSearch *search, uint32_t parameter)
{
    Terms *t = search->t;
    const Run *source = search->source, *target = search->target;
    const Attributes *theirs = promised(target, parameter);
    Term origin = term_unsigned(t, BASED_ON_BITS, parameter + 1);
    for (const Access *at = target->accesses.items;
         (theirs->dead_on_return || theirs->dead_on_unwind) &&
         !promised(source, parameter)->noalias &&
         at < target->accesses.items + target->accesses.count;
         at++) {
        if (!at->writes || is_based_on(t, at->based_on, parameter) == TERM_FALSE)
            continue;
        Term within, address = any_address(search, at->address, at->size, &within);
        Term by_other = term_and(t, is_written(source, at->object, address, 0),
                                 term_not(t, is_written(source, at->object, address, origin)));
        add_gap(search,
                term_and(t, term_and(t, at->guard, is_based_on(t, at->based_on, parameter)),
                         term_and(t, within, by_other)),
                APPROX_ADDED_PROMISE, theirs->dead_on_return ? "dead_on_return" : "dead_on_unwind");
    }
}

static void find_noalias_gap(GapSearch *search, uint32_t parameter)
{
    Terms *t = search->t;
    const Run *target = search->target;
    if (promised(target, parameter)->noalias <= promised(search->source, parameter)->noalias)
        return;
    const Access *first = target->accesses.items, *end = first + target->accesses.count;
    Term is_used = TERM_FALSE;
    for (const Access *a = first; a < end; a++) {
        Term is_own =
            a->kind <= ACCESS_IMPLIED ? is_based_on(t, a->based_on, parameter) : TERM_FALSE;
        is_used = term_or(t, is_used, term_and(t, a->guard, is_own));
        for (const Access *b = first; is_own != TERM_FALSE && end - first <= MOST_PAIRED && b < end;
             b++)
            if (b->kind == ACCESS_OF_BYTES && (a->writes || b->writes))
                add_gap(search,
                        term_and(t,
                                 term_and(t, is_own,
                                          term_not(t, is_based_on(t, b->based_on, parameter))),
                                 accesses_overlap(t, a, b)),
                        APPROX_ADDED_PROMISE, "noalias");
    }
    Term is_unseen = end - first > MOST_PAIRED ? TERM_TRUE : TERM_FALSE;
    for (uint32_t i = 0; i < target->calls.count; i++) {
        const Event *call = target->calls.items[i];
        is_used = term_or(t, is_used, passes(target, call, parameter));
        if (denied_everywhere(&call->call->call->effects) != ACCESS_ALL)
            is_unseen = term_or(t, is_unseen, call->guard);
    }
    add_gap(search, term_and(t, is_used, is_unseen), APPROX_UNTRACKED_PROMISE, "noalias");
}

static void find_result_gap(GapSearch *search)
{
    Terms *t = search->t;
    const Run *target = search->target;
    if (!target->result || target->function->result_attributes.noalias <=
                               search->source->function->result_attributes.noalias)
        return;
    Lane result = target->result[0];
    ModRef escaped = {.others = true, .escapes = target->last.escapes};
    Term is_fresh = term_and(t, object_is_new(t, result.object),
                             term_not(t, reaches(target, &escaped, result.object)));
    is_fresh = term_or(t, is_fresh, term_or(t, result.poison, term_is_zero(t, result.bits)));
    add_gap(search, term_and(t, target->returns, term_not(t, is_fresh)), APPROX_ADDED_PROMISE,
            "a noalias result");
}

/* Is no result computed from what a call or a load gives, nor from what may cross a cut? */
static bool has_own_result(Arena *arena, const Run *run)
{
    bool *is_seen = NEW_ARRAY(arena, bool, run->function->value_count);
    VEC(const Value *) work = {0};
    FOR_EACH_INSTRUCTION (run->function, instruction)
        if (instruction->opcode == OP_RET)
            VEC_PUSH(arena, work, instruction);
    while (work.count) {
        const Value *value = work.items[--work.count];
        if (value->kind != VALUE_INSTRUCTION || is_seen[value->id])
            continue;
        is_seen[value->id] = true;
        bool is_given = value->opcode == OP_CALL || opcode_has(value->opcode, TRAIT_READS) ||
                        (run->plan.is_partial && value->opcode != OP_RET);
        bool is_followed = !is_given;
        for (uint32_t i = 0; i < value->operand_count; i++) {
            if (is_given && !attributes_of_operand(value, i)->returned)
                continue;
            is_followed = true;
            VEC_PUSH(arena, work, value->operands[i]);
        }
        if (!is_followed)
            return false;
    }
    return true;
}

/* Both functions get one answer from a callee, and one state at a cut, though the target's may be
 * more defined. Its result then refines the source's, but is no longer an argument that is poison
 * or undef. */
static void find_returned_gap(GapSearch *search, uint32_t parameter)
{
    Terms *t = search->t;
    const Run *target = search->target;
    if (!promised(target, parameter)->returned || promised(target, parameter)->noundef ||
        !target->result || has_own_result(search->env->arena, target))
        return;
    Term is_vague = TERM_FALSE;
    for (uint32_t i = 0; i < target->function->parameters[parameter]->type->lanes; i++) {
        const Argument *argument = &search->env->arguments[parameter][i];
        is_vague = term_or(t, is_vague, term_or(t, argument->lane.poison, argument->is_undef));
    }
    Term shares = target->plan.is_partial ? TERM_TRUE : TERM_FALSE;
    for (uint32_t i = 0; i < target->calls.count; i++)
        shares = term_or(t, shares, target->calls.items[i]->guard);
    add_gap(search, term_and(t, term_and(t, target->returns, shares), is_vague),
            APPROX_REFINED_RESULT, "returned");
}

static Term exposes(const Run *run, Term object)
{
    Term any = TERM_FALSE;
    for (const Capture *at = run->captures.items; at < run->captures.items + run->captures.count;
         at++)
        if (at->by->opcode == OP_PTRTOINT)
            any = term_or(run->t, any,
                          term_and(run->t, at->guard, term_eq(run->t, at->pointer.object, object)));
    return any;
}

/* Whoever gets the source's integer may make a pointer of it again. */
static void find_exposure_gaps(GapSearch *search)
{
    Terms *t = search->t;
    const Run *target = search->target;
    const bool *outflows = NULL;
    for (const Capture *at = target->captures.items;
         at < target->captures.items + target->captures.count; at++) {
        if (at->by->opcode != OP_PTRTOADDR)
            continue;
        outflows = outflows ? outflows : find_outflows(search->env->arena, target->function);
        Term is_lost = term_and(t, exposes(search->source, at->pointer.object),
                                term_not(t, exposes(target, at->pointer.object)));
        if (outflows[at->by->id])
            add_gap(search, term_and(t, gets_out(target, at), is_lost), APPROX_LOST_EXPOSURE, NULL);
    }
}

void find_parameter_gaps(GapSearch *search)
{
    const Function *source = search->source->function, *target = search->target->function;
    for (uint32_t i = 0; i < target->parameter_count; i++) {
        find_returned_gap(search, i);
        if (!type_holds_pointer(target->parameters[i]->type))
            continue;
        const char *limit = limit_added_to(source, target, i);
        /* What a pointer in an aggregate leads to is not the memory of an argument. */
        bool is_followed = !search->target->plan.is_partial && i + 1 < BASED_ON_UNKNOWN &&
                           target->parameters[i]->type->kind <= TYPE_VECTOR;
        if (limit)
            add_gap(search, is_followed ? leaks(search->target, i) : TERM_TRUE,
                    APPROX_UNTRACKED_PROMISE, limit);
        find_capture_gap(search, i);
        find_initializes_gap(search, i);
        find_dead_gap(search, i);
        find_misdirected_writes(search, i);
        find_noalias_gap(search, i);
    }
    if (search->target->plan.is_partial && adds_limit_by_location(source, target))
        add_gap(search, TERM_TRUE, APPROX_UNTRACKED_PROMISE, "a memory attribute");
    find_result_gap(search);
    find_exposure_gaps(search);
}
