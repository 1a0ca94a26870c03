#include "refine/align/promote/slots.h"

#include "refine/align/graph/attributes.h"

#include <stdlib.h>

enum { MOST_SLOTS = 96, WIDEST_SLOT = 128 };

static bool is_length(const Value *value)
{
    return value->kind == VALUE_BITS && is_word(value->type) && bits_low(value->bits) <= INT32_MAX;
}

/* Each step goes forward and stays in bounds, so no flag makes it poison. */
static bool follow_gep(const Value *gep, LocalPointer *pointer)
{
    for (uint32_t i = 1; i < gep->operand_count; i++) {
        const Value *index = gep->operands[i];
        GepStep step = gep->steps[i - 1];
        if (!is_length(index) || signed_word(bits_low(index->bits), index->type->bits) < 0 ||
            step.bytes > INT32_MAX)
            return false;
        pointer->offset += step.bytes * (step.is_field ? 1 : bits_low(index->bits));
        if (pointer->offset > alloca_size(pointer->local->alloca))
            return false;
    }
    return gep->type->kind == TYPE_POINTER;
}

static bool fits(LocalPointer pointer, uint64_t size, uint64_t align)
{
    const Value *alloca = pointer.local->alloca;
    return size && pointer.offset + size <= alloca_size(alloca) && align <= alloca->align &&
           (!align || pointer.offset % align == 0);
}

static bool add_access(Arena *arena, LocalPointer pointer, LocalAccess access, uint64_t align)
{
    access.offset = pointer.offset;
    VEC_PUSH(arena, pointer.local->accesses, access);
    return fits(pointer, access.size, align);
}

/* A load of a struct is one of each member, and reads no padding. No two share a slot, as each
 * would make its own choice for the undef in it. */
static bool add_members(Arena *arena, LocalPointer pointer, const Value *load)
{
    bool is_plain =
        !load->attributes && !load->metadata && fits(pointer, load->type->store_size, load->align);
    for (uint64_t i = 0; is_plain && i < load->type->count; i++) {
        Value *member = arena_copy(arena, load, sizeof *load);
        member->type = load->type->fields[i];
        is_plain =
            member->type->kind <= TYPE_POINTER &&
            add_access(
                arena, (LocalPointer){pointer.local, pointer.offset + load->type->offsets[i]},
                (LocalAccess){member, .size = member->type->store_size, .is_member = true}, 0);
    }
    return is_plain;
}

static bool add_use(Arena *arena, LocalPointer *pointers, const Value *user, uint32_t index)
{
    LocalPointer pointer = pointers[user->operands[index]->id];
    switch (user->opcode) {
    case OP_GEP:
        pointers[user->id] = pointer;
        return follow_gep(user, &pointers[user->id]);
    case OP_LOAD:
        if (user->type->kind == TYPE_STRUCT)
            return add_members(arena, pointer, user);
        return has_only_lasting(user->attributes) &&
               (!user->attributes || user->type->kind <= TYPE_VECTOR) &&
               add_access(arena, pointer, (LocalAccess){user, .size = user->type->store_size},
                          user->align);
    case OP_STORE:
        return index && add_access(arena, pointer,
                                   (LocalAccess){user, 0, user->operands[0]->type->store_size,
                                                 .writes = true},
                                   user->align);
    case OP_MEMSET:
    case OP_MEMCPY:
    case OP_MEMMOVE:
        return !user->type->lanes && is_length(user->operands[2]) &&
               (user->opcode != OP_MEMSET || user->operands[1]->kind == VALUE_BITS) &&
               asks_only_access(user, bits_low(user->operands[2]->bits)) &&
               add_access(
                   arena, pointer,
                   (LocalAccess){user, 0, bits_low(user->operands[2]->bits), .writes = !index},
                   operand_alignment(user, index));
    case OP_LIFETIME_START:
    case OP_LIFETIME_END:
        pointer.local->has_start |= user->opcode == OP_LIFETIME_START;
        return user->operands[index] == pointer.local->alloca;
    default:
        return false;
    }
}

static const Type *accessed_type(const LocalAccess *access)
{
    const Value *instruction = access->instruction;
    return instruction->opcode == OP_LOAD    ? instruction->type
           : instruction->opcode == OP_STORE ? instruction->operands[0]->type
                                             : NULL;
}

static bool is_copy(const LocalAccess *access)
{
    return opcode_has(access->instruction->opcode, TRAIT_READS) &&
           opcode_has(access->instruction->opcode, TRAIT_WRITES);
}

