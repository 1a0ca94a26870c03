#include "cli/os/files.h"

#include "report/page.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_FILE_BYTES = 256 << 20, READ_BYTES = 1 << 14 };
static const char too_large[] = "the file is larger than the limit of 256 MiB";

void *resized(void *items, size_t count, size_t size)
{
    void *moved = reallocarray(items, count ? count : 1, size);
    if (!moved)
        abort();
    return moved;
}

static void reserve(Buffer *buffer, size_t more)
{
    if (buffer->size + more < buffer->capacity)
        return;
    buffer->capacity = (2 * buffer->size) + more + 1;
    buffer->bytes = resized(buffer->bytes, buffer->capacity, 1);
}

void buffer_append(Buffer *buffer, const char *bytes, size_t size)
{
    reserve(buffer, size);
    memcpy(buffer->bytes + buffer->size, bytes, size);
    buffer->size += size;
    buffer->bytes[buffer->size] = '\0';
}

ssize_t buffer_read(Buffer *buffer, int descriptor)
{
    reserve(buffer, READ_BYTES);
    ssize_t count = TEMP_FAILURE_RETRY(
        read(descriptor, buffer->bytes + buffer->size, buffer->capacity - buffer->size - 1));
    buffer->size += count > 0 ? count : 0;
    buffer->bytes[buffer->size] = '\0';
    return count;
}

const char *read_to_end(int descriptor, Buffer *contents)
{
    struct stat status;
    if (!fstat(descriptor, &status) && S_ISREG(status.st_mode)) {
        if (status.st_size > MAX_FILE_BYTES)
            return too_large;
        reserve(contents, status.st_size + READ_BYTES);
    }
    ssize_t count;
    while ((count = buffer_read(contents, descriptor)) > 0)
        if (contents->size > MAX_FILE_BYTES)
            return too_large;
    return count ? strerror(errno) : NULL;
}

const char *read_file(const char *path, Buffer *contents)
{
    if (!strcmp(path, "-"))
        return read_to_end(STDIN_FILENO, contents);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return strerror(errno);
    const char *cause = read_to_end(descriptor, contents);
    close(descriptor);
    return cause;
}

json_t *read_json(const char *path, json_t **note)
{
    static const char mark[] = "\xef\xbb\xbf";
    Buffer contents = {0};
    const char *cause = read_file(path, &contents);
    if (!cause && memchr(contents.bytes, 0, contents.size))
        cause = "the file is binary or in UTF-16: it has to be JSON in UTF-8";
    json_t *json = NULL;
    if (cause) {
        *note = note_fatal(path, cause);
    } else {
        json_error_t error;
        size_t skip = strncmp(contents.bytes, mark, strlen(mark)) ? 0 : strlen(mark);
        json = json_loads(contents.bytes + skip, 0, &error);
        if (!json) {
            char *message = formatted("this is not whole JSON: %s", error.text);
            *note = note_from(&(selcheck_note){SELCHECK_FATAL, message, path, error.line,
                                               error.column, NULL, NULL});
            free(message);
        }
    }
    free(contents.bytes);
    return json;
}

const char *write_all(int descriptor, const char *bytes, size_t size)
{
    while (size) {
        ssize_t count = TEMP_FAILURE_RETRY(write(descriptor, bytes, size));
        if (count < 0)
            return strerror(errno);
        bytes += count;
        size -= count;
    }
    return NULL;
}

static const char *write_and_close(int descriptor, const char *bytes, size_t size)
{
    if (descriptor < 0)
        return strerror(errno);
    const char *cause = write_all(descriptor, bytes, size);
    return close(descriptor) && !cause ? strerror(errno) : cause;
}

/* A template for mkostemp. */
static char *temporary_beside(const char *path)
{
    return formatted("%.*s.selcheck-XXXXXX", (int)(base_name(path) - path), path);
}

/* Signals wait, so that no temporary file stays behind. */
static const char *replace(const char *path, mode_t mode, const char *bytes, size_t size)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    char *temporary = temporary_beside(path);
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    const char *cause = write_and_close(descriptor, bytes, size);
    if (!cause && (chmod(temporary, mode) || rename(temporary, path)))
        cause = strerror(errno);
    if (cause && descriptor >= 0)
        unlink(temporary);
    free(temporary);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return cause;
}

const char *write_output(const char *bytes, size_t size)
{
    struct stat before;
    bool is_file = !fstat(STDOUT_FILENO, &before) && S_ISREG(before.st_mode);
    const char *cause = write_all(STDOUT_FILENO, bytes, size);
    if (cause && is_file && ftruncate(STDOUT_FILENO, before.st_size))
        return strerror(errno);
    return cause;
}

const char *write_new(const char *path, const char *bytes, size_t size)
{
    return write_and_close(open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), bytes, size);
}

