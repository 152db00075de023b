/* Gives the runtime its CPU device. */
#include "runtime/core/simulator.h"

#include "simulator/cpu/machine.h"

CpuDeviceConstructor *const simulator_create_device = cpu_device_create;
