/* Memory that is allocated piece by piece and freed all at once.
 * A zeroed Arena is empty and ready. Running out of memory aborts: the command runs checks in
 * worker processes, so that costs one pair. */
#ifndef SELCHECK_BASE_ARENA_H
#define SELCHECK_BASE_ARENA_H

#include <stdarg.h>
#include <stddef.h>

typedef struct Arena {
    struct ArenaChunk *chunks;
    char *next, *end;
    size_t total;
} Arena;

/* Zeroed, and aligned for any type. */
void *arena_alloc(Arena *arena, size_t size) __attribute__((returns_nonnull));
void *arena_copy(Arena *arena, const void *data, size_t size);
char *arena_strndup(Arena *arena, const char *text, size_t length);
char *arena_strdup(Arena *arena, const char *text);
char *arena_printf(Arena *arena, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

/* Leaves the arena empty and ready. */
void arena_free(Arena *arena);

#define NEW(arena, T) ((T *)arena_alloc(arena, sizeof(T)))
#define NEW_ARRAY(arena, T, count) ((T *)arena_alloc(arena, sizeof(T) * (size_t)(count)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
