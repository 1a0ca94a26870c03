/* Peels off what two nodes have in common, and leaves the rest to ever wider fragments. */
#include "refine/align/proof/proof.h"

#include "ir/same.h"
#include "refine/align/graph/attributes.h"
#include "refine/align/proof/cone.h"

enum {
    DEEPEST = 200,
    DEEPEST_CHOICE = 6,
    DEEPEST_MOVED = 2,
    DEEPEST_DIFFERENCE = 6,
    MOST_NESTED_CONES = 6
};
enum { FAILURES_OF_A_GUESS = 3, FAILURES_OF_A_NEED = 16 };

typedef struct NodePair {
    uint32_t id;
    /* The last question in which no proof was found, and from what. */
    uint32_t failed_in;
    const Knowledge *failed_with;
} NodePair;

void matcher_init(Matcher *matcher, Check *check, Graph *graph, Deadline deadline,
                  Interlude interlude)
{
    Map empty = {.arena = graph->arena};
    *matcher = (Matcher){check,
                         graph,
                         deadline,
                         interlude,
                         empty,
                         empty,
                         .fragments = empty,
                         .unsettled = empty,
                         .limits_pointers = limits_pointers(check->functions[TARGET])};
}

bool is_out_of_time(Matcher *matcher)
{
    Interlude interlude = matcher->interlude;
    if (interlude.run && deadline_passed(interlude.due)) {
        matcher->interlude.run = NULL;
        if (interlude.run(interlude.context))
            matcher->deadline = deadline_in(0);
    }
    return deadline_passed(matcher->deadline);
}

static NodePair *pair_of(Matcher *matcher, const Node *source, const Node *target)
{
    uint64_t key = ((uint64_t)source->id << 32) | target->id;
    NodePair *pair = (NodePair *)(uintptr_t)map_get(&matcher->pairs, key);
    if (!pair) {
        pair = NEW(matcher->graph->arena, NodePair);
        pair->id = ++matcher->graph->count;
        map_put(&matcher->pairs, key, (uintptr_t)pair);
    }
    return pair;
}

static bool is_stopped(const Matcher *matcher)
{
    return matcher->postponed.knowledge || matcher->graph->count >= TABLE_SIZE / 2;
}

static bool widen(Matcher *matcher, Knowledge *knowledge, const Claim *claim, Width first,
                  Width last)
{
    bool is_proved = false;
    matcher->nesting++;
    for (Width width = first;
         width <= last && !is_proved && !is_stopped(matcher) && !is_out_of_time(matcher); width++) {
        Arena arena = {0};
        Cone *cone = find_cone(&arena, matcher, knowledge, claim, width);
        cone->may_assume = width >= WIDTH_WIDE && !matcher->is_guess;
        is_proved = !is_stopped(matcher) && prove_in_cone(matcher, cone, claim);
        /* Each leaf that was opened has added to the uses of another, which may be undef. */
        if (width == WIDTH_BARE && cone->fails_for_undef && cone->has_related_leaves)
            is_proved = widen(matcher, knowledge, claim, WIDTH_APART, WIDTH_APART);
        arena_free(&arena);
    }
    matcher->nesting--;
    return is_proved;
}

static bool compare(Matcher *matcher, Knowledge *knowledge, const Node *source, const Node *target);

static bool is_same_operation(const Node *source, const Node *target)
{
    return node_is_operation(source) && node_is_operation(target) &&
           same_operation(&source->value, &target->value) &&
           promises_no_more(&target->value, &source->value);
}

static bool seem_unlike(const Knowledge *knowledge, const Node *ours, const Node *theirs)
{
    return !same_samples(ours, theirs) &&
           !same_samples(resolve(knowledge, ours), resolve(knowledge, theirs));
}

static uint32_t count_unlike(const Knowledge *knowledge, const Node *source, const Node *target,
                             uint32_t swap)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < source->value.operand_count; i++)
        count += seem_unlike(knowledge, node_operand(source, i), node_operand(target, i ^ swap));
    return count;
}

/* Goes down from two nodes for as long as one pair of operands accounts for how they differ. */
static void trace_difference(const Knowledge *knowledge, const Node *nodes[SIDES])
{
    for (int depth = 0;
         depth < DEEPEST_DIFFERENCE && is_same_operation(nodes[SOURCE], nodes[TARGET]) &&
         count_unlike(knowledge, nodes[SOURCE], nodes[TARGET], 0) == 1;
         depth++) {
        uint32_t i = 0;
        while (
            !seem_unlike(knowledge, node_operand(nodes[SOURCE], i), node_operand(nodes[TARGET], i)))
            i++;
        for (Side side = SOURCE; side < SIDES; side++)
            nodes[side] = node_operand(nodes[side], i);
    }
}

