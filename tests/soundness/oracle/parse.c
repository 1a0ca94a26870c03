#include "floating.h"
#include "program.h"

#include <ctype.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *rest;
    char token[NAME_SIZE];
    char names[MAX_NAMES][NAME_SIZE];
    int name_count;
    Function *function;
    jmp_buf refusal;
} Parser;

typedef struct {
    const char *word;
    unsigned value;
} Word;

#define WORD(name, spelling) {spelling, name},
static const Word operations[] = {INTEGER_OPERATIONS(WORD) FLOAT_OPERATIONS(WORD)
                                      OTHER_OPERATIONS(WORD)};
static const Word flags[] = {{"nuw", NUW},     {"nsw", NSW},
                             {"exact", EXACT}, {"disjoint", DISJOINT},
                             {"nneg", NNEG},   {"samesign", SAMESIGN},
                             {"nnan", NNAN},   {"ninf", NINF},
                             {"nsz", NSZ},     {"inbounds", INBOUNDS | NUSW},
                             {"nusw", NUSW}};
static const Word classes[] = {{"snan", 1},   {"qnan", 2},    {"nan", 3},    {"ninf", 4},
                               {"nnorm", 8},  {"nsub", 16},   {"nzero", 32}, {"pzero", 64},
                               {"psub", 128}, {"pnorm", 256}, {"pinf", 512}, {"inf", 516},
                               {"norm", 264}, {"sub", 144},   {"zero", 96}};
static const Word relations[] = {{"eq", EQUAL},   {"ne", LESS | GREATER},
                                 {"gt", GREATER}, {"ge", GREATER | EQUAL},
                                 {"lt", LESS},    {"le", LESS | EQUAL}};
static const Word float_predicates[] = {
    {"false", 0}, {"true", 15}, {"ord", LESS | EQUAL | GREATER}, {"uno", UNORDERED}};
static const Word float_types[] = {{"half", 16}, {"float", 32}, {"double", 64}};

static void require(Parser *p, bool condition)
{
    if (!condition)
        longjmp(p->refusal, 1);
}

static bool in_word(char c)
{
    return isalnum((unsigned char)c) || (c && strchr("%@._+-:", c));
}

/* A line's end is a token, as it ends lists of operands. */
static void advance(Parser *p)
{
    p->rest += strspn(p->rest, " ");
    if (*p->rest == ';')
        p->rest += strcspn(p->rest, "\n");
    require(p, *p->rest);
    size_t length = 1;
    while (in_word(*p->rest) && in_word(p->rest[length]))
        length++;
    require(p, length < NAME_SIZE);
    memcpy(p->token, p->rest, length);
    p->token[length] = 0;
    p->rest += length;
}

static bool accept(Parser *p, const char *word)
{
    if (p->token[0] != word[0] || strcmp(p->token, word) != 0)
        return false;
    advance(p);
    return true;
}

static void expect(Parser *p, const char *word)
{
    require(p, accept(p, word));
}

static bool look_up(const Word *table, int count, const char *word, unsigned *value)
{
    for (int i = 0; i < count; i++)
        if (table[i].word[0] == word[0] && strcmp(table[i].word, word) == 0) {
            *value = table[i].value;
            return true;
        }
    return false;
}

static unsigned words_of(Parser *p, const Word *table, int count)
{
    unsigned all = 0, value;
    for (; look_up(table, count, p->token, &value); advance(p))
        all |= value;
    return all;
}

static uint64_t number(Parser *p)
{
    char *end;
    uint64_t value = strtoull(p->token, &end, 10);
    require(p, !*end);
    advance(p);
    return value;
}

/* Takes "%name" or "name:". */
static int local_name(Parser *p)
{
    char *name = p->token + (p->token[0] == '%');
    name[strcspn(name, ":")] = 0;
    int index = 0;
    while (index < p->name_count && strcmp(p->names[index], name) != 0)
        index++;
    require(p, index < MAX_NAMES);
    if (index == p->name_count)
        memcpy(p->names[p->name_count++], name, strlen(name) + 1);
    advance(p);
    return index;
}

