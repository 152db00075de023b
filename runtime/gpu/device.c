/* A GPU's properties, modules and launches. */
#include "runtime/gpu/operations.h"
#include "support/base.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { JIT_LOG_SIZE = 4096, DEFAULT_SHARED_LIMIT = 48 * 1024 };

/* The driver's numbers for the attributes of a device and of a kernel, and for the options of its compiler. */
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
enum { JIT_ERROR_LOG = 5, JIT_ERROR_LOG_SIZE = 6 };

/* ---- Modules ---- */

/* The newest PTX that a driver can read, as 85 for 8.5: CUDA 11.n brought 7.n, 12.n at most 8.n, and so on. */
static int newest_ptx_version(int driver_version) {
    int major = driver_version / 1000, minor = driver_version % 1000 / 10;
    if (major >= 11)
        return (major - 4) * 10 + minor;
    return (major == 10 ? 63 : major == 9 ? 60 : 50) + minor;
}

static MinicuStatus refuse_version(Gpu *gpu, const MinicuModuleInfo *module) {
    int driver = gpu->driver->version;
    context_fail(gpu->device.context, MINICU_ERROR_DRIVER,
                 "%s is PTX %d.%d, which is too new for this driver, of CUDA %d.%d; update the driver, compile with "
                 "minicuc and an older -arch, or use --device cpu",
                 module->name, module->ptx_version / 10, module->ptx_version % 10, driver / 1000, driver % 1000 / 10);
    context_set_driver_error(gpu->device.context, CU_UNSUPPORTED_PTX_VERSION);
    return MINICU_ERROR_DRIVER;
}

static MinicuStatus check_versions(Gpu *gpu, const MinicuModuleInfo *module) {
    const MinicuDeviceInfo *info = &gpu->device.info;
    int capability = info->compute_major * 10 + info->compute_minor;
    if (module->target > capability)
        return context_fail(gpu->device.context, MINICU_ERROR_DRIVER,
                            "%s is for sm_%d, but %s (%s) is only sm_%d; compile with -arch=sm_%d, or use --device cpu",
                            module->name, module->target, info->id, info->name, capability, capability);
    if (info->driver_version && module->ptx_version > newest_ptx_version(info->driver_version))
        return refuse_version(gpu, module);
    return MINICU_OK;
}

static MinicuStatus refuse_ptx(Gpu *gpu, const MinicuModuleInfo *module, const char *log) {
    char message[JIT_LOG_SIZE + 128];
    snprintf(message, sizeof message, "the GPU's driver refused the PTX (%s)%s%s",
             gpu_error_name(gpu->driver, CU_INVALID_PTX), *log ? ":\n" : "", log);
    const char *line = strstr(log, ", line "); // "ptxas application ptx input, line 23; error : ..."
    MinicuFinding finding = {.kind = MINICU_FINDING_COMPILE, .place = {.file = module->name}, .message = message};
    if (line)
        finding.place.line = (uint32_t)strtoul(line + strlen(", line "), NULL, 10);
    context_stop(gpu->device.context, MINICU_ERROR_BAD_PTX, &finding);
    context_set_driver_error(gpu->device.context, CU_INVALID_PTX);
    return MINICU_ERROR_BAD_PTX;
}

/* The driver refuses any other byte, even in a comment, and a line that ends in CR alone. NULL if out of memory. */
static char *as_plain_ascii(const char *ptx, size_t length) {
    char *plain = malloc(length + 1);
    for (size_t i = 0; plain && i <= length; i++) {
        bool is_lone_return = ptx[i] == '\r' && ptx[i + 1] != '\n';
        plain[i] = (char)(ptx[i] & 0x80 ? ' ' : is_lone_return ? '\n' : ptx[i]);
    }
    return plain;
}

static MinicuStatus load_module(MinicuDevice *device, const MinicuModule *module, const char *ptx, size_t length,
                                DeviceModule **loaded) {
    Gpu *gpu = gpu_of(device);
    const MinicuModuleInfo *info = minicu_module_info(module);
    MinicuStatus status = check_versions(gpu, info);
    if (status != MINICU_OK)
        return status;
    char *plain = as_plain_ascii(ptx, length);
    if (!plain)
        return context_fail(device->context, MINICU_ERROR_OUT_OF_MEMORY, "the host is out of memory");
    char log[JIT_LOG_SIZE] = "";
    int options[] = {JIT_ERROR_LOG, JIT_ERROR_LOG_SIZE};
    void *values[] = {log, (void *)(uintptr_t)(sizeof log - 1)};
    CuResult result = GPU_TRY(gpu, cuModuleLoadDataEx, (loaded, plain, COUNT_OF(options), options, values));
    free(plain);
    if (result == CU_UNSUPPORTED_PTX_VERSION)
        return refuse_version(gpu, info);
    if (result == CU_INVALID_PTX)
        return refuse_ptx(gpu, info, log);
    status = gpu_check(gpu, "cuModuleLoadDataEx", result);
    if (status != MINICU_OK && *log) {
        context_fail(device->context, status, "%s\n%s", minicu_error_message(device->context), log);
        context_set_driver_error(device->context, result);
    }
    return status;
}

