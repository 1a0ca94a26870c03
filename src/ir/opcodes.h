/* The one table of operations. Instructions, intrinsics and library functions are all opcodes,
 * with the operands that LLVM gives them, in LLVM's order, immediate arguments included. */
#ifndef SELCHECK_IR_OPCODES_H
#define SELCHECK_IR_OPCODES_H

/* What an operation works on. */
typedef enum OpcodeGroup {
    GROUP_INTEGER,  /* lane by lane on integers (icmp on pointers too) */
    GROUP_OVERFLOW, /* lane by lane, to {values, flags} */
    GROUP_FLOAT,    /* lane by lane, with a floating-point operand or result */
    GROUP_REDUCE,   /* a vector to a scalar */
    GROUP_MOVE,     /* chooses or rearranges lanes */
    GROUP_POINTER,  /* lane by lane, with a pointer operand or result */
    GROUP_MEMORY,
    GROUP_CALL,
    GROUP_CONTROL,
} OpcodeGroup;

typedef enum OpcodeForm { FORM_INSTRUCTION, FORM_INTRINSIC, FORM_LIBRARY } OpcodeForm;

/* X(enumerator, name in LLVM (an intrinsic's without "llvm." and types), form, group) */
#define OPCODES(X)                                                                 \
    X(OP_ADD, "add", FORM_INSTRUCTION, GROUP_INTEGER)                              \
    X(OP_SUB, "sub", FORM_INSTRUCTION, GROUP_INTEGER)                              \
    X(OP_MUL, "mul", FORM_INSTRUCTION, GROUP_INTEGER)                              \
    X(OP_UDIV, "udiv", FORM_INSTRUCTION, GROUP_INTEGER)                            \
    X(OP_SDIV, "sdiv", FORM_INSTRUCTION, GROUP_INTEGER)                            \
    X(OP_UREM, "urem", FORM_INSTRUCTION, GROUP_INTEGER)                            \
    X(OP_SREM, "srem", FORM_INSTRUCTION, GROUP_INTEGER)                            \
    X(OP_SHL, "shl", FORM_INSTRUCTION, GROUP_INTEGER)                              \
    X(OP_LSHR, "lshr", FORM_INSTRUCTION, GROUP_INTEGER)                            \
    X(OP_ASHR, "ashr", FORM_INSTRUCTION, GROUP_INTEGER)                            \
    X(OP_AND, "and", FORM_INSTRUCTION, GROUP_INTEGER)                              \
    X(OP_OR, "or", FORM_INSTRUCTION, GROUP_INTEGER)                                \
    X(OP_XOR, "xor", FORM_INSTRUCTION, GROUP_INTEGER)                              \
    X(OP_ICMP, "icmp", FORM_INSTRUCTION, GROUP_INTEGER)                            \
    X(OP_TRUNC, "trunc", FORM_INSTRUCTION, GROUP_INTEGER)                          \
    X(OP_ZEXT, "zext", FORM_INSTRUCTION, GROUP_INTEGER)                            \
    X(OP_SEXT, "sext", FORM_INSTRUCTION, GROUP_INTEGER)                            \
    X(OP_SMIN, "smin", FORM_INTRINSIC, GROUP_INTEGER)                              \
    X(OP_SMAX, "smax", FORM_INTRINSIC, GROUP_INTEGER)                              \
    X(OP_UMIN, "umin", FORM_INTRINSIC, GROUP_INTEGER)                              \
    X(OP_UMAX, "umax", FORM_INTRINSIC, GROUP_INTEGER)                              \
    X(OP_ABS, "abs", FORM_INTRINSIC, GROUP_INTEGER)                                \
    X(OP_SCMP, "scmp", FORM_INTRINSIC, GROUP_INTEGER)                              \
    X(OP_UCMP, "ucmp", FORM_INTRINSIC, GROUP_INTEGER)                              \
    X(OP_UADD_SAT, "uadd.sat", FORM_INTRINSIC, GROUP_INTEGER)                      \
    X(OP_SADD_SAT, "sadd.sat", FORM_INTRINSIC, GROUP_INTEGER)                      \
    X(OP_USUB_SAT, "usub.sat", FORM_INTRINSIC, GROUP_INTEGER)                      \
    X(OP_SSUB_SAT, "ssub.sat", FORM_INTRINSIC, GROUP_INTEGER)                      \
    X(OP_USHL_SAT, "ushl.sat", FORM_INTRINSIC, GROUP_INTEGER)                      \
    X(OP_SSHL_SAT, "sshl.sat", FORM_INTRINSIC, GROUP_INTEGER)                      \
    X(OP_FSHL, "fshl", FORM_INTRINSIC, GROUP_INTEGER)                              \
    X(OP_FSHR, "fshr", FORM_INTRINSIC, GROUP_INTEGER)                              \
    X(OP_CTPOP, "ctpop", FORM_INTRINSIC, GROUP_INTEGER)                            \
    X(OP_CTLZ, "ctlz", FORM_INTRINSIC, GROUP_INTEGER)                              \
    X(OP_CTTZ, "cttz", FORM_INTRINSIC, GROUP_INTEGER)                              \
    X(OP_BSWAP, "bswap", FORM_INTRINSIC, GROUP_INTEGER)                            \
    X(OP_BITREVERSE, "bitreverse", FORM_INTRINSIC, GROUP_INTEGER)                  \
    X(OP_SMUL_FIX, "smul.fix", FORM_INTRINSIC, GROUP_INTEGER)                      \
    X(OP_UMUL_FIX, "umul.fix", FORM_INTRINSIC, GROUP_INTEGER)                      \
    X(OP_SMUL_FIX_SAT, "smul.fix.sat", FORM_INTRINSIC, GROUP_INTEGER)              \
    X(OP_UMUL_FIX_SAT, "umul.fix.sat", FORM_INTRINSIC, GROUP_INTEGER)              \
    X(OP_C_ABS, "abs", FORM_LIBRARY, GROUP_INTEGER)                                \
    X(OP_FFS, "ffs", FORM_LIBRARY, GROUP_INTEGER)                                  \
    X(OP_FLS, "fls", FORM_LIBRARY, GROUP_INTEGER)                                  \
    X(OP_ISDIGIT, "isdigit", FORM_LIBRARY, GROUP_INTEGER)                          \
    X(OP_ISASCII, "isascii", FORM_LIBRARY, GROUP_INTEGER)                          \
    X(OP_TOASCII, "toascii", FORM_LIBRARY, GROUP_INTEGER)                          \
    X(OP_UADD_WITH_OVERFLOW, "uadd.with.overflow", FORM_INTRINSIC, GROUP_OVERFLOW) \
    X(OP_SADD_WITH_OVERFLOW, "sadd.with.overflow", FORM_INTRINSIC, GROUP_OVERFLOW) \
    X(OP_USUB_WITH_OVERFLOW, "usub.with.overflow", FORM_INTRINSIC, GROUP_OVERFLOW) \
    X(OP_SSUB_WITH_OVERFLOW, "ssub.with.overflow", FORM_INTRINSIC, GROUP_OVERFLOW) \
    X(OP_UMUL_WITH_OVERFLOW, "umul.with.overflow", FORM_INTRINSIC, GROUP_OVERFLOW) \
    X(OP_SMUL_WITH_OVERFLOW, "smul.with.overflow", FORM_INTRINSIC, GROUP_OVERFLOW) \
    X(OP_FNEG, "fneg", FORM_INSTRUCTION, GROUP_FLOAT)                              \
    X(OP_FADD, "fadd", FORM_INSTRUCTION, GROUP_FLOAT)                              \
    X(OP_FSUB, "fsub", FORM_INSTRUCTION, GROUP_FLOAT)                              \
    X(OP_FMUL, "fmul", FORM_INSTRUCTION, GROUP_FLOAT)                              \
    X(OP_FDIV, "fdiv", FORM_INSTRUCTION, GROUP_FLOAT)                              \
    X(OP_FREM, "frem", FORM_INSTRUCTION, GROUP_FLOAT)                              \
    X(OP_FCMP, "fcmp", FORM_INSTRUCTION, GROUP_FLOAT)                              \
    X(OP_FPTRUNC, "fptrunc", FORM_INSTRUCTION, GROUP_FLOAT)                        \
    X(OP_FPEXT, "fpext", FORM_INSTRUCTION, GROUP_FLOAT)                            \
    X(OP_FPTOUI, "fptoui", FORM_INSTRUCTION, GROUP_FLOAT)                          \
    X(OP_FPTOSI, "fptosi", FORM_INSTRUCTION, GROUP_FLOAT)                          \
    X(OP_UITOFP, "uitofp", FORM_INSTRUCTION, GROUP_FLOAT)                          \
    X(OP_SITOFP, "sitofp", FORM_INSTRUCTION, GROUP_FLOAT)                          \
    X(OP_FABS, "fabs", FORM_INTRINSIC, GROUP_FLOAT)                                \
    X(OP_COPYSIGN, "copysign", FORM_INTRINSIC, GROUP_FLOAT)                        \
    X(OP_SQRT, "sqrt", FORM_INTRINSIC, GROUP_FLOAT)                                \
    X(OP_FMA, "fma", FORM_INTRINSIC, GROUP_FLOAT)                                  \
    X(OP_FMULADD, "fmuladd", FORM_INTRINSIC, GROUP_FLOAT)                          \
    X(OP_FLOOR, "floor", FORM_INTRINSIC, GROUP_FLOAT)                              \
    X(OP_CEIL, "ceil", FORM_INTRINSIC, GROUP_FLOAT)                                \
    X(OP_FTRUNC, "trunc", FORM_INTRINSIC, GROUP_FLOAT)                             \
    X(OP_RINT, "rint", FORM_INTRINSIC, GROUP_FLOAT)                                \
    X(OP_NEARBYINT, "nearbyint", FORM_INTRINSIC, GROUP_FLOAT)                      \
    X(OP_ROUND, "round", FORM_INTRINSIC, GROUP_FLOAT)                              \
    X(OP_ROUNDEVEN, "roundeven", FORM_INTRINSIC, GROUP_FLOAT)                      \
    X(OP_MINNUM, "minnum", FORM_INTRINSIC, GROUP_FLOAT)                            \
    X(OP_MAXNUM, "maxnum", FORM_INTRINSIC, GROUP_FLOAT)                            \
    X(OP_MINIMUM, "minimum", FORM_INTRINSIC, GROUP_FLOAT)                          \
    X(OP_MAXIMUM, "maximum", FORM_INTRINSIC, GROUP_FLOAT)                          \
    X(OP_MINIMUMNUM, "minimumnum", FORM_INTRINSIC, GROUP_FLOAT)                    \
    X(OP_MAXIMUMNUM, "maximumnum", FORM_INTRINSIC, GROUP_FLOAT)                    \
    X(OP_IS_FPCLASS, "is.fpclass", FORM_INTRINSIC, GROUP_FLOAT)                    \
    X(OP_CANONICALIZE, "canonicalize", FORM_INTRINSIC, GROUP_FLOAT)                \
    X(OP_LDEXP, "ldexp", FORM_INTRINSIC, GROUP_FLOAT)                              \
    X(OP_FPTOUI_SAT, "fptoui.sat", FORM_INTRINSIC, GROUP_FLOAT)                    \
    X(OP_FPTOSI_SAT, "fptosi.sat", FORM_INTRINSIC, GROUP_FLOAT)                    \
    X(OP_REDUCE_ADD, "vector.reduce.add", FORM_INTRINSIC, GROUP_REDUCE)            \
    X(OP_REDUCE_MUL, "vector.reduce.mul", FORM_INTRINSIC, GROUP_REDUCE)            \
    X(OP_REDUCE_AND, "vector.reduce.and", FORM_INTRINSIC, GROUP_REDUCE)            \
    X(OP_REDUCE_OR, "vector.reduce.or", FORM_INTRINSIC, GROUP_REDUCE)              \
    X(OP_REDUCE_XOR, "vector.reduce.xor", FORM_INTRINSIC, GROUP_REDUCE)            \
    X(OP_REDUCE_SMIN, "vector.reduce.smin", FORM_INTRINSIC, GROUP_REDUCE)          \
    X(OP_REDUCE_SMAX, "vector.reduce.smax", FORM_INTRINSIC, GROUP_REDUCE)          \
    X(OP_REDUCE_UMIN, "vector.reduce.umin", FORM_INTRINSIC, GROUP_REDUCE)          \
    X(OP_REDUCE_UMAX, "vector.reduce.umax", FORM_INTRINSIC, GROUP_REDUCE)          \
    X(OP_REDUCE_FADD, "vector.reduce.fadd", FORM_INTRINSIC, GROUP_REDUCE)          \
    X(OP_REDUCE_FMUL, "vector.reduce.fmul", FORM_INTRINSIC, GROUP_REDUCE)          \
    X(OP_REDUCE_FMIN, "vector.reduce.fmin", FORM_INTRINSIC, GROUP_REDUCE)          \
    X(OP_REDUCE_FMAX, "vector.reduce.fmax", FORM_INTRINSIC, GROUP_REDUCE)          \
    X(OP_REDUCE_FMINIMUM, "vector.reduce.fminimum", FORM_INTRINSIC, GROUP_REDUCE)  \
    X(OP_REDUCE_FMAXIMUM, "vector.reduce.fmaximum", FORM_INTRINSIC, GROUP_REDUCE)  \
    X(OP_SELECT, "select", FORM_INSTRUCTION, GROUP_MOVE)                           \
    X(OP_FREEZE, "freeze", FORM_INSTRUCTION, GROUP_MOVE)                           \
    X(OP_BITCAST, "bitcast", FORM_INSTRUCTION, GROUP_MOVE)                         \
    X(OP_EXTRACTELEMENT, "extractelement", FORM_INSTRUCTION, GROUP_MOVE)           \
    X(OP_INSERTELEMENT, "insertelement", FORM_INSTRUCTION, GROUP_MOVE)             \
    X(OP_SHUFFLEVECTOR, "shufflevector", FORM_INSTRUCTION, GROUP_MOVE)             \
    X(OP_EXTRACTVALUE, "extractvalue", FORM_INSTRUCTION, GROUP_MOVE)               \
    X(OP_INSERTVALUE, "insertvalue", FORM_INSTRUCTION, GROUP_MOVE)                 \
    X(OP_EXPECT, "expect", FORM_INTRINSIC, GROUP_MOVE)                             \
    X(OP_VECTOR_REVERSE, "vector.reverse", FORM_INTRINSIC, GROUP_MOVE)             \
    X(OP_VECTOR_EXTRACT, "vector.extract", FORM_INTRINSIC, GROUP_MOVE)             \
    X(OP_VECTOR_INSERT, "vector.insert", FORM_INTRINSIC, GROUP_MOVE)               \
    X(OP_GEP, "getelementptr", FORM_INSTRUCTION, GROUP_POINTER)                    \
    X(OP_PTRTOINT, "ptrtoint", FORM_INSTRUCTION, GROUP_POINTER)                    \
    X(OP_PTRTOADDR, "ptrtoaddr", FORM_INSTRUCTION, GROUP_POINTER)                  \
    X(OP_INTTOPTR, "inttoptr", FORM_INSTRUCTION, GROUP_POINTER)                    \
    X(OP_PTRMASK, "ptrmask", FORM_INTRINSIC, GROUP_POINTER)                        \
    X(OP_ALLOCA, "alloca", FORM_INSTRUCTION, GROUP_MEMORY)                         \
    X(OP_LOAD, "load", FORM_INSTRUCTION, GROUP_MEMORY)                             \
    X(OP_STORE, "store", FORM_INSTRUCTION, GROUP_MEMORY)                           \
    X(OP_LIFETIME_START, "lifetime.start", FORM_INTRINSIC, GROUP_MEMORY)           \
    X(OP_LIFETIME_END, "lifetime.end", FORM_INTRINSIC, GROUP_MEMORY)               \
    X(OP_MEMSET, "memset", FORM_INTRINSIC, GROUP_MEMORY)                           \
    X(OP_MEMCPY, "memcpy", FORM_INTRINSIC, GROUP_MEMORY)                           \
    X(OP_MEMMOVE, "memmove", FORM_INTRINSIC, GROUP_MEMORY)                         \
    X(OP_MASKED_LOAD, "masked.load", FORM_INTRINSIC, GROUP_MEMORY)                 \
    X(OP_MASKED_STORE, "masked.store", FORM_INTRINSIC, GROUP_MEMORY)               \
    X(OP_MASKED_GATHER, "masked.gather", FORM_INTRINSIC, GROUP_MEMORY)             \
    X(OP_MASKED_SCATTER, "masked.scatter", FORM_INTRINSIC, GROUP_MEMORY)           \
    X(OP_CALL, "call", FORM_INSTRUCTION, GROUP_CALL)                               \
    X(OP_ASSUME, "assume", FORM_INTRINSIC, GROUP_CONTROL)                          \
    X(OP_PHI, "phi", FORM_INSTRUCTION, GROUP_CONTROL)                              \
    X(OP_BR, "br", FORM_INSTRUCTION, GROUP_CONTROL)                                \
    X(OP_SWITCH, "switch", FORM_INSTRUCTION, GROUP_CONTROL)                        \
    X(OP_RET, "ret", FORM_INSTRUCTION, GROUP_CONTROL)                              \
    X(OP_UNREACHABLE, "unreachable", FORM_INSTRUCTION, GROUP_CONTROL)

#define OPCODE_ENUMERATOR(opcode, name, form, group) opcode,
typedef enum Opcode { OPCODES(OPCODE_ENUMERATOR) OPCODE_COUNT } Opcode;
#undef OPCODE_ENUMERATOR

typedef struct OpcodeInfo {
    const char *name;
    OpcodeForm form;
    OpcodeGroup group;
} OpcodeInfo;

extern const OpcodeInfo opcode_info[OPCODE_COUNT];

#endif
