#include "refine/align/walk/survey.h"

#include "ir/analysis/loops.h"

enum { LONGEST_CHAIN = 16 };

/* A branch on a constant has only one edge, and so may close no cycle. */
static bool is_live_edge(const Value *terminator, uint32_t index)
{
    return terminator->opcode != OP_BR || !terminator->operand_count ||
           terminator->operands[0]->kind != VALUE_BITS ||
           index == bits_is_zero(terminator->operands[0]->bits);
}

static void find_roles(Arena *arena, Survey *survey)
{
    const Function *function = survey->function;
    const Block **first_from = NEW_ARRAY(arena, const Block *, function->block_count);
    for (uint32_t b = 0; b < function->block_count; b++) {
        const Value *terminator = block_terminator(function->blocks[b]);
        survey->branch_count += terminator->block_count > 1 && is_live_edge(terminator, 0) &&
                                is_live_edge(terminator, 1);
        for (uint32_t i = 0; i < terminator->block_count; i++) {
            if (!is_live_edge(terminator, i))
                continue;
            uint32_t to = terminator->blocks[i]->index;
            BlockRole *role = &survey->blocks[to];
            role->is_join |= first_from[to] && first_from[to] != function->blocks[b];
            first_from[to] = function->blocks[b];
            role->is_header |= to <= b;
        }
    }
}

/* The blocks of a natural loop come together. */
static void rank_blocks(Survey *survey, const Loops *loops, const Loop *loop, uint32_t *count)
{
    uint32_t last = loop ? loop->last_block : survey->function->block_count - 1;
    for (uint32_t b = loop ? loop->header->index : 0; b <= last; b++) {
        const Loop *inner =
            loops->is_irreducible ? NULL : loop_of(loops, survey->function->blocks[b]);
        if (inner == loop)
            survey->by_rank[survey->blocks[b].rank = (*count)++] = survey->function->blocks[b];
        else if (inner && inner->header->index == b && inner->parent == loop)
            rank_blocks(survey, loops, inner, count);
    }
}

/* SimplifyCFG makes one loop of such a pair, and LoopSimplify makes two of it again. */
static bool merge_with_inner(Survey *survey, const Block *header)
{
    const Value *jump = block_terminator(header);
    BlockRole *outer = &survey->blocks[header->index];
    if (jump->block_count != 1 ||
        (header->instruction_count > 1 &&
         header->instructions[header->instruction_count - 2]->opcode != OP_PHI))
        return false;
    BlockRole *inner = &survey->blocks[jump->blocks[0]->index];
    if (!inner->is_header || inner->rank != outer->rank + 1)
        return false;
    inner->first_rank = outer->first_rank;
    inner->last_rank = outer->last_rank > inner->last_rank ? outer->last_rank : inner->last_rank;
    outer->is_header = false;
    return true;
}

static void find_extents(Arena *arena, Survey *survey, bool merges_loops)
{
    for (uint32_t rank = 0; rank < survey->function->block_count; rank++) {
        const Value *terminator = block_terminator(survey->by_rank[rank]);
        survey->blocks[terminator->block->index].first_rank = rank;
        for (uint32_t i = 0; i < terminator->block_count; i++)
            if (terminator->blocks[i]->index <= terminator->block->index &&
                is_live_edge(terminator, i))
                survey->blocks[terminator->blocks[i]->index].last_rank = rank;
    }
    for (uint32_t rank = 0; rank < survey->function->block_count; rank++) {
        const Block *block = survey->by_rank[rank];
        if (survey->blocks[block->index].is_header &&
            !(merges_loops && merge_with_inner(survey, block)))
            VEC_PUSH(arena, survey->headers, block);
    }
    for (uint32_t i = survey->headers.count; i--;) {
        BlockRole *outer = &survey->blocks[survey->headers.items[i]->index];
        for (uint32_t rank = outer->first_rank; rank <= outer->last_rank; rank++) {
            BlockRole *role = &survey->blocks[survey->by_rank[rank]->index];
            role->loop = role->loop ? role->loop : survey->headers.items[i];
            role->nest = survey->headers.items[i];
            if (role->last_rank > outer->last_rank)
                outer->last_rank = role->last_rank;
        }
    }
}

bool is_exiting(const Survey *survey, const Block *block)
{
    const Block *loop = survey->blocks[block->index].loop;
    const Value *terminator = block_terminator(block);
    for (uint32_t i = 0; loop && i < terminator->block_count; i++)
        if (!is_in_loop(survey, loop, terminator->blocks[i]))
            return true;
    return false;
}

/* A scope has one instance if it is declared only outside loops, and before all that names it. */
static void find_scopes(Graph *graph, Survey *survey)
{
    NameMap named = name_map(graph->arena), entered = name_map(graph->arena);
    survey->scopes = name_map(graph->arena);
    for (uint32_t rank = 0; rank < survey->function->block_count; rank++) {
        const Block *block = survey->by_rank[rank];
        for (uint32_t at = 0; at < block->instruction_count; at++) {
            const Value *user = block->instructions[at];
            const Metadata *metadata = metadata_or_none(user->metadata);
            for (uint32_t i = 0; i < metadata->noalias.count; i++)
                name_put(&named, metadata->noalias.items[i].identity, user);
            for (uint32_t i = 0; i < metadata->scopes.count; i++) {
                const char *scope = metadata->scopes.items[i].identity;
                if (user->opcode != OP_SCOPE_DECL) {
                    name_put(&named, scope, user);
                    name_put(&entered, scope, user);
                } else if (survey->blocks[block->index].loop || name_get(&named, scope)) {
                    name_put(&graph->renewed_scopes, scope, user);
                }
            }
        }
    }
    FOR_EACH_INSTRUCTION (survey->function, user) {
        Scopes excluded = metadata_or_none(user->metadata)->noalias;
        for (uint32_t i = 0; i < excluded.count; i++)
            name_put(&survey->scopes, excluded.items[i].identity,
                     name_get(&entered, excluded.items[i].identity));
    }
}

