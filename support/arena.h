/* Arenas: many allocations that are all released together, so that error paths have nothing to free. */
#ifndef MINICU_SUPPORT_ARENA_H
#define MINICU_SUPPORT_ARENA_H

#include "support/base.h"

#include <stdarg.h>

typedef struct ArenaChunk ArenaChunk;

/* A zeroed Arena is empty and ready. One thread uses it at a time. */
typedef struct Arena {
    ArenaChunk *chunks;
    char *next; // the free part of the newest chunk
    size_t left;
    size_t total; // bytes taken from the system, for callers that enforce a limit
} Arena;

/* Zeroed memory, aligned for any type. Never NULL: it aborts if the system has no memory left, so a size that
 * comes from the user must be held against a limit first. */
void *arena_alloc(Arena *arena, size_t size);
void *arena_alloc_array(Arena *arena, size_t count, size_t size);
void *arena_copy(Arena *arena, const void *bytes, size_t size);

/* NUL-terminated strings. */
char *arena_strdup(Arena *arena, const char *text);
char *arena_strndup(Arena *arena, const char *text, size_t length);
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vprintf(Arena *arena, const char *format, va_list args) PRINTF_LIKE(2, 0);

/* Frees everything, and leaves the arena empty and ready. */
void arena_release(Arena *arena);

#endif
