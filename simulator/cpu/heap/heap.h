/* The memory that a kernel's own `malloc` gives. Each device has a heap, which lasts from one launch to the next.
 *
 * Core's table of allocations cannot change during a launch, so the heap has a table of its own. Each block gets a slot
 * of 4 GiB of addresses to itself. An address then tells its block with no search and no lock, and an overrun lands in
 * no neighbour. A freed block waits a long time before it is used again, so that a stale pointer is still caught. */
#ifndef MINICU_SIMULATOR_CPU_HEAP_HEAP_H
#define MINICU_SIMULATOR_CPU_HEAP_HEAP_H

#include "simulator/cpu/machine.h"

#define CPU_HEAP_START (UINT64_C(1) << 60) /* above all the windows of address.h */

static inline bool cpu_is_heap_address(uint64_t address) {
    return address / CPU_HEAP_START == 1;
}

/* A heap with nothing in it, which may hold `limit` bytes. NULL if the host has no memory. */
CpuHeap *cpu_heap_create(CpuDevice *device, uint64_t limit);

/* `heap` may be NULL. */
void cpu_heap_destroy(CpuHeap *heap);

typedef enum CpuHeapOutcome {
    CPU_HEAP_ALLOCATED,
    CPU_HEAP_FULL,           /* as it would be on a GPU */
    CPU_HEAP_PAST_MAX_MEMORY /* the heap has room, but the host may not give more */
} CpuHeapOutcome;

/* Sets `*address` to a new block of zeros, or else to 0. Workers may call these three at the same time. */
CpuHeapOutcome cpu_heap_allocate(CpuHeap *heap, uint64_t size, MinicuPlace place, uint64_t *address);

/* False, with nothing changed, unless `address` is the start of a live block. */
bool cpu_heap_free(CpuHeap *heap, uint64_t address, MinicuPlace place);

/* The block, live or freed, whose slot holds `address`; NULL if there is none, or no heap. */
Allocation *cpu_heap_block_near(const CpuHeap *heap, uint64_t address);

#endif
