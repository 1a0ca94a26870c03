/* The library, through its public header alone. */
#include <selcheck/selcheck.h>

#include <check.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define LOGICAL_OR(name) \
    "define i1 @" name "(i1 %x, i1 %y) {\n%r = select i1 %x, i1 true, i1 %y\nret i1 %r\n}\n"
#define PLAIN_OR(name) "define i1 @" name "(i1 %x, i1 %y) {\n%r = or i1 %x, %y\nret i1 %r\n}\n"

static const char proofs[] =
    PLAIN_OR("src_a") LOGICAL_OR("tgt_a") LOGICAL_OR("src_b") PLAIN_OR("tgt_b");

static const char rules[] = "Name: right\n%r = add %x, C\n=>\n%r = sub %x, -C\n\n"
                            "Name: wrong\n%r = add %x, C\n=>\n%r = add nsw %x, C\n";

static const char test[] = "; RUN: opt -S %s | FileCheck %s\n"
                           "define i8 @right(i8 %x) {\n"
                           "; CHECK-LABEL: @right(\n"
                           "; CHECK-NEXT: ret i8 0\n"
                           "  %r = and i8 %x, 0\n  ret i8 %r\n}\n"
                           "define i8 @wrong(i8 %x) {\n"
                           "; CHECK-LABEL: @wrong(\n"
                           "; CHECK-NEXT: ret i8 0\n"
                           "  %r = and i8 %x, 1\n  ret i8 %r\n}\n";

/* Each has a valid rewrite, and then an invalid one. */
static const struct {
    selcheck_batch *(*read)(selcheck_context *context, const selcheck_text *text);
    const char *text;
} inputs[] = {
    {selcheck_read_proofs, proofs}, {selcheck_read_rules, rules}, {selcheck_read_tests, test}};

enum { INPUT_COUNT = sizeof inputs / sizeof *inputs };

static selcheck_text text_of(const char *bytes)
{
    return (selcheck_text){"input", bytes, strlen(bytes)};
}

static selcheck_verdict verdict_of(selcheck_batch *batch, size_t index)
{
    selcheck_result *result = selcheck_check(batch, index);
    selcheck_find_repairs(result, 10);
    selcheck_find_advice(result, 10);
    selcheck_verdict verdict = selcheck_result_verdict(result);
    selcheck_result_free(result);
    return verdict;
}

START_TEST(a_batch_needs_neither_its_text_nor_a_final_nul)
{
    selcheck_context *context = selcheck_context_new();
    size_t size = strlen(inputs[_i].text);
    char *bytes = memcpy(malloc(size), inputs[_i].text, size), file[] = "input";
    selcheck_batch *batch = inputs[_i].read(context, &(selcheck_text){file, bytes, size});
    memset(bytes, '?', size);
    free(bytes);
    file[0] = '?';
    ck_assert_uint_eq(selcheck_note_count(batch), 0);
    ck_assert_uint_eq(selcheck_rewrite_count(batch), 2);
    ck_assert_str_eq(selcheck_rewrite_at(batch, 1)->file, "input");
    ck_assert_int_eq(verdict_of(batch, 0), SELCHECK_VALID);

    selcheck_result *result = selcheck_check(batch, 1);
    ck_assert_int_eq(selcheck_result_verdict(result), SELCHECK_INVALID);
    ck_assert_ptr_nonnull(strstr(selcheck_result_json(result), selcheck_result_reason(result)));
    selcheck_text shown = text_of(selcheck_result_module(result));
    selcheck_batch *again = selcheck_read_pair(context, &shown, "src", NULL, "tgt");
    ck_assert_int_eq(verdict_of(again, 0), SELCHECK_INVALID);
    selcheck_batch_free(again);
    selcheck_result_free(result);
    selcheck_batch_free(batch);
    selcheck_context_free(context);
}

START_TEST(a_step_is_of_its_own_texts_whatever_came_before)
{
    static const char *const texts[] = {
        "define i8 @f(i8 %x) {\n  %r = add nsw i8 %x, 1\n  ret i8 %r\n}\n",
        "define i8 @f(i8 %x) {\n  %r = add     i8 %x, 1\n  ret i8 %r\n}\n"};
    static const struct {
        int before, after;
        selcheck_verdict verdict;
    } steps[] = {{0, 1, SELCHECK_VALID},
                 {1, 0, SELCHECK_INVALID},
                 {1, 0, SELCHECK_INVALID},
                 {0, 1, SELCHECK_VALID},
                 {0, 0, SELCHECK_VALID}};
    selcheck_context *context = selcheck_context_new();
    selcheck_batch *batch = NULL;
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        selcheck_text before = text_of(texts[steps[i].before]),
                      after = text_of(texts[steps[i].after]);
        batch = selcheck_read_step(context, batch, &before, &after, "f");
        ck_assert_int_eq(verdict_of(batch, 0), steps[i].verdict);
    }
    selcheck_batch_free(batch);
    selcheck_context_free(context);
}

