#include "read/dumps/linked/linked.h"
#include "read/lower/lower.h"
#include "read/module/extract.h"

#include <ctype.h>
#include <stdlib.h>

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

/* As a declaration, a function with a library function's name would be taken for that. */
static bool keeps_body(const NameMap *inlined, const Entity *entity)
{
    return entity->body && (name_get(inlined, entity->name) ||
                            classify_library_function(entity->name + 1).kind == CALLEE_LIBRARY);
}

enum { RANK_TARGET, RANK_TYPE, RANK_VARIABLE, RANK_FUNCTION };

static int rank_of(const Entity *entity)
{
    if (!entity->name)
        return RANK_TARGET;
    return *entity->name == '%'           ? RANK_TYPE
           : entity->kind == ENTITY_NAMED ? RANK_VARIABLE
                                          : RANK_FUNCTION;
}

typedef struct ExcerptWriter {
    const Extraction *extraction;
    const Outline *other; /* the dump of the other side */
    Map without_fastcc;   /* a set of functions */
    const Map *texts;     /* of the entities that are restated */
    Text out;
    Entities numbered; /* in the order of mention */
    Map names;         /* of those */
    NameMap taken;
    unsigned nodes, groups;
} ExcerptWriter;

/* An unnamed global is named for its contents or its place, so that it has one name on both sides.
 */
static const char *name_for_global(ExcerptWriter *writer, const Entity *global)
{
    const char *start = global->after_name, *end = global->end;
    const char *contents = memmem(start, (size_t)(end - start), " constant ", strlen(" constant "));
    const char *alignment = memmem(start, (size_t)(end - start), ", align ", strlen(", align "));
    uint64_t hash = place_of_unnamed_variable(writer->extraction->outline, writer->other, global);
    bool in_number = false;
    for (const char *at = contents; at && at < (alignment ? alignment : end); at++) {
        in_number = *at == '@' || (in_number && isdigit((unsigned char)*at));
        hash = in_number ? hash : hash_mix(hash, (unsigned char)*at);
    }
    for (;; hash++) {
        const char *name = arena_printf(writer->out.arena, "@unnamed.%08x", (unsigned)hash);
        if (!name_get(&writer->taken, name)) {
            name_put(&writer->taken, name, global);
            return name;
        }
    }
}

static const char *new_name(ExcerptWriter *writer, const Entity *entity)
{
    Arena *arena = writer->out.arena;
    const char *name = map_get_pointer(&writer->names, entity);
    if (name)
        return name;
    name = *entity->name == '!'   ? arena_printf(arena, "!%u", writer->nodes++)
           : *entity->name == '#' ? arena_printf(arena, "#%u", writer->groups++)
                                  : name_for_global(writer, entity);
    map_put_pointer(&writer->names, entity, name);
    VEC_PUSH(arena, writer->numbered, entity);
    return name;
}

static void write_entity(ExcerptWriter *writer, const Entity *entity)
{
    const char *start, *text = map_get_pointer(writer->texts, entity);
    text = text ? text : extracted_text(writer->extraction, entity);
    Lexer rest = string_lexer(text);
    text_puts(&writer->out, rank_of(entity) == RANK_FUNCTION && writer->out.length ? "\n" : "");
    for (const Entity *named;
         (named = next_mention(writer->out.arena, writer->extraction->outline, &rest, &start));) {
        if (map_get(&writer->without_fastcc, (uintptr_t)named)) {
            Token convention = word_before(text, start, "fastcc");
            text_append(&writer->out, text, (size_t)(convention.start - text));
            text = convention.end + strlen(" ");
        }
        if (!is_numbered(named) || *named->name == '%')
            continue;
        text_append(&writer->out, text, (size_t)(start - text));
        text_puts(&writer->out, new_name(writer, named));
        text = rest.at;
    }
    text_puts(&writer->out, text);
    text_puts(&writer->out, "\n");
}