static Type type(Parser *p)
{
    if (accept(p, "void"))
        return (Type){VOID, 0, 0};
    if (accept(p, "ptr"))
        return (Type){POINTER, 64, 1};
    if (accept(p, "<")) {
        uint64_t lanes = number(p);
        expect(p, "x");
        Type vector = type(p);
        vector.lanes = (int)lanes;
        require(p, lanes <= MAX_LANES && vector.kind != POINTER);
        expect(p, ">");
        return vector;
    }
    if (accept(p, "{")) {
        Type pair = type(p);
        expect(p, ",");
        pair.lanes += type(p).lanes;
        require(p, pair.lanes <= MAX_LANES);
        expect(p, "}");
        return pair;
    }
    unsigned width;
    bool is_float = look_up(float_types, COUNT(float_types), p->token, &width);
    if (!is_float) {
        require(p, p->token[0] == 'i');
        width = (unsigned)strtoul(p->token + 1, NULL, 10);
    }
    require(p, width >= 1 && width <= 64);
    advance(p);
    return (Type){is_float ? FLOAT : INTEGER, (int)width, 1};
}

static uint64_t float_literal(Parser *p, int width)
{
    uint64_t bits;
    if (strncmp(p->token, "0xH", 3) == 0)
        bits = strtoull(p->token + 3, NULL, 16);
    else if (strncmp(p->token, "0x", 2) == 0)
        bits = float_from_literal(strtoull(p->token, NULL, 16), width);
    else
        bits = float_from_double(strtod(p->token, NULL), width);
    advance(p);
    return bits;
}

static void constant_lane(Parser *p, Operand *operand, int index)
{
    Lane *lane = &operand->constant.lane[index];
    if (accept(p, "poison"))
        lane->poison = true;
    else if (accept(p, "undef"))
        operand->undef_lanes |= 1U << index;
    else if (accept(p, "true"))
        lane->bits = 1;
    else if (accept(p, "false") || accept(p, "null") || accept(p, "zeroinitializer"))
        lane->bits = 0;
    else if (accept(p, "@g"))
        *lane = (Lane){address_of(GLOBAL_G), false, GLOBAL_G};
    else if (accept(p, "@h"))
        *lane = (Lane){address_of(GLOBAL_H), false, GLOBAL_H};
    else if (operand->type.kind == FLOAT)
        lane->bits = float_literal(p, operand->type.width);
    else
        lane->bits = number(p) & all_ones(operand->type.width);
}

static Operand value(Parser *p, Type of)
{
    Operand operand = {.type = of, .name = CONSTANT};
    if (p->token[0] == '%') {
        operand.name = local_name(p);
    } else if (accept(p, "<")) {
        for (int i = 0; i < of.lanes; i++) {
            type(p);
            constant_lane(p, &operand, i);
            expect(p, i + 1 < of.lanes ? "," : ">");
        }
    } else {
        bool splat = accept(p, "splat");
        if (splat) {
            expect(p, "(");
            type(p);
        }
        constant_lane(p, &operand, 0);
        if (splat)
            expect(p, ")");
        for (int i = 1; i < of.lanes; i++)
            operand.constant.lane[i] = operand.constant.lane[0];
        operand.undef_lanes *= (1U << of.lanes) - 1;
    }
    return operand;
}

static Attributes attributes(Parser *p)
{
    Attributes all = {0};
    for (;;) {
        if (accept(p, "noundef")) {
            all.noundef = true;
        } else if (accept(p, "nonnull")) {
            all.nonnull = true;
        } else if (accept(p, "align")) {
            all.align = number(p);
        } else if (accept(p, "dereferenceable")) {
            expect(p, "(");
            all.dereferenceable = number(p);
            expect(p, ")");
        } else if (accept(p, "nofpclass")) {
            expect(p, "(");
            all.excluded_classes = words_of(p, classes, COUNT(classes));
            expect(p, ")");
        } else if (accept(p, "range")) {
            expect(p, "(");
            Type of = type(p);
            all.has_range = true;
            all.low = value(p, of).constant.lane[0].bits;
            expect(p, ",");
            all.high = value(p, of).constant.lane[0].bits;
            expect(p, ")");
        } else {
            return all;
        }
    }
}

