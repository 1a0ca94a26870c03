/* Floating-point instructions and intrinsics, for one lane. */
#include "semantics/state/operations.h"
#include "semantics/values/float_bits.h"
#include "semantics/values/float_flags.h"
#include "semantics/values/reassociate.h"

#include <stdlib.h>

typedef struct Floats {
    Run *run;
    Terms *t;
    const Value *operation;
    const Type *type, *operand_type; /* scalar: of the result, and of the first operand */
    Format format;                   /* of the first operand if that is a float, else the result */
    const Lane *in;
    uint32_t count; /* of the operands that are floats, which come first */
} Floats;

/* The payload of an operand at the result's width, with its top bits kept. */
static Term payload_of(const Floats *op, Term bits)
{
    uint32_t from = op->format.fraction_bits, to = float_format_of(op->type).fraction_bits;
    if (to <= from)
        return term_extract(op->t, bits, from - to, to);
    return term_concat(op->t, term_extract(op->t, bits, 0, from),
                       term_unsigned(op->t, to - from, 0));
}

/* The choice is a whole bit pattern, and stands if it is one of the NaNs that are allowed. So the
 * source follows the target by choosing the target's very result. */
static Term chosen_nan(const Floats *op, Term number)
{
    Terms *t = op->t;
    Format format = float_format_of(op->type);
    Term choice = choose_nondet(op->run, CHOICE_NAN, op->type->bits, number);
    Term payload = term_extract(t, choice, 0, format.fraction_bits);
    Term quiet = term_power(t, format.fraction_bits, format.fraction_bits - 1);
    Term allowed = TERM_FALSE;
    for (uint32_t i = 0; i < op->count; i++) {
        Term given = payload_of(op, op->in[i].bits);
        Term follows = term_eq(t, payload, term_or(t, given, quiet));
        if (op->operation->opcode != OP_CANONICALIZE) {
            Term unchanged = term_eq(t, payload, given);
            if (format.fraction_bits < op->format.fraction_bits)
                unchanged = term_and(t, unchanged, term_not(t, term_is_zero(t, given)));
            follows = term_or(t, follows, unchanged);
        }
        allowed = term_or(t, allowed,
                          term_and(t, float_is_nan(t, op->format, op->in[i].number), follows));
    }
    Term head = term_concat(t, term_sign(t, choice), term_signed(t, format.exponent_bits, -1));
    return term_concat(t, head, term_ite(t, allowed, payload, quiet));
}

static Term any_operand_is(const Floats *op, unsigned classes)
{
    Term any = TERM_FALSE;
    for (uint32_t i = 0; i < op->count; i++)
        any =
            term_or(op->t, any, float_lane_is_class(op->run, op->operand_type, op->in[i], classes));
    return any;
}

/* Has it so few bits, and so small an exponent, that sums and products of its like are exact? */
static Term is_tame(const Floats *op, Term number, bool is_divisor)
{
    Terms *t = op->t;
    Format format = op->format;
    uint32_t few = format.fraction_bits / 4, bias = (1U << (format.exponent_bits - 1)) - 1;
    Term exponent = term_extract(t, number, format.fraction_bits, format.exponent_bits);
    Term above_least = term_sub(t, exponent, term_unsigned(t, format.exponent_bits, bias - few));
    return term_and(
        t, term_ule(t, above_least, term_unsigned(t, format.exponent_bits, 2ULL * few)),
        term_is_zero(t, term_extract(t, number, 0, format.fraction_bits - (is_divisor ? 0 : few))));
}

/* Where nothing is rounded, two expressions that differ are not algebraically the same. */
static void require_exact(const Floats *op, Term number)
{
    Terms *t = op->t;
    Opcode opcode = op->operation->opcode;
    bool is_basic =
        opcode == OP_FADD || opcode == OP_FSUB || opcode == OP_FMUL || opcode == OP_FDIV;
    Term tame = is_basic ? is_tame(op, number, false) : TERM_FALSE;
    for (uint32_t i = 0; is_basic && i < op->count; i++)
        tame = term_and(t, tame, is_tame(op, op->in[i].number, i && opcode == OP_FDIV));
    op->run->overflows =
        term_or(t, op->run->overflows, term_and(t, run_guard(op->run), term_not(t, tame)));
}

