#include "interp/memory/accesses.h"
#include "interp/memory/bytes.h"

#include <stdlib.h>

/* Shorter ranges are written byte by byte, which keeps the stack of layers low. */
enum { LONG_RANGE = 256 };

typedef enum LayerKind {
    LAYER_WORLD,
    LAYER_CONSTANT,
    LAYER_UNINITIALIZED,
    LAYER_BYTES,
    LAYER_FILL,
    LAYER_COPY,
} LayerKind;

struct Layer {
    LayerKind kind;
    const Layer *below;
    bool sealed; /* a snapshot or a copy refers to it */
    uint64_t start, size;

    uint32_t object, epoch;   /* LAYER_WORLD */
    const Value *initializer; /* LAYER_CONSTANT */
    Map bytes;                /* LAYER_BYTES: from an address to a Byte */
    Addresses addresses;
    ConcreteByte fill;
    const Layer *from; /* LAYER_COPY */
    uint64_t from_start;
};

static Layer *new_layer(Machine *m, Layer layer)
{
    m->fuel -= 4;
    return arena_copy(m->arena, &layer, sizeof layer);
}

/* Even an object that this function may not write: the callee may own it. */
static bool callee_can_write(const Object *object)
{
    return !(object->use.global && object->use.global->is_constant);
}

static Layer *initial_contents(Machine *m, const Object *object, uint32_t epoch)
{
    const Global *global = object->use.global;
    if (global && global->initializer)
        return new_layer(m, (Layer){LAYER_CONSTANT, .start = object->use.facts.start,
                                    .initializer = global->initializer});
    return new_layer(m, (Layer){LAYER_WORLD, .object = object->use.number,
                                .epoch = callee_can_write(object) ? epoch : 0});
}

static void index_globals(Machine *m, const Function *function)
{
    for (uint32_t i = 0; function && i < function->global_count; i++) {
        uint64_t key = m->world->global_object(m->world->self, function->globals[i]) + 1ULL;
        if (!map_get(&m->globals, key))
            map_put(&m->globals, key, (uintptr_t)function->globals[i]);
    }
}

static const Global *global_numbered(Machine *m, uint32_t number)
{
    if (!m->globals.arena) {
        m->globals.arena = m->arena;
        index_globals(m, m->function);
        index_globals(m, m->request->other);
    }
    return (const Global *)map_get(&m->globals, number + 1ULL);
}

Object *find_object(Machine *m, uint32_t number)
{
    Object *object = (Object *)map_get(&m->object_index, number + 1);
    if (object)
        return object;
    object = NEW(m->arena, Object);
    object->rank = m->objects.count;
    object->use.number = number;
    object->use.facts = m->world->object(m->world->self, number);
    object->use.global = global_numbered(m, number);
    object->never_freed = object->use.global || object_is_local(object);
    object->contents = initial_contents(m, object, is_private(number) ? 0 : m->other_epoch);
    VEC_PUSH(m->arena, m->objects, object);
    if (callee_can_write(object))
        VEC_PUSH(m->arena, m->variables, object);
    map_put(&m->object_index, number + 1, (uintptr_t)object);
    return object;
}

Object *create_local(Machine *m, const Value *value, uint64_t size)
{
    Object *object = find_object(m, m->world->local_object(m->world->self, m->function, value));
    /* The world has one object for each alloca, however often that is executed. */
    m->run->approximate |= object->use.local != NULL;
    object->use.local = value;
    object->use.facts.end = object->use.facts.start + size;
    object->use.facts.writable = true;
    make_uninitialized(m, object);
    return object;
}

Cell global_address(Machine *m, const Global *global, uint32_t width)
{
    const Object *object = find_object(m, m->world->global_object(m->world->self, global));
    Cell pointer = cell_from_u64(m->arena, width, object->use.facts.start);
    pointer.object = global->may_be_null && !pointer.word ? NO_OBJECT : object->use.number;
    return pointer;
}

