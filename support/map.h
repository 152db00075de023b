/* Hash maps from strings to pointers, in an arena. */
#ifndef MINICU_SUPPORT_MAP_H
#define MINICU_SUPPORT_MAP_H

#include "support/arena.h"

typedef struct MapEntry {
    const char *key; // NULL in a free slot
    uint32_t length, hash;
    void *value;
} MapEntry;

/* A zeroed Map is empty. To visit it, go through `entries` and skip the free slots. */
typedef struct Map {
    MapEntry *entries;
    size_t count, capacity;
} Map;

/* NULL if `key` is absent. */
void *map_get(const Map *map, const char *key);
void *map_get_bytes(const Map *map, const char *key, size_t length);

/* Adds or replaces. The key is not copied, and must live as long as the map. To remove a key, put NULL. */
void map_put(Arena *arena, Map *map, const char *key, void *value);
void map_put_bytes(Arena *arena, Map *map, const char *key, size_t length, void *value);

/* The one NUL-terminated copy of `text` that `names` keeps, so that equal names are equal pointers. */
const char *map_intern(Arena *arena, Map *names, const char *text, size_t length);

#endif
