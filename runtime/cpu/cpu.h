/* The CPU device: an interpreter of PTX that executes each instruction for a whole warp. */
#ifndef MINICU_RUNTIME_CPU_CPU_H
#define MINICU_RUNTIME_CPU_CPU_H

#include "runtime/core/device.h"

/* `sibling` is any CPU device that the context already has, or NULL. Siblings share one address space, and one checker
 * and profile. */
MinicuStatus cpu_device_create(MinicuContext *context, int index, MinicuDevice *sibling, MinicuDevice **device);

#endif