static void unload_module(MinicuDevice *device, DeviceModule *loaded) {
    GPU_TRY(gpu_of(device), cuModuleUnload, (loaded));
}

static MinicuStatus variable_address(MinicuDevice *device, DeviceModule *loaded, const char *name,
                                     MinicuAddress *address) {
    size_t size;
    return GPU_CALL(gpu_of(device), cuModuleGetGlobal_v2, (address, &size, loaded, name));
}

/* ---- Kernels ---- */

static MinicuStatus load_kernel(MinicuDevice *device, DeviceModule *loaded, const char *name, DeviceKernel **kernel,
                                MinicuKernelResources *resources) {
    Gpu *gpu = gpu_of(device);
    MinicuStatus status = GPU_CALL(gpu, cuModuleGetFunction, (kernel, loaded, name));
    int values[KERNEL_REGISTERS + 1] = {0};
    for (int attribute = 0; attribute <= KERNEL_REGISTERS && status == MINICU_OK; attribute++)
        status = GPU_CALL(gpu, cuFuncGetAttribute, (&values[attribute], attribute, *kernel));
    *resources = (MinicuKernelResources){.registers = (uint32_t)values[KERNEL_REGISTERS],
                                         .max_threads_per_block = (uint32_t)values[KERNEL_MAX_THREADS],
                                         .static_shared_size = (uint32_t)values[KERNEL_SHARED_SIZE],
                                         .local_size = (uint32_t)values[KERNEL_LOCAL_SIZE],
                                         .constant_size = (uint32_t)values[KERNEL_CONSTANT_SIZE]};
    return status;
}

/* A kernel has to ask before its static and dynamic shared memory together pass 48 KiB. */
static MinicuStatus allow_shared(Gpu *gpu, DeviceKernel *kernel, uint32_t dynamic_shared) {
    int static_shared = 0;
    MinicuStatus status = GPU_CALL(gpu, cuFuncGetAttribute, (&static_shared, KERNEL_SHARED_SIZE, kernel));
    if (status != MINICU_OK || (uint32_t)static_shared + dynamic_shared <= DEFAULT_SHARED_LIMIT)
        return status;
    return GPU_CALL(gpu, cuFuncSetAttribute, (kernel, KERNEL_MAX_DYNAMIC_SHARED, (int)dynamic_shared));
}

static MinicuStatus launch(MinicuDevice *device, const DeviceLaunch *request) {
    Gpu *gpu = gpu_of(device);
    MinicuStatus status =
        request->dynamic_shared ? allow_shared(gpu, request->kernel, request->dynamic_shared) : MINICU_OK;
    if (status != MINICU_OK)
        return status;
    MinicuDim3 grid = request->grid, block = request->block;
    status = GPU_CALL(gpu, cuLaunchKernel,
                      (request->kernel, grid.x, grid.y, grid.z, block.x, block.y, block.z, request->dynamic_shared,
                       request->stream, request->arguments, NULL));
    if (status == MINICU_OK)
        atomic_store(&gpu->last_kernel, request->info);
    return status;
}

static MinicuStatus occupancy(MinicuDevice *device, DeviceKernel *kernel, uint32_t threads, uint64_t dynamic_shared,
                              int *blocks) {
    return GPU_CALL(gpu_of(device), cuOccupancyMaxActiveBlocksPerMultiprocessor,
                    (blocks, kernel, (int)threads, dynamic_shared));
}

/* ---- The device ---- */

MinicuStatus gpu_device_start(MinicuDevice *device) {
    return gpu_check(gpu_of(device), "cuDevicePrimaryCtxRetain", gpu_enter(gpu_of(device)));
}

static MinicuStatus attribute(MinicuDevice *device, int number, int *value) {
    Gpu *gpu = gpu_of(device);
    return gpu_check(gpu, "cuDeviceGetAttribute", gpu->driver->cuDeviceGetAttribute(value, number, gpu->handle));
}

