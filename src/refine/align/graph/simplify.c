/* Normal forms, which spare the solver the commonest rewrites. Each is an equivalence, poison and
 * undef included, since it is applied to both functions. */
#include "refine/align/graph/graph.h"

enum { RELATIONS = HOLDS_IF_EQUAL | HOLDS_IF_GREATER | HOLDS_IF_LESS };

bool opcode_commutes(const Value *operation)
{
    switch (operation->opcode) {
    case OP_ADD:
    case OP_MUL:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_FADD:
    case OP_FMUL:
        return true;
    case OP_SMIN:
    case OP_SMAX:
    case OP_UMIN:
    case OP_UMAX:
        return !operation->operand_attributes;
    case OP_ICMP:
        return operation->predicate == HOLDS_IF_EQUAL;
    default:
        return false;
    }
}

const Node *node_negated(const Node *node)
{
    return node_is(node, OP_XOR) && is_condition(node->value.type) &&
                   node_is_integer(node_operand(node, 1)) && node_word(node_operand(node, 1))
               ? node_operand(node, 0)
               : NULL;
}

const Node *node_binary(Graph *graph, Opcode opcode, const Node *a, const Node *b)
{
    return node_operation(graph,
                          &(Value){.type = a->value.type, .opcode = opcode, .operand_count = 2},
                          (const Node *[]){a, b});
}

const Node *node_cast(Graph *graph, Opcode opcode, const Node *a, const Type *type)
{
    if (type_equal(a->value.type, type))
        return a;
    return node_operation(graph, &(Value){.type = type, .opcode = opcode, .operand_count = 1}, &a);
}

const Node *node_resized(Graph *graph, const Node *integer, const Type *type)
{
    return node_cast(graph, integer->value.type->bits > type->bits ? OP_TRUNC : OP_SEXT, integer,
                     type);
}

const Node *node_repeated(Graph *graph, const Node *byte, const Type *type)
{
    if (type_equal(byte->value.type, type))
        return byte;
    if (!node_is_integer(byte))
        return NULL;
    if (type->kind == TYPE_POINTER && !node_word(byte))
        return node_constant(graph, &(Value){VALUE_ZERO, .type = type});
    if (!is_plain_bits(type) || type->store_size > 8)
        return NULL;
    const Type *bits = bits_type(graph, 8 * (uint32_t)type->store_size);
    return node_cast(graph, OP_BITCAST,
                     node_integer(graph, bits, node_word(byte) * 0x0101010101010101), type);
}

const Node *node_not(Graph *graph, const Node *condition)
{
    return node_binary(graph, OP_XOR, condition, graph->truth[true]);
}

const Node *node_select(Graph *graph, const Node *condition, const Node *yes, const Node *no)
{
    return node_operation(
        graph, &(Value){.type = yes->value.type, .opcode = OP_SELECT, .operand_count = 3},
        (const Node *[]){condition, yes, no});
}

const Node *node_and(Graph *graph, const Node *a, const Node *b)
{
    return node_select(graph, a, b, graph->truth[false]);
}

const Node *node_or(Graph *graph, const Node *a, const Node *b)
{
    return node_select(graph, a, graph->truth[true], b);
}

const Node *node_compare(Graph *graph, uint32_t predicate, const Node *a, const Node *b)
{
    Value like = {.type = graph->truth[0]->value.type,
                  .opcode = OP_ICMP,
                  .predicate = predicate,
                  .operand_count = 2};
    return node_operation(graph, &like, (const Node *[]){a, b});
}

static const Node *commuted(Graph *graph, const Value *like, const Node *const *in)
{
    if (!opcode_commutes(like))
        return node_verbatim(graph, like, in);
    bool swaps = node_is_constant(in[0]) == node_is_constant(in[1]) ? in[0]->id > in[1]->id
                                                                    : node_is_constant(in[0]);
    return node_verbatim(graph, like, (const Node *[]){in[swaps], in[!swaps]});
}

static bool extends_condition(const Node *node)
{
    return (node_is(node, OP_ZEXT) || node_is(node, OP_SEXT)) &&
           is_condition(node->value.operands[0]->type) && !node->value.flags;
}

