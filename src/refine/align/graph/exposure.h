/* Where in a function others may have got hold of an object that was its own at first. */
#ifndef SELCHECK_REFINE_ALIGN_GRAPH_EXPOSURE_H
#define SELCHECK_REFINE_ALIGN_GRAPH_EXPOSURE_H

#include "refine/align/graph/graph.h"

/* May the result be a pointer into the object of that operand? */
bool passes_on(const Value *user, uint32_t index);
/* May that use lead others to the object of the operand? */
bool exposes_operand(const Value *user, uint32_t index);

Exposure *exposure_of(Graph *graph, const Function *function, const Value *pointer);
/* Whichever way the two functions have got there, and once their next instructions have run, does
 * nothing lead to the object but pointers that are computed from its own? */
bool is_private_at(const Node *object, const JointPoint *point);

#endif
