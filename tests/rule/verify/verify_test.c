/* What rules mean: constants, analyses, redefinitions, lanes, and what is said of them. */
#include "tests/rule/support.h"

#include "base/text.h"

#define ZERO_IF_EQUAL "%r = xor C1, C2 | => | %r = 0"
#define IDENTITY_OF_SUM "%r = add C1, C2 | => | %r = C1 + C2"

static const struct {
    RuleVerdict verdict;
    const char *widths, *rule, *said;
} cases[] = {
    /* Spellings. */
    {RULE_VALID, "8", "%r = add %x, 0 | ret i8 %r | => | ret i8 %x", "i8"},
    {RULE_VALID, "8", "%r = call i8 @llvm.smax.i8(i8 %x, i8 %y) | => | %r = smax(%y, %x)", "i8"},
    {RULE_VALID, "8", "%r = umax(C1, C2) | => | %r = umax C2, C1", "i8"},
    {RULE_VALID, "8", "%r = add <4 x i8> %x, splat (i8 0xff) | => | %r = sub %x, 1", "i8"},
    {RULE_VALID, "8", "%0 = sub %C, C | => | C1 = -C | %0 = add %C, C1", "i8"},
    {RULE_VALID, "8", "%u = udiv %x, C | %r = zext %u to i9 | => | %r = ZExtOrTrunc %u", "i8"},
    {RULE_VALID, "half", "%r = tail call nsz @llvm.trunc.f16(%x) | => | %r = ftrunc %x", "half"},
    {RULE_VALID, "half", "%r = fmul %x, 5e-1 | => | %r = fmul %x, 0x1p-1", "half"},
    {RULE_VALID, "4", "%p = uadd.with.overflow %x, %y | => | %p = uadd.with.overflow %y, %x", "i4"},

    /* Typings. */
    {RULE_INVALID, NULL, "Pre: width(%x) == 100 | %r = ashr %x, 1 | => | %r = %x", "at i100:"},
    {RULE_INVALID, NULL, "%r = urem %x, width(%x) | => | %r = and %x, width(%x) - 1", "at i3:"},
    {RULE_INVALID, NULL, "Pre: width(%x) == 37 | %r = ashr %x, 1 | => | %r = %x", "at i37:"},
    {RULE_INVALID, "1-8", "%r = add %x, %x | => | %r = shl %x, 1", "it holds at i2 to i8"},
    {RULE_VALID, "1-8", "Pre: width(%x) > 1 | %r = add %x, %x | => | %r = shl %x, 1", "i2 to i8"},
    {RULE_VALID, "1-9", "%r = udiv %x, 128 | => | %r = lshr %x, 7", "covered: i8, i9;"},
    {RULE_VALID, NULL, "%z = zext i64 %x | %r = trunc %z to i64 | => | %r = %x", "i128"},
    {RULE_UNKNOWN, "8", "%z = zext %x | %r = trunc %z | => | %r = %x", "no typing"},
    {RULE_VALID, NULL, "%z = zext %x | %r = trunc %z | => | %r = %x",
     "%x: i1 to i63; %z: i2 to i64, in"},
    {RULE_INVALID, NULL, "%r = sext %x | => | %r = zext %x", "at %x: i1, %r: i2:"},
    {RULE_VALID, NULL, "%n = fneg %x | %r = fneg %n | => | %r = %x",
     "half, bfloat, float, double, fp128"},
    {RULE_INVALID, NULL,
     "%r = fcmp oeq 257.0, Ty 256.0 | %s = fneg Ty %x | %t = %r | => | %t = false", "at bfloat:"},

    /* An analysis implies its property, unless the value is poison, and is not implied by it. */
    {RULE_VALID, "4", "Pre: isPowerOf2(%y) | %r = ctpop %y | => | %r = 1", ""},
    {RULE_INVALID, "4",
     "Pre: !isPowerOf2(%y) | %n = ctpop %y | %r = icmp eq %n, 1 | => | %r = false", ""},
    {RULE_VALID, "4", "Pre: !isPowerOf2(C) | %n = ctpop C | %r = icmp eq %n, 1 | => | %r = false",
     ""},
    {RULE_VALID, "4",
     "Pre: isKnownPositive(%y) || isKnownNegative(%y) | %r = icmp eq %y, 0 | => | %r = false", ""},
    {RULE_INVALID, "4", "Pre: isKnownPositive(%y) || C == 0 | %r = icmp eq %y, C | => | %r = false",
     ""},
    {RULE_INVALID, "4",
     "Pre: isPowerOf2(%y) | %r = select %c, %y, 0 | => | %d = udiv 0, %y | %r = select %c, %y, %d",
     ""},
    {RULE_INVALID, "4",
     "Pre: isPowerOf2(%s) | %s = shl 1, %n | %r = select %c, %s, 0 | => | %m = sext %c | %r = and "
     "%m, %s",
     "poison"},
    {RULE_VALID, "4",
     "Pre: isPowerOf2(%s) && isNotPoison(%s) | %s = shl 1, %n | %r = select %c, %s, 0 | => | %m = "
     "sext %c | %r = and %m, %s",
     ""},
    {RULE_UNKNOWN, "4",
     "Pre: isPowerOf2(%s) | %s = xor C, 1 | %r = select %c, %s, 0 | => | %m = sext %c | %r = and "
     "%m, %s",
     "takes %s to be poison"},
    {RULE_VALID, "4", "Pre: computeKnownOneBits(%x) & C == C | %r = and %x, C | => | %r = C", ""},
    {RULE_INVALID, "4", "Pre: computeKnownOneBits(%x) & C == 0 | %r = and %x, C | => | %r = 0", ""},
    {RULE_VALID, "4", "Pre: ComputeNumSignBits(%x) > 1 | %r = shl %x, 1 | => | %r = shl nsw %x, 1",
     ""},
    {RULE_INVALID, "4",
     "Pre: ComputeNumSignBits(%x) > 1 | %r = shl %x, 2 | => | %r = shl nsw %x, 2", ""},
    {RULE_VALID, "4",
     "Pre: WillNotOverflowUnsignedShl(%x, %n) | %r = shl %x, %n | => | %r = shl nuw %x, %n", ""},
    {RULE_VALID, "4", "Pre: isNotUndef(%x) | %r = shl %x, 1 | => | %r = add %x, %x", ""},
    {RULE_INVALID, "4", "Pre: isNotPoison(%x) | %r = shl %x, 1 | => | %r = add %x, %x", ""},
    {RULE_INVALID, "4", "Pre: isNotUndef(%x) | %r = freeze %x | => | %r = %x", ""},
    {RULE_VALID, "4", "Pre: isNotUndef(%x) && isNotPoison(%x) | %r = freeze %x | => | %r = %x", ""},
    {RULE_VALID, "4",
     "Pre: isNotUndefOrPoison(%s) | %s = shl %x, %n | %r = freeze %s | => | %r = %s", ""},

    /* A division by zero is a fault even where the source is undefined. */
    {RULE_INVALID, "4", "%r = udiv C1, C2 | => | %r = C1 /u C2", "C1 /u C2 can divide by zero"},
    {RULE_VALID, "4", "Pre: C2 != 0 | %r = udiv C1, C2 | => | %r = C1 /u C2", ""},
    {RULE_INVALID, "4", "Pre: C1 % C2 == 0 && C2 != 0 | %r = srem C1, C2 | => | %r = 0",
     "divide by zero"},
    {RULE_VALID, "4", "Pre: C2 != 0 && C1 % C2 == 0 | %r = srem C1, C2 | => | %r = 0", ""},
    {RULE_VALID, "4", "Pre: C2 == 0 || C1 % C2 == 0 | %r = srem C1, C2 | => | %r = 0", ""},
    {RULE_INVALID, "4", "Pre: C2 == 0 || C1 % C2 == 0 | %r = icmp eq C2, 0 | => | %r = false",
     "differ"},

    /* A redefined register keeps its other users. */
    {RULE_INVALID, "4", "%t = ashr %x, 1 | %r = and %t, 1 | => | %t = lshr %x, 1 | %r = and %t, 1",
     "redefines %t"},
    {RULE_VALID, "4",
     "Pre: hasOneUse(%t) | %t = ashr %x, 1 | %r = and %t, 1 | => | %t = lshr %x, 1 | %r = and %t, "
     "1",
     ""},
    {RULE_INVALID, "4",
     "Pre: hasOneUse(%t) || C == 1 | %t = ashr %x, 1 | %r = and %t, 0 | => | %t = lshr %x, 1 | %r "
     "= 0",
     "redefines %t"},

    {RULE_INVALID, "4",
     "Pre: hasOneUse(%t) | %t = ashr %x, 1 | %u = xor %t, %y | %r = and %u, 1 | => | "
     "%t = lshr %x, 1 | %v = xor %t, %y | %r = and %v, 1",
     "changes %u"},
    {RULE_VALID, "4",
     "Pre: hasOneUse(%t) && hasOneUse(%u) | %t = ashr %x, 1 | %u = xor %t, %y | %r = and %u, 1 | "
     "=> | %t = lshr %x, 1 | %v = xor %t, %y | %r = and %v, 1",
     ""},
    /* They may run where the root, or an assumption beside it, does not. */
    {RULE_INVALID, "4", "%t = shl 8, %n | %r = urem %x, %t | => | %t = 8 | %r = and %x, 7",
     "redefines %t"},
    {RULE_VALID, "4",
     "Pre: hasOneUse(%t) | %t = shl 8, %n | %r = urem %x, %t | => | %t = 8 | %r = and %x, 7", ""},
    {RULE_INVALID, "4", "%t = zext %c | assume %c | %r = add %t, %x | => | %t = 1 | %r = add %x, 1",
     "redefines %t"},

    /* They see the same choice as the root. */
    {RULE_INVALID, "4", "%f = freeze %x | %r = add %f, 0 | => | %r = freeze %x", "users of %f"},
    {RULE_VALID, "4", "Pre: hasOneUse(%f) | %f = freeze %x | %r = add %f, 0 | => | %r = freeze %x",
     ""},
    {RULE_VALID, "4", "%f = freeze %x | %r = add %f, 0 | => | %r = %f", ""},
    {RULE_VALID, "4", "%f = freeze %x | %r = add %f, 0 | => | %f = freeze %x | %r = %f", ""},
    {RULE_INVALID, "4", "%f = freeze %x | %r = add %f, 0 | => | %f = freeze %x | %r = freeze %x",
     "users of %f"},
    {RULE_INVALID, "4",
     "Pre: hasOneUse(%f) | %f = freeze %x | %n = sub 0, %f | %r = sub 0, %n | => | %r = freeze %x",
     "users of %n"},
    {RULE_INVALID, "4",
     "Pre: hasOneUse(%f) || C == 1 | %f = freeze %x | %r = add %f, C | => | %g = freeze %x | "
     "%r = add %g, C",
     "users of %f"},
    {RULE_VALID, "4",
     "Pre: hasOneUse(%f) || isNotUndefOrPoison(%x) | %f = freeze %x | %r = add %f, C | => | "
     "%g = freeze %x | %r = add %g, C",
     ""},

    /* A fact about a choice is about the one that was made. */
    {RULE_INVALID, "4",
     "Pre: isKnownNonNegative(%f) && hasOneUse(%f) | %f = freeze %x | %r = abs %f | => | %r = %x",
     "poison"},
    {RULE_VALID, "4", "Pre: isKnownNonNegative(%f) | %f = freeze %x | %r = abs %f | => | %r = %f",
     ""},
    {RULE_UNKNOWN, "4",
     "Pre: isNotPoison(%s) | %f = freeze %x | %s = shl 1, %f | %r = or %s, 0 | => | %r = shl 1, %x",
     "may rule out"},

    /* Lanes. An undef condition that is a scalar cannot choose for each lane apart. */
    {RULE_VALID, "4", "%r = select undef, C1, C2 | => | %r = smax C1, C2", "vectors"},
    {RULE_INVALID, "4", "Allow: nonSplat | %r = select undef, C1, C2 | => | %r = smax C1, C2",
     "'Allow:' declares"},
    {RULE_INVALID, "4", "%r = select undef, 0, -1 | => | %s = ashr undef, width(%r) - 1 | %r = %s",
     "with a scalar condition"},
    {RULE_INVALID, "2",
     "%t = select %b, %p, %q | %f = select %b, %u, %v | %r = select %a, %t, %f | => | "
     "%m = select %a, %p, %u | %n = select %a, %q, %v | %r = select %b, %m, %n",
     "with a scalar condition"},
    /* It takes 17 lanes to rule out each of 17 values. */
    {RULE_INVALID, NULL,
     "%p = select undef, i5 1, 0 | %q = select undef, 2, 0 | %s = select undef, 4, 0 | "
     "%t = select undef, 8, 0 | %u = select undef, -16, 0 | %a = or %p, %q | %b = or %a, %s | "
     "%c = or %b, %t | %d = or %c, %u | %e = umin %d, -16 | %r = icmp eq %e, %x | => | %r = false",
     "with a scalar condition"},
    {RULE_INVALID, NULL,
     "%r = select %c, i1 %x, %y | => | %s = select %c, %x, %y | %r = and %r, %s",
     "with a scalar condition"},
    {RULE_VALID, "2,v3", "%r = select %c, %x, %y | => | %n = xor %c, true | %r = select %n, %y, %x",
     "vectors"},
    {RULE_VALID, "4", "%r = select %c, C, 0 | => | %m = sext %c | %r = and %m, C",
     "safe in C only if the target builds clean"},
    {RULE_VALID, "4", "%r = sub %x, C | => | %r = add %x, -C",
     "safe in C, even if the target reuses them"},
    {RULE_VALID, "4", "%n = xor %x, -1 | %r = select %c, %n, %n | => | %r = %n",
     "safe in -1 in %n, even"},
    {RULE_VALID, "4", "%t = and %y, 0 | %r = sub %y, %y | => | %r = %t",
     "poison lanes in 0 in %t make the rule invalid"},
    {RULE_VALID, "4", "Pre: !(C1 != C2) | " ZERO_IF_EQUAL,
     "non-splat constants make the rule invalid"},
    {RULE_VALID, "4", "Pre: C1 == C2 | " ZERO_IF_EQUAL, "non-splat constants are safe"},
    {RULE_INVALID, "4", "Pre: !(C1 != C2) | Allow: nonSplat(C1) | " ZERO_IF_EQUAL,
     "'Allow:' declares"},
    /* Past the typing that is tried as a vector, only what sees the poison lane is proved with it.
     */
    {RULE_VALID, "4,16",
     "Allow: poisonLanes | %a = and %x, C | %r = select %c, %x, %x | => | %b = and %x, C | "
     "%r = or %x, %b",
     "poison lanes"},
    {RULE_INVALID, "4,16",
     "Allow: poisonLanes(C) | %a = and %x, C | %r = select %c, %x, %x | => | "
     "%w = icmp ugt width(%x), 8 | %b = select %w, %a, %x | %r = or %x, %b",
     "x i16>"},
    {RULE_VALID, "4", "Pre: C1 == C2 | Allow: nonSplat, poisonLanes(C1) | " ZERO_IF_EQUAL,
     "vectors, poison lanes, non-splats"},
    /* One lane speaks for all, unless another lane decides whether it divides. */
    {RULE_VALID, "4", "Pre: C1 == 0 || C2 %u C1 == 0 | " IDENTITY_OF_SUM, "vectors"},
    {RULE_VALID, "4", "Pre: C1 != 0 && C2 %u C1 == 0 | Allow: nonSplat | " IDENTITY_OF_SUM,
     "non-splats"},
    {RULE_INVALID, "4", "Pre: C1 == 0 || C2 %u C1 == 0 | Allow: nonSplat | " IDENTITY_OF_SUM,
     "divide by zero"},
    {RULE_INVALID, "4",
     "Allow: nonSplat, poisonLanes | %a = and %x, C | %r = select %c, %x, %x | => | "
     "%r = or %x, %a",
     "at <2 x i4>"},
    {RULE_INVALID, NULL, "%r = select %c, i1 true, false | => | %f = freeze %c | %r = xor %f, true",
     ""},

    /* Advice. */
    {RULE_VALID, "4", "Pre: C1 != 0 && C1 == C2 | " ZERO_IF_EQUAL,
     "the clause C1 != 0 is not needed"},
    {RULE_VALID, "4", "%r = add %x, poison | => | %r = 1", "always poison"},
};