/* Only "equal" and "less" are left. */
static const Node *comparison(Graph *graph, const Value *like, const Node *const *in)
{
    Value changed = *like;
    uint32_t relations = like->predicate & RELATIONS;
    if (relations & (relations - 1)) {
        changed.predicate ^= RELATIONS;
        return node_not(graph, node_operation(graph, &changed, in));
    }
    if (like->flags && (like->predicate & COMPARES_SIGNED)) {
        changed.predicate ^= COMPARES_SIGNED;
        return comparison(graph, &changed, in);
    }
    if (relations == HOLDS_IF_GREATER) {
        changed.predicate ^= HOLDS_IF_GREATER | HOLDS_IF_LESS;
        return node_verbatim(graph, &changed, (const Node *[]){in[1], in[0]});
    }
    if (relations == HOLDS_IF_EQUAL && !like->flags && extends_condition(in[0]) &&
        node_is_integer(in[1]) && !node_word(in[1]))
        return node_not(graph, node_operand(in[0], 0));
    return commuted(graph, like, in);
}

static const Node *selection(Graph *graph, const Value *like, const Node *const *in)
{
    if (like->flags)
        return node_verbatim(graph, like, in);
    if (node_is_integer(in[0]))
        return in[node_word(in[0]) ? 1 : 2];
    const Node *negated = node_negated(in[0]);
    if (negated)
        return selection(graph, like, (const Node *[]){negated, in[2], in[1]});
    if (in[1] == graph->truth[true] && in[2] == graph->truth[false])
        return in[0];
    if (in[1] == graph->truth[false] && in[2] == graph->truth[true])
        return node_not(graph, in[0]);
    return node_verbatim(graph, like, in);
}

static const Node *stepped(Graph *graph, uint32_t flags, const Node *pointer, const Node *index,
                           uint64_t bytes)
{
    if ((flags & FLAG_NSW) && is_nonnegative(index) && bytes <= INT32_MAX)
        flags |= FLAG_NUW;
    GepStep *step = NEW(graph->arena, GepStep);
    step->bytes = bytes;
    Value like = {.type = pointer->value.type,
                  .opcode = OP_GEP,
                  .flags = flags,
                  .operand_count = 2,
                  .steps = step,
                  .element_type = bits_type(graph, 8)};
    return node_verbatim(graph, &like, (const Node *[]){pointer, index});
}

static bool is_small(uint64_t number)
{
    return number < 1U << 15;
}

/* Two short steps forward stay in bounds just if their sum does. In bounds, such a step does not
 * wrap, so nuw says nothing more. */
static const Node *forward(Graph *graph, uint32_t flags, const Node *pointer, uint64_t bytes)
{
    const Type *index = bits_type(graph, pointer->value.type->index_bits);
    if (!bytes)
        return pointer;
    flags = flags ? FLAGS_GEP : 0;
    if (node_is(pointer, OP_GEP) && pointer->value.flags == flags &&
        pointer->value.operand_count == 2 && pointer->value.steps[0].bytes == 1 &&
        node_is_integer(node_operand(pointer, 1)) &&
        type_equal(pointer->value.operands[1]->type, index) &&
        node_word(node_operand(pointer, 1)) < 1U << 30) {
        bytes += node_word(node_operand(pointer, 1));
        pointer = node_operand(pointer, 0);
    }
    return stepped(graph, flags, pointer, node_integer(graph, index, bytes), 1);
}

const Node *node_offset(Graph *graph, const Node *pointer, uint64_t bytes)
{
    return forward(graph, 0, pointer, bytes);
}

const Node *node_offset_in_bounds(Graph *graph, const Node *pointer, uint64_t bytes)
{
    return forward(graph, FLAGS_GEP, pointer, bytes);
}

const Node *node_advanced(Graph *graph, const Node *pointer, const Node *bytes)
{
    return stepped(graph, 0, pointer, bytes, 1);
}

/* With inbounds or no flags, getelementptr is its steps one after the other. */
static const Node *address(Graph *graph, const Value *like, const Node *const *in)
{
    const Type *type = like->type;
    bool splits = type->kind == TYPE_POINTER && type->index_bits >= 32 &&
                  type->index_bits == type->bits && (!like->flags || (like->flags & FLAG_INBOUNDS));
    for (uint32_t i = 1; splits && i < like->operand_count; i++)
        splits = in[i]->value.type->bits <= type->index_bits &&
                 (like->steps[i - 1].bytes || (node_is_integer(in[i]) && !node_word(in[i])));
    if (!splits)
        return node_verbatim(graph, like, in);
    const Node *pointer = in[0];
    for (uint32_t i = 1; i < like->operand_count; i++) {
        GepStep step = like->steps[i - 1];
        const Node *index =
            step.is_field ? node_integer(graph, bits_type(graph, type->index_bits), step.bytes)
                          : node_cast(graph, OP_SEXT, in[i], bits_type(graph, type->index_bits));
        uint64_t scale = step.is_field ? 1 : step.bytes;
        if (node_is_integer(index) && !node_word(index))
            continue;
        pointer = node_is_integer(index) && is_small(node_word(index)) && is_small(scale)
                      ? forward(graph, like->flags, pointer, node_word(index) * scale)
                      : stepped(graph, like->flags, pointer, index, scale);
    }
    return pointer;
}