bool null_is_allowed(const Machine *m)
{
    const Value *instruction = m->instruction;
    bool other_space = type_scalar(instruction->type)->address_space;
    for (uint32_t i = 0; i < instruction->operand_count; i++)
        other_space |= type_scalar(instruction->operands[i]->type)->address_space != 0;
    return other_space || m->function->null_pointer_is_valid;
}

Cell with_owner(Machine *m, Cell pointer, uint64_t address)
{
    const World *world = m->world;
    if (!is_wild(pointer.object))
        return pointer;
    pointer.object = ANY_OBJECT;
    if (!world->owner)
        return pointer;
    pointer.object = world->owner(world->self, address);
    const Object *known = (const Object *)map_get(&m->object_index, pointer.object + 1);
    if (!is_private(pointer.object) || !known || !known->escaped)
        pointer.object = world->stand_in(world->self, pointer.object);
    return pointer;
}

bool in_bounds(Machine *m, const Cell *pointer, uint64_t size)
{
    m->run->approximate |= is_wild(pointer->object) && !m->world->has_own_doubts;
    uint32_t number = with_owner(m, *pointer, pointer->word).object;
    ObjectUse *use = &find_object(m, number)->use;
    const ObjectFacts *facts = &use->facts;
    uint64_t mask = low_mask(pointer->width), address = pointer->word;
    uint64_t start = facts->start & mask, end = facts->end & mask;
    if ((number == NO_OBJECT || !start) && !null_is_allowed(m))
        return !address && !size;
    use->bounds_mattered = true;
    return end - start <= mask / 2 && address >= start && address <= end && size <= end - address;
}

bool object_is_freed(const Machine *m, const Object *object)
{
    uint32_t freed_after = object->use.facts.freed_after;
    return object->use.facts.is_freed_on_entry ||
           (!object->never_freed && freed_after && m->frees >= freed_after);
}

void mark_escaped(Machine *m, const Cell *pointer, uint8_t components)
{
    if (pointer->poison || !is_private(pointer->object) || !(components & CAPTURE_PROVENANCE))
        return;
    Object *object = find_object(m, pointer->object);
    object->escaped = true;
    if (m->world->has_own_doubts)
        return;
    m->run->approximate = true;
    object->escaped_to_write |= (components & CAPTURE_WRITE_PROVENANCE) != 0;
}

void trace_capture(Machine *m, const Cell *pointer, uint8_t components)
{
    enum { MOST_CAPTURES = 1024 };
    if (m->request->checks_promises && !pointer->poison && m->run->captures.count < MOST_CAPTURES)
        VEC_PUSH(m->arena, m->run->captures,
                 (TracedCapture){m->instruction, pointer->object, pointer->based_on, components});
}

/* memory(...) says nothing of allocas, nor of reading what may be a constant. */
static int denied_by_location(Machine *m, const Cell *pointer, int access)
{
    const uint8_t *denied = m->function->effects.denied;
    const Object *object = find_object(m, pointer->object);
    bool is_copy = object->use.local && object->use.local->kind == VALUE_PARAMETER;
    if ((object_is_local(object) && !is_copy) ||
        (access != ACCESS_WRITE && !object->use.facts.writable))
        return 0;
    if (pointer->based_on)
        return denied[LOCATION_ARGUMENTS];
    m->run->approximate |= m->has_leaked && denied[LOCATION_ARGUMENTS] != denied[LOCATION_OTHER];
    bool is_errno = pointer->object == m->world->errno_object;
    return denied[LOCATION_OTHER] & (is_errno ? denied[LOCATION_ERRNO] : ACCESS_ALL);
}

static int denied_by_parameter(const Machine *m, const Cell *pointer)
{
    return pointer->based_on
               ? attributes_or_none(m->function->parameters[pointer->based_on - 1]->attributes)
                     ->denied_access
               : 0;
}

int denied_through(Machine *m, const Cell *pointer, int access)
{
    return denied_by_parameter(m, pointer) | denied_by_location(m, pointer, access);
}

