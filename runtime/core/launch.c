/* minicu.h's launches: the device's limits, the choice of code, timing, and the record of what ran. */
#include "runtime/core/context.h"
#include "runtime/core/module.h"
#include "runtime/core/queues.h"

#include <inttypes.h>
#include <stdio.h>

/* The multiprocessor that the CPU device poses as, when asked for occupancy. */
enum { WARP_SIZE = 32, WARPS_PER_MULTIPROCESSOR = 64, BLOCKS_PER_MULTIPROCESSOR = 32 };

/* ---- Limits ---- */

static MinicuStatus check_sides(MinicuDevice *device, const char *what, MinicuDim3 shape, MinicuDim3 limit) {
    const uint32_t sides[] = {shape.x, shape.y, shape.z}, limits[] = {limit.x, limit.y, limit.z};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (sides[i] == 0 || sides[i] > limits[i])
            return context_fail(device->context, MINICU_ERROR_LAUNCH_SIZE,
                                "the %s's %c size is %u, but on %s it must be from 1 to the limit of %u", what,
                                "xyz"[i], sides[i], device->info.id, limits[i]);
    return MINICU_OK;
}

static uint64_t thread_count(MinicuDim3 block) {
    uint64_t count;
    return __builtin_mul_overflow((uint64_t)block.x * block.y, block.z, &count) ? UINT64_MAX : count;
}

static MinicuStatus check_shape(MinicuDevice *device, const MinicuLaunch *launch) {
    const MinicuDeviceInfo *info = &device->info;
    if (thread_count(launch->block) > info->max_threads_per_block)
        return context_fail(device->context, MINICU_ERROR_LAUNCH_SIZE,
                            "a block of %" PRIu64 " threads is past the limit of %u threads a block on %s",
                            thread_count(launch->block), info->max_threads_per_block, info->id);
    MinicuStatus status = check_sides(device, "block", launch->block, info->max_block);
    return status == MINICU_OK ? check_sides(device, "grid", launch->grid, info->max_grid) : status;
}

static MinicuStatus check_resources(const MinicuKernel *kernel, const MinicuLaunch *launch) {
    MinicuDevice *device = kernel->module->device;
    const MinicuKernelResources *resources = &kernel->resources;
    MinicuDim3 block = launch->block, required = kernel->required_block;
    if (required.x && (block.x != required.x || block.y != required.y || block.z != required.z))
        return context_fail(device->context, MINICU_ERROR_LAUNCH_SIZE, "'%s' requires a block of %u,%u,%u",
                            kernel->info.source_name, required.x, required.y, required.z);
    if (thread_count(block) > resources->max_threads_per_block)
        return context_fail(device->context, MINICU_ERROR_LAUNCH_SIZE,
                            "a block of %" PRIu64 " threads is past the limit of %u that '%s' has, from its %s",
                            thread_count(block), resources->max_threads_per_block, kernel->info.source_name,
                            resources->max_threads_per_block == kernel->max_threads ? "__launch_bounds__"
                                                                                    : "use of registers");
    uint64_t limit = device->info.max_shared_per_block;
    if (launch->dynamic_shared > limit || resources->static_shared_size > limit - launch->dynamic_shared)
        return context_fail(device->context, MINICU_ERROR_LAUNCH_SIZE,
                            "%" PRIu64 " bytes of dynamic shared memory and %" PRIu64
                            " of static are past the limit of %" PRIu64 " bytes a block on %s",
                            launch->dynamic_shared, resources->static_shared_size, limit, device->info.id);
    return MINICU_OK;
}

static MinicuStatus check_limits(MinicuKernel *kernel, const MinicuLaunch *launch) {
    MinicuStatus status = check_shape(kernel->module->device, launch);
    if (status == MINICU_OK)
        status = module_load_kernel(kernel);
    return status == MINICU_OK ? check_resources(kernel, launch) : status;
}

MinicuStatus minicu_check_launch(MinicuKernel *kernel, const MinicuLaunch *launch) {
    MinicuContext *context = kernel->module->device->context;
    context_lock(context);
    return context_unlock(context, check_limits(kernel, launch));
}

