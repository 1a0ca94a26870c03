/* Looks for a fault in a loop by running it: many short runs, then a few long ones. */
#include "base/map.h"
#include "interp/replay/counterexample.h"
#include "interp/replay/trial.h"

enum { LONGEST_KEPT = 8, FUEL_PER_TURN = 200, LEAST_FUEL = 4000, MOST_FUEL = 2000000 };

/* Each passes the point at which a counter of 8, 10 or 16 bits wraps. */
static const struct {
    uint64_t scale;
    uint32_t trials;
} long_rounds[] = {{300, LONGEST_KEPT}, {1100, 6}, {66000, 3}};

typedef struct LoopSearch {
    Arena *arena;
    Clues clues;
    Deadline deadline;
    Confirmation found;
    uint64_t most_turns; /* in any run of this round */
    /* The seeds of the trials that ran longest: they know which arguments are bounds. */
    uint64_t longest[LONGEST_KEPT], lengths[LONGEST_KEPT];
} LoopSearch;

static void note_length(LoopSearch *search, uint64_t seed, uint64_t scale, const Trace *run)
{
    /* A run that is long whatever the scale will not grow with it. */
    bool is_apart = run->stop == STOP_UNFINISHED || run->turns > 4 * scale;
    uint64_t length = run->stop == STOP_UB ? 0 : is_apart ? 1 : run->turns;
    if (run->turns > search->most_turns)
        search->most_turns = run->turns;
    for (uint32_t i = 0; i < LONGEST_KEPT; i++) {
        if (length > search->lengths[i]) {
            uint64_t displaced_length = search->lengths[i], displaced = search->longest[i];
            search->lengths[i] = length;
            search->longest[i] = seed;
            length = displaced_length;
            seed = displaced;
        }
    }
}

static bool is_certain(const Trace *source)
{
    return source->stop != STOP_UB && source->stop != STOP_UNFINISHED && !source->approximate &&
           !source->chooser.made && !source->chooser.left_out;
}

static RunRequest request_for(const LoopSearch *search, const Trial *trial, bool is_source,
                              uint64_t scale)
{
    uint64_t fuel = LEAST_FUEL + (FUEL_PER_TURN * scale);
    const Clues *clues = &search->clues;
    return (RunRequest){.function = is_source ? clues->source : clues->target,
                        .other = is_source ? clues->target : clues->source,
                        .is_source = is_source,
                        .arguments = trial->arguments,
                        .world = trial->world,
                        .fuel = (fuel < MOST_FUEL ? fuel : MOST_FUEL) * (is_source ? 1 : 2),
                        .deadline = search->deadline};
}

/* LLVM copies a field as one number, which it knows to spread poison. The solver spares that too.
 */
static bool may_spread_copied_poison(const Trace *source, const Difference *difference)
{
    enum { WIDEST_WORD = 8 };
    bool copies = false, is_beside_poison = false;
    if (difference->place != LOCUS_MEMORY || difference->mismatch != MISMATCH_POISON)
        return false;
    FOR_EACH_INSTRUCTION (source->function, instruction)
        copies |= instruction->opcode == OP_MEMCPY || instruction->opcode == OP_MEMMOVE;
    for (uint64_t i = 0; copies && i < WIDEST_WORD; i++)
        is_beside_poison |=
            observed_byte(source, difference->event, difference->object,
                          difference->address - (difference->address % WIDEST_WORD) + i, 0)
                .poison != NULL;
    return is_beside_poison;
}

