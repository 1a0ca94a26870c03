/* Splits LLVM's text into tokens, as far as is needed to find one's way in it.
 * It takes any text: judging it is left to LLVM's parser. */
#ifndef SELCHECK_READ_TOKEN_H
#define SELCHECK_READ_TOKEN_H

#include "base/text.h"

#include <stdbool.h>
#include <stdint.h>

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

static inline Token lexer_peek(Lexer lexer)
{
    return lexer_next(&lexer);
}

static inline size_t token_length(Token token)
{
    return (size_t)(token.end - token.start);
}

static inline bool token_is_mark(Token token, char mark)
{
    return token.kind == TOKEN_PUNCTUATION && *token.start == mark;
}

bool token_is(Token token, const char *text);
/* `words` has a space between each two. */
bool token_among(Token token, const char *words);
bool word_among(const char *word, size_t length, const char *words);

/* Of a name: its sigil and what follows, without quotes and escapes, so that it has one spelling.
 */
const char *token_name(Arena *arena, Token token);
/* The reverse: a name as LLVM prints it. */
const char *spell_name(Arena *arena, char sigil, const char *name);

#endif
