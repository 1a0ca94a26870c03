/* Guesses which variables of a loop follow from which. */
#include "ir/same.h"
#include "refine/align/walk/cut.h"

enum { DEEPEST_FORMULA = 3, MOST_FORMULAS = 64 };

/* In one round of the target. */
static int64_t stride_in_round(const LoopCut *cut, const LoopVariable *variable)
{
    return (int64_t)((uint64_t)variable->stride * (variable->side == SOURCE ? cut->pace : 1));
}

const Node *paced_by(Walk *walk, const LoopCut *cut, const LoopVariable *variable,
                     const LoopVariable *pacer, const Node *now)
{
    Graph *graph = walk->graph;
    const Type *own = variable->value->type;
    bool is_pointer = own->kind == TYPE_POINTER;
    int64_t stride = stride_in_round(cut, variable), pace = stride_in_round(cut, pacer);
    if ((!is_word(own) && !is_pointer) || !is_word(pacer->value->type) || !stride || !pace ||
        stride % pace)
        return NULL;
    const Type *type = is_pointer ? bits_type(graph, own->index_bits) : own;
    const Node *start = node_resized(graph, pacer->first, type);
    const Node *moved = node_resized(graph, now, type);
    if (!node_is_integer(start) || node_word(start))
        moved = node_binary(graph, OP_SUB, moved, start);
    int64_t factor = stride / pace;
    if (factor != 1)
        moved = node_binary(graph, OP_MUL, moved, node_integer(graph, type, (uint64_t)factor));
    return is_pointer ? node_advanced(graph, variable->first, moved)
                      : node_binary(graph, OP_ADD, moved, variable->first);
}

bool is_arithmetic(const Value *value)
{
    OpcodeGroup group = opcode_info[value->opcode].group;
    return (group == GROUP_INTEGER || group == GROUP_POINTER || value->opcode == OP_BITCAST) &&
           !opcode_has(value->opcode, TRAIT_MAY_BE_UB | TRAIT_CHOOSES) && !value->attributes &&
           !value->operand_attributes && value->operand_count <= 3;
}

bool is_from_outside(const Walk *walk, const LoopCut *cut, Side side, const Value *value)
{
    return value->kind > VALUE_INSTRUCTION ||
           (table_get(cut->outside[side], value->id) &&
            (value->kind == VALUE_PARAMETER ||
             !is_in_loop(walk->surveys[side], cut->headers[side], value->block)));
}

static bool is_formula(const Walk *walk, const LoopCut *cut, Side side, const Value *value,
                       int depth, bool claims);

/* Does it follow from what is settled? With `claims`, those variables are then needed. */
static bool is_computable(const Walk *walk, const LoopCut *cut, Side side, const Value *value,
                          int depth, bool claims)
{
    LoopVariable *variable = variable_of(cut, side, value);
    if (variable && claims)
        variable->is_needed = variable->has_followers = true;
    if (variable)
        return variable->is_settled;
    return is_from_outside(walk, cut, side, value) ||
           (value->kind == VALUE_INSTRUCTION && is_formula(walk, cut, side, value, depth, claims));
}

static bool is_formula(const Walk *walk, const LoopCut *cut, Side side, const Value *value,
                       int depth, bool claims)
{
    bool is_one = depth && is_arithmetic(value);
    for (uint32_t i = 0; is_one && i < value->operand_count; i++)
        is_one = is_computable(walk, cut, side, value->operands[i], depth - 1, claims);
    return is_one;
}

static const Node *evaluated(Walk *walk, const Path *path, const LoopCut *cut, Side side,
                             const Value *formula);

static const Node *computed(Walk *walk, const Path *path, const LoopCut *cut, Side side,
                            const Value *value)
{
    const LoopVariable *variable = variable_of(cut, side, value);
    if (variable)
        return tied_on(walk, path, cut, variable);
    if (value->kind > VALUE_INSTRUCTION)
        return node_constant(walk->graph, value);
    return is_from_outside(walk, cut, side, value)
               ? (const Node *)table_get(cut->outside[side], value->id)
               : evaluated(walk, path, cut, side, value);
}

