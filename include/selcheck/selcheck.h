/* libselcheck proves or refutes that an LLVM IR rewrite is a refinement.
 *
 * A context holds options and solvers. Reading text with it gives a batch of rewrites, and
 * checking one of those gives a result. Free them in the opposite order.
 *
 * The library has no global state, and never prints or forks. A context, with its batches and
 * results, serves one thread at a time; separate contexts may run in separate threads. A string
 * that a function returns belongs to the handle that it came from, unless stated otherwise.
 * Running out of memory aborts, and a solver can overrun its time: a program that must survive
 * either runs its checks in a process of their own. */
#ifndef SELCHECK_SELCHECK_H
#define SELCHECK_SELCHECK_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct selcheck_context selcheck_context;
typedef struct selcheck_batch selcheck_batch;
typedef struct selcheck_result selcheck_result;

/* Contexts */

typedef enum selcheck_option {
    SELCHECK_Z3_ONLY,         /* no shortcut: every obligation goes to Z3 */
    SELCHECK_NO_UNDEF_INPUT,  /* assume that no argument is undef */
    SELCHECK_NO_POISON_INPUT, /* assume that no argument is poison */
    SELCHECK_BIDIRECTIONAL,   /* the source must also refine the target */
    SELCHECK_IGNORE_PROFILE,  /* do not compare branch weights */
    SELCHECK_ALLOW_FRAGMENTS, /* read IR that lacks declarations or metadata, with a note */
} selcheck_option;

/* Is given an obligation as an SMT-LIB script, which is satisfiable if the obligation fails. */
typedef void selcheck_smt_handler(void *data, const char *obligation, const char *script);

/* Every option is off, and the time-out is 10 seconds. */
selcheck_context *selcheck_context_new(void);
void selcheck_context_free(selcheck_context *context);

void selcheck_set_option(selcheck_context *context, selcheck_option option, bool on);
/* For the whole of one rewrite. */
void selcheck_set_timeout(selcheck_context *context, double seconds);
/* The times round each loop that a bounded check covers; 0 for the default. */
void selcheck_set_unroll(selcheck_context *context, unsigned source, unsigned target);
/* The release of LLVM whose rules hold, as in 23. With 0, the default, it is the one that an input
 * shows, or else 22. */
void selcheck_set_llvm(selcheck_context *context, unsigned release);
/* The types at which rules and proofs are checked, such as "1-8,32,half,v4".
 * Returns NULL, or what is wrong with the list. */
const char *selcheck_set_widths(selcheck_context *context, const char *list);
void selcheck_set_smt_handler(selcheck_context *context, selcheck_smt_handler *handler, void *data);

/* The release, as in "0.1.0". */
const char *selcheck_version(void);
/* The latest release of LLVM whose IR it reads. */
unsigned selcheck_newest_llvm(void);
/* Names the solvers and their versions. */
const char *selcheck_solver_version(selcheck_context *context);
/* All that a proof depends on besides the rewrite: the options, the solvers and the library's own
 * sources. It lasts until the next call. */
const char *selcheck_context_key(selcheck_context *context);

/* Batches */

/* The contents of a file. Nothing refers to it once it has been read. */
typedef struct selcheck_text {
    const char *file; /* for messages */
    const char *bytes;
    size_t size;
} selcheck_text;

/* Reading always gives a batch. What could not be read is a note of severity SELCHECK_FATAL. */

/* Two modules, as text or bitcode, whose functions are paired by name. */
selcheck_batch *selcheck_read_modules(selcheck_context *context, const selcheck_text *before,
                                      const selcheck_text *after);
/* The same, where `after` is what an optimizer wrote. It is an error if that is cut short, or lacks
 * a function that other modules could call. */
selcheck_batch *selcheck_read_optimized(selcheck_context *context, const selcheck_text *before,
                                        const selcheck_text *after);
/* One module, in which each @srcSUFFIX is paired with @tgtSUFFIX. */
selcheck_batch *selcheck_read_proofs(selcheck_context *context, const selcheck_text *module);
/* The one pair with these names (without the @). If `after` is NULL, both are in `before`. */
selcheck_batch *selcheck_read_pair(selcheck_context *context, const selcheck_text *before,
                                   const char *source, const selcheck_text *after,
                                   const char *target);
/* The same for one function of two modules, as the next step of a pipeline. It frees `previous`,
 * which may be NULL, and does not parse `before` if that was its `after`. */
