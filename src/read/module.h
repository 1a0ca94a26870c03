/* What the files of this layer share about a module that has been read. */
#ifndef SELCHECK_READ_MODULE_H
#define SELCHECK_READ_MODULE_H

#include "read/outline.h"
#include "read/read.h"

#include <llvm-c/Core.h>

typedef struct Definition {
    LLVMValueRef function;
    const Entity *entity;
} Definition;

struct Module {
    Arena arena;
    const char *file;
    LLVMContextRef context;
    LLVMModuleRef llvm; /* verified, and without debug information */
    /* Of the file's text; for bitcode, of what LLVM prints, whose lines mean nothing to a user. */
    Outline outline;
    bool has_lines;
    VEC(Definition) definitions;
    Map definition_of_entity; /* to the index, plus one */

    /* Filled on demand. */
    Outline printed;
    LLVMValueRef scratch; /* a declaration in a module of its own, to print attributes on */
    Map attributes, callees, metadata_kinds, metadata_digests, unnamed_globals;
};

/* Takes a string that LLVM allocated. */
char *take_message(Arena *arena, char *message);
const char *value_name(LLVMValueRef value);
bool is_debug_call(LLVMValueRef instruction);

/* Sets the context, `llvm`, the outline and `has_lines`. False if the input cannot be read. */
bool parse_module(Module *module, const char *bytes, size_t size, ReadOptions options,
                  Diagnostic *diagnostic);

static inline void *map_get_pointer(const Map *map, const void *key)
{
    return (void *)(uintptr_t)map_get(map, (uintptr_t)key);
}

static inline void map_put_pointer(Map *map, const void *key, const void *value)
{
    map_put(map, (uintptr_t)key, (uintptr_t)value);
}

#endif
