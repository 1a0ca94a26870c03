#include "refine/align/memory/history.h"

#include "ir/same.h"
#include "refine/align/graph/attributes.h"

/* So that a load costs no more in a long function than in a short one. */
enum { RECORDS_LOOKED_AT = 400, MOST_LOOPS = 8, MOST_HUNCHES = 2, ROOTS_LOOKED_AT = 32 };

static uint32_t depth_of(const Record *record)
{
    return record ? record->depth : 0;
}

const Record *add_record(Arena *arena, History *history, Record record)
{
    record.previous = history->last;
    record.depth = depth_of(history->last) + 1;
    return history->last = arena_copy(arena, &record, sizeof record);
}

bool same_pending(const History *a, const History *b)
{
    for (Side side = SOURCE; side < SIDES; side++) {
        if (a->pending[side].count != b->pending[side].count)
            return false;
        for (uint32_t i = 0; i < a->pending[side].count; i++)
            if (a->pending[side].items[i] != b->pending[side].items[i])
                return false;
    }
    return true;
}

History history_join(Arena *arena, const History *a, const History *b, Junction *junction)
{
    History joined = *a;
    for (const Record *other = b->last; joined.last != other;) {
        if (depth_of(joined.last) > depth_of(other))
            joined.last = joined.last->previous;
        else
            other = other->previous;
    }
    add_record(arena, &joined,
               (Record){RECORD_JOIN, .junction = junction, .arms = {a->last, b->last}});
    return joined;
}

typedef struct Lookup {
    const Recall *recall;
    Graph *graph;
    Side side;
    const Type *type;
    int records_left;
    /* The other function's reads that nothing has repeated, and that no write has outdated. */
    const Record *hunches[MOST_HUNCHES];
    const Node *twin;
    bool is_made; /* by the source, here and now */
    bool has_skipped_start, has_skipped_end;
    uint32_t passed_count;
    struct {
        Iterations *iterations;
        Spared spared;
    } passed[MOST_LOOPS];
} Lookup;

/* With neither a value nor an end, nothing on the way bore on the place. */
typedef struct Recalled {
    const Node *value;
    bool is_lost;
} Recalled;

static bool prove_same_address(const Recall *recall, Knowledge *knowledge, const Record *record,
                               Side side, const Place *place)
{
    bool is_ours_first = side == SOURCE && record->side == TARGET;
    return refines(recall->matcher, knowledge,
                   is_ours_first ? place->address : record->place.address,
                   is_ours_first ? record->place.address : place->address);
}

static bool lies_at(const Recall *recall, Knowledge *knowledge, const Record *record, Side side,
                    const Place *place, int64_t *distance)
{
    return place_distance(&record->place, place, distance) ||
           (place_distance_seems(&record->place, place, distance) && !*distance &&
            prove_same_address(recall, knowledge, record, side, place));
}

/* A part of a scalar is poison just if the whole is. That holds of one that is stored, but a load
 * makes one poison byte spread, unless it is known that there is none. */
static const Node *part_of(const Lookup *lookup, const Node *whole, uint64_t offset, bool is_stored)
{
    Graph *graph = lookup->graph;
    const Type *from = whole->value.type, *to = lookup->type;
    if (type_equal(from, to))
        return whole;
    if (!is_plain_bits(from) || !is_plain_bits(to))
        return NULL;
    if (from->store_size == to->store_size && (is_stored || from->lanes == 1) &&
        (is_stored || to->lanes == 1))
        return node_cast(graph, OP_BITCAST, whole, to);
    if (!is_stored || from->lanes > 1 || from->bits > 64)
        return NULL;
    if (lookup->recall->matcher->check->functions[SOURCE]->big_endian)
        offset = from->store_size - to->store_size - offset;
    whole = node_cast(graph, OP_BITCAST, whole, bits_type(graph, from->bits));
    if (offset)
        whole =
            node_binary(graph, OP_LSHR, whole, node_integer(graph, whole->value.type, 8 * offset));
    whole = node_cast(graph, OP_TRUNC, whole, bits_type(graph, 8 * (uint32_t)to->store_size));
    return node_cast(graph, OP_BITCAST, whole, to);
}

