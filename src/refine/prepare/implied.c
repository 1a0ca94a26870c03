/* Attributes that a call of the source is sure to keep to, and that an optimizer spells out. */
#include "ir/fold.h"
#include "refine/prepare/prepare.h"

#include <stdlib.h>
#include <string.h>

/* The arguments that must be strings, or have room for one: C11 7.1.4. */
static const struct {
    const char *name;
    unsigned operands; /* a bit for each */
    uint32_t size;     /* the operand that must not be zero for that, or 0 */
} string_users[] = {
    {"@printf", 1, 0},  {"@puts", 1, 0},    {"@snprintf", 1, 1}, {"@sprintf", 3, 0},
    {"@stpcpy", 3, 0},  {"@stpncpy", 3, 2}, {"@strcat", 3, 0},   {"@strcpy", 3, 0},
    {"@strncat", 3, 2}, {"@strncpy", 3, 2}, {"@strstr", 3, 0},
};

static bool needs_a_byte(const Value *call, uint32_t operand)
{
    if (call->opcode != OP_CALL || call->call->kind != CALLEE_LIBRARY || operand > 1 ||
        call->operands[operand]->type->kind != TYPE_POINTER ||
        call->operands[operand]->type->address_space)
        return false;
    for (size_t i = 0; i < COUNT_OF(string_users); i++) {
        uint32_t at = string_users[i].size;
        if (same_text(call->call->name, string_users[i].name))
            return (string_users[i].operands >> operand & 1) &&
                   (!at || (at < call->operand_count && call->operands[at]->kind == VALUE_BITS &&
                            !bits_is_zero(call->operands[at]->bits)));
    }
    return false;
}

static bool says_so(const Function *function)
{
    FOR_EACH_INSTRUCTION (function, call)
        for (uint32_t i = 0; call->operand_attributes && i < call->operand_count; i++)
            if (call->operand_attributes[i].dereferenceable && needs_a_byte(call, i))
                return true;
    return false;
}

void mark_string_arguments(Preparation *preparation)
{
    const Function *source = preparation->source;
    if (source->null_pointer_is_valid || !says_so(preparation->target))
        return;
    const Attributes string = {.noundef = true, .nonnull = true, .dereferenceable = 1};
    Draft draft = {0};
    FOR_EACH_INSTRUCTION (source, call) {
        for (uint32_t i = 0; i < call->operand_count; i++) {
            if (!needs_a_byte(call, i) ||
                attributes_are_implied(value_attributes, &string, attributes_of_operand(call, i)))
                continue;
            if (!draft.function)
                draft = draft_of(preparation->arena, source);
            attributes_join(value_attributes,
                            draft_attributes(&draft, draft.values[call->id], (int32_t)i), &string);
        }
    }
    if (draft.function)
        preparation->source = draft.function;
}

/* Such a function keeps a pointer into its string only where the second argument says. */
static bool parses_without_end(const Value *call)
{
    static const char *const names[] = {"@strtod",  "@strtof",  "@strtol",  "@strtold",
                                        "@strtoll", "@strtoul", "@strtoull"};
    if (call->opcode != OP_CALL || call->call->kind != CALLEE_LIBRARY || call->operand_count < 2 ||
        call->operands[0]->type->kind != TYPE_POINTER ||
        call->operands[1]->type->kind != TYPE_POINTER || call->operands[1]->kind != VALUE_ZERO)
        return false;
    bool is_parser = false;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        is_parser |= same_text(call->call->name, names[i]);
    return is_parser;
}

void mark_parsed_strings(Preparation *preparation)
{
    const Attributes uncaptured = {.denied_captures = CAPTURE_ALL,
                                   .denied_return_captures = CAPTURE_ALL};
    const Function *source = preparation->source;
    Draft draft = {0};
    FOR_EACH_INSTRUCTION (source, call) {
        if (!parses_without_end(call) ||
            attributes_are_implied(value_attributes, &uncaptured, attributes_of_operand(call, 0)))
            continue;
        if (!draft.function)
            draft = draft_of(preparation->arena, source);
        attributes_join(value_attributes, draft_attributes(&draft, draft.values[call->id], 0),
                        &uncaptured);
    }
    if (draft.function)
        preparation->source = draft.function;
}

/* 0 unless that operand is a constant. */
static uint64_t constant_operand(const Value *call, unsigned long index)
{
    const Value *operand = index < call->operand_count ? call->operands[index] : NULL;
    return operand && operand->kind == VALUE_BITS && is_word(operand->type)
               ? bits_low(operand->bits)
               : 0;
}

static uint64_t allocated_size(const Value *call)
{
    static const char name[] = "allocsize(";
    Texts texts = call->call->effects.opaque;
    for (uint32_t i = 0; i < texts.count; i++) {
        if (strncmp(texts.items[i], name, strlen(name)) != 0)
            continue;
        char *rest;
        uint64_t size = constant_operand(call, strtoul(texts.items[i] + strlen(name), &rest, 10));
        uint64_t count = *rest == ',' ? constant_operand(call, strtoul(rest + 1, NULL, 10)) : 1;
        return size <= INT32_MAX && count <= INT32_MAX && size * count <= INT32_MAX ? size * count
                                                                                    : 0;
    }
    return 0;
}

/* What allocsize and allocalign say of a result. A null that is poison must not become undefined.
 */
static Attributes allocated_by(const Value *call)
{
    const Attributes *given = attributes_or_none(call->attributes);
    Attributes result = {0};
    if (call->opcode != OP_CALL || call->type->kind != TYPE_POINTER ||
        call->type->index_bits < 32 || (!given->noundef && (given->nonnull || given->align)))
        return result;
    *(given->nonnull ? &result.dereferenceable : &result.dereferenceable_or_null) =
        allocated_size(call);
    for (uint32_t i = 0; i < call->operand_count; i++) {
        uint64_t align = constant_operand(call, i);
        if (same_text(attributes_of_operand(call, i)->abi, "allocalign") && align <= INT32_MAX &&
            !(align & (align - 1)))
            result.align = align;
    }
    return result;
}

void mark_allocations(Preparation *preparation)
{
    const Function *source = preparation->source;
    Draft draft = {0};
    FOR_EACH_INSTRUCTION (source, call) {
        Attributes result = allocated_by(call);
        if (!(result.align | result.dereferenceable | result.dereferenceable_or_null) ||
            attributes_are_implied(value_attributes, &result, attributes_or_none(call->attributes)))
            continue;
        if (!draft.function)
            draft = draft_of(preparation->arena, source);
        attributes_join(value_attributes,
                        draft_attributes(&draft, draft.values[call->id], OF_RESULT), &result);
    }
    if (draft.function)
        preparation->source = draft.function;
}