START_TEST(bad_input_is_a_note)
{
    selcheck_context *context = selcheck_context_new();
    selcheck_text good = text_of(proofs), bad = text_of("\n  nonsense\n");
    selcheck_batch *batch = selcheck_read_modules(context, &good, &bad);
    ck_assert_uint_eq(selcheck_rewrite_count(batch), 0);
    const selcheck_note *note = selcheck_note_at(batch, 0);
    ck_assert_int_eq(note->severity, SELCHECK_FATAL);
    ck_assert_uint_eq(note->line, 2);
    ck_assert_uint_eq(note->column, 3);
    selcheck_batch_free(batch);

    char *answer = selcheck_run(context, &bad, NULL, NULL, 0);
    ck_assert_ptr_nonnull(strstr(answer, "\"error\":"));
    free(answer);
    answer = selcheck_run(context, &good, "src_a", (const char *[]){"true", "poison"}, 2);
    ck_assert_ptr_nonnull(strstr(answer, "returns poison"));
    free(answer);
    ck_assert_ptr_nonnull(selcheck_set_widths(context, "8,wide"));
    selcheck_context_free(context);
}

static void assert_key_changed(selcheck_context *context, char **key)
{
    ck_assert_str_ne(*key, selcheck_context_key(context));
    free(*key);
    *key = strdup(selcheck_context_key(context));
}

START_TEST(every_option_is_in_the_key)
{
    selcheck_context *context = selcheck_context_new();
    char *key = strdup(selcheck_context_key(context));
    for (int option = 0; option <= SELCHECK_ALLOW_FRAGMENTS; option++) {
        selcheck_set_option(context, option, true);
        assert_key_changed(context, &key);
    }
    selcheck_set_unroll(context, 3, 0);
    assert_key_changed(context, &key);
    selcheck_set_unroll(context, 3, 3);
    assert_key_changed(context, &key);
    ck_assert_ptr_null(selcheck_set_widths(context, "1-4"));
    assert_key_changed(context, &key);
    free(key);
    selcheck_context_free(context);
}

typedef struct Thread {
    pthread_t id;
    bool z3_only;
    unsigned right_verdicts;
} Thread;

enum { ROUNDS = 3 };

static void *check_all(void *data)
{
    Thread *thread = data;
    selcheck_context *context = selcheck_context_new();
    selcheck_set_option(context, SELCHECK_Z3_ONLY, thread->z3_only);
    selcheck_set_widths(context, "4,32");
    selcheck_set_timeout(context, 100);
    for (int i = 0; i < ROUNDS * INPUT_COUNT; i++) {
        selcheck_text text = text_of(inputs[i % INPUT_COUNT].text);
        selcheck_batch *batch = inputs[i % INPUT_COUNT].read(context, &text);
        thread->right_verdicts += verdict_of(batch, 0) == SELCHECK_VALID;
        thread->right_verdicts += verdict_of(batch, 1) == SELCHECK_INVALID;
        selcheck_batch_free(batch);
    }
    selcheck_context_free(context);
    return NULL;
}

START_TEST(contexts_work_in_separate_threads)
{
    Thread threads[4] = {{.z3_only = true}, {.z3_only = true}};
    for (size_t i = 0; i < sizeof threads / sizeof *threads; i++)
        ck_assert_int_eq(pthread_create(&threads[i].id, NULL, check_all, &threads[i]), 0);
    for (size_t i = 0; i < sizeof threads / sizeof *threads; i++) {
        pthread_join(threads[i].id, NULL);
        ck_assert_uint_eq(threads[i].right_verdicts, 2 * ROUNDS * INPUT_COUNT);
    }
}

int main(void)
{
    TCase *tests = tcase_create("api");
    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, a_batch_needs_neither_its_text_nor_a_final_nul, 0, INPUT_COUNT);
    tcase_add_test(tests, a_step_is_of_its_own_texts_whatever_came_before);
    tcase_add_test(tests, bad_input_is_a_note);
    tcase_add_test(tests, every_option_is_in_the_key);
    tcase_add_test(tests, contexts_work_in_separate_threads);
    Suite *suite = suite_create("api");
    suite_add_tcase(suite, tests);
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_NORMAL);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
