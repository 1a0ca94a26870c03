#include "refine/align/proof/cone.h"

typedef struct ConeLimits {
    uint32_t nodes;  /* of each side */
    int slack;       /* layers of shared nodes */
    int fact_depth;  /* from a fact down to a node of the cone */
    int fact_rounds; /* a second takes in facts about what the first brought */
    uint32_t facts;
} ConeLimits;

static const ConeLimits limits[] = {
    [WIDTH_APART] = {32, 0, 0, 0, 0},     [WIDTH_BARE] = {32, 0, 0, 0, 0},
    [WIDTH_NEAR] = {48, 2, 4, 1, 6},      [WIDTH_WIDE] = {80, 5, 6, 2, 12},
    [WIDTH_WIDEST] = {240, 14, 8, 3, 24},
};

enum { FACTS_LOOKED_AT = 200 };

static Member *member_of(Cone *cone, const Node *node)
{
    Member *member = (Member *)(uintptr_t)map_get(&cone->members, node->id);
    if (!member) {
        member = NEW(cone->arena, Member);
        *member = (Member){node, .slack = -1};
        map_put(&cone->members, node->id, (uintptr_t)member);
        VEC_PUSH(cone->arena, cone->list, member);
    }
    return member;
}

/* A fragment cannot tell where a result may be rewritten, or which pointers have been exposed. */
static bool wants_opening(const Member *member)
{
    return member->is_open && !member->is_pinned &&
           !(member->node->value.flags & FLAGS_REWRITING) && !node_is(member->node, OP_PTRTOADDR);
}

bool member_is_open(const Member *member)
{
    return wants_opening(member) && (!member->stands_for || wants_opening(member->stands_for));
}

Member *cone_member(Cone *cone, const Node *node)
{
    Member *member = member_of(cone, node);
    return member->stand_in && !member_is_open(member->stand_in) ? member->stand_in : member;
}

static Nodes roots_of(Arena *arena, const Claim *claim, Side side)
{
    Nodes roots = {0};
    if (claim->results[side])
        VEC_PUSH(arena, roots, claim->results[side]);
    for (uint32_t i = 0; i < claim->effects[side].count; i++)
        for (uint32_t j = 0; j < claim->effects[side].items[i]->value.operand_count; j++)
            VEC_PUSH(arena, roots, node_operand(claim->effects[side].items[i], j));
    return roots;
}

/* Breadth first. */
static Nodes survey(Cone *cone, Nodes roots, Side side, uint32_t most)
{
    Nodes queue = {0}, near = {0};
    for (uint32_t i = 0; i < roots.count; i++)
        VEC_PUSH(cone->arena, queue, roots.items[i]);
    for (uint32_t i = 0; i < queue.count && near.count < most + roots.count; i++) {
        const Node *node = queue.items[i];
        if (node_is_constant(node) || member_of(cone, node)->is_near[side])
            continue;
        member_of(cone, node)->is_near[side] = true;
        VEC_PUSH(cone->arena, near, node);
        for (uint32_t j = 0; node_is_operation(node) && j < node->value.operand_count; j++)
            VEC_PUSH(cone->arena, queue, node_operand(node, j));
    }
    return near;
}

static bool has_one_sample(const Node *node)
{
    return memcmp(node->samples, node->samples + 1, sizeof node->samples - sizeof(uint64_t)) == 0;
}

static void find_stand_ins(Cone *cone, Matcher *matcher, Knowledge *knowledge, const Claim *claim,
                           const Nodes near[SIDES])
{
    for (uint32_t i = 0; i < near[SOURCE].count; i++) {
        Member *ours = member_of(cone, near[SOURCE].items[i]);
        if (ours->is_near[TARGET] || ours->node == claim->results[SOURCE] ||
            !node_is_operation(ours->node))
            continue;
        bool by_shape = is_condition(ours->node->value.type) || has_one_sample(ours->node);
        for (uint32_t j = 0; j < near[TARGET].count && !ours->stand_in; j++) {
            if (!same_samples(ours->node, near[TARGET].items[j]))
                continue;
            Member *theirs = member_of(cone, near[TARGET].items[j]);
            if (!theirs->is_near[SOURCE] && !theirs->stands_for &&
                theirs->node != claim->results[TARGET] &&
                refines_within(matcher, knowledge, ours->node, theirs->node, by_shape)) {
                ours->stand_in = theirs;
                theirs->stands_for = ours;
            }
        }
    }
}

/* The source must not gain undefined behaviour that it may not have, nor choose anew what it has
 * chosen already. */
static bool source_may_compute(const Cone *cone, const Node *node)
{
    return !node_is(node, OP_FREEZE) &&
           (!node->may_trap || (flags_of(cone->knowledge, node->id) & KNOWN_HARMLESS));
}

