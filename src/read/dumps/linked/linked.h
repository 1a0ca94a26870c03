/* A pass that sees the whole module changes a function together with its callers, so that neither
 * is refined if it is taken alone. What they have agreed on is found in the two dumps, and both
 * sides of each step are restated to say it. Every claim is then checked by one step and relied on
 * by others. The first call or return that broke one would be made by a function for which all held
 * so far, so if all the steps are valid there is none. */
#ifndef SELCHECK_READ_DUMPS_LINKED_LINKED_H
#define SELCHECK_READ_DUMPS_LINKED_LINKED_H

#include "read/dumps/dump.h"
#include "read/dumps/linked/prototype.h"

typedef enum Moment { BEFORE, AFTER, MOMENTS } Moment;

/* What functions and their callers agree on, in two dumps of the whole module. */
typedef struct Linking {
    Arena *arena;
    const Outline *dumps[MOMENTS];
    KnownCalls calls[MOMENTS];
    bool has_interposition;
    NameMap interfaces, variables;
    Map locals; /* by function */
    Map users;  /* by variable of the earlier dump; made on request */
    bool has_users;
} Linking;

typedef struct LinkedParameter {
    int32_t place;        /* in the later list; negative if it is gone */
    bool is_ignored;      /* the later function does the same even if it is poison */
    const char *constant; /* that every call passes, if the later body no longer asks; or NULL */
} LinkedParameter;

/* Of a function that both dumps define, and that no other definition can replace. */
typedef struct Interface {
    EntityPair function;
    Prototype headers[MOMENTS];
    const CallSites *sites;      /* NULL unless the later dump shows all of them, each in a step */
    LinkedParameter *parameters; /* by the earlier list */
    bool has_new_facts;          /* nonnull or range, on parameters that are otherwise the same */
    bool lost_parameters, lost_result, is_recursive;
    const char *constant_result; /* or NULL */
    bool answers_for_calls;      /* its step covers every call that an earlier caller makes */
    bool returns_poison;         /* in its place, which no call minds */
} Interface;

static inline bool binds_callers(const Interface *interface)
{
    return interface->has_new_facts || interface->lost_parameters || interface->lost_result;
}

/* interface.c. `calls` are those of the later dump. */
Linking *linking_new(Arena *arena, const Outline *before, const Outline *after,
                     const KnownCalls *calls);
/* The set of the later functions that need a step, even if they have not changed. */
Map find_bound_callers(Linking *linking);
bool is_never_called(const Linking *linking, const Entity *function);
/* NULL if there is none. */
const Interface *interface_of(Linking *linking, const char *name);
const NameMap *locals_of(Linking *linking, const Entity *function);
/* Is it the same in both dumps, and no undef or poison? */
bool is_lasting_constant(const Linking *linking, const char *value);
/* Do the attributes of a parameter or a result let poison pass? */
bool allows_poison(const char *attributes);
/* Among the groups on the rest of the line. */
bool has_attribute(const Linking *linking, const char *from, Moment moment, const char *words);

/* callee_lists.c. Of a later function. It gives `text` itself if there is none. */
const char *without_kept_callee_lists(Linking *linking, const Entity *function, const char *text);

/* results.c */
void find_constant_result(Linking *linking, Interface *interface);
/* What the first `ret` from `text` on gives; with no start if there is none. */
Passed next_return(Arena *arena, const char *text, const char *end);

/* variables.c. What stands for the earlier variable, or NULL if that is its own text. */
const char *restated_variable(Linking *linking, const Entity *variable);

/* restate.c. Each gives NULL if the text stays as it is. */
const char *restated_definition(Linking *linking, EntityPair function, Moment moment);
const char *restated_declaration(Linking *linking, const char *name, const char *text,
                                 Moment moment);

#endif
