/* Splits LLVM's text into tokens, as far as is needed to find one's way in it.
 * It takes any text: judging it is left to LLVM's parser. */
#ifndef SELCHECK_READ_TEXT_TOKEN_H
#define SELCHECK_READ_TEXT_TOKEN_H

#include "base/text.h"
#include "ir/name.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef enum TokenKind {
    TOKEN_END,
    TOKEN_WORD, /* a keyword, a type or a number */
    TOKEN_STRING,
    TOKEN_LABEL, /* with its colon */
    TOKEN_PUNCTUATION,
    /* The names, each with its sigil. */
    TOKEN_LOCAL,    /* %x */
    TOKEN_GLOBAL,   /* @x */
    TOKEN_METADATA, /* !x */
    TOKEN_GROUP,    /* #0, and #dbg_value */
    TOKEN_COMDAT,   /* $x */
} TokenKind;

typedef struct Token {
    TokenKind kind;
    const char *start, *end;
    unsigned line;
    int depth; /* the brackets around it; a bracket is outside itself */
    bool starts_line;
} Token;

/* A copy of a lexer looks ahead. */
typedef struct Lexer {
    const char *at, *end;
    unsigned line;
    int depth;
} Lexer;

Token lexer_next(Lexer *lexer);
/* Passes over all but names, and keeps no count of lines or brackets. For what LLVM printed. */
Token lexer_next_name(Lexer *lexer);
/* Passes over debug records and attachments. */
Token lexer_next_meaningful(Lexer *lexer);

static inline Lexer string_lexer(const char *string)
{
    return (Lexer){.at = string, .end = string + strlen(string), .line = 1};
}

/* If a bracket opens next, passes over all up to the one that closes it. */
void lexer_skip_group(Lexer *lexer, char opening);

/* What it has left, on one line and without comments. */
const char *lexer_text(Arena *arena, Lexer lexer);

static inline Token lexer_peek(Lexer lexer)
{
    return lexer_next(&lexer);
}

/* Is that the next token? Quicker than lexer_peek where it seldom is. */
bool lexer_sees(Lexer lexer, const char *text);

static inline size_t token_length(Token token)
{
    return (size_t)(token.end - token.start);
}

static inline bool token_is_mark(Token token, char mark)
{
    return token.kind == TOKEN_PUNCTUATION && *token.start == mark;
}

/* Is it a name such as %7, !0 or #1? */
static inline bool token_is_numbered(Token token)
{
    return token.kind >= TOKEN_LOCAL && token.start[1] >= '0' && token.start[1] <= '9';
}

/* `words` has a space between each two. */
bool token_among(Token token, const char *words);
bool word_among(const char *word, size_t length, const char *words);

/* Is it spelt as token_name gives it? Only quotes let a name have escapes. */
static inline bool token_is_plain_name(Token token)
{
    return token_length(token) < 2 ||
           (token.start[1] != '"' && (token.start[1] != '0' || token_length(token) == 2));
}

/* Of a name: its sigil and what follows, without quotes and escapes, so that it has one spelling.
 */
const char *token_name(Arena *arena, Token token);

static inline bool token_begins(Token token, const char *text)
{
    size_t length = strlen(text);
    return token_length(token) >= length && memcmp(token.start, text, length) == 0;
}

static inline bool token_is(Token token, const char *text)
{
    size_t length = strlen(text);
    return token_length(token) == length && (!length || memcmp(token.start, text, length) == 0);
}

#endif
