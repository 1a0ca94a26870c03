/* CalledValuePropagation lists in !callees the functions that a call through a parameter can reach.
 * If the text of the later module shows that no other is ever passed, the list adds no undefined
 * behaviour to that module, which then means the same without it. */
#include "read/dumps/linked/linked.h"
#include "read/text/repair.h"

typedef struct ListCheck {
    Linking *linking;
    NameMap listed;
    NameMap seen; /* parameters, each after the name of its function */
    VEC(struct Holder {
        const Entity *function;
        const char *value;
    })
    pending;
} ListCheck;

static void expect_listed(ListCheck *check, const Entity *function, const char *value)
{
    Arena *arena = check->linking->arena;
    const char *key = arena_printf(arena, "%s %s", function->name, value);
    if (!name_get(&check->seen, key))
        VEC_PUSH(arena, check->pending, (struct Holder){function, value});
    name_put(&check->seen, key, function);
}

/* False unless it is a parameter, for which every call gives a plain pointer. */
static bool expect_of_callers(ListCheck *check, struct Holder holder)
{
    static const char copies[] = "byval inalloca preallocated";
    Arena *arena = check->linking->arena;
    const CallSites *sites = known_calls_of(&check->linking->calls[AFTER], holder.function);
    Prototype header = read_header(arena, holder.function->start);
    uint32_t place = 0;
    while (place < header.list.count && strcmp(header.list.items[place].value, holder.value) != 0)
        place++;
    if (!sites || place == header.list.count || strcmp(header.list.items[place].type, "ptr") != 0 ||
        has_any_word(header.list.items[place].attributes, copies))
        return false;
    for (const CallSite *site = sites->items; site < sites->items + sites->count; site++) {
        Prototype call = read_prototype(arena, site->caller->start, site->arguments);
        if (call.list.count != header.list.count ||
            strcmp(call.list.items[place].type, "ptr") != 0 ||
            has_any_word(call.list.items[place].attributes, copies))
            return false;
        expect_listed(check, site->caller, call.list.items[place].value);
    }
    return true;
}

/* To call null or poison is undefined with any list. */
static bool list_is_kept(Linking *linking, const Entity *function, const char *callee,
                         const Entity *list)
{
    Arena *arena = linking->arena;
    ListCheck check = {linking, name_map(arena), .seen = name_map(arena)};
    Lexer rest = {.at = list->after_name, .end = list->end};
    const char *start;
    for (const Entity *named; (named = next_mention(arena, linking->dumps[AFTER], &rest, &start));)
        name_put(&check.listed, arena_strndup(arena, start, (size_t)(rest.at - start)), named);
    name_put(&check.listed, "poison", list);
    if (!has_attribute(linking, function->after_name, AFTER, "null_pointer_is_valid"))
        name_put(&check.listed, "null", list);
    expect_listed(&check, function, callee);
    while (check.pending.count) {
        struct Holder holder = check.pending.items[--check.pending.count];
        if (!name_get(&check.listed, holder.value) && !expect_of_callers(&check, holder))
            return false;
    }
    return true;
}

const char *without_kept_callee_lists(Linking *linking, const Entity *function, const char *text)
{
    static const char lead[] = ", !callees ";
    if (!strstr(text, lead))
        return text;
    Arena *arena = linking->arena;
    TextEdit edit = {.text.arena = arena, .rest = text};
    Lexer lexer = string_lexer(strchrnul(text, '\n'));
    Token callee = {0};
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token.kind == TOKEN_LOCAL && *token.end == '(')
            callee = token;
        if (!callee.start || callee.line != token.line ||
            strncmp(token.start, lead, strlen(lead)) != 0)
            continue;
        const char *start;
        Lexer rest = string_lexer(token.start + strlen(lead));
        const Entity *list = next_mention(arena, linking->dumps[AFTER], &rest, &start);
        if (list && start == token.start + strlen(lead) &&
            list_is_kept(linking, function,
                         arena_strndup(arena, callee.start, token_length(callee)), list))
            edit_replace(&edit, token.start, rest.at, "");
    }
    text_puts(&edit.text, edit.rest);
    return edit.changed ? text_string(&edit.text) : text;
}
