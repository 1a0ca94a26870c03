#include "refine/align/graph/graph.h"

#include "ir/same.h"
#include "refine/align/graph/attributes.h"

void graph_init(Graph *graph, Arena *arena)
{
    *graph = (Graph){.arena = arena,
                     .nodes = {.arena = arena},
                     .constants = {.arena = arena},
                     .types = {.arena = arena},
                     .sums = {.arena = arena},
                     .globals = name_map(arena),
                     .renewed_scopes = name_map(arena)};
    for (int i = 0; i < 2; i++)
        graph->truth[i] = node_integer(graph, bits_type(graph, 1), i);
}

const Type *bits_type(Graph *graph, uint32_t bits)
{
    Type *type = (Type *)(uintptr_t)map_get(&graph->types, bits);
    if (!type) {
        type = NEW(graph->arena, Type);
        *type = (Type){TYPE_INTEGER,
                       arena_printf(graph->arena, "i%u", bits),
                       .lanes = 1,
                       .store_size = (bits + 7) / 8,
                       .alloc_size = (bits + 7) / 8,
                       .bits = bits};
        map_put(&graph->types, bits, (uintptr_t)type);
    }
    return type;
}

static Node *add_node(Graph *graph, const Value *value)
{
    Node *node = NEW(graph->arena, Node);
    node->value = *value;
    node->id = ++graph->count;
    confine_node(node);
    sample_node(graph, node);
    return node;
}

Node *node_symbol(Graph *graph, const Type *type, const Attributes *attributes)
{
    Node *node = add_node(graph, &(Value){VALUE_PARAMETER, type, .attributes = attributes});
    node->newest = node->id;
    node->is_fixed = node->is_defined = demands_definition(attributes);
    return node;
}

Node *node_obtained(Graph *graph, const Type *type, const Attributes *attributes, JointPoint point)
{
    Node *node = node_symbol(graph, type, attributes);
    if (type->kind == TYPE_POINTER)
        node->made_at = arena_copy(graph->arena, &point, sizeof point);
    return node;
}

const Node *node_global(Graph *graph, const Global *global)
{
    Node *node = name_get(&graph->globals, global->name);
    if (!node) {
        bool exists = !global->may_be_null && !global->pointer_type->address_space;
        uint64_t size = exists && !global->is_function ? global->size : 0;
        node = node_symbol(graph, global->pointer_type,
                           object_attributes(graph->arena, size, global->align, exists));
        node->value.global = global;
        node->pointee = POINTEE_GLOBAL;
        node->newest = 0;
        name_put(&graph->globals, global->name, node);
    }
    return node;
}

static uint64_t hash_type(const Type *type)
{
    return hash_mix(type->kind, ((uint64_t)type->lanes << 32) + type_scalar(type)->bits);
}

static uint64_t hash_constant(const Value *constant)
{
    uint64_t hash = hash_mix(hash_type(constant->type), constant->kind);
    if (constant->kind == VALUE_BITS)
        return hash_mix(hash, bits_low(constant->bits));
    for (uint32_t i = 0; i < constant->operand_count; i++)
        hash = hash_mix(hash, hash_constant(constant->operands[i]));
    return hash;
}

/* A bit for each kind of value in it. */
static unsigned kinds_in(const Value *constant)
{
    unsigned kinds = 1U << constant->kind;
    for (uint32_t i = 0; i < constant->operand_count; i++)
        kinds |= kinds_in(constant->operands[i]);
    return kinds;
}

static Node *first_alike(const Map *map, uint64_t hash)
{
    return (Node *)(uintptr_t)map_get(map, hash);
}

static void file_node(Map *map, uint64_t hash, Node *node)
{
    node->next_alike = first_alike(map, hash);
    map_put(map, hash, (uintptr_t)node);
}

