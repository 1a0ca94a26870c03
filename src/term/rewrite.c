#include "term/rewrite.h"

Term rewrite(Terms *t, const Node *node)
{
    Term a = node->operands[0], b = node->operands[1], c = node->operands[2];
    switch (node->kind) {
    case NODE_NOT:
        return kind_of(t, a) == NODE_NOT ? node_of(t, a)->operands[0] : 0;
    case NODE_AND:
        return a == b || b == TERM_TRUE ? a : b == TERM_FALSE ? b : 0;
    case NODE_OR:
        return a == b || b == TERM_FALSE ? a : b == TERM_TRUE ? b : 0;
    case NODE_ITE:
        return a == TERM_TRUE || b == c ? b : a == TERM_FALSE ? c : 0;
    case NODE_EQ:
        return a == b ? TERM_TRUE : 0;
    default:
        return 0;
    }
}
