/* Guesses what an optimizer may know of a loop's variables. But for the cheapest, these are made
 * only after a walk without them has failed. */
#include "refine/align/graph/exposure.h"
#include "refine/align/walk/cut.h"

#include <stdlib.h>

enum {
    GUESS_FIXED = 100,
    GUESS_NOT_POISON,
    GUESS_ZEROS,
    GUESS_LOW,
    GUESS_HULL,
    GUESS_ORIGINS,
    GUESS_NOT_EXTREME,
    GUESS_NONNULL,
    GUESS_BELOW_LIMIT,
    GUESS_WIDTH
};
enum { LONGEST_CHAIN = 4, MOST_ORIGINS = 48, MOST_GROWTHS = 2 };

static const uint32_t usual_widths[] = {1, 3, 8, 16, 31, 32, 63};

static bool holds_or_is_poison(Walk *walk, Path *path, const Node *value, const Node *condition)
{
    const Node *zero = node_integer(walk->graph, value->value.type, 0);
    const Node *truth = node_compare(walk->graph, HOLDS_IF_GREATER | HOLDS_IF_EQUAL, value, zero);
    return condition == walk->graph->truth[true] ||
           (!node_is_constant(condition) &&
            prove_claim(walk->matcher, &path->knowledge,
                        &(Claim){.results = {truth, condition}, .is_guess = true}, WIDTH_WIDE,
                        WIDTH_WIDE));
}

static bool stays_within(Walk *walk, Path *path, const Node *value, uint64_t low, uint64_t high)
{
    Graph *graph = walk->graph;
    const Type *type = value->value.type;
    Confinement known = confinement_on(&path->knowledge, value);
    Wide span = (high - low) & word_mask(type->bits);
    if (span == word_mask(type->bits))
        return true;
    if ((Wide)((known.low - low) & word_mask(type->bits)) +
            ((known.high - known.low) & word_mask(type->bits)) <=
        span)
        return true;
    const Node *offset = node_binary(graph, OP_ADD, value, node_integer(graph, type, -low));
    return holds_or_is_poison(walk, path, value,
                              node_compare(graph, HOLDS_IF_LESS | HOLDS_IF_EQUAL, offset,
                                           node_integer(graph, type, high - low)));
}

static bool has_zeros(Walk *walk, Path *path, const Node *value, uint32_t count)
{
    Graph *graph = walk->graph;
    const Type *type = value->value.type;
    if (!(value->confinement.ones & word_mask(count)))
        return true;
    const Node *low =
        node_binary(graph, OP_AND, value, node_integer(graph, type, word_mask(count)));
    return holds_or_is_poison(
        walk, path, value, node_compare(graph, HOLDS_IF_EQUAL, low, node_integer(graph, type, 0)));
}

static bool is_open(const Walk *walk, const LoopVariable *variable, uint32_t guess)
{
    return !has_failed(walk, hash_mix(variable->key, guess));
}

/* The ranges that a variable has been seen to have on the way back. */
typedef struct Hull {
    Confinement range;
    uint32_t growths;
} Hull;

static Hull *hull_of(const Walk *walk, const LoopVariable *variable)
{
    return (Hull *)(uintptr_t)map_get(&walk->hulls, variable->key);
}

/* The constant that an exit compares a counter with, less what has been added to it by then. */
static bool limit_in(const Value *test, const LoopCut *cut, Side side, const LoopVariable *variable,
                     int64_t *limit)
{
    if (test->kind != VALUE_INSTRUCTION || test->opcode != OP_ICMP ||
        test->operands[1]->kind != VALUE_BITS || !is_word(test->operands[1]->type))
        return false;
    const Value *tested = test->operands[0];
    uint64_t word = bits_low(test->operands[1]->bits);
    if (tested->kind == VALUE_INSTRUCTION && tested->opcode == OP_ADD &&
        tested->operands[1]->kind == VALUE_BITS) {
        word -= bits_low(tested->operands[1]->bits);
        tested = tested->operands[0];
    }
    const LoopVariable *counter = variable_of(cut, side, tested);
    *limit = signed_word(word & word_mask(tested->type->bits), tested->type->bits);
    return counter == variable;
}

