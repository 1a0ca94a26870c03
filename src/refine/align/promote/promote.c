/* Copies a function with each slot a variable, and puts the variables into SSA form. */
#include "refine/align/promote/promote.h"

#include "refine/align/graph/attributes.h"
#include "refine/align/promote/slots.h"

enum { MOST_ROUNDS = 5 };

typedef VEC(Value *) Instructions;

typedef struct NewBlock {
    Block block;
    VEC(struct NewBlock *) predecessors;
    Instructions phis, body;
} NewBlock;

typedef struct OpenPhi {
    Value *phi;
    const LocalSlot *slot;
} OpenPhi;

typedef struct Promoter {
    Graph *graph;
    Arena *arena;
    const Function *function;
    const LocalPointer *pointers;
    NewBlock *blocks, *here;
    VEC(const Value *) replacements; /* by id: what a value has become, or NULL */
    Map at_start, at_end;            /* by slot and block */
    VEC(OpenPhi) open;
} Promoter;

static const Type void_type = {TYPE_VOID, .name = "void"};

static const Value *special(Promoter *promoter, ValueKind kind, const Type *type)
{
    return &node_constant(promoter->graph, &(Value){kind, .type = type})->value;
}

static const Value *integer(Promoter *promoter, const Type *type, uint64_t word)
{
    Value constant = {VALUE_BITS, type, .bits = bits_from_u64(promoter->arena, type->bits, word)};
    return arena_copy(promoter->arena, &constant, sizeof constant);
}

static Value *new_value(Promoter *promoter, Value value, const NewBlock *block)
{
    value.kind = VALUE_INSTRUCTION;
    value.id = promoter->replacements.count;
    value.block = &block->block;
    VEC_PUSH(promoter->arena, promoter->replacements, NULL);
    return arena_copy(promoter->arena, &value, sizeof value);
}

static const Value *emit(Promoter *promoter, Value value, const Value *const *operands)
{
    value.operands = arena_copy(promoter->arena, operands, value.operand_count * sizeof(Value *));
    Value *instruction = new_value(promoter, value, promoter->here);
    VEC_PUSH(promoter->arena, promoter->here->body, instruction);
    return instruction;
}

static const Value *cast(Promoter *promoter, Opcode opcode, const Value *value, const Type *type)
{
    return type_equal(value->type, type)
               ? value
               : emit(promoter, (Value){.type = type, .opcode = opcode, .operand_count = 1},
                      &value);
}

static const Value *binary(Promoter *promoter, Opcode opcode, const Value *a, const Value *b)
{
    return emit(promoter, (Value){.type = a->type, .opcode = opcode, .operand_count = 2},
                (const Value *[]){a, b});
}

static uint64_t key_of(const LocalSlot *slot, const NewBlock *block)
{
    return ((uint64_t)slot->number << 32) + block->block.index;
}

static const Value *lookup(const Map *map, const LocalSlot *slot, const NewBlock *block)
{
    return (const Value *)(uintptr_t)map_get(map, key_of(slot, block));
}

/* All blocks that dominate this one have been copied. */
static const Value *read_slot(Promoter *promoter, const LocalSlot *slot, NewBlock *block)
{
    NewBlock *from = block;
    const Value *value = NULL;
    while (!(value = lookup(&promoter->at_end, slot, from)) &&
           !(value = lookup(&promoter->at_start, slot, from)) && from->predecessors.count == 1)
        from = from->predecessors.items[0];
    if (!value && !from->predecessors.count)
        value = special(promoter, VALUE_UNDEF, slot->type);
    if (!value) {
        Value *phi = new_value(promoter, (Value){.type = slot->type, .opcode = OP_PHI}, from);
        VEC_PUSH(promoter->arena, from->phis, phi);
        VEC_PUSH(promoter->arena, promoter->open, (OpenPhi){phi, slot});
        map_put(&promoter->at_start, key_of(slot, from), (uintptr_t)(value = phi));
    }
    if (from != block)
        map_put(&promoter->at_start, key_of(slot, block), (uintptr_t)value);
    return value;
}

static void write_slot(Promoter *promoter, const LocalSlot *slot, const Value *value)
{
    map_put(&promoter->at_end, key_of(slot, promoter->here), (uintptr_t)value);
}

static void set_lifetime(Promoter *promoter, const Promotable *local, bool is_alive)
{
    for (uint32_t i = 0; i < local->slots.count; i++)
        write_slot(
            promoter, &local->slots.items[i],
            special(promoter, is_alive ? VALUE_UNDEF : VALUE_POISON, local->slots.items[i].type));
    write_slot(promoter, &local->alive, &promoter->graph->truth[is_alive]->value);
}

