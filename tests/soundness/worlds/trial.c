#include "tests/soundness/worlds/trial.h"

#include "base/text.h"
#include "interp/memory/accesses.h"
#include "interp/replay/compare.h"
#include "ir/analysis/uses.h"

#include <float.h>
#include <inttypes.h>

enum { FUEL = 4000, MOST_SOURCE_RUNS = 200 };

static bool overlap(const TracedAccess *a, const TracedAccess *b)
{
    return access_has_byte(a, b->object, b->address) || access_has_byte(b, a->object, a->address);
}

/* The interpreter runs on past some promises that are broken. */
static bool may_be_undefined(const RandomWorld *world, const Trace *run)
{
    if (run->stop == STOP_UB || run->stop == STOP_UNFINISHED ||
        (run->machine->has_leaked && world->shares_noalias))
        return true;
    for (uint32_t i = 0; i < run->accesses.count; i++) {
        const TracedAccess *write = run->accesses.items[i];
        for (uint32_t j = 0; write->writes && j < run->accesses.count; j++) {
            const TracedAccess *other = run->accesses.items[j];
            if (overlap(write, other) &&
                (other->metadata->invariant_load ||
                 !tbaa_may_alias(write->metadata->tbaa, other->metadata->tbaa)))
                return true;
        }
    }
    return false;
}

/* The source may choose the spare bits of a type such as i1 to be as the target leaves them. */
static bool is_in_spare_bits(const Trace *source, const Trace *target, const Difference *at)
{
    uint32_t used = 0;
    for (uint32_t i = 0; at->place == LOCUS_MEMORY && i < source->accesses.count; i++) {
        const TracedAccess *write = source->accesses.items[i];
        if (write->by->opcode == OP_STORE && access_has_byte(write, at->object, at->address) &&
            write->by->operands[0]->type->kind == TYPE_INTEGER &&
            write->by->operands[0]->type->bits < 8)
            used = write->by->operands[0]->type->bits;
    }
    if (!used || at->mismatch != MISMATCH_BITS)
        return used && at->mismatch == MISMATCH_UNSTABLE;
    uint64_t differing = observed_byte(source, at->event, at->object, at->address, at->look).word ^
                         observed_byte(target, at->event, at->object, at->address, at->look).word;
    return !(differing & ((1U << used) - 1));
}

/* No single run of the source both matches two equal looks at undef and varies. */
static bool has_equal_looks(const Trace *target, const Difference *at)
{
    const Seen *seen = seen_at(target, at);
    return seen && at->mismatch == MISMATCH_UNSTABLE &&
           cell_equal(&seen->looks[0][at->lane], &seen->looks[1][at->lane]);
}

static bool limits_a_pointer(const Function *function)
{
    for (uint32_t i = 0; i < function->parameter_count; i++) {
        const Attributes *promised = attributes_or_none(function->parameters[i]->attributes);
        if ((promised->denied_access & ACCESS_READ) || promised->initializes.count ||
            promised->dead_on_return || promised->dead_on_unwind)
            return true;
    }
    return false;
}

static bool has_inbounds_step(const Function *function)
{
    FOR_EACH_INSTRUCTION (function, step)
        if (step->opcode == OP_GEP && (step->flags & FLAG_INBOUNDS))
            return true;
    return false;
}

/* Is it about a load, or about a byte that a copy reads and does not write? */
static bool is_about_a_read(const Trace *target, const Value *culprit, const Difference *at)
{
    if (!opcode_has(culprit->opcode, TRAIT_WRITES))
        return opcode_has(culprit->opcode, TRAIT_READS);
    bool reads = false, writes = false;
    for (uint32_t i = 0; at->place == LOCUS_PROMISE && i < target->accesses.count; i++) {
        const TracedAccess *access = target->accesses.items[i];
        bool is_it = access->by == culprit && access_has_byte(access, at->object, at->address);
        reads |= is_it && !access->writes;
        writes |= is_it && access->writes;
    }
    return reads && !writes;
}

