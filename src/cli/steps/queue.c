#include "cli/steps/queue.h"

#include "cli/steps/span.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

enum { WAIT_MILLISECONDS = 50, MOST_KEPT_BYTES = 128 << 20, GROWTH_OF_ROUNDS = 4 };

/* What a step gets in the first round. Nearly all that can be proved take less. */
static const double first_round_seconds = 0.003, first_seconds_a_byte = 4e-8;

/* A step that has not been delivered. */
typedef struct OpenStep {
    long index;
    json_t *head;   /* says what step it is */
    json_t *result; /* NULL until the worker has one */
    json_t *alone;  /* its result, while its span is checked */
    Buffer job;     /* kept while it may be tried again */
    double timeout; /* of its latest try */
    double seconds; /* of those before */
    bool rests_on_callers, is_finished;
} OpenStep;

typedef struct OpenSteps {
    OpenStep **items;
    size_t count, capacity;
} OpenSteps;

struct StepQueue {
    Worker worker;
    Publisher *publisher;
    StepClient client;
    PoolClient pool_client;
    Pool *pool;

    OpenSteps steps;     /* by their index; NULL once delivered */
    OpenSteps postponed; /* to the next round */
    OpenSteps spans;     /* whose jobs wait for a worker */
    size_t delivered, finished, running, kept_bytes;

    /* Of the input that is being followed. */
    size_t input;
    const Pipeline *pipeline;
    const Optimizer *reducer;
    json_t *lines;
    Milestone milestone;
    double began;
    unsigned number, pass_count;
    bool counted;
};

static void add_step(OpenSteps *steps, OpenStep *step)
{
    if (steps->count == steps->capacity) {
        steps->capacity = (2 * steps->capacity) + 1;
        steps->items =
            (OpenStep **)resized((void *)steps->items, steps->capacity, sizeof(OpenStep *));
    }
    steps->items[steps->count++] = step;
}

static void work(void *self, Channel *channel)
{
    Worker *worker = &((StepQueue *)self)->worker;
    worker->channel = channel;
    work_on_steps(worker);
}

static void receive(void *self, Task task, json_t *message)
{
    const StepQueue *queue = self;
    OpenStep *step = queue->steps.items[task.rewrite];
    json_t *note = json_object_get(message, "note");
    if (note) {
        report_add_note(queue->publisher->report, json_incref(note));
    } else {
        json_decref(step->result);
        step->result = json_incref(json_object_get(message, "result"));
    }
}

static void deliver(StepQueue *queue, OpenStep *step)
{
    json_t *head = step->head;
    json_object_update_missing(json_object_get(head, "pass"),
                               json_object_get(step->result, "pass"));
    json_object_update_missing(head, step->result);
    json_object_set_new(head, "seconds", json_real(step->seconds + seconds_of(head)));
    if (!json_object_get(head, "target"))
        json_object_set_new(head, "target",
                            json_pack("{sO}", "name", json_object_get(head, "name")));
    if (step->rests_on_callers && string_is(head, "verdict", "valid"))
        json_add_to(head, "assumes", json_string(KNOWN_CALLERS));
    json_decref(step->result);
    free(step);
    queue->steps.items[queue->delivered++] = NULL;
    queue->client.deliver(queue->client.self, head);
}

/* A check gives up its parts before its time is out. */
static bool needs_more_time(const StepQueue *queue, const OpenStep *step)
{
    const double least_share = 0.25;
    return (string_is(step->result, "verdict", "unknown") ||
            string_is(step->result, "verdict", "bounded")) &&
           step->timeout < queue->worker.options->timeout &&
           (seconds_of(step->result) >= least_share * step->timeout ||
            string_is(step->result, "reason", "time ran out"));
}

static void conclude(StepQueue *queue, OpenStep *step)
{
    if (needs_more_time(queue, step))
        json_add_to(step->result, "notes",
                    json_sprintf("--file-timeout left it %.2g s", step->timeout));
    queue->kept_bytes -= step->job.size;
    free(step->job.bytes);
    step->is_finished = true;
    queue->finished++;
    while (queue->delivered < queue->steps.count &&
           queue->steps.items[queue->delivered]->is_finished)
        deliver(queue, queue->steps.items[queue->delivered]);
}

/* What a worker crashed on is wanted for a bug report, and exists nowhere else. */
static json_t *result_of_lost_step(const StepQueue *queue, const OpenStep *step, const Loss *loss)
{
    json_t *result = result_of_loss(loss);
    StepJob job = unpack_step(step->job.bytes);
    if (!loss->exhausted || queue->worker.options->emit_ll)
        json_object_set_new(result, "pass", save_step(&queue->worker, &job));
    return result;
}

static void forget_result(OpenStep *step, json_t *result)
{
    const json_t *saved = json_object_get(result, "pass");
    if (saved) {
        unlink(string_at(saved, "before"));
        unlink(string_at(saved, "after"));
    }
    step->seconds += seconds_of(result);
    json_decref(result);
}

