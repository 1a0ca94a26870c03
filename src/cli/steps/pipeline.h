/* Runs an optimizer once, and tells each change that a pass makes to a function as it happens. */
#ifndef SELCHECK_CLI_STEPS_PIPELINE_H
#define SELCHECK_CLI_STEPS_PIPELINE_H

#include "cli/options.h"

/* An opt or a `clang -cc1`, with what it is to work on. */
typedef struct Pipeline {
    Strings command;
    const Buffer *input; /* its standard input, or NULL */
    bool is_compiler;
    bool ends_in_output; /* it prints the module, which is compared with the last dump */
    bool is_optional;    /* its failure is only a warning */
    const char *plugin;  /* NULL if there is none that fits */
} Pipeline;

typedef struct PassStep {
    const char *function, *pass;
    unsigned position; /* among the steps of the file, from 1 */
    unsigned number;   /* of the pass for -opt-bisect-limit; 0 if not known */
    selcheck_history *history;
    size_t change;
} PassStep;

/* It lasts as long as the step. */
static inline const char *step_text(const PassStep *step, selcheck_part part)
{
    return selcheck_history_text(step->history, step->change, part);
}

typedef struct StepListener {
    void *self;
    /* The optimizer waits while this does. */
    void (*take)(void *self, const PassStep *step);
    /* Called many times a second; may be NULL. */
    void (*idle)(void *self);
    /* Given the first dump, and each after a pass that sees the whole module, once its steps have
     * been taken; may be NULL. */
    void (*milestone)(void *self, const char *dump, size_t size, unsigned steps);
    /* Given the module that a pipeline with `ends_in_output` prints; may be NULL. */
    void (*end)(void *self, const char *module);
} StepListener;

/* The caller frees `command.items`. */
Pipeline opt_pipeline(const Options *options, const Optimizer *optimizer, const char *passes_option,
                      const Buffer *module);

/* Returns NULL, or why the optimizer did not finish, which the caller frees. */
char *follow_pipeline(const Options *options, const Pipeline *pipeline,
                      const StepListener *listener);
/* The largest `number` that a step can have, from a run that prints no IR; 0 if not known. */
unsigned count_passes(const Options *options, const Pipeline *pipeline);

/* Does the pass change a function by what it knows of its callers or of the whole module, which a
 * check of one function does not see? */
bool is_whole_module_pass(const char *pass);

#endif
