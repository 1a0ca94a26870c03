#include "refine/align/walk/cut.h"

#include "refine/align/graph/attributes.h"
#include "refine/align/graph/calls.h"
#include "refine/align/walk/pairing.h"

#include <stdlib.h>

enum { GUESS_INVARIANT = 200 };
enum { MOST_WALKS = 30, MOST_CUTS = 20000 };

bool is_lone(const LoopCut *cut)
{
    return cut && !cut->headers[TARGET];
}

bool is_within_cut(const Walk *walk, const Path *path, Side side)
{
    const LoopCut *cut = walk->region->cut;
    side = is_lone(cut) ? SOURCE : side;
    return !cut || is_in_loop(walk->surveys[side], cut->headers[side], path->cursors[side].block);
}

static uint64_t headers_key(const Block *ours, const Block *theirs)
{
    return ((uint64_t)ours->index << 32) + (theirs ? theirs->index : 0);
}

static uint64_t variable_key(const LoopCut *cut, Side side, const Value *value)
{
    return hash_mix(hash_mix(cut->key, side), value->id);
}

/* False only if nothing after the cursor can use the value before it is defined again. */
static bool may_be_live(const Walk *walk, const Cursor *cursor, Side side, const Value *value)
{
    const Survey *survey = walk->surveys[side];
    if (!value || !value->type->lanes)
        return false;
    if (value->block != cursor->block)
        return survey->leaves_block[value->id] &&
               survey->blocks[value->block->index].rank < survey->blocks[cursor->block->index].rank;
    for (uint32_t i = 0; i < cursor->at; i++)
        if (cursor->block->instructions[i] == value)
            return true;
    return false;
}

LoopVariable *variable_of(const LoopCut *cut, Side side, const Value *value)
{
    for (uint32_t i = 0; i < cut->variables.count; i++)
        if (cut->variables.items[i]->value == value && cut->variables.items[i]->side == side)
            return cut->variables.items[i];
    return NULL;
}

static void add_variable(Walk *walk, Path *path, LoopCut *cut, Side side, const Value *value)
{
    const Node *first = (const Node *)table_get(path->cursors[side].values, value->id);
    if (!first || !may_be_live(walk, &path->cursors[side], side, value) ||
        variable_of(cut, side, value))
        return;
    LoopVariable *variable = NEW(walk->arena, LoopVariable);
    *variable = (LoopVariable){side, value, first, .stride = phi_stride(value),
                               .key = variable_key(cut, side, value)};
    VEC_PUSH(walk->arena, cut->variables, variable);
}

static void add_block(Walk *walk, Path *path, LoopCut *cut, Side side, const Block *block)
{
    for (uint32_t i = 0; i < block->instruction_count; i++)
        add_variable(walk, path, cut, side, block->instructions[i]);
}

/* The values of the loop itself, and any other that an earlier walk saw change. */
static void find_variables(Walk *walk, Path *path, LoopCut *cut, Side side)
{
    const Survey *survey = walk->surveys[side];
    for (uint32_t rank = survey->blocks[cut->headers[side]->index].first_rank;
         rank <= role_at(walk, path, side)->rank; rank++)
        add_block(walk, path, cut, side, survey->by_rank[rank]);
    if (has_failed(walk, hash_mix(cut->key, GUESS_INVARIANT)))
        FOR_EACH_INSTRUCTION (survey->function, value)
            if (has_failed(walk, hash_mix(variable_key(cut, side, value), GUESS_INVARIANT)))
                add_variable(walk, path, cut, side, value);
}

static bool may_release(const Survey *survey, const Block *header)
{
    FOR_EACH_BLOCK_IN(survey, header, block)
    for (uint32_t i = 0; i < block->instruction_count; i++)
        if (operation_may_release(block->instructions[i]))
            return true;
    return false;
}

static bool has_stride(const LoopCut *cut, Side side, int64_t stride)
{
    for (uint32_t i = 0; i < cut->variables.count; i++)
        if (cut->variables.items[i]->side == side && cut->variables.items[i]->stride == stride)
            return true;
    return false;
}

/* A vectorized loop gets a counter of the source's rounds. A remainder has all the strides of the
 * source. */
