/* The GPU device, over the CUDA Driver API. The driver is loaded at run time, so building needs no toolkit. */
#ifndef MINICU_RUNTIME_GPU_GPU_H
#define MINICU_RUNTIME_GPU_GPU_H

#include "runtime/core/device.h"

/* The driver's codes for what core itself refuses, on any device. */
enum { CU_LAUNCH_OUT_OF_RESOURCES = 701, CU_ALREADY_REGISTERED = 712, CU_COOPERATIVE_LAUNCH_TOO_LARGE = 720 };

typedef struct GpuDriver GpuDriver;

/* Loads and starts the library `path`, or the system's if that is NULL. Fails unless it has a GPU. */
MinicuStatus gpu_driver_load(MinicuContext *context, const char *path, GpuDriver **driver);
void gpu_driver_unload(GpuDriver *driver);
int gpu_driver_device_count(const GpuDriver *driver);

/* Reads a GPU's properties, which is quick. */
MinicuStatus gpu_device_create(MinicuContext *context, const GpuDriver *driver, int index, MinicuDevice **device);

/* Makes the GPU ready for work on this thread, which is slow the first time. Each operation does so by itself. */
MinicuStatus gpu_device_start(MinicuDevice *device);

#endif
