/* What instructions mean. Each function is given the lanes of the operands, already chosen anew if
 * they depend on undef, and notes any undefined behaviour in the run. */
#ifndef SELCHECK_SEMANTICS_STATE_OPERATIONS_H
#define SELCHECK_SEMANTICS_STATE_OPERATIONS_H

#include "semantics/state/choice.h"
#include "semantics/state/memory.h"

/* For each operand, its lanes. */
typedef const Lane *const *Operands;

/* execute.c */
/* One use of a value. */
const Lane *use_value(Run *run, const Value *value);
void define_value(Run *run, const Value *value, const Lane *lanes);
void define_parameters(Run *run);
/* An instruction or a constant expression, on operands of its own. */
const Lane *evaluate(Run *run, const Value *operation);
/* Neither a phi nor a terminator. */
void execute(Run *run, const Value *instruction);
/* Gives the function's result, or NULL. */
const Lane *execute_return(Run *run, const Value *ret);
/* Once all blocks have run, and `returns`, `result` and `last` are those of the returns. */
void finish_run(Run *run);

/* constants.c */
const Lane *constant_lanes(Run *run, const Value *constant);
/* A lane of any scalar type that is made from bits. A pointer gets no object. */
Lane lane_of(Run *run, const Type *scalar, Term bits, Term poison);
Lane poison_lane(Run *run, const Type *scalar);

/* integer.c: one lane of the result from one lane of each operand. */
Lane integer_lane(Run *run, const Value *operation, const Lane *in);
/* The wrapped result, and whether it overflowed. */
void overflow_lanes(Run *run, Opcode opcode, const Lane *in, Lane *value, Lane *flag);

/* floating.c, float_flags.c and float_bits.c */
Lane float_lane(Run *run, const Value *operation, const Lane *in);
/* The second member of the result, of which float_lane gives the first. */
Lane exponent_lane(Run *run, const Value *frexp, const Lane *in);
/* The rewrite flags of an operation, with afn for !fpmath. */
uint32_t rewrite_flags(const Value *operation);
/* Is it one whose result a rewrite flag lets an optimizer change? */
bool is_rewritable(const Value *operation);
/* For the result of such an operation in the target. */
Lane perturbed(Run *run, uint32_t flags, const Type *scalar, Lane lane);
/* The fast-math flags, for a result. */
Lane with_float_flags(Run *run, uint32_t flags, const Type *scalar, Lane lane);
Term float_lane_is_class(Run *run, const Type *scalar, Lane lane, unsigned classes);
/* Of a mathematical intrinsic with no exact definition. */
Lane inexact_lane(Run *run, const Value *call, const Lane *in);

/* move.c */
const Lane *move_lanes(Run *run, const Value *operation, Operands in);
/* As bitcast does. */
const Lane *cast_lanes(Run *run, const Type *from, const Lane *lanes, const Type *to);
Lane reduce_lanes(Run *run, const Value *operation, Operands in);
/* The same bits in lanes of another width, in the function's byte order. Only bits and poison are
 * read and set. */
void regroup(Run *run, const Lane *in, uint32_t in_count, Lane *out, uint32_t out_count);

/* vector.c */
const Lane *vector_lanes(Run *run, const Value *operation, Operands in);

/* pointer.c */
Lane pointer_lane(Run *run, const Value *operation, const Lane *in);
bool null_is_valid(const Run *run, const Type *pointer);
/* Notes that a result depends on where the pointer's object lies. */
void observe_address(Run *run, Lane pointer);
/* The pointer with the object that it accesses, if it was made from an integer. */
Lane resolved(Run *run, Lane pointer);
/* The object at an address, before those that have not escaped are left out. */
Term owner_of(Environment *env, Term address);
/* Notes that the pointer itself is compared with the other function's. */
void expose(Run *run, Lane pointer);
/* A callee can reach nothing through a pointer that is poison or undef in the source. Here it still
 * reaches the object that the poison hides, and any alloca that the target puts in its place. */
void note_vague_pointer(Run *run, Lane pointer);

/* captures.c */
/* `components` are those of the provenance that others get. */
void let_escape(Run *run, Lane pointer, uint8_t components);
/* Notes that others can read the contents of the object. */
void let_see(Run *run, Term object);
/* Gives the record, or NULL if none is needed. */
Capture *note_capture(Run *run, Lane pointer, uint8_t components, Term holder);
/* The part `based_on` of a pointer that comes from a callee or an integer. */
Term based_on_unknown(Run *run);
Term is_based_on(Terms *t, Term based_on, uint32_t parameter);

/* attributes.c */
const Lane *with_attributes(Run *run, const Attributes *attributes, const Type *type,
                            const Lane *lanes);
Term is_misaligned(Terms *t, Term address, uint64_t align);
void execute_assume(Run *run, const Value *assume, Operands operands);

/* access.c */
const Lane *access_memory(Run *run, const Value *instruction, Operands in);
/* A length at the width of an address. One that does not fit is larger than any object. */
Term as_size(Terms *t, Term length, uint32_t width);
Term byte_count(Run *run, const Type *pointer, uint64_t bytes);
/* The pointer to the function's own copy of a byval argument. */
Lane copy_byval(Run *run, const Value *parameter, Lane argument);
/* The condition that `size` bytes at the pointer can be read now. */
Term is_dereferenceable(Run *run, const Type *type, Lane pointer, Term size);
/* Notes all that makes such an access undefined. */
Place checked_place(Run *run, const Type *type, Lane pointer, Term size, uint64_t align,
                    int access);
const Byte *load_bytes(Run *run, Place place, uint32_t size);
/* Where the condition holds. */
void fill_if(Run *run, Term condition, Place place, Term length, Byte byte);

/* accesses.c: the list of a run's accesses. The pointer lasts until the next is noted. */
Access *note_access(Run *run, AccessKind kind, Place place, Term size, bool writes);
/* Does the access, if it happens, take in this byte? */
Term access_covers(Terms *t, const Access *access, Term object, Term address);
Term accesses_overlap(Terms *t, const Access *a, const Access *b);
/* Has the run written the byte so far? With `based_on`, through a pointer of that origin. */
Term is_written(const Run *run, Term object, Term address, Term based_on);

/* limits.c: what the function's own attributes say of its accesses. */
Term breaks_limits(Run *run, Lane pointer, int access);
Term is_within_spans(Terms *t, ByteSpans spans, Term base, Term address);
/* The condition that the byte at an offset must be written before it is read, and has not been.
 * With no offset, that some byte may be such. */
Term reads_too_early(Run *run, Place place, Term offset);

/* call.c */
const Lane *execute_call(Run *run, const Value *call, Operands operands);

/* strings.c: false if the call is not one that is run on memory. */
bool run_string_function(Run *run, const Value *call, Operands operands, Lane *result);

#endif