/* Two short steps in one direction wrap just if their sum does. NULL if it is no such pair. */
static const Node *in_one_step(Graph *graph, const Value *like, const Node *inner, const Node *step)
{
    if (!node_is_integer(step) || !node_is(inner, OP_ADD) || like->type->bits < 32 ||
        !node_is_integer(node_operand(inner, 1)))
        return NULL;
    int64_t first = signed_word(node_word(node_operand(inner, 1)), like->type->bits),
            second = signed_word(node_word(step), like->type->bits);
    Value both = *like;
    both.text = NULL;
    bool rises = first > 0 && second > 0 && is_small(first) && is_small(second);
    bool falls =
        first < 0 && second < 0 && is_small(-(uint64_t)first) && is_small(-(uint64_t)second);
    if ((inner->value.flags & ~like->flags) ||
        (both.flags & ~(inner->value.flags | inner->needless_flags)) ||
        !(rises || (falls && !(both.flags & FLAG_NUW))))
        return NULL;
    return node_operation(
        graph, &both,
        (const Node *[]){node_operand(inner, 0), node_integer(graph, like->type, first + second)});
}

static const Node *extracted(Graph *graph, const Value *like, const Node *whole)
{
    while (like->index_count == 1 && node_is(whole, OP_INSERTVALUE) &&
           whole->value.index_count == 1) {
        if (whole->value.indices[0] == like->indices[0])
            return node_operand(whole, 1);
        whole = node_operand(whole, 0);
    }
    return node_verbatim(graph, like, &whole);
}

static const Node *folded(Graph *graph, const Value *like, const Node *const *in)
{
    uint64_t words[2], word = 0;
    if (!is_word(like->type) || !like->operand_count || like->operand_count > COUNT_OF(words))
        return NULL;
    for (uint32_t i = 0; i < like->operand_count; i++) {
        if (!node_is_integer(in[i]))
            return NULL;
        words[i] = node_word(in[i]);
    }
    Value operation = *like;
    operation.operands = (const Value **)in;
    return fold_integers(&operation, words, &word) ? node_integer(graph, like->type, word) : NULL;
}

static Opcode unsigned_opcode(Opcode opcode)
{
    switch (opcode) {
    case OP_SDIV:
        return OP_UDIV;
    case OP_SREM:
        return OP_UREM;
    case OP_ASHR:
        return OP_LSHR;
    case OP_SEXT:
        return OP_ZEXT;
    case OP_SMIN:
        return OP_UMIN;
    case OP_SMAX:
        return OP_UMAX;
    default:
        return opcode;
    }
}

/* The plainest of the operations that are the same on these operands, given their ranges. */
static Value plainest(const Value *like, const Node *const *in)
{
    Node probe = {.value = *like};
    Value *plain = &probe.value;
    if (opcode_info[like->opcode].group != GROUP_INTEGER || !is_word(like->type) ||
        !is_word(in[0]->value.type))
        return *like;
    if (is_nonnegative(in[0]) &&
        (like->operand_count == 1 || like->opcode == OP_ASHR || is_nonnegative(in[1]))) {
        plain->opcode = unsigned_opcode(like->opcode);
        plain->predicate &= ~COMPARES_SIGNED;
    }
    if ((like->opcode == OP_OR || like->opcode == OP_XOR) && !is_condition(like->type) &&
        !(in[0]->confinement.ones & in[1]->confinement.ones)) {
        plain->opcode = OP_ADD;
        plain->flags = 0;
    }
    if (plain->opcode != like->opcode)
        plain->text = NULL;
    plain->kind = VALUE_INSTRUCTION;
    plain->operands = (const Value **)in;
    if (plain->flags)
        confine_node(&probe);
    plain->flags &= ~probe.needless_flags;
    return *plain;
}

