/* Integer instructions, computed on mathematical integers and then checked against the type. */
#include "run.h"

typedef __int128 Wide;

static Lane wrapped(Wide number, int width)
{
    return (Lane){.bits = (uint64_t)number & all_ones(width)};
}

static Wide clamped(Wide number, int width, bool is_signed)
{
    Wide high = is_signed ? all_ones(width) >> 1 : all_ones(width);
    Wide low = is_signed ? -high - 1 : 0;
    return number < low ? low : number > high ? high : number;
}

/* An operation's exact result on its operands read as unsigned, and on them read as signed. A
 * product of unsigned operands that passes 2^127 comes out negative, and so still does not fit. */
static Lane unless_it_wraps(Wide as_unsigned, Wide as_signed, int width, unsigned flags)
{
    if ((flags & NUW && clamped(as_unsigned, width, false) != as_unsigned) ||
        (flags & NSW && clamped(as_signed, width, true) != as_signed))
        return poison;
    return wrapped(as_unsigned, width);
}

static Lane divide(Run *run, const Instruction *in, const Lane *operand)
{
    int width = in->type.width;
    bool is_signed = in->operation == SDIV || in->operation == SREM;
    Wide a = is_signed ? as_signed(operand[0].bits, width) : (Wide)operand[0].bits;
    Wide b = is_signed ? as_signed(operand[1].bits, width) : (Wide)operand[1].bits;
    if (operand[1].poison || b == 0)
        end_run(run, UNDEFINED);
    /* Poison may be replaced by the least integer. */
    undefined_if(run, b == -1 && (operand[0].poison || clamped(-a, width, true) != -a));
    if (operand[0].poison || (in->flags & EXACT && a % b))
        return poison;
    return wrapped(in->operation == UDIV || in->operation == SDIV ? a / b : a % b, width);
}

static Lane shift(const Instruction *in, Wide a, Wide signed_a, Wide amount)
{
    int width = in->type.width;
    if (amount >= width)
        return poison;
    Wide power = (Wide)1 << amount;
    switch (in->operation) {
    case SHL:
        return unless_it_wraps(a * power, signed_a * power, width, in->flags);
    case USHL_SAT:
        return wrapped(clamped(a * power, width, false), width);
    case SSHL_SAT:
        return wrapped(clamped(signed_a * power, width, true), width);
    default:
        if (in->flags & EXACT && a % power)
            return poison;
        return wrapped((in->operation == LSHR ? a : signed_a) >> amount, width);
    }
}

static uint64_t reversed(uint64_t bits, int width, int unit)
{
    uint64_t result = 0;
    for (int at = 0; at < width; at += unit)
        result = result << unit | (bits >> at & all_ones(unit));
    return result;
}

static Lane trailing_zeros(uint64_t bits, int width, bool zero_is_poison)
{
    if (!bits)
        return zero_is_poison ? poison : wrapped(width, width);
    return wrapped(__builtin_ctzll(bits), width);
}

static Lane compare(Run *run, const Instruction *in, const Lane *operand)
{
    /* Where an alloca lies is a choice with too many options. */
    abandon_if(run, operand[0].object >= FIRST_LOCAL || operand[1].object >= FIRST_LOCAL);
    run->notes.consulted |= operand[0].object || operand[1].object;
    int width = in->operand[0].type.width;
    Wide a = as_signed(operand[0].bits, width), b = as_signed(operand[1].bits, width);
    if (in->flags & SAMESIGN && (a < 0) != (b < 0))
        return poison;
    if (!(in->predicate & SIGNED)) {
        a = operand[0].bits;
        b = operand[1].bits;
    }
    return (Lane){.bits = (in->predicate & (a < b ? LESS : a > b ? GREATER : EQUAL)) != 0};
}

Lane integer_lane(Run *run, const Instruction *in, Operation operation, const Lane *operand)
{
    if (operation >= UDIV && operation <= SREM)
        return divide(run, in, operand);
    if (operand[0].poison || operand[1].poison || operand[2].poison)
        return poison;
    int width = in->type.width, from = in->operand[0].type.width;
    uint64_t x = operand[0].bits, y = operand[1].bits;
    Wide a = x, b = y, sa = as_signed(x, from), sb = as_signed(y, from);
    unsigned __int128 joined = (unsigned __int128)x << from | y;
    switch (operation) {
    case ADD:
        return unless_it_wraps(a + b, sa + sb, width, in->flags);
    case SUB:
        return unless_it_wraps(a - b, sa - sb, width, in->flags);
    case MUL:
        return unless_it_wraps((Wide)((unsigned __int128)x * y), sa * sb, width, in->flags);
    case TRUNC:
        return unless_it_wraps(a, sa, width, in->flags);
    case ZEXT:
        return in->flags & NNEG && sa < 0 ? poison : wrapped(a, width);
    case SEXT:
        return wrapped(sa, width);
    case AND:
        return wrapped(x & y, width);
    case OR:
        return in->flags & DISJOINT && x & y ? poison : wrapped(x | y, width);
    case XOR:
        return wrapped(x ^ y, width);
    case ICMP:
        return compare(run, in, operand);
    case SMIN:
        return operand[sb < sa];
    case SMAX:
        return operand[sb > sa];
    case UMIN:
        return operand[b < a];
    case UMAX:
        return operand[b > a];
    case ABS:
        return unless_it_wraps(sa < 0 ? -sa : sa, sa < 0 ? -sa : sa, width, y ? NSW : 0);
    case CTPOP:
        return wrapped(__builtin_popcountll(x), width);
    case CTLZ:
        return trailing_zeros(reversed(x, width, 1), width, y);
    case CTTZ:
        return trailing_zeros(x, width, y);
    case BITREVERSE:
        return wrapped(reversed(x, width, 1), width);
    case BSWAP:
        return wrapped(reversed(x, width, 8), width);
    case FSHL:
        return wrapped((Wide)(joined >> (width - operand[2].bits % width)), width);
    case FSHR:
        return wrapped((Wide)(joined >> (operand[2].bits % width)), width);
    case UADD_SAT:
        return wrapped(clamped(a + b, width, false), width);
    case USUB_SAT:
        return wrapped(clamped(a - b, width, false), width);
    case SADD_SAT:
        return wrapped(clamped(sa + sb, width, true), width);
    case SSUB_SAT:
        return wrapped(clamped(sa - sb, width, true), width);
    case SCMP:
        return wrapped((sa > sb) - (sa < sb), width);
    case UCMP:
        return wrapped((a > b) - (a < b), width);
    default:
        return shift(in, a, sa, b);
    }
}
