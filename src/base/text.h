/* A string that grows, in an arena. */
#ifndef SELCHECK_BASE_TEXT_H
#define SELCHECK_BASE_TEXT_H

#include "base/arena.h"

#include <stdarg.h>

/* (Text){.arena = arena} is empty. After any append, `chars` ends in a NUL. */
typedef struct Text {
    Arena *arena;
    char *chars;
    size_t length, capacity;
} Text;

void text_append(Text *text, const char *chars, size_t length);
void text_puts(Text *text, const char *string);
void text_printf(Text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_vprintf(Text *text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));

static inline const char *text_string(const Text *text)
{
    return text->chars ? text->chars : "";
}

#endif
