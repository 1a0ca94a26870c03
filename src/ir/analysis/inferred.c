#include "ir/analysis/inferred.h"

#include "base/vec.h"
#include "ir/analysis/initializes.h"

#include <string.h>

typedef struct Inference {
    const Function *function;
    const Origins *origins; /* by value */
    Inferred found;
    int through_unknown; /* the accesses that may reach whatever has been captured */
} Inference;

bool calls_itself(const Function *function, const Value *call)
{
    return call->call->name && strcmp(call->call->name + 1, function->name) == 0;
}

static void note_operand(Inference *inference, const Value *user, uint32_t index)
{
    Origins origins = origins_of(inference->origins, user->operands[index]);
    uint8_t *denied = inference->found.effects.denied;
    int access = origins ? accessed_by(user, index) : 0;
    bool may_free = user->opcode == OP_CALL && (access & ACCESS_WRITE) &&
                    !user->call->effects.nofree && !attributes_of_operand(user, index)->nofree;
    for (Origins left = origins & ORIGIN_PARAMETERS; left; left &= left - 1) {
        Attributes *parameter = &inference->found.parameters[__builtin_ctzll(left)];
        parameter->denied_access &= ~access;
        parameter->denied_captures &= ~captured_by(user, index);
        parameter->denied_return_captures &= user->opcode == OP_RET ? 0 : ~captured_by(user, index);
        parameter->nofree &= !may_free;
        denied[LOCATION_ARGUMENTS] &= ~access;
    }
    if (origins & (ORIGIN_OTHER | ORIGIN_UNKNOWN))
        denied[LOCATION_OTHER] &= ~access;
    if (origins & ORIGIN_UNKNOWN)
        inference->through_unknown |= access;
}

static void note_call(Inference *inference, const Value *call)
{
    Effects *found = &inference->found.effects;
    const Effects *callee = &call->call->effects;
    bool is_recursive = calls_itself(inference->function, call);
    for (Location location = 0; location < LOCATION_COUNT; location++)
        found->denied[location] &=
            location == LOCATION_ARGUMENTS ? ACCESS_ALL : callee->denied[location];
    inference->through_unknown |= ACCESS_ALL & ~callee->denied[LOCATION_OTHER];
    found->nounwind &= callee->nounwind;
    found->nofree &= callee->nofree || !call_may_write(call->call);
    found->nosync &= callee->nosync || denied_everywhere(callee) == ACCESS_ALL;
    found->willreturn &= callee->willreturn && !is_recursive;
    found->norecurse &= (callee->norecurse || callee->nocallback) && !is_recursive;
}

static void finish_parameter(Inference *inference, const Value *parameter)
{
    Attributes *found = &inference->found.parameters[parameter->id];
    ByteSpans spans = attributes_or_none(parameter->attributes)->initializes;
    if (~found->denied_captures & CAPTURE_PROVENANCE) {
        found->denied_access &= ~inference->through_unknown;
        found->nofree &= inference->found.effects.nofree;
        inference->found.effects.denied[LOCATION_ARGUMENTS] &= ~inference->through_unknown;
    }
    if (spans.count && initializes(inference->function, inference->origins, parameter))
        found->initializes = spans;
    found->returned = true;
    FOR_EACH_INSTRUCTION (inference->function, ret)
        found->returned &=
            ret->opcode != OP_RET || (ret->operand_count && ret->operands[0] == parameter);
    /* What the result's attributes rule out is poison, and so not the argument. */
    const Attributes *result = &inference->function->result_attributes;
    found->returned &=
        !result->nonnull && !result->align && !result->range_count && !result->nofpclass;
}

Inferred infer_attributes(Arena *arena, const Function *function)
{
    Inference inference = {function, .found.parameters =
                                         NEW_ARRAY(arena, Attributes, function->parameter_count)};
    Effects *effects = &inference.found.effects;
    if (function->parameter_count > MOST_FOLLOWED_PARAMETERS)
        return inference.found;
    *effects = (Effects){.willreturn = true,
                         .nounwind = true,
                         .noreturn = true,
                         .nofree = true,
                         .nosync = true,
                         .norecurse = true};
    deny_everywhere(effects, ACCESS_ALL);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        inference.found.parameters[i] = (Attributes){.nofree = true,
                                                     .denied_access = ACCESS_ALL,
                                                     .denied_captures = CAPTURE_ALL,
                                                     .denied_return_captures = CAPTURE_ALL};
    inference.origins = find_origins(arena, function);
    FOR_EACH_INSTRUCTION (function, user) {
        for (uint32_t i = 0; i < user->operand_count; i++)
            note_operand(&inference, user, i);
        for (uint32_t i = 0; user->opcode != OP_PHI && i < user->block_count; i++)
            effects->willreturn &= user->blocks[i]->index > user->block->index;
        if (user->opcode == OP_CALL)
            note_call(&inference, user);
        effects->noreturn &= user->opcode != OP_RET;
    }
    effects->denied[LOCATION_ERRNO] &= effects->denied[LOCATION_OTHER];
    for (uint32_t i = 0; i < function->parameter_count; i++)
        finish_parameter(&inference, function->parameters[i]);
    effects->mustprogress = effects->willreturn;
    return inference.found;
}

static bool chooses(const Value *user, uint32_t index)
{
    return user->opcode == OP_PHI || (user->opcode == OP_SELECT && index);
}

/* Marks the calls that make what is returned. False if it may be anything but that or null. */
static bool find_makers(Arena *arena, const Function *function, bool *is_marked)
{
    VEC(const Value *) work = {0};
    FOR_EACH_INSTRUCTION (function, ret)
        if (ret->opcode == OP_RET)
            VEC_PUSH(arena, work, ret->operands[0]);
    while (work.count) {
        const Value *value = work.items[--work.count];
        if (value->kind != VALUE_INSTRUCTION) {
            if (value->kind != VALUE_ZERO && value->kind != VALUE_POISON)
                return false;
        } else if (!is_marked[value->id]) {
            is_marked[value->id] = true;
            if (!chooses(value, 1) &&
                (value->opcode != OP_CALL || !attributes_or_none(value->attributes)->noalias))
                return false;
            for (uint32_t i = 0; i < value->operand_count; i++)
                if (chooses(value, i))
                    VEC_PUSH(arena, work, value->operands[i]);
        }
    }
    return true;
}

/* The result is then the only way to that object. */
bool returns_new_object(Arena *arena, const Function *function)
{
    bool *is_based = NEW_ARRAY(arena, bool, function->value_count);
    if (function->result_type->kind != TYPE_POINTER || function->null_pointer_is_valid ||
        !find_makers(arena, function, is_based))
        return false;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH_INSTRUCTION (function, user) {
            for (uint32_t i = 0; user->opcode != OP_RET && i < user->operand_count; i++) {
                if (user->operands[i]->kind != VALUE_INSTRUCTION ||
                    !is_based[user->operands[i]->id])
                    continue;
                if (chooses(user, i) || user->opcode == OP_GEP) {
                    has_grown |= !is_based[user->id];
                    is_based[user->id] = true;
                } else if ((captured_by(user, i) & CAPTURE_PROVENANCE) ||
                           (user->opcode != OP_LOAD && type_holds_pointer(user->type))) {
                    return false;
                }
            }
        }
    }
    return true;
}
