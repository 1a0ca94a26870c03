/* Whether a function bears out the `initializes` of a parameter. */
#ifndef SELCHECK_IR_ANALYSIS_INITIALIZES_H
#define SELCHECK_IR_ANALYSIS_INITIALIZES_H

#include "ir/analysis/origins.h"

/* Does every path write all those bytes before it reads any? There must be some. */
bool initializes(const Function *function, const Origins *origins, const Value *parameter);

#endif
