#include "cli/options.h"

#include <ctype.h>
#include <getopt.h>
#include <sched.h>
#include <stdlib.h>

static const struct {
    const char *name, *operands, *help;
    size_t least, most;
} commands[] = {
    [COMMAND_CHECK] = {"", "BEFORE AFTER", "check two modules, or two directories of them", 1, 2},
    [COMMAND_RULES] = {"rules", "PATH...", "check .opt rules and @src/@tgt proofs", 1, -1},
    [COMMAND_TESTS] = {"tests", "PATH...", "check LLVM tests against their CHECK lines", 1, -1},
    [COMMAND_OPT] = {"opt", "--passes=P FILE...", "run an optimizer, and check what it did", 1, -1},
    [COMMAND_CC] = {"cc", "-- COMPILER ARG...", "compile with clang, and check each step", 1, -1},
    [COMMAND_GATE] = {"gate", "--base=REV [PATH...]", "check what changed in a git checkout", 0,
                      -1},
    [COMMAND_MERGE] = {"merge", "REPORT...", "join JSON reports, or change their format", 1, -1},
    [COMMAND_GENERALIZE] = {"generalize", "FILE", "turn a proof into a general, proved rule", 1, 1},
    [COMMAND_RUN] = {"run", "FILE [ARG...]", "run a function in the interpreter", 1, -1},
    [COMMAND_SERVE] = {"serve", "", "serve a page that checks what is pasted", 0, 0},
};

enum {
    FOR_CHECK = 1 << COMMAND_CHECK,
    FOR_RULES = 1 << COMMAND_RULES,
    FOR_OPT = 1 << COMMAND_OPT,
    FOR_CC = 1 << COMMAND_CC,
    FOR_STEPS = FOR_OPT | FOR_CC,
    FOR_GATE = 1 << COMMAND_GATE,
    FOR_RUN = 1 << COMMAND_RUN,
    FOR_GENERALIZE = 1 << COMMAND_GENERALIZE,
    FOR_SERVE = 1 << COMMAND_SERVE,
    FOR_RUN_LINES = 1 << COMMAND_TESTS | FOR_GATE,
    FOR_CHECKS = FOR_CHECK | FOR_RULES | 1 << COMMAND_TESTS | FOR_STEPS | FOR_GATE,
    FOR_REPORTS = FOR_CHECKS | 1 << COMMAND_MERGE,
    FOR_ALL = FOR_REPORTS | FOR_RUN | FOR_GENERALIZE,

    ON_REQUEST = 1 << 16, /* the page may choose it: it names no file, and lifts no limit */
    INCIDENTAL = 1 << 17, /* it does not bear on what is found */
};

typedef struct Option Option;
/* Stores the value in the option's field. Returns NULL, or what was expected instead. */
typedef const char *Setter(const Option *option, Options *options, void *field, const char *value);

struct Option {
    const char *name;
    const char *value; /* what the help calls it; NULL for a flag */
    Setter *set;
    size_t field;
    unsigned commands;
    const char *help;
    const char *choices; /* separated by ", " */
};

/* LLVM's tools take --flag=false, so alive-tv's users may type it. */
static const char *set_flag(const Option *option, Options *options, void *field, const char *value)
{
    (void)option, (void)options;
    bool on = !value || !strcmp(value, "true") || !strcmp(value, "1");
    *(bool *)field = on;
    return on || !strcmp(value, "false") || !strcmp(value, "0") ? NULL : "no value, true or false";
}

static bool is_choice(const Option *option, const char *word)
{
    for (const char *at = option->choices; *at; at += strspn(at, ", ")) {
        size_t length = strcspn(at, ",");
        if (length == strlen(word) && !strncmp(at, word, length))
            return true;
        at += length;
    }
    return false;
}

static const char *set_text(const Option *option, Options *options, void *field, const char *value)
{
    (void)options;
    *(const char **)field = value;
    if (option->choices && !is_choice(option, value))
        return formatted("one of %s", option->choices);
    return *value ? NULL : "a value";
}

static const char *set_name(const Option *option, Options *options, void *field, const char *value)
{
    return set_text(option, options, field, value + (*value == '@'));
}

static const char *add_text(const Option *option, Options *options, void *field, const char *value)
{
    strings_add(field, value);
    return set_text(option, options, &value, value);
}

