/* What a callee gets: its arguments, and the memory that it can reach. */
#include "semantics/calls/calls.h"

enum { MOST_BYVAL = 4096 };

typedef VEC(Lane) Lanes;

/* The callee gets a copy, so it sees the bytes and not the pointer. */
static void pass_byval(Run *run, const Type *type, Lane pointer, uint64_t size, Lanes *passed)
{
    if (size > MOST_BYVAL)
        refuse_run(run, "a byval argument of more than 4096 bytes is not modelled");
    if (!size || run_stopped(run))
        return;
    Place place = checked_place(run, type, pointer, byte_count(run, type, size), 1, ACCESS_READ);
    const Byte *bytes = load_bytes(run, place, size);
    let_see(run, place.object);
    for (uint64_t i = 0; i < size; i++) {
        /* A stored undef is taken for a number, whose provenance a byte that is unwritten lacks. */
        if (run->side == SOURCE && bytes[i].lane.object && !run->env->outside_may_be_undef &&
            (term_roles(run->t, bytes[i].lane.bits) & ROLE_SOURCE_UNDEF))
            approximate_if(run, TERM_TRUE, APPROX_UNINITIALIZED_STORE, NULL);
        VEC_PUSH(run->arena, *passed, *resample(run, (Lane[]){byte_as_lane(run, bytes[i])}, 1));
    }
}

/* What a callee can only write need not agree beforehand: the bytes that it leaves alone are
 * compared later. One that unwinds shows them at once, though. */
static bool writes_blindly(const Value *call, int access)
{
    return access == ACCESS_WRITE && call->call->effects.nounwind;
}

static void add_reach(Run *run, Event *event, Term object, int access)
{
    if (access == ACCESS_WRITE && event->written.spares_locals)
        approximate_if(run, object_is_local(run->t, object), APPROX_PROMISE_NOT_USED, "tail");
    if (writes_blindly(event->call, access))
        event->written.is_blind = true;
    else if (access)
        VEC_PUSH(run->arena, event->reach.through, object);
    if (access & ACCESS_WRITE)
        VEC_PUSH(run->arena, event->written.through, object);
}

static void pass_pointer(Run *run, Event *event, uint32_t index, Lane pointer, TermList *returnable)
{
    const Value *call = event->call;
    const Attributes *attributes = attributes_of_operand(call, index);
    int access = access_through(call, index);
    if (call->call->kind == CALLEE_VOLATILE && access == ACCESS_READ && call->type->lanes &&
        run->env->objects->has_plain_access &&
        !environment_assumes(run->env, ASSUME_VOLATILE_LOAD_READS))
        access = ACCESS_ALL;
    uint8_t kept = call_may_write(call->call) ? CAPTURE_ALL & ~attributes->denied_captures : 0;
    uint8_t returned = call->type->lanes && !attributes->returned
                           ? CAPTURE_ALL & ~attributes->denied_return_captures
                           : 0;
    if (access)
        note_vague_pointer(run, pointer);
    pointer = at_rest(run, pointer);
    /* A callee that may keep its address can tell a local from anything that is not one. */
    if (!(kept & CAPTURE_ADDRESS) || run->side == TARGET || run->env->objects->has_locals[TARGET])
        expose(run, pointer);
    Capture *capture = note_capture(run, pointer, kept | returned, 0);
    if (capture && !(type_holds_pointer(call->type) && (returned & CAPTURE_PROVENANCE)))
        capture->in_result = returned & attributes->denied_captures;
    if (call->type->kind != TYPE_POINTER)
        kept |= returned;
    else if (returned & CAPTURE_PROVENANCE)
        VEC_PUSH(run->arena, *returnable, pointer.object);
    let_escape(run, pointer, kept);
    if (access & ACCESS_READ)
        let_see(run, pointer.object);
    add_reach(run, event, pointer.object, access);
}

/* Can the callee read the object but through this operand? */
static Term is_read_otherwise(Run *run, const Event *event, Operands operands, uint32_t index,
                              Term object)
{
    const Value *call = event->call;
    ModRef otherwise = {.others = event->reach.others, .escapes = event->reach.escapes};
    for (uint32_t i = 0; i < call->operand_count; i++)
        for (uint32_t j = 0;
             i != index && access_through(call, i) && j < call->operands[i]->type->lanes; j++)
            if (operands[i][j].object)
                VEC_PUSH(run->arena, otherwise.through, at_rest(run, operands[i][j]).object);
    return reaches(run, &otherwise, object);
}

