#include "ir/analysis/inferred.h"

#include "ir/analysis/origins.h"

#include <string.h>

enum { MOST_INITIALIZED = 4096 };

typedef struct Inference {
    const Function *function;
    const Origins *origins; /* by value */
    Inferred found;
    int through_unknown; /* the accesses that may reach whatever has been captured */
} Inference;

bool calls_itself(const Function *function, const Value *call)
{
    return call->call->name && strcmp(call->call->name + 1, function->name) == 0;
}

static void note_operand(Inference *inference, const Value *user, uint32_t index)
{
    Origins origins = origins_of(inference->origins, user->operands[index]);
    uint8_t *denied = inference->found.effects.denied;
    int access = origins ? accessed_by(user, index) : 0;
    bool may_free = user->opcode == OP_CALL && (access & ACCESS_WRITE) &&
                    !user->call->effects.nofree && !attributes_of_operand(user, index)->nofree;
    for (Origins left = origins & ORIGIN_PARAMETERS; left; left &= left - 1) {
        Attributes *parameter = &inference->found.parameters[__builtin_ctzll(left)];
        parameter->denied_access &= ~access;
        parameter->denied_captures &= ~captured_by(user, index);
        parameter->denied_return_captures &= user->opcode == OP_RET ? 0 : ~captured_by(user, index);
        parameter->nofree &= !may_free;
        denied[LOCATION_ARGUMENTS] &= ~access;
    }
    if (origins & (ORIGIN_GLOBAL | ORIGIN_UNKNOWN))
        denied[LOCATION_OTHER] &= ~access;
    if (origins & ORIGIN_UNKNOWN)
        inference->through_unknown |= access;
}

static void note_call(Inference *inference, const Value *call)
{
    Effects *found = &inference->found.effects;
    const Effects *callee = &call->call->effects;
    bool is_recursive = calls_itself(inference->function, call);
    for (Location location = 0; location < LOCATION_COUNT; location++)
        found->denied[location] &=
            location == LOCATION_ARGUMENTS ? ACCESS_ALL : callee->denied[location];
    inference->through_unknown |= ACCESS_ALL & ~callee->denied[LOCATION_OTHER];
    found->nounwind &= callee->nounwind;
    found->nofree &= callee->nofree || !call_may_write(call->call);
    found->nosync &= callee->nosync || denied_everywhere(callee) == ACCESS_ALL;
    found->willreturn &= callee->willreturn && !is_recursive;
    found->norecurse &= (callee->norecurse || callee->nocallback) && !is_recursive;
}

/* The constant distance of a pointer from the parameter, if it has one. */
static bool offset_from(const Value *pointer, const Value *parameter, int64_t *offset)
{
    for (*offset = 0; pointer->kind == VALUE_INSTRUCTION && pointer->opcode == OP_GEP;
         pointer = pointer->operands[0]) {
        for (uint32_t i = 1; i < pointer->operand_count; i++) {
            const Value *index = pointer->operands[i];
            GepStep step = pointer->steps[i - 1];
            if (index->kind != VALUE_BITS || index->bits.width > 64 ||
                bits_test(index->bits, index->bits.width - 1) ||
                bits_low(index->bits) > MOST_INITIALIZED || step.bytes > MOST_INITIALIZED)
                return false;
            *offset += (int64_t)(step.is_field ? step.bytes : step.bytes * bits_low(index->bits));
        }
    }
    /* A larger one wraps. */
    return pointer == parameter && !(*offset >> (type_scalar(parameter->type)->index_bits - 1));
}

static uint64_t bytes_written(const Value *user, uint32_t index)
{
    if (user->opcode == OP_STORE && index)
        return user->operands[0]->type->store_size;
    bool is_range =
        user->opcode == OP_MEMSET || user->opcode == OP_MEMCPY || user->opcode == OP_MEMMOVE;
    return is_range && !index && user->operands[2]->kind == VALUE_BITS
               ? bits_low(user->operands[2]->bits)
               : 0;
}

static void mark_written(bool *is_written, int64_t low, uint64_t size, int64_t end)
{
    for (uint64_t i = 0; low >= 0 && i < size && low + i < (uint64_t)end; i++)
        is_written[low + i] = true;
}

/* Does the entry block write all the bytes before it reads, or lets anyone else read, any? */
static bool is_within_spans(ByteSpans spans, int64_t at)
{
    return spans_are_within((ByteSpans){1, &(ByteSpan){at, at + 1}}, spans);
}

static bool all_written(const bool *is_written, ByteSpans spans, int64_t low, int64_t high)
{
    int64_t end = spans.items[spans.count - 1].high;
    for (int64_t at = low; at < high && at < end; at++)
        if (!is_written[at] && is_within_spans(spans, at))
            return false;
    return true;
}

/* A callee that initializes bytes reads none of them first, unless it has a second way there. */
static void mark_initialized(const Inference *inference, const Value *call, const Value *parameter,
                             bool *is_written, int64_t end)
{
    uint32_t ways = 0, index = 0;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        bool is_way = origins_of(inference->origins, call->operands[i]) >> parameter->id & 1;
        ways += is_way;
        index = is_way ? i : index;
    }
    int64_t offset = 0;
    if (ways != 1 || !passes_pointer(call, index) ||
        !offset_from(call->operands[index], parameter, &offset) ||
        (!call_never_unwinds(call->call) && !inference->function->effects.nounwind))
        return;
    ByteSpans spans = attributes_of_operand(call, index)->initializes;
    for (const ByteSpan *span = spans.items; span < spans.items + spans.count; span++)
        if (span->low >= 0 && span->high <= MOST_INITIALIZED)
            mark_written(is_written, offset + span->low, (uint64_t)(span->high - span->low), end);
}

