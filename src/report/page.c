#include "report/page.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static bool is_control(unsigned char byte)
{
    return (byte < ' ' && byte != '\t') || byte == 0x7f;
}

unsigned text_width(const char *text, size_t length)
{
    unsigned width = 0;
    for (size_t i = 0; i < length; i++)
        width += is_control(text[i]) ? sizeof "\\XX" - 1 : (text[i] & 0xc0) != 0x80;
    return width;
}

static void put(Page *page, Ink ink, const char *text, size_t length)
{
    static const char *const codes[] = {"", "1", "2", "1;31", "1;32", "1;33"};
    for (; page->blank_lines; page->blank_lines--)
        fputc('\n', page->out);
    page->started = true;
    bool coloured = page->style.colour && ink != INK_PLAIN;
    if (coloured)
        fprintf(page->out, "\033[%sm", codes[ink]);
    for (size_t i = 0; i < length; i++) {
        if (is_control(text[i]))
            fprintf(page->out, "\\%02X", (unsigned char)text[i]);
        else
            fputc(text[i] == '\t' ? ' ' : text[i], page->out);
    }
    if (coloured)
        fputs("\033[0m", page->out);
    page->column += text_width(text, length);
}

void page_put(Page *page, Ink ink, const char *text)
{
    put(page, ink, text, strlen(text));
}

static __attribute__((format(printf, 1, 0))) char *vformatted(const char *format, va_list arguments)
{
    char *text;
    if (vasprintf(&text, format, arguments) < 0)
        abort();
    return text;
}

char *formatted(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = vformatted(format, arguments);
    va_end(arguments);
    return text;
}

void page_printf(Page *page, Ink ink, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = vformatted(format, arguments);
    va_end(arguments);
    page_put(page, ink, text);
    free(text);
}

void page_wrap(Page *page, Ink ink, unsigned indent, const char *text)
{
    while (*text) {
        size_t spaces = strspn(text, " "), length = spaces + strcspn(text + spaces, " ");
        if (page->column > indent && page->column + text_width(text, length) > page->style.width) {
            page_end_line(page);
            page_move_to(page, indent);
            put(page, ink, text + spaces, length - spaces);
        } else {
            put(page, ink, text, length);
        }
        text += length;
    }
}

void page_move_to(Page *page, unsigned column)
{
    while (page->column < column)
        page_put(page, INK_PLAIN, " ");
}

void page_end_line(Page *page)
{
    fputc('\n', page->out);
    page->column = 0;
}

void page_gap(Page *page)
{
    page->blank_lines = page->started;
}

void page_block(Page *page, const char *text)
{
    while (*text) {
        int length = (int)strcspn(text, "\n");
        if (length)
            page_printf(page, INK_PLAIN, "    %.*s", length, text);
        page_end_line(page);
        text += length + (text[length] == '\n');
    }
}
