/* The result and the list of a function's header or of a call, as LLVM prints them on one line. */
#ifndef SELCHECK_READ_DUMPS_LINKED_PROTOTYPE_H
#define SELCHECK_READ_DUMPS_LINKED_PROTOTYPE_H

#include "read/text/outline.h"

/* A parameter, an argument or a result. A part that it lacks is empty. */
typedef struct Passed {
    const char *start, *end;
    const char *type, *attributes, *value;
} Passed;

typedef struct Prototype {
    const char *line;
    const char *lead; /* all before the result, such as the linkage and the convention */
    Passed result;
    VEC(Passed) list;
    const char *list_start, *list_end; /* within the brackets, and short of any "..." */
    bool is_variadic;
} Prototype;

/* `bracket` opens the list, somewhere in `text`. */
Prototype read_prototype(Arena *arena, const char *text, const char *bracket);
/* Of a text that starts with a definition or a declaration. */
Prototype read_header(Arena *arena, const char *text);
/* Of a call; NULL if it has none. */
const char *result_name(Arena *arena, const Prototype *call);
/* The type and the value that start there; with no start if the line ends. */
Passed read_operand(Arena *arena, const char *start);

/* `words` has a space between each two. */
bool has_any_word(const char *text, const char *words);
/* What is in brackets does not count, nor do numbers. */
bool has_only_words(const char *text, const char *words);
/* A word goes with its brackets. */
const char *without_words(Arena *arena, const char *text, const char *words);

/* How often each local name occurs in a function's body. */
NameMap count_locals(Arena *arena, const Entity *function);

static inline uintptr_t occurrences(const NameMap *locals, const char *name)
{
    return (uintptr_t)name_get(locals, name);
}

#endif
