/* What the target promises of the capture of its parameters. The source has promised as much. */
#include "ir/analysis/inferred.h"
#include "ir/analysis/uses.h"
#include "ir/same.h"
#include "refine/align/graph/attributes.h"
#include "refine/align/walk/walk.h"

/* If it must not be captured, it is then stored in a local: it escapes, but no further. */
static bool is_kept_in_local(const Function *function, const Value *parameter)
{
    if (!(attributes_or_none(parameter->attributes)->denied_captures & ~CAPTURE_PROVENANCE))
        return false;
    FOR_EACH_INSTRUCTION (function, store) {
        const Value *stored = store->opcode == OP_STORE ? store->operands[0] : NULL;
        while (stored && stored->kind == VALUE_INSTRUCTION && stored->opcode == OP_GEP)
            stored = stored->operands[0];
        if (stored == parameter)
            return true;
    }
    return false;
}

/* Poison may become any pointer, but not one that must not be captured. */
static bool captures_no_more(const Survey *source, const Function *target, const bool *escapes)
{
    for (uint32_t i = 0; i < target->parameter_count; i++)
        if (limits_captures(target->parameters[i]->attributes) && escapes[i] &&
            (!source->escapes[i] ||
             is_kept_in_local(source->function, source->function->parameters[i])))
            return false;
    return true;
}

/* Nor may the target capture in a way that is denied, and that the source plainly keeps to. */
static bool captures_alike(Matcher *matcher, const Function *source, const Function *target)
{
    Arena *arena = matcher->graph->arena;
    const Attributes *ours = NULL, *theirs = NULL;
    for (uint32_t i = 0; i < target->parameter_count; i++) {
        const Attributes *promised = target->parameters[i]->attributes;
        if (!limits_captures(promised))
            continue;
        ours = ours ? ours : infer_attributes(arena, source).parameters;
        theirs = theirs ? theirs : infer_attributes(arena, target).parameters;
        matcher->may_leak |= (promised->denied_captures & ~theirs[i].denied_captures) ||
                             (promised->denied_return_captures & ~theirs[i].denied_return_captures);
        if ((promised->denied_captures & ours[i].denied_captures & ~theirs[i].denied_captures) ||
            (promised->denied_return_captures & ours[i].denied_return_captures &
             ~theirs[i].denied_return_captures))
            return false;
    }
    return !matcher->may_leak ||
           !may_poison_more(&source->result_attributes, &target->result_attributes);
}

/* An address that only steers the function is not captured: optimizers add such tests to functions
 * that promise none. The copy lacks those casts and comparisons, and is not to be run. */
static const Function *without_steering(Arena *arena, const Function *function)
{
    const bool *outflows = find_outflows(arena, function);
    Function *copy = arena_copy(arena, function, sizeof *copy);
    copy->blocks = NEW_ARRAY(arena, const Block *, function->block_count);
    for (uint32_t b = 0; b < function->block_count; b++) {
        const Block *old = function->blocks[b];
        Block *block = arena_copy(arena, old, sizeof *block);
        block->instructions = NEW_ARRAY(arena, const Value *, old->instruction_count);
        block->instruction_count = 0;
        for (uint32_t i = 0; i < old->instruction_count; i++) {
            const Value *user = old->instructions[i];
            if ((user->opcode != OP_PTRTOINT && user->opcode != OP_ICMP) || outflows[user->id])
                block->instructions[block->instruction_count++] = user;
        }
        copy->blocks[b] = block;
    }
    return copy;
}

bool may_keep_to_captures(Matcher *matcher, const Survey *source, const Survey *target)
{
    Arena *arena = matcher->graph->arena;
    FOR_EACH_INSTRUCTION (target->function, cast)
        matcher->takes_addresses |= cast->opcode == OP_PTRTOINT || cast->opcode == OP_PTRTOADDR;
    bool may = captures_no_more(source, target->function, target->escapes) &&
               captures_alike(matcher, source->function, target->function);
    if ((may && !matcher->may_leak) || matcher->graph->makes_pointers)
        return may;
    const Function *rest = without_steering(arena, target->function);
    matcher->may_leak = false;
    return captures_no_more(source, rest, find_escapes(arena, rest)) &&
           captures_alike(matcher, source->function, rest);
}
