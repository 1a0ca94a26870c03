/* Batches whose sources and targets are functions of LLVM modules. */
#include "api/instances.h"
#include "api/pair.h"
#include "base/fences.h"
#include "base/input.h"
#include "explain/repair/advice.h"
#include "read/text/pasted.h"

static const char roles[][sizeof "src"] = {"src", "tgt"};
enum { ROLE_LENGTH = sizeof *roles - 1 };

static void check_functions(selcheck_result *result)
{
    check_pair(result, result->rewrite->source, result->rewrite->target, PAIR_OF_MODULES);
    if (result->judgement.outcome.vacuous) {
        result_remark(result, "warnings", "the source is undefined on every input");
        json_object_set_new(result->details, "vacuous_passes", json_true());
    }
}

static void warn(selcheck_result *result, Remarks warnings)
{
    for (uint32_t i = 0; i < warnings.count; i++)
        result_remark(result, "warnings", warnings.items[i]);
}

static Remarks wrapped_literals(Arena *arena, const selcheck_batch *batch, FunctionHandle function)
{
    unsigned first = module_function_line(function.module, function.index);
    unsigned last = module_function_last_line(function.module, function.index);
    if (!first || last >= batch->lines.count)
        return (Remarks){0};
    const char *start = batch->lines.items[first - 1], *end = batch->lines.items[last];
    return find_wrapped_literals(arena, start, end - start, first, last);
}

static void check_proof(selcheck_result *result)
{
    selcheck_context *context = result->batch->context;
    const Judgement *judgement = &result->judgement;
    warn(result, wrapped_literals(&result->arena, result->batch, result->rewrite->source));
    warn(result, wrapped_literals(&result->arena, result->batch, result->rewrite->target));
    check_pair(result, result->rewrite->source, result->rewrite->target, PAIR_OF_A_PROOF);
    if (judgement->outcome.verdict == VERDICT_VALID) {
        RefineOptions options = context_refine_options(context, result->deadline);
        warn(result, find_warnings(context->solver, &result->arena, judgement->source,
                                   &judgement->outcome, &options));
    }
    if (context->widths_list && !unreadable_side(result->rewrite->source, result->rewrite->target))
        check_at_widths(result);
}

static void functions_content(const selcheck_batch *batch, const Rewrite *rewrite, Content *content)
{
    (void)batch;
    pair_content(rewrite, content);
}

/* More is asked of a proof than of the same functions in two modules. LLVM prints a literal that
 * does not fit its type as one that does, and only the first gets a warning. */
static void proof_content(const selcheck_batch *batch, const Rewrite *rewrite, Content *content)
{
    Arena *arena = content->own.arena;
    text_printf(&content->own, "proof %u\n",
                wrapped_literals(arena, batch, rewrite->source).count +
                    wrapped_literals(arena, batch, rewrite->target).count);
    pair_content(rewrite, content);
}

static const BatchKind two_modules = {check_functions, functions_content, .has_modules = true};
static const BatchKind proofs = {check_proof, proof_content, .has_modules = true};

/* A module with the name of its file. */
typedef struct ModuleSide {
    Module *module;
    const char *file;
} ModuleSide;

static ModuleSide read_side(selcheck_batch *batch, const selcheck_text *text)
{
    return (ModuleSide){batch_read_module(batch, text), arena_strdup(&batch->arena, text->file)};
}

/* NULL if it is not text. */
static const char *clean_proof(selcheck_batch *batch, const selcheck_text *text)
{
    Diagnostic if_bitcode;
    char *clean = input_clean(&batch->arena, text->file, text->bytes, text->size, &if_bitcode);
    if (clean && context_has(batch->context, SELCHECK_ALLOW_FRAGMENTS))
        keep_fenced_code(clean);
    return clean;
}

static void keep_lines(selcheck_batch *batch, const char *at)
{
    while (at) {
        VEC_PUSH(&batch->arena, batch->lines, at);
        const char *end = strchrnul(at, '\n');
        at = *at ? end + (*end == '\n') : NULL;
    }
}

static void add_pair(selcheck_batch *batch, ModuleSide before, uint32_t source, ModuleSide after,
                     uint32_t target)
{
    const char *name = module_function_name(before.module, source);
    Rewrite rewrite = {
        .head = {name, name, before.file, module_function_line(before.module, source),
                 module_function_name(after.module, target), after.file,
                 module_function_line(after.module, target)},
        .source = {before.module, source},
        .target = {after.module, target},
    };
    VEC_PUSH(&batch->arena, batch->rewrites, rewrite);
}

