/* Calls. The world says what a callee does; the attributes say how much of that takes effect. */
#include "interp/calls/world.h"
#include "interp/memory/accesses.h"
#include "interp/memory/bytes.h"

enum { MOST_BYVAL = 4096 };

static uint32_t argument_count(const Value *call)
{
    return call->operand_count - !call->call->name;
}

/* The callee gets a copy, so it sees the bytes and not the pointer. */
static Seen look_at_byval(Machine *m, const Held *held, uint64_t size)
{
    const Cell *pointer = defined_cells(m, held, "a byval argument");
    const Object *object = size ? check_access(m, pointer, size, 1, ACCESS_READ) : NULL;
    Seen seen = {.count = !object ? 0 : size < MOST_BYVAL ? size : MOST_BYVAL};
    for (int look = 0; look < LOOKS; look++) {
        Cell *cells = NEW_ARRAY(m->arena, Cell, seen.count);
        for (uint32_t i = 0; i < seen.count; i++) {
            ConcreteByte byte = read_byte(m, object->contents, pointer->word + i);
            cells[i] = is_read_too_early(m, pointer, i)
                           ? new_poison(m, m->instruction, 8, "it reads what must be written first")
                           : cell_of_byte(&byte, look);
        }
        seen.looks[look] = cells;
    }
    m->fuel -= seen.count;
    return seen;
}

static const Seen *pass_operands(Machine *m, const Value *call, const Held *operands)
{
    Seen *seen = NEW_ARRAY(m->arena, Seen, call->operand_count);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const Attributes *attributes = attributes_of_operand(call, i);
        if (attributes->byval) {
            seen[i] = look_at_byval(m, &operands[i], attributes->byval_size);
            continue;
        }
        Held held = operands[i];
        if (call->flags)
            held = restricted(m, call, held, NULL, call->flags & FLAG_NSZ);
        seen[i] = look_at(m, &held);
    }
    m->fuel -= 4 * (int64_t)call->operand_count + 4;
    return seen;
}

/* One that writes nothing can only capture through its result. A pointer that it returns is the
 * world's to choose. */
static void capture_operands(Machine *m, const Value *call, const Seen *seen)
{
    for (uint32_t i = 0; i < call->operand_count; i++) {
        const Attributes *attributes = attributes_of_operand(call, i);
        uint8_t kept = call_may_write(call->call) ? ~attributes->denied_captures : 0;
        uint8_t returned =
            call->type->lanes && !attributes->returned ? ~attributes->denied_return_captures : 0;
        for (uint32_t lane = 0; passes_pointer(call, i) && lane < seen[i].count; lane++) {
            const Cell *pointer = &seen[i].looks[0][lane];
            mark_escaped(m, pointer, call->type->kind == TYPE_POINTER ? kept : kept | returned);
            m->has_leaked |= pointer->based_on && ((kept | returned) & CAPTURE_PROVENANCE);
        }
    }
}

/* The accesses that the callee may make to an object, but through the operand `except`. */
static int access_to(const Machine *m, const Value *call, const Seen *seen, const Object *object,
                     uint32_t except)
{
    const uint8_t *denied = call->call->effects.denied;
    uint32_t number = object->use.number;
    int known = !is_private(number) || object->escaped_to_write ? ACCESS_ALL
                : object->escaped                               ? ACCESS_READ
                                                                : 0;
    int access = known & ~denied[LOCATION_OTHER];
    if (number == m->world->errno_object && number != NO_OBJECT)
        access |= ACCESS_ALL & ~denied[LOCATION_ERRNO];
    for (uint32_t i = 0; i < call->operand_count; i++) {
        int through = i == except ? 0 : access_through(call, i);
        for (uint32_t lane = 0; through && lane < seen[i].count; lane++) {
            const Cell *pointer = &seen[i].looks[0][lane];
            if (!pointer->poison)
                access |= through & (pointer->object == number  ? ACCESS_ALL
                                     : is_wild(pointer->object) ? known
                                                                : 0);
        }
    }
    return call->call->is_tail && object_is_local(object) ? access & ACCESS_READ : access;
}

