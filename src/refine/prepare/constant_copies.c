/* A local that only ever holds a copy of a constant, which an optimizer reads in its place. Before
 * the copy and outside its lifetime the local is undef or poison, which the constant refines.
 * What a `noalias readonly` parameter leads to is as good as constant once the copy has read it. */
#include "refine/prepare/prepare.h"

#include <string.h>

/* The constant or the parameter that it reads, or NULL. */
static const Value *copied_constant(const Value *copy)
{
    const Value *from = copy->opcode == OP_MEMCPY && !copy->type->lanes ? copy->operands[1] : NULL;
    if (from && from->kind == VALUE_PARAMETER) {
        const Attributes *attributes = attributes_or_none(from->attributes);
        return attributes->noalias && attributes->denied_access == ACCESS_WRITE ? from : NULL;
    }
    return from && from->kind == VALUE_GLOBAL && from->global->is_constant ? from : NULL;
}

static bool copies_constant(const Function *function, const Value *constant)
{
    FOR_EACH_INSTRUCTION (function, copy) {
        const Value *from = copied_constant(copy);
        if (from && from->kind == constant->kind &&
            (from->global ? strcmp(from->global->name, constant->global->name) == 0
                          : from->id == constant->id))
            return true;
    }
    return false;
}

static bool is_word_constant(const Value *value)
{
    return value->kind == VALUE_BITS && value->type->bits <= 64;
}

static bool fills_an_alloca(const Value *copy)
{
    const Value *local = copy->operands[0];
    return local->kind == VALUE_INSTRUCTION && local->opcode == OP_ALLOCA &&
           is_word_constant(local->operands[0]) && bits_low(local->operands[0]->bits) == 1 &&
           is_word_constant(copy->operands[2]) &&
           bits_low(copy->operands[2]->bits) == local->element_size &&
           type_equal(local->type, copy->operands[1]->type);
}

static bool is_marker(const Value *user)
{
    return user->opcode == OP_LIFETIME_START || user->opcode == OP_LIFETIME_END;
}

static bool has_operand(const Value *user, const Value *value)
{
    for (uint32_t i = 0; i < user->operand_count; i++)
        if (user->operands[i] == value)
            return true;
    return false;
}

/* A parameter may lead to poison, so it cannot stand for a local that is yet to be filled. */
static bool is_filled_first(const Function *function, const Value *copy)
{
    bool is_filled = false;
    FOR_EACH_INSTRUCTION (function, user) {
        if (user != copy && has_operand(user, copy->operands[0]) &&
            (user->opcode == OP_LIFETIME_START) == is_filled)
            return false;
        is_filled |= user == copy;
    }
    return copy->block == function->blocks[0];
}

/* `noalias` rules out a write by another pointer, but perhaps not a free. */
static bool may_free_memory(const Function *function)
{
    FOR_EACH_INSTRUCTION (function, call)
        if (call->opcode == OP_CALL && call_may_write(call->call) && !call->call->effects.nofree)
            return !function->effects.nofree;
    return false;
}

static bool can_stand_in(const Function *function, const Value *copy)
{
    const Value *local = copy->operands[0], *from = copy->operands[1];
    if (!from->global)
        return local->element_size && local->align <= from->attributes->align &&
               is_filled_first(function, copy) && !may_free_memory(function);
    return local->element_size <= from->global->size && local->align <= from->global->align &&
           !from->global->may_be_null && !from->global->is_thread_local;
}

static bool only_reads(const Value *user, uint32_t index)
{
    const Attributes *attributes = attributes_of_operand(user, index);
    if (user->opcode == OP_CALL)
        return attributes->byval ||
               (!(access_through(user, index) & ACCESS_WRITE) &&
                (attributes->denied_captures & attributes->denied_return_captures) == CAPTURE_ALL);
    return user->opcode == OP_LOAD ||
           ((user->opcode == OP_MEMCPY || user->opcode == OP_MEMMOVE) && index == 1);
}

/* The second round is for a phi, which may come before what it uses. */
static bool is_only_read(Arena *arena, const Function *function, const Value *copy)
{
    bool *is_derived = NEW_ARRAY(arena, bool, function->value_count);
    is_derived[copy->operands[0]->id] = true;
    for (int round = 0; round < 2; round++) {
        FOR_EACH_INSTRUCTION (function, user) {
            for (uint32_t i = 0; user != copy && !is_marker(user) && i < user->operand_count; i++) {
                if (user->operands[i]->kind != VALUE_INSTRUCTION ||
                    !is_derived[user->operands[i]->id])
                    continue;
                if (user->opcode == OP_GEP && !i)
                    is_derived[user->id] = true;
                else if (!only_reads(user, i))
                    return false;
            }
        }
    }
    return true;
}

static void read_in_place(Draft *draft, const Function *original, const Value *copy)
{
    const Value *local = copy->operands[0];
    FOR_EACH_INSTRUCTION (original, user)
        if (user == copy || (is_marker(user) && user->operands[user->operand_count - 1] == local))
            draft_remove(draft, draft->values[user->id]);
    const Value *from = copy->operands[1];
    draft_replace_uses(draft, draft->values[local->id],
                       from->global ? from : draft->values[from->id]);
    draft_remove(draft, draft->values[local->id]);
}

void read_constants_in_place(Preparation *preparation)
{
    const Function *source = preparation->source;
    Draft draft = {0};
    FOR_EACH_INSTRUCTION (source, copy) {
        const Value *constant = copied_constant(copy);
        if (!constant || !fills_an_alloca(copy) || !can_stand_in(source, copy) ||
            copies_constant(preparation->target, constant) ||
            !is_only_read(preparation->arena, source, copy))
            continue;
        if (!draft.function)
            draft = draft_of(preparation->arena, source);
        read_in_place(&draft, source, copy);
    }
    if (draft.function)
        preparation->source = draft_finish(&draft);
}
