#include "term/enumeration.h"

#include "base/map.h"
#include "term/column.h"
#include "term/store.h"

struct Enumeration {
    Terms *t;
    TermList terms;
    uint32_t bits;
    uint64_t next;
};

Enumeration *enumeration_new(Terms *t, Term condition, uint32_t max_bits)
{
    Enumeration *e = NEW(t->arena, Enumeration);
    e->t = t;
    term_walk(t, &condition, 1, &e->terms);
    for (uint32_t i = 0; i < e->terms.count; i++) {
        const Node *node = node_of(t, e->terms.items[i]);
        e->bits += node->kind == NODE_VARIABLE ? node->width : 0;
        if (node->kind == NODE_APPLY || e->bits > max_bits)
            return NULL;
    }
    return e;
}

double enumeration_seconds(const Enumeration *enumeration)
{
    return 1e-8 * enumeration->terms.count * (double)(1ULL << enumeration->bits);
}

Enumerated enumeration_run(Enumeration *e, Deadline deadline, Model **model)
{
    Terms *t = e->t;
    Map data = {.arena = t->arena};
    for (uint32_t i = 0; i < e->terms.count; i++)
        map_put(&data, e->terms.items[i],
                (uintptr_t)arena_alloc(t->arena, column_size(width_of(t, e->terms.items[i]), 1)));
    for (; e->next < 1ULL << e->bits; e->next += GROUP_POINTS) {
        if (deadline_passed(deadline))
            return ENUMERATED_PART;
        uint32_t shift = 0;
        Column column = {0}, operands[3];
        for (uint32_t i = 0; i < e->terms.count; i++) {
            Term term = e->terms.items[i];
            const Node *node = node_of(t, term);
            column = (Column){(void *)map_get(&data, term), node->width};
            for (unsigned j = 0; j < node->arity; j++)
                operands[j] = (Column){(void *)map_get(&data, node->operands[j]),
                                       width_of(t, node->operands[j])};
            if (node->arity) {
                column_compute(node, operands, column, 1);
            } else if (node->kind == NODE_CONSTANT) {
                column_fill(column, 1, term_bits(t, term).words);
            } else {
                for (uint32_t point = 0; point < GROUP_POINTS; point++)
                    column_set(column, point,
                               &(uint64_t){((e->next + point) >> shift) & low_mask(node->width)});
                shift += node->width;
            }
        }
        uint64_t truth = *(uint64_t *)column.data;
        if (!truth)
            continue;
        uint64_t point = e->next + __builtin_ctzll(truth);
        *model = model_new(t);
        for (uint32_t i = 0; i < e->terms.count; i++) {
            Term term = e->terms.items[i];
            if (kind_of(t, term) != NODE_VARIABLE)
                continue;
            model_set(*model, term, bits_from_u64(t->arena, width_of(t, term), point));
            point >>= width_of(t, term);
        }
        return ENUMERATED_FOUND;
    }
    return ENUMERATED_NONE;
}