static uint32_t counted_pace(const Walk *walk, const LoopCut *cut)
{
    if (is_lone(cut) || walk->heirs[cut->headers[SOURCE]->index] < 2)
        return 1;
    uint32_t factor = unroll_factor(cut->headers[SOURCE], cut->headers[TARGET]);
    int64_t pace = MOST_UNROLLED + 1;
    bool is_remainder = true;
    for (uint32_t i = 0; i < cut->variables.count; i++) {
        const LoopVariable *variable = cut->variables.items[i];
        if (variable->side == SOURCE)
            is_remainder &= !variable->stride || has_stride(cut, TARGET, variable->stride);
        else if (is_word(variable->value->type) && variable->stride > 0 && variable->stride < pace)
            pace = variable->stride;
    }
    return factor ? factor : is_remainder || pace > MOST_UNROLLED ? 1 : (uint32_t)pace;
}

static uint32_t pace_of(const LoopCut *cut)
{
    int64_t pace = 1;
    for (uint32_t i = 0; i < cut->variables.count; i++) {
        const LoopVariable *variable = cut->variables.items[i], *leader = variable->leader;
        if (leader && variable->tie != TIE_OFFSET && variable->stride &&
            llabs(leader->stride) / llabs(variable->stride) > pace)
            pace = llabs(leader->stride) / llabs(variable->stride);
    }
    return pace > MOST_UNROLLED ? 1 : (uint32_t)pace;
}

bool has_done_its_rounds(const Walk *walk, const Path *path)
{
    const LoopCut *cut = walk->region->cut;
    return cut && cut->headers[SOURCE] == path->cursors[SOURCE].block &&
           path->cursors[SOURCE].jumps > cut->cursors[SOURCE].jumps &&
           path->rounds + 1 >= cut->pace;
}

/* Leaves the path at the start of an arbitrary round. */
static LoopCut *cut_loop(Walk *walk, Path *path, const Block *theirs)
{
    const Block *ours = path->cursors[SOURCE].block;
    LoopCut *cut = NEW(walk->arena, LoopCut);
    *cut = (LoopCut){hash_mix(headers_key(ours, theirs), walk->guesses_bounds),
                     .headers = {path->uncut && theirs ? path->uncut : ours, theirs},
                     .outside = {path->cursors[SOURCE].values, path->cursors[TARGET].values}};
    cut->newest = walk->graph->count;
    cut->hazards = path->hazards;
    if (theirs)
        find_variables(walk, path, cut, TARGET);
    find_variables(walk, path, cut, SOURCE);
    cut->pace = counted_pace(walk, cut);
    cut->is_counted = cut->pace > 1;
    cut->has_lanes = cut->is_counted && !unroll_factor(cut->headers[SOURCE], theirs);
    if (cut->is_counted)
        find_reductions(walk, cut);
    choose_ties(walk, path, cut);
    cut->pace = cut->is_counted ? cut->pace : pace_of(cut);
    find_mirrors(walk, path, cut);
    find_fills(walk, path, cut);
    if (walk->guesses_bounds)
        guess_bounds(walk, path, cut);

    generalize_memory(walk, path, cut);
    if (theirs && may_release(walk->surveys[TARGET], theirs))
        learn_release(&path->knowledge);
    for (uint32_t i = 0; i < cut->variables.count; i++) {
        const LoopVariable *variable = cut->variables.items[i];
        set_node(walk, path, variable->side, variable->value, variable->node);
    }
    assume_fills(walk, path, cut);
    assume_bounds(walk, path, cut);
    /* Each round would take them again. */
    path->freezes[SOURCE] = (Nodes){0};
    path->cursors[SOURCE].may_spin = false;
    memcpy(cut->cursors, path->cursors, sizeof cut->cursors);
    path->knowledge = knowledge_fork(&path->knowledge);
    if (theirs) {
        path->uncut = NULL;
        path->rounds = path->lone_forks = path->lone_rounds = 0;
        path->cursors[TARGET].waits = false;
    }
    /* The source's header may belong to a loop within, which is yet to be cut. */
    path->cursors[SOURCE].waits &= cut->headers[SOURCE] != ours;
    return cut;
}

static void check_spared_places(Walk *walk, Region *region)
{
    Iterations *iterations = region->cut->record->iterations;
    for (uint32_t i = 0; i < iterations->spared.count; i++) {
        if (!loop_spares(walk->graph, region->cut->record, &iterations->spared.items[i].place)) {
            map_put(&walk->failed_guesses, iterations->spared.items[i].guess, 1);
            region->must_repeat = true;
        }
    }
    iterations->is_complete = true;
}