/* Reading where only writing is allowed is defined: see is_read_too_early. */
static const char *forbidden_by_attributes(Machine *m, const Cell *pointer, const Object *object,
                                           int access)
{
    int needed = access == ACCESS_WRITE ? ACCESS_WRITE : ACCESS_ALL;
    if ((denied_by_parameter(m, pointer) & needed) == needed)
        return "the parameter's attributes rule out this access";
    if ((denied_by_location(m, pointer, access) & needed) == needed)
        return "the function's memory attribute rules out this access";
    if (spares_allocas(m->instruction) && object_is_local(object))
        return "tail, but it touches an alloca";
    return NULL;
}

static const char *forbidden(Machine *m, const Cell *pointer, const Object *object, uint64_t size,
                             uint64_t align, int access)
{
    if (pointer->object == NO_OBJECT && !null_is_allowed(m))
        return pointer->word ? "the pointer has no object" : "the pointer is null";
    if (!in_bounds(m, pointer, size))
        return "the access is outside its object";
    if (object_is_freed(m, object))
        return "the object has been freed";
    if (align && pointer->word % align)
        return "the access is misaligned";
    if (access == ACCESS_WRITE && object->out_of_lifetime)
        return "the object's lifetime has not started, or has ended";
    if (access == ACCESS_WRITE && !(object->use.facts.writable && callee_can_write(object)))
        return "the object is not writable";
    return forbidden_by_attributes(m, pointer, object, access);
}

Object *check_access(Machine *m, const Cell *pointer, uint64_t size, uint64_t align, int access)
{
    if (pointer->poison)
        ub(m, "the address is poison", pointer->poison);
    if (stopped(m))
        return NULL;
    m->run->approximate |= is_wild(pointer->object) && !m->world->has_own_doubts;
    Cell owned = with_owner(m, *pointer, pointer->word);
    pointer = &owned;
    Object *object = find_object(m, pointer->object);
    object->use.written |= access == ACCESS_WRITE;
    object->use.found_freed |= object_is_freed(m, object);
    const char *why = forbidden(m, pointer, object, size, align, access);
    if (!why)
        why = log_access(m, pointer, size, access == ACCESS_WRITE);
    if (why)
        ub(m, why, NULL);
    return why ? NULL : object;
}

static ConcreteByte world_byte(Machine *m, const Layer *layer, uint64_t address)
{
    enum { MOST_READINGS = 256 };
    Datum datum = m->world->byte(m->world->self, layer->epoch, layer->object, address);
    Cell cell = cell_from_datum(m->arena, &datum, 8, NULL);
    if (m->request->record_to && !stopped(m) && m->run->readings.count < MOST_READINGS)
        VEC_PUSH(m->arena, m->run->readings,
                 (TracedRead){layer->object, layer->epoch, address, cell});
    return byte_of_cell(&cell);
}

ConcreteByte read_byte(Machine *m, const Layer *contents, uint64_t address)
{
    for (const Layer *layer = contents;; m->fuel--) {
        const ConcreteByte *written = (ConcreteByte *)map_get(&layer->bytes, address);
        bool covers = address - layer->start < layer->size;
        if (layer->kind == LAYER_WORLD)
            return world_byte(m, layer, address);
        if (layer->kind == LAYER_CONSTANT)
            return constant_byte(m, layer->initializer, address - layer->start);
        if (layer->kind == LAYER_UNINITIALIZED)
            return (ConcreteByte){.undef = true};
        if (written)
            return *written;
        if (layer->kind == LAYER_FILL && covers)
            return layer->fill;
        if (covers)
            address += layer->from_start - layer->start;
        layer = covers ? layer->from : layer->below;
    }
}

ConcreteByte entry_byte(Machine *m, const Object *object, uint64_t address)
{
    return read_byte(m, initial_contents(m, object, 0), address);
}

static void push_layer(Machine *m, Object *object, Layer layer)
{
    layer.below = object->contents;
    object->contents = new_layer(m, layer);
    m->changes++;
}