static const Node *from_constant(const Lookup *lookup, const Place *place)
{
    return constant_at(lookup->graph, place, lookup->type,
                       lookup->recall->matcher->check->functions[SOURCE]->big_endian);
}

static const Node *copied_by(const Lookup *lookup, const Knowledge *knowledge, const Node *copy,
                             uint64_t distance)
{
    Place from = place_of(knowledge, node_operand(copy, 1), lookup->type->store_size, NULL);
    from.offset += distance;
    return from_constant(lookup, &from);
}

/* A guess about a loop may rest on the metadata of an access that has not been made. It then holds
 * only for one that promises as much. */
static bool holds_for(const Record *record, const Place *place)
{
    const Value *promiser = record->is_assumed ? record->place.access : NULL;
    return !promiser || !promiser->metadata ||
           (place->access &&
            metadata_is_implied(promiser->metadata, metadata_or_none(place->access->metadata)));
}

/* If it is the marker's object that is read, the source gets undef or poison, and so may as well
 * get what was there before. */
static bool skips_marker(Lookup *lookup, const Record *write, const Place *place)
{
    bool starts = node_is(write->operation, OP_LIFETIME_START);
    if (!lookup->is_made || write->place.root == place->root ||
        (!starts && !node_is(write->operation, OP_LIFETIME_END)))
        return false;
    *(starts ? &lookup->has_skipped_start : &lookup->has_skipped_end) = true;
    return true;
}

static Recalled after_write(Lookup *lookup, Knowledge *knowledge, const Record *write,
                            const Place *place)
{
    int64_t distance = 0;
    if (places_apart(&write->place, place) || skips_marker(lookup, write, place) ||
        (lookup->is_made && lookup->recall->is_in_wide_round &&
         !place_distance(&write->place, place, &distance) &&
         is_tested_apart(lookup->recall, &write->place, place)))
        return (Recalled){0};
    if (!lies_at(lookup->recall, knowledge, write, lookup->side, place, &distance) ||
        !holds_for(write, place) || distance < 0 || write->place.size == UNKNOWN_SIZE ||
        (uint64_t)distance + place->size > write->place.size)
        return (Recalled){.is_lost = true};
    const Node *operation = write->operation;
    const Node *value =
        node_is(operation, OP_STORE) ? part_of(lookup, node_operand(operation, 0), distance, true)
        : node_is(operation, OP_MEMSET)
            ? node_repeated(lookup->graph, node_operand(operation, 1), lookup->type)
        : node_is(operation, OP_MEMCPY) ? copied_by(lookup, knowledge, operation, distance)
                                        : NULL;
    return (Recalled){value, !value};
}

/* Would an optimizer take the two for one object? */
static bool may_share_root(const Node *a, const Node *b, int *visits)
{
    for (int turn = 0; turn < 2 && a != b && --*visits > 0; turn++) {
        const Node *one = turn ? b : a, *other = turn ? a : b;
        if (node_is(one, OP_GEP))
            return may_share_root(node_operand(one, 0), other, visits);
        if (node_is(one, OP_SELECT))
            return may_share_root(node_operand(one, 1), other, visits) ||
                   may_share_root(node_operand(one, 2), other, visits);
    }
    return a == b || !a->pointee || !b->pointee;
}

