#include "solve/symbolic.h"

#include "solve/abstraction.h"
#include "solve/diagram.h"
#include "solve/order.h"
#include "solve/reasons.h"

enum { STEPS_PER_GATE = 4 };

typedef struct Symbolic {
    Blaster blaster;
    Circuit circuit;
    Order order;
    Diagrams diagrams;
    Edge *edges; /* of each gate, plus one; 0 until it is known */
    VEC(uint32_t) pending;
} Symbolic;

/* False if it is not known yet, and then the gate goes on the stack. */
static bool edge_of(Symbolic *s, Wire wire, Edge *edge)
{
    uint32_t gate = wire >> 1;
    if (!s->edges[gate] && s->order.levels[gate])
        s->edges[gate] = 1 + edge_variable(&s->diagrams, s->order.levels[gate] - 1);
    if (!s->edges[gate])
        VEC_PUSH(s->circuit.arena, s->pending, gate);
    *edge = (s->edges[gate] - 1) ^ (wire & 1);
    return s->edges[gate];
}

static bool combine(Symbolic *s, const Gate *gate, Edge *result)
{
    Diagrams *d = &s->diagrams;
    Edge a, b = EDGE_FALSE, c;
    if (!edge_of(s, gate->in[0], &a))
        return false;
    bool settled = gate->kind == GATE_AND && a == EDGE_FALSE;
    if ((!settled && !edge_of(s, gate->in[1], &b)) || !edge_of(s, gate->in[2], &c))
        return false;
    if (gate->kind == GATE_XOR)
        *result = edge_ite(d, a, b ^ 1, b);
    else if (gate->kind == GATE_MAJORITY)
        *result = edge_ite(d, edge_ite(d, a, b ^ 1, b), c, a);
    else
        *result = edge_ite(d, a, b, c);
    return true;
}

/* What a gate computes from the variables under it, even if it has a variable itself. */
static Edge definition(Symbolic *s, const Gate *gate)
{
    Edge result = EDGE_FALSE;
    while (!s->diagrams.failed) {
        if (!s->pending.count && combine(s, gate, &result))
            break;
        uint32_t next = s->pending.items[s->pending.count - 1];
        if (combine(s, &s->circuit.gates.items[next], &result)) {
            s->edges[next] = 1 + result;
            s->pending.count--;
        }
    }
    return result;
}

/* The variables of gates give way to their definitions, each before those that it mentions. So
 * only inputs are left. */
static Edge function_of(Symbolic *s, Wire wire)
{
    Diagrams *d = &s->diagrams;
    s->edges = NEW_ARRAY(s->circuit.arena, Edge, s->circuit.gates.count);
    s->edges[0] = 1 + EDGE_FALSE;
    Edge f = definition(s, &(Gate){.kind = GATE_AND, .in = {WIRE_TRUE, wire}});
    for (uint32_t i = wire >> 1; i > 0 && f > EDGE_TRUE && !d->failed; i--) {
        const Gate *gate = &s->circuit.gates.items[i];
        if (gate->kind == GATE_INPUT || !s->order.levels[i] || !s->edges[i])
            continue;
        uint32_t level = s->order.levels[i] - 1;
        Edge no = edge_given(d, f, level, false), yes = edge_given(d, f, level, true);
        if (yes != no)
            f = edge_ite(d, definition(s, gate), yes, no);
    }
    return f;
}

static uint32_t input_level(const Symbolic *s, Term variable, uint32_t bit)
{
    return s->order.levels[blasted_word(&s->blaster, variable)->bits[bit] >> 1] - 1;
}

static Edge for_all(Symbolic *s, Edge f, unsigned roles)
{
    const Terms *t = s->blaster.t;
    bool *marked = NEW_ARRAY(s->circuit.arena, bool, s->order.count);
    for (uint32_t i = 0; i < s->blaster.variables.count; i++) {
        Term variable = s->blaster.variables.items[i];
        for (uint32_t bit = 0; bit < term_width(t, variable); bit++)
            marked[input_level(s, variable, bit)] = term_roles(t, variable) & roles;
    }
    return edge_for_all(&s->diagrams, f, marked);
}

static Model *model_of(Symbolic *s, Edge f)
{
    Terms *t = s->blaster.t;
    bool *values = NEW_ARRAY(s->circuit.arena, bool, s->order.count);
    edge_least_solution(&s->diagrams, f, values);
    Model *model = model_new(t);
    for (uint32_t i = 0; i < s->blaster.variables.count; i++) {
        Term variable = s->blaster.variables.items[i];
        uint32_t width = term_width(t, variable);
        uint64_t *words = NEW_ARRAY(terms_arena(t), uint64_t, bits_words(width));
        for (uint32_t bit = 0; bit < width; bit++)
            words[bit / 64] |= (uint64_t)values[input_level(s, variable, bit)] << (bit % 64);
        model_set(model, variable, (Bits){width, words});
    }
    return model;
}

static Answer run(Symbolic *s, Term condition, unsigned universal_roles, uint32_t steps)
{
    Wire wire = blast_condition(&s->blaster, condition);
    if (s->circuit.failure)
        return (Answer){.reason = REASON_TOO_LARGE};
    s->order = order_of(&s->blaster);
    if (s->order.count > MOST_LEVELS)
        return (Answer){.reason = REASON_TOO_LARGE};
    s->diagrams = diagrams_new(s->circuit.arena, steps, s->circuit.deadline);
    Edge f = function_of(s, wire);
    if (universal_roles)
        f = for_all(s, f, universal_roles);
    if (s->diagrams.failed)
        return (Answer){.reason = REASON_TOO_LARGE};
    if (f == EDGE_FALSE)
        return (Answer){.status = STATUS_UNSATISFIABLE};
    return (Answer){.status = STATUS_SATISFIABLE, .model = model_of(s, f)};
}

/* A variable cannot stand for an operation whose value follows a universal one. */
static bool is_outside_quantifier(const Abstraction *abstraction, unsigned universal_roles)
{
    for (uint32_t i = 0; i < abstraction->instances.count; i++)
        if (term_roles(abstraction->t, abstraction->instances.items[i].term) & universal_roles)
            return false;
    return !(universal_roles & ROLE_INPUT);
}

static Answer solve_exactly(Terms *t, Term condition, unsigned universal_roles, uint32_t steps,
                            Deadline deadline)
{
    Arena arena = {0};
    Symbolic s = {.circuit = circuit_new(&arena, deadline)};
    if (steps / STEPS_PER_GATE < s.circuit.most_gates)
        s.circuit.most_gates = steps / STEPS_PER_GATE;
    s.blaster = blaster_new(t, &s.circuit);
    Answer answer = run(&s, condition, universal_roles, steps);
    arena_free(&arena);
    return answer;
}

Answer solve_symbolically(Terms *t, Term condition, unsigned universal_roles, uint32_t steps,
                          Deadline deadline)
{
    Arena arena = {0};
    Abstraction abstraction = abstraction_new(t, &arena, true);
    Term image = abstract(&abstraction, condition, 0);
    if (!is_outside_quantifier(&abstraction, universal_roles))
        image = condition;
    arena_free(&arena);
    Answer answer = solve_exactly(t, image, universal_roles, steps, deadline);
    if (answer.status != STATUS_SATISFIABLE || image == condition)
        return answer;
    if (universal_roles)
        return solve_exactly(t, condition, universal_roles, steps, deadline);
    return model_holds(answer.model, condition) ? answer : (Answer){.reason = REASON_GAVE_UP};
}