static void require_alive(Promoter *promoter, const Promotable *local)
{
    const Value *alive = read_slot(promoter, &local->alive, promoter->here);
    emit(promoter, (Value){.type = &void_type, .opcode = OP_ASSUME, .operand_count = 1}, &alive);
}

/* How many bits of a value of `size` bytes at `start` are below those of the part. */
static uint64_t bits_below(const Promoter *promoter, uint64_t start, uint64_t size, uint64_t part,
                           uint64_t part_size)
{
    return 8 * (promoter->function->big_endian ? start + size - part - part_size : part - start);
}

static const Type *bytes_type(Promoter *promoter, uint64_t size)
{
    return bits_type(promoter->graph, 8 * (uint32_t)size);
}

static const Value *shifted(Promoter *promoter, Opcode opcode, const Value *value, uint64_t amount)
{
    return amount ? binary(promoter, opcode, value, integer(promoter, value->type, amount)) : value;
}

#define FOR_EACH_SLOT(pointer, length, slot)                                       \
    for (const LocalSlot *slot = (pointer)->local->slots.items,                    \
                         *end_ = (slot) + (pointer)->local->slots.count;           \
         (slot) < end_ && (slot)->offset < (pointer)->offset + (length); (slot)++) \
        if ((slot)->offset + (slot)->size > (pointer)->offset)

static const Value *promote_load(Promoter *promoter, const LocalPointer *pointer, const Type *type)
{
    const Value *whole = NULL;
    uint64_t start = pointer->offset, size = type->store_size;
    FOR_EACH_SLOT(pointer, size, slot)
    {
        const Value *part = read_slot(promoter, slot, promoter->here);
        if (slot->offset == start && slot->size == size)
            return cast(promoter, OP_BITCAST, part, type);
        uint64_t from = slot->offset > start ? slot->offset : start;
        uint64_t to =
            slot->offset + slot->size < start + size ? slot->offset + slot->size : start + size;
        part = cast(promoter, OP_BITCAST, part, bytes_type(promoter, slot->size));
        part = shifted(promoter, OP_LSHR, part,
                       bits_below(promoter, slot->offset, slot->size, from, to - from));
        part = cast(promoter, OP_TRUNC, part, bytes_type(promoter, to - from));
        part = cast(promoter, OP_ZEXT, part, bytes_type(promoter, size));
        part = shifted(promoter, OP_SHL, part, bits_below(promoter, start, size, from, to - from));
        whole = whole ? binary(promoter, OP_OR, whole, part) : part;
    }
    return whole ? cast(promoter, OP_BITCAST, whole, type) : NULL;
}

static const Value *promote_members(Promoter *promoter, const LocalPointer *pointer,
                                    const Type *type)
{
    const Value *whole = special(promoter, VALUE_POISON, type);
    for (uint64_t i = 0; i < type->count; i++) {
        const Value *member = promote_load(
            promoter, &(LocalPointer){pointer->local, pointer->offset + type->offsets[i]},
            type->fields[i]);
        whole = emit(promoter,
                     (Value){.type = type,
                             .opcode = OP_INSERTVALUE,
                             .operand_count = 2,
                             .index_count = 1,
                             .indices = arena_copy(promoter->arena, &(int32_t){(int32_t)i},
                                                   sizeof(int32_t))},
                     (const Value *[]){whole, member});
    }
    return whole;
}

static void promote_store(Promoter *promoter, const LocalPointer *pointer, const Value *value)
{
    uint64_t size = value->type->store_size;
    require_alive(promoter, pointer->local);
    FOR_EACH_SLOT(pointer, size, slot)
    {
        const Value *part = value;
        if (slot->size != size)
            part = integer(promoter, bytes_type(promoter, slot->size),
                           bits_low(value->bits) >> bits_below(promoter, pointer->offset, size,
                                                               slot->offset, slot->size));
        write_slot(promoter, slot, cast(promoter, OP_BITCAST, part, slot->type));
    }
}