static const Node *after_read(Lookup *lookup, Knowledge *knowledge, const Record *read,
                              const Place *place)
{
    int64_t distance = 0;
    if (!read->value || read->place.size < place->size || !holds_for(read, place))
        return NULL;
    if (read->place.size > place->size) {
        bool is_part = place_distance(&read->place, place, &distance) && distance >= 0 &&
                       (uint64_t)distance <= read->place.size - place->size;
        return is_part && (definedness(knowledge, read->value) & KNOWN_NOT_POISON)
                   ? part_of(lookup, read->value, distance, true)
                   : NULL;
    }
    if (lies_at(lookup->recall, knowledge, read, lookup->side, place, &distance)) {
        if (distance)
            return NULL;
        *read->is_repeated |= read->side != lookup->side;
        return part_of(lookup, read->value, 0, false);
    }
    if (knowledge == lookup->recall->knowledge && read->side != lookup->side &&
        !*read->is_repeated && !lookup->passed_count &&
        type_equal(read->value->value.type, lookup->type) &&
        may_share_root(read->place.root, place->root, &(int){ROOTS_LOOKED_AT})) {
        memmove(lookup->hunches + 1, lookup->hunches, sizeof lookup->hunches - sizeof(Record *));
        lookup->hunches[0] = read;
    }
    return NULL;
}

static Recalled look_back(Lookup *lookup, Knowledge *knowledge, const Record *record,
                          const Record *end, const Place *place);

/* The one that a later branch has shown the path to have come through, or -1. */
static int known_arm(const Knowledge *knowledge, const Record *join)
{
    const Node *gate = resolve(knowledge, join->junction->gate);
    return node_is_integer(gate) ? !node_word(gate) : -1;
}

static Recalled after_join(Lookup *lookup, Knowledge *knowledge, const Record *join,
                           const Place *place)
{
    int taken = known_arm(knowledge, join);
    if (taken >= 0)
        return look_back(lookup, knowledge, join->arms[taken], join->previous, place);
    Recalled arms[2];
    for (int i = 0; i < 2; i++) {
        Knowledge *arm = &join->junction->arms[i];
        Place there =
            place->has_choice ? place_of(arm, place->address, place->size, place->access) : *place;
        bool moves = memcmp(there.samples, place->samples, sizeof there.samples) != 0;
        arms[i] = look_back(lookup, arm, join->arms[i], moves ? NULL : join->previous, &there);
        if (arms[i].is_lost)
            return arms[i];
    }
    if (!arms[0].value && !arms[1].value)
        return arms[0];
    for (int i = 0; i < 2; i++) {
        if (!arms[i].value)
            arms[i] = look_back(lookup, &join->junction->arms[i], join->previous, NULL, place);
        if (!arms[i].value)
            return (Recalled){.is_lost = true};
    }
    return (Recalled){.value =
                          learn_choice(knowledge, join->junction, arms[0].value, arms[1].value)};
}

/* Within the loop it is a guess, which is put to the test once the loop has been walked. That is
 * made only for the source: an optimizer takes loads out of loops. */
static bool passes_loop(Lookup *lookup, const Record *loop, const Place *place)
{
    Iterations *iterations = loop->iterations;
    if (place->newest > iterations->newest)
        return false;
    if (iterations->is_complete)
        return loop_spares(lookup->graph, loop, place);
    uint64_t guess = hash_mix(iterations->key, place->access ? place->access->id : 0);
    if (lookup->side != SOURCE || lookup->passed_count == MOST_LOOPS ||
        map_get(lookup->recall->failed_guesses, guess))
        return false;
    lookup->passed[lookup->passed_count].iterations = iterations;
    lookup->passed[lookup->passed_count++].spared = (Spared){*place, guess};
    return true;
}

/* Two aligned accesses of one size are at the same place or apart. So a store of what the place
 * holds leaves that as it is, wherever it goes. */
static const Node *restored_by(Lookup *lookup, Knowledge *knowledge, const Record *write,
                               const Place *place)
{
    const Value *store = &write->operation->value;
    if (!node_is(write->operation, OP_STORE) || write->is_assumed || write->fill ||
        !lookup->is_made || !type_equal(store->operands[0]->type, lookup->type) ||
        store->operands[0]->kind != VALUE_PARAMETER || (place->size & (place->size - 1)) ||
        store->align < place->size || place->access->align < place->size)
        return NULL;
    const Node *stored = node_operand(write->operation, 0);
    Lookup earlier = {lookup->recall,
                      lookup->graph,
                      lookup->side,
                      lookup->type,
                      .records_left = lookup->records_left / 16,
                      .passed_count = MOST_LOOPS};
    return look_back(&earlier, knowledge, write->previous, NULL, place).value == stored ? stored
                                                                                        : NULL;
}

