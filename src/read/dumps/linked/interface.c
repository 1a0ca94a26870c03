/* What a pass has made of a function's parameters. */
#include "read/dumps/linked/linked.h"

enum { MOST_PARAMETERS = 256 };

Linking *linking_new(Arena *arena, const Outline *before, const Outline *after,
                     const KnownCalls *calls)
{
    Linking *linking = NEW(arena, Linking);
    *linking = (Linking){arena,
                         {before, after},
                         {find_known_calls(arena, before), *calls},
                         .has_interposition = strstr(after->text, "\"SemanticInterposition\""),
                         .interfaces = name_map(arena),
                         .variables = name_map(arena),
                         .locals.arena = arena,
                         .users.arena = arena};
    return linking;
}

const NameMap *locals_of(Linking *linking, const Entity *function)
{
    if (!map_get_pointer(&linking->locals, function)) {
        NameMap locals = count_locals(linking->arena, function);
        map_put_pointer(&linking->locals, function,
                        arena_copy(linking->arena, &locals, sizeof locals));
    }
    return map_get_pointer(&linking->locals, function);
}

bool is_lasting_constant(const Linking *linking, const char *value)
{
    Lexer lexer = string_lexer(value);
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        bool is_name = token.kind >= TOKEN_LOCAL;
        if (token_among(token, "undef poison") || token.kind == TOKEN_LOCAL ||
            (is_name && (token_is_numbered(token) ||
                         !outline_find(linking->dumps[BEFORE], token_name(linking->arena, token)))))
            return false;
    }
    return *value;
}

bool allows_poison(const char *attributes)
{
    return has_only_words(attributes, "readnone readonly writeonly captures noalias nofree nonnull "
                                      "align range nofpclass signext zeroext inreg");
}

bool has_attribute(const Linking *linking, const char *from, Moment moment, const char *words)
{
    Lexer rest = {.at = from, .end = strchrnul(from, '\n')};
    const char *start;
    for (const Entity *group;
         (group = next_mention(linking->arena, linking->dumps[moment], &rest, &start));)
        if (*group->name == '#' && has_word_before(group->start, group->end, words))
            return true;
    return false;
}

/* The body of a naked function does not name its parameters, and allocsize counts them. */
static bool is_plain_definition(const Linking *linking, const Entity *function, Moment moment)
{
    return function && function->body && is_exact_definition(function) &&
           !has_attribute(linking, function->after_name, moment, "naked allocsize") &&
           (!linking->has_interposition ||
            has_word_before(function->start, function->after_name, "internal private dso_local"));
}

/* A function that the pass has added has no step, so nothing would check its calls. */
static const CallSites *checked_calls(const Linking *linking, const Entity *function)
{
    const CallSites *sites = known_calls_of(&linking->calls[AFTER], function);
    for (uint32_t i = 0; sites && i < sites->count; i++) {
        const Entity *caller = outline_find(linking->dumps[BEFORE], sites->items[i].caller->name);
        if (!caller || !caller->body)
            return NULL;
    }
    return sites;
}

static bool calls_itself(const Linking *linking, const Entity *function, Moment moment)
{
    Lexer rest = {.at = function->body, .end = function->end};
    const char *start;
    for (const Entity *named;
         (named = next_mention(linking->arena, linking->dumps[moment], &rest, &start));)
        if (named == function)
            return true;
    return false;
}

static Prototype call_at(const Linking *linking, CallSite site)
{
    return read_prototype(linking->arena, site.caller->start, site.arguments);
}

static bool calls_fit(const Linking *linking, const Interface *interface)
{
    const Prototype *header = &interface->headers[AFTER];
    for (uint32_t i = 0; i < interface->sites->count; i++) {
        Prototype call = call_at(linking, interface->sites->items[i]);
        if (call.list.count != header->list.count || has_any_word(call.lead, "musttail") ||
            strcmp(call.result.type, header->result.type) != 0)
            return false;
    }
    return true;
}

