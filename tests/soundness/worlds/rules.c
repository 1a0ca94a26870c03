/* What the attributes of a call, and of the function that makes it, forbid a callee to do. */
#include "interp/memory/accesses.h"
#include "interp/memory/bytes.h"
#include "tests/soundness/worlds/callee.h"

static const Attributes *of_operand(const Frame *frame, Handle pointer)
{
    return pointer.operand == NO_OPERAND ? attributes_or_none(NULL)
                                         : attributes_of_operand(frame->call, pointer.operand);
}

static const Attributes *of_parameter(const Frame *frame, Handle pointer)
{
    uint32_t origin = pointer.cell.based_on;
    return attributes_or_none(origin ? frame->m->function->parameters[origin - 1]->attributes
                                     : NULL);
}

bool allowed_unless(Frame *frame, bool is_denied, const char *why)
{
    if (is_denied)
        ub(frame->m, why, NULL);
    return !is_denied;
}

bool may_use_hidden(Frame *frame, Location location, int access)
{
    int denied = frame->effects->denied[location] | frame->m->function->effects.denied[location];
    return allowed_unless(frame, denied & access, "the callee uses memory that is out of sight");
}

uint8_t denied_captures(const Frame *frame, Handle pointer)
{
    return of_operand(frame, pointer)->denied_captures |
           of_parameter(frame, pointer)->denied_captures;
}

bool may_keep(Frame *frame, Handle pointer, uint8_t components)
{
    return allowed_unless(frame, denied_captures(frame, pointer) & components,
                          "the callee captures a pointer");
}

/* memory(...) lets a callee read the constants that it knows by itself. */
static int denied_by_call(const Frame *frame, Handle pointer, const Object *object)
{
    const uint8_t *denied = frame->effects->denied;
    if (frame->call->call->is_tail && object_is_local(object))
        return ACCESS_ALL;
    int by_caller = pointer.cell.based_on && !object->use.facts.writable
                        ? frame->m->function->effects.denied[LOCATION_ARGUMENTS]
                        : 0;
    if (pointer.operand != NO_OPERAND)
        return by_caller | denied[LOCATION_ARGUMENTS] | of_operand(frame, pointer)->denied_access;
    if (!object->use.facts.writable && !pointer.cell.based_on)
        return 0;
    bool is_errno = object->use.number == frame->world->world.errno_object;
    return by_caller | (denied[LOCATION_OTHER] & (is_errno ? denied[LOCATION_ERRNO] : ACCESS_ALL));
}

static bool overlap(const Touch *a, const Touch *b)
{
    const Cell *x = &a->through.cell, *y = &b->through.cell;
    return x->object == y->object && x->word < y->word + b->size && y->word < x->word + a->size;
}

static bool breaks_noalias(const Frame *frame, const Touch *now)
{
    for (const Touch *at = frame->touches; at < frame->touches + frame->touch_count; at++)
        if (overlap(at, now) && (at->writes || now->writes) &&
            at->through.operand != now->through.operand &&
            (of_operand(frame, at->through)->noalias || of_operand(frame, now->through)->noalias))
            return true;
    return false;
}

static bool has_written(const Frame *frame, int operand, uint64_t address)
{
    for (const Touch *at = frame->touches; at < frame->touches + frame->touch_count; at++)
        if (at->writes && at->through.operand == operand &&
            address - at->through.cell.word < at->size)
            return true;
    return false;
}

/* As in the prover, a function that only writes has no callee that reads, even what was written. */
static bool is_read_before_written(Frame *frame, Handle pointer, uint64_t size)
{
    ByteSpans spans = of_operand(frame, pointer)->initializes;
    for (uint64_t i = 0; i < size; i++) {
        if ((denied_through(frame->m, &pointer.cell, ACCESS_READ) & ACCESS_READ) ||
            (is_read_too_early(frame->m, &pointer.cell, i) &&
             (pointer.operand == NO_OPERAND ||
              !has_written(frame, pointer.operand, pointer.cell.word + i))))
            return true;
        for (const ByteSpan *span = spans.items; span < spans.items + spans.count; span++) {
            uint64_t address = pointer.cell.word + i;
            int64_t offset = (int64_t)(address - frame->operands[pointer.operand].looks[0]->word);
            if (span->low <= offset && offset < span->high &&
                !has_written(frame, pointer.operand, address))
                return true;
        }
    }
    return false;
}

