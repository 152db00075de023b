/* Addresses and backing for the CPU device's allocations. */
#include "simulator/cpu/space.h"

#include "simulator/cpu/events.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define LARGEST_RESERVATION (UINT64_C(1) << 36) /* an eighth of a 39-bit address space */
#define SMALLEST_RESERVATION (UINT64_C(1) << 26)
#define CONSTANT_SHARE 32 /* so that addresses in the .const space fit 32 bits */

enum {
    ALIGNMENT = 1 << 14,   /* of an address: a whole page, even where pages are large */
    MAPPED_SIZE = 1 << 16, /* a backing this large gets pages of its own, which the system zeroes when they are used */
    HUGE_PAGE_SIZE = 1 << 21,
    CACHE_LINE = 64,
    MOST_FENCED = 8192,
    SMALLEST_PAGE = 1 << 12,
    STAGGER = 11 * CACHE_LINE,
};

/* At `address`, which must be ours already, or with 0 anywhere. */
static unsigned char *map(uint64_t address, uint64_t size, int protection) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | (address ? MAP_FIXED : 0) | (protection == PROT_NONE ? MAP_NORESERVE : 0);
    void *memory = mmap((void *)(uintptr_t)address, size, protection, flags, -1, 0);
    return memory == MAP_FAILED ? NULL : memory;
}