START_TEST(verdicts)
{
    VerifyOptions options = checking_at(cases[_i].widths);
    Verification result = rule_verify(&test_arena, one_rule(cases[_i].rule), &options);
    ck_assert_msg(result.verdict == cases[_i].verdict, "%s: %s", cases[_i].rule, all_said(&result));
    assert_contains(all_said(&result), cases[_i].said);
    ck_assert(!result.vacuous);
}
END_TEST

/* Each holds at i8 with C = 12. */
static const char *const truths[] = {
    "C + 2 * 3 == 18",
    "C & 4 == 4",
    "C ^ 5 & 1 == 13",
    "(C|3) == 15",
    "1 << 2 + 1 == C - 4",
    "-C / 5 == -2",
    "-C % 5 == -2",
    "-C /u 5 == 48",
    "-C %u 5 == 4",
    "C + signedMin() / -1 == -116",
    "-C >> 2 == -3",
    "-C u>> 2 == 61",
    "C << 8 == 0",
    "lshr(C, 200) == 0",
    "ashr(-C, 9) == -1",
    "-C < 0",
    "-C u> 0",
    "C <= 12 && C >= 12 && C u<= 12 && C u>= 12 && C > -1 && C u< -1",
    "abs(-C) == C",
    "max(C, -1) == C && umax(C, -1) == -1",
    "min(C, -1) == -1 && umin(C, -1) == C",
    "log2(C) == 3",
    "log2(C - C) == 0",
    "countLeadingZeros(C) == 4",
    "countTrailingZeros(C) == 2",
    "countPopulation(C) == 2",
    "width(C) << 8 == 2048",
    "C + signedMax() == -117",
    "isShiftedMask(C) && !isShiftedMask(C + 1) && !isShiftedMask(C - C)",
    "isMask(C + 3) && !isMask(C) && !isMask(C - C)",
    "isSignBit(C << 5) && !isSignBit(C << 4)",
    "isPowerOf2OrZero(C - C) && !isPowerOf2(C - C)",
    "WillNotOverflowSignedMul(C, 10) && !WillNotOverflowSignedMul(C, 11)",
    "WillNotOverflowUnsignedMul(C, 21) && !WillNotOverflowUnsignedMul(C, 22)",
    "WillNotOverflowSignedAdd(C, 115) && !WillNotOverflowSignedAdd(C, 116)",
    "WillNotOverflowUnsignedAdd(C, 243) && !WillNotOverflowUnsignedAdd(C, 244)",
    "WillNotOverflowSignedSub(C, -115) && !WillNotOverflowSignedSub(C, -116)",
    "WillNotOverflowUnsignedSub(C, 12) && !WillNotOverflowUnsignedSub(C, 13)",
    "WillNotOverflowUnsignedShl(C, 4) && !WillNotOverflowUnsignedShl(C, 5)",
    "isNaN(nan) && isInfinity(-inf) && !isInfinity(1.0) && nan != nan && abs(-1.5) * 2.0 > 2.5",
    "!isKnownNeverNaN(nan) && !isKnownNeverInfinity(inf) && isKnownNeverInfinity(nan)",
    "CannotBeNegativeZero(0.0) && !CannotBeNegativeZero(-0.0) && !isKnownNeverZero(0.0)",
};

