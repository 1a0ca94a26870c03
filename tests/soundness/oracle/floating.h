/* Half, float and double as bit patterns, computed with the host's arithmetic. */
#ifndef ORACLE_FLOATING_H
#define ORACLE_FLOATING_H

#include "run.h"

uint64_t float_from_double(double number, int width);

/* LLVM spells a float as the bits of the double with the same value, or the same payload. */
uint64_t float_from_literal(uint64_t bits, int width);

/* The bit that `llvm.is.fpclass` has for it. */
unsigned float_class(uint64_t bits, int width);

uint64_t sample_float(int width, uint64_t seed);
Lane apply_fast_math(Run *run, unsigned flags, Type type, Lane lane);
Lane float_lane(Run *run, const Instruction *in, const Lane *operand);

#endif
