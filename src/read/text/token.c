#include "read/text/token.h"

#include <ctype.h>
#include <stdlib.h>

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool sees(const Lexer *lexer, char c)
{
    return lexer->at < lexer->end && *lexer->at == c;
}

static void count_lines_to(Lexer *lexer, const char *stop)
{
    for (const char *at = lexer->at; (at = memchr(at, '\n', (size_t)(stop - at))); at++)
        lexer->line++;
    lexer->at = stop;
}

static void skip_past_quote(Lexer *lexer)
{
    const char *found = memchr(lexer->at, '"', (size_t)(lexer->end - lexer->at));
    count_lines_to(lexer, found ? found + 1 : lexer->end);
}

static void skip_past_comment(Lexer *lexer)
{
    const char *found = memmem(lexer->at, (size_t)(lexer->end - lexer->at), "*/", 2);
    count_lines_to(lexer, found ? found + 2 : lexer->end);
}

static inline void skip_space(Lexer *lexer)
{
    while (lexer->at < lexer->end) {
        char c = *lexer->at;
        if (c == ' ' || c == '\t' || c == '\n') {
            lexer->line += c == '\n';
            lexer->at++;
        } else if (c == ';') {
            const char *newline = memchr(lexer->at, '\n', (size_t)(lexer->end - lexer->at));
            lexer->at = newline ? newline : lexer->end;
        } else if (c == '/' && lexer->at + 1 < lexer->end && lexer->at[1] == '*') {
            lexer->at += 2;
            skip_past_comment(lexer);
        } else {
            return;
        }
    }
}

static inline void skip_while(Lexer *lexer, bool (*belongs)(char))
{
    const char *at = lexer->at, *end = lexer->end;
    while (at < end && belongs(*at))
        at++;
    lexer->at = at;
}

static inline TokenKind scan_name(Lexer *lexer, TokenKind kind)
{
    const char *start = lexer->at;
    if (kind != TOKEN_METADATA && sees(lexer, '"')) {
        lexer->at++;
        skip_past_quote(lexer);
    } else if (start < lexer->end && is_digit(*start)) {
        skip_while(lexer, is_digit);
    } else {
        skip_while(lexer, is_name_char);
    }
    return lexer->at == start ? TOKEN_PUNCTUATION : kind;
}

static TokenKind label_or(Lexer *lexer, TokenKind kind)
{
    if (!sees(lexer, ':'))
        return kind;
    lexer->at++;
    return TOKEN_LABEL;
}

static inline TokenKind scan(Lexer *lexer)
{
    char c = *lexer->at++;
    switch (c) {
    case '%':
        return scan_name(lexer, TOKEN_LOCAL);
    case '@':
        return scan_name(lexer, TOKEN_GLOBAL);
    case '!':
        return scan_name(lexer, TOKEN_METADATA);
    case '#':
        return scan_name(lexer, TOKEN_GROUP);
    case '$':
        return label_or(lexer, scan_name(lexer, TOKEN_COMDAT));
    case '"':
        skip_past_quote(lexer);
        return label_or(lexer, TOKEN_STRING);
    case '(':
    case '[':
    case '{':
    case '<':
        lexer->depth++;
        return TOKEN_PUNCTUATION;
    case ')':
    case ']':
    case '}':
    case '>':
        lexer->depth -= lexer->depth > 0;
        return TOKEN_PUNCTUATION;
    default:
        if (!is_name_char(c))
            return TOKEN_PUNCTUATION;
        skip_while(lexer, is_name_char);
        return label_or(lexer, TOKEN_WORD);
    }
}

Token lexer_next(Lexer *lexer)
{
    unsigned line = lexer->line;
    skip_space(lexer);
    Token token = {.start = lexer->at,
                   .line = lexer->line,
                   .depth = lexer->depth,
                   .starts_line = line != lexer->line};
    token.kind = lexer->at < lexer->end ? scan(lexer) : TOKEN_END;
    token.end = lexer->at;
    if (lexer->depth < token.depth)
        token.depth = lexer->depth;
    return token;
}

