/* The later side gets back the parameters and the result that it has lost, and its calls pass
 * poison for those. The earlier side passes poison for whatever the later callee ignores, and is
 * told what the other steps check: its own constant arguments and new facts, and the results of its
 * callees. */
#include "read/dumps/linked/linked.h"
#include "read/module/extract.h"
#include "read/text/repair.h"

static TextEdit begin(const Linking *linking, const char *text)
{
    return (TextEdit){.text.arena = linking->arena, .rest = text};
}

static void replace(TextEdit *edit, const char *start, const char *end, const char *text)
{
    if (strlen(text) != (size_t)(end - start) || memcmp(text, start, strlen(text)) != 0)
        edit_replace(edit, start, end, text);
}

static const char *finish(TextEdit *edit)
{
    if (!edit->changed)
        return edit->rest;
    text_puts(&edit->text, edit->rest);
    return text_string(&edit->text);
}

static const char *spelt(Arena *arena, const char *first, const char *second, const char *third)
{
    return arena_printf(arena, "%s%s%s%s%s", first, *first && *second ? " " : "", second,
                        *third ? " " : "", third);
}

static void replace_passed(TextEdit *edit, const Passed *passed, const char *attributes,
                           const char *value)
{
    replace(edit, passed->start, passed->end,
            spelt(edit->text.arena, passed->type, attributes, value));
}

static void replace_result(TextEdit *edit, const Prototype *prototype, const char *attributes,
                           const char *type)
{
    Arena *arena = edit->text.arena;
    replace(edit, prototype->result.start, prototype->result.end,
            arena_printf(arena, "%s ", spelt(arena, attributes, type, "")));
}

/* Without its result, a function cannot say that it returns an argument. */
static const char *own_attributes(Arena *arena, const Interface *interface, const Passed *parameter)
{
    return interface->lost_result ? without_words(arena, parameter->attributes, "returned")
                                  : parameter->attributes;
}

typedef enum Form { FORM_DEFINITION, FORM_DECLARATION, FORM_CALL } Form;

static void restore(TextEdit *edit, const Interface *interface, const Prototype *later, Form form)
{
    Arena *arena = edit->text.arena;
    const Prototype *earlier = &interface->headers[BEFORE];
    if (interface->lost_result && form == FORM_CALL)
        edit_replace(edit, later->line, later->line,
                     arena_printf(arena, "  %%\"lost %zu\" =", edit->text.length));
    if (interface->lost_result)
        replace_result(edit, later, "", earlier->result.type);
    Text list = {.arena = arena};
    for (uint32_t i = 0; interface->lost_parameters && i < earlier->list.count; i++) {
        const Passed *lost = &earlier->list.items[i];
        int32_t place = interface->parameters[i].place;
        text_puts(&list, i ? ", " : "");
        if (place >= 0)
            text_append(&list, later->list.items[place].start,
                        (size_t)(later->list.items[place].end - later->list.items[place].start));
        else
            text_puts(
                &list,
                spelt(arena, lost->type,
                      form == FORM_DEFINITION ? own_attributes(arena, interface, lost) : "",
                      form == FORM_CALL ? "poison" : arena_printf(arena, "%%\"lost.%u\"", i)));
    }
    if (interface->lost_parameters)
        replace(edit, later->list_start, later->list_end, text_string(&list));
}

/* Other callees than functions of the module have no interface. */
typedef struct LinkedCall {
    const Interface *callee; /* NULL once there are no more */
    Prototype call;
} LinkedCall;

static LinkedCall next_call(Linking *linking, Moment moment, const char *text, Lexer *rest)
{
    const char *start;
    for (const Entity *named;
         (named = next_mention(linking->arena, linking->dumps[moment], rest, &start));) {
        const Interface *callee =
            named->body && *rest->at == '(' ? interface_of(linking, named->name) : NULL;
        if (callee)
            return (LinkedCall){callee, read_prototype(linking->arena, text, rest->at)};
    }
    return (LinkedCall){0};
}

static Lexer body_of(const char *definition)
{
    return string_lexer(strchrnul(definition, '\n'));
}

