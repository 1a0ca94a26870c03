#include "ir/analysis/initializes.h"

#include <string.h>

enum { MOST_INITIALIZED = 4096, FURTHEST_OFFSET = 1 << 24 };

typedef struct Initialization {
    const Function *function;
    const Origins *origins;
    const Value *parameter;
    ByteSpans spans;
    bool *is_written; /* of their bytes, one span after the other */
} Initialization;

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
                bits_low(index->bits) > FURTHEST_OFFSET || step.bytes > FURTHEST_OFFSET)
                return false;
            *offset += (int64_t)(step.is_field ? step.bytes : step.bytes * bits_low(index->bits));
            if (*offset > FURTHEST_OFFSET)
                return false;
        }
    }
    /* A larger one wraps. */
    return pointer == parameter && !(*offset >> (type_scalar(parameter->type)->index_bits - 1));
}

static int64_t bytes_written(const Value *user, uint32_t index)
{
    bool is_range =
        user->opcode == OP_MEMSET || user->opcode == OP_MEMCPY || user->opcode == OP_MEMMOVE;
    uint64_t size = user->opcode == OP_STORE && index ? user->operands[0]->type->store_size
                    : is_range && !index && user->operands[2]->kind == VALUE_BITS
                        ? bits_low(user->operands[2]->bits)
                        : 0;
    return size < FURTHEST_OFFSET ? (int64_t)size : FURTHEST_OFFSET;
}

/* How many bytes of the spans lie before that offset. */
static size_t bytes_before(ByteSpans spans, int64_t offset)
{
    int64_t count = 0;
    for (uint32_t i = 0; i < spans.count && spans.items[i].low < offset; i++)
        count += (spans.items[i].high < offset ? spans.items[i].high : offset) - spans.items[i].low;
    return (size_t)count;
}

static void mark_written(const Initialization *state, int64_t low, int64_t high)
{
    size_t first = bytes_before(state->spans, low);
    memset(state->is_written + first, true, bytes_before(state->spans, high) - first);
}

static bool all_written(const Initialization *state, int64_t low, int64_t high)
{
    size_t first = bytes_before(state->spans, low);
    return !memchr(state->is_written + first, false, bytes_before(state->spans, high) - first);
}

static bool is_based_on_parameter(const Initialization *state, const Value *value)
{
    return origins_of(state->origins, value) >> state->parameter->id & 1;
}

static bool may_unwind(const Initialization *state, const Value *user)
{
    return user->opcode == OP_CALL && !call_never_unwinds(user->call) &&
           !state->function->effects.nounwind;
}

/* A callee that initializes bytes reads none of them first, unless it has a second way there. */
static void mark_initialized(const Initialization *state, const Value *call)
{
    uint32_t ways = 0, index = 0;
    for (uint32_t i = 0; i < call->operand_count; i++) {
        bool is_way = is_based_on_parameter(state, call->operands[i]);
        ways += is_way;
        index = is_way ? i : index;
    }
    int64_t offset = 0;
    if (ways != 1 || !passes_pointer(call, index) ||
        !offset_from(call->operands[index], state->parameter, &offset) || may_unwind(state, call))
        return;
    ByteSpans spans = attributes_of_operand(call, index)->initializes;
    for (const ByteSpan *span = spans.items; span < spans.items + spans.count; span++)
        if (span->low >= 0 && span->high <= FURTHEST_OFFSET)
            mark_written(state, offset + span->low, offset + span->high);
}

/* False if the block reads, lets anyone else read or returns with a byte that is yet to be written.
 */
static bool write_in_block(const Initialization *state, const Block *block)
{
    int64_t offset = 0;
    for (uint32_t at = 0; at < block->instruction_count; at++) {
        const Value *user = block->instructions[at];
        bool may_read = user->opcode == OP_RET || may_unwind(state, user);
        if (user->opcode == OP_CALL)
            mark_initialized(state, user);
        for (uint32_t i = 0; i < user->operand_count; i++)
            may_read |= is_based_on_parameter(state, user->operands[i]) &&
                        ((accessed_by(user, i) & ACCESS_READ) ||
                         (captured_by(user, i) & CAPTURE_PROVENANCE));
        bool is_located =
            user->opcode == OP_LOAD && offset_from(user->operands[0], state->parameter, &offset);
        if (may_read &&
            !(is_located ? all_written(state, offset, offset + (int64_t)user->type->store_size)
                         : all_written(state, 0, FURTHEST_OFFSET)))
            return false;
        for (uint32_t i = 0; i < user->operand_count; i++)
            if (bytes_written(user, i) && offset_from(user->operands[i], state->parameter, &offset))
                mark_written(state, offset, offset + bytes_written(user, i));
    }
    return true;
}

bool initializes(const Function *function, const Origins *origins, const Value *parameter)
{
    ByteSpans spans = parameter->attributes->initializes;
    if (spans.items[0].low < 0 || spans.items[spans.count - 1].high > FURTHEST_OFFSET)
        return false;
    size_t size = bytes_before(spans, FURTHEST_OFFSET);
    if (size > MOST_INITIALIZED)
        return false;
    Arena arena = {0};
    Initialization state = {function, origins, parameter, spans, NEW_ARRAY(&arena, bool, size)};
    bool **on_entry = NEW_ARRAY(&arena, bool *, function->block_count);
    bool holds = true;
    on_entry[0] = NEW_ARRAY(&arena, bool, size);
    for (bool has_shrunk = true; holds && has_shrunk;) {
        has_shrunk = false;
        for (uint32_t b = 0; holds && b < function->block_count; b++) {
            const Value *branch = block_terminator(function->blocks[b]);
            memcpy(state.is_written, on_entry[b], size);
            holds = write_in_block(&state, function->blocks[b]);
            for (uint32_t i = 0; i < branch->block_count; i++) {
                uint32_t to = branch->blocks[i]->index;
                on_entry[to] =
                    on_entry[to] ? on_entry[to] : arena_copy(&arena, state.is_written, size);
                for (size_t at = 0; at < size; at++) {
                    has_shrunk |= to <= b && on_entry[to][at] > state.is_written[at];
                    on_entry[to][at] &= state.is_written[at];
                }
            }
        }
    }
    arena_free(&arena);
    return holds;
}
