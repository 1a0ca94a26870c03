/* Obligations that share no choice of the source can be met one at a time, as the choices that meet
 * each can be put together. Every part keeps the whole excuse: undefined behaviour in any lane of
 * the source excuses all. */
#include "refine/obligations/decide.h"

#include "refine/choices/cegis.h"

/* With more ways of being undefined than this, the excuse is most of each question. */
enum { LONG_EXCUSE = 8 };

typedef struct Part {
    Term excusable, unexcusable;
    Goals goals;
    Term fails;
    Cegis *cegis;
    uint32_t twin; /* one more than an earlier part that is this one with its variables renamed */
    bool has_lane, holds, holds_anywhere;
} Part;

typedef VEC(Part) Parts;

static uint32_t root_of(uint32_t *parents, uint32_t index)
{
    while (parents[index] != index)
        index = parents[index] = parents[parents[index]];
    return index;
}

/* Those that need no choice and are no lanes go together, as they tend to share their terms. */
static uint32_t *join_obligations(const Obligations *obligations, bool splits)
{
    Terms *t = obligations->env->t;
    Arena *arena = obligations->env->arena;
    uint32_t *parents = NEW_ARRAY(arena, uint32_t, obligations->list.count);
    Map owners = {.arena = arena};
    bool has_long_excuse = obligations->runs[SOURCE]->ub.count > LONG_EXCUSE;
    for (uint32_t i = 0; splits && i < obligations->list.count; i++) {
        const Obligation *obligation = &obligations->list.items[i];
        TermList shared = {0};
        term_variables(t, &obligation->fails, 1, ROLES_SOURCE, &shared);
        if (!shared.count && !obligation->is_lane)
            VEC_PUSH(arena, shared,
                     obligation->source && !has_long_excuse ? TERM_TRUE : TERM_FALSE);
        parents[i] = i;
        for (uint32_t j = 0; j < shared.count; j++) {
            uint32_t owner = map_get(&owners, shared.items[j]);
            if (owner)
                parents[root_of(parents, i)] = root_of(parents, owner - 1);
            else
                map_put(&owners, shared.items[j], i + 1);
        }
    }
    return parents;
}

static Parts split(const Obligations *obligations, bool splits)
{
    Terms *t = obligations->env->t;
    Arena *arena = obligations->env->arena;
    uint32_t *parents = join_obligations(obligations, splits);
    uint32_t *places = NEW_ARRAY(arena, uint32_t, obligations->list.count);
    Parts parts = {0};
    for (uint32_t i = 0; i < obligations->list.count; i++) {
        const Obligation *obligation = &obligations->list.items[i];
        uint32_t *place = &places[root_of(parents, i)];
        if (!*place) {
            VEC_PUSH(arena, parts, (Part){.excusable = TERM_FALSE, .unexcusable = TERM_FALSE});
            *place = parts.count;
        }
        Part *part = &parts.items[*place - 1];
        Term *fails = obligation->has_own_excuse ? &part->unexcusable : &part->excusable;
        *fails = term_or(t, *fails, obligation->fails);
        part->has_lane |= obligation->is_lane;
        if (obligation->source && (term_roles(t, obligation->source) & ROLES_SOURCE))
            VEC_PUSH(arena, part->goals, (Goal){obligation->source, obligation->target});
    }
    for (uint32_t i = 0; i < parts.count; i++) {
        Part *part = &parts.items[i];
        part->fails = term_or(t, part->unexcusable,
                              term_and(t, term_not(t, obligations->excuse), part->excusable));
    }
    return parts;
}

/* A shape takes in the whole excuse, so only lanes are worth it. */
static void find_twins(Terms *t, Parts parts, Deadline deadline)
{
    Arena *arena = terms_arena(t);
    TermList *shapes = NEW_ARRAY(arena, TermList, parts.count);
    Map first = {.arena = arena};
    for (uint32_t i = 0; i < parts.count && !deadline_passed(deadline); i++) {
        if (!parts.items[i].has_lane)
            continue;
        shapes[i] = term_shape(t, parts.items[i].fails);
        size_t size = shapes[i].count * sizeof(Term);
        uint64_t key = hash_bytes(shapes[i].items, size);
        uint32_t twin = map_get(&first, key);
        if (!twin)
            map_put(&first, key, i + 1);
        else if (shapes[twin - 1].count == shapes[i].count &&
                 memcmp(shapes[twin - 1].items, shapes[i].items, size) == 0)
            parts.items[i].twin = twin;
    }
}

