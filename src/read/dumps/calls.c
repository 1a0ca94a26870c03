#include "read/dumps/dump.h"

Token word_before(const char *text, const char *place, const char *words)
{
    const char *newline = memrchr(text, '\n', (size_t)(place - text));
    Lexer lexer = {.at = newline ? newline + 1 : text, .end = place};
    Token token;
    do
        token = lexer_next(&lexer);
    while (token.kind != TOKEN_END && !(token.kind == TOKEN_WORD && token_among(token, words)));
    return token;
}

bool has_word_before(const char *text, const char *place, const char *words)
{
    return word_before(text, place, words).kind != TOKEN_END;
}

/* Only a callee, and a function's own name in its header, have a bracket after them. */
static void record_mentions(Arena *arena, const Outline *dump, const Entity *user, Map *known)
{
    Lexer rest = {.at = user->start, .end = user->end};
    const char *name;
    for (const Entity *named; (named = next_mention(arena, dump, &rest, &name));) {
        CallSites *sites = (CallSites *)map_get_pointer(known, named);
        if (sites && *rest.at != '(')
            map_put_pointer(known, named, NULL);
        else if (sites && rest.at != user->after_name)
            VEC_PUSH(arena, *sites, (CallSite){user, rest.at});
    }
}

bool shows_whole_module(const Outline *dump)
{
    static const char whole[] = "; ModuleID = ";
    return !strncmp(dump->text + strspn(dump->text, "\n"), whole, strlen(whole));
}

KnownCalls find_known_calls(Arena *arena, const Outline *dump)
{
    KnownCalls known = {.sites.arena = arena};
    if (!shows_whole_module(dump))
        return known;
    const Entity *entities = dump->entities.items, *end = entities + dump->entities.count;
    bool has_any = false;
    for (const Entity *entity = entities; entity < end; entity++) {
        if (entity->body &&
            has_word_before(entity->start, entity->after_name, "internal private")) {
            map_put_pointer(&known.sites, entity, NEW(arena, CallSites));
            has_any = true;
        }
    }
    for (const Entity *entity = entities; has_any && entity < end; entity++)
        record_mentions(arena, dump, entity, &known.sites);
    return known;
}

const CallSites *known_calls_of(const KnownCalls *known, const Entity *function)
{
    return map_get_pointer(&known->sites, function);
}

/* GlobalOpt gives fastcc to a local function and to all its calls at once. Neither the function nor
 * a caller is refined if it is taken alone. But as nothing else can reach the function, the module
 * means the same with the convention left out of all those places. A musttail call would tie it to
 * that of another function. */
bool has_become_fast(const Outline *before, const KnownCalls *known, const Entity *function)
{
    const CallSites *sites = known_calls_of(known, function);
    const Entity *earlier = sites ? outline_find(before, function->name) : NULL;
    if (!earlier || has_word_before(earlier->start, earlier->after_name, "fastcc") ||
        !has_word_before(function->start, function->after_name, "fastcc") ||
        memmem(function->body, (size_t)(function->end - function->body), "musttail ",
               strlen("musttail ")))
        return false;
    for (const CallSite *site = sites->items; site < sites->items + sites->count; site++)
        if (!has_word_before(site->caller->start, site->arguments, "fastcc") ||
            has_word_before(site->caller->start, site->arguments, "musttail"))
            return false;
    return true;
}
