/* What the files that lower one of LLVM's functions into our IR share.
 *
 * A refusal is sticky: the first one is kept, the function that met it returns a harmless
 * placeholder, and lowering stops at the end of the instruction. */
#ifndef SELCHECK_READ_LOWER_LOWER_H
#define SELCHECK_READ_LOWER_LOWER_H

#include "read/limits.h"
#include "read/module/module.h"

#include <llvm-c/Target.h>

typedef struct PendingInitializer {
    Global *global;
    LLVMValueRef constant;
} PendingInitializer;

typedef enum Exposure { UNEXAMINED, UNEXPOSED, EXPOSED } Exposure;

typedef struct Lowering {
    Module *module;
    Arena *arena;  /* of the result */
    Arena scratch; /* of all else */
    LLVMTargetDataRef layout;
    LLVMValueRef source;
    Function *function;

    const char *refusal;
    unsigned line; /* of the instruction at hand */
    unsigned depth;
    uint64_t lanes;
    LLVMValueRef counterpart; /* the function that it will be compared with, or NULL */
    NameMap invokes;          /* of both, by callee */
    bool holds_new_invokes;
    bool unwinding_held; /* the instruction at hand is an invoke that may unwind */

    /* What makes the accesses of the instruction at hand, and so gets its metadata; or NULL. */
    Value *stand_in;

    bool strictfp;
    const char *denormal_modes[2]; /* of other types and of float; NULL for IEEE's */
    const Value *unconstrained;    /* the latest operation that is exact in spite of strictfp */
    Exposure environment;          /* to what the function calls */

    Block *block; /* at hand, and what it has so far */
    VEC(const Value *) instructions;
    Map types, values, blocks, identities, tbaa_types;
    NameMap namesakes; /* by their contents, how many nodes have an identity */
    VEC(const Global *) globals;
    VEC(PendingInitializer) initializers;
} Lowering;

