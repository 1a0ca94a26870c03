/* Which calls keep their meaning when the callee's body is put in their place. */
#ifndef SELCHECK_IR_EDIT_INLINABLE_H
#define SELCHECK_IR_EDIT_INLINABLE_H

#include "ir/ir.h"

/* Is it a call or an invoke of a function that the module defines? */
bool is_of_definition(const Value *call);
bool is_function_address(const Value *value);
/* Is it an indirect call, of what inlining has shown to be one function? */
bool calls_known_address(const Value *call);
/* Such a call, as far as it takes to inline it. */
Value made_direct(Arena *arena, Value call);
/* Of a constant size, and in the entry block. */
bool is_fixed_alloca(const Value *value);
/* Does the call pass just what the callee takes? */
bool fits_call(const Value *call, const Function *callee);
/* With a handler for what the callee throws, that may have no landing pads of its own. */
bool can_inline(const Function *caller, const Value *call, const Function *callee,
                bool has_handler);

#endif