static const char *add_list(const Option *option, Options *options, void *field, const char *value)
{
    const char *expected = NULL;
    for (char *rest = formatted("%s", value); rest && !expected;)
        expected = add_text(option, options, field, strsep(&rest, ","));
    return expected;
}

/* Returns what follows the number, or NULL if there is none in range. */
static const char *read_count(const char *text, unsigned least, unsigned *count)
{
    enum { MOST = 1000000 };
    char *end;
    unsigned long number = strtoul(text, &end, 10);
    *count = number;
    return isdigit((unsigned char)*text) && number >= least && number <= MOST ? end : NULL;
}

static const char *set_count(const Option *option, Options *options, void *field, const char *value)
{
    (void)option, (void)options;
    const char *end = read_count(value, 1, field);
    return end && !*end ? NULL : "a whole number from 1 to 1000000";
}

/* To alive-tv, 0 is the default, as it is here. */
static const char *set_bound(const Option *option, Options *options, void *field, const char *value)
{
    (void)option, (void)options;
    const char *end = read_count(value, 0, field);
    return end && !*end ? NULL : "a whole number up to 1000000";
}

static const char *set_bounds(const Option *option, Options *options, void *field,
                              const char *value)
{
    const char *expected = set_count(option, options, field, value);
    options->target_unroll = options->source_unroll;
    return expected;
}

static const char *set_time(const Option *option, Options *options, void *field, const char *value)
{
    (void)options;
    char *end;
    double number = strtod(value, &end);
    *(double *)field = strcmp(option->value, "MS") ? number : number / 1000;
    return !*end && number > 0 && number <= 1e9 ? NULL : "a number above 0";
}

static const char *set_shard(const Option *option, Options *options, void *field, const char *value)
{
    (void)option, (void)options;
    Shard *shard = field;
    const char *end = read_count(value, 1, &shard->index);
    end = end && *end == '/' ? read_count(end + 1, shard->index, &shard->count) : NULL;
    return end && !*end ? NULL : "I/N, with I from 1 to N";
}

#define FIELD(name) offsetof(Options, name)

