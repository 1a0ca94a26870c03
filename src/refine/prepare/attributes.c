/* Attributes that one function has and the other has not, though both keep to them. */
#include "base/map.h"
#include "ir/analysis/inferred.h"
#include "ir/same.h"
#include "refine/prepare/prepare.h"

/* Takes out of `kept` what it has beyond `had`, where `inferred` bears that out. `allowed` and
 * `common` are scratch records of the same type. */
static bool drop_borne_out(const AttributeInfo *table, void *kept, const void *had,
                           const void *inferred, void *allowed, void *common)
{
    bool has_dropped = false;
    attributes_join(table, allowed, had);
    attributes_join(table, allowed, inferred);
    attributes_join(table, common, kept);
    attributes_meet(table, common, had);
    for (const AttributeInfo *info = table; info->names; info++) {
        if (attribute_is_promise(info) && !attribute_is_implied(info, kept, had) &&
            attribute_is_implied(info, kept, allowed)) {
            attribute_copy(info, kept, common);
            has_dropped = true;
        }
    }
    return has_dropped;
}

/* Where only writing is allowed, a read is defined, and gives poison. That nothing is written does
 * not bear out the stricter attribute, under which the read is undefined. */
static void keep_reads_defined(uint8_t had, uint8_t *inferred)
{
    if (had == ACCESS_READ && *inferred == ACCESS_WRITE)
        *inferred = 0;
}

void drop_inferred_attributes(Preparation *preparation)
{
    const Function *source = preparation->source;
    if (function_promises_no_more(preparation->target, source))
        return;
    Draft draft = draft_of(preparation->arena, preparation->target);
    Inferred inferred = infer_attributes(preparation->arena, draft.function);
    /* A function that must make progress, and can have no effect, must end. */
    bool must_end = source->effects.mustprogress && draft.function->effects.mustprogress &&
                    (denied_everywhere(&inferred.effects) & ACCESS_WRITE) &&
                    inferred.effects.nosync;
    FOR_EACH_INSTRUCTION (draft.function, call)
        if (must_end && draft.function->effects.willreturn > source->effects.willreturn &&
            call->opcode == OP_CALL && !call->call->effects.willreturn)
            preparation->assumes |= assuming(ASSUME_MUSTPROGRESS_RETURNS);
    inferred.effects.willreturn |= must_end;
    inferred.effects.mustprogress |=
        source->effects.willreturn && draft.function->effects.willreturn;
    for (Location location = 0; location < LOCATION_COUNT; location++)
        keep_reads_defined(source->effects.denied[location], &inferred.effects.denied[location]);
    for (uint32_t i = 0; i < source->parameter_count; i++)
        keep_reads_defined(attributes_or_none(source->parameters[i]->attributes)->denied_access,
                           &inferred.parameters[i].denied_access);
    bool has_changed =
        drop_borne_out(function_attributes, draft_effects(&draft, NULL), &source->effects,
                       &inferred.effects, &(Effects){0}, &(Effects){0});
    for (uint32_t i = 0; i < source->parameter_count; i++)
        if (draft.values[i]->attributes)
            has_changed |= drop_borne_out(
                value_attributes, draft_attributes(&draft, draft.values[i], OF_RESULT),
                attributes_or_none(source->parameters[i]->attributes), &inferred.parameters[i],
                &(Attributes){0}, &(Attributes){0});
    if (draft.function->result_attributes.noalias > source->result_attributes.noalias &&
        returns_new_object(preparation->arena, draft.function)) {
        draft.function->result_attributes.noalias = false;
        has_changed = true;
    }
    if (has_changed)
        preparation->target = draft.function;
}

/* Those of an argument that say what the callee does with it, and ask nothing of the caller. */
static Attributes conduct_of(const Attributes *all)
{
    return (Attributes){.returned = all->returned,
                        .nofree = all->nofree,
                        .denied_access = all->denied_access,
                        .denied_captures = all->denied_captures,
                        .denied_return_captures = all->denied_return_captures,
                        .initializes = all->initializes};
}

static bool has_all_of(const Value *call, const CalleeAttributes *promised)
{
    bool has =
        attributes_are_implied(function_attributes, &promised->effects, &call->call->effects) &&
        attributes_are_implied(value_attributes, &promised->result,
                               attributes_or_none(call->attributes));
    for (uint32_t i = 0; has && i < call->operand_count; i++)
        has = attributes_are_implied(value_attributes, &promised->operands[i],
                                     attributes_of_operand(call, i));
    return has;
}

/* The draft is only made once it is needed. */
static void add_to_call(Preparation *preparation, Draft *draft, const Function **function,
                        const Value *original, const CalleeAttributes *promised)
{
    if (has_all_of(original, promised))
        return;
    if (!draft->function) {
        *draft = draft_of(preparation->arena, *function);
        *function = draft->function;
    }
    Value *call = draft->values[original->id];
    attributes_join(function_attributes, draft_effects(draft, call), &promised->effects);
    attributes_join(value_attributes, draft_attributes(draft, call, OF_RESULT), &promised->result);
    Attributes *operands = call->operand_count ? draft_attributes(draft, call, 0) : NULL;
    for (uint32_t i = 0; i < call->operand_count; i++)
        attributes_join(value_attributes, &operands[i], &promised->operands[i]);
}

