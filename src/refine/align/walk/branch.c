/* Branches. A path forks only on a condition that is known to be well defined: the source's is, or
 * else all is excused. */
#include "refine/align/walk/cut.h"

enum {
    MOST_ARMS_TESTED = 12,
    RECENT_CONDITIONS = 8,
    DEEPEST_COMPARISON = 8,
    DEEPEST_MERGED_TEST = 4
};

typedef struct Arm {
    const Node *condition; /* NULL for the last, which is taken if no other is */
    const Block *to[SIDES];
} Arm;

typedef VEC(Arm) Arms;

static const Node *subject_of(Walk *walk, Path *path, Side side)
{
    const Node *subject = node_of(walk, path, side, next_instruction(path, side)->operands[0]);
    if (side == SOURCE)
        learn_defined(&path->knowledge, subject);
    return resolve(&path->knowledge, subject);
}

static const Block *destination(const Value *branch, Bits bits)
{
    if (branch->opcode == OP_BR)
        return branch->blocks[bits_is_zero(bits)];
    for (uint32_t i = 1; i < branch->operand_count; i++)
        if (bits_equal(branch->operands[i]->bits, bits))
            return branch->blocks[i];
    return branch->blocks[0];
}

/* What the path knows may be said of one side's form of the condition alone. */
static void inform_other(Walk *walk, Path *path, Side side, bool outcome)
{
    const Value *branch = next_instruction(path, side), *other = next_instruction(path, !side);
    if (branch->opcode != OP_BR || other->opcode != OP_BR || !other->operand_count ||
        path->cursors[!side].waits)
        return;
    const Node *pair[SIDES] = {0}, *open = subject_of(walk, path, !side);
    pair[side] = node_of(walk, path, side, branch->operands[0]);
    for (int swap = 0; swap < 2 && !node_is_constant(pair[side]) && !node_is_constant(open);
         swap++) {
        pair[!side] = swap ? node_not(walk->graph, open) : open;
        if (same_samples(pair[SOURCE], pair[TARGET]) &&
            refines_by_form(walk->matcher, &path->knowledge, pair[SOURCE], pair[TARGET])) {
            learn_truth(&path->knowledge, pair[!side], outcome);
            return;
        }
    }
}

bool take_known_branch(Walk *walk, Path *path, Side side)
{
    const Node *subject = subject_of(walk, path, side);
    if (side == SOURCE &&
        (subject->value.kind == VALUE_POISON || subject->value.kind == VALUE_UNDEF))
        return true;
    if (subject->value.kind != VALUE_BITS)
        return false;
    inform_other(walk, path, side, !bits_is_zero(subject->value.bits));
    jump(walk, path, side, destination(next_instruction(path, side), subject->value.bits));
    enqueue(walk, path);
    return true;
}

/* Of one switch, or of two on the same value. A side that stays has no branch here. */
static Arms switch_arms(Walk *walk, const Node *subject, const Value *const branches[SIDES])
{
    Arms arms = {0};
    Arm rest = {0};
    for (Side side = SOURCE; side < SIDES; side++)
        rest.to[side] = branches[side] ? branches[side]->blocks[0] : NULL;
    Map seen = {.arena = walk->arena};
    for (Side side = SOURCE; side < SIDES; side++) {
        for (uint32_t i = 1; branches[side] && i < branches[side]->operand_count; i++) {
            const Node *value = node_constant(walk->graph, branches[side]->operands[i]);
            Arm arm = {.condition = node_compare(walk->graph, HOLDS_IF_EQUAL, subject, value)};
            for (Side each = SOURCE; each < SIDES; each++)
                arm.to[each] =
                    branches[each] ? destination(branches[each], value->value.bits) : NULL;
            if (map_get(&seen, value->id) || memcmp(arm.to, rest.to, sizeof arm.to) == 0)
                continue;
            map_put(&seen, value->id, 1);
            uint32_t a = 0;
            while (a < arms.count && memcmp(arms.items[a].to, arm.to, sizeof arm.to) != 0)
                a++;
            if (a == arms.count)
                VEC_PUSH(walk->arena, arms, arm);
            else
                arms.items[a].condition =
                    node_or(walk->graph, arms.items[a].condition, arm.condition);
        }
    }
    VEC_PUSH(walk->arena, arms, rest);
    return arms;
}

static void follow(Walk *walk, Path *path, const Arm *arm)
{
    for (Side side = SOURCE; side < SIDES; side++)
        if (arm->to[side])
            jump(walk, path, side, arm->to[side]);
    /* What tells the target's way may be lost where the source's paths join. */
    if (arm->to[TARGET] || !path->cursors[SOURCE].waits || !follow_source(walk, path))
        enqueue(walk, path);
}

static bool is_certain(Walk *walk, Path *path, const Node *condition, bool with_proofs)
{
    return with_proofs ? prove_condition(walk->matcher, &path->knowledge, condition, WIDTH_WIDE)
                       : resolve(&path->knowledge, condition) == walk->graph->truth[true];
}

