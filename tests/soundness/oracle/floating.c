#include "floating.h"

#include <math.h>

enum { SIGNALING = 1, NANS = 3, INFINITIES = 516, ZEROS = 96 };

static int fraction_width(int width)
{
    return width == 16 ? 10 : width == 32 ? 23 : 52;
}

static uint64_t sign_bit(int width)
{
    return 1ULL << (width - 1);
}

static uint64_t quiet_bit(int width)
{
    return 1ULL << (fraction_width(width) - 1);
}

static uint64_t infinity(int width)
{
    return all_ones(width - 1) & ~all_ones(fraction_width(width));
}

typedef union {
    uint16_t bits16;
    uint32_t bits32;
    uint64_t bits64;
    _Float16 binary16;
    float binary32;
    double binary64;
} Pun;

static double to_double(uint64_t bits, int width)
{
    return width == 16   ? (double)(Pun){.bits16 = (uint16_t)bits}.binary16
           : width == 32 ? (double)(Pun){.bits32 = (uint32_t)bits}.binary32
                         : (Pun){.bits64 = bits}.binary64;
}

/* A long double holds every double and every 64-bit integer, so this rounds only once. */
static uint64_t rounded(long double number, int width)
{
    return width == 16   ? (Pun){.binary16 = (_Float16)number}.bits16
           : width == 32 ? (Pun){.binary32 = (float)number}.bits32
                         : (Pun){.binary64 = (double)number}.bits64;
}

uint64_t float_from_double(double number, int width)
{
    return rounded(number, width);
}

unsigned float_class(uint64_t bits, int width)
{
    uint64_t magnitude = bits & ~sign_bit(width);
    if (magnitude > infinity(width))
        return bits & quiet_bit(width) ? 2 : SIGNALING;
    int rank = magnitude == infinity(width) ? 3 : bits & infinity(width) ? 2 : magnitude != 0;
    return bits & sign_bit(width) ? 32U >> rank : 64U << rank;
}

static uint64_t payload(uint64_t bits, int from, int to)
{
    return (bits << (64 - fraction_width(from))) >> (64 - fraction_width(to));
}

uint64_t float_from_literal(uint64_t bits, int width)
{
    if (!(float_class(bits, 64) & NANS))
        return rounded(to_double(bits, 64), width);
    return (bits >> 63 << (width - 1)) | infinity(width) | payload(bits, 64, width);
}

uint64_t sample_float(int width, uint64_t seed)
{
    static const double numbers[] = {0, 0, 0, 1, 1, 2, 0.5, 1.5, 2.5, 3, 127, 128, 255, 256};
    uint64_t top = infinity(width), quiet = quiet_bit(width), random = mix(seed, 1);
    const uint64_t patterns[] = {
        top,    top,           top | quiet, top | quiet | 5,       top | quiet >> 1,      top - 1,
        1,      2 * quiet - 1, 2 * quiet,   rounded(1, width) + 1, rounded(1, width) - 1, random,
        random, random};
    uint64_t index = mix(seed, 2);
    uint64_t bits = seed & 1 ? rounded(numbers[index % COUNT(numbers)], width)
                             : patterns[index % COUNT(patterns)];
    return (bits & all_ones(width - 1)) | (seed & 2 ? sign_bit(width) : 0);
}

static unsigned choose_float(Run *run, unsigned options)
{
    run->notes.chose_floats = true;
    return choose(run, options);
}

Lane apply_fast_math(Run *run, unsigned flags, Type type, Lane lane)
{
    if (type.kind != FLOAT || lane.poison)
        return lane;
    unsigned class = float_class(lane.bits, type.width);
    if ((flags & NNAN && class & NANS) || (flags & NINF && class & INFINITIES))
        return poison;
    if (flags & NSZ && class & ZEROS && choose_float(run, 2))
        lane.bits ^= sign_bit(type.width);
    return lane;
}