/* The loop may have run the same operation again, on memory that was freed in between. */
static bool may_be_new(const Walk *walk, const LoopCut *cut, const Node *hazard)
{
    return (node_is(hazard, OP_LOAD) || asks_for_memory(&hazard->value)) &&
           may_release(walk->surveys[TARGET], cut->headers[TARGET]);
}

/* A source that cannot go round for ever must leave the loop, so what it does after can vouch for a
 * hazard from before. A call that might keep it there would have had to discharge the hazard. */
static bool defer_old_hazards(const Walk *walk, const Path *path, LoopCut *cut)
{
    bool are_old = !path->cursors[SOURCE].may_spin;
    for (uint32_t i = 0; are_old && i < path->hazards.count; i++)
        are_old = has_hazard(cut->hazards, path->hazards.items[i]) &&
                  !may_be_new(walk, cut, path->hazards.items[i].operation);
    cut->defers_hazards |= are_old;
    return are_old;
}

/* If each path that goes round has shown that the hazards from before the loop are harmless, so has
 * one that cannot leave the loop in its first round. */
static void drop_old_hazards(Walk *walk, const Path *entry, const LoopCut *cut, Path *exit)
{
    if (!entry->hazards.count || discharge_hazards(walk, exit) || cut->defers_hazards)
        return;
    Path *first = fork_path(walk, exit);
    for (uint32_t i = 0; i < cut->variables.count; i++) {
        const LoopVariable *variable = cut->variables.items[i];
        if (variable->tie == TIE_OWN && variable->value->type->lanes == 1 &&
            (variable->value->type->kind == TYPE_INTEGER ||
             variable->value->type->kind == TYPE_POINTER) &&
            definedness(&entry->knowledge, variable->first) == KNOWN_DEFINED)
            learn_condition(
                &first->knowledge,
                node_compare(walk->graph, HOLDS_IF_EQUAL, variable->node, variable->first), false);
    }
    if (!is_impossible(walk, first))
        return;
    Hazards left = {0};
    for (uint32_t i = 0; i < exit->hazards.count; i++)
        if (!has_hazard(entry->hazards, exit->hazards.items[i]) ||
            may_be_new(walk, cut, exit->hazards.items[i].operation))
            VEC_PUSH(walk->arena, left, exit->hazards.items[i]);
    exit->hazards = left;
}

/* Gives the paths that leave the loop, unless the walk fails. */
static Paths walk_loop(Walk *walk, Path *entry, const Block *header)
{
    for (int walks = 0; walks < MOST_WALKS && !deadline_passed(walk->matcher->deadline); walks++) {
        Path *path = fork_path(walk, entry);
        Region region = {.cut = cut_loop(walk, path, header)};
        region.has_wide_rounds = region.cut->is_counted;
        /* It takes bounds to show that the source stays for a whole round of the target. */
        if (region.cut->is_counted && !walk->guesses_bounds)
            break;
        walk->stuck = NULL;
        walk->cut_count++;
        bool was_patient = walk->matcher->is_patient;
        walk->matcher->is_patient = region.cut->is_counted;
        walk_region(walk, &region, path);
        walk->matcher->is_patient = was_patient;
        if (!region.must_retie && (!walk->stuck || region.must_repeat))
            check_spared_places(walk, &region);
        if (!region.must_repeat && !(walk->stuck && doubt_a_condition(walk, region.cut))) {
            for (uint32_t i = 0; header && !walk->stuck && i < region.exits.count; i++) {
                end_fills(walk, region.exits.items[i], region.cut);
                drop_old_hazards(walk, entry, region.cut, region.exits.items[i]);
            }
            return region.exits;
        }
    }
    walk->stuck = entry;
    return (Paths){0};
}

/* `header` is the target's, or NULL if only the source has the loop. Hazards that are left go into
 * it. */
