/* A few small objects at fixed addresses, with a set of values in each byte. A byte is a lane of
 * eight bits, which has an object if it is part of a pointer. */
#include "run.h"

#include <string.h>

static const Type byte_type = {INTEGER, 8, 1};

static uint64_t object_size(const World *world, int object)
{
    static const uint64_t sizes[] = {0, 1, 2, 4, 8, OBJECT_SIZE, OBJECT_SIZE, OBJECT_SIZE};
    if (object == NO_OBJECT)
        return 0;
    return object < CALLERS_FIRST ? OBJECT_SIZE : sizes[mix(world->seed, object) % COUNT(sizes)];
}

void start_memory(Run *run)
{
    for (run->objects = 0; run->objects < FIRST_LOCAL; run->objects++) {
        Object *object = &run->object[run->objects];
        object->address = address_of(run->objects);
        object->size = object_size(run->world, run->objects);
        run->known[run->objects] = object->known_as = run->objects;
    }
    run->known_count = FIRST_LOCAL;
    if (run->world->has_memory)
        overwrite_memory(run);
}

/* What is not written takes its contents from the seed and the number of calls so far. */
void overwrite_memory(Run *run)
{
    for (int i = 0; i < run->known_count; i++) {
        Object *object = &run->object[run->known[i]];
        memset((void *)object->byte, 0, sizeof object->byte);
    }
}

static Lane byte_of(Lane lane, int index)
{
    lane.bits = lane.bits >> 8 * index & 0xff;
    return lane;
}

/* Null if it is undef. */
static const Set *byte_at(Run *run, const Object *object, uint64_t offset)
{
    if (object->is_dead)
        return just(run, &(Value){{poison}}, 1);
    if (object->byte[offset])
        return object->byte[offset] == undef_byte() ? NULL : object->byte[offset];
    uint64_t contents = mix(mix(run->world->seed, run->calls), object->known_as);
    uint64_t seed = mix(contents, offset);
    Lane byte = sample_lane(byte_type, seed);
    if (contents % 4 == 0 && offset)
        byte.bits = 0;
    else if (contents % 8 == 1 && mix(seed, 0) % 2)
        byte = poison;
    else if (contents % 4 == 2)
        byte = byte_of(sample_pointer(mix(contents, offset / 8)), (int)offset % 8);
    return just(run, &(Value){{byte}}, 1);
}

/* The world cannot tell where an alloca lies, and numbers them in the order in which it is given
 * them. One that it finds in memory is left out. */
const Set *as_the_world_sees(Run *run, const Set *values, bool is_byte)
{
    for (int i = 0; i < values->count; i++)
        abandon_if(run, values->member[i].lane[0].object >= FIRST_LOCAL &&
                            (values->count > 1 || is_byte));
    Lane pointer = values->member[0].lane[0];
    if (pointer.object < FIRST_LOCAL)
        return values;
    Object *object = &run->object[pointer.object];
    if (!object->known_as) {
        run->notes.leaked = true;
        object->known_as = run->known_count;
        run->known[run->known_count++] = (int)pointer.object;
    }
    return just(run, &(Value){{{pointer.bits - object->address, false, object->known_as}}}, 1);
}

void observe_memory(Run *run, bool with_locals)
{
    int count = !run->world->has_memory ? 0 : with_locals ? run->known_count : FIRST_LOCAL;
    for (int i = 0; i < count; i++) {
        const Object *object = &run->object[run->known[i]];
        for (uint64_t offset = 0; offset < object->size; offset++) {
            const Set *byte = byte_at(run, object, offset);
            observe(run, 0, byte ? as_the_world_sees(run, byte, true) : undef_byte());
        }
    }
}

bool within_object(const Run *run, Lane pointer, uint64_t size)
{
    const Object *object = &run->object[pointer.object];
    return !pointer.poison && size <= object->size &&
           pointer.bits - object->address <= object->size - size;
}

void set_lifetime(Run *run, Lane pointer, bool is_dead)
{
    abandon_if(run, pointer.object < FIRST_LOCAL);
    Object *object = &run->object[pointer.object];
    object->is_dead = is_dead;
    for (int i = 0; i < OBJECT_SIZE; i++)
        object->byte[i] = undef_byte();
}

/* It is no more aligned than it has to be, which is the choice that makes most undefined. */
Lane new_object(Run *run, const Instruction *in)
{
    int index = run->objects++, size = size_in_bytes(in->allocated);
    abandon_if(run, index == MAX_OBJECTS || size > OBJECT_SIZE || size & (size - 1));
    run->object[index] = (Object){.address = address_of(index) + in->number, .size = size};
    Lane pointer = {run->object[index].address, false, index};
    set_lifetime(run, pointer, in->flags & STARTS_DEAD);
    return pointer;
}