/* Do the first two operands differ for one reason, as in x ^ (x >> 32)? */
static bool differ_alike(const Knowledge *knowledge, const Node *source, const Node *target,
                         uint32_t swap)
{
    const Node *ends[2][SIDES];
    for (uint32_t i = 0; i < 2; i++) {
        ends[i][SOURCE] = node_operand(source, i);
        ends[i][TARGET] = node_operand(target, i ^ swap);
        trace_difference(knowledge, ends[i]);
    }
    return ends[0][SOURCE] == ends[1][SOURCE] && ends[0][TARGET] == ends[1][TARGET];
}

/* The same select with its arms the other way round, if that is more like the source's. */
static const Node *turned_like(Matcher *matcher, const Node *source, const Node *select)
{
    const Node *negation = node_not(matcher->graph, node_operand(select, 0));
    if (same_samples(node_operand(source, 0), node_operand(select, 0)) ||
        !same_samples(node_operand(source, 0), negation))
        return select;
    return node_verbatim(
        matcher->graph, &select->value,
        (const Node *[]){negation, node_operand(select, 2), node_operand(select, 1)});
}

/* Every operation is monotone in its operands. Each freeze makes a choice of its own, though. */
static bool by_congruence(Matcher *matcher, Knowledge *knowledge, const Node *source,
                          const Node *target)
{
    if (!is_same_operation(source, target)) {
        const Node *ours = plainest_on(knowledge, source), *theirs = plainest_on(knowledge, target);
        return (ours != source || theirs != target) &&
               (ours == theirs || by_congruence(matcher, knowledge, ours, theirs));
    }
    if (node_is(source, OP_FREEZE))
        return false;
    if (node_is(source, OP_SELECT) && is_condition(source->value.operands[0]->type))
        target = turned_like(matcher, source, target);
    uint32_t unlike = count_unlike(knowledge, source, target, 0), swap = 0;
    if (unlike && opcode_commutes(&source->value) &&
        count_unlike(knowledge, source, target, 1) < unlike) {
        swap = 1;
        unlike = count_unlike(knowledge, source, target, 1);
    }
    unlike -= unlike == 2 && differ_alike(knowledge, source, target, swap);
    /* The path may make one pair of operands equal, where the samples do not. */
    if (unlike > 1 || (unlike && same_samples(source, target)))
        return false;
    for (uint32_t i = 0; i < source->value.operand_count; i++)
        if (!compare(matcher, knowledge, node_operand(source, i), node_operand(target, i ^ swap)))
            return false;
    return true;
}

static Junction *junction_of(const Knowledge *knowledge, const Node *node)
{
    return (Junction *)table_get(knowledge->junctions, node->id);
}

/* The path came through one arm or the other, and more is known on each. */
static bool by_arms(Matcher *matcher, Junction *junction, const Node *source, const Node *target)
{
    return junction && compare(matcher, &junction->arms[0], source, target) &&
           compare(matcher, &junction->arms[1], source, target);
}

static bool by_fragment(Matcher *matcher, Knowledge *knowledge, const Node *source,
                        const Node *target, Width first, Width last)
{
    if (matcher->depth > 1 && (matcher->failures_left <= 0 || matcher->nesting > MOST_NESTED_CONES))
        return false;
    bool is_proved = widen(matcher, knowledge, &(Claim){.results = {source, target}}, first, last);
    bool has_failed = !is_proved && last > WIDTH_BARE && !is_stopped(matcher);
    matcher->failures_left -= has_failed;
    if (has_failed && !matcher->is_guess && matcher->suspected_in != matcher->question) {
        matcher->suspect = source;
        matcher->suspected_in = matcher->question;
    }
    return is_proved;
}

/* No optimizer changes the operands of such an operation in a way that only it makes up for, but
 * for their signs. */
