/* What others can see: writes, calls and the return. */
#include "ir/same.h"
#include "refine/align/graph/attributes.h"
#include "refine/align/walk/walk.h"

enum { NEARBY_BYTES = 64, LONGEST_STRING = 4096 };

bool is_write(const Value *instruction)
{
    switch (instruction->opcode) {
    case OP_STORE:
    case OP_MEMSET:
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_LIFETIME_START:
    case OP_LIFETIME_END:
        return !instruction->type->lanes;
    default:
        return false;
    }
}

static bool must_lead_to_a_byte(const Node *effect, uint32_t index)
{
    bool is_range =
        node_is(effect, OP_MEMSET) || node_is(effect, OP_MEMCPY) || node_is(effect, OP_MEMMOVE);
    return effect->value.operands[index]->type->kind == TYPE_POINTER &&
           (attributes_of_operand(&effect->value, index)->dereferenceable ||
            (is_range && node_is_integer(node_operand(effect, 2)) &&
             node_word(node_operand(effect, 2))));
}

static const Node *effect_of(Walk *walk, Path *path, Side side)
{
    const Node *effect = next_operation(walk, path, side);
    const Value *value = &effect->value;
    if (side == TARGET)
        return effect;
    for (uint32_t i = 0; value->operand_attributes && i < value->operand_count; i++)
        if (demands_definition(&value->operand_attributes[i]))
            attributed(walk, path, SOURCE, &value->operand_attributes[i], node_operand(effect, i));
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (must_lead_to_a_byte(effect, i))
            learn_address(&path->knowledge, node_operand(effect, i), bits_type(walk->graph, 8));
    if (value->opcode == OP_STORE) {
        learn_address(&path->knowledge, node_operand(effect, 1), value->operands[0]->type);
        learn_access(&path->knowledge, node_operand(effect, 1), value->operands[0]->type,
                     value->align);
    }
    return effect;
}

void write_on(Walk *walk, Path *path, Side side)
{
    Recall recall = recall_on(walk, path);
    Record write = write_record(&path->knowledge, side, effect_of(walk, path, side));
    write.origin = next_instruction(path, side);
    if (side == TARGET || !extend_fill(walk, path, write.operation))
        write_alone(&recall, write);
    path->cursors[side].at++;
}

bool is_awaited(Walk *walk, Path *path, Side side)
{
    Records pending = path->history.pending[!side];
    if (!pending.count || path->cursors[side].waits || !is_write(next_instruction(path, side)))
        return false;
    Record write = write_record(&path->knowledge, side, next_operation(walk, path, side));
    int64_t distance = 0;
    for (uint32_t i = 0; i < pending.count; i++) {
        const Place *place = &pending.items[i]->place;
        bool is_range = !node_is(pending.items[i]->operation, OP_STORE);
        if (place_distance_seems(place, &write.place, &distance)
                ? distance > -(int64_t)NEARBY_BYTES && distance < NEARBY_BYTES
                : is_range && place->root == write.place.root)
            return true;
    }
    return false;
}

void write_both(Walk *walk, Path *path)
{
    Recall recall = recall_on(walk, path);
    const Node *ours = effect_of(walk, path, SOURCE), *theirs = effect_of(walk, path, TARGET);
    if (write_together(&recall, ours, theirs)) {
        path->cursors[SOURCE].at++;
        path->cursors[TARGET].at++;
        return;
    }
    /* Mostly the source has a write that the target has dropped, or has made earlier. */
    bool target_goes = path->history.pending[SOURCE].count && !path->history.pending[TARGET].count;
    if (target_goes)
        write_on(walk, path, TARGET);
    write_on(walk, path, SOURCE);
}

/* It leads to what has escaped, or to the object of an argument that only the result captures. */
static void add_origins(Walk *walk, const Path *path, const Node *call, Node *result)
{
    Nodes origins = {0};
    for (uint32_t i = 0; i < call->value.operand_count; i++)
        if (may_only_return(&call->value, i))
            VEC_PUSH(walk->arena, origins, node_operand(call, i));
    if (!origins.count)
        return;
    VEC_PUSH(walk->arena, origins,
             node_obtained(walk->graph, call->value.type, NULL, point_of(path)));
    result->origins = origins.items;
    result->origin_count = origins.count;
}

