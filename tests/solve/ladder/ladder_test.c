/* The promises of solve.h: which rung answers, limits, functions, quantifiers and scripts. */
#include "tests/solve/notation.h"
#include "tests/solve/support.h"

#include "solve/bdd/decide.h"
#include "solve/ladder/independent.h"
#include "solve/linear/integers.h"
#include "solve/reasons.h"

static Answer full(Terms *t, Term condition)
{
    return solve(solver, t, condition, EFFORT_FULL, ample_time());
}

static void expect(Answer answer, Status status, const char *method)
{
    ck_assert_int_eq(answer.status, status);
    ck_assert_str_eq(answer.method, method);
}

/* That "less than" fails to be transitive. */
static Term cycle(Terms *t, uint32_t width)
{
    Term x = new_input(t, width), y = new_input(t, width), z = new_input(t, width);
    return term_and(t, term_and(t, term_ult(t, x, y), term_ult(t, y, z)), term_ult(t, z, x));
}

START_TEST(the_cheapest_rung_answers)
{
    Terms *t = terms_new(&test_arena, true);
    Term x = new_input(t, 64), y = new_input(t, 64);
    expect(full(t, TERM_FALSE), STATUS_UNSATISFIABLE, "simplify");
    expect(full(t, TERM_TRUE), STATUS_SATISFIABLE, "simplify");
    expect(full(t, term_ult(t, x, y)), STATUS_SATISFIABLE, "sample");
    expect(full(t, cycle(t, 3)), STATUS_UNSATISFIABLE, "exhaustive");
    expect(full(t, cycle(t, 64)), STATUS_UNSATISFIABLE, "bdd");
    expect(solve(solver, t, TERM_FALSE, EFFORT_Z3_ONLY, ample_time()), STATUS_UNSATISFIABLE, "z3");
    ck_assert_uint_lt(full(t, cycle(t, 3)).rank, full(t, cycle(t, 64)).rank);
}
END_TEST

START_TEST(a_glance_leaves_the_solvers_alone)
{
    Terms *t = terms_new(&test_arena, true);
    Answer answer = solve(solver, t, cycle(t, 4000), EFFORT_GLANCE, ample_time());
    ck_assert_int_eq(answer.status, STATUS_UNKNOWN);
    ck_assert_ptr_nonnull(answer.reason);
}
END_TEST

/* Factors the product of two primes. Their bits have no pattern, or a solver would guess them. */
START_TEST(a_deadline_gives_unknown)
{
    static const double seconds[] = {0, 0.1};
    Terms *t = terms_new(&test_arena, true);
    Term number = term_mul(t, term_unsigned(t, 128, 0x9600a35a099950d9),
                           term_unsigned(t, 128, 0x90c192cfd3ac94af));
    Term product =
        term_mul(t, term_zext(t, new_input(t, 64), 128), term_zext(t, new_input(t, 64), 128));
    Answer answer = solve(solver, t, term_eq(t, product, number),
                          _i & 1 ? EFFORT_Z3_ONLY : EFFORT_FULL, deadline_in(seconds[_i / 2]));
    ck_assert_int_eq(answer.status, STATUS_UNKNOWN);
    ck_assert_str_eq(answer.reason, REASON_TIME);
}
END_TEST

START_TEST(functions_are_consistent_and_no_more)
{
    Effort effort = _i ? EFFORT_Z3_ONLY : EFFORT_FULL;
    Terms *t = terms_new(&test_arena, true);
    Symbol f = term_symbol(t, 64, FLAVOR_INTEGER, "memory");
    Term p = new_input(t, 64), q = new_input(t, 64);
    Term at_p = term_apply(t, f, term_apply(t, f, p, TERM_TRUE, 0), TERM_TRUE, 0);
    Term at_q = term_apply(t, f, term_apply(t, f, q, TERM_TRUE, 0), TERM_TRUE, 0);
    Term apart = term_eq(t, term_sub(t, at_p, at_q), term_unsigned(t, 64, 0x123456789abcdef));
    Term ordered = term_and(t, apart, term_ule(t, p, q));
    ck_assert_int_eq(solve(solver, t, ordered, effort, ample_time()).status, STATUS_SATISFIABLE);
    Term equal = term_and(t, ordered, term_ule(t, q, p));
    ck_assert_int_eq(solve(solver, t, equal, effort, ample_time()).status, STATUS_UNSATISFIABLE);
}
END_TEST

START_TEST(deep_terms_need_no_deep_stack)
{
    Terms *t = terms_new(&test_arena, false);
    Term x = new_input(t, 1), y = new_input(t, 1), chain = cycle(t, 40);
    for (unsigned i = 0; i < 50000; i++)
        chain = term_and(t, term_xor(t, term_xor(t, chain, x), x), y);
    ck_assert_int_eq(full(t, chain).status, STATUS_UNSATISFIABLE);
}
END_TEST

