#include "ir/analysis/origins.h"

Origins origins_of(const Origins *known, const Value *value)
{
    if (value->kind <= VALUE_INSTRUCTION)
        return known[value->id];
    if (value->kind == VALUE_GLOBAL)
        return value->global->is_constant ? ORIGIN_CONSTANT : ORIGIN_OTHER;
    bool is_step = value->kind == VALUE_EXPRESSION && value->opcode == OP_GEP;
    return is_step                           ? origins_of(known, value->operands[0])
           : type_holds_pointer(value->type) ? ORIGIN_UNKNOWN
                                             : 0;
}

/* May the user's result be based on this operand? */
static bool passes_on(const Value *user, uint32_t index)
{
    if (!type_holds_pointer(user->type))
        return false;
    /* A result tells no more of an address that the callee may give away in any case. */
    const Attributes *passed = attributes_of_operand(user, index);
    if (user->opcode == OP_CALL)
        return passed->returned ||
               ((CAPTURE_PROVENANCE | passed->denied_captures) & ~passed->denied_return_captures);
    return opcode_info[user->opcode].group != GROUP_MEMORY ||
           (index == 2 && opcode_has(user->opcode, TRAIT_READS));
}

const Origins *find_origins(Arena *arena, const Function *function)
{
    Origins *known = NEW_ARRAY(arena, Origins, function->value_count);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const Type *type = function->parameters[i]->type;
        /* A pointer in an aggregate is no pointer argument. */
        if (type_holds_pointer(type))
            known[i] = 1ULL << i | (type->kind > TYPE_VECTOR ? ORIGIN_UNKNOWN : 0);
    }
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH_INSTRUCTION (function, user) {
            if (!type_holds_pointer(user->type))
                continue;
            bool is_made = user->opcode == OP_CALL || user->opcode == OP_INTTOPTR ||
                           opcode_info[user->opcode].group == GROUP_MEMORY;
            bool is_new = user->opcode == OP_CALL && attributes_or_none(user->attributes)->noalias;
            Origins origins = user->opcode == OP_ALLOCA ? ORIGIN_LOCAL
                              : is_new                  ? ORIGIN_OTHER
                              : is_made                 ? ORIGIN_UNKNOWN
                                                        : 0;
            for (uint32_t i = 0; i < user->operand_count; i++)
                origins |= passes_on(user, i) ? origins_of(known, user->operands[i]) : 0;
            has_grown |= origins != known[user->id];
            known[user->id] = origins;
        }
    }
    return known;
}

uint8_t compared_components(const Value *icmp, uint32_t index)
{
    const Value *pointer = icmp->operands[index];
    bool is_equality =
        icmp->predicate == HOLDS_IF_EQUAL || icmp->predicate == (HOLDS_IF_LESS | HOLDS_IF_GREATER);
    if (!is_equality || icmp->operands[!index]->kind != VALUE_ZERO ||
        pointer->kind != VALUE_PARAMETER)
        return CAPTURE_NULLNESS | CAPTURE_ADDRESS;
    return attributes_or_none(pointer->attributes)->nonnull ? 0 : CAPTURE_NULLNESS;
}

static bool is_stored_value(const Value *user, uint32_t index)
{
    return !index && (user->opcode == OP_STORE || user->opcode == OP_MASKED_STORE ||
                      user->opcode == OP_MASKED_SCATTER);
}

uint8_t captured_by(const Value *user, uint32_t index)
{
    const Attributes *passed = attributes_of_operand(user, index);
    if (user->opcode == OP_CALL && passes_pointer(user, index))
        return CAPTURE_ALL &
               (~passed->denied_captures | (user->type->lanes && user->type->kind != TYPE_POINTER
                                                ? ~passed->denied_return_captures
                                                : 0));
    if (user->opcode == OP_ICMP)
        return compared_components(user, index);
    if (user->opcode == OP_CALL || user->opcode == OP_RET || user->opcode == OP_ASSUME ||
        opcode_info[user->opcode].group == GROUP_MEMORY)
        return is_stored_value(user, index) ? CAPTURE_ALL : 0;
    return passes_on(user, index) || opcode_info[user->opcode].group == GROUP_MOVE ? 0
                                                                                   : CAPTURE_ALL;
}

int accessed_by(const Value *user, uint32_t index)
{
    if (user->opcode == OP_CALL)
        return attributes_of_operand(user, index)->byval ? ACCESS_READ
                                                         : access_through(user, index);
    if (opcode_info[user->opcode].group != GROUP_MEMORY || is_stored_value(user, index))
        return 0;
    bool reads = opcode_has(user->opcode, TRAIT_READS),
         writes = opcode_has(user->opcode, TRAIT_WRITES);
    return reads && writes ? (index ? ACCESS_READ : ACCESS_WRITE)
           : reads         ? ACCESS_READ
                           : ACCESS_WRITE;
}
