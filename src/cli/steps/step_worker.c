#include "cli/steps/step_worker.h"

#include "cli/steps/pipeline.h"
#include "cli/steps/reducer.h"
#include "cli/work/cache.h"
#include "cli/work/emit.h"

#include <stdlib.h>

static const char default_directory[] = "selcheck-passes";

void excuse_whole_module_pass(json_t *result, const char *pass)
{
    json_object_set_new(result, "verdict", json_string("unsupported"));
    json_object_set_new(result, "undef_only", json_false());
    json_object_set_new(result, "reason",
                        json_sprintf("%s relies on the rest of the module, and the function "
                                     "taken alone is not refined",
                                     pass));
    json_object_del(result, "counterexample");
    json_object_del(result, "repairs");
}

/* The struct, and after it each of its strings. */
Buffer pack_step(const StepJob *step)
{
    const char *const strings[] = {step->function, step->pass, step->before, step->after};
    Buffer job = {0};
    buffer_append(&job, (const char *)step, sizeof *step);
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        buffer_append(&job, strings[i], strlen(strings[i]) + 1);
    return job;
}

StepJob unpack_step(const char *packed)
{
    StepJob step;
    memcpy(&step, packed, sizeof step);
    const char **const strings[] = {&step.function, &step.pass, &step.before, &step.after};
    const char *at = packed + sizeof step;
    for (size_t i = 0; i < COUNT_OF(strings); i++, at += strlen(at) + 1)
        *strings[i] = at;
    return step;
}

selcheck_batch *read_step(const Worker *worker, const StepJob *step, const char *before_file,
                          const char *after_file)
{
    return selcheck_read_pair(
        worker->context, &(selcheck_text){before_file, step->before, strlen(step->before)},
        step->function, &(selcheck_text){after_file, step->after, strlen(step->after)},
        step->function);
}

static json_t *unreadable_step(const selcheck_batch *batch)
{
    size_t count = selcheck_note_count(batch);
    char *cause = formatted("what the optimizer printed cannot be read: %s",
                            count ? selcheck_note_at(batch, count - 1)->message : "");
    json_t *result = result_of_loss(&(Loss){.cause = cause});
    free(cause);
    return result;
}

static json_t *check_batch(const Worker *worker, selcheck_batch *batch, double timeout,
                           bool with_repairs)
{
    const Options *options = worker->options;
    if (!selcheck_rewrite_count(batch))
        return unreadable_step(batch);
    selcheck_set_timeout(worker->context, timeout);
    channel_extend(worker->channel, timeout + (with_repairs * options->repair_timeout));
    selcheck_result *result = selcheck_check(batch, 0);
    if (with_repairs)
        selcheck_find_repairs(result, options->repair_timeout);
    json_t *json = json_of_result(result);
    selcheck_result_free(result);
    attach_ir(worker, batch, 0, false, json);
    return json;
}

/* `batch` is that of the step before, and becomes this one's. */
static json_t *check_anew(const Worker *worker, const StepJob *step, const char *file,
                          selcheck_batch **batch)
{
    *batch = selcheck_read_step(
        worker->context, *batch, &(selcheck_text){file, step->before, strlen(step->before)},
        &(selcheck_text){file, step->after, strlen(step->after)}, step->function);
    char *name = formatted("%s.%u", step->function, step->position);
    Scripts scripts = {worker, &(selcheck_rewrite){.name = name, .file = file}, 0};
    if (worker->options->emit_smt)
        selcheck_set_smt_handler(worker->context, emit_script, &scripts);
    json_t *result = check_batch(worker, *batch, step->timeout, false);
    selcheck_set_smt_handler(worker->context, NULL, NULL);
    free(name);
    return result;
}

