/* The ways in which a pointer gets out of a function's hands. */
#include "semantics/state/operations.h"

static Term is_hidden_object(Run *run, Term object, uint32_t index)
{
    return term_eq(run->t, object,
                   object_term(run->t, run->env->objects->hidden.items[index]->number));
}

void let_see(Run *run, Term object)
{
    for (uint32_t i = 0; run->tracks_based_on && i < run->env->objects->hidden.count; i++)
        run->is_exposed[i] |= is_hidden_object(run, object, i) != TERM_FALSE;
}

void let_escape(Run *run, Lane pointer, uint8_t components)
{
    Terms *t = run->t;
    uint32_t count = run->env->objects->hidden.count;
    Escape *changed = NULL;
    for (uint32_t i = 0; pointer.object && (components & CAPTURE_PROVENANCE) && i < count; i++) {
        Term is_it = is_hidden_object(run, pointer.object, i);
        Escape before = run->state.escapes[i], after = before;
        run->is_exposed[i] |= is_it != TERM_FALSE;
        after.escaped = term_or(t, before.escaped, is_it);
        if (components & CAPTURE_WRITE_PROVENANCE)
            after.escaped_to_write = term_or(t, before.escaped_to_write, is_it);
        if (after.escaped == before.escaped && after.escaped_to_write == before.escaped_to_write)
            continue;
        if (!changed)
            run->state.escapes = changed =
                arena_copy(run->arena, run->state.escapes, count * sizeof *changed);
        changed[i] = after;
    }
    if (changed)
        note_vague_pointer(run, pointer);
}

Capture *note_capture(Run *run, Lane pointer, uint8_t components, Term holder)
{
    const Value *by = run->instruction;
    bool is_cast = by->opcode == OP_PTRTOINT || by->opcode == OP_PTRTOADDR;
    bool has_origin = pointer.based_on && term_is_zero(run->t, pointer.based_on) != TERM_TRUE;
    if (!components || (!has_origin && !is_cast))
        return NULL;
    /* Two uses of an undef condition may lead to a parameter that no plain value leads to. */
    Lane rested = at_rest(run, pointer);
    rested.based_on = pointer.based_on;
    VEC_PUSH(run->arena, run->captures,
             (Capture){by, run_guard(run), rested, components, .holder = holder});
    run->has_leaked |= has_origin && (components & CAPTURE_PROVENANCE) && by->opcode != OP_RET;
    return &run->captures.items[run->captures.count - 1];
}

Term based_on_unknown(Run *run)
{
    return run->tracks_based_on
               ? term_unsigned(run->t, BASED_ON_BITS, run->has_leaked ? BASED_ON_UNKNOWN : 0)
               : 0;
}

Term is_based_on(Terms *t, Term based_on, uint32_t parameter)
{
    return based_on && parameter + 1 < BASED_ON_UNKNOWN
               ? term_eq(t, based_on, term_unsigned(t, BASED_ON_BITS, parameter + 1))
               : TERM_FALSE;
}