static MinicuStatus check_arguments(const MinicuKernel *kernel, const MinicuLaunch *launch) {
    MinicuContext *context = kernel->module->device->context;
    if (launch->argument_count != kernel->info.parameter_count)
        return context_fail(context, MINICU_ERROR_ARGUMENT, "'%s' takes %zu arguments, not %zu",
                            kernel->info.source_name, kernel->info.parameter_count, launch->argument_count);
    for (size_t i = 0; i < launch->argument_count; i++)
        if (!launch->arguments || !launch->arguments[i])
            return context_fail(context, MINICU_ERROR_ARGUMENT, "argument %zu must point to its value", i);
    return MINICU_OK;
}

/* ---- Launching ---- */

static void warn_of_unset_constants(const MinicuKernel *kernel) {
    for (size_t i = 0; i < kernel->constant_uses.count; i++) {
        const ConstantUse *use = &kernel->constant_uses.items[i];
        const Variable *variable = use->variable;
        if (variable->allocation && variable->allocation->is_touched_by_host)
            continue;
        char message[512], help[512];
        const char *name = variable->info.source_name;
        snprintf(message, sizeof message,
                 "the kernel reads __constant__ '%s', which nothing has set, so it holds zeros", name);
        snprintf(help, sizeof help, "set it with --arg %s=..., or in a program with cudaMemcpyToSymbol", name);
        MinicuNote declaration = {variable->info.place, "declared here"};
        MinicuFinding finding = {.kind = MINICU_FINDING_UNINITIALIZED,
                                 .severity = MINICU_SEVERITY_WARNING,
                                 .kernel = kernel->info.source_name,
                                 .place = use->place,
                                 .message = message,
                                 .help = help,
                                 .related = &declaration,
                                 .related_count = 1};
        context_report(kernel->module->device->context, &finding);
    }
}

/* The checkers and the profiler see the kernel as written. A twin may need more registers than its kernel does. */
static bool takes_twin(const MinicuKernel *kernel, const MinicuLaunch *launch) {
    const MinicuOptions *options = &kernel->module->device->context->options;
    return kernel->twin && !options->check && !options->profile && twin_is_safe(kernel, launch->arguments) &&
           module_load_kernel(kernel->twin) == MINICU_OK && check_resources(kernel->twin, launch) == MINICU_OK;
}

static MinicuStatus prepare(MinicuKernel *kernel, const MinicuLaunch *launch, DeviceLaunch *prepared) {
    MinicuStatus status = check_limits(kernel, launch);
    if (status == MINICU_OK)
        status = check_arguments(kernel, launch);
    if (status != MINICU_OK)
        return status;
    if (!launch->is_repetition)
        warn_of_unset_constants(kernel);
    *prepared = (DeviceLaunch){.module = kernel->module,
                               .info = &kernel->info,
                               .kernel = takes_twin(kernel, launch) ? kernel->twin->loaded : kernel->loaded,
                               .grid = launch->grid,
                               .block = launch->block,
                               .dynamic_shared = (uint32_t)launch->dynamic_shared,
                               .arguments = launch->arguments,
                               .stream = queue_device_stream(launch->stream),
                               .is_observed = !launch->is_repetition};
    return MINICU_OK;
}

/* `milliseconds` is the time of the call, which is the kernel's only on a device with no queue. */
static MinicuStatus start(MinicuDevice *device, const DeviceLaunch *prepared, double *milliseconds) {
    MinicuContext *context = device->context;
    context_lock(context);
    double before = context_now();
    context->journal.progress_time = before;
    MinicuStatus status = device->ops->launch(device, prepared);
    *milliseconds = device->ops->queue ? 0 : 1000 * (context_now() - before);
    return context_unlock(context, status);
}

static MinicuStatus run_between_events(MinicuDevice *device, const DeviceLaunch *prepared, MinicuStream *stream,
                                       MinicuEvent *const events[2], double *milliseconds) {
    MinicuStatus status = minicu_event_record(events[0], stream);
    if (status == MINICU_OK)
        status = start(device, prepared, milliseconds);
    if (status == MINICU_OK)
        status = minicu_event_record(events[1], stream);
    if (status == MINICU_OK)
        status = queue_poll(device, stream, prepared->info);
    if (status == MINICU_OK)
        status = minicu_stream_wait(device, stream); // only a wait has the driver print what the kernel did
    return status == MINICU_OK ? minicu_event_elapsed(events[0], events[1], milliseconds) : status;
}