void write_byte(Machine *m, Object *object, uint64_t address, const ConcreteByte *byte)
{
    if (object->contents->kind != LAYER_BYTES || object->contents->sealed)
        push_layer(m, object, (Layer){LAYER_BYTES, .bytes = {.arena = m->arena}});
    Layer *layer = object->contents;
    ConcreteByte *slot = (ConcreteByte *)map_get(&layer->bytes, address);
    m->changes += !slot || !byte_equal(slot, byte);
    if (!slot) {
        slot = NEW(m->arena, ConcreteByte);
        map_put(&layer->bytes, address, (uintptr_t)slot);
        VEC_PUSH(m->arena, layer->addresses, address);
        m->fuel -= 2;
    }
    *slot = *byte;
}

void fill_bytes(Machine *m, Object *object, uint64_t address, uint64_t size,
                const ConcreteByte *byte)
{
    if (size >= LONG_RANGE)
        push_layer(m, object, (Layer){LAYER_FILL, .start = address, .size = size, .fill = *byte});
    for (uint64_t i = 0; size < LONG_RANGE && i < size; i++)
        write_byte(m, object, address + i, byte);
}

void copy_bytes(Machine *m, Object *to, uint64_t to_address, Object *from, uint64_t from_address,
                uint64_t size)
{
    if (size >= LONG_RANGE) {
        from->contents->sealed = true;
        push_layer(m, to,
                   (Layer){LAYER_COPY, .start = to_address, .size = size, .from = from->contents,
                           .from_start = from_address});
        return;
    }
    ConcreteByte bytes[LONG_RANGE];
    for (uint64_t i = 0; i < size; i++)
        bytes[i] = read_byte(m, from->contents, from_address + i);
    for (uint64_t i = 0; i < size; i++)
        write_byte(m, to, to_address + i, &bytes[i]);
}

void make_uninitialized(Machine *m, Object *object)
{
    const ObjectFacts *facts = &object->use.facts;
    object->contents = new_layer(
        m, (Layer){LAYER_UNINITIALIZED, .start = facts->start, .size = facts->end - facts->start});
    m->changes++;
}

void let_callee_write(Machine *m, Object *object)
{
    Layer *written = initial_contents(m, object, m->epoch);
    written->below = object->contents;
    object->contents = written;
}

void add_to_snapshot(Machine *m, Snapshot *snapshot, Object *object)
{
    object->contents->sealed = true;
    VEC_PUSH(m->arena, snapshot->views, (View){object->use.number, object->rank, object->contents});
    m->fuel -= 2;
}

static int by_rank(const void *a, const void *b)
{
    uint32_t x = ((const View *)a)->rank, y = ((const View *)b)->rank;
    return (x > y) - (x < y);
}

const View *view_of(const Machine *m, const Snapshot *snapshot, uint32_t object)
{
    const Object *known = (const Object *)map_get(&m->object_index, object + 1);
    return known && snapshot->views.count
               ? bsearch(&(View){.rank = known->rank}, snapshot->views.items, snapshot->views.count,
                         sizeof(View), by_rank)
               : NULL;
}

const Layer *snapshot_contents(Machine *m, const Snapshot *snapshot, uint32_t object)
{
    const View *view = view_of(m, snapshot, object);
    if (view)
        return view->contents;
    return is_private(object) ? NULL : initial_contents(m, find_object(m, object), snapshot->epoch);
}

void written_addresses(Arena *arena, const Layer *contents, const Layer *other,
                       Addresses *addresses)
{
    while (other->below && other->kind != LAYER_WORLD)
        other = other->below;
    for (const Layer *layer = contents; layer; layer = layer->below) {
        if ((layer->kind == LAYER_WORLD && layer->epoch <= other->epoch) ||
            (layer->kind == LAYER_UNINITIALIZED && other->kind == LAYER_UNINITIALIZED))
            return;
        for (uint32_t i = 0; i < layer->addresses.count; i++)
            VEC_PUSH(arena, *addresses, layer->addresses.items[i]);
        for (uint64_t i = 0; i < layer->size && i < LONG_RANGE; i++) {
            VEC_PUSH(arena, *addresses, layer->start + i);
            VEC_PUSH(arena, *addresses, layer->start + layer->size - 1 - i);
        }
    }
}