/* Zeroed pages that cost nothing until they are used, and that the system joins into one mapping with their kind. */
static unsigned char *map_crowded(uint64_t address, uint64_t size) {
    int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (address ? MAP_FIXED : 0);
    void *memory = mmap((void *)(uintptr_t)address, size, PROT_READ | PROT_WRITE, flags, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
#ifdef MADV_NOHUGEPAGE
    madvise(memory, size, MADV_NOHUGEPAGE); // few pages of the range are used
#endif
    return memory;
}

bool cpu_space_reserve(CpuSpace *space) {
    // A grader's `ulimit -v` may leave far less than the processor could address.
    for (uint64_t size = LARGEST_RESERVATION; !space->global.size && size >= SMALLEST_RESERVATION; size /= 2) {
        unsigned char *memory = map(0, 2 * size, PROT_NONE);
        if (!memory)
            continue;
        munmap(memory + size, size); // proven free, and left for the backing
        uint64_t start = (uintptr_t)memory, constant_size = size / CONSTANT_SHARE;
        space->constant = (CpuRange){.start = start, .size = constant_size};
        space->global = (CpuRange){.start = start + constant_size, .size = size - constant_size};
    }
    return space->global.size != 0;
}

void cpu_space_destroy(CpuSpace *space) {
    if (space->global.size)
        munmap((void *)(uintptr_t)space->constant.start, space->constant.size + space->global.size);
    if (space->crowded.size)
        munmap((void *)(uintptr_t)space->crowded.start, space->crowded.size);
}

/* The empty stretch to leave before the next allocation. The first few, which are all that most programs have, get
 * the widest. */
static uint64_t next_gap(const CpuRange *range) {
    uint64_t gap = range->size / 512;
    for (uint64_t count = 64; count <= range->count && gap > ALIGNMENT; count *= 8)
        gap /= 16;
    return align_up(gap ? gap : 1, ALIGNMENT);
}

/* 0 if the range has no such room. */
static uint64_t find_room(const MinicuContext *context, CpuRange *range, uint64_t size, uint64_t gap) {
    uint64_t needed = align_up(size, ALIGNMENT) + 2 * gap;
    for (int wraps = 0; wraps < 2;) {
        if (range->next + needed > range->size) {
            range->next = 0;
            wraps++;
            continue;
        }
        uint64_t start = range->start + range->next;
        const Allocation *other = allocation_nearest(context, start + needed / 2);
        if (other && other->address < start + needed && other->address + other->size > start) {
            range->next = align_up(other->address + other->size - range->start, ALIGNMENT);
            continue;
        }
        range->next += needed - gap;
        range->count++;
        return start + gap;
    }
    return 0;
}

/* Managed and mapped memory is backed at its own address. */
static bool is_open_to_host(const Allocation *allocation) {
    return allocation->kind != MINICU_MEMORY_DEVICE;
}

/* `number` counts the allocations. */
static unsigned char *make_backing(const Allocation *allocation, uint64_t number) {
    if (!is_open_to_host(allocation) && allocation->size < MAPPED_SIZE) {
        size_t size = align_up(allocation->size, CACHE_LINE);
        unsigned char *memory = aligned_alloc(CACHE_LINE, size);
        return memory ? memset(memory, 0, size) : NULL;
    }
    // If all began at the start of a page, a[i], b[i] and c[i] would compete for one set of the cache.
    const uint64_t margin = is_open_to_host(allocation) ? 0 : number * STAGGER % SMALLEST_PAGE;
    const uint64_t size = margin + allocation->size;
    unsigned char *memory = map(is_open_to_host(allocation) ? allocation->address : 0, size, PROT_READ | PROT_WRITE);
    if (!memory)
        return NULL;
#ifdef MADV_HUGEPAGE
    if (size >= HUGE_PAGE_SIZE)
        madvise(memory, size, MADV_HUGEPAGE);
#endif
    return memory + margin;
}

static bool place_in_crowd(CpuSpace *space, Allocation *allocation) {
    CpuRange *range = &space->crowded;
    for (uint64_t size = LARGEST_RESERVATION; !range->size && size >= SMALLEST_RESERVATION; size /= 2) {
        unsigned char *memory = map_crowded(0, size);
        if (memory)
            *range = (CpuRange){.start = (uintptr_t)memory, .size = size};
    }
    allocation->address = find_room(allocation->device->context, range, allocation->size, ALIGNMENT);
    allocation->host = (unsigned char *)(uintptr_t)allocation->address;
    return allocation->host != NULL;
}

static bool place(CpuSpace *space, Allocation *allocation, bool is_constant) {
    if (!cpu_space_reserve(space) || allocation->size > space->global.size)
        return false;
    if (is_open_to_host(allocation) && space->fenced_count >= MOST_FENCED && place_in_crowd(space, allocation))
        return true;
    const MinicuContext *context = allocation->device->context;
    CpuRange *range = is_constant ? &space->constant : &space->global;
    allocation->address = find_room(context, range, allocation->size, next_gap(range));
    if (!allocation->address)
        allocation->address = find_room(context, range, allocation->size, ALIGNMENT);
    allocation->host = allocation->address ? make_backing(allocation, range->count) : NULL;
    space->fenced_count += allocation->host && is_open_to_host(allocation);
    return allocation->host != NULL;
}

bool cpu_space_allocate(CpuSpace *space, Allocation *allocation, bool is_constant) {
    CpuRegion *region = malloc(sizeof *region);
    if (!region || (!allocation->is_borrowed && !place(space, allocation, is_constant))) {
        free(region);
        return false;
    }
    *region = (CpuRegion){.space = is_constant ? PTX_SPACE_CONST : PTX_SPACE_GLOBAL,
                          .size = allocation->size,
                          .start = allocation->address,
                          .allocation = allocation};
    allocation->region = region;
    return true;
}

void cpu_space_release(CpuSpace *space, Allocation *allocation) {
    free(allocation->region);
    allocation->region = NULL;
    if (allocation->is_borrowed)
        return;
    if (allocation->address - space->crowded.start < space->crowded.size) {
        map_crowded(allocation->address, allocation->size);
    } else if (is_open_to_host(allocation)) {
        map(allocation->address, allocation->size, PROT_NONE);
        space->fenced_count--;
    } else if (allocation->size >= MAPPED_SIZE) {
        const size_t margin = (uintptr_t)allocation->host % SMALLEST_PAGE;
        munmap(allocation->host - margin, margin + allocation->size);
    } else {
        free(allocation->host);
    }
}
