#include "read/dumps/steps/writer.h"

#include <ctype.h>
#include <stdlib.h>

typedef VEC(const Entity *) Entities;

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

const char *write_excerpt(Arena *arena, const DumpChange *change, const Cutting *cutting)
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
