/* Shows that an operation of the target keeps the promises that the source's does not make. */
#include "ir/same.h"
#include "refine/align/graph/attributes.h"
#include "refine/align/proof/proof.h"

/* Poison captures nothing, but the pointer that the target has in its place may. */
static bool may_capture_more(const Value *source, const Value *target)
{
    bool may = may_poison_more(source->attributes, target->attributes);
    for (uint32_t i = 0; i < source->operand_count; i++)
        may |= attributes_of_operand(target, i)->denied_captures != CAPTURE_ALL &&
               may_poison_more(attributes_of_operand(source, i), attributes_of_operand(target, i));
    return may;
}

bool repeats(Matcher *matcher, Knowledge *knowledge, const Node *source, const Node *target)
{
    bool holds = same_operation(&source->value, &target->value) &&
                 !(matcher->may_leak && node_is(source, OP_CALL) &&
                   may_capture_more(&source->value, &target->value));
    for (uint32_t i = source->value.operand_count; holds && i--;)
        holds = refines(matcher, knowledge, node_operand(source, i), node_operand(target, i));
    return holds && (promises_no_more(&target->value, &source->value) ||
                     promises_are_kept(matcher, knowledge, source, target));
}

/* The operation with the attributes that plainly hold of its operands. */
static Value with_plain_attributes(Matcher *matcher, const Knowledge *knowledge, const Node *node)
{
    Arena *arena = matcher->graph->arena;
    Value stronger = node->value;
    Attributes *all = NEW_ARRAY(arena, Attributes, stronger.operand_count);
    for (uint32_t i = 0; i < stronger.operand_count; i++) {
        const Node *operand = node_operand(node, i);
        all[i] = *attributes_of_operand(&node->value, i);
        all[i].nonnull |= is_nonnull(knowledge, operand);
        all[i].noundef |= definedness(knowledge, operand) == KNOWN_DEFINED && !all[i].align &&
                          !all[i].range_count && !all[i].nofpclass &&
                          (!all[i].nonnull || is_nonnull(knowledge, operand));
    }
    stronger.operand_attributes = all;
    if (node_is(node, OP_CALL) && matcher->check->functions[SOURCE]->effects.nounwind) {
        Call *call = arena_copy(arena, stronger.call, sizeof *call);
        call->effects.nounwind = true;
        stronger.call = call;
    }
    return stronger;
}

/* What the attributes of an operand say of its value can be settled without the call. */
static bool operand_keeps_to(Matcher *matcher, Knowledge *knowledge, const Node *operand,
                             const Attributes *const attributes[SIDES])
{
    const Node *marked[SIDES];
    for (Side side = SOURCE; side < SIDES; side++)
        marked[side] = node_verbatim(matcher->graph,
                                     &(Value){.type = operand->value.type,
                                              .opcode = OP_BITCAST,
                                              .operand_count = 1,
                                              .attributes = attributes[side]},
                                     &operand);
    Claim claim = {.effects = {{&marked[SOURCE], 1, 1}, {&marked[TARGET], 1, 1}},
                   .compares_effects = true};
    return prove_claim(matcher, knowledge, &claim, WIDTH_BARE, WIDTH_WIDEST);
}

/* Does the target's call promise more only of the values of its operands? */
static bool adds_only_values(Matcher *matcher, const Value *ours, const Value *theirs)
{
    Attributes *all = NEW_ARRAY(matcher->graph->arena, Attributes, ours->operand_count);
    for (uint32_t i = 0; i < ours->operand_count; i++) {
        all[i] = without_lasting(*attributes_of_operand(theirs, i));
        if (ours->operands[i]->type->kind > TYPE_VECTOR || all[i].byval)
            all[i] = *attributes_of_operand(theirs, i);
    }
    Value rest = *theirs;
    rest.operand_attributes = all;
    return ours->opcode == OP_CALL && promises_no_more(&rest, ours);
}

static bool operands_keep_to(Matcher *matcher, Knowledge *knowledge, const Value *ours,
                             const Value *theirs)
{
    Arena *arena = matcher->graph->arena;
    for (uint32_t i = 0; i < ours->operand_count; i++) {
        const Attributes *attributes[SIDES] = {
            lasting_attributes(arena, attributes_of_operand(ours, i), false),
            lasting_attributes(arena, attributes_of_operand(theirs, i), false)};
        if (!attributes_are_implied(value_attributes, attributes[TARGET], attributes[SOURCE]) &&
            !operand_keeps_to(matcher, knowledge, (const Node *)ours->operands[i], attributes))
            return false;
    }
    return true;
}

bool promises_are_kept(Matcher *matcher, Knowledge *knowledge, const Node *source,
                       const Node *target)
{
    if (!same_operation(&source->value, &target->value) || node_is(source, OP_ALLOCA))
        return false;
    Value stronger = with_plain_attributes(matcher, knowledge, source);
    if (promises_no_more(&target->value, &stronger))
        return true;
    if (adds_only_values(matcher, &stronger, &target->value) &&
        operands_keep_to(matcher, knowledge, &stronger, &target->value))
        return true;
    const Node *same =
        node_verbatim(matcher->graph, &target->value, (const Node **)source->value.operands);
    Claim claim = {.effects = {{&source, 1, 1}, {&same, 1, 1}}, .compares_effects = true};
    return prove_claim(matcher, knowledge, &claim, WIDTH_BARE, WIDTH_WIDEST);
}