/* False if it has none. */
static bool begin_span(StepQueue *queue, OpenStep *step)
{
    StepJob job = unpack_step(step->job.bytes);
    Buffer span = span_job(&queue->milestone, &job, step->result);
    if (!span.size)
        return false;
    queue->kept_bytes += span.size - step->job.size;
    free(step->job.bytes);
    step->job = span;
    step->alone = step->result;
    step->result = NULL;
    add_step(&queue->spans, step);
    return true;
}

static void end_span(StepQueue *queue, OpenStep *step)
{
    bool is_proved = string_is(step->result, "verdict", "valid");
    forget_result(step, is_proved ? step->alone : step->result);
    step->result = is_proved ? step->result : step->alone;
    conclude(queue, step);
}

static void finish(void *self, Task task, const Loss *loss)
{
    StepQueue *queue = self;
    OpenStep *step = queue->steps.items[task.rewrite];
    queue->running--;
    if (step->alone) {
        end_span(queue, step);
        return;
    }
    if (loss && step->result)
        json_add_to(step->result, "notes", json_sprintf("after the verdict, %s", loss->cause));
    else if (loss)
        step->result = result_of_lost_step(queue, step, loss);
    if (needs_more_time(queue, step) && queue->kept_bytes <= MOST_KEPT_BYTES)
        add_step(&queue->postponed, step);
    else if (!begin_span(queue, step))
        conclude(queue, step);
}

/* How far a pipeline has come is known only from a second run, which a short one does without. */
static void tick(void *self)
{
    const double patience = 3;
    StepQueue *queue = self;
    if (queue->pipeline && !queue->counted && seconds_now() - queue->began > patience &&
        publisher_awaits_progress(queue->publisher)) {
        queue->counted = true;
        queue->pass_count = count_passes(queue->worker.options, queue->pipeline);
    }
    size_t inputs = queue->worker.inputs->count;
    double part = queue->pass_count ? (double)queue->number / queue->pass_count : 0;
    double allowed = queue->worker.options->file_timeout;
    if (queue->pipeline && allowed > 0)
        part = fmin(part, (seconds_now() - queue->began) / allowed);
    publisher_progress(queue->publisher,
                       (Progress){queue->finished, queue->steps.count,
                                  queue->input + !queue->pipeline, inputs,
                                  ((double)queue->input + part) / (double)inputs});
}

StepQueue *step_queue_new(const Options *options, const InputList *inputs, Publisher *publisher,
                          StepClient client)
{
    StepQueue *queue = resized(NULL, 1, sizeof *queue);
    *queue = (StepQueue){.worker = {.options = options, .inputs = inputs},
                         .publisher = publisher,
                         .client = client,
                         .pool_client = {queue, work, NULL, receive, finish, tick}};
    queue->pool = pool_new(&queue->pool_client, options->jobs, options->memory);
    return queue;
}

/* Where each function of a module in text is defined, by its name. */
static json_t *lines_of_definitions(const Buffer *module)
{
    json_t *lines = json_object();
    int number = 1;
    for (const char *line = module ? module->bytes : "", *end; *line;
         line = end + !!*end, number++) {
        end = strchrnul(line, '\n');
        const char *name = memchr(line, '@', (size_t)(end - line));
        if (!name || strncmp(line, "define ", strlen("define ")) != 0)
            continue;
        bool quoted = name[1] == '"';
        name += 1 + quoted;
        json_object_setn_new_nocheck(lines, name, strcspn(name, quoted ? "\"\n" : "(\n"),
                                     json_integer(number));
    }
    return lines;
}

static void submit(StepQueue *queue, OpenStep *step, StepJob job)
{
    Buffer packed = pack_step(&job);
    queue->kept_bytes += packed.size - step->job.size;
    free(step->job.bytes);
    step->job = packed;
    step->timeout = job.timeout;
    queue->running++;
    while (!pool_submit(queue->pool, (Task){job.input, step->index}, &packed, READING_SECONDS))
        pool_wait(queue->pool, -1, WAIT_MILLISECONDS);
}

static void submit_spans(StepQueue *queue)
{
    while (queue->spans.count) {
        OpenStep *step = queue->spans.items[--queue->spans.count];
        submit(queue, step, unpack_step(step->job.bytes));
    }
}

static void wait_for_workers(StepQueue *queue, size_t most_running)
{
    for (submit_spans(queue); queue->running > most_running; submit_spans(queue))
        pool_wait(queue->pool, -1, WAIT_MILLISECONDS);
}

/* One that has ended early has found no way to align its functions. */
static bool has_given_up(const OpenStep *step)
{
    const double usual_share = 0.75;
    return seconds_of(step->result) < usual_share * step->timeout;
}