static const Node *evaluated(Walk *walk, const Path *path, const LoopCut *cut, Side side,
                             const Value *formula)
{
    const Node *operands[3];
    for (uint32_t i = 0; i < formula->operand_count; i++)
        operands[i] = computed(walk, path, cut, side, formula->operands[i]);
    return node_operation(walk->graph, formula, operands);
}

const Node *computed_on(Walk *walk, const Path *path, const LoopCut *cut, Side side,
                        const Value *value)
{
    return is_computable(walk, cut, side, value, 2 * DEEPEST_FORMULA, false)
               ? computed(walk, path, cut, side, value)
               : NULL;
}

static const Node *given_by_tie(Walk *walk, const Path *path, const LoopCut *cut,
                                const LoopVariable *variable)
{
    static const uint32_t flags[] = {[TIE_TRUNC_NUW_NSW] = FLAGS_WRAP,
                                     [TIE_TRUNC_NSW] = FLAG_NSW,
                                     [TIE_TRUNC_NUW] = FLAG_NUW,
                                     0};
    if (variable->tie == TIE_UNCHANGED)
        return variable->first;
    if (variable->tie == TIE_REDUCTION)
        return reduced_on(walk, path, cut, variable->formula);
    if (variable->tie == TIE_FORMULA) {
        const Node *result = evaluated(walk, path, cut, variable->formula_side, variable->formula);
        return variable->is_negated ? node_not(walk->graph, result) : result;
    }
    const Node *led_by = tied_on(walk, path, cut, variable->leader);
    if (variable->tie == TIE_EQUAL)
        return led_by;
    if (variable->tie == TIE_OFFSET)
        return paced_by(walk, cut, variable, variable->leader, led_by);
    Value like = {.type = variable->value->type, .opcode = OP_TRUNC, .operand_count = 1};
    if (variable->tie == TIE_ZEXT || variable->tie == TIE_SEXT)
        like.opcode = variable->tie == TIE_ZEXT ? OP_ZEXT : OP_SEXT;
    else
        like.flags = flags[variable->tie];
    return node_operation(walk->graph, &like, &led_by);
}

const Node *tied_on(Walk *walk, const Path *path, const LoopCut *cut, const LoopVariable *variable)
{
    if (!path)
        return variable->node;
    return variable->tie == TIE_OWN ? value_on(walk, path, variable)
                                    : given_by_tie(walk, path, cut, variable);
}

/* One round of the target's loop may be several of the source's. A stride may also have been
 * missed on one side. */
static bool keep_pace(const Walk *walk, const LoopCut *cut, const LoopVariable *variable,
                      const LoopVariable *leader)
{
    if (cut->pace > 1 && variable->stride && leader->stride)
        return stride_in_round(cut, variable) == stride_in_round(cut, leader);
    if (variable->stride == leader->stride || variable->side == leader->side)
        return variable->stride == leader->stride;
    if (!variable->stride || !leader->stride)
        return variable->is_desperate;
    return (walk->heirs[cut->headers[SOURCE]->index] > 1 || variable->is_desperate) &&
           leader->stride % variable->stride == 0;
}

static bool is_zero_extended(const Walk *walk, const LoopCut *cut, const LoopVariable *variable)
{
    FOR_EACH_BLOCK_IN(walk->surveys[variable->side], cut->headers[variable->side], block)
    for (uint32_t i = 0; i < block->instruction_count; i++)
        if (block->instructions[i]->opcode == OP_ZEXT && !block->instructions[i]->flags &&
            block->instructions[i]->operands[0] == variable->value)
            return true;
    return false;
}

