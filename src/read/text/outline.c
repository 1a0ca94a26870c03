#include "read/text/outline.h"

#include "read/limits.h"
#include "read/text/newer.h"

#include <stdlib.h>

const Entity *outline_find(const Outline *outline, const char *name)
{
    return name_get(&outline->by_name, name);
}

const Entity *outline_find_token(Arena *arena, const Outline *outline, Token name)
{
    return token_is_plain_name(name)
               ? name_get_sized(&outline->by_name, name.start, token_length(name))
               : outline_find(outline, token_name(arena, name));
}

static bool starts_entity(Token token, const Lexer *rest, EntityKind *kind)
{
    static const struct {
        const char *word;
        EntityKind kind;
    } keywords[] = {
        {"define", ENTITY_DEFINITION},  {"declare", ENTITY_DECLARATION},
        {"attributes", ENTITY_NAMED},   {"target", ENTITY_TARGET},
        {"module", ENTITY_OTHER},       {"source_filename", ENTITY_OTHER},
        {"uselistorder", ENTITY_OTHER}, {"uselistorder_bb", ENTITY_OTHER},
    };
    *kind = token.kind == TOKEN_PUNCTUATION ? ENTITY_OTHER : ENTITY_NAMED;
    if (token_is_mark(token, '^'))
        return true;
    if (token.kind >= TOKEN_LOCAL)
        return token.kind != TOKEN_GROUP && lexer_sees(*rest, "=");
    for (size_t i = 0; token.kind == TOKEN_WORD && i < COUNT_OF(keywords); i++)
        if (token_is(token, keywords[i].word)) {
            *kind = keywords[i].kind;
            /* target("name") is a type. */
            return !token_is_mark(lexer_peek(*rest), '(');
        }
    return false;
}

static void extend_last_entity(Arena *arena, Outline *outline, Token token)
{
    Entity *entity = &outline->entities.items[outline->entities.count - 1];
    entity->end = token.end;
    entity->last_line = token.line;
    if (token.depth)
        return;
    bool is_function = entity->kind == ENTITY_DEFINITION || entity->kind == ENTITY_DECLARATION;
    /* Earlier braces belong to the result's type or to prefix data. */
    if (entity->kind == ENTITY_DEFINITION && token_is_mark(token, '{'))
        entity->body = token.start;
    if (!entity->name &&
        (is_function ? token.kind == TOKEN_GLOBAL
                     : entity->kind == ENTITY_NAMED && token.kind >= TOKEN_LOCAL)) {
        entity->name = token_name(arena, token);
        entity->after_name = token.end;
    }
}

static void index_entities(Arena *arena, Outline *outline)
{
    for (uint32_t i = 0; i < outline->entities.count; i++) {
        Entity *entity = &outline->entities.items[i];
        Entity *earlier = entity->name ? name_get(&outline->by_name, entity->name) : NULL;
        if (earlier)
            earlier->repeated = true;
        else if (entity->name)
            name_put(&outline->by_name, entity->name, entity);
        else if (entity->kind == ENTITY_TARGET)
            VEC_PUSH(arena, outline->targets, entity);
    }
}

/* LLVM's parser spells out each lane of a splat or a mask, whose type may stand far from it. `rest`
 * follows a <. */
static bool opens_huge_vector(Lexer rest)
{
    Token count = lexer_next(&rest);
    if (token_is(count, "vscale") && token_is(lexer_next(&rest), "x"))
        count = lexer_next(&rest);
    bool is_hex = token_begins(count, "u0x");
    return count.kind == TOKEN_WORD &&
           strtoull(count.start + is_hex, NULL, is_hex ? 16 : 10) > LIMIT_LANES;
}

