/* Tells that two functions are the same without lowering them.
 *
 * Two texts mean the same if they have the same tokens, under the same target, and if each name
 * in them stands for things that are the same in turn. Only attribute groups and metadata may be
 * numbered differently; metadata nodes have an identity, so their numbers must pair one to one.
 * Of another function only the header counts, since no check looks into a callee. */
#include "read/module/module.h"

typedef struct EntityPair {
    const Entity *a, *b;
} EntityPair;

typedef struct TextComparison {
    Arena arena;
    const Outline *a, *b;
    Map partner_of_a, partner_of_b;
    const Map *same_variables; /* from earlier comparisons of the two modules */
    VEC(EntityPair) pending;
} TextComparison;

static bool same_referents(TextComparison *comparison, Token x, Token y, bool spelt_alike)
{
    const Entity *a = outline_find_token(&comparison->arena, comparison->a, x);
    const Entity *b = outline_find_token(&comparison->arena, comparison->b, y);
    if (!a || !b)
        return !a && !b && spelt_alike;
    if (a->repeated || b->repeated)
        return false;
    if (map_get_pointer(&comparison->partner_of_a, a) == b ||
        map_get_pointer(comparison->same_variables, a) == b)
        return true;
    if (map_get_pointer(&comparison->partner_of_a, a) ||
        map_get_pointer(&comparison->partner_of_b, b))
        return false;
    map_put_pointer(&comparison->partner_of_a, a, b);
    map_put_pointer(&comparison->partner_of_b, b, a);
    VEC_PUSH(&comparison->arena, comparison->pending, (EntityPair){a, b});
    return true;
}

static bool same_token(TextComparison *comparison, Token x, Token y)
{
    bool spelt_alike =
        token_length(x) == token_length(y) && memcmp(x.start, y.start, token_length(x)) == 0;
    bool numbered = x.kind == TOKEN_METADATA || x.kind == TOKEN_GROUP;
    if (x.kind != y.kind || (!spelt_alike && !numbered))
        return false;
    return x.kind < TOKEN_LOCAL || same_referents(comparison, x, y, spelt_alike);
}

static bool have_same_text(TextComparison *comparison, EntityPair pair, bool with_body)
{
    Lexer a = entity_lexer(pair.a), b = entity_lexer(pair.b);
    if (!with_body && pair.a->body && pair.b->body) {
        a.end = pair.a->body;
        b.end = pair.b->body;
    }
    for (;;) {
        Token x = lexer_next_meaningful(&a), y = lexer_next_meaningful(&b);
        if (x.kind == TOKEN_END || y.kind == TOKEN_END)
            return x.kind == y.kind;
        if (x.end == pair.a->after_name && y.end == pair.b->after_name)
            continue;
        /* "! 0" refers to a node in a way that is not followed. */
        if (!same_token(comparison, x, y) ||
            (token_is_mark(x, '!') && lexer_peek(a).kind == TOKEN_WORD))
            return false;
        if (x.kind == TOKEN_METADATA && strncmp(x.start, "!DI", 3) == 0) {
            lexer_skip_group(&a, '(');
            lexer_skip_group(&b, '(');
        }
    }
}

static bool have_same_lengths(LLVMValueRef a, LLVMValueRef b)
{
    LLVMBasicBlockRef x = LLVMGetFirstBasicBlock(a), y = LLVMGetFirstBasicBlock(b);
    for (; x && y; x = LLVMGetNextBasicBlock(x), y = LLVMGetNextBasicBlock(y)) {
        LLVMValueRef u = LLVMGetFirstInstruction(x), v = LLVMGetFirstInstruction(y);
        for (; u && v; u = LLVMGetNextInstruction(u))
            v = LLVMGetNextInstruction(v);
        if (u || v)
            return false;
    }
    return !x && !y;
}

bool module_same_function(Module *a, uint32_t index_a, Module *b, uint32_t index_b)
{
    if (strcmp(LLVMGetDataLayoutStr(a->llvm), LLVMGetDataLayoutStr(b->llvm)) != 0 ||
        strcmp(LLVMGetTarget(a->llvm), LLVMGetTarget(b->llvm)) != 0)
        return false;
    if (module_function_unreadable(a, index_a) || module_function_unreadable(b, index_b) ||
        !have_same_lengths(a->definitions.items[index_a].function,
                           b->definitions.items[index_b].function))
        return false;
    /* Each must name the other, as a new module may have the address of one that was freed. */
    if (a->compared_with != b || b->compared_with != a) {
        a->same_variables = (Map){.arena = &a->arena};
        b->same_variables = (Map){.arena = &b->arena};
        a->compared_with = b;
        b->compared_with = a;
    }
    TextComparison comparison = {
        .a = &a->outline, .b = &b->outline, .same_variables = &a->same_variables};
    comparison.partner_of_a = comparison.partner_of_b = (Map){.arena = &comparison.arena};
    EntityPair functions = {a->definitions.items[index_a].entity,
                            b->definitions.items[index_b].entity};
    bool same = have_same_text(&comparison, functions, true);
    for (uint32_t i = 0; same && i < comparison.pending.count; i++)
        same = have_same_text(&comparison, comparison.pending.items[i], false);
    for (uint32_t i = 0; same && i < comparison.pending.count; i++) {
        EntityPair pair = comparison.pending.items[i];
        if (pair.a->kind == ENTITY_NAMED && *pair.a->name == '@')
            map_put_pointer(&a->same_variables, pair.a, pair.b);
    }
    arena_free(&comparison.arena);
    return same;
}