const Node *node_constant(Graph *graph, const Value *constant)
{
    if (constant->kind == VALUE_GLOBAL)
        return node_global(graph, constant->global);
    if (constant->kind == VALUE_EXPRESSION) {
        const Node **operands = NEW_ARRAY(graph->arena, const Node *, constant->operand_count);
        for (uint32_t i = 0; i < constant->operand_count; i++)
            operands[i] = node_constant(graph, constant->operands[i]);
        return node_operation(graph, constant, operands);
    }
    uint64_t hash = hash_constant(constant);
    for (Node *node = first_alike(&graph->constants, hash); node; node = node->next_alike)
        if (same_constant(&node->value, constant))
            return node;
    Node *node = add_node(graph, constant);
    if (constant->kind == VALUE_BITS)
        node->value.bits.words = arena_copy(graph->arena, constant->bits.words,
                                            bits_words(constant->bits.width) * sizeof(uint64_t));
    unsigned kinds = kinds_in(constant);
    node->is_fixed = !(kinds & (1U << VALUE_UNDEF));
    node->is_defined = node->is_fixed && !(kinds & (1U << VALUE_POISON | 1U << VALUE_EXPRESSION));
    file_node(&graph->constants, hash, node);
    return node;
}

const Node *node_integer(Graph *graph, const Type *type, uint64_t value)
{
    value &= word_mask(type->bits);
    return node_constant(graph, &(Value){VALUE_BITS, type, .bits = {type->bits, &value}});
}

static bool is_safe_divisor(const Node *divisor)
{
    return node_is_integer(divisor) && node_word(divisor) &&
           node_word(divisor) != word_mask(divisor->value.type->bits);
}

static bool may_trap(const Node *node)
{
    const Value *value = &node->value;
    bool traps = demands_definition(value->attributes);
    for (uint32_t i = 0; value->operand_attributes && i < value->operand_count; i++)
        traps |= demands_definition(&value->operand_attributes[i]);
    if (opcode_has(value->opcode, TRAIT_DIVIDES))
        return traps || !is_safe_divisor(node_operand(node, 1));
    return traps || opcode_has(value->opcode, TRAIT_MAY_BE_UB) || value->opcode == OP_ASSUME;
}

static bool makes_no_poison(const Node *node)
{
    const Value *value = &node->value;
    if (value->flags || value->attributes || value->operand_attributes)
        return false;
    switch (value->opcode) {
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM:
        return is_safe_divisor(node_operand(node, 1));
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
        return is_word(value->type) && node_most(node_operand(node, 1), false) < value->type->bits;
    case OP_SMIN:
    case OP_SMAX:
    case OP_UMIN:
    case OP_UMAX:
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_ICMP:
    case OP_FCMP:
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
    case OP_SELECT:
    case OP_GEP:
    case OP_PTRTOINT:
    case OP_BITCAST:
    case OP_EXTRACTVALUE:
        return true;
    default:
        return false;
    }
}

static Value spelt(const Value *like, const Node *const *operands)
{
    Value value = *like;
    value.kind = VALUE_INSTRUCTION;
    value.operands = (const Value **)operands;
    return value;
}

static Node *add_operation(Graph *graph, Value value)
{
    value.operands = arena_copy(graph->arena, value.operands, value.operand_count * sizeof(Node *));
    Node *node = add_node(graph, &value);
    node->is_fixed = true;
    node->is_defined = node->is_total = makes_no_poison(node);
    for (uint32_t i = 0; i < value.operand_count; i++) {
        node->is_fixed &= node_operand(node, i)->is_fixed;
        node->is_defined &= node_operand(node, i)->is_defined;
        if (node_operand(node, i)->newest > node->newest)
            node->newest = node_operand(node, i)->newest;
    }
    if (value.opcode == OP_FREEZE) {
        node->is_fixed = node->is_defined = true;
        node->newest = node->id;
    }
    node->may_trap = may_trap(node);
    return node;
}

const Node *node_unique(Graph *graph, const Value *like, const Node *const *operands)
{
    return add_operation(graph, spelt(like, operands));
}

const Node *node_verbatim(Graph *graph, const Value *like, const Node *const *operands)
{
    Value value = spelt(like, operands);
    uint64_t hash = hash_mix(hash_type(value.type), value.opcode);
    for (uint32_t i = 0; i < value.operand_count; i++)
        hash = hash_mix(hash, operands[i]->id);
    for (Node *node = first_alike(&graph->nodes, hash); node; node = node->next_alike)
        if (same_operation(&node->value, &value) &&
            (!value.operand_count ||
             memcmp(node->value.operands, operands, value.operand_count * sizeof(Node *)) == 0) &&
            promises_no_more(&node->value, &value) && promises_no_more(&value, &node->value))
            return node;
    Node *node = add_operation(graph, value);
    file_node(&graph->nodes, hash, node);
    return node;
}
