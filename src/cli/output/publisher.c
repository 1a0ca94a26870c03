#include "cli/output/publisher.h"

#include "cli/os/pool.h"
#include "cli/output/baseline.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool is_set(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value;
}

static bool understands_escapes(int descriptor)
{
    const char *terminal = getenv("TERM");
    return isatty(descriptor) && terminal && strcmp(terminal, "dumb") != 0;
}

Style style_for(const Options *options, int descriptor)
{
    enum { NARROWEST = 40 };
    struct winsize window = {0};
    bool terminal = descriptor >= 0 && !ioctl(descriptor, TIOCGWINSZ, &window);
    return (Style){
        .detail = options->verbose ? DETAIL_ALL
                  : options->quiet ? DETAIL_FAILURES
                                   : DETAIL_RESULTS,
        .colour = !strcmp(options->colour, "always") ||
                  (!strcmp(options->colour, "auto") && terminal && !is_set("NO_COLOR") &&
                   understands_escapes(descriptor)),
        .terminal = terminal,
        .repaired_modules = options->print_repaired,
        .width = window.ws_col >= NARROWEST ? window.ws_col : DEFAULT_PAGE_WIDTH,
    };
}

/* Standard output is the compiler's, and some builds take any message for a failure. */
static void keep_out_of_the_build(Publisher *publisher)
{
    static const char *const undecided[] = {"bounded", "unknown", "unsupported"};
    const Options *options = publisher->options;
    for (size_t i = 0; i < COUNT_OF(undecided) && !options->reports; i++)
        json_add_to(json_object_get(publisher->report, "policy"), "allow",
                    json_string(undecided[i]));
    if (!options->verbose)
        publisher->err.style.detail = DETAIL_FAILURES;
    publisher->streaming = !options->output && !strcmp(options->format, "text");
    if (publisher->streaming)
        publisher->out = publisher->err;
}

json_t *report_under(const Options *options)
{
    json_t *report = report_new(), *policy = json_object_get(report, "policy");
    json_object_set_new(policy, "profile", json_string(options->profile));
    for (size_t i = 0; i < options->allow.count; i++)
        json_add_to(policy, "allow", json_string(options->allow.items[i]));
    return report;
}

Publisher publisher_new(const Options *options)
{
    Publisher publisher = {
        .options = options,
        .report = report_under(options),
        .out = {stdout, .style = style_for(options, options->output ? -1 : STDOUT_FILENO)},
        .err = {stderr, .style = style_for(options, STDERR_FILENO)},
        .began = seconds_now(),
    };
    publisher.streaming = publisher.out.style.terminal && !strcmp(options->format, "text");
    publisher.last_logged = publisher.phase_began = publisher.began;
    if (options->command == COMMAND_CC)
        keep_out_of_the_build(&publisher);
    if (options->functions.count || options->source_function || options->target_function ||
        options->command == COMMAND_GATE)
        json_object_set_new(publisher.report, "partial", json_true());
    return publisher;
}

bool publisher_prepare(Publisher *publisher)
{
    const Options *options = publisher->options;
    const json_t *notes = json_object_get(publisher->report, "notes");
    size_t before = json_array_size(notes);
    const char *directories[] = {options->cache, options->emit_ll, options->emit_smt};
    for (size_t i = 0; i < COUNT_OF(directories); i++) {
        const char *cause = directories[i] ? make_directory(directories[i]) : NULL;
        if (cause)
            report_add_note(publisher->report, note_fatal(directories[i], cause));
    }
    if (options->baseline)
        publisher->baseline = baseline_read(options, publisher->report);
    return json_array_size(notes) == before;
}

static void clear_progress(Publisher *publisher)
{
    if (publisher->progress_shown)
        fputs("\r\033[K", stderr);
    publisher->progress_shown = false;
}

static void print_new_notes(Publisher *publisher)
{
    const json_t *notes = json_object_get(publisher->report, "notes");
    while (publisher->notes_printed < json_array_size(notes)) {
        clear_progress(publisher);
        print_note(&publisher->err, json_array_get(notes, publisher->notes_printed++));
    }
}

