/* Random terms: rules keep their values, and facts hold of them. */
#include "fixture.h"

#include "term/simulation.h"

#include <stdlib.h>

enum { TERMS_EACH = 24 };

static const struct {
    uint32_t width;
    bool floats;
    unsigned seeds;
} kinds[] = {
    {1, false, 200},  {2, false, 800},  {3, false, 1500}, {4, false, 1500}, {8, false, 800},
    {32, false, 400}, {63, false, 200}, {64, false, 400}, {65, false, 150}, {130, false, 150},
    {6, true, 300},   {16, true, 200},  {32, true, 200},  {64, true, 100},  {128, true, 20},
};

/* The condition that a plain term has the facts. */
static Term obeys(Terms *t, Term term, Facts facts)
{
    uint32_t width = term_width(t, term);
    Term zeros = term_is_zero(t, term_and(t, term, term_unsigned(t, width, facts.zeros)));
    Term ones =
        term_is_zero(t, term_and(t, term_not(t, term), term_unsigned(t, width, facts.ones)));
    Term all = term_and(t, zeros, ones);
    if (width > 64)
        return all;
    all = term_and(t, all, term_ule(t, term_unsigned(t, width, facts.unsigned_min), term));
    all = term_and(t, all, term_ule(t, term, term_unsigned(t, width, facts.unsigned_max)));
    all = term_and(t, all, term_sle(t, term_signed(t, width, facts.signed_min), term));
    return term_and(t, all, term_sle(t, term, term_signed(t, width, facts.signed_max)));
}

static void check_seed(uint64_t seed, uint32_t width, bool floats)
{
    Twins twins;
    twins_init(&twins);
    Terms *t = twins.plain;
    Generator generator = generator_new(&twins, seed, width, floats);
    Term terms[TERMS_EACH], copies[TERMS_EACH], rights[TERMS_EACH], all = TERM_TRUE;
    for (unsigned i = 0; i < TERMS_EACH; i++) {
        terms[i] = generate(&generator);
        Term rewritten = twins_rewritten(&twins, terms[i]);
        copies[i] = twins_plain(&twins, rewritten);
        rights[i] = term_and(t, term_eq(t, terms[i], copies[i]),
                             obeys(t, terms[i], term_facts(twins.rewriting, rewritten)));
        all = term_and(t, all, rights[i]);
    }
    Simulation *simulation = simulation_new(t, all, seed);
    for (unsigned round = 0; round < 2; round++, simulation_next(simulation))
        for (unsigned i = 0; i < TERMS_EACH; i++)
            if (~simulation_truth(simulation, rights[i]))
                ck_abort_msg("seed %lu:\n%s\nbecame\n%s", (unsigned long)seed,
                             term_string(t, terms[i]), term_string(t, copies[i]));
    arena_free(&twins.arena);
}

/* SELCHECK_TEST_EFFORT multiplies the number of seeds. */
START_TEST(rules_keep_values)
{
    const char *effort = getenv("SELCHECK_TEST_EFFORT");
    uint64_t seeds = kinds[_i].seeds * (effort ? strtoul(effort, NULL, 10) : 1);
    for (uint64_t seed = 0; seed < seeds; seed++)
        check_seed(seed, kinds[_i].width, kinds[_i].floats);
}
END_TEST

Suite *random_suite(void)
{
    Suite *suite = suite_create("random");
    TCase *tests = tcase_create("random");
    tcase_set_timeout(tests, 0);
    tcase_add_loop_test(tests, rules_keep_values, 0, COUNT_OF(kinds));
    suite_add_tcase(suite, tests);
    return suite;
}
