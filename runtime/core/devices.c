/* Choosing, opening and closing devices. This is the only file that knows which devices there are. */
#include "runtime/core/context.h"
#include "runtime/core/simulator.h"
#include "runtime/gpu/gpu.h"
#include "runtime/include/minicu_profile.h"

static MinicuStatus count_gpus(MinicuContext *context, int *count) {
    if (!context->driver) {
        MinicuStatus status = gpu_driver_load(context, context->options.libcuda, &context->driver);
        if (status != MINICU_OK)
            return status;
    }
    int found = gpu_driver_device_count(context->driver);
    *count = found < MAX_GPUS ? found : MAX_GPUS;
    return MINICU_OK;
}

static MinicuStatus open_gpu(MinicuContext *context, int index, MinicuDevice **device) {
    int count;
    MinicuStatus status = count_gpus(context, &count);
    if (status != MINICU_OK)
        return status;
    if (index < 0 || index >= count)
        return context_fail(context, MINICU_ERROR_NO_DEVICE,
                            "there is no gpu:%d: this machine has %d GPU%s, from gpu:0", index, count,
                            count == 1 ? "" : "s");
    if (!context->gpus[index]) {
        status = gpu_device_create(context, context->driver, index, &context->gpus[index]);
        if (status != MINICU_OK)
            return status;
        context->gpus[index]->info.id = arena_printf(&context->arena, "gpu:%d", index);
    }
    *device = context->gpus[index];
    return MINICU_OK;
}

static MinicuDevice *any_open_cpu(const MinicuContext *context) {
    for (size_t i = 0; i < MAX_CPU_DEVICES; i++)
        if (context->cpus[i])
            return context->cpus[i];
    return NULL;
}

static MinicuStatus refuse_cpu(MinicuContext *context) {
    return context_fail(context, MINICU_ERROR_NO_DEVICE, "this library was built without the CPU device");
}

static MinicuStatus open_cpu(MinicuContext *context, int index, MinicuDevice **device) {
    if (!simulator_create_device)
        return refuse_cpu(context);
    if (index < 0 || (uint32_t)index >= context->options.cpu_devices)
        return context_fail(context, MINICU_ERROR_NO_DEVICE,
                            "there is no device %d: the CPU poses as %u, which MINICU_CPU_DEVICES changes", index,
                            context->options.cpu_devices);
    if (!context->cpus[index]) {
        MinicuStatus status = simulator_create_device(context, index, any_open_cpu(context), &context->cpus[index]);
        if (status != MINICU_OK)
            return status;
        context->cpus[index]->info.id = "cpu";
    }
    *device = context->cpus[index];
    return MINICU_OK;
}

/* A GPU can be listed and yet refuse work, as when another process has it in exclusive mode. */
static bool a_gpu_works(MinicuContext *context) {
    MinicuDevice *first;
    return open_gpu(context, 0, &first) == MINICU_OK && gpu_device_start(first) == MINICU_OK;
}

/* What has been asked for that only the CPU device can do, or NULL. */
static const char *work_for_the_cpu(const MinicuOptions *options) {
    return options->check      ? "checking"
           : options->profile  ? "profiling"
           : options->estimate ? "an estimate"
           : options->trace    ? "tracing"
           : options->watch    ? "watching"
           : options->record   ? "--expect on a program"
                               : NULL;
}

static MinicuStatus resolve_auto(MinicuContext *context, MinicuDeviceKind *kind) {
    const MinicuOptions *options = &context->options;
    const char *work = work_for_the_cpu(options);
    if (options->device == MINICU_DEVICE_GPU && work)
        return context_fail(context, MINICU_ERROR_ARGUMENT, "%s needs the CPU device, but a GPU was asked for", work);
    if (options->estimate && options->gpu_model && !minicu_gpu_model_find(options->gpu_model))
        return context_fail(context, MINICU_ERROR_ARGUMENT, "there is no GPU model '%s'", options->gpu_model);
    if (context->auto_kind == MINICU_DEVICE_AUTO)
        context->auto_kind = options->device;
    if (context->auto_kind == MINICU_DEVICE_AUTO) {
        bool needs_cpu = work || options->max_steps || options->cpu_devices > 1;
        // With no CPU device to fall back on, the GPU's own failure is the one to report.
        bool takes_gpu = !needs_cpu && (!simulator_create_device || a_gpu_works(context));
        context->auto_kind = takes_gpu ? MINICU_DEVICE_GPU : MINICU_DEVICE_CPU;
    }
    *kind = context->auto_kind;
    return MINICU_OK;
}

/* With `gpu:N`, that GPU is the only device of kind AUTO, as under CUDA_VISIBLE_DEVICES. */
static bool names_one_gpu(const MinicuContext *context, MinicuDeviceKind kind) {
    return kind == MINICU_DEVICE_AUTO && context->options.gpu_index >= 0;
}

static MinicuStatus open_device(MinicuContext *context, MinicuDeviceKind kind, int index, MinicuDevice **device) {
    if (names_one_gpu(context, kind)) {
        if (index != 0)
            return context_fail(context, MINICU_ERROR_NO_DEVICE, "there is no device %d: only gpu:%d was asked for",
                                index, context->options.gpu_index);
        index = context->options.gpu_index;
    }
    MinicuStatus status = kind == MINICU_DEVICE_AUTO ? resolve_auto(context, &kind) : MINICU_OK;
    if (status != MINICU_OK)
        return status;
    return kind == MINICU_DEVICE_GPU ? open_gpu(context, index, device) : open_cpu(context, index, device);
}

