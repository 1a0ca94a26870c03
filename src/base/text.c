#include "base/text.h"

#include <stdio.h>
#include <string.h>

static void reserve(Text *text, size_t more)
{
    if (text->length + more < text->capacity)
        return;
    text->capacity = (2 * text->length) + more + 1;
    char *grown = arena_alloc(text->arena, text->capacity);
    text->chars = text->length ? memcpy(grown, text->chars, text->length) : grown;
}

void text_append(Text *text, const char *chars, size_t length)
{
    reserve(text, length);
    if (length)
        memcpy(text->chars + text->length, chars, length);
    text->length += length;
    text->chars[text->length] = '\0';
}

void text_puts(Text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

void text_vprintf(Text *text, const char *format, va_list arguments)
{
    char usual[256];
    va_list again;
    va_copy(again, arguments);
    size_t length = (size_t)vsnprintf(usual, sizeof usual, format, arguments);
    if (length < sizeof usual) {
        text_append(text, usual, length);
    } else {
        reserve(text, length);
        text->length += (size_t)vsnprintf(text->chars + text->length, length + 1, format, again);
    }
    va_end(again);
}

void text_printf(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}
