#include "read/dumps/steps/excerpt.h"

#include "read/dumps/steps/writer.h"
#include "read/lower/lower.h"

typedef VEC(const Entity *) Entities;

/* The definitions in the dump that a function's body names, once for each mention. */
static Entities callees_of(Arena *arena, const Outline *dump, const Entity *function)
{
    Entities callees = {0};
    Lexer rest = {.at = function->body, .end = function->end};
    const char *start;
    for (const Entity *entity; (entity = next_mention(arena, dump, &rest, &start));)
        if (entity->body)
            VEC_PUSH(arena, callees, entity);
    return callees;
}

/* A callee may have been inlined if the later side names it less often than the earlier one does,
 * with the bodies that have been found so far. */
static NameMap possibly_inlined(Arena *arena, const Outline *before, EntityPair function)
{
    Map remaining = {.arena = arena};
    Entities kept = callees_of(arena, before, function.after), bodies = {0};
    for (uint32_t i = 0; i < kept.count; i++)
        map_put(&remaining, (uintptr_t)kept.items[i],
                map_get(&remaining, (uintptr_t)kept.items[i]) + 1);
    NameMap inlined = name_map(arena);
    VEC_PUSH(arena, bodies, function.before);
    for (uint32_t b = 0; b < bodies.count; b++) {
        Entities callees = callees_of(arena, before, bodies.items[b]);
        for (uint32_t i = 0; i < callees.count; i++) {
            const Entity *callee = callees.items[i];
            uint64_t left = map_get(&remaining, (uintptr_t)callee);
            if (left) {
                map_put(&remaining, (uintptr_t)callee, left - 1);
            } else if (!name_get(&inlined, callee->name)) {
                name_put(&inlined, callee->name, callee);
                VEC_PUSH(arena, bodies, callee);
            }
        }
    }
    return inlined;
}

/* The plugin lists pairs of a caller and a callee, in the order in which they were inlined. A
 * callee brings with it what it has taken in by then. */
static NameMap listed_as_inlined(Arena *arena, const Outline *before, const Entity *list,
                                 const Entity *function)
{
    NameMap inlined = name_map(arena);
    Entities pairs = {0};
    Lexer nodes = entity_lexer(list);
    const char *start;
    for (const Entity *node; (node = next_mention(arena, before, &nodes, &start));) {
        Lexer rest = {.at = node->after_name, .end = node->end};
        const Entity *caller = next_mention(arena, before, &rest, &start);
        const Entity *callee = next_mention(arena, before, &rest, &start);
        if (callee && callee->body) {
            VEC_PUSH(arena, pairs, caller);
            VEC_PUSH(arena, pairs, callee);
        }
    }
    for (uint32_t i = pairs.count; i; i -= 2) {
        const Entity *caller = pairs.items[i - 2], *callee = pairs.items[i - 1];
        if (caller == function || name_get(&inlined, caller->name))
            name_put(&inlined, callee->name, callee);
    }
    return inlined;
}

/* As a declaration, a function with a library function's name would be taken for that. */
static bool keeps_body(const NameMap *inlined, const Entity *entity)
{
    return entity->body && (name_get(inlined, entity->name) ||
                            classify_library_function(entity->name + 1).kind == CALLEE_LIBRARY);
}

static Cutting cut_out(Arena *arena, const DumpChange *change, Moment moment,
                       const NameMap *inlined)
{
    const Entity *function = moment == AFTER ? change->function.after : change->function.before;
    Extraction extraction =
        extract_function(arena, moment == AFTER ? change->after : change->before, function, false);
    for (uint32_t i = 0; i < extraction.entities.count; i++)
        if (keeps_body(inlined, extraction.entities.items[i]))
            extract_also(&extraction, extraction.entities.items[i]);
    return (Cutting){moment, function, extraction, .texts.arena = arena};
}

/* A pass over functions that call each other changes the attributes of all at once. Only those of a
 * definition are answered for by its own step, so such a callee stays one. Its body is needed only
 * to see that a new promise of an end does not rest on itself. */
static void define_changed_callees(const DumpChange *change, Cutting *cutting)
{
    static const char *const ends[] = {"willreturn", "norecurse", "mustprogress"};
    Extraction *extraction = &cutting->extraction;
    Arena *arena = extraction->arena;
    for (uint32_t i = 0; i < extraction->entities.count; i++) {
        const Entity *callee = extraction->entities.items[i];
        if (!callee->body || callee == cutting->function)
            continue;
        const Entity *before = outline_find(change->before, callee->name),
                     *after = outline_find(change->after, callee->name);
        if (!before || !after || !before->body || !after->body || !is_exact_definition(after))
            continue;
        const char *had = promises_text(arena, change->before, before),
                   *has = promises_text(arena, change->after, after);
        if (!strcmp(had, has))
            continue;
        bool promises_an_end = false;
        for (size_t e = 0; e < COUNT_OF(ends); e++)
            promises_an_end |= has_any_word(has, ends[e]) && !has_any_word(had, ends[e]);
        if (promises_an_end)
            extract_also(extraction, callee);
        else
            extract_header(extraction, callee);
    }
}