/* What one function says of a callee. */
typedef struct CalleeFacts {
    const Value *call;
    CalleeAttributes promised;
    struct CalleeFacts *next; /* of the same name */
} CalleeFacts;

static const char *key_of(const Value *call)
{
    return call->call->name ? call->call->name : "";
}

static CalleeFacts *facts_for(const NameMap *callees, const Value *call)
{
    CalleeFacts *facts = name_get(callees, key_of(call));
    while (facts && !same_operation(facts->call, call))
        facts = facts->next;
    return facts;
}

static Attributes *add_facts(Arena *arena, NameMap *callees, const Value *call, Effects effects,
                             Attributes result)
{
    Attributes *operands = NEW_ARRAY(arena, Attributes, call->operand_count);
    CalleeFacts facts = {
        call, {effects, result, .operands = operands}, name_get(callees, key_of(call))};
    name_put(callees, key_of(call), arena_copy(arena, &facts, sizeof facts));
    return operands;
}

/* Nothing checks what is declared of the library, so only the kinds of attribute are taken that
 * hold of a function with any effect or result. */
static void keep_plausible(Effects *effects, Attributes *result)
{
    if (denied_everywhere(effects) == ACCESS_ALL)
        memset(effects->denied, 0, sizeof effects->denied);
    effects->noreturn = effects->speculatable = false;
    *result = (Attributes){
        .noundef = result->noundef, .nonnull = result->nonnull, .noalias = result->noalias};
}

/* The target's module may have learnt more of a function that it defines, or of the library. What
 * it says of a definition is checked with that, and a parameter's value is the caller's to justify.
 */
static NameMap declared_in(Arena *arena, const Function *target, CalleeKind kind)
{
    NameMap callees = name_map(arena);
    FOR_EACH_INSTRUCTION (target, call) {
        const CalleeAttributes *declared = call->opcode == OP_CALL ? call->call->declared : NULL;
        if (!declared || (call->call->exits ? CALLEE_LIBRARY : call->call->kind) != kind ||
            (kind == CALLEE_DEFINED && !declared->is_exact) || facts_for(&callees, call))
            continue;
        Effects effects = declared->effects;
        Attributes result = declared->result;
        if (calls_itself(target, call) || declared->closes_cycle)
            effects.willreturn = effects.mustprogress = effects.norecurse = false;
        /* Only promises of an end are searched for cycles. */
        effects.mustprogress &= effects.willreturn;
        if (kind == CALLEE_LIBRARY)
            keep_plausible(&effects, &result);
        Attributes *operands = add_facts(arena, &callees, call, effects, result);
        for (uint32_t i = 0; i < call->operand_count; i++)
            operands[i] =
                kind == CALLEE_LIBRARY ? declared->operands[i] : conduct_of(&declared->operands[i]);
    }
    return callees;
}

/* What all its calls of each callee say of that one's conduct. */
static NameMap common_to(Arena *arena, const Function *source)
{
    NameMap callees = name_map(arena);
    FOR_EACH_INSTRUCTION (source, call) {
        if (call->opcode != OP_CALL || call->call->effects.speculatable)
            continue;
        Attributes result = {.noalias = attributes_or_none(call->attributes)->noalias};
        CalleeFacts *facts = facts_for(&callees, call);
        Attributes *operands = facts
                                   ? (Attributes *)facts->promised.operands
                                   : add_facts(arena, &callees, call, call->call->effects, result);
        for (uint32_t i = 0; i < call->operand_count; i++) {
            if (facts)
                attributes_meet(value_attributes, &operands[i], attributes_of_operand(call, i));
            else
                operands[i] = conduct_of(attributes_of_operand(call, i));
        }
        if (facts) {
            attributes_meet(function_attributes, &facts->promised.effects, &call->call->effects);
            attributes_meet(value_attributes, &facts->promised.result, &result);
        }
    }
    return callees;
}

static bool add_to_calls(Preparation *preparation, const Function **function, NameMap callees)
{
    const Function *original = *function;
    Draft draft = {0};
    FOR_EACH_INSTRUCTION (original, call) {
        const CalleeFacts *facts = call->opcode == OP_CALL ? facts_for(&callees, call) : NULL;
        if (facts)
            add_to_call(preparation, &draft, function, call, &facts->promised);
    }
    return draft.function;
}

/* A promise that is added to the target can only make it less defined. */
void share_callee_attributes(Preparation *preparation)
{
    if (add_to_calls(preparation, &preparation->source,
                     declared_in(preparation->arena, preparation->target, CALLEE_DEFINED)))
        preparation->assumes |= assuming(ASSUME_CALLEE_ATTRIBUTES);
    if (add_to_calls(preparation, &preparation->source,
                     declared_in(preparation->arena, preparation->target, CALLEE_LIBRARY)))
        preparation->assumes |= assuming(ASSUME_LIBRARY_ATTRIBUTES);
    add_to_calls(preparation, &preparation->target,
                 common_to(preparation->arena, preparation->source));
}
