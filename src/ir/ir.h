/* The functions that are checked: a small SSA form that keeps all of LLVM's meaning and none of
 * its API. A function and all that it points to is immutable and lives in one arena. */
#ifndef SELCHECK_IR_IR_H
#define SELCHECK_IR_IR_H

#include "ir/metadata.h"
#include "ir/opcodes.h"
#include "ir/type.h"

#include <string.h>

typedef struct Value Value;
typedef struct Block Block;

/* A predicate is the set of relations for which it holds: ule is LESS | EQUAL, icmp ne and
 * fcmp one are LESS | GREATER. The low four bits are LLVM's numbering of fcmp's predicates. */
enum {
    HOLDS_IF_EQUAL = 1,
    HOLDS_IF_GREATER = 2,
    HOLDS_IF_LESS = 4,
    HOLDS_IF_UNORDERED = 8,
    COMPARES_SIGNED = 16,
};

/* The attributes of a callee itself, without those of any call. */
typedef struct CalleeAttributes {
    Effects effects;
    Attributes result;
    const Attributes *operands;
    uint32_t operand_count;
    bool is_exact;     /* it is defined here, and no other definition can take its place */
    bool closes_cycle; /* of calls, among functions that all promise to return or not to recurse */
} CalleeAttributes;

/* A global variable or a function, as an object that pointers can refer to. */
typedef struct Global {
    const char *name; /* without the @; the same name is the same object in both modules */
    bool is_function, is_constant;
    bool may_be_null;   /* extern_weak */
    bool may_be_merged; /* unnamed_addr, or interposable: its address may be another's */
    bool is_thread_local;
    bool may_be_realigned; /* this very definition is linked, and in no section of its own */
    bool size_is_exact;    /* else `size` is a lower bound, as for a declaration */
    uint64_t size, align;
    /* Only of a constant whose initializer is definitive. */
    const Value *initializer;
    bool initializer_omitted; /* it has such an initializer, but one too large or not modelled */
    const char *omitted_text; /* then that, and the constants that it leads to */
    const Type *pointer_type;
    const CalleeAttributes *declared; /* of a function; NULL if they are not modelled */
} Global;

typedef enum CalleeKind {
    CALLEE_UNKNOWN,  /* declared or indirect: all that its attributes allow can really happen */
    CALLEE_DEFINED,  /* has a body in the module, which is not looked at */
    CALLEE_LIBRARY,  /* a function of the C or C++ library, which optimizers know more about */
    CALLEE_INEXACT,  /* a mathematical intrinsic with no exact definition: sin, pow, ... */
    CALLEE_VOLATILE, /* stands for a volatile access */
    CALLEE_OPAQUE,   /* stands for an operation that is not modelled: an atomic, an intrinsic */
} CalleeKind;

/* Library functions whose meaning on known data is modelled. */
typedef enum StringFunction {
    STRING_NONE,
    STRING_STRLEN,
    STRING_STRNLEN,
    STRING_STRCHR,
    STRING_STRRCHR,
    STRING_MEMCHR,
    STRING_MEMRCHR,
    STRING_MEMCMP,
    STRING_BCMP,
    STRING_STRCMP,
    STRING_STRNCMP,
    STRING_WCSLEN16,
    STRING_WCSLEN32,
} StringFunction;

/* What a callee is known to do to the heap. */
typedef enum Allocator {
    ALLOCATOR_NONE,
    ALLOCATOR_MALLOC, /* its integer arguments multiply to the size of a new object */
    ALLOCATOR_CALLOC, /* which this one zeroes */
    ALLOCATOR_FREE,
} Allocator;

/* Of OP_CALL. ir/same.h tells whether two calls have the same callee. */
typedef struct Call {
    CalleeKind kind;
    StringFunction string_function;
    /* "@f", or words such as "atomicrmw add seq_cst". NULL if the last operand is the callee. */
    const char *name;
    /* All else that selects the behaviour: function type, calling convention, immediate and
     * metadata arguments, and the tags of operand bundles, whose values follow the arguments. */
    const char *signature;
    Effects effects;                  /* the call site's and the callee's together */
    const CalleeAttributes *declared; /* NULL unless the callee is a function of the module */
    Allocator allocator;
    uint64_t site;   /* tells apart the calls that selcheck's inlining could have taken; else 0 */
    bool exits;      /* it is the library's exit or abort, though of kind CALLEE_UNKNOWN */
    bool is_tail;    /* so the callee touches no local of the caller */
    bool is_invoked; /* it is nounwind here only as a later call tells whether it has unwound */
    bool invokes_definition; /* as a plain call it would be of kind CALLEE_DEFINED */
} Call;

