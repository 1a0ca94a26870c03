/* Following a module through an optimizer, and cutting down what it gets wrong. */
#include "api/context.h"
#include "read/dumps/reduce.h"
#include "read/dumps/steps/excerpt.h"

#include <stdlib.h>

/* It lasts while it is the latest to show some function. */
typedef struct Dump {
    Arena arena;
    Outline outline;
    size_t users;
    const char *excerpt; /* of its one function, if that has been made and stands alone */
} Dump;

typedef struct Sighting {
    Dump *dump;
    const Entity *function;
    const char *name;
} Sighting;

typedef struct FunctionChange {
    Sighting before;
    const Entity *after;
    Excerpts excerpts; /* made on request */
} FunctionChange;

struct selcheck_history {
    Arena arena;
    NameMap by_name; /* of the latest sightings */
    VEC(Sighting *) sightings;
    NameMap exact; /* those of them that show an exact definition */

    Dump *latest, *previous;
    KnownCalls calls; /* of the latest, if it has changes */
    Linking *linking; /* of the two, after a pass that sees the whole module; or NULL */
    Arena linked;
    VEC(FunctionChange) changes;
    Arena excerpts; /* of one change at a time */
    size_t excerpted;
};

selcheck_history *selcheck_history_new(void)
{
    selcheck_history *history = handle_new(sizeof *history);
    history->by_name = name_map(&history->arena);
    history->exact = name_map(&history->arena);
    return history;
}

static void release(Dump *dump)
{
    if (!dump || --dump->users)
        return;
    arena_free(&dump->arena);
    free(dump);
}

static void forget_changes(selcheck_history *history)
{
    for (uint32_t i = 0; i < history->changes.count; i++)
        release(history->changes.items[i].before.dump);
    history->changes.count = 0;
    history->linking = NULL;
    arena_free(&history->linked);
    release(history->previous);
    history->previous = history->latest;
}

void selcheck_history_free(selcheck_history *history)
{
    if (!history)
        return;
    forget_changes(history);
    release(history->latest);
    for (uint32_t i = 0; i < history->sightings.count; i++)
        release(history->sightings.items[i]->dump);
    arena_free(&history->excerpts);
    arena_free(&history->arena);
    free(history);
}

static Sighting *sighting_of(selcheck_history *history, const char *name)
{
    Sighting *sighting = name_get(&history->by_name, name);
    if (!sighting) {
        sighting = NEW(&history->arena, Sighting);
        sighting->name = arena_strdup(&history->arena, name);
        name_put(&history->by_name, sighting->name, sighting);
        VEC_PUSH(&history->arena, history->sightings, sighting);
    }
    return sighting;
}

/* There is one comparison for each earlier dump. */
static DumpComparison *comparison_with(const selcheck_history *history, Map *comparisons,
                                       const Dump *earlier)
{
    DumpComparison *comparison = (DumpComparison *)map_get_pointer(comparisons, earlier);
    if (!comparison) {
        Arena *arena = comparisons->arena;
        comparison = NEW(arena, DumpComparison);
        *comparison = (DumpComparison){arena, &earlier->outline, &history->latest->outline,
                                       &history->exact, .partners.arena = arena};
        map_put_pointer(comparisons, earlier, comparison);
    }
    return comparison;
}

static size_t add_dump(selcheck_history *history, const char *text, size_t size, bool with_callers)
{
    forget_changes(history);
    Dump *dump = history->latest = handle_new(sizeof *dump);
    dump->outline = outline_dump(&dump->arena, text, size);
    dump->users = 1;
    Arena scratch = {0};
    Map comparisons = {.arena = &scratch};
    Map bound = {.arena = &scratch};
    if (with_callers)
        history->calls = find_known_calls(&dump->arena, &dump->outline);
    if (with_callers && history->previous && shows_whole_module(&history->previous->outline) &&
        shows_whole_module(&dump->outline)) {
        history->linking = linking_new(&history->linked, &history->previous->outline,
                                       &dump->outline, &history->calls);
        bound = find_bound_callers(history->linking);
    }
    for (uint32_t i = 0; i < dump->outline.entities.count; i++) {
        const Entity *function = &dump->outline.entities.items[i];
        if (!function->body)
            continue;
        Sighting *sighting = sighting_of(history, function->name);
        if (sighting->dump == dump)
            continue;
        if (!sighting->dump || (!map_get(&bound, (uintptr_t)function) &&
                                is_unchanged(comparison_with(history, &comparisons, sighting->dump),
                                             (EntityPair){sighting->function, function})))
            release(sighting->dump);
        else
            VEC_PUSH(&history->arena, history->changes,
                     (FunctionChange){*sighting, .after = function});
        *sighting = (Sighting){dump, function, sighting->name};
        name_put(&history->exact, sighting->name, is_exact_definition(function) ? sighting : NULL);
        dump->users++;
    }
    arena_free(&scratch);
    if (history->changes.count && !with_callers)
        history->calls = find_known_calls(&dump->arena, &dump->outline);
    return history->changes.count;
}

size_t selcheck_history_add(selcheck_history *history, const char *dump, size_t size)
{
    return add_dump(history, dump, size, false);
}

size_t selcheck_history_add_with_callers(selcheck_history *history, const char *dump, size_t size)
{
    return add_dump(history, dump, size, true);
}

const char *selcheck_history_function(const selcheck_history *history, size_t index)
{
    return history->changes.items[index].after->name + 1;
}

static const Excerpts *excerpts_of(selcheck_history *history, size_t index)
{
    FunctionChange *change = &history->changes.items[index];
    if (!change->excerpts.before || history->excerpted != index) {
        arena_free(&history->excerpts);
        history->excerpted = index;
        const Outline *before = &change->before.dump->outline, *after = &history->latest->outline;
        EntityPair function = {change->before.function, change->after};
        DumpComparison but_for_callees = {&history->excerpts, before, after,
                                          .partners.arena = &history->excerpts};
        change->excerpts = excerpt_change(
            &history->excerpts,
            &(DumpChange){before, after, function, &history->calls,
                          change->before.dump == history->previous ? history->linking : NULL,
                          is_unchanged(&but_for_callees, function) ? &history->exact : NULL,
                          change->before.dump->excerpt});
        if (change->excerpts.stands_alone && !history->latest->excerpt)
            history->latest->excerpt =
                arena_strdup(&history->latest->arena, change->excerpts.after);
    }
    return &change->excerpts;
}

const char *selcheck_history_text(selcheck_history *history, size_t index, selcheck_part part)
{
    const Excerpts *excerpts = excerpts_of(history, index);
    return part == SELCHECK_SOURCE   ? excerpts->before
           : part == SELCHECK_TARGET ? excerpts->after
                                     : NULL;
}

bool selcheck_history_rests_on_callers(selcheck_history *history, size_t index)
{
    return excerpts_of(history, index)->rest_on_callers;
}

char *selcheck_reduce(const char *module, const char *function, selcheck_reduction_test *test,
                      void *data, double seconds)
{
    Arena arena = {0};
    const char *reduced = reduce_function(&arena, module, function,
                                          &(ReductionTest){test, data, deadline_in(seconds)});
    char *copy = reduced ? strdup(reduced) : NULL;
    arena_free(&arena);
    return copy;
}
