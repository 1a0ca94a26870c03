#include "term/facts.h"

#include "term/store.h"

Facts facts_unknown(uint32_t width)
{
    int64_t most = (int64_t)(low_mask(width) >> 1);
    return (Facts){.unsigned_max = low_mask(width), .signed_min = -most - 1, .signed_max = most};
}

Facts facts_exact(uint32_t width, uint64_t value)
{
    Facts facts = facts_unknown(width);
    facts.ones = value;
    facts.zeros = ~value & low_mask(width);
    if (width <= 64) {
        facts.unsigned_min = facts.unsigned_max = value;
        facts.signed_min = facts.signed_max = as_signed(value, width);
    }
    return facts;
}

Facts facts_derive(const Terms *t, const Node *node)
{
    (void)t;
    return facts_unknown(node->width);
}
