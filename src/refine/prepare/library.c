/* Calls of the C library for which an optimizer has a plainer one. */
#include "ir/same.h"
#include "refine/prepare/prepare.h"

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

/* Has it the convention and the bundles of the other? */
static bool is_called_like(const Call *call, const Value *other)
{
    const char *plain = call && call->declared ? strchr(call->signature, ')') : NULL;
    return plain && same_text(plain, strchr(other->call->signature, ')'));
}

static bool is_cast(const Value *value, Opcode opcode)
{
    return value->kind == VALUE_INSTRUCTION && value->opcode == opcode;
}

/* A double has over twice the digits of a float, so a root that is rounded to both is the same. */
static bool is_root_of_float(const Function *function, const Value *value)
{
    const Value *wide =
        calls_library(value, "@sqrt") && value->operand_count == 1 ? value->operands[0] : NULL;
    if (!wide || !is_cast(wide, OP_FPEXT) || !same_text(wide->operands[0]->type->name, "float") ||
        !same_text(wide->type->name, "double") || !type_equal(value->type, wide->type))
        return false;
    FOR_EACH_INSTRUCTION (function, user)
        for (uint32_t i = 0; i < user->operand_count; i++)
            if (user->operands[i] == value &&
                !(is_cast(user, OP_FPTRUNC) && type_equal(user->type, wide->operands[0]->type)))
                return false;
    return true;
}

static void make_sqrtf(Draft *draft, const Function *source, const Value *root, const Call *like)
{
    Value *value = draft->values[root->id];
    Call *call = arena_copy(draft->arena, root->call, sizeof *call);
    call->name = like->name;
    call->signature = like->signature;
    call->declared = like->declared;
    value->call = call;
    value->operands[0] = value->operands[0]->operands[0];
    value->type = value->operands[0]->type;
    bool is_defined = attributes_of_operand(root, 0)->noundef;
    value->attributes = value->operand_attributes = NULL;
    draft_attributes(draft, value, 0)->noundef = is_defined;
    FOR_EACH_INSTRUCTION (source, user) {
        if (is_cast(user, OP_FPTRUNC) && user->operands[0] == root) {
            draft_replace_uses(draft, draft->values[user->id], value);
            draft_remove(draft, draft->values[user->id]);
        }
    }
}

void use_plainer_functions(Preparation *preparation)
{
    const Function *source = preparation->source;
    const Call *bcmp = added_call(preparation, "@bcmp"),
               *malloc = added_call(preparation, "@malloc"),
               *sqrtf = added_call(preparation, "@sqrtf");
    Draft draft = {0};
    FOR_EACH_INSTRUCTION (source, value) {
        bool compares = bcmp && calls_library(value, "@memcmp") &&
                        value->call->string_function == STRING_MEMCMP &&
                        is_only_tested_for_zero(source, value);
        bool allocates = calls_library(value, "@realloc") && value->operand_count == 2 &&
                         value->operands[0]->kind == VALUE_ZERO && is_called_like(malloc, value);
        bool narrows = sqrtf && is_root_of_float(source, value) && is_called_like(sqrtf, value) &&
                       !strncmp(sqrtf->signature, "float (float)", strlen("float (float)"));
        if ((compares || allocates || narrows) && !draft.function)
            draft = draft_of(preparation->arena, source);
        if (compares)
            make_bcmp(preparation->arena, draft.values[value->id]);
        if (allocates)
            make_malloc(preparation->arena, draft.values[value->id], malloc);
        if (narrows)
            make_sqrtf(&draft, source, value, sqrtf);
        preparation->assumes |= allocates ? assuming(ASSUME_LIBRARY_ATTRIBUTES) : 0;
    }
    if (draft.function)
        preparation->source = draft_finish(&draft);
}