const char *write_whole(const char *path, const char *bytes, size_t size)
{
    struct stat status, output;
    if (stat(path, &status)) {
        mode_t mask = umask(0);
        umask(mask);
        return replace(path, 0666 & ~mask, bytes, size);
    }
    /* What is open already, a device or a pipe is written to, and not replaced. */
    if (!fstat(STDOUT_FILENO, &output) && output.st_dev == status.st_dev &&
        output.st_ino == status.st_ino)
        return write_output(bytes, size);
    if (!S_ISREG(status.st_mode))
        return write_and_close(open(path, O_WRONLY | O_CLOEXEC), bytes, size);
    char *real = realpath(path, NULL);
    const char *cause = real ? replace(real, status.st_mode & 0777, bytes, size) : strerror(errno);
    free(real);
    return cause;
}

const char *why_unwritable(const char *path)
{
    struct stat status, output;
    bool exists = !stat(path, &status);
    if (!exists && errno != ENOENT)
        return strerror(errno);
    if (exists && S_ISDIR(status.st_mode))
        return strerror(EISDIR);
    if (exists && !fstat(STDOUT_FILENO, &output) && output.st_dev == status.st_dev &&
        output.st_ino == status.st_ino)
        return NULL;
    if (exists && access(path, W_OK))
        return strerror(errno);
    if (exists && !S_ISREG(status.st_mode))
        return NULL;
    /* Only making a file shows that one can be made. */
    char *real = realpath(path, NULL), *temporary = temporary_beside(real ? real : path);
    int descriptor = mkostemp(temporary, O_CLOEXEC);
    const char *cause = descriptor < 0 ? strerror(errno) : NULL;
    if (descriptor >= 0) {
        unlink(temporary);
        close(descriptor);
    }
    free(temporary);
    free(real);
    return cause;
}

int lock_directory(const char *path)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0 && TEMP_FAILURE_RETRY(flock(descriptor, LOCK_EX))) {
        close(descriptor);
        return -1;
    }
    return descriptor;
}

bool is_directory(const char *path)
{
    struct stat status;
    return !stat(path, &status) && S_ISDIR(status.st_mode);
}

const char *make_directory(const char *path)
{
    char *prefix = formatted("%s/", path);
    const char *cause = NULL;
    for (char *slash = prefix; !cause && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        int failure = mkdir(prefix, 0777) ? errno : 0;
        if (failure && !is_directory(prefix))
            cause = strerror(failure == EEXIST ? ENOTDIR : failure);
        *slash = '/';
    }
    free(prefix);
    return cause;
}

bool has_suffix(const char *path, const char *suffix)
{
    size_t length = strlen(path), tail = strlen(suffix);
    return length >= tail && !strcmp(path + length - tail, suffix);
}

bool has_extension(const char *path, const char *extension)
{
    size_t length = strlen(path), tail = strlen(extension);
    return length >= tail && !strcasecmp(path + length - tail, extension);
}

char *directory_of(const char *path)
{
    return formatted("%.*s.", (int)(base_name(path) - path), path);
}

char *join_path(const char *directory, const char *name)
{
    return formatted("%s%s%s", directory, has_suffix(directory, "/") ? "" : "/", name);
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void strings_add(Strings *strings, const char *string)
{
    strings->items = resized(strings->items, strings->count + 2, sizeof *strings->items);
    strings->items[strings->count++] = string;
    strings->items[strings->count] = NULL;
}

bool strings_have(const Strings *strings, const char *string)
{
    for (size_t i = 0; i < strings->count; i++)
        if (!strcmp(strings->items[i], string))
            return true;
    return false;
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

void find_files(const char *root, const char *const *suffixes, Strings *found, json_t *report)
{
    char *roots[] = {join_path(root, ""), NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, by_name);
    if (!walk)
        abort();
    for (FTSENT *entry; (entry = fts_read(walk));) {
        int kind = entry->fts_info;
        if (entry->fts_level && entry->fts_name[0] == '.') {
            fts_set(walk, entry, FTS_SKIP);
        } else if (kind == FTS_DNR || kind == FTS_ERR || kind == FTS_NS) {
            report_add_note(report, note_fatal(entry->fts_path, strerror(entry->fts_errno)));
        } else if (kind == FTS_F || kind == FTS_SLNONE) {
            for (const char *const *suffix = suffixes; *suffix; suffix++)
                if (has_extension(entry->fts_name, *suffix))
                    strings_add(found, formatted("%s", entry->fts_path + strlen(roots[0])));
        }
    }
    fts_close(walk);
    free(roots[0]);
}

/* FNV-1a, with the high bits folded down: its low bits alone are poorly mixed. */
unsigned long long hash_text(unsigned long long seed, const char *text)
{
    unsigned long long hash = seed ^ 0xcbf29ce484222325ULL;
    for (; *text; text++)
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3ULL;
    hash = (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15ULL;
    return hash ^ (hash >> 32);
}
