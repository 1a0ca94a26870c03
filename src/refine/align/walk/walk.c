/* Which path goes next, and which of its two functions. */
#include "refine/align/walk/cut.h"

#include "ir/same.h"

#include <stdlib.h>

enum { MOST_PATHS = 1024, MOST_ROUNDS = 600, MOST_PENDING = 256, CONDITIONS_DOUBTED = 3 };

/* How far the source may go on without the target, before the two are taken to have parted. */
enum { MOST_LONE_ROUNDS = 1, MOST_FORKS_PAST_A_LOOP = 2 };

Path *fork_path(Walk *walk, Path *path)
{
    Path *copy = arena_copy(walk->arena, path, sizeof *path);
    copy->knowledge = knowledge_fork(&path->knowledge);
    return copy;
}

void enqueue(Walk *walk, Path *path)
{
    if (path->is_undefined)
        return;
    if (is_within_cut(walk, path, TARGET))
        VEC_PUSH(walk->arena, walk->region->queue, path);
    else
        VEC_PUSH(walk->arena, walk->region->exits, path);
}

bool is_impossible(Walk *walk, Path *path)
{
    const Fact *fact = path->knowledge.conditions;
    for (int i = 0; fact && i < CONDITIONS_DOUBTED; i++, fact = fact->previous) {
        Claim claim = {.results = {walk->graph->truth[true], node_not(walk->graph, fact->node)},
                       .is_guess = true};
        if (prove_claim(walk->matcher, &path->knowledge, &claim, WIDTH_WIDE, WIDTH_WIDE))
            return true;
    }
    return false;
}

void give_up(Walk *walk, Path *path)
{
    if (!walk->region->must_repeat && is_impossible(walk, path))
        return;
    walk->stuck = path;
    const Value *ours = next_instruction(path, SOURCE);
    if (!walk->lone_site && ours->opcode == OP_CALL &&
        !same_operation(ours, next_instruction(path, TARGET)))
        walk->lone_site = ours->call->site;
}

static uint64_t position(const Walk *walk, const Path *path, Side side)
{
    const Cursor *cursor = &path->cursors[side];
    return ((uint64_t)role_at(walk, path, side)->rank << 32) + (2ULL * cursor->at) + !cursor->waits;
}

static int compare_paths(const Walk *walk, const Path *a, const Path *b)
{
    for (Side side = SOURCE; side < SIDES; side++)
        if (position(walk, a, side) != position(walk, b, side))
            return position(walk, a, side) < position(walk, b, side) ? -1 : 1;
    return 0;
}

typedef struct PathJoin {
    Knowledge *knowledge;
    Junction *junction;
} PathJoin;

static uintptr_t join_values(void *context, uint32_t key, uintptr_t a, uintptr_t b)
{
    (void)key;
    const PathJoin *join = context;
    return (uintptr_t)learn_choice(join->knowledge, join->junction, (const Node *)a,
                                   (const Node *)b);
}

static void settle_for_join(Walk *walk, Path *a, Path *b)
{
    for (int i = 0; i < 2 && !same_pending(&a->history, &b->history); i++) {
        Recall recall = recall_on(walk, i ? b : a);
        if (recall.history->pending[TARGET].count)
            settle_writes(&recall, NULL);
    }
}

/* The source may choose as the target would have on the other path, too. */
static void join_freezes(Walk *walk, Path *a, const Path *b)
{
    Nodes both = {0}, either = {0};
    for (uint32_t i = 0; i < a->freezes[SOURCE].count; i++)
        if (has_node(b->freezes[SOURCE], a->freezes[SOURCE].items[i]))
            VEC_PUSH(walk->arena, both, a->freezes[SOURCE].items[i]);
    for (const Path *path = a; path; path = path == a ? b : NULL)
        for (uint32_t i = 0; i < path->freezes[TARGET].count; i++)
            if (!has_node(either, path->freezes[TARGET].items[i]))
                VEC_PUSH(walk->arena, either, path->freezes[TARGET].items[i]);
    uint32_t dropped = either.count > FREEZES_KEPT ? either.count - FREEZES_KEPT : 0;
    a->freezes[SOURCE] = both;
    a->freezes[TARGET] = dropped ? (Nodes){either.items + dropped, .count = FREEZES_KEPT} : either;
}

