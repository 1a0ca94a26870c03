/* What the pointers of a function may be based on, and what its instructions do with them. */
#ifndef SELCHECK_IR_ANALYSIS_ORIGINS_H
#define SELCHECK_IR_ANALYSIS_ORIGINS_H

#include "ir/ir.h"

/* A bit for each parameter, and these. An unknown pointer may be any that has been captured. */
typedef uint64_t Origins;
enum { MOST_FOLLOWED_PARAMETERS = 60 };
#define ORIGIN_PARAMETERS ((1ULL << MOST_FOLLOWED_PARAMETERS) - 1)
#define ORIGIN_LOCAL (1ULL << 60)
#define ORIGIN_CONSTANT (1ULL << 61)
#define ORIGIN_OTHER (1ULL << 62) /* a variable, or the new object of a noalias result */
#define ORIGIN_UNKNOWN (1ULL << 63)

/* By value. The function has at most MOST_FOLLOWED_PARAMETERS. */
const Origins *find_origins(Arena *arena, const Function *function);
Origins origins_of(const Origins *known, const Value *value);

/* What a comparison captures of this operand. */
uint8_t compared_components(const Value *icmp, uint32_t index);
/* Other than through the function's result, or a pointer that the user gives. */
uint8_t captured_by(const Value *user, uint32_t index);
int accessed_by(const Value *user, uint32_t index);

#endif
