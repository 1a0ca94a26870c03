/* All that alignment needs to know of attributes, beyond whether one set implies another. */
#ifndef SELCHECK_REFINE_ALIGN_GRAPH_ATTRIBUTES_H
#define SELCHECK_REFINE_ALIGN_GRAPH_ATTRIBUTES_H

#include "ir/ir.h"

/* Attributes may be NULL throughout. */

/* Is it undefined behaviour if the value is undef or poison? */
bool demands_definition(const Attributes *attributes);
/* Those that speak of the value alone, and so hold wherever it is used. That a parameter is
 * dereferenceable is among them. */
const Attributes *lasting_attributes(Arena *arena, const Attributes *attributes, bool of_parameter);
Attributes without_lasting(Attributes attributes);
Attributes *copied_attributes(Arena *arena, const Attributes *attributes);
const Attributes *with_noundef(Arena *arena, const Attributes *attributes);
const Attributes *with_nonnull(Arena *arena, const Attributes *attributes);
const Attributes *with_alignment(Arena *arena, const Attributes *attributes, uint64_t align);
/* In place of those that it had. */
const Attributes *with_range(Arena *arena, const Attributes *attributes, Range range);
/* Of a pointer to the start of an object that is never freed. */
const Attributes *object_attributes(Arena *arena, uint64_t size, uint64_t align, bool nonnull);
bool same_lasting_attributes(const Attributes *a, const Attributes *b);
bool has_only_lasting(const Attributes *attributes);
/* Of memset or memcpy: its attributes ask for no more than an aligned access of that size. */
bool asks_only_access(const Value *operation, uint64_t size);
/* Of an access or a lifetime marker: but for sizes and alignments, its attributes follow from what
 * it does. */
bool has_usual_attributes(const Value *user, bool null_is_valid);
uint64_t operand_alignment(const Value *operation, uint32_t operand);
bool has_noalias(const Attributes *attributes);
bool limits_captures(const Attributes *attributes);
/* In a way that lets it be accessed, which its address alone does not. */
bool may_capture(const Value *call, uint32_t operand);
/* The call may capture it, but only in the pointer that it gives. */
bool may_only_return(const Value *call, uint32_t operand);

/* The callee writes nothing through it, and keeps no copy that it could write through. */
bool is_only_read(const Value *call, uint32_t operand);
const Value *without_tail(Arena *arena, const Value *operation);

/* It writes nothing and always returns, so the source need not make it. */
bool call_is_removable(const Call *call);
/* It is a function of its operands alone, and never undefined. */
bool call_is_pure(const Call *call);
/* Of a call, or of any other operation that both functions must make in step. */
bool operation_may_write(const Value *operation);
bool operation_may_release(const Value *operation);
bool operation_may_write_to(const Value *operation, Location location);

/* May the function read any memory, through any pointer, without breaking a promise? */
bool reads_freely(const Function *function);
/* Has it a promise other than noalias that a read may break? */
bool limits_reads(const Function *function);
/* Does it promise of the pointers that are based on some parameter what it does not of others? */
bool limits_pointers(const Function *function);
bool function_must_progress(const Function *function);
/* Does the !tbaa of two accesses say that they do not overlap? */
bool types_are_apart(const Value *a, const Value *b);
bool has_scopes(const Value *access);
/* Of one in a series of accesses to the same bytes: has it at most a type tag, and the same as the
 * others that have one? `tagged` starts as NULL. */
bool metadata_is_consistent(const Value *access, const Value **tagged);

#endif
