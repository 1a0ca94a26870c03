/* A growing array in an arena. A zeroed one is empty. A push may move the items. */
#ifndef SELCHECK_BASE_VEC_H
#define SELCHECK_BASE_VEC_H

#include "base/arena.h"

#include <stdint.h>
#include <string.h>

#define VEC(T)                    \
    struct {                      \
        T *items;                 \
        uint32_t count, capacity; \
    }

static inline void *vec_grown(Arena *arena, const void *items, uint32_t *capacity, size_t size)
{
    uint32_t old = *capacity;
    *capacity = old ? 2 * old : 8;
    void *grown = arena_alloc(arena, *capacity * size);
    return items ? memcpy(grown, items, old * size) : grown;
}

/* The item is evaluated first, so it may itself read or grow the vector. */
#define VEC_PUSH(arena, vec, ...)                                                         \
    do {                                                                                  \
        __typeof__(*(vec).items) pushed_ = __VA_ARGS__;                                   \
        if ((vec).count == (vec).capacity)                                                \
            (vec).items = vec_grown(arena, (vec).items, &(vec).capacity, sizeof pushed_); \
        (vec).items[(vec).count++] = pushed_;                                             \
    } while (0)

#endif