/* Is the difference one that an assumption which the proof names takes not to happen? */
static bool is_assumed_away(const Cast *cast, const Trace *target, const Difference *difference)
{
    const Value *culprit = difference->place == LOCUS_UB ? target->stopped_at : difference->culprit;
    if ((cast->assumes & assuming(ASSUME_SPECULATED_METADATA)) && culprit && culprit->metadata &&
        (culprit->opcode == OP_CALL ? strstr(target->why ? target->why : "", "scopes") != NULL
                                    : is_about_a_read(target, culprit, difference)))
        return true;
    if ((cast->assumes & assuming(ASSUME_WHOLE_POINTER)) && difference->place == LOCUS_MEMORY &&
        difference->mismatch == MISMATCH_PROVENANCE)
        return true;
    /* To the prover, how the source is rewritten may follow the target's uses of undef. */
    const Seen *result = &target->result;
    if (difference->place == LOCUS_RESULT && target->machine->request->perturbed &&
        result->type->kind == TYPE_FLOAT && !cell_equal(result->looks[0], result->looks[1]))
        return true;
    /* The interpreter does not follow what an integer is based on, nor the limits that go with it.
     */
    return (cast->assumes & assuming(ASSUME_INTEGER_PROVENANCE)) &&
           (difference->place == LOCUS_UB || difference->mismatch == MISMATCH_PROVENANCE ||
            limits_a_pointer(cast->source) ||
            (difference->mismatch == MISMATCH_POISON &&
             (target->machine->has_leaked || has_inbounds_step(cast->target))));
}

/* LLVM drops `nonnull` and the like from an argument freely. The callee then gets a pointer for
 * poison, and may capture or return it in a way that is denied. */
static bool misuses_what_was_poison(const Trace *source, const Trace *target, const Difference *at)
{
    if (at->place != LOCUS_UB || !target->events.count ||
        target->events.count > source->events.count)
        return false;
    const TracedCall *ours = &source->events.items[target->events.count - 1];
    const TracedCall *theirs = &target->events.items[target->events.count - 1];
    if (theirs->call != target->stopped_at ||
        theirs->call->operand_count != ours->call->operand_count)
        return false;
    for (uint32_t i = 0; i < ours->call->operand_count; i++)
        if (ours->call->operands[i]->type->kind == TYPE_POINTER && ours->operands[i].type &&
            ours->operands[i].looks[0]->poison && !theirs->operands[i].looks[0]->poison)
            return true;
    return false;
}

static bool is_denied(const Value *culprit, const TracedCapture *capture)
{
    const Attributes *promised = attributes_or_none(culprit->attributes);
    if (culprit->kind != VALUE_PARAMETER)
        return capture->by == culprit;
    return capture->based_on == culprit->id + 1 &&
           (capture->components & (capture->by->opcode == OP_RET ? promised->denied_return_captures
                                                                 : promised->denied_captures));
}

/* Gives the instruction another address, for which a comparison goes the other way. */
static void mislead(void *instruction, const Machine *m, const Held *operands)
{
    if (m->instruction != instruction)
        return;
    Held *first = (Held *)operands;
    Cell *address = arena_copy(m->arena, use((Machine *)m, first), sizeof(Cell));
    uint64_t other = m->instruction->opcode == OP_ICMP ? use((Machine *)m, &operands[1])->word : 0;
    address->word = other && other != address->word ? other : address->word ? 0 : 1;
    *first = (Held){first->type, .cells = address};
}

/* The interpreter takes each comparison and cast for a capture, and asks the prover whether it
 * counts. It does not if any other pointer would do as well, or if it only steers a function whose
 * source makes the same promise: that behaves alike, so it tells as much. */
static bool is_idle_capture(Arena *arena, const Cast *cast, RunRequest request, const Trace *source,
                            const Trace *target, const Difference *difference)
{
    const Value *culprit = difference->culprit;
    if (difference->place != LOCUS_PROMISE || !culprit)
        return false;
    const bool *outflows = find_outflows(arena, cast->target);
    bool is_kept = culprit->kind != VALUE_PARAMETER ||
                   attributes_are_implied(
                       value_attributes, attributes_or_none(culprit->attributes),
                       attributes_or_none(cast->source->parameters[culprit->id]->attributes));
    bool is_idle = false;
    for (const TracedCapture *at = target->captures.items;
         at < target->captures.items + target->captures.count; at++) {
        if (!is_denied(culprit, at))
            continue;
        request.watch = mislead;
        request.watcher = (void *)at->by;
        request.checks_promises = false;
        bool only_steers = is_kept && at->by->type->lanes && !outflows[at->by->id];
        bool tells_nothing =
            at->object == NO_OBJECT || (at->components == CAPTURE_NULLNESS &&
                                        attributes_or_none(culprit->attributes)->nonnull);
        if (!only_steers && !tells_nothing &&
            compare_runs(arena, source, interpret(arena, &request)).count)
            return false;
        is_idle = true;
    }
    return is_idle;
}