/* False if it has no such limit. */
static bool reach_limit(const Walk *walk, const LoopCut *cut, const LoopVariable *variable,
                        Confinement *range)
{
    const Survey *survey = walk->surveys[variable->side];
    uint32_t bits = variable->value->type->bits;
    FOR_EACH_BLOCK_IN(survey, cut->headers[variable->side], block)
    {
        const Value *branch = block_terminator(block);
        int64_t limit = 0;
        if (branch->opcode != OP_BR || !branch->operand_count || !is_exiting(survey, block) ||
            !limit_in(branch->operands[0], cut, variable->side, variable, &limit))
            continue;
        Wide low = signed_word(range->low, bits), high = signed_word(range->high, bits);
        if (low > high || (variable->stride > 0 ? limit < low : limit > high))
            continue;
        *range = confinement_join(
            *range, (Confinement){limit & word_mask(bits), limit & word_mask(bits), 0}, bits);
        return true;
    }
    return false;
}

static uint64_t guess_ones(Walk *walk, Path *path, const LoopVariable *variable)
{
    uint32_t bits = variable->value->type->bits;
    uint32_t zeros = variable->stride ? (uint32_t)__builtin_ctzll((uint64_t)variable->stride) : 0;
    bool has = zeros && zeros < bits && is_open(walk, variable, GUESS_ZEROS) &&
               has_zeros(walk, path, variable->first, zeros);
    return word_mask(bits) & ~word_mask(has ? zeros : 0);
}

static void check_hull(Walk *walk, Path *path, const LoopVariable *variable)
{
    const Node *value = value_on(walk, path, variable);
    Confinement guessed = variable->node->confinement;
    uint32_t bits = value->value.type->bits;
    if (stays_within(walk, path, value, guessed.low, guessed.high))
        return;
    Hull *hull = hull_of(walk, variable);
    if (!hull) {
        hull = arena_copy(walk->arena, &(Hull){guessed, 0}, sizeof *hull);
        map_put(&walk->hulls, variable->key, (uintptr_t)hull);
    }
    hull->range = confinement_join(hull->range, confinement_on(&path->knowledge, value), bits);
    walk->region->must_repeat = true;
    if (++hull->growths > MOST_GROWTHS || (!hull->range.low && hull->range.high == word_mask(bits)))
        fail_guess(walk, hash_mix(variable->key, GUESS_HULL));
}

/* A counter that does not wrap never comes to the signed number that is furthest behind it. */
static Confinement guess_not_extreme(Walk *walk, Path *path, const LoopVariable *variable,
                                     Confinement otherwise)
{
    uint32_t bits = variable->value->type->bits;
    uint64_t extreme = word_mask(bits - 1) + (variable->stride > 0);
    Confinement rest = {(extreme + 1) & word_mask(bits), extreme - 1, otherwise.ones};
    return variable->stride && bits > 2 && is_open(walk, variable, GUESS_NOT_EXTREME) &&
                   stays_within(walk, path, variable->first, rest.low, rest.high)
               ? rest
               : otherwise;
}

/* Each range that fails would cost a long walk, so a counter of wide rounds gets only that of the
 * count which the latch compares it with. */
static Confinement guess_below_count(Walk *walk, Path *path, const LoopCut *cut,
                                     LoopVariable *variable)
{
    const Type *type = variable->value->type;
    Confinement range = {0, word_mask(type->bits), guess_ones(walk, path, variable)};
    const Value *branch =
        block_terminator(last_block_of(walk->surveys[TARGET], cut->headers[TARGET]));
    const Value *test = branch->operand_count ? branch->operands[0] : branch;
    if (variable->side != TARGET || variable->stride < 0 || test->kind != VALUE_INSTRUCTION ||
        test->opcode != OP_ICMP || !type_equal(test->operands[1]->type, type) ||
        !is_from_outside(walk, cut, TARGET, test->operands[1]) ||
        !is_open(walk, variable, GUESS_HULL))
        return range;
    Confinement count =
        confinement_on(&path->knowledge, node_of(walk, path, TARGET, test->operands[1]));
    variable->has_hull = count.low <= count.high && count.high < range.high &&
                         !hull_of(walk, variable) &&
                         stays_within(walk, path, variable->first, 0, count.high);
    range.high = variable->has_hull ? count.high : range.high;
    return range;
}

