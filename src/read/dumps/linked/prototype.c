#include "read/dumps/linked/prototype.h"

#include <ctype.h>

static const char *between(Arena *arena, const char *start, const char *end)
{
    start += start < end && *start == ' ';
    end -= start < end && end[-1] == ' ';
    return arena_strndup(arena, start, (size_t)(end - start));
}

static bool closes(Token token)
{
    return token.kind == TOKEN_PUNCTUATION && strchr(")]}>", *token.start);
}

/* Of the bracket that opens what the token at `last` closes; or else `last`. */
static uint32_t opening_of(Tokens tokens, uint32_t last)
{
    uint32_t at = last && closes(tokens.items[last]) ? last - 1 : last;
    while (at && tokens.items[at].depth > tokens.items[last].depth)
        at--;
    return at;
}

static const char *end_of_type(const char *start, const char *end)
{
    Lexer lexer = {.at = start, .end = end};
    if (strchr("[{<", *start))
        lexer_skip_group(&lexer, *start);
    else
        lexer_next(&lexer);
    if (token_is(lexer_peek(lexer), "addrspace"))
        lexer_next(&lexer);
    lexer_skip_group(&lexer, '(');
    return lexer.at;
}

static const char *start_of_value(Tokens tokens)
{
    Token last = tokens.items[tokens.count - 1];
    if (!token_is_mark(last, ')')) {
        uint32_t at = opening_of(tokens, tokens.count - 1);
        /* A string, and a float's exponent, are tokens of their own. */
        while (at && tokens.items[at - 1].end == tokens.items[at].start)
            at--;
        return tokens.items[at].start;
    }
    for (uint32_t i = 1; i < tokens.count; i++)
        if (token_among(tokens.items[i], "getelementptr inttoptr ptrtoint ptrtoaddr bitcast "
                                         "addrspacecast splat add sub xor trunc"))
            return tokens.items[i].start;
    return last.end;
}

static Passed passed_of(Arena *arena, Tokens tokens)
{
    const char *start = tokens.items[0].start, *end = tokens.items[tokens.count - 1].end;
    const char *attributes = end_of_type(start, end), *value = start_of_value(tokens);
    value = value < attributes ? end : value;
    return (Passed){start, end, between(arena, start, attributes),
                    between(arena, attributes, value), between(arena, value, end)};
}

static void read_list(Arena *arena, Prototype *prototype, const char *start)
{
    Lexer lexer = {.at = start, .end = strchrnul(start, '\n'), .depth = 1};
    prototype->list_start = prototype->list_end = start;
    Tokens tokens = {0};
    for (bool is_open = true; is_open;) {
        Token token = lexer_next(&lexer);
        is_open = token.depth && token.kind != TOKEN_END;
        if (token_is(token, "...") && token.depth == 1) {
            prototype->is_variadic = true;
        } else if (is_open && !(token.depth == 1 && token_is_mark(token, ','))) {
            VEC_PUSH(arena, tokens, token);
        } else if (tokens.count) {
            VEC_PUSH(arena, prototype->list, passed_of(arena, tokens));
            prototype->list_end = tokens.items[tokens.count - 1].end;
            tokens.count = 0;
        }
    }
}

/* The last of the tokens is the function's name. */
static void read_result(Arena *arena, Prototype *prototype, Tokens tokens)
{
    uint32_t type = tokens.count > 1 ? tokens.count - 2 : 0, first = 0;
    while (type &&
           (token_is_mark(tokens.items[type], ')') || token_is(tokens.items[type], "addrspace"))) {
        type = opening_of(tokens, type);
        type -= type > 0;
    }
    type = opening_of(tokens, type);
    while (first < type &&
           !token_among(tokens.items[first], "noundef nonnull noalias zeroext signext noext inreg "
                                             "align dereferenceable dereferenceable_or_null "
                                             "range nofpclass"))
        first++;
    const char *start = tokens.items[first].start, *end = tokens.items[tokens.count - 1].start;
    prototype->lead = between(arena, prototype->line, start);
    prototype->result = (Passed){start, end, between(arena, tokens.items[type].start, end),
                                 between(arena, start, tokens.items[type].start), ""};
}

Prototype read_prototype(Arena *arena, const char *text, const char *bracket)
{
    const char *newline = memrchr(text, '\n', (size_t)(bracket - text));
    Prototype prototype = {.line = newline ? newline + 1 : text};
    Lexer lexer = {.at = prototype.line, .end = bracket};
    Tokens tokens = {0};
    do
        VEC_PUSH(arena, tokens, lexer_next(&lexer));
    while (lexer.at < lexer.end);
    read_result(arena, &prototype, tokens);
    read_list(arena, &prototype, bracket + (*bracket == '('));
    return prototype;
}

Passed read_operand(Arena *arena, const char *start)
{
    Prototype line = {0};
    read_list(arena, &line, start);
    return line.list.count ? line.list.items[0] : (Passed){0};
}

Prototype read_header(Arena *arena, const char *text)
{
    Lexer lexer = {.at = text, .end = strchrnul(text, '\n')};
    while (lexer_next(&lexer).kind != TOKEN_GLOBAL && lexer.at < lexer.end)
        continue;
    return read_prototype(arena, text, lexer.at);
}

const char *result_name(Arena *arena, const Prototype *call)
{
    Token first = lexer_peek(string_lexer(call->lead));
    return first.kind == TOKEN_LOCAL ? arena_strndup(arena, first.start, token_length(first))
                                     : NULL;
}

bool has_any_word(const char *text, const char *words)
{
    Lexer lexer = string_lexer(text);
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
        if (token.kind == TOKEN_WORD && token_among(token, words))
            return true;
    return false;
}

bool has_only_words(const char *text, const char *words)
{
    Lexer lexer = string_lexer(text);
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END; lexer_skip_group(&lexer, '('))
        if (!token_among(token, words) && !isdigit((unsigned char)*token.start))
            return false;
    return true;
}

const char *without_words(Arena *arena, const char *text, const char *words)
{
    Text rest = {.arena = arena};
    Lexer lexer = string_lexer(text);
    for (const char *from = text; lexer.at < lexer.end; from = lexer.at) {
        Token token = lexer_next(&lexer);
        if (token.kind == TOKEN_WORD && token_among(token, words))
            lexer_skip_group(&lexer, '(');
        else
            text_append(&rest, from, (size_t)(lexer.at - from));
    }
    return text_string(&rest) + (*text_string(&rest) == ' ');
}

NameMap count_locals(Arena *arena, const Entity *function)
{
    NameMap locals = name_map(arena);
    Lexer body = {.at = function->body, .end = function->end};
    for (Token token; (token = lexer_next(&body)).kind != TOKEN_END;) {
        if (token.kind != TOKEN_LOCAL)
            continue;
        const char *name = arena_strndup(arena, token.start, token_length(token));
        name_put(&locals, name, (void *)(occurrences(&locals, name) + 1));
    }
    return locals;
}
