/* Dead store elimination cuts off the ends of a memset that later writes cover. The source may as
 * well do so: it ends with the same bytes, and is only less often undefined. */
#include "refine/align/memory/writes.h"

#include "refine/align/graph/attributes.h"

static bool is_short_memset(const Record *write)
{
    return node_is(write->operation, OP_MEMSET) && !write->is_assumed && !write->fill &&
           write->place.size && write->place.size <= INT32_MAX;
}

/* The whole is defined, so the start of the part is in bounds, and as aligned as its distance. */
static const Node *part_of_memset(Graph *graph, const Node *whole, uint64_t start, uint64_t size)
{
    Value like = whole->value;
    Attributes *attributes = NEW_ARRAY(graph->arena, Attributes, like.operand_count);
    const Node **operands =
        arena_copy(graph->arena, like.operands, like.operand_count * sizeof(Node *));
    for (uint32_t i = 0; i < like.operand_count; i++)
        attributes[i] = *attributes_of_operand(&like, i);
    uint64_t align = attributes->align | start;
    attributes->align = attributes->align ? align & -align : 0;
    attributes->dereferenceable = attributes->dereferenceable ? size : 0;
    attributes->dereferenceable_or_null = 0;
    like.operand_attributes = attributes;
    operands[0] = node_offset_in_bounds(graph, operands[0], start);
    operands[2] = node_integer(graph, operands[2]->value.type, size);
    return node_verbatim(graph, &like, operands);
}

static bool shorten_like(const Recall *recall, uint32_t index, const Record *theirs)
{
    Graph *graph = recall->matcher->graph;
    Records *pending = &recall->history->pending[SOURCE];
    const Record *ours = pending->items[index];
    Records later = {pending->items + index + 1, .count = pending->count - index - 1};
    const Place *place = &ours->place;
    uint64_t size = theirs->place.size;
    int64_t start = 0;
    if (size >= place->size || !place_distance_seems(place, &theirs->place, &start) || start < 0 ||
        (uint64_t)start > place->size - size ||
        !asks_only_access(&ours->operation->value, place->size) ||
        metadata_or_none(ours->operation->value.metadata)->field_count ||
        !writes_cover(later, place, 0, (uint64_t)start) ||
        !writes_cover(later, place, (uint64_t)start + size, place->size))
        return false;
    for (uint32_t i = 0; i < later.count; i++)
        if (write_supports(recall->knowledge, ours, later.items[i]))
            return false;
    Record part = write_record(recall->knowledge, SOURCE,
                               part_of_memset(graph, ours->operation, (uint64_t)start, size));
    pending->items = arena_copy(graph->arena, pending->items, pending->count * sizeof(Record *));
    pending->capacity = pending->count;
    pending->items[index] = arena_copy(graph->arena, &part, sizeof part);
    return true;
}

bool shorten_a_memset(const Recall *recall)
{
    const Records *pending = recall->history->pending;
    for (uint32_t j = 0; j < pending[TARGET].count; j++) {
        const Record *theirs = pending[TARGET].items[j];
        for (uint32_t i = 0; is_short_memset(theirs) && i < pending[SOURCE].count; i++)
            if (is_short_memset(pending[SOURCE].items[i]) && shorten_like(recall, i, theirs))
                return true;
    }
    return false;
}
