/* Arriving at an mbarrier, and testing its phase. atomic.c does the accesses. */
#include "simulator/cpu/execute/mbarrier.h"

#include "simulator/cpu/engine.h"

enum { ARRIVED_SHIFT = 32, PHASE_BIT = 63 };

uint64_t cpu_mbarrier_arrive(uint64_t barrier, uint32_t count, bool drops_out) {
    uint64_t phase = barrier & UINT64_C(1) << PHASE_BIT;
    uint32_t arrived = (uint32_t)((barrier - phase) >> ARRIVED_SHIFT);
    uint32_t expected = (uint32_t)barrier;
    if (drops_out)
        expected -= count;
    else
        arrived += count;
    if (count > 0 && arrived == expected)
        return (phase ^ UINT64_C(1) << PHASE_BIT) | expected;
    return phase | (uint64_t)(arrived & INT32_MAX) << ARRIVED_SHIFT | expected;
}

CpuLanes cpu_phase_is_over(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    CPU_EACH_OF(lane, warp->lanes) {
        uint64_t current = CPU_ROW(LaneU64, 1)[lane] >> PHASE_BIT;
        uint64_t awaited = CPU_ROW(LaneU64, 2)[lane] >> in->detail & 1;
        CPU_ROW(LaneU32, 0)[lane] = current != awaited ? UINT32_MAX : 0;
    }
    return cpu_next(in, rows, warp);
}
