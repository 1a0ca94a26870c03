#include "cli/steps/span.h"

#include "cli/steps/pipeline.h"

enum { LARGEST_SPAN = 1 << 18 };

/* A step that is merely hard gets no easier for being longer. */
static bool may_be_wrong(const json_t *result)
{
    static const char lead[] = "valid unless ";
    const char *reason = json_string_value(json_object_get(result, "reason"));
    return string_is(result, "verdict", "invalid") ||
           (reason && !strncmp(reason, lead, strlen(lead)));
}

Buffer span_job(const Milestone *start, const StepJob *step, const json_t *result)
{
    Buffer job = {0};
    if (!start->dump.size || start->steps >= step->position || is_whole_module_pass(step->pass) ||
        !may_be_wrong(result))
        return job;
    selcheck_history *history = selcheck_history_new();
    selcheck_history_add(history, start->dump.bytes, start->dump.size);
    size_t count = selcheck_history_add(history, step->after, strlen(step->after));
    for (size_t i = 0; i < count; i++) {
        if (strcmp(selcheck_history_function(history, i), step->function) != 0)
            continue;
        StepJob span = *step;
        span.before = selcheck_history_text(history, i, SELCHECK_SOURCE);
        span.is_span = true;
        if (strlen(span.before) <= LARGEST_SPAN && strcmp(span.before, step->before) != 0)
            job = pack_step(&span);
    }
    selcheck_history_free(history);
    return job;
}