/* No attribute speaks of what a callee does to an object that it has made itself. */
static bool is_own(const Frame *frame, Handle pointer)
{
    return frame->holds_new && pointer.cell.object == frame->held.cell.object;
}

Object *touch(Frame *frame, Handle pointer, uint64_t size, int access)
{
    Machine *m = frame->m;
    if (!allowed_unless(frame, pointer.cell.poison, "the callee follows a vague pointer"))
        return NULL;
    pointer.cell = with_owner(m, pointer.cell, pointer.cell.word);
    Touch now = {pointer, size, access == ACCESS_WRITE};
    Object *object = find_object(m, pointer.cell.object);
    if (is_own(frame, pointer))
        return allowed_unless(frame,
                              !in_bounds(m, &pointer.cell, size) || object_is_freed(m, object),
                              "the callee leaves its own object")
                   ? object
                   : NULL;
    bool is_denied =
        (denied_by_call(frame, pointer, object) & access) ||
        (now.writes ? pointer.is_read_only : is_read_before_written(frame, pointer, size)) ||
        breaks_noalias(frame, &now);
    if (!allowed_unless(frame, is_denied, "the callee makes an access that is ruled out"))
        return NULL;
    Object *found = check_access(m, &pointer.cell, size, 1, access);
    if (found && frame->touch_count < MOST_TOUCHES)
        frame->touches[frame->touch_count++] = now;
    return found;
}

bool may_free(Frame *frame, Handle pointer)
{
    Machine *m = frame->m;
    const Object *object = find_object(m, pointer.cell.object);
    bool is_promised = frame->effects->nofree || of_operand(frame, pointer)->nofree ||
                       of_parameter(frame, pointer)->nofree ||
                       (m->function->effects.nofree && !is_new_object(object->use.number));
    bool lasts = object->use.global || object_is_local(object) ||
                 object->use.number == frame->world->world.errno_object ||
                 (object->never_freed &&
                  (frame->world->cast->assumes & assuming(ASSUME_LASTING_DEREFERENCEABLE)));
    const ObjectFacts *facts = &object->use.facts;
    return allowed_unless(frame,
                          (is_promised && !is_own(frame, pointer)) || lasts ||
                              pointer.cell.word != facts->start,
                          "the callee frees what it must not") &&
           touch(frame, pointer, facts->end - facts->start, ACCESS_WRITE);
}

static bool skips_a_byte(const Frame *frame)
{
    for (uint32_t i = 0; i < frame->argument_count; i++) {
        ByteSpans spans = attributes_of_operand(frame->call, i)->initializes;
        for (const ByteSpan *span = spans.items; span < spans.items + spans.count; span++)
            for (int64_t offset = span->low; offset < span->high; offset++)
                if (!has_written(frame, (int)i, frame->operands[i].looks[0]->word + offset))
                    return true;
    }
    return false;
}

static bool returns_another(const Frame *frame, Handle result)
{
    for (uint32_t i = 0; i < frame->argument_count; i++)
        if (attributes_of_operand(frame->call, i)->returned &&
            (result.operand != (int)i || !cell_equal(&result.cell, frame->operands[i].looks[0])))
            return true;
    return false;
}

bool may_return(Frame *frame, Handle result)
{
    /* Poison may come from an argument, which the target may refine to any pointer. */
    bool is_fresh =
        !result.cell.poison && (!result.cell.word || (is_own(frame, result) && !frame->has_shared));
    return allowed_unless(frame,
                          frame->effects->noreturn || returns_another(frame, result) ||
                              of_operand(frame, result)->denied_return_captures ||
                              (attributes_or_none(frame->call->attributes)->noalias && !is_fresh) ||
                              skips_a_byte(frame),
                          "the callee returns as it must not");
}

void discard_dead_writes(Frame *frame, bool unwinds)
{
    Machine *m = frame->m;
    for (const Touch *at = frame->touches; at < frame->touches + frame->touch_count; at++) {
        const Attributes *attributes = of_operand(frame, at->through);
        if (!at->writes || !(attributes->dead_on_return || (unwinds && attributes->dead_on_unwind)))
            continue;
        Cell poison = new_poison(m, frame->call, 8, "it is dead when the callee has ended");
        fill_bytes(m, find_object(m, at->through.cell.object), at->through.cell.word, at->size,
                   (ConcreteByte[]){byte_of_cell(&poison)});
    }
}
