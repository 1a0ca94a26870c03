#include "cli/work/cache.h"

#include <stdlib.h>
#include <sys/random.h>
#include <unistd.h>
#include <zlib.h>

enum { SERIAL_DIGITS = 32, LONGEST_LINE = 4096 };

/* NULL unless the file holds just this text after its serial number. */
static char *stored_serial(const char *path, const char *text)
{
    Buffer file = {0};
    bool holds_it = !read_file(path, &file) && file.size == SERIAL_DIGITS + 1 + strlen(text) &&
                    strspn(file.bytes, "0123456789abcdef") == SERIAL_DIGITS &&
                    !strcmp(file.bytes + SERIAL_DIGITS + 1, text);
    char *serial = holds_it ? formatted("%.*s", SERIAL_DIGITS, file.bytes) : NULL;
    free(file.bytes);
    return serial;
}

/* Runs that meet the text at the same time are to end with one number, hence the lock. */
static char *store_text(const char *directory, const char *path, const char *text)
{
    int lock = lock_directory(directory);
    char *serial = stored_serial(path, text);
    unsigned long long random[2];
    if (!serial && !getentropy(random, sizeof random)) {
        char *file = formatted("%016llx%016llx\n%s", random[0], random[1], text);
        if (!write_whole(path, file, strlen(file)))
            serial = formatted("%.*s", SERIAL_DIGITS, file);
        free(file);
    }
    if (lock >= 0)
        close(lock);
    return serial;
}

/* A long text is stored once, and keys hold the serial number of that copy. The hash only finds the
 * file. A copy that is lost or replaced takes its number with it, so an entry can never come to
 * stand for another text. */
static char *serial_of(void *directory, const char *text)
{
    char *path = formatted("%s/%016llx.shared", (const char *)directory, hash_text(0, text));
    char *serial = stored_serial(path, text);
    serial = serial ? serial : store_text(directory, path, text);
    free(path);
    return serial;
}

/* These need more of a check than its result. */
static bool is_bypassed(const Options *options)
{
    return !options->cache || options->emit_ll || options->emit_smt || options->advice;
}

char *cache_key(const Worker *worker, const Opened *opened, size_t index)
{
    const Options *options = worker->options;
    if (is_bypassed(options))
        return NULL;
    char *content = selcheck_rewrite_key(opened->batch, index, SELCHECK_CONTENT, serial_of,
                                         (void *)options->cache);
    char *key =
        content ? formatted("%s\n%s", selcheck_context_key(worker->context), content) : NULL;
    free(content);
    return key;
}

/* Each line has a mark before it, which tells it from a serial number. */
static bool append_lines(Buffer *key, const char *directory, const char *text, size_t size)
{
    for (const char *line = text, *end; line < text + size; line = end) {
        end = strchrnul(line, '\n');
        end += *end != '\0';
        bool is_long = end - line > LONGEST_LINE;
        buffer_append(key, is_long ? "=" : " ", 1);
        if (!is_long) {
            buffer_append(key, line, (size_t)(end - line));
            continue;
        }
        char *copy = formatted("%.*s", (int)(end - line), line);
        char *serial = serial_of((void *)directory, copy);
        free(copy);
        if (!serial)
            return false;
        buffer_append(key, serial, SERIAL_DIGITS);
        free(serial);
    }
    buffer_append(key, "\n.", 2);
    return true;
}

/* The whole lines of `text` between those that it starts and ends with as `other` does. */
static size_t differing_lines(const char *text, const char *other, size_t *start, size_t *tail)
{
    size_t size = strlen(text), other_size = strlen(other);
    size_t least = size < other_size ? size : other_size;
    for (*start = 0; *start < least && text[*start] == other[*start];)
        ++*start;
    while (*start && text[*start - 1] != '\n')
        --*start;
    for (*tail = 0;
         *start + *tail < least && text[size - *tail - 1] == other[other_size - *tail - 1];)
        ++*tail;
    while (*tail && size - *tail > *start && text[size - *tail - 1] != '\n')
        --*tail;
    return size - *start - *tail;
}

char *cache_key_of_step(const Worker *worker, const char *function, const char *before,
                        const char *after)
{
    if (is_bypassed(worker->options))
        return NULL;
    size_t start, tail, size = differing_lines(after, before, &start, &tail);
    char *head =
        formatted("%s\n%zu %zu %s", selcheck_context_key(worker->context), start, tail, function);
    const char *directory = worker->options->cache;
    Buffer key = {0};
    bool is_whole = append_lines(&key, directory, head, strlen(head)) &&
                    append_lines(&key, directory, before, strlen(before)) &&
                    append_lines(&key, directory, after + start, size);
    free(head);
    if (is_whole)
        return key.bytes;
    free(key.bytes);
    return NULL;
}

static char *entry_path(const Options *options, const char *key)
{
    size_t size = strlen(key);
    return formatted("%s/%08lx%08zx", options->cache, crc32_z(0, (const Bytef *)key, size), size);
}

/* The result's checksum, the result and the key, each from the start of a line. */
static char *entry_text(const char *key, const char *result)
{
    char *head = formatted("%016llx\n%s\n", hash_text(0, result), result);
    Buffer entry = {0};
    buffer_append(&entry, head, strlen(head));
    buffer_append(&entry, key, strlen(key));
    free(head);
    return entry.bytes;
}

static json_t *read_entry(const char *entry, const char *key)
{
    const char *start = strchr(entry, '\n');
    if (!start)
        return NULL;
    char *result = formatted("%.*s", (int)strcspn(start + 1, "\n"), start + 1);
    char *expected = entry_text(key, result);
    json_t *json = strcmp(entry, expected) ? NULL : json_loads(result, 0, NULL);
    free(expected);
    free(result);
    return json;
}

json_t *cache_find(const Options *options, const char *key, const selcheck_rewrite *rewrite)
{
    char *path = entry_path(options, key);
    Buffer entry = {0};
    json_t *result = read_file(path, &entry) ? NULL : read_entry(entry.bytes, key);
    free(entry.bytes);
    free(path);
    if (!result)
        return NULL;
    json_object_update_new(result, json_pack("{so so si sf sb}", "name", json_text(rewrite->name),
                                             "file", json_text(rewrite->file), "line",
                                             rewrite->line, "seconds", 0.0, "cached", true));
    if (rewrite->target)
        json_object_set_new(result, "target",
                            json_pack("{so so si}", "name", json_text(rewrite->target), "file",
                                      json_text(rewrite->target_file), "line",
                                      rewrite->target_line));
    return result;
}

/* A cache that cannot be written only makes the next run slower. So does an entry that is read
 * half written, as it ends with its key. */
void cache_store(const Options *options, const char *key, const json_t *result)
{
    if (!string_is(result, "verdict", "valid") || string_is(result, "method", "identical") ||
        json_object_get(result, "at") || json_object_get(result, "warnings"))
        return;
    char *line = json_dumps(result, JSON_COMPACT);
    if (!line)
        return;
    char *path = entry_path(options, key), *entry = entry_text(key, line);
    if (write_new(path, entry, strlen(entry)))
        write_whole(path, entry, strlen(entry));
    free(entry);
    free(path);
    free(line);
}