static void promote_fill(Promoter *promoter, const LocalPointer *pointer, const Value *fill)
{
    require_alive(promoter, pointer->local);
    FOR_EACH_SLOT(pointer, bits_low(fill->operands[2]->bits), slot)
    {
        if (slot->type->kind == TYPE_POINTER) {
            write_slot(promoter, slot, special(promoter, VALUE_ZERO, slot->type));
            continue;
        }
        const Type *type = bytes_type(promoter, slot->size);
        uint64_t *words = NEW_ARRAY(promoter->arena, uint64_t, bits_words(type->bits));
        for (uint64_t i = 0; i < slot->size; i++)
            words[i / 8] |= (bits_low(fill->operands[1]->bits) & 0xff) << (8 * (i % 8));
        Value constant = {VALUE_BITS, type, .bits = {type->bits, words}};
        write_slot(promoter, slot,
                   cast(promoter, OP_BITCAST,
                        arena_copy(promoter->arena, &constant, sizeof constant), slot->type));
    }
}

/* `end` is the operand that points to the local. */
static void promote_copy(Promoter *promoter, const LocalPointer *pointer, const Value *copy,
                         uint32_t end)
{
    static const GepStep step = {.bytes = 1};
    const Value *other = copy->operands[!end];
    const Type *index = bits_type(promoter->graph, other->type->index_bits);
    if (!end)
        require_alive(promoter, pointer->local);
    FOR_EACH_SLOT(pointer, bits_low(copy->operands[2]->bits), slot)
    {
        uint64_t offset = slot->offset - pointer->offset;
        uint64_t aligns = operand_alignment(copy, !end) | offset, align = aligns & -aligns;
        const Value *address = emit(promoter,
                                    (Value){.type = other->type,
                                            .opcode = OP_GEP,
                                            .flags = FLAGS_GEP,
                                            .operand_count = 2,
                                            .steps = &step,
                                            .element_type = bytes_type(promoter, 1)},
                                    (const Value *[]){other, integer(promoter, index, offset)});
        const Metadata *metadata =
            metadata_of_part(promoter->arena, copy->metadata, offset, slot->size);
        if (end)
            emit(promoter,
                 (Value){.type = &void_type,
                         .opcode = OP_STORE,
                         .operand_count = 2,
                         .align = align,
                         .metadata = metadata},
                 (const Value *[]){read_slot(promoter, slot, promoter->here), address});
        else
            write_slot(promoter, slot,
                       emit(promoter,
                            (Value){.type = slot->type,
                                    .opcode = OP_LOAD,
                                    .operand_count = 1,
                                    .align = align,
                                    .metadata = metadata},
                            &address));
    }
}

/* False if it has nothing to do with a promoted alloca. */
static bool promote(Promoter *promoter, const Value *user)
{
    const LocalPointer *pointer = local_pointer(promoter->pointers, user);
    if (pointer && user->opcode == OP_ALLOCA)
        set_lifetime(promoter, pointer->local, !pointer->local->has_start);
    uint32_t index = 0;
    for (; !pointer && index < user->operand_count; index += !pointer)
        pointer = local_pointer(promoter->pointers, user->operands[index]);
    if (!pointer)
        return false;
    if (user->opcode == OP_LOAD) {
        const Value *value = (user->type->kind == TYPE_STRUCT ? promote_members : promote_load)(
            promoter, pointer, user->type);
        if (user->attributes)
            value = emit(promoter,
                         (Value){.type = user->type,
                                 .opcode = OP_BITCAST,
                                 .operand_count = 1,
                                 .attributes = user->attributes},
                         &value);
        promoter->replacements.items[user->id] = value;
    } else if (user->opcode == OP_STORE) {
        promote_store(promoter, pointer, user->operands[0]);
    } else if (user->opcode == OP_MEMSET) {
        promote_fill(promoter, pointer, user);
    } else if (user->opcode == OP_MEMCPY || user->opcode == OP_MEMMOVE) {
        promote_copy(promoter, pointer, user, index);
    } else if (user->opcode == OP_LIFETIME_START || user->opcode == OP_LIFETIME_END) {
        set_lifetime(promoter, pointer->local, user->opcode == OP_LIFETIME_START);
    }
    return true;
}

static void copy_instruction(Promoter *promoter, const Value *old)
{
    Value *copy = new_value(promoter, *old, promoter->here);
    copy->operands =
        arena_copy(promoter->arena, old->operands, old->operand_count * sizeof(Value *));
    copy->blocks = NEW_ARRAY(promoter->arena, const Block *, old->block_count);
    for (uint32_t i = 0; i < old->block_count; i++)
        copy->blocks[i] = &promoter->blocks[old->blocks[i]->index].block;
    promoter->replacements.items[old->id] = copy;
    VEC_PUSH(promoter->arena, promoter->here->body, copy);
}

