#include "refine/align/proof/knowledge.h"

#include "refine/align/graph/calls.h"

enum { DEEPEST = 12, MOST_VISITS = 64 };

Knowledge knowledge_new(Graph *graph)
{
    return (Knowledge){.graph = graph, .owner = ++graph->owners};
}

Knowledge knowledge_fork(Knowledge *knowledge)
{
    Knowledge copy = *knowledge;
    knowledge->owner = ++knowledge->graph->owners;
    copy.owner = ++knowledge->graph->owners;
    return copy;
}

static void put(Knowledge *knowledge, Table *table, uint32_t id, uintptr_t value)
{
    table_set(knowledge->graph->arena, table, knowledge->owner, id, value);
}

void learn_flags(Knowledge *knowledge, uint32_t id, unsigned flags)
{
    unsigned old = flags_of(knowledge, id);
    if (flags & ~old)
        put(knowledge, &knowledge->flags, id, old | flags);
}

static bool is_scalar(const Type *type)
{
    return type->kind <= TYPE_POINTER;
}

static bool spreads_poison(const Node *node, uint32_t operand)
{
    Opcode opcode = node->value.opcode;
    if (opcode == OP_SELECT)
        return operand == 0;
    return opcode == OP_BITCAST || opcode == OP_GEP || opcode == OP_PTRTOINT ||
           (opcode_info[opcode].group == GROUP_INTEGER &&
            opcode_info[opcode].form == FORM_INSTRUCTION);
}

/* Do other bits of the operand give other bits of the result, or poison? */
static bool is_injective(const Node *node, uint32_t operand)
{
    switch (node->value.opcode) {
    case OP_ADD:
    case OP_SUB:
    case OP_XOR:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_BITCAST:
        return true;
    case OP_GEP:
        return !operand || (node->value.flags && node->value.steps[operand - 1].bytes);
    default:
        return false;
    }
}

static void learn_definedness(Knowledge *knowledge, const Node *node, unsigned flags, int depth)
{
    if (node->is_defined || node_is_constant(node) || !(flags & ~flags_of(knowledge, node->id)))
        return;
    learn_flags(knowledge, node->id, flags);
    if (!node_is_operation(node) || !is_scalar(node->value.type) || depth == DEEPEST)
        return;
    for (uint32_t i = 0; i < node->value.operand_count; i++)
        if (spreads_poison(node, i))
            learn_definedness(knowledge, node_operand(node, i),
                              is_injective(node, i) || (knowledge->graph->trusts_comparisons &&
                                                        node_is(node, OP_ICMP))
                                  ? flags
                                  : KNOWN_NOT_POISON,
                              depth + 1);
    learn_flags_hold(knowledge, node);
}

void learn_defined(Knowledge *knowledge, const Node *node)
{
    learn_definedness(knowledge, node, KNOWN_DEFINED, 0);
}

/* In bounds, no step leads to null or away from it. */
static bool keeps_nullness(const Graph *graph, const Node *pointer)
{
    return node_is(pointer, OP_GEP) && (pointer->value.flags & FLAG_INBOUNDS) &&
           pointer->value.type->kind == TYPE_POINTER && !pointer->value.type->address_space &&
           !graph->null_is_valid;
}

static bool is_plain_select(const Node *node)
{
    return node_is(node, OP_SELECT) && is_condition(node->value.operands[0]->type);
}

/* That no select on the way to the pointer takes an arm that is null. */
static const Node *avoids_null(const Knowledge *knowledge, const Node *pointer, int *visits)
{
    Graph *graph = knowledge->graph;
    pointer = is_plain_select(pointer) ? resolve(knowledge, pointer) : pointer;
    if (!is_plain_select(pointer) || --*visits < 0)
        return graph->truth[pointer->value.kind != VALUE_ZERO];
    const Node *yes = avoids_null(knowledge, node_operand(pointer, 1), visits);
    const Node *no = avoids_null(knowledge, node_operand(pointer, 2), visits);
    return yes == no ? yes : node_select(graph, node_operand(pointer, 0), yes, no);
}

