/* Whether a launch fits: the limits of the device on a grid and a block, and those of the kernel. */
#ifndef MINICU_RUNTIME_CORE_LAUNCH_LIMITS_H
#define MINICU_RUNTIME_CORE_LAUNCH_LIMITS_H

#include "runtime/include/minicu.h"

/* Loads the kernel if it has not been, since only the device knows its registers. Fails with a message that names the
 * limit. The caller holds the context's lock. */
MinicuStatus launch_limits_check(MinicuKernel *kernel, const MinicuLaunch *launch);

/* The part that depends on the code of `kernel`, which is loaded: its __launch_bounds__, registers and shared memory.
 */
MinicuStatus launch_limits_check_kernel(MinicuKernel *kernel, const MinicuLaunch *launch);

/* occupancy.c: minicu_kernel_occupancy(), for a caller that holds the lock. */
MinicuStatus kernel_occupancy(MinicuKernel *kernel, uint32_t threads, uint64_t dynamic_shared, int *blocks);

#endif