static Confinement guess_confinement(Walk *walk, Path *path, const LoopCut *cut,
                                     LoopVariable *variable)
{
    const Node *first = variable->first;
    uint32_t bits = first->value.type->bits;
    if (cut->is_counted && variable->stride)
        return guess_below_count(walk, path, cut, variable);
    Confinement hull = confinement_on(&path->knowledge, first);
    if (is_open(walk, variable, GUESS_HULL) &&
        (!variable->stride || reach_limit(walk, cut, variable, &hull))) {
        if (hull_of(walk, variable))
            hull = confinement_join(hull, hull_of(walk, variable)->range, bits);
        hull.ones = guess_ones(walk, path, variable);
        variable->has_hull = ((hull.high - hull.low) & word_mask(bits)) < word_mask(bits - 1);
        if (variable->has_hull)
            return hull;
    }
    Confinement found = {.high = word_mask(bits)};
    for (uint32_t i = COUNT_OF(usual_widths); i--;) {
        uint32_t width = usual_widths[i];
        if (width >= bits || (variable->stride && width < 31 && width + 1 < bits))
            continue;
        if (!is_open(walk, variable, GUESS_WIDTH + width) ||
            !stays_within(walk, path, first, 0, word_mask(width)))
            break;
        found.high = word_mask(width);
    }
    found.ones = found.high;
    /* A counter that has been widened is below some limit of its old width. */
    if (found.high == UINT32_MAX && bits > 32 && variable->stride > 0 &&
        is_open(walk, variable, GUESS_BELOW_LIMIT) &&
        stays_within(walk, path, first, 0, UINT32_MAX - 1))
        found.high--;
    if (node_is_integer(first) && variable->stride >= 0 && node_word(first) <= found.high &&
        is_open(walk, variable, GUESS_LOW))
        found.low = node_word(first);
    found.ones &= guess_ones(walk, path, variable);
    if (found.low || found.high != word_mask(bits))
        return found;
    variable->has_hull = !variable->stride && is_open(walk, variable, GUESS_HULL) &&
                         ((hull.high + 1 - hull.low) & word_mask(bits));
    return variable->has_hull ? hull : guess_not_extreme(walk, path, variable, found);
}

static void check_confinement(Walk *walk, Path *path, const LoopVariable *variable)
{
    const Confinement *confinement = &variable->node->confinement;
    const Node *value = value_on(walk, path, variable);
    if (stays_within(walk, path, value, confinement->low, confinement->high))
        return;
    uint32_t bits = value->value.type->bits;
    if (confinement->low > confinement->high) {
        fail_guess(walk, hash_mix(variable->key, GUESS_NOT_EXTREME));
        return;
    }
    bool has_widened = false;
    for (uint32_t i = 0; i < COUNT_OF(usual_widths) && usual_widths[i] < bits; i++) {
        if (word_mask(usual_widths[i]) < confinement->high)
            continue;
        if (stays_within(walk, path, value, 0, word_mask(usual_widths[i])))
            break;
        fail_guess(walk, hash_mix(variable->key, GUESS_WIDTH + usual_widths[i]));
        has_widened = true;
    }
    if (!has_widened)
        fail_guess(walk,
                   hash_mix(variable->key,
                            confinement->high == UINT32_MAX - 1 ? GUESS_BELOW_LIMIT : GUESS_LOW));
}

