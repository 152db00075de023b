/* Arenas, also called regions: many allocations that are all released together.
 *
 * A compiler makes thousands of small nodes that point at one another, and needs nearly all of them until it is done.
 * So nothing is freed alone, nothing has an owner to keep track of, and an error path has nothing to clean up.
 * To allocate is to move a pointer forward through a large chunk of memory (bump allocation):
 *
 *     chunks -> [ node | name | node |      free      ] -> [ an older chunk, full ]
 *                                    ^ next
 *                                    <----- left ----->
 */
#ifndef MINICU_SUPPORT_ARENA_H
#define MINICU_SUPPORT_ARENA_H

#include "support/base.h"

#include <stdarg.h>

typedef struct ArenaChunk ArenaChunk;

/* A zeroed Arena is empty and ready. One thread uses it at a time. */
typedef struct Arena {
    ArenaChunk *chunks; // a list, the newest first
    char *next;         // where the next allocation starts
    size_t left;        // free bytes from there on
    size_t total;       // bytes taken from the system, for callers that enforce a limit
} Arena;

/* Zeroed memory, aligned for any type. Never NULL: it aborts if the system has no memory left, so a size that
 * comes from the user must be held against a limit first. */
void *arena_alloc(Arena *arena, size_t size);

/* The same for `count` elements of `size` bytes each, with the product checked for overflow. */
void *arena_alloc_array(Arena *arena, size_t count, size_t size);

/* Gives `bytes` the arena's lifetime, as for a value that was built on the stack. */
void *arena_copy(Arena *arena, const void *bytes, size_t size);

/* NUL-terminated strings, as strdup, strndup and asprintf make them. */
char *arena_strdup(Arena *arena, const char *text);
char *arena_strndup(Arena *arena, const char *text, size_t length);
char *arena_printf(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
char *arena_vprintf(Arena *arena, const char *format, va_list args) PRINTF_LIKE(2, 0);

/* Frees everything, and leaves the arena empty and ready. */
void arena_release(Arena *arena);

#endif