static Verification verify_wrong_rule_if(const char *condition)
{
    VerifyOptions options = checking_at(NULL);
    const char *text = arena_printf(
        &test_arena, "Pre: C == 12 && %s | %%r = add i8 C, 0 | => | %%r = 0", condition);
    return rule_verify(&test_arena, one_rule(text), &options);
}

START_TEST(constant_expressions)
{
    ck_assert_msg(verify_wrong_rule_if(truths[_i]).verdict == RULE_INVALID, "%s", truths[_i]);
    Verification never = verify_wrong_rule_if(arena_printf(&test_arena, "!(%s)", truths[_i]));
    ck_assert_msg(never.vacuous, "%s", truths[_i]);
}
END_TEST

static const char *const vacuous_rules[] = {
    "Pre: C u< 0 | %r = add %x, C | => | %r = 0",
    "Pre: 1 == 0 | %r = add %x, 1 | => | %r = 0",
    "%r = udiv %x, 0 | => | %r = 1",
    "Pre: isKnownNegative(%x) && isKnownPositive(%x) | %r = add %x, 1 | => | %r = 0",
};

START_TEST(vacuity)
{
    VerifyOptions options = checking_at("1-4");
    Verification result = rule_verify(&test_arena, one_rule(vacuous_rules[_i]), &options);
    ck_assert(result.verdict == RULE_VALID && result.vacuous);
}
END_TEST

