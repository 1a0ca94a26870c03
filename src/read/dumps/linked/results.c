/* The constant that a function always returns. IPSCCP puts it into the callers, and then has a
 * local function return poison instead. */
#include "read/dumps/linked/linked.h"

enum { MOST_LOOKS = 32 };

Passed next_return(Arena *arena, const char *text, const char *end)
{
    static const char lead[] = "\n  ret ";
    const char *at = memmem(text, (size_t)(end - text), lead, strlen(lead));
    return at ? read_operand(arena, at + strlen(lead)) : (Passed){0};
}

/* NULL unless there are some, and all have the same text. */
static const char *common_result(Arena *arena, const Entity *function)
{
    Passed first = next_return(arena, function->body, function->end);
    for (Passed other = first; other.start; other = next_return(arena, other.end, function->end))
        if (strcmp(other.value, first.value) != 0)
            return NULL;
    return first.value;
}

typedef struct Guess {
    Linking *linking;
    int looks_left;
} Guess;

static const char *guess_result(Guess *guess, const Entity *function);

/* Follows phis and calls back to some constant. */
static const char *guess_value(Guess *guess, const Entity *function, const char *value)
{
    Arena *arena = guess->linking->arena;
    if (*value != '%' || guess->looks_left-- <= 0)
        return is_lasting_constant(guess->linking, value) ? value : NULL;
    const char *lead = arena_printf(arena, "\n  %s = ", value), *found = NULL;
    const char *line =
        memmem(function->body, (size_t)(function->end - function->body), lead, strlen(lead));
    if (!line)
        return NULL;
    Lexer lexer = {.at = line + strlen(lead), .end = strchrnul(line + 1, '\n')};
    bool is_phi = token_is(lexer_peek(lexer), "phi");
    for (Token token; !found && (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        Token next = lexer_peek(lexer);
        if (is_phi && token_is_mark(token, '[') && next.kind != TOKEN_PUNCTUATION)
            found =
                guess_value(guess, function, arena_strndup(arena, next.start, token_length(next)));
        else if (token.kind == TOKEN_GLOBAL && token_is_mark(next, '('))
            found = guess_result(
                guess, outline_find(guess->linking->dumps[BEFORE], token_name(arena, token)));
    }
    return found;
}

static const char *guess_result(Guess *guess, const Entity *function)
{
    Arena *arena = guess->linking->arena;
    const char *found = NULL;
    for (Passed result = {.end = function ? function->body : NULL};
         !found && result.end && (result = next_return(arena, result.end, function->end)).start;)
        found = guess_value(guess, function, result.value);
    return found;
}

static bool takes_poison(const Prototype *prototype)
{
    bool takes =
        allows_poison(prototype->result.attributes) && !has_any_word(prototype->lead, "musttail") &&
        !memmem(prototype->line, strcspn(prototype->line, "\n"), "!noundef", strlen("!noundef"));
    for (uint32_t i = 0; i < prototype->list.count; i++)
        takes &= !has_any_word(prototype->list.items[i].attributes, "returned");
    return takes;
}

static bool ignores_result(Linking *linking, CallSite site)
{
    Prototype call = read_prototype(linking->arena, site.caller->start, site.arguments);
    const char *name = result_name(linking->arena, &call);
    return takes_poison(&call) &&
           (!name || occurrences(locals_of(linking, site.caller), name) == 1);
}

/* The constant is a guess, which the function's own step checks. */
static void find_lost_constant(Linking *linking, Interface *interface)
{
    bool is_harmless = takes_poison(&interface->headers[AFTER]);
    for (uint32_t i = 0; is_harmless && i < interface->sites->count; i++)
        is_harmless = ignores_result(linking, interface->sites->items[i]);
    const char *before = common_result(linking->arena, interface->function.before);
    if (!is_harmless || (before && !strcmp(before, "poison")))
        return;
    const char *guess = guess_result(&(Guess){linking, MOST_LOOKS}, interface->function.before);
    interface->constant_result = guess ? guess : "zeroinitializer";
    interface->returns_poison = true;
}

void find_constant_result(Linking *linking, Interface *interface)
{
    const char *result = common_result(linking->arena, interface->function.after);
    if (result && is_lasting_constant(linking, result))
        interface->constant_result = result;
    else if (result && !strcmp(result, "poison") && interface->sites)
        find_lost_constant(linking, interface);
}
