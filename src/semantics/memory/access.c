/* The instructions and intrinsics that work on memory. */
#include "semantics/state/memory.h"
#include "semantics/state/operations.h"

#include <stdlib.h>

/* A range of up to this many bytes is written like a value. */
enum { SHORT_RANGE = 128, WIDEST_WORD = 8 };

Term as_size(Terms *t, Term length, uint32_t width)
{
    Term size = term_zext(t, length, width);
    if (term_width(t, length) <= width)
        return size;
    return term_ite(t, term_eq(t, term_zext(t, size, term_width(t, length)), length), size,
                    term_signed(t, width, -1));
}

Term byte_count(Run *run, const Type *pointer, uint64_t bytes)
{
    bool fits = pointer->bits == 64 || !(bytes >> pointer->bits);
    return fits ? term_unsigned(run->t, pointer->bits, bytes)
                : term_signed(run->t, pointer->bits, -1);
}

Term is_dereferenceable(Run *run, const Type *type, Lane pointer, Term size)
{
    Terms *t = run->t;
    Term object = resolved(run, pointer).object;
    object_note_access(run->env, object, type);
    Term inside = object_contains(run->env, object, pointer.bits, size, null_is_valid(run, type));
    inside = term_and(t, inside, term_not(t, object_is_freed_on_entry(run->env, object)));
    if (object != pointer.object)
        approximate_if(run, term_and(t, object_is_wild(t, pointer.object), term_not(t, inside)),
                       APPROX_INTEGER_BOUNDS, NULL);
    if (term_is_zero(t, run->state.frees) == TERM_TRUE)
        return inside;
    Term freed_after = object_freed_after(run->env, object);
    Term is_live =
        term_or(t, term_is_zero(t, freed_after), term_ult(t, run->state.frees, freed_after));
    approximate_if(run,
                   term_and(t, term_ule(t, object_term(t, FIRST_NOALIAS_OBJECT), object),
                            term_not(t, is_live)),
                   APPROX_PRIVATE_FREED, NULL);
    if (run->known_callee)
        approximate_if(run, term_not(t, is_live), APPROX_KNOWN_CALLEE, run->known_callee);
    return term_and(t, inside, is_live);
}

static void note_fields(Run *run, Place place)
{
    Terms *t = run->t;
    const Metadata *metadata = metadata_or_none(run->instruction->metadata);
    uint32_t width = term_width(t, place.address);
    for (uint32_t i = 0; i < metadata->field_count; i++) {
        const TbaaField *field = &metadata->fields[i];
        Place part = place;
        part.address = term_add(t, place.address, term_unsigned(t, width, field->offset));
        note_access(run, ACCESS_OF_FIELD, part, term_unsigned(t, width, field->size), false)->tbaa =
            field->tag;
    }
}

Place checked_place(Run *run, const Type *type, Lane pointer, Term size, uint64_t align, int access)
{
    Terms *t = run->t;
    pointer = well_defined(run, pointer);
    ub_if(run, term_not(t, is_dereferenceable(run, type, pointer, size)));
    pointer = resolved(run, pointer);
    ub_if(run, is_misaligned(t, pointer.bits, align));
    ub_if(run, breaks_limits(run, pointer, access));
    if (access == ACCESS_WRITE) {
        ub_if(run, is_dead(run, run->state.escapes, pointer.object));
        ub_if(run, term_not(t, object_is_writable(run->env, pointer.object)));
    }
    Place place = {pointer.object, pointer.bits, align ? align : 1, pointer.based_on};
    note_fields(run, place);
    note_access(run, ACCESS_OF_BYTES, place, size, access == ACCESS_WRITE);
    return place;
}

/* Gives the condition under which the bytes are poison for that. Earlier writes are all known only
 * in a whole run with no calls so far; else the source must make the same read. */
static Term note_early_read(Run *run, Place place, Term offset, Term size)
{
    Terms *t = run->t;
    Term early = reads_too_early(run, place, offset);
    if (early == TERM_FALSE)
        return early;
    if (offset)
        place.address = term_add(t, place.address, offset);
    Access *read = note_access(run, ACCESS_OF_UNWRITTEN, place, size, false);
    read->guard = term_and(t, read->guard, early);
    read->is_exact = offset && !run->plan.is_partial && !run->events.count;
    if (read->is_exact)
        return early;
    if (run->side == SOURCE)
        approximate_if(run, early, APPROX_PROMISE_NOT_USED, "writeonly or initializes");
    return TERM_FALSE;
}

