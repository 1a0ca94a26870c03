/* What a load from a constant gives. */
#include "refine/align/memory/place.h"

enum { MOST_ENTRIES = 256 };

/* The member that has the byte, and where that lies in it; or NULL for padding. */
static const Value *member_at(const Value *aggregate, uint64_t *offset)
{
    const Type *type = aggregate->type;
    uint64_t index = 0;
    if (type->kind == TYPE_ARRAY && type->element->alloc_size)
        index = *offset / type->element->alloc_size;
    while (type->kind == TYPE_STRUCT && index + 1 < type->count &&
           type->offsets[index + 1] <= *offset)
        index++;
    if (index >= aggregate->operand_count)
        return NULL;
    *offset -= type->kind == TYPE_STRUCT ? type->offsets[index] : index * type->element->alloc_size;
    return *offset < aggregate->operands[index]->type->store_size ? aggregate->operands[index]
                                                                  : NULL;
}

static const Value *scalar_at(const Value *constant, uint64_t *offset)
{
    while (constant && constant->kind == VALUE_AGGREGATE && constant->type->kind != TYPE_VECTOR)
        constant = member_at(constant, offset);
    return constant;
}

static bool byte_at(const Value *initializer, uint64_t offset, bool big_endian, uint64_t *byte)
{
    const Value *scalar = scalar_at(initializer, &offset);
    *byte = 0;
    if (!scalar || scalar->kind != VALUE_BITS || !is_plain_bits(scalar->type) ||
        scalar->type->bits > 64)
        return scalar && scalar->kind == VALUE_ZERO && scalar->type->kind == TYPE_ARRAY &&
               is_plain_bits(scalar->type->element);
    *byte = (bits_low(scalar->bits) >>
             (8 * (big_endian ? scalar->type->store_size - 1 - offset : offset))) &
            0xff;
    return true;
}

static bool is_whole_scalar(const Type *type)
{
    return type->kind == TYPE_POINTER || (is_plain_bits(type) && type->kind != TYPE_VECTOR);
}

static const Node *entry_at(Graph *graph, const Global *global, uint64_t start, const Type *type,
                            bool big_endian)
{
    uint64_t offset = start, word = 0, byte = 0;
    const Value *scalar = scalar_at(global->initializer, &offset);
    if (scalar && !offset && type->kind == TYPE_POINTER && type_equal(scalar->type, type))
        return node_constant(graph, scalar);
    if (scalar && scalar->kind == VALUE_UNDEF && is_whole_scalar(type) &&
        offset + type->store_size <= scalar->type->store_size)
        return node_constant(graph, &(Value){VALUE_UNDEF, .type = type});
    bool is_pointer = type->kind == TYPE_POINTER && !type->address_space && !graph->null_is_valid;
    if (!(is_plain_bits(type) || is_pointer) || type->lanes > 1 || type->bits > 64)
        return NULL;
    for (uint64_t i = 0; i < type->store_size; i++) {
        if (!byte_at(global->initializer, start + i, big_endian, &byte))
            return NULL;
        word |= byte << (8 * (big_endian ? type->store_size - 1 - i : i));
    }
    if (is_pointer)
        return word ? NULL : node_constant(graph, &(Value){VALUE_ZERO, .type = type});
    return node_cast(graph, OP_BITCAST, node_integer(graph, bits_type(graph, type->bits), word),
                     type);
}

static const Type *vector_type(Graph *graph, const Type *element, uint32_t count)
{
    Type type = {TYPE_VECTOR,
                 arena_printf(graph->arena, "<%u x %s>", count, element->name),
                 .lanes = count,
                 .store_size = count * element->store_size,
                 .alloc_size = count * element->store_size,
                 .count = count,
                 .element = element};
    return arena_copy(graph->arena, &type, sizeof type);
}

/* The entries that a load may read if it is defined, as it then lies in the table. */
typedef struct Entries {
    uint64_t stride;
    uint32_t count; /* 0 if they are not known */
    const Value **values;
} Entries;

static Entries entries_at(Graph *graph, const Place *place, const Type *type, bool big_endian)
{
    const Global *table = place->root->value.global;
    uint32_t bits = place->address->value.type->bits;
    uint64_t factor = place->addends[0].factor;
    uint64_t stride = factor & -factor, first = place->offset & (stride - 1);
    if (bits > 64 || !(stride & word_mask(bits)) || first >= table->size ||
        place->size > table->size - first ||
        (table->size - first - place->size) / stride >= MOST_ENTRIES)
        return (Entries){0};
    uint32_t count = (uint32_t)((table->size - first - place->size) / stride) + 1;
    const Value **values = NEW_ARRAY(graph->arena, const Value *, count);
    for (uint32_t i = 0; i < count; i++) {
        const Node *entry = entry_at(graph, table, first + (i * stride), type, big_endian);
        if (!entry || entry->value.kind == VALUE_UNDEF)
            return (Entries){0};
        values[i] = &entry->value;
    }
    return (Entries){stride, count, values};
}

/* The index picks one of the lanes of a vector. */
static const Node *table_entry(Graph *graph, const Place *place, const Type *type, bool big_endian)
{
    Entries entries = is_word(type) ? entries_at(graph, place, type, big_endian) : (Entries){0};
    if (!entries.count)
        return NULL;
    const Type *number = bits_type(graph, place->address->value.type->bits);
    Addend index = place->addends[0];
    const Node *bytes = node_binary(
        graph, OP_MUL, node_cast(graph, index.is_signed ? OP_SEXT : OP_ZEXT, index.node, number),
        node_integer(graph, number, index.factor));
    bytes = node_binary(graph, OP_ADD, bytes, node_integer(graph, number, place->offset));
    const Node *operands[] = {
        node_constant(graph, &(Value){VALUE_AGGREGATE, vector_type(graph, type, entries.count),
                                      .operand_count = entries.count, .operands = entries.values}),
        node_binary(graph, OP_LSHR, bytes,
                    node_integer(graph, number, __builtin_ctzll(entries.stride)))};
    return node_operation(
        graph, &(Value){.type = type, .opcode = OP_EXTRACTELEMENT, .operand_count = 2}, operands);
}

const Node *constant_at(Graph *graph, const Place *place, const Type *type, bool big_endian)
{
    const Global *global =
        place->root->pointee == POINTEE_GLOBAL ? place->root->value.global : NULL;
    if (!global || !global->initializer || place->count > place->root->is_folded_table)
        return NULL;
    if (place->count)
        return table_entry(graph, place, type, big_endian);
    return place->offset < global->size && place->size <= global->size - place->offset
               ? entry_at(graph, global, place->offset, type, big_endian)
               : NULL;
}

bool holds_no_null(Graph *graph, const Place *place, const Type *type)
{
    if (type->kind != TYPE_POINTER || type->address_space || place->count != 1 ||
        place->root->pointee != POINTEE_GLOBAL || !place->root->value.global->initializer)
        return false;
    Entries entries = entries_at(graph, place, type, false);
    for (uint32_t i = 0; i < entries.count; i++)
        if (!attributes_or_none(entries.values[i]->attributes)->nonnull)
            return false;
    return entries.count && !graph->null_is_valid;
}