Node *carried_symbol(Walk *walk, const Type *type)
{
    Node *symbol = node_symbol(walk->graph, type, NULL);
    symbol->is_carried = true;
    return symbol;
}

typedef VEC(const Value *) Values;

/* What a pointer is derived from: values from outside the loop, loads and calls. None if there is
 * anything else. */
static Values origins_of(Walk *walk, const LoopCut *cut, const LoopVariable *variable)
{
    Values values = {0}, origins = {0};
    VEC_PUSH(walk->arena, values, variable->value);
    for (uint32_t i = 0; i < values.count; i++) {
        const Value *value = values.items[i];
        bool is_outer = is_from_outside(walk, cut, variable->side, value);
        if (is_outer || value->opcode == OP_LOAD || value->opcode == OP_CALL)
            VEC_PUSH(walk->arena, origins, value);
        else if (i > MOST_ORIGINS || !passes_on(value, value->opcode == OP_SELECT))
            return (Values){0};
        for (uint32_t j = 0; !is_outer && j < value->operand_count; j++) {
            uint32_t k = 0;
            while (k < values.count && values.items[k] != value->operands[j])
                k++;
            if (k == values.count && passes_on(value, j))
                VEC_PUSH(walk->arena, values, value->operands[j]);
        }
    }
    return origins;
}

/* What the loop loads or is given by a callee has escaped, so one plain symbol stands for it. */
static void guess_origins(Walk *walk, const Path *path, const LoopCut *cut,
                          const LoopVariable *variable, Node *symbol)
{
    Values origins = origins_of(walk, cut, variable);
    symbol->origins = NEW_ARRAY(walk->arena, const Node *, origins.count);
    symbol->origin_count = origins.count;
    for (uint32_t i = 0; i < origins.count; i++)
        symbol->origins[i] =
            is_from_outside(walk, cut, variable->side, origins.items[i])
                ? node_of(walk, path, variable->side, origins.items[i])
                : node_obtained(walk->graph, origins.items[i]->type, NULL, point_of(path));
}

/* In one round of the target, the source may go round an outer loop too. */
static void check_origins(Walk *walk, const Path *path, const LoopCut *cut,
                          const LoopVariable *variable)
{
    Values origins = origins_of(walk, cut, variable);
    for (uint32_t i = 0; i < origins.count; i++)
        if (is_from_outside(walk, cut, variable->side, origins.items[i]) &&
            node_of(walk, path, variable->side, origins.items[i]) != variable->node->origins[i])
            fail_guess(walk, hash_mix(variable->key, GUESS_ORIGINS));
}

const Node *guess_symbol(Walk *walk, Path *path, const LoopCut *cut, LoopVariable *variable)
{
    unsigned known = definedness(&path->knowledge, variable->first);
    Node *symbol = carried_symbol(walk, variable->value->type);
    symbol->is_fixed = (known & KNOWN_FIXED) && is_open(walk, variable, GUESS_FIXED);
    variable->is_not_poison = walk->guesses_bounds && !variable->is_part &&
                              (known & KNOWN_NOT_POISON) &&
                              is_open(walk, variable, GUESS_NOT_POISON);
    symbol->is_defined = symbol->is_fixed && variable->is_not_poison;
    if (variable->is_not_poison)
        learn_flags(&path->knowledge, symbol->id, KNOWN_NOT_POISON);
    if (walk->guesses_bounds && is_word(variable->value->type) && !variable->is_part &&
        !is_condition(variable->value->type))
        symbol->confinement = guess_confinement(walk, path, cut, variable);
    if (variable->value->type->kind == TYPE_POINTER && is_open(walk, variable, GUESS_ORIGINS))
        guess_origins(walk, path, cut, variable, symbol);
    variable->is_nonnull = walk->guesses_bounds && is_nonnull(&path->knowledge, variable->first) &&
                           is_open(walk, variable, GUESS_NONNULL);
    if (variable->is_nonnull)
        learn_flags(&path->knowledge, symbol->id, KNOWN_NONNULL);
    sample_node(walk->graph, symbol);
    return symbol;
}

