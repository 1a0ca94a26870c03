/* Which pointers others may get hold of. */
#include "refine/align/graph/attributes.h"
#include "refine/align/graph/exposure.h"
#include "refine/align/walk/survey.h"

static bool is_local_value(const Value *value)
{
    return value->kind <= VALUE_INSTRUCTION;
}

static void mark_escape(Arena *arena, bool *escapes, const Value *value)
{
    VEC(const Value *) work = {0};
    for (;; value = work.items[--work.count]) {
        if (is_local_value(value) && type_holds_pointer(value->type) && !escapes[value->id]) {
            escapes[value->id] = true;
            for (uint32_t i = 0; value->kind == VALUE_INSTRUCTION && i < value->operand_count; i++)
                if (passes_on(value, i))
                    VEC_PUSH(arena, work, value->operands[i]);
        }
        if (!work.count)
            return;
    }
}

const bool *find_escapes(Arena *arena, const Function *function)
{
    bool *escapes = NEW_ARRAY(arena, bool, function->value_count);
    FOR_EACH_INSTRUCTION (function, user)
        for (uint32_t i = 0; i < user->operand_count; i++)
            if (exposes_operand(user, i))
                mark_escape(arena, escapes, user->operands[i]);
    return escapes;
}

/* A callee that writes nothing can keep a pointer only in its result. */
static bool hands_back(const Value *user, uint32_t index)
{
    return user->opcode == OP_CALL && user->type->kind == TYPE_POINTER && may_capture(user, index);
}

static bool lets_escape(const Value *user, uint32_t index)
{
    if (user->opcode == OP_CALL && !call_may_write(user->call) &&
        (!user->type->lanes || user->type->kind == TYPE_POINTER))
        return false;
    return exposes_operand(user, index);
}

/* By value: those that are derived from a local without its having escaped. */
static const bool *find_local_pointers(Arena *arena, const Function *function)
{
    bool *is_local = NEW_ARRAY(arena, bool, function->value_count);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        is_local[i] = attributes_or_none(function->parameters[i]->attributes)->byval;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        FOR_EACH_INSTRUCTION (function, user) {
            bool is = user->opcode == OP_ALLOCA;
            for (uint32_t i = 0; i < user->operand_count; i++)
                is |= is_local_value(user->operands[i]) && is_local[user->operands[i]->id] &&
                      (passes_on(user, i) || hands_back(user, i));
            has_grown |= is != is_local[user->id];
            is_local[user->id] = is;
        }
    }
    return is_local;
}

static bool has_tail(const Value *operation)
{
    return operation->opcode == OP_CALL ? operation->call->is_tail
                                        : metadata_or_none(operation->metadata)->tail;
}

/* Gives whether a local may have escaped by the end of the block. */
static bool mark_tails(Survey *survey, const Block *block, const bool *is_local, bool has_escaped)
{
    for (uint32_t at = 0; at < block->instruction_count; at++) {
        const Value *user = block->instructions[at];
        bool is_given = false, reaches_others = has_escaped;
        for (uint32_t i = 0; i < user->operand_count; i++) {
            if (!is_local_value(user->operands[i]) || !is_local[user->operands[i]->id])
                continue;
            is_given |= !attributes_of_operand(user, i)->byval;
            has_escaped |= lets_escape(user, i);
        }
        if (user->opcode == OP_CALL && denied_everywhere(&user->call->effects) == ACCESS_ALL)
            reaches_others = is_given = false;
        survey->spares_locals[user->id] = has_tail(user) && !is_given && !reaches_others;
    }
    return has_escaped;
}

void find_needless_tails(Arena *arena, Survey *survey)
{
    const Function *function = survey->function;
    bool has_any = false;
    FOR_EACH_INSTRUCTION (function, user)
        has_any |= has_tail(user);
    const bool *is_local = has_any ? find_local_pointers(arena, function) : NULL;
    bool *has_escaped = NEW_ARRAY(arena, bool, function->block_count);
    for (bool has_grown = has_any; has_grown;) {
        has_grown = false;
        for (uint32_t b = 0; b < function->block_count; b++) {
            const Value *branch = block_terminator(function->blocks[b]);
            bool escapes = mark_tails(survey, function->blocks[b], is_local, has_escaped[b]);
            for (uint32_t i = 0; escapes && i < branch->block_count; i++) {
                uint32_t to = branch->blocks[i]->index;
                has_grown |= to <= b && !has_escaped[to];
                has_escaped[to] = true;
            }
        }
    }
}