static void include(Cone *cone, const Node *node, int slack)
{
    if (node_is_constant(node))
        return;
    Member *member = member_of(cone, node);
    member->is_included = true;
    bool is_shared = (member->is_near[SOURCE] && member->is_near[TARGET]) || member->stand_in ||
                     member->stands_for;
    slack -= is_shared;
    if (!node_is_operation(node) || slack <= member->slack ||
        !(member->is_near[SOURCE] || member->is_near[TARGET]))
        return;
    member->slack = slack;
    member->is_open = true;
    for (uint32_t i = 0; i < node->value.operand_count; i++)
        include(cone, node_operand(node, i), slack);
}

/* A leaf that is computed from another node of the cone is not arbitrary beside that. */
static void open_related_leaves(Cone *cone)
{
    for (uint32_t i = 0; i < cone->list.count; i++) {
        Member *member = cone->list.items[i];
        const Node *node = member->node;
        bool is_related = member->is_included && !member->is_open && node_is_operation(node) &&
                          !member->stand_in && !member->stands_for;
        for (uint32_t j = 0; is_related && j < node->value.operand_count; j++) {
            const Member *operand =
                (const Member *)(uintptr_t)map_get(&cone->members, node_operand(node, j)->id);
            is_related =
                node_is_constant(node_operand(node, j)) || (operand && operand->is_included);
        }
        member->is_open |= is_related;
        cone->has_related_leaves |= is_related;
    }
}

static bool touches(Cone *cone, const Node *node, int depth)
{
    if (node_is_constant(node))
        return false;
    Member *member = member_of(cone, node);
    if (member->is_included || member->visit == cone->visit)
        return member->is_included || member->touches;
    member->visit = cone->visit;
    member->touches = false;
    bool is_logic = node_negated(node) ||
                    (node_is(node, OP_SELECT) && is_condition(node->value.type) && depth < 64);
    for (uint32_t i = 0; node_is_operation(node) && depth && i < node->value.operand_count; i++)
        member->touches |= touches(cone, node_operand(node, i), is_logic ? depth : depth - 1);
    return member->touches;
}

/* Opens the way from a fact down to the cone, and `slack` layers beside it. */
static void include_fact(Cone *cone, const Node *node, int slack)
{
    if (node_is_constant(node))
        return;
    Member *member = member_of(cone, node);
    bool leads_on = member->visit == cone->visit && member->touches;
    if (member->is_included && (member->is_open || !is_condition(node->value.type)))
        return;
    member->is_included = true;
    if (!node_is_operation(node) || (!leads_on && slack <= 0))
        return;
    member->is_open = true;
    for (uint32_t i = 0; i < node->value.operand_count; i++)
        include_fact(cone, node_operand(node, i), leads_on ? slack : slack - 1);
}

static void add_conditions(Cone *cone, const ConeLimits *limit)
{
    uint32_t first = cone->conditions.count, seen = 0;
    cone->visit++;
    for (const Fact *fact = cone->knowledge->conditions;
         fact && seen++ < FACTS_LOOKED_AT && cone->conditions.count < limit->facts;
         fact = fact->previous)
        if (!has_node(cone->conditions, fact->node) && touches(cone, fact->node, limit->fact_depth))
            VEC_PUSH(cone->arena, cone->conditions, fact->node);
    for (uint32_t i = first; i < cone->conditions.count; i++)
        include_fact(cone, cone->conditions.items[i], limit->slack - 1);
}

/* A fragment takes all that is accessed in it to be alive at once, so it gets no accesses from
 * before a release. */
static void add_executions(Cone *cone, const ConeLimits *limit)
{
    uint32_t seen = 0;
    cone->visit++;
    for (const Fact *fact = cone->knowledge->executions;
         fact && seen++ < FACTS_LOOKED_AT && cone->executions.count < limit->facts / 2;
         fact = fact->previous) {
        if (!fact->node)
            break;
        if (has_node(cone->executions, fact->node))
            continue;
        bool is_load = node_is(fact->node, OP_LOAD);
        if (touches(cone, is_load ? node_operand(fact->node, 0) : fact->node, 1))
            VEC_PUSH(cone->arena, cone->executions, fact->node);
    }
    for (uint32_t i = 0; i < cone->executions.count; i++)
        for (uint32_t j = 0; j < cone->executions.items[i]->value.operand_count; j++)
            include_fact(cone, node_operand(cone->executions.items[i], j), 0);
}

/* A source that could choose a NaN to make a condition false would be undefined. */
static void pin(Cone *cone, const Node *node, bool is_in_condition)
{
    if (node_is_constant(node))
        return;
    Member *member = member_of(cone, node);
    if (member->visit == cone->visit)
        return;
    member->visit = cone->visit;
    if (member->stand_in)
        pin(cone, member->stand_in->node, is_in_condition);
    if (!member->is_open)
        return;
    member->is_pinned |=
        !source_may_compute(cone, node) || (cone->has_accesses && node_is(node, OP_INTTOPTR)) ||
        (is_in_condition && (opcode_has(node->value.opcode, TRAIT_CHOOSES) ||
                             (node->value.flags & FLAG_NSZ) || node->value.opcode == OP_CALL));
    for (uint32_t i = 0; !member->is_pinned && i < node->value.operand_count; i++)
        pin(cone, node_operand(node, i), is_in_condition);
}