/* A variable is as defined as those of the source that it refines. One that may be poison says
 * nothing of undef, which refines poison. */
static unsigned definedness_of(Walk *walk, Path *path, const LoopCut *cut,
                               const LoopVariable *variable)
{
    unsigned known = definedness(&path->knowledge, value_on(walk, path, variable));
    for (uint32_t i = 0; i < cut->variables.count; i++) {
        const LoopVariable *other = cut->variables.items[i];
        if (other->leader != variable || other->tie != TIE_EQUAL || other->side != SOURCE)
            continue;
        unsigned theirs = definedness(&path->knowledge, value_on(walk, path, other));
        known |= theirs & KNOWN_NOT_POISON ? theirs : 0;
    }
    return known;
}

static void check_symbol(Walk *walk, Path *path, const LoopCut *cut, const LoopVariable *variable)
{
    const Node *value = value_on(walk, path, variable);
    unsigned known = definedness_of(walk, path, cut, variable);
    if (variable->node->origin_count)
        check_origins(walk, path, cut, variable);
    if (variable->node->is_fixed && !(known & KNOWN_FIXED))
        fail_guess(walk, hash_mix(variable->key, GUESS_FIXED));
    if (variable->is_not_poison && !(known & KNOWN_NOT_POISON) &&
        !prove_defined(walk->matcher, &path->knowledge, value))
        fail_guess(walk, hash_mix(variable->key, GUESS_NOT_POISON));
    if (variable->is_nonnull && !is_nonnull(&path->knowledge, value))
        fail_guess(walk, hash_mix(variable->key, GUESS_NONNULL));
    uint64_t ones = variable->node->confinement.ones;
    if (is_word(variable->value->type) && !(ones & 1) &&
        !has_zeros(walk, path, value, (uint32_t)__builtin_ctzll(ones | 1ULL << 63)))
        fail_guess(walk, hash_mix(variable->key, GUESS_ZEROS));
    if (variable->has_hull)
        check_hull(walk, path, variable);
    else if (is_word(variable->value->type))
        check_confinement(walk, path, variable);
}

const Node *as_integer(Graph *graph, const Node *node)
{
    const Type *type = node->value.type;
    return type->kind == TYPE_POINTER
               ? node_cast(graph, OP_PTRTOINT, node, bits_type(graph, type->bits))
               : node;
}

static const Node *leaves_whole_rounds(Graph *graph, const LoopBound *bound, const Node *now)
{
    const Node *ends[2] = {as_integer(graph, now), as_integer(graph, bound->limit)};
    const Type *type = ends[0]->value.type;
    bool rises = bound->variable->stride > 0;
    const Node *way = node_binary(graph, OP_SUB, ends[rises], ends[!rises]);
    way = node_binary(graph, OP_ADD, way, node_integer(graph, type, bound->slack));
    bool is_power = !(bound->modulus & (bound->modulus - 1));
    const Node *rest = node_binary(graph, is_power ? OP_AND : OP_UREM, way,
                                   node_integer(graph, type, bound->modulus - is_power));
    return node_compare(graph, HOLDS_IF_LESS, rest, node_integer(graph, type, bound->grain));
}

static const Node *bound_on(Walk *walk, const Path *path, const LoopCut *cut,
                            const LoopBound *bound)
{
    if (bound->modulus)
        return leaves_whole_rounds(walk->graph, bound, tied_on(walk, path, cut, bound->variable));
    const Node *limit = bound->pacer ? paced_by(walk, cut, bound->variable, bound->pacer,
                                                tied_on(walk, path, cut, bound->pacer))
                                     : bound->limit;
    return node_compare(walk->graph, bound->predicate, tied_on(walk, path, cut, bound->variable),
                        limit);
}

static bool bound_holds(Walk *walk, Path *path, const LoopCut *cut, const LoopBound *bound)
{
    const Node *condition = bound_on(walk, path, cut, bound);
    return condition != walk->graph->truth[false] &&
           prove_condition(walk->matcher, &path->knowledge, condition, WIDTH_WIDE);
}

