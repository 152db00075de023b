/* A GPU as one of core's devices: its kernels, their launches, and its properties.
 *
 * The whole way from PTX to a running kernel is three calls of the driver: cuModuleLoadDataEx (in module.c),
 * cuModuleGetFunction and cuLaunchKernel. */
#include "runtime/gpu/operations.h"

#include <stdlib.h>

enum { DEFAULT_SHARED_LIMIT = 48 * 1024 };

/* The driver's numbers for the attributes of a device, and of a kernel. */
enum {
    DEVICE_MAX_THREADS_PER_BLOCK = 1,
    DEVICE_MAX_BLOCK_X = 2, // then y and z
    DEVICE_MAX_GRID_X = 5,  // likewise
    DEVICE_MAX_SHARED = 8,
    DEVICE_TEXTURE_ALIGNMENT = 14,
    DEVICE_MULTIPROCESSORS = 16,
    DEVICE_TEXTURE_PITCH_ALIGNMENT = 51,
    DEVICE_COMPUTE_MAJOR = 75,
    DEVICE_COMPUTE_MINOR = 76,
    DEVICE_MAX_SHARED_ON_REQUEST = 97,
};
enum {
    KERNEL_MAX_THREADS,
    KERNEL_SHARED_SIZE,
    KERNEL_CONSTANT_SIZE,
    KERNEL_LOCAL_SIZE,
    KERNEL_REGISTERS,
    KERNEL_MAX_DYNAMIC_SHARED = 8,
};

/* ---- Kernels ---- */

/* A kernel is found by the name of its .entry. Only now is it known how many registers it has, since PTX's are virtual.
 */
static MinicuStatus load_kernel(MinicuDevice *device, DeviceModule *loaded, const char *name, DeviceKernel **kernel,
                                MinicuKernelResources *resources) {
    Gpu *gpu = gpu_of(device);
    MinicuStatus status = GPU_CALL(gpu, cuModuleGetFunction, (kernel, loaded, name));

    int values[KERNEL_REGISTERS + 1] = {0};
    for (int attribute = 0; attribute <= KERNEL_REGISTERS && status == MINICU_OK; attribute++)
        status = GPU_CALL(gpu, cuFuncGetAttribute, (&values[attribute], attribute, *kernel));

    *resources = (MinicuKernelResources){
        .registers = (uint32_t)values[KERNEL_REGISTERS],
        .max_threads_per_block = (uint32_t)values[KERNEL_MAX_THREADS],
        .static_shared_size = (uint32_t)values[KERNEL_SHARED_SIZE],
        .local_size = (uint32_t)values[KERNEL_LOCAL_SIZE],
        .constant_size = (uint32_t)values[KERNEL_CONSTANT_SIZE],
    };
    return status;
}

/* Shared memory is carved out of the L1 cache, so a kernel has to ask before it takes more than 48 KiB. */
static MinicuStatus allow_shared(Gpu *gpu, DeviceKernel *kernel, uint32_t dynamic_shared) {
    if (dynamic_shared == 0)
        return MINICU_OK;

    int static_shared = 0;
    MinicuStatus status = GPU_CALL(gpu, cuFuncGetAttribute, (&static_shared, KERNEL_SHARED_SIZE, kernel));
    if (status != MINICU_OK)
        return status;
    if ((uint32_t)static_shared + dynamic_shared <= DEFAULT_SHARED_LIMIT)
        return MINICU_OK;
    return GPU_CALL(gpu, cuFuncSetAttribute, (kernel, KERNEL_MAX_DYNAMIC_SHARED, (int)dynamic_shared));
}

/* What kernel<<<grid, block, shared, stream>>>(arguments) comes down to. The driver copies the arguments' values, puts
 * the launch in the stream's queue, and returns before the kernel has begun. */
static MinicuStatus launch(MinicuDevice *device, const DeviceLaunch *request) {
    Gpu *gpu = gpu_of(device);
    MinicuStatus status = allow_shared(gpu, request->kernel, request->dynamic_shared);
    if (status != MINICU_OK)
        return status;

    MinicuDim3 grid = request->grid;
    MinicuDim3 block = request->block;
    if (request->is_cooperative)
        status = GPU_CALL(gpu, cuLaunchCooperativeKernel,
                          (request->kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z, request->dynamic_shared,
                           request->stream, request->arguments));
    else
        status = GPU_CALL(gpu, cuLaunchKernel,
                          (request->kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z, request->dynamic_shared,
                           request->stream, request->arguments, NULL));
    if (status != MINICU_OK)
        return status;

    atomic_store(&gpu->last_kernel, request->info);
    return MINICU_OK;
}

static MinicuStatus occupancy(MinicuDevice *device, DeviceKernel *kernel, uint32_t threads, uint64_t dynamic_shared,
                              int *blocks) {
    // The driver counts no block that needs more shared memory than the kernel has asked for.
    MinicuStatus status = allow_shared(gpu_of(device), kernel, (uint32_t)dynamic_shared);
    if (status != MINICU_OK)
        return status;
    return GPU_CALL(gpu_of(device), cuOccupancyMaxActiveBlocksPerMultiprocessor,
                    (blocks, kernel, (int)threads, dynamic_shared));
}

/* ---- The device ---- */

MinicuStatus gpu_device_start(MinicuDevice *device) {
    Gpu *gpu = gpu_of(device);
    CuResult result = gpu_enter(gpu);
    return gpu_check(gpu, "cuDevicePrimaryCtxRetain", result);
}

/* Not through GPU_CALL: a question about the device needs no context, and making one is slow. */
static MinicuStatus attribute(MinicuDevice *device, int number, int *value) {
    Gpu *gpu = gpu_of(device);
    CuResult result = gpu->driver->cuDeviceGetAttribute(value, number, gpu->handle);
    return gpu_check(gpu, "cuDeviceGetAttribute", result);
}