/* What the callee initializes or frees is dead before the call. */
static void discard_dead_bytes(Machine *m, const Value *call, const Seen *seen, uint32_t index)
{
    const Attributes *attributes = attributes_of_operand(call, index);
    ByteSpans spans = attributes->initializes;
    if ((!spans.count && call->call->allocator != ALLOCATOR_FREE) || seen[index].looks[0]->poison)
        return;
    Cell pointer = with_owner(m, *seen[index].looks[0], seen[index].looks[0]->word);
    Object *object = find_object(m, pointer.object);
    Cell poison = new_poison(m, call, 8, "the callee promises not to read it");
    ConcreteByte dead = byte_of_cell(&poison);
    if (!spans.count && pointer.word)
        fill_bytes(m, object, object->use.facts.start,
                   object->use.facts.end - object->use.facts.start, &dead);
    bool is_dead = (call_never_unwinds(call->call) || attributes->dead_on_unwind ||
                    (object_is_local(object) && !call->call->is_invoked)) &&
                   !access_to(m, call, seen, object, index);
    for (const ByteSpan *span = spans.items; span < spans.items + spans.count; span++) {
        Cell first = pointer;
        first.word += span->low;
        log_implied_write(m, &first, span->high - span->low);
        if (is_dead)
            fill_bytes(m, object, first.word, span->high - span->low, &dead);
    }
}

/* An optimizer drops a call that only writes to allocas, and does not repeat one that only writes.
 */
static void note_needless_writes(Machine *m, const Value *call, const Seen *seen)
{
    const Effects *effects = &call->call->effects;
    for (uint32_t i = 0; i < call->operand_count; i++)
        for (uint32_t lane = 0; access_through(call, i) && lane < seen[i].count; lane++)
            m->run->approximate |= object_is_local(find_object(m, seen[i].looks[0][lane].object));
    m->run->approximate |=
        m->epoch && effects->denied[LOCATION_ARGUMENTS] == ACCESS_READ &&
        (denied_out_of_sight(effects) & effects->denied[LOCATION_OTHER]) == ACCESS_ALL;
}

static void make_event(Machine *m, const Value *call, const Seen *seen)
{
    const Effects *effects = &call->call->effects;
    TracedCall event = {call, m->run->step_count, seen, {.epoch = m->other_epoch}};
    bool writes_others = !(effects->denied[LOCATION_OTHER] & ACCESS_WRITE);
    if (!m->world->has_own_doubts)
        note_needless_writes(m, call, seen);
    if (m->world->errno_object)
        find_object(m, m->world->errno_object);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        if (call->operands[i]->type->kind != TYPE_POINTER ||
            !(access_through(call, i) & ACCESS_WRITE))
            continue;
        discard_dead_bytes(m, call, seen, i);
        writes_others |= is_wild(seen[i].looks[0]->object);
        m->run->approximate |= attributes_of_operand(call, i)->dead_on_return ||
                               attributes_of_operand(call, i)->dead_on_unwind;
    }
    m->epoch++;
    for (uint32_t i = 0; i < m->variables.count; i++) {
        Object *object = m->variables.items[i];
        int access = access_to(m, call, seen, object, UINT32_MAX);
        bool is_seen = effects->nounwind ? access & ACCESS_READ : access;
        if (is_seen && !object_is_freed(m, object))
            add_to_snapshot(m, &event.memory, object);
        if ((access & ACCESS_WRITE) && !object->out_of_lifetime)
            let_callee_write(m, object);
    }
    if (writes_others)
        m->other_epoch = m->epoch;
    VEC_PUSH(m->arena, m->run->events, event);
}

static bool points_to_constant(Machine *m, const Cell *pointer)
{
    if (pointer->poison || pointer->object == NO_OBJECT || is_wild(pointer->object))
        return false;
    const Object *object = find_object(m, pointer->object);
    return object->use.global && !object->use.facts.writable;
}