/* Rewriting may turn a result into any other, except that the source is not let off by making a
 * finite one infinite; for the same reason the target is not blamed for doing so. */
static Term loosened(const Floats *op, Term number)
{
    Run *run = op->run;
    Terms *t = op->t;
    if (run->plan.loose == LOOSE_BUT_EXACT) {
        require_exact(op, number);
        return number;
    }
    if (run->side == TARGET) {
        if (!run->plan.loose)
            return number;
        for (int kind = 0; kind < 2; kind++) {
            unsigned classes = kind ? CLASSES_NAN : CLASSES_INFINITE;
            Term is_new = term_and(t, float_bits_are_class(t, op->type, number, classes),
                                   term_not(t, any_operand_is(op, classes)));
            run->overflows = term_or(t, run->overflows, term_and(t, run_guard(run), is_new));
        }
        return number;
    }
    if (!rewrite_flags(op->operation))
        return number;
    if (!run->looseness)
        run->looseness = arena_printf(run->arena, "%s could excuse the counterexample",
                                      rewriting_flag_name(rewrite_flags(op->operation)));
    run->may_be_rewritten = true;
    if (!run->plan.loose)
        return number;
    Term any = choose_loosely(run, op->type);
    Term spoils = term_and(
        t, float_bits_are_class(t, op->type, any, CLASSES_NAN | CLASSES_INFINITE),
        term_not(t, float_bits_are_class(t, op->type, number, CLASSES_NAN | CLASSES_INFINITE)));
    return term_ite(t, spoils, number, any);
}

/* The result of an operation that chooses its NaN. */
static Lane computed(const Floats *op, Term number)
{
    Term is_nan = op->operation->flags & FLAG_NNAN
                      ? TERM_FALSE
                      : float_is_nan(op->t, float_format_of(op->type), number);
    Term bits =
        is_nan == TERM_FALSE ? number : term_ite(op->t, is_nan, chosen_nan(op, number), number);
    return (Lane){.bits = bits, .number = number};
}

static Lane arithmetic(const Floats *op, Term number)
{
    return computed(op, loosened(op, number));
}

static Term compare(const Floats *op)
{
    Terms *t = op->t;
    Term a = op->in[0].number, b = op->in[1].number;
    /* One relation holds, so a predicate of three is the negation of the fourth. */
    uint32_t predicate = op->operation->predicate & 15;
    bool is_negated = predicate & HOLDS_IF_UNORDERED;
    if (is_negated)
        predicate ^= 15;
    Term holds = TERM_FALSE;
    if (predicate == (HOLDS_IF_LESS | HOLDS_IF_EQUAL | HOLDS_IF_GREATER)) {
        holds = term_not(t, any_operand_is(op, CLASSES_NAN));
    } else {
        if (predicate & HOLDS_IF_LESS)
            holds = float_less(t, op->format, a, b);
        if (predicate & HOLDS_IF_GREATER)
            holds = term_or(t, holds, float_less(t, op->format, b, a));
        if (predicate & HOLDS_IF_EQUAL)
            holds = term_or(t, holds, float_equal(t, op->format, a, b));
    }
    return is_negated ? term_not(t, holds) : holds;
}

typedef enum NanRule { NAN_WINS, NAN_LOSES, SIGNALING_WINS } NanRule;

/* LLVM folds a signaling NaN to a NaN, but takes it for a quiet one when it makes a minnum. */
static Term signals(const Floats *op, Term number)
{
    Run *run = op->run;
    Term any = any_operand_is(op, CLASS_SNAN);
    if (any == TERM_FALSE || !environment_assumes(run->env, ASSUME_QUIET_MINNUM))
        return any;
    return run->side == SOURCE ? term_and(op->t, any, choose_nondet(run, CHOICE_DETAIL, 1, number))
                               : TERM_FALSE;
}

static bool is_c_extreme(Opcode opcode)
{
    return opcode == OP_C_FMIN || opcode == OP_C_FMAX;
}

