/* Every way in which the encoding departs from the Language Reference, with its direction. Code
 * that departs names a row and the condition under which it does; the row alone decides which
 * verdicts are then ruled out. */
#ifndef SELCHECK_SEMANTICS_STATE_APPROXIMATIONS_H
#define SELCHECK_SEMANTICS_STATE_APPROXIMATIONS_H

#include "term/core/term.h"

typedef enum Direction {
    /* It may invent a failing run, so no counterexample in which it holds is `invalid`. */
    OVER_APPROXIMATES,
    /* It may lose one as well, so nothing is `valid` in which it can hold. */
    UNDER_APPROXIMATES,
    /* It may only lose one, which the interpreter has: that can show the pair `invalid`. */
    LEFT_TO_INTERPRETER,
} Direction;

/* X(enumerator, direction, is the pair unsupported rather than unknown?, the reason). In a reason,
 * % stands for the subject. */
#define APPROXIMATIONS(X)                                                                          \
    X(APPROX_ALLOCA_ADDRESS, OVER_APPROXIMATES, false,                                             \
      "the counterexample may rest on the address of an alloca")                                   \
    X(APPROX_UNPAIRED_ALLOCA, OVER_APPROXIMATES, false,                                            \
      "an alloca that escapes has no counterpart in the other function")                           \
    X(APPROX_ONE_SIDED_ESCAPE, OVER_APPROXIMATES, false,                                           \
      "an object escapes in only one of the functions")                                            \
    X(APPROX_MERGED_GLOBAL, OVER_APPROXIMATES, false,                                              \
      "the counterexample may rest on two globals having been merged")                             \
    X(APPROX_VAGUE_POINTER, OVER_APPROXIMATES, false,                                              \
      "the counterexample rests on where a poison or undef pointer leads")                         \
    X(APPROX_INTEGER_BOUNDS, OVER_APPROXIMATES, false,                                             \
      "the counterexample rests on the bounds of a pointer made from an integer")                  \
    X(APPROX_NULL_WITH_OBJECT, OVER_APPROXIMATES, false,                                           \
      "the counterexample rests on the provenance of a pointer that equals null")                  \
    X(APPROX_UNKNOWN_ORIGIN, OVER_APPROXIMATES, false,                                             \
      "the counterexample may rest on what a pointer is based on")                                 \
    X(APPROX_PRIVATE_FREED, OVER_APPROXIMATES, false,                                              \
      "the counterexample rests on a callee freeing an object that it may not know")               \
    X(APPROX_LARGE_CONSTANT, OVER_APPROXIMATES, false,                                             \
      "the counterexample rests on a constant that is too large to look into")                     \
    X(APPROX_UNINITIALIZED_STORE, OVER_APPROXIMATES, false,                                        \
      "the counterexample may rest on a store of uninitialized data, which LLVM drops")            \
    X(APPROX_PADDING, OVER_APPROXIMATES, false,                                                    \
      "the counterexample may rest on the padding of an aggregate")                                \
    X(APPROX_SPARE_BITS, OVER_APPROXIMATES, false,                                                 \
      "the counterexample may rest on the spare bits of a type such as i1")                        \
    X(APPROX_PARTLY_POISON_COPY, OVER_APPROXIMATES, false,                                         \
      "the only counterexample copies a word of which just some bytes are poison")                 \
    X(APPROX_MIXED_POINTER, OVER_APPROXIMATES, false,                                              \
      "the only counterexample stores back as a pointer bytes that were not one")                  \
    X(APPROX_PROMISE_NOT_USED, OVER_APPROXIMATES, false,                                           \
      "the counterexample may rest on %, of which the proof makes no use here")                    \
    X(APPROX_BYTES_LEFT_ALONE, OVER_APPROXIMATES, false,                                           \
      "the counterexample rests on bytes that a callee leaves alone")                              \
    X(APPROX_KNOWN_CALLEE, OVER_APPROXIMATES, false,                                               \
      "the counterexample may rest on what % really does")                                         \
    X(APPROX_ALLOCATION, OVER_APPROXIMATES, false,                                                 \
      "the counterexample may rest on what % allocates")                                           \
    X(APPROX_VOLATILE_REACH, OVER_APPROXIMATES, false,                                             \
      "the counterexample may rest on a volatile access touching all of its object")               \
    X(APPROX_FORBIDDEN_WRITE, OVER_APPROXIMATES, false,                                            \
      "the counterexample may rest on a write that the function's attributes rule out")            \
    X(APPROX_DEAD_CALL, OVER_APPROXIMATES, false,                                                  \
      "the counterexample may rest on a call that only writes to allocas")                         \
    X(APPROX_REPEATED_CALL, OVER_APPROXIMATES, false,                                              \
      "the counterexample may rest on repeating a call that only writes")                          \
    X(APPROX_WEAKER_CALL, OVER_APPROXIMATES, false,                                                \
      "the target drops what a call promises of memory")                                           \
    X(APPROX_CALLEE_SEES_UNDEF, OVER_APPROXIMATES, false,                                          \
      "the counterexample may rest on what a callee makes of undef")                               \
    X(APPROX_CALLEE_SEES_POISON, OVER_APPROXIMATES, false,                                         \
      "the counterexample may rest on what a callee makes of poison")                              \
    X(APPROX_SHORT_VECTOR, OVER_APPROXIMATES, false,                                               \
      "the counterexample rests on get.vector.length giving fewer lanes than it could")            \
    X(APPROX_OPAQUE_OPERATION, OVER_APPROXIMATES, true, "% is not modelled")                       \
    X(APPROX_OPAQUE_PROMISE, UNDER_APPROXIMATES, true, "the target adds %, which is not modelled") \
    X(APPROX_UNTRACKED_PROMISE, UNDER_APPROXIMATES, false,                                         \
      "the target adds %, which cannot be followed through this function")                         \
    X(APPROX_REFINED_RESULT, UNDER_APPROXIMATES, false,                                            \
      "the target's result may be more defined than its argument that is %")                       \
    X(APPROX_WRITE_BESIDE_NOALIAS, UNDER_APPROXIMATES, false,                                      \
      "the target adds a write to a noalias argument that only writable allows")                   \
    X(APPROX_LOAD_BESIDE_NOALIAS, UNDER_APPROXIMATES, false,                                       \
      "the target adds a load that may break noalias")                                             \
    X(APPROX_ADDED_WRITE, LEFT_TO_INTERPRETER, false,                                              \
      "the target may write memory that the source does not")                                      \
    X(APPROX_ADDED_PROMISE, LEFT_TO_INTERPRETER, false,                                            \
      "the target may break %, or promise it where the source does not")                           \
    X(APPROX_FOREIGN_LOAD, LEFT_TO_INTERPRETER, false,                                             \
      "the target may load a type such as i1 from bytes that were not stored as that")             \
    X(APPROX_LOST_EXPOSURE, LEFT_TO_INTERPRETER, false,                                            \
      "the target may hand out an address without its provenance")

#define APPROXIMATION_ENUMERATOR(kind, ...) kind,
typedef enum ApproximationKind { APPROXIMATIONS(APPROXIMATION_ENUMERATOR) } ApproximationKind;
#undef APPROXIMATION_ENUMERATOR

typedef struct Approximation {
    ApproximationKind kind;
    Term condition;
    const char *subject;
} Approximation;

typedef VEC(Approximation) Approximations;

Direction approximation_direction(const Approximation *approximation);
bool approximation_is_unsupported(const Approximation *approximation);
const char *approximation_reason(Arena *arena, const Approximation *approximation);

#endif
