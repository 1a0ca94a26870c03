/* The optimizer writes to its standard error a banner, "*** IR Dump After PASS ...", and then IR up
 * to the next banner. With -opt-bisect-limit it also numbers each pass that it is about to run. */
#include "cli/steps/pipeline.h"

#include "cli/os/process.h"

#include <stdlib.h>

static const char banner_lead[] = "*** IR ", bisect_lead[] = "BISECT: running pass (";
static const char no_pass[] = "(between passes)";

typedef struct DumpReader {
    const StepListener *listener;
    selcheck_history *history;
    size_t scanned; /* bytes of the stream that hold no banner */
    bool started, in_dump;
    char *pass;      /* to blame for what the open dump shows */
    char *unprinted; /* a pass that deleted its loop, after which -print-changed prints nothing */
    unsigned number, steps, dumps;
} DumpReader;

bool is_whole_module_pass(const char *pass)
{
    static const char *const passes[] = {
        "IPSCCPPass",     "DeadArgumentEliminationPass", "GlobalOptPass",
        "AttributorPass", "AttributorCGSCCPass",         "ArgumentPromotionPass",
    };
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        if (!strcmp(pass, passes[i]))
            return true;
    return false;
}

static const char *after_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) ? NULL : text + strlen(prefix);
}

static void take_dump(DumpReader *reader, const char *pass, const char *text, size_t size)
{
    size_t count = is_whole_module_pass(pass)
                       ? selcheck_history_add_with_callers(reader->history, text, size)
                       : selcheck_history_add(reader->history, text, size);
    for (size_t i = 0; i < count; i++)
        reader->listener->take(reader->listener->self,
                               &(PassStep){selcheck_history_function(reader->history, i), pass,
                                           ++reader->steps, reader->number, reader->history, i});
    if (reader->listener->milestone && (!reader->dumps++ || is_whole_module_pass(pass)))
        reader->listener->milestone(reader->listener->self, text, size, reader->steps);
}

/* The arguments of a template are left out. */
static void set_pass(char **pass, const char *name)
{
    free(*pass);
    *pass = name ? formatted("%.*s", (int)strcspn(name, " <\n"), name) : NULL;
}

static void take_banner(DumpReader *reader, const char *line, size_t length)
{
    static const char dump_end[] = " ***", invalidated[] = " invalidated ***";
    char *banner = formatted("%.*s", (int)length, line);
    const char *number = after_prefix(banner, bisect_lead);
    const char *after = after_prefix(banner, "*** IR Dump After ");
    if (number) {
        reader->number = (unsigned)strtoul(number, NULL, 10);
    } else if (has_suffix(banner, invalidated)) {
        set_pass(&reader->unprinted, after_prefix(banner, "*** IR Pass "));
    } else if (after && has_suffix(banner, dump_end) && !has_suffix(banner, " no change ***")) {
        reader->in_dump = true;
        set_pass(&reader->pass, after);
    } else if (after_prefix(banner, "*** IR Dump Before ") ||
               after_prefix(banner, "*** IR Dump At Start")) {
        reader->started = reader->in_dump = true;
        set_pass(&reader->pass, reader->unprinted);
        set_pass(&reader->unprinted, NULL);
    }
    free(banner);
}

/* Leaves in the stream only what has come since the last banner. */
static void follow(void *self, Buffer *stream)
{
    DumpReader *reader = self;
    const char *taken = stream->bytes, *line = taken + reader->scanned;
    for (const char *end; (end = memchr(line, '\n', stream->size - (size_t)(line - stream->bytes)));
         line = end + 1) {
        if (!after_prefix(line, banner_lead) && !after_prefix(line, bisect_lead))
            continue;
        if (reader->in_dump)
            take_dump(reader, reader->pass ? reader->pass : no_pass, taken, (size_t)(line - taken));
        reader->in_dump = false;
        take_banner(reader, line, (size_t)(end - line));
        taken = end + 1;
    }
    reader->scanned = (size_t)(line - taken);
    if (taken != stream->bytes) {
        stream->size -= (size_t)(taken - stream->bytes);
        memmove(stream->bytes, taken, stream->size + 1);
    }
    if (reader->listener->idle)
        reader->listener->idle(reader->listener->self);
}

