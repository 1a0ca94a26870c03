#include "profile/profile.h"

#include "base/map.h"
#include "base/vec.h"
#include "profile/conditions.h"
#include "profile/switches.h"

#include <inttypes.h>

enum { LARGE_FUNCTION = 60 };

/* The selects and branches of a function. */
typedef struct Decisions {
    Conditions conditions;
    VEC(const Value *) list;
} Decisions;

typedef struct WeightComparison {
    Solver *solver;
    Deadline deadline;
    Decisions source, target;
    const bool *has_heir; /* by decision of the source */
    bool is_large;
} WeightComparison;

const char *profile_name(ProfileVerdict verdict)
{
    static const char *const names[] = {"none", "kept", "dropped", "wrong"};
    return names[verdict];
}

static bool decides(const Value *value)
{
    if ((value->opcode != OP_SELECT && value->opcode != OP_BR) || !value->operand_count)
        return false;
    const Value *condition = value->operands[0];
    return condition->kind == VALUE_PARAMETER || condition->kind == VALUE_INSTRUCTION;
}

static bool is_weighted(const Value *decision)
{
    return decision->weight_count == 2;
}

/* False if none has weights. */
static bool list_decisions(Arena *arena, const Function *function, Decisions *decisions)
{
    bool weighted = false;
    FOR_EACH_INSTRUCTION (function, value) {
        if (decides(value)) {
            VEC_PUSH(arena, decisions->list, value);
            weighted |= is_weighted(value);
        }
    }
    return weighted;
}

static bool same_ratio(const Value *source, const Value *target, bool swapped)
{
    __extension__ typedef unsigned __int128 Product;
    uint64_t yes = source->weights[swapped], no = source->weights[!swapped];
    return (Product)yes * target->weights[1] == (Product)no * target->weights[0] &&
           !(yes | no) == !(target->weights[0] | target->weights[1]);
}

static ConditionShape shape_of(const Decisions *decisions, const Value *decision)
{
    return condition_shape(&decisions->conditions, decision->operands[0]);
}

/* Can the target's decisions on this condition be heirs of source ones that had no weights? Yes if
 * there are enough of those, or if the weights went to another. */
static bool had_no_weights(const Decisions *target, const Value *decision, uint32_t unweighted)
{
    uint32_t alike = 0;
    for (uint32_t i = 0; unweighted && i < target->list.count; i++) {
        const Value *other = target->list.items[i];
        if (shape_of(target, other).hash != shape_of(target, decision).hash)
            continue;
        if (is_weighted(other) || other->weights_unstated)
            return true;
        alike++;
    }
    return unweighted && alike <= unweighted;
}

typedef struct WeightFinding {
    ProfileVerdict verdict;
    const Value *source;
    bool swapped;
    bool is_settled; /* no further related condition could make it better */
} WeightFinding;

/* For which of the source's decisions the solver is asked how they relate to the target's. */
typedef enum Proofs { PROOFS_NONE, PROOFS_WITHOUT_HEIR, PROOFS_ALL } Proofs;

static Relation relation_to(const WeightComparison *comparison, uint32_t index,
                            const Value *decision, Proofs proofs)
{
    const Decisions *source = &comparison->source, *target = &comparison->target;
    const Value *original = source->list.items[index];
    Relation relation = relation_of_shapes(shape_of(source, original), shape_of(target, decision));
    bool asks = proofs == PROOFS_ALL ||
                (proofs && !comparison->has_heir[index] &&
                 (!comparison->is_large ||
                  shape_of(source, original).support == shape_of(target, decision).support));
    return relation || !asks
               ? relation
               : prove_relation(comparison->solver, &source->conditions, original->operands[0],
                                &target->conditions, decision->operands[0], comparison->deadline);
}

/* The source may decide on one condition several times, and any of those weights will do. */
static WeightFinding judge(const WeightComparison *comparison, const Value *decision, Proofs proofs)
{
    const Decisions *source = &comparison->source, *target = &comparison->target;
    WeightFinding finding = {0};
    for (uint32_t i = 0; i < source->list.count; i++) {
        const Value *original = source->list.items[i];
        Relation relation =
            is_weighted(original) ? relation_to(comparison, i, decision, proofs) : RELATION_UNKNOWN;
        if (!relation)
            continue;
        bool swapped = relation == RELATION_NEGATED;
        if (is_weighted(decision) && same_ratio(original, decision, swapped))
            return (WeightFinding){PROFILE_KEPT, original, swapped, true};
        if (!finding.source)
            finding = (WeightFinding){is_weighted(decision) ? PROFILE_WRONG : PROFILE_DROPPED,
                                      original, swapped, false};
    }
    if (is_weighted(decision))
        return finding;
    /* A decision without weights can only withdraw a finding. */
    uint32_t unweighted = 0;
    for (uint32_t i = 0; i < source->list.count; i++)
        unweighted += !is_weighted(source->list.items[i]) &&
                      relation_to(comparison, i, decision, finding.source ? proofs : PROOFS_NONE);
    return had_no_weights(target, decision, unweighted) ? (WeightFinding){.is_settled = true}
                                                        : finding;
}

