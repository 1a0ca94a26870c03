/* Cuts a module down to one function. It works on the text that LLVM prints, which has no debug
 * information left and one entity to a line. */
#include "read/module.h"

typedef enum Need { NOT_NEEDED, NEEDED_BY_NAME, NEEDED_WHOLE } Need;

typedef struct Extraction {
    Arena *arena;
    const Outline *outline;
    Need *needs;
    VEC(const Entity *) pending;
} Extraction;

/* A definition's header, without what only a definition may have. */
static const char *declaration_of(Arena *arena, const Entity *definition)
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

static const char *needed_text(const Extraction *extraction, const Entity *entity)
{
    if (entity->kind == ENTITY_DEFINITION &&
        extraction->needs[entity - extraction->outline->entities.items] != NEEDED_WHOLE)
        return declaration_of(extraction->arena, entity);
    return arena_strndup(extraction->arena, entity->start, (size_t)(entity->end - entity->start));
}

static void require(Extraction *extraction, const char *name, Need need)
{
    const Entity *entity = outline_find(extraction->outline, name);
    if (!entity || extraction->needs[entity - extraction->outline->entities.items] >= need)
        return;
    extraction->needs[entity - extraction->outline->entities.items] = need;
    VEC_PUSH(extraction->arena, extraction->pending, entity);
}

static void require_references(Extraction *extraction, const Entity *entity)
{
    const char *text = needed_text(extraction, entity);
    Lexer lexer = {.at = text, .end = text + strlen(text)};
    Need need = NEEDED_BY_NAME;
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token.kind >= TOKEN_LOCAL)
            require(extraction, token_name(extraction->arena, token), need);
        else if (token_among(token, "alias ifunc blockaddress"))
            need = NEEDED_WHOLE;
        else if (token_is(token, "comdat"))
            require(extraction, arena_printf(extraction->arena, "$%s", entity->name + 1), need);
    }
}

/* LLVM keeps the order of definitions, but not the numbers of those without a name. */
static const Entity *nth_definition(const Outline *outline, uint32_t index)
{
    const Entity *entity = outline->entities.items;
    while (entity->kind != ENTITY_DEFINITION || index--)
        entity++;
    return entity;
}

const char *module_extract(Module *module, uint32_t index, Arena *arena)
{
    if (!module->printed.text)
        module->printed = outline_text(
            &module->arena, take_message(&module->arena, LLVMPrintModuleToString(module->llvm)));
    const Outline *outline = &module->printed;
    Extraction extraction = {.arena = arena,
                             .outline = outline,
                             .needs = NEW_ARRAY(arena, Need, outline->entities.count)};
    require(&extraction, nth_definition(outline, index)->name, NEEDED_WHOLE);
    for (uint32_t i = 0; i < extraction.pending.count; i++)
        require_references(&extraction, extraction.pending.items[i]);

    Text text = {.arena = arena};
    for (uint32_t i = 0; i < outline->entities.count; i++) {
        const Entity *entity = &outline->entities.items[i];
        if (extraction.needs[i] || entity->kind == ENTITY_TARGET)
            text_printf(&text, "%s%s\n", text.length && entity->body ? "\n" : "",
                        needed_text(&extraction, entity));
    }
    return text_string(&text);
}
