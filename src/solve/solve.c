#include "solve/solve.h"

#include "solve/integers.h"
#include "solve/propagate.h"
#include "solve/reasons.h"
#include "solve/sat.h"
#include "solve/search.h"
#include "solve/split.h"
#include "solve/symbolic.h"
#include "solve/z3_solver.h"
#include "term/enumeration.h"
#include "term/simulation.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ENUMERATED_BITS = 36, TURN_GROWTH = 4 };

struct Solver {
    Z3Solver z3;
};

typedef struct Query {
    Solver *solver;
    Terms *t;
    Term condition; /* a rung may put an equivalent one here */
    unsigned universal_roles;
    Deadline deadline;
    Simulation *simulation;
    Enumeration *enumeration;
    bool enumeration_tried;
} Query;

/* A rung runs once, within its budget. One that has a turn gives way after so many seconds, and
 * comes round again with a longer turn, so that no rung can starve another. */
typedef struct Rung {
    const char *method;
    Answer (*decide)(Query *query, int budget, Deadline deadline);
    int budget; /* in the decider's own unit; 0 for no limit but the time */
    double turn;
    bool glance, quantifiers;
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

/* Each turn goes on where the last one stopped. */
static Answer by_enumeration(Query *query, int microseconds, Deadline deadline)
{
    if (!query->enumeration_tried)
        query->enumeration = enumeration_new(query->t, query->condition, MOST_ENUMERATED_BITS);
    query->enumeration_tried = true;
    double allowed = microseconds ? microseconds * 1e-6 : deadline_left(query->deadline) / 2;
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
    return solve_symbolically(query->t, query->condition, query->universal_roles, steps, deadline);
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

static Answer by_integers(Query *query, int budget, Deadline deadline)
{
    (void)budget;
    return solve_in_integers(&query->solver->z3, query->t, query->condition, deadline);
}

static Answer by_z3(Query *query, int budget, Deadline deadline)
{
    (void)budget;
    return z3_solve(&query->solver->z3, query->t, query->condition, query->universal_roles,
                    deadline);
}

static const Rung ladder[] = {
    {"simplify", by_rewriting, 0, .glance = true, .quantifiers = true},
    {"sample", by_sampling, 2, .glance = true},
    {"simplify", by_rewriting, 1, .glance = true, .quantifiers = true},
    {"exhaustive", by_enumeration, 200, .glance = true},
    {"bdd", by_diagrams, 30000, .glance = true, .quantifiers = true},
    {"sat", by_lemmas, .turn = 0.02},
    {"sample", by_sampling, .budget = 100},
    {"exhaustive", by_enumeration, .turn = 0.04},
    {"bdd", by_diagrams, 2000000, .turn = 0.01, .quantifiers = true},
    {"integers", by_integers, .turn = 0.04},
    {"split", by_cases, .turn = 0.04},
    {"sat", by_circuits, .turn = 0.02},
    {"z3", by_z3, .turn = 0.01, .quantifiers = true},
};

enum { RUNGS = COUNT_OF(ladder) };

/* A bit for each rung. */
static unsigned rungs_for(const Query *query, Effort effort)
{
    if (effort == EFFORT_Z3_ONLY)
        return 1U << (RUNGS - 1);
    unsigned rungs = 0;
    for (unsigned rank = 0; rank < RUNGS; rank++)
        if ((ladder[rank].glance || effort != EFFORT_GLANCE) &&
            (ladder[rank].quantifiers || !query->universal_roles))
            rungs |= 1U << rank;
    return rungs;
}

static Answer climb(Query *query, Effort effort)
{
    unsigned waiting = rungs_for(query, effort);
    Answer answer = {0};
    for (unsigned step = 0; waiting; step++) {
        unsigned rank = step % RUNGS, round = step / RUNGS;
        const Rung *rung = &ladder[rank];
        if (!((waiting >> rank) & 1))
            continue;
        waiting &= ~(1U << rank);
        Deadline end = query->deadline;
        if (rung->turn && waiting)
            end.at = fmin(end.at, deadline_in(rung->turn * pow(TURN_GROWTH, round)).at);
        answer = rung->decide(query, rung->budget, end);
        answer.method = rung->method;
        answer.rank = rank;
        if (answer.status != STATUS_UNKNOWN)
            return answer;
        if (deadline_passed(query->deadline)) {
            answer.reason = REASON_TIME;
            return answer;
        }
        if (deadline_passed(end))
            waiting |= 1U << rank;
    }
    answer.reason = answer.reason ? answer.reason : REASON_GAVE_UP;
    return answer;
}

Answer solve_for_all(Solver *solver, Terms *t, Term condition, unsigned universal_roles,
                     Effort effort, Deadline deadline)
{
    Query query = {solver, t, condition, universal_roles & term_roles(t, condition),
                   .deadline = deadline};
    return climb(&query, effort);
}

Answer solve(Solver *solver, Terms *t, Term condition, Effort effort, Deadline deadline)
{
    Answer answer = solve_for_all(solver, t, condition, 0, effort, deadline);
    if (answer.status == STATUS_SATISFIABLE && !model_holds(answer.model, condition))
        return (Answer){.method = answer.method, .rank = answer.rank, .reason = REASON_BAD_MODEL};
    return answer;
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
