/* A store that changes no bit still gives its bytes a !tbaa type and a provenance. Without it, they
 * keep those of an earlier write. */
#include "refine/align/memory/writes.h"

/* Of an earlier write, and the store that is to be left out. */
typedef bool TraceTest(const Value *earlier, const Value *store);

static bool leaves_trace(const Record *write, const Record *from, const Record *until,
                         TraceTest *test)
{
    for (const Record *at = from; at && at != until; at = at->previous) {
        if (at->kind == RECORD_WRITE &&
            test(&(at->repeated_by ? at->repeated_by : at->operation)->value,
                 &write->operation->value) &&
            !places_apart(&at->place, &write->place))
            return true;
        if (at->kind == RECORD_WRITE && write_covers(at, write))
            return false;
        for (int arm = 0; at->kind == RECORD_JOIN && arm < 2; arm++)
            if (leaves_trace(write, at->arms[arm], at->previous, test))
                return true;
        for (uint32_t i = 0; at->kind == RECORD_LOOP && i < at->iterations->ends.count; i++)
            if (leaves_trace(write, at->iterations->ends.items[i], at, test))
                return true;
    }
    return false;
}

static TbaaTag type_of(const Value *access)
{
    return metadata_or_none(access->metadata)->tbaa;
}

/* Within a loop, the history does not have the writes of the rounds before. */
static bool may_leave_trace(const Recall *recall, const Record *write, TraceTest *test)
{
    const Value *store = &write->operation->value;
    bool is_in_loop = false;
    for (const Record *at = recall->history->last; at; at = at->previous)
        is_in_loop |= at->kind == RECORD_LOOP && !at->iterations->is_complete;
    FOR_EACH_INSTRUCTION (recall->matcher->check->functions[TARGET], earlier)
        if (is_in_loop && opcode_has(earlier->opcode, TRAIT_WRITES) &&
            (metadata_or_none(earlier->metadata)->field_count ||
             (tbaa_may_alias(type_of(earlier), type_of(store)) && test(earlier, store))))
            return true;
    return leaves_trace(write, recall->history->last, NULL, test);
}

static bool is_stricter(const Value *earlier, const Value *store)
{
    const Metadata *metadata = metadata_or_none(earlier->metadata);
    bool any = !tbaa_is_implied(metadata->tbaa, type_of(store));
    for (uint32_t i = 0; i < metadata->field_count; i++)
        any |= !tbaa_is_implied(metadata->fields[i].tag, type_of(store));
    return any;
}

bool may_leave_stricter_type(const Recall *recall, const Record *write)
{
    return may_leave_trace(recall, write, is_stricter);
}

static bool may_write_pointer(const Value *earlier, const Value *store)
{
    (void)store;
    bool stores = earlier->opcode == OP_STORE || opcode_has(earlier->opcode, TRAIT_MASKED);
    return stores ? type_holds_pointer(earlier->operands[0]->type)
                  : opcode_has(earlier->opcode, TRAIT_READS);
}

/* Only a step that need not be in bounds leads away from null. */
static bool may_step_from_null(const Value *value)
{
    bool may = value->opcode == OP_GEP && !(value->flags & FLAG_INBOUNDS) &&
               (value->kind == VALUE_INSTRUCTION || value->kind == VALUE_EXPRESSION);
    for (uint32_t i = 0; !may && i < value->operand_count; i++)
        may = value->operands[i]->kind >= VALUE_AGGREGATE && may_step_from_null(value->operands[i]);
    return may;
}

/* The bytes of a number lead to whichever object is at that address, and those of a pointer that is
 * made from null to none. */
bool may_keep_provenance(const Recall *recall, const Record *store)
{
    const Value *stored = store->operation->value.operands[0];
    if (stored->kind == VALUE_POISON || type_holds_pointer(stored->type) ||
        !may_leave_trace(recall, store, may_write_pointer))
        return true;
    FOR_EACH_INSTRUCTION (recall->matcher->check->functions[TARGET], instruction)
        if (may_step_from_null(instruction))
            return false;
    recall->matcher->assumes |= assuming(ASSUME_INTEGER_PROVENANCE);
    return true;
}
