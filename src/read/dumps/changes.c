/* LLVM numbers metadata and attribute groups anew in each dump, so a change to one function changes
 * the text of many. Two texts are the same if they differ only in such numbers, and what they
 * mention is the same in turn. Another function counts only by its name if its own steps answer for
 * its attributes. */
#include "read/dumps/dump.h"

static bool is_parameter_name(Token previous, Token token, Lexer rest)
{
    Token next = lexer_next(&rest);
    return token.kind == TOKEN_LOCAL && token.depth == 1 && !token_is_mark(previous, '(') &&
           !token_is_mark(previous, ',') && (token_is_mark(next, ',') || token_is_mark(next, ')'));
}

const char *promises_text(Arena *arena, const Outline *dump, const Entity *function)
{
    Text text = {.arena = arena};
    Lexer lexer = {.at = function->start, .end = function->body ? function->body : function->end};
    for (Token token, previous = {0}; (token = lexer_next(&lexer)).kind != TOKEN_END;
         previous = token) {
        const Entity *group =
            token.kind == TOKEN_GROUP ? outline_find(dump, token_name(arena, token)) : NULL;
        bool is_of_result =
            token.end < function->after_name && token.kind != TOKEN_METADATA &&
            !token_among(token, "define declare linkonce linkonce_odr weak weak_odr "
                                "available_externally dso_local dllexport");
        bool is_of_parameter = token.depth && previous.end >= function->after_name &&
                               !is_parameter_name(previous, token, lexer);
        if (group)
            text_append(&text, group->after_name, (size_t)(group->end - group->after_name));
        else if (token.kind != TOKEN_COMDAT && (is_of_result || is_of_parameter))
            text_printf(&text, "%.*s ", (int)token_length(token), token.start);
    }
    return text_string(&text);
}

static bool is_same_callee(DumpComparison *comparison, const Entity *before, const Entity *after)
{
    if (!comparison->exact || name_get(comparison->exact, before->name) ||
        map_get_pointer(&comparison->partners, before) == after)
        return true;
    if (strcmp(promises_text(comparison->arena, comparison->before, before),
               promises_text(comparison->arena, comparison->after, after)) != 0)
        return false;
    map_put_pointer(&comparison->partners, before, after);
    return true;
}

static bool pair_up(DumpComparison *comparison, const Entity *before, const Entity *after)
{
    if ((!is_numbered(before) || !is_numbered(after)) && strcmp(before->name, after->name) != 0)
        return false;
    if (before->kind != ENTITY_NAMED && after->kind != ENTITY_NAMED)
        return is_same_callee(comparison, before, after);
    const Entity *forward = map_get_pointer(&comparison->partners, before);
    if (forward || map_get_pointer(&comparison->partners, after))
        return forward == after;
    if (place_of_unnamed_variable(comparison->before, comparison->after, before) !=
        place_of_unnamed_variable(comparison->after, comparison->before, after))
        return false;
    map_put_pointer(&comparison->partners, before, after);
    map_put_pointer(&comparison->partners, after, before);
    VEC_PUSH(comparison->arena, comparison->pending, (EntityPair){before, after});
    return true;
}

static Lexer compared_text(const Entity *entity)
{
    return (Lexer){.at = entity->body ? entity->start : entity->after_name, .end = entity->end};
}

static bool same_but_for_numbers(DumpComparison *comparison, EntityPair pair)
{
    Lexer a = compared_text(pair.before), b = compared_text(pair.after);
    for (;;) {
        const char *from_a = a.at, *from_b = b.at, *to_a, *to_b;
        const Entity *before = next_mention(comparison->arena, comparison->before, &a, &to_a);
        const Entity *after = next_mention(comparison->arena, comparison->after, &b, &to_b);
        size_t length = (size_t)((before ? to_a : a.end) - from_a);
        if (!before != !after || length != (size_t)((after ? to_b : b.end) - from_b) ||
            memcmp(from_a, from_b, length) != 0)
            return false;
        if (!before)
            return true;
        if (!pair_up(comparison, before, after))
            return false;
    }
}

/* The pairs of a function that proves the same are kept for the next. */
bool is_unchanged(DumpComparison *comparison, EntityPair function)
{
    comparison->pending.count = 0;
    bool same = same_but_for_numbers(comparison, function);
    for (uint32_t i = 0; same && i < comparison->pending.count; i++)
        same = same_but_for_numbers(comparison, comparison->pending.items[i]);
    for (uint32_t i = 0; !same && i < comparison->pending.count; i++) {
        map_put_pointer(&comparison->partners, comparison->pending.items[i].before, NULL);
        map_put_pointer(&comparison->partners, comparison->pending.items[i].after, NULL);
    }
    return same;
}

bool is_exact_definition(const Entity *function)
{
    return !has_word_before(function->start, function->after_name,
                            "linkonce linkonce_odr weak weak_odr available_externally");
}