/* A local that is outside its lifetime reads as poison. */
/* Poison for those that are dead, or must be written first. */
static const Byte *as_readable(Run *run, Place place, uint32_t size, const Byte *bytes)
{
    Terms *t = run->t;
    Term dead = is_dead(run, run->state.escapes, place.object);
    bool may_be_early = reads_too_early(run, place, 0) != TERM_FALSE;
    if (dead == TERM_FALSE && !may_be_early)
        return bytes;
    uint32_t width = term_width(t, place.address);
    Byte *marked = arena_copy(run->arena, bytes, size * sizeof *bytes);
    for (uint32_t i = 0; i < size; i++) {
        Term early = may_be_early ? note_early_read(run, place, term_unsigned(t, width, i),
                                                    term_unsigned(t, width, 1))
                                  : TERM_FALSE;
        marked[i].lane.poison = term_or(t, term_or(t, dead, early), marked[i].lane.poison);
    }
    return marked;
}

const Byte *load_bytes(Run *run, Place place, uint32_t size)
{
    return as_readable(run, place, size, memory_read(run, run->state.memory, place, size));
}

/* The memory holds what it did on entry, so that is what is read. The source is undefined if it
 * holds anything else; the target must have the promise from the source. */
static const Byte *load_invariant(Run *run, Place place, uint32_t size, const Byte *now)
{
    Terms *t = run->t;
    if (term_ule(t, object_term(t, FIRST_HEAP_OBJECT), place.object) != TERM_FALSE) {
        approximate_if(run, run->side == SOURCE ? TERM_TRUE : TERM_FALSE, APPROX_PROMISE_NOT_USED,
                       "!invariant.load");
        return now;
    }
    const Byte *first = memory_read(run, NULL, place, size);
    for (uint32_t i = 0; run->side == SOURCE && first != now && i < size; i++)
        ub_if(run, term_or(t, term_not(t, lane_identical(t, first[i].lane, now[i].lane)),
                           term_xor(t, first[i].fresh, now[i].fresh)));
    return first;
}

/* Each atomic load may find what another thread has stored, so it cannot be repeated. */
static const Byte *load_racing(Run *run, Place place, uint32_t size, const Byte *own)
{
    Terms *t = run->t;
    ModRef shared = {.others = true, .escapes = run->state.escapes};
    Term races = term_and(t, choose_nondet(run, CHOICE_DETAIL, 1, place.address),
                          term_and(t, reaches(run, &shared, place.object),
                                   term_not(t, object_is_constant(t, place.object))));
    Term epoch = term_not(t, run->state.position);
    Byte *bytes = NEW_ARRAY(run->arena, Byte, size);
    for (uint32_t i = 0; i < size; i++) {
        Term address =
            term_add(t, place.address, term_unsigned(t, term_width(t, place.address), i));
        bytes[i] = byte_ite(
            t, races, outside_byte(run, epoch, place.object, address, run->state.escapes), own[i]);
    }
    return bytes;
}

/* Bytes of a pointer that are read as a number are as good as a ptrtoint. */
static void note_punned_pointers(Run *run, const Byte *bytes, uint64_t size)
{
    Term unknown = term_unsigned(run->t, BASED_ON_BITS, BASED_ON_UNKNOWN), latest = 0;
    for (const Byte *at = bytes; at < bytes + size; latest = at++->lane.based_on)
        if (at->lane.based_on && at->lane.based_on != unknown && at->lane.based_on != latest)
            note_capture(run, at->lane, CAPTURE_ALL, 0);
}

/* An undef pointer has no provenance here, and a number that is read from it has any. In truth both
 * are just undef. */
static void note_punned_undef(Run *run, const Byte *bytes, uint64_t size)
{
    Terms *t = run->t;
    Term any = TERM_FALSE;
    for (const Byte *at = bytes; run->side == SOURCE && at < bytes + size; at++)
        if (at->lane.object && (term_roles(t, at->lane.bits) & undef_role(run)))
            any = term_or(t, any,
                          term_and(t, term_not(t, at->fresh),
                                   term_eq(t, at->lane.object, object_term(t, NULL_OBJECT))));
    approximate_if(run, any, APPROX_VAGUE_POINTER, NULL);
}

