/* The blocks of a device's heap.
 *
 * A kernel with a race may use a block while another worker frees it. That must not harm the host, so a block keeps its
 * bytes as long as the heap lives, and is used again only for a size of the same class. */
#include "simulator/cpu/heap/heap.h"

#include "support/map.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define SLOT_SIZE (UINT64_C(1) << 32)
#define SLOT_MARGIN (UINT64_C(1) << 28) /* before the block, so that an underrun is still put down to it */
#define LARGEST_BLOCK (UINT64_C(1) << 31)

enum {
    GRAIN = 16, /* what malloc aligns to, and so the least that a block takes of the limit */
    SIZE_CLASSES = 32,
    BLOCKS_IN_CHUNK = 1 << 12,
    MOST_CHUNKS = 1 << 13,
    /* Of each class, so many freed blocks wait before the oldest is used again; or fewer, if they have so many bytes.
     */
    WAITING_BLOCKS = 1 << 14,
    WAITING_BYTES = 1 << 24,
};

typedef struct Block Block;
struct Block {
    Allocation allocation; /* first, so that the one converts to the other */
    CpuRegion region;
    Block *freed_after;
};

/* The freed blocks whose bytes are one power of two, oldest first. */
typedef struct SizeClass {
    Block *oldest, *newest;
    uint64_t count;
} SizeClass;

struct CpuHeap {
    CpuDevice *device;
    pthread_mutex_t lock; /* for all that follows, but reading `chunks` up to `block_count` */
    Arena arena;
    Map files; /* the paths in the blocks' labels, which outlive their modules */
    uint64_t room;
    uint64_t host_bytes;
    SizeClass classes[SIZE_CLASSES];
    _Atomic uint32_t block_count;
    Block *chunks[MOST_CHUNKS]; /* in two levels, so that a block never moves */
};

CpuHeap *cpu_heap_create(CpuDevice *device, uint64_t limit) {
    CpuHeap *heap = calloc(1, sizeof *heap);
    if (!heap)
        return NULL;
    heap->device = device;
    heap->room = limit;
    pthread_mutex_init(&heap->lock, NULL);
    return heap;
}

static Block *block_in_slot(const CpuHeap *heap, uint64_t slot) {
    return &heap->chunks[slot / BLOCKS_IN_CHUNK][slot % BLOCKS_IN_CHUNK];
}

void cpu_heap_destroy(CpuHeap *heap) {
    if (!heap)
        return;
    for (uint32_t slot = 0; slot < heap->block_count; slot++) {
        Allocation *allocation = &block_in_slot(heap, slot)->allocation;
        if (!allocation->is_freed)
            CPU_NOTIFY(&heap->device->machine->observers, release, allocation);
        free(allocation->host);
    }
    arena_release(&heap->arena);
    pthread_mutex_destroy(&heap->lock);
    free(heap);
}

Allocation *cpu_heap_block_near(const CpuHeap *heap, uint64_t address) {
    uint64_t slot = (address - CPU_HEAP_START) / SLOT_SIZE;
    if (!heap || slot >= atomic_load_explicit(&heap->block_count, memory_order_acquire))
        return NULL;
    return &block_in_slot(heap, slot)->allocation;
}

static MinicuPlace keep_place(CpuHeap *heap, MinicuPlace place) {
    if (place.file)
        place.file = map_intern(&heap->arena, &heap->files, place.file, strlen(place.file));
    return place;
}

/* ---- Sizes ---- */

static uint64_t charge_for(uint64_t size) {
    return align_up(size ? size : 1, GRAIN);
}

/* Blocks of class n have 2^n bytes. */
static unsigned class_of(uint64_t size) {
    return 64 - (unsigned)__builtin_clzll(charge_for(size) - 1);
}

/* ---- Allocating ---- */

static Block *take_oldest(SizeClass *freed) {
    Block *block = freed->oldest;
    if (block) {
        freed->oldest = block->freed_after;
        freed->count--;
    }
    return block;
}