static void try_bound(Walk *walk, Path *path, LoopCut *cut, LoopBound bound)
{
    for (uint32_t i = 0; i < cut->bounds.count; i++)
        if (cut->bounds.items[i].variable->node == bound.variable->node &&
            cut->bounds.items[i].limit == bound.limit &&
            cut->bounds.items[i].pacer == bound.pacer &&
            cut->bounds.items[i].modulus == bound.modulus &&
            cut->bounds.items[i].predicate == bound.predicate)
            return;
    bound.key = hash_mix(bound.key, bound.predicate + (bound.modulus << 8) + (bound.slack << 32));
    if (!has_failed(walk, bound.key) && bound_holds(walk, path, cut, &bound))
        VEC_PUSH(walk->arena, cut->bounds, bound);
}

static void try_bounds(Walk *walk, Path *path, LoopCut *cut, LoopBound bound, bool is_above)
{
    bound.predicate |= is_above ? HOLDS_IF_LESS : HOLDS_IF_GREATER;
    try_bound(walk, path, cut, bound);
    bound.predicate |= HOLDS_IF_EQUAL;
    try_bound(walk, path, cut, bound);
}

static const LoopVariable *variable_behind(const LoopCut *cut, Side side, const Value *value)
{
    for (int step = 0; step < LONGEST_CHAIN && value->kind == VALUE_INSTRUCTION; step++) {
        if (variable_of(cut, side, value))
            return variable_of(cut, side, value);
        if (value->opcode != OP_ADD && value->opcode != OP_SUB && value->opcode != OP_GEP &&
            !opcode_has(value->opcode, TRAIT_CASTS))
            break;
        value = value->operands[0];
    }
    return NULL;
}

/* An unrolled loop tests for its end only once a round, as the source's rounds that are left make
 * whole ones. The test may be of the counter or of its next value, and strict or not. */
static void guess_whole_rounds(Walk *walk, Path *path, LoopCut *cut, LoopBound bound,
                               const Value *comparison)
{
    uint64_t step = (uint64_t)llabs(bound.variable->stride), round = step * cut->pace;
    const Type *type = bound.variable->value->type;
    if (cut->pace == 1 || bound.variable->side != SOURCE || !step || type->bits > 64)
        return;
    bool is_exact =
        !(comparison->predicate & HOLDS_IF_LESS) == !(comparison->predicate & HOLDS_IF_GREATER);
    /* Of a step that is no power of two, that part is enough unless the pace is none either. */
    bound.modulus = cut->pace & (cut->pace - 1) ? round : round & -round;
    bound.grain = is_exact ? 1 : step;
    bound.predicate = 0;
    const uint64_t slacks[] = {bound.grain - 1, bound.grain - 1 + step, bound.grain,
                               bound.grain + step};
    for (size_t i = 0; i < (is_exact ? 2 : COUNT_OF(slacks)); i++) {
        bound.slack = slacks[i];
        try_bound(walk, path, cut, bound);
    }
}

static void guess_from_comparison(Walk *walk, Path *path, LoopCut *cut, Side side,
                                  const Value *comparison)
{
    for (uint32_t i = 0; i < 2; i++) {
        const LoopVariable *variable = variable_behind(cut, side, comparison->operands[i]);
        const Value *limit = comparison->operands[!i];
        if (!variable || variable->tie == TIE_UNCHANGED ||
            !type_equal(limit->type, variable->value->type) || limit->type->lanes != 1 ||
            !is_from_outside(walk, cut, side, limit))
            continue;
        LoopBound bound = {variable, comparison->predicate & COMPARES_SIGNED,
                           node_of(walk, path, side, limit),
                           .key = hash_mix(variable->key, comparison->id)};
        guess_whole_rounds(walk, path, cut, bound, comparison);
        if (variable->stride >= 0)
            try_bounds(walk, path, cut, bound, true);
        if (variable->stride <= 0)
            try_bounds(walk, path, cut, bound, false);
    }
}

