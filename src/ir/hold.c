#include "ir/hold.h"

bool can_be_held(const Value *call)
{
    const Attributes *result = attributes_or_none(call->attributes);
    for (uint32_t i = 0; i < call->operand_count; i++)
        if (attributes_of_operand(call, i)->returned)
            return false;
    return !result->nofpclass &&
           !(result->range_count && bits_equal(result->ranges->low, result->ranges->high));
}

void hold_call(Arena *arena, Call *call, Text *signature)
{
    text_puts(signature, call->effects.noreturn ? " invoked, never to return" : " invoked");
    int own = call->effects.denied[LOCATION_INACCESSIBLE] &
              ~(call->declared ? call->declared->effects.denied[LOCATION_INACCESSIBLE] : 0);
    if (own)
        text_printf(signature, " inaccessiblemem denied %d", own);
    call->invokes_definition = call->kind == CALLEE_DEFINED && call->declared;
    call->kind = CALLEE_OPAQUE;
    call->allocator = ALLOCATOR_NONE;
    call->string_function = STRING_NONE;
    if (call->name)
        call->name = arena_printf(arena, "invoke %s", call->name);
    call->effects.nounwind = call->is_invoked = true;
    call->effects.noreturn = call->effects.speculatable = call->exits = false;
    call->effects.denied[LOCATION_INACCESSIBLE] = 0;
    call->declared = NULL;
}

bool is_answer(const Value *value)
{
    return value->kind == VALUE_INSTRUCTION && value->opcode == OP_CALL &&
           same_text(value->call->name, "invoke");
}