/* With its attributes under a number that no dump has. */
static const char *portable_declaration(Arena *arena, const Outline *dump, const Entity *function,
                                        uint32_t ordinal)
{
    const char *text = function->body ? declaration_of(arena, function)
                                      : arena_strndup(arena, function->start,
                                                      (size_t)(function->end - function->start));
    Lexer rest = string_lexer(text);
    const char *start;
    for (const Entity *group; (group = next_mention(arena, dump, &rest, &start));)
        if (*group->name == '#')
            return arena_printf(arena, "%.*s#%u%s\nattributes #%u%.*s", (int)(start - text), text,
                                INT32_MAX - ordinal, rest.at, INT32_MAX - ordinal,
                                (int)(group->end - group->after_name), group->after_name);
    return text;
}

/* The function may last have been shown long ago, and a slice does not tell which of its callees
 * have had steps since. What those have checked is no part of this step. */
static void update_callees(const DumpChange *change, Cutting *before)
{
    Extraction *extraction = &before->extraction;
    for (uint32_t i = 0; change->exact && i < extraction->entities.count; i++) {
        const Entity *callee = extraction->entities.items[i];
        const Entity *later = callee->name ? outline_find(change->after, callee->name) : NULL;
        if (!later || (callee->body && later->body) || !name_get(change->exact, callee->name))
            continue;
        const char *text = portable_declaration(extraction->arena, change->after, later, i);
        map_put_pointer(&before->texts, callee, text);
        extract_references(extraction, text);
    }
}

/* False if another function has its body there, which would not fit the new headers. */
static bool restate(const DumpChange *change, Cutting *cutting)
{
    Extraction *extraction = &cutting->extraction;
    const char *own = restated_definition(change->linking, change->function, cutting->moment);
    if (own) {
        map_put_pointer(&cutting->texts, cutting->function, own);
        extract_references(extraction, own);
    }
    for (uint32_t i = 0; i < extraction->entities.count; i++) {
        const Entity *entity = extraction->entities.items[i];
        const char *text = NULL;
        if (entity->body && entity != cutting->function) {
            text = extracted_text(extraction, entity);
            if (strncmp(text, "declare", strlen("declare")) != 0 && !strstr(text, STAND_IN_BODY))
                return false;
            text = restated_declaration(change->linking, entity->name, text, cutting->moment);
        } else if (entity->kind == ENTITY_NAMED && *entity->name == '@' &&
                   cutting->moment == BEFORE) {
            text = restated_variable(change->linking, entity);
        }
        if (text) {
            map_put_pointer(&cutting->texts, entity, text);
            extract_references(extraction, text);
        }
    }
    return true;
}

/* Both are NULL if there is nothing to restate, or no way to. */
static Excerpts linked_excerpts(Arena *arena, const DumpChange *change)
{
    NameMap none = name_map(arena);
    Cutting after = cut_out(arena, change, AFTER, &none);
    /* A function that nothing calls any more may become anything. */
    if (is_never_called(change->linking, change->function.after)) {
        const char *text = write_excerpt(arena, change, &after);
        return (Excerpts){text, text, .rest_on_callers = true};
    }
    Cutting before = cut_out(arena, change, BEFORE, &none);
    if (!restate(change, &before) || !restate(change, &after) ||
        before.texts.count + after.texts.count == 0)
        return (Excerpts){0};
    return (Excerpts){write_excerpt(arena, change, &before), write_excerpt(arena, change, &after),
                      .rest_on_callers = true};
}

/* No callee can be given its body, lose a convention, or be named by its place. */
static bool stands_alone(const Outline *dump, const Entity *function)
{
    for (uint32_t i = 0; i < dump->entities.count; i++) {
        const Entity *entity = &dump->entities.items[i];
        if (entity->body ? entity != function : is_numbered(entity) && *entity->name == '@')
            return false;
    }
    return !shows_whole_module(dump);
}

static const char *excerpt_of(Arena *arena, const DumpChange *change, Moment moment,
                              const NameMap *inlined)
{
    Cutting cutting = cut_out(arena, change, moment, inlined);
    if (moment == BEFORE)
        update_callees(change, &cutting);
    define_changed_callees(change, &cutting);
    return write_excerpt(arena, change, &cutting);
}

Excerpts excerpt_change(Arena *arena, const DumpChange *change)
{
    Excerpts linked = change->linking ? linked_excerpts(arena, change) : (Excerpts){0};
    if (linked.before)
        return linked;
    const Entity *list = outline_find(change->before, "!selcheck.inlined");
    NameMap inlined = stands_alone(change->before, change->function.before) ? name_map(arena)
                      : list
                          ? listed_as_inlined(arena, change->before, list, change->function.before)
                          : possibly_inlined(arena, change->before, change->function);
    return (Excerpts){change->known_before && !change->exact
                          ? change->known_before
                          : excerpt_of(arena, change, BEFORE, &inlined),
                      excerpt_of(arena, change, AFTER, &inlined),
                      .stands_alone = stands_alone(change->after, change->function.after)};
}
