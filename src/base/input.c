#include "base/input.h"

#include <string.h>

#define SIGNATURE(bytes) bytes, sizeof(bytes) - 1

/* UTF-32's mark comes first, as it begins with UTF-16's. */
static const struct {
    const char *bytes;
    size_t size;
    const char *message;
} foreign_formats[] = {
    {SIGNATURE("\xff\xfe\0\0"), "the file is in UTF-32: save it as UTF-8"},
    {SIGNATURE("\0\0\xfe\xff"), "the file is in UTF-32: save it as UTF-8"},
    {SIGNATURE("\xff\xfe"), "the file is in UTF-16: save it as UTF-8"},
    {SIGNATURE("\xfe\xff"), "the file is in UTF-16: save it as UTF-8"},
    {SIGNATURE("\x1f\x8b"), "the file is compressed with gzip: decompress it first"},
    {SIGNATURE("\177ELF"), "this is an object file or a program, not text"},
    {SIGNATURE("BC\xc0\xde"), "this is LLVM bitcode, not text"},
};

static bool begins_with(const char *bytes, size_t size, const char *prefix, size_t length)
{
    return size >= length && memcmp(bytes, prefix, length) == 0;
}

static const char *why_not_text(const char *bytes, size_t size)
{
    for (size_t i = 0; i < COUNT_OF(foreign_formats); i++)
        if (begins_with(bytes, size, foreign_formats[i].bytes, foreign_formats[i].size))
            return foreign_formats[i].message;
    if (!size || !memchr(bytes, '\0', size))
        return NULL;
    if (size >= 4 && !bytes[0] != !bytes[1] && !bytes[0] == !bytes[2] && !bytes[1] == !bytes[3])
        return "the file seems to be in UTF-16: save it as UTF-8";
    return "this is a binary file, not text: it holds a NUL byte";
}

/* Of a terminal's ESC [ 1 ; 31 m, or 0. */
static size_t colour_code_length(const char *bytes, size_t size)
{
    size_t end = 2;
    while (end < size && (bytes[end] == ';' || (bytes[end] >= '0' && bytes[end] <= '9')))
        end++;
    return end < size && bytes[1] == '[' && (bytes[end] == 'm' || bytes[end] == 'K') ? end + 1 : 0;
}

/* A conflict may lie wholly within comments, such as CHECK lines, where no parser would see it. */
static bool has_conflict(Arena *arena, const char *file, const char *text, Diagnostic *diagnostic)
{
    unsigned number = 1;
    for (const char *line = text, *end; *line; line = end + (*end == '\n'), number++) {
        end = strchrnul(line, '\n');
        size_t marks = *line == '<' ? strspn(line, "<") : *line == '>' ? strspn(line, ">") : 0;
        if (marks < strlen("<<<<<<<") || !strchr(" \n", line[marks]))
            continue;
        *diagnostic = (Diagnostic){"this is a conflict marker: finish the merge", file, number, 1,
                                   input_line(arena, line, 1)};
        return true;
    }
    return false;
}

static void tidy(char *text, const char *bytes, size_t size)
{
    char *out = text;
    bool quoted = false;
    for (size_t i = 0; i < size; i++) {
        char c = bytes[i];
        /* Joined files have a mark at the start of each part. */
        if (c == '\xef' && (out == text || out[-1] == '\n') &&
            begins_with(bytes + i, size - i, SIGNATURE("\xef\xbb\xbf"))) {
            i += 2;
            continue;
        }
        /* Web pages put a zero-width space on their empty lines. */
        if (c == '\xe2' && !quoted && begins_with(bytes + i, size - i, SIGNATURE("\xe2\x80\x8b"))) {
            i += 2;
            continue;
        }
        size_t colour = c == '\033' && !quoted ? colour_code_length(bytes + i, size - i) : 0;
        if (colour) {
            i += colour - 1;
            continue;
        }
        if (c == '\r') {
            i += begins_with(bytes + i, size - i, SIGNATURE("\r\n"));
            c = '\n';
        } else if (c == '\xc2' && !quoted &&
                   begins_with(bytes + i, size - i, SIGNATURE("\xc2\xa0"))) {
            i++;
            c = ' ';
        }
        quoted = c != '\n' && quoted != (c == '"');
        *out++ = c;
    }
    *out = '\0';
}

char *input_clean(Arena *arena, const char *file, const char *bytes, size_t size,
                  Diagnostic *diagnostic)
{
    const char *cause = why_not_text(bytes, size);
    if (cause) {
        *diagnostic = (Diagnostic){.message = cause, .file = file};
        return NULL;
    }
    char *text = size ? arena_strndup(arena, bytes, size) : arena_alloc(arena, 1);
    if (strpbrk(text, "\xef\xe2\033\r\xc2"))
        tidy(text, bytes, size);
    return has_conflict(arena, file, text, diagnostic) ? NULL : text;
}

const char diff_advice[] = "this looks like a diff: apply it and run `selcheck gate --base=HEAD`, "
                           "or pass the two versions of the file";

bool is_diff(const char *text)
{
    return begins_with(text, strlen(text), SIGNATURE("@@ -")) || strstr(text, "\n@@ -");
}

const char *input_line(Arena *arena, const char *text, unsigned line)
{
    for (unsigned at = 1; at < line && text; at++) {
        text = strchr(text, '\n');
        text = text ? text + 1 : NULL;
    }
    return text && line ? arena_strndup(arena, text, strcspn(text, "\n")) : NULL;
}