static void note_unpaired(selcheck_batch *batch, selcheck_severity severity, ModuleSide side,
                          uint32_t index, const char *complaint)
{
    const char *name = module_function_name(side.module, index);
    Diagnostic diagnostic = {.message = arena_printf(&batch->arena, "@%s %s", name, complaint),
                             .file = side.file,
                             .line = module_function_line(side.module, index)};
    batch_note(batch, severity, diagnostic, name);
}

/* Where a fault in the text leaves no pair to check, it is the file that is an error. */
static selcheck_batch *fail_if_all_malformed(selcheck_batch *batch)
{
    const Unreadable *first = NULL;
    for (uint32_t i = 0; i < batch->rewrites.count; i++) {
        const Rewrite *rewrite = &batch->rewrites.items[i];
        const Unreadable *unreadable = unreadable_side(rewrite->source, rewrite->target);
        if (!unreadable || unreadable_verdict(batch->context, unreadable) != VERDICT_ERROR)
            return batch;
        first = first ? first : unreadable;
    }
    if (first) {
        batch->rewrites.count = batch->notes.count = 0;
        batch_note(batch, SELCHECK_FATAL, first->why, NULL);
    }
    return batch;
}

static void pair_by_name(selcheck_batch *batch, ModuleSide from, ModuleSide to, bool optimized)
{
    for (uint32_t i = 0; i < module_function_count(from.module); i++) {
        const char *name = module_function_name(from.module, i);
        int32_t other = module_find_function(to.module, name);
        if (other >= 0)
            add_pair(batch, from, i, to, other);
        else if (optimized && module_exports(from.module, i) && !module_defines(to.module, name))
            note_unpaired(batch, SELCHECK_FATAL, from, i,
                          "is visible outside the module, and the optimizer's output lacks it");
        else
            note_unpaired(batch, SELCHECK_NOTE, from, i, "is only in the source: not checked");
    }
    for (uint32_t i = 0; i < module_function_count(to.module); i++)
        if (module_find_function(from.module, module_function_name(to.module, i)) < 0)
            note_unpaired(batch, SELCHECK_NOTE, to, i, "is only in the target: not checked");
}

selcheck_batch *selcheck_read_modules(selcheck_context *context, const selcheck_text *before,
                                      const selcheck_text *after)
{
    selcheck_batch *batch = batch_new(context, &two_modules);
    ModuleSide from = read_side(batch, before), to = read_side(batch, after);
    if (from.module && to.module)
        pair_by_name(batch, from, to, false);
    return fail_if_all_malformed(batch);
}

selcheck_batch *selcheck_read_optimized(selcheck_context *context, const selcheck_text *before,
                                        const selcheck_text *after)
{
    selcheck_batch *batch = batch_new(context, &two_modules);
    ModuleSide from = read_side(batch, before);
    /* What a pasted fragment may lack, an optimizer has lost. */
    bool lenient = context_has(context, SELCHECK_ALLOW_FRAGMENTS);
    selcheck_set_option(context, SELCHECK_ALLOW_FRAGMENTS, false);
    ModuleSide to = read_side(batch, after);
    selcheck_set_option(context, SELCHECK_ALLOW_FRAGMENTS, lenient);
    if (to.module && module_is_cut_short(to.module))
        batch_note(batch, SELCHECK_FATAL,
                   (Diagnostic){.message = "the optimizer's output is cut short", .file = to.file},
                   NULL);
    else if (from.module && to.module)
        pair_by_name(batch, from, to, true);
    return fail_if_all_malformed(batch);
}

static int32_t find_named(selcheck_batch *batch, ModuleSide side, const char *name)
{
    int32_t index = module_find_function(side.module, name);
    if (index < 0) {
        const char *message = arena_printf(&batch->arena, "no function @%s is defined", name);
        batch_note(batch, SELCHECK_FATAL, (Diagnostic){.message = message, .file = side.file},
                   NULL);
    }
    return index;
}

static void pair_named(selcheck_batch *batch, ModuleSide from, const char *source, ModuleSide to,
                       const char *target)
{
    int32_t first = find_named(batch, from, source), second = find_named(batch, to, target);
    if (first >= 0 && second >= 0)
        add_pair(batch, from, first, to, second);
}