static void join_paths(Walk *walk, Path *a, Path *b)
{
    discharge_unshared_hazards(walk, a, b);
    Junction *junction = knowledge_join(&a->knowledge, &b->knowledge, &a->knowledge);
    a->hazards = joined_hazards(walk, a->hazards, b->hazards, junction->gate);
    a->history = history_join(walk->arena, &a->history, &b->history, junction);
    for (Side side = SOURCE; side < SIDES; side++) {
        Cursor *ours = &a->cursors[side], *theirs = &b->cursors[side];
        ours->values = table_merge(walk->arena, ours->values, theirs->values, join_values,
                                   &(PathJoin){&a->knowledge, junction});
        ours->may_spin = side == SOURCE ? ours->may_spin || theirs->may_spin
                                        : ours->may_spin && theirs->may_spin;
        ours->jumps = ours->jumps < theirs->jumps ? ours->jumps : theirs->jumps;
    }
    join_freezes(walk, a, b);
    a->lone_forks = a->lone_forks && b->lone_forks
                        ? (a->lone_forks < b->lone_forks ? a->lone_forks : b->lone_forks) - 1
                        : 0;
    a->uncut = a->uncut ? a->uncut : b->uncut;
    a->rounds = a->rounds > b->rounds ? a->rounds : b->rounds;
}

static Path *take_out(Walk *walk, uint32_t index)
{
    Path *path = walk->region->queue.items[index];
    memmove(walk->region->queue.items + index, walk->region->queue.items + index + 1,
            (--walk->region->queue.count - index) * sizeof(Path *));
    return path;
}

static int by_parting(const void *a, const void *b)
{
    return compare_knowledge(&(*(Path *const *)a)->knowledge, &(*(Path *const *)b)->knowledge);
}

/* The target's first block from this one on that is a header, or does more than jump at its end. */
static const Block *end_of_jumps(const Walk *walk, const Block *block)
{
    while (!walk->surveys[TARGET]->blocks[block->index].is_header &&
           block_terminator(block)->block_count == 1)
        block = block_terminator(block)->blocks[0];
    return block;
}

static bool leads_to_header(const Walk *walk, const Block *block)
{
    return walk->surveys[TARGET]->blocks[end_of_jumps(walk, block)->index].is_header;
}

/* The source has left its loop, and the target has yet to test whether to enter another heir. */
static bool is_before_needless_heir(const Walk *walk, const Path *path)
{
    const Block *block = path->cursors[TARGET].block;
    if (!path->has_left_heir || leads_to_header(walk, block))
        return false;
    const Value *test = block_terminator(end_of_jumps(walk, block));
    return test->block_count == 2 &&
           (leads_to_header(walk, test->blocks[0]) || leads_to_header(walk, test->blocks[1]));
}

/* The target has left a loop that does several rounds at once, and the source has some to go. */
static bool is_past_last_heir(const Walk *walk, const Path *path)
{
    const Survey *target = walk->surveys[TARGET];
    const Block *loop = role_at(walk, path, SOURCE)->loop;
    const Block *heir = loop && walk->heirs[loop->index] > 1 ? walk->last_heirs[loop->index] : NULL;
    return heir && role_at(walk, path, TARGET)->rank >
                       target->blocks[last_block_of(target, heir)->index].rank;
}

/* What each knows of the rounds that are left would be lost in a join. */
static bool is_between_heirs(const Walk *walk, const Path *path)
{
    return is_at_header(walk, path, SOURCE) &&
           walk->heirs[path->cursors[SOURCE].block->index] > 1 &&
           (!walk->region->cut ||
            walk->region->cut->headers[SOURCE] != path->cursors[SOURCE].block);
}

