/* Writes a cone as two small functions, and has them checked like any other pair.
 *
 * Their arguments are never undef. A leaf that depends on undef is a set of values, of which the
 * target sees at most one for each use. The source does the least if there are no others, so the
 * leaf is written as a choice by undef among that many arguments. */
#include "ir/same.h"
#include "refine/align/graph/attributes.h"
#include "refine/align/proof/cone.h"
#include "refine/obligations/contract.h"

#include <stdlib.h>

/* Of the time that is left: for a claim that is needed, and for a guess. */
static const double NEED_SHARE = 0.3, PATIENT_SHARE = 0.1, GUESS_SHARE = 0.02;

static const Type void_type = {TYPE_VOID, .name = "void"};

typedef VEC(Value *) Values;

typedef struct Fragment {
    Matcher *matcher;
    Graph *graph;
    Cone *cone;
    Arena *arena;
    Values parameters, bodies[SIDES];
    const Type *result_type;
    bool chooses_floats, is_refused;
    Assumptions readings; /* that may bear on it */
} Fragment;

static Value *append(Fragment *fragment, Side side, Value value, const Value *const *operands)
{
    Value *copy = arena_copy(fragment->arena, &value, sizeof value);
    copy->kind = VALUE_INSTRUCTION;
    copy->name = "%v";
    copy->id = fragment->bodies[side].count;
    copy->operands = arena_copy(fragment->arena, operands, value.operand_count * sizeof(Value *));
    VEC_PUSH(fragment->arena, fragment->bodies[side], copy);
    return copy;
}

static const Value *binary(Fragment *fragment, Side side, Opcode opcode, uint32_t predicate,
                           const Value *a, const Value *b)
{
    const Type *type = opcode == OP_ICMP ? bits_type(fragment->graph, 1) : a->type;
    return append(
        fragment, side,
        (Value){.type = type, .opcode = opcode, .predicate = predicate, .operand_count = 2},
        (const Value *[]){a, b});
}

static const Value *selected(Fragment *fragment, Side side, const Value *condition,
                             const Value *yes, const Value *no)
{
    return append(fragment, side,
                  (Value){.type = yes->type, .opcode = OP_SELECT, .operand_count = 3},
                  (const Value *[]){condition, yes, no});
}

static const Value *special(Fragment *fragment, ValueKind kind, const Type *type)
{
    return &node_constant(fragment->graph, &(Value){kind, .type = type})->value;
}

static const Value *integer(Fragment *fragment, const Type *type, uint64_t word)
{
    return &node_integer(fragment->graph, type, word)->value;
}

static void assume(Fragment *fragment, const Value *condition)
{
    append(fragment, SOURCE, (Value){.type = &void_type, .opcode = OP_ASSUME, .operand_count = 1},
           &condition);
}

static const Attributes *with_confinement(const Cone *cone, const Attributes *attributes,
                                          const Node *node)
{
    Arena *arena = cone->arena;
    const Type *type = node->value.type;
    Confinement known = confinement_on(cone->knowledge, node);
    if (is_nonnull(cone->knowledge, node))
        attributes = with_nonnull(arena, attributes);
    if (type->kind == TYPE_POINTER)
        return node_alignment(node) > 1 ? with_alignment(arena, attributes, node_alignment(node))
                                        : attributes;
    if (!is_word(type) || (!known.low && known.high >= node->confinement.ones) ||
        !((known.high + 1 - known.low) & word_mask(type->bits)))
        return attributes;
    return with_range(
        arena, attributes,
        (Range){bits_from_u64(arena, type->bits, known.low),
                bits_from_u64(arena, type->bits, (known.high + 1) & word_mask(type->bits))});
}

static unsigned member_definedness(const Cone *cone, const Member *member)
{
    return definedness(cone->knowledge, member->node) |
           (member->stands_for ? definedness(cone->knowledge, member->stands_for->node) : 0);
}

