/* The other device, which runs PTX on the CPU. The runtime only declares how one is made. The linker decides whether
 * there is one, by the definition that it is given: simulator/simulator.c, or runtime/without_simulator.c. */
#ifndef MINICU_RUNTIME_CORE_SIMULATOR_H
#define MINICU_RUNTIME_CORE_SIMULATOR_H

#include "runtime/core/device.h"

/* `sibling` is any CPU device that the context already has, or NULL. Siblings share one address space, and one checker
 * and profile. */
typedef MinicuStatus CpuDeviceConstructor(MinicuContext *context, int index, MinicuDevice *sibling,
                                          MinicuDevice **device);

/* NULL in a library that has no simulator. */
extern CpuDeviceConstructor *const simulator_create_device;

#endif