selcheck_batch *selcheck_read_step(selcheck_context *context, selcheck_batch *previous,
                                   const selcheck_text *before, const selcheck_text *after,
                                   const char *function);
/* An LLVM regression test: each function, and the target that its CHECK lines spell out. A test of
 * something else than an optimizer has no rewrites. */
selcheck_batch *selcheck_read_tests(selcheck_context *context, const selcheck_text *test);

/* Runs opt with these arguments, which end in NULL, on `input`. Sets `*output` to what it printed
 * and returns NULL, or else returns what went wrong. The library frees either with free(). The
 * arguments come from the test, and may have it write files in its working directory. */
typedef char *selcheck_optimizer(void *data, const char *const *arguments,
                                 const selcheck_text *input, char **output);

typedef struct selcheck_test {
    selcheck_text text;
    /* If the test is part of a patch: the file at the base, with NULL for bytes if there was none,
     * and then each version since. They settle what the variables of CHECK lines stand for. What
     * the patch changed and they leave open is unknown. */
    const selcheck_text *versions;
    size_t version_count;
    /* If it is set, the targets are its output for each RUN line. */
    selcheck_optimizer *optimizer;
    void *data;
} selcheck_test;

/* The same, with what else is known of the test. */
selcheck_batch *selcheck_read_test(selcheck_context *context, const selcheck_test *test);

/* A file of rewrite rules. */
selcheck_batch *selcheck_read_rules(selcheck_context *context, const selcheck_text *rules);
void selcheck_batch_free(selcheck_batch *batch);

typedef enum selcheck_severity {
    SELCHECK_NOTE,
    SELCHECK_WARNING,
    SELCHECK_FATAL
} selcheck_severity;

/* Later releases may add fields at the end of this and of selcheck_rewrite. */
typedef struct selcheck_note {
    selcheck_severity severity;
    const char *message;
    const char *file;
    unsigned line, column;   /* from 1; 0 if not known */
    const char *source_line; /* the text of that line, or NULL */
    const char *function;    /* the one function that it is about, or NULL */
} selcheck_note;

typedef struct selcheck_rewrite {
    const char *name;     /* unique in its batch */
    const char *function; /* the source function without its @; NULL for a rule */
    const char *file;
    unsigned line;                    /* 0 if not known */
    const char *target, *target_file; /* the target function and its place; NULL for a rule */
    unsigned target_line;
} selcheck_rewrite;

size_t selcheck_note_count(const selcheck_batch *batch);
const selcheck_note *selcheck_note_at(const selcheck_batch *batch, size_t index);
size_t selcheck_rewrite_count(const selcheck_batch *batch);
const selcheck_rewrite *selcheck_rewrite_at(const selcheck_batch *batch, size_t index);

typedef enum selcheck_part {
    SELCHECK_SOURCE,  /* a module with the source function and just what it needs */
    SELCHECK_TARGET,  /* the same for the target */
    SELCHECK_CONTENT, /* all that its verdict depends on, besides the context's key */
    /* The content without what an optimizer or earlier versions add to a test: a patch that keeps
     * it has not changed the rewrite. There is none if the optimizer's output is not the target
     * that the CHECK lines spell out. */
    SELCHECK_AS_WRITTEN
} selcheck_part;

/* The caller frees it. NULL if the rewrite has no such part: rules and tests have no source
 * and no target. */
char *selcheck_rewrite_text(selcheck_batch *batch, size_t index, selcheck_part part);

/* Is given a long text that rewrites may share, such as a large global. Returns one line that
 * stands for this text and for no other, which the library frees with free(); or NULL to keep the
 * text. */
typedef char *selcheck_abbreviator(void *data, const char *text);

/* The same for a program that compares or stores many contents: each long text in one is replaced
 * by its abbreviation. A batch asks for each only once, until it is given another abbreviator or
 * other data. */
char *selcheck_rewrite_key(selcheck_batch *batch, size_t index, selcheck_part part,
                           selcheck_abbreviator *abbreviate, void *data);

/* Results */

typedef enum selcheck_verdict {
    SELCHECK_VALID,       /* proved, for all inputs and trip counts */
    SELCHECK_INVALID,     /* a counterexample was found and confirmed */
    SELCHECK_BOUNDED,     /* there is no counterexample up to a stated bound */
    SELCHECK_UNKNOWN,     /* time ran out, or a counterexample rests on an approximation */
    SELCHECK_UNSUPPORTED, /* something is not modelled, or passes a limit */
    SELCHECK_ERROR,       /* the rewrite could not be read or checked */
} selcheck_verdict;