/* False if the block reads, lets anyone else read or returns with a byte that is yet to be written.
 */
static bool write_in_block(const Inference *inference, const Value *parameter, ByteSpans spans,
                           const Block *block, bool *is_written)
{
    int64_t offset = 0, end = spans.items[spans.count - 1].high;
    for (uint32_t at = 0; at < block->instruction_count; at++) {
        const Value *user = block->instructions[at];
        bool may_read = user->opcode == OP_RET;
        if (user->opcode == OP_CALL)
            mark_initialized(inference, user, parameter, is_written, end);
        for (uint32_t i = 0; i < user->operand_count; i++)
            may_read |= (origins_of(inference->origins, user->operands[i]) >> parameter->id & 1) &&
                        ((accessed_by(user, i) & ACCESS_READ) ||
                         (captured_by(user, i) & CAPTURE_PROVENANCE));
        may_read |= user->opcode == OP_CALL && !call_never_unwinds(user->call) &&
                    !inference->function->effects.nounwind;
        bool is_located =
            user->opcode == OP_LOAD && offset_from(user->operands[0], parameter, &offset);
        if (may_read && !all_written(is_written, spans, is_located ? offset : 0,
                                     is_located ? offset + (int64_t)user->type->store_size : end))
            return false;
        for (uint32_t i = 0; i < user->operand_count; i++)
            if (bytes_written(user, i) && offset_from(user->operands[i], parameter, &offset))
                mark_written(is_written, offset, bytes_written(user, i), end);
    }
    return true;
}

/* Does every path write all the bytes before it reads any? */
static bool initializes(const Inference *inference, const Value *parameter, ByteSpans spans)
{
    const Function *function = inference->function;
    int64_t end = spans.items[spans.count - 1].high;
    if (spans.items[0].low < 0 || end > MOST_INITIALIZED)
        return false;
    Arena arena = {0};
    bool **on_entry = NEW_ARRAY(&arena, bool *, function->block_count);
    bool *is_written = NEW_ARRAY(&arena, bool, end), holds = true;
    on_entry[0] = NEW_ARRAY(&arena, bool, end);
    for (bool has_shrunk = true; holds && has_shrunk;) {
        has_shrunk = false;
        for (uint32_t b = 0; holds && b < function->block_count; b++) {
            const Value *branch = block_terminator(function->blocks[b]);
            memcpy(is_written, on_entry[b], (size_t)end);
            holds = write_in_block(inference, parameter, spans, function->blocks[b], is_written);
            for (uint32_t i = 0; i < branch->block_count; i++) {
                uint32_t to = branch->blocks[i]->index;
                on_entry[to] =
                    on_entry[to] ? on_entry[to] : arena_copy(&arena, is_written, (size_t)end);
                for (int64_t at = 0; at < end; at++) {
                    has_shrunk |= to <= b && on_entry[to][at] > is_written[at];
                    on_entry[to][at] &= is_written[at];
                }
            }
        }
    }
    arena_free(&arena);
    return holds;
}

static void finish_parameter(Inference *inference, const Value *parameter)
{
    Attributes *found = &inference->found.parameters[parameter->id];
    ByteSpans spans = attributes_or_none(parameter->attributes)->initializes;
    if (~found->denied_captures & CAPTURE_PROVENANCE) {
        found->denied_access &= ~inference->through_unknown;
        found->nofree &= inference->found.effects.nofree;
        inference->found.effects.denied[LOCATION_ARGUMENTS] &= ~inference->through_unknown;
    }
    if (spans.count && initializes(inference, parameter, spans))
        found->initializes = spans;
    found->returned = true;
    FOR_EACH_INSTRUCTION (inference->function, ret)
        found->returned &=
            ret->opcode != OP_RET || (ret->operand_count && ret->operands[0] == parameter);
    /* What the result's attributes rule out is poison, and so not the argument. */
    const Attributes *result = &inference->function->result_attributes;
    found->returned &=
        !result->nonnull && !result->align && !result->range_count && !result->nofpclass;
}

Inferred infer_attributes(Arena *arena, const Function *function)
{
    Inference inference = {function, .found.parameters =
                                         NEW_ARRAY(arena, Attributes, function->parameter_count)};
    Effects *effects = &inference.found.effects;
    if (function->parameter_count > MOST_FOLLOWED_PARAMETERS)
        return inference.found;
    *effects = (Effects){.willreturn = true,
                         .nounwind = true,
                         .noreturn = true,
                         .nofree = true,
                         .nosync = true,
                         .norecurse = true};
    deny_everywhere(effects, ACCESS_ALL);
    for (uint32_t i = 0; i < function->parameter_count; i++)
        inference.found.parameters[i] = (Attributes){.nofree = true,
                                                     .denied_access = ACCESS_ALL,
                                                     .denied_captures = CAPTURE_ALL,
                                                     .denied_return_captures = CAPTURE_ALL};
    inference.origins = find_origins(arena, function);
    FOR_EACH_INSTRUCTION (function, user) {
        for (uint32_t i = 0; i < user->operand_count; i++)
            note_operand(&inference, user, i);
        for (uint32_t i = 0; user->opcode != OP_PHI && i < user->block_count; i++)
            effects->willreturn &= user->blocks[i]->index > user->block->index;
        if (user->opcode == OP_CALL)
            note_call(&inference, user);
        effects->noreturn &= user->opcode != OP_RET;
    }
    effects->denied[LOCATION_ERRNO] &= effects->denied[LOCATION_OTHER];
    for (uint32_t i = 0; i < function->parameter_count; i++)
        finish_parameter(&inference, function->parameters[i]);
    effects->mustprogress = effects->willreturn;
    return inference.found;
}
