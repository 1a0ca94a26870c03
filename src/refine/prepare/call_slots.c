/* A call that fills an alloca, which is then copied elsewhere, may as well fill that place. Nobody
 * can tell if the callee does not look at the address and cannot reach the place otherwise, and if
 * the place may be written early. The callee then finds its old contents instead of undef. */
#include "ir/analysis/loops.h"
#include "refine/prepare/prepare.h"

typedef struct CallSlot {
    const Value *temporary, *call, *copy;
    uint64_t size;
    uint32_t position; /* of the temporary, among the call's operands */
} CallSlot;

static uint64_t size_of(const Value *alloca)
{
    const Value *count = alloca->operands[0];
    return count->kind == VALUE_BITS && count->bits.width <= 64 && bits_low(count->bits) == 1
               ? alloca->element_size
               : 0;
}

static bool is_marker(const Value *user)
{
    return user->opcode == OP_LIFETIME_START || user->opcode == OP_LIFETIME_END;
}

static bool is_only_lent(const Value *call, uint32_t index)
{
    const Attributes *attributes = attributes_of_operand(call, index);
    return call->opcode == OP_CALL && call->call->kind != CALLEE_VOLATILE &&
           passes_pointer(call, index) && !attributes->returned &&
           attributes->denied_captures == CAPTURE_ALL &&
           attributes->denied_return_captures == CAPTURE_ALL;
}

static bool has_no_other_user(const Function *function, const CallSlot *slot)
{
    FOR_EACH_INSTRUCTION (function, user)
        for (uint32_t i = 0; !is_marker(user) && i < user->operand_count; i++)
            if (user->operands[i] == slot->temporary && (user != slot->copy || i != 1) &&
                (user != slot->call || i != slot->position))
                return false;
    return true;
}

/* False unless the copy takes all the bytes of an alloca that has just been lent to a call. */
static bool find_slot(const Value *call, const Value *copy, CallSlot *slot)
{
    const Value *temporary = copy->operands[1], *length = copy->operands[2];
    if (temporary->kind != VALUE_INSTRUCTION || temporary->opcode != OP_ALLOCA ||
        length->kind != VALUE_BITS || length->bits.width > 64)
        return false;
    *slot = (CallSlot){temporary, call, copy, .size = size_of(temporary)};
    while (slot->position < call->operand_count && call->operands[slot->position] != temporary)
        slot->position++;
    return slot->size && bits_low(length->bits) == slot->size &&
           slot->position < call->operand_count && is_only_lent(call, slot->position);
}

/* Is the pointer only accessed, or lent to other calls than this one? */
static bool is_hidden_from(const Function *function, const Value *pointer, const Value *call)
{
    FOR_EACH_INSTRUCTION (function, user) {
        for (uint32_t i = 0; i < user->operand_count; i++) {
            bool is_access = user->opcode == OP_LOAD || (user->opcode == OP_STORE && i) ||
                             user->opcode == OP_MEMSET || user->opcode == OP_MEMCPY ||
                             user->opcode == OP_MEMMOVE || is_marker(user);
            if (user->operands[i] == pointer && !is_access &&
                (user->opcode == OP_GEP ? !is_hidden_from(function, user, call)
                                        : user == call || !is_only_lent(user, i)))
                return false;
        }
    }
    return true;
}

/* Does a path from the entry get to the block without going through the other? */
static bool may_bypass(Arena *arena, const Function *function, const Block *other, const Block *to)
{
    bool *is_reached = NEW_ARRAY(arena, bool, function->block_count);
    is_reached[0] = true;
    for (uint32_t b = 0; b < function->block_count; b++) {
        const Value *branch = block_terminator(function->blocks[b]);
        for (uint32_t i = 0; is_reached[b] && b != other->index && i < branch->block_count; i++)
            is_reached[branch->blocks[i]->index] = true;
    }
    return to != other && is_reached[to->index];
}

/* The copy does not show that, as the call may never return. The call is in no loop, so what comes
 * after it in the order of the blocks cannot run before it. */
