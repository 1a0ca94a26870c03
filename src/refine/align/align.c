#include "refine/align/align.h"

#include "ir/same.h"
#include "refine/align/graph/attributes.h"
#include "refine/align/promote/promote.h"
#include "refine/align/walk/walk.h"

static bool can_be(const Global *ours, const Global *theirs)
{
    bool is_alike =
        (ours->is_constant || ours->is_function) == (theirs->is_constant || theirs->is_function) &&
        ours->size == theirs->size &&
        (ours->size_is_exact ? ours->align <= theirs->align : ours->align == theirs->align) &&
        ours->may_be_null == theirs->may_be_null &&
        type_equal(ours->pointer_type, theirs->pointer_type);
    if (ours->initializer && theirs->initializer)
        return is_alike && same_constant(ours->initializer, theirs->initializer);
    return is_alike && !ours->initializer && !theirs->initializer &&
           same_text(ours->omitted_text, theirs->omitted_text);
}

/* The target may raise the alignment of a global that it defines: the source could have had that
 * address too. */
static bool share_globals(Graph *graph, const Function *source, const Function *target)
{
    for (uint32_t i = 0; i < target->global_count; i++)
        node_global(graph, target->globals[i]);
    for (uint32_t i = 0; i < source->global_count; i++)
        if (!can_be(source->globals[i], node_global(graph, source->globals[i])->value.global))
            return false;
    return true;
}

/* Only then is what it holds of use, and else the loads are matched by their addresses. */
static void find_folded_tables(Graph *graph, const Function *const functions[SIDES])
{
    Map balances = {.arena = graph->arena};
    for (Side side = SOURCE; side < SIDES; side++) {
        FOR_EACH_INSTRUCTION (functions[side], step) {
            const Value *base = step->opcode == OP_GEP ? step->operands[0] : NULL;
            if (!base || base->kind != VALUE_GLOBAL || !base->global->initializer)
                continue;
            Node *table = (Node *)node_global(graph, base->global);
            uint64_t balance = map_get(&balances, table->id) + (side == SOURCE ? 1 : UINT64_MAX);
            map_put(&balances, table->id, balance);
            table->is_folded_table = balance;
        }
    }
}

static Alignment align_as_given(Matcher *matcher, const Function *source, const Function *target)
{
    matcher->assumes = 0;
    matcher->graph->has_placed_errno = false;
    const Survey *ours = survey_function(matcher->graph, source, SOURCE, false);
    const Survey *theirs = survey_function(matcher->graph, target, TARGET, false);
    if (ours->headers.count != theirs->headers.count) {
        ours = survey_function(matcher->graph, source, SOURCE, true);
        theirs = survey_function(matcher->graph, target, TARGET, true);
    }
    if (!may_keep_to_captures(matcher, ours, theirs))
        return (Alignment){0};
    const Walk *walk = try_walks(matcher, ours, theirs);
    matcher->assumes |= matcher->graph->has_placed_errno ? assuming(ASSUME_ERRNO_ALONE) : 0;
    unsigned line = matcher->suspect ? matcher->suspect->value.line : 0;
    return (Alignment){!walk->stuck, matcher->assumes,
                       line || !walk->stuck ? line : next_instruction(walk->stuck, SOURCE)->line,
                       walk->lone_site};
}

static uint32_t count_allocas(const Function *function)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < function->blocks[0]->instruction_count; i++)
        count += function->blocks[0]->instructions[i]->opcode == OP_ALLOCA;
    return count;
}

/* What the target says of the value that it returns is checked where it returns. That a loop is
 * parallel relates its iterations, which the walk never sees together. */
static bool promises_are_checked(const Function *source, const Function *target)
{
    for (uint32_t i = 0; i < target->block_count; i++)
        if (metadata_or_none(block_terminator(target->blocks[i])->metadata)->parallel_groups.count)
            return false;
    Function rest = *target;
    rest.result_attributes = without_lasting(target->result_attributes);
    return function_promises_no_more(&rest, source);
}

static bool is_made_pointer(const Value *value)
{
    bool is = value->opcode == OP_INTTOPTR &&
              (value->kind == VALUE_INSTRUCTION || value->kind == VALUE_EXPRESSION);
    for (uint32_t i = 0; !is && i < value->operand_count; i++)
        is = value->operands[i]->kind >= VALUE_AGGREGATE && is_made_pointer(value->operands[i]);
    return is;
}

static bool makes_pointers(const Function *function)
{
    FOR_EACH_INSTRUCTION (function, instruction)
        if (is_made_pointer(instruction))
            return true;
    return false;
}

Alignment align_functions(Check *check, Deadline deadline, Interlude interlude)
{
    const Function *source = check->functions[SOURCE], *target = check->functions[TARGET];
    if (!promises_are_checked(source, target) || source->value_count >= TABLE_SIZE / 4 ||
        target->value_count >= TABLE_SIZE / 4)
        return (Alignment){0};
    Arena arena = {0};
    Graph graph;
    graph_init(&graph, &arena);
    graph.null_is_valid = source->null_pointer_is_valid;
    graph.makes_pointers = makes_pointers(source) || makes_pointers(target);
    Matcher matcher;
    matcher_init(&matcher, check, &graph, deadline, interlude);
    Alignment alignment = {0};
    /* A pass that keeps all allocas has promoted none. */
    bool promotes = count_allocas(source) != count_allocas(target);
    bool are_shared = share_globals(&graph, source, target);
    find_folded_tables(&graph, check->functions);
    for (int turn = 0; are_shared && turn < 2 && !alignment.is_proved; turn++) {
        uint64_t lone_site = alignment.lone_site;
        const Function *ours = promotes == turn ? source : promote_allocas(&graph, source, SOURCE);
        const Function *theirs =
            promotes == turn ? target : promote_allocas(&graph, target, TARGET);
        if (promotes == turn || ours != source || theirs != target)
            alignment = align_as_given(&matcher, ours, theirs);
        alignment.lone_site = lone_site ? lone_site : alignment.lone_site;
    }
    arena_free(&arena);
    return alignment;
}