static bool is_same_rounding(const Node *source, const Node *target)
{
    if (!is_same_operation(source, target) || type_scalar(source->value.type)->kind != TYPE_FLOAT ||
        !opcode_has(source->value.opcode, TRAIT_ROUNDS))
        return false;
    for (uint32_t i = 0; i < source->value.operand_count; i++) {
        const Node *ours = node_operand(source, i), *theirs = node_operand(target, i);
        if (ours->value.kind != theirs->value.kind || ours->value.opcode != theirs->value.opcode ||
            (ours != theirs && node_is_constant(ours)) ||
            (ours != theirs && opcode_has(ours->value.opcode, TRAIT_ON_SIGN_BIT)))
            return false;
    }
    return true;
}

/* LLVM puts a pointer for the one that is made from its address. */
static bool by_round_trip(Matcher *matcher, Knowledge *knowledge, const Node *source,
                          const Node *target)
{
    const Node *address = node_is(source, OP_INTTOPTR) ? node_operand(source, 0) : NULL;
    if (!address || node_is(target, OP_INTTOPTR) || !node_is(address, OP_PTRTOINT) ||
        source->value.type->kind != TYPE_POINTER ||
        address->value.type->bits != source->value.type->bits ||
        !compare(matcher, knowledge, node_operand(address, 0), target))
        return false;
    matcher->assumes |= assuming(ASSUME_INTEGER_PROVENANCE);
    return true;
}

/* Attributes only make a value poison, or its use undefined. */
static bool by_dropping_attributes(Matcher *matcher, Knowledge *knowledge, const Node *source,
                                   const Node *target)
{
    return node_is(source, OP_BITCAST) &&
           type_equal(source->value.type, source->value.operands[0]->type) &&
           (node_operand(source, 0) == target || !node_is(target, OP_BITCAST)) &&
           same_samples(source, target) &&
           compare(matcher, knowledge, node_operand(source, 0), target);
}

/* The source may choose as a freeze of its condition has. */
static bool by_frozen_condition(Matcher *matcher, Knowledge *knowledge, const Node *source,
                                const Node *target)
{
    unsigned flags =
        node_is(source, OP_SELECT) ? flags_of(knowledge, node_operand(source, 0)->id) : 0;
    return (flags & (KNOWN_MAY_BE_TRUE | KNOWN_MAY_BE_FALSE)) &&
           compare(matcher, knowledge, node_operand(source, flags & KNOWN_MAY_BE_TRUE ? 1 : 2),
                   target);
}

static const Node *member_of(Graph *graph, const Node *whole, const Value *extraction, int depth)
{
    if (!depth || !node_is(whole, OP_SELECT) || whole->value.flags)
        return node_operation(graph, extraction, &whole);
    return node_select(graph, node_operand(whole, 0),
                       member_of(graph, node_operand(whole, 1), extraction, depth - 1),
                       member_of(graph, node_operand(whole, 2), extraction, depth - 1));
}

/* A struct that is put together from its members has any choice of each. */
static bool by_members(Matcher *matcher, Knowledge *knowledge, const Node *source,
                       const Node *target)
{
    if (source->value.type->kind != TYPE_STRUCT || !node_is(source, OP_INSERTVALUE) ||
        node_is(target, OP_INSERTVALUE))
        return false;
    for (uint64_t i = source->value.type->count; i--; source = node_operand(source, 0)) {
        if (!node_is(source, OP_INSERTVALUE) || source->value.index_count != 1 ||
            (uint64_t)source->value.indices[0] != i)
            return false;
        Value extraction = {.type = source->value.operands[1]->type,
                            .opcode = OP_EXTRACTVALUE,
                            .operand_count = 1,
                            .index_count = 1,
                            .indices = source->value.indices};
        if (!compare(matcher, knowledge, node_operand(source, 1),
                     member_of(matcher->graph, target, &extraction, DEEPEST_CHOICE)))
            return false;
    }
    return true;
}

/* Is the node computed from a value that the same join chooses? */
static bool depends_on_arm(const Knowledge *knowledge, const Node *node, const Junction *junction,
                           int depth)
{
    for (uint32_t i = 0; depth && node_is_operation(node) && i < node->value.operand_count; i++) {
        const Node *operand = resolve(knowledge, node_operand(node, i));
        const Junction *its = junction_of(knowledge, operand);
        if (its ? its == junction : depends_on_arm(knowledge, operand, junction, depth - 1))
            return true;
    }
    return false;
}

/* One side computes before the join what the other computes after it. */
static bool by_moving_across_join(Matcher *matcher, Knowledge *knowledge, const Node *source,
                                  const Node *target)
{
    Junction *ours = junction_of(knowledge, source), *theirs = junction_of(knowledge, target);
    Junction *junction = ours ? ours : theirs;
    return !ours != !theirs &&
           depends_on_arm(knowledge, ours ? target : source, junction, DEEPEST_MOVED) &&
           by_arms(matcher, junction, source, target);
}

