/* Does the target refine the source? */
#ifndef SELCHECK_REFINE_REFINE_H
#define SELCHECK_REFINE_REFINE_H

#include "interp/replay/confirm.h"
#include "ir/assumptions.h"
#include "solve/solve.h"

typedef enum Verdict {
    VERDICT_VALID,
    VERDICT_INVALID,
    VERDICT_BOUNDED,
    VERDICT_UNKNOWN,
    VERDICT_UNSUPPORTED,
    VERDICT_ERROR,
} Verdict;

typedef struct RefineOptions {
    Deadline deadline;
    bool z3_only;
    bool no_undef_input, no_poison_input;
    unsigned source_unroll, target_unroll; /* times round each loop; 0 for the default */
    bool check_vacuity;
    bool vacuity_if_cheap; /* only that is asked, and not if the target is large or has loops */
    /* The functions are parts of larger ones, whose other accesses the promises also relate to. */
    bool is_fragment;
    /* No counterexample is sought; and no more is tried once a `lone_site` has been found. */
    bool wants_proof_only;
    /* If set, it is given each obligation as an SMT-LIB script, satisfiable if it fails. */
    void (*emit_smt)(void *context, const char *obligation, const char *script);
    void *emit_context;
} RefineOptions;

typedef struct Outcome {
    Verdict verdict;
    const char *reason;  /* NULL if valid */
    const char *method;  /* the costliest rung that was needed */
    const char *account; /* of a proof by induction: the alignment and the invariants; or NULL */
    bool undef_only;
    bool vacuous;       /* with check_vacuity: the source is undefined on every input */
    bool always_poison; /* with check_vacuity: where it is defined, its result is all poison */
    const Counterexample *counterexample; /* if invalid */
    Assumptions assumes;                  /* if valid or bounded */
    uint64_t
        lone_site; /* with wants_proof_only: of a call that the target may have inlined too; or 0 */
} Outcome;

/* The outcome lives in `arena`, and refers to the functions. Working memory is freed. */
Outcome refine(Solver *solver, Arena *arena, const Function *source, const Function *target,
               const RefineOptions *options);

#endif
