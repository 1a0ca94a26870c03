/* A vectorized or interleaved loop keeps one variable of the source in several of its own, and
 * combines those behind its exit. What it computes there is a guess at how they are tied. */
#include "refine/align/walk/cut.h"

enum { MOST_VISITS = 512 };

/* The variable of the target that gets this value on the way back, or NULL. */
static LoopVariable *fed_by(const Walk *walk, const LoopCut *cut, const Value *value)
{
    const Block *header = cut->headers[TARGET];
    for (const Value *const *phi = header->instructions; (*phi)->opcode == OP_PHI; phi++)
        for (uint32_t i = 0; i < (*phi)->operand_count; i++)
            if ((*phi)->operands[i] == value &&
                is_in_loop(walk->surveys[TARGET], header, (*phi)->blocks[i]))
                return variable_of(cut, TARGET, *phi);
    return NULL;
}

static const Value *without_copies(const Value *value)
{
    while (value->kind == VALUE_INSTRUCTION && value->opcode == OP_PHI && value->operand_count == 1)
        value = value->operands[0];
    return value;
}

typedef VEC(LoopVariable *) Parts;

/* False if it does anything but combine variables that no other reduction has. */
static bool list_parts(const Walk *walk, const LoopCut *cut, const Value *value, Parts *parts,
                       int *visits)
{
    value = without_copies(value);
    if (value->kind != VALUE_INSTRUCTION || --*visits < 0)
        return false;
    if (is_in_loop(walk->surveys[TARGET], cut->headers[TARGET], value->block)) {
        LoopVariable *part = fed_by(walk, cut, value);
        VEC_PUSH(walk->arena, *parts, part);
        return part && !part->stride && !part->is_part;
    }
    bool combines = is_arithmetic(value);
    for (uint32_t i = 0; combines && i < value->operand_count; i++)
        combines = list_parts(walk, cut, value->operands[i], parts, visits);
    return combines;
}

/* The last come first, so that no partial result is taken. */
static void find_in_block(const Walk *walk, LoopCut *cut, const Block *exit)
{
    for (uint32_t at = exit->instruction_count; at--;) {
        const Value *value = exit->instructions[at];
        Parts parts = {0};
        if (!list_parts(walk, cut, value, &parts, &(int){MOST_VISITS}) || parts.count < 2)
            continue;
        VEC_PUSH(walk->arena, cut->reductions, value);
        for (uint32_t i = 0; i < parts.count; i++)
            parts.items[i]->is_part = parts.items[i]->is_needed = true;
    }
}

void find_reductions(const Walk *walk, LoopCut *cut)
{
    const Survey *survey = walk->surveys[TARGET];
    const Value *branch = block_terminator(last_block_of(survey, cut->headers[TARGET]));
    for (uint32_t i = 0; i < branch->block_count; i++)
        if (!is_in_loop(survey, cut->headers[TARGET], branch->blocks[i]))
            find_in_block(walk, cut, branch->blocks[i]);
}

const Node *reduced_on(Walk *walk, const Path *path, const LoopCut *cut, const Value *reduction)
{
    reduction = without_copies(reduction);
    if (is_in_loop(walk->surveys[TARGET], cut->headers[TARGET], reduction->block))
        return tied_on(walk, path, cut, fed_by(walk, cut, reduction));
    const Node *operands[3];
    for (uint32_t i = 0; i < reduction->operand_count; i++)
        operands[i] = reduced_on(walk, path, cut, reduction->operands[i]);
    return node_operation(walk->graph, reduction, operands);
}