/* NULL if max-memory or the host allows no more. */
static Block *make_block(CpuHeap *heap, uint64_t capacity) {
    MinicuDevice *device = &heap->device->base;
    uint32_t slot = heap->block_count;
    uint64_t host_bytes = heap->host_bytes + sizeof(Block) + capacity;
    if (slot == MOST_CHUNKS * BLOCKS_IN_CHUNK || host_bytes > context_memory_left(device->context))
        return NULL;
    unsigned char *host = aligned_alloc(GRAIN, capacity);
    if (!host)
        return NULL;
    heap->host_bytes = host_bytes;

    if (slot % BLOCKS_IN_CHUNK == 0)
        heap->chunks[slot / BLOCKS_IN_CHUNK] = arena_alloc_array(&heap->arena, BLOCKS_IN_CHUNK, sizeof(Block));
    Block *block = block_in_slot(heap, slot);
    uint64_t address = CPU_HEAP_START + slot * SLOT_SIZE + SLOT_MARGIN;
    block->region = (CpuRegion){.space = PTX_SPACE_GLOBAL, .start = address, .allocation = &block->allocation};
    block->allocation = (Allocation){
        .address = address,
        .host = host,
        .kind = MINICU_MEMORY_DEVICE,
        .device = device,
        .region = &block->region,
    };
    atomic_store_explicit(&heap->block_count, slot + 1, memory_order_release);
    return block;
}

static Block *find_block(CpuHeap *heap, uint64_t size) {
    SizeClass *freed = &heap->classes[class_of(size)];
    uint64_t capacity = UINT64_C(1) << class_of(size);
    bool has_waited = freed->count > WAITING_BLOCKS || (freed->count > 1 && freed->count * capacity > WAITING_BYTES);
    Block *block = has_waited ? NULL : make_block(heap, capacity);
    return block ? block : take_oldest(freed);
}

static CpuHeapOutcome allocate(CpuHeap *heap, uint64_t size, MinicuPlace place, uint64_t *address) {
    if (size > LARGEST_BLOCK || charge_for(size) > heap->room)
        return CPU_HEAP_FULL;
    Block *block = find_block(heap, size);
    if (!block)
        return CPU_HEAP_PAST_MAX_MEMORY;
    heap->room -= charge_for(size);

    Allocation *allocation = &block->allocation;
    memset(allocation->host, 0, size);
    block->region.size = size;
    allocation->size = size;
    allocation->is_freed = false;
    allocation->label = (MinicuLabel){.allocated_at = keep_place(heap, place)};
    CPU_NOTIFY(&heap->device->machine->observers, allocate, allocation);
    *address = allocation->address;
    return CPU_HEAP_ALLOCATED;
}

CpuHeapOutcome cpu_heap_allocate(CpuHeap *heap, uint64_t size, MinicuPlace place, uint64_t *address) {
    *address = 0;
    pthread_mutex_lock(&heap->lock);
    CpuHeapOutcome outcome = allocate(heap, size, place, address);
    pthread_mutex_unlock(&heap->lock);
    return outcome;
}

/* ---- Freeing ---- */

static void release(CpuHeap *heap, Block *block, MinicuPlace place) {
    Allocation *allocation = &block->allocation;
    CPU_NOTIFY(&heap->device->machine->observers, release, allocation);
    allocation->is_freed = true;
    allocation->label.freed_at = keep_place(heap, place);
    heap->room += charge_for(allocation->size);

    SizeClass *freed = &heap->classes[class_of(allocation->size)];
    block->freed_after = NULL;
    if (freed->oldest)
        freed->newest->freed_after = block;
    else
        freed->oldest = block;
    freed->newest = block;
    freed->count++;
}

bool cpu_heap_free(CpuHeap *heap, uint64_t address, MinicuPlace place) {
    Allocation *allocation = cpu_heap_block_near(heap, address);
    if (!allocation || allocation->address != address)
        return false;
    pthread_mutex_lock(&heap->lock);
    bool is_live = !allocation->is_freed;
    if (is_live)
        release(heap, (Block *)allocation, place);
    pthread_mutex_unlock(&heap->lock);
    return is_live;
}