/* LLVM writes C's fmin as a minnum with nsz, though that lets a lone zero change its sign too. */
static bool nsz_only_orders_zeros(const Floats *op)
{
    Environment *env = op->run->env;
    Opcode opcode = op->operation->opcode;
    if (op->operation->nsz_only_on_operands)
        return false;
    if (op->run->side == SOURCE || (opcode != OP_MINNUM && opcode != OP_MAXNUM) ||
        !(op->operation->flags & FLAG_NSZ))
        return false;
    FOR_EACH_INSTRUCTION (env->functions[SOURCE], instruction)
        if (is_c_extreme(instruction->opcode))
            return environment_assumes(env, ASSUME_MINNUM_NSZ);
    return false;
}

static bool leaves_zeros_unordered(const Floats *op)
{
    return is_c_extreme(op->operation->opcode) ||
           (op->operation->nsz_only_on_operands && (op->operation->flags & FLAG_NSZ)) ||
           nsz_only_orders_zeros(op);
}

static Lane extreme(const Floats *op, bool wants_least, NanRule rule)
{
    Terms *t = op->t;
    Term a = op->in[0].number, b = op->in[1].number;
    Term a_is_nan = float_is_nan(t, op->format, a), b_is_nan = float_is_nan(t, op->format, b);
    Term first = wants_least ? a : b, second = wants_least ? b : a;
    Term by_sign = term_and(t, term_sign(t, first), term_not(t, term_sign(t, second)));
    Term a_wins = term_or(t, float_less(t, op->format, first, second), by_sign);
    Term number =
        term_ite(t, term_or(t, b_is_nan, term_and(t, term_not(t, a_is_nan), a_wins)), a, b);
    Term gives_nan =
        rule == NAN_WINS ? term_or(t, a_is_nan, b_is_nan) : term_and(t, a_is_nan, b_is_nan);
    if (rule == SIGNALING_WINS && !(op->operation->flags & FLAG_NNAN))
        gives_nan = term_or(t, gives_nan, signals(op, number));
    if (leaves_zeros_unordered(op)) {
        Term both_zero = term_is_zero(t, term_extract(t, term_or(t, a, b), 0, op->type->bits - 1));
        Term either = term_ite(t, choose_nondet(op->run, CHOICE_DETAIL, 1, number), a, b);
        number = term_ite(t, both_zero, either, number);
    }
    Term nan = term_not(t, term_power(t, op->type->bits, op->type->bits - 1));
    return computed(op, term_ite(t, gives_nan, nan, number));
}

static Lane rounded(const Floats *op, Rounding rounding)
{
    return computed(op, float_round(op->t, op->format, op->in[0].number, rounding));
}

static Lane to_integer(const Floats *op, bool is_signed, bool saturates)
{
    Terms *t = op->t;
    Term a = op->in[0].number;
    Lane result = {.bits = float_to_integer(t, op->format, a, op->type->bits, is_signed)};
    if (!saturates)
        result.poison =
            term_not(t, float_fits_integer(t, op->format, a, op->type->bits, is_signed));
    return result;
}

static Lane from_integer(const Floats *op, bool is_signed)
{
    Term number = float_from_integer(op->t, op->format, op->in[0].bits, is_signed);
    Lane result = {.bits = number, .number = number};
    if (op->operation->flags & FLAG_NNEG)
        result.poison = term_sign(op->t, op->in[0].bits);
    return result;
}

/* For an operand of which a zero's sign matters to more than the sign of a zero result. */
static Lane operand_with_any_zero(const Floats *op, uint32_t index)
{
    return op->operation->flags & FLAG_NSZ
               ? with_any_zero(op->run, op->type, op->in[index], TERM_TRUE)
               : op->in[index];
}

static Term multiply_add(const Floats *op)
{
    Terms *t = op->t;
    Term in[3];
    for (uint32_t i = 0; i < COUNT_OF(in); i++)
        in[i] =
            (op->operation->nsz_only_on_operands ? operand_with_any_zero(op, i) : op->in[i]).number;
    Term a = in[0], b = in[1], c = in[2];
    Term fused = float_fma(t, op->format, a, b, c);
    if (op->operation->opcode == OP_FMA)
        return fused;
    Term apart = float_add(t, op->format, float_mul(t, op->format, a, b), c);
    if (apart == fused)
        return fused;
    return term_ite(t, choose_nondet(op->run, CHOICE_DETAIL, 1, fused), fused, apart);
}

