/* Threads that are missing where others meet: those that return before a barrier, and lanes that a shuffle reads
 * though they take no part. Hardware lets both by, so the CPU device does too, and leaves them to the checker. */
#ifndef MINICU_SIMULATOR_CHECK_ABSENT_H
#define MINICU_SIMULATOR_CHECK_ABSENT_H

#include "simulator/check/order.h"

typedef struct WarpAbsence {
    CpuLanes exited;
    /* In a reduction by shuffles, the lanes whose sums hold garbage, before and after the step over `distance`. */
    CpuLanes spoiled_before, spoiled_after;
    uint32_t distance;
    uint8_t first_absent; // the lane that the garbage came from
} WarpAbsence;

typedef struct BlockAbsence {
    WarpAbsence *warps;
    bool has_exits;
    bool is_counted[BARRIERS_PER_BLOCK]; // the barrier waits for a given number of threads, and not for all
    MinicuPlace barrier_places[BARRIERS_PER_BLOCK];
} BlockAbsence;

/* `block` is zeroed, or has ended. */
void absent_block_begin(CheckedLaunch *launch, BlockAbsence *block);

void absent_exit(BlockAbsence *block, const CpuActor *actor);
void absent_barrier_arrive(CheckedLaunch *launch, BlockAbsence *block, const CpuActor *actor, uint32_t barrier);
void absent_barrier_release(CheckedLaunch *launch, const BlockAbsence *block, const CpuActor *actor, uint32_t barrier);
void absent_shuffle(CheckedLaunch *launch, BlockAbsence *block, const CpuActor *actor, const CpuWarpSync *sync);

#endif