/* With `keeps`, the runs that show a fault are recorded. */
static bool shows_fault(LoopSearch *search, uint64_t seed, uint64_t scale, bool keeps)
{
    Arena scratch = {0};
    Trial trial = invent_trial(&scratch, &search->clues, seed, scale);
    RunRequest requests[] = {request_for(search, &trial, true, scale),
                             request_for(search, &trial, false, scale)};
    const Trace *runs[2] = {interpret(&scratch, &requests[0]), NULL};
    note_length(search, seed, scale, runs[0]);
    /* A target that reads too far only fails where the array ends. */
    if (is_certain(runs[0]) && hash_mix(seed, 1) % 8 == 0 && trim_objects(&trial))
        runs[0] = interpret(&scratch, &requests[0]);
    bool fails = false;
    if (is_certain(runs[0])) {
        runs[1] = interpret(&scratch, &requests[1]);
        Differences differences = compare_runs(&scratch, runs[0], runs[1]);
        fails = differences.count && !runs[1]->approximate &&
                differences.items[0].mismatch != MISMATCH_PROVENANCE &&
                !may_spread_copied_poison(runs[0], differences.items);
        if (fails && keeps)
            search->found = confirmed(search->arena, requests,
                                      (uint64_t[]){steps_up_to(runs[0], differences.items),
                                                   steps_up_to(runs[1], differences.items)},
                                      differences.items[0]);
    }
    arena_free(&scratch);
    return fails;
}

static bool is_over(const LoopSearch *search)
{
    return search->found.counterexample || deadline_passed(search->deadline);
}

/* A fault is shown at the least scale that is found to have it. */
static void try_input(LoopSearch *search, uint64_t seed, uint64_t scale)
{
    const double most_seconds = 0.2;
    if (!shows_fault(search, seed, scale, true))
        return;
    search->deadline = deadline_in(most_seconds);
    for (uint64_t less = 0; less < scale && less <= long_rounds[0].scale; less++)
        if (deadline_passed(search->deadline) || shows_fault(search, seed, less, true))
            return;
}

/* The longest of them go a few times round the widest loop, and on into its remainders. */
static void try_short_runs(LoopSearch *search, uint64_t first, uint64_t count)
{
    uint64_t widest = search->clues.widest;
    const uint64_t ceilings[] = {6, 14, 14 + widest, 14 + (3 * widest)};
    for (uint64_t seed = first; seed < first + count && !is_over(search); seed++) {
        uint64_t random = hash_mix(seed, 2);
        try_input(search, seed, (random >> 8) % ceilings[random % COUNT_OF(ceilings)]);
    }
}

static void try_long_runs(LoopSearch *search)
{
    for (size_t r = 0; r < COUNT_OF(long_rounds); r++) {
        LoopSearch last = *search;
        search->most_turns = 0;
        memset(search->lengths, 0, sizeof search->lengths);
        for (uint32_t i = 0; i < long_rounds[r].trials && last.lengths[i] && !is_over(search); i++)
            try_input(search, last.longest[i], long_rounds[r].scale - i);
        /* If the loops did not grow with the inputs, larger ones will not show more. */
        if (search->most_turns < long_rounds[r].scale / 16 / (1 + search->clues.widest))
            return;
    }
}

Confirmation interp_search(Arena *arena, const Function *source, const Function *target,
                           Thoroughness thoroughness, Deadline deadline)
{
    enum { BRIEF_TRIALS = 48, FIRST_TRIALS = 400, FURTHER_TRIALS = 2000 };
    LoopSearch search = {arena, gather_clues(source, target), deadline, .most_turns = 0};
    try_short_runs(&search, 0, thoroughness == SEARCH_BRIEF ? BRIEF_TRIALS : FIRST_TRIALS);
    if (thoroughness != SEARCH_THOROUGH)
        return search.found;
    try_long_runs(&search);
    try_short_runs(&search, FIRST_TRIALS, search.clues.element_count ? FURTHER_TRIALS : 0);
    return search.found;
}

Confirmation interp_search_near(Arena *arena, const Function *source, const Function *target,
                                uint64_t number, Deadline deadline)
{
    enum { TRIALS = 16 };
    LoopSearch search = {arena, gather_clues(source, target), deadline, .most_turns = 0};
    for (uint64_t seed = 0; seed < TRIALS && !is_over(&search); seed++)
        try_input(&search, seed, number);
    return search.found;
}
