/* A scope that keeps no two accesses apart needs no declaration, and optimizers drop it. */
#ifndef SELCHECK_IR_IDLE_SCOPES_H
#define SELCHECK_IR_IDLE_SCOPES_H

#include "ir/ir.h"

/* Changes a function that has just been made. */
void drop_idle_scopes(const Function *function);

#endif