/* What frexp makes of a number that is finite and not zero. */
typedef struct Normalized {
    Term fraction, exponent;
} Normalized;

static Normalized normalized(const Floats *op)
{
    Terms *t = op->t;
    uint32_t digits = op->format.fraction_bits, range = op->format.exponent_bits;
    uint32_t width = type_scalar(op->operation->type->fields[1])->bits;
    int64_t bias = (1 << (range - 1)) - 1;
    Term a = op->in[0].number, fraction = term_extract(t, a, 0, digits);
    Term biased = term_extract(t, a, digits, range), is_subnormal = term_is_zero(t, biased);
    Term zeros = term_leading_zeros(t, fraction);
    Term shifted = term_shl(t, term_shl(t, fraction, zeros), term_unsigned(t, digits, 1));
    Term head = term_concat(t, term_sign(t, a), term_unsigned(t, range, bias - 1));
    zeros = digits < width ? term_zext(t, zeros, width) : term_extract(t, zeros, 0, width);
    return (Normalized){
        term_concat(t, head, term_ite(t, is_subnormal, shifted, fraction)),
        term_add(t, term_signed(t, width, 1 - bias),
                 term_ite(t, is_subnormal, term_neg(t, zeros), term_zext(t, biased, width)))};
}

/* The result's poison is 0 unless the operation has a cause of its own. */
static Lane float_result(const Floats *op)
{
    Terms *t = op->t;
    Opcode opcode = op->operation->opcode;
    Format format = op->format;
    Lane first = op->in[0];
    Term a = first.number, b = op->count > 1 ? op->in[1].number : 0;
    switch ((FloatOpcode)opcode) {
    case OP_FNEG:
        return (Lane){.bits = float_negated(t, op->type, first.bits),
                      .number = float_negated(t, op->type, a)};
    case OP_FABS:
        return float_lane_with_sign(t, op->type, first, TERM_FALSE);
    case OP_COPYSIGN:
        return float_lane_with_sign(t, op->type, first,
                                    float_sign_of(t, op->type, operand_with_any_zero(op, 1).bits));
    case OP_FADD:
        return arithmetic(op, float_add(t, format, a, b));
    case OP_FSUB:
        return arithmetic(op, float_add(t, format, a, float_negate(t, b)));
    case OP_FMUL:
        return arithmetic(op, float_mul(t, format, a, b));
    case OP_FDIV:
        return arithmetic(op, float_div(t, format, a, operand_with_any_zero(op, 1).number));
    case OP_FREM:
        return arithmetic(op, float_rem(t, format, a, b));
    case OP_SQRT:
        return arithmetic(op, float_sqrt(t, format, a));
    case OP_FMA:
    case OP_FMULADD:
        return arithmetic(op, multiply_add(op));
    case OP_LDEXP:
        return arithmetic(op, float_scale(t, format, a, op->in[1].bits));
    case OP_FREXP:
        return computed(
            op, term_ite(t, any_operand_is(op, CLASSES_NAN | CLASSES_INFINITE | CLASSES_ZERO), a,
                         normalized(op).fraction));
    case OP_FPTRUNC:
    case OP_FPEXT:
        return arithmetic(op, float_convert(t, format, float_format_of(op->type), a));
    case OP_CANONICALIZE:
        return computed(op, a);
    case OP_FCMP:
        return (Lane){.bits = compare(op)};
    case OP_IS_FPCLASS:
        return (Lane){.bits = float_lane_is_class(op->run, op->operand_type, first,
                                                  bits_low(term_bits(t, op->in[1].bits)))};
    case OP_FPTOUI:
    case OP_FPTOSI:
        return to_integer(op, opcode == OP_FPTOSI, false);
    case OP_FPTOUI_SAT:
    case OP_FPTOSI_SAT:
        return to_integer(op, opcode == OP_FPTOSI_SAT, true);
    case OP_UITOFP:
    case OP_SITOFP:
        return from_integer(op, opcode == OP_SITOFP);
    case OP_FLOOR:
        return rounded(op, ROUND_DOWN);
    case OP_CEIL:
        return rounded(op, ROUND_UP);
    case OP_FTRUNC:
        return rounded(op, ROUND_TO_ZERO);
    case OP_ROUND:
        return rounded(op, ROUND_NEAREST_AWAY);
    case OP_MINNUM:
    case OP_MAXNUM:
        return extreme(op, opcode == OP_MINNUM, SIGNALING_WINS);
    case OP_C_FMIN:
    case OP_C_FMAX:
        return extreme(op, opcode == OP_C_FMIN, SIGNALING_WINS);
    case OP_MINIMUM:
    case OP_MAXIMUM:
        return extreme(op, opcode == OP_MINIMUM, NAN_WINS);
    case OP_MINIMUMNUM:
    case OP_MAXIMUMNUM:
        return extreme(op, opcode == OP_MINIMUMNUM, NAN_LOSES);
    case OP_RINT:
    case OP_NEARBYINT:
    case OP_ROUNDEVEN:
        return rounded(op, ROUND_NEAREST_EVEN);
    }
    abort();
}