/* A row with no name is a heading of the help. */
static const Option table[] = {
    {.help = "What to check"},
    {"func", "NAME", add_text, FIELD(functions), FOR_CHECKS | FOR_RUN | FOR_GENERALIZE | ON_REQUEST,
     "only this function or rule; may be repeated", NULL},
    {"bidirectional", NULL, set_flag, FIELD(bidirectional), FOR_CHECKS | ON_REQUEST,
     "check equivalence: refinement both ways", NULL},
    {"widths", "LIST", set_text, FIELD(widths), FOR_CHECK | FOR_RULES | FOR_GATE | ON_REQUEST,
     "the types for rules and proofs, as in 1-8,32,half,v4 or all", NULL},
    {"llvm", "N", set_count, FIELD(llvm),
     FOR_CHECKS | FOR_RUN | FOR_GENERALIZE | FOR_SERVE | ON_REQUEST,
     "the release whose rules hold (default: that of the optimizer, the checkout or the module, or "
     "else 22)",
     NULL},
    {"unroll", "N", set_bounds, FIELD(source_unroll), FOR_CHECKS | ON_REQUEST,
     "times round each loop in a bounded check", NULL},
    {"profile", "MODE", set_text, FIELD(profile), FOR_REPORTS | FOR_SERVE,
     "what wrong or dropped branch weights do (default warn)", "off, warn, error"},
    {"strict", NULL, set_flag, FIELD(strict),
     FOR_CHECKS | FOR_RUN | FOR_GENERALIZE | FOR_SERVE | ON_REQUEST,
     "refuse IR that lacks declarations or metadata, as gate always does", NULL},
    {"shard", "I/N", set_shard, FIELD(shard), FOR_CHECKS, "only the I-th of N parts, from 1", NULL},

    {.help = "How to check"},
    {"timeout", "SECONDS", set_time, FIELD(timeout),
     FOR_CHECKS | FOR_RUN | FOR_GENERALIZE | FOR_SERVE,
     "for the whole of one rewrite (default 10, and 30 for generalize)", NULL},
    {"memory", "MB", set_count, FIELD(memory), FOR_CHECKS | FOR_RUN | FOR_GENERALIZE | FOR_SERVE,
     "for each worker (default 4096)", NULL},
    {"jobs", "N", set_count, FIELD(jobs), FOR_CHECKS | FOR_SERVE | INCIDENTAL,
     "worker processes (default: the CPUs available)", NULL},
    {"solver", "NAME", set_text, FIELD(solver), FOR_CHECKS | FOR_GENERALIZE | FOR_SERVE,
     "with z3, no shortcut is taken (default auto)", "auto, z3"},
    {"cache", "DIR", set_text, FIELD(cache), FOR_CHECKS | INCIDENTAL,
     "keep proofs here, and reuse them", NULL},

    {.help = "What fails the run"},
    {"allow", "LIST", add_list, FIELD(allow), FOR_REPORTS | FOR_SERVE,
     "report these, but let them pass",
     "bounded, unknown, unsupported, vacuous, undef-only, preexisting"},
    {"baseline", "FILE", set_text, FIELD(baseline), FOR_REPORTS,
     "let the failures that this file lists pass", NULL},
    {"write-baseline", NULL, set_flag, FIELD(write_baseline), FOR_REPORTS | INCIDENTAL,
     "bring that file up to date with this run", NULL},

    {.help = "Explanations"},
    {"repair", NULL, set_flag, FIELD(repair), FOR_CHECKS | ON_REQUEST,
     "look for repairs of invalid rewrites (by default, in one input of at most 100)", NULL},
    {"no-repair", NULL, set_flag, FIELD(no_repair), FOR_CHECKS, "do not", NULL},
    {"print-repaired", NULL, set_flag, FIELD(print_repaired), FOR_REPORTS,
     "print each repaired pair as IR", NULL},
    {"advice", NULL, set_flag, FIELD(advice), FOR_CHECKS | ON_REQUEST,
     "say how a valid rewrite could be more general", NULL},
    {"repair-timeout", "SECONDS", set_time, FIELD(repair_timeout), FOR_CHECKS | FOR_SERVE,
     "for the repairs or advice of one rewrite (default 2)", NULL},
    {"emit-ll", "DIR", set_text, FIELD(emit_ll), FOR_CHECKS | INCIDENTAL,
     "write each invalid pair, and each rule at one typing, as IR", NULL},
    {"emit-smt", "DIR", set_text, FIELD(emit_smt), FOR_CHECKS | INCIDENTAL,
     "write each obligation as SMT-LIB", NULL},
    {"emit-cpp", "FILE", set_text, FIELD(emit_cpp), FOR_RULES | INCIDENTAL,
     "write the valid rules as C++, which also builds as a plugin for opt", NULL},
    {"emit-tests", "FILE", set_text, FIELD(emit_tests), FOR_RULES | INCIDENTAL,
     "write regression tests for the valid rules", NULL},

    {.help = "Output"},
    {"format", "NAME", set_text, FIELD(format), FOR_ALL | INCIDENTAL,
     "of the report (default text)", "text, json, junit, sarif, github, markdown, html"},
    {"output", "FILE", set_text, FIELD(output), FOR_ALL | INCIDENTAL, "write the report here",
     NULL},
    {"color", "WHEN", set_text, FIELD(colour), FOR_ALL | FOR_SERVE | INCIDENTAL,
     "auto honours NO_COLOR", "auto, always, never"},
    {"quiet", NULL, set_flag, FIELD(quiet), FOR_ALL | FOR_SERVE | INCIDENTAL,
     "print only what fails the run", NULL},
    {"verbose", NULL, set_flag, FIELD(verbose), FOR_ALL | INCIDENTAL,
     "print every result, with method and time", NULL},
    {"help", NULL, set_flag, FIELD(help), FOR_ALL | FOR_SERVE, "print this help", NULL},
    {"version", NULL, set_flag, FIELD(version), FOR_ALL | FOR_SERVE, "print the version", NULL},

    {.help = "For opt, cc, tests and gate"},
    {"passes", "P", set_text, FIELD(passes), FOR_OPT, "the pipeline, as opt takes it", NULL},
    {"each-pass", NULL, set_flag, FIELD(each_pass), FOR_OPT,
     "one result for each pass that changes a function", NULL},
    {"opt", "BIN", set_text, FIELD(opt), FOR_OPT | FOR_RUN_LINES,
     "the optimizer (default: the newest on PATH); given one, tests and gate run the RUN lines",
     NULL},
    {"opt-arg", "ARG", add_text, FIELD(opt_arguments), FOR_OPT | FOR_RUN_LINES,
     "one more argument for it; may be repeated", NULL},
    {"opt-timeout", "SECONDS", set_time, FIELD(opt_timeout), FOR_STEPS | FOR_RUN_LINES,
     "for one run of it, or one pass where steps are checked (default 60)", NULL},
    {"file-timeout", "SECONDS", set_time, FIELD(file_timeout), FOR_STEPS,
     "for all the steps of a file (default: none; for cc with no --timeout, 16 compile times)",
     NULL},
    {"base-opt", "BIN", set_text, FIELD(base_opt), FOR_OPT,
     "check only what the optimizer does differently from this one", NULL},
    {"no-reduce", NULL, set_flag, FIELD(no_reduce), FOR_STEPS,
     "save a wrong step as it is, and do not cut it down", NULL},
    {"reduce-timeout", "SECONDS", set_time, FIELD(reduce_timeout), FOR_STEPS,
     "for cutting down one wrong step (default 20)", NULL},
    {"plugin", "FILE", set_text, FIELD(plugin), FOR_STEPS,
     "the plugin that prints steps, built for this optimizer; or none", NULL},
    {"reports", "DIR", set_text, FIELD(reports), FOR_CC,
     "leave a JSON report for each file there, and end as the compiler does", NULL},
    {"base", "REV", set_text, FIELD(base), FOR_GATE, "compare with the merge base of REV and HEAD",
     NULL},

    {.help = "For serve"},
    {"listen", "HOST:PORT", set_text, FIELD(listen), FOR_SERVE | INCIDENTAL,
     "the address (default 127.0.0.1:7356); port 0 takes a free one", NULL},
    {"server-name", "NAME", add_text, FIELD(server_names), FOR_SERVE | INCIDENTAL,
     "one more host name to answer to; may be repeated", NULL},

    {.help = "As in alive-tv, with one dash or two"},
    {"src-fn", "NAME", set_name, FIELD(source_function), FOR_CHECK | FOR_GENERALIZE | ON_REQUEST,
     "the one source function (default src)", NULL},
    {"tgt-fn", "NAME", set_name, FIELD(target_function), FOR_CHECK | FOR_GENERALIZE | ON_REQUEST,
     "the one target function (default tgt)", NULL},
    {"smt-to", "MS", set_time, FIELD(timeout), FOR_CHECKS | FOR_GENERALIZE,
     "the time-out, in milliseconds", NULL},
    {"disable-undef-input", NULL, set_flag, FIELD(no_undef_input),
     FOR_CHECKS | FOR_GENERALIZE | ON_REQUEST, "assume that no argument is undef", NULL},
    {"disable-poison-input", NULL, set_flag, FIELD(no_poison_input),
     FOR_CHECKS | FOR_GENERALIZE | ON_REQUEST, "assume that no argument is poison", NULL},
    {"src-unroll", "N", set_bound, FIELD(source_unroll), FOR_CHECKS | ON_REQUEST,
     "unroll only the source", NULL},
    {"tgt-unroll", "N", set_bound, FIELD(target_unroll), FOR_CHECKS | ON_REQUEST,
     "unroll only the target", NULL},
};