/* function.c */
void refuse(Lowering *lowering, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Enters one more level of nesting, which the caller leaves with depth--. False past the limit. */
bool descend(Lowering *lowering);
/* Adds an instruction that the file does not have, ahead of the one at hand. */
Value *emit(Lowering *lowering, Value value, uint32_t count, const Value *const *operands);
#define EMIT(lowering, op, result, ...)                       \
    emit(lowering, (Value){.opcode = (op), .type = (result)}, \
         COUNT_OF(((const Value *[]){__VA_ARGS__})), (const Value *[]){__VA_ARGS__})
/* Gives an instruction another operation. It keeps its name, its line and its result's attributes.
 */
void become(Lowering *lowering, Value *value, Opcode opcode, uint32_t count,
            const Value *const *operands);

/* types.c */
const Type *lower_type(Lowering *lowering, LLVMTypeRef type);
/* The type of a value, which unlike that of an object in memory must be within the limits. */
const Type *lower_type_of(Lowering *lowering, LLVMValueRef value);
const Type *void_type(void);
const Type *integer_type(Lowering *lowering, unsigned bits);
bool is_integral_address_space(Lowering *lowering, unsigned space);
uint64_t function_alignment(Lowering *lowering, LLVMValueRef function);

/* constants.c: any operand, though an instruction must have been lowered already. */
const Value *lower_value(Lowering *lowering, LLVMValueRef source);
const Value *integer_constant(Lowering *lowering, const Type *type, uint64_t value);
Bits integer_bits(Lowering *lowering, LLVMValueRef constant);
/* With all members to be filled in. */
Value *new_aggregate(Lowering *lowering, const Type *type);

/* globals.c */
const Value *lower_global(Lowering *lowering, LLVMValueRef source, const Type *type);
const char *global_name(Module *module, LLVMValueRef global);
void lower_initializers(Lowering *lowering);

/* instructions.c: an instruction or a constant expression, into a value that has its type.
 * False if it vanishes. A phi is left without operands. */
bool lower_operation(Lowering *lowering, LLVMValueRef source, Value *value);
void lower_operands(Lowering *lowering, LLVMValueRef source, uint32_t count, Value *value);
void lower_successors(Lowering *lowering, LLVMValueRef source, Value *value);
/* Those that the words name, as in "nnan ninf". */
uint32_t fast_math_flags_in(const char *words);
uint64_t access_alignment(LLVMValueRef instruction);
/* Why this floating-point operation is not modelled, or NULL. */
const char *float_obstacle(Lowering *lowering, const Value *value);
/* The same, for its types alone. */
const char *format_obstacle(const Value *value);

/* environment.c. False if the operation is left as it is. */
bool fold_denormal_mode(Lowering *lowering, Value *value);
void unconstrain(Lowering *lowering, LLVMValueRef source, Value *value);

/* calls.c */
bool lower_call(Lowering *lowering, LLVMValueRef source, Value *value);
/* The types of the result and of the operands. */
Text call_signature(Lowering *lowering, const Value *value);

/* events.c: volatile and atomic accesses, and the other instructions that become calls. */
bool is_event(LLVMValueRef instruction);
void lower_event(Lowering *lowering, LLVMValueRef source, Value *value);
Effects volatile_effects(bool writes);

/* exceptions.c */
bool is_plain_invoke(Lowering *lowering, LLVMValueRef invoke);
void hold_unwinding(Lowering *lowering, const Value *value, Call *call, Text *particulars);
void lower_landing_pad(Lowering *lowering, LLVMValueRef source, Value *value);
void lower_resume(Lowering *lowering, LLVMValueRef source, Value *value);
void finish_exceptional_block(Lowering *lowering, LLVMValueRef terminator);

/* intrinsics.c and library.c. What is known of a callee by its name alone. */
typedef enum Treatment {
    TREAT_AS_CALL,
    TREAT_AS_OPCODE,
    TREAT_AS_NOTHING,
    TREAT_AS_IDENTITY,
    TREAT_AS_VSCALE,
    TREAT_AS_STEPS,
    TREAT_AS_EXPANSION, /* a few operations, of which `opcode` is the main one */
    TREAT_AS_SHIFT,     /* likewise, of a shift whose count may pass the width */
    TREAT_AS_CHOICE,    /* any one value, as a freeze of poison is */
    TREAT_AS_MASKED,    /* the opcode, on the lanes that the last operand enables */
    TREAT_AS_ALLOCATOR, /* a call, whose result has the size that its integer arguments ask for */
} Treatment;

typedef struct KnownCallee {
    Treatment treatment;
    Opcode opcode;
    unsigned expansion; /* which, as vectors.c or shifts.c numbers them */
    CalleeKind kind;
    StringFunction string_function;
    Allocator allocator;
    bool never_returns;
    const char *prototype; /* that a library function must have to be the one that is meant */
} KnownCallee;

KnownCallee classify_intrinsic(LLVMValueRef function);
/* Turns a call that has its operands into what the treatment says. False if it has to stay one. */
bool lower_intrinsic(Lowering *lowering, const KnownCallee *callee, Value *value, Call *call);
void lower_assumptions(Lowering *lowering, LLVMValueRef source, Value *value);
KnownCallee classify_library_function(const char *name);
bool lower_library_call(Lowering *lowering, const KnownCallee *callee, Value *value, Call *call);

/* vectors.c. The name has no "llvm." and no types. False if it is not one of that file's. */
bool classify_vector_intrinsic(const char *name, size_t length, KnownCallee *callee);
/* As lower_intrinsic. */
bool expand_intrinsic(Lowering *lowering, const KnownCallee *callee, Value *value);
/* False for the operands on which an opcode of GROUP_VECTOR is not modelled. */
bool admit_vector_operation(Lowering *lowering, const Value *value, Opcode opcode);
const Value *splat_of(Lowering *lowering, const Type *type, uint64_t number);
const Value *poison_of(Lowering *lowering, const Type *type);
const Type *integer_vector(Lowering *lowering, uint32_t bits, uint32_t lanes);
/* The operands are about to change places, so each takes its attributes with it. */
void detach_attributes(Lowering *lowering, Value *value, uint32_t first);

#define BECOME(lowering, value, op, ...)                                    \
    become(lowering, value, op, COUNT_OF(((const Value *[]){__VA_ARGS__})), \
           (const Value *[]){__VA_ARGS__})

/* shifts.c. As for vectors.c. */
bool classify_shift(const char *name, size_t length, KnownCallee *callee);
void expand_shift(Lowering *lowering, const KnownCallee *callee, Value *value);

/* attributes.c. `holder` is a function or a call; each adds to what is there. */
/* False if the position has none that matter. */
bool add_attributes(Lowering *lowering, LLVMValueRef holder, unsigned position,
                    Attributes *attributes);
void add_effects(Lowering *lowering, LLVMValueRef holder, Effects *effects, Settings *settings);
void add_abi(Lowering *lowering, Attributes *attributes, const char *word);
/* What follows the name of a function's attribute, brackets and all; NULL if it has none such. */
const char *attribute_arguments(Lowering *lowering, LLVMValueRef function, const char *name);
/* The value of a function's string attribute, or NULL. */
const char *string_attribute(Lowering *lowering, LLVMValueRef function, const char *key);

/* ranges.c: the value must lie in one of these as well. */
void restrict_ranges(Arena *arena, Attributes *attributes, const Range *ranges, uint32_t count);

/* nodes.c */
typedef struct MetadataNode {
    unsigned count;
    LLVMValueRef *operands; /* each a node, a string, a constant or NULL */
} MetadataNode;

/* With no operands if it is no node. */
MetadataNode open_node(Lowering *lowering, LLVMValueRef metadata);
/* "" if that operand is no string. */
const char *node_string(Lowering *lowering, MetadataNode node, unsigned index);
/* Text that is equal just for equal metadata, in any module. */
const char *describe_metadata(Lowering *lowering, LLVMValueRef metadata);
/* Likewise, but no two nodes of one function have the same. */
const char *node_identity(Lowering *lowering, LLVMValueRef node);
Scopes lower_scopes(Lowering *lowering, LLVMValueRef list);
/* False if it is of a form that is not modelled. */
bool lower_tbaa_tag(Lowering *lowering, LLVMValueRef metadata, TbaaTag *tag);

/* metadata.c */
void lower_metadata(Lowering *lowering, LLVMValueRef source, Value *value);
/* Gives the instruction metadata that may be changed. */
Metadata *edit_metadata(Lowering *lowering, Value *value);

#endif