/* The deeds that the attributes of the function that is run deny to a callee with this pointer. */
static Deeds denied_by_caller(Machine *m, const Cell *pointer)
{
    const Function *function = m->function;
    Deeds denied = pointer->based_on
                       ? deeds_denied_by_parameter(function->parameters[pointer->based_on - 1])
                       : 0;
    bool is_copy =
        pointer->based_on &&
        attributes_or_none(function->parameters[pointer->based_on - 1]->attributes)->byval;
    if (pointer->object >= FIRST_LOCAL && !is_copy)
        return denied;
    if (function->effects.nofree && !is_new_object(pointer->object))
        denied |= deed_bit(DEED_FREES_ARGUMENT);
    Deeds by_location =
        deeds_denied_by_location(function, pointer->based_on ? LOCATION_ARGUMENTS : LOCATION_OTHER);
    if ((by_location & deed_bit(DEED_READS_ARGUMENT)) && points_to_constant(m, pointer))
        by_location &= ~deed_bit(DEED_READS_ARGUMENT);
    return denied | by_location;
}

static void judge_deeds(Machine *m, const Value *call, const Seen *seen, const Response *response)
{
    for (uint32_t slot = 0; response->deeds && slot <= call->operand_count; slot++) {
        Deeds inherited = slot == call->operand_count ? deeds_denied_within(m->function) : 0;
        for (uint32_t lane = 0;
             slot < call->operand_count && passes_pointer(call, slot) && lane < seen[slot].count;
             lane++)
            inherited |= denied_by_caller(m, &seen[slot].looks[0][lane]);
        Deeds own = response->deeds[slot] & denied_deeds(call, slot);
        Deeds broken = own ? own : response->shown_deeds[slot] & inherited;
        if (broken)
            ub(m,
               arena_printf(m->arena, "the callee %s, which the %s attributes rule out",
                            deed_words((Deed)__builtin_ctzll(broken)),
                            own ? "call's" : "function's"),
               NULL);
    }
}

/* The callee has filled the object that it makes. */
static void take_new_object(Machine *m, const Value *call, const Cell *pointer)
{
    if (!is_new_object(pointer->object) || map_get(&m->object_index, pointer->object + 1))
        return;
    Object *object = find_object(m, pointer->object);
    const ObjectFacts *facts = &object->use.facts;
    let_callee_write(m, object);
    if (call->call->allocator == ALLOCATOR_CALLOC && pointer->word)
        fill_bytes(m, object, facts->start, facts->end - facts->start,
                   &(ConcreteByte){.object = ANY_OBJECT});
}

static void end_call(Machine *m, const Call *call, const Response *response)
{
    const Effects *effects = &call->effects, *own = &m->function->effects;
    if (response->ub && !effects->speculatable)
        ub(m, "the callee is undefined on these arguments", NULL);
    else if (response->ending == ENDING_RETURNS && effects->noreturn)
        ub(m, "noreturn, but the callee returns", NULL);
    else if (response->ending == ENDING_UNWINDS && (effects->nounwind || own->nounwind))
        ub(m, "nounwind, but the callee unwinds", NULL);
    else if (response->ending == ENDING_NEVER_RETURNS &&
             (effects->willreturn || own->willreturn ||
              (effects->mustprogress && !call_may_write(call))))
        ub(m, "willreturn, but the callee never returns", NULL);
    else if (response->ending == ENDING_UNWINDS)
        stop_run(m, STOP_UNWOUND, "the callee unwinds");
    else if (response->ending == ENDING_NEVER_RETURNS)
        stop_run(m, STOP_NEVER_RETURNS, "the callee never returns");
}

