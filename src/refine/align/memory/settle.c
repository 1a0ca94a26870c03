/* Makes both memories the same where others can see them, if writes are still pending. */
#include "refine/align/memory/writes.h"

#include "ir/same.h"
#include "refine/align/graph/attributes.h"

enum { MOST_IN_A_FRAGMENT = 40, RECORDS_LOOKED_AT = 32 };

/* Have both written those bytes already, through the same pointer? */
static bool is_rewrite(const Recall *recall, const Record *write)
{
    int left = RECORDS_LOOKED_AT;
    for (const Record *at = recall->history->last; at && left--; at = at->previous)
        if (at->kind == RECORD_WRITE && at->repeated_by && node_is(at->operation, OP_STORE) &&
            at->place.address == write->place.address && write_covers(at, write))
            return true;
    return false;
}

/* A store that changes nothing still counts towards `initializes`, and lets a read through what is
 * `writeonly` follow. */
static bool may_initialize(const Recall *recall, const Record *write)
{
    const Function *target = recall->matcher->check->functions[TARGET];
    Pointee pointee = write->place.root->pointee;
    if (pointee == POINTEE_LOCAL || is_rewrite(recall, write))
        return false;
    for (uint32_t i = 0; i < target->parameter_count; i++) {
        const Attributes *attributes = attributes_or_none(target->parameters[i]->attributes);
        if ((pointee < POINTEE_GLOBAL && attributes->initializes.count) ||
            attributes->denied_access == ACCESS_READ)
            return true;
    }
    return target->effects.denied[LOCATION_ARGUMENTS] == ACCESS_READ ||
           target->effects.denied[LOCATION_OTHER] == ACCESS_READ;
}

static bool leaves_alone(const Record *record, const Place *place)
{
    if (record->kind == RECORD_WRITE)
        return places_apart(&record->place, place);
    for (int i = 0; record->kind == RECORD_JOIN && i < 2; i++)
        for (const Record *arm = record->arms[i]; arm != record->previous; arm = arm->previous)
            if (!leaves_alone(arm, place))
                return false;
    return record->kind == RECORD_READ || record->kind == RECORD_JOIN;
}

/* The last record that bears on the place, if that is a write; or NULL. */
static const Record *last_write_to(const Recall *recall, Place place)
{
    place.access = NULL;
    int left = RECORDS_LOOKED_AT;
    for (const Record *record = recall->history->last; record && left--; record = record->previous)
        if (!leaves_alone(record, &place))
            return record->kind == RECORD_WRITE ? record : NULL;
    return NULL;
}

/* Both have set those bytes so already. */
static bool is_needless_memset(const Recall *recall, const Record *write)
{
    const Record *last = last_write_to(recall, write->place);
    const Node *byte = node_operand(write->operation, 1);
    Graph *graph = recall->matcher->graph;
    return last && node_is(last->operation, OP_MEMSET) && writes_only(graph, last, byte) &&
           writes_only(graph, write, byte) && write_covers(last, write) &&
           !may_leave_stricter_type(recall, write);
}

/* The source can do no more with an object that it has ended, or with bytes that are refined by
 * those which were there. */
static bool is_needless(const Recall *recall, uint32_t index)
{
    Records pending = recall->history->pending[SOURCE];
    const Record *write = pending.items[index];
    if (node_is(write->operation, OP_LIFETIME_END) || !write->place.size)
        return true;
    if (node_is(write->operation, OP_MEMSET))
        return can_go_first(recall->knowledge, pending, index) && is_needless_memset(recall, write);
    if (!node_is(write->operation, OP_STORE) || !can_go_first(recall->knowledge, pending, index))
        return false;
    const Node *value = node_operand(write->operation, 0);
    History shared = {.last = recall->history->last};
    Recall before = *recall;
    before.history = &shared;
    const Node *old = recall_value(&before, SOURCE, &write->place, value->value.type);
    bool changes_nothing =
        (value->value.kind == VALUE_POISON ||
         (old && plainly_refines(recall->matcher, recall->knowledge, value, old))) &&
        !may_leave_stricter_type(recall, write) && !may_initialize(recall, write) &&
        may_keep_provenance(recall, write);
    if (changes_nothing && old && !node_is_constant(old) && type_holds_pointer(old->value.type) &&
        old->pointee == POINTEE_ANY)
        recall->matcher->assumes |= assuming(ASSUME_WHOLE_POINTER);
    return changes_nothing;
}