void learn_nonnull(Knowledge *knowledge, const Node *pointer)
{
    for (int depth = 0; depth < DEEPEST && pointer->value.type->kind == TYPE_POINTER; depth++) {
        bool is_news = !(flags_of(knowledge, pointer->id) & KNOWN_NONNULL);
        learn_flags(knowledge, pointer->id, KNOWN_NONNULL);
        if (is_news && is_plain_select(pointer))
            learn_condition(knowledge, avoids_null(knowledge, pointer, &(int){DEEPEST / 2}), false);
        if (!keeps_nullness(knowledge->graph, pointer))
            break;
        pointer = node_operand(pointer, 0);
    }
}

static bool find_nonnull(const Knowledge *knowledge, const Node *pointer, int depth)
{
    if ((flags_of(knowledge, pointer->id) & KNOWN_NONNULL) ||
        attributes_or_none(pointer->value.attributes)->nonnull)
        return true;
    if (depth == DEEPEST / 2)
        return false;
    if (keeps_nullness(knowledge->graph, pointer) || node_is(pointer, OP_BITCAST))
        return find_nonnull(knowledge, node_operand(pointer, 0), depth + 1);
    return node_is(pointer, OP_SELECT) &&
           find_nonnull(knowledge, node_operand(pointer, 1), depth + 1) &&
           find_nonnull(knowledge, node_operand(pointer, 2), depth + 1);
}

bool is_nonnull(const Knowledge *knowledge, const Node *pointer)
{
    return pointer->value.type->kind == TYPE_POINTER && find_nonnull(knowledge, pointer, 0);
}

/* The pointer that a comparison tests for being null, or NULL. */
static const Node *tested_for_null(const Node *node)
{
    return node_is(node, OP_ICMP) && node->value.predicate == HOLDS_IF_EQUAL &&
                   node->value.operands[1]->kind == VALUE_ZERO
               ? node_operand(node, 0)
               : NULL;
}

const Node *first_equal(const Knowledge *knowledge, const Node *node)
{
    for (const Node *earlier; (earlier = (const Node *)table_get(knowledge->equals, node->id));)
        node = earlier;
    return node;
}

static void learn_equal(Knowledge *knowledge, const Node *a, const Node *b)
{
    a = first_equal(knowledge, a);
    b = first_equal(knowledge, b);
    if (a != b)
        put(knowledge, &knowledge->equals, (a->id > b->id ? a : b)->id,
            (uintptr_t)(a->id > b->id ? b : a));
}

/* The pointer that it has its provenance from. */
static const Node *base_of(const Node *pointer)
{
    while (node_is(pointer, OP_GEP) || pointer->origin_count == 1)
        pointer = pointer->origin_count ? pointer->origins[0] : node_operand(pointer, 0);
    return pointer;
}

/* Numbers that are equal whatever undef gives have one value each. */
static void learn_same_bits(Knowledge *knowledge, const Node *a, const Node *b)
{
    const Type *type = a->value.type;
    if (type->kind == TYPE_POINTER && type->index_bits == type->bits && !type->address_space) {
        if (base_of(a) == base_of(b))
            learn_equal(knowledge, a, b);
        a = node_cast(knowledge->graph, OP_PTRTOINT, a, bits_type(knowledge->graph, type->bits));
        b = node_cast(knowledge->graph, OP_PTRTOINT, b, a->value.type);
    }
    if (a->value.type->kind != TYPE_INTEGER)
        return;
    learn_defined(knowledge, a);
    learn_defined(knowledge, b);
    learn_equal(knowledge, a, b);
}

static void learn_outcome(Knowledge *knowledge, const Node *node, bool truth, int depth);

/* The comparison, with this for the select that is its operand. */
static const Node *compared_instead(Graph *graph, const Node *comparison, uint32_t position,
                                    const Node *arm)
{
    const Node *operands[2] = {node_operand(comparison, 0), node_operand(comparison, 1)};
    operands[position] = arm;
    return node_operation(graph, &comparison->value, operands);
}

/* Do all the constants that it chooses among give that outcome? */
static bool always_gives(Graph *graph, const Node *comparison, uint32_t position, const Node *arm,
                         bool outcome, int *visits)
{
    if (node_is_integer(arm))
        return compared_instead(graph, comparison, position, arm) == graph->truth[outcome];
    return is_plain_select(arm) && --*visits > 0 &&
           always_gives(graph, comparison, position, node_operand(arm, 1), outcome, visits) &&
           always_gives(graph, comparison, position, node_operand(arm, 2), outcome, visits);
}

