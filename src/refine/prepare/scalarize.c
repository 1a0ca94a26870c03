#include "refine/prepare/scalarize.h"

#include "ir/edit/builder.h"

enum { MOST_LANES = 16, MOST_OPERANDS = 4 };

typedef struct Scalarizer {
    FunctionBuilder builder;
    bool is_source;
    /* By value. One that is split has lanes, and may have a whole too. */
    const Value **wholes, ***lanes;
    BuiltBlock **blocks;
} Scalarizer;

static bool is_split(const Type *type)
{
    return type->kind == TYPE_VECTOR && !type->scalable && type->lanes <= MOST_LANES;
}

static uint64_t member_offset(const Type *type, uint32_t index)
{
    return type->kind == TYPE_STRUCT ? type->offsets[index] : index * type->element->store_size;
}

/* Its members are scalars, which fill all its bytes. */
static bool is_dense(const Type *type)
{
    if (type->kind < TYPE_VECTOR || type->scalable || !type->count || type->count > MOST_LANES)
        return false;
    uint64_t end = 0;
    for (uint32_t i = 0; i < type->count; i++) {
        const Type *member = type_member(type, i);
        if (member->kind >= TYPE_VECTOR || member->bits != 8 * member->store_size ||
            member->store_size != member->alloc_size || member_offset(type, i) != end)
            return false;
        end += member->store_size;
    }
    return end == type->store_size;
}

static bool is_split_access(const Value *user)
{
    return (user->opcode == OP_LOAD && is_dense(user->type) &&
            (!user->attributes || is_split(user->type))) ||
           (user->opcode == OP_STORE && is_dense(user->operands[0]->type));
}

uint32_t count_packed(const Function *function)
{
    uint32_t count = 0;
    FOR_EACH_INSTRUCTION (function, user)
        count += is_split(user->type) || is_split_access(user);
    return count;
}

static const Value *special(Scalarizer *self, ValueKind kind, const Type *type)
{
    Value constant = {kind, .type = type};
    if (kind == VALUE_ZERO && type->kind != TYPE_POINTER)
        constant =
            (Value){VALUE_BITS, type, .bits = bits_from_u64(self->builder.arena, type->bits, 0)};
    return arena_copy(self->builder.arena, &constant, sizeof constant);
}

static const Value *member_of(Scalarizer *self, const Value *whole, uint32_t index)
{
    bool is_vector = whole->type->kind == TYPE_VECTOR;
    return builder_emit(&self->builder,
                        (Value){.type = type_member(whole->type, index),
                                .opcode = is_vector ? OP_EXTRACTELEMENT : OP_EXTRACTVALUE,
                                .operand_count = 1 + is_vector,
                                .index_count = !is_vector,
                                .indices = arena_copy(self->builder.arena, &index, sizeof index)},
                        (const Value *[]){whole, builder_integer(&self->builder, 64, index)});
}

static const Value *packed(Scalarizer *self, const Type *type, const Value *const *members)
{
    const Value *whole = special(self, VALUE_POISON, type);
    bool is_vector = type->kind == TYPE_VECTOR;
    for (uint32_t i = 0; i < type->count; i++)
        whole = builder_emit(
            &self->builder,
            (Value){.type = type,
                    .opcode = is_vector ? OP_INSERTELEMENT : OP_INSERTVALUE,
                    .operand_count = 2 + is_vector,
                    .index_count = !is_vector,
                    .indices = arena_copy(self->builder.arena, &i, sizeof i)},
            (const Value *[]){whole, members[i], builder_integer(&self->builder, 64, i)});
    return whole;
}

static const Value *whole_of(Scalarizer *self, const Value *value)
{
    if (value->kind > VALUE_INSTRUCTION)
        return value;
    return self->wholes[value->id] ? self->wholes[value->id]
                                   : packed(self, value->type, self->lanes[value->id]);
}

/* A scalar stands for itself in every lane. */
static const Value *lane_of(Scalarizer *self, const Value *value, uint32_t lane)
{
    if (value->type->kind != TYPE_VECTOR)
        return whole_of(self, value);
    if (value->kind <= VALUE_INSTRUCTION)
        return self->lanes[value->id][lane];
    return value->kind == VALUE_AGGREGATE ? value->operands[lane]
                                          : special(self, value->kind, value->type->element);
}

static void split_whole(Scalarizer *self, const Value *old, const Value *whole)
{
    self->wholes[old->id] = whole;
    for (uint32_t i = 0; is_split(old->type) && i < old->type->lanes; i++)
        self->lanes[old->id][i] = member_of(self, whole, i);
}

