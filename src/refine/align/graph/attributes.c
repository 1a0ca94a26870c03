#include "refine/align/graph/attributes.h"

#include "ir/analysis/loops.h"

bool demands_definition(const Attributes *attributes)
{
    return attributes && (attributes->noundef || attributes->dereferenceable ||
                          attributes->dereferenceable_or_null);
}

const Attributes *lasting_attributes(Arena *arena, const Attributes *attributes, bool of_parameter)
{
    if (!attributes)
        return NULL;
    Attributes *lasting = NEW(arena, Attributes);
    *lasting = (Attributes){.noundef = demands_definition(attributes),
                            .nonnull = attributes->nonnull,
                            .nofpclass = attributes->nofpclass,
                            .align = attributes->align,
                            .dereferenceable = of_parameter ? attributes->dereferenceable : 0,
                            .range_count = attributes->range_count,
                            .ranges = attributes->ranges};
    return lasting;
}

Attributes without_lasting(Attributes attributes)
{
    attributes.noundef = attributes.nonnull = false;
    attributes.nofpclass = 0;
    attributes.align = 0;
    attributes.range_count = 0;
    return attributes;
}

static Bits copied_bits(Arena *arena, Bits bits)
{
    return (Bits){bits.width,
                  arena_copy(arena, bits.words, bits_words(bits.width) * sizeof(uint64_t))};
}

Attributes *copied_attributes(Arena *arena, const Attributes *attributes)
{
    if (!attributes)
        return NEW(arena, Attributes);
    Attributes *copy = arena_copy(arena, attributes, sizeof *copy);
    Range *ranges = NEW_ARRAY(arena, Range, copy->range_count);
    for (uint32_t i = 0; i < copy->range_count; i++)
        ranges[i] = (Range){copied_bits(arena, copy->ranges[i].low),
                            copied_bits(arena, copy->ranges[i].high)};
    copy->ranges = ranges;
    return copy;
}

const Attributes *with_noundef(Arena *arena, const Attributes *attributes)
{
    Attributes *more = copied_attributes(arena, attributes);
    more->noundef = true;
    return more;
}

const Attributes *with_nonnull(Arena *arena, const Attributes *attributes)
{
    Attributes *more = copied_attributes(arena, attributes);
    more->nonnull = true;
    return more;
}

const Attributes *with_alignment(Arena *arena, const Attributes *attributes, uint64_t align)
{
    Attributes *more = copied_attributes(arena, attributes);
    more->align = align > more->align ? align : more->align;
    return more;
}

const Attributes *with_range(Arena *arena, const Attributes *attributes, Range range)
{
    Attributes *more = copied_attributes(arena, attributes);
    more->range_count = 1;
    more->ranges = arena_copy(arena, &range, sizeof range);
    return more;
}

const Attributes *object_attributes(Arena *arena, uint64_t size, uint64_t align, bool nonnull)
{
    Attributes *attributes = NEW(arena, Attributes);
    *attributes =
        (Attributes){.noundef = true, .nonnull = nonnull, .align = align, .dereferenceable = size};
    return attributes;
}

bool same_lasting_attributes(const Attributes *a, const Attributes *b)
{
    static const Attributes none;
    a = a ? a : &none;
    b = b ? b : &none;
    bool same = a->noundef == b->noundef && a->nonnull == b->nonnull &&
                a->nofpclass == b->nofpclass && a->align == b->align &&
                a->dereferenceable == b->dereferenceable && a->range_count == b->range_count;
    for (uint32_t i = 0; same && i < a->range_count; i++)
        same = bits_equal(a->ranges[i].low, b->ranges[i].low) &&
               bits_equal(a->ranges[i].high, b->ranges[i].high);
    return same;
}

bool has_noalias(const Attributes *attributes)
{
    return attributes && attributes->noalias;
}

bool has_only_lasting(const Attributes *attributes)
{
    return !attributes || (!attributes->dereferenceable && !attributes->dereferenceable_or_null);
}

bool asks_only_access(const Value *operation, uint64_t size)
{
    for (uint32_t i = 0; operation->operand_attributes && i < operation->operand_count; i++) {
        const Attributes *attributes = &operation->operand_attributes[i];
        if (attributes->dereferenceable > size || attributes->dereferenceable_or_null > size ||
            attributes->range_count)
            return false;
    }
    return true;
}

bool has_usual_attributes(const Value *user, bool null_is_valid)
{
    for (uint32_t i = 0; user->operand_attributes && i < user->operand_count; i++) {
        const Attributes *given = &user->operand_attributes[i];
        bool is_marker = user->opcode == OP_LIFETIME_START || user->opcode == OP_LIFETIME_END;
        Attributes usual = {.noundef = true,
                            .nonnull = !null_is_valid && !user->operands[i]->type->address_space,
                            .noalias = user->opcode == OP_MEMCPY,
                            .nofree = true,
                            .denied_access = is_marker ? 0
                                             : i       ? ACCESS_WRITE
                                                       : ACCESS_READ,
                            .denied_captures = CAPTURE_ALL,
                            .denied_return_captures = CAPTURE_ALL};
        if (!is_marker) {
            usual.align = given->align;
            usual.dereferenceable = given->dereferenceable;
            usual.dereferenceable_or_null = given->dereferenceable_or_null;
        }
        if (!attributes_are_implied(value_attributes, given, &usual))
            return false;
    }
    return true;
}

