#include "ir/edit/inlinable.h"

#include "ir/hold.h"

bool is_of_definition(const Value *call)
{
    return call->opcode == OP_CALL && call->call->name &&
           (call->call->invokes_definition ||
            (call->call->kind == CALLEE_DEFINED && call->call->declared));
}

bool is_function_address(const Value *value)
{
    return value->kind == VALUE_GLOBAL && value->global->is_function;
}

bool calls_known_address(const Value *call)
{
    return call->opcode == OP_CALL && !call->call->name && !call->call->is_invoked &&
           is_function_address(call->operands[call->operand_count - 1]);
}

Value made_direct(Arena *arena, Value call)
{
    Call *direct = arena_copy(arena, call.call, sizeof *direct);
    direct->name = arena_printf(arena, "@%s", call.operands[--call.operand_count]->global->name);
    direct->invokes_definition = true;
    call.call = direct;
    return call;
}

bool is_fixed_alloca(const Value *value)
{
    return value->opcode == OP_ALLOCA && !value->block->index &&
           value->operands[0]->kind == VALUE_BITS;
}

static bool needs_own_frame(const Value *user)
{
    static const char *const intrinsics[] = {
        "va_start",  "returnaddress", "addressofreturnaddress", "frameaddress", "localescape",
        "sponentry", "stacksave"};
    bool needs = user->opcode == OP_ALLOCA && !is_fixed_alloca(user);
    for (size_t i = 0; user->opcode == OP_CALL && i < COUNT_OF(intrinsics); i++)
        needs |= calls_intrinsic(user->call, intrinsics[i]);
    return needs || (user->opcode == OP_CALL &&
                     strstr(user->call->signature, "with the caller's arguments"));
}

/* It would be lost with the call. */
static bool has_bundle(const Value *call)
{
    return strstr(call->call->signature, " [\"");
}

bool fits_call(const Value *call, const Function *callee)
{
    bool fits = !has_bundle(call) && callee->parameter_count == call->operand_count &&
                type_equal(callee->result_type, call->type);
    for (uint32_t i = 0; fits && i < callee->parameter_count; i++) {
        const Attributes *parameter = attributes_or_none(callee->parameters[i]->attributes);
        fits = (!parameter->byval || parameter->align) &&
               parameter->byval == attributes_of_operand(call, i)->byval &&
               type_equal(callee->parameters[i]->type, call->operands[i]->type);
    }
    return fits;
}

/* The caller's variable arguments are out of reach of a callee that has no va_start. */
static bool may_share_frame(const Function *caller, const Function *callee)
{
    return same_text(callee->frame, caller->frame) ||
           (!callee->frame && same_text(caller->frame, "..."));
}

bool can_inline(const Function *caller, const Value *call, const Function *callee, bool has_handler)
{
    bool can = fits_call(call, callee) && !callee->scalable && !callee->reads_vscale &&
               !callee->masks_division &&
               callee->null_pointer_is_valid == caller->null_pointer_is_valid &&
               may_share_frame(caller, callee);
    FOR_EACH_INSTRUCTION (callee, user)
        can &= !needs_own_frame(user) &&
               !(has_handler && user->opcode == OP_CALL &&
                 (user->call->is_invoked || !(user->call->effects.nounwind || can_be_held(user))));
    return can;
}
