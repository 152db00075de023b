/* The CPU device's global memory: where allocations get their addresses, and the host memory behind them. */
#ifndef MINICU_SIMULATOR_CPU_SPACE_H
#define MINICU_SIMULATOR_CPU_SPACE_H

#include "runtime/core/device.h"

/* Addresses are handed out in turn, so that a freed one is not soon used again. */
typedef struct {
    uint64_t start, size;
    uint64_t next;
    uint64_t count; /* of addresses handed out */
} CpuRange;

/* A zeroed CpuSpace is empty. */
typedef struct {
    CpuRange constant; /* an address in the .const space is a distance from its start */
    CpuRange global;
    /* A process may have about 65,000 mappings, and memory that the host reaches takes two, with the gap after it. Once
     * there are many, the rest go here, where the host can reach all addresses. A kernel's bounds are checked as ever.
     */
    CpuRange crowded;
    uint64_t fenced_count; /* those that are not here */
} CpuSpace;

/* Reserves addresses that the host faults on. False if the system refuses. It does nothing the second time. */
bool cpu_space_reserve(CpuSpace *space);
void cpu_space_destroy(CpuSpace *space);

/* Gives `allocation` its address, its zeroed backing and its region. False if there is no room. */
bool cpu_space_allocate(CpuSpace *space, Allocation *allocation, bool is_constant);
void cpu_space_release(CpuSpace *space, Allocation *allocation);

#endif
