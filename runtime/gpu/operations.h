/* The GPU's operations that live outside device.c. runtime/core/device.h states their contracts. */
#ifndef MINICU_RUNTIME_GPU_OPERATIONS_H
#define MINICU_RUNTIME_GPU_OPERATIONS_H

#include "runtime/gpu/driver.h"

/* module.c */
MinicuStatus gpu_load_module(MinicuDevice *device, const MinicuModule *module, const char *ptx, size_t length,
                             DeviceModule **loaded);
void gpu_unload_module(MinicuDevice *device, DeviceModule *loaded);
MinicuStatus gpu_variable_address(MinicuDevice *device, DeviceModule *loaded, const char *name, MinicuAddress *address);

/* memory.c */
MinicuStatus gpu_allocate(MinicuDevice *device, Allocation *allocation);
MinicuStatus gpu_release(MinicuDevice *device, Allocation *allocation);
MinicuStatus gpu_free_memory(MinicuDevice *device, uint64_t *size);
MinicuStatus gpu_copy(MinicuDevice *device, const DeviceTransfer *transfer);
MinicuStatus gpu_fill(MinicuDevice *device, const DeviceTransfer *transfer, uint8_t value);
MinicuStatus gpu_prefetch(MinicuDevice *device, MinicuAddress address, uint64_t size, bool to_host,
                          DeviceStream *stream);
MinicuStatus gpu_create_texture(MinicuDevice *device, const MinicuTextureSpec *spec, Allocation *allocation,
                                MinicuTexture *texture);
MinicuStatus gpu_destroy_texture(MinicuDevice *device, MinicuTexture texture);

/* queue.c */
extern const DeviceQueueOps gpu_queue;

#endif