Lane offset_pointer(Run *run, const Instruction *in, Lane pointer, Lane index)
{
    int size = size_in_bytes(in->allocated);
    abandon_if(run, size & (size - 1));
    if (pointer.poison || index.poison)
        return poison;
    int64_t count = as_signed(index.bits, in->operand[1].type.width);
    __int128 offset = (__int128)count * size, sum = pointer.bits + offset;
    __int128 unsigned_sum = pointer.bits + (__int128)(uint64_t)count * size;
    Lane result = {(uint64_t)sum, false, pointer.object};
    bool in_bounds = within_object(run, pointer, 0) && within_object(run, result, 0);
    if ((in->flags & NUSW && (offset != (int64_t)offset || sum != result.bits)) ||
        (in->flags & NUW && unsigned_sum > UINT64_MAX) ||
        (in->flags & INBOUNDS && count && !in_bounds))
        return poison;
    return result;
}

typedef struct {
    Object *object;
    uint64_t offset;
} Place;

static Place accessed(Run *run, const Set *address, uint64_t size, uint64_t align, bool writes)
{
    Lane pointer = well_defined(run, address);
    Object *object = &run->object[pointer.object];
    run->notes.consulted |= object->known_as != 0;
    undefined_if(run, !within_object(run, pointer, size) || pointer.bits % align ||
                          (writes && object->is_dead));
    return (Place){object, pointer.bits - object->address};
}

/* Lanes that share a byte are left out, and so is a pointer that is read as anything else. */
const Set *load(Run *run, Type type, const Set *address, uint64_t align)
{
    int size = size_in_bytes(type), per_lane = size / type.lanes, fresh = 0;
    Place place = accessed(run, address, size, align, false);
    abandon_if(run, type.lanes > 1 && type.width % 8);
    const Set *bytes[OBJECT_SIZE] = {0};
    for (int i = 0; i < size; i++) {
        bytes[i] = byte_at(run, place.object, place.offset + i);
        fresh += !bytes[i];
        abandon_if(run, size > 1 && bytes[i] && bytes[i]->count > 1);
    }
    if (fresh == size)
        return constant_set(run, &(Operand){.type = type, .undef_lanes = (1U << type.lanes) - 1});
    abandon_if(run, fresh);
    Set *set = start_set(run, type.lanes);
    for (int member = 0; member < bytes[0]->count; member++) {
        Value value = {{{.object = bytes[0]->member[member].lane[0].object}}};
        for (int i = 0; i < size; i++) {
            Lane byte = bytes[i]->member[member].lane[0], *lane = &value.lane[i / per_lane];
            lane->bits |= byte.bits << 8 * (i % per_lane) & all_ones(type.width);
            if (byte.poison || lane->poison)
                *lane = poison;
            else if (type.kind == POINTER)
                abandon_if(run, byte.object != lane->object || (!byte.object && byte.bits));
            else
                abandon_if(run, byte.object);
        }
        add_member(run, set, &value);
    }
    return set;
}

void store(Run *run, Type type, const Set *values, const Set *address, uint64_t align)
{
    int size = size_in_bytes(type), per_lane = size / type.lanes;
    Place place = accessed(run, address, size, align, true);
    abandon_if(run, (type.lanes > 1 && type.width % 8) || (size > 1 && values->count > 1));
    for (int i = 0; i < size; i++) {
        Set *byte = start_set(run, 1);
        for (int member = 0; member < values->count; member++)
            add_member(
                run, byte,
                &(Value){{byte_of(values->member[member].lane[i / per_lane], i % per_lane)}});
        place.object->byte[place.offset + i] = byte;
    }
}

void write_range(Run *run, const Instruction *in, const Set *const *operand)
{
    uint64_t size = well_defined(run, operand[2]).bits;
    if (!size)
        return;
    Place to = accessed(run, operand[0], size, 1, true);
    Place from = in->operation == MEMSET ? to : accessed(run, operand[1], size, 1, false);
    abandon_if(run, in->operation == MEMSET && operand[1]->count > 1);
    undefined_if(run, in->operation == MEMCPY && to.object == from.object &&
                          to.offset != from.offset && to.offset < from.offset + size &&
                          from.offset < to.offset + size);
    const Set *bytes[OBJECT_SIZE];
    for (uint64_t i = 0; i < size; i++)
        bytes[i] =
            in->operation == MEMSET ? operand[1] : byte_at(run, from.object, from.offset + i);
    for (uint64_t i = 0; i < size; i++)
        to.object->byte[to.offset + i] = bytes[i] ? bytes[i] : undef_byte();
}