bool lexer_sees(Lexer lexer, const char *text)
{
    skip_space(&lexer);
    return sees(&lexer, *text) && token_is(lexer_next(&lexer), text);
}

static bool is_no_sigil(char c)
{
    static const bool stops[256] = {['%'] = true, ['@'] = true, ['!'] = true,
                                    ['#'] = true, ['"'] = true, [';'] = true};
    return !stops[(unsigned char)c];
}

Token lexer_next_name(Lexer *lexer)
{
    Token token;
    do {
        skip_while(lexer, is_no_sigil);
        token = lexer_next(lexer);
    } while (token.kind != TOKEN_END && token.kind < TOKEN_LOCAL);
    return token;
}

void lexer_skip_group(Lexer *lexer, char opening)
{
    if (!token_is_mark(lexer_peek(*lexer), opening))
        return;
    int depth = lexer_next(lexer).depth;
    while (lexer->depth > depth && lexer->at < lexer->end)
        lexer_next(lexer);
}

static bool is_one_plain_line(const char *text, size_t length)
{
    return length && *text != ' ' && text[length - 1] != ' ' && !strpbrk(text, "\t\n;/") &&
           !strstr(text, "  ");
}

const char *lexer_text(Arena *arena, Lexer lexer)
{
    size_t length = (size_t)(lexer.end - lexer.at);
    char *text = arena_strndup(arena, lexer.at, length), *out = text;
    if (is_one_plain_line(text, length))
        return text;
    const char *previous_end = NULL;
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END; previous_end = token.end) {
        if (previous_end && token.start != previous_end)
            *out++ = ' ';
        out = mempcpy(out, token.start, token_length(token));
    }
    *out = '\0';
    return text;
}

static bool is_debug_attachment(Token token)
{
    return token.kind == TOKEN_METADATA &&
           (token_is(token, "!dbg") || token_is(token, "!DIAssignID"));
}

Token lexer_next_meaningful(Lexer *lexer)
{
    for (;;) {
        Token token = lexer_next(lexer);
        if (token_is_mark(token, ',') && is_debug_attachment(lexer_peek(*lexer)))
            continue;
        if (is_debug_attachment(token) && lexer_peek(*lexer).kind == TOKEN_METADATA)
            lexer_next(lexer);
        else if (token.kind != TOKEN_GROUP || !token_begins(token, "#dbg_"))
            return token;
        lexer_skip_group(lexer, '(');
    }
}

bool word_among(const char *word, size_t length, const char *words)
{
    for (const char *at = words; length && *word && (at = strchr(at, *word)); at++)
        if ((at == words || at[-1] == ' ') && (length == 1 || at[1] == word[1]) &&
            strnlen(at, length) == length && memcmp(at, word, length) == 0 &&
            (!at[length] || at[length] == ' '))
            return true;
    return false;
}

bool token_among(Token token, const char *words)
{
    return word_among(token.start, token_length(token), words);
}

const char *token_name(Arena *arena, Token token)
{
    char *name = arena_strndup(arena, token.start, token_length(token)), *out = name + 1;
    const char *at = token.start + 1;
    if (token_is_plain_name(token))
        return name;
    size_t length = token_length(token);
    if (length > 3 && *at == '"' && token.end[-1] == '"' && !memchr(at, '\\', length - 1)) {
        *(char *)mempcpy(out, at + 1, length - 3) = '\0';
        return name;
    }
    while (at + 1 < token.end && *at == '0')
        at++;
    for (; at < token.end; at++) {
        if (*at == '\\' && at + 2 < token.end && isxdigit((unsigned char)at[1]) &&
            isxdigit((unsigned char)at[2])) {
            *out++ = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        } else if (*at != '"') {
            at += *at == '\\' && at + 1 < token.end && at[1] == '\\';
            *out++ = *at;
        }
    }
    *out = '\0';
    return name;
}
