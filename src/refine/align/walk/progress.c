/* Which cycles must make progress. llvm.loop.mustprogress speaks of a natural loop, whose header
 * dominates its latches, and takes in all the cycles inside that. A round of one of those cannot
 * leave the loop, as the only way back in is through its header. */
#include "refine/align/walk/survey.h"

typedef VEC(const Block *) Blocks;

typedef struct BodySearch {
    Arena *arena;
    const Blocks *predecessors;
    const Block **owners; /* by block: the header whose body has taken it in last */
    Blocks body;
} BodySearch;

/* False, with nothing added, if the latch can be reached without passing the header. */
static bool add_latch(BodySearch *search, const Block *header, const Block *latch)
{
    uint32_t start = search->body.count;
    bool is_dominated = true;
    Blocks work = {0};
    VEC_PUSH(search->arena, work, latch);
    while (work.count && is_dominated) {
        const Block *block = work.items[--work.count];
        is_dominated = block->index >= header->index;
        if (block == header || search->owners[block->index] == header)
            continue;
        search->owners[block->index] = header;
        VEC_PUSH(search->arena, search->body, block);
        for (uint32_t i = 0; i < search->predecessors[block->index].count; i++)
            VEC_PUSH(search->arena, work, search->predecessors[block->index].items[i]);
    }
    while (!is_dominated && search->body.count > start)
        search->owners[search->body.items[--search->body.count]->index] = NULL;
    return is_dominated;
}

/* A cycle through the header may also leave its loop, and come back by another way. The target is
 * then held to its promise all the same. */
static void mark_loop(BodySearch *search, Survey *survey, const Block *header, Side side)
{
    Blocks latches = search->predecessors[header->index];
    bool is_loop = false, all_must = true, has_other_way = false;
    search->body.count = 0;
    for (uint32_t i = 0; i < latches.count; i++) {
        if (latches.items[i]->index < header->index)
            continue;
        bool is_latch = add_latch(search, header, latches.items[i]);
        is_loop |= is_latch;
        has_other_way |= !is_latch;
        all_must &= !is_latch || block_terminator(latches.items[i])->loop_must_progress;
    }
    if (!is_loop || !all_must)
        return;
    survey->blocks[header->index].must_progress |= !has_other_way || side == TARGET;
    for (uint32_t i = 0; i < search->body.count; i++)
        survey->blocks[search->body.items[i]->index].must_progress = true;
}

void find_progress(Arena *arena, Survey *survey, Side side)
{
    const Function *function = survey->function;
    Blocks *predecessors = NEW_ARRAY(arena, Blocks, function->block_count);
    bool any_must = false;
    for (uint32_t b = 0; b < function->block_count; b++)
        any_must |= block_terminator(function->blocks[b])->loop_must_progress;
    for (uint32_t b = 0; any_must && b < function->block_count; b++) {
        const Value *terminator = block_terminator(function->blocks[b]);
        for (uint32_t i = 0; i < terminator->block_count; i++)
            VEC_PUSH(arena, predecessors[terminator->blocks[i]->index], function->blocks[b]);
    }
    BodySearch search = {arena, predecessors,
                         .owners = NEW_ARRAY(arena, const Block *, function->block_count)};
    for (uint32_t b = 0; any_must && b < function->block_count; b++)
        mark_loop(&search, survey, function->blocks[b], side);
}
