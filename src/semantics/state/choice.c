#include "semantics/state/choice.h"

/* Copies of a value's choices double with each instruction that uses it twice. */
enum { MOST_IN_A_LANE = 64, MOST_IN_A_RUN = 500000 };

unsigned undef_role(const Run *run)
{
    return run->side == SOURCE ? ROLE_SOURCE_UNDEF : ROLE_TARGET_UNDEF;
}

static Role freeze_role(const Run *run)
{
    return run->side == SOURCE ? ROLE_SOURCE_FREEZE : ROLE_TARGET_FREEZE;
}

static Term record(Run *run, Choice choice, uint32_t width, Role role, Flavor flavor)
{
    const char *name = role & ROLES_SOURCE ? "source_choice" : "target_choice";
    choice.variable = term_variable(run->t, width, role, flavor, name);
    if (run->instruction && run->instruction->block)
        choice.loop = loop_of(run->plan.loops, run->instruction->block);
    if (!choice.rest)
        choice.rest = term_unsigned(run->t, width, 0);
    environment_add_choice(run->env, choice);
    if (role == undef_role(run)) {
        if (!run->resting)
            run->resting = substitution_new(run->t);
        substitution_set(run->resting, choice.variable, choice.rest);
        run->undef_count++;
    }
    return choice.variable;
}

Term choose_undef(Run *run, uint32_t width, Flavor flavor, const Value *origin, uint32_t lane,
                  Term rest)
{
    Choice choice = {.rest = rest, .origin = origin, .lane = lane};
    choice.family = choice.site = hash_mix(width, rest);
    return record(run, choice, width, undef_role(run), flavor);
}

Term choose_nondet(Run *run, ChoiceKind kind, uint32_t width, Term subject)
{
    Choice choice = {.kind = kind, .family = hash_mix(width, kind), .origin = run->instruction};
    choice.site = hash_mix(choice.family, subject);
    choice.is_frozen = !(term_roles(run->t, subject) & undef_role(run));
    return record(run, choice, width, run->side == SOURCE ? ROLE_SOURCE_NONDET : ROLE_TARGET_NONDET,
                  kind == CHOICE_NAN ? FLAVOR_FLOAT : FLAVOR_INTEGER);
}

Term choose_loosely(Run *run, const Type *scalar)
{
    Choice choice = {.kind = CHOICE_NAN, .origin = run->instruction};
    return record(run, choice, scalar->bits, ROLE_SOURCE_NONDET, flavor_of(scalar));
}

Term loosen(Run *run, Term input, Flavor flavor)
{
    Map *loosened = &run->env->loosened;
    if (!map_get(loosened, input))
        map_put(loosened, input,
                record(run, (Choice){.kind = CHOICE_NAN}, term_width(run->t, input),
                       ROLE_SOURCE_NONDET, flavor));
    return (Term)map_get(loosened, input);
}

static TermList choices_in(Run *run, const Lane *lanes, uint32_t count)
{
    TermList parts = {0}, variables = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Term all[] = {lanes[i].bits, lanes[i].poison, lanes[i].number, lanes[i].object,
                            lanes[i].based_on};
        for (size_t j = 0; j < COUNT_OF(all); j++)
            if (all[j] && (term_roles(run->t, all[j]) & undef_role(run)))
                VEC_PUSH(run->arena, parts, all[j]);
    }
    term_variables(run->t, parts.items, parts.count, undef_role(run), &variables);
    /* The offset at which memories are compared has this role too, but is no choice of a run. */
    uint32_t kept = 0;
    for (uint32_t i = 0; i < variables.count; i++)
        if (environment_choice(run->env, variables.items[i]))
            variables.items[kept++] = variables.items[i];
    variables.count = kept;
    return variables;
}

static Lane *renamed(Run *run, const Lane *lanes, uint32_t count, TermList variables, Role role)
{
    Terms *t = run->t;
    Substitution *renaming = substitution_new(t);
    for (uint32_t i = 0; i < variables.count; i++) {
        Term old = variables.items[i];
        Choice choice = *environment_choice(run->env, old);
        substitution_set(renaming, old,
                         record(run, choice, term_width(t, old), role, term_flavor(t, old)));
    }
    Lane *copy = NEW_ARRAY(run->arena, Lane, count);
    for (uint32_t i = 0; i < count; i++)
        copy[i] = lane_substitute(renaming, lanes[i]);
    return copy;
}