/* Negative if one cannot be the other. */
static int likeness(const Passed *before, const Passed *after, const NameMap locals[MOMENTS])
{
    if (strcmp(before->type, after->type) != 0)
        return -1;
    uintptr_t had = occurrences(&locals[BEFORE], before->value),
              has = occurrences(&locals[AFTER], after->value);
    return 1 + !strcmp(before->attributes, after->attributes) + (2 * (had == has)) +
           (4 * (had >= has));
}

/* The later parameters are some of the earlier, in their order. Which is a guess, as the steps are
 * checked with it. */
static bool place_parameters(Arena *arena, Interface *interface, const NameMap locals[MOMENTS])
{
    const Prototype *before = &interface->headers[BEFORE], *after = &interface->headers[AFTER];
    uint32_t width = after->list.count + 1;
    int *best = NEW_ARRAY(arena, int, (size_t)(before->list.count + 1) * width);
    for (uint32_t i = 0; i <= before->list.count; i++) {
        for (uint32_t j = 1; j < width; j++) {
            int skipped = i ? best[((i - 1) * width) + j] : -1;
            int score =
                i && best[((i - 1) * width) + j - 1] >= 0
                    ? likeness(&before->list.items[i - 1], &after->list.items[j - 1], locals)
                    : -1;
            score += score < 0 ? 0 : best[((i - 1) * width) + j - 1];
            best[(i * width) + j] = score > skipped ? score : skipped;
        }
    }
    uint32_t j = after->list.count;
    for (uint32_t i = before->list.count; i--;) {
        bool is_kept = j && best[((i + 1) * width) + j] > best[(i * width) + j];
        interface->parameters[i].place = is_kept ? (int32_t)--j : -1;
    }
    return !j;
}

static bool may_lose_parts(const Linking *linking, const Interface *interface)
{
    const Entity *after = interface->function.after;
    return interface->sites && !interface->headers[BEFORE].is_variadic &&
           !interface->headers[AFTER].is_variadic && calls_fit(linking, interface) &&
           !memmem(after->body, (size_t)(after->end - after->body), "musttail ",
                   strlen("musttail "));
}

/* A global in the place of a parameter is no longer the memory of an argument. */
static bool may_become(const Linking *linking, const Interface *interface, const Passed *parameter,
                       const char *value)
{
    return is_lasting_constant(linking, value) &&
           (!strchr(value, '@') ||
            (has_only_words(parameter->attributes,
                            "noundef nonnull noalias align dereferenceable") &&
             !has_attribute(linking, interface->function.before->after_name, BEFORE, "memory")));
}

static void find_constant_arguments(const Linking *linking, Interface *interface,
                                    const NameMap *locals)
{
    const Prototype *header = &interface->headers[AFTER];
    for (uint32_t s = 0; s < interface->sites->count; s++) {
        Prototype call = call_at(linking, interface->sites->items[s]);
        bool fits = header->is_variadic ? call.list.count >= header->list.count
                                        : call.list.count == header->list.count;
        for (uint32_t i = 0; i < header->list.count; i++) {
            const Passed *parameter = &interface->headers[BEFORE].list.items[i];
            const Passed *given = fits ? &call.list.items[i] : NULL;
            const char **constant = &interface->parameters[i].constant;
            bool agrees = given && !strcmp(given->type, parameter->type) &&
                          (s ? *constant && !strcmp(*constant, given->value)
                             : !occurrences(locals, header->list.items[i].value) &&
                                   may_become(linking, interface, parameter, given->value));
            *constant = agrees ? given->value : NULL;
        }
    }
}

static bool has_same_attributes(Arena *arena, const Interface *interface, const char *but_for)
{
    for (uint32_t i = 0; i < interface->headers[BEFORE].list.count; i++)
        if (strcmp(
                without_words(arena, interface->headers[BEFORE].list.items[i].attributes, but_for),
                without_words(arena, interface->headers[AFTER].list.items[i].attributes,
                              but_for)) != 0)
            return false;
    return true;
}

/* A step that is narrowed to the later calls says nothing of one that the pass has dropped. It may
 * drop one that is reached only if that is known to write nothing. */
