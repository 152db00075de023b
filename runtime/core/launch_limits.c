/* Whether a launch fits. A driver answers only "invalid value", so we check first, and name the limit. */
#include "runtime/core/launch_limits.h"

#include "runtime/core/context.h"
#include "runtime/core/module/module.h"
#include "runtime/gpu/gpu.h"

#include <inttypes.h>

/* Three 32-bit sides can overflow 64 bits, and a product that wrapped around might pass for a small block. */
static uint64_t thread_count(MinicuDim3 block) {
    uint64_t plane = (uint64_t)block.x * block.y;
    uint64_t count;
    if (__builtin_mul_overflow(plane, block.z, &count))
        return UINT64_MAX;
    return count;
}

/* ---- The device's limits ---- */

static MinicuStatus check_sides(MinicuDevice *device, const char *what, MinicuDim3 shape, MinicuDim3 limit) {
    const uint32_t sides[] = {shape.x, shape.y, shape.z};
    const uint32_t limits[] = {limit.x, limit.y, limit.z};
    for (size_t axis = 0; axis < COUNT_OF(sides); axis++) {
        if (sides[axis] == 0 || sides[axis] > limits[axis])
            return context_fail(device->context, MINICU_ERROR_LAUNCH_SIZE,
                                "the %s's %c size is %u, but on %s it must be from 1 to the limit of %u", what,
                                "xyz"[axis], sides[axis], device->info.id, limits[axis]);
    }
    return MINICU_OK;
}

static MinicuStatus check_shape(MinicuDevice *device, const MinicuLaunch *launch) {
    const MinicuDeviceInfo *info = &device->info;
    uint64_t threads = thread_count(launch->block);
    if (threads > info->max_threads_per_block)
        return context_fail(device->context, MINICU_ERROR_LAUNCH_SIZE,
                            "a block of %" PRIu64 " threads is past the limit of %u threads a block on %s", threads,
                            info->max_threads_per_block, info->id);

    MinicuStatus status = check_sides(device, "block", launch->block, info->max_block);
    if (status != MINICU_OK)
        return status;
    return check_sides(device, "grid", launch->grid, info->max_grid);
}

/* ---- The kernel's limits ---- */

/* PTX's .reqntid lets a kernel be compiled for one shape of block. */
static MinicuStatus check_required_block(const MinicuKernel *kernel, MinicuDim3 block) {
    MinicuDim3 required = kernel->required_block;
    if (required.x == 0)
        return MINICU_OK;
    if (block.x == required.x && block.y == required.y && block.z == required.z)
        return MINICU_OK;
    return context_fail(kernel->module->device->context, MINICU_ERROR_LAUNCH_SIZE, "'%s' requires a block of %u,%u,%u",
                        kernel->info.source_name, required.x, required.y, required.z);
}

/* A block runs on one multiprocessor, whose registers its threads share: the more each needs, the fewer fit. */
static MinicuStatus check_threads(const MinicuKernel *kernel, MinicuDim3 block) {
    uint64_t threads = thread_count(block);
    uint32_t limit = kernel->resources.max_threads_per_block;
    if (threads <= limit)
        return MINICU_OK;

    const char *cause = "use of registers";
    if (limit == kernel->max_threads)
        cause = "__launch_bounds__";
    MinicuContext *context = kernel->module->device->context;
    context_fail(context, MINICU_ERROR_LAUNCH_SIZE,
                 "a block of %" PRIu64 " threads is past the limit of %u that '%s' has, from its %s", threads, limit,
                 kernel->info.source_name, cause);
    bool is_past_bounds = kernel->max_threads != 0 && threads > kernel->max_threads;
    if (!is_past_bounds)
        context_set_driver_error(context, CU_LAUNCH_OUT_OF_RESOURCES);
    return MINICU_ERROR_LAUNCH_SIZE;
}

/* Static shared memory is the kernel's __shared__ variables; dynamic is the third number in <<<...>>>. */
static MinicuStatus check_shared_memory(const MinicuKernel *kernel, uint64_t dynamic_size) {
    const MinicuDevice *device = kernel->module->device;
    uint64_t static_size = kernel->resources.static_shared_size;
    uint64_t limit = device->info.max_shared_per_block;
    if (dynamic_size <= limit && static_size <= limit - dynamic_size) // their sum might wrap around
        return MINICU_OK;
    return context_fail(device->context, MINICU_ERROR_LAUNCH_SIZE,
                        "%" PRIu64 " bytes of dynamic shared memory and %" PRIu64
                        " of static are past the limit of %" PRIu64 " bytes a block on %s",
                        dynamic_size, static_size, limit, device->info.id);
}

/* Blocks that wait for each other must all be on the multiprocessors at once. */
static MinicuStatus check_cooperative(MinicuKernel *kernel, const MinicuLaunch *launch) {
    const MinicuDevice *device = kernel->module->device;
    int each = 0;
    uint32_t threads = (uint32_t)thread_count(launch->block);
    MinicuStatus status = kernel_occupancy(kernel, threads, launch->dynamic_shared, &each);
    uint64_t limit = (uint64_t)each * device->info.multiprocessors;
    if (status != MINICU_OK || thread_count(launch->grid) <= limit)
        return status;
    context_fail(device->context, MINICU_ERROR_LAUNCH_SIZE,
                 "a cooperative launch runs all of its %" PRIu64 " blocks at once, but %s holds only %" PRIu64,
                 thread_count(launch->grid), device->info.id, limit);
    context_set_driver_error(device->context, CU_COOPERATIVE_LAUNCH_TOO_LARGE);
    return MINICU_ERROR_LAUNCH_SIZE;
}

MinicuStatus launch_limits_check_kernel(MinicuKernel *kernel, const MinicuLaunch *launch) {
    MinicuStatus status = check_required_block(kernel, launch->block);
    if (status == MINICU_OK)
        status = check_threads(kernel, launch->block);
    if (status == MINICU_OK)
        status = check_shared_memory(kernel, launch->dynamic_shared);
    if (status == MINICU_OK && launch->is_cooperative)
        status = check_cooperative(kernel, launch);
    return status;
}

MinicuStatus launch_limits_check(MinicuKernel *kernel, const MinicuLaunch *launch) {
    MinicuStatus status = check_shape(kernel->module->device, launch);
    if (status == MINICU_OK)
        status = module_load_kernel(kernel);
    if (status == MINICU_OK)
        status = launch_limits_check_kernel(kernel, launch);
    return status;
}

MinicuStatus minicu_check_launch(MinicuKernel *kernel, const MinicuLaunch *launch) {
    MinicuContext *context = kernel->module->device->context;
    context_lock(context);
    MinicuStatus status = launch_limits_check(kernel, launch);
    return context_unlock(context, status);
}
