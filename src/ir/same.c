#include "ir/same.h"

#include <string.h>

bool same_constant(const Value *a, const Value *b)
{
    if (a->kind != b->kind || !type_equal(a->type, b->type) || a->operand_count != b->operand_count)
        return false;
    if (a->kind == VALUE_BITS)
        return bits_equal(a->bits, b->bits);
    if (a->kind == VALUE_GLOBAL)
        return strcmp(a->global->name, b->global->name) == 0;
    bool same = a->kind != VALUE_EXPRESSION || (same_operation(a, b) && a->flags == b->flags);
    for (uint32_t i = 0; same && i < a->operand_count; i++)
        same = same_constant(a->operands[i], b->operands[i]);
    return same;
}

bool passed_alike(const Attributes *a, const Attributes *b)
{
    a = attributes_or_none(a);
    b = attributes_or_none(b);
    return same_text(a->abi, b->abi) && a->byval == b->byval && a->byval_size == b->byval_size &&
           (!a->byval || a->align == b->align);
}

static bool same_immediates(const Value *a, const Value *b)
{
    bool same = a->predicate == b->predicate && a->index_count == b->index_count &&
                a->element_size == b->element_size && a->bundle_count == b->bundle_count;
    for (uint32_t i = 0; same && i < a->index_count; i++)
        same = a->indices[i] == b->indices[i];
    for (uint32_t i = 0; same && a->steps && i + 1 < a->operand_count; i++)
        same =
            a->steps[i].bytes == b->steps[i].bytes && a->steps[i].is_field == b->steps[i].is_field;
    for (uint32_t i = 0; same && i < a->bundle_count; i++)
        same =
            a->bundles[i].kind == b->bundles[i].kind && a->bundles[i].count == b->bundles[i].count;
    return same;
}

bool same_operation(const Value *a, const Value *b)
{
    bool same = a->opcode == b->opcode && type_equal(a->type, b->type) &&
                a->operand_count == b->operand_count && same_immediates(a, b) &&
                passed_alike(a->attributes, b->attributes);
    for (uint32_t i = 0; same && i < a->operand_count; i++)
        same = type_equal(a->operands[i]->type, b->operands[i]->type) &&
               passed_alike(attributes_of_operand(a, i), attributes_of_operand(b, i));
    if (same && a->opcode == OP_SCOPE_DECL)
        return scopes_have(a->metadata->scopes, b->metadata->scopes.items->identity);
    return same && (a->opcode != OP_CALL || (same_text(a->call->name, b->call->name) &&
                                             same_text(a->call->signature, b->call->signature)));
}

static bool attributes_within(const Attributes *a, const Attributes *b)
{
    return attributes_are_implied(value_attributes, attributes_or_none(a), attributes_or_none(b));
}

static bool effects_within(const Effects *a, const Effects *b)
{
    return attributes_are_implied(function_attributes, a, b) &&
           !text_not_among(a->opaque, b->opaque);
}

bool promises_no_more(const Value *target, const Value *source)
{
    bool holds = !(target->flags & ~source->flags) &&
                 (target->opcode == OP_ALLOCA ? target->align >= source->align
                                              : target->align <= source->align) &&
                 target->loop_must_progress <= source->loop_must_progress &&
                 (!target->metadata ||
                  metadata_is_implied(target->metadata, metadata_or_none(source->metadata))) &&
                 attributes_within(target->attributes, source->attributes) &&
                 (target->opcode != OP_CALL ||
                  (target->call->is_tail <= source->call->is_tail &&
                   effects_within(&target->call->effects, &source->call->effects)));
    for (uint32_t i = 0; holds && i < target->operand_count; i++)
        holds =
            attributes_within(attributes_of_operand(target, i), attributes_of_operand(source, i));
    return holds;
}

bool function_promises_no_more(const Function *target, const Function *source)
{
    bool holds = target->parameter_count == source->parameter_count &&
                 target->null_pointer_is_valid == source->null_pointer_is_valid &&
                 effects_within(&target->effects, &source->effects) &&
                 attributes_within(&target->result_attributes, &source->result_attributes);
    for (uint32_t i = 0; holds && i < target->parameter_count; i++)
        holds =
            attributes_within(target->parameters[i]->attributes, source->parameters[i]->attributes);
    return holds;
}

bool may_poison_more(const Attributes *some, const Attributes *others)
{
    some = attributes_or_none(some);
    others = attributes_or_none(others);
    return !some->noundef && !some->dereferenceable && !some->dereferenceable_or_null &&
           (some->nonnull > others->nonnull || some->align > others->align);
}
