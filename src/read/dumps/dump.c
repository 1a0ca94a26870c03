#include "read/dumps/dump.h"

#include <ctype.h>

static bool begins(const char *line, const char *prefix)
{
    return !strncmp(line, prefix, strlen(prefix));
}

/* An attachment comes after the last string of its line. Returns the line's new length. */
static size_t drop_attachment(char *line, size_t length, const char *kind)
{
    char *quote = memrchr(line, '"', length), *from = quote ? quote : line, *end = line + length;
    char *start = memmem(from, (size_t)(end - from), kind, strlen(kind));
    if (!start)
        return length;
    char *rest = start + strlen(kind);
    while (rest < end && *rest >= '0' && *rest <= '9')
        rest++;
    start -= start > line && start[-1] == ',';
    memmove(start, rest, (size_t)(end - rest));
    return length - (size_t)(rest - start);
}

/* Other nodes, such as those of loops, may refer to debug nodes, so these stay, empty. */
static size_t without_debug_information(char *line, size_t length)
{
    if (begins(line, "    #dbg_"))
        return 0;
    if (begins(line, "  call void @llvm.dbg.") || begins(line, "  tail call void @llvm.dbg."))
        return 0;
    char *value = *line == '!' ? memchr(line, '=', length) : NULL;
    if (value && (begins(value, "= !DI") || begins(value, "= distinct !DI"))) {
        static const char empty[] = {'=', ' ', '!', '{', '}'};
        memcpy(value, empty, sizeof empty);
        return (size_t)(value - line) + sizeof empty;
    }
    return drop_attachment(line, drop_attachment(line, length, " !dbg !"), " !DIAssignID !");
}

static void strip_debug_information(char *text)
{
    char *out = text;
    for (char *line = text, *end; *line; line = end + (*end == '\n')) {
        end = strchrnul(line, '\n');
        size_t length = without_debug_information(line, (size_t)(end - line));
        memmove(out, line, length);
        out += length;
        if (*end && (length || line == end))
            *out++ = '\n';
    }
    *out = '\0';
}

static void name_entity(Arena *arena, Entity *entity)
{
    Lexer lexer = {.at = entity->start, .end = entity->end};
    Token name;
    do
        name = lexer_next(&lexer);
    while (name.kind != TOKEN_END &&
           (entity->kind == ENTITY_NAMED ? name.kind < TOKEN_LOCAL : name.kind != TOKEN_GLOBAL));
    if (name.kind == TOKEN_END)
        return;
    entity->name = token_name(arena, name);
    entity->after_name = name.end;
}

static Entity entity_at(Arena *arena, const char *line)
{
    Entity entity = {.kind = begins(line, "define ")    ? ENTITY_DEFINITION
                             : begins(line, "declare ") ? ENTITY_DECLARATION
                             : begins(line, "target ")  ? ENTITY_TARGET
                             : strchr("%@!$", *line) || begins(line, "attributes ") ? ENTITY_NAMED
                                                                                    : ENTITY_OTHER,
                     .start = line,
                     .end = strchrnul(line, '\n')};
    if (entity.kind != ENTITY_TARGET && entity.kind != ENTITY_OTHER)
        name_entity(arena, &entity);
    if (entity.kind == ENTITY_DEFINITION) {
        const char *last = strstr(entity.end, "\n}");
        entity.body = entity.end - 1;
        entity.end = last ? last + 2 : strchr(entity.end, '\0');
    }
    return entity;
}

Outline outline_dump(Arena *arena, const char *bytes, size_t size)
{
    char *text = arena_strndup(arena, bytes, size);
    if (strstr(text, "distinct !DICompileUnit("))
        strip_debug_information(text);
    Outline outline = {.text = text, .by_name = name_map(arena)};
    for (const char *line = text; *(line += strspn(line, "\n"));) {
        Entity entity = entity_at(arena, line);
        if (entity.name || entity.kind == ENTITY_TARGET)
            VEC_PUSH(arena, outline.entities, entity);
        line = entity.end;
    }
    for (uint32_t i = 0; i < outline.entities.count; i++) {
        const Entity *entity = &outline.entities.items[i];
        if (entity->name)
            name_put(&outline.by_name, entity->name, entity);
        else
            VEC_PUSH(arena, outline.targets, entity);
    }
    return outline;
}

const Entity *next_mention(Arena *arena, const Outline *dump, Lexer *rest, const char **start)
{
    static const bool stops[256] = {['@'] = true, ['!'] = true, ['#'] = true, ['"'] = true};
    for (const char *at = rest->at, *end = rest->end; at < end; at = rest->at) {
        while (at < end && !stops[(unsigned char)*at])
            at++;
        rest->at = at < end ? at + 1 : end;
        if (at < end && *at == '"') {
            const char *quote = memchr(rest->at, '"', (size_t)(end - rest->at));
            rest->at = quote ? quote + 1 : end;
        }
        if (at == end || *at == '"' || (*at != '@' && !isdigit((unsigned char)at[1])))
            continue;
        *start = rest->at = at;
        const Entity *entity = outline_find_token(arena, dump, lexer_next(rest));
        if (entity)
            return entity;
    }
    return NULL;
}

static bool is_unnamed_variable(const Entity *entity)
{
    if (entity->kind != ENTITY_NAMED || !is_numbered(entity) || *entity->name != '@')
        return false;
    return token_is(word_before(entity->start, entity->end, "global constant"), "global");
}

static uint32_t unnamed_variables_before(const Outline *dump, const Entity *end)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < dump->entities.count && &dump->entities.items[i] != end; i++)
        count += is_unnamed_variable(&dump->entities.items[i]);
    return count;
}

uint32_t place_of_unnamed_variable(const Outline *dump, const Outline *other, const Entity *entity)
{
    return is_unnamed_variable(entity) &&
                   unnamed_variables_before(dump, NULL) == unnamed_variables_before(other, NULL)
               ? unnamed_variables_before(dump, entity) + 1
               : 0;
}
