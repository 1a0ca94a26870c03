/* The names of values, blocks and globals, as LLVM writes them. */
#ifndef SELCHECK_IR_NAME_H
#define SELCHECK_IR_NAME_H

#include "base/arena.h"

#include <stdbool.h>
#include <stdint.h>

/* May it stand in a name without quotes? */
static inline bool is_name_char(char c)
{
    /* A bit for each of ASCII: $ - . and the digits; then the letters and _. */
    static const uint64_t members[4] = {0x03ff601000000000, 0x07fffffe87fffffe};
    return members[(unsigned char)c / 64] >> (unsigned char)c % 64 & 1;
}

/* After its sigil, and in quotes if it needs them. */
const char *spell_name(Arena *arena, char sigil, const char *name);

#endif