/* The target may store again what both have stored there, if no other thread can have seen that. */
static bool is_repetition(const Recall *recall, uint32_t index)
{
    Records pending = recall->history->pending[TARGET];
    const Record *write = pending.items[index];
    if (!node_is(write->operation, OP_STORE) || !can_go_first(recall->knowledge, pending, index))
        return false;
    const Record *last = last_write_to(recall, write->place);
    return last &&
           (!last->repeated_by ||
            promises_no_more(&write->operation->value, &last->repeated_by->value)) &&
           write_repeats(recall, last, write);
}

/* A fragment does not see the types that earlier writes have left, and lets one that changes no bit
 * go. */
static bool may_lose_type(const Recall *recall, const Record *write)
{
    Records theirs = recall->history->pending[TARGET];
    for (uint32_t i = 0; i < theirs.count; i++)
        if (write_covers(theirs.items[i], write))
            return false;
    return opcode_has(write->operation->value.opcode, TRAIT_READS) &&
           may_leave_stricter_type(recall, write);
}

static Place read_by(const Recall *recall, const Record *copy)
{
    return place_of(recall->knowledge, node_operand(copy->operation, 1), copy->place.size, NULL);
}

/* A fragment does not know what the function promises of the places that a copy reads. */
static bool may_read_too_much(const Recall *recall, const Record *write)
{
    if (!opcode_has(write->operation->value.opcode, TRAIT_READS) ||
        reads_freely(recall->matcher->check->functions[TARGET]))
        return false;
    Place theirs = read_by(recall, write);
    bool may = theirs.root->pointee != POINTEE_LOCAL && !is_constant_memory(&theirs);
    Records pending = recall->history->pending[SOURCE];
    for (uint32_t i = 0; may && i < pending.count; i++) {
        const Node *copy = pending.items[i]->operation;
        if (!opcode_has(copy->value.opcode, TRAIT_READS))
            continue;
        Place ours = read_by(recall, pending.items[i]);
        int64_t distance = 0;
        may = !place_distance(&ours, &theirs, &distance) ||
              (ours.size == UNKNOWN_SIZE
                   ? distance || node_operand(copy, 2) != node_operand(write->operation, 2)
                   : distance < 0 || theirs.size > ours.size ||
                         (uint64_t)distance > ours.size - theirs.size);
    }
    return may;
}

/* A fragment lets a write of poison go, or a copy that changes nothing. */
static bool may_leave_uninitialized(const Recall *recall, const Record *write)
{
    const Node *operation = write->operation;
    if (!may_initialize(recall, write) ||
        (!opcode_has(operation->value.opcode, TRAIT_READS) &&
         (definedness(recall->knowledge, node_operand(operation, node_is(operation, OP_MEMSET))) &
          KNOWN_NOT_POISON)))
        return false;
    return !writes_cover(recall->history->pending[TARGET], &write->place, 0, write->place.size);
}

static bool settle_by_fragment(const Recall *recall, bool is_guess)
{
    Arena *arena = recall->matcher->graph->arena;
    Records *pending = recall->history->pending;
    Claim claim = {.is_guess = is_guess};
    for (Side side = SOURCE; side < SIDES; side++) {
        for (uint32_t i = 0; i < pending[side].count; i++) {
            const Record *write = pending[side].items[i];
            if (is_lifetime_marker(write->operation) || write->is_assumed ||
                i == MOST_IN_A_FRAGMENT ||
                (side == SOURCE
                     ? may_lose_type(recall, write) || may_leave_uninitialized(recall, write)
                     : may_read_too_much(recall, write) || write_may_leak(recall, write)))
                return false;
            VEC_PUSH(arena, claim.effects[side], write->operation);
        }
    }
    if (!prove_claim(recall->matcher, recall->knowledge, &claim, WIDTH_NEAR, WIDTH_WIDE))
        return false;
    for (uint32_t i = 0; i < pending[SOURCE].count; i++)
        commit_write(recall, *pending[SOURCE].items[i], NULL);
    pending[SOURCE] = pending[TARGET] = (Records){0};
    return true;
}