static bool is_alive_at(Arena *arena, const Function *function, const Value *place,
                        const Value *call)
{
    if (place->kind != VALUE_INSTRUCTION ||
        (call->call->effects.willreturn && call_never_unwinds(call->call)))
        return true;
    const Loops *loops = find_loops(arena, function);
    bool may_be_dead = false, is_started = false;
    FOR_EACH_INSTRUCTION (function, marker) {
        if (!is_marker(marker) || marker->operands[0] != place)
            continue;
        bool starts = marker->opcode == OP_LIFETIME_START;
        may_be_dead |= starts || marker->id < call->id;
        if (marker->id < call->id)
            is_started = starts && !loop_of(loops, marker->block) &&
                         !may_bypass(arena, function, marker->block, call->block);
    }
    return !place->block->index && (is_started || !may_be_dead);
}

static bool may_be_written_early(const Function *function, const Value *place, const CallSlot *slot)
{
    if (place->kind == VALUE_INSTRUCTION)
        return place->opcode == OP_ALLOCA && place->id < slot->call->id &&
               size_of(place) >= slot->size && place->align >= slot->temporary->align;
    const Attributes *promised = attributes_or_none(place->attributes);
    /* The callee would come under such limits, which did not bear on the temporary. */
    bool is_limited = promised->denied_access || promised->initializes.count ||
                      function->effects.denied[LOCATION_ARGUMENTS];
    return place->kind == VALUE_PARAMETER && !is_limited && promised->noalias &&
           promised->writable && promised->dereferenceable >= slot->size &&
           (promised->align | 1) >= slot->temporary->align &&
           (promised->dead_on_unwind || slot->call->call->effects.nounwind);
}

static bool has_alloca_named(const Function *function, const char *name)
{
    FOR_EACH_INSTRUCTION (function, alloca)
        if (alloca->opcode == OP_ALLOCA && same_text(alloca->name, name))
            return true;
    return false;
}

static bool can_be_forwarded(const Preparation *preparation, const CallSlot *slot)
{
    const Function *source = preparation->source;
    const Value *place = slot->copy->operands[0];
    return type_equal(place->type, slot->temporary->type) && has_no_other_user(source, slot) &&
           !has_alloca_named(preparation->target, slot->temporary->name) &&
           may_be_written_early(source, place, slot) && is_hidden_from(source, place, slot->call) &&
           !loop_of(find_loops(preparation->arena, source), slot->call->block) &&
           is_alive_at(preparation->arena, source, place, slot->call);
}

static void forward(Preparation *preparation, const CallSlot *slot)
{
    const Function *source = preparation->source;
    Draft draft = draft_of(preparation->arena, source);
    FOR_EACH_INSTRUCTION (source, user)
        if (user == slot->temporary || user == slot->copy ||
            (is_marker(user) && user->operands[0] == slot->temporary))
            draft_remove(&draft, draft.values[user->id]);
    draft_replace_uses(&draft, draft.values[slot->temporary->id],
                       draft.values[slot->copy->operands[0]->id]);
    /* What the call's metadata says was of the temporary. */
    draft.values[slot->call->id]->metadata = NULL;
    preparation->source = draft_finish(&draft);
}

static bool forward_one(Preparation *preparation)
{
    const Value *last = NULL; /* that may have used memory */
    FOR_EACH_INSTRUCTION (preparation->source, next) {
        CallSlot slot;
        if (next->opcode == OP_MEMCPY && last && last->opcode == OP_CALL &&
            last->block == next->block && find_slot(last, next, &slot) &&
            can_be_forwarded(preparation, &slot)) {
            forward(preparation, &slot);
            return true;
        }
        if (next->opcode == OP_CALL || opcode_info[next->opcode].group == GROUP_MEMORY)
            last = next;
    }
    return false;
}

static uint32_t count_of(const Function *function, Opcode opcode)
{
    uint32_t count = 0;
    FOR_EACH_INSTRUCTION (function, instruction)
        count += instruction->opcode == opcode;
    return count;
}

void forward_call_slots(Preparation *preparation)
{
    while (count_of(preparation->source, OP_MEMCPY) > count_of(preparation->target, OP_MEMCPY) &&
           forward_one(preparation))
        preparation->assumes |= assuming(ASSUME_UNINITIALIZED_POISON);
}