/* Where "src" or "tgt" stands in a name: at its start, or at its end after a "_". Else NULL. */
static const char *role_in(const char *name, bool at_end, bool *is_source)
{
    size_t length = strlen(name);
    if (at_end && (length <= ROLE_LENGTH || name[length - ROLE_LENGTH - 1] != '_' ||
                   role_in(name, false, is_source)))
        return NULL;
    const char *role = at_end ? name + length - ROLE_LENGTH : name;
    *is_source = !strncmp(role, roles[0], ROLE_LENGTH);
    return *is_source || !strncmp(role, roles[1], ROLE_LENGTH) ? role : NULL;
}

static bool is_paired(const selcheck_batch *batch, uint32_t among, uint32_t function)
{
    for (uint32_t i = 0; i < among; i++)
        if (batch->rewrites.items[i].source.index == function ||
            batch->rewrites.items[i].target.index == function)
            return true;
    return false;
}

/* Beside @src and @tgt, a lone @copy_src may well be a callee. */
static void pair_by_role(selcheck_batch *batch, ModuleSide side)
{
    uint32_t count = module_function_count(side.module), pasted = batch->rewrites.count;
    bool is_source, has_prefixes = false;
    for (uint32_t i = 0; i < count; i++)
        has_prefixes |= role_in(module_function_name(side.module, i), false, &is_source) != NULL;
    for (uint32_t i = 0; i < count; i++) {
        const char *name = module_function_name(side.module, i);
        const char *role = role_in(name, false, &is_source);
        role = role ? role : role_in(name, true, &is_source);
        if (!role || is_paired(batch, pasted, i))
            continue;
        char *twin = arena_strdup(&batch->arena, name);
        memcpy(twin + (role - name), roles[is_source], ROLE_LENGTH);
        int32_t other = module_find_function(side.module, twin);
        if (other < 0 && (role == name || !has_prefixes))
            note_unpaired(batch, SELCHECK_FATAL, side, i,
                          arena_printf(&batch->arena, "has no @%s", twin));
        else if (other >= 0 && is_source)
            add_pair(batch, side, i, side, other);
    }
}

static ModuleSide read_respelt(selcheck_batch *batch, const selcheck_text *text,
                               const char *respelt)
{
    return read_side(batch,
                     respelt ? &(selcheck_text){text->file, respelt, strlen(respelt)} : text);
}

selcheck_batch *selcheck_read_proofs(selcheck_context *context, const selcheck_text *module)
{
    selcheck_batch *batch = batch_new(context, &proofs);
    PastedProof proof = {.text = clean_proof(batch, module)};
    if (proof.text && context_has(context, SELCHECK_ALLOW_FRAGMENTS))
        proof = read_pasted(&batch->arena, proof.text);
    ModuleSide from = read_respelt(batch, module, proof.text);
    ModuleSide to = proof.second ? read_respelt(batch, module, proof.second) : from;
    if (!from.module || !to.module)
        return batch;
    if (proof.lone_arrow)
        batch_note(
            batch, SELCHECK_FATAL,
            (Diagnostic){"=> needs a function on each side", from.file, .line = proof.lone_arrow},
            NULL);
    for (uint32_t i = 0; i < proof.pairs.count; i++)
        pair_named(batch, from, proof.pairs.items[i].source, to, proof.pairs.items[i].target);
    if (!proof.second) {
        keep_lines(batch, proof.text);
        pair_by_role(batch, from);
    } else if (!proof.pairs.count) {
        pair_by_name(batch, from, to, false);
    }
    return fail_if_all_malformed(batch);
}

selcheck_batch *selcheck_read_pair(selcheck_context *context, const selcheck_text *before,
                                   const char *source, const selcheck_text *after,
                                   const char *target)
{
    selcheck_batch *batch = batch_new(context, after ? &two_modules : &proofs);
    ModuleSide from = read_side(batch, before), to = after ? read_side(batch, after) : from;
    if (!from.module || !to.module)
        return batch;
    if (!after)
        keep_lines(batch, clean_proof(batch, before));
    pair_named(batch, from, source, to, target);
    return fail_if_all_malformed(batch);
}

selcheck_batch *selcheck_read_step(selcheck_context *context, selcheck_batch *previous,
                                   const selcheck_text *before, const selcheck_text *after,
                                   const char *function)
{
    selcheck_batch *batch = batch_new(context, &two_modules);
    Module *known = previous ? batch_take_module(batch, previous, before) : NULL;
    selcheck_batch_free(previous);
    ModuleSide from = known ? (ModuleSide){known, arena_strdup(&batch->arena, before->file)}
                            : read_side(batch, before),
               to = read_side(batch, after);
    if (!from.module || !to.module)
        return batch;
    module_keep_lowering(to.module);
    pair_named(batch, from, function, to, function);
    return fail_if_all_malformed(batch);
}