/* A loaded pointer has the provenance of one of its bytes, so storing it back changes the others.
 */
static void note_mixed_pointer(Run *run, const Byte *bytes, uint64_t size)
{
    const Value *load = run->instruction;
    bool is_stored_back = false;
    FOR_EACH_INSTRUCTION (run->function, store) {
        const Value *stored = store->opcode == OP_STORE ? store->operands[0] : NULL;
        is_stored_back |=
            stored && stored->kind == VALUE_INSTRUCTION && type_holds_pointer(stored->type) &&
            (stored == load || stored->opcode == OP_SELECT || stored->opcode == OP_PHI);
    }
    Term is_mixed = TERM_FALSE;
    for (uint64_t i = 1; is_stored_back && i < size; i++)
        is_mixed =
            term_or(run->t, is_mixed,
                    term_or(run->t, term_ne(run->t, bytes[i].lane.object, bytes->lane.object),
                            term_xor(run->t, bytes[i].lane.poison, bytes->lane.poison)));
    approximate_if(run, is_mixed, APPROX_MIXED_POINTER, NULL);
}

static const Lane *load(Run *run, const Type *type, const Type *pointer_type, Lane pointer,
                        uint64_t align)
{
    Term size = byte_count(run, pointer_type, type->store_size);
    Place place = checked_place(run, pointer_type, pointer, size, align, ACCESS_READ);
    uint32_t index = run->accesses.count - 1;
    const Byte *bytes = memory_read(run, run->state.memory, place, type->store_size);
    if (metadata_or_none(run->instruction->metadata)->invariant_load)
        bytes = load_invariant(run, place, type->store_size, bytes);
    bytes = as_readable(run, place, type->store_size, bytes);
    if (metadata_or_none(run->instruction->metadata)->is_unordered)
        bytes = load_racing(run, place, type->store_size, bytes);
    if (type_scalar(type)->kind != TYPE_POINTER) {
        note_punned_pointers(run, bytes, type->store_size);
        note_punned_undef(run, bytes, type->store_size);
    } else if (run->instruction->opcode == OP_LOAD) {
        note_mixed_pointer(run, bytes, type_scalar(type)->store_size);
    }
    Term is_foreign = TERM_FALSE;
    const Lane *lanes = value_of_bytes(run, type, bytes, &is_foreign);
    if (is_foreign != TERM_FALSE) {
        run->accesses.items[index].odd_type = type;
        run->accesses.items[index].is_foreign = is_foreign;
    }
    return lanes;
}

/* Each arm of a select is read apart, which gives the very terms of a select of two loads. */
static const Lane *load_by_arms(Run *run, const Type *type, const Type *pointer_type, Lane pointer,
                                uint64_t align)
{
    Terms *t = run->t;
    Lane arms[2];
    Term condition = lane_split(t, pointer, arms), reach = run->reach;
    if (!condition || (lanes_roles(t, &pointer, 1) & undef_role(run)))
        return load(run, type, pointer_type, pointer, align);
    const Lane *loaded[2];
    for (int i = 0; i < 2; i++) {
        run->reach = term_and(t, reach, i ? term_not(t, condition) : condition);
        loaded[i] = load(run, type, pointer_type, arms[i], align);
    }
    run->reach = reach;
    Lane *lanes = NEW_ARRAY(run->arena, Lane, type->lanes);
    for (uint32_t i = 0; i < type->lanes; i++)
        lanes[i] = lane_ite(t, condition, loaded[0][i], loaded[1][i]);
    return lanes;
}

