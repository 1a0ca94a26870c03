#include "cli/os/pool.h"

#include "report/page.h"

#include <dirent.h>
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { EXIT_NO_MEMORY = 70, TICK_MILLISECONDS = 50, MAX_FALSE_STARTS = 3 };

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + ((double)now.tv_nsec * 1e-9);
}

pid_t fork_dependent(void)
{
    pid_t parent = getpid(), child = fork();
    if (!child && (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent))
        _exit(EXIT_FAILURE);
    return child;
}

/* A worker writes frames: a header, and after that of a message its JSON. */
typedef enum FrameKind {
    FRAME_BEGIN,
    FRAME_EXTEND,
    FRAME_MESSAGE,
    FRAME_IDLE,
    FRAME_END
} FrameKind;

typedef struct Frame {
    size_t kind, size;
    Task task;
    double seconds;
} Frame;

struct Channel {
    int descriptor;
    Buffer pending, job;
    bool has_job;
};

static void flush_with(Channel *channel, Frame frame)
{
    buffer_append(&channel->pending, (const char *)&frame, sizeof frame);
    if (write_all(channel->descriptor, channel->pending.bytes, channel->pending.size))
        _exit(EXIT_FAILURE);
    channel->pending.size = 0;
}

void channel_begin(Channel *channel, Task task, double seconds)
{
    flush_with(channel, (Frame){.kind = FRAME_BEGIN, .task = task, .seconds = seconds});
}

void channel_extend(Channel *channel, double seconds)
{
    flush_with(channel, (Frame){.kind = FRAME_EXTEND, .seconds = seconds});
}

void channel_send(Channel *channel, json_t *message)
{
    char *text = json_dumps(message, JSON_COMPACT);
    if (!text)
        abort();
    Frame frame = {.kind = FRAME_MESSAGE, .size = strlen(text)};
    buffer_append(&channel->pending, (const char *)&frame, sizeof frame);
    buffer_append(&channel->pending, text, frame.size);
    free(text);
    json_decref(message);
}

/* A job is its size and its bytes. The next is sent only when this one is done. */
const Buffer *channel_next_job(Channel *channel)
{
    if (channel->has_job)
        flush_with(channel, (Frame){.kind = FRAME_IDLE});
    channel->has_job = true;
    size_t size;
    if (TEMP_FAILURE_RETRY(recv(channel->descriptor, &size, sizeof size, MSG_WAITALL)) !=
        sizeof size)
        _exit(EXIT_FAILURE);
    for (channel->job.size = 0; channel->job.size < size;)
        if (buffer_read(&channel->job, channel->descriptor) <= 0)
            _exit(EXIT_FAILURE);
    return &channel->job;
}

/* Every allocator in the process aborts when it is refused, and leaves errno to say so. */
static void on_abort(int signal_number)
{
    (void)signal_number;
    if (errno == ENOMEM) // NOLINT(bugprone-signal-handler): abort() raises it in its own thread
        _exit(EXIT_NO_MEMORY);
}

typedef struct Child {
    pid_t pid;
    int descriptor;
    Buffer received;
    bool started, busy, ended;
    Task task;
    double began, deadline;
    const char *killed_for;
} Child;

struct Pool {
    const PoolClient *client;
    Child *workers;
    size_t count;
    unsigned jobs, megabytes, false_starts;
    bool hands_out_jobs;
    double last_tick;
};

static void close_all_but(int kept)
{
    DIR *open_files = opendir("/proc/self/fd");
    if (!open_files)
        return;
    for (const struct dirent *entry; (entry = readdir(open_files));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (descriptor > STDERR_FILENO && descriptor != kept && descriptor != dirfd(open_files))
            close(descriptor);
    }
    closedir(open_files);
}

static const char *start_worker(Pool *pool)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends))
        return strerror(errno);
    pid_t pid = fork_dependent();
    if (!pid) {
        signal(SIGABRT, on_abort);
        if (pool->hands_out_jobs)
            close_all_but(ends[1]);
        Channel channel = {.descriptor = ends[1]};
        pool->client->work(pool->client->self, &channel);
        flush_with(&channel, (Frame){.kind = FRAME_END});
        _exit(EXIT_SUCCESS);
    }
    const char *cause = pid < 0 ? strerror(errno) : NULL;
    close(ends[1]);
    if (cause) {
        close(ends[0]);
        return cause;
    }
    pool->workers = resized(pool->workers, pool->count + 1, sizeof *pool->workers);
    pool->workers[pool->count++] = (Child){.pid = pid, .descriptor = ends[0]};
    return NULL;
}