static void print_usage(Page *page, const char *command, const char *operands, const char *help)
{
    enum { HELP_COLUMN = 38 };
    page_printf(page, INK_PLAIN, "  selcheck %s%s%s  ", command, *command && *operands ? " " : "",
                operands);
    page_move_to(page, HELP_COLUMN);
    page_wrap(page, INK_PLAIN, HELP_COLUMN, help);
    page_end_line(page);
}

static void print_option(Page *page, const Option *option)
{
    enum { HELP_COLUMN = 28 };
    page_printf(page, INK_PLAIN, "  --%s%s%s  ", option->name, option->value ? "=" : "",
                option->value ? option->value : "");
    page_move_to(page, HELP_COLUMN);
    page_wrap(page, INK_PLAIN, HELP_COLUMN, option->help);
    if (option->choices) {
        char *choices = formatted(" [%s]", option->choices);
        page_wrap(page, INK_PLAIN, HELP_COLUMN, choices);
        free(choices);
    }
    page_end_line(page);
}

static void print_heading(Page *page, const char *heading)
{
    page_gap(page);
    page_printf(page, INK_BOLD, "%s:", heading);
    page_end_line(page);
}

void print_help(Page *page)
{
    page_put(page, INK_PLAIN,
             "selcheck proves or refutes that an LLVM IR rewrite is a refinement.");
    page_end_line(page);
    print_heading(page, "Usage");
    print_usage(page, "", "FILE", "check each @srcX against @tgtX");
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        print_usage(page, commands[i].name, commands[i].operands, commands[i].help);
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (table[i].name)
            print_option(page, &table[i]);
        else
            print_heading(page, table[i].help);
    }
    print_heading(page, "Exit status");
    fputs("  0  everything is valid\n"
          "  1  a rewrite is invalid\n"
          "  2  an error of usage or input, or nothing to check\n"
          "  3  a rewrite is bounded, unknown, unsupported or vacuous\n",
          page->out);
}