Pipeline opt_pipeline(const Options *options, const Optimizer *optimizer, const char *passes_option,
                      const Buffer *module)
{
    Pipeline pipeline = {.input = module, .plugin = optimizer->plugin};
    strings_add(&pipeline.command, optimizer->program);
    strings_add(&pipeline.command, passes_option);
    for (size_t i = 0; i < options->opt_arguments.count; i++)
        strings_add(&pipeline.command, options->opt_arguments.items[i]);
    return pipeline;
}

static void add_llvm_option(Strings *command, const Pipeline *pipeline, const char *option)
{
    if (pipeline->is_compiler)
        strings_add(command, "-mllvm");
    strings_add(command, option);
}

/* A compiler is not asked for the numbers of passes, as they would be of no use with opt. */
static Strings basic_command(const Pipeline *pipeline)
{
    Strings command = {0};
    for (size_t i = 0; i < pipeline->command.count; i++)
        strings_add(&command, pipeline->command.items[i]);
    if (!pipeline->is_compiler) {
        strings_add(&command, pipeline->ends_in_output ? "-S" : "-disable-output");
        strings_add(&command, "-opt-bisect-limit=-1");
    }
    return command;
}

static Output run_with_dumps(const Options *options, const Pipeline *pipeline, const char *plugin,
                             DumpReader *reader)
{
    Strings command = basic_command(pipeline);
    char *load = formatted(pipeline->is_compiler ? "-fpass-plugin=%s" : "-load-pass-plugin=%s",
                           plugin ? plugin : "");
    if (plugin) {
        strings_add(&command, load);
    } else {
        add_llvm_option(&command, pipeline, "-print-changed");
        add_llvm_option(&command, pipeline, "-print-before-changed");
        add_llvm_option(&command, pipeline, "-print-module-scope");
    }
    Output output = run_watched(&(Program){command.items, pipeline->input, options->opt_timeout,
                                           options->memory, follow, .self = reader,
                                           .limit_is_on_silence = true});
    free(load);
    free(command.items);
    return output;
}

/* What the program said in the end may follow a dump that it did not finish. */
static char *complaint_of(const Pipeline *pipeline, const DumpReader *reader, Output output)
{
    if (reader->in_dump) {
        char *said = strstr(output.err.bytes, "LLVM ERROR");
        output.err.bytes = said ? said : strchr(output.err.bytes, '\0');
    }
    return output_complaint(pipeline->command.items[0], &output);
}

char *follow_pipeline(const Options *options, const Pipeline *pipeline,
                      const StepListener *listener)
{
    DumpReader reader = {listener, .history = selcheck_history_new()};
    Output output = run_with_dumps(options, pipeline, pipeline->plugin, &reader);
    /* A build with assertions, or without plugins, refuses it. */
    if (pipeline->plugin && !reader.started && (output.exited || !output.failure)) {
        output_free(&output);
        reader.scanned = 0;
        output = run_with_dumps(options, pipeline, NULL, &reader);
    }
    char *failure = NULL;
    if (output.failure)
        failure = complaint_of(pipeline, &reader, output);
    else if (!reader.started)
        failure =
            formatted("%s does not print the IR between its passes", pipeline->command.items[0]);
    if (!failure && reader.in_dump)
        take_dump(&reader, reader.pass ? reader.pass : no_pass, output.err.bytes, output.err.size);
    reader.number = 0;
    if (!failure && pipeline->ends_in_output)
        take_dump(&reader, reader.unprinted ? reader.unprinted : no_pass, output.out.bytes,
                  output.out.size);
    if (!failure && pipeline->ends_in_output && listener->end)
        listener->end(listener->self, output.out.bytes);
    output_free(&output);
    selcheck_history_free(reader.history);
    free(reader.pass);
    free(reader.unprinted);
    return failure;
}

unsigned count_passes(const Options *options, const Pipeline *pipeline)
{
    if (pipeline->is_compiler)
        return 0;
    Strings command = basic_command(pipeline);
    DumpReader reader = {.listener = &(StepListener){0}, .history = selcheck_history_new()};
    Output output = run_watched(&(Program){command.items, pipeline->input, options->opt_timeout,
                                           options->memory, follow, .self = &reader});
    output_free(&output);
    selcheck_history_free(reader.history);
    free(command.items);
    return reader.number;
}
