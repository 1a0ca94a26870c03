#include "solve/solve.h"

#include "solve/abstraction.h"
#include "solve/propagate.h"
#include "solve/reasons.h"
#include "solve/sat.h"
#include "solve/search.h"
#include "solve/split.h"
#include "solve/symbolic.h"
#include "solve/z3_solver.h"
#include "term/enumeration.h"
#include "term/simulation.h"

#include <stdlib.h>

enum { MOST_ENUMERATED_BITS = 36 };

struct Solver {
    Z3Solver z3;
};

typedef struct Query {
    Solver *solver;
    Terms *t;
    Term condition; /* a rung may put an equivalent one here */
    Simulation *simulation;
    Enumeration *enumeration;
    bool enumeration_tried;
} Query;

typedef struct Rung {
    const char *method;
    Answer (*decide)(Query *query, int budget, Deadline deadline);
    int budget;   /* in the decider's own unit; 0 for no limit but the time */
    double share; /* of the time left */
    bool glance;
} Rung;

static Answer found(Model *model)
{
    return (Answer){.status = STATUS_SATISFIABLE, .model = model};
}

/* With a budget, it propagates the condition's conjuncts first. */
static Answer by_rewriting(Query *query, int budget, Deadline deadline)
{
    (void)deadline;
    if (budget)
        query->condition = propagate(query->t, query->condition);
    if (query->condition == TERM_TRUE)
        return found(model_new(query->t));
    return (Answer){.status =
                        query->condition == TERM_FALSE ? STATUS_UNSATISFIABLE : STATUS_UNKNOWN};
}

static Answer by_sampling(Query *query, int rounds, Deadline deadline)
{
    for (int round = 0; round < rounds && !deadline_passed(deadline); round++) {
        if (query->simulation)
            simulation_next(query->simulation);
        else
            query->simulation = simulation_new(query->t, query->condition, 1);
        uint64_t points = simulation_truth(query->simulation, query->condition);
        if (points)
            return found(simulation_model(query->simulation, __builtin_ctzll(points)));
    }
    return (Answer){0};
}

static Answer by_enumeration(Query *query, int microseconds, Deadline deadline)
{
    if (!query->enumeration_tried)
        query->enumeration = enumeration_new(query->t, query->condition, MOST_ENUMERATED_BITS);
    query->enumeration_tried = true;
    double allowed = microseconds ? microseconds * 1e-6 : deadline_left(deadline);
    if (!query->enumeration || enumeration_seconds(query->enumeration) > allowed)
        return (Answer){0};
    Model *model = NULL;
    Enumerated result = enumeration_run(query->enumeration, deadline, &model);
    if (result == ENUMERATED_FOUND)
        return found(model);
    return (Answer){.status = result == ENUMERATED_NONE ? STATUS_UNSATISFIABLE : STATUS_UNKNOWN};
}

static Answer by_diagrams(Query *query, int steps, Deadline deadline)
{
    Arena arena = {0};
    Abstraction abstraction = abstraction_new(query->t, &arena, true);
    Term condition = abstract(&abstraction, query->condition, 0);
    arena_free(&arena);
    Answer answer = solve_symbolically(query->t, condition, 0, steps, deadline);
    if (answer.status == STATUS_SATISFIABLE && !model_holds(answer.model, query->condition))
        return (Answer){0};
    return answer;
}

static Answer by_lemmas(Query *query, int conflicts, Deadline deadline)
{
    return search(query->t, query->condition, PRECISION_GRADUAL, conflicts, deadline);
}

static Answer by_circuits(Query *query, int conflicts, Deadline deadline)
{
    return search(query->t, query->condition, PRECISION_CIRCUITS, conflicts, deadline);
}

static Answer by_cases(Query *query, int budget, Deadline deadline)
{
    (void)budget;
    return split(query->t, query->condition, deadline);
}

static Answer by_z3(Query *query, int budget, Deadline deadline)
{
    (void)budget;
    return z3_solve(&query->solver->z3, query->t, query->condition, 0, deadline);
}

static const Rung ladder[] = {
    {"simplify", by_rewriting, 0, 1, .glance = true},
    {"sample", by_sampling, 2, 1, .glance = true},
    {"simplify", by_rewriting, 1, 1, .glance = true},
    {"exhaustive", by_enumeration, 200, 1, .glance = true},
    {"bdd", by_diagrams, 30000, 1, .glance = false},
    {"sat", by_lemmas, 2000, 0.3, .glance = false},
    {"sample", by_sampling, 100, 0.05, .glance = false},
    {"exhaustive", by_enumeration, 0, 0.8, .glance = false},
    {"split", by_cases, 0, 0.5, .glance = false},
    {"sat", by_circuits, 0, 0.7, .glance = false},
    {"z3", by_z3, 0, 1, .glance = false},
};

enum { LAST_RUNG = COUNT_OF(ladder) - 1 };

static Answer from_rung(Answer answer, unsigned rank)
{
    answer.method = ladder[rank].method;
    answer.rank = rank;
    return answer;
}

Answer solve(Solver *solver, Terms *t, Term condition, Effort effort, Deadline deadline)
{
    Query query = {.solver = solver, .t = t, .condition = condition};
    Answer answer = {0};
    for (unsigned rank = effort == EFFORT_Z3_ONLY ? LAST_RUNG : 0; rank <= LAST_RUNG; rank++) {
        const Rung *rung = &ladder[rank];
        if (!rung->glance && (effort == EFFORT_GLANCE || deadline_passed(deadline)))
            break;
        answer = from_rung(
            rung->decide(&query, rung->budget, deadline_share(deadline, rung->share)), rank);
        if (answer.status == STATUS_SATISFIABLE && !model_holds(answer.model, condition))
            return from_rung((Answer){.reason = REASON_BAD_MODEL}, rank);
        if (answer.status != STATUS_UNKNOWN)
            return answer;
    }
    if (deadline_passed(deadline))
        answer.reason = REASON_TIME;
    else if (!answer.reason)
        answer.reason = REASON_GAVE_UP;
    return from_rung(answer, answer.rank);
}

Answer solve_for_all(Solver *solver, Terms *t, Term condition, unsigned universal_roles,
                     Deadline deadline)
{
    return from_rung(z3_solve(&solver->z3, t, condition, universal_roles, deadline), LAST_RUNG);
}

const char *solve_script(Solver *solver, Terms *t, Term condition, unsigned universal_roles)
{
    return z3_script(&solver->z3, t, condition, universal_roles);
}

Solver *solver_new(void)
{
    Solver *solver = calloc(1, sizeof *solver);
    if (!solver)
        abort();
    return solver;
}

void solver_free(Solver *solver)
{
    if (solver)
        z3_release(&solver->z3);
    free(solver);
}

const char *solver_version(Arena *arena)
{
    return arena_printf(arena, "Z3 %s, %s", z3_version(arena), sat_version());
}