typedef enum BundleKind {
    BUNDLE_NONNULL,
    BUNDLE_NOUNDEF,
    BUNDLE_ALIGN,           /* pointer, alignment and perhaps an offset */
    BUNDLE_DEREFERENCEABLE, /* pointer, size */
} BundleKind;

/* A bundle of OP_ASSUME: `count` operands from `first` on. */
typedef struct Bundle {
    BundleKind kind;
    uint32_t first, count;
} Bundle;

/* What one index of getelementptr adds: index * bytes, or for a struct's field just bytes. */
typedef struct GepStep {
    bool is_field;
    uint64_t bytes;
} GepStep;

typedef enum ValueKind {
    VALUE_PARAMETER,
    VALUE_INSTRUCTION,
    VALUE_BITS,      /* a scalar integer or floating-point constant */
    VALUE_ZERO,      /* null or zeroinitializer, of a type that is no integer or float */
    VALUE_UNDEF,     /* of any type */
    VALUE_POISON,    /* of any type */
    VALUE_AGGREGATE, /* a vector (splats too), array or struct: its members are the operands */
    VALUE_GLOBAL,
    VALUE_EXPRESSION, /* a constant expression: like an instruction, but in no block */
} ValueKind;

struct Value {
    ValueKind kind;
    const Type *type;
    uint32_t id;      /* parameters first, then instructions: below Function.value_count */
    const char *name; /* of a parameter or instruction, as in the file ("%x", "%7"), or NULL */
    unsigned line;    /* of an instruction; 0 if not known */
    const char *text; /* of an instruction, as its file spells it, or NULL */
    Bits bits;
    const Global *global;

    Opcode opcode;
    uint32_t flags;
    bool nsz_only_on_operands; /* as from LLVM 23 on; it is set with or without that flag */
    uint32_t predicate;
    uint32_t operand_count;
    const Value **operands;
    const Block *block;
    /* phi: where each operand comes from. br: the true target, then the false; operand 0 is the
     * condition, if any. switch: the default, then the target of each operand after the first. */
    uint32_t block_count;
    const Block **blocks;
    /* shufflevector: the mask, with -1 for poison. extractvalue and insertvalue: the path. */
    uint32_t index_count;
    const int32_t *indices;
    const GepStep *steps; /* one for each operand after the first */
    /* Of alloca, load and store. The intrinsics have it as an attribute of their pointers. */
    uint64_t align;
    uint64_t element_size;    /* of alloca, whose operand is the number of elements */
    const Type *element_type; /* of alloca and getelementptr, as written; only for printing */
    /* Of a parameter, of the result of anything that LLVM writes as a call, of a load's metadata.
     * Those of the call site and of the callee are joined. NULL if there are none. */
    const Attributes *attributes;
    const Attributes *operand_attributes; /* one for each operand of such a call, or NULL */
    const Call *call;
    uint32_t bundle_count;
    const Bundle *bundles;
    const Metadata *metadata; /* NULL if it has none with a meaning */
    uint32_t weight_count;    /* !prof branch_weights */
    const uint64_t *weights;
    bool weights_unstated;   /* it has weights, but its CHECK lines do not say which */
    bool loop_must_progress; /* on a branch: llvm.loop.mustprogress */
};

struct Block {
    uint32_t index;
    const char *name;
    uint32_t instruction_count; /* phis first, the terminator last */
    const Value **instructions;
};

