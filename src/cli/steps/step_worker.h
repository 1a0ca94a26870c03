/* What a worker does with one step of a pipeline. It answers with {"result": ...}, perhaps again
 * with more in it, and with {"note": ...}. */
#ifndef SELCHECK_CLI_STEPS_STEP_WORKER_H
#define SELCHECK_CLI_STEPS_STEP_WORKER_H

#include "cli/work/worker.h"

typedef struct StepJob {
    size_t input;
    unsigned position;
    const Optimizer *reducer; /* NULL, or older than the workers, so that they have it too */
    const char *function, *pass, *before, *after;
    double timeout;
    bool is_span; /* then only a proof is of use */
} StepJob;

/* The caller frees it. */
Buffer pack_step(const StepJob *step);
/* It refers to the bytes. */
StepJob unpack_step(const char *packed);
_Noreturn void work_on_steps(Worker *worker);

/* The caller frees it. `before_file` and `after_file` are only names. */
selcheck_batch *read_step(const Worker *worker, const StepJob *step, const char *before_file,
                          const char *after_file);

/* The members "before" and "after" of a result's "pass"; NULL if they cannot be written. */
json_t *save_step(const Worker *worker, const StepJob *step);

/* Makes an invalid result unsupported, as it is of a pass that sees the whole module. */
void excuse_whole_module_pass(json_t *result, const char *pass);

#endif
