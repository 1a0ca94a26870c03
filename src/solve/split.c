#include "solve/split.h"

#include "solve/abstraction.h"
#include "solve/lemma.h"
#include "solve/propagate.h"
#include "solve/reasons.h"
#include "solve/search.h"

enum {
    DEEPEST = 12,
    QUICK_CONFLICTS = 200,
    MOST_CASES = 256,
    MOST_POWER_TRIALS = 4,
    MOST_NEW_BYTES = 64 << 20, /* of terms, which stay until the check ends */
};

typedef struct Splitter {
    Terms *t;
    Deadline deadline;
    size_t byte_limit;
} Splitter;

/* The cases are that the term has each of `count` values, and that it has none of them. */
typedef struct Pivot {
    Term term;
    uint32_t count;
    bool powers; /* the values are 1, 2, 4 and so on, and no other is possible; else 0, 1, 2 */
} Pivot;

/* The subterms of one condition, operands first. */
typedef struct Survey {
    const Splitter *splitter;
    Terms *t;
    Term condition;
    TermList terms;
    Map feeds_arithmetic;
} Survey;

static void mark_arithmetic(Survey *s)
{
    for (uint32_t i = s->terms.count; i-- > 0;) {
        Term term = s->terms.items[i];
        Node node = term_node(s->t, term);
        if (is_hard_arithmetic(s->t, term) ||
            (node.width > 1 && map_get(&s->feeds_arithmetic, term)))
            for (unsigned j = 0; j < node.arity; j++)
                map_put(&s->feeds_arithmetic, node.operands[j], true);
    }
}

/* A condition that chooses an operand of hard arithmetic. */
static Pivot operand_choice(const Survey *s)
{
    for (uint32_t i = 0; i < s->terms.count; i++) {
        Term term = s->terms.items[i];
        if (term_width(s->t, term) == 1 && !term_is_constant(s->t, term) &&
            map_get(&s->feeds_arithmetic, term))
            return (Pivot){term, 1, false};
    }
    return (Pivot){0};
}

/* What a node suggests may be a power of two: a mask, a divisor, or what has its bits counted. */
static Term likely_power(const Survey *s, const Node *node)
{
    if (node->kind >= NODE_POPCOUNT && node->kind <= NODE_TRAILING_ZEROS)
        return node->operands[0];
    if (node->kind >= NODE_MUL && node->kind <= NODE_SREM)
        return node->operands[1];
    if (node->kind == NODE_AND && node->width > 1)
        return term_is_variable(s->t, node->operands[0]) ? node->operands[0] : node->operands[1];
    return 0;
}

static Pivot power_of_two(const Survey *s)
{
    Terms *t = s->t;
    Map tried = {.arena = s->feeds_arithmetic.arena};
    for (uint32_t i = 0; i < s->terms.count && tried.count < MOST_POWER_TRIALS; i++) {
        Node node = term_node(t, s->terms.items[i]);
        Term term = likely_power(s, &node);
        if (!term || !term_is_variable(t, term) || node.width > MOST_CASES || map_get(&tried, term))
            continue;
        map_put(&tried, term, true);
        Term otherwise = term_and(t, s->condition, term_not(t, is_power_of_two(t, term)));
        if (search(t, otherwise, PRECISION_LEMMAS, 5 * QUICK_CONFLICTS, s->splitter->deadline)
                .status == STATUS_UNSATISFIABLE)
            return (Pivot){term, node.width, true};
    }
    return (Pivot){0};
}

static Pivot shift_amount(const Survey *s)
{
    for (uint32_t i = 0; i < s->terms.count; i++) {
        Node node = term_node(s->t, s->terms.items[i]);
        if (node.kind >= NODE_SHL && node.kind <= NODE_ASHR && node.width <= MOST_CASES &&
            !term_is_constant(s->t, node.operands[1]))
            return (Pivot){node.operands[1], node.width, false};
    }
    return (Pivot){0};
}

static Pivot outermost_select(const Survey *s)
{
    for (uint32_t i = s->terms.count; i-- > 0;) {
        Node node = term_node(s->t, s->terms.items[i]);
        if (node.kind == NODE_ITE && node.width > 1)
            return (Pivot){node.operands[0], 1, false};
    }
    return (Pivot){0};
}

static Pivot choose_pivot(const Splitter *splitter, Term condition)
{
    static Pivot (*const choosers[])(const Survey *) = {operand_choice, power_of_two, shift_amount,
                                                        outermost_select};
    Arena arena = {0};
    Survey s = {splitter, splitter->t, condition, .feeds_arithmetic = {.arena = &arena}};
    term_walk(s.t, &condition, 1, &s.terms);
    mark_arithmetic(&s);
    Pivot pivot = {0};
    for (unsigned i = 0; i < COUNT_OF(choosers) && !pivot.term; i++)
        pivot = choosers[i](&s);
    arena_free(&arena);
    return pivot;
}

static Term case_of(Terms *t, Pivot pivot, uint32_t index)
{
    uint32_t width = term_width(t, pivot.term);
    if (index == pivot.count)
        return pivot.powers ? TERM_FALSE : term_ule(t, term_unsigned(t, width, index), pivot.term);
    return term_eq(t, pivot.term,
                   pivot.powers ? term_power(t, width, index) : term_unsigned(t, width, index));
}

static Answer decide(const Splitter *s, Term condition, unsigned depth);

static Answer decide_cases(const Splitter *s, Term condition, Pivot pivot, unsigned depth)
{
    for (uint32_t i = 0; i <= pivot.count; i++) {
        Term narrowed = propagate(s->t, term_and(s->t, condition, case_of(s->t, pivot, i)));
        Answer answer = decide(s, narrowed, narrowed == condition ? DEEPEST : depth + 1);
        if (answer.status != STATUS_UNSATISFIABLE)
            return answer;
    }
    return (Answer){.status = STATUS_UNSATISFIABLE};
}

static Answer decide(const Splitter *s, Term condition, unsigned depth)
{
    if (condition == TERM_FALSE)
        return (Answer){.status = STATUS_UNSATISFIABLE};
    if (deadline_passed(s->deadline))
        return (Answer){.reason = REASON_TIME};
    if (terms_arena(s->t)->total > s->byte_limit)
        return (Answer){.reason = REASON_TOO_LARGE};
    Answer answer = search(s->t, condition, PRECISION_LEMMAS, QUICK_CONFLICTS, s->deadline);
    if (answer.status != STATUS_UNKNOWN)
        return answer;
    Pivot pivot = depth < DEEPEST ? choose_pivot(s, condition) : (Pivot){0};
    if (pivot.term)
        return decide_cases(s, condition, pivot, depth);
    return search(s->t, condition, PRECISION_GRADUAL, 0, s->deadline);
}

Answer split(Terms *t, Term condition, Deadline deadline)
{
    Splitter s = {t, deadline, terms_arena(t)->total + MOST_NEW_BYTES};
    Pivot pivot = choose_pivot(&s, condition);
    return pivot.term ? decide_cases(&s, condition, pivot, 0) : (Answer){0};
}
