/* Where blocks were merged, split or threaded, one function gets to the same code sooner than the
 * other. These tell which is to wait. They are guesses, which bear only on the order of the walk.
 */
#include "ir/same.h"
#include "refine/align/walk/cut.h"

enum { INSTRUCTIONS_COMPARED = 4 };

bool is_ahead(const Walk *walk, const Path *path, Side side)
{
    const Block *landmark =
        walk->landmarks[side] ? walk->landmarks[side][path->cursors[side].block->index] : NULL;
    return landmark && !is_at_header(walk, path, !side) &&
           role_at(walk, path, !side)->rank < walk->surveys[!side]->blocks[landmark->index].rank;
}

static bool go_on_alike(const Path *path)
{
    const Cursor *ours = &path->cursors[SOURCE], *theirs = &path->cursors[TARGET];
    for (uint32_t i = 0; i < INSTRUCTIONS_COMPARED; i++) {
        const Value *instruction = ours->block->instructions[ours->at + i];
        if (!same_operation(instruction, theirs->block->instructions[theirs->at + i]))
            return false;
        if (instruction == block_terminator(ours->block))
            return i > 0;
    }
    return true;
}

bool is_level_with_join(const Walk *walk, const Path *path, Side side)
{
    return walk->landmarks[side] && path->cursors[!side].waits &&
           !is_at_header(walk, path, !side) && go_on_alike(path);
}

bool starts_peeled_round(const Walk *walk, const Path *path)
{
    const Block *header = path->cursors[SOURCE].block;
    const LoopCut *cut = walk->region->cut;
    return is_at_header(walk, path, SOURCE) && walk->heirs[header->index] > 1 &&
           !path->cursors[TARGET].waits && !(cut && cut->headers[SOURCE] == header) &&
           go_on_alike(path);
}
