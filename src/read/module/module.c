#include "read/module/module.h"

#include "read/text/repair.h"

#include <llvm/Config/llvm-config.h>
#include <stdlib.h>

char *take_message(Arena *arena, char *message)
{
    char *copy = arena_strdup(arena, message ? message : "");
    LLVMDisposeMessage(message);
    return copy;
}

const char *value_name(LLVMValueRef value)
{
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? name : "";
}

bool is_debug_call(LLVMValueRef instruction)
{
    return LLVMIsACallInst(instruction) && LLVMIsAFunction(LLVMGetCalledValue(instruction)) &&
           strncmp(value_name(LLVMGetCalledValue(instruction)), "llvm.dbg.", 9) == 0;
}

static LLVMValueRef next_unnamed_definition(LLVMValueRef function)
{
    while (function && (LLVMIsDeclaration(function) || *value_name(function)))
        function = LLVMGetNextFunction(function);
    return function;
}

static void list_definitions(Module *module)
{
    LLVMValueRef unnamed = LLVMGetFirstFunction(module->llvm);
    for (uint32_t i = 0; i < module->outline.entities.count; i++) {
        const Entity *entity = &module->outline.entities.items[i];
        if (entity->kind != ENTITY_DEFINITION || !entity->name)
            continue;
        LLVMValueRef function = LLVMGetNamedFunction(module->llvm, entity->name + 1);
        if (!function) {
            function = next_unnamed_definition(unnamed);
            unnamed = function ? LLVMGetNextFunction(function) : NULL;
        }
        if (!function || LLVMIsDeclaration(function))
            continue;
        VEC_PUSH(&module->arena, module->definitions,
                 (Definition){function, entity, name_get(&module->unreadable, entity->name)});
        map_put(&module->definition_of_entity, (uintptr_t)entity, module->definitions.count);
    }
}

unsigned module_line(const Module *module, unsigned line)
{
    if (!module->lines || !line)
        return line;
    return line <= module->line_count ? module->lines[line - 1] : 0;
}

Module *module_read(Arena *arena, const char *file, const char *bytes, size_t size,
                    ReadOptions options, Diagnostic *diagnostic)
{
    return module_read_lines(arena, file, bytes, size, NULL, 0, options, diagnostic);
}

Module *module_read_lines(Arena *arena, const char *file, const char *bytes, size_t size,
                          const unsigned *lines, uint32_t line_count, ReadOptions options,
                          Diagnostic *diagnostic)
{
    Module *module = calloc(1, sizeof *module);
    if (!module)
        abort();
    Map empty = {.arena = &module->arena};
    module->definition_of_entity = module->attributes = module->callees = module->metadata_kinds =
        module->metadata_texts = module->unnamed_globals = module->constant_texts = empty;
    module->same_variables = empty;
    module->quotable = (Quotable){&module->printed, true, empty};
    module->unreadable = name_map(&module->arena);
    module->release = DEFAULT_RELEASE;
    module->file = arena_strdup(&module->arena, file);
    module->lines = lines ? arena_copy(&module->arena, lines, line_count * sizeof *lines) : NULL;
    module->line_count = line_count;

    Diagnostic said = {0};
    bool read = parse_module(module, bytes, size, options, &said);
    *diagnostic = (Diagnostic){
        .message = said.message ? arena_strdup(arena, said.message) : NULL,
        .file = arena_strdup(arena, file),
        .line = module_line(module, said.line),
        .column = said.column,
        .source_line = said.source_line ? arena_strdup(arena, said.source_line) : NULL,
    };
    if (!read) {
        module_free(module);
        return NULL;
    }
    list_definitions(module);
    module->shown_release = shown_release(&module->written);
    return module;
}

bool module_reuse(Module *module, const char *file, const char *bytes, size_t size)
{
    const char *text = module->written.text;
    if (module->lines || module->outline.text != text || strcmp(module->file, file) != 0 ||
        strlen(text) != size || memcmp(text, bytes, size) != 0)
        return false;
    module->compared_with = NULL;
    module_set_release(module, DEFAULT_RELEASE);
    return true;
}

void module_keep_lowering(Module *module)
{
    module->keeps_lowering = true;
}

void module_free(Module *module)
{
    if (!module)
        return;
    /* A context owns its modules. */
    if (module->context)
        LLVMContextDispose(module->context);
    arena_free(&module->arena);
    free(module);
}

uint32_t module_function_count(const Module *module)
{
    return module->definitions.count;
}

const char *module_function_name(const Module *module, uint32_t index)
{
    return module->definitions.items[index].entity->name + 1;
}

unsigned module_function_line(const Module *module, uint32_t index)
{
    return module_line(module, module->definitions.items[index].entity->line);
}

unsigned module_function_last_line(const Module *module, uint32_t index)
{
    return module_line(module, module->definitions.items[index].entity->last_line);
}

int32_t module_find_function(const Module *module, const char *name)
{
    Arena scratch = {0};
    const Entity *entity = outline_find(&module->outline, arena_printf(&scratch, "@%s", name));
    arena_free(&scratch);
    return (int32_t)map_get(&module->definition_of_entity, (uintptr_t)entity) - 1;
}

bool module_may_have_weights(const Module *module, uint32_t index)
{
    const Entity *entity = module->definitions.items[index].entity;
    return memmem(entity->start, (size_t)(entity->end - entity->start), "!prof", strlen("!prof"));
}

const Unreadable *module_function_unreadable(const Module *module, uint32_t index)
{
    return module->definitions.items[index].unreadable;
}

unsigned parser_release(void)
{
    return LLVM_VERSION_MAJOR;
}

unsigned module_shown_release(const Module *module)
{
    return module->shown_release;
}

void module_set_release(Module *module, unsigned release)
{
    module->release = release;
    module->release_mattered = false;
}

bool module_would_have(const Module *module, ReleaseChange change)
{
    return module->release >= first_release_with(change);
}

bool module_has(Module *module, ReleaseChange change)
{
    module->release_mattered = true;
    return module_would_have(module, change);
}

bool module_release_mattered(const Module *module)
{
    return module->release_mattered;
}

bool module_layout_is_guess(const Module *module)
{
    return module->layout_is_guess;
}