/* "valid", "invalid", ... */
const char *selcheck_verdict_name(selcheck_verdict verdict);

selcheck_result *selcheck_check(selcheck_batch *batch, size_t index);
void selcheck_result_free(selcheck_result *result);

selcheck_verdict selcheck_result_verdict(const selcheck_result *result);
/* NULL if there is nothing to add to "valid". */
const char *selcheck_result_reason(const selcheck_result *result);
/* The whole result as one line of JSON, which lasts until the next call on the result. */
const char *selcheck_result_json(selcheck_result *result);
/* A module with @src and @tgt that shows the result: an invalid pair with its input, or a rule at
 * one typing. NULL if there is none. */
const char *selcheck_result_module(selcheck_result *result);

/* Each searches for at most about `seconds`, and adds what it proves to the result's JSON.
 * Repairs are small changes that make an invalid pair valid. Advice is how a valid one could be
 * more general. */
void selcheck_find_repairs(selcheck_result *result, double seconds);
void selcheck_find_advice(selcheck_result *result, double seconds);

/* Following an optimizer */

typedef struct selcheck_history selcheck_history;

selcheck_history *selcheck_history_new(void);
void selcheck_history_free(selcheck_history *history);
/* Takes a module, or a part of one, as LLVM printed it between two passes. Returns how many of its
 * functions are not as they were last seen. The calls below tell of those, until the next dump. */
size_t selcheck_history_add(selcheck_history *history, const char *dump, size_t size);
/* The same, after a pass that changes functions together with their callers. Such a change "rests
 * on callers": its texts say what the others rely on or check, and the callers that must keep to
 * that count as changed. */
size_t selcheck_history_add_with_callers(selcheck_history *history, const char *dump, size_t size);
bool selcheck_history_rests_on_callers(selcheck_history *history, size_t index);
const char *selcheck_history_function(const selcheck_history *history, size_t index);
/* The SELCHECK_SOURCE or SELCHECK_TARGET of a change, which lasts until another is asked about. */
const char *selcheck_history_text(selcheck_history *history, size_t index, selcheck_part part);

typedef bool selcheck_reduction_test(void *data, const char *module);
/* Cuts a function of a module down for about `seconds`, or until no smaller one passes the test.
 * Returns the last module that passed, which the caller frees, or NULL if none did. */
char *selcheck_reduce(const char *module, const char *function, selcheck_reduction_test *test,
                      void *data, double seconds);

/* From an example to a rule, and from rules to an optimizer */

/* Is given the JSON of each rule that is better than the last. */
typedef void selcheck_progress_handler(void *data, const char *json);

/* Searches, for as long as the time-out, for the most general rule that covers a proof or a rule,
 * or that makes an invalid one valid. Returns JSON that the caller frees: "rule" is its text,
 * which has been proved at every width, or null with a "reason". `handler` may be NULL. */
char *selcheck_generalize(selcheck_batch *batch, size_t index, selcheck_progress_handler *handler,
                          void *data);

typedef enum selcheck_emission {
    SELCHECK_EMIT_CPP,  /* a function for each rule, and a pass plugin */
    SELCHECK_EMIT_TESTS /* a regression test for that plugin */
} selcheck_emission;

/* These two take a batch of rules, and do not check it. Make it from the "rule" in the JSON of
 * valid results, which keeps each rule to the widths that were proved. The caller frees the JSON.
 */

/* {"text": "...", "omitted": [{"rule": INDEX, "reason": "..."}]} */
char *selcheck_emit(selcheck_batch *batch, selcheck_emission emission);
/* {"overlaps": [{"kind": "subsumed" or "cycle", "rules": [INDEX, ...]}], "complete": true}
 * A subsumed rule comes before the one that subsumes it. */
char *selcheck_find_overlaps(selcheck_batch *batch, double seconds);

/* Running a function */

/* Runs a function in the interpreter, on arguments as a user types them: "5", "poison",
 * "<1, undef>". `function` may be NULL if the module defines only one. Returns JSON that the
 * caller frees: the steps of the run, or an "error". */
char *selcheck_run(selcheck_context *context, const selcheck_text *module, const char *function,
                   const char *const *arguments, size_t argument_count);

/* A copy of a name or path as JSON can hold it: in one that is not UTF-8, each byte above 127 is
 * spelt \XX, as LLVM does. The caller frees it. */
char *selcheck_to_utf8(const char *bytes);

#ifdef __cplusplus
}
#endif

#endif
