/* A scope that keeps no two accesses apart needs no declaration, and optimizers drop it. Nor does
 * it say anything to exclude a scope that no access is in. */
#ifndef SELCHECK_IR_IDLE_SCOPES_H
#define SELCHECK_IR_IDLE_SCOPES_H

#include "ir/ir.h"

/* Changes a function that has just been made. */
void drop_idle_scopes(Arena *arena, const Function *function);

#endif
