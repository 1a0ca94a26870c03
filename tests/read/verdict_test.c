/* What lowering spells with other operations must prove what is right, and nothing else. */
#include "support.h"

#include "refine/refine.h"

static const char declarations[] =
    "declare i32 @personality(...)\n declare i8 @work(i8)\n declare i8 @pure(i8) memory(none)\n"
    "declare i8 @safe(i8) nounwind\n declare i8 @raise(i8) noreturn\n";

#define TRY(call, returned, caught)                                                     \
    "%v = invoke i8 " call " to label %next unwind label %pad\n next: ret i8 " returned \
    "\n pad: %e = landingpad {ptr, i32} " caught
#define RETHROW(action) "cleanup\n" action "\n resume {ptr, i32} %e"
#define CATCH(result) "catch ptr null\n ret i8 " result
#define DOUBLED "%a = mul i8 %x, 2\n"
#define SHIFTED "%a = shl i8 %x, 1\n"

static const struct {
    const char *source, *target;
    bool valid;
} pairs[] = {
    {DOUBLED TRY("@work(i8 %a)", "%v", RETHROW("")), SHIFTED TRY("@work(i8 %a)", "%v", RETHROW("")),
     true},
    {DOUBLED TRY("@raise(i8 1)", "0", CATCH("%a")), SHIFTED TRY("@raise(i8 1)", "0", CATCH("%a")),
     true},
    {TRY("@safe(i8 %x)", "%v", CATCH("1")), "%v = call i8 @safe(i8 %x)\n ret i8 %v", true},
    {TRY("@work(i8 %x)", "%v", CATCH("1")), "%v = call i8 @work(i8 %x)\n ret i8 %v", false},
    {TRY("@work(i8 %x)", "%v", CATCH("1")), TRY("@work(i8 %x)", "%v", CATCH("2")), false},
    {TRY("@work(i8 %x)", "1", CATCH("1")), TRY("@work(i8 %x)", "2", CATCH("1")), false},
    {TRY("@raise(i8 %x)", "0", CATCH("1")), TRY("@raise(i8 %x)", "0", CATCH("2")), false},
    {TRY("@work(i8 %x)", "0", CATCH("1")), TRY("@work(i8 %x) noreturn", "0", CATCH("1")), false},
    {TRY("@pure(i8 1)", "0", CATCH("1")), TRY("@pure(i8 2)", "0", CATCH("1")), false},
    {TRY("@work(i8 %x)", "0", CATCH("1")), TRY("@work(i8 %x)", "0", "catch ptr @work\n ret i8 1"),
     false},
    {TRY("@work(i8 %x)", "0", RETHROW("store i8 1, ptr %p")), TRY("@work(i8 %x)", "0", RETHROW("")),
     false},
    {TRY("@work(i8 %x)", "0", RETHROW("")), TRY("@work(i8 %x)", "0", "cleanup\n unreachable"),
     false},

    {DOUBLED "store volatile i8 %a, ptr %p\n ret i8 0",
     SHIFTED "store volatile i8 %a, ptr %p\n ret i8 0", true},
    {"load volatile i8, ptr %p\n ret i8 0", "ret i8 0", false},
    {"store i8 1, ptr %p\n fence release\n ret i8 0",
     "fence release\n store i8 1, ptr %p\n ret i8 0", false},
    {"store atomic i8 1, ptr %p release, align 1\n ret i8 0",
     "store atomic i8 1, ptr %p monotonic, align 1\n ret i8 0", false},
};

static const Function *lower_body(const char *body)
{
    return lower_text(arena_printf(
        &pool, "define i8 @f(i8 %%x, ptr %%p) personality ptr @personality {\n%s\n}\n%s", body,
        declarations));
}

START_TEST(only_what_is_right_is_proved)
{
    Solver *solver = solver_new();
    RefineOptions options = {.deadline = deadline_in(100)};
    Outcome outcome =
        refine(solver, &pool, lower_body(pairs[_i].source), lower_body(pairs[_i].target), &options);
    solver_free(solver);
    ck_assert_msg(outcome.verdict != VERDICT_ERROR &&
                      (outcome.verdict == VERDICT_VALID) == pairs[_i].valid,
                  "verdict %d: %s", outcome.verdict, outcome.reason);
}
END_TEST

void add_verdict_cases(Suite *suite)
{
    ADD_TABLE(add_case(suite, "verdicts"), only_what_is_right_is_proved, pairs);
}
