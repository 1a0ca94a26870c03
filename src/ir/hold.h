/* The call that stands for an invoke. It returns even where the callee unwinds, and the next
 * instruction is a call that tells which it did. */
#ifndef SELCHECK_IR_HOLD_H
#define SELCHECK_IR_HOLD_H

#include "base/text.h"
#include "ir/ir.h"

/* It has a result even when it unwinds, so some result must be what the attributes ask of one. */
bool can_be_held(const Value *call);
/* Adds to the end of its signature. */
void hold_call(Arena *arena, Call *call, Text *signature);
/* Is it the call that tells whether the callee has returned? */
bool is_answer(const Value *value);

#endif
