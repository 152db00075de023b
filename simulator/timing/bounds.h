/* A launch's time: what each resource would take alone, and what they take together. */
#ifndef MINICU_SIMULATOR_TIMING_BOUNDS_H
#define MINICU_SIMULATOR_TIMING_BOUNDS_H

#include "simulator/timing/demand.h"

/* The estimate, and what an explanation of it needs. */
typedef struct {
    MinicuEstimate estimate; // without its explanation
    MinicuCounts total;
    double gpu_share; // how much of the GPU it leaves no room for another kernel in
    uint32_t busy_sms;
    double imbalance; // the longest block's path over the mean one's
    // What the time of a warp is made of, as shares of it.
    double dram_wait_share, l2_wait_share, barrier_share, fence_share;
    double atomic_hot_share; // of the time for atomics, what is spent at the busiest address
    double spill_share;      // of the instructions
    bool waits_for_clock;
} Verdict;

/* Also fills in the cache counts of `observed`. */
Verdict bounds_find(const Observed *observed);

/* Why the bound is what it is, and what would help. */
const char *explain_verdict(Arena *arena, const Observed *observed, const Verdict *verdict);

/* What each site adds to a block's cost, as far as can be told before the launch. */
const CostBefore *bounds_guess_costs(Arena *arena, const MachineCode *code, const Speeds *speeds, Placement placement);

#endif