/* A fragment takes in only the latest conditions. The tests of many rounds would push out the
 * bounds that they all follow from. */
static void learn_consequence(const Walk *walk, Path *path, const Node *condition)
{
    if (walk->region->cut && walk->region->cut->pace > 2)
        learn_truth(&path->knowledge, condition, true);
    else
        learn_condition(&path->knowledge, condition, false);
}

/* `twin` is the target's form of the first arm's condition, or NULL. */
static void fork_arms(Walk *walk, Path *path, Arms arms, const Node *twin, bool with_proofs)
{
    for (const Arm *arm = arms.items; arm->condition; arm++) {
        const Node *opposite = node_not(walk->graph, arm->condition);
        learn_defined(&path->knowledge, arm->condition);
        if (is_certain(walk, path, opposite, with_proofs)) {
            learn_consequence(walk, path, opposite);
            continue;
        }
        if (is_certain(walk, path, arm->condition, with_proofs)) {
            learn_consequence(walk, path, arm->condition);
            follow(walk, path, arm);
            return;
        }
        path->lone_forks += !arm->to[TARGET] && !is_lone(walk->region->cut);
        Path *taken = fork_path(walk, path);
        learn_condition(&taken->knowledge, arm->condition, true);
        learn_condition(&path->knowledge, opposite, true);
        if (twin && twin != arm->condition) {
            learn_truth(&taken->knowledge, twin, true);
            learn_truth(&path->knowledge, twin, false);
        }
        follow(walk, taken, arm);
    }
    follow(walk, path, &arms.items[arms.count - 1]);
}

static Arms arms_of(Walk *walk, Path *path, Side side)
{
    const Value *branches[SIDES] = {0};
    const Value *branch = branches[side] = next_instruction(path, side);
    const Node *subject = subject_of(walk, path, side);
    if (branch->opcode == OP_SWITCH)
        return switch_arms(walk, subject, branches);
    Arms arms = {0};
    for (int i = 0; i < 2; i++) {
        Arm arm = {.condition = i ? NULL : subject};
        arm.to[side] = branch->blocks[i];
        VEC_PUSH(walk->arena, arms, arm);
    }
    return arms;
}

static void fork_one_side(Walk *walk, Path *path, Side side)
{
    learn_defined(&path->knowledge, subject_of(walk, path, side));
    Arms arms = arms_of(walk, path, side);
    fork_arms(walk, path, arms, NULL, side == TARGET || arms.count <= MOST_ARMS_TESTED);
}

static bool compares(const Node *condition, const Node *subject, int depth)
{
    bool does = condition == subject;
    for (uint32_t i = 0;
         !does && depth && node_is_operation(condition) && i < condition->value.operand_count; i++)
        does = compares(node_operand(condition, i), subject, depth - 1);
    return does;
}

bool merges_last_test(Walk *walk, Path *path)
{
    const Value *branch = next_instruction(path, TARGET);
    const Fact *last = path->knowledge.conditions;
    return !path->cursors[TARGET].waits && branch->opcode == OP_BR && branch->operand_count &&
           last &&
           compares(node_of(walk, path, TARGET, branch->operands[0]), without_negation(last->node),
                    DEEPEST_MERGED_TEST);
}

static bool is_compared(const Path *path, const Node *subject)
{
    int left = RECENT_CONDITIONS;
    for (const Fact *fact = path->knowledge.conditions; fact && left--; fact = fact->previous)
        if (compares(fact->node, subject, DEEPEST_COMPARISON))
            return true;
    return false;
}

/* The tests before a vectorized loop are of what the source's first round uses. */
static bool is_defined_by_first_round(Walk *walk, Path *path, const Node *subject)
{
    if (!is_at_header(walk, path, SOURCE))
        return false;
    Path *ahead = run_source_ahead(walk, path);
    if (next_instruction(ahead, SOURCE)->block_count > 1)
        subject_of(walk, ahead, SOURCE);
    return prove_defined(walk->matcher, &ahead->knowledge, subject);
}

/* LLVM turns comparisons of a value into a switch on it, though that is undefined if the value has
 * an undef bit which no comparison minds. */
static bool subject_is_defined(Walk *walk, Path *path, Side side)
{
    const Node *subject = subject_of(walk, path, side);
    if (prove_defined(walk->matcher, &path->knowledge, subject) ||
        is_defined_by_first_round(walk, path, subject))
        return true;
    if (next_instruction(path, side)->opcode != OP_SWITCH ||
        !(definedness(&path->knowledge, subject) & KNOWN_NOT_POISON) || !is_compared(path, subject))
        return false;
    walk->matcher->assumes |= assuming(ASSUME_COMPARED_NOT_UNDEF);
    learn_defined(&path->knowledge, subject);
    return true;
}