static json_t *check_unsaved(const Worker *worker, const StepJob *step, selcheck_batch **batch)
{
    const char *file = worker->inputs->items[step->input].first.path;
    char *key = cache_key_of_step(worker, step->function, step->before, step->after);
    json_t *result = key ? cache_find(worker->options, key,
                                      &(selcheck_rewrite){.name = step->function, .file = file})
                         : NULL;
    if (!result) {
        result = check_anew(worker, step, file, batch);
        if (key)
            cache_store(worker->options, key, result);
    }
    free(key);
    /* No file holds those lines. */
    json_object_del(result, "at");
    json_object_del(result, "target");
    if (is_whole_module_pass(step->pass) && string_is(result, "verdict", "invalid"))
        excuse_whole_module_pass(result, step->pass);
    return result;
}

json_t *save_step(const Worker *worker, const StepJob *step)
{
    const char *directory = worker->options->emit_ll ? worker->options->emit_ll : default_directory;
    char *name = formatted("%s.%u", step->function, step->position);
    selcheck_rewrite named = {.name = name, .file = worker->inputs->items[step->input].first.path};
    json_t *before = emit_file(worker, directory, &named, "before.ll", step->before);
    json_t *after = before ? emit_file(worker, directory, &named, "after.ll", step->after) : NULL;
    free(name);
    return json_pack("{so so}", "before", before, "after", after);
}

static void send(const Worker *worker, json_t *result)
{
    channel_send(worker->channel, json_pack("{sO}", "result", result));
    channel_extend(worker->channel, READING_SECONDS);
}

/* The result becomes that of the files, so that its lines are theirs. `passes` may be NULL. */
static void show_saved(const Worker *worker, const StepJob *step, const char *passes,
                       json_t *result)
{
    const Options *options = worker->options;
    json_t *pass = save_step(worker, step);
    if (!pass)
        return;
    selcheck_batch *batch =
        read_step(worker, step, string_at(pass, "before"), string_at(pass, "after"));
    json_t *again =
        check_batch(worker, batch, options->timeout,
                    !options->no_repair && (options->repair || options->print_repaired));
    selcheck_batch_free(batch);
    if (string_is(again, "verdict", "invalid")) {
        json_object_set(again, "seconds", json_object_get(result, "seconds"));
        json_object_clear(result);
        json_object_update(result, again);
    }
    json_decref(again);
    if (passes)
        json_object_update_new(pass, json_pack("{so so}", "passes", json_text(passes), "opt",
                                               json_text(step->reducer->program)));
    json_object_set_new(result, "pass", pass);
    send(worker, result);
}

static void check_step(const Worker *worker, const StepJob *step, selcheck_batch **batch)
{
    const Options *options = worker->options;
    selcheck_set_llvm(worker->context, worker->inputs->items[step->input].release);
    json_t *result = check_unsaved(worker, step, batch);
    if (step->is_span) {
        channel_send(worker->channel, json_pack("{so}", "result", result));
        return;
    }
    bool wrong = string_is(result, "verdict", "invalid");
    if (!wrong && options->emit_ll && strcmp(result_finding(result), "valid") != 0)
        json_object_set_new(result, "pass", save_step(worker, step));
    if (!wrong) {
        channel_send(worker->channel, json_pack("{sO}", "result", result));
    } else {
        send(worker, result);
        ReducedStep small = {0};
        show_saved(worker, step, NULL, result);
        if (step->reducer && !options->no_reduce && reduce_step(worker, step, result, &small)) {
            StepJob reduced = *step;
            reduced.before = small.before;
            reduced.after = small.after;
            show_saved(worker, &reduced, small.passes, result);
        }
        reduced_step_free(&small);
    }
    json_decref(result);
}

_Noreturn void work_on_steps(Worker *worker)
{
    worker->context = options_context(worker->options);
    /* What a pasted fragment may lack, a dump has lost. */
    selcheck_set_option(worker->context, SELCHECK_ALLOW_FRAGMENTS, false);
    for (selcheck_batch *latest = NULL;;) {
        StepJob step = unpack_step(channel_next_job(worker->channel)->bytes);
        check_step(worker, &step, &latest);
    }
}
