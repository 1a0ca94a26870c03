/* What an optimizer knows of calls of the C library, and of allocators. */
#include "ir/fold.h"
#include "ir/same.h"
#include "refine/prepare/prepare.h"

#include <stdlib.h>

static bool calls_library(const Value *value, const char *name)
{
    return value->opcode == OP_CALL && value->call->kind == CALLEE_LIBRARY &&
           same_text(value->call->name, name);
}

/* One of the target's calls of it, if that has more of them than the source; or NULL. */
static const Call *added_call(const Preparation *preparation, const char *name)
{
    const Call *found = NULL;
    int64_t more = 0;
    FOR_EACH_INSTRUCTION (preparation->source, value)
        more -= calls_library(value, name);
    FOR_EACH_INSTRUCTION (preparation->target, value) {
        more += calls_library(value, name);
        found = calls_library(value, name) ? value->call : found;
    }
    return more > 0 ? found : NULL;
}

static bool is_only_tested_for_zero(const Function *function, const Value *value)
{
    FOR_EACH_INSTRUCTION (function, user) {
        bool is_test =
            user->opcode == OP_ICMP && !user->flags &&
            !(user->predicate & HOLDS_IF_LESS) == !(user->predicate & HOLDS_IF_GREATER) &&
            user->operands[1]->kind == VALUE_BITS && bits_is_zero(user->operands[1]->bits);
        for (uint32_t i = 0; !is_test && i < user->operand_count; i++)
            if (user->operands[i] == value)
                return false;
    }
    return true;
}

static void make_bcmp(Arena *arena, Value *value)
{
    Call *call = arena_copy(arena, value->call, sizeof *call);
    call->name = "@bcmp";
    call->string_function = STRING_BCMP;
    value->call = call;
    value->attributes = NULL;
}

/* It has what the module says of malloc, and nothing that the target's call adds to that. */
static void make_malloc(Arena *arena, Value *value, const Call *like)
{
    Call call = {CALLEE_LIBRARY,
                 .name = like->name,
                 .signature = like->signature,
                 .effects = like->declared->effects,
                 .declared = like->declared,
                 .allocator = like->allocator};
    value->call = arena_copy(arena, &call, sizeof call);
    value->operands++;
    value->operand_attributes += value->operand_attributes != NULL;
    value->operand_count = 1;
}

static bool is_plain_malloc(const Call *call, const Value *realloc)
{
    const char *plain = call && call->declared ? strchr(call->signature, ')') : NULL;
    return plain && same_text(plain, strchr(realloc->call->signature, ')'));
}

void use_plainer_functions(Preparation *preparation)
{
    const Function *source = preparation->source;
    const Call *bcmp = added_call(preparation, "@bcmp"),
               *malloc = added_call(preparation, "@malloc");
    Draft draft = {0};
    FOR_EACH_INSTRUCTION (source, value) {
        bool compares = bcmp && calls_library(value, "@memcmp") &&
                        value->call->string_function == STRING_MEMCMP &&
                        is_only_tested_for_zero(source, value);
        bool allocates = calls_library(value, "@realloc") && value->operand_count == 2 &&
                         value->operands[0]->kind == VALUE_ZERO && is_plain_malloc(malloc, value);
        if ((compares || allocates) && !draft.function)
            draft = draft_of(preparation->arena, source);
        if (compares)
            make_bcmp(preparation->arena, draft.values[value->id]);
        if (allocates) {
            make_malloc(preparation->arena, draft.values[value->id], malloc);
            preparation->assumes |= assuming(ASSUME_LIBRARY_ATTRIBUTES);
        }
    }
    if (draft.function)
        preparation->source = draft.function;
}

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
