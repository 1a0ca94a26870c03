/* Rules that move an operation into the arms of a select, where it folds. */
#include "term/match.h"

/* An operation is not copied down a longer chain of selects. */
enum { MOST_LIFTED_SELECTS = 4 };

static const Node *liftable(const Terms *t, Term term)
{
    const Entry *entry = entry_of(t, term);
    return entry->selects && entry->selects <= MOST_LIFTED_SELECTS && entry->node.width > 1
               ? &entry->node
               : NULL;
}

static Term in_arm(Terms *t, const Node *node, Term condition, bool holds)
{
    Node copy = *node;
    for (unsigned i = 0; i < node->arity; i++) {
        const Node *select = match(t, node->operands[i], NODE_ITE);
        if (select && select->operands[0] == condition)
            copy.operands[i] = select->operands[holds ? 1 : 2];
        else if (node->operands[i] == condition)
            copy.operands[i] = holds ? TERM_TRUE : TERM_FALSE;
    }
    return term_make(t, copy);
}

static Term lift(Terms *t, const Node *node, Term condition)
{
    Term yes = in_arm(t, node, condition, true);
    return term_ite(t, condition, yes, in_arm(t, node, condition, false));
}

static bool others_are_constant(const Terms *t, const Node *node, unsigned index)
{
    for (unsigned i = 0; i < node->arity; i++)
        if (i != index && !is_constant(t, node->operands[i]))
            return false;
    return true;
}

/* op(c, K)  =>  c ? op(1, K) : op(0, K), for a word made of one condition, such as its extension */
static Term word_of_one_condition(Terms *t, const Node *node)
{
    for (unsigned i = 0; i < node->arity && node->width > 1; i++) {
        Term operand = node->operands[i];
        if (width_of(t, operand) == 1 && !is_constant(t, operand) &&
            others_are_constant(t, node, i))
            return lift(t, node, operand);
    }
    return 0;
}

/* op(c ? K : x, L)  =>  c ? op(K, L) : op(x, L) */
static Term constant_arm(Terms *t, const Node *node)
{
    for (unsigned i = 0; i < node->arity; i++) {
        const Node *select = liftable(t, node->operands[i]);
        if (select && others_are_constant(t, node, i) &&
            (is_constant(t, select->operands[1]) || is_constant(t, select->operands[2]) ||
             selects_constants(t, select->operands[1]) ||
             selects_constants(t, select->operands[2])))
            return lift(t, node, select->operands[0]);
    }
    return 0;
}

/* op(c ? x : y, c ? z : w)  =>  c ? op(x, z) : op(y, w) */
static Term same_condition(Terms *t, const Node *node)
{
    const Node *a = liftable(t, node->operands[0]), *b = liftable(t, node->operands[1]);
    if (a && b && a->operands[0] == b->operands[0])
        return lift(t, node, a->operands[0]);
    /* A bit cut from a select of constants is the condition itself. */
    for (unsigned i = 0; i < 2 && node->kind == NODE_CONCAT; i++) {
        const Node *select = i ? a : b;
        Term bit = node->operands[i];
        if (select && selects_constants(t, node->operands[1 - i]) &&
            (bit == select->operands[0] || are_complements(t, bit, select->operands[0]))) {
            bool plain = bit == select->operands[0];
            Node yes = *node, no = *node;
            yes.operands[i] = plain ? TERM_TRUE : TERM_FALSE;
            no.operands[i] = plain ? TERM_FALSE : TERM_TRUE;
            Term first = with_operand(t, &yes, 1 - i, select->operands[1]);
            return term_ite(t, select->operands[0], first,
                            with_operand(t, &no, 1 - i, select->operands[2]));
        }
    }
    return 0;
}

/* op(c ? K : L, x)  =>  c ? op(K, x) : op(L, x), for operations that a constant makes cheaper */
static Term select_of_constants(Terms *t, const Node *node)
{
    for (unsigned i = node->arity; i-- > 0;)
        if (selects_constants(t, node->operands[i]))
            return lift(t, node, node_of(t, node->operands[i])->operands[0]);
    return 0;
}

/* op(c ? x : y, x)  =>  c ? op(x, x) : op(y, x), for operations that fold equal operands */
static Term arm_meets_itself(Terms *t, const Node *node)
{
    for (unsigned i = 0; i < 2; i++) {
        const Node *select = liftable(t, node->operands[i]);
        Term other = node->operands[1 - i];
        if (select && (select->operands[1] == other || select->operands[2] == other)) {
            Term yes = with_operand(t, node, i, select->operands[1]);
            return term_ite(t, select->operands[0], yes,
                            with_operand(t, node, i, select->operands[2]));
        }
    }
    return 0;
}

const Rule lifting_rules[] = {
    RULE(word_of_one_condition, ON(CONCAT) | ON(SEXT) | ON(FLOAT_FROM_INTEGER)),
    RULE(constant_arm, ON_OPERATION & ~ON(ITE)),
    RULE(same_condition, ON_OPERATION & ~(ON(ITE) | ON(NOT))),
    RULE(select_of_constants, ON(AND) | ON(OR) | ON(MUL) | ON_COMPARISON | ON_SHIFT | ON_DIVISION |
                                  ON_OVERFLOW | ON_FLOAT),
    RULE(arm_meets_itself, ON_COMPARISON | ON(SUB) | ON_BITWISE),
    {0},
};
