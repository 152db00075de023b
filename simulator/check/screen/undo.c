/* A copy of each chunk of a buffer, made just before the launch first changes it. Two workers may store into one chunk,
 * so the second waits until the first has its copy. */
#include "simulator/check/screen/sieve.h"

#include <sched.h>
#include <string.h>

enum { CHUNK_SIZE = 4096 }; // a whole number of lines, whatever their cells

/* What `saved` points to while a worker makes the copy; and in the place of one, since most results start as zeros. */
static const unsigned char UNDER_WAY[1];
static const unsigned char ZEROS[CHUNK_SIZE];

void undo_start(Arena *arena, Buffer *buffer) {
    uint64_t chunk_count = (buffer->start + buffer->allocation->size) / CHUNK_SIZE + 1;
    buffer->saved = arena_alloc_array(arena, chunk_count, sizeof *buffer->saved);
}

/* Where the chunk's first byte is among the buffer's own, and in the copy. */
static uint64_t start_of(const Buffer *buffer, uint64_t chunk) {
    return chunk == 0 ? 0 : chunk * CHUNK_SIZE - buffer->start;
}

static const unsigned char *copy_chunk(Arena *arena, const Buffer *buffer, uint64_t chunk) {
    const Allocation *allocation = buffer->allocation;
    uint64_t start = start_of(buffer, chunk);
    uint64_t end = start_of(buffer, chunk + 1);
    if (end > allocation->size)
        end = allocation->size;
    if (memcmp(allocation->host + start, ZEROS, end - start) == 0)
        return ZEROS;
    return arena_copy(arena, allocation->host + start, end - start);
}

void undo_save(Arena *arena, Buffer *buffer, uint64_t offset) {
    const unsigned char *_Atomic *saved = &buffer->saved[offset / CHUNK_SIZE];
    const unsigned char *none = NULL;
    if (!atomic_load(saved) && atomic_compare_exchange_strong(saved, &none, UNDER_WAY))
        atomic_store(saved, copy_chunk(arena, buffer, offset / CHUNK_SIZE));
    while (atomic_load(saved) == UNDER_WAY)
        sched_yield();
}

void undo_restore(const Buffer *buffer, uint64_t start, uint64_t end) {
    uint64_t chunk = start / CHUNK_SIZE;
    uint64_t offset = start - buffer->start;
    const unsigned char *copy = atomic_load(&buffer->saved[chunk]);
    memcpy(buffer->allocation->host + offset, copy + (offset - start_of(buffer, chunk)), end - start);
}