/* A condition that is made of those of two branches has the weights of both, even where it is equal
 * to one of them. */
static bool merges_branches(const WeightComparison *comparison, const Value *decision)
{
    const Value *logic = decision->operands[0];
    const Decisions *source = &comparison->source;
    if (decision->opcode != OP_BR || logic->kind != VALUE_INSTRUCTION ||
        (logic->opcode != OP_AND && logic->opcode != OP_OR && logic->opcode != OP_SELECT))
        return false;
    uint32_t count = 0;
    for (uint32_t i = 0; i < logic->operand_count; i++) {
        bool is_decided_on = false;
        for (uint32_t j = 0;
             logic->operands[i]->kind <= VALUE_INSTRUCTION && j < source->list.count; j++)
            is_decided_on |=
                relation_of_shapes(shape_of(source, source->list.items[j]),
                                   condition_shape(&comparison->target.conditions,
                                                   logic->operands[i])) != RELATION_UNKNOWN;
        count += is_decided_on;
    }
    return count >= 2;
}

/* In a large function, a decision that is plainly still there is looked for in others only where
 * that could withdraw a warning. So is any decision in one that depends on other values. */
static const bool *find_heirs(Arena *arena, const WeightComparison *comparison)
{
    const Decisions *source = &comparison->source, *target = &comparison->target;
    bool *has_heir = NEW_ARRAY(arena, bool, source->list.count + 1);
    Map shapes = {.arena = arena};
    for (uint32_t i = 0; comparison->is_large && i < target->list.count; i++)
        map_put(&shapes, shape_of(target, target->list.items[i]).hash, true);
    for (uint32_t i = 0; i < source->list.count; i++)
        has_heir[i] = map_get(&shapes, shape_of(source, source->list.items[i]).hash);
    return has_heir;
}

static const char *explain(Arena *arena, WeightFinding finding, const Value *decision)
{
    const uint64_t *weights = finding.source->weights;
    const char *found = is_weighted(decision)
                            ? arena_printf(arena, "weights %" PRIu64 ":%" PRIu64,
                                           decision->weights[0], decision->weights[1])
                            : "no weights";
    return arena_printf(arena,
                        "the target's %s on %s has %s, but should have %" PRIu64 ":%" PRIu64
                        ", since it decides on %sthe source's %s",
                        decision->opcode == OP_BR ? "branch" : "select",
                        decision->operands[0]->name, found, weights[finding.swapped],
                        weights[!finding.swapped], finding.swapped ? "the negation of " : "",
                        finding.source->operands[0]->name);
}

Profile compare_profiles(Solver *solver, Arena *arena, const Function *source,
                         const Function *target, Deadline deadline)
{
    Arena scratch = {0};
    /* A warning must not cost a large function many times what its proof does. */
    const double seconds_when_large = 0.02;
    bool is_large = source->value_count > LARGE_FUNCTION;
    if (is_large && deadline_left(deadline) > seconds_when_large)
        deadline = deadline_in(seconds_when_large);
    WeightComparison comparison = {.solver = solver, .deadline = deadline, .is_large = is_large};
    if (list_decisions(&scratch, source, &comparison.source)) {
        list_decisions(&scratch, target, &comparison.target);
        comparison.source.conditions = conditions_of(&scratch, source);
        comparison.target.conditions = conditions_of(&scratch, target);
        comparison.has_heir = find_heirs(&scratch, &comparison);
    }
    Profile worst = compare_switches(arena, source, target);
    for (uint32_t i = 0; i < comparison.target.list.count && worst.verdict != PROFILE_WRONG; i++) {
        const Value *decision = comparison.target.list.items[i];
        if (decision->weights_unstated)
            continue;
        WeightFinding finding = judge(&comparison, decision, PROOFS_NONE);
        if (!finding.is_settled && !merges_branches(&comparison, decision)) {
            finding = judge(&comparison, decision, PROOFS_WITHOUT_HEIR);
            if (is_large && finding.source && !finding.is_settled)
                finding = judge(&comparison, decision, PROOFS_ALL);
        }
        if (finding.verdict <= worst.verdict)
            continue;
        worst.verdict = finding.verdict;
        if (finding.verdict != PROFILE_KEPT)
            worst = (Profile){finding.verdict, explain(arena, finding, decision), finding.source,
                              decision};
    }
    arena_free(&scratch);
    return worst;
}