/* A part that is out of bounds is undefined to access, whether or not its address is poison. The
 * flags make it the more likely that the source's address is refined by the target's. */
static const Value *access_member(Scalarizer *self, const Value *access, uint32_t index,
                                  const Value *stored)
{
    static const GepStep step = {.bytes = 1};
    const Type *type = stored ? access->operands[0]->type : access->type;
    const Value *address = whole_of(self, access->operands[stored != NULL]);
    uint64_t offset = member_offset(type, index), aligns = access->align | offset;
    if (offset)
        address = builder_emit(
            &self->builder,
            (Value){.type = address->type,
                    .opcode = OP_GEP,
                    .flags = self->is_source ? FLAGS_GEP : 0,
                    .operand_count = 2,
                    .steps = &step,
                    .element_type = builder_integer(&self->builder, 8, 0)->type},
            (const Value *[]){address,
                              builder_integer(&self->builder, address->type->index_bits, offset)});
    Value like = *access;
    like.type = stored ? access->type : type_member(type, index);
    if (metadata_or_none(access->metadata)->field_count)
        like.metadata = metadata_of_part(self->builder.arena, access->metadata, offset,
                                         type_member(type, index)->store_size);
    like.align = aligns & -aligns;
    return builder_emit(&self->builder, like,
                        stored ? (const Value *[]){stored, address} : &address);
}

static void split_access(Scalarizer *self, const Value *access)
{
    const Value *stored = access->opcode == OP_STORE ? access->operands[0] : NULL;
    const Type *type = stored ? stored->type : access->type;
    const Value *members[MOST_LANES];
    for (uint32_t i = 0; i < type->count; i++) {
        const Value *member = !stored          ? NULL
                              : is_split(type) ? lane_of(self, stored, i)
                                               : member_of(self, whole_of(self, stored), i);
        members[i] = access_member(self, access, i, member);
    }
    if (!stored && is_split(type))
        memcpy(self->lanes[access->id], members, type->count * sizeof(Value *));
    else if (!stored)
        self->wholes[access->id] = packed(self, type, members);
}

static bool is_lane_number(const Value *index, const Type *vector)
{
    return index->kind == VALUE_BITS && index->type->bits <= 64 &&
           bits_low(index->bits) < vector->lanes;
}

/* One choice of a scalar that depends on undef would become one for each lane. */
static bool works_on_lanes(const Value *user)
{
    OpcodeGroup group = opcode_info[user->opcode].group;
    bool works = user->operand_count <= MOST_OPERANDS &&
                 ((opcode_is_lanewise(user->opcode) && group != GROUP_OVERFLOW) ||
                  user->opcode == OP_SELECT || user->opcode == OP_FREEZE ||
                  (user->opcode == OP_BITCAST && type_equal(user->type, user->operands[0]->type)));
    for (uint32_t i = 0; works && i < user->operand_count; i++)
        works =
            user->operands[i]->type->kind == TYPE_VECTOR || user->operands[i]->kind == VALUE_BITS;
    return works;
}

static const Value *converted(Scalarizer *self, Opcode opcode, const Value *value, const Type *type)
{
    return type_equal(value->type, type)
               ? value
               : builder_emit(&self->builder,
                              (Value){.type = type, .opcode = opcode, .operand_count = 1}, &value);
}

static const Value *combined(Scalarizer *self, Opcode opcode, const Value *a, const Value *b)
{
    return builder_emit(&self->builder,
                        (Value){.type = a->type, .opcode = opcode, .operand_count = 2},
                        (const Value *[]){a, b});
}

/* Is it a bitcast between numbers, in which each wide lane is some narrow ones? */
static bool regroups_lanes(const Value *cast)
{
    if (cast->opcode != OP_BITCAST || cast->attributes || cast->operand_attributes ||
        !(is_split(cast->type) || is_split(cast->operands[0]->type)))
        return false;
    const Type *from = type_scalar(cast->operands[0]->type), *to = type_scalar(cast->type);
    return from->kind != TYPE_POINTER && from->bits <= 64 && to->bits <= 64 &&
           (from->bits % to->bits == 0 || to->bits % from->bits == 0);
}