static Floats floats_of(Run *run, const Value *operation, const Lane *in)
{
    Floats op = {.run = run,
                 .t = run->t,
                 .operation = operation,
                 .type = type_lane(operation->type, 0),
                 .operand_type = type_scalar(operation->operands[0]->type),
                 .in = in};
    while (op.count < operation->operand_count && in[op.count].number)
        op.count++;
    op.format = float_format_of(op.count ? op.operand_type : op.type);
    return op;
}

/* An operation that just passes an operand on, as x + 0 does, leaves nothing to rewrite. */
static Term is_new_number(const Floats *op, Lane result)
{
    Terms *t = op->t;
    uint32_t width = op->type->bits - 1;
    Term is_new = TERM_TRUE;
    for (uint32_t i = 0; op->operand_type->bits == op->type->bits && i < op->count; i++)
        is_new = term_and(t, is_new,
                          term_ne(t, term_extract(t, result.number, 0, width),
                                  term_extract(t, op->in[i].number, 0, width)));
    return is_new;
}

/* When does flipping the operands that are zero come to flipping a result that is? To say it of the
 * result takes one choice, and leaves the arithmetic the same term as without nsz. */
static Term operands_free_sign(const Floats *op)
{
    switch (op->operation->opcode) {
    case OP_FADD:
    case OP_FSUB:
        return term_and(op->t, float_lane_is_class(op->run, op->type, op->in[0], CLASSES_ZERO),
                        float_lane_is_class(op->run, op->type, op->in[1], CLASSES_ZERO));
    case OP_FMUL:
        return any_operand_is(op, CLASSES_ZERO);
    case OP_UITOFP: /* the Language Reference says so of these two */
    case OP_SITOFP:
        return TERM_TRUE;
    case OP_FABS:
    case OP_CALL: /* which has flipped its operands, as have copysign and fma */
        return TERM_FALSE;
    default:
        /* A minimum or maximum only leaves the order of two zeros open. */
        return op->count == 1 || op->operation->opcode == OP_FDIV ||
                       op->operation->opcode == OP_FREM
                   ? float_lane_is_class(op->run, op->operand_type, op->in[0], CLASSES_ZERO)
                   : TERM_FALSE;
    }
}

static Lane finished(const Floats *op, Lane result)
{
    Term poison = result.poison ? result.poison : TERM_FALSE;
    uint32_t flags = (op->operation->flags | rewrite_flags(op->operation)) &
                     ~(nsz_only_orders_zeros(op) ? FLAG_NSZ : 0);
    if (op->run->side == TARGET && (flags & op->run->env->perturbed) &&
        is_rewritable(op->operation))
        result = with_last_bit_changed(op->run, flags, op->type, result, is_new_number(op, result));
    for (uint32_t i = 0; i < op->operation->operand_count; i++)
        poison = term_or(op->t, poison, op->in[i].poison);
    for (uint32_t i = 0; i < op->count; i++)
        poison =
            term_or(op->t, poison, breaks_float_flags(op->run, flags, op->operand_type, op->in[i]));
    result.poison = poison;
    if (!op->operation->nsz_only_on_operands || !(flags & FLAG_NSZ) || op->type->kind != TYPE_FLOAT)
        return with_float_flags(op->run, flags, op->type, result);
    result = with_float_flags(op->run, flags & ~FLAG_NSZ, op->type, result);
    return with_any_zero(op->run, op->type, result, operands_free_sign(op));
}