/* Either sign, with the preferred payload or an operand's, quieted or unchanged. */
static uint64_t some_nan(Run *run, const Instruction *in, const Lane *operand)
{
    int width = in->type.width, from = in->operand[0].type.width;
    uint64_t payloads[5] = {quiet_bit(width)};
    unsigned count = 1;
    for (int i = 0; i < in->count; i++) {
        if (!(float_class(operand[i].bits, from) & NANS))
            continue;
        uint64_t kept = payload(operand[i].bits, from, width);
        if (kept & ~quiet_bit(width))
            payloads[count++] = kept;
        if (kept && !(kept & quiet_bit(width)))
            payloads[count++] = kept | quiet_bit(width);
    }
    unsigned choice = choose_float(run, 2 * count);
    return (choice & 1 ? sign_bit(width) : 0) | infinity(width) | payloads[choice / 2];
}

static double extremum(Run *run, const Instruction *in, const Lane *operand, double a, double b)
{
    Operation operation = in->operation;
    if (!isnan(a) && !isnan(b)) {
        bool first_is_less = a < b || (a == b && signbit(a));
        return first_is_less == (operation == MINNUM || operation == MINIMUM) ? a : b;
    }
    unsigned classes =
        float_class(operand[0].bits, in->type.width) | float_class(operand[1].bits, in->type.width);
    if (operation == MINIMUM || operation == MAXIMUM ||
        (classes & SIGNALING && run->is_source && choose_float(run, 2)))
        return NAN;
    return isnan(a) ? b : a;
}

/* Rounding these to double first does not change what they round to in half or float. */
static double arithmetic(Run *run, const Instruction *in, const Lane *operand, double a, double b)
{
    switch (in->operation) {
    case FADD:
        return a + b;
    case FSUB:
        return a - b;
    case FMUL:
        return a * b;
    case FDIV:
        return a / b;
    case FREM:
        return fmod(a, b);
    case SQRT:
        return sqrt(a);
    case FLOOR:
        return floor(a);
    case CEIL:
        return ceil(a);
    case ROUND:
        return round(a);
    case ROUNDEVEN:
        return nearbyint(a);
    case FPEXT:
    case FPTRUNC:
        return a;
    default:
        return extremum(run, in, operand, a, b);
    }
}

static Lane to_integer(double number, int width, bool is_signed)
{
    double whole = trunc(number), limit = ldexp(1, width - is_signed);
    if (!(whole < limit && whole >= (is_signed ? -limit : 0)))
        return poison;
    return (Lane){.bits = (uint64_t)(__int128)whole & all_ones(width)};
}

static Lane without_flags(Run *run, const Instruction *in, const Lane *operand)
{
    int width = in->type.width, from = in->operand[0].type.width;
    uint64_t bits = operand[0].bits, sign = sign_bit(width);
    if (in->operation == SITOFP)
        return (Lane){.bits = rounded(as_signed(bits, from), width)};
    if (in->operation == UITOFP)
        return in->flags & NNEG && as_signed(bits, from) < 0 ? poison
                                                             : (Lane){.bits = rounded(bits, width)};
    double a = to_double(bits, from), b = to_double(operand[1].bits, from);
    switch (in->operation) {
    case FNEG:
        return (Lane){.bits = bits ^ sign};
    case FABS:
        return (Lane){.bits = bits & ~sign};
    case COPYSIGN:
        return (Lane){.bits = (bits & ~sign) | (operand[1].bits & sign)};
    case IS_FPCLASS:
        return (Lane){.bits = (float_class(bits, from) & operand[1].bits) != 0};
    case FPTOSI:
    case FPTOUI:
        return to_integer(a, width, in->operation == FPTOSI);
    case FCMP: {
        unsigned outcome = a < b ? LESS : a > b ? GREATER : a == b ? EQUAL : UNORDERED;
        return (Lane){.bits = (in->predicate & outcome) != 0};
    }
    default: {
        double result = arithmetic(run, in, operand, a, b);
        return (Lane){.bits = isnan(result) ? some_nan(run, in, operand) : rounded(result, width)};
    }
    }
}

Lane float_lane(Run *run, const Instruction *in, const Lane *operand)
{
    Lane seen[2] = {{0}};
    for (int i = 0; i < in->count; i++) {
        seen[i] = apply_fast_math(run, in->flags, in->operand[i].type, operand[i]);
        if (seen[i].poison)
            return poison;
    }
    return apply_fast_math(run, in->flags, in->type, without_flags(run, in, seen));
}
