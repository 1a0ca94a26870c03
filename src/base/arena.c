#include "base/arena.h"

#include "base/text.h"

#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

#ifndef __has_feature
#define __has_feature(feature) 0
#endif

/* AddressSanitizer would see only whole chunks, so it is told of each block and of a gap after it.
 */
#if defined(__SANITIZE_ADDRESS__) || __has_feature(address_sanitizer)
#include <sanitizer/asan_interface.h>
enum { GAP = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
enum { GAP = 0 };
#endif

enum { SMALLEST_CHUNK = 16 << 10, LARGEST_CHUNK = 4 << 20 };

typedef struct ArenaChunk {
    struct ArenaChunk *previous;
    max_align_t data[];
} ArenaChunk;

static void add_chunk(Arena *arena, size_t needed)
{
    size_t size = arena->total < SMALLEST_CHUNK ? SMALLEST_CHUNK : arena->total;
    if (size > LARGEST_CHUNK)
        size = LARGEST_CHUNK;
    if (size < needed)
        size = needed;
    ArenaChunk *chunk = malloc(sizeof *chunk + size);
    if (!chunk)
        abort();
    chunk->previous = arena->chunks;
    arena->chunks = chunk;
    arena->next = (char *)chunk->data;
    arena->end = arena->next + size;
    arena->total += size;
    ASAN_POISON_MEMORY_REGION(arena->next, size);
}

void *arena_alloc(Arena *arena, size_t size)
{
    size_t room = (size + GAP + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!arena->next || room > (size_t)(arena->end - arena->next))
        add_chunk(arena, room);
    void *block = arena->next;
    arena->next += room;
    ASAN_UNPOISON_MEMORY_REGION(block, size);
    return memset(block, 0, size);
}

void *arena_copy(Arena *arena, const void *data, size_t size)
{
    void *block = arena_alloc(arena, size);
    return size ? memcpy(block, data, size) : block;
}

char *arena_strndup(Arena *arena, const char *text, size_t length)
{
    return memcpy(arena_alloc(arena, length + 1), text, length);
}

char *arena_strdup(Arena *arena, const char *text)
{
    return arena_strndup(arena, text, strlen(text));
}

char *arena_vprintf(Arena *arena, const char *format, va_list arguments)
{
    Text text = {.arena = arena};
    text_vprintf(&text, format, arguments);
    return text.chars;
}

char *arena_printf(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = arena_vprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

void arena_free(Arena *arena)
{
    for (ArenaChunk *chunk = arena->chunks, *previous; chunk; chunk = previous) {
        previous = chunk->previous;
        free(chunk);
    }
    *arena = (Arena){0};
}
