/* Cuts a module's text down to one function and what that needs. */
#ifndef SELCHECK_READ_MODULE_EXTRACT_H
#define SELCHECK_READ_MODULE_EXTRACT_H

#include "read/text/outline.h"

/* For a body that is left out. Lowering refuses it, so nothing can take it for what the function
 * does. */
#define STAND_IN_BODY "{ indirectbr ptr null, [] }"

typedef struct Extraction {
    Arena *arena;
    const Outline *outline;
    VEC(const Entity *) entities;
    bool as_written;
    Map needs;
    VEC(const Entity *) pending;
} Extraction;

/* From text that LLVM printed, other functions become declarations, unless the linker may replace
 * them, which no declaration can say. From text as it was written,
 * they stay definitions but lose their bodies, and debug information is blanked out. `function` may
 * be NULL. */
Extraction extract_function(Arena *arena, const Outline *outline, const Entity *function,
                            bool as_written);
/* Adds another function, with its body. */
void extract_also(Extraction *extraction, const Entity *function);
/* The same, with STAND_IN_BODY unless its own is needed. */
void extract_header(Extraction *extraction, const Entity *function);
bool is_extracted(const Extraction *extraction, const Entity *entity);
/* Adds what some other text refers to. */
void extract_references(Extraction *extraction, const char *text);
/* Puts the entities in the order of the text, after any of the two above. */
void sort_extraction(Extraction *extraction);
/* A definition's header, without what only a definition may have. */
const char *declaration_of(Arena *arena, const Entity *definition);
const char *extracted_text(const Extraction *extraction, const Entity *entity);

#endif
