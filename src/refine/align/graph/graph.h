/* The values of both functions, in one hash-consed graph. A node means what the same LLVM value
 * would: it may be poison, and each use of it chooses anew where it depends on undef. */
#ifndef SELCHECK_REFINE_ALIGN_GRAPH_GRAPH_H
#define SELCHECK_REFINE_ALIGN_GRAPH_GRAPH_H

#include "base/map.h"
#include "base/vec.h"
#include "ir/fold.h"

enum { NODE_SAMPLES = 6 };

/* What a symbol that is a pointer is known to be. */
typedef enum Pointee {
    POINTEE_ANY,
    POINTEE_ARGUMENT,
    POINTEE_NOALIAS,
    POINTEE_GLOBAL,
    POINTEE_LOCAL,
    POINTEE_NEW, /* a noalias result */
} Pointee;

/* Where the source and the target stand: the next instruction of each. */
typedef struct JointPoint {
    uint32_t blocks[2], indices[2];
} JointPoint;

typedef struct Exposure Exposure;

/* An integer of at most 64 bits, or an address, is poison or else lies from `low` to `high`,
 * wrapping around, and has no bit that `ones` lacks. */
typedef struct Confinement {
    uint64_t low, high, ones;
} Confinement;

/* A symbol, which stands for an arbitrary value, is a VALUE_PARAMETER, and an operation is a
 * VALUE_INSTRUCTION whose operands are nodes. An access or a call is an operation too, but then
 * stands for its execution, and a symbol for its result. */
typedef struct Node {
    Value value;
    uint32_t id;     /* above those of its operands */
    uint32_t newest; /* the id of the last symbol or freeze that it depends on */
    bool is_fixed;   /* it does not depend on undef */
    bool is_defined; /* nor is it poison */
    bool is_total;   /* it is poison only if an operand is */
    bool may_trap;   /* to compute it may be undefined behaviour */
    Pointee pointee;
    bool is_byval;        /* so nobody can free it */
    bool is_folded_table; /* a constant that one function reads in more places than the other */
    /* Of an object that nobody else knows at first: how each function exposes it, if at all. */
    bool is_watched;
    Exposure *exposures[2];
    const JointPoint *made_at; /* of a pointer that was loaded, or given by a callee */
    bool is_carried;           /* round a loop, so it may be any value of the function */
    /* Or else, if there are any, one that is derived from one of these. */
    uint32_t origin_count;
    const struct Node **origins;
    Confinement confinement;
    uint32_t needless_flags; /* those that its operands could never break */
    /* Its bits for a few values of the symbols. They suggest which nodes are equal. */
    uint64_t samples[NODE_SAMPLES];
    bool is_opaque; /* some of what they come from is only hashed */
    struct Node *next_alike;
} Node;

typedef VEC(const Node *) Nodes;

typedef struct Graph {
    Arena *arena;
    uint32_t count;  /* of ids */
    uint32_t owners; /* of tables */
    uint64_t exposure_work;
    Map nodes, constants, types;
    Map sums; /* by the samples of two operands: the first add or `or` of such */
    NameMap globals;
    NameMap renewed_scopes; /* those that may be declared between two accesses that name them */
    const Node *truth[2];
    bool null_is_valid;      /* so that null may lead anywhere, like any number */
    bool makes_pointers;     /* some function does, of integers */
    bool has_placed_errno;   /* by ASSUME_ERRNO_ALONE */
    bool trusts_comparisons; /* under ASSUME_COMPARED_NOT_UNDEF */
} Graph;

void graph_init(Graph *graph, Arena *arena);
const Type *bits_type(Graph *graph, uint32_t bits);

/* The caller may say more of it, before its first use. */
Node *node_symbol(Graph *graph, const Type *type, const Attributes *attributes);
/* A symbol for what memory or a callee gives there. */
Node *node_obtained(Graph *graph, const Type *type, const Attributes *attributes, JointPoint point);
/* Globals are symbols, and the first of each name says what is known of it. */
const Node *node_global(Graph *graph, const Global *global);
const Node *node_constant(Graph *graph, const Value *constant);
/* Of at most 64 bits. */
const Node *node_integer(Graph *graph, const Type *type, uint64_t value);
/* The operation of `like` on these operands, as it is. */
const Node *node_verbatim(Graph *graph, const Value *like, const Node *const *operands);
/* Such a node that equals no other. */
const Node *node_unique(Graph *graph, const Value *like, const Node *const *operands);

