/* The bits of nodes for a few values of the symbols. */
#include "refine/align/graph/graph.h"

static bool fits_word(const Type *type)
{
    return is_word(type) || type->kind == TYPE_POINTER;
}

static uint64_t sample_address(const Node *gep, const uint64_t *in)
{
    uint64_t address = in[0];
    for (uint32_t i = 1; i < gep->value.operand_count; i++) {
        GepStep step = gep->value.steps[i - 1];
        int64_t index = step.is_field ? 1 : signed_word(in[i], gep->value.operands[i]->type->bits);
        address += (uint64_t)index * step.bytes;
    }
    return address;
}

static Folded sample_intrinsic(const Value *operation, const uint64_t *in)
{
    uint32_t bits = operation->type->bits;
    uint64_t a = in[0], b = in[1], word = 0;
    UnsignedWide both = ((UnsignedWide)a << bits) | b;
    switch (operation->opcode) {
    case OP_ABS:
        word = signed_word(a, bits) < 0 ? -a : a;
        break;
    case OP_FSHL:
        word = (uint64_t)(both >> (bits - (in[2] % bits)));
        break;
    case OP_FSHR:
        word = (uint64_t)(both >> (in[2] % bits));
        break;
    case OP_CTPOP:
        word = (uint64_t)__builtin_popcountll(a);
        break;
    case OP_BSWAP:
        word = __builtin_bswap64(a) >> (64 - bits);
        break;
    case OP_USUB_SAT:
        word = a > b ? a - b : 0;
        break;
    case OP_UADD_SAT:
        word = a > word_mask(bits) - b ? UINT64_MAX : a + b;
        break;
    default:
        return fold_words(operation, in);
    }
    return (Folded){word, true, false};
}

static uint64_t sample_operation(Node *node, uint32_t sample)
{
    const Value *value = &node->value;
    Opcode opcode = value->opcode == OP_UITOFP ? OP_SITOFP : value->opcode;
    uint64_t in[8] = {0}, hash = opcode + ((uint64_t)value->predicate << 32), sum = 0;
    bool is_plain = fits_word(value->type) && value->operand_count <= COUNT_OF(in);
    for (uint32_t i = 0; i < value->operand_count; i++) {
        uint64_t word = in[i % COUNT_OF(in)] = node_operand(node, i)->samples[sample];
        sum += hash_mix(opcode_commutes(value) ? 0 : i, word);
        node->is_opaque |= node_operand(node, i)->is_opaque;
        is_plain &= fits_word(value->operands[i]->type);
    }
    switch (value->opcode) {
    case OP_SELECT:
        return in[0] & 1 ? in[1] : in[2];
    case OP_FREEZE:
    case OP_EXPECT:
    case OP_BITCAST:
    case OP_PTRTOINT:
    case OP_INTTOPTR:
        return in[0];
    default:
        break;
    }
    if (is_plain && value->opcode == OP_GEP)
        return sample_address(node, in);
    Folded folded = is_plain && value->operand_count ? sample_intrinsic(value, in) : (Folded){0};
    node->is_opaque |= !folded.is_known;
    return folded.is_known ? folded.word : hash_mix(hash, sum);
}

/* Symbols are mostly small and never negative, since an optimizer often knows that they are. */
static uint64_t sample_symbol(const Node *node, uint32_t sample)
{
    static const uint8_t widths[NODE_SAMPLES] = {2, 4, 7, 10, 15, 24};
    uint64_t random = hash_mix(node->id, sample);
    const Type *type = node->value.type;
    if (type->kind == TYPE_POINTER)
        return (random >> 24) << 8;
    uint32_t bits = is_word(type) && type->bits > 1 ? type->bits - 1 : 64;
    if (!is_word(type))
        return random;
    random &= word_mask(widths[sample]) & word_mask(bits);
    const Confinement *known = &node->confinement;
    uint64_t span = (known->high - known->low) & word_mask(type->bits);
    if (((random - known->low) & word_mask(type->bits)) > span)
        random = known->low + (random % (span + 1));
    return random & known->ones;
}

/* `or disjoint` is both an `or` and an add, which differ on samples that the path would rule out.
 */
static void sample_like_twin(Graph *graph, Node *node)
{
    if ((!node_is(node, OP_ADD) && !node_is(node, OP_OR)) || !is_word(node->value.type))
        return;
    uint64_t key = node->value.type->bits;
    for (uint32_t i = 0; i < 2; i++)
        key += hash_bytes(node_operand(node, i)->samples, sizeof node->samples);
    const Node *twin = (const Node *)(uintptr_t)map_get(&graph->sums, key);
    if (!twin)
        map_put(&graph->sums, key, (uintptr_t)node);
    else if ((twin->value.flags | node->value.flags) & FLAG_DISJOINT)
        memcpy(node->samples, twin->samples, sizeof node->samples);
}

void sample_node(Graph *graph, Node *node)
{
    const Value *value = &node->value;
    for (uint32_t i = 0; i < NODE_SAMPLES; i++) {
        uint64_t word = value->kind == VALUE_INSTRUCTION ? sample_operation(node, i)
                        : value->kind == VALUE_PARAMETER ? sample_symbol(node, i)
                        : value->kind == VALUE_BITS      ? bits_low(value->bits)
                        : value->kind == VALUE_AGGREGATE ? node->id
                                                         : 0;
        node->samples[i] = fits_word(value->type) ? word & word_mask(value->type->bits) : word;
    }
    sample_like_twin(graph, node);
}

bool same_samples(const Node *a, const Node *b)
{
    return memcmp(a->samples, b->samples, sizeof a->samples) == 0 &&
           type_equal(a->value.type, b->value.type);
}
