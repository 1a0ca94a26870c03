/* What is known where two paths become one. */
#include "refine/align/proof/knowledge.h"

enum { MOST_VISITS = 256, MOST_ATOMS = 12 };

static const Fact *shared_tail(const Fact *a, const Fact *b)
{
    while (a != b) {
        if (fact_depth(a) > fact_depth(b))
            a = a->previous;
        else
            b = b->previous;
    }
    return a;
}

uint32_t shared_depth(const Knowledge *a, const Knowledge *b)
{
    return fact_depth(shared_tail(a->conditions, b->conditions));
}

static uint32_t first_after(const Fact *fact, const Fact *tail)
{
    while (fact != tail && fact->previous != tail)
        fact = fact->previous;
    return fact == tail ? 0 : fact->node->id;
}

int compare_knowledge(const Knowledge *a, const Knowledge *b)
{
    const Fact *tail = shared_tail(a->conditions, b->conditions);
    uint32_t first = first_after(a->conditions, tail), second = first_after(b->conditions, tail);
    return (first > second) - (first < second);
}

/* Each condition is looked at only if those before it hold, so only where it is defined. */
static const Node *branches_since(Graph *graph, const Fact *fact, const Fact *tail)
{
    const Node *all = graph->truth[true];
    for (; fact != tail; fact = fact->previous)
        if (fact->is_branch)
            all = node_and(graph, fact->node, all);
    return all;
}

typedef struct TruthTable {
    const Node *atoms[MOST_ATOMS];
    uint32_t atom_count, visits, row;
    bool is_too_large;
} TruthTable;

/* The rows from `64 * row` on. */
static uint64_t truth_column(TruthTable *table, const Node *node)
{
    static const uint64_t columns[] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
                                       0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000};
    if (node_is_integer(node))
        return -node_word(node);
    table->is_too_large |= ++table->visits > MOST_VISITS;
    if (table->is_too_large)
        return 0;
    if (node_negated(node))
        return ~truth_column(table, node_negated(node));
    if (node_is(node, OP_SELECT)) {
        uint64_t condition = truth_column(table, node_operand(node, 0));
        uint64_t yes = truth_column(table, node_operand(node, 1));
        return (condition & yes) | (~condition & truth_column(table, node_operand(node, 2)));
    }
    uint32_t atom = 0;
    while (atom < table->atom_count && table->atoms[atom] != node)
        atom++;
    if (atom == MOST_ATOMS) {
        table->is_too_large = true;
        return 0;
    }
    table->atoms[atom] = node;
    table->atom_count += atom == table->atom_count;
    return atom < COUNT_OF(columns) ? columns[atom] : -(uint64_t)((table->row >> (atom - 6)) & 1);
}

static bool is_tautology(const Node *condition)
{
    TruthTable table = {0};
    do {
        table.visits = 0;
        if (~truth_column(&table, condition) || table.is_too_large)
            return false;
    } while (++table.row << 6 < 1U << table.atom_count);
    return true;
}

static uintptr_t common_flags(void *context, uint32_t key, uintptr_t a, uintptr_t b)
{
    (void)context;
    (void)key;
    return a & b;
}

static uintptr_t nothing(void *context, uint32_t key, uintptr_t a, uintptr_t b)
{
    (void)context;
    (void)key;
    return a == b ? a : 0;
}

static bool releases_since(const Fact *fact, const Fact *tail)
{
    while (fact != tail && fact->node)
        fact = fact->previous;
    return fact != tail;
}

Junction *knowledge_join(Knowledge *a, Knowledge *b, Knowledge *joined)
{
    Graph *graph = a->graph;
    Junction *junction = NEW(graph->arena, Junction);
    const Fact *tail = shared_tail(a->conditions, b->conditions);
    const Node *first = branches_since(graph, a->conditions, tail);
    const Node *second = branches_since(graph, b->conditions, tail);
    junction->gate =
        fact_depth(a->conditions) <= fact_depth(b->conditions) ? first : node_not(graph, second);
    Knowledge both = knowledge_new(graph);
    both.has_released = a->has_released || b->has_released;
    both.conditions = tail;
    both.executions = shared_tail(a->executions, b->executions);
    if (releases_since(a->executions, both.executions) ||
        releases_since(b->executions, both.executions))
        learn_release(&both);
    both.flags = table_merge(graph->arena, a->flags, b->flags, common_flags, NULL);
    both.constants = table_merge(graph->arena, a->constants, b->constants, nothing, NULL);
    both.equals = table_merge(graph->arena, a->equals, b->equals, nothing, NULL);
    both.ranges = table_merge(graph->arena, a->ranges, b->ranges, join_ranges, graph->arena);
    both.junctions = table_merge(graph->arena, a->junctions, b->junctions, nothing, NULL);
    const Node *either = node_or(graph, first, second);
    if (!is_tautology(either))
        learn_condition(&both, either, true);
    learn_defined(&both, junction->gate);
    for (int i = 0; i < 2; i++) {
        junction->arms[i] = knowledge_fork(i ? b : a);
        learn_truth(&junction->arms[i], junction->gate, !i);
    }
    *joined = both;
    return junction;
}

const Node *learn_choice(Knowledge *knowledge, Junction *junction, const Node *yes, const Node *no)
{
    if (yes == no)
        return yes;
    const Node *choice = node_select(knowledge->graph, junction->gate, yes, no);
    learn_flags(knowledge, choice->id,
                definedness(&junction->arms[0], yes) & definedness(&junction->arms[1], no));
    if (is_nonnull(&junction->arms[0], yes) && is_nonnull(&junction->arms[1], no))
        learn_flags(knowledge, choice->id, KNOWN_NONNULL);
    if (is_word(choice->value.type) && !is_condition(choice->value.type))
        learn_range(knowledge, choice,
                    confinement_join(confinement_on(&junction->arms[0], yes),
                                     confinement_on(&junction->arms[1], no),
                                     choice->value.type->bits));
    if (node_is(choice, OP_SELECT))
        table_set(knowledge->graph->arena, &knowledge->junctions, knowledge->owner, choice->id,
                  (uintptr_t)junction);
    return choice;
}
