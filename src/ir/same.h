/* Compares instructions and functions of two modules by what they say, with no solver. */
#ifndef SELCHECK_IR_SAME_H
#define SELCHECK_IR_SAME_H

#include "ir/ir.h"

/* Globals are the same by name. */
bool same_constant(const Value *a, const Value *b);
/* Are they passed in the same way (byval, signext, ...)? Either may be NULL. */
bool passed_alike(const Attributes *a, const Attributes *b);

/* The same opcode, types, immediates and callee. Operands, blocks and promises are not compared. */
bool same_operation(const Value *a, const Value *b);
/* Of two such operations: is each flag, attribute and piece of metadata of the target implied by
 * the source's? Then the target refines the source on operands that do, but for the promises that
 * relate several accesses, which hold if this is so of all accesses. An alloca may be more aligned
 * in the target. */
bool promises_no_more(const Value *target, const Value *source);
/* Likewise of the attributes of the function, its parameters and its result. */
bool function_promises_no_more(const Function *target, const Function *source);
/* May the first attributes make poison of a pointer that the second leave as it is? Either may be
 * NULL. */
bool may_poison_more(const Attributes *some, const Attributes *others);

#endif