START_TEST(quantifiers_bind_by_role)
{
    Effort effort = _i ? EFFORT_Z3_ONLY : EFFORT_GLANCE;
    const char *method = _i ? "z3" : "bdd";
    Terms *t = terms_new(&test_arena, true);
    Term x = new_input(t, 16);
    Term choice = term_variable(t, 16, ROLE_SOURCE_UNDEF, FLAVOR_INTEGER, "u");
    Answer largest =
        solve_for_all(solver, t, term_ule(t, choice, x), ROLES_SOURCE, effort, ample_time());
    expect(largest, STATUS_SATISFIABLE, method);
    ck_assert_uint_eq(bits_low(model_value(largest.model, x)), 0xffff);
    Term above = term_ult(t, choice, x);
    expect(solve_for_all(solver, t, above, ROLES_SOURCE, effort, ample_time()),
           STATUS_UNSATISFIABLE, method);
    ck_assert_int_eq(solve_for_all(solver, t, above, ROLES_TARGET, effort, ample_time()).status,
                     STATUS_SATISFIABLE);
}
END_TEST

START_TEST(unrelated_conjuncts_are_settled)
{
    Terms *t = terms_new(&test_arena, true);
    Budget budget = budget_until(ample_time());
    Term bulk = parse_term(t, 16, "& < * x y / x z < + x z % y z");
    Term possible = term_and(t, bulk, parse_term(t, 16, "< + x y y"));
    Term settled = settle_asides(t, possible, &budget);
    ck_assert_uint_ne(settled, possible);
    Answer answer = full(t, settled);
    ck_assert_int_eq(answer.status, STATUS_SATISFIABLE);
    ck_assert(model_holds(answer.model, possible));
    ck_assert_uint_eq(settle_asides(t, term_and(t, bulk, cycle(t, 16)), &budget), TERM_FALSE);
}
END_TEST

START_TEST(few_values_are_listed_in_full)
{
    Terms *t = terms_new(&test_arena, true);
    Budget budget = budget_until(ample_time());
    Term x = new_input(t, 100);
    Term power_or_zero = term_ult(t, term_popcount(t, x), term_unsigned(t, 100, 2));
    TermList values = {0}, too_many = {0};
    ck_assert(!list_solutions(t, power_or_zero, x, 100, &budget, &too_many));
    ck_assert(list_solutions(t, power_or_zero, x, 101, &budget, &values));
    ck_assert_uint_eq(values.count, 101);
    for (uint32_t i = 0; i < values.count; i++)
        ck_assert_uint_eq(values.items[i],
                          i ? term_power(t, 100, i - 1) : term_unsigned(t, 100, 0));
}
END_TEST

START_TEST(whole_numbers_know_of_wrapping)
{
    static const char *const claims[] = {"=> != y 0 = / + x y y + / x y 1",
                                         "=> & != y 0 ! +over x y = / + x y y + / x y 1"};
    Terms *t = terms_new(&test_arena, false);
    Z3Solver z3 = {0};
    IntegerEncoding *reading = NULL;
    Term failure = term_not(t, parse_term(t, 200, claims[_i]));
    ck_assert_int_eq(solve_in_integers(&reading, &z3, t, failure, ample_time()).status,
                     _i ? STATUS_UNSATISFIABLE : STATUS_UNKNOWN);
    integers_release(&reading);
    z3_release(&z3);
}
END_TEST

START_TEST(scripts_keep_names_apart_and_harmless)
{
    Terms *t = terms_new(&test_arena, true);
    Term x = term_variable(t, 8, ROLE_INPUT, FLAVOR_INTEGER, "%a|) (exit");
    Term y = term_variable(t, 8, ROLE_SOURCE_UNDEF, FLAVOR_INTEGER, "%a|) (exit");
    const char *script = solve_script(solver, t, term_ult(t, x, y), 0);
    ck_assert_ptr_nonnull(strstr(script, "(set-logic QF_BV)"));
    ck_assert_ptr_nonnull(strstr(script, "(check-sat)"));
    ck_assert_ptr_nonnull(strstr(strstr(script, "declare-fun") + 1, "declare-fun"));
    ck_assert_ptr_null(strstr(script, "(exit"));
    ck_assert_ptr_nonnull(
        strstr(solve_script(solver, t, term_ult(t, x, y), ROLES_SOURCE), "forall"));
}
END_TEST

void add_ladder_tests(Suite *suite)
{
    TCase *tests = add_case(suite, "ladder");
    tcase_add_test(tests, the_cheapest_rung_answers);
    tcase_add_test(tests, a_glance_leaves_the_solvers_alone);
    tcase_add_loop_test(tests, a_deadline_gives_unknown, 0, 4);
    tcase_add_loop_test(tests, functions_are_consistent_and_no_more, 0, 2);
    tcase_add_test(tests, deep_terms_need_no_deep_stack);
    tcase_add_loop_test(tests, quantifiers_bind_by_role, 0, 2);
    tcase_add_test(tests, unrelated_conjuncts_are_settled);
    tcase_add_test(tests, few_values_are_listed_in_full);
    tcase_add_loop_test(tests, whole_numbers_know_of_wrapping, 0, 2);
    tcase_add_test(tests, scripts_keep_names_apart_and_harmless);
}