static bool may_tie(Walk *walk, const LoopCut *cut, const LoopVariable *variable, Tie tie,
                    const LoopVariable *leader)
{
    const Type *ours = variable->value->type, *theirs = leader->value->type;
    if (!leader->is_settled || leader->tie != TIE_OWN || leader->is_part || variable->is_part ||
        (walk->ties_only_across && variable->side == leader->side))
        return false;
    /* Whatever the others start from refines undef. */
    if (variable->side == leader->side && variable->first != leader->first &&
        (leader->first->value.kind == VALUE_UNDEF || leader->first->value.kind == VALUE_POISON))
        return false;
    if (tie == TIE_EQUAL)
        return keep_pace(walk, cut, variable, leader) && type_equal(ours, theirs);
    /* The lanes of a vector of counters follow the counter of rounds. */
    if (variable->side == leader->side)
        return tie == TIE_OFFSET && variable->side == TARGET && cut->has_lanes &&
               paced_by(walk, cut, variable, leader, leader->first);
    if (tie == TIE_OFFSET)
        return variable->is_desperate && paced_by(walk, cut, variable, leader, leader->first);
    if (tie == TIE_ZEXT || tie == TIE_SEXT)
        return variable->is_desperate && is_word(ours) && is_word(theirs) &&
               ours->bits > theirs->bits && !leader->has_followers &&
               !node_is_constant(variable->first);
    return is_word(ours) && is_word(theirs) && ours->bits < theirs->bits &&
           keep_pace(walk, cut, variable, leader) && (variable->stride || !leader->has_followers) &&
           (tie != TIE_TRUNC_NSW || !is_zero_extended(walk, cut, variable));
}

static uint64_t tie_key(const LoopVariable *variable)
{
    return hash_mix(hash_mix(variable->key, variable->tie),
                    variable->tie == TIE_FORMULA || variable->tie == TIE_REDUCTION
                        ? (4 * variable->formula->id) + (2 * variable->is_negated) +
                              variable->formula_side
                    : variable->leader ? variable->leader->key
                                       : 0);
}

static bool tie_holds(Walk *walk, Path *path, const LoopCut *cut, const LoopVariable *variable,
                      bool is_guess)
{
    const Node *actual = value_on(walk, path, variable);
    const Node *given = given_by_tie(walk, path, cut, variable);
    bool (*prove)(Matcher *, Knowledge *, const Node *, const Node *) =
        is_guess ? plainly_refines : refines;
    return variable->side == SOURCE ? prove(walk->matcher, &path->knowledge, actual, given)
                                    : prove(walk->matcher, &path->knowledge, given, actual);
}

/* `tied` is the variable with the tie filled in. */
static bool try_tie(Walk *walk, Path *path, const LoopCut *cut, LoopVariable *variable,
                    LoopVariable tied, bool is_guess)
{
    if (has_failed(walk, tie_key(&tied)) || !tie_holds(walk, path, cut, &tied, is_guess))
        return false;
    *variable = tied;
    variable->node = given_by_tie(walk, NULL, cut, variable);
    if (tied.leader) {
        tied.leader->is_needed = true;
        walk->has_tied_one_side |= tied.leader->side == variable->side;
        tied.leader->has_followers |= variable->side == SOURCE;
    }
    if (tied.tie == TIE_FORMULA)
        is_formula(walk, cut, tied.formula_side, tied.formula, DEEPEST_FORMULA, true);
    return true;
}

static LoopVariable with_tie(const LoopVariable *variable, Tie tie, LoopVariable *leader)
{
    LoopVariable tied = *variable;
    tied.tie = tie;
    tied.leader = leader;
    return tied;
}

/* First its namesake, then one that leads nothing yet, then any. */
static bool try_leaders(Walk *walk, Path *path, const LoopCut *cut, LoopVariable *variable, Tie tie)
{
    for (int round = 0; round < 4; round++) {
        for (uint32_t i = 0; i < cut->variables.count; i++) {
            LoopVariable *leader = cut->variables.items[i];
            if (!may_tie(walk, cut, variable, tie, leader))
                continue;
            bool is_free = leader->side != variable->side && !leader->has_followers;
            int rank = same_name(variable->value->name, leader->value->name) ? 0 : is_free ? 1 : 2;
            bool is_likely = !rank || (is_free && variable->stride == leader->stride);
            if ((round == rank || (round == 3 && is_likely)) &&
                try_tie(walk, path, cut, variable, with_tie(variable, tie, leader),
                        round < 3 && rank))
                return true;
        }
    }
    return false;
}

