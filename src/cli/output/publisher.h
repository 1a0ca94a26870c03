/* Brings a report to the user. A terminal sees results as they come, under a progress line.
 * Anything else is given the whole report at the end, so that none is left with half of one. */
#ifndef SELCHECK_CLI_OUTPUT_PUBLISHER_H
#define SELCHECK_CLI_OUTPUT_PUBLISHER_H

#include "cli/options.h"

typedef struct Publisher {
    const Options *options;
    json_t *report;
    json_t *baseline; /* NULL if there is none */
    Page out, err;
    bool streaming, progress_shown;
    size_t notes_printed;
    double began, last_logged;
    double phase_began, last_part; /* the part falls back when a second phase begins */
} Publisher;

typedef struct Progress {
    size_t finished, listed, inputs_read, inputs;
    double part; /* of the work that is done, as far as can be told; else 0 */
} Progress;

/* How to print on this stream, or with -1 to a file. */
Style style_for(const Options *options, int descriptor);

/* A report with no results, whose policy is that of the options. */
json_t *report_under(const Options *options);

Publisher publisher_new(const Options *options);
/* Reads the baseline and makes the directories. False, after a note, if no check should start. */
bool publisher_prepare(Publisher *publisher);
/* Takes the reference. */
void publisher_add(Publisher *publisher, json_t *result);
/* Will it show any within a few seconds? */
bool publisher_awaits_progress(const Publisher *publisher);
/* A terminal has a line that is kept up to date, and a log gets one now and then. */
void publisher_progress(Publisher *publisher, Progress progress);
ExitStatus publisher_finish(Publisher *publisher);

/* Writes to --output or standard output. False, after a message, if it cannot. */
bool publish(Publisher *publisher, void (*write)(Page *page, const json_t *json),
             const json_t *json);

#endif
