/* A walk rests on guesses, and one that fails is made again with others. */
#include "refine/align/walk/pairing.h"
#include "refine/align/walk/walk.h"

static Walk *walk_new(Matcher *matcher, const Survey *ours, const Survey *theirs,
                      bool has_landmarks)
{
    Arena *arena = matcher->graph->arena;
    Walk *walk = NEW(arena, Walk);
    Descent descent = trace_descent(arena, ours, theirs);
    *walk = (Walk){arena,
                   matcher->graph,
                   matcher,
                   {ours, theirs},
                   pair_allocas(arena, ours, theirs, has_landmarks),
                   descent.heirs,
                   descent.last_heirs,
                   .have_same_shape = ours->branch_count == theirs->branch_count};
    walk->float_makers = walk->selectors = walk->used_loads = walk->failed_guesses = walk->hulls =
        walk->resumptions = (Map){.arena = arena};
    walk->is_in_lockstep = walk->have_same_shape && !has_landmarks &&
                           ours->function->block_count == theirs->function->block_count;
    for (Side side = SOURCE; has_landmarks && side < SIDES; side++)
        walk->landmarks[side] = pair_blocks(arena, walk->surveys[side], walk->surveys[!side]);
    return walk;
}

/* With other guesses about its loops. */
static bool walk_again(Walk *walk)
{
    bool is_proved = false;
    if (walk->has_seen_rotation) {
        walk->doubts_rotation = true;
        is_proved = walk_functions(walk);
        walk->doubts_rotation = false;
    }
    if (!is_proved && walk->has_tied_one_side && walk->have_same_shape) {
        Map failed_guesses = walk->failed_guesses;
        walk->failed_guesses = (Map){.arena = walk->arena};
        walk->ties_only_across = true;
        is_proved = walk_functions(walk);
        walk->ties_only_across = false;
        walk->failed_guesses = failed_guesses;
    }
    if (!is_proved && walk->has_plain_cut) {
        walk->guesses_bounds = true;
        is_proved = walk_functions(walk);
    }
    if (!is_proved && walk->surveys[SOURCE]->headers.count && !is_out_of_time(walk->matcher)) {
        walk->guesses_bounds = walk->graph->trusts_comparisons = true;
        walk->failed_guesses = walk->hulls = (Map){.arena = walk->arena};
        is_proved = walk_functions(walk);
        walk->graph->trusts_comparisons = false;
        walk->matcher->assumes |= is_proved ? assuming(ASSUME_COMPARED_NOT_UNDEF) : 0;
    }
    return is_proved;
}

static uint64_t sum_of_successors(const Block *block)
{
    const Value *branch = block_terminator(block);
    uint64_t sum = 0;
    for (uint32_t i = 0; i < branch->block_count; i++)
        sum += branch->blocks[i]->index;
    return sum;
}

static bool branch_alike(const Function *source, const Function *target)
{
    bool do_so = source->block_count == target->block_count;
    for (uint32_t b = 0; do_so && b < source->block_count; b++)
        do_so = sum_of_successors(source->blocks[b]) == sum_of_successors(target->blocks[b]);
    return do_so;
}

static uint32_t progress_of(const Walk *walk)
{
    return role_at(walk, walk->stuck, TARGET)->rank;
}

const Walk *try_walks(Matcher *matcher, const Survey *source, const Survey *target)
{
    Walk *plain = walk_new(matcher, source, target, false);
    if (walk_functions(plain))
        return plain;
    if (plain->could_hasten_target) {
        Walk *hasty = walk_new(matcher, source, target, false);
        hasty->hastens_target = true;
        if (walk_functions(hasty))
            return hasty;
    }
    if (target->headers.count > source->headers.count || is_out_of_time(matcher)) {
        walk_again(plain);
        return plain;
    }
    Walk *marked = walk_new(matcher, source, target, true);
    if (walk_functions(marked))
        return marked;
    bool is_further = progress_of(marked) > progress_of(plain);
    if (!walk_again(is_further ? marked : plain) &&
        (is_further || !branch_alike(source->function, target->function)))
        walk_again(is_further ? plain : marked);
    return marked->stuck ? plain : marked;
}
