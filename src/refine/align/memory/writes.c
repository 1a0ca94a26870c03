/* Brings the writes of the two functions together, in whatever order and size they come. */
#include "refine/align/memory/writes.h"

#include "ir/same.h"
#include "refine/align/graph/attributes.h"

bool is_lifetime_marker(const Node *write)
{
    return node_is(write, OP_LIFETIME_START) || node_is(write, OP_LIFETIME_END);
}

static uint32_t address_operand(const Node *write)
{
    return is_lifetime_marker(write)
               ? write->value.operand_count - 1
               : node_is(write, OP_STORE) || opcode_has(write->value.opcode, TRAIT_MASKED);
}

static uint64_t size_of(const Node *write)
{
    if (node_is(write, OP_STORE))
        return write->value.operands[0]->type->store_size;
    if (is_lifetime_marker(write) || opcode_has(write->value.opcode, TRAIT_MASKED))
        return UNKNOWN_SIZE;
    const Node *length = node_operand(write, 2);
    return node_is_integer(length) ? node_word(length) : UNKNOWN_SIZE;
}

Record write_record(const Knowledge *knowledge, Side side, const Node *write)
{
    return (Record){RECORD_WRITE, .side = side, .operation = write,
                    .place = place_of(knowledge, node_operand(write, address_operand(write)),
                                      size_of(write), &write->value)};
}

/* Does `a` write what `b` reads? */
static bool write_feeds(const Knowledge *knowledge, const Record *a, const Record *b)
{
    if (!opcode_has(b->operation->value.opcode, TRAIT_READS))
        return false;
    Place from = place_of(knowledge, node_operand(b->operation, 1), b->place.size, NULL);
    return !places_apart(&a->place, &from);
}

bool write_supports(const Knowledge *knowledge, const Record *a, const Record *b)
{
    return write_feeds(knowledge, a, b) ||
           (node_is(a->operation, OP_LIFETIME_START) && !places_apart(&a->place, &b->place));
}

static bool commute(const Knowledge *knowledge, const Record *a, const Record *b)
{
    return places_apart(&a->place, &b->place) && !write_feeds(knowledge, a, b) &&
           !write_feeds(knowledge, b, a);
}

bool can_go_first(const Knowledge *knowledge, Records pending, uint32_t index)
{
    for (uint32_t i = 0; i < index; i++)
        if (!commute(knowledge, pending.items[i], pending.items[index]))
            return false;
    return true;
}

bool can_go_last(const Knowledge *knowledge, Records pending, uint32_t index)
{
    for (uint32_t i = index + 1; i < pending.count; i++)
        if (!commute(knowledge, pending.items[index], pending.items[i]))
            return false;
    return true;
}

void remove_pending(const Recall *recall, Side side, uint32_t index)
{
    Records old = recall->history->pending[side], rest = {0};
    for (uint32_t i = 0; i < old.count; i++)
        if (i != index)
            VEC_PUSH(recall->matcher->graph->arena, rest, old.items[i]);
    recall->history->pending[side] = rest;
}

void commit_write(const Recall *recall, Record write, const Node *repeated_by)
{
    write.repeated_by = repeated_by;
    add_record(recall->matcher->graph->arena, recall->history, write);
}

/* The target's write; but memmove for its memcpy, if the source has that on ranges that are apart.
 */
static const Node *as_in_source(const Recall *recall, const Record *source, const Node *theirs)
{
    if (!node_is(source->operation, OP_MEMMOVE) || !node_is(theirs, OP_MEMCPY))
        return theirs;
    Place from =
        place_of(recall->knowledge, node_operand(source->operation, 1), source->place.size, NULL);
    if (!places_apart(&source->place, &from))
        return theirs;
    Graph *graph = recall->matcher->graph;
    Value move = theirs->value;
    Attributes *attributes = NEW_ARRAY(graph->arena, Attributes, move.operand_count);
    for (uint32_t i = 0; i < move.operand_count; i++) {
        attributes[i] = *attributes_of_operand(&theirs->value, i);
        attributes[i].noalias = false;
    }
    move.opcode = OP_MEMMOVE;
    move.operand_attributes = attributes;
    return node_verbatim(graph, &move, (const Node **)move.operands);
}

bool write_repeats(const Recall *recall, const Record *source, const Record *target)
{
    const Node *ours = source->operation, *theirs = as_in_source(recall, source, target->operation);
    int64_t distance = 0;
    /* An access through another argument may break what the function promises of that one. */
    if (ours->value.opcode != theirs->value.opcode ||
        (place_distance_seems(&source->place, &target->place, &distance) && distance) ||
        (source->place.root != target->place.root && source->place.root->pointee &&
         target->place.root->pointee) ||
        source->is_assumed)
        return false;
    return repeats(recall->matcher, recall->knowledge, ours, theirs);
}