/* Poison that an attribute or a flag makes of the result is in the symbol: it may be anything. */
static Node *new_result(Walk *walk, const Path *path, const Node *call)
{
    if (!call->value.type->lanes)
        return NULL;
    Node *result = node_obtained(walk->graph, call->value.type,
                                 lasting_attributes(walk->arena, call->value.attributes, false),
                                 point_of(path));
    add_origins(walk, path, call, result);
    return result;
}

static void finish_call(Walk *walk, Path *path, Side side, const Node *result)
{
    set_node(walk, path, side, next_instruction(path, side), result);
    path->cursors[side].at++;
}

/* What is no call, such as an alloca of variable size, is taken for one that may do anything. */
static void record_call(Walk *walk, Path *path, const Node *call, const Node *result)
{
    add_record(walk->arena, &path->history,
               (Record){RECORD_CALL, .point = point_of(path), .operation = call, .value = result});
    if (operation_may_release(&call->value))
        learn_release(&path->knowledge);
}

static bool names_scope(const Value *access, const Scope *scope)
{
    const Metadata *metadata = metadata_or_none(access->metadata);
    const Scopes lists[] = {metadata->scopes, metadata->noalias};
    for (size_t list = 0; list < COUNT_OF(lists); list++)
        for (uint32_t i = 0; i < lists[list].count; i++)
            if (same_text(lists[list].items[i].identity, scope->identity))
                return true;
    return false;
}

/* It comes back, has allocated nothing, and cannot count as progress. So it is with mathematics. */
static bool is_uneventful(const Call *call)
{
    bool is = call->effects.willreturn && call_never_unwinds(call);
    for (Location location = 0; location < LOCATION_COUNT; location++)
        is &= location == LOCATION_ERRNO || call->effects.denied[location] == ACCESS_ALL;
    return is || calls_intrinsic(call, "prefetch");
}

/* Both run on after such a call or the declaration of a scope, so the source can still vouch for
 * what the target has done. Not for an access that names the scope, though, which would be in
 * another instance. */
static bool keeps_hazards_open(const Path *path, const Node *call)
{
    if (node_is(call, OP_CALL))
        return is_uneventful(call->value.call);
    bool keeps = node_is(call, OP_SCOPE_DECL);
    for (uint32_t i = 0; keeps && i < path->hazards.count; i++)
        keeps = !names_scope(&path->hazards.items[i].operation->value,
                             call->value.metadata->scopes.items);
    return keeps;
}

bool call_both(Walk *walk, Path *path)
{
    const Node *ours = effect_of(walk, path, SOURCE), *theirs = effect_of(walk, path, TARGET);
    Recall recall = recall_on(walk, path);
    ours = with_byval_forwarded(&recall, ours, theirs);
    if (!repeats(walk->matcher, &path->knowledge, ours, theirs) || !settle_writes(&recall, ours) ||
        !(keeps_hazards_open(path, ours) || discharge_hazards(walk, path)))
        return false;
    Node *result = new_result(walk, path, ours);
    if (has_noalias(ours->value.attributes) && call_may_write(ours->value.call)) {
        result->pointee = POINTEE_NEW;
        for (Side side = SOURCE; side < SIDES; side++)
            watch_for_escape(walk, side, next_instruction(path, side), result);
    }
    record_call(walk, path, ours, result);
    for (Side side = SOURCE; side < SIDES; side++)
        finish_call(walk, path, side, result);
    return true;
}

/* NULL unless it asks for the length of a constant string. */
static const Node *constant_length(Walk *walk, const Path *path, const Node *call)
{
    if (call->value.call->string_function != STRING_STRLEN || !is_word(call->value.type))
        return NULL;
    Place place = place_of(&path->knowledge, node_operand(call, 0), 1, NULL);
    for (uint64_t length = 0; length < LONGEST_STRING; length++, place.offset++) {
        const Node *byte = constant_at(walk->graph, &place, bits_type(walk->graph, 8), false);
        if (!byte || !node_is_integer(byte))
            return NULL;
        if (!node_word(byte))
            return node_integer(walk->graph, call->value.type, length);
    }
    return NULL;
}