/* Is only one arm of that side's branch open? */
static bool decide_branch(Walk *walk, Path *path, Side side)
{
    Arms arms = arms_of(walk, path, side);
    const Node *none = walk->graph->truth[true];
    if (next_instruction(path, side)->opcode == OP_SWITCH &&
        (arms.count > MOST_ARMS_TESTED || !subject_is_defined(walk, path, side)))
        return false;
    for (uint32_t i = 0; i < arms.count; i++) {
        const Node *condition = arms.items[i].condition ? arms.items[i].condition : none;
        if (is_certain(walk, path, condition, true)) {
            learn_condition(&path->knowledge, condition, false);
            follow(walk, path, &arms.items[i]);
            return true;
        }
        none = node_and(walk->graph, node_not(walk->graph, condition), none);
    }
    return false;
}

bool follow_source(Walk *walk, Path *path)
{
    const Value *theirs = next_instruction(path, TARGET);
    return !is_lone(walk->region->cut) && !path->cursors[TARGET].waits && theirs->block_count > 1 &&
           (take_known_branch(walk, path, TARGET) || decide_branch(walk, path, TARGET));
}

bool branch_alone(Walk *walk, Path *path, Side side)
{
    if (side == TARGET && decide_branch(walk, path, TARGET))
        return true;
    if (side == TARGET && !subject_is_defined(walk, path, TARGET))
        return false;
    fork_one_side(walk, path, side);
    return true;
}

static bool agree_mostly(const Node *a, const Node *b)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < NODE_SAMPLES; i++)
        count += a->samples[i] == b->samples[i];
    return 2 * count >= NODE_SAMPLES;
}

static const Node *case_condition(Walk *walk, const Node *subject, const Value *branch, uint32_t i)
{
    return node_compare(walk->graph, HOLDS_IF_EQUAL, subject,
                        node_constant(walk->graph, branch->operands[i]));
}

/* The target's switch, with the source's constants for its own; or NULL. An optimizer narrows or
 * shifts the subject, and keeps the cases in their order. */
static const Value *with_source_cases(Walk *walk, Path *path, const Value *const branches[SIDES])
{
    const Value *ours = branches[SOURCE], *theirs = branches[TARGET];
    Value *copy = arena_copy(walk->arena, theirs, sizeof *copy);
    copy->operands = NEW_ARRAY(walk->arena, const Value *, theirs->operand_count);
    for (uint32_t i = 1, j = 1; j < theirs->operand_count; i++) {
        if (i + theirs->operand_count > j + ours->operand_count)
            return NULL;
        if (refines(walk->matcher, &path->knowledge,
                    case_condition(walk, subject_of(walk, path, SOURCE), ours, i),
                    case_condition(walk, subject_of(walk, path, TARGET), theirs, j)))
            copy->operands[j++] = ours->operands[i];
    }
    return subject_is_defined(walk, path, TARGET) ? copy : NULL;
}

static bool fork_in_step(Walk *walk, Path *path, bool insists)
{
    const Value *branches[SIDES] = {next_instruction(path, SOURCE), next_instruction(path, TARGET)};
    const Node *ours = subject_of(walk, path, SOURCE), *theirs = subject_of(walk, path, TARGET);
    bool (*prove)(Matcher *, Knowledge *, const Node *, const Node *) =
        insists ? refines : plainly_refines;
    if (branches[SOURCE]->opcode != branches[TARGET]->opcode)
        return false;
    if (branches[SOURCE]->opcode == OP_SWITCH) {
        if (!prove(walk->matcher, &path->knowledge, ours, theirs))
            branches[TARGET] = insists ? with_source_cases(walk, path, branches) : NULL;
        if (!branches[TARGET])
            return false;
        fork_arms(walk, path, switch_arms(walk, ours, branches), NULL, false);
        return true;
    }
    for (int round = 0; round < 2; round++) {
        int swap = round ^ (walk->have_same_shape ? branches[SOURCE]->blocks[0]->index !=
                                                        branches[TARGET]->blocks[0]->index
                                                  : !agree_mostly(ours, theirs));
        const Node *twin = swap ? node_not(walk->graph, theirs) : theirs;
        if (!prove(walk->matcher, &path->knowledge, ours, twin))
            continue;
        Arm two[2] = {{.condition = ours}};
        for (int i = 0; i < 2; i++) {
            two[i].to[SOURCE] = branches[SOURCE]->blocks[i];
            two[i].to[TARGET] = branches[TARGET]->blocks[i ^ swap];
        }
        fork_arms(walk, path, (Arms){two, 2, 2}, twin, false);
        return true;
    }
    return false;
}

void branch_together(Walk *walk, Path *path)
{
    if (fork_in_step(walk, path, false) || fork_in_step(walk, path, true))
        return;
    if (is_ahead(walk, path, SOURCE) ? branch_alone(walk, path, TARGET)
                                     : decide_branch(walk, path, TARGET))
        return;
    if (!walk->is_in_lockstep || next_instruction(path, SOURCE)->opcode == OP_SWITCH ||
        next_instruction(path, TARGET)->opcode == OP_SWITCH)
        fork_one_side(walk, path, SOURCE);
    else if (!decide_branch(walk, path, SOURCE))
        give_up(walk, path);
}