static const Value *regrouped_lane(Scalarizer *self, const Value *cast, uint32_t lane)
{
    const Type *to = type_scalar(cast->type);
    uint32_t width = type_scalar(cast->operands[0]->type)->bits;
    bool narrows = to->bits < width, is_reversed = self->builder.function->big_endian;
    uint32_t narrow = narrows ? to->bits : width, wide = narrows ? width : to->bits,
             count = wide / narrow;
    const Type *given = builder_integer(&self->builder, width, 0)->type,
               *made = builder_integer(&self->builder, to->bits, 0)->type;
    const Value *result = NULL;
    for (uint32_t i = 0; i < (narrows ? 1 : count); i++) {
        uint32_t place = narrows ? lane % count : i;
        uint64_t shift = (uint64_t)narrow * (is_reversed ? count - 1 - place : place);
        const Value *part = converted(
            self, OP_BITCAST,
            lane_of(self, cast->operands[0], narrows ? lane / count : (lane * count) + i), given);
        part = narrows ? part : converted(self, OP_ZEXT, part, made);
        if (shift)
            part = combined(self, narrows ? OP_LSHR : OP_SHL, part,
                            builder_integer(&self->builder, wide, shift));
        result =
            result ? combined(self, OP_OR, result, part) : converted(self, OP_TRUNC, part, made);
    }
    return converted(self, OP_BITCAST, result, to);
}

/* NULL if the lane cannot be told. */
static const Value *compute_lane(Scalarizer *self, const Value *user, uint32_t lane)
{
    const Value *const *in = user->operands;
    if (user->opcode == OP_SHUFFLEVECTOR) {
        int32_t from = user->indices[lane], length = (int32_t)in[0]->type->lanes;
        return from < 0 ? special(self, VALUE_POISON, user->type->element)
                        : lane_of(self, in[from / length], (uint32_t)(from % length));
    }
    if (regroups_lanes(user))
        return regrouped_lane(self, user, lane);
    if (user->opcode == OP_INSERTELEMENT)
        return !is_lane_number(in[2], user->type)
                   ? NULL
                   : lane_of(self, in[bits_low(in[2]->bits) == lane], lane);
    if (user->opcode != OP_PHI && !works_on_lanes(user))
        return NULL;
    Value like = *user;
    like.type = user->type->element;
    /* Variables of one name are taken to belong together. */
    if (user->opcode == OP_PHI && user->name)
        like.name = arena_printf(self->builder.arena, "%s.%u", user->name, lane);
    const Value *operands[MOST_OPERANDS];
    for (uint32_t i = 0; user->opcode != OP_PHI && i < user->operand_count; i++)
        operands[i] = lane_of(self, in[i], lane);
    return builder_emit(&self->builder, like, user->opcode == OP_PHI ? NULL : operands);
}

static bool has_split_operands(const Value *user)
{
    for (uint32_t i = 0; i < user->operand_count; i++)
        if (user->operands[i]->type->kind == TYPE_VECTOR && !is_split(user->operands[i]->type))
            return false;
    return true;
}

/* Of integers, so the order is of no account. */
static bool is_plain_reduction(const Value *user)
{
    return opcode_info[user->opcode].group == GROUP_REDUCE && user->type->kind == TYPE_INTEGER &&
           !user->attributes && !user->operand_attributes;
}

static const Value *reduced(Scalarizer *self, const Value *reduction)
{
    const Value *vector = reduction->operands[0], *result = lane_of(self, vector, 0);
    for (uint32_t lane = 1; lane < vector->type->lanes; lane++)
        result =
            combined(self, reduction_step(reduction->opcode), result, lane_of(self, vector, lane));
    return result;
}

static bool split_lanes(Scalarizer *self, const Value *user)
{
    if (!has_split_operands(user))
        return false;
    if (user->opcode == OP_EXTRACTELEMENT &&
        is_lane_number(user->operands[1], user->operands[0]->type)) {
        self->wholes[user->id] =
            lane_of(self, user->operands[0], (uint32_t)bits_low(user->operands[1]->bits));
        return true;
    }
    if (is_plain_reduction(user)) {
        self->wholes[user->id] = reduced(self, user);
        return true;
    }
    if (user->type->kind != TYPE_VECTOR && regroups_lanes(user)) {
        self->wholes[user->id] = regrouped_lane(self, user, 0);
        return true;
    }
    for (uint32_t i = 0; is_split(user->type) && i < user->type->lanes; i++) {
        self->lanes[user->id][i] = compute_lane(self, user, i);
        if (!self->lanes[user->id][i])
            return false;
    }
    return is_split(user->type);
}

