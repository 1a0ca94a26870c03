/* Shows that what the target has done on its own is not undefined. */
#include "refine/align/graph/attributes.h"
#include "refine/align/walk/walk.h"

enum { EXECUTIONS_LOOKED_AT = 64, STEPS_LOOKED_AHEAD = 16, WIDEST_GAP = 4096 };

void add_hazard(Walk *walk, Path *path, const Node *operation)
{
    path->hazards.capacity = path->hazards.count; /* so that it is copied */
    VEC_PUSH(walk->arena, path->hazards, (Hazard){operation, walk->graph->truth[true]});
}

bool has_hazard(Hazards hazards, Hazard hazard)
{
    for (uint32_t i = 0; i < hazards.count; i++)
        if (hazards.items[i].operation == hazard.operation &&
            hazards.items[i].guard == hazard.guard)
            return true;
    return false;
}

static bool has_all(Hazards hazards, Hazards wanted)
{
    for (uint32_t i = 0; i < wanted.count; i++)
        if (!has_hazard(hazards, wanted.items[i]))
            return false;
    return true;
}

void discharge_unshared_hazards(Walk *walk, Path *a, Path *b)
{
    if (has_all(a->hazards, b->hazards) && has_all(b->hazards, a->hazards))
        return;
    discharge_hazards_ahead(walk, a);
    discharge_hazards_ahead(walk, b);
}

Hazards joined_hazards(Walk *walk, Hazards a, Hazards b, const Node *gate)
{
    Hazards joined = {0};
    for (uint32_t i = 0; i < a.count + b.count; i++) {
        bool is_first = i < a.count;
        Hazard hazard = is_first ? a.items[i] : b.items[i - a.count];
        bool is_shared = has_hazard(is_first ? b : a, hazard);
        if (!is_shared)
            hazard.guard =
                node_and(walk->graph, is_first ? gate : node_not(walk->graph, gate), hazard.guard);
        if (is_first || !is_shared)
            VEC_PUSH(walk->arena, joined, hazard);
    }
    return joined;
}

static bool is_matched(Walk *walk, Path *path, const Node *hazard)
{
    Recall recall = recall_on(walk, path);
    if (node_is(hazard, OP_LOAD))
        return load_is_vouched_for(&recall, hazard, false);
    if (flags_of(&path->knowledge, hazard->id) & KNOWN_HARMLESS)
        return true;
    uint32_t seen = 0;
    for (const Fact *fact = path->knowledge.executions;
         fact && fact->node && seen++ < EXECUTIONS_LOOKED_AT; fact = fact->previous)
        if (same_samples(fact->node, hazard) && !node_is(fact->node, OP_LOAD) &&
            repeats(walk->matcher, &path->knowledge, fact->node, hazard))
            return true;
    return false;
}

/* A wide load also takes in the gaps between the fields that the source reads. Two accesses through
 * one pointer are in one object, and so is all that lies between them. */
static bool lies_between_accesses(Walk *walk, Path *path, const Node *load)
{
    const Node *address = node_operand(load, 0);
    Place place = place_of(&path->knowledge, address, load->value.type->store_size, NULL);
    bool has_start = false, has_end = false;
    uint32_t seen = 0;
    for (const Fact *fact = path->knowledge.executions;
         fact && fact->node && seen++ < EXECUTIONS_LOOKED_AT; fact = fact->previous) {
        const Value *access = &fact->node->value;
        if (access->opcode != OP_LOAD || !access->type->store_size)
            continue;
        Place known = place_of(&path->knowledge, node_operand(fact->node, 0), 0, NULL);
        int64_t distance = 0;
        if (!place_distance(&place, &known, &distance) || distance < -WIDEST_GAP ||
            distance > WIDEST_GAP)
            continue;
        uint64_t aligns = access->align | (uint64_t)distance;
        has_start |= distance <= 0 && load->value.align <= (aligns & -aligns);
        has_end |= distance + (int64_t)access->type->store_size >= (int64_t)place.size;
    }
    while (node_is(address, OP_GEP) && !address->value.flags && address->value.operand_count == 2 &&
           node_is_integer(node_operand(address, 1)))
        address = node_operand(address, 0);
    return has_start && has_end && is_plain_bits(load->value.type) &&
           prove_defined(walk->matcher, &path->knowledge, address);
}