static MinicuStatus get_limit(MinicuDevice *device, MinicuLimit limit, uint64_t *bytes) {
    size_t size = 0;
    MinicuStatus status = GPU_CALL(gpu_of(device), cuCtxGetLimit, (&size, (int)limit));
    *bytes = size;
    return status;
}

static MinicuStatus set_limit(MinicuDevice *device, MinicuLimit limit, uint64_t bytes) {
    return GPU_CALL(gpu_of(device), cuCtxSetLimit, ((int)limit, bytes));
}

/* Lets the kernels of `device` use the memory of `peer`. */
static MinicuStatus enable_peer(MinicuDevice *device, MinicuDevice *peer) {
    MinicuStatus status = gpu_device_start(peer);
    if (status != MINICU_OK)
        return status;
    CuContext *peer_context = atomic_load(&gpu_of(peer)->context);
    return GPU_CALL(gpu_of(device), cuCtxEnablePeerAccess, (peer_context, 0));
}

static void close_device(MinicuDevice *device) {
    Gpu *gpu = gpu_of(device);
    bool was_started = atomic_load(&gpu->context) != NULL;
    if (was_started && gpu->driver->cuDevicePrimaryCtxRelease_v2)
        gpu->driver->cuDevicePrimaryCtxRelease_v2(gpu->handle);
    free(gpu);
}

/* Core calls a device only through this table, as C++ would through virtual functions. */
static const DeviceOps operations = {
    .close = close_device,
    .load_module = gpu_load_module,
    .unload_module = gpu_unload_module,
    .load_kernel = load_kernel,
    .variable_address = gpu_variable_address,
    .allocate = gpu_allocate,
    .release = gpu_release,
    .copy = gpu_copy,
    .fill = gpu_fill,
    .create_texture = gpu_create_texture,
    .destroy_texture = gpu_destroy_texture,
    .launch = launch,
    .get_limit = get_limit,
    .set_limit = set_limit,
    .queue = &gpu_queue,
    .free_memory = gpu_free_memory,
    .attribute = attribute,
    .occupancy = occupancy,
    .enable_peer = enable_peer,
    .prefetch = gpu_prefetch,
};

/* ---- Properties ---- */

/* 0 for an attribute that the driver is too old to know. */
static uint32_t property(const Gpu *gpu, int number) {
    int value = 0;
    if (gpu->driver->cuDeviceGetAttribute(&value, number, gpu->handle) != CU_SUCCESS)
        return 0;
    return (uint32_t)value;
}

static MinicuDim3 three_properties(const Gpu *gpu, int first) {
    return (MinicuDim3){property(gpu, first), property(gpu, first + 1), property(gpu, first + 2)};
}

static uint32_t most_shared_per_block(const Gpu *gpu) {
    uint32_t by_default = property(gpu, DEVICE_MAX_SHARED);
    uint32_t on_request = property(gpu, DEVICE_MAX_SHARED_ON_REQUEST); // 0 on a GPU that grants no more
    if (on_request > by_default)
        return on_request;
    return by_default;
}

/* The handle, the name and the memory each have a call of their own. */
static MinicuStatus identify(Gpu *gpu) {
    const GpuDriver *driver = gpu->driver;
    MinicuDeviceInfo *info = &gpu->device.info;

    CuResult result = driver->cuDeviceGet(&gpu->handle, info->index);
    if (result != CU_SUCCESS)
        return gpu_check(gpu, "cuDeviceGet", result);

    result = driver->cuDeviceGetName(gpu->name, sizeof gpu->name - 1, gpu->handle);
    if (result != CU_SUCCESS)
        return gpu_check(gpu, "cuDeviceGetName", result);
    info->name = gpu->name;

    size_t memory_size = 0;
    result = driver->cuDeviceTotalMem_v2(&memory_size, gpu->handle);
    info->memory_size = memory_size;
    return gpu_check(gpu, "cuDeviceTotalMem_v2", result);
}

/* Core checks each launch against these. */
static void read_limits(Gpu *gpu) {
    MinicuDeviceInfo *info = &gpu->device.info;
    info->compute_major = (int)property(gpu, DEVICE_COMPUTE_MAJOR);
    info->compute_minor = (int)property(gpu, DEVICE_COMPUTE_MINOR);
    info->driver_version = gpu->driver->version;
    info->multiprocessors = property(gpu, DEVICE_MULTIPROCESSORS);
    info->max_grid = three_properties(gpu, DEVICE_MAX_GRID_X);
    info->max_block = three_properties(gpu, DEVICE_MAX_BLOCK_X);
    info->max_threads_per_block = property(gpu, DEVICE_MAX_THREADS_PER_BLOCK);
    info->max_shared_per_block = most_shared_per_block(gpu);
    info->texture_alignment = property(gpu, DEVICE_TEXTURE_ALIGNMENT);
    info->texture_pitch_alignment = property(gpu, DEVICE_TEXTURE_PITCH_ALIGNMENT);
}

MinicuStatus gpu_device_create(MinicuContext *context, const GpuDriver *driver, int index, MinicuDevice **device) {
    Gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu)
        return context_fail(context, MINICU_ERROR_OUT_OF_MEMORY, "the host is out of memory");
    gpu->device.ops = &operations;
    gpu->device.context = context;
    gpu->device.info.kind = MINICU_DEVICE_GPU;
    gpu->device.info.index = index;
    gpu->driver = driver;

    MinicuStatus status = identify(gpu);
    if (status != MINICU_OK) {
        free(gpu);
        return status;
    }
    read_limits(gpu);
    *device = &gpu->device;
    return MINICU_OK;
}
