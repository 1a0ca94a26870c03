/* Integer operations on constants of at most 64 bits. */
#ifndef SELCHECK_IR_FOLD_H
#define SELCHECK_IR_FOLD_H

#include "ir/ir.h"

__extension__ typedef __int128 Wide;
__extension__ typedef unsigned __int128 UnsignedWide;

typedef struct Folded {
    uint64_t word;
    bool is_known, is_poison; /* a division that may be undefined counts as poison */
} Folded;

/* It takes no notice of attributes, and the word may have bits past the type's. */
Folded fold_words(const Value *operation, const uint64_t *in);
/* False if the result is poison, or not worked out. */
bool fold_integers(const Value *operation, const uint64_t *in, uint64_t *out);

static inline bool is_word(const Type *type)
{
    return type->kind == TYPE_INTEGER && type->bits <= 64;
}

static inline uint64_t word_mask(uint32_t bits)
{
    return bits < 64 ? (1ULL << bits) - 1 : UINT64_MAX;
}

static inline int64_t signed_word(uint64_t word, uint32_t bits)
{
    uint64_t sign = word_mask(bits) - (word_mask(bits) >> 1);
    return (int64_t)((word ^ sign) - sign);
}

#endif