static Operand typed_value(Parser *p)
{
    Type of = type(p);
    Attributes promised = attributes(p);
    Operand operand = value(p, of);
    operand.attributes = promised;
    return operand;
}

static void add(Parser *p, Instruction *in, Operand operand)
{
    require(p, in->count < MAX_OPERANDS);
    in->operand[in->count++] = operand;
}

static int label(Parser *p)
{
    expect(p, "label");
    return local_name(p);
}

static unsigned predicate(Parser *p, bool is_float)
{
    unsigned holds;
    char first = p->token[0];
    if (!look_up(float_predicates, COUNT(float_predicates), p->token, &holds) &&
        !look_up(relations, COUNT(relations), p->token, &holds)) {
        require(p, look_up(relations, COUNT(relations), p->token + 1, &holds));
        holds |= first == 's' ? SIGNED : first == 'u' && is_float ? UNORDERED : 0;
    }
    advance(p);
    return holds;
}

/* The operation that `name` starts with; what follows it are the types of an overload. */
static Operation intrinsic(Parser *p, char *name)
{
    unsigned operation;
    while (!look_up(operations, COUNT(operations), name, &operation)) {
        char *dot = strrchr(name, '.');
        require(p, dot);
        *dot = 0;
    }
    return operation;
}

/* A callee's name says what it is: pairs.py gives each name its attributes. */
static void callee(Parser *p, Instruction *in)
{
    char *name = p->token;
    if (strncmp(name, "@llvm.vector.reduce.", 20) == 0) {
        in->operation = REDUCE;
        in->inner = intrinsic(p, name + 20);
        require(p, in->type.kind == INTEGER);
    } else if (strstr(name, ".with.overflow.")) {
        in->operation = WITH_OVERFLOW;
        in->flags = name[6] == 's' ? NSW : NUW;
        in->inner = intrinsic(p, name + 7);
    } else if (strncmp(name, "@llvm.", 6) == 0) {
        in->operation = intrinsic(p, name + 6);
        require(p, in->operation != TRUNC && !strstr(name + strlen(name) + 1, "sat."));
    } else {
        in->operation = strncmp(name, "@pure.", 6) == 0    ? PURE_CALL
                        : strncmp(name, "@read.", 6) == 0  ? READING_CALL
                        : strncmp(name, "@write.", 7) == 0 ? WRITING_CALL
                                                           : CALL;
        for (; *name; name++)
            in->number = mix(in->number, (unsigned char)*name);
    }
    advance(p);
}

static void call(Parser *p, Instruction *in)
{
    in->attributes = attributes(p);
    in->type = type(p);
    callee(p, in);
    expect(p, "(");
    while (!accept(p, ")")) {
        add(p, in, typed_value(p));
        accept(p, ",");
    }
}

static void control(Parser *p, Instruction *in)
{
    if (in->operation == BR && strcmp(p->token, "label") == 0) {
        in->label[0] = label(p);
        return;
    }
    add(p, in, typed_value(p));
    expect(p, ",");
    in->label[0] = label(p);
    if (in->operation == BR) {
        expect(p, ",");
        in->label[1] = label(p);
        return;
    }
    expect(p, "[");
    for (accept(p, "\n"); !accept(p, "]"); accept(p, "\n")) {
        add(p, in, typed_value(p));
        expect(p, ",");
        in->label[in->count - 1] = label(p);
    }
}

static void phi(Parser *p, Instruction *in)
{
    in->type = type(p);
    do {
        expect(p, "[");
        add(p, in, value(p, in->type));
        expect(p, ",");
        in->label[in->count - 1] = local_name(p);
        expect(p, "]");
    } while (accept(p, ","));
}