static int compare_prospects(const void *a, const void *b)
{
    const OpenStep *x = *(OpenStep *const *)a, *y = *(OpenStep *const *)b;
    if (has_given_up(x) != has_given_up(y))
        return has_given_up(x) - has_given_up(y);
    return x->job.size != y->job.size ? (x->job.size > y->job.size) - (x->job.size < y->job.size)
                                      : (x->index > y->index) - (x->index < y->index);
}

static void try_again(StepQueue *queue, OpenStep *step)
{
    const Options *options = queue->worker.options;
    wait_for_workers(queue, options->jobs - 1);
    StepJob job = unpack_step(step->job.bytes);
    job.timeout = fmin(GROWTH_OF_ROUNDS * step->timeout, options->timeout);
    if (seconds_now() + job.timeout > queue->began + options->file_timeout) {
        conclude(queue, step);
        return;
    }
    forget_result(step, step->result);
    step->result = NULL;
    submit(queue, step, job);
}

/* Those that are the likeliest to be decided come first in a round. */
static void run_rounds(StepQueue *queue)
{
    for (wait_for_workers(queue, 0); queue->postponed.count; wait_for_workers(queue, 0)) {
        OpenSteps round = queue->postponed;
        queue->postponed = (OpenSteps){0};
        qsort((void *)round.items, round.count, sizeof(OpenStep *), compare_prospects);
        for (size_t i = 0; i < round.count; i++)
            try_again(queue, round.items[i]);
        free((void *)round.items);
    }
}

static void take_step(void *self, const PassStep *step)
{
    StepQueue *queue = self;
    const Input *input = &queue->worker.inputs->items[queue->input];
    queue->number = step->number ? step->number : queue->number;
    submit_spans(queue);
    json_t *head =
        json_pack("{so so si s{so si}}", "name", json_text(step->function), "file",
                  json_text(input->first.path), "line", number_at(queue->lines, step->function),
                  "pass", "name", json_text(step->pass), "step", step->position);
    if (step->number)
        json_object_set_new(json_object_get(head, "pass"), "number", json_integer(step->number));
    if (!queue->client.wants(queue->client.self, step, head)) {
        json_decref(head);
        return;
    }
    const Options *options = queue->worker.options;
    OpenStep *open = resized(NULL, 1, sizeof *open);
    *open = (OpenStep){(long)queue->steps.count, .head = head,
                       .rests_on_callers =
                           selcheck_history_rests_on_callers(step->history, step->change)};
    add_step(&queue->steps, open);
    const char *before = step_text(step, SELCHECK_SOURCE),
               *after = step_text(step, SELCHECK_TARGET);
    double first =
        first_round_seconds + (first_seconds_a_byte * (double)(strlen(before) + strlen(after)));
    submit(queue, open,
           (StepJob){queue->input, step->position, queue->reducer, step->function, step->pass,
                     before, after,
                     options->file_timeout > 0 ? fmin(first, options->timeout) : options->timeout,
                     false});
}

/* The steps that are still being checked may need the last one. */
static void take_milestone(void *self, const char *dump, size_t size, unsigned steps)
{
    StepQueue *queue = self;
    wait_for_workers(queue, 0);
    queue->milestone = (Milestone){queue->milestone.dump, steps};
    queue->milestone.dump.size = 0;
    buffer_append(&queue->milestone.dump, dump, size);
}

static void attend_to_workers(void *self)
{
    pool_wait(((StepQueue *)self)->pool, -1, 0);
}

bool step_queue_follow(StepQueue *queue, size_t input, const Pipeline *pipeline,
                       const Optimizer *reducer)
{
    queue->input = input;
    queue->pipeline = pipeline;
    queue->reducer = reducer;
    queue->lines = lines_of_definitions(pipeline->is_compiler ? NULL : pipeline->input);
    queue->began = seconds_now();
    queue->number = queue->pass_count = 0;
    queue->counted = false;
    char *failure = follow_pipeline(
        queue->worker.options, pipeline,
        &(StepListener){queue, take_step, attend_to_workers,
                        .milestone = queue->client.accepts_spans ? take_milestone : NULL});
    if (queue->worker.options->file_timeout > 0)
        run_rounds(queue);
    queue->pipeline = NULL;
    json_decref(queue->lines);
    if (failure)
        report_add_note(queue->publisher->report,
                        note_from(&(selcheck_note){
                            pipeline->is_optional ? SELCHECK_WARNING : SELCHECK_FATAL, failure,
                            .file = queue->worker.inputs->items[input].first.path}));
    free(failure);
    return !failure;
}

void step_queue_drain(StepQueue *queue)
{
    wait_for_workers(queue, 0);
}

void step_queue_free(StepQueue *queue)
{
    step_queue_drain(queue);
    pool_free(queue->pool);
    free((void *)queue->steps.items);
    free((void *)queue->spans.items);
    free(queue->milestone.dump.bytes);
    free(queue);
}