START_TEST(undef_only_must_hold_at_every_width)
{
    VerifyOptions options = checking_at("2-4");
    const Rule *rule = one_rule("%r = shl %x, 1 | => | %r = add %x, %x");
    ck_assert(rule_verify(&test_arena, rule, &options).undef_only);
    rule = one_rule("%r = shl %x, width(%x) - 1 | => | %r = add %x, %x");
    Verification result = rule_verify(&test_arena, rule, &options);
    ck_assert(result.verdict == RULE_INVALID && !result.undef_only);
    ck_assert_str_eq(result.typing, "i3");
}
END_TEST

START_TEST(assumptions_of_any_instance_are_the_rule_s)
{
    VerifyOptions options = checking_at("2-4");
    options.no_undef_input = true;
    Verification needs =
        rule_verify(&test_arena, one_rule("%r = mul %x, 2 | => | %r = add %x, %x"), &options);
    ck_assert(needs.verdict == RULE_VALID && needs.assumes == assuming(ASSUME_NO_UNDEF_INPUT));
    Verification free =
        rule_verify(&test_arena, one_rule("%r = add %x, %x | => | %r = mul %x, 2"), &options);
    ck_assert(free.verdict == RULE_VALID && !free.assumes);
}
END_TEST

START_TEST(a_nan_that_other_users_see_is_assumed_to_be_their_own)
{
    static const char rule[] =
        "%t = fadd %x, %y | %r = fneg %t | => | %u = fadd %y, %x | %r = fneg %u";
    VerifyOptions options = checking_at("half");
    Verification seen = rule_verify(&test_arena, one_rule(rule), &options);
    ck_assert(seen.verdict == RULE_VALID && seen.assumes == assuming(ASSUME_FLOAT_CHOICE_PER_USE));
    const Rule *owning = one_rule(arena_printf(&test_arena, "Pre: hasOneUse(%%t) | %s", rule));
    Verification owned = rule_verify(&test_arena, owning, &options);
    ck_assert(owned.verdict == RULE_VALID && !owned.assumes);
}
END_TEST

