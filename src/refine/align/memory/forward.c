/* What is read from a copy may as well be read from the original, if neither has changed since.
 * MemCpyOpt does that to the target, and here the same is done to the source, which becomes no less
 * defined. */
#include "refine/align/memory/writes.h"

#include "refine/align/graph/attributes.h"

enum { RECORDS_LOOKED_AT = 200, LONGEST_CHAIN = 3 };

/* A write that has filled a place, from `offset` of its own on. */
typedef struct Filling {
    const Record *write;
    uint64_t offset;
} Filling;

typedef struct CopySearch {
    const Recall *recall;
    uint32_t pending_count; /* of the source's writes that come before the read */
    int records_left;
} CopySearch;

/* It neither changes the place nor frees it. */
static bool leaves_alone(CopySearch *search, const Record *record, const Place *place)
{
    if (--search->records_left < 0 || record->kind == RECORD_LOOP)
        return false;
    if (record->kind == RECORD_WRITE)
        return places_apart(&record->place, place);
    if (record->kind == RECORD_CALL)
        return call_spares(search->recall->knowledge, record->operation, &record->point, place,
                           false) &&
               (place->root->pointee == POINTEE_LOCAL || place->root->is_byval ||
                !operation_may_release(&record->operation->value));
    for (int i = 0; record->kind == RECORD_JOIN && i < 2; i++)
        for (const Record *at = record->arms[i]; at != record->previous; at = at->previous)
            if (!leaves_alone(search, at, place))
                return false;
    return true;
}

/* The latest record that may not leave the place alone, unless `end` comes first; or NULL. */
static const Record *latest_change(CopySearch search, const Place *place, const Record *end)
{
    const History *history = search.recall->history;
    for (uint32_t i = search.pending_count; i--;) {
        const Record *write = history->pending[SOURCE].items[i];
        if (write == end || !leaves_alone(&search, write, place))
            return write;
    }
    const Record *record = history->last;
    while (record && record != end && leaves_alone(&search, record, place))
        record = record->previous;
    return record;
}

/* With no write unless it is a memset of a constant, or a copy whose original still stands. */
static Filling find_filling(CopySearch search, const Node *address, uint64_t size)
{
    const Knowledge *knowledge = search.recall->knowledge;
    Place place = place_of(knowledge, address, size, NULL);
    const Record *write = size && size <= INT32_MAX ? latest_change(search, &place, NULL) : NULL;
    int64_t offset = 0;
    if (!write || write->kind != RECORD_WRITE || write->is_assumed || write->fill ||
        write->place.size > INT32_MAX || write->place.size < size ||
        !place_distance(&write->place, &place, &offset) || offset < 0 ||
        (uint64_t)offset > write->place.size - size)
        return (Filling){0};
    const Node *operation = write->operation;
    bool is_copy = node_is(operation, OP_MEMCPY) || node_is(operation, OP_MEMMOVE);
    if ((!is_copy &&
         !(node_is(operation, OP_MEMSET) && node_is_integer(node_operand(operation, 1)))) ||
        !asks_only_access(&operation->value, write->place.size))
        return (Filling){0};
    if (is_copy) {
        Place original =
            place_of(knowledge, node_operand(operation, 1), write->place.size, &operation->value);
        if ((node_is(operation, OP_MEMMOVE) && !places_apart(&write->place, &original)) ||
            latest_change(search, &original, write) != write)
            return (Filling){0};
    }
    return (Filling){write, (uint64_t)offset};
}

static const Node *original_of(Graph *graph, Filling filling)
{
    return node_offset_in_bounds(graph, node_operand(filling.write->operation, 1), filling.offset);
}

static uint64_t alignment_of_original(Filling filling)
{
    uint64_t align = operand_alignment(&filling.write->operation->value, 1);
    align = (align ? align : 1) | filling.offset;
    return align & -align;
}

/* The original may overlap the destination, so the result is a memmove or a memset. */
static const Node *copied_anew(Graph *graph, const Node *copy, Filling filling, uint64_t size)
{
    const Node *earlier = filling.write->operation;
    bool is_fill = node_is(earlier, OP_MEMSET);
    Value like = copy->value;
    Attributes *attributes = NEW_ARRAY(graph->arena, Attributes, like.operand_count);
    const Node **operands =
        arena_copy(graph->arena, like.operands, like.operand_count * sizeof(Node *));
    for (uint32_t i = 0; i < like.operand_count; i++) {
        attributes[i] = *attributes_of_operand(i == 1 ? &earlier->value : &like, i);
        attributes[i].noalias = false;
    }
    if (!is_fill) {
        attributes[1].align = alignment_of_original(filling);
        attributes[1].dereferenceable = attributes[1].dereferenceable ? size : 0;
        attributes[1].dereferenceable_or_null = 0;
    }
    operands[1] = is_fill ? node_operand(earlier, 1) : original_of(graph, filling);
    like.opcode = is_fill ? OP_MEMSET : OP_MEMMOVE;
    like.operand_attributes = attributes;
    like.metadata = NULL;
    return node_verbatim(graph, &like, operands);
}