static bool try_formula(Walk *walk, Path *path, const LoopCut *cut, LoopVariable *variable,
                        Side side, const Value *formula)
{
    LoopVariable tied = with_tie(variable, TIE_FORMULA, NULL);
    tied.formula = formula;
    tied.formula_side = side;
    tied.is_negated = false;
    if (!type_equal(formula->type, variable->value->type) ||
        !is_formula(walk, cut, side, formula, DEEPEST_FORMULA, false))
        return false;
    if (try_tie(walk, path, cut, variable, tied, true))
        return true;
    tied.is_negated = true;
    return is_condition(formula->type) && side != variable->side &&
           try_tie(walk, path, cut, variable, tied, true);
}

/* An optimizer moves an operation from behind a phi to its operands, or the other way. */
static bool try_formulas(Walk *walk, Path *path, const LoopCut *cut, LoopVariable *variable)
{
    if (try_formula(walk, path, cut, variable, variable->side, variable->value))
        return true;
    Side side = !variable->side;
    if (is_lone(cut))
        return false;
    int left = MOST_FORMULAS;
    FOR_EACH_BLOCK_IN(walk->surveys[side], cut->headers[side], block)
    {
        for (uint32_t i = 0; i < block->instruction_count && left; i++) {
            const Value *formula = block->instructions[i];
            bool has_variable = false;
            for (uint32_t j = 0; is_arithmetic(formula) && j < formula->operand_count; j++)
                has_variable |= variable_of(cut, side, formula->operands[j]) != NULL;
            left -= has_variable;
            if (has_variable && try_formula(walk, path, cut, variable, side, formula))
                return true;
        }
    }
    return false;
}

static bool try_reductions(Walk *walk, Path *path, const LoopCut *cut, LoopVariable *variable)
{
    LoopVariable tied = with_tie(variable, TIE_REDUCTION, NULL);
    for (uint32_t i = 0; i < cut->reductions.count; i++) {
        tied.formula = cut->reductions.items[i];
        if (type_equal(tied.formula->type, variable->value->type) &&
            try_tie(walk, path, cut, variable, tied, true))
            return true;
    }
    return false;
}

static bool is_loaded(const Value *phi)
{
    bool is = phi->opcode == OP_PHI;
    for (uint32_t i = 0; is && i < phi->operand_count; i++)
        is = phi->operands[i]->kind == VALUE_INSTRUCTION && phi->operands[i]->opcode == OP_LOAD;
    return is;
}

static bool try_kind(Walk *walk, Path *path, const LoopCut *cut, LoopVariable *variable, Tie tie)
{
    if (tie == TIE_REDUCTION)
        return variable->side == SOURCE && !variable->stride &&
               try_reductions(walk, path, cut, variable);
    if (tie == TIE_FORMULA)
        return variable->side == SOURCE &&
               (variable->is_desperate || variable->value->opcode != OP_PHI) &&
               try_formulas(walk, path, cut, variable);
    if (tie == TIE_UNCHANGED)
        return variable->is_desperate && !variable->stride && !is_loaded(variable->value) &&
               try_tie(walk, path, cut, variable, with_tie(variable, tie, NULL), true);
    return try_leaders(walk, path, cut, variable, tie);
}

static bool try_kinds(Walk *walk, Path *path, const LoopCut *cut, LoopVariable *variable)
{
    Tie tie = 0;
    while (tie < TIE_OWN && !try_kind(walk, path, cut, variable, tie))
        tie++;
    return tie < TIE_OWN;
}

/* The target's variables come first, and so lead. One that leads nothing may follow after all. */
void choose_ties(Walk *walk, Path *path, const LoopCut *cut)
{
    for (uint32_t i = 0; i < cut->variables.count; i++) {
        LoopVariable *variable = cut->variables.items[i];
        bool is_tied = try_kinds(walk, path, cut, variable);
        variable->is_desperate = !is_tied && variable->side == SOURCE;
        if (!is_tied && !(variable->is_desperate && try_kinds(walk, path, cut, variable))) {
            *variable = with_tie(variable, TIE_OWN, variable);
            variable->node = guess_symbol(walk, path, cut, variable);
        }
        variable->is_settled = true;
    }
    for (uint32_t i = 0; i < cut->variables.count; i++) {
        LoopVariable *variable = cut->variables.items[i];
        if (variable->side == TARGET && variable->tie == TIE_OWN && !variable->is_needed &&
            !try_formulas(walk, path, cut, variable))
            try_leaders(walk, path, cut, variable, TIE_TRUNC);
    }
}