/* The poison that the call's flags make of an operand, and that a mathematical function spreads. */
static const Poison *poison_from_operands(Machine *m, const Value *call, const Seen *seen,
                                          uint32_t lane)
{
    for (uint32_t i = 0; i < argument_count(call); i++) {
        const Type *type = seen[i].type;
        if (!type || (type->lanes != call->type->lanes && type->lanes != 1))
            continue;
        const Cell *cell = &seen[i].looks[0][type->lanes > 1 ? lane : 0];
        Cell flagged =
            apply_float_flags(m, call, call->flags & ~FLAG_NSZ, type_scalar(type), *cell);
        bool is_limited =
            (call->flags & (FLAG_NNAN | FLAG_NINF)) && type_scalar(type)->kind == TYPE_FLOAT;
        if (flagged.poison && (is_limited || call->call->kind == CALLEE_INEXACT))
            return flagged.poison;
    }
    return NULL;
}

static Held with_result_flags(Machine *m, const Value *call, Held held)
{
    uint32_t flags = call->flags & ~(call->nsz_only_on_operands ? FLAG_NSZ : 0);
    return flags ? restricted(m, call, held, NULL, flags) : held;
}

static Held result_of(Machine *m, const Value *call, const Seen *seen, const Datum *result,
                      Cell *out)
{
    for (uint32_t i = 0; i < call->type->lanes; i++) {
        uint32_t width = type_lane(call->type, i)->bits;
        out[i] = result ? cell_from_datum(m->arena, &result[i], width, call)
                        : cell_from_u64(m->arena, width, 0);
        if (type_lane(call->type, i)->kind != TYPE_POINTER)
            out[i].object = NO_OBJECT;
        take_new_object(m, call, &out[i]);
        out[i] = perturbed_cell(m, call, type_lane(call->type, i), out[i]);
        const Poison *poison = poison_from_operands(m, call, seen, i);
        if (poison)
            out[i] = cell_poison(m->arena, width, poison);
    }
    Held held = held_with_undef(m, call->type,
                                arena_copy(m->arena, out, call->type->lanes * sizeof *out), call);
    return with_result_flags(m, call, held);
}

static Held returned_operand(Machine *m, const Value *call, const Seen *seen, Held held, Cell *out)
{
    for (uint32_t i = 0; call->flags && i < call->type->lanes; i++)
        if (poison_from_operands(m, call, seen, i))
            return result_of(m, call, seen, NULL, out);
    return with_result_flags(m, call, held);
}

Held perform_call(Machine *m, const Value *call, const Held *operands, Cell *out)
{
    const Call *callee = call->call;
    if (callee->string_function && perform_string_function(m, call, operands, out))
        return (Held){.type = call->type, .cells = out};
    m->run->approximate |= call->metadata != NULL;
    if (!m->world->has_own_doubts)
        m->run->approximate |=
            callee->kind != CALLEE_UNKNOWN || attributes_or_none(call->attributes)->noalias;
    if (!callee->name) {
        const Cell *pointer = defined_cells(m, &operands[call->operand_count - 1], "the callee");
        if (!pointer->word && !null_is_allowed(m))
            ub(m, "the callee is null", NULL);
    }
    const Seen *seen = pass_operands(m, call, operands);
    if (m->world->run_callee && !stopped(m)) {
        Cell *result = NEW_ARRAY(m->arena, Cell, call->type->lanes + 1);
        m->changes++;
        m->world->run_callee(m->world->self, m, call, seen, result);
        return held_with_undef(m, call->type, result, call);
    }
    Response response = {0};
    if (!stopped(m)) {
        if (call_may_write(callee))
            make_event(m, call, seen);
        capture_operands(m, call, seen);
        m->changes++;
        uint32_t occurrence = m->occurrences[call->id]++;
        response = m->world->call ? m->world->call(m->world->self, m->function, call, occurrence)
                                  : invent_response(m->world, m->arena, call, seen,
                                                    call_may_write(callee) ? m->epoch : 0);
        m->frees += response.frees;
        judge_deeds(m, call, seen, &response);
        end_call(m, callee, &response);
    }
    for (uint32_t i = 0; i < argument_count(call); i++)
        if (attributes_of_operand(call, i)->returned)
            return returned_operand(m, call, seen, held_as(m, operands[i], call->type), out);
    return result_of(m, call, seen, response.result, out);
}