Outline outline_text(Arena *arena, const char *text)
{
    Outline outline = {.text = text, .by_name = name_map(arena)};
    Lexer lexer = string_lexer(text);
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        /* A bracket left open in one function does not swallow the next. */
        if (token.depth && token.starts_line && token_is(token, "define"))
            lexer.depth = token.depth = 0;
        if (token.depth > LIMIT_NESTING && !outline.too_deep_line)
            outline.too_deep_line = token.line;
        if (token_is_mark(token, '<') && !outline.too_wide_line && opens_huge_vector(lexer))
            outline.too_wide_line = token.line;
        outline.has_newer_syntax = outline.has_newer_syntax || is_newer_token(token, &lexer);
        if (token.kind == TOKEN_GROUP && token_is_numbered(token))
            VEC_PUSH(arena, outline.groups, token);
        EntityKind kind;
        bool starts = !token.depth && starts_entity(token, &lexer, &kind);
        if (starts || !outline.entities.count)
            VEC_PUSH(arena, outline.entities,
                     (Entity){.kind = starts ? kind : ENTITY_OTHER,
                              .start = token.start,
                              .line = token.line});
        extend_last_entity(arena, &outline, token);
    }
    index_entities(arena, &outline);
    return outline;
}

Token target_setting(const Outline *outline, const char *key)
{
    Token setting = {0};
    for (uint32_t i = 0; i < outline->targets.count; i++) {
        Lexer lexer = entity_lexer(outline->targets.items[i]);
        lexer_next(&lexer);
        if (token_is(lexer_next(&lexer), key) && token_is_mark(lexer_next(&lexer), '='))
            setting = lexer_next(&lexer);
    }
    return setting.kind == TOKEN_STRING ? setting : (Token){0};
}

Tokens outline_parameters(Arena *arena, Lexer lexer)
{
    Tokens names = {0};
    Token last = {0};
    unsigned tokens = 0;
    lexer_next(&lexer);
    for (Token token = {.depth = 1};
         token.depth && (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token.depth > 1 || (token.depth && !token_is_mark(token, ','))) {
            last = token;
            tokens++;
        } else if (tokens) {
            VEC_PUSH(arena, names, tokens > 1 && last.kind == TOKEN_LOCAL ? last : (Token){0});
            tokens = 0;
        }
    }
    return names;
}

static bool starts_instruction(Token token, Token previous, const Lexer *rest)
{
    if (token.kind == TOKEN_LOCAL)
        return lexer_sees(*rest, "=");
    if (token.kind == TOKEN_GROUP)
        return token_is_mark(lexer_peek(*rest), '(');
    if (token.kind != TOKEN_WORD || token_is_mark(previous, ',') || token_is_mark(previous, '='))
        return false;
    if (token.starts_line)
        return !token_among(token, "to unwind cleanup catch filter");
    return previous.kind == TOKEN_LABEL || token_is_mark(previous, '{') || token_is(token, "ret") ||
           token_is(token, "br") || token_is(token, "store");
}

static void find_statements(Arena *arena, Body *body, Lexer *lexer, Token previous)
{
    Statement *open = NULL;
    for (Token token; (token = lexer_next(lexer)).depth && token.kind != TOKEN_END;
         previous = token) {
        if (token.depth == 1 && token.kind == TOKEN_LABEL) {
            VEC_PUSH(arena, body->labels, token);
            open = NULL;
        } else if (token.depth == 1 && starts_instruction(token, previous, lexer)) {
            open = NULL;
            if (token.kind == TOKEN_GROUP || token_is(token, "uselistorder"))
                continue;
            VEC_PUSH(arena, body->instructions, (Statement){token, token.end});
            open = &body->instructions.items[body->instructions.count - 1];
        } else if (open && token_begins(token, "@llvm.dbg.")) {
            body->instructions.count--;
            open = NULL;
        } else if (token_is_mark(token, ',') && lexer_sees(*lexer, "!dbg")) {
            lexer_next(lexer);
            token = lexer_next(lexer);
            if (!token_is_mark(lexer_peek(*lexer), ','))
                open = NULL;
        } else if (open) {
            open->end = token.end;
        }
    }
}

Body outline_body(Arena *arena, const Entity *definition)
{
    Body body = {0};
    if (!definition->name || !definition->body)
        return body;
    Lexer lexer = entity_lexer(definition);
    body.parameters =
        outline_parameters(arena, (Lexer){.at = definition->after_name, .end = definition->end});
    Token token = {0};
    while (lexer.at <= definition->body)
        token = lexer_next(&lexer);
    find_statements(arena, &body, &lexer, token);
    return body;
}

const char *statement_text(Arena *arena, Statement statement)
{
    return lexer_text(arena, (Lexer){.at = statement.first.start, .end = statement.end});
}