/* Those that parted last are joined first, which keeps the gates short. */
static Path *next_path(Walk *walk)
{
    uint32_t first = 0;
    for (uint32_t i = 1; i < walk->region->queue.count; i++)
        if (compare_paths(walk, walk->region->queue.items[i], walk->region->queue.items[first]) < 0)
            first = i;
    Path *path = take_out(walk, first);
    if (is_between_heirs(walk, path) || is_past_last_heir(walk, path) ||
        is_before_needless_heir(walk, path))
        return path;
    for (uint32_t i = walk->region->queue.count; i--;)
        if (!compare_paths(walk, walk->region->queue.items[i], path))
            settle_for_join(walk, path, walk->region->queue.items[i]);
    /* A join keeps one list of pending writes, so they are compared only once none can change. */
    VEC(Path *) here = {0};
    for (uint32_t i = walk->region->queue.count; i--;)
        if (!compare_paths(walk, walk->region->queue.items[i], path) &&
            same_pending(&path->history, &walk->region->queue.items[i]->history))
            VEC_PUSH(walk->arena, here, take_out(walk, i));
    if (!here.count)
        return path;
    VEC_PUSH(walk->arena, here, path);
    qsort(here.items, here.count, sizeof(Path *), by_parting);
    while (here.count > 1) {
        uint32_t best = 0, deepest = 0;
        for (uint32_t i = 0; i + 1 < here.count; i++) {
            uint32_t depth = shared_depth(&here.items[i]->knowledge, &here.items[i + 1]->knowledge);
            best = depth > deepest ? i : best;
            deepest = depth > deepest ? depth : deepest;
        }
        join_paths(walk, here.items[best], here.items[best + 1]);
        memmove(here.items + best + 1, here.items + best + 2,
                (--here.count - best - 1) * sizeof(Path *));
    }
    return here.items[0];
}

static void release(Walk *walk, Path *path, Side side)
{
    const Block *block = path->cursors[side].block;
    path->has_left_heir &= side == TARGET;
    if (side == SOURCE && is_at_header(walk, path, SOURCE)) {
        if (meet_lone_loop(walk, path))
            return;
        path->rounds++;
        path->lone_rounds += path->lone_forks > 0;
        if (!path->uncut && walk->heirs[block->index])
            path->uncut = block;
    }
    path->cursors[side].waits = false;
    enqueue(walk, path);
}

static bool has_company(const Walk *walk, const Path *path)
{
    for (uint32_t i = 0; i < walk->region->queue.count; i++)
        if (position(walk, walk->region->queue.items[i], SOURCE) == position(walk, path, SOURCE))
            return true;
    return false;
}

/* The source leads, unless another path is waiting for this one's target. */
static Side side_to_release(const Walk *walk, const Path *path)
{
    if (!path->cursors[TARGET].waits)
        return SOURCE;
    if (!path->cursors[SOURCE].waits || is_at_header(walk, path, SOURCE) ||
        is_before_needless_heir(walk, path))
        return TARGET;
    return has_company(walk, path) ? TARGET : SOURCE;
}

static bool is_branch(const Value *instruction)
{
    return instruction->opcode == OP_BR || instruction->opcode == OP_SWITCH;
}

static bool is_jump(const Value *instruction)
{
    return instruction->opcode == OP_BR && !instruction->operand_count;
}

bool step_source_alone(Walk *walk, Path *path)
{
    const Value *next = next_instruction(path, SOURCE);
    if (path->cursors[SOURCE].waits) {
        release(walk, path, SOURCE);
        return true;
    }
    if (is_branch(next) && next->operand_count) {
        return take_known_branch(walk, path, SOURCE) || branch_alone(walk, path, SOURCE);
    }
    if (next->opcode == OP_UNREACHABLE)
        return true;
    if (is_write(next)) {
        write_on(walk, path, SOURCE);
    } else if (!advance(walk, path, SOURCE) && !call_in_source(walk, path)) {
        return false;
    }
    enqueue(walk, path);
    return true;
}

static bool is_call(const Value *instruction)
{
    return instruction->opcode == OP_SCOPE_DECL ||
           (!is_write(instruction) && opcode_info[instruction->opcode].group != GROUP_CONTROL);
}