/* Each failed tie would cost a walk of its own, so those that the samples rule out go at once. */
static void fail_unlikely_ties(Walk *walk, Path *path, const LoopCut *cut,
                               const LoopVariable *variable)
{
    const Node *actual = value_on(walk, path, variable);
    bool has_partner = false;
    for (int round = 0; round < 2; round++) {
        for (uint32_t i = 0; cut->variables.items[i] != variable; i++) {
            LoopVariable *other = cut->variables.items[i];
            bool agrees = same_samples(actual, value_on(walk, path, other));
            LoopVariable tied = with_tie(variable, TIE_EQUAL, other);
            has_partner |= agrees;
            if (round && !agrees && (has_partner || variable->side == other->side))
                fail_guess(walk, tie_key(&tied));
        }
    }
}

static bool follows_source(const LoopVariable *variable)
{
    return variable->tie == TIE_FORMULA && variable->side == TARGET;
}

/* These rest on the ties of the source's variables. */
static void check_formulas(Walk *walk, Path *path, const LoopCut *cut)
{
    bool are_fair = !walk->region->must_retie;
    for (uint32_t i = 0; are_fair && i < cut->variables.count; i++) {
        const LoopVariable *variable = cut->variables.items[i];
        if (follows_source(variable) && !tie_holds(walk, path, cut, variable, true)) {
            fail_guess(walk, tie_key(variable));
            walk->region->must_retie = true;
        }
    }
}

/* A condition fits many formulas by chance, and a wrong one stops the walk before it is checked. */
bool doubt_a_condition(Walk *walk, const LoopCut *cut)
{
    for (uint32_t i = 0; i < cut->variables.count; i++) {
        const LoopVariable *variable = cut->variables.items[i];
        if (follows_source(variable) && is_condition(variable->value->type)) {
            map_put(&walk->failed_guesses, tie_key(variable), 1);
            return true;
        }
    }
    return false;
}

/* Another of the target's variables, which follows the same leader, is what the source's is. */
static bool frees_a_follower(Walk *walk, Path *path, const LoopCut *cut,
                             const LoopVariable *variable)
{
    for (uint32_t i = 0; variable->side == SOURCE && i < cut->variables.count; i++) {
        const LoopVariable *other = cut->variables.items[i];
        if (other->side == TARGET && other->tie == TIE_EQUAL && other->leader == variable->leader &&
            value_on(walk, path, other) == value_on(walk, path, variable)) {
            fail_guess(walk, tie_key(other));
            return true;
        }
    }
    return false;
}

bool check_ties(Walk *walk, Path *path, const LoopCut *cut)
{
    for (uint32_t i = 0; i < cut->variables.count; i++) {
        const LoopVariable *variable = cut->variables.items[i];
        if (variable->tie == TIE_OWN || follows_source(variable))
            continue;
        bool is_across = variable->tie == TIE_REDUCTION ||
                         (variable->leader && variable->side != variable->leader->side);
        /* A leader that has just lost a follower of its own side may not be the right one. */
        bool is_guess = walk->region->must_repeat || !is_across;
        if (tie_holds(walk, path, cut, variable, is_guess))
            continue;
        const Node *actual = value_on(walk, path, variable);
        if (!is_guess && !walk->guesses_bounds && variable->tie == TIE_EQUAL &&
            same_samples(actual, tied_on(walk, path, cut, variable)) &&
            !frees_a_follower(walk, path, cut, variable))
            return false;
        bool has_better = false;
        for (uint32_t j = 0; j < i; j++)
            has_better |= same_samples(actual, value_on(walk, path, cut->variables.items[j]));
        if (is_guess && is_across && !has_better)
            continue;
        fail_guess(walk, tie_key(variable));
        walk->region->must_retie = true;
        fail_unlikely_ties(walk, path, cut, variable);
    }
    check_formulas(walk, path, cut);
    return true;
}
