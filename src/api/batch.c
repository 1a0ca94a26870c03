#include "api/batch.h"

#include "read/callees.h"

#include <stdlib.h>

selcheck_batch *batch_new(selcheck_context *context, const BatchKind *kind)
{
    selcheck_batch *batch = handle_new(sizeof *batch);
    batch->context = context;
    batch->kind = kind;
    return batch;
}

void selcheck_batch_free(selcheck_batch *batch)
{
    if (!batch)
        return;
    for (uint32_t i = 0; i < batch->modules.count; i++)
        module_free(batch->modules.items[i]);
    arena_free(&batch->arena);
    free(batch);
}

void batch_note(selcheck_batch *batch, selcheck_severity severity, Diagnostic diagnostic,
                const char *function)
{
    VEC_PUSH(&batch->arena, batch->notes,
             (selcheck_note){severity, diagnostic.message, diagnostic.file, diagnostic.line,
                             diagnostic.column, diagnostic.source_line, function});
}

Module *batch_read_module(selcheck_batch *batch, const selcheck_text *text)
{
    ReadOptions options = {.allow_fragment = context_has(batch->context, SELCHECK_ALLOW_FRAGMENTS)};
    const char *file = arena_strdup(&batch->arena, text->file);
    Diagnostic diagnostic = {0};
    Module *module =
        module_read(&batch->arena, file, text->bytes, text->size, options, &diagnostic);
    diagnostic.file = file;
    if (diagnostic.message)
        batch_note(batch, module ? SELCHECK_WARNING : SELCHECK_FATAL, diagnostic, NULL);
    if (module)
        VEC_PUSH(&batch->arena, batch->modules, module);
    return module;
}

Module *batch_take_module(selcheck_batch *batch, selcheck_batch *other, const selcheck_text *text)
{
    if (other->notes.count || !other->modules.count ||
        !module_reuse(other->modules.items[other->modules.count - 1], text->file, text->bytes,
                      text->size))
        return NULL;
    Module *module = other->modules.items[--other->modules.count];
    VEC_PUSH(&batch->arena, batch->modules, module);
    return module;
}

size_t selcheck_note_count(const selcheck_batch *batch)
{
    return batch->notes.count;
}

const selcheck_note *selcheck_note_at(const selcheck_batch *batch, size_t index)
{
    return &batch->notes.items[index];
}

size_t selcheck_rewrite_count(const selcheck_batch *batch)
{
    return batch->rewrites.count;
}

const selcheck_rewrite *selcheck_rewrite_at(const selcheck_batch *batch, size_t index)
{
    return &batch->rewrites.items[index].head;
}

void pair_content(const Rewrite *rewrite, Content *content)
{
    module_content(rewrite->source.module, rewrite->source.index, content);
    text_puts(&content->own, "=>\n");
    module_content(rewrite->target.module, rewrite->target.index, content);
    if (module_drops_a_call(rewrite->source.module, rewrite->source.index, rewrite->target.module,
                            rewrite->target.index))
        callees_content(rewrite->source.module, rewrite->source.index, content);
    if (module_promises_end_of_cycle(rewrite->target.module, rewrite->target.index)) {
        text_puts(&content->own, "on a cycle\n");
        callees_content(rewrite->target.module, rewrite->target.index, content);
    }
}

static const char *part_text(Arena *arena, const selcheck_batch *batch, const Rewrite *rewrite,
                             selcheck_part part, Abbreviations *abbreviations)
{
    const BatchKind *kind = batch->kind;
    if (part == SELCHECK_SOURCE || part == SELCHECK_TARGET) {
        FunctionHandle side = part == SELCHECK_SOURCE ? rewrite->source : rewrite->target;
        return kind->has_modules ? module_extract(side.module, side.index, arena) : NULL;
    }
    Content content = content_new(arena);
    if (part == SELCHECK_CONTENT || !kind->as_written)
        kind->content(batch, rewrite, &content);
    else if (!kind->as_written(rewrite, &content))
        return NULL;
    return content_text(&content, abbreviations);
}

char *selcheck_rewrite_key(selcheck_batch *batch, size_t index, selcheck_part part,
                           selcheck_abbreviator *abbreviate, void *data)
{
    Abbreviations *known = &batch->abbreviations;
    if (abbreviate && (known->abbreviate != abbreviate || known->data != data))
        *known = abbreviations_new(&batch->arena, abbreviate, data);
    Arena arena = {0};
    const char *text =
        part_text(&arena, batch, &batch->rewrites.items[index], part, abbreviate ? known : NULL);
    char *copy = text ? strdup(text) : NULL;
    arena_free(&arena);
    return copy;
}

char *selcheck_rewrite_text(selcheck_batch *batch, size_t index, selcheck_part part)
{
    return selcheck_rewrite_key(batch, index, part, NULL, NULL);
}
