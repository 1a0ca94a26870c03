/* The instructions and intrinsics that work on memory. */
#include "interp/memory/accesses.h"
#include "interp/memory/bytes.h"

enum { MOST_TESTED = 256 }; /* bytes of a copy, for being read too early */

static Cell pointer_to(Machine *m, const Object *object, uint32_t width)
{
    Cell pointer = cell_from_u64(m->arena, width, object->use.facts.start);
    pointer.object = object->use.number;
    return pointer;
}

static bool has_lifetime_start(Machine *m, const Value *alloca)
{
    if (!m->is_started) {
        m->is_started = NEW_ARRAY(m->arena, bool, m->function->value_count);
        FOR_EACH_INSTRUCTION (m->function, marker)
            if (marker->opcode == OP_LIFETIME_START &&
                marker->operands[0]->kind == VALUE_INSTRUCTION)
                m->is_started[marker->operands[0]->id] = true;
    }
    return m->is_started[alloca->id];
}

/* Nothing can write to the object now, so every reader finds poison, a callee too. */
static void end_lifetime(Machine *m, Object *object)
{
    Cell poison = new_poison(m, m->instruction, 8, "the object is outside its lifetime");
    ConcreteByte byte = byte_of_cell(&poison);
    object->out_of_lifetime = true;
    const ObjectFacts *facts = &object->use.facts;
    fill_bytes(m, object, facts->start, facts->end - facts->start, &byte);
}

static Cell allocate(Machine *m, const Value *alloca, const Held *count)
{
    uint64_t elements = cell_clamped(defined_cells(m, count, "the number of elements")), size = 0;
    if (__builtin_mul_overflow(elements, alloca->element_size, &size))
        stop_run(m, STOP_UNFINISHED, "the alloca is larger than memory");
    Object *object = create_local(m, alloca, size);
    if (has_lifetime_start(m, alloca))
        end_lifetime(m, object);
    m->fuel -= m->function->value_count / 16;
    return pointer_to(m, object, alloca->type->bits);
}

Cell take_byval(Machine *m, const Value *parameter, const Cell *pointer)
{
    uint64_t size = parameter->attributes->byval_size;
    Object *copy = create_local(m, parameter, size);
    Object *original = find_object(m, with_owner(m, *pointer, pointer->word).object);
    if (pointer->poison || !in_bounds(m, pointer, size))
        ub(m, "a byval argument is not dereferenceable", pointer->poison);
    else
        copy_bytes(m, copy, copy->use.facts.start, original, pointer->word, size);
    return pointer_to(m, copy, parameter->type->bits);
}

static void mark_lifetime(Machine *m, const Value *marker, const Cell *pointer)
{
    if (pointer->poison || pointer->object < FIRST_LOCAL)
        return;
    Object *object = find_object(m, pointer->object);
    object->out_of_lifetime = false;
    make_uninitialized(m, object);
    if (marker->opcode == OP_LIFETIME_END)
        end_lifetime(m, object);
}

static ConcreteByte early_byte(Machine *m)
{
    Cell poison = new_poison(m, m->instruction, 8, "it reads what must be written first");
    return byte_of_cell(&poison);
}

static void read_range(Machine *m, const Cell *pointer, uint64_t size, uint64_t align,
                       ConcreteByte *out)
{
    const Object *object = size ? check_access(m, pointer, size, align, ACCESS_READ) : NULL;
    bool is_invariant = metadata_or_none(m->instruction->metadata)->invariant_load;
    for (uint64_t i = 0; object && i < size; i++) {
        out[i] = read_byte(m, object->contents, pointer->word + i);
        if (is_invariant && object->use.number >= FIRST_NEW) {
            m->run->approximate = true;
        } else if (is_invariant) {
            ConcreteByte first = entry_byte(m, object, pointer->word + i);
            if (!first.poison[0] != !out[i].poison[0] || first.undef != out[i].undef ||
                (!first.poison[0] && first.bits[0] != out[i].bits[0]))
                ub(m, "!invariant.load, but the memory has changed", NULL);
        }
        if (is_read_too_early(m, pointer, i))
            out[i] = early_byte(m);
    }
}

static void write_range(Machine *m, const Cell *pointer, uint64_t size, uint64_t align,
                        const ConcreteByte *bytes)
{
    Object *object = size ? check_access(m, pointer, size, align, ACCESS_WRITE) : NULL;
    for (uint64_t i = 0; object && i < size; i++) {
        write_byte(m, object, pointer->word + i, &bytes[i]);
        Cell stored = {
            .object = bytes[i].object, .based_on = bytes[i].based_on, .poison = bytes[i].poison[0]};
        mark_escaped(m, &stored, CAPTURE_ALL);
        if (stored.based_on && (!object_is_local(object) || object->escaped)) {
            trace_capture(m, &stored, CAPTURE_ALL);
            m->has_leaked = true;
        }
    }
}

/* A type such as i1 has no defined value in bytes that were not stored as that type, as spare bits
 * that are set show. The source may then give the low bits, and the target gives others. */
static void disturb_foreign_bytes(Machine *m, const Type *type, ConcreteByte *bytes)
{
    uint32_t used = type->kind <= TYPE_VECTOR ? type->lanes * type_scalar(type)->bits % 8 : 0;
    if (!used || !m->request->checks_promises || stopped(m))
        return;
    ConcreteByte *top = &bytes[m->function->big_endian ? 0 : type->store_size - 1];
    if (top->undef || top->stored || !(top->bits[0] >> used) ||
        (m->request->is_source && !choose_option(&m->run->chooser, 2)))
        return;
    for (int look = 0; look < LOOKS; look++)
        top->bits[look] ^= low_mask(used);
}

