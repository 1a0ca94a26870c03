#include "cli/commands/each_pass.h"

#include "cli/os/text_set.h"
#include "cli/steps/queue.h"

#include <stdlib.h>

typedef struct PassSurvey {
    const Options *options;
    Publisher *publisher;
    const Input *input;
    TextSet base_steps; /* those that --base-opt takes */
    json_t *matched;    /* each --func that has named a step, as keys */
    json_int_t total, shared;
    unsigned digest;
} PassSurvey;

/* The caller frees it. */
static char *both_sides(const PassStep *step)
{
    const char *source = step_text(step, SELCHECK_SOURCE);
    return formatted("%zu\n%s%s", strlen(source), source, step_text(step, SELCHECK_TARGET));
}

static void remember_step(void *self, const PassStep *step)
{
    char *text = both_sides(step);
    text_set_add(&((PassSurvey *)self)->base_steps, text);
    free(text);
}

static bool is_taken_at_base(const PassSurvey *survey, const PassStep *step)
{
    char *text = both_sides(step);
    bool is_taken = text_set_has(&survey->base_steps, text);
    free(text);
    return is_taken;
}

static bool is_asked_for(const PassSurvey *survey, const char *function)
{
    const Strings *functions = &survey->options->functions;
    bool asked = !functions->count;
    for (size_t i = 0; i < functions->count; i++) {
        const char *given = functions->items[i];
        if (!strcmp(given + (*given == '@'), function)) {
            json_object_set_new_nocheck(survey->matched, given, json_true());
            asked = true;
        }
    }
    return asked;
}

/* The inliner empties a function that has no caller left, and deletes it later. */
static bool is_deletion(const PassStep *step)
{
    static const char *const linkages[] = {"internal ", "private ", "linkonce",
                                           "available_externally "};
    if (!strstr(step->pass, "Inliner"))
        return false;
    const char *define = strstr(step_text(step, SELCHECK_TARGET), "\ndefine ");
    define = define ? define + 1 : step_text(step, SELCHECK_TARGET);
    bool may_go = false;
    for (size_t i = 0; i < COUNT_OF(linkages); i++)
        may_go |= !strncmp(define + strlen("define "), linkages[i], strlen(linkages[i]));
    return may_go &&
           !strncmp(strchrnul(define, '\n'), "\n  unreachable\n}", strlen("\n  unreachable\n}"));
}

/* All the steps of a function are in one shard. */
static bool wants(void *self, const PassStep *step, json_t *extra)
{
    PassSurvey *survey = self;
    Shard shard = survey->options->shard;
    if (!is_asked_for(survey, step->function) || is_deletion(step))
        return false;
    if (survey->options->base_opt && is_taken_at_base(survey, step)) {
        survey->shared++;
        return false;
    }
    unsigned long long hash =
        hash_text(hash_text(0, base_name(survey->input->first.path)), step->function);
    survey->digest = (31 * survey->digest) + hash;
    if (shard.count)
        json_object_set_new(extra, "position", json_integer(survey->total));
    survey->total++;
    return !shard.count || hash % shard.count == shard.index - 1;
}

static void deliver(void *self, json_t *result)
{
    publisher_add(((PassSurvey *)self)->publisher, result);
}

static void note(const PassSurvey *survey, selcheck_severity severity, const char *file,
                 char *message)
{
    report_add_note(survey->publisher->report,
                    note_from(&(selcheck_note){severity, message, .file = file}));
    free(message);
}

static bool follow_module(PassSurvey *survey, StepQueue *queue, size_t index)
{
    const Options *options = survey->options;
    Buffer module = {0};
    const char *cause = read_source(&survey->input->first, &module);
    char *failure = cause ? formatted("%s", cause) : NULL;
    char *passes = formatted("-passes=%s", options->passes);
    if (!failure && options->base_opt) {
        Pipeline base = opt_pipeline(options, &options->base_optimizer, passes, &module);
        text_set_clear(&survey->base_steps);
        step_queue_drain(queue);
        failure = follow_pipeline(options, &base, &(StepListener){survey, .take = remember_step});
        free(base.command.items);
    }
    Pipeline pipeline = opt_pipeline(options, &options->optimizer, passes, &module);
    bool followed = !failure && step_queue_follow(queue, index, &pipeline, &options->optimizer);
    if (failure)
        note(survey, SELCHECK_FATAL, survey->input->first.path, failure);
    free(pipeline.command.items);
    free(passes);
    free(module.bytes);
    return followed;
}

static bool follow_compiler(const PassSurvey *survey, StepQueue *queue, size_t index)
{
    const Optimizer *opt = &survey->options->optimizer;
    Pipeline pipeline = {
        .input = &survey->input->first.contents, .is_compiler = true, .plugin = opt->plugin};
    for (const char *const *argument = survey->input->compiler; *argument; argument++)
        strings_add(&pipeline.command, *argument);
    bool followed = step_queue_follow(queue, index, &pipeline, opt->program ? opt : NULL);
    free(pipeline.command.items);
    return followed;
}

/* A build has files with nothing to optimize, and a patch may change no step. */
static void demand_something(const PassSurvey *survey)
{
    const Options *options = survey->options;
    for (size_t i = 0; i < options->functions.count; i++)
        if (!json_object_get(survey->matched, options->functions.items[i]))
            note(survey, SELCHECK_FATAL, NULL,
                 formatted("--func=%s matches no function that a pass changes",
                           options->functions.items[i]));
    if (!survey->total && !options->functions.count && !options->base_opt)
        note(survey, SELCHECK_FATAL, NULL,
             formatted("nothing to check: no pass changes a function"));
}

void check_each_pass(const Options *options, const InputList *inputs, Publisher *publisher)
{
    PassSurvey survey = {options, publisher, .matched = json_object()};
    StepQueue *queue =
        step_queue_new(options, inputs, publisher, (StepClient){&survey, wants, deliver, false});
    bool followed = inputs->count;
    for (size_t i = 0; i < inputs->count; i++) {
        survey.input = &inputs->items[i];
        followed &= survey.input->compiler ? follow_compiler(&survey, queue, i)
                                           : follow_module(&survey, queue, i);
    }
    step_queue_free(queue);
    if (followed && options->command == COMMAND_OPT)
        demand_something(&survey);
    if (survey.shared)
        note(&survey, SELCHECK_NOTE, NULL,
             formatted("steps that %s takes too are not checked: %lld", options->base_opt,
                       survey.shared));
    if (options->shard.count)
        json_object_set_new(publisher->report, "shard",
                            json_pack("{si si sI sI}", "index", options->shard.index, "count",
                                      options->shard.count, "total", survey.total, "digest",
                                      (json_int_t)survey.digest));
    text_set_clear(&survey.base_steps);
    json_decref(survey.matched);
}