static void enter_loop(Walk *walk, Path *path, const Block *header)
{
    Recall recall = recall_on(walk, path);
    if (!header || path->history.pending[TARGET].count)
        learn_that_loop_ends(walk, path);
    if (header) {
        settle_writes(&recall, NULL);
        discharge_hazards_ahead(walk, path);
    }
    Paths exits = walk_loop(walk, path, header);
    bool is_last_try = walk->guesses_bounds || !walk->region->cut;
    if (walk->stuck && !walk->guesses_bounds && !walk->region->cut) {
        walk->guesses_bounds = true;
        exits = walk_loop(walk, path, header);
        walk->guesses_bounds = false;
    } else if (!walk->stuck) {
        walk->has_plain_cut |= !walk->guesses_bounds && !walk->region->cut;
    }
    for (uint32_t i = 0; !walk->stuck && i < exits.count; i++) {
        exits.items[i]->cursors[SOURCE].may_spin |= path->cursors[SOURCE].may_spin;
        exits.items[i]->has_left_heir = walk->heirs[path->cursors[SOURCE].block->index] > 1;
        enqueue(walk, exits.items[i]);
    }
    if (walk->stuck && header && is_last_try && path->history.pending[TARGET].count &&
        likely_rounds(walk->surveys[TARGET], header) <= MOST_UNROLLED) {
        walk->stuck = NULL;
        path->unrolled = header;
        enqueue(walk, path);
    }
}

typedef struct ChangeSearch {
    Walk *walk;
    const LoopCut *cut;
    Side side;
} ChangeSearch;

static uintptr_t note_change(void *context, uint32_t key, uintptr_t before, uintptr_t after)
{
    const ChangeSearch *search = context;
    const LoopCut *cut = search->cut;
    const Value *value = search->walk->surveys[search->side]->values[key];
    if (before != after && !variable_of(cut, search->side, value) &&
        may_be_live(search->walk, &cut->cursors[search->side], search->side, value)) {
        fail_guess(search->walk, hash_mix(cut->key, GUESS_INVARIANT));
        fail_guess(search->walk, hash_mix(variable_key(cut, search->side, value), GUESS_INVARIANT));
    }
    return 0;
}

/* Both have gone round, so if one loop never ends, neither does the other. A loop that only the
 * source has must end. */
static void go_round(Walk *walk, Path *path, LoopCut *cut)
{
    for (Side side = SOURCE; side < SIDES; side++)
        table_merge(walk->arena, cut->cursors[side].values, path->cursors[side].values, note_change,
                    &(ChangeSearch){walk, cut, side});
    if (!check_ties(walk, path, cut)) {
        walk->stuck = path;
        return;
    }
    /* Under a wrong tie, other guesses fail for no fault of theirs. */
    if (walk->region->must_retie)
        return;
    check_fills(walk, path, cut);
    check_mirrors(walk, path, cut);
    check_bounds(walk, path, cut);
    Recall recall = recall_on(walk, path);
    if (!same_pending(&path->history, &cut->history))
        settle_writes(&recall, NULL);
    VEC_PUSH(walk->arena, cut->record->iterations->ends, path->history.last);
    if (!same_pending(&path->history, &cut->history))
        note_sunk_stores(walk, path, cut);
    if (walk->region->must_repeat)
        return;
    if (cut->is_counted)
        discharge_hazards_ahead(walk, path);
    bool may_spin = path->cursors[SOURCE].may_spin;
    /* The source may never get to a write that the target has made, though a fill must end. */
    bool writes_early = may_spin && path->history.pending[TARGET].count && !cut->fills.count;
    if (writes_early || !same_pending(&path->history, &cut->history) ||
        (is_lone(cut) ? may_spin
                      : !(discharge_hazards(walk, path) || defer_old_hazards(walk, path, cut)) ||
                            (may_spin && !path->cursors[TARGET].may_spin)))
        give_up(walk, path);
}

/* The target's loop is rotated, though its first test is gone. So the source has gone past the cut
 * by the time that the target is back, and the cut has to move. */
static bool move_cut(Walk *walk, const Path *path, const LoopCut *cut)
{
    const Block *ours = cut->cursors[SOURCE].block;
    uint64_t key = headers_key(ours, cut->headers[TARGET]);
    if (path->uncut != ours || is_at_header(walk, path, SOURCE) ||
        !is_exiting(walk->surveys[SOURCE], ours) || block_terminator(ours)->blocks[0] == ours ||
        path->cursors[SOURCE].block == ours || map_get(&walk->resumptions, key))
        return false;
    map_put(&walk->resumptions, key, (uintptr_t)path->cursors[SOURCE].block);
    walk->region->must_repeat = walk->region->has_moved = true;
    return true;
}

static bool has_exiting_latch(const Survey *survey, const Block *header)
{
    FOR_EACH_BLOCK_IN(survey, header, block)
    {
        const Value *branch = block_terminator(block);
        for (uint32_t i = 0; i < branch->block_count; i++)
            if (branch->blocks[i] == header && is_exiting(survey, block))
                return true;
    }
    return false;
}

