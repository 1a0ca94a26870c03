#include "rule/verify/plan.h"

#include "base/text.h"
#include "read/limits.h"

enum { TYPICAL_WIDTH = 4 };

static void reduce(Arena *arena, TypingPlan *plan)
{
    const RuleTree *tree = plan->tree;
    Generality *generalities = NEW_ARRAY(arena, Generality, tree->types.count);
    Scalars *candidates = arena_copy(arena, plan->candidates, tree->types.count * sizeof(Scalars));
    bool any = false, all_single = true;
    for (uint32_t i = 0; i < tree->types.count; i++) {
        generalities[i] = generality_of(arena, tree, i, candidates[i]);
        if (!generalities[i].reach)
            continue;
        candidates[i] = generalities[i].widths;
        any = true;
        all_single &= candidates[i].count == 1;
    }
    if (!any)
        return;
    /* An argument needs all of its widths beside each combination of the other types. */
    Typings reduced = typings_choose(arena, tree, candidates);
    if ((reduced.complete || all_single) && reduced.list.count <= plan->full.list.count) {
        plan->reduced = reduced;
        plan->generalities = generalities;
    }
}

static Typing find_typical(const TypingPlan *plan)
{
    const RuleTree *tree = plan->tree;
    for (uint32_t i = 0; i < plan->full.list.count; i++) {
        Typing typing = plan->full.list.items[i];
        bool degenerate = false;
        for (uint32_t j = 0; j < tree->types.count; j++) {
            Scalars candidates = plan->candidates[j];
            degenerate |= typing[j].width < TYPICAL_WIDTH &&
                          candidates.items[candidates.count - 1].width >= TYPICAL_WIDTH;
        }
        if (!degenerate)
            return typing;
    }
    return plan->full.list.items[plan->full.list.count - 1];
}

static void choose_full(Arena *arena, TypingPlan *plan)
{
    plan->candidates = typing_candidates(arena, plan->tree, &plan->widths);
    plan->full = typings_choose(arena, plan->tree, plan->candidates);
}

/* A rule such as one that extends an i64 starts where the default widths end. */
static void choose_large(Arena *arena, TypingPlan *plan)
{
    static const unsigned usual[] = {65, 80, 96, 128, 129, 256};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        plan->widths.integers[usual[i]] = true;
    choose_full(arena, plan);
    if (plan->full.list.count)
        return;
    memset(plan->widths.integers + 1, true, MAX_LISTED_WIDTH);
    choose_full(arena, plan);
}

TypingPlan plan_make(Arena *arena, const RuleTree *tree, Widths widths)
{
    TypingPlan plan = {.tree = tree, .widths = widths_with_defaults(widths)};
    plan.widths.lanes[tree->lanes] = tree->lanes;
    choose_full(arena, &plan);
    if (!plan.full.list.count && !memchr(widths.integers, true, sizeof widths.integers))
        choose_large(arena, &plan);
    if (plan.full.list.count) {
        plan.typical = find_typical(&plan);
        reduce(arena, &plan);
    }
    return plan;
}

Shapes plan_vector_shapes(Arena *arena, const TypingPlan *plan)
{
    Shapes shapes = {0};
    for (unsigned lanes = 1; lanes <= MAX_LISTED_LANES; lanes++) {
        if (plan->widths.lanes[lanes])
            VEC_PUSH(arena, shapes, (Shape){.lanes = lanes});
        if (plan->widths.lanes[lanes] && plan->tree->lane_groups)
            VEC_PUSH(arena, shapes, (Shape){.lanes = lanes, .scalar_groups = ALL_GROUPS});
    }
    return shapes;
}

/* The source's selects of vectors on a scalar, or -1 if some select of scalars is on a vector. */
static int count_scalar_conditions(const RuleTree *tree, Shape shape)
{
    int count = 0;
    for (uint32_t i = 0; i < tree->nodes.count; i++) {
        const RuleNode *node = tree->nodes.items[i];
        if (!node_is(node, OP_SELECT))
            continue;
        bool on_scalar = shape_is_scalar(shape, node->operands[0]);
        if (shape_is_scalar(shape, node) && !on_scalar && node_is_register(node->operands[0]))
            return -1;
        count += on_scalar && !shape_is_scalar(shape, node) && node->section == SECTION_SOURCE;
    }
    return count;
}