/* The history has the source's write, whose value covers the target's. */
bool write_together(const Recall *recall, const Node *source, const Node *target)
{
    Record ours = write_record(recall->knowledge, SOURCE, source);
    Record theirs = write_record(recall->knowledge, TARGET, target);
    for (Side side = SOURCE; side < SIDES; side++)
        for (uint32_t i = 0; i < recall->history->pending[side].count; i++)
            if (!commute(recall->knowledge, recall->history->pending[side].items[i], &ours))
                return false;
    if (!write_repeats(recall, &ours, &theirs))
        return false;
    commit_write(recall, ours, target);
    return true;
}

bool write_covers(const Record *later, const Record *earlier)
{
    int64_t distance = 0;
    if (is_lifetime_marker(later->operation))
        return node_is(later->operation, OP_LIFETIME_END) &&
               later->place.root == earlier->place.root && later->place.root->pointee;
    return !is_lifetime_marker(earlier->operation) && later->place.size != UNKNOWN_SIZE &&
           earlier->place.size <= later->place.size &&
           place_distance(&later->place, &earlier->place, &distance) && distance >= 0 &&
           (uint64_t)distance <= later->place.size - earlier->place.size;
}

bool writes_cover(Records writes, const Place *place, uint64_t from, uint64_t until)
{
    for (uint64_t before = UINT64_MAX; from < until && from != before;) {
        before = from;
        for (uint32_t i = 0; i < writes.count; i++) {
            const Place *written = &writes.items[i]->place;
            int64_t at = 0;
            if (written->size <= INT32_MAX && !writes.items[i]->is_assumed &&
                place_distance(place, written, &at) && at <= (int64_t)from &&
                at + (int64_t)written->size > (int64_t)from)
                from = (uint64_t)(at + (int64_t)written->size);
        }
    }
    return from >= until;
}

/* The target's earlier store must be defined wherever its later one is, so no lifetime may
 * start between them. */
static bool makes_needless(const Record *later, const Record *earlier)
{
    return write_covers(later, earlier) &&
           (later->side == SOURCE ||
            (node_is(later->operation, OP_STORE) && node_is(earlier->operation, OP_STORE) &&
             later->place.address == earlier->place.address &&
             later->place.size == earlier->place.size &&
             promises_no_more(&earlier->operation->value, &later->operation->value)));
}

bool write_may_leak(const Recall *recall, const Record *write)
{
    return write->side == TARGET && recall->matcher->may_leak &&
           node_is(write->operation, OP_STORE) &&
           !node_is_constant(node_operand(write->operation, 0)) &&
           type_holds_pointer(write->operation->value.operands[0]->type);
}

static void drop_overwritten(const Recall *recall, const Record *later)
{
    for (uint32_t i = recall->history->pending[later->side].count; i--;) {
        Records pending = recall->history->pending[later->side];
        bool is_dead = makes_needless(later, pending.items[i]) &&
                       !write_may_leak(recall, pending.items[i]) &&
                       !write_feeds(recall->knowledge, pending.items[i], later);
        for (uint32_t j = i + 1; is_dead && j < pending.count; j++)
            is_dead = !write_supports(recall->knowledge, pending.items[i], pending.items[j]) &&
                      (later->side == SOURCE || !is_lifetime_marker(pending.items[j]->operation));
        if (is_dead)
            remove_pending(recall, later->side, i);
    }
}

static bool cancel_a_pair(const Recall *recall)
{
    const Records *pending = recall->history->pending;
    for (uint32_t j = 0; j < pending[TARGET].count; j++) {
        for (uint32_t i = 0; i < pending[SOURCE].count; i++) {
            const Record *ours = pending[SOURCE].items[i], *theirs = pending[TARGET].items[j];
            int64_t distance = 0;
            if (place_distance_seems(&ours->place, &theirs->place, &distance) && !distance &&
                can_go_first(recall->knowledge, pending[SOURCE], i) &&
                can_go_first(recall->knowledge, pending[TARGET], j) &&
                write_repeats(recall, ours, theirs)) {
                commit_write(recall, *ours, theirs->operation);
                remove_pending(recall, SOURCE, i);
                remove_pending(recall, TARGET, j);
                return true;
            }
        }
    }
    return false;
}

void match_writes(const Recall *recall)
{
    while (cancel_a_pair(recall) || shorten_a_memset(recall) || forward_a_copy(recall) ||
           merge_into_a_memset(recall))
        continue;
}

void write_alone(const Recall *recall, Record write)
{
    Arena *arena = recall->matcher->graph->arena;
    drop_overwritten(recall, &write);
    Records *pending = &recall->history->pending[write.side];
    pending->capacity = pending->count; /* so that it is copied */
    VEC_PUSH(arena, *pending, arena_copy(arena, &write, sizeof write));
    match_writes(recall);
}
