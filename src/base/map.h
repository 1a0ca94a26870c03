/* A hash table from 64-bit keys to 64-bit values, in an arena. Zero stands for "no value". */
#ifndef SELCHECK_BASE_MAP_H
#define SELCHECK_BASE_MAP_H

#include "base/arena.h"

#include <stdint.h>

/* (Map){.arena = arena} is empty. */
typedef struct Map {
    Arena *arena;
    struct MapSlot *slots;
    uint32_t count, capacity;
} Map;

uint64_t map_get(const Map *map, uint64_t key);
void map_put(Map *map, uint64_t key, uint64_t value);

static inline void *map_get_pointer(const Map *map, const void *key)
{
    return (void *)(uintptr_t)map_get(map, (uintptr_t)key);
}

static inline void map_put_pointer(Map *map, const void *key, const void *value)
{
    map_put(map, (uintptr_t)key, (uintptr_t)value);
}

/* The same from strings to pointers. Keys are not copied. NULL stands for "no value". */
typedef struct NameMap {
    Map entries;
} NameMap;

static inline NameMap name_map(Arena *arena)
{
    return (NameMap){{.arena = arena}};
}

void *name_get(const NameMap *map, const char *name);
void *name_get_sized(const NameMap *map, const char *name, size_t size);
void name_put(NameMap *map, const char *name, const void *value);

/* Hashes are the same in every run and on every machine. */
static inline uint64_t hash_mix(uint64_t seed, uint64_t value)
{
    uint64_t h = (seed * 0x9e3779b97f4a7c15ULL) + value + 0x632be59bd9b4e019ULL;
    h = (h ^ (h >> 30)) * 0xbf58476d1ce4e5b9ULL;
    h = (h ^ (h >> 27)) * 0x94d049bb133111ebULL;
    return h ^ (h >> 31);
}

uint64_t hash_bytes(const void *data, size_t size);

#endif