static void add_inputs(Fragment *fragment, Member *member)
{
    const Value *value = &member->node->value;
    const Attributes *attributes = value->kind == VALUE_PARAMETER ? value->attributes : NULL;
    Pointee pointee = member->node->pointee;
    if (fragment->cone->doubts_arguments && pointee != POINTEE_LOCAL && pointee != POINTEE_GLOBAL)
        attributes = lasting_attributes(fragment->arena, attributes, false);
    attributes = with_confinement(fragment->cone, attributes, member->node);
    if (member_definedness(fragment->cone, member) & KNOWN_NOT_POISON)
        attributes = with_noundef(fragment->arena, attributes);
    for (uint32_t i = 0; !i || i < member->copies; i++) {
        Value *input = NEW(fragment->arena, Value);
        *input = (Value){VALUE_PARAMETER, value->type, fragment->parameters.count, "%a",
                         .attributes = attributes};
        VEC_PUSH(fragment->arena, fragment->parameters, input);
        member->inputs[i] = input;
    }
}

static const Value *write_leaf(Fragment *fragment, Side side, Member *member)
{
    if (!member->inputs[0])
        add_inputs(fragment, member);
    const Value *value = NULL;
    for (uint32_t i = 0; !i || i < member->copies; i++) {
        const Value *input = member->inputs[i];
        uint64_t ones = member->node->confinement.ones;
        if (is_word(input->type) && ones != word_mask(input->type->bits))
            input = binary(fragment, side, OP_AND, 0, input, integer(fragment, input->type, ones));
        value = i ? selected(fragment, side,
                             special(fragment, VALUE_UNDEF, bits_type(fragment->graph, 1)), value,
                             input)
                  : input;
    }
    return value;
}

static bool mentions_global(const Value *constant)
{
    for (uint32_t i = 0; i < constant->operand_count; i++)
        if (mentions_global(constant->operands[i]))
            return true;
    return constant->kind == VALUE_GLOBAL;
}

static const Value *write_node(Fragment *fragment, Side side, const Node *node);

static Assumptions readings_of(const Node *node)
{
    switch (node_is_operation(node) ? node->value.opcode : OPCODE_COUNT) {
    case OP_MINNUM:
    case OP_MAXNUM:
        return assuming(ASSUME_QUIET_MINNUM) | assuming(ASSUME_MINNUM_NSZ);
    case OP_INTTOPTR:
        return assuming(ASSUME_INTEGER_PROVENANCE);
    default:
        return node->value.kind == VALUE_ZERO && node->value.type->kind == TYPE_POINTER
                   ? assuming(ASSUME_NULL_PROVENANCE)
                   : 0;
    }
}

static Value *write_operation(Fragment *fragment, Side side, const Node *node)
{
    const Value **operands = NEW_ARRAY(fragment->arena, const Value *, node->value.operand_count);
    for (uint32_t i = 0; i < node->value.operand_count; i++)
        operands[i] = write_node(fragment, side, node_operand(node, i));
    fragment->chooses_floats |= side == SOURCE && (opcode_has(node->value.opcode, TRAIT_CHOOSES) ||
                                                   (node->value.flags & FLAG_NSZ));
    return append(fragment, side, node->value, operands);
}

static const Value *write_node(Fragment *fragment, Side side, const Node *node)
{
    fragment->readings |= side == TARGET || node_is_operation(node) ? readings_of(node) : 0;
    if (node_is_constant(node)) {
        fragment->is_refused |= mentions_global(&node->value);
        return &node->value;
    }
    Member *member = cone_member(fragment->cone, node);
    /* An equal address may be that of an argument which must not be captured. */
    fragment->is_refused |= side == TARGET && fragment->matcher->may_leak &&
                            node_is(node, OP_PTRTOINT) && member_is_open(member);
    if (!member->written[side])
        member->written[side] = member_is_open(member)
                                    ? write_operation(fragment, side, member->node)
                                    : write_leaf(fragment, side, member);
    return member->written[side];
}