/* A branch on a phi of constants tells which way the path has come. */
static void learn_arm(Knowledge *knowledge, const Node *comparison, bool truth, int depth)
{
    Graph *graph = knowledge->graph;
    uint32_t position = node_is_integer(node_operand(comparison, 0));
    const Node *select = node_operand(comparison, position);
    if (!is_plain_select(select) || !node_is_integer(node_operand(comparison, !position)))
        return;
    for (uint32_t arm = 1; arm <= 2; arm++) {
        if (always_gives(graph, comparison, position, node_operand(select, arm), !truth,
                         &(int){DEEPEST})) {
            learn_outcome(knowledge, node_operand(select, 0), arm == 2, depth + 1);
            learn_outcome(
                knowledge,
                compared_instead(graph, comparison, position, node_operand(select, 3 - arm)), truth,
                depth + 1);
            return;
        }
    }
}

static void learn_outcome(Knowledge *knowledge, const Node *node, bool truth, int depth)
{
    if (node_is_constant(node))
        return;
    learn_defined(knowledge, node);
    learn_flags(knowledge, node->id, truth ? KNOWN_TRUE : KNOWN_FALSE);
    if (!node_is_operation(node) || depth == DEEPEST)
        return;
    const Node *opposite = knowledge->graph->truth[!truth];
    if (node_is(node, OP_ICMP)) {
        learn_comparison(knowledge, node, truth);
        learn_arm(knowledge, node, truth, depth);
    }
    if (!truth && tested_for_null(node))
        learn_nonnull(knowledge, tested_for_null(node));
    if (node_is(node, OP_FREEZE)) {
        learn_flags(knowledge, node_operand(node, 0)->id,
                    truth ? KNOWN_MAY_BE_TRUE : KNOWN_MAY_BE_FALSE);
    } else if (node_negated(node)) {
        learn_outcome(knowledge, node_negated(node), !truth, depth + 1);
    } else if (node_is(node, truth ? OP_AND : OP_OR)) {
        for (uint32_t i = 0; i < 2; i++)
            learn_outcome(knowledge, node_operand(node, i), truth, depth + 1);
    } else if (node_is(node, OP_SELECT)) {
        for (uint32_t arm = 1; arm <= 2; arm++) {
            if (node_operand(node, 3 - arm) == opposite) {
                learn_outcome(knowledge, node_operand(node, 0), arm == 1, depth + 1);
                learn_outcome(knowledge, node_operand(node, arm), truth, depth + 1);
            }
        }
    } else if (truth && node_is(node, OP_ICMP) && node->value.predicate == HOLDS_IF_EQUAL &&
               node_is_integer(node_operand(node, 1))) {
        learn_defined(knowledge, node_operand(node, 0));
        put(knowledge, &knowledge->constants, node_operand(node, 0)->id,
            (uintptr_t)node_operand(node, 1));
    } else if (truth && node_is(node, OP_ICMP) && node->value.predicate == HOLDS_IF_EQUAL &&
               !node_is_constant(node_operand(node, 1))) {
        learn_same_bits(knowledge, node_operand(node, 0), node_operand(node, 1));
    }
}

void learn_truth(Knowledge *knowledge, const Node *condition, bool truth)
{
    learn_outcome(knowledge, condition, truth, 0);
}

static void push(Knowledge *knowledge, const Fact **list, const Node *node, bool is_branch)
{
    Fact *fact = NEW(knowledge->graph->arena, Fact);
    *fact = (Fact){node, is_branch, fact_depth(*list) + 1, *list};
    *list = fact;
}

void learn_condition(Knowledge *knowledge, const Node *condition, bool is_branch)
{
    if (condition == knowledge->graph->truth[true])
        return;
    push(knowledge, &knowledge->conditions, condition, is_branch);
    learn_outcome(knowledge, condition, true, 0);
}