/* The source's block that the target's loop starts with, if it seems to have been rotated. */
static const Block *rotated_start(const Walk *walk, const Block *ours, const Block *theirs)
{
    const Survey *source = walk->surveys[SOURCE];
    const Value *test = block_terminator(ours);
    if (test->opcode != OP_BR || !is_exiting(source, ours) || has_exiting_latch(source, ours) ||
        !has_exiting_latch(walk->surveys[TARGET], theirs))
        return NULL;
    return test->blocks[!is_in_loop(source, ours, test->blocks[0])];
}

static Opcode first_opcode(const Block *block)
{
    const Value *const *at = block->instructions;
    while ((*at)->opcode == OP_PHI)
        at++;
    return (*at)->opcode;
}

/* A pass that merges blocks may give a latch an exit, as rotation does. */
static bool seems_rotated(const Walk *walk, const Block *ours, const Block *start,
                          const Block *theirs)
{
    return walk->surveys[TARGET]->function->block_count >=
               walk->surveys[SOURCE]->function->block_count ||
           (first_opcode(theirs) == first_opcode(start) &&
            first_opcode(theirs) != first_opcode(ours));
}

static bool is_at_cut(Walk *walk, const Path *path)
{
    const Block *ours = path->cursors[SOURCE].block;
    if (!path->uncut && !(is_at_header(walk, path, SOURCE) && walk->heirs[ours->index]))
        return false;
    uint64_t key = headers_key(path->uncut ? path->uncut : ours, path->cursors[TARGET].block);
    const Block *wanted = (const Block *)(uintptr_t)map_get(&walk->resumptions, key);
    if (!wanted && (!path->uncut || path->uncut == ours)) {
        const Block *start = rotated_start(walk, ours, path->cursors[TARGET].block);
        walk->has_seen_rotation |= start != NULL;
        wanted = start && seems_rotated(walk, ours, start, path->cursors[TARGET].block) !=
                              walk->doubts_rotation
                     ? start
                     : NULL;
    }
    return walk->cut_count < MOST_CUTS && (!wanted || (wanted == ours && path->uncut));
}

void reach_header(Walk *walk, Path *path)
{
    const Cursor *ours = &path->cursors[SOURCE];
    LoopCut *cut = walk->region->cut;
    if (path->unrolled == path->cursors[TARGET].block) {
        path->cursors[TARGET].waits = false;
        path->rounds++;
        enqueue(walk, path);
        return;
    }
    if (cut && cut->headers[TARGET] != path->cursors[TARGET].block)
        cut = NULL;
    if (cut && ours->block == cut->cursors[SOURCE].block && ours->at == cut->cursors[SOURCE].at &&
        ours->jumps > cut->cursors[SOURCE].jumps)
        go_round(walk, path, cut);
    else if (!cut && is_at_cut(walk, path))
        enter_loop(walk, path, path->cursors[TARGET].block);
    else if (!(cut && move_cut(walk, path, cut)) && !step_source_alone(walk, path))
        give_up(walk, path);
}

static bool has_writes(const Survey *survey, const Block *header, bool *has_results)
{
    bool writes = false;
    FOR_EACH_BLOCK_IN(survey, header, block)
    {
        for (uint32_t i = 0; i < block->instruction_count; i++) {
            const Value *user = block->instructions[i];
            writes |= is_write(user) || (user->opcode == OP_CALL && !call_is_removable(user->call));
            *has_results |= survey->leaves_loop[user->id];
        }
    }
    return writes;
}

/* A short loop that does anything is better run to its end. If the target has grown without it,
 * it was short. */
bool meet_lone_loop(Walk *walk, Path *path)
{
    const Survey *survey = walk->surveys[SOURCE];
    const Block *header = path->cursors[SOURCE].block;
    LoopCut *cut = walk->region->cut;
    if (is_lone(cut) && cut->headers[SOURCE] == header) {
        go_round(walk, path, cut);
        return true;
    }
    bool has_results = false,
         writes = walk->heirs[header->index] || has_writes(survey, header, &has_results);
    if (writes || walk->cut_count >= MOST_CUTS ||
        (has_results && (likely_rounds(survey, header) <= MOST_UNROLLED ||
                         walk->surveys[TARGET]->branch_count > survey->branch_count)))
        return false;
    enter_loop(walk, path, NULL);
    return true;
}
