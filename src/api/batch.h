/* The rewrites that were read from one input. Each kind of input supplies its own operations. */
#ifndef SELCHECK_API_BATCH_H
#define SELCHECK_API_BATCH_H

#include "api/context.h"
#include "base/vec.h"
#include "read/read.h"

/* A function with a body. */
typedef struct FunctionHandle {
    Module *module;
    uint32_t index;
} FunctionHandle;

typedef struct Rewrite {
    selcheck_rewrite head;
    FunctionHandle source, target; /* tests and rules have none until they are checked */
    const void *origin;            /* the Rule, or what a test has for it */
} Rewrite;

typedef struct BatchKind {
    void (*check)(selcheck_result *result);
    void (*content)(const selcheck_batch *batch, const Rewrite *rewrite, Content *content);
    /* Only if the content may hold more than the input says. False if there is none. */
    bool (*as_written)(const Rewrite *rewrite, Content *content);
    bool has_modules; /* each rewrite's source and target can be asked for */
} BatchKind;

struct selcheck_batch {
    Arena arena;
    selcheck_context *context;
    const BatchKind *kind;
    VEC(Rewrite) rewrites;
    VEC(selcheck_note) notes;
    VEC(Module *) modules;
    /* Of proofs in text: where each line starts in a clean copy of it, and then where that ends. */
    VEC(const char *) lines;
    Abbreviations abbreviations; /* those of the latest selcheck_rewrite_key */
};

selcheck_batch *batch_new(selcheck_context *context, const BatchKind *kind);
/* The diagnostic's strings must last as long as the batch. `function` may be NULL. */
void batch_note(selcheck_batch *batch, selcheck_severity severity, Diagnostic diagnostic,
                const char *function);
/* The batch owns the module. NULL, after a note, if it cannot be read. */
Module *batch_read_module(selcheck_batch *batch, const selcheck_text *text);
/* The last module of the other batch, if it was read from this text without a remark; or NULL. */
Module *batch_take_module(selcheck_batch *batch, selcheck_batch *other, const selcheck_text *text);
/* Adds the source and the target. */
void pair_content(const Rewrite *rewrite, Content *content);

#endif