static bool answers_for_calls(const Linking *linking, const Interface *interface)
{
    const Entity *before = interface->function.before;
    bool is_narrowed = interface->has_new_facts;
    for (uint32_t i = 0; i < interface->headers[BEFORE].list.count; i++)
        is_narrowed |= interface->parameters[i].constant != NULL;
    const CallSites *sites = known_calls_of(&linking->calls[BEFORE], before);
    bool may_be_dropped = !sites || has_attribute(linking, before->after_name, BEFORE, "memory");
    for (uint32_t i = 0; is_narrowed && !may_be_dropped && i < sites->count; i++)
        may_be_dropped = has_attribute(linking, sites->items[i].arguments, BEFORE, "memory");
    return !(is_narrowed && may_be_dropped) && !is_never_called(linking, interface->function.after);
}

static bool find_interface(Linking *linking, Interface *interface)
{
    Arena *arena = linking->arena;
    const Prototype *before = &interface->headers[BEFORE], *after = &interface->headers[AFTER];
    const NameMap locals[MOMENTS] = {*locals_of(linking, interface->function.before),
                                     *locals_of(linking, interface->function.after)};
    interface->is_recursive = calls_itself(linking, interface->function.before, BEFORE) ||
                              calls_itself(linking, interface->function.after, AFTER);
    interface->parameters = NEW_ARRAY(arena, LinkedParameter, before->list.count + 1);
    interface->lost_parameters = after->list.count < before->list.count;
    interface->lost_result = strcmp(before->result.type, after->result.type) != 0;
    bool has_lost = interface->lost_parameters || interface->lost_result;
    if (before->list.count > MOST_PARAMETERS || after->list.count > before->list.count ||
        !place_parameters(arena, interface, locals) ||
        (interface->lost_result && strcmp(after->result.type, "void") != 0) ||
        (has_lost && !may_lose_parts(linking, interface)))
        return false;
    for (uint32_t i = 0; i < before->list.count; i++) {
        LinkedParameter *parameter = &interface->parameters[i];
        const Passed *kept = parameter->place < 0 ? NULL : &after->list.items[parameter->place];
        parameter->is_ignored =
            !kept || (!interface->is_recursive && allows_poison(kept->attributes) &&
                      !occurrences(&locals[AFTER], kept->value));
    }
    if (has_lost)
        return true;
    if (interface->sites && has_same_attributes(arena, interface, "nonnull range")) {
        interface->has_new_facts = !has_same_attributes(arena, interface, "");
        find_constant_arguments(linking, interface, &locals[AFTER]);
    }
    find_constant_result(linking, interface);
    return true;
}

const Interface *interface_of(Linking *linking, const char *name)
{
    Interface *interface = name_get(&linking->interfaces, name);
    if (interface)
        return interface->parameters ? interface : NULL;
    interface = NEW(linking->arena, Interface);
    name_put(&linking->interfaces, arena_strdup(linking->arena, name), interface);
    EntityPair function = {outline_find(linking->dumps[BEFORE], name),
                           outline_find(linking->dumps[AFTER], name)};
    if (!is_plain_definition(linking, function.before, BEFORE) ||
        !is_plain_definition(linking, function.after, AFTER))
        return NULL;
    Interface found = {function,
                       {read_header(linking->arena, function.before->start),
                        read_header(linking->arena, function.after->start)},
                       .sites = checked_calls(linking, function.after)};
    if (!find_interface(linking, &found))
        return NULL;
    found.answers_for_calls = answers_for_calls(linking, &found);
    *interface = found;
    return interface;
}

Map find_bound_callers(Linking *linking)
{
    Map bound = {.arena = linking->arena};
    const Outline *dump = linking->dumps[AFTER];
    for (uint32_t i = 0; i < dump->entities.count; i++) {
        const Entity *function = &dump->entities.items[i];
        const Interface *interface = known_calls_of(&linking->calls[AFTER], function)
                                         ? interface_of(linking, function->name)
                                         : NULL;
        for (uint32_t s = 0; interface && binds_callers(interface) && s < interface->sites->count;
             s++)
            map_put(&bound, (uintptr_t)interface->sites->items[s].caller, true);
    }
    return bound;
}

bool is_never_called(const Linking *linking, const Entity *function)
{
    const CallSites *sites = known_calls_of(&linking->calls[AFTER], function);
    return sites && !sites->count;
}