typedef struct Function {
    const char *name; /* without the @ */
    unsigned line;
    const Type *result_type;
    Attributes result_attributes;
    Effects effects;
    uint32_t parameter_count;
    const Value **parameters;
    /* Those that the entry can reach, in reverse postorder. Phis name no others. */
    uint32_t block_count;
    const Block **blocks;
    uint32_t value_count;
    /* Every global that an operand, or the initializer of another of these, names. */
    uint32_t global_count;
    const Global **globals;
    const char *frame; /* whether it is variadic, its collector and its prefix data, as text */
    const char *data_layout; /* as in the module, or NULL; only for printing */
    bool big_endian, null_pointer_is_valid;
    bool dereferenceable_only_on_entry; /* of its parameters, as from LLVM 23 on */
    bool scalable;                      /* it depends on vscale, which the reader has fixed */
    unsigned vscale;
    bool vscale_is_largest; /* vscale_range allows no larger one */
    bool masks_division;    /* by lanes that may be poison, which is read as undefined behaviour */
    bool reads_vscale;      /* some constant in it stands for a value that depends on vscale */
} Function;

/* In the order of the blocks. `continue` works in the body, and `break` does not. */
#define FOR_EACH_INSTRUCTION(function, instruction)                                               \
    for (uint32_t block_ = 0; block_ < (function)->block_count; block_++)                         \
        for (const Value *const *                                                                 \
                 at_ = (function)->blocks[block_]->instructions,                                  \
                *const *end_ = at_ + (function)->blocks[block_]->instruction_count, *instruction; \
             at_ < end_ && (instruction = *at_); at_++)

static inline const Attributes *attributes_of_operand(const Value *user, uint32_t index)
{
    return attributes_or_none(user->operand_attributes ? &user->operand_attributes[index] : NULL);
}

static inline bool call_may_write(const Call *call)
{
    return !(denied_everywhere(&call->effects) & ACCESS_WRITE);
}

/* A callee that synchronizes may have another thread do the freeing. */
static inline bool call_may_free(const Call *call)
{
    return !call->effects.nofree ||
           (!call->effects.nosync && call->kind != CALLEE_VOLATILE && call_may_write(call));
}

/* Nothing that it has written is ever seen after it unwinds. */
static inline bool call_never_unwinds(const Call *call)
{
    return call->effects.nounwind && !call->is_invoked;
}

/* Of one that is no opcode. The name has no "llvm." and no types. */
static inline bool calls_intrinsic(const Call *call, const char *name)
{
    size_t start = strlen("@llvm."), length = strlen(name);
    return call && call->name && strncmp(call->name, "@llvm.", start) == 0 &&
           strncmp(call->name + start, name, length) == 0 &&
           strchr(".", call->name[start + length]);
}

/* Of an instruction whose own accesses are run: is it marked tail, so that it touches no alloca? */
static inline bool spares_allocas(const Value *value)
{
    return metadata_or_none(value->metadata)->tail ||
           (value->call && value->call->string_function && value->call->is_tail);
}

/* Does the callee get a pointer as this operand? That is not so of a copy, nor of its own address.
 */
static inline bool passes_pointer(const Value *call, uint32_t index)
{
    return type_holds_pointer(call->operands[index]->type) &&
           !attributes_of_operand(call, index)->byval &&
           (call->call->name || index + 1 < call->operand_count);
}

/* The accesses that the callee may make through an operand. */
static inline int access_through(const Value *call, uint32_t index)
{
    return passes_pointer(call, index)
               ? ACCESS_ALL & ~attributes_of_operand(call, index)->denied_access &
                     ~call->call->effects.denied[LOCATION_ARGUMENTS]
               : 0;
}

/* May it turn a pointer into a number from which the pointer can be made again? */
static inline bool may_expose(const Value *value)
{
    bool any = value->opcode == OP_PTRTOINT ||
               (value->kind == VALUE_INSTRUCTION &&
                (value->opcode == OP_CALL || opcode_has(value->opcode, TRAIT_READS)));
    for (uint32_t i = 0; !any && i < value->operand_count; i++)
        any = value->operands[i]->kind >= VALUE_AGGREGATE && may_expose(value->operands[i]);
    return any;
}

/* Is it a constant that names no global, not even in an expression? */
static inline bool is_literal(const Value *value)
{
    bool holds = value->kind > VALUE_INSTRUCTION && value->kind != VALUE_GLOBAL;
    for (uint32_t i = 0; holds && i < value->operand_count; i++)
        holds = is_literal(value->operands[i]);
    return holds;
}

static inline const Value *block_terminator(const Block *block)
{
    return block->instructions[block->instruction_count - 1];
}

#endif