void publisher_add(Publisher *publisher, json_t *result)
{
    json_add_to(publisher->report, "results", result);
    report_judge(publisher->report, result);
    if (publisher->baseline)
        baseline_apply(publisher->baseline, publisher->options->write_baseline, result);
    print_new_notes(publisher);
    if (publisher->streaming && is_printed(&publisher->out, result)) {
        clear_progress(publisher);
        fflush(stderr);
        print_result(&publisher->out, result);
    }
}

static const double log_interval = 30;

static bool shows_progress(const Publisher *publisher)
{
    return !publisher->options->quiet && publisher->options->command != COMMAND_CC;
}

bool publisher_awaits_progress(const Publisher *publisher)
{
    const double notice = 5;
    return shows_progress(publisher) &&
           (understands_escapes(STDERR_FILENO) ||
            seconds_now() - publisher->last_logged > log_interval - notice);
}

static void print_duration(double seconds)
{
    enum { MINUTE = 60, MOST_SECONDS = 100 };
    if (seconds < MOST_SECONDS)
        fprintf(stderr, "%.0f s", seconds);
    else
        fprintf(stderr, "%.0f min", seconds / MINUTE);
}

void publisher_progress(Publisher *publisher, Progress progress)
{
    const double patience = 0.3, least_evidence = 2, least_part = 0.01;
    double now = seconds_now();
    bool terminal = understands_escapes(STDERR_FILENO);
    print_new_notes(publisher);
    if (progress.part < least_part && publisher->last_part >= least_part)
        publisher->phase_began = now;
    publisher->last_part = progress.part;
    if (!shows_progress(publisher) || (terminal ? now - publisher->began < patience
                                                : now - publisher->last_logged < log_interval))
        return;
    publisher->last_logged = now;
    fprintf(stderr, "%s%zu of %zu%s checked", terminal ? "\r" : "selcheck: ", progress.finished,
            progress.listed, progress.inputs_read < progress.inputs ? "+" : "");
    if (progress.inputs > 1)
        fprintf(stderr, ", %zu of %zu files read", progress.inputs_read, progress.inputs);
    fputs(", ", stderr);
    print_duration(now - publisher->began);
    double spent = now - publisher->phase_began;
    if (spent >= least_evidence && progress.part >= least_part && progress.part < 1) {
        fputs(", about ", stderr);
        print_duration(spent * (1 - progress.part) / progress.part);
        fputs(" left", stderr);
    }
    fputs(terminal ? "\033[K" : "\n", stderr);
    fflush(stderr);
    publisher->progress_shown = terminal;
}

static bool complain_of_output(Publisher *publisher, const char *cause)
{
    if (!cause)
        return true;
    char *message = formatted("the report cannot be written: %s", cause);
    json_t *note = note_fatal(publisher->options->output, message);
    print_note(&publisher->err, note);
    json_decref(note);
    free(message);
    return false;
}

bool publish(Publisher *publisher, void (*write)(Page *page, const json_t *json),
             const json_t *json)
{
    char *bytes;
    size_t size;
    Page page = {open_memstream(&bytes, &size), .style = publisher->out.style};
    if (!page.out)
        abort();
    write(&page, json);
    if (fclose(page.out))
        abort();
    const char *path = publisher->options->output;
    const char *cause =
        path && strcmp(path, "-") != 0 ? write_whole(path, bytes, size) : write_output(bytes, size);
    free(bytes);
    return complain_of_output(publisher, cause);
}

ExitStatus publisher_finish(Publisher *publisher)
{
    const Options *options = publisher->options;
    if (publisher->baseline)
        baseline_conclude(publisher->baseline, options, publisher->report);
    ExitStatus status = report_conclude(publisher->report);
    print_new_notes(publisher);
    clear_progress(publisher);
    fflush(stderr);
    bool written;
    if (publisher->streaming) {
        print_summary(&publisher->out, publisher->report);
        written = complain_of_output(publisher,
                                     fflush(stdout) || ferror(stdout) ? strerror(errno) : NULL);
    } else {
        written = publish(publisher, format_named(options->format)->write, publisher->report);
    }
    if (options->output && written && (!options->reports || options->verbose))
        print_summary(&publisher->err, publisher->report);
    return written || status == STATUS_INVALID ? status : STATUS_ERROR;
}
