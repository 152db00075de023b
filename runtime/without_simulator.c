/* Stands in for simulator/ in a library that is only to run on GPUs. */
#include "runtime/core/simulator.h"

CpuDeviceConstructor *const simulator_create_device = NULL;
