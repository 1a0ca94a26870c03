/* MemCpyOpt makes one memset of stores that lie side by side and have the same byte throughout. */
#include "refine/align/memory/writes.h"

#include "ir/same.h"
#include "refine/align/graph/attributes.h"

bool writes_only(Graph *graph, const Record *write, const Node *byte)
{
    const Node *operation = write->operation;
    if (write->is_assumed || write->fill || write->place.size > INT32_MAX || !node_is_integer(byte))
        return false;
    if (node_is(operation, OP_MEMSET))
        return node_operand(operation, 1) == byte;
    return node_is(operation, OP_STORE) &&
           node_operand(operation, 0) ==
               node_repeated(graph, byte, operation->value.operands[0]->type);
}

static uint64_t alignment_of(const Node *write)
{
    return node_is(write, OP_STORE) ? write->value.align : operand_alignment(&write->value, 0);
}

/* The source's writes vouch for its bytes and, by the first, for its address. One of no bytes
 * vouches for nothing. */
static bool is_vouched_for(const Recall *recall, const Record *first, const Record *memset)
{
    const Value *value = &memset->operation->value;
    return operand_alignment(value, 0) <= alignment_of(first->operation) &&
           has_usual_attributes(value, recall->matcher->graph->null_is_valid) &&
           asks_only_access(value, memset->place.size) &&
           metadata_is_implied(metadata_or_none(value->metadata), metadata_or_none(NULL)) &&
           refines(recall->matcher, recall->knowledge, first->place.address, memset->place.address);
}

/* The parts may overlap, and their order is of no account, as they write the same byte. */
static bool merge_like(const Recall *recall, const Record *theirs)
{
    Graph *graph = recall->matcher->graph;
    Records pending = recall->history->pending[SOURCE], parts = {0}, rest = {0};
    const Record *first = NULL;
    for (uint32_t i = 0; i < pending.count; i++) {
        const Record *write = pending.items[i];
        bool is_part = writes_only(graph, write, node_operand(theirs->operation, 1)) &&
                       write_covers(theirs, write);
        VEC_PUSH(graph->arena, rest, write);
        if (!is_part || !can_go_first(recall->knowledge, rest, rest.count - 1))
            continue;
        rest.count--;
        VEC_PUSH(graph->arena, parts, write);
        int64_t distance = 0;
        if (write->place.size && place_distance(&theirs->place, &write->place, &distance) &&
            !distance)
            first = write;
    }
    if (!first || !writes_cover(parts, &theirs->place, 0, theirs->place.size) ||
        !is_vouched_for(recall, first, theirs))
        return false;
    for (uint32_t i = 0; i < parts.count; i++)
        commit_write(recall, *parts.items[i], NULL);
    recall->history->pending[SOURCE] = rest;
    return true;
}

bool merge_into_a_memset(const Recall *recall)
{
    Records pending = recall->history->pending[TARGET];
    for (uint32_t i = 0; i < pending.count; i++) {
        const Record *theirs = pending.items[i];
        if (node_is(theirs->operation, OP_MEMSET) && theirs->place.size <= INT32_MAX &&
            can_go_first(recall->knowledge, pending, i) && merge_like(recall, theirs)) {
            remove_pending(recall, TARGET, i);
            return true;
        }
    }
    return false;
}
