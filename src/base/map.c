#include "base/map.h"

#include <stdbool.h>
#include <string.h>

#define GOLDEN_RATIO 0x9e3779b97f4a7c15ULL

typedef struct MapSlot {
    uint64_t key, value;
    bool used;
} MapSlot;

static MapSlot *slot_of(const Map *map, uint64_t key)
{
    uint32_t mask = map->capacity - 1;
    uint32_t at = (uint32_t)(((key ^ key >> 32) * GOLDEN_RATIO) >> 32) & mask;
    while (map->slots[at].used && map->slots[at].key != key)
        at = (at + 1) & mask;
    return &map->slots[at];
}

uint64_t map_get(const Map *map, uint64_t key)
{
    return map->capacity ? slot_of(map, key)->value : 0;
}

static void grow(Map *map)
{
    Map old = *map;
    map->capacity = old.capacity ? 4 * old.capacity : 32;
    map->slots = NEW_ARRAY(map->arena, MapSlot, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].used)
            *slot_of(map, old.slots[i].key) = old.slots[i];
}

void map_put(Map *map, uint64_t key, uint64_t value)
{
    if (3 * (uint64_t)map->count >= 2 * (uint64_t)map->capacity)
        grow(map);
    MapSlot *slot = slot_of(map, key);
    map->count += !slot->used;
    *slot = (MapSlot){key, value, true};
}

typedef struct NameEntry {
    const char *name;
    size_t size;
    const void *value;
} NameEntry;

/* A word at a time, as mangled names are long. */
static uint64_t hash_name(const char *name, size_t size)
{
    uint64_t hash = size, word;
    size_t at = 0;
    for (; at + sizeof word <= size; at += sizeof word) {
        memcpy(&word, name + at, sizeof word);
        hash = (hash ^ hash >> 32 ^ word) * GOLDEN_RATIO;
    }
    for (word = 0; at < size; at++)
        word = word << 8 | (unsigned char)name[at];
    return (hash ^ hash >> 32 ^ word) * GOLDEN_RATIO;
}

/* Names of one hash have consecutive keys. `key` is left at this name's, or at a free one. */
static NameEntry *find_entry(const NameMap *map, const char *name, size_t size, uint64_t *key)
{
    for (*key = hash_name(name, size);; ++*key) {
        NameEntry *entry = (NameEntry *)(uintptr_t)map_get(&map->entries, *key);
        if (!entry || (entry->size == size && memcmp(entry->name, name, size) == 0))
            return entry;
    }
}

void *name_get_sized(const NameMap *map, const char *name, size_t size)
{
    uint64_t key;
    const NameEntry *entry = find_entry(map, name, size, &key);
    return entry ? (void *)entry->value : NULL;
}

void *name_get(const NameMap *map, const char *name)
{
    return name_get_sized(map, name, strlen(name));
}

void name_put(NameMap *map, const char *name, const void *value)
{
    uint64_t key;
    size_t size = strlen(name);
    NameEntry *entry = find_entry(map, name, size, &key);
    if (!entry) {
        entry = NEW(map->entries.arena, NameEntry);
        map_put(&map->entries, key, (uintptr_t)entry);
    }
    *entry = (NameEntry){name, size, value};
}

uint64_t hash_bytes(const void *data, size_t size)
{
    const unsigned char *bytes = data;
    uint64_t h = 0xcbf29ce484222325ULL;
    for (size_t i = 0; i < size; i++)
        h = (h ^ bytes[i]) * 0x100000001b3ULL;
    return hash_mix(h, size);
}