static void store(Run *run, const Type *type, const Lane *lanes, const Type *pointer_type,
                  Lane pointer, uint64_t align)
{
    Term size = byte_count(run, pointer_type, type->store_size);
    Place place = checked_place(run, pointer_type, pointer, size, align, ACCESS_WRITE);
    Access *access = &run->accesses.items[run->accesses.count - 1];
    for (uint32_t i = 0; access->metadata->opaque.count && i < type->lanes; i++) {
        Lane lane = at_rest(run, lanes[i]);
        Term word = lane.object ? term_concat(run->t, lane.object, lane.bits) : lane.bits;
        access->stored = i ? term_concat(run->t, access->stored, word) : word;
    }
    const Byte *bytes = bytes_of_value(run, type, lanes);
    bool has_padding = false;
    for (uint64_t i = 0; i < type->store_size; i++)
        has_padding |= bytes[i].fresh == TERM_TRUE;
    if (has_padding)
        approximate_if(run, TERM_TRUE, APPROX_PADDING, NULL);
    if (run->side == SOURCE && !run->env->outside_may_be_undef &&
        depends_on_fresh_memory(run, lanes, type->lanes))
        approximate_if(run, TERM_TRUE, APPROX_UNINITIALIZED_STORE, NULL);
    run->stores_undef |=
        has_padding || (lanes_roles(run->t, lanes, type->lanes) & undef_role(run)) != 0;
    for (uint32_t i = 0; i < type->lanes; i++) {
        if (lanes[i].object) {
            let_escape(run, at_rest(run, lanes[i]), CAPTURE_PROVENANCE);
            note_capture(run, lanes[i], CAPTURE_ALL, place.object);
            if (object_is_local(run->t, place.object) != TERM_TRUE)
                expose(run, lanes[i]);
        }
    }
    memory_store(run, place, bytes, type->store_size);
}

/* Of a length that is a constant of at most SHORT_RANGE; else 0. */
static uint32_t short_length(Terms *t, Term length)
{
    Term is_short = term_ule(t, term_zext(t, length, 64), term_unsigned(t, 64, SHORT_RANGE));
    return term_is_constant(t, length) && is_short == TERM_TRUE ? bits_low(term_bits(t, length))
                                                                : 0;
}

static void fill(Run *run, Place place, Term length, Byte byte)
{
    uint32_t size = short_length(run->t, length);
    if (!size) {
        memory_fill(run, place, length, byte);
        return;
    }
    Byte *bytes = NEW_ARRAY(run->arena, Byte, size);
    for (uint32_t i = 0; i < size; i++)
        bytes[i] = byte;
    memory_store(run, place, bytes, size);
}

void fill_if(Run *run, Term condition, Place place, Term length, Byte byte)
{
    const Memory *before = run->state.memory;
    Term reach = run->reach;
    if (condition == TERM_FALSE)
        return;
    run->reach = term_and(run->t, reach, condition);
    fill(run, place, length, byte);
    run->state.memory = memory_merge(run, condition, run->state.memory, before);
    run->reach = reach;
}

static void copy(Run *run, Place to, Place from, Term length)
{
    uint32_t size = short_length(run->t, length);
    let_see(run, from.object);
    if (!size) {
        /* It may carry what is uninitialized out of a local, or undef out of a constant. */
        run->stores_undef |= object_is_local(run->t, from.object) != TERM_FALSE ||
                             object_is_constant(run->t, from.object) != TERM_FALSE;
        note_early_read(run, from, 0, term_zext(run->t, length, term_width(run->t, from.address)));
        memory_copy(run, to, from, length);
        fill_if(run, is_dead(run, run->state.escapes, from.object), to, length,
                plain_byte(run, term_unsigned(run->t, 8, 0), TERM_TRUE));
        return;
    }
    const Byte *bytes = load_bytes(run, from, size);
    for (uint32_t i = 0; i < size; i++)
        run->stores_undef |= bytes[i].fresh != TERM_FALSE ||
                             (lanes_roles(run->t, &bytes[i].lane, 1) & undef_role(run));
    for (uint32_t i = 0; run->side == SOURCE && !run->env->outside_may_be_undef && i < size; i++)
        approximate_if(run, bytes[i].fresh, APPROX_UNINITIALIZED_STORE, NULL);
    /* LLVM copies a word, or each field, as one number, which it knows to spread poison. */
    for (uint32_t i = 1; run->side == SOURCE && i < size; i++)
        if (i % WIDEST_WORD)
            approximate_if(run, term_xor(run->t, bytes[i - 1].lane.poison, bytes[i].lane.poison),
                           APPROX_PARTLY_POISON_COPY, NULL);
    memory_store(run, to, bytes, size);
}

static uint64_t promised_align(const Value *call, uint32_t operand)
{
    uint64_t align = call->operand_attributes ? call->operand_attributes[operand].align : 0;
    return align ? align : 1;
}

/* They must be the same range, or apart. */
static Term overlap_partly(Terms *t, Place a, Place b, Term length)
{
    Term apart = term_sub(t, a.address, term_zext(t, b.address, term_width(t, a.address)));
    Term overlap = term_or(t, term_ult(t, apart, length), term_ult(t, term_neg(t, apart), length));
    return term_and(t, term_eq(t, a.object, b.object),
                    term_and(t, term_not(t, term_is_zero(t, apart)), overlap));
}

