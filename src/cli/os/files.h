/* Reading, finding and writing files. A function that can fail returns NULL, or the cause. */
#ifndef SELCHECK_CLI_OS_FILES_H
#define SELCHECK_CLI_OS_FILES_H

#include "report/report.h"

/* Bytes that end in a NUL which `size` does not count. The owner frees them. */
typedef struct Buffer {
    char *bytes;
    size_t size, capacity;
} Buffer;

void buffer_append(Buffer *buffer, const char *bytes, size_t size);
/* Appends what one read() gives, and returns what that returned. */
ssize_t buffer_read(Buffer *buffer, int descriptor);

const char *read_to_end(int descriptor, Buffer *contents);
/* "-" is standard input. */
const char *read_file(const char *path, Buffer *contents);
/* NULL if it cannot be read; `*note` then says why. */
json_t *read_json(const char *path, json_t **note);

const char *write_all(int descriptor, const char *bytes, size_t size);
/* To standard output. If that is a file, what was written is taken back on failure. */
const char *write_output(const char *bytes, size_t size);
/* A reader sees the old contents or all the new ones, whatever befalls this process. */
const char *write_whole(const char *path, const char *bytes, size_t size);
/* Fails if the file exists. A reader may see a part of it. */
const char *write_new(const char *path, const char *bytes, size_t size);
/* What would keep write_whole from starting. It leaves the path as it is. */
const char *why_unwritable(const char *path);
/* With its parents. */
const char *make_directory(const char *path);
/* Waits its turn. To close the descriptor lets the next one in. -1 on failure. */
int lock_directory(const char *path);

bool is_directory(const char *path);
bool has_suffix(const char *path, const char *suffix);
/* In upper or lower case. */
bool has_extension(const char *path, const char *extension);
/* The caller frees these. */
char *join_path(const char *directory, const char *name);
char *directory_of(const char *path);
const char *base_name(const char *path);

typedef struct Strings {
    const char **items; /* ends in NULL, unless there is none */
    size_t count;
} Strings;

void strings_add(Strings *strings, const char *string);
bool strings_have(const Strings *strings, const char *string);

/* Adds the paths, relative to `root`, of the files under it that have one of the suffixes, in an
 * order that is the same everywhere. What cannot be listed becomes a note of the report. */
void find_files(const char *root, const char *const *suffixes, Strings *found, json_t *report);

/* The same in every run and on every machine. */
unsigned long long hash_text(unsigned long long seed, const char *text);

/* Resizes an array, or aborts. */
void *resized(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

#endif
