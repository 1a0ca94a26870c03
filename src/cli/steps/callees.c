#include "cli/steps/callees.h"

#include "report/report.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

/* Of the function whose @ this is, as results have it. */
static json_t *name_at(const char *sigil)
{
    const int hexadecimal = 16;
    bool quoted = sigil[1] == '"';
    const char *start = sigil + 1 + quoted;
    char *name = formatted("%.*s", (int)strcspn(start, quoted ? "\"\n" : "(\n"), start), *to = name;
    for (const char *from = name; *from; from++) {
        if (*from == '\\' && isxdigit((unsigned char)from[1]) && isxdigit((unsigned char)from[2])) {
            *to++ = (char)strtol((char[]){from[1], from[2], '\0'}, NULL, hexadecimal);
            from += 2;
        } else {
            from += *from == '\\' && from[1] == '\\';
            *to++ = *from;
        }
    }
    *to = '\0';
    json_t *text = json_text(name);
    free(name);
    return text;
}

/* By name: whether the function's body is there. What stands in for one ends on the same line. */
static json_t *functions_of(const char *module)
{
    json_t *functions = json_object();
    for (const char *line = module, *end; *line; line = end + !!*end) {
        end = strchrnul(line, '\n');
        bool defines = !strncmp(line, "define ", strlen("define "));
        const char *sigil = memchr(line, '@', (size_t)(end - line));
        if (!sigil || (!defines && strncmp(line, "declare ", strlen("declare ")) != 0))
            continue;
        json_t *name = name_at(sigil);
        json_object_set_new(functions, json_string_value(name), json_boolean(end[-1] == '{'));
        json_decref(name);
    }
    return functions;
}

typedef struct CalleeSurvey {
    CalleeUses *uses;
    json_t *dropped; /* like `taken_in`, of the callees that a step has dropped the last call of */
} CalleeSurvey;

static json_t *entry_of(json_t *by_function, const char *function)
{
    if (!json_object_get(by_function, function))
        json_object_set_new(by_function, function, json_object());
    return json_object_get(by_function, function);
}

/* The steps of one pass all start from the module as it was before that pass. */
static void note_step(void *self, const PassStep *step)
{
    CalleeSurvey *survey = self;
    CalleeUses *uses = survey->uses;
    json_t *before = functions_of(step_text(step, SELCHECK_SOURCE)), *has_body;
    json_t *after = functions_of(step_text(step, SELCHECK_TARGET));
    json_t *name = json_text(step->function);
    const char *function = json_string_value(name), *callee;
    json_t *taken_in = entry_of(uses->taken_in, function);
    json_object_foreach (before, callee, has_body) {
        if (!strcmp(callee, function) || !json_object_get(uses->taken_in, callee))
            continue;
        if (json_object_get(after, callee))
            json_object_set_new(uses->trusting, function, json_true());
        if (json_is_true(has_body) || !json_object_get(after, callee))
            json_object_set_new(json_is_true(has_body) ? taken_in
                                                       : entry_of(survey->dropped, function),
                                callee, json_integer(step->position - (json_int_t)step->change));
    }
    json_decref(name);
    json_decref(before);
    json_decref(after);
}

/* A callee that is still there has a result of its own. */
static void note_output(void *self, const char *module)
{
    const CalleeSurvey *survey = self;
    json_t *left = functions_of(module), *callees, *position;
    const char *function, *callee;
    json_object_foreach (survey->dropped, function, callees) {
        json_t *taken_in = json_object_get(survey->uses->taken_in, function);
        json_object_foreach (callees, callee, position) {
            if (json_is_true(json_object_get(left, callee)))
                json_object_set_new(survey->uses->trusting, function, json_true());
            else if (number_at(taken_in, callee) < json_integer_value(position))
                json_object_set(taken_in, callee, position);
        }
    }
    json_decref(left);
}

bool find_callee_uses(const Options *options, const Pipeline *pipeline, CalleeUses *uses)
{
    *uses = (CalleeUses){json_object(), json_object()};
    CalleeSurvey survey = {uses, json_object()};
    char *failure =
        follow_pipeline(options, pipeline, &(StepListener){&survey, note_step, .end = note_output});
    json_decref(survey.dropped);
    free(failure);
    return !failure;
}

void callee_uses_free(CalleeUses *uses)
{
    json_decref(uses->taken_in);
    json_decref(uses->trusting);
}

static void add_needed(const CalleeUses *uses, const char *function, json_int_t end, json_t *needed)
{
    if (json_integer_value(json_object_get(needed, function)) >= end)
        return;
    json_object_set_new(needed, function, json_integer(end));
    const char *callee;
    json_t *callees = json_object_get(uses->taken_in, function), *taken;
    json_object_foreach (callees, callee, taken)
        add_needed(uses, callee, json_integer_value(taken) < end ? json_integer_value(taken) : end,
                   needed);
}

json_t *steps_needed_by(const CalleeUses *uses, const char *function)
{
    json_t *needed = json_object();
    add_needed(uses, function, UINT_MAX, needed);
    return needed;
}
