/* Where blocks were merged, split or threaded, one function gets to the same code sooner than the
 * other. These tell which is to wait. They are guesses, which bear only on the order of the walk.
 */
#include "ir/same.h"
#include "refine/align/walk/walk.h"

enum { INSTRUCTIONS_COMPARED = 4 };

bool is_ahead(const Walk *walk, const Path *path, Side side)
{
    const Block *landmark =
        walk->landmarks[side] ? walk->landmarks[side][path->cursors[side].block->index] : NULL;
    return landmark && !is_at_header(walk, path, !side) &&
           role_at(walk, path, !side)->rank < walk->surveys[!side]->blocks[landmark->index].rank;
}

bool is_level_with_join(const Walk *walk, const Path *path, Side side)
{
    const Cursor *own = &path->cursors[side], *other = &path->cursors[!side];
    if (!walk->landmarks[side] || !other->waits || is_at_header(walk, path, !side))
        return false;
    for (uint32_t i = 0; i < INSTRUCTIONS_COMPARED; i++) {
        const Value *instruction = own->block->instructions[own->at + i];
        if (!same_operation(instruction, other->block->instructions[other->at + i]))
            return false;
        if (instruction == block_terminator(own->block))
            return i > 0;
    }
    return true;
}