static void pin_all(Cone *cone, Nodes source_roots)
{
    cone->visit++;
    for (uint32_t i = 0; i < cone->conditions.count; i++)
        pin(cone, cone->conditions.items[i], true);
    for (uint32_t i = 0; i < cone->executions.count; i++)
        for (uint32_t j = 0; j < cone->executions.items[i]->value.operand_count; j++)
            pin(cone, node_operand(cone->executions.items[i], j), true);
    for (uint32_t i = 0; i < source_roots.count; i++)
        pin(cone, source_roots.items[i], false);
    /* What is known of a node is told to the source, which computes it for that. */
    for (uint32_t i = 0; i < cone->list.count; i++)
        if (cone->list.items[i]->is_open &&
            (flags_of(cone->knowledge, cone->list.items[i]->node->id) &
             ~(KNOWN_NONNULL | KNOWN_MAY_BE_TRUE | KNOWN_MAY_BE_FALSE)))
            pin(cone, cone->list.items[i]->node, false);
}

static bool is_pointer(const Node *node)
{
    return node && node->value.type->kind == TYPE_POINTER;
}

/* What has been accessed tells whether a pointer is null, aligned or in bounds. */
static bool is_of_addresses(const Claim *claim)
{
    for (Side side = SOURCE; side < SIDES; side++) {
        const Node *node = claim->results[side];
        node = node ? without_negation(node) : NULL;
        if (is_pointer(node) ||
            (node && node_is(node, OP_ICMP) && is_pointer(node_operand(node, 0))))
            return true;
    }
    return false;
}

/* Could a proof put one pointer for another because their addresses are equal? A local whose
 * lifetime has ended may have left its address to another. */
static bool relates_addresses(const Node *node)
{
    return node_is(node, OP_PTRTOINT) ||
           (node_is(node, OP_ICMP) && type_holds_pointer(node->value.operands[0]->type) &&
            node->value.operands[1]->kind != VALUE_ZERO);
}

/* A fragment may put one pointer for another that has its address, once both are known to be
 * alive. It does not know that one is a local that has left its address to the other, nor what the
 * function promises of the accesses that are based on a parameter. */
static void keep_addresses_apart(Cone *cone, const Matcher *matcher, const Claim *claim)
{
    const Node *result = claim->results[SOURCE];
    bool is_of_pointers = result && type_holds_pointer(result->value.type);
    bool matters = matcher->limits_pointers && (is_of_pointers || claim->effects[TARGET].count);
    for (uint32_t i = 0; is_of_pointers && i < cone->list.count; i++)
        matters |=
            cone->list.items[i]->is_included && cone->list.items[i]->node->pointee == POINTEE_LOCAL;
    for (uint32_t i = 0; matters && i < cone->list.count; i++)
        cone->list.items[i]->is_pinned |= relates_addresses(cone->list.items[i]->node);
}

Cone *find_cone(Arena *arena, Matcher *matcher, Knowledge *knowledge, const Claim *claim,
                Width width)
{
    const ConeLimits *limit = &limits[width];
    Cone *cone = NEW(arena, Cone);
    *cone = (Cone){arena, knowledge, .members = {.arena = arena}};
    Nodes roots[SIDES], near[SIDES];
    for (Side side = SOURCE; side < SIDES; side++) {
        roots[side] = roots_of(arena, claim, side);
        near[side] = survey(cone, roots[side], side, limit->nodes);
    }
    find_stand_ins(cone, matcher, knowledge, claim, near);
    /* With nothing to compare it with, a node's whole past would be a difference. */
    for (Side side = SOURCE; side < SIDES; side++)
        for (uint32_t i = 0; !near[!side].count && i < near[side].count; i++)
            member_of(cone, near[side].items[i])->is_near[!side] = true;
    int slack = limit->slack + (!near[SOURCE].count || !near[TARGET].count ? 2 : 0);
    for (Side side = SOURCE; side < SIDES; side++)
        for (uint32_t i = 0; i < roots[side].count; i++)
            include(cone, roots[side].items[i], slack);
    if (width != WIDTH_APART)
        open_related_leaves(cone);
    for (int round = 0; round < limit->fact_rounds; round++)
        add_conditions(cone, limit);
    bool has_effects = claim->effects[TARGET].count;
    cone->doubts_arguments = knowledge->has_released;
    if (has_effects ? width >= WIDTH_NEAR : width >= WIDTH_WIDE && is_of_addresses(claim))
        add_executions(cone, limit);
    cone->has_accesses = has_effects || cone->executions.count;
    keep_addresses_apart(cone, matcher, claim);
    pin_all(cone, roots[SOURCE]);
    return cone;
}
