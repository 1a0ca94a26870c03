/* What follows from a loop of the source having to end. If it calls nothing, and can be left only
 * by a counter that meets its limit, then either that happens or all of it is undefined. A trip
 * count that an optimizer computes beforehand is right only then. */
#include "refine/align/graph/attributes.h"
#include "refine/align/walk/cut.h"

/* Does each round come to the latch, which alone leads back or out? */
static bool runs_to_latch(const Survey *survey, const Block *header)
{
    const Block *latch = last_block_of(survey, header);
    FOR_EACH_BLOCK_IN(survey, header, block)
    {
        const Value *branch = block_terminator(block);
        if (!branch->block_count || (block != latch && is_exiting(survey, block)) ||
            survey->blocks[block->index].loop != header)
            return false;
        for (uint32_t i = 0; block != latch && i < branch->block_count; i++)
            if (branch->blocks[i]->index <= block->index)
                return false;
        for (uint32_t i = 0; i < block->instruction_count; i++)
            if (block->instructions[i]->opcode == OP_CALL)
                return false;
    }
    return true;
}

/* The comparison by which the latch goes round until two values are equal, or NULL. */
static const Value *test_of_equality(const Survey *survey, const Block *header)
{
    const Value *branch = block_terminator(last_block_of(survey, header));
    const Value *test =
        branch->opcode == OP_BR && branch->operand_count ? branch->operands[0] : NULL;
    if (!test || test->kind != VALUE_INSTRUCTION || test->opcode != OP_ICMP)
        return NULL;
    bool is_equality = test->predicate == HOLDS_IF_EQUAL;
    return (is_equality || test->predicate == (HOLDS_IF_LESS | HOLDS_IF_GREATER)) &&
                   branch->blocks[is_equality] == header
               ? test
               : NULL;
}

/* Of a variable of the loop: its next value, if that is one constant step on; or NULL. */
static const Value *step_of(const Survey *survey, const Block *header, const Value *phi)
{
    if (phi->kind != VALUE_INSTRUCTION || phi->block != header || !phi_stride(phi))
        return NULL;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        const Value *step = phi->operands[i];
        if (phi->blocks[i] == last_block_of(survey, header) &&
            (step->opcode == OP_ADD || step->opcode == OP_GEP) && step->operands[0] == phi)
            return step;
    }
    return NULL;
}

static bool is_address(const Type *type)
{
    return type->kind == TYPE_POINTER && !type->address_space && type->index_bits == type->bits &&
           type->bits <= 64;
}

static void learn_once(Path *path, const Node *condition)
{
    if (!node_is_constant(resolve(&path->knowledge, condition)))
        learn_condition(&path->knowledge, condition, false);
}

/* A counter that wraps against its flags is poison, and a branch on that is undefined. One with an
 * odd stride comes to every value. */
static bool must_end(const Survey *survey, const Block *header, const Value *step, uint64_t stride)
{
    return (step->flags & (FLAGS_WRAP | FLAG_INBOUNDS)) || (stride & 1) ||
           survey->blocks[header->index].must_progress || function_must_progress(survey->function);
}

static void learn_from_counter(Walk *walk, Path *path, const Value *tested, const Value *limit)
{
    Graph *graph = walk->graph;
    const Survey *survey = walk->surveys[SOURCE];
    const Block *header = path->cursors[SOURCE].block;
    if (tested->kind != VALUE_INSTRUCTION || !tested->operand_count)
        return;
    const Value *phi = tested->opcode == OP_PHI ? tested : tested->operands[0];
    const Value *step = step_of(survey, header, phi);
    if (!step || (tested != phi && tested != step) ||
        !(is_word(phi->type) || is_address(phi->type)) ||
        (limit->kind == VALUE_INSTRUCTION && is_in_loop(survey, header, limit->block)))
        return;
    uint64_t stride = (uint64_t)phi_stride(phi) & word_mask(phi->type->bits);
    if (!stride || !must_end(survey, header, step, stride))
        return;
    const Node *first = as_integer(graph, node_of(walk, path, SOURCE, phi));
    const Node *last = as_integer(graph, node_of(walk, path, SOURCE, limit));
    const Type *type = first->value.type;
    /* Two numbers that are equal whatever undef gives have one value each. */
    learn_defined(&path->knowledge, first);
    learn_defined(&path->knowledge, last);
    if (step->flags & FLAG_NUW)
        learn_once(path, node_compare(graph, HOLDS_IF_LESS | (tested == phi ? HOLDS_IF_EQUAL : 0),
                                      first, last));
    if (stride & 1)
        return;
    const Node *rest = node_binary(graph, OP_AND, node_binary(graph, OP_SUB, last, first),
                                   node_integer(graph, type, (stride & -stride) - 1));
    learn_once(path, node_compare(graph, HOLDS_IF_EQUAL, rest, node_integer(graph, type, 0)));
}

void learn_that_loop_ends(Walk *walk, Path *path)
{
    const Survey *survey = walk->surveys[SOURCE];
    const Block *header = path->cursors[SOURCE].block;
    const LoopCut *cut = walk->region->cut;
    if (!is_at_header(walk, path, SOURCE) || path->uncut == header ||
        (cut && cut->headers[SOURCE] == header))
        return;
    const Value *test = test_of_equality(survey, header);
    for (uint32_t i = 0; test && i < 2 && runs_to_latch(survey, header); i++)
        learn_from_counter(walk, path, test->operands[i], test->operands[!i]);
}