static Recalled look_back(Lookup *lookup, Knowledge *knowledge, const Record *record,
                          const Record *end, const Place *place)
{
    for (; record != end; record = record->previous) {
        Recalled found = {.is_lost = --lookup->records_left < 0};
        if (found.is_lost)
            return found;
        switch (record->kind) {
        case RECORD_READ:
            found.value = after_read(lookup, knowledge, record, place);
            break;
        case RECORD_WRITE:
            found = after_write(lookup, knowledge, record, place);
            found.value =
                found.is_lost ? restored_by(lookup, knowledge, record, place) : found.value;
            found.is_lost &= !found.value;
            break;
        case RECORD_CALL:
            found.is_lost =
                !call_spares(knowledge, record->operation, &record->point, place, false);
            break;
        case RECORD_JOIN:
            found = after_join(lookup, knowledge, record, place);
            break;
        case RECORD_LOOP:
            found.is_lost = !passes_loop(lookup, record, place);
            break;
        }
        if (found.value || found.is_lost)
            return found;
    }
    return (Recalled){.is_lost = !end};
}

static Recalled among_pending(Lookup *lookup, const Place *place)
{
    Records pending = lookup->recall->history->pending[lookup->side];
    Recalled found = {0};
    for (uint32_t i = pending.count; i-- && !found.value && !found.is_lost;)
        found = after_write(lookup, lookup->recall->knowledge, pending.items[i], place);
    return found;
}

static bool is_choice(const Place *place)
{
    return node_is(place->root, OP_SELECT) && !place->count && !place->root->value.flags &&
           is_condition(place->root->value.operands[0]->type);
}

/* The address is well defined, so if undef chooses between the two, they are the same. With
 * `sees_pending`, it is what that side alone would load. */
static const Node *at_either(const Lookup *lookup, const Place *place, bool sees_pending)
{
    Knowledge *knowledge = lookup->recall->knowledge;
    if (!is_choice(place))
        return NULL;
    const Node *values[2];
    for (uint32_t i = 0; i < 2; i++) {
        const Node *address =
            node_offset(lookup->graph, node_operand(place->root, i + 1), place->offset);
        Place arm = place_of(knowledge, address, place->size, place->access);
        Lookup plain = {lookup->recall,
                        lookup->graph,
                        lookup->side,
                        lookup->type,
                        .records_left = RECORDS_LOOKED_AT / 8,
                        .passed_count = MOST_LOOPS};
        Recalled own = sees_pending ? among_pending(&plain, &arm) : (Recalled){0};
        values[i] =
            own.value || own.is_lost
                ? own.value
                : look_back(&plain, knowledge, lookup->recall->history->last, NULL, &arm).value;
        if (!values[i])
            return NULL;
    }
    return node_select(lookup->graph, node_operand(place->root, 0), values[0], values[1]);
}

static const Node *in_history(Lookup *lookup, const Place *place)
{
    const Recall *recall = lookup->recall;
    const Node *value = from_constant(lookup, place);
    if (!value)
        value = look_back(lookup, recall->knowledge, recall->history->last, NULL, place).value;
    for (uint32_t i = 0; value && i < lookup->passed_count; i++)
        VEC_PUSH(lookup->graph->arena, lookup->passed[i].iterations->spared,
                 lookup->passed[i].spared);
    value = value ? value : at_either(lookup, place, false);
    for (uint32_t i = 0; !value && i < MOST_HUNCHES && lookup->hunches[i]; i++) {
        if (prove_same_address(recall, recall->knowledge, lookup->hunches[i], lookup->side,
                               place)) {
            *lookup->hunches[i]->is_repeated = true;
            value = lookup->hunches[i]->value;
            lookup->twin = lookup->hunches[i]->place.address;
        }
    }
    return value;
}

