/* A few small objects at fixed addresses, with a set of values in each byte. */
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
        run->object[run->objects].address = address_of(run->objects);
        run->object[run->objects].size = object_size(run->world, run->objects);
    }
    if (run->world->has_memory)
        overwrite_memory(run);
}

/* What is not written takes its contents from the seed and the number of calls so far. */
void overwrite_memory(Run *run)
{
    for (int object = 0; object < FIRST_LOCAL; object++)
        memset((void *)run->object[object].byte, 0, sizeof run->object[object].byte);
}

static const Set *outside_byte(Run *run, int object, int offset)
{
    const Set *written = run->object[object].byte[offset];
    if (written)
        return written;
    uint64_t contents = mix(mix(run->world->seed, run->calls), object),
             seed = mix(contents, offset);
    Lane byte = contents % 4 == 0 && offset ? (Lane){0} : sample_lane(byte_type, seed);
    return just(run, &(Value){{contents % 8 == 1 && mix(seed, 0) % 2 ? poison : byte}}, 1);
}

void observe_memory(Run *run)
{
    for (int object = 0; object < FIRST_LOCAL && run->world->has_memory; object++)
        for (int offset = 0; offset < (int)run->object[object].size; offset++)
            observe(run, 0, outside_byte(run, object, offset));
}

bool within_object(const Run *run, Lane pointer, uint64_t size)
{
    const Object *object = &run->object[pointer.object];
    return !pointer.poison && size <= object->size &&
           pointer.bits - object->address <= object->size - size;
}

/* It is no more aligned than it has to be, which is the choice that makes most undefined. */
Lane new_object(Run *run, const Instruction *in)
{
    int index = run->objects++, size = size_in_bytes(in->allocated);
    abandon_if(run, index == MAX_OBJECTS || size > OBJECT_SIZE || size & (size - 1));
    run->object[index] = (Object){.address = address_of(index) + in->number, .size = size};
    return (Lane){run->object[index].address, false, index};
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

/* The pointer's object and offset. Lanes that share a byte, and pointers, are not kept in memory.
 */
static Lane accessed(Run *run, const Instruction *in, Type type, const Set *address)
{
    Lane pointer = well_defined(run, address);
    undefined_if(run,
                 !within_object(run, pointer, size_in_bytes(type)) || pointer.bits % in->number);
    abandon_if(run, type.kind == POINTER || (type.lanes > 1 && type.width % 8));
    run->consulted |= pointer.object < FIRST_LOCAL;
    pointer.bits -= run->object[pointer.object].address;
    return pointer;
}

const Set *load(Run *run, const Instruction *in, const Set *address)
{
    Type type = in->type;
    Lane place = accessed(run, in, type, address);
    const Set *bytes[OBJECT_SIZE];
    int size = size_in_bytes(type), per_lane = size / type.lanes, fresh = 0;
    for (int i = 0; i < size; i++) {
        int offset = (int)place.bits + i;
        bytes[i] = place.object < FIRST_LOCAL ? outside_byte(run, (int)place.object, offset)
                                              : run->object[place.object].byte[offset];
        fresh += !bytes[i];
        abandon_if(run, size > 1 && bytes[i] && bytes[i]->count > 1);
    }
    if (fresh == size)
        return constant_set(run, &(Operand){.type = type, .undef_lanes = (1U << type.lanes) - 1});
    abandon_if(run, fresh);
    Set *set = start_set(run, type.lanes);
    for (int member = 0; member < bytes[0]->count; member++) {
        Value value = {0};
        for (int i = 0; i < size; i++) {
            Lane byte = bytes[i]->member[member].lane[0], *lane = &value.lane[i / per_lane];
            lane->bits |= byte.bits << 8 * (i % per_lane) & all_ones(type.width);
            if (byte.poison || lane->poison)
                *lane = poison;
        }
        add_member(run, set, &value);
    }
    return set;
}

void store(Run *run, const Instruction *in, const Set *values, const Set *address)
{
    Type type = in->operand[0].type;
    Lane place = accessed(run, in, type, address);
    int size = size_in_bytes(type), per_lane = size / type.lanes;
    abandon_if(run, size > 1 && values->count > 1);
    for (int i = 0; i < size; i++) {
        Set *byte = start_set(run, 1);
        for (int member = 0; member < values->count; member++) {
            Lane lane = values->member[member].lane[i / per_lane];
            lane.bits = lane.bits >> 8 * (i % per_lane) & 0xff;
            add_member(run, byte, &(Value){{lane}});
        }
        run->object[place.object].byte[place.bits + i] = byte;
    }
}