/* Operands with a type each, then an alignment, a field or a type to cast to. */
static void operand_list(Parser *p, Instruction *in)
{
    do {
        if (accept(p, "align") || isdigit((unsigned char)p->token[0]))
            in->number = number(p);
        else
            add(p, in, typed_value(p));
    } while (accept(p, ","));
    if (accept(p, "to"))
        in->type = type(p);
}

static void operands(Parser *p, Instruction *in)
{
    Operation operation = in->operation;
    if (operation == ICMP || operation == FCMP)
        in->predicate = predicate(p, operation == FCMP);
    if (operation <= ICMP || (operation >= FADD && operation <= FCMP)) {
        in->type = type(p);
        do
            add(p, in, value(p, in->type));
        while (accept(p, ","));
        if (operation == ICMP || operation == FCMP)
            in->type = (Type){INTEGER, 1, in->type.lanes};
        return;
    }
    if (operation == GEP || operation == ALLOCA || operation == LOAD) {
        in->type = in->allocated = type(p);
        expect(p, ",");
    }
    operand_list(p, in);
    Type first = in->operand[0].type;
    if (operation == GEP || operation == ALLOCA) {
        require(p, in->count == (operation == GEP ? 2 : 0));
        in->type = (Type){POINTER, 64, 1};
    } else if (operation == SELECT) {
        in->type = in->operand[1].type;
    } else if (operation == FREEZE || operation == INSERT) {
        in->type = first;
    } else if (operation == EXTRACT || operation == SHUFFLE) {
        in->type =
            (Type){first.kind, first.width, operation == EXTRACT ? 1 : in->operand[2].type.lanes};
    } else if (operation == FIELD) {
        in->type = (Type){INTEGER, in->number ? 1 : first.width, first.lanes / 2};
    }
}

static void instruction(Parser *p)
{
    require(p, p->function->count < MAX_INSTRUCTIONS);
    Instruction *in = &p->function->instruction[p->function->count++];
    *in = (Instruction){.name = CONSTANT};
    if (p->token[0] == '%') {
        in->name = local_name(p);
        expect(p, "=");
    }
    accept(p, "tail");
    unsigned operation;
    require(p, look_up(operations, COUNT(operations), p->token, &operation));
    advance(p);
    in->operation = operation;
    in->flags = words_of(p, flags, COUNT(flags));
    if (operation == CALL)
        call(p, in);
    else if (operation == BR || operation == SWITCH)
        control(p, in);
    else if (operation == PHI)
        phi(p, in);
    else if (operation != UNREACHABLE && !accept(p, "void"))
        operands(p, in);
    expect(p, "\n");
    for (int i = 0; i < in->count; i++)
        p->function->uses_memory |= in->operand[i].type.kind == POINTER;
    for (Instruction *earlier = p->function->instruction; earlier < in; earlier++)
        if (in->operation == LIFETIME_START && earlier->name == in->operand[0].name)
            earlier->flags |= STARTS_DEAD;
}

static void definition(Parser *p)
{
    Function *function = p->function;
    advance(p);
    expect(p, "define");
    function->returned = attributes(p);
    type(p);
    advance(p);
    expect(p, "(");
    while (!accept(p, ")")) {
        require(p, function->parameters < MAX_OPERANDS);
        function->parameter[function->parameters++] = typed_value(p);
        accept(p, ",");
    }
    expect(p, "{");
    while (p->token[0] != '}') {
        if (strchr(p->token, ':')) {
            int block = local_name(p);
            function->block_start[block] = function->count;
            if (function->count == 0)
                function->entry = block;
        } else if (!accept(p, "\n")) {
            instruction(p);
        }
    }
}

bool parse_function(const char *text, Function *function)
{
    static Parser parser;
    parser.rest = text;
    parser.function = function;
    parser.name_count = function->parameters = function->count = 0;
    function->entry = CONSTANT;
    function->uses_memory = false;
    if (setjmp(parser.refusal))
        return false;
    definition(&parser);
    return true;
}