/* simplify.c: a node with exactly the meaning of the operation, in a normal form. */
const Node *node_operation(Graph *graph, const Value *operation, const Node *const *operands);
/* The same, given that the operands are as confined as their `bounded` copies. */
const Node *node_within(Graph *graph, const Value *operation, const Node *const *bounded);
const Node *node_not(Graph *graph, const Node *condition);
const Node *node_select(Graph *graph, const Node *condition, const Node *yes, const Node *no);
/* These look at `b` only if `a` does not settle the matter. */
const Node *node_and(Graph *graph, const Node *a, const Node *b);
const Node *node_or(Graph *graph, const Node *a, const Node *b);
const Node *node_compare(Graph *graph, uint32_t predicate, const Node *a, const Node *b);
const Node *node_binary(Graph *graph, Opcode opcode, const Node *a, const Node *b);
const Node *node_cast(Graph *graph, Opcode opcode, const Node *a, const Type *type);
/* By truncating it, or by extending its sign. */
const Node *node_resized(Graph *graph, const Node *integer, const Type *type);
/* The value that has this byte throughout, or NULL. */
const Node *node_repeated(Graph *graph, const Node *byte, const Type *type);
const Node *node_offset(Graph *graph, const Node *pointer, uint64_t bytes);
const Node *node_offset_in_bounds(Graph *graph, const Node *pointer, uint64_t bytes);
const Node *node_advanced(Graph *graph, const Node *pointer, const Node *bytes);
/* One that refines an extension, with that moved onto the operands of its operand; or NULL. */
const Node *node_widened(Graph *graph, const Node *extension);
/* The operand of a negation, or NULL. */
const Node *node_negated(const Node *node);
bool opcode_commutes(const Value *operation);

/* confine.c */
void confine_node(Node *node);
/* Of an integer of at most 64 bits. */
Wide node_least(const Node *node, bool is_signed);
Wide node_most(const Node *node, bool is_signed);
/* Of integers of that width: what both say, and what either does. */
Confinement confinement_meet(Confinement a, Confinement b, uint32_t bits);
Confinement confinement_join(Confinement a, Confinement b, uint32_t bits);
/* That of an integer, given that this comparison with the other holds. */
Confinement confinement_by(uint32_t predicate, const Node *node, const Node *other);
/* Unless it is poison. */
bool is_within_range(const Node *node, const Range *range);
/* By the ranges of its operands, unless it is poison. */
bool comparison_is_settled(const Value *comparison, const Node *a, const Node *b, bool *outcome);

/* sample.c */
void sample_node(Graph *graph, Node *node);
bool same_samples(const Node *a, const Node *b);

static inline const Node *node_operand(const Node *node, uint32_t index)
{
    return (const Node *)node->value.operands[index];
}

static inline bool has_node(Nodes nodes, const Node *node)
{
    for (uint32_t i = 0; i < nodes.count; i++)
        if (nodes.items[i] == node)
            return true;
    return false;
}

static inline bool node_is_operation(const Node *node)
{
    return node->value.kind == VALUE_INSTRUCTION;
}

static inline bool node_is(const Node *node, Opcode opcode)
{
    return node_is_operation(node) && node->value.opcode == opcode;
}

static inline const Node *without_negation(const Node *condition)
{
    return node_negated(condition) ? node_negated(condition) : condition;
}

static inline bool node_is_constant(const Node *node)
{
    return node->value.kind > VALUE_INSTRUCTION;
}

static inline bool is_nonnegative(const Node *node)
{
    return is_word(node->value.type) && node_least(node, true) >= 0;
}

static inline bool node_has_flag(const Node *node, uint32_t flag)
{
    return (node->value.flags | node->needless_flags) & flag;
}

/* A power of two that it is a multiple of. */
static inline uint64_t node_alignment(const Node *node)
{
    uint64_t ones = node->confinement.ones | 1ULL << 32;
    return ones & -ones;
}

/* Numbers that fill their bytes. */
static inline bool is_plain_bits(const Type *type)
{
    const Type *scalar = type_scalar(type);
    return (scalar->kind == TYPE_INTEGER || scalar->kind == TYPE_FLOAT) && scalar->bits % 8 == 0 &&
           (uint64_t)scalar->bits * type->lanes == 8 * type->store_size && type->store_size <= 64;
}

static inline bool is_static_alloca(const Value *value)
{
    return value->kind == VALUE_INSTRUCTION && value->opcode == OP_ALLOCA && !value->block->index &&
           value->operands[0]->kind == VALUE_BITS && value->operands[0]->type->bits <= 64 &&
           bits_low(value->operands[0]->bits) <= UINT32_MAX && value->element_size <= UINT32_MAX;
}

static inline uint64_t alloca_size(const Value *alloca)
{
    return alloca->element_size * bits_low(alloca->operands[0]->bits);
}

static inline bool is_condition(const Type *type)
{
    return type->kind == TYPE_INTEGER && type->bits == 1;
}

static inline bool node_is_integer(const Node *node)
{
    return node->value.kind == VALUE_BITS && is_word(node->value.type);
}

static inline uint64_t node_word(const Node *integer)
{
    return bits_low(integer->value.bits);
}

#endif