/* memset, memcpy and memmove do nothing at all with a length of zero. */
static void write_range(Run *run, const Value *call, Operands in)
{
    Terms *t = run->t;
    const Type *to_type = call->operands[0]->type, *from_type = call->operands[1]->type;
    Term given = well_defined(run, in[2][0]).bits, length = as_size(t, given, to_type->bits);
    Term reach = run->reach;
    run->reach = term_and(t, reach, term_not(t, term_is_zero(t, length)));
    Place to = checked_place(run, to_type, in[0][0], length, promised_align(call, 0), ACCESS_WRITE);
    uint32_t write = run->accesses.count - 1;
    if (call->opcode == OP_MEMSET) {
        run->stores_undef |= (lanes_roles(t, in[1], 1) & undef_role(run)) != 0;
        /* Here all bytes are one choice, but LLVM takes each to be undef by itself. */
        if (run->side == SOURCE)
            approximate_if(run, term_ne(t, in[1][0].bits, at_rest(run, in[1][0]).bits),
                           APPROX_UNINITIALIZED_STORE, NULL);
        fill(run, to, length, plain_byte(run, term_zext(t, in[1][0].bits, 8), in[1][0].poison));
    } else {
        Place from = checked_place(run, from_type, in[1][0], as_size(t, given, from_type->bits),
                                   promised_align(call, 1), ACCESS_READ);
        if (call->opcode == OP_MEMCPY)
            ub_if(run, overlap_partly(t, to, from, length));
        else if (attributes_of_operand(call, 0)->noalias || attributes_of_operand(call, 1)->noalias)
            ub_if(run, accesses_overlap(t, &run->accesses.items[write],
                                        &run->accesses.items[run->accesses.count - 1]));
        /* It reads before it writes. */
        run->accesses.items[write].writes = false;
        copy(run, to, from, length);
        run->accesses.items[write].writes = true;
    }
    run->reach = reach;
}

static void set_dead(Run *run, const NamedObject *object, Term dead)
{
    const Objects *objects = run->env->objects;
    Escape *changed =
        arena_copy(run->arena, run->state.escapes, objects->hidden.count * sizeof *changed);
    changed[object->number - FIRST_LOCAL_OBJECT].dead = dead;
    run->state.escapes = changed;
}

static Lane pointer_to(Run *run, const Type *type, const NamedObject *object)
{
    Lane pointer = lane_of(run, type, object->start, TERM_FALSE);
    pointer.object = object_term(run->t, object->number);
    return pointer;
}

static Place start_of(Terms *t, const NamedObject *object)
{
    return (Place){object_term(t, object->number), object->start, object->align ? object->align : 1,
                   0};
}

Lane copy_byval(Run *run, const Value *parameter, Lane argument)
{
    const NamedObject *object = object_defined_by(run->env, parameter);
    ub_if(run,
          term_not(run->t, is_dereferenceable(run, parameter->type, argument, object->length)));
    /* The caller makes the copy, so the function's attributes do not bear on it. */
    const Function *function = run->function;
    run->function = &(Function){.big_endian = function->big_endian,
                                .null_pointer_is_valid = function->null_pointer_is_valid};
    copy(run, start_of(run->t, object), (Place){argument.object, argument.bits, 1, 0},
         object->length);
    run->function = function;
    Lane pointer = pointer_to(run, parameter->type, object);
    pointer.based_on = argument.based_on;
    return pointer;
}

/* The object's size is an input. For each input on which the source is defined, there is one in
 * which it is right as well, so the source may be undefined on the rest. */
static void require_size(Run *run, const Value *alloca, const NamedObject *object, Lane count)
{
    Terms *t = run->t;
    uint32_t width = object->address_bits;
    Term size = term_mul(t, as_size(t, well_defined(run, count).bits, width),
                         term_unsigned(t, width, alloca->element_size));
    Term differs = term_ne(t, size, object->length);
    if (term_roles(t, term_and(t, run_guard(run), differs)) & ROLES_SOURCE)
        refuse_run(run, "an alloca whose size the function chooses is not modelled");
    if (run->side == TARGET)
        approximate_if(run, differs, APPROX_ALLOCATION, "an alloca");
    ub_if(run, differs);
}

