/* Objects and their bytes.
 *
 * An object's contents are a stack of layers, and a byte is what the topmost layer that covers it
 * says. A snapshot is then one pointer, and filling or copying a huge range costs nothing. */
#ifndef SELCHECK_INTERP_MEMORY_MEMORY_H
#define SELCHECK_INTERP_MEMORY_MEMORY_H

#include "interp/state/machine.h"

typedef struct Layer Layer;
typedef VEC(uint64_t) Addresses;

Object *find_object(Machine *m, uint32_t number);
Object *create_local(Machine *m, const Value *value, uint64_t size);
Cell global_address(Machine *m, const Global *global, uint32_t width);

/* For the pointers of the instruction at hand. */
bool null_is_allowed(const Machine *m);
/* Does the pointer's object hold this many bytes from its address on? */
bool in_bounds(Machine *m, const Cell *pointer, uint64_t size);
bool object_is_freed(const Machine *m, const Object *object);
static inline bool object_is_local(const Object *object)
{
    return object->use.number >= FIRST_LOCAL;
}
/* A callee reaches such an object only through an argument, or once it has escaped. */
static inline bool is_private(uint32_t object)
{
    return object >= FIRST_NOALIAS && !is_wild(object);
}
static inline bool is_new_object(uint32_t object)
{
    return object >= FIRST_NEW && object < FIXED_OBJECT;
}
/* `components` are those of the provenance that others get. */
void mark_escaped(Machine *m, const Cell *pointer, uint8_t components);
/* The pointer with the object at `address`, if it was made from an integer. */
Cell with_owner(Machine *m, Cell pointer, uint64_t address);
/* The accesses that the function's attributes deny through the pointer. */
int denied_through(Machine *m, const Cell *pointer, int access);

/* The object, if the function may make this access. Else NULL, and the run has stopped. */
Object *check_access(Machine *m, const Cell *pointer, uint64_t size, uint64_t align, int access);

ConcreteByte read_byte(Machine *m, const Layer *contents, uint64_t address);
ConcreteByte entry_byte(Machine *m, const Object *object, uint64_t address);
void write_byte(Machine *m, Object *object, uint64_t address, const ConcreteByte *byte);
void fill_bytes(Machine *m, Object *object, uint64_t address, uint64_t size,
                const ConcreteByte *byte);
void copy_bytes(Machine *m, Object *to, uint64_t to_address, Object *from, uint64_t from_address,
                uint64_t size);
void make_uninitialized(Machine *m, Object *object);
/* Gives the object the bytes that the latest call leaves, if it is one that a callee can write. */
void let_callee_write(Machine *m, Object *object);

/* In the order of their ranks. */
void add_to_snapshot(Machine *m, Snapshot *snapshot, Object *object);
/* NULL if it has none. */
const View *view_of(const Machine *m, const Snapshot *snapshot, uint32_t object);
/* NULL for a private object that the snapshot does not show. */
const Layer *snapshot_contents(Machine *m, const Snapshot *snapshot, uint32_t object);
/* Adds the addresses that the run itself wrote, back to the last call that could write `other`
 * too; of a long range, only both ends. */
void written_addresses(Arena *arena, const Layer *contents, const Layer *other,
                       Addresses *addresses);

#endif
