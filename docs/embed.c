/* Checks a rewrite with libselcheck, and prints the verdict and the repairs.
 * Build it with: cc embed.c $(pkg-config --cflags --libs selcheck) */
#include <selcheck/selcheck.h>

#include <stdio.h>

static const char proof[] = "define i1 @src(i1 %x, i1 %y) {\n"
                            "  %r = select i1 %x, i1 true, i1 %y\n"
                            "  ret i1 %r\n"
                            "}\n"
                            "define i1 @tgt(i1 %x, i1 %y) {\n"
                            "  %r = or i1 %x, %y\n"
                            "  ret i1 %r\n"
                            "}\n";

int main(void)
{
    selcheck_context *context = selcheck_context_new();
    selcheck_set_timeout(context, 5);
    selcheck_text text = {.file = "proof.ll", .bytes = proof, .size = sizeof proof - 1};
    selcheck_batch *batch = selcheck_read_proofs(context, &text);

    for (size_t i = 0; i < selcheck_note_count(batch); i++) {
        const selcheck_note *note = selcheck_note_at(batch, i);
        fprintf(stderr, "%s:%u: %s\n", note->file, note->line, note->message);
    }
    for (size_t i = 0; i < selcheck_rewrite_count(batch); i++) {
        selcheck_result *result = selcheck_check(batch, i);
        printf("%s: %s\n", selcheck_rewrite_at(batch, i)->name,
               selcheck_verdict_name(selcheck_result_verdict(result)));
        selcheck_find_repairs(result, 2);
        puts(selcheck_result_json(result));
        selcheck_result_free(result);
    }
    selcheck_batch_free(batch);
    selcheck_context_free(context);
    return 0;
}