static MinicuStatus enable_peer(MinicuDevice *device, MinicuDevice *peer) {
    MinicuStatus status = gpu_device_start(peer);
    CuContext *context = atomic_load(&gpu_of(peer)->context);
    return status == MINICU_OK ? GPU_CALL(gpu_of(device), cuCtxEnablePeerAccess, (context, 0)) : status;
}

static void close_device(MinicuDevice *device) {
    Gpu *gpu = gpu_of(device);
    if (atomic_load(&gpu->context) && gpu->driver->cuDevicePrimaryCtxRelease_v2)
        gpu->driver->cuDevicePrimaryCtxRelease_v2(gpu->handle);
    free(gpu);
}

static const DeviceOps operations = {
    .close = close_device,
    .load_module = load_module,
    .unload_module = unload_module,
    .load_kernel = load_kernel,
    .variable_address = variable_address,
    .allocate = gpu_allocate,
    .release = gpu_release,
    .copy = gpu_copy,
    .fill = gpu_fill,
    .create_texture = gpu_create_texture,
    .destroy_texture = gpu_destroy_texture,
    .launch = launch,
    .queue = &gpu_queue,
    .free_memory = gpu_free_memory,
    .attribute = attribute,
    .occupancy = occupancy,
    .enable_peer = enable_peer,
    .prefetch = gpu_prefetch,
};

/* 0 for an attribute that the driver is too old to know. */
static uint32_t property(const Gpu *gpu, int number) {
    int value = 0;
    return gpu->driver->cuDeviceGetAttribute(&value, number, gpu->handle) == CU_SUCCESS ? (uint32_t)value : 0;
}

static MinicuDim3 three_properties(const Gpu *gpu, int first) {
    return (MinicuDim3){property(gpu, first), property(gpu, first + 1), property(gpu, first + 2)};
}

static MinicuStatus read_properties(Gpu *gpu) {
    const GpuDriver *driver = gpu->driver;
    MinicuDeviceInfo *info = &gpu->device.info;
    size_t memory_size = 0;
    MinicuStatus status = gpu_check(gpu, "cuDeviceGet", driver->cuDeviceGet(&gpu->handle, info->index));
    if (status == MINICU_OK)
        status =
            gpu_check(gpu, "cuDeviceGetName", driver->cuDeviceGetName(gpu->name, sizeof gpu->name - 1, gpu->handle));
    if (status == MINICU_OK)
        status = gpu_check(gpu, "cuDeviceTotalMem_v2", driver->cuDeviceTotalMem_v2(&memory_size, gpu->handle));
    if (status != MINICU_OK)
        return status;
    uint32_t shared = property(gpu, DEVICE_MAX_SHARED), on_request = property(gpu, DEVICE_MAX_SHARED_ON_REQUEST);
    info->name = gpu->name;
    info->compute_major = (int)property(gpu, DEVICE_COMPUTE_MAJOR);
    info->compute_minor = (int)property(gpu, DEVICE_COMPUTE_MINOR);
    info->driver_version = driver->version;
    info->memory_size = memory_size;
    info->multiprocessors = property(gpu, DEVICE_MULTIPROCESSORS);
    info->max_grid = three_properties(gpu, DEVICE_MAX_GRID_X);
    info->max_block = three_properties(gpu, DEVICE_MAX_BLOCK_X);
    info->max_threads_per_block = property(gpu, DEVICE_MAX_THREADS_PER_BLOCK);
    info->max_shared_per_block = on_request > shared ? on_request : shared;
    info->texture_alignment = property(gpu, DEVICE_TEXTURE_ALIGNMENT);
    info->texture_pitch_alignment = property(gpu, DEVICE_TEXTURE_PITCH_ALIGNMENT);
    return MINICU_OK;
}

MinicuStatus gpu_device_create(MinicuContext *context, const GpuDriver *driver, int index, MinicuDevice **device) {
    Gpu *gpu = calloc(1, sizeof *gpu);
    if (!gpu)
        return context_fail(context, MINICU_ERROR_OUT_OF_MEMORY, "the host is out of memory");
    gpu->device =
        (MinicuDevice){.ops = &operations, .context = context, .info = {.kind = MINICU_DEVICE_GPU, .index = index}};
    gpu->driver = driver;
    MinicuStatus status = read_properties(gpu);
    if (status != MINICU_OK) {
        free(gpu);
        return status;
    }
    *device = &gpu->device;
    return MINICU_OK;
}
