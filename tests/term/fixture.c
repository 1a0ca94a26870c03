#include "fixture.h"

#include "term/enumeration.h"

#include <stdlib.h>

const Format tiny_format = {3, 2}, half_format = {5, 10}, bfloat_format = {8, 7},
             float_format = {8, 23}, double_format = {11, 52}, quad_format = {15, 112};

void twins_init(Twins *twins)
{
    *twins = (Twins){0};
    twins->plain = terms_new(&twins->arena, false);
    twins->rewriting = terms_new(&twins->arena, true);
    twins->to_plain = twins->to_rewriting = twins->names = (Map){.arena = &twins->arena};
}

Term twins_variable(Twins *twins, uint32_t width, Flavor flavor, const char *name)
{
    Term plain = term_variable(twins->plain, width, ROLE_INPUT, flavor, name);
    Term rewritten = term_variable(twins->rewriting, width, ROLE_INPUT, flavor, name);
    map_put(&twins->to_plain, rewritten, plain);
    map_put(&twins->to_rewriting, plain, rewritten);
    return plain;
}

typedef struct Copy {
    Terms *from, *to;
    Map *copies;
} Copy;

static bool copied(void *context, Term term)
{
    return map_get(((Copy *)context)->copies, term);
}

static void copy_node(void *context, Term term)
{
    Copy *copy = context;
    Node node = term_node(copy->from, term);
    for (unsigned i = 0; i < node.arity; i++)
        node.operands[i] = map_get(copy->copies, node.operands[i]);
    map_put(copy->copies, term,
            node.arity ? term_make(copy->to, node)
                       : term_constant(copy->to, term_bits(copy->from, term)));
}

static Term copy_term(Copy copy, Term term)
{
    term_traverse(copy.from, term, copied, copy_node, &copy);
    return map_get(copy.copies, term);
}

Term twins_rewritten(Twins *twins, Term plain)
{
    return copy_term((Copy){twins->plain, twins->rewriting, &twins->to_rewriting}, plain);
}

Term twins_plain(Twins *twins, Term rewritten)
{
    return copy_term((Copy){twins->rewriting, twins->plain, &twins->to_plain}, rewritten);
}

bool never_holds(Terms *t, Term condition)
{
    Enumeration *enumeration = enumeration_new(t, condition, 32);
    ck_assert_ptr_nonnull(enumeration);
    Model *model = NULL;
    return enumeration_run(enumeration, deadline_in(1e6), &model) == ENUMERATED_NONE;
}

static Format format_of(uint32_t width)
{
    const Format formats[] = {half_format, float_format, double_format, quad_format};
    for (unsigned i = 0; i < COUNT_OF(formats); i++)
        if (format_width(formats[i]) == width)
            return formats[i];
    return tiny_format;
}

Term operate(Terms *t, NodeKind kind, const Term *x, uint32_t width, uint32_t option)
{
    Format format = format_of(term_width(t, x[0]));
    Node node = {
        .kind = kind, .width = term_width(t, x[kind == NODE_ITE]), .operands = {x[0], x[1], x[2]}};
    switch (kind) {
    case NODE_EXTRACT:
        return term_extract(t, x[0], option, width);
    case NODE_CONCAT:
        return term_concat(t, x[0], x[1]);
    case NODE_SEXT:
        return term_sext(t, x[0], width);
    case NODE_FLOAT_ROUND:
        return float_round(t, format, x[0], option);
    case NODE_FLOAT_CONVERT:
        return float_convert(t, format, format_of(width), x[0]);
    case NODE_FLOAT_FROM_INTEGER:
        return float_from_integer(t, format_of(width), x[0], option);
    case NODE_FLOAT_TO_INTEGER:
        return float_to_integer(t, format, x[0], width, option);
    case NODE_EQ:
    case NODE_ULT:
    case NODE_SLT:
    case NODE_UMUL_OVERFLOWS:
    case NODE_SMUL_OVERFLOWS:
        node.width = 1;
        break;
    default:
        break;
    }
    if (node_is_float(kind))
        node.format = format;
    return term_make(t, node);
}

static uint32_t read_number(char **at, char prefix, uint32_t otherwise)
{
    return **at == prefix ? strtoul(*at + 1, at, 10) : otherwise;
}

