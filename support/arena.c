/* Arenas, as a list of chunks that are handed out from front to back. */
#include "support/arena.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SMALLEST_CHUNK = 16 * 1024, LARGEST_CHUNK = 1024 * 1024 };

/* The link is apart from the bytes, so that an arena's first object is at the very start of a block. Such an object
 * often holds the arena itself, and valgrind calls a block lost if all pointers to it lead into its middle. */
struct ArenaChunk {
    ArenaChunk *older;
    char *bytes;
};

static char *add_chunk(Arena *arena, size_t size) {
    ArenaChunk *chunk = malloc(sizeof *chunk);
    char *bytes = size < SIZE_MAX / 2 ? calloc(1, size) : NULL;
    if (!chunk || !bytes)
        abort();
    *chunk = (ArenaChunk){arena->chunks, bytes};
    arena->chunks = chunk;
    arena->total += size;
    return chunk->bytes;
}

void *arena_alloc(Arena *arena, size_t size) {
    if (size > SMALLEST_CHUNK / 2)
        return add_chunk(arena, size); // a chunk of its own, so that the current one is not wasted
    size = align_up(size ? size : 1, alignof(max_align_t));
    if (size > arena->left) {
        size_t grown = arena->total < LARGEST_CHUNK ? arena->total : LARGEST_CHUNK;
        arena->left = grown > SMALLEST_CHUNK ? grown : SMALLEST_CHUNK;
        arena->next = add_chunk(arena, arena->left);
    }
    char *result = arena->next;
    arena->next += size;
    arena->left -= size;
    return result;
}

void *arena_alloc_array(Arena *arena, size_t count, size_t size) {
    size_t total;
    if (__builtin_mul_overflow(count, size, &total))
        abort();
    return arena_alloc(arena, total);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = arena_alloc(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_strdup(Arena *arena, const char *text) {
    return arena_strndup(arena, text, strlen(text));
}

char *arena_strndup(Arena *arena, const char *text, size_t length) {
    char *copy = arena_alloc(arena, length + 1);
    return length ? memcpy(copy, text, length) : copy;
}

char *arena_printf(Arena *arena, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *text = arena_vprintf(arena, format, args);
    va_end(args);
    return text;
}

char *arena_vprintf(Arena *arena, const char *format, va_list args) {
    va_list measured;
    va_copy(measured, args);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    size_t size = length < 0 ? 1 : (size_t)length + 1;
    char *text = arena_alloc(arena, size);
    vsnprintf(text, size, format, args);
    return text;
}

void arena_release(Arena *arena) {
    for (ArenaChunk *chunk = arena->chunks, *older; chunk; chunk = older) {
        older = chunk->older;
        free(chunk->bytes);
        free(chunk);
    }
    *arena = (Arena){0};
}