/* Each way to set the scalar conditions may be ruled out by a lane of its own. Past the limit on
 * lanes the instance is refused, and so the rule is not proved. */
Shapes plan_tied_shapes(Arena *arena, const TypingPlan *plan)
{
    Shapes shapes = {0};
    if (!plan->tree->lane_groups || !conditions_tie_lanes(arena, plan->tree))
        return shapes;
    for (unsigned groups = 1U << plan->tree->lane_groups; --groups;) {
        Shape shape = {.lanes = 2, .scalar_groups = groups};
        int conditions = count_scalar_conditions(plan->tree, shape);
        for (int i = 1; i < conditions && shape.lanes <= LIMIT_LANES; i++)
            shape.lanes *= 2;
        if (conditions > 0)
            VEC_PUSH(arena, shapes, shape);
    }
    return shapes;
}

static unsigned count_negated_tests(const RuleNode *node, bool negated)
{
    if (node->builtin || !node->count)
        return negated && !node_is_answer(node);
    unsigned count = 0;
    for (unsigned i = 0; i < node->count; i++)
        count += count_negated_tests(node->operands[i], negated != (node->kind == RULE_NODE_NOT));
    return count;
}

/* One lane shows the fault. Each negated test may need another in which it fails. */
Shape plan_free_shape(const TypingPlan *plan, const unsigned *freedoms)
{
    unsigned lanes = 1;
    bool differ = false;
    for (uint32_t i = 0; i < plan->tree->nodes.count; i++)
        differ |= freedoms[i] & LANES_DIFFER;
    for (uint32_t i = 0; differ && i < plan->tree->clauses.count; i++)
        lanes += count_negated_tests(plan->tree->clauses.items[i], false);
    return (Shape){.lanes = lanes < 2 ? 2 : lanes, .freedoms = freedoms};
}

static const char *describe_type(Arena *arena, const TypingPlan *plan, const Typing *typings,
                                 uint32_t count, uint32_t type, bool reduced)
{
    Coverage reach = reduced ? plan->generalities[type].reach : COVERS_NONE;
    unsigned least = plan->tree->types.items[type].least_width;
    if (reach == COVERS_EVERY)
        return least > 1 ? arena_printf(arena, "every width from i%u", least) : "every width";
    Scalars scalars = reach ? plan->candidates[type] : typings_project(arena, typings, count, type);
    return scalars_describe(arena, scalars.items, scalars.count);
}

static const char *describe(Arena *arena, const TypingPlan *plan, const Typing *typings,
                            uint32_t count, bool reduced)
{
    const RuleTree *tree = plan->tree;
    Text text = {.arena = arena};
    const char *last = NULL;
    unsigned open = 0, enumerated = 0;
    for (uint32_t i = 0; i < tree->types.count; i++) {
        if (tree->types.items[i].fixed.width)
            continue;
        last = describe_type(arena, plan, typings, count, i, reduced);
        text_printf(&text, "%s%s: %s", open++ ? "; " : "", tree->types.items[i].name, last);
        enumerated += !reduced || !plan->generalities[i].reach;
    }
    if (open <= 1)
        return open ? last : typing_name(arena, tree, typings[0], 0);
    const Typings *whole = reduced ? &plan->reduced : &plan->full;
    if (enumerated > 1 && (!whole->complete || count < whole->list.count))
        text_printf(&text, ", in %u combination%s", count, count == 1 ? "" : "s");
    return text_string(&text);
}

const char *plan_describe(Arena *arena, const TypingPlan *plan, const Typing *typings,
                          uint32_t count)
{
    return count ? describe(arena, plan, typings, count, false) : NULL;
}

const char *plan_describe_reduced(Arena *arena, const TypingPlan *plan)
{
    return describe(arena, plan, plan->reduced.list.items, plan->reduced.list.count, true);
}

const char *plan_describe_arguments(Arena *arena, const TypingPlan *plan)
{
    Text text = {.arena = arena};
    for (uint32_t i = 0; i < plan->tree->types.count; i++) {
        const char *argument = plan->generalities[i].argument;
        if (argument && !strstr(text_string(&text), argument))
            text_printf(&text, "%s%s", text.length ? ", " : "", argument);
    }
    return text_string(&text);
}