/* The type of the fields is wrong for their gaps, which matters to no lane that is used. */
static bool reads_a_gap(Walk *walk, Path *path, const Node *load)
{
    Metadata rest = *metadata_or_none(load->value.metadata);
    bool has_type = rest.tbaa.base;
    if (!map_get(&walk->used_loads, load->id))
        rest.tbaa = (TbaaTag){0};
    if (!metadata_is_implied(&rest, metadata_or_none(NULL)) ||
        !lies_between_accesses(walk, path, load))
        return false;
    walk->matcher->assumes |= has_type ? assuming(ASSUME_SPECULATED_METADATA) : 0;
    return true;
}

/* Any function may read its locals and constants. */
static bool is_proved_harmless(Walk *walk, Path *path, const Node *hazard)
{
    const Function *target = walk->surveys[TARGET]->function;
    bool is_of_outside = false;
    if (node_is(hazard, OP_LOAD)) {
        Recall recall = recall_on(walk, path);
        if (load_is_vouched_for(&recall, hazard, true))
            return true;
        Place place = place_of(&path->knowledge, node_operand(hazard, 0), 0, NULL);
        is_of_outside = place.root->pointee != POINTEE_LOCAL && !is_constant_memory(&place);
    }
    Claim claim = {.effects[TARGET] = {&hazard, 1, 1}};
    if ((is_of_outside && limits_reads(target)) ||
        !((node_is(hazard, OP_LOAD) && reads_a_gap(walk, path, hazard)) ||
          prove_claim(walk->matcher, &path->knowledge, &claim, WIDTH_NEAR, WIDTH_WIDEST)))
        return false;
    if (is_of_outside && !reads_freely(target))
        walk->matcher->assumes |= assuming(ASSUME_LOAD_BESIDE_NOALIAS);
    return true;
}

typedef bool HazardTest(Walk *walk, Path *path, const Node *operation);

static bool passes(Walk *walk, Path *path, Hazard hazard, HazardTest *is_harmless)
{
    const Node *guard = resolve(&path->knowledge, hazard.guard);
    if (node_is_integer(guard))
        return !node_word(guard) || is_harmless(walk, path, hazard.operation);
    Path *guarded = fork_path(walk, path);
    learn_condition(&guarded->knowledge, hazard.guard, false);
    return is_harmless(walk, guarded, hazard.operation);
}

static void keep_hazards(Walk *walk, Path *path, HazardTest *is_harmless)
{
    Hazards left = {0};
    for (uint32_t i = 0; i < path->hazards.count; i++)
        if (!passes(walk, path, path->hazards.items[i], is_harmless))
            VEC_PUSH(walk->arena, left, path->hazards.items[i]);
    path->hazards = left;
}

void drop_matched_hazards(Walk *walk, Path *path)
{
    keep_hazards(walk, path, is_matched);
}

bool discharge_hazards(Walk *walk, Path *path)
{
    keep_hazards(walk, path, is_matched);
    keep_hazards(walk, path, is_proved_harmless);
    return !path->hazards.count;
}

Path *run_source_ahead(Walk *walk, Path *path)
{
    Path *ahead = fork_path(walk, path);
    for (int steps = 0; steps < STEPS_LOOKED_AHEAD; steps++) {
        ahead->cursors[SOURCE].waits = false;
        if (is_write(next_instruction(ahead, SOURCE)))
            write_on(walk, ahead, SOURCE);
        else if (!advance(walk, ahead, SOURCE))
            break;
    }
    return ahead;
}

/* An optimizer moves a load from further on to where the path is now. */
void discharge_hazards_ahead(Walk *walk, Path *path)
{
    if (discharge_hazards(walk, path))
        return;
    Path *ahead = run_source_ahead(walk, path);
    discharge_hazards(walk, ahead);
    path->hazards = ahead->hazards;
}