static Lookup lookup_new(const Recall *recall, Side side, const Type *type)
{
    return (Lookup){recall, recall->matcher->graph, side, type, .records_left = RECORDS_LOOKED_AT};
}

const Node *recall_value(const Recall *recall, Side side, const Place *place, const Type *type)
{
    Lookup lookup = lookup_new(recall, side, type);
    Recalled own = among_pending(&lookup, place);
    return own.value || own.is_lost ? own.value : in_history(&lookup, place);
}

const Node *record_load(const Recall *recall, Side side, const Node *load)
{
    const Type *type = load->value.type;
    Lookup lookup = lookup_new(recall, side, type);
    Place place = place_of(recall->knowledge, node_operand(load, 0), type->store_size,
                           side == SOURCE ? &load->value : NULL);
    lookup.is_made = side == SOURCE;
    Recalled own = among_pending(&lookup, &place);
    bool is_own = own.value || own.is_lost;
    const Node *value = own.is_lost ? at_either(&lookup, &place, true)
                        : is_own    ? own.value
                                    : in_history(&lookup, &place);
    if (value && lookup.has_skipped_start &&
        !(definedness(recall->knowledge, value) & KNOWN_NOT_POISON))
        value = NULL;
    /* The target would not get that value. */
    is_own |= value && (lookup.has_skipped_start || lookup.has_skipped_end);
    bool *is_repeated = NEW(lookup.graph->arena, bool);
    *is_repeated = value;
    if (!value)
        value = node_obtained(lookup.graph, type,
                              holds_no_null(lookup.graph, &place, type)
                                  ? with_nonnull(lookup.graph->arena, NULL)
                                  : NULL,
                              recall->point);
    add_record(lookup.graph->arena, recall->history,
               (Record){RECORD_READ, .side = side, .operation = load, .place = place,
                        .value = is_own ? NULL : value, .is_repeated = is_repeated,
                        .twin = lookup.twin});
    return value;
}

/* Of the calls that a join's arms make, none is recalled. */
static bool only_reads(const Record *record, const Record *end, int *records_left)
{
    for (; record != end; record = record->previous) {
        if (--*records_left < 0 || record->kind == RECORD_WRITE ||
            (record->kind == RECORD_LOOP && record->iterations->may_write) ||
            (record->kind == RECORD_CALL && operation_may_write(&record->operation->value)))
            return false;
        for (int i = 0; record->kind == RECORD_JOIN && i < 2; i++)
            if (!only_reads(record->arms[i], record->previous, records_left))
                return false;
    }
    return true;
}

const Node *recall_call(const Recall *recall, const Node *call)
{
    int records_left = recall->history->pending[SOURCE].count ? 0 : RECORDS_LOOKED_AT;
    for (const Record *record = recall->history->last;
         record && only_reads(record, record->previous, &records_left); record = record->previous)
        if (record->kind == RECORD_CALL && record->value &&
            repeats(recall->matcher, recall->knowledge, call, record->operation))
            return record->value;
    return NULL;
}

/* The callee finds the same memory as it did in the source, so it does the same. */
const Node *recall_sunk_call(const Recall *recall, const Node *call)
{
    int records_left = recall->history->pending[TARGET].count ? 0 : RECORDS_LOOKED_AT;
    for (const Record *record = recall->history->last;
         record && only_reads(record, record->previous, &records_left); record = record->previous) {
        /* Each round would make the call again. */
        if (record->kind == RECORD_LOOP && !record->iterations->is_complete)
            return NULL;
        if (record->kind == RECORD_CALL && record->is_repeated &&
            repeats(recall->matcher, recall->knowledge, record->operation, call)) {
            recall->matcher->assumes |= *record->is_repeated ? assuming(ASSUME_REPEATABLE_CALL) : 0;
            *record->is_repeated = true;
            return record->value;
        }
    }
    return NULL;
}

typedef enum Vouching { VOUCHING_OPEN, VOUCHING_GIVEN, VOUCHING_REFUSED } Vouching;