static void add_operand(Options *options, const char *operand)
{
    for (size_t i = 1; i < COUNT_OF(commands); i++) {
        if (!options->command && !options->operands.count && !strcmp(operand, commands[i].name)) {
            options->command = i;
            return;
        }
    }
    strings_add(&options->operands, operand);
}

static bool is_negative_number(const char *argument)
{
    char *end;
    return *argument == '-' && (strtod(argument, &end), end != argument);
}

static const char *read_arguments(Options *options, int count, char **arguments, bool *given)
{
    enum { OPERAND = 1, FIRST_ROW = 256 };
    struct option known[COUNT_OF(table) + 1] = {0}, *next = known;
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (table[i].name)
            *next++ = (struct option){table[i].name,
                                      table[i].value ? required_argument : optional_argument, NULL,
                                      FIRST_ROW + i};
    for (;;) {
        while (options->command == COMMAND_RUN && optind < count &&
               is_negative_number(arguments[optind]))
            add_operand(options, arguments[optind++]);
        int found = getopt_long_only(count, arguments, "-:", known, NULL);
        if (found < 0)
            break;
        if (found == OPERAND) {
            add_operand(options, optarg);
            /* All that follows the compiler's name is the compiler's. */
            if (options->command == COMMAND_CC && options->operands.count)
                break;
            continue;
        }
        if (found < FIRST_ROW)
            return formatted(found == ':' ? "%s needs a value" : "%s is not an option",
                             arguments[optind - 1]);
        const Option *option = &table[found - FIRST_ROW];
        given[found - FIRST_ROW] = true;
        const char *expected =
            option->set(option, options, (char *)options + option->field, optarg);
        if (expected)
            return formatted("--%s takes %s, not \"%s\"", option->name, expected, optarg);
        if (!(option->commands & INCIDENTAL))
            strings_add(&options->given, formatted("--%s%s%s", option->name, optarg ? "=" : "",
                                                   optarg ? optarg : ""));
    }
    while (optind < count)
        strings_add(&options->operands, arguments[optind++]);
    return NULL;
}

static char *check_widths(const Options *options)
{
    if (options->command == COMMAND_CHECK && options->operands.count == 2)
        return formatted("--widths needs a proof in one file, with @src and @tgt");
    selcheck_context *context = selcheck_context_new();
    const char *cause = selcheck_set_widths(context, options->widths);
    char *error = cause ? formatted("--widths: %s", cause) : NULL;
    selcheck_context_free(context);
    return error;
}

static const char *check_together(const Options *options, const bool *given)
{
    Command command = options->command;
    for (size_t i = 0; i < COUNT_OF(table); i++)
        if (given[i] && !(table[i].commands >> command & 1))
            return formatted("--%s does not apply to selcheck %s", table[i].name,
                             command ? commands[command].name : commands[command].operands);
    if (options->operands.count < commands[command].least)
        return "no input is given";
    if (command == COMMAND_SERVE && options->operands.count)
        return "serve takes no file: paste it into the page";
    if (command == COMMAND_GENERALIZE && options->operands.count > 1)
        return "generalize takes one file";
    if (options->operands.count > commands[command].most)
        return "give one file with @src and @tgt, or a before and an after; `selcheck rules` takes "
               "many files of proofs";
    if (command == COMMAND_OPT && !options->passes)
        return "opt needs --passes=P, as in --passes=instcombine";
    if (command == COMMAND_OPT && options->file_timeout > 0 && !options->each_pass)
        return "--file-timeout needs --each-pass";
    if (options->reports && (options->output || strcmp(options->format, "text") != 0))
        return "--reports writes JSON: give --format and --output to merge";
    if (command == COMMAND_GATE && !options->base)
        return "gate needs --base=REV, as in --base=origin/main";
    if (command == COMMAND_RUN && options->functions.count > 1)
        return "run takes one --func";
    if ((command == COMMAND_RUN || command == COMMAND_GENERALIZE) &&
        strcmp(options->format, "text") != 0 && strcmp(options->format, "json") != 0)
        return formatted("%s prints only text or json", commands[command].name);
    if ((options->emit_cpp || options->emit_tests) &&
        (options->no_undef_input || options->no_poison_input))
        return "an optimizer meets undef and poison, so rules that are emitted have to be proved "
               "with them";
    if (options->write_baseline && !options->baseline)
        return "--write-baseline needs --baseline=FILE";
    if (options->write_baseline && options->shard.count)
        return "a shard sees only some failures: give --write-baseline to merge";
    return options->widths ? check_widths(options) : NULL;
}