/* What bounds one counter then bounds the others. The narrower is said in terms of the wider. */
static void guess_paces(Walk *walk, Path *path, LoopCut *cut)
{
    const LoopVariable *pacer = NULL;
    for (uint32_t i = 0; i < cut->variables.count; i++) {
        const LoopVariable *variable = cut->variables.items[i];
        if (variable->tie != TIE_OWN || !variable->stride || !is_word(variable->value->type))
            continue;
        if (!pacer || llabs(variable->stride) < llabs(pacer->stride) ||
            (llabs(variable->stride) == llabs(pacer->stride) &&
             variable->value->type->bits > pacer->value->type->bits))
            pacer = variable;
    }
    for (uint32_t i = 0; pacer && i < cut->variables.count; i++) {
        const LoopVariable *variable = cut->variables.items[i];
        if (variable != pacer && variable->tie == TIE_OWN &&
            paced_by(walk, cut, variable, pacer, pacer->first))
            try_bound(walk, path, cut,
                      (LoopBound){variable, HOLDS_IF_EQUAL,
                                  .key = hash_mix(variable->key, pacer->key), .pacer = pacer});
    }
}

void guess_bounds(Walk *walk, Path *path, LoopCut *cut)
{
    for (Side side = SOURCE; side < SIDES && cut->headers[side]; side++) {
        const Survey *survey = walk->surveys[side];
        FOR_EACH_BLOCK_IN(survey, cut->headers[side], block)
        {
            const Value *branch = block_terminator(block);
            if (branch->opcode != OP_BR || !branch->operand_count ||
                (is_in_loop(survey, cut->headers[side], branch->blocks[0]) &&
                 is_in_loop(survey, cut->headers[side], branch->blocks[1])))
                continue;
            const Value *condition = branch->operands[0];
            if (condition->kind == VALUE_INSTRUCTION && condition->opcode == OP_ICMP)
                guess_from_comparison(walk, path, cut, side, condition);
        }
    }
    guess_paces(walk, path, cut);
    for (uint32_t i = 0; i < cut->variables.count; i++) {
        const LoopVariable *variable = cut->variables.items[i];
        if (!variable->stride || !variable->leader ||
            (variable->stride > 0 && node_is_constant(variable->first)))
            continue;
        uint32_t last = is_word(variable->value->type) ? COMPARES_SIGNED : 0;
        for (uint32_t sign = 0; sign <= last; sign += COMPARES_SIGNED)
            try_bound(walk, path, cut,
                      (LoopBound){variable,
                                  sign | HOLDS_IF_EQUAL |
                                      (variable->stride > 0 ? HOLDS_IF_GREATER : HOLDS_IF_LESS),
                                  variable->first, .key = variable->key});
    }
}

/* A fragment takes in only so many conditions. */
static bool follows_from(const LoopBound *weak, const LoopBound *strict)
{
    return weak->variable == strict->variable && weak->limit == strict->limit && !weak->pacer &&
           !strict->modulus && weak->predicate == (strict->predicate | HOLDS_IF_EQUAL);
}

void assume_bounds(Walk *walk, Path *path, const LoopCut *cut)
{
    for (uint32_t i = 0; i < cut->bounds.count; i++) {
        const LoopBound *bound = &cut->bounds.items[i];
        if (!i || !follows_from(bound, bound - 1))
            learn_condition(&path->knowledge, bound_on(walk, NULL, cut, bound), false);
    }
}

void check_bounds(Walk *walk, Path *path, const LoopCut *cut)
{
    for (uint32_t i = 0; i < cut->variables.count; i++)
        if (cut->variables.items[i]->tie == TIE_OWN)
            check_symbol(walk, path, cut, cut->variables.items[i]);
    for (uint32_t i = 0; i < cut->bounds.count; i++)
        if (!bound_holds(walk, path, cut, &cut->bounds.items[i]))
            fail_guess(walk, cut->bounds.items[i].key);
}