static void take_frame(const PoolClient *client, Child *worker, Frame frame, const char *payload)
{
    if (frame.kind == FRAME_MESSAGE) {
        json_t *message = json_loadb(payload, frame.size, 0, NULL);
        if (!message)
            abort();
        client->receive(client->self, worker->task, message);
        json_decref(message);
        return;
    }
    double now = seconds_now();
    /* The check's own deadline comes first, as it gives a better reason and spares the worker. */
    worker->deadline = now + (1.1 * frame.seconds) + 0.25;
    if (frame.kind == FRAME_EXTEND)
        return;
    if (worker->busy)
        client->finish(client->self, worker->task, NULL);
    worker->busy = frame.kind == FRAME_BEGIN;
    worker->ended = frame.kind == FRAME_END;
    worker->started = true;
    worker->task = frame.task;
    worker->began = now;
}

/* False once the worker has nothing more to say. */
static bool listen_to(const PoolClient *client, Child *worker)
{
    Buffer *received = &worker->received;
    if (buffer_read(received, worker->descriptor) <= 0)
        return false;
    size_t used = 0;
    for (Frame frame; received->size - used >= sizeof frame; used += sizeof frame + frame.size) {
        memcpy(&frame, received->bytes + used, sizeof frame);
        if (received->size - used - sizeof frame < frame.size)
            break;
        take_frame(client, worker, frame, received->bytes + used + sizeof frame);
    }
    received->size -= used;
    memmove(received->bytes, received->bytes + used, received->size);
    return !worker->ended;
}

static void bury(Pool *pool, Child *worker)
{
    int status = 0;
    kill(worker->pid, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(worker->pid, &status, 0));
    close(worker->descriptor);
    free(worker->received.bytes);
    pool->false_starts += !worker->started;
    if (!worker->busy)
        return;
    if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_NO_MEMORY)
        worker->killed_for = "memory ran out";
    char *fault = WIFSIGNALED(status)
                      ? formatted("the worker process died of signal %d (%s)", WTERMSIG(status),
                                  strsignal(WTERMSIG(status)))
                      : formatted("the worker process exited with status %d", WEXITSTATUS(status));
    Loss loss = {worker->killed_for != NULL, worker->killed_for ? worker->killed_for : fault,
                 seconds_now() - worker->began};
    pool->client->finish(pool->client->self, worker->task, &loss);
    free(fault);
}

unsigned long resident_megabytes(pid_t pid)
{
    char *path = formatted("/proc/%d/statm", pid);
    Buffer sizes = {0};
    const char *second = read_file(path, &sizes) ? NULL : strchr(sizes.bytes, ' ');
    unsigned long pages = second ? strtoul(second, NULL, 10) : 0;
    free(sizes.bytes);
    free(path);
    return pages * sysconf(_SC_PAGESIZE) >> 20;
}

static void enforce_limits(const Pool *pool, Child *worker)
{
    if (!worker->busy || worker->killed_for)
        return;
    /* Stopping it first settles which task it is on: one that has moved on is not to blame. */
    const char *cause = seconds_now() > worker->deadline
                            ? "time ran out, and the worker was stopped"
                        : resident_megabytes(worker->pid) > pool->megabytes
                            ? "memory ran out: the worker passed the limit of --memory"
                            : NULL;
    if (!cause)
        return;
    siginfo_t stopped;
    kill(worker->pid, SIGSTOP);
    TEMP_FAILURE_RETRY(waitid(P_PID, worker->pid, &stopped, WSTOPPED | WEXITED | WNOWAIT));
    if (poll(&(struct pollfd){worker->descriptor, POLLIN, 0}, 1, 0)) {
        kill(worker->pid, SIGCONT);
    } else {
        worker->killed_for = cause;
        kill(worker->pid, SIGKILL);
    }
}

