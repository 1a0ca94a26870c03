/* A module, or a part of one, as an optimizer printed it between two passes. There are thousands of
 * these for one file, so they are compared and cut up as text, and LLVM parses only the pieces. */
#ifndef SELCHECK_READ_DUMPS_DUMP_H
#define SELCHECK_READ_DUMPS_DUMP_H

#include "read/text/outline.h"

/* dump.c. Outlines a copy that has no debug information. It relies on LLVM's layout: an entity to a
 * line, and the brace that ends a function on a line of its own. */
Outline outline_dump(Arena *arena, const char *bytes, size_t size);

/* The next name of a global, a metadata node or an attribute group, if the dump defines it.
 * `rest` moves past it; NULL if there is no more. */
const Entity *next_mention(Arena *arena, const Outline *dump, Lexer *rest, const char **start);

/* LLVM gives such an entity a new number in each dump. */
static inline bool is_numbered(const Entity *entity)
{
    return entity->name && !entity->body && entity->name[1] >= '0' && entity->name[1] <= '9';
}

/* One that is not constant is known only by its place among such. That tells nothing if the two
 * dumps do not have as many, and the result is then 0, as for any other entity. Else it is from 1.
 */
uint32_t place_of_unnamed_variable(const Outline *dump, const Outline *other, const Entity *entity);

/* changes.c */

typedef struct EntityPair {
    const Entity *before, *after;
} EntityPair;

/* What has been found to be the same in two dumps. */
typedef struct DumpComparison {
    Arena *arena;
    const Outline *before, *after;
    /* The functions whose last definition no other can take the place of. With NULL, any callee
     * counts only by its name. */
    const NameMap *exact;
    Map partners; /* in both directions */
    VEC(EntityPair) pending;
} DumpComparison;

/* Is the function as it was, with its attributes, its metadata, the variables that it uses and what
 * is declared of its callees? */
bool is_unchanged(DumpComparison *comparison, EntityPair function);

/* What a call may rely on. It is the same text whether the dump defines the function or not. */
const char *promises_text(Arena *arena, const Outline *dump, const Entity *function);
bool is_exact_definition(const Entity *function);

/* calls.c */

typedef struct CallSite {
    const Entity *caller;
    const char *arguments; /* their opening bracket */
} CallSite;

typedef VEC(CallSite) CallSites;

/* It does if it has a ModuleID. */
bool shows_whole_module(const Outline *dump);

/* The calls of each local function that is never used but as a callee. There are none unless the
 * dump shows the whole module. */
typedef struct KnownCalls {
    Map sites;
} KnownCalls;

KnownCalls find_known_calls(Arena *arena, const Outline *dump);
/* NULL if the function may be reached in some other way. */
const CallSites *known_calls_of(const KnownCalls *known, const Entity *function);
/* If so, the step is checked without the convention. */
bool has_become_fast(const Outline *before, const KnownCalls *known, const Entity *function);

/* The first of the words on the line of `text` that leads up to `place`, or TOKEN_END. */
Token word_before(const char *text, const char *place, const char *words);
bool has_word_before(const char *text, const char *place, const char *words);

#endif