/* Numbered types have to stay in their order. */
static int compare_entities(const void *a, const void *b)
{
    const Entity *x = *(const Entity *const *)a, *y = *(const Entity *const *)b;
    if (rank_of(x) != rank_of(y))
        return rank_of(x) - rank_of(y);
    if (!x->name || (is_numbered(x) && is_numbered(y)))
        return (x > y) - (x < y);
    return strcmp(x->name, y->name);
}

/* The one flag of a module without which more would be proved. */
static void write_interposition(ExcerptWriter *writer, const Outline *dump)
{
    static const char key[] = "!\"SemanticInterposition\"";
    const Entity *flags = outline_find(dump, "!llvm.module.flags"), *flag;
    Lexer rest = flags ? entity_lexer(flags) : (Lexer){0};
    const char *start;
    while (flags && (flag = next_mention(writer->out.arena, dump, &rest, &start)))
        if (memmem(flag->start, (size_t)(flag->end - flag->start), key, strlen(key)))
            text_printf(&writer->out, "\n!llvm.module.flags = !{%s}\n", new_name(writer, flag));
}

/* One side of a change. */
typedef struct Cutting {
    Moment moment;
    const Entity *function;
    Extraction extraction;
    Map texts;
} Cutting;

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
        } else if (rank_of(entity) == RANK_VARIABLE && *entity->name == '@' &&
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

static const char *excerpt(Arena *arena, const DumpChange *change, const Cutting *cutting)
{
    const Entity *function = cutting->function;
    Extraction extraction = cutting->extraction;
    bool is_after = cutting->moment == AFTER;
    qsort((void *)extraction.entities.items, extraction.entities.count, sizeof(const Entity *),
          compare_entities);
    ExcerptWriter writer = {&extraction,
                            is_after ? change->before : change->after,
                            .without_fastcc.arena = arena,
                            .texts = &cutting->texts,
                            .out.arena = arena,
                            .names.arena = arena,
                            .taken = name_map(arena)};
    for (uint32_t i = 0; is_after && i < extraction.entities.count; i++)
        if (has_become_fast(change->before, change->calls, extraction.entities.items[i]))
            map_put(&writer.without_fastcc, (uintptr_t)extraction.entities.items[i], true);
    /* The function comes before the other functions, where a reader looks first. */
    for (int late = 0; late <= 1; late++) {
        for (uint32_t i = 0; i < extraction.entities.count; i++) {
            const Entity *entity = extraction.entities.items[i];
            bool is_late = entity != function && rank_of(entity) == RANK_FUNCTION;
            if (is_late == late && (!is_numbered(entity) || *entity->name == '%'))
                write_entity(&writer, entity);
        }
    }
    write_interposition(&writer, extraction.outline);
    text_puts(&writer.out, writer.numbered.count ? "\n" : "");
    for (uint32_t i = 0; i < writer.numbered.count; i++)
        write_entity(&writer, writer.numbered.items[i]);
    return text_string(&writer.out);
}

/* Both are NULL if there is nothing to restate, or no way to. */
static Excerpts linked_excerpts(Arena *arena, const DumpChange *change)
{
    NameMap none = name_map(arena);
    Cutting after = cut_out(arena, change, AFTER, &none);
    /* A function that nothing calls any more may become anything. */
    if (is_never_called(change->linking, change->function.after)) {
        const char *text = excerpt(arena, change, &after);
        return (Excerpts){text, text, true};
    }
    Cutting before = cut_out(arena, change, BEFORE, &none);
    if (!restate(change, &before) || !restate(change, &after) ||
        before.texts.count + after.texts.count == 0)
        return (Excerpts){0};
    return (Excerpts){excerpt(arena, change, &before), excerpt(arena, change, &after), true};
}

Excerpts excerpt_change(Arena *arena, const DumpChange *change)
{
    Excerpts linked = change->linking ? linked_excerpts(arena, change) : (Excerpts){0};
    if (linked.before)
        return linked;
    NameMap inlined = possibly_inlined(arena, change->before, change->function);
    Cutting before = cut_out(arena, change, BEFORE, &inlined),
            after = cut_out(arena, change, AFTER, &inlined);
    return (Excerpts){excerpt(arena, change, &before), excerpt(arena, change, &after), false};
}
