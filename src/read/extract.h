/* Cuts a module's text down to one function and what that needs, debug information aside. */
#ifndef SELCHECK_READ_EXTRACT_H
#define SELCHECK_READ_EXTRACT_H

#include "read/outline.h"

typedef struct Extraction {
    Arena *arena;
    const Outline *outline;
    VEC(const Entity *) entities; /* in the order of the text */
    bool with_stubs;
    Map needs;
    VEC(const Entity *) pending;
} Extraction;

/* Other functions become declarations or, with stubs, stay definitions but lose their bodies. */
Extraction extract_function(Arena *arena, const Outline *outline, const Entity *function,
                            bool with_stubs);
/* Adds what some other text refers to. */
void extract_references(Extraction *extraction, const char *text);
const char *extracted_text(const Extraction *extraction, const Entity *entity);

#endif
