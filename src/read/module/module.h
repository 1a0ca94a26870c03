/* What the files of this layer share about a module that has been read. */
#ifndef SELCHECK_READ_MODULE_MODULE_H
#define SELCHECK_READ_MODULE_MODULE_H

#include "read/module/quote.h"
#include "read/read.h"
#include "read/releases.h"
#include "read/text/outline.h"

#include <llvm-c/Core.h>

/* In !{!"unknown", ...}, this stands for branch weights that a test does not spell out. */
#define UNSTATED_WEIGHTS "not in the CHECK lines"

typedef struct Definition {
    LLVMValueRef function;
    const Entity *entity;
    const Unreadable *unreadable; /* if it is set, the function has only a stand-in for a body */
} Definition;

/* What a function was lowered to at vscale 1, whatever its counterpart. */
typedef struct KeptLowering {
    const Function *function;
    uint32_t index;
    unsigned release;
    bool release_mattered;
} KeptLowering;

struct Module {
    Arena arena;
    const char *file;
    LLVMContextRef context;
    LLVMModuleRef llvm; /* verified, and without debug information */
    /* Of the file's text; for bitcode, of what LLVM prints, whose lines mean nothing to a user. */
    Outline outline;
    Outline written; /* of the text before any repair */
    /* The line of the user's file for each line of the text, from 1; NULL if they are the same. */
    const unsigned *lines;
    uint32_t line_count;
    VEC(Definition) definitions;
    Map definition_of_entity; /* to the index, plus one */
    NameMap unreadable;       /* by the names of the functions, with the @ */
    bool layout_is_guess;
    unsigned shown_release;
    unsigned release; /* by whose rules it is lowered */
    bool release_mattered;
    bool keeps_lowering; /* the first */
    KeptLowering kept;

    /* Filled on demand. */
    Outline printed;
    VEC(const Entity *) printed_definitions;
    Quotable quotable; /* `printed` */
    const Module *compared_with;
    Map same_variables;   /* same.c: to those of that module which are known to be the same */
    LLVMValueRef scratch; /* a declaration in a module of its own, to print attributes on */
    Map attributes, callees, metadata_kinds, metadata_texts, unnamed_globals, constant_texts;
};

/* Takes a string that LLVM allocated. */
char *take_message(Arena *arena, char *message);
const char *value_name(LLVMValueRef value);
bool is_debug_call(LLVMValueRef instruction);

/* The user's line for one of the outline's, or 0. */
unsigned module_line(const Module *module, unsigned line);
/* Like module_read, for text that was put together from the lines of a file. */
Module *module_read_lines(Arena *arena, const char *file, const char *bytes, size_t size,
                          const unsigned *lines, uint32_t line_count, ReadOptions options,
                          Diagnostic *diagnostic);

/* Does the release by which the module is lowered have this? Ask only where the answer matters. */
bool module_has(Module *module, ReleaseChange change);
/* The same, where it may not: this question is not remembered. */
bool module_would_have(const Module *module, ReleaseChange change);
/* The function, in `printed`. */
const Entity *printed_definition(Module *module, uint32_t index);

bool is_within_size(Arena *arena, size_t size, Diagnostic *diagnostic);
/* Sets the context, `llvm` and the outline. False if the input cannot be read. */
bool parse_module(Module *module, const char *bytes, size_t size, ReadOptions options,
                  Diagnostic *diagnostic);

/* chains.c: is one past the limit? For a module that has been parsed, and not yet verified. */
bool has_long_metadata_chain(const Module *module);

typedef enum ParseResult { PARSED, MALFORMED, PAST_A_LIMIT } ParseResult;

/* The same, all or nothing, for the text in the module's outline. */
ParseResult parse_outlined(Module *module, ReadOptions options, Diagnostic *diagnostic);
/* isolate.c: after that has failed, reads the functions that can be read. False if there is none,
 * or the fault may hide one. */
bool parse_readable_part(Module *module, ReadOptions options, Diagnostic *diagnostic);

#endif