static const Node *extended(Graph *graph, Opcode opcode, const Node *narrow, const Type *type)
{
    const Node *plain = node_cast(graph, opcode, narrow, type);
    const Node *wide = node_is(narrow, OP_TRUNC) ? node_widened(graph, plain) : NULL;
    return wide ? wide : plain;
}

/* What does not wrap gives the same in a wider type, and does not wrap there. */
const Node *node_widened(Graph *graph, const Node *extension)
{
    const Type *type = extension->value.type;
    if ((!node_is(extension, OP_ZEXT) && !node_is(extension, OP_SEXT)) || !is_word(type))
        return NULL;
    const Node *narrow = node_operand(extension, 0);
    Opcode opcode = extension->value.opcode;
    if (opcode == OP_ZEXT && node_has_flag(extension, FLAG_NNEG) &&
        !node_has_flag(narrow, FLAG_NUW))
        opcode = OP_SEXT;
    if (!node_is_operation(narrow) ||
        !node_has_flag(narrow, opcode == OP_ZEXT ? FLAG_NUW : FLAG_NSW))
        return NULL;
    if (node_is(narrow, OP_TRUNC))
        return type_equal(narrow->value.operands[0]->type, type) ? node_operand(narrow, 0) : NULL;
    if (!node_is(narrow, OP_ADD) && !node_is(narrow, OP_SUB) && !node_is(narrow, OP_MUL) &&
        !node_is(narrow, OP_SHL))
        return NULL;
    Value like = {.type = type,
                  .opcode = narrow->value.opcode,
                  .flags = opcode == OP_ZEXT ? FLAGS_WRAP : narrow->value.flags | FLAG_NSW,
                  .operand_count = 2};
    return node_operation(
        graph, &like,
        (const Node *[]){extended(graph, opcode, node_operand(narrow, 0), type),
                         extended(graph, node_is(narrow, OP_SHL) ? OP_ZEXT : opcode,
                                  node_operand(narrow, 1), type)});
}

const Node *node_within(Graph *graph, const Value *operation, const Node *const *bounded)
{
    Value plain = plainest(operation, bounded);
    if (operation->opcode == OP_GEP && (plain.flags & FLAG_NSW) && plain.operand_count == 2 &&
        is_nonnegative(bounded[1]) && plain.steps[0].bytes <= INT32_MAX)
        plain.flags |= FLAG_NUW;
    return node_operation(graph, &plain, (const Node *const *)operation->operands);
}

const Node *node_operation(Graph *graph, const Value *operation, const Node *const *operands)
{
    if (operation->attributes || operation->operand_attributes)
        return node_verbatim(graph, operation, operands);
    const Value plain = plainest(operation, operands), *like = &plain;
    const Node *simpler = folded(graph, like, operands);
    if (simpler)
        return simpler;
    switch (like->opcode) {
    case OP_ICMP:
        return is_condition(like->type) ? comparison(graph, like, operands)
                                        : node_verbatim(graph, like, operands);
    case OP_SELECT:
        return selection(graph, like, operands);
    case OP_GEP:
        return address(graph, like, operands);
    case OP_EXTRACTVALUE:
        return extracted(graph, like, operands[0]);
    case OP_EXPECT:
        return operands[0];
    case OP_XOR:
        if (operands[1] == graph->truth[true] && node_negated(operands[0]))
            return node_negated(operands[0]);
        break;
    case OP_MUL:
    case OP_SUB:
        if (node_is_integer(operands[1]) && !is_condition(like->type) &&
            node_word(operands[1]) == (like->opcode == OP_MUL))
            return operands[0];
        break;
    case OP_BITCAST:
        if (operands[0]->value.kind == VALUE_BITS &&
            (like->type->kind == TYPE_INTEGER || like->type->kind == TYPE_FLOAT))
            return node_constant(graph,
                                 &(Value){VALUE_BITS, like->type, .bits = operands[0]->value.bits});
        break;
    case OP_ADD:
        if (node_is_integer(operands[1]) && !node_word(operands[1]))
            return operands[0];
        if (node_is_integer(operands[0]) && !node_word(operands[0]))
            return operands[1];
        simpler = in_one_step(graph, like, operands[0], operands[1]);
        if (simpler)
            return simpler;
        break;
    case OP_ZEXT:
    case OP_SEXT:
        if (node_is(operands[0], OP_ZEXT) && !operands[0]->value.flags)
            return node_cast(graph, OP_ZEXT, node_operand(operands[0], 0), like->type);
        break;
    default:
        break;
    }
    return commuted(graph, like, operands);
}
