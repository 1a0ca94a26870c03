/* Refinement is transitive, and the steps of a function lead from the optimizer's input to its
 * output with no gap. So if each is valid, the whole is, under all that they assume. The steps of
 * the callees that it takes in count as its own.
 *
 * A whole pipeline is mostly decided at once or not at all, while its steps are easy. So it first
 * gets a small share of the time, then its steps are checked, and then it gets the rest. */
#include "cli/commands/whole_pipeline.h"

#include "cli/commands/schedule.h"
#include "cli/steps/callees.h"
#include "cli/steps/queue.h"
#include "cli/steps/step_worker.h"

#include <stdint.h>
#include <stdlib.h>

static const double first_share = 0.05;

/* What the steps of one function have shown so far. */
typedef struct StepTally {
    json_t *whole;     /* the result for the whole pipeline */
    json_t *wrong;     /* the first step that is invalid */
    json_t *undecided; /* the first that is not valid either */
    json_t *excuse;    /* the first that may rest on the rest of the module */
    json_t *assumes;
    unsigned count, proved;
    double seconds;
} StepTally;

typedef struct Fallback {
    const Options *options;
    json_t *indices; /* of the tallies, by function */
    StepTally *tallies;
    /* By function: pairs of a tally's index and the position before which the
     * function's steps count for that. */
    json_t *needs;
} Fallback;

static StepTally *tally_of(const Fallback *fallback, const char *function)
{
    const json_t *index = json_object_get(fallback->indices, function);
    return index ? &fallback->tallies[json_integer_value(index)] : NULL;
}

/* The next tally that a step counts for, from `*at` on in its function's needs; or NULL. */
static StepTally *next_tally(const Fallback *fallback, const json_t *step, size_t *at)
{
    const json_t *needs = json_object_get(fallback->needs, string_at(step, "name"));
    while (*at < json_array_size(needs)) {
        const json_t *need = json_array_get(needs, (*at)++);
        if (number_at(json_object_get(step, "pass"), "step") <
            json_integer_value(json_array_get(need, 1)))
            return &fallback->tallies[json_integer_value(json_array_get(need, 0))];
    }
    return NULL;
}

/* Once no proof can come of them, the steps of a function have one time-out between them. */
static bool wants(void *self, const PassStep *step, json_t *head)
{
    (void)step;
    const Fallback *fallback = self;
    bool is_wanted = false;
    size_t at = 0;
    for (StepTally *tally; (tally = next_tally(fallback, head, &at));) {
        tally->count++;
        is_wanted |=
            !tally->wrong && (string_is(tally->whole, "verdict", "invalid") || !tally->undecided ||
                              tally->seconds < fallback->options->timeout);
    }
    return is_wanted;
}

static void keep_first(json_t **kept, json_t *step)
{
    if (!*kept)
        *kept = json_incref(step);
}

static const char *pass_of(const json_t *step)
{
    return string_at(json_object_get(step, "pass"), "name");
}

static void assume(StepTally *tally, const char *name)
{
    if (!json_lists(tally->assumes, name))
        json_array_append_new(tally->assumes, json_string(name));
}

static void count_step(StepTally *tally, json_t *step)
{
    bool is_own = string_is(step, "name", string_at(tally->whole, "name"));
    tally->seconds += seconds_of(step);
    if (string_is(step, "verdict", "invalid")) {
        keep_first(&tally->wrong, step);
    } else if (string_is(step, "verdict", "valid")) {
        tally->proved++;
        if (is_own && json_lists(json_object_get(step, "assumes"), KNOWN_CALLERS))
            keep_first(&tally->excuse, step);
        size_t index;
        json_t *name;
        json_array_foreach (json_object_get(step, "assumes"), index, name)
            assume(tally, json_string_value(name));
    } else {
        keep_first(&tally->undecided, step);
        if (is_own && is_whole_module_pass(pass_of(step)))
            keep_first(&tally->excuse, step);
    }
}

static void deliver(void *self, json_t *step)
{
    size_t at = 0;
    for (StepTally *tally; (tally = next_tally(self, step, &at));)
        count_step(tally, step);
    json_decref(step);
}

static void adopt(json_t *whole, const json_t *step, const char *const *members)
{
    for (; *members; members++) {
        json_object_del(whole, *members);
        json_object_set(whole, *members, json_object_get(step, *members));
    }
}

/* Why the whole has no proof by itself, such as that its signature has changed, is mostly beside
 * the point. The reason of a `bounded` one says what is proved, though. */
