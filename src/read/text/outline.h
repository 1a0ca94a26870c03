/* Where things stand in a module's text. LLVM's parser keeps no lines, and renumbers values. */
#ifndef SELCHECK_READ_TEXT_OUTLINE_H
#define SELCHECK_READ_TEXT_OUTLINE_H

#include "base/map.h"
#include "base/vec.h"
#include "read/text/token.h"

typedef enum EntityKind {
    ENTITY_DEFINITION,  /* define */
    ENTITY_DECLARATION, /* declare */
    ENTITY_NAMED,       /* a variable, alias, type, comdat, metadata node or attribute group */
    ENTITY_TARGET,      /* the triple or the data layout */
    ENTITY_OTHER,
} EntityKind;

/* One thing at the top level of a module. */
typedef struct Entity {
    EntityKind kind;
    const char *name;        /* as token_name gives it, or NULL */
    const char *start, *end; /* from its first token to its last */
    const char *after_name;
    const char *body; /* of a definition: its opening brace */
    unsigned line, last_line;
    bool repeated; /* another has the same name */
} Entity;

typedef struct Outline {
    const char *text;
    VEC(Entity) entities;
    VEC(const Entity *) targets; /* those of kind ENTITY_TARGET */
    NameMap by_name;
    VEC(Token) groups; /* each mention of an attribute group */
    /* The first line that passes a limit which protects LLVM's parser, or 0. */
    unsigned too_deep_line, too_wide_line;
    bool has_newer_syntax; /* LLVM 23's */
} Outline;

Outline outline_text(Arena *arena, const char *text);
/* NULL if there is none. */
const Entity *outline_find(const Outline *outline, const char *name);
/* What a token of a name stands for, likewise. */
const Entity *outline_find_token(Arena *arena, const Outline *outline, Token name);

/* The string, with its quotes, that "triple" or "datalayout" is set to; else TOKEN_END. */
Token target_setting(const Outline *outline, const char *key);

static inline Lexer entity_lexer(const Entity *entity)
{
    return (Lexer){.at = entity->start, .end = entity->end, .line = entity->line};
}

/* An instruction or a label. */
typedef struct Statement {
    Token first;
    const char *end; /* short of a debug location */
} Statement;

typedef VEC(Token) Tokens;

/* The names in the list that the lexer is about to open; TOKEN_END for a parameter without one. */
Tokens outline_parameters(Arena *arena, Lexer lexer);

typedef struct Body {
    Tokens parameters;
    VEC(Statement) instructions; /* without debug records and debug intrinsics */
    Tokens labels;
} Body;

/* Finds instructions by the usual layout: a caller checks their number against LLVM's. */
Body outline_body(Arena *arena, const Entity *definition);
/* On one line, and without comments. */
const char *statement_text(Arena *arena, Statement statement);

#endif