/* Neither can run freely. */
static bool step_blocked(Walk *walk, Path *path)
{
    const Value *ours = next_instruction(path, SOURCE), *theirs = next_instruction(path, TARGET);
    if (ours->opcode == OP_UNREACHABLE)
        return true;
    drop_matched_hazards(walk, path);
    if ((is_branch(ours) && take_known_branch(walk, path, SOURCE)) ||
        (is_branch(theirs) && take_known_branch(walk, path, TARGET)))
        return true;
    if (!same_operation(ours, theirs) && call_in_target(walk, path)) {
        enqueue(walk, path);
        return true;
    }
    if (is_branch(ours) && is_branch(theirs)) {
        branch_together(walk, path);
        return true;
    }
    if (is_branch(ours) || (is_branch(theirs) && branch_alone(walk, path, TARGET)))
        return !is_branch(ours) || branch_alone(walk, path, SOURCE);
    if (ours->opcode == OP_RET && theirs->opcode == OP_RET)
        return return_both(walk, path);
    if (is_write(ours) && is_write(theirs))
        write_both(walk, path);
    else if (is_write(ours) || is_write(theirs))
        write_on(walk, path, is_write(ours) ? SOURCE : TARGET);
    else if (!(is_call(ours) && is_call(theirs) && call_both(walk, path)) &&
             !call_in_source(walk, path))
        return false;
    enqueue(walk, path);
    return true;
}

/* The source stands at a loop, and the target has yet to reach its own. False if the source should
 * go first after all, as it must for a loop that was rotated or unrolled. */
static bool catch_up(Walk *walk, Path *path)
{
    const Value *theirs = next_instruction(path, TARGET);
    uint32_t heirs = walk->heirs[path->cursors[SOURCE].block->index];
    if (!heirs || is_past_last_heir(walk, path))
        return false;
    if (heirs > 1)
        learn_that_loop_ends(walk, path);
    if (is_branch(theirs))
        return (path->lone_forks ? follow_source(walk, path)
                                 : take_known_branch(walk, path, TARGET)) ||
               (heirs > 1 &&
                (!is_exiting(walk->surveys[TARGET], theirs->block) ||
                 has_done_its_rounds(walk, path)) &&
                branch_alone(walk, path, TARGET));
    const Value *last = block_terminator(theirs->block);
    if (!is_write(theirs) || last->block_count != 1 || !leads_to_header(walk, last->blocks[0]) ||
        (heirs > 1 && role_at(walk, path, TARGET)->loop == theirs->block))
        return false;
    write_on(walk, path, TARGET);
    enqueue(walk, path);
    return true;
}

/* A load behind a write that the other side has yet to make would give what nothing is known of. */
static bool move_freely(Walk *walk, Path *path)
{
    Side first = path->history.pending[TARGET].count ? SOURCE : TARGET;
    if (first == SOURCE && is_awaited(walk, path, TARGET))
        first = TARGET;
    if (walk->landmarks[SOURCE] && is_jump(next_instruction(path, !first)))
        first = !first;
    if (path->cursors[SOURCE].pauses)
        drop_matched_hazards(walk, path);
    if (path->cursors[first].pauses)
        first = !first;
    for (Side side = first, turn = 0; turn < SIDES; turn++, side = !side) {
        if (is_level_with_join(walk, path, side))
            continue;
        if (advance(walk, path, side))
            return true;
        if (is_awaited(walk, path, side)) {
            write_on(walk, path, side);
            return true;
        }
    }
    return false;
}

/* Past a loop of the source, the target may have yet to pass by the other loops that came of it. */
static bool passes_heirs(Walk *walk, Path *path)
{
    return path->has_left_heir && path->cursors[SOURCE].waits && follow_source(walk, path);
}

/* Where jumps were threaded, the target waits at a join that the source has yet to get to. */
static bool follows_known_branch(Walk *walk, Path *path)
{
    return !walk->have_same_shape && !path->cursors[SOURCE].waits &&
           is_branch(next_instruction(path, SOURCE)) && take_known_branch(walk, path, SOURCE);
}

/* Where the target has made selects of the source's branch, it waits at its next join. It would
 * else run on past that, once for each of the paths that meet there. */
static bool forks_for_selects(Walk *walk, Path *path)
{
    const Value *branch = next_instruction(path, SOURCE);
    if (walk->have_same_shape || path->cursors[SOURCE].waits || branch->opcode != OP_BR ||
        !branch->operand_count)
        return false;
    const Node *condition = without_negation(node_of(walk, path, SOURCE, branch->operands[0]));
    return map_get(&walk->selectors, condition->id) && branch_alone(walk, path, SOURCE);
}

/* Jump threading makes a branch of a select, on its condition frozen. The source waits at its join
 * meanwhile, as the threaded paths do. */
