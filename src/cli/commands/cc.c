#include "cli/commands/cc.h"

#include "cli/commands/each_pass.h"
#include "cli/inputs/compiler.h"
#include "cli/inputs/optimizers.h"
#include "cli/os/keeper.h"
#include "cli/os/pool.h"

#include <errno.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void complain(Publisher *publisher, const char *file, const char *message)
{
    json_t *note = note_fatal(file, message);
    print_note(&publisher->err, note);
    json_decref(note);
}

/* Both runs need the source, so standard input is kept, and replaced by a copy. */
static const char *keep_standard_input(Buffer *source)
{
    const char *cause = read_file("-", source);
    int copy = cause ? -1 : memfd_create("source", 0);
    if (copy < 0)
        return cause ? cause : strerror(errno);
    cause = write_all(copy, source->bytes, source->size);
    lseek(copy, 0, SEEK_SET);
    dup2(copy, STDIN_FILENO);
    close(copy);
    return cause;
}

/* A death by a signal is given as a shell gives it. */
static int compile(Publisher *publisher, const Strings *command)
{
    enum { SIGNALLED = 128 };
    pid_t compiler = fork_dependent();
    if (!compiler) {
        signal(SIGPIPE, SIG_DFL);
        signal(SIGXFSZ, SIG_DFL);
        execvp(command->items[0], (char *const *)command->items);
        complain(publisher, command->items[0], strerror(errno));
        _exit(EXIT_CANNOT_RUN);
    }
    int status;
    if (compiler < 0 || TEMP_FAILURE_RETRY(waitpid(compiler, &status, 0)) < 0)
        return EXIT_CANNOT_RUN;
    return WIFSIGNALED(status) ? SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
}

/* Some objects are only stations on the way to the linker, and have a new name each time. */
static char *report_path(const Options *options, const Compilation *compilation)
{
    enum { LONGEST_STEM = 160 };
    char *directory = getcwd(NULL, 0);
    unsigned long long hash =
        hash_text(hash_text(0, directory ? directory : ""), compilation->source);
    if (!access(compilation->output, F_OK))
        hash = hash_text(hash, compilation->output);
    free(directory);
    return formatted("%s/%.*s-%016llx.json", options->reports, LONGEST_STEM,
                     strcmp(compilation->source, "-") ? base_name(compilation->source) : "stdin",
                     hash);
}

static InputList inputs_of(const Options *options, const Optimizer *compiler,
                           const Compilation *compilations, size_t count, const Buffer *piped)
{
    InputList inputs = {0};
    for (size_t i = 0; i < count; i++) {
        bool is_piped = !strcmp(compilations[i].source, "-");
        inputs_add(&inputs, (Input){INPUT_OPTIMIZED,
                                    {is_piped ? "<stdin>" : compilations[i].source,
                                     is_piped ? *piped : (Buffer){0}},
                                    .release = options->llvm ? options->llvm : compiler->release,
                                    .compiler = compilations[i].command.items});
    }
    return inputs;
}

/* The compiler stands in for the optimizer, and the opt beside it cuts wrong steps down. */
static ExitStatus check_compilations(Options options, const CompilerPlan *plan, size_t first,
                                     size_t count, const Buffer *piped)
{
    char *directory = directory_of(plan->items[first].command.items[0]);
    char *opt = join_path(directory, "opt");
    options.optimizer =
        optimizer_of_version(&options, access(opt, X_OK) ? NULL : opt, plan->version);
    InputList inputs = inputs_of(&options, &options.optimizer, plan->items + first, count, piped);
    Publisher publisher = publisher_new(&options);
    if (publisher_prepare(&publisher))
        check_each_pass(&options, &inputs, &publisher);
    free(opt);
    free(directory);
    return publisher_finish(&publisher);
}

/* A few steps of most files would use up any time-out, so by default the build sets the pace. With
 * the compiler's own run and the last check's overrun, it takes about 20 times as long. */
static double default_file_timeout(double compile_seconds)
{
    const double compile_times = 16, least = 1;
    return fmax(least, compile_times * compile_seconds);
}

int launch_compiler(Publisher *publisher)
{
    Options options = *publisher->options;
    CompilerPlan plan = plan_compilation(&options, &options.operands);
    Buffer piped = {0};
    for (size_t i = 0; i < plan.count && !piped.bytes; i++) {
        const char *cause = strcmp(plan.items[i].source, "-") ? NULL : keep_standard_input(&piped);
        if (cause) {
            complain(publisher, "<stdin>", cause);
            return STATUS_ERROR;
        }
    }
    double began = seconds_now();
    int status = compile(publisher, &options.operands);
    if (!status && !plan.version && strings_have(&options.operands, "-c"))
        fprintf(stderr, "selcheck: warning: this compiler is not clang: nothing is checked\n");
    if (status || !plan.count)
        return status;
    if (options.has_default_timeout && options.file_timeout == 0)
        options.file_timeout = default_file_timeout((seconds_now() - began) / (double)plan.count);
    if (!options.reports)
        return check_compilations(options, &plan, 0, plan.count, &piped) == STATUS_INVALID;
    const char *cause = make_directory(options.reports);
    if (cause)
        complain(publisher, options.reports, cause);
    for (size_t i = 0; i < plan.count && !cause; i++) {
        options.format = "json";
        options.output = report_path(&options, &plan.items[i]);
        check_compilations(options, &plan, i, 1, &piped);
    }
    return cause ? STATUS_ERROR : 0;
}
