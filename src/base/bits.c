#include "base/bits.h"

#include <string.h>

_Static_assert(sizeof(mp_limb_t) == sizeof(uint64_t), "a word of Bits is a limb of GMP");

Bits bits_from_u64(Arena *arena, uint32_t width, uint64_t value)
{
    uint64_t *words = NEW_ARRAY(arena, uint64_t, bits_words(width));
    if (width)
        words[0] = width < 64 ? value & ((1ULL << width) - 1) : value;
    return (Bits){width, words};
}

Bits bits_from_mpz(Arena *arena, uint32_t width, mpz_srcptr value)
{
    uint64_t *words = NEW_ARRAY(arena, uint64_t, bits_words(width));
    mpz_t wrapped;
    mpz_init(wrapped);
    mpz_fdiv_r_2exp(wrapped, value, width);
    mpz_export(words, NULL, -1, sizeof *words, 0, 0, wrapped);
    mpz_clear(wrapped);
    return (Bits){width, words};
}

mpz_srcptr bits_view(mpz_ptr view, Bits bits)
{
    return mpz_roinit_n(view, (const mp_limb_t *)bits.words, bits_words(bits.width));
}

bool bits_equal(Bits a, Bits b)
{
    return a.width == b.width &&
           memcmp(a.words, b.words, bits_words(a.width) * sizeof *a.words) == 0;
}

bool bits_is_zero(Bits bits)
{
    for (uint32_t i = 0; i < bits_words(bits.width); i++)
        if (bits.words[i])
            return false;
    return true;
}
