#include "interp/replay/compare.h"

#include "interp/memory/bytes.h"
#include "interp/replay/promises.h"
#include "ir/same.h"

#include <stdlib.h>

/* Each call may show all that was written before it, so the work needs a bound of its own. */
enum { MOST_DIFFERENCES = 128, MOST_BYTES = 1 << 21 };

typedef struct TraceComparison {
    Arena *arena;
    const Trace *source, *target;
    Differences found;
    uint64_t bytes;
} TraceComparison;

static void add(TraceComparison *c, Difference difference)
{
    if (c->found.count < MOST_DIFFERENCES)
        VEC_PUSH(c->arena, c->found, difference);
}

bool same_locus(const Difference *a, const Difference *b)
{
    return a->place == b->place && a->event == b->event && a->operand == b->operand &&
           a->lane == b->lane && a->look == b->look && a->object == b->object &&
           a->address == b->address;
}

static bool exposes_pointers(const Function *function)
{
    FOR_EACH_INSTRUCTION (function, instruction)
        if (may_expose(instruction))
            return true;
    return false;
}

static bool refines(const TraceComparison *c, const Cell *source, const Cell *target,
                    Mismatch *mismatch)
{
    if (source->poison)
        return true;
    *mismatch = MISMATCH_POISON;
    if (target->poison)
        return false;
    if (source->undef)
        return !target->undef || source->width == target->width;
    *mismatch = MISMATCH_BITS;
    if (source->width != target->width || !cell_same_bits(source, target))
        return false;
    *mismatch = MISMATCH_PROVENANCE;
    bool is_null = !source->word && source->width > 8;
    return source->object == target->object || source->object == NO_OBJECT || is_null ||
           (target->object == ANY_OBJECT && exposes_pointers(c->target->function)) ||
           (is_wild(source->object) && (target->object != NO_OBJECT || !source->word));
}

static void compare_lane(TraceComparison *c, Difference at, const Cell source[LOOKS],
                         const Cell target[LOOKS])
{
    for (at.look = 0; at.look < LOOKS; at.look++)
        if (!refines(c, &source[at.look], &target[at.look], &at.mismatch))
            add(c, at);
    /* A place of its own, so that it remains when each look alone has its match in some run. */
    at.mismatch = MISMATCH_UNSTABLE;
    bool source_is_fixed =
        !source[0].poison && !source[0].undef && cell_equal(&source[0], &source[1]);
    bool target_varies = target[0].undef || !target[0].poison != !target[1].poison ||
                         (!target[0].poison && !cell_same_bits(&target[0], &target[1]));
    if (source_is_fixed && target_varies)
        add(c, at);
}

static void compare_seen(TraceComparison *c, Difference at, const Seen *source, const Seen *target)
{
    if (source->count != target->count) {
        add(c, at);
        return;
    }
    for (at.lane = 0; at.lane < source->count; at.lane++)
        compare_lane(c, at, (Cell[]){source->looks[0][at.lane], source->looks[1][at.lane]},
                     (Cell[]){target->looks[0][at.lane], target->looks[1][at.lane]});
}

const Seen *seen_at(const Trace *run, const Difference *difference)
{
    if (difference->place == LOCUS_ARGUMENT)
        return &run->events.items[difference->event].operands[difference->operand];
    return difference->place == LOCUS_RESULT ? &run->result : NULL;
}

static const Snapshot *snapshot_at(const Trace *run, uint32_t event)
{
    return event < run->events.count ? &run->events.items[event].memory : &run->memory;
}

Cell observed_byte(const Trace *run, uint32_t event, uint32_t object, uint64_t address, int look)
{
    const Layer *contents = snapshot_contents(run->machine, snapshot_at(run, event), object);
    ConcreteByte byte = read_byte(run->machine, contents, address);
    return cell_of_byte(&byte, look);
}

static int by_address(const void *a, const void *b)
{
    uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x > y) - (x < y);
}

static void compare_object(TraceComparison *c, uint32_t event, uint32_t object)
{
    const Trace *runs[] = {c->source, c->target};
    const Layer *contents[2];
    Addresses addresses = {0};
    Arena scratch = {0};
    for (int side = 0; side < 2; side++) {
        contents[side] =
            snapshot_contents(runs[side]->machine, snapshot_at(runs[side], event), object);
        if (!contents[side] || c->bytes > MOST_BYTES)
            return;
    }
    for (int side = 0; side < 2; side++)
        written_addresses(&scratch, contents[side], contents[!side], &addresses);
    if (addresses.count)
        qsort(addresses.items, addresses.count, sizeof(uint64_t), by_address);
    c->bytes += addresses.count;
    for (uint32_t i = 0; i < addresses.count && c->found.count < MOST_DIFFERENCES; i++) {
        uint64_t address = addresses.items[i];
        if (i && address == addresses.items[i - 1])
            continue;
        ConcreteByte source = read_byte(c->source->machine, contents[0], address);
        ConcreteByte target = read_byte(c->target->machine, contents[1], address);
        compare_lane(
            c, (Difference){LOCUS_MEMORY, .event = event, .object = object, .address = address},
            (Cell[]){cell_of_byte(&source, 0), cell_of_byte(&source, 1)},
            (Cell[]){cell_of_byte(&target, 0), cell_of_byte(&target, 1)});
    }
    arena_free(&scratch);
}

static void compare_memory(TraceComparison *c, uint32_t event)
{
    const Snapshot *source = snapshot_at(c->source, event), *target = snapshot_at(c->target, event);
    for (uint32_t i = 0; i < source->views.count; i++)
        compare_object(c, event, source->views.items[i].object);
    for (uint32_t i = 0; i < target->views.count; i++)
        if (!view_of(c->source->machine, source, target->views.items[i].object))
            compare_object(c, event, target->views.items[i].object);
}

static bool compare_event(TraceComparison *c, uint32_t index)
{
    if (index >= c->source->events.count || index >= c->target->events.count ||
        !same_operation(c->source->events.items[index].call, c->target->events.items[index].call)) {
        add(c, (Difference){LOCUS_CALL, .event = index});
        return false;
    }
    const TracedCall *source = &c->source->events.items[index];
    const TracedCall *target = &c->target->events.items[index];
    for (uint32_t i = 0; i < source->call->operand_count; i++)
        compare_seen(c, (Difference){LOCUS_ARGUMENT, .event = index, .operand = i},
                     &source->operands[i], &target->operands[i]);
    compare_memory(c, index);
    return true;
}

Differences compare_runs(Arena *arena, const Trace *source, const Trace *target)
{
    TraceComparison c = {.arena = arena, .source = source, .target = target};
    if (source->stop == STOP_UB || source->stop == STOP_UNFINISHED ||
        target->stop == STOP_UNFINISHED)
        return c.found;
    if (target->stop == STOP_UB) {
        add(&c, (Difference){.place = LOCUS_UB});
        return c.found;
    }
    uint32_t end = 0;
    for (; end < source->events.count || end < target->events.count; end++)
        if (!compare_event(&c, end))
            return c.found;
    if (source->stop != target->stop) {
        add(&c, (Difference){LOCUS_ENDING, .event = end});
        return c.found;
    }
    if (source->stop == STOP_RETURNED)
        compare_seen(&c, (Difference){LOCUS_RESULT, .event = end}, &source->result,
                     &target->result);
    if (source->stop != STOP_NEVER_RETURNS)
        compare_memory(&c, end);
    Difference broken = {LOCUS_PROMISE, .event = end};
    if (target->machine->request->checks_promises && find_broken_promise(source, target, &broken))
        add(&c, broken);
    return c.found;
}