/* The operand is an alloca or poison. */
static void mark_lifetime(Run *run, const Value *marker)
{
    const NamedObject *object = object_defined_by(run->env, marker->operands[0]);
    if (!object)
        return;
    set_dead(run, object, term_truth(marker->opcode == OP_LIFETIME_END));
    if (marker->opcode == OP_LIFETIME_START)
        fill(run, start_of(run->t, object), object->length, fresh_byte(run));
}

static Lane element_address(Run *run, const Value *call, uint32_t operand, Operands in,
                            uint32_t lane, uint64_t size, uint64_t *align)
{
    *align = promised_align(call, operand);
    if (call->operands[operand]->type->kind == TYPE_VECTOR)
        return in[operand][lane];
    Lane pointer = in[operand][0];
    uint64_t offset = lane * size;
    pointer.bits = term_add(run->t, pointer.bits,
                            term_unsigned(run->t, term_width(run->t, pointer.bits), offset));
    if (offset % *align)
        *align = offset & -offset;
    return pointer;
}

/* Each lane is accessed as if under a branch, but an undef lane of the mask is just a choice. */
static const Lane *access_masked(Run *run, const Value *call, Operands in, bool stores)
{
    Terms *t = run->t;
    const Type *vector = stores ? call->operands[0]->type : call->type, *element = vector->element;
    const Type *pointer_type = type_scalar(call->operands[stores]->type);
    Lane *out = NEW_ARRAY(run->arena, Lane, vector->lanes);
    if (element->bits % 8)
        refuse_run(run, "a masked access to lanes that are not whole bytes is not modelled");
    const Lane *mask = freeze(run, call->operands[stores + 1]->type, in[stores + 1]);
    Term reach = run->reach;
    for (uint32_t i = 0; i < vector->lanes && !run_stopped(run); i++) {
        Lane given = in[stores + 1][i];
        Term is_on = mask[i].bits;
        if (given.poison != TERM_FALSE && environment_assumes(run->env, ASSUME_POISON_MASK)) {
            ub_if(run, given.poison);
            is_on = term_roles(t, given.bits) & undef_role(run)
                        ? term_and(t, term_not(t, given.poison), is_on)
                        : given.bits;
        }
        uint64_t align;
        Lane pointer = element_address(run, call, stores, in, i, element->store_size, &align);
        const Memory *before = run->state.memory;
        run->reach = term_and(t, reach, is_on);
        if (stores) {
            store(run, element, &in[0][i], pointer_type, pointer, align);
            run->state.memory = memory_merge(run, is_on, run->state.memory, before);
        } else {
            out[i] =
                lane_ite(t, is_on, *load(run, element, pointer_type, pointer, align), in[2][i]);
        }
        run->reach = reach;
    }
    return out;
}

const Lane *access_memory(Run *run, const Value *instruction, Operands in)
{
    const Value *const *operands = instruction->operands;
    switch ((MemoryOpcode)instruction->opcode) {
    case OP_ALLOCA: {
        const NamedObject *object = object_defined_by(run->env, instruction);
        if (object->is_variable)
            require_size(run, instruction, object, in[0][0]);
        if (object->starts_dead[run->side])
            set_dead(run, object, TERM_TRUE);
        return arena_copy(run->arena, (Lane[]){pointer_to(run, instruction->type, object)},
                          sizeof(Lane));
    }
    case OP_LOAD:
        if (!instruction->type->store_size)
            return NEW(run->arena, Lane);
        return load_by_arms(run, instruction->type, operands[0]->type, in[0][0],
                            instruction->align);
    case OP_STORE:
        if (operands[0]->type->store_size)
            store(run, operands[0]->type, in[0], operands[1]->type, in[1][0], instruction->align);
        return NULL;
    case OP_LIFETIME_START:
    case OP_LIFETIME_END:
        mark_lifetime(run, instruction);
        return NULL;
    case OP_MASKED_LOAD:
    case OP_MASKED_GATHER:
        return access_masked(run, instruction, in, false);
    case OP_MASKED_STORE:
    case OP_MASKED_SCATTER:
        return access_masked(run, instruction, in, true);
    case OP_MEMSET:
    case OP_MEMCPY:
    case OP_MEMMOVE:
        write_range(run, instruction, in);
        return resample(run, in[0], instruction->type->lanes);
    }
    abort();
}