static Held load(Machine *m, const Value *instruction, const Held *address, Cell *out)
{
    uint64_t size = instruction->type->store_size;
    const Cell *pointer = size ? defined_cells(m, address, "the address") : NULL;
    ConcreteByte *bytes = scratch_bytes(m, size);
    read_range(m, pointer, size, instruction->align, bytes);
    disturb_foreign_bytes(m, instruction->type, bytes);
    return from_bytes(m, instruction, instruction->type, bytes, out);
}

static void store(Machine *m, const Value *instruction, const Held *value, const Held *address)
{
    const Cell *pointer = value->type->store_size ? defined_cells(m, address, "the address") : NULL;
    write_range(m, pointer, value->type->store_size, instruction->align, encode(m, value));
}

static void transfer(Machine *m, const Value *instruction, const Held *operands)
{
    uint64_t size = cell_clamped(defined_cells(m, &operands[2], "the length"));
    if (!size || stopped(m))
        return;
    const Cell *to = defined_cells(m, &operands[0], "the destination");
    Object *destination = check_access(m, to, size, 1, ACCESS_WRITE);
    if (!destination)
        return;
    if (instruction->opcode == OP_MEMSET) {
        fill_bytes(m, destination, to->word, size, encode(m, &operands[1]));
        return;
    }
    const Cell *from = defined_cells(m, &operands[1], "the source");
    Object *source = check_access(m, from, size, 1, ACCESS_READ);
    if (!source)
        return;
    uint64_t distance = to->word > from->word ? to->word - from->word : from->word - to->word;
    bool overlaps = source == destination && distance < size;
    if (overlaps && distance && instruction->opcode == OP_MEMCPY)
        ub(m, "the ranges of memcpy overlap", NULL);
    if (overlaps && instruction->opcode == OP_MEMMOVE &&
        (attributes_of_operand(instruction, 0)->noalias ||
         attributes_of_operand(instruction, 1)->noalias))
        ub(m, "noalias, but the ranges overlap", NULL);
    if (stopped(m))
        return;
    copy_bytes(m, destination, to->word, source, from->word, size);
    for (uint64_t i = 0; i < size && i < MOST_TESTED; i++)
        if (is_read_too_early(m, from, i))
            write_byte(m, destination, to->word + i, (ConcreteByte[]){early_byte(m)});
}

/* The address of one lane of a masked access, from one pointer or from a vector of them. */
static Cell lane_address(Machine *m, const Held *pointers, uint32_t lane, uint64_t size)
{
    if (pointers->type->kind != TYPE_VECTOR) {
        Cell pointer = *defined_cells(m, pointers, "the address");
        pointer.word = (pointer.word + lane * size) & low_mask(pointer.width);
        return pointer;
    }
    Cell pointer = use(m, pointers)[lane];
    if (pointer.undef || !cell_equal(&pointer, &use(m, pointers)[lane]))
        ub(m, "the address depends on undef", NULL);
    return pointer;
}

/* Goes through the vector's bytes: those of `vector`, with the lanes that are on loaded over
 * them or stored from them. A lane of the mask that is undef is chosen once. */
static ConcreteByte *masked_access(Machine *m, const Held *vector, const Held *pointers,
                                   const Held *mask, int access)
{
    const Cell *on = use(m, mask);
    const Poison *poison = any_poison(on, mask->type->lanes);
    if (poison)
        ub(m, "the mask is poison", poison);
    const Type *element = vector->type->element;
    uint64_t size = element->store_size;
    ConcreteByte *bytes = encode(m, vector);
    if (element->bits % 8)
        stop_run(m, STOP_UNFINISHED, "a masked access of lanes that are not whole bytes");
    for (uint32_t lane = 0; lane < vector->type->lanes && !stopped(m); lane++) {
        if (!on[lane].word)
            continue;
        Cell pointer = lane_address(m, pointers, lane, size);
        if (access == ACCESS_READ)
            read_range(m, &pointer, size, 1, bytes + lane * size);
        else
            write_range(m, &pointer, size, 1, bytes + lane * size);
    }
    return bytes;
}

Held perform_memory(Machine *m, const Value *instruction, const Held *operands, Cell *out)
{
    switch ((MemoryOpcode)instruction->opcode) {
    case OP_ALLOCA:
        *out = allocate(m, instruction, &operands[0]);
        break;
    case OP_LOAD:
        return load(m, instruction, &operands[0], out);
    case OP_STORE:
        store(m, instruction, &operands[0], &operands[1]);
        break;
    case OP_LIFETIME_START:
    case OP_LIFETIME_END:
        mark_lifetime(m, instruction, use(m, &operands[0]));
        break;
    case OP_MASKED_LOAD:
    case OP_MASKED_GATHER:
        return from_bytes(m, instruction, instruction->type,
                          masked_access(m, &operands[2], &operands[0], &operands[1], ACCESS_READ),
                          out);
    case OP_MASKED_STORE:
    case OP_MASKED_SCATTER:
        masked_access(m, &operands[0], &operands[1], &operands[2], ACCESS_WRITE);
        break;
    case OP_MEMSET:
    case OP_MEMCPY:
    case OP_MEMMOVE:
        transfer(m, instruction, operands);
    }
    return (Held){.type = instruction->type, .cells = out};
}
