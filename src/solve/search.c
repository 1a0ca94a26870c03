#include "solve/search.h"

#include "solve/objection.h"
#include "solve/reasons.h"
#include "solve/sat.h"

/* Each round leaves a model in the arena of the terms. */
enum { MOST_ROUNDS = 2000 };

typedef struct Search {
    Terms *t;
    Term condition;
    Precision precision;
    Circuit circuit;
    Blaster blaster;
    Abstraction abstraction;
    Objector objector;
    Sat *sat;
} Search;

static Model *read_model(Search *s)
{
    Model *model = model_new(s->t);
    for (uint32_t i = 0; i < s->blaster.variables.count; i++) {
        Term variable = s->blaster.variables.items[i];
        Word inputs = *blasted_word(&s->blaster, variable);
        model_set(model, variable, sat_value(s->sat, terms_arena(s->t), inputs));
    }
    objector_begin(&s->objector, model);
    return model;
}

static bool exclude_model(Search *s, Deadline deadline)
{
    Objector *objector = &s->objector;
    if (!object_by_lemmas(objector, deadline) &&
        !(s->precision == PRECISION_GRADUAL && object_by_circuits(objector)))
        return false;
    for (uint32_t i = 0; i < objector->objections.count; i++)
        sat_assert(s->sat, blast_condition(&s->blaster, objector->objections.items[i]));
    return true;
}

static Answer run(Search *s, int conflicts, Deadline deadline)
{
    sat_assert(s->sat, blast_condition(&s->blaster, abstract(&s->abstraction, s->condition, 0)));
    for (unsigned round = 0; round < MOST_ROUNDS; round++) {
        Status status = sat_solve(s->sat, conflicts, deadline);
        if (status == STATUS_UNSATISFIABLE)
            return (Answer){.status = status};
        if (status == STATUS_UNKNOWN)
            return (Answer){.reason = s->circuit.failure ? s->circuit.failure : REASON_TIME};
        Model *model = read_model(s);
        if (model_holds(model, s->condition))
            return (Answer){.status = status, .model = model};
        if (deadline_passed(deadline))
            return (Answer){.reason = REASON_TIME};
        if (!exclude_model(s, deadline))
            break;
    }
    return (Answer){.reason = REASON_GAVE_UP};
}

Answer search(Terms *t, Term condition, Precision precision, int conflicts, Deadline deadline)
{
    Arena arena = {0};
    Search s = {.t = t, .condition = condition, .precision = precision};
    s.circuit = circuit_new(&arena, deadline);
    s.blaster = blaster_new(t, &s.circuit);
    s.abstraction = abstraction_new(t, &arena, precision != PRECISION_CIRCUITS);
    s.objector = (Objector){
        .abstraction = &s.abstraction, .blaster = &s.blaster, .lemmas = {.arena = &arena}};
    s.sat = sat_new(&s.circuit);
    Answer answer = run(&s, conflicts, deadline);
    sat_release(s.sat);
    arena_free(&arena);
    return answer;
}
