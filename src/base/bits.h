/* An immutable bit pattern of any width. Arithmetic on it is GMP's. */
#ifndef SELCHECK_BASE_BITS_H
#define SELCHECK_BASE_BITS_H

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include <gmp.h>

/* The least significant word comes first, and the bits above `width` are zero. */
typedef struct Bits {
    uint32_t width;
    const uint64_t *words;
} Bits;

static inline uint32_t bits_words(uint32_t width)
{
    return (width + 63) / 64;
}

/* The low 64 bits. */
static inline uint64_t bits_low(Bits bits)
{
    return bits.width ? bits.words[0] : 0;
}

static inline bool bits_test(Bits bits, uint32_t index)
{
    return (bits.words[index / 64] >> (index % 64)) & 1;
}

/* Both take the value modulo 2^width. */
Bits bits_from_u64(Arena *arena, uint32_t width, uint64_t value);
Bits bits_from_mpz(Arena *arena, uint32_t width, mpz_srcptr value);

/* The unsigned value, without a copy. `view` needs no mpz_init and no mpz_clear. */
mpz_srcptr bits_view(mpz_ptr view, Bits bits);

bool bits_equal(Bits a, Bits b);
bool bits_is_zero(Bits bits);

#endif