static void dismiss(Pool *pool, size_t index)
{
    Child worker = pool->workers[index];
    pool->workers[index] = pool->workers[--pool->count];
    bury(pool, &worker);
}

void pool_wait(Pool *pool, int descriptor, int milliseconds)
{
    struct pollfd *watched = resized(NULL, pool->count + 1, sizeof *watched);
    for (size_t i = 0; i < pool->count; i++)
        watched[i] = (struct pollfd){pool->workers[i].descriptor, POLLIN, 0};
    watched[pool->count] = (struct pollfd){descriptor, POLLIN, 0};
    poll(watched, pool->count + 1, milliseconds);
    for (size_t i = pool->count; i--;)
        if (watched[i].revents && !listen_to(pool->client, &pool->workers[i]))
            dismiss(pool, i);
    free(watched);
    if (seconds_now() - pool->last_tick < TICK_MILLISECONDS * 1e-3)
        return;
    pool->last_tick = seconds_now();
    for (size_t i = 0; i < pool->count; i++)
        enforce_limits(pool, &pool->workers[i]);
    if (pool->client->tick)
        pool->client->tick(pool->client->self);
}

static bool is_one_starting(const Pool *pool)
{
    for (size_t i = 0; i < pool->count; i++)
        if (!pool->workers[i].started)
            return true;
    return false;
}

const char *pool_run(const PoolClient *client, unsigned jobs, unsigned megabytes)
{
    Pool pool = {.client = client, .megabytes = megabytes, .last_tick = seconds_now()};
    const char *cause = NULL;
    for (;;) {
        /* One at a time, so that a small run does not pay for workers that find nothing to do. */
        if (pool.count < jobs && !is_one_starting(&pool) && client->has_work(client->self))
            cause = pool.false_starts < MAX_FALSE_STARTS ? start_worker(&pool)
                                                         : "they die before their first task";
        if (!pool.count)
            break;
        cause = NULL;
        pool_wait(&pool, -1, TICK_MILLISECONDS);
    }
    free(pool.workers);
    return cause;
}

Pool *pool_new(const PoolClient *client, unsigned jobs, unsigned megabytes)
{
    Pool *pool = resized(NULL, 1, sizeof *pool);
    *pool = (Pool){client, .jobs = jobs, .megabytes = megabytes, .hands_out_jobs = true,
                   .last_tick = seconds_now()};
    return pool;
}

/* False if the worker has died. */
static bool hand_over(const Pool *pool, Child *worker, Task task, const Buffer *job, double seconds)
{
    Buffer message = {0};
    buffer_append(&message, (const char *)&job->size, sizeof job->size);
    buffer_append(&message, job->bytes, job->size);
    const char *cause = write_all(worker->descriptor, message.bytes, message.size);
    free(message.bytes);
    if (cause)
        return false;
    take_frame(pool->client, worker, (Frame){FRAME_BEGIN, .task = task, .seconds = seconds}, NULL);
    return true;
}

bool pool_submit(Pool *pool, Task task, const Buffer *job, double seconds)
{
    for (size_t i = pool->count; i--;) {
        if (pool->workers[i].busy)
            continue;
        if (hand_over(pool, &pool->workers[i], task, job, seconds))
            return true;
        dismiss(pool, i);
    }
    if (pool->count >= pool->jobs)
        return false;
    const char *cause = start_worker(pool);
    if (cause && pool->count)
        return false;
    if (!cause && hand_over(pool, &pool->workers[pool->count - 1], task, job, seconds))
        return true;
    char *message = formatted("no worker process can be started: %s", cause ? cause : "it died");
    pool->client->finish(pool->client->self, task, &(Loss){.cause = message});
    free(message);
    return true;
}

void pool_cancel(Pool *pool, Task task)
{
    for (size_t i = pool->count; i--;) {
        Child *worker = &pool->workers[i];
        if (worker->busy && worker->task.input == task.input &&
            worker->task.rewrite == task.rewrite) {
            worker->busy = false;
            dismiss(pool, i);
        }
    }
}

void pool_free(Pool *pool)
{
    while (pool->count)
        dismiss(pool, pool->count - 1);
    free(pool->workers);
    free(pool);
}