static bool reads_variable_memory(const Knowledge *knowledge, const Record *write)
{
    if (!opcode_has(write->operation->value.opcode, TRAIT_READS))
        return false;
    Place from = place_of(knowledge, node_operand(write->operation, 1), write->place.size, NULL);
    return !is_constant_memory(&from);
}

/* It comes back, so no caller sees the memory meanwhile. So it is with malloc and sin. */
static bool keeps_away_from(Graph *graph, const Node *call, const Place *place)
{
    const Effects *effects = node_is(call, OP_CALL) ? &call->value.call->effects : NULL;
    bool keeps = effects && effects->nounwind && effects->willreturn && effects->nofree &&
                 call->value.call->kind != CALLEE_VOLATILE;
    for (Location location = 0; keeps && location < LOCATION_COUNT; location++)
        keeps = location == LOCATION_INACCESSIBLE || effects->denied[location] == ACCESS_ALL ||
                (location == LOCATION_ERRNO && !may_be_errno(graph, place));
    for (uint32_t i = 0; keeps && i < call->value.operand_count; i++)
        keeps = !type_holds_pointer(call->value.operands[i]->type);
    return keeps;
}

static bool is_hidden_from(const Recall *recall, const Node *call)
{
    Records pending = recall->history->pending[SOURCE];
    bool is_hidden = call && !recall->history->pending[TARGET].count, must_not_order = false;
    for (uint32_t i = 0; is_hidden && i < pending.count; i++) {
        const Record *write = pending.items[i];
        bool is_private = call_spares(recall->knowledge, call, &recall->point, &write->place, true);
        is_hidden = !reads_variable_memory(recall->knowledge, write) &&
                    (is_private || keeps_away_from(recall->matcher->graph, call, &write->place));
        must_not_order |= is_hidden && !is_private && !call->value.call->effects.nosync;
    }
    recall->matcher->assumes |= is_hidden && must_not_order ? assuming(ASSUME_UNSEEN_SYNC) : 0;
    return is_hidden;
}

bool settle_writes(const Recall *recall, const Node *call)
{
    const Records *pending = recall->history->pending;
    for (uint32_t i = pending[SOURCE].count; i--;)
        if (is_needless(recall, i))
            remove_pending(recall, SOURCE, i);
    match_writes(recall);
    for (uint32_t i = pending[TARGET].count; i--;)
        if (is_repetition(recall, i))
            remove_pending(recall, TARGET, i);
    return (!pending[SOURCE].count && !pending[TARGET].count) || is_hidden_from(recall, call) ||
           (pending[TARGET].count && settle_by_fragment(recall, false));
}

void settle_before_load(const Recall *recall, Side side, const Node *load)
{
    const Records *pending = recall->history->pending;
    if (!pending[SOURCE].count || !pending[TARGET].count)
        return;
    Place place = place_of(recall->knowledge, node_operand(load, 0), load->value.type->store_size,
                           side == SOURCE ? &load->value : NULL);
    bool is_hidden = false;
    for (uint32_t i = 0; i < pending[side].count; i++) {
        int64_t distance = 0;
        const Place *written = &pending[side].items[i]->place;
        is_hidden |= !places_apart(written, &place) && !place_distance(written, &place, &distance);
    }
    uint64_t key = hash_mix((uintptr_t)pending[SOURCE].items, (uintptr_t)pending[TARGET].items);
    if (is_hidden && !map_get(&recall->matcher->unsettled, key)) {
        map_put(&recall->matcher->unsettled, key, true);
        settle_by_fragment(recall, true);
    }
}

void forget_local_writes(const Recall *recall)
{
    for (uint32_t i = recall->history->pending[SOURCE].count; i--;) {
        Records pending = recall->history->pending[SOURCE];
        bool is_seen = pending.items[i]->place.root->pointee != POINTEE_LOCAL;
        for (uint32_t j = i + 1; !is_seen && j < pending.count; j++)
            is_seen = write_supports(recall->knowledge, pending.items[i], pending.items[j]);
        if (!is_seen)
            remove_pending(recall, SOURCE, i);
    }
}