static Term named_operation(Terms *t, const char *name, const Term *x, uint32_t width,
                            uint32_t option)
{
    for (NodeKind kind = NODE_NOT; kind <= NODE_FLOAT_TO_INTEGER; kind++)
        if (strcmp(name, node_name(kind)) == 0)
            return operate(t, kind, x, width, option);
    if (strcmp(name, "zext") == 0)
        return term_zext(t, x[0], width);
    if (strcmp(name, "negate") == 0)
        return float_negate(t, x[0]);
    if (strcmp(name, "absolute") == 0)
        return float_with_sign(t, x[0], TERM_FALSE);
    if (strcmp(name, "is_nan") == 0)
        return float_is_nan(t, format_of(term_width(t, x[0])), x[0]);
    ck_assert_str_eq(name, "neg");
    return term_neg(t, x[0]);
}

static Term parse(Twins *twins, uint32_t usual_width, char **at)
{
    *at += strspn(*at, " ");
    bool list = **at == '(';
    size_t length = strcspn(*at += list, " :@)");
    const char *name = arena_strndup(&twins->arena, *at, length);
    *at += length;
    uint32_t width = read_number(at, ':', !list && strchr("cde", *name) ? 1 : usual_width);
    if (list) {
        uint32_t option = read_number(at, '@', 0);
        Term operands[3] = {0};
        for (unsigned i = 0; **at != ')'; i++)
            operands[i] = parse(twins, usual_width, at);
        ++*at;
        return named_operation(twins->plain, name, operands, width, option);
    }
    if (*name < 'a')
        return term_signed(twins->plain, width, strtoll(name, NULL, 0));
    uint64_t key = hash_mix(hash_bytes(name, length), width);
    if (!map_get(&twins->names, key))
        map_put(&twins->names, key, twins_variable(twins, width, FLAVOR_INTEGER, name));
    return map_get(&twins->names, key);
}

Term twins_parse(Twins *twins, uint32_t width, const char *text)
{
    char *at = arena_strdup(&twins->arena, text);
    Term term = parse(twins, width, &at);
    ck_assert_str_eq(at, "");
    return term;
}

static uint32_t draw(Generator *g, uint32_t limit)
{
    g->seed = hash_mix(g->seed, limit);
    return g->seed % limit;
}

Generator generator_new(Twins *twins, uint64_t seed, uint32_t width, bool floats)
{
    Generator g = {.twins = twins, .seed = seed, .width = width, .floats = floats};
    for (unsigned i = 0; i < 3; i++)
        VEC_PUSH(&twins->arena, g.words,
                 twins_variable(twins, width, floats ? FLAVOR_FLOAT : FLAVOR_INTEGER, "x"));
    for (unsigned i = 0; i < 2; i++)
        VEC_PUSH(&twins->arena, g.conditions, twins_variable(twins, 1, FLAVOR_INTEGER, "c"));
    return g;
}

static Term draw_from(Generator *g, const TermList *list)
{
    unsigned choice = draw(g, 4);
    uint32_t near = draw(g, list->count < 3 ? list->count : 3);
    return list->items[choice == 0   ? draw(g, list->count)
                       : choice == 1 ? near
                                     : list->count - 1 - near];
}

static Term draw_constant(Generator *g)
{
    Terms *t = g->twins->plain;
    Term small = term_signed(t, g->width, (int)draw(g, 9) - 4);
    if (g->floats && draw(g, 4)) {
        Format format = format_of(g->width);
        Term number = float_from_integer(t, format, small, true);
        if (draw(g, 3) == 0)
            number = float_div(
                t, format,
                float_from_integer(t, format, draw(g, 3) ? TERM_TRUE : TERM_FALSE, false), number);
        return draw(g, 2) ? number : float_negate(t, number);
    }
    Term power = term_power(t, g->width, draw(g, 2) ? g->width - 1 : draw(g, g->width));
    switch (draw(g, 8)) {
    case 0:
        return power;
    case 1:
        return term_neg(t, power);
    case 2:
        return term_add(t, power, term_signed(t, g->width, draw(g, 2) ? -1 : 1));
    case 3:
        return term_unsigned(t, g->width, draw(g, g->width + 1));
    case 4:
        return term_signed(t, g->width, (int64_t)g->seed);
    default:
        return small;
    }
}

static Term draw_word(Generator *g)
{
    return draw(g, 3) ? draw_from(g, &g->words) : draw_constant(g);
}

static Term generate_slice(Generator *g, Term a, Term b, Term c)
{
    Terms *t = g->twins->plain;
    uint32_t width = g->width, cut = draw(g, 2) ? (width + 1) / 2 : 1 + draw(g, width);
    Term part = term_extract(t, a, draw(g, 2) * draw(g, width - cut + 1), cut);
    unsigned choice = draw(g, 5);
    if (choice == 0)
        return term_extract(t, a, draw(g, 2) ? width - 1 : draw(g, width), 1);
    if (choice == 1 && cut < width)
        return term_concat(t, term_extract(t, b, cut * draw(g, 2), width - cut), part);
    return (draw(g, 2) ? term_zext : term_sext)(t, choice == 2 ? c : part, width);
}