static void close_phis(Promoter *promoter)
{
    for (uint32_t i = 0; i < promoter->open.count; i++) {
        OpenPhi open = promoter->open.items[i];
        const NewBlock *block = &promoter->blocks[open.phi->block->index];
        uint32_t count = open.phi->operand_count = open.phi->block_count =
            block->predecessors.count;
        open.phi->operands = NEW_ARRAY(promoter->arena, const Value *, count);
        open.phi->blocks = NEW_ARRAY(promoter->arena, const Block *, count);
        for (uint32_t j = 0; j < count; j++) {
            open.phi->blocks[j] = &block->predecessors.items[j]->block;
            open.phi->operands[j] = read_slot(promoter, open.slot, block->predecessors.items[j]);
        }
    }
}

static const Value *latest(Promoter *promoter, const Value *value)
{
    const Value **replacements = promoter->replacements.items, *last = value;
    while (last->kind == VALUE_INSTRUCTION && replacements[last->id])
        last = replacements[last->id];
    if (last != value)
        replacements[value->id] = last;
    return last;
}

static void drop_trivial_phis(Promoter *promoter)
{
    for (bool has_dropped = true; has_dropped;) {
        has_dropped = false;
        for (uint32_t i = promoter->open.count; i--;) {
            const Value *phi = promoter->open.items[i].phi, *only = NULL;
            bool is_trivial = !promoter->replacements.items[phi->id];
            for (uint32_t j = 0; is_trivial && j < phi->operand_count; j++) {
                const Value *incoming = latest(promoter, phi->operands[j]);
                is_trivial = incoming == phi || !only || incoming == only;
                only = incoming == phi ? only : incoming;
            }
            if (is_trivial)
                promoter->replacements.items[phi->id] = only;
            has_dropped |= is_trivial && only;
        }
    }
}

static void finish_block(Promoter *promoter, NewBlock *block)
{
    Block *done = &block->block;
    done->instructions =
        NEW_ARRAY(promoter->arena, const Value *, block->phis.count + block->body.count);
    for (uint32_t i = 0; i < block->phis.count + block->body.count; i++) {
        Value *value =
            i < block->phis.count ? block->phis.items[i] : block->body.items[i - block->phis.count];
        for (uint32_t j = 0; j < value->operand_count; j++)
            value->operands[j] = latest(promoter, value->operands[j]);
        if (!promoter->replacements.items[value->id] &&
            (value->opcode != OP_ASSUME ||
             value->operands[0] != &promoter->graph->truth[true]->value))
            done->instructions[done->instruction_count++] = value;
    }
}

static const Function *promote_once(Graph *graph, const Function *function,
                                    const LocalPointer *pointers)
{
    Arena *arena = graph->arena;
    Promoter promoter = {graph,
                         arena,
                         function,
                         pointers,
                         NEW_ARRAY(arena, NewBlock, function->block_count),
                         .at_start = {.arena = arena},
                         .at_end = {.arena = arena}};
    for (uint32_t i = 0; i < function->value_count; i++)
        VEC_PUSH(arena, promoter.replacements, NULL);
    for (uint32_t b = 0; b < function->block_count; b++) {
        promoter.blocks[b].block = (Block){b, .name = function->blocks[b]->name};
        const Value *terminator = block_terminator(function->blocks[b]);
        for (uint32_t i = 0; i < terminator->block_count; i++) {
            NewBlock *to = &promoter.blocks[terminator->blocks[i]->index];
            if (!to->predecessors.count ||
                to->predecessors.items[to->predecessors.count - 1] != &promoter.blocks[b])
                VEC_PUSH(arena, to->predecessors, &promoter.blocks[b]);
        }
    }
    FOR_EACH_INSTRUCTION (function, old) {
        promoter.here = &promoter.blocks[old->block->index];
        if (!promote(&promoter, old))
            copy_instruction(&promoter, old);
    }
    close_phis(&promoter);
    drop_trivial_phis(&promoter);
    Function *promoted = arena_copy(arena, function, sizeof *function);
    promoted->value_count = promoter.replacements.count;
    promoted->blocks = NEW_ARRAY(arena, const Block *, function->block_count);
    for (uint32_t b = 0; b < function->block_count; b++) {
        finish_block(&promoter, &promoter.blocks[b]);
        promoted->blocks[b] = &promoter.blocks[b].block;
    }
    return promoted;
}

/* A local whose address was kept in another can go in the next round. */
const Function *promote_allocas(Graph *graph, const Function *function, Side side)
{
    for (int round = 0; round < MOST_ROUNDS; round++) {
        const LocalPointer *pointers = find_slots(graph, function, side);
        if (!pointers)
            break;
        function = promote_once(graph, function, pointers);
    }
    return function;
}