static MinicuStatus count_devices(MinicuContext *context, MinicuDeviceKind kind, int *count) {
    if (names_one_gpu(context, kind)) {
        MinicuDevice *device;
        MinicuStatus status = open_device(context, kind, 0, &device);
        *count = status == MINICU_OK;
        return status;
    }
    MinicuStatus status = kind == MINICU_DEVICE_AUTO ? resolve_auto(context, &kind) : MINICU_OK;
    if (status != MINICU_OK)
        return status;
    if (kind == MINICU_DEVICE_GPU)
        return count_gpus(context, count);
    if (!simulator_create_device)
        return refuse_cpu(context);
    *count = (int)context->options.cpu_devices;
    return MINICU_OK;
}

MinicuStatus minicu_device_count(MinicuContext *context, MinicuDeviceKind kind, int *count) {
    *count = 0;
    context_lock(context);
    return context_unlock(context, count_devices(context, kind, count));
}

MinicuStatus minicu_device_open(MinicuContext *context, MinicuDeviceKind kind, int index, MinicuDevice **device) {
    *device = NULL;
    context_lock(context);
    return context_unlock(context, open_device(context, kind, index, device));
}

const MinicuDeviceInfo *minicu_device_info(const MinicuDevice *device) {
    return &device->info;
}

MinicuStatus minicu_device_free_memory(MinicuDevice *device, uint64_t *size) {
    context_lock(device->context);
    if (device->ops->free_memory)
        return context_unlock(device->context, device->ops->free_memory(device, size));
    *size = context_memory_left(device->context);
    return context_unlock(device->context, MINICU_OK);
}

MinicuStatus minicu_device_attribute(MinicuDevice *device, int attribute, int *value) {
    if (!device->ops->attribute)
        return context_fail(device->context, MINICU_ERROR_ARGUMENT, "the CPU device has no attribute %d", attribute);
    context_lock(device->context);
    return context_unlock(device->context, device->ops->attribute(device, attribute, value));
}

static MinicuStatus refuse_limit(MinicuDevice *device, MinicuLimit limit) {
    return context_fail(device->context, MINICU_ERROR_ARGUMENT, "there is no limit number %d", (int)limit);
}

MinicuStatus minicu_device_limit(MinicuDevice *device, MinicuLimit limit, uint64_t *bytes) {
    if ((unsigned)limit >= MINICU_LIMIT_COUNT)
        return refuse_limit(device, limit);
    context_lock(device->context);
    return context_unlock(device->context, device->ops->get_limit(device, limit, bytes));
}

MinicuStatus minicu_device_set_limit(MinicuDevice *device, MinicuLimit limit, uint64_t bytes) {
    if ((unsigned)limit >= MINICU_LIMIT_COUNT)
        return refuse_limit(device, limit);
    context_lock(device->context);
    return context_unlock(device->context, device->ops->set_limit(device, limit, bytes));
}

MinicuStatus minicu_device_enable_peer(MinicuDevice *device, MinicuDevice *peer) {
    if (device == peer || device->info.kind != peer->info.kind)
        return context_fail(device->context, MINICU_ERROR_ARGUMENT, "a peer is another device of the same kind");
    context_lock(device->context);
    MinicuStatus status = device->ops->enable_peer ? device->ops->enable_peer(device, peer) : MINICU_OK;
    return context_unlock(device->context, status);
}

const MinicuProfile *minicu_profile(MinicuContext *context) {
    context_lock(context);
    MinicuDevice *cpu = any_open_cpu(context);
    const MinicuProfile *profile = cpu && cpu->ops->profile ? cpu->ops->profile(cpu) : NULL;
    context_unlock(context, MINICU_OK);
    return profile;
}

static const MinicuHistory *history_of(MinicuContext *context, DeviceHistory which) {
    context_lock(context);
    MinicuDevice *cpu = any_open_cpu(context);
    const MinicuHistory *history = cpu && cpu->ops->history ? cpu->ops->history(cpu, which) : NULL;
    context_unlock(context, MINICU_OK);
    return history;
}

const MinicuHistory *minicu_trace(MinicuContext *context) {
    return history_of(context, DEVICE_TRACE);
}

const MinicuHistory *minicu_watch(MinicuContext *context) {
    return history_of(context, DEVICE_WATCH);
}

/* Textures go before the memory that they cover, and modules before their variables. */
static void release_contents(MinicuDevice *device) {
    queues_release(device);
    textures_release(device);
    modules_release(device);
    allocations_release(device);
    if (device->ops->reset)
        device->ops->reset(device);
}

MinicuStatus minicu_device_reset(MinicuDevice *device) {
    MinicuStatus status = minicu_device_wait(device);
    if (atomic_load(&device->context->has_runaway_kernel))
        return status;
    context_lock(device->context);
    release_contents(device);
    return context_unlock(device->context, MINICU_OK);
}

static void close_all(MinicuDevice **devices, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (devices[i])
            release_contents(devices[i]);
    for (size_t i = 0; i < count; i++)
        if (devices[i])
            devices[i]->ops->close(devices[i]);
}

void devices_close(MinicuContext *context) {
    close_all(context->cpus, MAX_CPU_DEVICES);
    if (atomic_load(&context->has_runaway_kernel))
        return; // only the end of the process stops that kernel
    close_all(context->gpus, MAX_GPUS);
    gpu_driver_unload(context->driver);
}
