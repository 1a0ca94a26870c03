/* Reads LLVM modules, as text or bitcode, with LLVM's own parser and verifier. */
#ifndef SELCHECK_READ_READ_H
#define SELCHECK_READ_READ_H

#include "base/diagnostic.h"
#include "ir/ir.h"
#include "read/content.h"

typedef struct Module Module;

typedef struct ReadOptions {
    /* Accept a pasted fragment that lacks declarations or metadata, and note what was assumed. */
    bool allow_fragment;
    /* What is usual in LLVM's tests calls for no note: LLVM 23's floating-point literals, and
     * attribute groups that are not defined. The module is for one function, and is read whole or
     * not at all. */
    bool from_test;
} ReadOptions;

/* NULL if it cannot be read; the diagnostic, in `arena`, then says why. With a module, the
 * diagnostic may hold a note. The bytes are copied. */
Module *module_read(Arena *arena, const char *file, const char *bytes, size_t size,
                    ReadOptions options, Diagnostic *diagnostic);
/* If it was read from just these bytes, and they needed no repair, it is made as good as new. */
bool module_reuse(Module *module, const char *file, const char *bytes, size_t size);
/* The first function that is lowered will be wanted again, and so is to last with the module. */
void module_keep_lowering(Module *module);
void module_free(Module *module);

/* The functions that have a body, in the order of the file. */
uint32_t module_function_count(const Module *module);
const char *module_function_name(const Module *module, uint32_t index);
unsigned module_function_line(const Module *module, uint32_t index);
unsigned module_function_last_line(const Module *module, uint32_t index);
/* -1 if there is none. */
int32_t module_find_function(const Module *module, const char *name);

/* If not, none of its instructions has branch weights. */
bool module_may_have_weights(const Module *module, uint32_t index);
/* May another module rely on this one to define the function? */
bool module_exports(const Module *module, uint32_t index);
/* As a function or an alias. */
bool module_defines(const Module *module, const char *name);
/* Does its text show that it is not all that LLVM printed? */
bool module_is_cut_short(const Module *module);

/* A function that LLVM cannot read, or that needs something which it cannot. */
typedef struct Unreadable {
    Diagnostic why;
    bool is_unsupported; /* the text may be right: it passes a limit, or is of a newer LLVM */
} Unreadable;

/* NULL if the function has been read. */
const Unreadable *module_function_unreadable(const Module *module, uint32_t index);
/* The release of LLVM whose parser reads modules. */
unsigned parser_release(void);

/* The release of LLVM that its syntax or its producer shows; 0 if neither does. */
unsigned module_shown_release(const Module *module);
/* From now on it is lowered by the rules of this release. */
void module_set_release(Module *module, unsigned release);
/* Has anything been lowered since then that some other release gives another meaning? */
bool module_release_mattered(const Module *module);
/* It has a triple that this LLVM has no target for, and no data layout. */
bool module_layout_is_guess(const Module *module);

/* The function in our own IR, at the vscale nearest to this one that its vscale_range allows. NULL
 * if it uses what is not modelled or passes a limit; the diagnostic then names that. */
const Function *module_lower(Module *module, uint32_t index, unsigned vscale, Arena *arena,
                             Diagnostic *unsupported);
/* Where there are two forms with one meaning, it takes the one that the other function has. */
const Function *module_lower_beside(Module *module, uint32_t index, const Module *other,
                                    uint32_t other_index, unsigned vscale, Arena *arena,
                                    Diagnostic *unsupported);

/* Are two functions the same but for their names, with all that they refer to? */
bool module_same_function(Module *a, uint32_t index_a, Module *b, uint32_t index_b);

/* The text of a module with this function and just what it needs. */
const char *module_extract(Module *module, uint32_t index, Arena *arena);
/* Adds all that the function's meaning depends on. What two functions of one module share is
 * written once, so the content also tells that it is the same thing. */
void module_content(Module *module, uint32_t index, Content *content);

#endif