static void write_flags(Fragment *fragment, const Node *node)
{
    unsigned flags = flags_of(fragment->cone->knowledge, node->id);
    const Type *type = node->value.type;
    if (!(flags & KNOWN_NOT_POISON) || (type->kind != TYPE_INTEGER && type->kind != TYPE_POINTER))
        return;
    const Value *value = write_node(fragment, SOURCE, node);
    if (flags & KNOWN_FIXED) {
        append(fragment, SOURCE,
               (Value){.type = type,
                       .opcode = OP_BITCAST,
                       .operand_count = 1,
                       .attributes = with_noundef(fragment->arena, NULL)},
               &value);
        return;
    }
    const Value *zero = type->kind == TYPE_POINTER ? special(fragment, VALUE_ZERO, type)
                        : is_word(type)            ? integer(fragment, type, 0)
                                                   : NULL;
    if (zero)
        assume(fragment,
               binary(fragment, SOURCE, OP_ICMP, HOLDS_IF_GREATER | HOLDS_IF_EQUAL, value, zero));
}

static void write_facts(Fragment *fragment)
{
    Cone *cone = fragment->cone;
    for (uint32_t i = 0; i < cone->conditions.count; i++)
        assume(fragment, write_node(fragment, SOURCE, cone->conditions.items[i]));
    for (uint32_t i = 0; i < cone->executions.count; i++)
        write_operation(fragment, SOURCE, cone->executions.items[i]);
    for (uint32_t i = 0; i < cone->list.count; i++) {
        Member *member = cone->list.items[i];
        if (member->is_included && member_is_open(member) && !member->node->is_defined &&
            cone_member(cone, member->node) == member)
            write_flags(fragment, member->node);
    }
}

static void write_claim(Fragment *fragment, Side side, const Claim *claim)
{
    const Value *result =
        claim->results[side] ? write_node(fragment, side, claim->results[side]) : NULL;
    for (uint32_t i = 0; i < claim->effects[side].count; i++) {
        const Value *effect = write_operation(fragment, side, claim->effects[side].items[i]);
        if (claim->compares_effects && effect->type->lanes)
            result = effect;
    }
    fragment->result_type = result ? result->type : &void_type;
    append(fragment, side,
           (Value){.type = &void_type, .opcode = OP_RET, .operand_count = result != NULL}, &result);
}

static void add_uses(Cone *cone, const Node *node, uint32_t uses)
{
    if (!node_is_constant(node)) {
        Member *member = cone_member(cone, node);
        member->uses = member->uses + uses < UINT16_MAX ? member->uses + uses : UINT16_MAX;
    }
}

static int later_first(const void *a, const void *b)
{
    uint32_t first = (*(Member *const *)a)->node->id, second = (*(Member *const *)b)->node->id;
    return (first < second) - (first > second);
}

/* A lane can be repeated, and a vector's lanes are chosen apart. */
static uint32_t uses_by(const Node *user)
{
    return user->value.opcode == OP_SHUFFLEVECTOR ||
                   (user->value.opcode == OP_GEP && user->value.type->lanes > 1) || user->may_trap
               ? 2
               : 1;
}

/* It takes two looks to see that a value is not well defined. False if one look at each leaf is
 * all that the target takes. */
static bool count_uses(Fragment *fragment, const Claim *claim)
{
    Cone *cone = fragment->cone;
    if (claim->results[TARGET])
        add_uses(cone, claim->results[TARGET], 1);
    for (uint32_t i = 0; i < claim->effects[TARGET].count; i++) {
        const Node *effect = claim->effects[TARGET].items[i];
        for (uint32_t j = 0; j < effect->value.operand_count; j++)
            add_uses(cone, node_operand(effect, j), node_is(effect, OP_STORE) && !j ? 1 : 2);
    }
    uint32_t count = cone->list.count;
    Member **order = arena_copy(fragment->arena, cone->list.items, count * sizeof(Member *));
    qsort(order, count, sizeof(Member *), later_first);
    bool repeats_undef = false;
    for (uint32_t i = 0; i < count; i++) {
        Member *member = order[i];
        if (member->uses && (member_definedness(cone, member) & KNOWN_FIXED))
            member->uses = 0;
        for (uint32_t j = 0;
             member->uses && member_is_open(member) && j < member->node->value.operand_count; j++)
            add_uses(cone, node_operand(member->node, j), member->uses * uses_by(member->node));
    }
    for (uint32_t i = 0; i < count; i++) {
        Member *member = order[i];
        if (member_is_open(member) || member->uses < 2 ||
            (member_definedness(cone, member) & KNOWN_FIXED))
            continue;
        repeats_undef = true;
        fragment->is_refused |=
            member->uses > COUNT_OF(member->inputs) || member->node->value.type->lanes > 1;
        member->copies = member->uses;
    }
    return repeats_undef;
}

