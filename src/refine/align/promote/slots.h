/* Finds the allocas that are accessed only at known offsets, and cuts each into slots. */
#ifndef SELCHECK_REFINE_ALIGN_PROMOTE_SLOTS_H
#define SELCHECK_REFINE_ALIGN_PROMOTE_SLOTS_H

#include "refine/align/promote/promote.h"

typedef struct LocalSlot {
    uint32_t number; /* in the function, from 1 */
    uint64_t offset, size;
    const Type *type;
} LocalSlot;

typedef struct LocalAccess {
    const Value *instruction;
    uint64_t offset, size;
    bool writes;
    bool is_member; /* of a struct that is loaded whole */
} LocalAccess;

typedef struct Promotable {
    const Value *alloca;
    bool is_refused, has_start;
    VEC(LocalAccess) accesses;
    VEC(LocalSlot) slots; /* in order, with no gap between them */
    LocalSlot alive;
} Promotable;

/* Of a value that points into such an alloca. */
typedef struct LocalPointer {
    Promotable *local;
    uint64_t offset;
} LocalPointer;

/* By value. NULL if no alloca can be promoted. */
const LocalPointer *find_slots(Graph *graph, const Function *function, Side side);

static inline const LocalPointer *local_pointer(const LocalPointer *pointers, const Value *value)
{
    const LocalPointer *pointer = value->kind == VALUE_INSTRUCTION ? &pointers[value->id] : NULL;
    return pointer && pointer->local && !pointer->local->is_refused ? pointer : NULL;
}

#endif