static const char *with_returns(Linking *linking, const char *text, const char *type,
                                const char *value)
{
    TextEdit edit = begin(linking, text);
    const char *end = strchr(text, '\0');
    for (Passed result = {.end = text};
         (result = next_return(linking->arena, result.end, end)).start;)
        replace(&edit, result.start, result.end, spelt(linking->arena, type, "", value));
    return finish(&edit);
}

static const char *later_definition(Linking *linking, const Interface *own, const char *text)
{
    TextEdit edit = begin(linking, text);
    Prototype header = read_header(linking->arena, text);
    if (own)
        restore(&edit, own, &header, FORM_DEFINITION);
    Lexer rest = body_of(text);
    for (LinkedCall next; (next = next_call(linking, AFTER, text, &rest)).callee;)
        restore(&edit, next.callee, &next.call, FORM_CALL);
    text = finish(&edit);
    return own && (own->lost_result || own->returns_poison)
               ? with_returns(linking, text, own->headers[BEFORE].result.type,
                              own->lost_result ? "poison" : own->constant_result)
               : text;
}

/* What the later side of a function does with one of its callees. */
typedef struct CalleeUse {
    Prototype first_call;
    bool uses_result;
} CalleeUse;

static Map find_callee_uses(Linking *linking, const Entity *function)
{
    Arena *arena = linking->arena;
    Map uses = {.arena = arena};
    const NameMap *locals = locals_of(linking, function);
    Lexer rest = {.at = function->body, .end = function->end};
    for (LinkedCall next; (next = next_call(linking, AFTER, function->start, &rest)).callee;) {
        CalleeUse *use = map_get_pointer(&uses, next.callee);
        use = use ? use : arena_copy(arena, &(CalleeUse){.first_call = next.call}, sizeof *use);
        const char *name = result_name(arena, &next.call);
        use->uses_result |= name && occurrences(locals, name) > 1;
        map_put_pointer(&uses, next.callee, use);
    }
    return uses;
}

static void pass_poison(TextEdit *edit, const LinkedCall *earlier, const CalleeUse *use)
{
    for (uint32_t i = 0;
         i < earlier->call.list.count && i < earlier->callee->headers[BEFORE].list.count; i++) {
        LinkedParameter parameter = earlier->callee->parameters[i];
        const Passed *later =
            use && parameter.place >= 0 && (uint32_t)parameter.place < use->first_call.list.count
                ? &use->first_call.list.items[parameter.place]
                : NULL;
        if (parameter.place < 0 ||
            (parameter.is_ignored && later && !strcmp(later->value, "poison") &&
             allows_poison(later->attributes)))
            replace_passed(edit, &earlier->call.list.items[i], later ? later->attributes : "",
                           "poison");
    }
}

static void narrow_header(TextEdit *edit, const Interface *own, const Prototype *header,
                          NameMap *constants)
{
    if (own->lost_result)
        replace_result(edit, header, "", header->result.type);
    for (uint32_t i = 0; i < header->list.count; i++) {
        const Passed *parameter = &header->list.items[i];
        replace_passed(edit, parameter,
                       own->has_new_facts ? own->headers[AFTER].list.items[i].attributes
                                          : own_attributes(edit->text.arena, own, parameter),
                       parameter->value);
        name_put(constants, parameter->value, own->parameters[i].constant);
    }
}

/* A type may have the name of a value. */
static const char *with_constants(Linking *linking, const char *text, const NameMap *constants)
{
    Arena *arena = linking->arena;
    TextEdit edit = begin(linking, text);
    Lexer body = body_of(text);
    for (Token token; (token = lexer_next(&body)).kind != TOKEN_END;) {
        const char *constant =
            token.kind == TOKEN_LOCAL
                ? name_get(constants, arena_strndup(arena, token.start, token_length(token)))
                : NULL;
        if (constant && !token_is_mark(lexer_peek(body), '=') &&
            !outline_find(linking->dumps[BEFORE], token_name(arena, token)))
            edit_replace(&edit, token.start, token.end, constant);
    }
    return finish(&edit);
}

/* A call of another type than its callee's need not give what that returns. */
static bool gives_constant(const LinkedCall *earlier, const CalleeUse *use)
{
    const Prototype *header = &earlier->callee->headers[BEFORE];
    return earlier->callee->constant_result && !(use && use->uses_result) &&
           !has_any_word(earlier->call.lead, "musttail") &&
           (header->is_variadic ? !strncmp(earlier->call.result.type, header->result.type,
                                           strlen(header->result.type)) &&
                                      earlier->call.result.type[strlen(header->result.type)] == ' '
                                : !strcmp(earlier->call.result.type, header->result.type));
}