/* The first, or NULL. */
static const Difference *difference_between(Arena *arena, const Cast *cast, const Trace *source,
                                            const Trace *target)
{
    Differences all = compare_runs(arena, source, target);
    return !all.count || is_assumed_away(cast, target, all.items) ||
                   is_in_spare_bits(source, target, all.items) ||
                   has_equal_looks(target, all.items) ||
                   misuses_what_was_poison(source, target, all.items) ||
                   is_idle_capture(arena, cast, *target->machine->request, source, target,
                                   all.items)
               ? NULL
               : all.items;
}

/* True unless every way in which the source can run has been tried, and none excuses the target. */
static bool is_excused_by_choices(const RandomWorld *world, RunRequest request, const Trace *target)
{
    bool excused = false, has_more = true;
    for (uint32_t runs = 0; has_more && !excused; runs++) {
        Arena scratch = {0};
        const Trace *source = interpret(&scratch, &request);
        excused = runs == MOST_SOURCE_RUNS || source->chooser.left_out ||
                  may_be_undefined(world, source) ||
                  !difference_between(&scratch, world->cast, source, target);
        has_more = plan_advance(&request.plan, &source->chooser);
        arena_free(&scratch);
    }
    return excused;
}

/* The source also chooses where its locals lie. */
static bool is_excused(RandomWorld *world, RunRequest request, const Trace *target)
{
    do {
        if (is_excused_by_choices(world, request, target))
            return true;
    } while (++world->rotation < world->cast->local_count);
    return false;
}

static const char *describe(Arena *arena, const RandomWorld *world, const Trace *target,
                            const Difference *difference)
{
    static const char *const places[] = {[LOCUS_UB] = "undefined",    [LOCUS_CALL] = "effects",
                                         [LOCUS_PROMISE] = "promise", [LOCUS_ARGUMENT] = "effects",
                                         [LOCUS_MEMORY] = "memory",   [LOCUS_ENDING] = "ending",
                                         [LOCUS_RESULT] = "result"};
    const char *why = difference->place == LOCUS_UB ? target->why : difference->why;
    Text text = {.arena = arena};
    text_printf(&text, "%s: %s; with", places[difference->place], why ? why : "not refined");
    for (uint32_t i = 0; i < target->function->parameter_count; i++) {
        const Datum *argument = world->arguments[i];
        text_printf(&text, " %s=", target->function->parameters[i]->name);
        if (argument->state == DATUM_DEFINED)
            text_printf(&text, "%#" PRIx64, bits_low(argument->bits));
        else
            text_puts(&text, argument->state == DATUM_POISON ? "poison" : "undef");
    }
    return text.chars;
}

static void try_world(Arena *arena, const Cast *cast, uint64_t seed, Trials *trials)
{
    Arena scratch = {0};
    RandomWorld *world = random_world(&scratch, cast, seed);
    RunRequest ours = {.function = cast->source,
                       .other = cast->target,
                       .is_source = true,
                       .arguments = world->arguments,
                       .world = &world->world,
                       .checks_promises = true,
                       .perturbed = seed % 2 ? FLAG_ARCP << (seed / 2 % 4) : 0,
                       .fuel = FUEL,
                       .deadline = {DBL_MAX}};
    RunRequest theirs = ours;
    theirs.function = cast->target;
    theirs.other = cast->source;
    theirs.is_source = false;
    theirs.plan = (ChoicePlan){STRATEGY_RANDOM, .seed = seed};
    const Trace *source = interpret(&scratch, &ours);
    if (!may_be_undefined(world, source)) {
        const Trace *target = interpret(&scratch, &theirs);
        const Difference *difference = difference_between(&scratch, cast, source, target);
        trials->compared++;
        if (difference && !is_excused(world, ours, target))
            trials->fault = describe(arena, world, target, difference);
    }
    arena_free(&scratch);
}

Trials try_worlds(Arena *arena, const Function *source, const Function *target, Assumptions assumes,
                  uint64_t seed, uint32_t count)
{
    Trials trials = {0};
    Cast cast;
    if (gather_cast(&cast, source, target, assumes))
        for (uint32_t i = 0; i < count && !trials.fault; i++)
            try_world(arena, &cast, (seed * count) + i, &trials);
    return trials;
}
