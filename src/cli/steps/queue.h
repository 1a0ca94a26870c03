/* Has workers check the steps of pipelines, and gives back the results in the order of the steps.
 * No new step waits in memory: the optimizer is held up until a worker is free.
 *
 * Under --file-timeout the hard steps are not to take the time of the easy ones. So each first gets
 * a moment, and those that need more are kept, and tried again in rounds of growing time-outs. */
#ifndef SELCHECK_CLI_STEPS_QUEUE_H
#define SELCHECK_CLI_STEPS_QUEUE_H

#include "cli/output/publisher.h"
#include "cli/steps/pipeline.h"
#include "cli/work/worker.h"

/* What the proof of a step assumes if it holds only for the calls in its module. */
#define KNOWN_CALLERS "known-callers"

typedef struct StepQueue StepQueue;

typedef struct StepClient {
    void *self;
    /* Is the step to be checked? If so, what is put in `extra` becomes part of its result. */
    bool (*wants)(void *self, const PassStep *step, json_t *extra);
    /* Takes the reference. */
    void (*deliver)(void *self, json_t *result);
    /* Will a span do in place of a step? */
    bool accepts_spans;
} StepClient;

StepQueue *step_queue_new(const Options *options, const InputList *inputs, Publisher *publisher,
                          StepClient client);
/* Checks the steps of one of the inputs; the last results may come later. `reducer` is the opt
 * that cuts a wrong step down, or NULL. False, after a note, if the optimizer fails. */
bool step_queue_follow(StepQueue *queue, size_t input, const Pipeline *pipeline,
                       const Optimizer *reducer);
/* Waits for the results that are still to come. */
void step_queue_drain(StepQueue *queue);
void step_queue_free(StepQueue *queue);

#endif
