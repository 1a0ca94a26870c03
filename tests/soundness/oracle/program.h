/* The part of LLVM IR that the oracle knows, read from text as opt prints it. The oracle decides
 * refinement by enumeration and shares no code with the checker, not even LLVM's parser. */
#ifndef ORACLE_PROGRAM_H
#define ORACLE_PROGRAM_H

#include <stdbool.h>
#include <stdint.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum { MAX_LANES = 4, MAX_OPERANDS = 8, MAX_INSTRUCTIONS = 96, MAX_NAMES = 160, NAME_SIZE = 48 };

typedef enum { VOID, INTEGER, FLOAT, POINTER } Kind;

/* The result of an intrinsic with overflow has its values' lanes first, and then its flags'. */
typedef struct {
    Kind kind;
    int width, lanes;
} Type;

/* What a pointer may point into: the globals @g and @h, two objects of the caller, or an alloca. */
enum { NO_OBJECT, GLOBAL_G, GLOBAL_H, CALLERS_FIRST, CALLERS_SECOND, FIRST_LOCAL, MAX_OBJECTS = 9 };
enum { OBJECT_SIZE = 16 };

/* Without padding, and with nothing else set in poison, so that equal lanes have equal bytes. */
typedef struct {
    uint64_t bits;
    uint32_t poison, object;
} Lane;

typedef struct {
    Lane lane[MAX_LANES];
} Value;

// clang-format off
#define INTEGER_OPERATIONS(X) \
    X(ADD, "add") X(SUB, "sub") X(MUL, "mul") X(UDIV, "udiv") X(SDIV, "sdiv") X(UREM, "urem") \
    X(SREM, "srem") X(SHL, "shl") X(LSHR, "lshr") X(ASHR, "ashr") X(AND, "and") X(OR, "or") \
    X(XOR, "xor") X(ICMP, "icmp") X(TRUNC, "trunc") X(ZEXT, "zext") X(SEXT, "sext") \
    X(SMIN, "smin") X(SMAX, "smax") X(UMIN, "umin") X(UMAX, "umax") X(ABS, "abs") \
    X(CTPOP, "ctpop") X(CTLZ, "ctlz") X(CTTZ, "cttz") X(BITREVERSE, "bitreverse") \
    X(BSWAP, "bswap") X(FSHL, "fshl") X(FSHR, "fshr") X(UADD_SAT, "uadd.sat") \
    X(USUB_SAT, "usub.sat") X(SADD_SAT, "sadd.sat") X(SSUB_SAT, "ssub.sat") \
    X(USHL_SAT, "ushl.sat") X(SSHL_SAT, "sshl.sat") X(SCMP, "scmp") X(UCMP, "ucmp")
#define FLOAT_OPERATIONS(X) \
    X(FADD, "fadd") X(FSUB, "fsub") X(FMUL, "fmul") X(FDIV, "fdiv") X(FREM, "frem") \
    X(FNEG, "fneg") X(FCMP, "fcmp") X(FPEXT, "fpext") X(FPTRUNC, "fptrunc") X(FPTOSI, "fptosi") \
    X(FPTOUI, "fptoui") X(SITOFP, "sitofp") X(UITOFP, "uitofp") X(FABS, "fabs") \
    X(COPYSIGN, "copysign") X(MINNUM, "minnum") X(MAXNUM, "maxnum") X(MINIMUM, "minimum") \
    X(MAXIMUM, "maximum") X(SQRT, "sqrt") X(FLOOR, "floor") X(CEIL, "ceil") X(ROUND, "round") \
    X(ROUNDEVEN, "roundeven") X(IS_FPCLASS, "is.fpclass")
#define OTHER_OPERATIONS(X) \
    X(SELECT, "select") X(FREEZE, "freeze") X(BITCAST, "bitcast") X(EXTRACT, "extractelement") \
    X(INSERT, "insertelement") X(SHUFFLE, "shufflevector") X(FIELD, "extractvalue") \
    X(GEP, "getelementptr") X(ALLOCA, "alloca") X(LOAD, "load") X(STORE, "store") \
    X(ASSUME, "assume") X(CALL, "call") X(PHI, "phi") X(BR, "br") X(SWITCH, "switch") \
    X(MEMSET, "memset") X(MEMCPY, "memcpy") X(MEMMOVE, "memmove") \
    X(LIFETIME_START, "lifetime.start") X(LIFETIME_END, "lifetime.end") \
    X(RET, "ret") X(UNREACHABLE, "unreachable")

#define ENUMERATOR(name, spelling) name,
typedef enum {
    INTEGER_OPERATIONS(ENUMERATOR) FLOAT_OPERATIONS(ENUMERATOR) OTHER_OPERATIONS(ENUMERATOR)
    REDUCE,
    WITH_OVERFLOW,
    PURE_CALL,
    READING_CALL,
    WRITING_CALL,
} Operation;
// clang-format on

enum {
    NUW = 1,
    NSW = 2,
    EXACT = 4,
    DISJOINT = 8,
    NNEG = 16,
    SAMESIGN = 32,
    NNAN = 64,
    NINF = 128,
    NSZ = 256,
    INBOUNDS = 512,
    NUSW = 1024,
    STARTS_DEAD = 2048,
};

/* The outcomes for which a comparison holds, and how it reads integers. */
enum { EQUAL = 1, GREATER = 2, LESS = 4, UNORDERED = 8, SIGNED = 16 };

typedef struct {
    bool noundef, nonnull, has_range;
    uint64_t low, high, align, dereferenceable;
    unsigned excluded_classes;
} Attributes;

enum { CONSTANT = -1 };

typedef struct {
    Type type;
    int name;
    Value constant;
    unsigned undef_lanes;
    Attributes attributes;
} Operand;

typedef struct {
    Operation operation;
    Operation inner; /* what REDUCE repeats, or WITH_OVERFLOW computes */
    int name, count;
    Type type;
    unsigned flags, predicate;
    uint64_t number; /* a field, an alignment or a callee's hash */
    Type allocated;  /* by an alloca, or indexed by a GEP */
    Attributes attributes;
    Operand operand[MAX_OPERANDS];
    int label[MAX_OPERANDS]; /* of each operand of a phi or switch, or a branch's successors */
} Instruction;

/* Values and blocks are numbered together, parameters first. */
typedef struct {
    int parameters, count, entry;
    bool uses_memory;
    Operand parameter[MAX_OPERANDS];
    Attributes returned;
    Instruction instruction[MAX_INSTRUCTIONS];
    int block_start[MAX_NAMES];
} Function;

/* Reads the definition that starts at `text`. False if it has anything that the oracle lacks. */
bool parse_function(const char *text, Function *function);

static inline uint64_t all_ones(int width)
{
    return UINT64_MAX >> (64 - width);
}

static inline int64_t as_signed(uint64_t bits, int width)
{
    return (int64_t)(bits << (64 - width)) >> (64 - width);
}

static inline int size_in_bytes(Type type)
{
    return (type.width * type.lanes + 7) / 8;
}

static inline uint64_t address_of(int object)
{
    return (uint64_t)object << 12;
}

static inline uint64_t mix(uint64_t a, uint64_t b)
{
    uint64_t hash = (a * 0x9e3779b97f4a7c15U + b + 1) * 0xbf58476d1ce4e5b9U;
    hash = (hash ^ hash >> 29) * 0x94d049bb133111ebU;
    return hash ^ hash >> 32;
}

#endif
