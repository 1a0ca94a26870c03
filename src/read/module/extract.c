#include "read/module/extract.h"

#include "read/module/module.h"

#include <stdlib.h>

typedef enum Need { NOT_NEEDED, NEEDED_BY_NAME, NEEDED_AS_DEFINITION, NEEDED_WHOLE } Need;

const char *declaration_of(Arena *arena, const Entity *definition)
{
    Lexer lexer = entity_lexer(definition);
    lexer.end = definition->body;
    lexer_next(&lexer);
    while (token_among(lexer_peek(lexer), "private internal available_externally linkonce weak "
                                          "linkonce_odr weak_odr dllexport"))
        lexer_next(&lexer);
    const char *start = lexer.at;
    for (Token token = lexer_peek(lexer);
         token.kind != TOKEN_END &&
         (token.depth || token.end <= definition->after_name ||
          (token.kind != TOKEN_METADATA &&
           !token_among(token, "section partition comdat gc prefix prologue personality")));
         token = lexer_peek(lexer))
        lexer_next(&lexer);
    return arena_printf(arena, "declare%.*s", (int)(lexer.at - start), start);
}

/* Lines keep their numbers. */
static const char *without_debug_information(Arena *arena, const char *start, const char *end)
{
    char *text = arena_strndup(arena, start, (size_t)(end - start));
    Lexer lexer = {.at = start, .end = end};
    for (Token token = {.kind = TOKEN_WORD, .end = start}; token.kind != TOKEN_END;) {
        const char *gap = token.end;
        for (token = lexer_next_meaningful(&lexer); gap < token.start; gap++)
            text[gap - start] = *gap == '\n' ? '\n' : ' ';
    }
    return text;
}

static bool is_interposable_definition(const Entity *definition)
{
    Lexer lexer = entity_lexer(definition);
    lexer_next(&lexer);
    return token_among(lexer_next(&lexer), "weak linkonce");
}

const char *extracted_text(const Extraction *extraction, const Entity *entity)
{
    Arena *arena = extraction->arena;
    Need need = map_get(&extraction->needs, (uintptr_t)entity);
    bool is_whole = !entity->body || need == NEEDED_WHOLE;
    if (!extraction->as_written && is_whole)
        return arena_strndup(arena, entity->start, (size_t)(entity->end - entity->start));
    if (!extraction->as_written && need < NEEDED_AS_DEFINITION &&
        !is_interposable_definition(entity))
        return declaration_of(arena, entity);
    const char *text =
        without_debug_information(arena, entity->start, is_whole ? entity->end : entity->body);
    return is_whole ? text : arena_printf(arena, "%s" STAND_IN_BODY, text);
}

static void require(Extraction *extraction, const Entity *entity, Need need)
{
    Need old = entity ? map_get(&extraction->needs, (uintptr_t)entity) : NEEDED_WHOLE;
    if (old >= need)
        return;
    map_put(&extraction->needs, (uintptr_t)entity, need);
    VEC_PUSH(extraction->arena, extraction->pending, entity);
    if (old == NOT_NEEDED)
        VEC_PUSH(extraction->arena, extraction->entities, entity);
}

/* `name` is that of the entity that the text defines, if any. */
static void require_references(Extraction *extraction, const char *text, const char *name)
{
    Arena *arena = extraction->arena;
    Lexer lexer = string_lexer(text);
    Need need = NEEDED_BY_NAME;
    /* Of the words below, a body can have only one. */
    const char *body = extraction->as_written ? NULL : strstr(text, "{\n");
    body = body && !strstr(body, "blockaddress") ? body : lexer.end;
    for (Token token;
         (token = (lexer.at > body ? lexer_next_name : lexer_next)(&lexer)).kind != TOKEN_END;) {
        if (token.kind >= TOKEN_LOCAL)
            require(extraction, outline_find_token(arena, extraction->outline, token), need);
        else if (token_is(token, "alias") || token_is(token, "ifunc") ||
                 token_is(token, "blockaddress"))
            need = NEEDED_WHOLE;
        else if (name && token_is(token, "comdat"))
            require(extraction,
                    outline_find(extraction->outline, arena_printf(arena, "$%s", name + 1)), need);
    }
}

static int compare_places(const void *a, const void *b)
{
    const Entity *x = *(const Entity *const *)a, *y = *(const Entity *const *)b;
    return (x > y) - (x < y);
}

static void close_up(Extraction *extraction)
{
    while (extraction->pending.count) {
        const Entity *entity = extraction->pending.items[--extraction->pending.count];
        require_references(extraction, extracted_text(extraction, entity), entity->name);
    }
}

void sort_extraction(Extraction *extraction)
{
    if (extraction->entities.count)
        qsort((void *)extraction->entities.items, extraction->entities.count,
              sizeof(const Entity *), compare_places);
}

Extraction extract_function(Arena *arena, const Outline *outline, const Entity *function,
                            bool as_written)
{
    Extraction extraction = {
        .arena = arena, .outline = outline, .as_written = as_written, .needs = {.arena = arena}};
    require(&extraction, function, NEEDED_WHOLE);
    for (uint32_t i = 0; i < outline->targets.count; i++)
        require(&extraction, outline->targets.items[i], NEEDED_WHOLE);
    close_up(&extraction);
    sort_extraction(&extraction);
    return extraction;
}

void extract_also(Extraction *extraction, const Entity *function)
{
    require(extraction, function, NEEDED_WHOLE);
    close_up(extraction);
}

void extract_header(Extraction *extraction, const Entity *function)
{
    require(extraction, function, NEEDED_AS_DEFINITION);
    close_up(extraction);
}

bool is_extracted(const Extraction *extraction, const Entity *entity)
{
    return map_get(&extraction->needs, (uintptr_t)entity) != NOT_NEEDED;
}

void extract_references(Extraction *extraction, const char *text)
{
    require_references(extraction, text, NULL);
    close_up(extraction);
}

/* LLVM keeps the order of definitions, but not the numbers of those without a name. What it prints
 * has no debug information left, and one entity to a line. */
const Entity *printed_definition(Module *module, uint32_t index)
{
    Arena *arena = &module->arena;
    const Outline *printed = &module->printed;
    if (!printed->text)
        module->printed =
            outline_text(arena, take_message(arena, LLVMPrintModuleToString(module->llvm)));
    if (!module->printed_definitions.count)
        for (uint32_t i = 0; i < printed->entities.count; i++)
            if (printed->entities.items[i].kind == ENTITY_DEFINITION)
                VEC_PUSH(arena, module->printed_definitions, &printed->entities.items[i]);
    return module->printed_definitions.items[index];
}

const char *module_extract(Module *module, uint32_t index, Arena *arena)
{
    const Definition *definition = &module->definitions.items[index];
    Extraction extraction =
        definition->unreadable
            ? extract_function(arena, &module->written,
                               outline_find(&module->written, definition->entity->name), true)
            : extract_function(arena, &module->printed, printed_definition(module, index), false);
    Text text = {.arena = arena};
    for (uint32_t i = 0; i < extraction.entities.count; i++) {
        const Entity *entity = extraction.entities.items[i];
        text_printf(&text, "%s%s\n", text.length && entity->body ? "\n" : "",
                    extracted_text(&extraction, entity));
    }
    return text_string(&text);
}