const Lane *resample(Run *run, const Lane *lanes, uint32_t count)
{
    if (!(lanes_roles(run->t, lanes, count) & undef_role(run)))
        return lanes;
    if (run->is_narrowed)
        return lanes;
    TermList variables = choices_in(run, lanes, count);
    if (variables.count > MOST_IN_A_LANE * (uint64_t)count || run->undef_count > MOST_IN_A_RUN) {
        run->is_narrowed = true;
        return lanes;
    }
    return renamed(run, lanes, count, variables, undef_role(run));
}

Lane *settle(Run *run, const Lane *lanes, uint32_t count)
{
    return renamed(run, lanes, count, choices_in(run, lanes, count), freeze_role(run));
}

static void freeze_nondet(Run *run, const Lane *lanes, uint32_t count)
{
    TermList parts = {0}, variables = {0};
    for (uint32_t i = 0; i < count; i++) {
        VEC_PUSH(run->arena, parts, lanes[i].bits);
        VEC_PUSH(run->arena, parts, lanes[i].poison);
        VEC_PUSH(run->arena, parts, lanes[i].object);
    }
    term_variables(run->t, parts.items, parts.count, ROLE_SOURCE_NONDET, &variables);
    for (uint32_t i = 0; i < variables.count; i++)
        environment_freeze_choice(run->env, variables.items[i]);
}

const Lane *freeze(Run *run, const Type *type, const Lane *lanes)
{
    Terms *t = run->t;
    freeze_nondet(run, lanes, type->lanes);
    Lane *frozen = settle(run, lanes, type->lanes);
    for (uint32_t i = 0; i < type->lanes; i++) {
        if (frozen[i].poison == TERM_FALSE)
            continue;
        const Type *scalar = type_lane(type, i);
        Choice choice = {
            .family = hash_mix(scalar->bits, 0), .origin = run->instruction, .lane = i};
        /* Where nothing else is asked of it, the bits that the poison hides suit the source best:
         * they are what a target without the freeze would compute. */
        choice.rest = at_rest(run, lanes[i]).bits;
        choice.site = hash_mix(choice.rest, at_rest(run, lanes[i]).poison);
        if (term_roles(t, choice.rest) & ROLES_SOURCE)
            choice.rest = 0;
        Term any = record(run, choice, scalar->bits, freeze_role(run), flavor_of(scalar));
        Lane picked = {.bits = any,
                       .poison = TERM_FALSE,
                       .number = any,
                       .object = object_term(t, NULL_OBJECT),
                       .based_on = term_unsigned(t, BASED_ON_BITS, 0)};
        frozen[i] = lane_ite(t, frozen[i].poison, picked, frozen[i]);
        frozen[i].poison = TERM_FALSE;
    }
    return frozen;
}

bool depends_on_fresh_memory(Run *run, const Lane *lanes, uint32_t count)
{
    TermList variables = choices_in(run, lanes, count);
    for (uint32_t i = 0; i < variables.count; i++) {
        const Value *origin = environment_choice(run->env, variables.items[i])->origin;
        if (origin && origin->kind == VALUE_INSTRUCTION && origin->opcode == OP_LOAD)
            return true;
    }
    return false;
}

Lane at_rest(Run *run, Lane lane)
{
    return run->resting ? lane_substitute(run->resting, lane) : lane;
}

Lane well_defined(Run *run, Lane lane)
{
    Terms *t = run->t;
    ub_if(run, lane.poison);
    Lane rested = at_rest(run, lane);
    /* If it can have two values, one of them is not the one at rest. */
    ub_if(run, term_ne(t, lane.bits, rested.bits));
    /* A pointer that is made from an integer may be the same as any other with its address. */
    if (lane.object != rested.object) {
        Term is_wild = term_or(t, object_is_wild(t, lane.object), object_is_wild(t, rested.object));
        ub_if(run, term_and(t, term_ne(t, lane.object, rested.object), term_not(t, is_wild)));
        rested.object = term_ite(t, is_wild, lane.object, rested.object);
    }
    ub_if(run, rested.poison);
    rested.poison = TERM_FALSE;
    /* Undef may still choose between two arguments that are the same pointer. */
    rested.based_on = lane.based_on;
    return rested;
}

Term choose_sample(Run *run, uint64_t key)
{
    /* A run has fewer uses of a value than a sample has values. */
    enum { SAMPLE_BITS = 32 };
    Term rest = environment_variable(run->env, "sample", key, SAMPLE_BITS, FLAVOR_INTEGER);
    return choose_undef(run, SAMPLE_BITS, FLAVOR_INTEGER, NULL, 0, rest);
}