/* The first value seen that is this operation, whatever its operands. */
static const Value *shape_of(Matcher *matcher, const Value *value)
{
    uint64_t hash = hash_mix(hash_mix(value->opcode, value->type->store_size),
                             value->flags + ((uint64_t)value->predicate << 32));
    if (value->attributes && value->attributes->range_count)
        hash = hash_mix(hash + bits_low(value->attributes->ranges->low),
                        bits_low(value->attributes->ranges->high));
    for (;; hash++) {
        const Value *shape = (const Value *)(uintptr_t)map_get(&matcher->shapes, hash);
        if (!shape)
            break;
        if (value->kind == VALUE_PARAMETER
                ? shape->kind == VALUE_PARAMETER && type_equal(shape->type, value->type) &&
                      same_lasting_attributes(shape->attributes, value->attributes)
                : shape->kind != VALUE_PARAMETER && same_operation(shape, value) &&
                      promises_no_more(shape, value) && promises_no_more(value, shape))
            return shape;
    }
    Arena *arena = matcher->graph->arena;
    Value *shape = arena_copy(arena, value, sizeof *value);
    if (value->attributes)
        shape->attributes = copied_attributes(arena, value->attributes);
    shape->operands = NEW_ARRAY(arena, const Value *, value->operand_count);
    for (uint32_t i = 0; i < value->operand_count; i++)
        shape->operands[i] =
            arena_copy(arena, &(Value){.type = value->operands[i]->type}, sizeof *value);
    map_put(&matcher->shapes, hash, (uintptr_t)shape);
    return shape;
}

typedef struct FragmentKey {
    VEC(uintptr_t) words;
    bool is_proved, is_guess, was_cut_short;
    Assumptions granted, assumes;
} FragmentKey;

static void describe(Fragment *fragment, Values values, FragmentKey *key)
{
    for (uint32_t i = 0; i < values.count; i++) {
        const Value *value = values.items[i];
        VEC_PUSH(fragment->arena, key->words, (uintptr_t)shape_of(fragment->matcher, value));
        for (uint32_t j = 0; j < value->operand_count; j++) {
            const Value *operand = value->operands[j];
            VEC_PUSH(fragment->arena, key->words,
                     operand->kind > VALUE_INSTRUCTION
                         ? (uintptr_t)operand
                         : ((uintptr_t)operand->id << 2) + (operand->kind << 1) + 1);
        }
    }
}

static const Function *as_function(Fragment *fragment, Side side)
{
    const Function *whole = fragment->matcher->check->functions[side];
    const Effects *effects = &fragment->matcher->check->functions[SOURCE]->effects;
    Values body = fragment->bodies[side];
    Block *block = NEW(fragment->arena, Block);
    *block = (Block){0, "entry", body.count, (const Value **)body.items};
    for (uint32_t i = 0; i < body.count; i++) {
        body.items[i]->id += fragment->parameters.count;
        body.items[i]->block = block;
    }
    Function function = {.name = whole->name,
                         .result_type = fragment->result_type,
                         .effects = {.nounwind = effects->nounwind},
                         .parameter_count = fragment->parameters.count,
                         .parameters = (const Value **)fragment->parameters.items,
                         .block_count = 1,
                         .blocks = arena_copy(fragment->arena, &block, sizeof(Block *)),
                         .value_count = fragment->parameters.count + body.count,
                         .big_endian = whole->big_endian,
                         .null_pointer_is_valid = whole->null_pointer_is_valid,
                         .scalable = whole->scalable,
                         .vscale = whole->vscale};
    return arena_copy(fragment->arena, &function, sizeof function);
}