Lane float_lane(Run *run, const Value *operation, const Lane *in)
{
    Floats op = floats_of(run, operation, in);
    return reassociated(run, operation, op.format, in, finished(&op, float_result(&op)));
}

/* The exact value of pow(x, 0.5) or, where it may be rewritten, of pow(x, -0.5); else 0. */
static Term power_by_root(const Floats *op, Term base)
{
    Terms *t = op->t;
    Format format = op->format;
    Term one = float_from_integer(t, format, term_unsigned(t, 2, 1), false);
    Term half = float_scale(t, format, one, term_signed(t, 2, -1)), exponent = op->in[1].number;
    bool is_inverse =
        exponent == float_negate(t, half) && (op->operation->flags & (FLAG_AFN | FLAG_REASSOC));
    if ((exponent != half && !is_inverse) || !environment_assumes(op->run->env, ASSUME_POW_IS_SQRT))
        return 0;
    Term root = term_ite(t, float_is_infinite(t, format, base), base, float_sqrt(t, format, base));
    root = float_with_sign(t, root, TERM_FALSE);
    return is_inverse ? float_div(t, format, one, root) : root;
}

/* That of a NaN or an infinity is unspecified. */
Lane exponent_lane(Run *run, const Value *frexp, const Lane *in)
{
    Terms *t = run->t;
    Floats op = floats_of(run, frexp, in);
    Term exponent = normalized(&op).exponent;
    uint32_t width = term_width(t, exponent);
    exponent = term_ite(t, any_operand_is(&op, CLASSES_ZERO), term_unsigned(t, width, 0), exponent);
    Term is_open = any_operand_is(&op, CLASSES_NAN | CLASSES_INFINITE);
    if (is_open != TERM_FALSE)
        exponent =
            term_ite(t, is_open, choose_nondet(run, CHOICE_DETAIL, width, exponent), exponent);
    return (Lane){.bits = exponent, .poison = in[0].poison};
}

/* One function serves an intrinsic at all numbers of lanes. It sees no more of a NaN than that it
 * is one. */
Lane inexact_lane(Run *run, const Value *call, const Lane *in)
{
    Terms *t = run->t;
    Floats op = floats_of(run, call, in);
    const char *base = call->call->name + strlen("@llvm.");
    const char *name = arena_strndup(run->arena, base, strcspn(base, "."));
    Term arguments[3] = {0};
    uint64_t key = op.type->float_kind;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        Lane lane = i < op.count && (call->flags & FLAG_NSZ)
                        ? with_any_zero(run, op.type, in[i], TERM_TRUE)
                        : in[i];
        arguments[i] = i < op.count ? term_ite(t, float_is_nan(t, op.format, lane.number),
                                               term_signed(t, op.type->bits, -1), lane.number)
                                    : lane.bits;
        key = environment_key(run->env, key, term_width(t, arguments[i]));
    }
    Symbol symbol = environment_symbol(run->env, name, key, op.type->bits, flavor_of(op.type));
    if (!run->looseness)
        run->looseness = arena_printf(
            run->arena, "the counterexample rests on llvm.%s, which has no exact definition", name);
    Term number = run->plan.loose ? choose_loosely(run, op.type)
                                  : term_apply(t, symbol, arguments[0], arguments[1], arguments[2]);
    Term root = run->side == SOURCE && !run->plan.loose && strcmp(name, "pow") == 0
                    ? power_by_root(&op, in[0].number)
                    : 0;
    if (root)
        number = term_ite(t, choose_nondet(run, CHOICE_DETAIL, 1, number), number, root);
    return finished(&op, computed(&op, number));
}
