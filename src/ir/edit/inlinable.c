#include "ir/edit/inlinable.h"

#include "ir/hold.h"

bool is_of_definition(const Value *call)
{
    return call->opcode == OP_CALL && call->call->name &&
           (call->call->invokes_definition ||
            (call->call->kind == CALLEE_DEFINED && call->call->declared));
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

bool can_inline(const Function *caller, const Value *call, const Function *callee, bool has_handler)
{
    bool can = !has_bundle(call) && callee->parameter_count == call->operand_count &&
               type_equal(callee->result_type, call->type) && !callee->scalable &&
               !callee->reads_vscale && !callee->masks_division &&
               callee->null_pointer_is_valid == caller->null_pointer_is_valid &&
               same_text(callee->frame, caller->frame);
    for (uint32_t i = 0; i < callee->parameter_count; i++) {
        const Attributes *parameter = attributes_or_none(callee->parameters[i]->attributes);
        can &= !parameter->byval || parameter->align;
    }
    FOR_EACH_INSTRUCTION (callee, user)
        can &= !needs_own_frame(user) &&
               !(has_handler && user->opcode == OP_CALL &&
                 (user->call->is_invoked || !(user->call->effects.nounwind || can_be_held(user))));
    return can;
}
