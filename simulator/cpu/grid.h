/* Cooperative launches. A grid's barrier is ordinary code, which counts blocks in a word of global memory. As NVIDIA's
 * driver does, the device supplies that word, and passes its place in %envreg1 and %envreg2. */
#ifndef MINICU_SIMULATOR_CPU_GRID_H
#define MINICU_SIMULATOR_CPU_GRID_H

#include "simulator/cpu/engine.h"

/* Before a launch, and once observers have heard of its end. Neither does anything unless it is cooperative. */
MinicuStatus cpu_grid_begin(CpuDevice *device, const DeviceLaunch *request);
void cpu_grid_end(CpuDevice *device);

/* 0 in a launch that is not cooperative. */
uint64_t cpu_grid_workspace(const CpuLaunch *launch);

/* Whether some blocks wait at the grid's barrier, though another has ended and so will never come. */
bool cpu_grid_is_deadlocked(const CpuLaunch *launch);

#endif
