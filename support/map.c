/* Hash maps, with open addressing and linear probing. */
#include "support/map.h"

#include <string.h>

static uint32_t hash_bytes(const char *key, size_t length) {
    uint32_t hash = 2166136261u; // FNV-1a
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)key[i]) * 16777619u;
    return hash ^ hash >> 15;
}

/* The slot that holds `key`, or the free one where it belongs. */
static MapEntry *find_slot(const Map *map, const char *key, size_t length, uint32_t hash) {
    for (size_t i = hash;; i++) {
        MapEntry *entry = &map->entries[i & (map->capacity - 1)];
        if (!entry->key || (entry->hash == hash && entry->length == length && memcmp(entry->key, key, length) == 0))
            return entry;
    }
}

static void grow(Arena *arena, Map *map) {
    Map old = *map;
    map->capacity = old.capacity ? 2 * old.capacity : 8;
    map->entries = arena_alloc_array(arena, map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++) {
        const MapEntry *entry = &old.entries[i];
        if (entry->key)
            *find_slot(map, entry->key, entry->length, entry->hash) = *entry;
    }
}

void *map_get(const Map *map, const char *key) {
    return map_get_bytes(map, key, strlen(key));
}

void *map_get_bytes(const Map *map, const char *key, size_t length) {
    return map->count ? find_slot(map, key, length, hash_bytes(key, length))->value : NULL;
}

void map_put(Arena *arena, Map *map, const char *key, void *value) {
    map_put_bytes(arena, map, key, strlen(key), value);
}

void map_put_bytes(Arena *arena, Map *map, const char *key, size_t length, void *value) {
    if (4 * (map->count + 1) > 3 * map->capacity)
        grow(arena, map);
    uint32_t hash = hash_bytes(key, length);
    MapEntry *entry = find_slot(map, key, length, hash);
    map->count += !entry->key;
    *entry = (MapEntry){.key = key, .length = (uint32_t)length, .hash = hash, .value = value};
}

const char *map_intern(Arena *arena, Map *names, const char *text, size_t length) {
    char *name = map_get_bytes(names, text, length);
    if (!name) {
        name = arena_strndup(arena, text, length);
        map_put_bytes(arena, names, name, length, name);
    }
    return name;
}