/* What the callee initializes or frees is dead before the call, which poison in it says. One that
 * unwinds may not have got that far. */
static void discard_dead_bytes(Run *run, const Event *event, Operands operands, uint32_t index)
{
    Terms *t = run->t;
    const Value *call = event->call;
    const Attributes *attributes = attributes_of_operand(call, index);
    ByteSpans spans = attributes->initializes;
    if (!spans.count && call->call->allocator != ALLOCATOR_FREE)
        return;
    Lane pointer = resolved(run, at_rest(run, operands[index][0]));
    uint32_t width = term_width(t, pointer.bits);
    Byte poison = plain_byte(run, term_unsigned(t, 8, 0), TERM_TRUE);
    Place place = {pointer.object, 0, 1, pointer.based_on};
    Term is_valid = term_not(t, term_or(t, pointer.poison, term_is_zero(t, pointer.bits)));
    if (!spans.count) {
        Extent extent = object_extent(run->env, pointer.object, width);
        place.address = extent.start;
        fill_if(run, is_valid, place, term_sub(t, extent.end, extent.start), poison);
        return;
    }
    bool is_sure = call_never_unwinds(call->call) || attributes->dead_on_unwind;
    Term is_unseen = call->call->is_invoked ? TERM_FALSE : object_is_local(t, pointer.object);
    Term is_dead =
        term_and(t, is_sure ? TERM_TRUE : is_unseen,
                 term_not(t, is_read_otherwise(run, event, operands, index, pointer.object)));
    for (const ByteSpan *span = spans.items; span < spans.items + spans.count; span++) {
        Term length = term_unsigned(t, width, (uint64_t)span->high - (uint64_t)span->low);
        place.address = term_add(t, pointer.bits, term_signed(t, width, span->low));
        fill_if(run, term_and(t, term_not(t, pointer.poison), is_dead), place, length, poison);
        note_access(run, ACCESS_IMPLIED, place, length, true);
    }
}

static Lane as_callee(Run *run, const Type *type, Lane pointer)
{
    pointer = well_defined(run, pointer);
    if (!null_is_valid(run, type))
        ub_if(run, term_is_zero(run->t, pointer.bits));
    pointer.object = 0;
    return pointer;
}

/* What this call captures is reached through its argument, and so under that one's attributes. */
TermList pass_operands(Run *run, Event *event, Operands operands)
{
    const Value *call = event->call;
    const uint8_t *denied = call->call->effects.denied;
    int access = ACCESS_ALL & ~denied[LOCATION_OTHER];
    bool is_blind = writes_blindly(call, access);
    event->reach = (ModRef){.others = access && !is_blind, .escapes = run->state.escapes};
    event->written =
        (ModRef){.others = access & ACCESS_WRITE,
                 .escapes = run->state.escapes,
                 .writes = true,
                 .is_blind = is_blind,
                 .spares_locals = call->call->is_tail &&
                                  (callee_of(run->env, call)->denied_by_all[call->operand_count] &
                                   deed_bit(DEED_USES_LOCALS)),
                 .is_known = is_known_callee(call->call)};
    if (~denied[LOCATION_ERRNO] & denied[LOCATION_OTHER])
        add_reach(run, event, errno_object(run->env), ACCESS_ALL & ~denied[LOCATION_ERRNO]);
    Lanes passed = {0};
    TermList returnable = {0};
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const Type *type = call->operands[i]->type;
        const Attributes *attributes = attributes_of_operand(call, i);
        if (attributes->byval)
            pass_byval(run, type, operands[i][0], attributes->byval_size, &passed);
        for (uint32_t j = 0; !attributes->byval && j < type->lanes; j++) {
            Lane lane =
                with_float_flags(run, call->flags & FLAG_NSZ, type_lane(type, j), operands[i][j]);
            if (lane.object && passes_pointer(call, i))
                pass_pointer(run, event, i, lane, &returnable);
            else if (lane.object)
                lane = as_callee(run, type, lane);
            VEC_PUSH(run->arena, passed, lane);
        }
    }
    for (uint32_t i = 0; i < call->operand_count; i++)
        if (call->operands[i]->type->kind == TYPE_POINTER &&
            (access_through(call, i) & ACCESS_WRITE))
            discard_dead_bytes(run, event, operands, i);
    event->arguments = passed.items;
    event->lane_count = passed.count;
    event->state = run->state;
    event->access_count = run->accesses.count;
    return returnable;
}