static bool by_any_means(Matcher *matcher, Knowledge *knowledge, const Node *source,
                         const Node *target)
{
    Junction *ours = junction_of(knowledge, source), *theirs = junction_of(knowledge, target);
    if (ours == theirs ? by_arms(matcher, ours, source, target) ||
                             (!ours && by_congruence(matcher, knowledge, source, target))
                       : by_congruence(matcher, knowledge, source, target))
        return true;
    if (by_dropping_attributes(matcher, knowledge, source, target) ||
        by_moving_across_join(matcher, knowledge, source, target) ||
        by_round_trip(matcher, knowledge, source, target) ||
        by_frozen_condition(matcher, knowledge, source, target) ||
        by_members(matcher, knowledge, source, target))
        return true;
    const Node *wide = node_is_operation(target) && !opcode_has(target->value.opcode, TRAIT_CASTS)
                           ? node_widened(matcher->graph, source)
                           : NULL;
    if (wide && (wide == target || by_congruence(matcher, knowledge, wide, target)))
        return true;
    if (ours == theirs && is_same_rounding(source, target))
        return false;
    if ((same_samples(source, target) || source->is_opaque || target->is_opaque) &&
        by_fragment(matcher, knowledge, source, target, WIDTH_BARE, WIDTH_BARE))
        return true;
    if (ours != theirs && matcher->failures_left > 0 &&
        by_arms(matcher, !ours || (theirs && theirs->gate->id > ours->gate->id) ? theirs : ours,
                source, target))
        return true;
    return by_fragment(matcher, knowledge, source, target, WIDTH_NEAR,
                       matcher->depth > 1 || matcher->is_guess ? WIDTH_WIDE : WIDTH_WIDEST);
}

static bool is_obvious(const Knowledge *knowledge, const Node *source, const Node *target)
{
    return first_equal(knowledge, source) == first_equal(knowledge, target) ||
           source->value.kind == VALUE_POISON ||
           (source->value.kind == VALUE_UNDEF && source->value.type->kind != TYPE_POINTER &&
            (definedness(knowledge, target) & KNOWN_NOT_POISON));
}

static bool is_refined(Matcher *matcher, Knowledge *knowledge, const Node *source,
                       const Node *target)
{
    return is_obvious(knowledge, source, target) ||
           by_any_means(matcher, knowledge, source, target);
}

/* Poison captures nothing, but what is put for it may. */
static bool must_be_equivalent(const Matcher *matcher, const Node *target)
{
    return matcher->may_leak && !node_is_constant(target) &&
           (matcher->takes_addresses || type_holds_pointer(target->value.type));
}

/* The path came through one of them. Its later conditions may settle a long chain of joins anew,
 * so this is asked before they are used. */
static bool is_proved_on_arms(const Junction *junction, const NodePair *pair)
{
    return junction && (flags_of(&junction->arms[0], pair->id) &
                        flags_of(&junction->arms[1], pair->id) & KNOWN_PROVED);
}

static bool compare(Matcher *matcher, Knowledge *knowledge, const Node *source, const Node *target)
{
    if (source == target)
        return true;
    if (is_stopped(matcher) || !type_equal(source->value.type, target->value.type))
        return false;
    NodePair *pair = pair_of(matcher, source, target);
    if ((flags_of(knowledge, pair->id) & KNOWN_PROVED) ||
        is_proved_on_arms(junction_of(knowledge, source), pair))
        return true;
    if (pair->failed_in == matcher->question && pair->failed_with == knowledge)
        return false;
    if (matcher->depth >= DEEPEST) {
        matcher->postponed = (Comparand){knowledge, {source, target}};
        return false;
    }
    /* A pair that its own proof leads back to is not proved by that. */
    pair->failed_in = matcher->question;
    pair->failed_with = knowledge;
    const Node *ours = resolve(knowledge, source), *theirs = resolve(knowledge, target);
    matcher->depth++;
    bool is_proved =
        is_refined(matcher, knowledge, ours, theirs) &&
        (!must_be_equivalent(matcher, theirs) || is_refined(matcher, knowledge, theirs, ours));
    matcher->depth--;
    if (is_proved)
        learn_flags(knowledge, pair->id, KNOWN_PROVED);
    if (matcher->postponed.knowledge)
        pair->failed_in = 0;
    return is_proved;
}

