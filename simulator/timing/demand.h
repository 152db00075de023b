/* What a launch asks of each part of a GPU, site by site. */
#ifndef MINICU_SIMULATOR_TIMING_DEMAND_H
#define MINICU_SIMULATOR_TIMING_DEMAND_H

#include "simulator/timing/l1.h"
#include "simulator/timing/l2.h"
#include "simulator/timing/schedule.h"

/* All that is known of a launch once it has run. The arrays are by site. */
typedef struct {
    TimedGpu gpu;
    const CpuLaunchEvent *launch;
    const MachineCode *code;
    const Blocks *blocks;
    uint32_t registers;
    MinicuOccupancy occupancy;

    MinicuCounts *counts;
    const L1Sample *l1;
    const L2Misses *l2;
    const uint64_t *atomic_passes;
    double hottest_atomic_cycles;
    double retry_cycles;     // of loops around a compare-and-swap
    double local_dram_share; // of the traffic of threads' stacks, what L2 has no room for
} Observed;

typedef enum {
    /* Each SM has its own of these. */
    UNIT_ISSUE,
    UNIT_FP32,
    UNIT_LOGIC,
    UNIT_MULTIPLY,
    UNIT_INTEGER, // the last two together, with the additions that either can do
    UNIT_FP64,
    UNIT_SPECIAL,
    UNIT_TENSOR,
    UNIT_BARRIERS, // and fences
    UNIT_L1,
    UNIT_SHARED,
    UNIT_CONSTANT,
    UNIT_TEXTURE,
    UNIT_READ_PORT, // its link to L2
    UNIT_WRITE_PORT,
    /* All SMs share these. */
    UNIT_L2_READ,
    UNIT_L2_WRITE,
    UNIT_DRAM,
    UNIT_ATOMICS,
    UNIT_PCIE_IN,
    UNIT_PCIE_OUT,
    UNIT_COUNT
} Unit;

static inline bool unit_is_shared(Unit unit) {
    return unit >= UNIT_L2_READ;
}

typedef struct {
    double cycles[UNIT_COUNT]; // for which all of the site's executions keep each unit busy
    Wait wait;                 // of one execution
    double miss_latency;       // the part of that which is spent beyond L1
    double dram_latency;       // and the part of that beyond L2
} Demand;

/* Also fills in the counts of the site's cache hits and misses. */
Demand demand_of(const Observed *observed, uint32_t site);

/* What a site may wait for, as far as can be told before the launch: if it hits in L1, or if it goes to DRAM. */
Wait demand_guess(const Step *step, const Speeds *speeds, Placement placement, bool misses);

#endif
