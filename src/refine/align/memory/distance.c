/* Before a vectorized loop, the target tests that its arrays are far enough from each other.
 * Whatever objects two accesses are in, they share no byte if they share no address. */
#include "refine/align/memory/history.h"

static bool has_addend(const Place *place, Addend addend)
{
    for (uint32_t i = 0; i < place->count; i++)
        if (place->addends[i].node == addend.node && place->addends[i].factor == addend.factor &&
            place->addends[i].is_signed == addend.is_signed)
            return true;
    return false;
}

/* Its address, without its offset and the addends that the other has too. */
static const Node *own_part(Graph *graph, const Place *place, const Place *other)
{
    const Type *type = bits_type(graph, place->address->value.type->bits);
    const Node *sum = node_cast(graph, OP_PTRTOINT, place->root, type);
    for (uint32_t i = 0; i < place->count; i++) {
        Addend addend = place->addends[i];
        if (has_addend(other, addend))
            continue;
        const Node *index =
            node_cast(graph, addend.is_signed ? OP_SEXT : OP_ZEXT, addend.node, type);
        sum = node_binary(
            graph, OP_ADD, sum,
            node_binary(graph, OP_MUL, index, node_integer(graph, type, addend.factor)));
    }
    return sum;
}

bool is_tested_apart(const Recall *recall, const Place *a, const Place *b)
{
    Graph *graph = recall->matcher->graph;
    const Type *pointer = a->address->value.type;
    if (!type_equal(pointer, b->address->value.type) || pointer->address_space ||
        pointer->bits != pointer->index_bits || pointer->bits < 32 || pointer->bits > 64 ||
        a->size > UINT16_MAX || b->size > UINT16_MAX || !a->size || !b->size)
        return false;
    const Node *distance = node_binary(graph, OP_SUB, own_part(graph, a, b), own_part(graph, b, a));
    const Type *type = distance->value.type;
    /* They overlap just if the last byte of the first is less than both sizes beyond the second. */
    const Node *last = node_binary(graph, OP_ADD, distance,
                                   node_integer(graph, type, a->offset + a->size - 1 - b->offset));
    const Node *is_far = node_compare(graph, HOLDS_IF_GREATER | HOLDS_IF_EQUAL, last,
                                      node_integer(graph, type, a->size + b->size - 1));
    if (!prove_condition(recall->matcher, recall->knowledge, is_far, WIDTH_WIDE))
        return false;
    learn_truth(recall->knowledge, is_far, true);
    return true;
}