static bool unfolds_select(Walk *walk, Path *path)
{
    const Value *branch = next_instruction(path, TARGET);
    bool may = !path->cursors[TARGET].waits && branch->opcode == OP_BR && branch->operand_count &&
               branch->operands[0]->opcode == OP_FREEZE && !is_at_header(walk, path, SOURCE) &&
               has_company(walk, path);
    walk->could_hasten_target |= may;
    return may && walk->hastens_target && branch_alone(walk, path, TARGET);
}

/* One side waits at a join until the other has got to the block that does the same. Else it would
 * run on once for each of the paths that meet there. */
static bool closes_up(Walk *walk, Path *path)
{
    bool awaits[SIDES];
    for (Side side = SOURCE; side < SIDES; side++)
        awaits[side] = path->cursors[side].waits && is_ahead(walk, path, side);
    if (awaits[SOURCE] == awaits[TARGET])
        return false;
    if (awaits[TARGET])
        return step_source_alone(walk, path);
    if (path->cursors[TARGET].waits) {
        release(walk, path, TARGET);
        return true;
    }
    return is_branch(next_instruction(path, TARGET)) &&
           (take_known_branch(walk, path, TARGET) || branch_alone(walk, path, TARGET));
}

/* What the source has tested on its own tells the target's way, and may be lost in the join. */
static bool follows_to_join(Walk *walk, Path *path)
{
    if (!path->lone_forks || !path->cursors[SOURCE].waits || is_at_header(walk, path, SOURCE) ||
        path->cursors[TARGET].waits || !is_branch(next_instruction(path, TARGET)))
        return false;
    bool follows = walk->hastens_target || merges_last_test(walk, path);
    walk->could_hasten_target |= !follows;
    return follows && follow_source(walk, path);
}

static void step(Walk *walk, Path *path)
{
    if (is_lone(walk->region->cut)) {
        if (!step_source_alone(walk, path))
            give_up(walk, path);
    } else if (is_at_header(walk, path, TARGET)) {
        reach_header(walk, path);
    } else if (starts_peeled_round(walk, path)) {
        release(walk, path, SOURCE);
    } else if (move_freely(walk, path)) {
        if (!follows_to_join(walk, path))
            enqueue(walk, path);
    } else if (is_at_header(walk, path, SOURCE) && !path->cursors[TARGET].waits &&
               catch_up(walk, path)) {
        return;
    } else if (path->cursors[SOURCE].waits || path->cursors[TARGET].waits) {
        if (!follows_known_branch(walk, path) && !passes_heirs(walk, path) &&
            !forks_for_selects(walk, path) && !unfolds_select(walk, path) && !closes_up(walk, path))
            release(walk, path, side_to_release(walk, path));
    } else if (!step_blocked(walk, path)) {
        give_up(walk, path);
    }
}

static bool have_parted(const Walk *walk, const Path *path)
{
    return path->lone_rounds > MOST_LONE_ROUNDS ||
           (path->lone_forks > MOST_FORKS_PAST_A_LOOP && !is_within_cut(walk, path, SOURCE));
}

static bool is_too_much(const Walk *walk, const Path *path)
{
    return walk->region->queue.count > MOST_PATHS || walk->graph->count >= TABLE_SIZE / 2 ||
           path->rounds > MOST_ROUNDS ||
           path->history.pending[SOURCE].count + path->history.pending[TARGET].count >
               MOST_PENDING ||
           is_out_of_time(walk->matcher);
}

/* The paths in the source's loop go first, so by the time that one has left it, all guesses have
 * been put to the test. */
void walk_region(Walk *walk, Region *region, Path *first)
{
    region->outer = walk->region;
    walk->region = region;
    enqueue(walk, first);
    while (region->queue.count && !walk->stuck && !region->has_moved) {
        Path *path = next_path(walk);
        if (region->must_repeat && !is_within_cut(walk, path, SOURCE))
            break;
        if (is_too_much(walk, path))
            walk->stuck = path;
        else if (have_parted(walk, path))
            give_up(walk, path);
        else
            step(walk, path);
    }
    walk->region = region->outer;
}

bool walk_functions(Walk *walk)
{
    walk->stuck = NULL;
    walk->cut_count = 0;
    Path *path = NEW(walk->arena, Path);
    enter_function(walk, path);
    walk_region(walk, NEW(walk->arena, Region), path);
    return !walk->stuck;
}