static Term generate_float(Generator *g, Term a, Term b)
{
    Terms *t = g->twins->plain;
    Format format = format_of(g->width), other = format_of(8U << draw(g, 5));
    uint32_t bits = 1 + draw(g, 2 * g->width);
    NodeKind kind = NODE_FLOAT_ADD + draw(g, NODE_FLOAT_SCALE - NODE_FLOAT_ADD + 1);
    Term x[3] = {a, kind == NODE_FLOAT_SQRT ? 0 : b, kind == NODE_FLOAT_FMA ? draw_word(g) : 0};
    bool is_signed = draw(g, 2);
    switch (draw(g, 20)) {
    case 0:
    case 1:
        return float_negate(t, a);
    case 2:
        return float_with_sign(t, a, is_signed ? TERM_FALSE : term_sign(t, b));
    case 3:
        return float_is_nan(t, format, a);
    case 4:
        return float_is_class(t, format, a, draw(g, 1024));
    case 5:
        return is_signed ? float_less(t, format, a, b) : float_equal(t, format, a, b);
    case 6:
        return float_convert(t, other, format, float_convert(t, format, other, a));
    case 7:
        return float_from_integer(t, format, term_sext(t, a, bits), is_signed);
    case 10:
    case 11:
        return float_from_integer(t, format, term_sext(t, a, 1 + draw(g, format.fraction_bits + 3)),
                                  is_signed);
    case 8:
        return term_sext(t, float_to_integer(t, format, a, bits, is_signed), g->width);
    case 9:
        return term_ite(t, float_is_nan(t, format, a),
                        is_signed ? b : term_or(t, b, term_signed(t, g->width, -2)), a);
    default:
        return operate(t, kind, x, 0, draw(g, ROUND_TO_ZERO + 1));
    }
}

/* An operation and another with the same second operand, perhaps compared with the first. */
static Term generate_round_trip(Generator *g, Term a, Term b)
{
    Terms *t = g->twins->plain;
    Term first = draw(g, 2) ? a : draw_constant(g), result = first;
    for (unsigned i = 0; i < 2; i++)
        result = operate(
            t, draw(g, 2) ? NODE_SHL + draw(g, 3) : NODE_ADD + draw(g, NODE_SREM - NODE_ADD + 1),
            (Term[]){result, b, 0}, 0, 0);
    return draw(g, 2) ? result : term_eq(t, result, first);
}

static Term generate_term(Generator *g)
{
    static const NodeKind common[] = {NODE_AND, NODE_OR, NODE_XOR, NODE_ADD, NODE_SUB,
                                      NODE_MUL, NODE_EQ, NODE_ULT, NODE_SLT};
    Terms *t = g->twins->plain;
    Term a = draw(g, 6) ? draw_from(g, &g->words) : draw_constant(g), b = draw_word(g);
    Term c = draw_from(g, &g->conditions), d = draw_from(g, &g->conditions);
    if (g->floats && draw(g, 3))
        return generate_float(g, a, b);
    NodeKind kind = NODE_SHL + draw(g, NODE_TRAILING_ZEROS - NODE_SHL + 1);
    switch (draw(g, 16)) {
    case 0:
        return term_not(t, draw(g, 2) ? a : c);
    case 1:
    case 2:
        return draw(g, 2) ? term_ite(t, c, a, b) : term_ite(t, c, b, draw_word(g));
    case 3:
        return term_ite(t, c, d, draw_from(g, &g->conditions));
    case 4:
    case 5:
        return operate(t, common[draw(g, draw(g, 8) ? 3 : COUNT_OF(common))], (Term[]){c, d, 0}, 0,
                       0);
    case 6:
    case 7:
        return generate_slice(g, a, b, c);
    case 8:
    case 9:
        return operate(t, kind, (Term[]){a, kind < NODE_POPCOUNT ? b : 0, 0}, 0, 0);
    case 11:
        return generate_round_trip(g, a, b);
    case 10:
        return term_ite(t, operate(t, NODE_EQ + draw(g, 3), (Term[]){a, b, 0}, 0, 0), draw_word(g),
                        a);
    default:
        return operate(t, common[draw(g, COUNT_OF(common))], (Term[]){a, b, 0}, 0, 0);
    }
}

Term generate(Generator *generator)
{
    Term term = generate_term(generator);
    TermList *list = term_width(generator->twins->plain, term) == generator->width
                         ? &generator->words
                         : &generator->conditions;
    VEC_PUSH(&generator->twins->arena, *list, term);
    return term;
}