static void name_undecided_step(const StepTally *tally)
{
    json_t *whole = tally->whole;
    const json_t *step = tally->undecided;
    json_t *told =
        json_sprintf("%u of its %u steps are proved; the first that is not, on @%s, is %s: %s",
                     tally->proved, tally->count, string_at(step, "name"),
                     string_at(step, "verdict"), string_at(step, "reason"));
    adopt(whole, step, (const char *const[]){"pass", NULL});
    if (!string_is(whole, "verdict", "unknown") && !string_is(whole, "verdict", "unsupported")) {
        json_add_to(whole, "notes", told);
        return;
    }
    json_add_to(whole, "notes", json_sprintf("taken as one step: %s", string_at(whole, "reason")));
    json_object_set_new(whole, "reason", told);
}

static void conclude(const StepTally *tally, bool followed)
{
    json_t *whole = tally->whole;
    bool refuted = string_is(whole, "verdict", "invalid");
    bool is_proved = followed && tally->count && tally->proved == tally->count;
    double seconds = seconds_of(whole);
    json_object_set_new(whole, "seconds", json_real(seconds + tally->seconds));
    json_object_set_new(whole, "steps",
                        json_pack("{si si}", "count", tally->count, "proved", tally->proved));
    if (tally->wrong) {
        /* A fault that needs no undef is not to hide behind an earlier one that does. */
        if (!refuted || flag_at(whole, "undef_only") || !flag_at(tally->wrong, "undef_only"))
            adopt(whole, tally->wrong,
                  (const char *const[]){"verdict", "reason", "undef_only", "method", "at", "ir",
                                        "counterexample", "reversed", "repairs", "assumes", NULL});
        adopt(whole, tally->wrong, (const char *const[]){"pass", NULL});
        if (!string_is(whole, "name", string_at(tally->wrong, "name")))
            json_add_to(whole, "notes",
                        json_sprintf("the wrong step is on its callee @%s",
                                     string_at(tally->wrong, "name")));
    } else if (string_is(whole, "verdict", "valid")) {
        json_object_del(whole, "steps");
    } else if (refuted && tally->excuse && !is_proved) {
        excuse_whole_module_pass(whole, pass_of(tally->excuse));
        adopt(whole, tally->excuse, (const char *const[]){"pass", NULL});
    } else if (refuted && !tally->excuse) {
        json_add_to(whole, "notes", json_string("no single pass could be shown to be at fault"));
    } else if (is_proved) {
        /* A counterexample to the whole is then for arguments that no caller passes. */
        adopt(whole, NULL,
              (const char *const[]){"assumes", "ir", "counterexample", "repairs", NULL});
        json_object_update_new(whole, json_pack("{ss sn ss sb}", "verdict", "valid", "reason",
                                                "method", "steps", "undef_only", false));
        if (json_array_size(tally->assumes))
            json_object_set(whole, "assumes", tally->assumes);
    } else if (tally->undecided) {
        name_undecided_step(tally);
    }
}

static bool is_one_pass(const Options *options)
{
    return !strchr(options->passes, ',') && !strstr(options->passes, "<O");
}

static bool is_open(const json_t *result)
{
    return !string_is(result, "verdict", "valid") && !string_is(result, "verdict", "invalid") &&
           !string_is(result, "verdict", "error");
}

/* The one step of a lone pass is what has just been left undecided. */
static bool needs_steps(const Options *options, const json_t *result)
{
    return string_is(result, "verdict", "invalid") || (!is_one_pass(options) && is_open(result));
}

/* Only what a check had no time for is worth more. It gives up its parts before its time is out.
 * What the base's verdict was, on the other hand, must never rest on the short time. */
static bool needs_more_time(const Fallback *fallback, const StepTally *tally, bool followed)
{
    const Options *options = fallback->options;
    bool is_proved = followed && tally->count && tally->proved == tally->count;
    if (is_one_pass(options) || (is_proved && is_open(tally->whole)))
        return false;
    return options->base_opt || (is_open(tally->whole) && !tally->wrong &&
                                 seconds_of(tally->whole) > options->timeout * first_share / 4);
}