static void check_fragment(Fragment *fragment, const Function *const functions[SIDES],
                           FragmentKey *key)
{
    Matcher *matcher = fragment->matcher;
    Prover *outer = &matcher->check->prover;
    RefineOptions options = {
        .deadline = deadline_share(matcher->deadline, !matcher->is_guess    ? NEED_SHARE
                                                      : matcher->is_patient ? PATIENT_SHARE
                                                                            : GUESS_SHARE),
        .is_fragment = true};
    const Function *source = functions[SOURCE], *target = functions[TARGET];
    Check check = {
        .prover = {outer->solver, &options, .deadline = options.deadline},
        .arena = fragment->arena,
        .functions = {source, target},
        .loops = {find_loops(fragment->arena, source), find_loops(fragment->arena, target)},
        .inputs = {.granted = key->granted, .perturbed = flags_to_perturb(source, target)},
        .wants_proof_only = true};
    if (unchecked_change(fragment->arena, source, target))
        return;
    Outcome outcome = check_unrolled(&check, (unsigned[SIDES]){0});
    key->was_cut_short = deadline_passed(options.deadline);
    key->is_proved = outcome.verdict == VERDICT_VALID;
    key->assumes = outcome.assumes | check.consulted;
}

static FragmentKey *key_of(Fragment *fragment, bool *is_new)
{
    Matcher *matcher = fragment->matcher;
    FragmentKey key = {0};
    describe(fragment, fragment->parameters, &key);
    for (Side side = SOURCE; side < SIDES; side++)
        describe(fragment, fragment->bodies[side], &key);
    size_t size = key.words.count * sizeof(uintptr_t);
    uint64_t hash = hash_bytes(key.words.items, size);
    FragmentKey *known = (FragmentKey *)(uintptr_t)map_get(&matcher->fragments, hash);
    *is_new = !known || known->words.count != key.words.count ||
              memcmp(known->words.items, key.words.items, size) != 0;
    if (*is_new) {
        key.words.items = arena_copy(matcher->graph->arena, key.words.items, size);
        known = arena_copy(matcher->graph->arena, &key, sizeof key);
        map_put(&matcher->fragments, hash, (uintptr_t)known);
    }
    return known;
}

/* Real code repeats itself, and a loop is walked again whenever a guess about it fails. */
static bool check_once(Fragment *fragment)
{
    Matcher *matcher = fragment->matcher;
    bool is_new = false;
    FragmentKey *key = key_of(fragment, &is_new);
    const Function *functions[SIDES] = {as_function(fragment, SOURCE),
                                        as_function(fragment, TARGET)};
    if (is_new || (!key->is_proved && key->was_cut_short && key->is_guess > matcher->is_guess)) {
        key->is_guess = matcher->is_guess;
        check_fragment(fragment, functions, key);
    }
    if (!key->is_proved && !key->was_cut_short && !key->granted && fragment->readings &&
        fragment->cone->may_assume) {
        key->granted = fragment->readings;
        check_fragment(fragment, functions, key);
    }
    matcher->assumes |= key->is_proved ? key->assumes : 0;
    return key->is_proved;
}

static bool prove_as_counted(Fragment fragment, const Claim *claim)
{
    for (uint32_t i = 0; i < fragment.cone->list.count; i++) {
        Member *member = fragment.cone->list.items[i];
        member->inputs[0] = member->written[SOURCE] = member->written[TARGET] = NULL;
    }
    write_facts(&fragment);
    for (Side side = SOURCE; side < SIDES; side++)
        write_claim(&fragment, side, claim);
    if (fragment.is_refused || !check_once(&fragment))
        return false;
    if (fragment.chooses_floats)
        fragment.matcher->assumes |= assuming(ASSUME_FLOAT_CHOICE_PER_USE);
    return true;
}

bool prove_in_cone(Matcher *matcher, Cone *cone, const Claim *claim)
{
    Fragment fragment = {matcher, matcher->graph, cone, .arena = cone->arena};
    if (!prove_as_counted(fragment, claim))
        return false;
    cone->fails_for_undef =
        count_uses(&fragment, claim) && (fragment.is_refused || !prove_as_counted(fragment, claim));
    return !cone->fails_for_undef;
}
