/* Sets of values, and the values of a type that are tried. */
#include "floating.h"

#include <string.h>

enum { MAX_MEMBERS = 300, SLOTS = 1024, WIDE_TRIES = 4, SPACE = 1 << 24, RESERVE = 1 << 20 };

static _Alignas(Value) char space[SPACE];
static size_t used, work;

/* The members of the set that is being built, by hash. */
static struct {
    uint64_t set;
    int member;
} slots[SLOTS];
static uint64_t sets_started;

void forget_sets(void)
{
    used = sizeof(Set) + 256 * sizeof(Value);
}

/* It lies at the start of the space, and is never forgotten. */
const Set *undef_byte(void)
{
    Set *set = (Set *)space;
    for (set->lanes = 1; set->count < 256; set->count++)
        set->member[set->count].lane[0].bits = set->count;
    return set;
}

size_t work_done(void)
{
    return work;
}

void *allocate(size_t size)
{
    used += size;
    return space + used - size;
}

Set *start_set(Run *run, int lanes)
{
    abandon_if(run, used > SPACE - RESERVE);
    Set *set = allocate(sizeof(Set));
    *set = (Set){.lanes = lanes};
    sets_started++;
    return set;
}

static void append(Set *set, const Value *value)
{
    allocate(sizeof(Value));
    set->member[set->count++] = *value;
}

void add_member(Run *run, Set *set, const Value *value)
{
    work++;
    uint64_t hash = 0;
    for (int i = 0; i < set->lanes; i++)
        hash = hash * 37 + value->lane[i].bits + 17 * value->lane[i].poison;
    unsigned slot = hash * 0x9e3779b97f4a7c15U >> 54;
    for (; slots[slot].set == sets_started; slot = (slot + 1) % SLOTS)
        if (memcmp(&set->member[slots[slot].member], value, set->lanes * sizeof(Lane)) == 0)
            return;
    abandon_if(run, set->count == MAX_MEMBERS);
    slots[slot].set = sets_started;
    slots[slot].member = set->count;
    append(set, value);
}

const Set *just(Run *run, const Value *value, int lanes)
{
    work++;
    Set *set = start_set(run, lanes);
    append(set, value);
    return set;
}

const Set *constant_set(Run *run, const Operand *constant)
{
    Type type = constant->type;
    if (!constant->undef_lanes)
        return just(run, &constant->constant, type.lanes);
    unsigned options = values_tried(run, type), combinations = 1;
    for (int i = 0; i < __builtin_popcount(constant->undef_lanes); i++)
        combinations *= options;
    Set *set = start_set(run, type.lanes);
    for (unsigned combination = 0; combination < combinations; combination++) {
        Value value = constant->constant;
        unsigned rest = combination;
        for (int i = 0; i < type.lanes; i++)
            if (constant->undef_lanes >> i & 1) {
                value.lane[i] = value_tried(run, type, rest % options);
                rest /= options;
            }
        add_member(run, set, &value);
    }
    return set;
}

Lane well_defined(Run *run, const Set *set)
{
    undefined_if(run, set->count > 1);
    for (int i = 0; i < set->lanes; i++)
        undefined_if(run, set->member[0].lane[i].poison);
    return set->member[0].lane[0];
}

static uint64_t sample_integer(int width, uint64_t seed)
{
    uint64_t random = mix(seed, 1), near = mix(seed, 2) % 3 - 1;
    const uint64_t samples[] = {0,
                                near,
                                near,
                                (1ULL << (width - 1)) + near,
                                random % 9,
                                -(random % 9),
                                (1ULL << random % width) + near,
                                random % width,
                                random >> mix(seed, 3) % 64,
                                random};
    return (width <= NARROW ? random : samples[seed % COUNT(samples)]) & all_ones(width);
}

Lane sample_pointer(uint64_t seed)
{
    static const int objects[] = {NO_OBJECT,     GLOBAL_G,      CALLERS_FIRST,
                                  CALLERS_FIRST, CALLERS_FIRST, CALLERS_SECOND};
    static const int offsets[] = {0, 0, 0, 0, 0, 0, 1, 2, 4, 8, OBJECT_SIZE, -1};
    int object = objects[seed % COUNT(objects)], offset = offsets[mix(seed, 1) % COUNT(offsets)];
    return (Lane){address_of(object) + (object == NO_OBJECT ? 0 : offset), false, object};
}

Lane sample_lane(Type type, uint64_t seed)
{
    if (type.kind == POINTER)
        return sample_pointer(seed);
    return (Lane){.bits = (type.kind == FLOAT ? sample_float : sample_integer)(type.width, seed)};
}

unsigned values_tried(Run *run, Type type)
{
    run->notes.partial |= type.width > NARROW;
    return type.width > NARROW ? WIDE_TRIES : 1U << type.width;
}

Lane value_tried(const Run *run, Type type, unsigned index)
{
    if (type.width <= NARROW || type.kind == POINTER || index < 2)
        return (Lane){.bits = index};
    return sample_lane(type, mix(run->world->seed, index));
}