bool call_in_source(Walk *walk, Path *path)
{
    const Value *instruction = next_instruction(path, SOURCE);
    if (instruction->opcode != OP_CALL || !call_is_removable(instruction->call))
        return false;
    const Node *call = effect_of(walk, path, SOURCE);
    Recall recall = recall_on(walk, path);
    const Node *result = constant_length(walk, path, call);
    result = result ? result : recall_call(&recall, call);
    if (!result) {
        result = new_result(walk, path, call);
        if (result && !path->history.pending[SOURCE].count)
            add_record(walk->arena, &path->history,
                       (Record){RECORD_CALL, .point = point_of(path), .operation = call,
                                .value = result, .is_repeated = NEW(walk->arena, bool)});
    }
    finish_call(walk, path, SOURCE, result);
    return true;
}

bool call_in_target(Walk *walk, Path *path)
{
    const Value *instruction = next_instruction(path, TARGET);
    if (instruction->opcode != OP_CALL || !call_is_removable(instruction->call))
        return false;
    Recall recall = recall_on(walk, path);
    const Node *result = recall_sunk_call(&recall, effect_of(walk, path, TARGET));
    if (result)
        finish_call(walk, path, TARGET, result);
    return result;
}

static bool returns_alike(Walk *walk, Path *path)
{
    const Node *results[SIDES], *promised[SIDES];
    const Attributes *attributes[SIDES];
    for (Side side = SOURCE; side < SIDES; side++) {
        results[side] = node_of(walk, path, side, next_instruction(path, side)->operands[0]);
        attributes[side] = &walk->surveys[side]->function->result_attributes;
    }
    promised[SOURCE] = attributed(walk, path, SOURCE, attributes[SOURCE], results[SOURCE]);
    if (!refines(walk->matcher, &path->knowledge, results[SOURCE], results[TARGET]) &&
        (promised[SOURCE] == results[SOURCE] ||
         !refines(walk->matcher, &path->knowledge, promised[SOURCE], results[TARGET])))
        return false;
    if (attributes_are_implied(value_attributes, attributes[TARGET], attributes[SOURCE]))
        return true;
    promised[TARGET] = attributed(walk, path, TARGET, attributes[TARGET], results[TARGET]);
    /* What holds of the source's result holds of one that refines it. */
    return refines(walk->matcher, &path->knowledge, results[TARGET], promised[TARGET]) ||
           (promised[SOURCE] != results[TARGET] &&
            refines(walk->matcher, &path->knowledge, promised[SOURCE],
                    attributed(walk, path, TARGET, attributes[TARGET], promised[SOURCE]))) ||
           refines(walk->matcher, &path->knowledge, promised[SOURCE], promised[TARGET]);
}

/* A result that is merely refined may no longer be the `returned` argument. */
static bool returns_its_argument(Walk *walk, Path *path)
{
    const Function *target = walk->surveys[TARGET]->function;
    const Value *result = next_instruction(path, TARGET)->operands[0];
    const Value *call =
        result->kind == VALUE_INSTRUCTION && result->opcode == OP_CALL ? result : NULL;
    for (uint32_t i = 0; call && i < call->operand_count; i++)
        if (attributes_of_operand(call, i)->returned)
            result = call->operands[i];
    for (uint32_t i = 0; i < target->parameter_count; i++) {
        if (!attributes_or_none(target->parameters[i]->attributes)->returned)
            continue;
        const Node *given = node_of(walk, path, TARGET, result);
        const Node *argument = node_of(walk, path, TARGET, target->parameters[i]);
        return refines(walk->matcher, &path->knowledge, given, argument) &&
               refines(walk->matcher, &path->knowledge, argument, given);
    }
    return true;
}

bool return_both(Walk *walk, Path *path)
{
    if (next_instruction(path, SOURCE)->operand_count &&
        !(returns_alike(walk, path) && returns_its_argument(walk, path)))
        return false;
    Recall recall = recall_on(walk, path);
    forget_local_writes(&recall);
    return settle_writes(&recall, NULL) && discharge_hazards(walk, path);
}