/* What there is to say of the input has been said, but for a failure of this run. */
static void check_again(const Fallback *fallback, Publisher *publisher, Input *input,
                        Strings functions)
{
    Options options = *fallback->options;
    options.functions = functions;
    options.shard = (Shard){0};
    options.timeout *= 1 - first_share;
    json_t *held = json_array(), *report = publisher->report, *item;
    Publisher aside = *publisher;
    aside.report = report_new();
    aside.notes_printed = SIZE_MAX;
    check_inputs(&options, &(InputList){input, 1}, &aside, held);
    publisher->progress_shown = aside.progress_shown;
    publisher->last_logged = aside.last_logged;
    size_t index;
    json_array_foreach (json_object_get(aside.report, "notes"), index, item)
        if (string_is(item, "severity", "error"))
            report_add_note(report, json_incref(item));
    json_array_foreach (json_array_get(held, 0), index, item) {
        const StepTally *tally = tally_of(fallback, string_at(item, "name"));
        if (!tally)
            continue;
        json_object_set_new(item, "seconds",
                            json_real(seconds_of(item) + seconds_of(tally->whole)));
        json_object_del(item, "at");
        json_object_clear(tally->whole);
        json_object_update(tally->whole, item);
    }
    json_decref(aside.report);
    json_decref(held);
}

static void add_needs(Fallback *fallback, const CalleeUses *uses, const char *function,
                      size_t index)
{
    json_t *needed = steps_needed_by(uses, function), *end;
    const char *name;
    json_object_foreach (needed, name, end) {
        json_add_to(fallback->needs, name, json_pack("[I O]", (json_int_t)index, end));
        if (json_object_get(uses->trusting, name))
            assume(&fallback->tallies[index], "callee-attributes");
    }
    json_decref(needed);
}

/* False if the optimizer fails. */
static bool find_needs(Fallback *fallback, const Pipeline *pipeline)
{
    CalleeUses uses;
    bool is_known = find_callee_uses(fallback->options, pipeline, &uses);
    const char *name;
    json_t *index;
    json_object_clear(fallback->needs);
    json_object_foreach (fallback->indices, name, index)
        add_needs(fallback, &uses, name, (size_t)json_integer_value(index));
    callee_uses_free(&uses);
    return is_known;
}

static void fall_back(Fallback *fallback, StepQueue *queue, Publisher *publisher,
                      const InputList *inputs, size_t index, const json_t *results)
{
    const Options *options = fallback->options;
    size_t count = 0, at;
    json_t *result;
    fallback->tallies = resized(fallback->tallies, json_array_size(results) + 1, sizeof(StepTally));
    json_object_clear(fallback->indices);
    json_array_foreach (results, at, result) {
        if (!needs_steps(options, result))
            continue;
        /* No file holds what opt wrote, so the place to look at is the source. */
        json_object_del(result, "at");
        json_object_set_new(fallback->indices, string_at(result, "name"), json_integer(count));
        fallback->tallies[count++] = (StepTally){result, .assumes = json_array()};
    }
    if (!count)
        return;
    Buffer module = {0};
    char *passes = formatted("-passes=%s", options->passes);
    Pipeline pipeline = opt_pipeline(options, &options->optimizer, passes, &module);
    pipeline.ends_in_output = pipeline.is_optional = true;
    bool followed = !read_source(&inputs->items[index].first, &module);
    if (followed) {
        followed = find_needs(fallback, &pipeline);
        followed &= step_queue_follow(queue, index, &pipeline, &options->optimizer);
    }
    step_queue_drain(queue);
    Strings unfinished = {0};
    const char *name;
    json_object_foreach (fallback->indices, name, result)
        if (needs_more_time(fallback, tally_of(fallback, name), followed))
            strings_add(&unfinished, name);
    if (unfinished.count)
        check_again(fallback, publisher, &inputs->items[index], unfinished);
    free(unfinished.items);
    for (const StepTally *tally = fallback->tallies; tally < fallback->tallies + count; tally++) {
        conclude(tally, followed);
        json_decref(tally->wrong);
        json_decref(tally->undecided);
        json_decref(tally->excuse);
        json_decref(tally->assumes);
    }
    free(pipeline.command.items);
    free(passes);
    free(module.bytes);
}

void check_whole_pipeline(const Options *options, const InputList *inputs, Publisher *publisher)
{
    json_t *held = json_array();
    Options hurried = *options;
    hurried.timeout *= is_one_pass(options) ? 1 : first_share;
    check_inputs(&hurried, inputs, publisher, held);
    Fallback fallback = {options, .indices = json_object(), .needs = json_object()};
    StepQueue *queue =
        step_queue_new(options, inputs, publisher, (StepClient){&fallback, wants, deliver, true});
    size_t index, at;
    json_t *results, *result;
    json_array_foreach (held, index, results) {
        fall_back(&fallback, queue, publisher, inputs, index, results);
        json_array_foreach (results, at, result)
            publisher_add(publisher, json_incref(result));
    }
    step_queue_free(queue);
    free(fallback.tallies);
    json_decref(fallback.indices);
    json_decref(fallback.needs);
    json_decref(held);
}