/* A twin shares a proof that used no axiom, as the axioms are about particular variables. */
static Answer play_all(Inquiry *inquiry, const Obligations *obligations, Parts parts, Effort effort)
{
    Answer result = {.status = STATUS_UNSATISFIABLE};
    for (uint32_t i = 0; i < parts.count; i++) {
        Part *part = &parts.items[i];
        const Part *twin = part->twin ? &parts.items[part->twin - 1] : NULL;
        if (part->holds || (twin && (twin->holds_anywhere || !twin->holds)))
            continue;
        if (!part->cegis)
            part->cegis =
                cegis_new(inquiry, part->fails, part->goals, obligations->runs[TARGET]->resting);
        Answer answer = cegis_run(part->cegis, effort);
        if (answer.status == STATUS_SATISFIABLE)
            return answer;
        part->holds = answer.status == STATUS_UNSATISFIABLE;
        part->holds_anywhere = part->holds && !inquiry->uses_layout;
        if (!part->holds)
            result = answer;
    }
    return result;
}

bool excuse_is_tied(const Obligations *obligations)
{
    const unsigned made_once = ROLE_SOURCE_FREEZE | ROLE_SOURCE_NONDET;
    Terms *t = obligations->env->t;
    TermList own = {0};
    for (uint32_t i = 0; i < obligations->list.count; i++)
        if (obligations->list.items[i].has_own_excuse)
            VEC_PUSH(obligations->env->arena, own, obligations->list.items[i].fails);
    if (!own.count)
        return false;
    TermList apart = {0}, together = {0};
    term_variables(t, own.items, own.count, made_once, &apart);
    term_variables(t, &obligations->excuse, 1, made_once, &apart);
    VEC_PUSH(obligations->env->arena, own, obligations->excuse);
    term_variables(t, own.items, own.count, made_once, &together);
    return together.count < apart.count;
}

Answer decide(Inquiry *inquiry, const Obligations *obligations)
{
    bool splits = !inquiry->prover->options->z3_only && !excuse_is_tied(obligations);
    Parts parts = split(obligations, splits);
    /* An easy fault in one part should not wait for a hard proof of another. */
    if (parts.count > 1) {
        find_twins(inquiry->t, parts, inquiry->prover->deadline);
        Answer answer = play_all(inquiry, obligations, parts, EFFORT_GLANCE);
        if (answer.status != STATUS_UNKNOWN)
            return answer;
    }
    return play_all(inquiry, obligations, parts, EFFORT_FULL);
}

bool fails_under(Inquiry *inquiry, const Obligation *obligation, Model *model)
{
    Terms *t = inquiry->t;
    if (!model_holds(model, obligation->fails))
        return false;
    if (!(term_roles(t, obligation->fails) & ROLES_SOURCE))
        return true;
    Term excused = term_not(t, model_restrict(model, obligation->fails, ROLES_SOURCE));
    return inquire_plainly(inquiry, excused, EFFORT_FULL).status != STATUS_SATISFIABLE;
}

void emit_obligations(Inquiry *inquiry, const Obligations *obligations)
{
    static const char *const names[] = {"undefined", "calls",  "arguments", "ending",
                                        "result",    "memory", "loops"};
    Terms *t = inquiry->t;
    const RefineOptions *options = inquiry->prover->options;
    for (size_t n = 0; options->emit_smt && n < COUNT_OF(names); n++) {
        Term fails[2] = {TERM_FALSE, TERM_FALSE};
        for (uint32_t i = 0; i < obligations->list.count; i++) {
            const Obligation *obligation = &obligations->list.items[i];
            if (strcmp(obligation->name, names[n]) == 0)
                fails[obligation->has_own_excuse] =
                    term_or(t, fails[obligation->has_own_excuse], obligation->fails);
        }
        Term any = term_or(t, fails[1], term_and(t, term_not(t, obligations->excuse), fails[0]));
        if (any != TERM_FALSE || strcmp(names[n], "result") == 0)
            options->emit_smt(options->emit_context, names[n], inquiry_script(inquiry, any));
    }
}