static bool have_one_source(const Node *ours, const Node *theirs)
{
    return same_samples(node_operand(ours, 1), node_operand(theirs, 1));
}

static bool forward_like(const Recall *recall, uint32_t index, const Record *theirs)
{
    Graph *graph = recall->matcher->graph;
    Records *pending = &recall->history->pending[SOURCE];
    const Node *copy = pending->items[index]->operation;
    uint64_t size = theirs->place.size;
    for (int hops = 0; !have_one_source(copy, theirs->operation); hops++) {
        Filling filling = hops < LONGEST_CHAIN && !node_is(copy, OP_MEMSET)
                              ? find_filling((CopySearch){recall, index, RECORDS_LOOKED_AT},
                                             node_operand(copy, 1), size)
                              : (Filling){0};
        if (!filling.write)
            return false;
        copy = copied_anew(graph, copy, filling, size);
    }
    Record write = write_record(recall->knowledge, SOURCE, copy);
    pending->items = arena_copy(graph->arena, pending->items, pending->count * sizeof(Record *));
    pending->capacity = pending->count;
    pending->items[index] = arena_copy(graph->arena, &write, sizeof write);
    return true;
}

static bool is_range(const Record *write)
{
    return !write->is_assumed && !write->fill &&
           (node_is(write->operation, OP_MEMCPY) || node_is(write->operation, OP_MEMMOVE) ||
            node_is(write->operation, OP_MEMSET));
}

bool forward_a_copy(const Recall *recall)
{
    const Records *pending = recall->history->pending;
    for (uint32_t j = 0; j < pending[TARGET].count; j++) {
        const Record *theirs = pending[TARGET].items[j];
        for (uint32_t i = 0; is_range(theirs) && i < pending[SOURCE].count; i++) {
            const Record *ours = pending[SOURCE].items[i];
            int64_t distance = 0;
            if (is_range(ours) && ours->place.size == theirs->place.size &&
                place_distance_seems(&ours->place, &theirs->place, &distance) && !distance &&
                !have_one_source(ours->operation, theirs->operation) &&
                forward_like(recall, i, theirs))
                return true;
        }
    }
    return false;
}

/* NULL unless what the call says of the copy is true of the original too. */
static const Node *original_for_byval(const Recall *recall, const Node *call, uint32_t index)
{
    Graph *graph = recall->matcher->graph;
    const Attributes *passed = attributes_of_operand(&call->value, index);
    CopySearch search = {recall, recall->history->pending[SOURCE].count, RECORDS_LOOKED_AT};
    Filling filling = find_filling(search, node_operand(call, index), passed->byval_size);
    if (!filling.write || node_is(filling.write->operation, OP_MEMSET) || graph->null_is_valid ||
        !passed->align || passed->dereferenceable > passed->byval_size ||
        passed->dereferenceable_or_null)
        return NULL;
    const Node *original = original_of(graph, filling);
    bool fits = !original->value.type->address_space &&
                type_equal(original->value.type, call->value.operands[index]->type) &&
                (alignment_of_original(filling) >= passed->align ||
                 node_alignment(original) >= passed->align);
    return fits ? original : NULL;
}

const Node *with_byval_forwarded(const Recall *recall, const Node *call, const Node *like)
{
    Graph *graph = recall->matcher->graph;
    for (uint32_t i = 0; i < call->value.operand_count && i < like->value.operand_count; i++) {
        const Node *original = attributes_of_operand(&call->value, i)->byval &&
                                       !same_samples(node_operand(call, i), node_operand(like, i))
                                   ? original_for_byval(recall, call, i)
                                   : NULL;
        if (!original || !same_samples(original, node_operand(like, i)))
            continue;
        Value bare = call->value;
        const Node **operands =
            arena_copy(graph->arena, bare.operands, bare.operand_count * sizeof(Node *));
        operands[i] = original;
        bare.metadata = NULL;
        call = node_verbatim(graph, &bare, operands);
    }
    return call;
}