static void copy_instruction(Scalarizer *self, const Value *old)
{
    const Value **operands = NEW_ARRAY(self->builder.arena, const Value *, old->operand_count);
    for (uint32_t i = 0; old->opcode != OP_PHI && i < old->operand_count; i++)
        operands[i] = whole_of(self, old->operands[i]);
    Value *copy = builder_emit(&self->builder, *old, operands);
    for (uint32_t i = 0; i < old->block_count; i++)
        copy->blocks[i] = &self->blocks[old->blocks[i]->index]->block;
    split_whole(self, old, copy);
}

static void close_phi(Scalarizer *self, const Value *phi)
{
    for (uint32_t lane = 0; lane < (is_split(phi->type) ? phi->type->lanes : 1); lane++) {
        Value *copy =
            (Value *)(is_split(phi->type) ? self->lanes[phi->id][lane] : self->wholes[phi->id]);
        for (uint32_t i = 0; i < phi->operand_count; i++) {
            copy->operands[i] = is_split(phi->type) ? lane_of(self, phi->operands[i], lane)
                                                    : whole_of(self, phi->operands[i]);
            copy->blocks[i] = &self->blocks[phi->blocks[i]->index]->block;
        }
    }
}

static bool spreads_a_choice(const Value *user)
{
    switch (user->opcode) {
    case OP_LOAD:
    case OP_CALL:
    case OP_PHI:
    case OP_FREEZE:
    case OP_SHUFFLEVECTOR:
    case OP_EXTRACTVALUE:
    case OP_INSERTVALUE:
        return false;
    case OP_INSERTELEMENT:
        return !is_lane_number(user->operands[2], user->type);
    default:
        return (is_split(user->type) && !works_on_lanes(user)) ||
               (user->type->kind != TYPE_VECTOR && is_dense(user->type));
    }
}

/* Does it write a computed value, of which a later load may take several lanes? */
static bool writes_wider_than(const Value *user, uint64_t size)
{
    if (user->opcode == OP_MEMSET)
        return !is_literal(user->operands[1]);
    if (!opcode_has(user->opcode, TRAIT_WRITES) || opcode_has(user->opcode, TRAIT_READS))
        return false;
    const Value *stored = user->operands[0];
    return stored->kind == VALUE_INSTRUCTION && stored->opcode != OP_ALLOCA &&
           type_scalar(stored->type)->store_size > size;
}

bool may_tie_lanes(const Function *function)
{
    uint64_t narrowest = UINT64_MAX;
    FOR_EACH_INSTRUCTION (function, user) {
        if (spreads_a_choice(user))
            return true;
        for (uint32_t i = 0;
             user->opcode == OP_LOAD && is_split_access(user) && i < user->type->count; i++)
            if (type_member(user->type, i)->store_size < narrowest)
                narrowest = type_member(user->type, i)->store_size;
    }
    FOR_EACH_INSTRUCTION (function, user)
        if (narrowest != UINT64_MAX && writes_wider_than(user, narrowest))
            return true;
    return false;
}

static bool has_vector_expression(const Function *function)
{
    FOR_EACH_INSTRUCTION (function, user)
        for (uint32_t i = 0; i < user->operand_count; i++)
            if (user->operands[i]->kind == VALUE_EXPRESSION && is_split(user->operands[i]->type))
                return true;
    return false;
}

const Function *scalarize(Arena *arena, const Function *function, bool is_source)
{
    if (!count_packed(function) || has_vector_expression(function))
        return function;
    Scalarizer self = {builder_like(arena, function), is_source,
                       NEW_ARRAY(arena, const Value *, function->value_count),
                       NEW_ARRAY(arena, const Value **, function->value_count),
                       NEW_ARRAY(arena, BuiltBlock *, function->block_count)};
    for (uint32_t b = 0; b < function->block_count; b++)
        self.blocks[b] = builder_block(&self.builder, function->blocks[b]->name);
    builder_enter(&self.builder, self.blocks[0]);
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        self.lanes[i] = NEW_ARRAY(arena, const Value *, MOST_LANES);
        split_whole(&self, function->parameters[i], function->parameters[i]);
    }
    FOR_EACH_INSTRUCTION (function, old) {
        if (self.builder.here != self.blocks[old->block->index])
            builder_enter(&self.builder, self.blocks[old->block->index]);
        if (is_split(old->type))
            self.lanes[old->id] = NEW_ARRAY(arena, const Value *, old->type->lanes);
        if (is_split_access(old))
            split_access(&self, old);
        else if (!split_lanes(&self, old))
            copy_instruction(&self, old);
    }
    FOR_EACH_INSTRUCTION (function, phi)
        if (phi->opcode == OP_PHI)
            close_phi(&self, phi);
    return builder_finish(&self.builder);
}