typedef struct VoucherSearch {
    const Recall *recall;
    const Node *load;
    bool with_proofs;
    int records_left;
} VoucherSearch;

static bool vouches(const VoucherSearch *search, Knowledge *knowledge, const Record *read,
                    const Place *place)
{
    Matcher *matcher = search->recall->matcher;
    int64_t distance = 0;
    if (read->side != SOURCE || read->is_assumed || read->place.size != place->size ||
        !(place_distance_seems(&read->place, place, &distance) ? !distance
                                                               : read->twin == place->address))
        return false;
    /* An access through another argument may break what the function promises of that one. */
    if (read->place.root != place->root && read->place.root->pointee && place->root->pointee)
        return false;
    return (search->with_proofs ||
            promises_no_more(&search->load->value, &read->operation->value)) &&
           refines(matcher, knowledge, read->place.address, place->address) &&
           (promises_no_more(&search->load->value, &read->operation->value) ||
            promises_are_kept(matcher, knowledge, read->operation, search->load));
}

static Vouching find_voucher(VoucherSearch *search, Knowledge *knowledge, const Record *record,
                             const Record *end)
{
    const Node *load = search->load;
    Place place = place_of(knowledge, node_operand(load, 0), load->value.type->store_size, NULL);
    for (; record != end; record = record->previous) {
        if (--search->records_left < 0 || record->kind == RECORD_LOOP ||
            (record->kind == RECORD_CALL &&
             (operation_may_release(&record->operation->value) ||
              (node_is(record->operation, OP_SCOPE_DECL) && has_scopes(&load->value)))))
            return VOUCHING_REFUSED;
        if (record->kind == RECORD_READ && vouches(search, knowledge, record, &place))
            return VOUCHING_GIVEN;
        if (record->kind != RECORD_JOIN)
            continue;
        int given = 0, taken = known_arm(knowledge, record);
        for (int i = 0; i < 2; i++) {
            if (taken == !i) {
                given++;
                continue;
            }
            Vouching arm = find_voucher(search, &record->junction->arms[i], record->arms[i],
                                        place.has_choice ? NULL : record->previous);
            if (arm == VOUCHING_REFUSED)
                return arm;
            given += arm == VOUCHING_GIVEN;
        }
        if (given == 2)
            return VOUCHING_GIVEN;
    }
    return VOUCHING_OPEN;
}

bool load_is_vouched_for(const Recall *recall, const Node *load, bool with_proofs)
{
    VoucherSearch search = {recall, load, with_proofs, RECORDS_LOOKED_AT};
    return find_voucher(&search, recall->knowledge, recall->history->last, NULL) == VOUCHING_GIVEN;
}

static bool iterations_spare(const Knowledge *knowledge, const Record *loop, const Place *place);

static bool records_spare(const Knowledge *knowledge, const Record *record, const Record *end,
                          const Place *place)
{
    bool spares = true;
    for (; spares && record != end; record = record->previous) {
        if (!record || depth_of(record) <= depth_of(end))
            return false;
        if (record->kind == RECORD_WRITE)
            spares = places_apart(&record->place, place);
        else if (record->kind == RECORD_CALL)
            spares = call_spares(knowledge, record->operation, &record->point, place, false);
        else if (record->kind == RECORD_LOOP)
            spares = iterations_spare(knowledge, record, place);
        for (int i = 0; spares && record->kind == RECORD_JOIN && i < 2; i++)
            spares = records_spare(knowledge, record->arms[i], record->previous, place);
    }
    return spares;
}

static bool iterations_spare(const Knowledge *knowledge, const Record *loop, const Place *place)
{
    Records ends = loop->iterations->ends;
    for (uint32_t i = 0; i < ends.count; i++)
        if (!records_spare(knowledge, ends.items[i], loop, place))
            return false;
    return true;
}

/* What a path knows of a variable holds of its last round only. */
bool loop_spares(Graph *graph, const Record *loop, const Place *place)
{
    Knowledge none = knowledge_new(graph);
    return iterations_spare(&none, loop, place);
}
