#include "refine/align/graph/exposure.h"

#include "refine/align/graph/attributes.h"

/* In instructions. Each object takes a pass over its function, when it is first asked about. */
enum { MOST_WORK = 1 << 22 };

struct Exposure {
    Graph *graph;
    const Function *function;
    const Value *pointer;
    uint32_t *from; /* by block: the first instruction by which it may have escaped */
};

bool passes_on(const Value *user, uint32_t index)
{
    return user->opcode == OP_PHI || (user->opcode == OP_GEP && !index) ||
           (user->opcode == OP_SELECT && index) || may_only_return(user, index);
}

bool exposes_operand(const Value *user, uint32_t index)
{
    switch (user->opcode) {
    case OP_MEMSET:
    case OP_MEMCPY:
    case OP_MEMMOVE:
        return user->type->lanes;
    case OP_LOAD:
    case OP_LIFETIME_START:
    case OP_LIFETIME_END:
    case OP_ICMP:
        return false;
    case OP_STORE:
        return !index;
    case OP_CALL:
        return may_capture(user, index) && !may_only_return(user, index);
    default:
        return !passes_on(user, index);
    }
}

Exposure *exposure_of(Graph *graph, const Function *function, const Value *pointer)
{
    return arena_copy(graph->arena, &(Exposure){graph, function, pointer, NULL}, sizeof(Exposure));
}

/* Gives whether what comes earlier in the function has to be looked at again. */
static bool scan_block(const Block *block, bool *is_derived, uint32_t *from)
{
    bool must_repeat = false;
    for (uint32_t at = 0; at < block->instruction_count; at++) {
        const Value *user = block->instructions[at];
        for (uint32_t i = 0; i < user->operand_count; i++) {
            if (user->operands[i]->kind > VALUE_INSTRUCTION || !is_derived[user->operands[i]->id])
                continue;
            if (exposes_operand(user, i) && at < from[block->index])
                from[block->index] = at;
            if (passes_on(user, i) && !is_derived[user->id])
                must_repeat = is_derived[user->id] = true;
        }
    }
    const Value *branch = block_terminator(block);
    for (uint32_t i = 0; from[block->index] != UINT32_MAX && i < branch->block_count; i++) {
        uint32_t to = branch->blocks[i]->index;
        must_repeat |= from[to] && to <= block->index;
        from[to] = 0;
    }
    return must_repeat;
}

static void trace_exposure(Exposure *exposure)
{
    const Function *function = exposure->function;
    Arena scratch = {0};
    bool *is_derived = NEW_ARRAY(&scratch, bool, function->value_count);
    is_derived[exposure->pointer->id] = true;
    exposure->from = NEW_ARRAY(exposure->graph->arena, uint32_t, function->block_count);
    memset(exposure->from, UINT8_MAX, function->block_count * sizeof(uint32_t));
    for (bool must_repeat = true; must_repeat;) {
        must_repeat = false;
        exposure->graph->exposure_work += function->value_count;
        for (uint32_t b = 0; b < function->block_count; b++)
            must_repeat |= scan_block(function->blocks[b], is_derived, exposure->from);
    }
    arena_free(&scratch);
}

bool is_private_at(const Node *object, const JointPoint *point)
{
    bool is_private = object->is_watched && point;
    for (size_t side = 0; is_private && side < COUNT_OF(object->exposures); side++) {
        Exposure *exposure = object->exposures[side];
        if (exposure && !exposure->from && exposure->graph->exposure_work < MOST_WORK)
            trace_exposure(exposure);
        is_private = !exposure ||
                     (exposure->from && point->indices[side] < exposure->from[point->blocks[side]]);
    }
    return is_private;
}