static bool overlaps(const LocalAccess *access, const LocalSlot *slot)
{
    return access->offset < slot->offset + slot->size &&
           slot->offset < access->offset + access->size;
}

static int ascending(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

static bool splits_a_store(const Promotable *local, uint64_t offset)
{
    for (const LocalAccess *at = local->accesses.items;
         at < local->accesses.items + local->accesses.count; at++)
        if (at->instruction->opcode == OP_STORE &&
            at->instruction->operands[0]->kind != VALUE_BITS && at->offset < offset &&
            offset < at->offset + at->size)
            return true;
    return false;
}

/* A slot is written as a whole. What is copied in may be poison in part, so that is also read as a
 * whole. */
static void cut_into_slots(Arena *arena, Promotable *local)
{
    VEC(uint64_t) ends = {0};
    VEC_PUSH(arena, ends, 0);
    VEC_PUSH(arena, ends, alloca_size(local->alloca));
    bool is_copied_to = false;
    for (uint32_t i = 0; i < local->accesses.count; i++)
        is_copied_to |=
            local->accesses.items[i].writes && !accessed_type(&local->accesses.items[i]);
    for (uint32_t i = 0; i < local->accesses.count; i++) {
        const LocalAccess *access = &local->accesses.items[i];
        const Type *type = accessed_type(access);
        const Metadata *metadata = metadata_or_none(access->instruction->metadata);
        for (uint32_t j = 0; j < metadata->field_count; j++) {
            const TbaaField *field = &metadata->fields[j];
            if (field->offset + field->size > access->size)
                continue;
            for (uint64_t end = 0; end < 2; end++) {
                uint64_t offset = access->offset + field->offset + (end * field->size);
                if (!splits_a_store(local, offset))
                    VEC_PUSH(arena, ends, offset);
            }
        }
        if (access->writes || access->is_member || is_copied_to || !type || !is_plain_bits(type)) {
            VEC_PUSH(arena, ends, access->offset);
            VEC_PUSH(arena, ends, access->offset + access->size);
        }
    }
    qsort(ends.items, ends.count, sizeof(uint64_t), ascending);
    for (uint32_t i = 1; i < ends.count; i++)
        if (ends.items[i] != ends.items[i - 1])
            VEC_PUSH(arena, local->slots,
                     (LocalSlot){.offset = ends.items[i - 1],
                                 .size = ends.items[i] - ends.items[i - 1]});
}

/* Is the access one to the slot's value, with nothing lost or gained? */
static bool suits(const LocalAccess *access, const LocalSlot *slot)
{
    const Type *type = accessed_type(access);
    bool is_whole = access->offset == slot->offset && access->size == slot->size;
    if (!type)
        return is_plain_bits(slot->type) ||
               (slot->type->kind == TYPE_POINTER &&
                (is_copy(access) || bits_is_zero(access->instruction->operands[1]->bits)));
    if (is_whole && type_equal(type, slot->type))
        return true;
    if (!is_plain_bits(type) || !is_plain_bits(slot->type))
        return false;
    if (access->writes)
        return (is_whole && type->lanes == 1) ||
               (access->instruction->operands[0]->kind == VALUE_BITS && type->bits <= 64);
    return is_whole || (slot->type->lanes == 1 && type->lanes == 1);
}

typedef VEC(TbaaTag) Tags;

static bool add_tag(Arena *arena, Tags *tags, TbaaTag tag)
{
    bool is_new = tag.base;
    for (uint32_t i = 0; is_new && i < tags->count; i++)
        is_new = !tbaa_is_implied(tag, tags->items[i]) || !tbaa_is_implied(tags->items[i], tag);
    for (uint32_t i = 0; is_new && i < tags->count; i++)
        if (!tbaa_may_alias(tag, tags->items[i]))
            return false;
    if (is_new)
        VEC_PUSH(arena, *tags, tag);
    return true;
}

/* Do all the types that its accesses give the slot alias each other, those of copies too? */
static bool has_one_type(Arena *arena, const Promotable *local, const LocalSlot *slot)
{
    Tags tags = {0};
    bool has = true;
    for (uint32_t i = 0; has && i < local->accesses.count; i++) {
        const LocalAccess *access = &local->accesses.items[i];
        const Metadata *metadata = metadata_or_none(access->instruction->metadata);
        has = !overlaps(access, slot) || add_tag(arena, &tags, metadata->tbaa);
        for (uint32_t j = 0; has && j < metadata->field_count; j++) {
            const TbaaField *field = &metadata->fields[j];
            LocalAccess part = {.offset = access->offset + field->offset, .size = field->size};
            has = !overlaps(&part, slot) || add_tag(arena, &tags, field->tag);
        }
    }
    return has;
}

static bool settle_slot(Graph *graph, const Promotable *local, LocalSlot *slot, Side side)
{
    bool is_copied[2] = {false, false}, is_joined = false;
    const Value *tagged = NULL;
    for (uint32_t i = 0; i < local->accesses.count; i++) {
        const LocalAccess *access = &local->accesses.items[i];
        const Type *type = accessed_type(access);
        if (!overlaps(access, slot))
            continue;
        is_copied[access->writes] |= is_copy(access);
        is_joined |= access->is_member || (type && !access->writes && access->size > slot->size);
        if (type && access->offset == slot->offset && access->size == slot->size &&
            (!slot->type || type->lanes > slot->type->lanes))
            slot->type = type;
        /* The target's metadata goes with its accesses, so it must be such as cannot fail. */
        if (side == TARGET && !metadata_is_consistent(access->instruction, &tagged))
            return false;
    }
    bool is_used = false;
    for (uint32_t i = 0; i < local->accesses.count; i++)
        is_used |= overlaps(&local->accesses.items[i], slot);
    if (is_used && !slot->type && slot->size > WIDEST_SLOT)
        return false;
    if (!slot->type)
        slot->type = bits_type(graph, is_used ? 8 * (uint32_t)slot->size : 8);
    for (uint32_t i = 0; i < local->accesses.count; i++)
        if (overlaps(&local->accesses.items[i], slot) && !suits(&local->accesses.items[i], slot))
            return false;
    /* Bytes that depend on one undef would each choose anew if they were copied in apart. */
    if (side == SOURCE && is_copied[true] && is_joined)
        return false;
    /* Bytes that only pass through would lose their own poison, and their provenance. */
    return !is_copied[0] || !is_copied[1];
}

static bool settle(Graph *graph, Promotable *local, Side side, uint32_t *slot_count)
{
    cut_into_slots(graph->arena, local);
    if (local->slots.count > MOST_SLOTS)
        return false;
    for (uint32_t i = 0; i < local->slots.count; i++) {
        local->slots.items[i].number = ++*slot_count;
        if (!settle_slot(graph, local, &local->slots.items[i], side) ||
            (side == TARGET && !has_one_type(graph->arena, local, &local->slots.items[i])))
            return false;
    }
    local->alive = (LocalSlot){++*slot_count, .type = bits_type(graph, 1)};
    return true;
}

const LocalPointer *find_slots(Graph *graph, const Function *function, Side side)
{
    LocalPointer *pointers = NEW_ARRAY(graph->arena, LocalPointer, function->value_count);
    VEC(Promotable *) locals = {0};
    FOR_EACH_INSTRUCTION (function, user) {
        if (is_static_alloca(user)) {
            pointers[user->id].local =
                arena_copy(graph->arena, &(Promotable){.alloca = user}, sizeof(Promotable));
            VEC_PUSH(graph->arena, locals, pointers[user->id].local);
        }
        for (uint32_t i = 0; user->opcode != OP_PHI && i < user->operand_count; i++)
            if (local_pointer(pointers, user->operands[i]) &&
                (!add_use(graph->arena, pointers, user, i) ||
                 (side == TARGET && !has_usual_attributes(user, graph->null_is_valid))))
                pointers[user->operands[i]->id].local->is_refused = true;
    }
    FOR_EACH_INSTRUCTION (function, user)
        for (uint32_t i = 0; user->opcode == OP_PHI && i < user->operand_count; i++)
            if (local_pointer(pointers, user->operands[i]))
                pointers[user->operands[i]->id].local->is_refused = true;
    uint32_t slot_count = 0;
    for (uint32_t i = 0; i < locals.count; i++)
        locals.items[i]->is_refused |=
            locals.items[i]->is_refused || !settle(graph, locals.items[i], side, &slot_count);
    /* Of a copy between two, one end goes now. The other then has plain accesses. */
    FOR_EACH_INSTRUCTION (function, user)
        if ((user->opcode == OP_MEMCPY || user->opcode == OP_MEMMOVE) &&
            local_pointer(pointers, user->operands[0]) &&
            local_pointer(pointers, user->operands[1]))
            pointers[user->operands[1]->id].local->is_refused = true;
    for (uint32_t i = 0; i < locals.count; i++)
        if (!locals.items[i]->is_refused)
            return pointers;
    return NULL;
}