START_TEST(clauses_that_are_named_can_go_together)
{
    VerifyOptions options = checking_at("4");
    Verification result =
        rule_verify(&test_arena, one_rule("Pre: C1 == C2 && C2 == C1 | " ZERO_IF_EQUAL), &options);
    assert_contains(all_said(&result), "C2 == C1 is not needed");
    ck_assert_ptr_null(strstr(all_said(&result), "C1 == C2 is not needed"));
}
END_TEST

static RuleAnswer give_up_past_i5(void *context, const RuleQuestion *question)
{
    if (strlen(question->typing) == 2 && question->typing[1] > '5')
        return (RuleAnswer){.verdict = RULE_UNKNOWN, .reason = "out of time"};
    return checking_at(NULL).ask(context, question);
}

START_TEST(an_undecided_typing_is_not_passed_over)
{
    VerifyOptions options = checking_at("1-8");
    options.ask = give_up_past_i5;
    Verification result =
        rule_verify(&test_arena, one_rule("%r = udiv %x, 1 | => | %r = %x"), &options);
    ck_assert_int_eq(result.verdict, RULE_UNKNOWN);
    ck_assert_str_eq(result.reason, "at i6: out of time; proved for i1 to i5");
    ck_assert(result.proved_count == 5 && result.undecided_count == 3);
}
END_TEST

Suite *verify_suite(void)
{
    TCase *tests = NULL;
    Suite *suite = suite_of("verify", &tests);
    tcase_add_loop_test(tests, verdicts, 0, COUNT_OF(cases));
    tcase_add_loop_test(tests, constant_expressions, 0, COUNT_OF(truths));
    tcase_add_loop_test(tests, vacuity, 0, COUNT_OF(vacuous_rules));
    tcase_add_test(tests, undef_only_must_hold_at_every_width);
    tcase_add_test(tests, assumptions_of_any_instance_are_the_rule_s);
    tcase_add_test(tests, a_nan_that_other_users_see_is_assumed_to_be_their_own);
    tcase_add_test(tests, clauses_that_are_named_can_go_together);
    tcase_add_test(tests, an_undecided_typing_is_not_passed_over);
    return suite;
}