bool refines_within(Matcher *matcher, Knowledge *knowledge, const Node *source, const Node *target,
                    bool by_shape)
{
    if (by_shape &&
        (!is_same_operation(source, target) ||
         (count_unlike(knowledge, source, target, 0) &&
          !(opcode_commutes(&source->value) && !count_unlike(knowledge, source, target, 1)))))
        return false;
    matcher->depth++;
    bool is_proved = compare(matcher, knowledge, source, target);
    matcher->depth--;
    return is_proved;
}

static void begin_question(Matcher *matcher, bool is_guess)
{
    matcher->question++;
    matcher->is_guess = is_guess;
    matcher->failures_left = is_guess ? FAILURES_OF_A_GUESS : FAILURES_OF_A_NEED;
}

/* Chains may be longer than the stack is deep, so they are proved from the bottom up. False if
 * nothing was postponed. */
static bool catch_up(Matcher *matcher)
{
    VEC(Comparand) waiting = {0};
    if (!matcher->postponed.knowledge)
        return false;
    while (matcher->postponed.knowledge || waiting.count) {
        if (matcher->postponed.knowledge)
            VEC_PUSH(matcher->graph->arena, waiting, matcher->postponed);
        matcher->postponed.knowledge = NULL;
        Comparand next = waiting.items[waiting.count - 1];
        refines_within(matcher, next.knowledge, next.nodes[SOURCE], next.nodes[TARGET], false);
        waiting.count -= !matcher->postponed.knowledge;
    }
    return !deadline_passed(matcher->deadline);
}

static bool ask(Matcher *matcher, Knowledge *knowledge, const Node *source, const Node *target,
                bool is_guess)
{
    begin_question(matcher, is_guess);
    bool is_proved = false;
    do
        is_proved = compare(matcher, knowledge, source, target);
    while (catch_up(matcher) && !is_proved);
    return is_proved;
}

bool refines(Matcher *matcher, Knowledge *knowledge, const Node *source, const Node *target)
{
    return ask(matcher, knowledge, source, target, false);
}

bool plainly_refines(Matcher *matcher, Knowledge *knowledge, const Node *source, const Node *target)
{
    const Node *ours = resolve(knowledge, source), *theirs = resolve(knowledge, target);
    if (!type_equal(source->value.type, target->value.type) ||
        !(is_obvious(knowledge, ours, theirs) || same_samples(source, target) ||
          same_samples(ours, theirs) || ours->value.kind == VALUE_UNDEF))
        return false;
    return ask(matcher, knowledge, source, target, true);
}

bool refines_by_form(Matcher *matcher, Knowledge *knowledge, const Node *source, const Node *target)
{
    begin_question(matcher, true);
    bool is_proved = false;
    do
        is_proved = by_any_means(matcher, knowledge, source, target);
    while (catch_up(matcher) && !is_proved);
    return is_proved;
}

bool prove_claim(Matcher *matcher, Knowledge *knowledge, const Claim *claim, Width first,
                 Width last)
{
    begin_question(matcher, claim->is_guess);
    bool is_proved = false;
    do
        is_proved = widen(matcher, knowledge, claim, first, last);
    while (catch_up(matcher) && !is_proved);
    return is_proved;
}

bool prove_condition(Matcher *matcher, Knowledge *knowledge, const Node *condition, Width width)
{
    const Node *truth = matcher->graph->truth[true];
    condition = resolve(knowledge, condition);
    return condition == truth ||
           prove_claim(matcher, knowledge,
                       &(Claim){.results = {truth, condition}, .is_guess = true},
                       width < WIDTH_NEAR ? width : WIDTH_NEAR, width);
}

bool prove_defined(Matcher *matcher, Knowledge *knowledge, const Node *node)
{
    if (definedness(knowledge, node) == KNOWN_DEFINED)
        return true;
    Value like = {.type = node->value.type,
                  .opcode = OP_BITCAST,
                  .operand_count = 1,
                  .attributes = with_noundef(matcher->graph->arena, NULL)};
    const Node *demand = node_verbatim(matcher->graph, &like, &node);
    Claim claim = {.effects[TARGET] = {&demand, 1, 1}};
    return node->value.type->kind <= TYPE_VECTOR &&
           prove_claim(matcher, knowledge, &claim, WIDTH_NEAR, WIDTH_WIDE);
}