static const char *earlier_definition(Linking *linking, const Interface *own, const Entity *later,
                                      const char *text)
{
    Arena *arena = linking->arena;
    TextEdit edit = begin(linking, text);
    NameMap constants = name_map(arena);
    Prototype header = read_header(arena, text);
    if (own)
        narrow_header(&edit, own, &header, &constants);
    Map uses = find_callee_uses(linking, later);
    Lexer rest = body_of(text);
    for (LinkedCall next; (next = next_call(linking, BEFORE, text, &rest)).callee;) {
        const CalleeUse *use = map_get_pointer(&uses, next.callee);
        if (!next.callee->answers_for_calls)
            continue;
        pass_poison(&edit, &next, use);
        if (result_name(arena, &next.call) && gives_constant(&next, use))
            name_put(&constants, result_name(arena, &next.call), next.callee->constant_result);
    }
    text = with_constants(linking, finish(&edit), &constants);
    return own && own->lost_result ? with_returns(linking, text, header.result.type, "poison")
                                   : text;
}

static const char *with_name_replaced(Linking *linking, const Entity *function, Moment moment,
                                      const char *text, Lexer rest)
{
    TextEdit edit = begin(linking, text);
    const char *start;
    for (const Entity *named;
         (named = next_mention(linking->arena, linking->dumps[moment], &rest, &start));)
        if (named == function)
            edit_replace(&edit, start, rest.at, "@\"the same function\"");
    return finish(&edit);
}

/* One header cannot both give a claim and ask for it. So a function calls a declaration in place of
 * itself, as its other callers do. It is not used in any other way, as all its calls are known. */
static const char *without_recursion(Linking *linking, const Entity *function, Moment moment,
                                     const char *text)
{
    const char *declared = declaration_of(linking->arena, function);
    const char *restated = restated_declaration(linking, function->name, declared, moment);
    declared = restated ? restated : declared;
    return arena_printf(
        linking->arena, "%s\n\n%s",
        with_name_replaced(linking, function, moment, text, body_of(text)),
        with_name_replaced(linking, function, moment, declared, string_lexer(declared)));
}

const char *restated_definition(Linking *linking, EntityPair function, Moment moment)
{
    const Entity *entity = moment == BEFORE ? function.before : function.after;
    const char *text =
        arena_strndup(linking->arena, entity->start, (size_t)(entity->end - entity->start));
    const Interface *own = interface_of(linking, entity->name);
    const char *restated =
        moment == BEFORE
            ? earlier_definition(linking, own, function.after, text)
            : later_definition(linking, own, without_kept_callee_lists(linking, entity, text));
    if (own && own->is_recursive && binds_callers(own))
        return without_recursion(linking, entity, moment, restated);
    return restated == text ? NULL : restated;
}

/* What the later callee says of its result, its own step has checked. */
static void widen_declaration(TextEdit *edit, const Interface *callee, const Prototype *header)
{
    const Prototype *later = &callee->headers[AFTER];
    replace_result(edit, header, later->result.attributes, header->result.type);
    for (uint32_t i = 0; i < header->list.count; i++) {
        LinkedParameter parameter = callee->parameters[i];
        if (parameter.is_ignored && !allows_poison(header->list.items[i].attributes))
            replace_passed(edit, &header->list.items[i],
                           parameter.place < 0 ? "" : later->list.items[parameter.place].attributes,
                           header->list.items[i].value);
    }
}

const char *restated_declaration(Linking *linking, const char *name, const char *text,
                                 Moment moment)
{
    const Interface *callee = interface_of(linking, name);
    if (!callee)
        return NULL;
    TextEdit edit = begin(linking, text);
    Prototype header = read_header(linking->arena, text);
    if (moment == AFTER)
        restore(&edit, callee, &header, FORM_DECLARATION);
    else if (callee->answers_for_calls)
        widen_declaration(&edit, callee, &header);
    return edit.changed ? finish(&edit) : NULL;
}