uint64_t operand_alignment(const Value *operation, uint32_t operand)
{
    uint64_t align =
        operation->operand_attributes ? operation->operand_attributes[operand].align : 0;
    return align ? align : 1;
}

bool limits_captures(const Attributes *attributes)
{
    return attributes && (attributes->denied_captures || attributes->denied_return_captures);
}

bool may_capture(const Value *call, uint32_t operand)
{
    const Attributes *passed = call->operand_attributes ? &call->operand_attributes[operand] : NULL;
    return !passed || passed->returned ||
           (CAPTURE_PROVENANCE & ~(passed->denied_captures & passed->denied_return_captures));
}

bool may_only_return(const Value *call, uint32_t operand)
{
    return call->opcode == OP_CALL && call->type->kind == TYPE_POINTER &&
           call->operands[operand]->type->kind == TYPE_POINTER && may_capture(call, operand) &&
           !(CAPTURE_PROVENANCE & ~attributes_of_operand(call, operand)->denied_captures);
}

bool is_only_read(const Value *call, uint32_t operand)
{
    return call->opcode == OP_CALL &&
           (attributes_of_operand(call, operand)->denied_access & ACCESS_WRITE) &&
           !may_capture(call, operand);
}

const Value *without_tail(Arena *arena, const Value *operation)
{
    Value *copy = arena_copy(arena, operation, sizeof *operation);
    if (operation->opcode == OP_CALL) {
        Call *call = arena_copy(arena, operation->call, sizeof *call);
        call->is_tail = false;
        copy->call = call;
    }
    if (operation->metadata) {
        Metadata *metadata = arena_copy(arena, operation->metadata, sizeof *metadata);
        metadata->tail = false;
        copy->metadata = metadata;
    }
    return copy;
}

bool call_is_removable(const Call *call)
{
    return !call_may_write(call) && call->effects.willreturn && call->effects.nounwind;
}

bool call_is_pure(const Call *call)
{
    const Effects *effects = &call->effects;
    return call_is_removable(call) && effects->speculatable &&
           denied_everywhere(effects) == ACCESS_ALL;
}

bool operation_may_write(const Value *operation)
{
    return operation->opcode == OP_CALL ? call_may_write(operation->call)
                                        : operation->opcode != OP_SCOPE_DECL;
}

bool operation_may_release(const Value *operation)
{
    return operation->opcode == OP_CALL && call_may_write(operation->call) &&
           call_may_free(operation->call);
}

bool operation_may_write_to(const Value *operation, Location location)
{
    return operation->opcode != OP_CALL ||
           !(operation->call->effects.denied[location] & ACCESS_WRITE);
}

bool limits_reads(const Function *function)
{
    if ((function->effects.denied[LOCATION_ARGUMENTS] | function->effects.denied[LOCATION_OTHER]) &
        ACCESS_READ)
        return true;
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const Attributes *attributes = function->parameters[i]->attributes;
        if (attributes &&
            (attributes->initializes.count || (attributes->denied_access & ACCESS_READ)))
            return true;
    }
    return false;
}

bool reads_freely(const Function *function)
{
    for (uint32_t i = 0; i < function->parameter_count; i++)
        if (has_noalias(function->parameters[i]->attributes))
            return false;
    return !limits_reads(function);
}

bool limits_pointers(const Function *function)
{
    bool limits =
        function->effects.denied[LOCATION_ARGUMENTS] != function->effects.denied[LOCATION_OTHER];
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        Attributes rest = without_lasting(*attributes_or_none(function->parameters[i]->attributes));
        rest.dereferenceable = rest.dereferenceable_or_null = 0;
        limits |= !attributes_are_implied(value_attributes, &rest, attributes_or_none(NULL));
    }
    return limits;
}

bool function_must_progress(const Function *function)
{
    return function->effects.mustprogress || function->effects.willreturn;
}

static bool is_plain_access(const Value *access)
{
    return access->metadata && (access->opcode == OP_LOAD || access->opcode == OP_STORE);
}

bool types_are_apart(const Value *a, const Value *b)
{
    return is_plain_access(a) && is_plain_access(b) &&
           !tbaa_may_alias(a->metadata->tbaa, b->metadata->tbaa);
}

bool has_scopes(const Value *access)
{
    return access->metadata && (access->metadata->scopes.count || access->metadata->noalias.count);
}

bool metadata_is_consistent(const Value *access, const Value **tagged)
{
    const Metadata *metadata = metadata_or_none(access->metadata);
    Metadata types = {metadata->tbaa, metadata->field_count, metadata->fields, .tail = false};
    if (!metadata_is_implied(metadata, &types))
        return false;
    if (!metadata->tbaa.base || (access->opcode != OP_LOAD && access->opcode != OP_STORE))
        return true;
    *tagged = *tagged ? *tagged : access;
    return tbaa_is_implied(metadata->tbaa, (*tagged)->metadata->tbaa) &&
           tbaa_is_implied((*tagged)->metadata->tbaa, metadata->tbaa);
}