void learn_execution(Knowledge *knowledge, const Node *operation)
{
    push(knowledge, &knowledge->executions, operation, false);
    if (operation->may_trap && !asks_for_memory(&operation->value))
        learn_flags(knowledge, operation->id, KNOWN_HARMLESS);
}

void learn_address(Knowledge *knowledge, const Node *address, const Type *type)
{
    learn_defined(knowledge, address);
    if (type->store_size && !address->value.type->address_space && !knowledge->graph->null_is_valid)
        learn_nonnull(knowledge, address);
}

void learn_access(Knowledge *knowledge, const Node *address, const Type *type, uint64_t align)
{
    Value like = {.type = type, .opcode = OP_LOAD, .operand_count = 1, .align = align};
    if (type->lanes == 1 || type->kind == TYPE_VECTOR)
        learn_execution(knowledge, node_verbatim(knowledge->graph, &like, &address));
}

void learn_release(Knowledge *knowledge)
{
    knowledge->has_released = true;
    if (knowledge->executions && knowledge->executions->node)
        push(knowledge, &knowledge->executions, NULL, false);
}

static unsigned find_definedness(const Knowledge *knowledge, const Node *node, int *visits)
{
    unsigned flags = (flags_of(knowledge, node->id) & KNOWN_DEFINED) |
                     (node->is_defined ? KNOWN_DEFINED : 0) | (node->is_fixed ? KNOWN_FIXED : 0);
    unsigned wanted = (node->is_total ? KNOWN_DEFINED : KNOWN_FIXED) & ~flags;
    if (!node_is_operation(node) || --*visits < 0)
        return flags;
    for (uint32_t i = 0; wanted && i < node->value.operand_count; i++)
        wanted &= find_definedness(knowledge, node_operand(node, i), visits);
    return flags | wanted;
}

unsigned definedness(const Knowledge *knowledge, const Node *node)
{
    return find_definedness(knowledge, node, &(int){MOST_VISITS});
}

static const Node *resolved(const Knowledge *knowledge, const Node *node, int *visits)
{
    Graph *graph = knowledge->graph;
    if (node_is_constant(node))
        return node;
    unsigned flags = flags_of(knowledge, node->id);
    if (flags & (KNOWN_TRUE | KNOWN_FALSE))
        return graph->truth[(flags & KNOWN_TRUE) != 0];
    if ((flags & (KNOWN_MAY_BE_TRUE | KNOWN_MAY_BE_FALSE)) &&
        (flags & KNOWN_DEFINED) == KNOWN_DEFINED)
        return graph->truth[(flags & KNOWN_MAY_BE_TRUE) != 0];
    const Node *constant = (const Node *)table_get(knowledge->constants, node->id);
    if (constant || !node_is_operation(node) || --*visits < 0)
        return constant ? constant : node;
    if (node_is(node, OP_SELECT) && !node->value.flags) {
        const Node *condition = resolved(knowledge, node_operand(node, 0), visits);
        return node_is_integer(condition)
                   ? resolved(knowledge, node_operand(node, 2 - node_word(condition)), visits)
                   : node;
    }
    if (tested_for_null(node) && is_condition(node->value.type) &&
        resolved(knowledge, tested_for_null(node), visits)->value.kind == VALUE_ZERO)
        return graph->truth[true];
    bool outcome = false;
    if (node_is(node, OP_ICMP) &&
        (tested_for_null(node) ? is_nonnull(knowledge, tested_for_null(node))
                               : is_settled_on(knowledge, node, &outcome)) &&
        (definedness(knowledge, node) & KNOWN_NOT_POISON))
        return graph->truth[outcome];
    uint64_t words[2], word = 0;
    if (!is_word(node->value.type) || node->value.operand_count - 1 >= COUNT_OF(words))
        return node;
    for (uint32_t i = 0; i < node->value.operand_count; i++) {
        const Node *operand = resolved(knowledge, node_operand(node, i), visits);
        if (!node_is_integer(operand))
            return node;
        words[i] = node_word(operand);
    }
    return fold_integers(&node->value, words, &word) ? node_integer(graph, node->value.type, word)
                                                     : node;
}

const Node *resolve(const Knowledge *knowledge, const Node *node)
{
    return resolved(knowledge, node, &(int){MOST_VISITS / 2});
}
