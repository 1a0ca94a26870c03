/* GlobalOpt makes a constant of a local variable that nothing writes, and says unnamed_addr of one
 * whose address nothing looks at. Where every use in the earlier dump plainly bears that out, the
 * earlier side is told the same. */
#include "read/dumps/linked/linked.h"

typedef VEC(const Entity *) Entities;

enum { USE_WRITES = 1, USE_COMPARES = 2, USE_ANY = USE_WRITES | USE_COMPARES };

/* A function that is gone does not count, as each of its calls has to be answered for. */
static void find_users(Linking *linking)
{
    const Outline *dump = linking->dumps[BEFORE];
    linking->has_users = true;
    for (const Entity *user = dump->entities.items;
         user < dump->entities.items + dump->entities.count; user++) {
        if (!user->name || (user->body && !outline_find(linking->dumps[AFTER], user->name)))
            continue;
        Lexer rest = {.at = user->after_name, .end = user->end};
        const char *start;
        for (const Entity *named; (named = next_mention(linking->arena, dump, &rest, &start));) {
            Entities *users = map_get_pointer(&linking->users, named);
            if (*named->name != '@' || named->kind != ENTITY_NAMED ||
                (users && users->items[users->count - 1] == user))
                continue;
            users = users ? users : NEW(linking->arena, Entities);
            map_put_pointer(&linking->users, named, users);
            VEC_PUSH(linking->arena, *users, user);
        }
    }
}

/* A line of a function, as far as it bears on some pointers. */
typedef struct Line {
    Token result, opcode, callee;
    unsigned places; /* a bit for each operand that names one: the first, and any other */
    bool makes_number;
} Line;

enum { IN_FIRST = 1, IN_OTHER = 2 };

static Line read_line(Arena *arena, Lexer lexer, const NameMap *pointers)
{
    Line line = {.opcode = lexer_next(&lexer)};
    if (line.opcode.kind == TOKEN_LOCAL && token_is_mark(lexer_next(&lexer), '=')) {
        line.result = line.opcode;
        line.opcode = lexer_next(&lexer);
    }
    if (token_among(line.opcode, "tail notail"))
        line.opcode = lexer_next(&lexer);
    int depth = token_is(line.opcode, "call");
    unsigned place = IN_FIRST;
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        line.makes_number |= token_among(token, "ptrtoint ptrtoaddr");
        if (token.kind == TOKEN_GLOBAL && !token.depth && !line.callee.kind)
            line.callee = token;
        if (token.depth == depth && token_is_mark(token, ',') && (!depth || line.callee.kind))
            place = IN_OTHER;
        if ((token.kind == TOKEN_LOCAL || token.kind == TOKEN_GLOBAL) &&
            name_get(pointers, token_name(arena, token)))
            line.places |= place;
    }
    return line;
}

static bool is_call_of(const Line *line, const char *intrinsic)
{
    return token_is(line->opcode, "call") && line->callee.kind &&
           token_begins(line->callee, intrinsic);
}

static bool derives_pointer(const Line *line)
{
    return line->result.kind && !line->makes_number &&
           (token_among(line->opcode, "getelementptr select phi") ||
            is_call_of(line, "@llvm.threadlocal.address."));
}

static unsigned uses_by(const Line *line)
{
    if (line->makes_number)
        return USE_ANY;
    if (token_is(line->opcode, "load"))
        return 0;
    if (token_is(line->opcode, "icmp"))
        return USE_COMPARES;
    if (token_is(line->opcode, "store"))
        return line->places & IN_FIRST ? USE_ANY : USE_WRITES;
    if (is_call_of(line, "@llvm.memcpy.") || is_call_of(line, "@llvm.memmove.") ||
        is_call_of(line, "@llvm.memset."))
        return line->places & IN_FIRST ? USE_WRITES : 0;
    return USE_ANY;
}

/* A phi may name a pointer before its line, so the body is read until no more are found. */
static unsigned uses_in(const Entity *user, const Entity *variable)
{
    if (!user->body || memmem(user->start, (size_t)(user->body - user->start), variable->name,
                              strlen(variable->name)))
        return USE_ANY;
    Arena arena = {0};
    NameMap pointers = name_map(&arena);
    name_put(&pointers, variable->name, variable);
    unsigned uses = 0;
    for (bool has_grown = true; has_grown && uses != USE_ANY;) {
        has_grown = false;
        for (const char *at = user->body, *end; at < user->end; at = end + 1) {
            end = strchrnul(at, '\n');
            Line line = read_line(&arena, (Lexer){.at = at, .end = end}, &pointers);
            if (line.places && !derives_pointer(&line)) {
                uses |= uses_by(&line);
            } else if (line.places && !name_get(&pointers, token_name(&arena, line.result))) {
                name_put(&pointers, token_name(&arena, line.result), variable);
                has_grown = true;
            }
        }
    }
    arena_free(&arena);
    return uses;
}

static unsigned uses_of(Linking *linking, const Entity *variable)
{
    if (!linking->has_users)
        find_users(linking);
    const Entities *users = map_get_pointer(&linking->users, variable);
    unsigned uses = 0;
    for (uint32_t i = 0; users && i < users->count && uses != USE_ANY; i++)
        uses |= uses_in(users->items[i], variable);
    return uses;
}

static Token kind_of(const Entity *variable)
{
    return word_before(variable->start, variable->end, "global constant alias ifunc");
}

static const char *lead_of(Arena *arena, const Entity *variable)
{
    return arena_strndup(arena, variable->after_name,
                         (size_t)(kind_of(variable).start - variable->after_name));
}

static const char *restate(Linking *linking, const Entity *before, const Entity *after)
{
    Arena *arena = linking->arena;
    const char *lead = lead_of(arena, before);
    if (!token_among(kind_of(before), "global constant") ||
        !has_any_word(lead, "internal private") ||
        !has_only_words(lead, "= internal private thread_local unnamed_addr local_unnamed_addr"))
        return NULL;
    bool is_constant = token_is(kind_of(before), "constant");
    bool is_unnamed = has_any_word(lead, "unnamed_addr");
    unsigned denied =
        (!is_constant && (!after || token_is(kind_of(after), "constant")) ? USE_WRITES : 0) |
        (!is_unnamed && after && has_any_word(lead_of(arena, after), "unnamed_addr") ? USE_COMPARES
                                                                                     : 0);
    denied &= denied ? ~uses_of(linking, before) : 0;
    if (!denied)
        return NULL;
    return arena_printf(
        arena, "%.*s %s%s%s%.*s", (int)(before->after_name - before->start), before->start,
        without_words(arena, lead, denied & USE_COMPARES ? "local_unnamed_addr" : ""),
        denied & USE_COMPARES ? "unnamed_addr " : "",
        is_constant || (denied & USE_WRITES) ? "constant" : "global",
        (int)(before->end - kind_of(before).end), kind_of(before).end);
}

const char *restated_variable(Linking *linking, const Entity *variable)
{
    const char *text = name_get(&linking->variables, variable->name);
    if (!text && !is_numbered(variable)) {
        text = restate(linking, variable, outline_find(linking->dumps[AFTER], variable->name));
        name_put(&linking->variables, variable->name, text ? text : "");
    }
    return text && *text ? text : NULL;
}