/* A parallel make already runs a launcher on each CPU. */
static unsigned default_jobs(Command command)
{
    const char *make_flags = getenv("MAKEFLAGS");
    if (command == COMMAND_CC && make_flags && strstr(make_flags, "--jobserver"))
        return 1;
    cpu_set_t cpus;
    return sched_getaffinity(0, sizeof cpus, &cpus) ? CPU_SETSIZE : CPU_COUNT(&cpus);
}

const char *options_parse(Options *options, int count, char **arguments)
{
    *options = (Options){
        .repair_timeout = 2,
        .reduce_timeout = 20,
        .opt_timeout = 60,
        .memory = 4096,
        .solver = "auto",
        .profile = "warn",
        .format = "text",
        .colour = "auto",
    };
    bool given[COUNT_OF(table)] = {0};
    const char *error = read_arguments(options, count, arguments, given);
    if (!options->jobs)
        options->jobs = default_jobs(options->command);
    options->has_default_timeout = options->timeout == 0;
    options->generalize_timeout = options->has_default_timeout ? 30 : options->timeout;
    if (options->has_default_timeout)
        options->timeout =
            options->command == COMMAND_GENERALIZE ? options->generalize_timeout : 10;
    return error || options->help || options->version ? error : check_together(options, given);
}

char *options_take_requested(Options *options, const char *argument)
{
    size_t dashes = strspn(argument, "-"), length = strcspn(argument + dashes, "=");
    const char *name = argument + dashes, *value = name[length] ? name + length + 1 : NULL;
    const Option *option = table;
    while (option < table + COUNT_OF(table) &&
           !(option->name && !strncmp(option->name, name, length) && !option->name[length]))
        option++;
    if (option == table + COUNT_OF(table) || !dashes || dashes > 2)
        return formatted("%s is not an option", argument);
    if (!(option->commands & ON_REQUEST))
        return formatted("--%s cannot be chosen from the page", option->name);
    if (!(option->commands >> options->command & 1))
        return formatted("--%s does not apply to this kind of input", option->name);
    if (option->value && !value)
        return formatted("--%s needs a value, as in --%s=%s", name, name, option->value);
    const char *expected = option->set(option, options, (char *)options + option->field, value);
    if (expected)
        return formatted("--%s takes %s, not \"%s\"", option->name, expected, value);
    strings_add(&options->given, argument);
    char *error = options->widths ? check_widths(options) : NULL;
    if (error)
        options->widths = NULL;
    return error;
}

const char *command_name(Command command)
{
    return commands[command].name;
}

selcheck_context *options_context(const Options *options)
{
    selcheck_context *context = selcheck_context_new();
    selcheck_set_option(context, SELCHECK_Z3_ONLY, !strcmp(options->solver, "z3"));
    selcheck_set_option(context, SELCHECK_NO_UNDEF_INPUT, options->no_undef_input);
    selcheck_set_option(context, SELCHECK_NO_POISON_INPUT, options->no_poison_input);
    selcheck_set_option(context, SELCHECK_BIDIRECTIONAL, options->bidirectional);
    selcheck_set_option(context, SELCHECK_IGNORE_PROFILE, !strcmp(options->profile, "off"));
    selcheck_set_option(context, SELCHECK_ALLOW_FRAGMENTS,
                        !options->strict && options->command != COMMAND_GATE);
    selcheck_set_timeout(context, options->timeout);
    selcheck_set_llvm(context, options->llvm);
    selcheck_set_unroll(context, options->source_unroll, options->target_unroll);
    if (options->widths)
        selcheck_set_widths(context, options->widths);
    return context;
}