const Survey *survey_function(Graph *graph, const Function *function, Side side, bool merges_loops)
{
    Arena *arena = graph->arena;
    Survey *survey = NEW(arena, Survey);
    *survey = (Survey){function,
                       NEW_ARRAY(arena, BlockRole, function->block_count),
                       NEW_ARRAY(arena, const Block *, function->block_count),
                       .values = NEW_ARRAY(arena, const Value *, function->value_count),
                       .is_used = NEW_ARRAY(arena, bool, function->value_count),
                       .leaves_block = NEW_ARRAY(arena, bool, function->value_count),
                       .leaves_loop = NEW_ARRAY(arena, bool, function->value_count),
                       .escapes = find_escapes(arena, function),
                       .has_start = NEW_ARRAY(arena, bool, function->value_count),
                       .spares_locals = NEW_ARRAY(arena, bool, function->value_count)};
    find_roles(arena, survey);
    const Loops *loops = find_loops(arena, function);
    find_progress(arena, survey, side);
    rank_blocks(survey, loops, NULL, &(uint32_t){0});
    find_extents(arena, survey, merges_loops);
    find_scopes(graph, survey);
    find_needless_tails(arena, survey);
    FOR_EACH_INSTRUCTION (function, user) {
        survey->values[user->id] = user;
        for (uint32_t i = 0; i < user->operand_count; i++) {
            const Value *used = user->operands[i];
            if (used->kind != VALUE_INSTRUCTION)
                continue;
            survey->is_used[used->id] = true;
            survey->leaves_block[used->id] |=
                used->block != (user->opcode == OP_PHI ? user->blocks[i] : user->block);
            const Block *loop = survey->blocks[used->block->index].loop;
            survey->leaves_loop[used->id] |= loop && !is_in_loop(survey, loop, user->block);
            survey->has_start[used->id] |= user->opcode == OP_LIFETIME_START;
        }
    }
    return survey;
}

static int64_t added_since(const Value *value, const Value *phi)
{
    uint64_t sum = 0;
    for (int i = 0; value != phi; i++) {
        if (i == LONGEST_CHAIN || value->kind != VALUE_INSTRUCTION)
            return 0;
        if (value->opcode != OP_PHI || value->operand_count != 1) {
            if ((value->opcode != OP_ADD && value->opcode != OP_SUB && value->opcode != OP_GEP) ||
                value->operand_count != 2 || value->operands[1]->kind != VALUE_BITS ||
                !is_word(value->operands[1]->type))
                return 0;
            Bits bits = value->operands[1]->bits;
            uint64_t amount = (uint64_t)signed_word(bits_low(bits), bits.width);
            sum += value->opcode == OP_GEP   ? amount * value->steps[0].bytes
                   : value->opcode == OP_SUB ? -amount
                                             : amount;
        }
        value = value->operands[0];
    }
    return sum == 1ULL << 63 ? 0 : (int64_t)sum;
}

static const Value *counter_behind(const Value *value, const Block *header)
{
    while (value->kind == VALUE_INSTRUCTION &&
           (value->opcode == OP_ADD || opcode_has(value->opcode, TRAIT_CASTS)))
        value = value->operands[0];
    return value->kind == VALUE_INSTRUCTION && value->opcode == OP_PHI && value->block == header
               ? value
               : NULL;
}

static int64_t small_constant(const Value *value)
{
    return value->kind == VALUE_BITS && is_word(value->type)
               ? (int32_t)signed_word(bits_low(value->bits), value->type->bits)
               : INT64_MAX / 2;
}

uint64_t likely_rounds(const Survey *survey, const Block *header)
{
    uint64_t least = UINT64_MAX;
    FOR_EACH_BLOCK_IN(survey, header, block)
    {
        const Value *branch = block_terminator(block);
        const Value *test = branch->operand_count ? branch->operands[0] : NULL;
        if (!test || test->kind != VALUE_INSTRUCTION || test->opcode != OP_ICMP ||
            !is_exiting(survey, block))
            continue;
        const Value *phi = counter_behind(test->operands[0], header);
        int64_t stride = phi ? phi_stride(phi) : 0;
        for (uint32_t i = 0; stride && i < phi->operand_count; i++) {
            if (phi->blocks[i]->index >= header->index || phi->operands[i]->kind != VALUE_BITS)
                continue;
            uint64_t rounds =
                (uint64_t)((small_constant(test->operands[1]) - small_constant(phi->operands[i])) /
                           stride);
            least = rounds < least ? rounds : least;
        }
    }
    return least;
}

int64_t phi_stride(const Value *phi)
{
    int64_t stride = 0;
    for (uint32_t i = 0; phi->opcode == OP_PHI && i < phi->operand_count; i++) {
        if (phi->blocks[i]->index < phi->block->index)
            continue;
        int64_t added = added_since(phi->operands[i], phi);
        if (!added || (stride && stride != added))
            return 0;
        stride = added;
    }
    return stride;
}