static MinicuStatus run_and_time(MinicuDevice *device, const DeviceLaunch *prepared, MinicuStream *stream,
                                 double *milliseconds) {
    MinicuEvent *events[2] = {NULL, NULL};
    MinicuStatus status = minicu_event_create(device, &events[0]);
    if (status == MINICU_OK)
        status = minicu_event_create(device, &events[1]);
    if (status == MINICU_OK)
        status = run_between_events(device, prepared, stream, events, milliseconds);
    // After a failure the events go with the device: a call now could replace the failure's message.
    for (size_t i = 0; i < 2 && status == MINICU_OK; i++)
        status = minicu_event_destroy(events[i]);
    return status;
}

static void record(const MinicuKernel *kernel, const MinicuLaunch *launch, double milliseconds) {
    MinicuContext *context = kernel->module->device->context;
    context_lock(context);
    context->total_milliseconds += milliseconds;
    if (context->launches.count < MINICU_MAX_LAUNCH_RECORDS) {
        MinicuLaunchRecord entry = {kernel->info.source_name, launch->grid, launch->block, launch->dynamic_shared,
                                    milliseconds};
        VEC_PUSH(&context->arena, &context->launches, arena_copy(&context->arena, &entry, sizeof entry));
    }
    context_unlock(context, MINICU_OK);
}

static MinicuStatus launch_kernel(MinicuKernel *kernel, const MinicuLaunch *launch, bool waits, double *milliseconds) {
    MinicuDevice *device = kernel->module->device;
    DeviceLaunch prepared;
    *milliseconds = 0;
    context_lock(device->context);
    MinicuStatus status = context_unlock(device->context, prepare(kernel, launch, &prepared));
    if (status != MINICU_OK)
        return status;
    if (waits && device->ops->queue)
        status = run_and_time(device, &prepared, launch->stream, milliseconds);
    else
        status = start(device, &prepared, milliseconds);
    if (!launch->is_repetition)
        record(kernel, launch, *milliseconds);
    return status;
}

MinicuStatus minicu_launch(MinicuKernel *kernel, const MinicuLaunch *launch) {
    const MinicuOptions *options = &kernel->module->device->context->options;
    double milliseconds;
    return launch_kernel(kernel, launch, options->json || options->html, &milliseconds);
}

MinicuStatus minicu_run(MinicuKernel *kernel, const MinicuLaunch *launch, double *milliseconds) {
    double unwanted;
    return launch_kernel(kernel, launch, true, milliseconds ? milliseconds : &unwanted);
}

const MinicuLaunchRecord *minicu_launch_record(MinicuContext *context, size_t index) {
    context_lock(context);
    const MinicuLaunchRecord *entry = index < context->launches.count ? context->launches.items[index] : NULL;
    context_unlock(context, MINICU_OK);
    return entry;
}

double minicu_total_milliseconds(MinicuContext *context) {
    context_lock(context);
    double total = context->total_milliseconds;
    context_unlock(context, MINICU_OK);
    return total;
}

/* ---- Occupancy ---- */

static int posed_occupancy(const MinicuKernel *kernel, uint32_t threads, uint64_t dynamic_shared) {
    uint64_t capacity = kernel->module->device->info.max_shared_per_block;
    if (threads > kernel->resources.max_threads_per_block || dynamic_shared > capacity)
        return 0;
    uint64_t blocks = WARPS_PER_MULTIPROCESSOR / ((threads + WARP_SIZE - 1) / WARP_SIZE);
    uint64_t shared = kernel->resources.static_shared_size + dynamic_shared;
    if (shared > 0 && capacity / shared < blocks)
        blocks = capacity / shared;
    return blocks < BLOCKS_PER_MULTIPROCESSOR ? (int)blocks : BLOCKS_PER_MULTIPROCESSOR;
}

MinicuStatus minicu_kernel_occupancy(MinicuKernel *kernel, uint32_t threads, uint64_t dynamic_shared, int *blocks) {
    MinicuDevice *device = kernel->module->device;
    if (threads == 0)
        return context_fail(device->context, MINICU_ERROR_ARGUMENT, "a block has at least one thread");
    context_lock(device->context);
    MinicuStatus status = module_load_kernel(kernel);
    if (status == MINICU_OK && device->ops->occupancy)
        status = device->ops->occupancy(device, kernel->loaded, threads, dynamic_shared, blocks);
    else if (status == MINICU_OK)
        *blocks = posed_occupancy(kernel, threads, dynamic_shared);
    return context_unlock(device->context, status);
}
