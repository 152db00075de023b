/* Launches, the failures of launches that a program never reads, and what it may ask of a kernel. */
#include "toolkit/cudart/cudart.h"

enum {
    MAX_NESTED_LAUNCHES = 64,         // each within the arguments of the one before
    DEFAULT_SHARED_LIMIT = 48 * 1024, // for a block, unless cudaFuncSetAttribute allows more
    MAX_MESSAGE = 1024,
};

typedef struct Configuration {
    MinicuPlace place;
    KernelLaunch launch; // with no kernel and no arguments yet
    bool is_used;
} Configuration;

/* The chevrons whose stubs have yet to return. An exception in the arguments leaves one behind, so this is a ring. */
static _Thread_local struct {
    Configuration ring[MAX_NESTED_LAUNCHES];
    size_t depth;
} pending;

/* ---- Failed launches ---- */

static void note_unread(Call *call, const char *kernel, const char *cause) {
    Runtime *runtime = call->runtime;
    for (size_t i = 0; i < runtime->unread.count; i++) {
        UnreadLaunch *known = &runtime->unread.items[i];
        if (known->place.file == call->place.file && known->place.line == call->place.line &&
            pthread_equal(known->thread, pthread_self())) {
            known->count++;
            return;
        }
    }
    UnreadLaunch launch = {call->place, arena_strdup(&runtime->arena, kernel), arena_strdup(&runtime->arena, cause),
                           pthread_self(), 1};
    VEC_PUSH(&runtime->arena, &runtime->unread, launch);
}

void launch_mark_read(Runtime *runtime) {
    size_t kept = 0;
    for (size_t i = 0; i < runtime->unread.count; i++)
        if (!pthread_equal(runtime->unread.items[i].thread, pthread_self()))
            runtime->unread.items[kept++] = runtime->unread.items[i];
    runtime->unread.count = kept;
}

void launch_report_unread(Runtime *runtime) {
    for (size_t i = 0; i < runtime->unread.count; i++) {
        const UnreadLaunch *launch = &runtime->unread.items[i];
        char message[MAX_MESSAGE];
        snprintf(message, sizeof message, "the launch of '%s' failed, and the program never reads the error: %s",
                 launch->kernel, launch->cause);
        MinicuFinding finding = {
            .kind = MINICU_FINDING_API,
            .kernel = launch->kernel,
            .place = launch->place,
            .message = message,
            .help = "the kernel did not run; check cudaGetLastError() after each launch",
            .count = launch->count,
        };
        minicu_add_finding(runtime->context, &finding);
    }
    runtime->unread.count = 0;
}

/* ---- Launching ---- */

static uint64_t dynamic_shared_limit(const Call *call, const Kernel *kernel, const MinicuKernelResources *resources) {
    int allowed = kernel->on[call->device->ordinal].dynamic_shared;
    if (allowed >= 0)
        return (uint64_t)allowed;
    return resources->static_shared_size < DEFAULT_SHARED_LIMIT ? DEFAULT_SHARED_LIMIT - resources->static_shared_size
                                                                : 0;
}

/* Finds the kernel on the call's device. */
static MinicuKernel *prepare(Call *call, Kernel *kernel, const MinicuKernelResources **resources) {
    MinicuKernel *core = kernel ? images_load_kernel(call, kernel) : NULL;
    return core && call_check(call, minicu_kernel_resources(core, resources)) ? core : NULL;
}

void launch_alone(Call *call, MinicuKernel *core, const MinicuLaunch *launch) {
    Runtime *runtime = call->runtime;
    if (runtime->output.length == 0)
        runtime->output_launch = call->place;
    minicu_set_caller(call->function, call->place);
    arguments_inspect(call, minicu_kernel_info(core), launch->arguments);
    bool is_simulated = call->device->info->kind == MINICU_DEVICE_CPU;
    if (is_simulated)
        watch_begin_simulating();
    MinicuStatus status = minicu_launch(core, launch);
    call->device->is_busy = true;
    runtime->launches += status == MINICU_OK || status == MINICU_ERROR_FAULT;
    if (status == MINICU_ERROR_FAULT && is_simulated)
        call_note_fault(call); // a GPU would hardly have begun
    else
        call_check(call, status);
    if (is_simulated)
        watch_end_simulating();
}

static MinicuLaunch core_launch(const KernelLaunch *launch, const MinicuKernel *core) {
    return (MinicuLaunch){.grid = {launch->grid.x, launch->grid.y, launch->grid.z},
                          .block = {launch->block.x, launch->block.y, launch->block.z},
                          .dynamic_shared = launch->shared_bytes,
                          .arguments = launch->arguments,
                          .argument_count = minicu_kernel_info(core)->parameter_count,
                          .is_cooperative = launch->is_cooperative};
}

static void note_failure(Call *call, const KernelLaunch *launch, const char *kernel, const char *cause) {
    if (launch->is_silent && call->device->fault == cudaSuccess)
        note_unread(call, kernel, cause);
}

/* The kernel on the call's device, if the launch is within its limits. */
static MinicuKernel *admit(Call *call, const KernelLaunch *launch) {
    const MinicuKernelResources *resources = NULL;
    Kernel *kernel = images_kernel(call, launch->stub);
    MinicuKernel *core = prepare(call, kernel, &resources);
    if (!core && kernel)
        note_failure(call, launch, kernel->name, cudaGetErrorString(call->error));
    if (!core)
        return NULL;
    const MinicuKernelInfo *info = minicu_kernel_info(core);
    for (size_t i = 0; i < info->parameter_count; i++)
        if (!call_require(call, launch->arguments && launch->arguments[i]))
            return NULL;

    uint64_t limit = dynamic_shared_limit(call, kernel, resources);
    if (launch->shared_bytes > limit) {
        char cause[MAX_MESSAGE / 2];
        snprintf(cause, sizeof cause, "it asks for %zu bytes of dynamic shared memory, and may have %" PRIu64,
                 launch->shared_bytes, limit);
        call_fail(call, cudaErrorInvalidValue);
        note_failure(call, launch, info->source_name, cause);
        return NULL;
    }
    return core;
}

const MinicuKernelInfo *launch_check(Call *call, const KernelLaunch *launch) {
    MinicuKernel *core = admit(call, launch);
    if (!core)
        return NULL;
    MinicuLaunch request = core_launch(launch, core);
    return call_check(call, minicu_check_launch(core, &request)) ? minicu_kernel_info(core) : NULL;
}

static bool is_on_device(Call *call, const Device *current) {
    return call->device == current || call_mistake(call, cudaErrorInvalidResourceHandle, NULL,
                                                   "the stream belongs to device %d, but the current device is %d",
                                                   call->device->ordinal, current->ordinal);
}

static void capture_launch(Call *call, const KernelLaunch *launch) {
    capture_add_launch(call, launch);
    const Kernel *kernel = call->error == cudaErrorInvalidValue ? images_kernel(call, launch->stub) : NULL;
    if (kernel)
        note_failure(call, launch, kernel->name, "its grid, block or shared memory is past a limit");
}

void launch_run(Call *call, KernelLaunch launch) {
    const Device *current = call->device;
    if (capture_is_on(call, &launch.stream)) {
        if (is_on_device(call, current))
            capture_launch(call, &launch);
        return;
    }
    MinicuStream *stream;
    if (!streams_find(call, launch.stream, &stream) || call->device->fault != cudaSuccess ||
        !is_on_device(call, current))
        return;
    MinicuKernel *core = admit(call, &launch);
    if (!core)
        return;

    MinicuLaunch request = core_launch(&launch, core);
    request.stream = stream;
    if (minicu_kernel_info(core)->launches_kernels)
        children_launch_parent(call, images_kernel(call, launch.stub)->image->modules[current->ordinal], core,
                               &request);
    else
        launch_alone(call, core, &request);
    if (call->error != cudaSuccess)
        note_failure(call, &launch, minicu_kernel_info(core)->source_name,
                     minicu_error_message(call->runtime->context));
}

static MinicuPlace place_of(Call *call, const Configuration *configuration) {
    return (MinicuPlace){.file = runtime_keep(call->runtime, configuration->place.file),
                         .line = configuration->place.line};
}

void __minicu_begin_launch(const char *file, int line, dim3 grid, dim3 block, size_t shared_bytes,
                           cudaStream_t stream) {
    if (!stream && thread_stream_is_default())
        stream = cudaStreamPerThread;
    pending.ring[++pending.depth % MAX_NESTED_LAUNCHES] = (Configuration){
        .place = {.file = file, .line = (uint32_t)line},
        .launch = {.grid = grid, .block = block, .shared_bytes = shared_bytes, .stream = stream, .is_silent = true},
    };
}

void __minicu_launch(const void *stub, void **arguments) {
    Configuration *configuration = &pending.ring[pending.depth % MAX_NESTED_LAUNCHES];
    Call call;
    bool may_go_on = call_begin(&call, "the launch");
    if (pending.depth == 0 || configuration->is_used) {
        const Kernel *kernel = images_kernel(&call, stub);
        call_mistake(&call, cudaErrorMissingConfiguration, NULL, "the kernel '%s' is called with no <<<grid, block>>>",
                     kernel ? kernel->name : "");
    } else {
        configuration->is_used = true;
        call.place = place_of(&call, configuration);
        configuration->launch.stub = stub;
        configuration->launch.arguments = arguments;
        if (may_go_on)
            launch_run(&call, configuration->launch);
    }
    call_end(&call);
}

void __minicu_end_launch(void) {
    const Configuration *configuration = &pending.ring[pending.depth-- % MAX_NESTED_LAUNCHES];
    if (configuration->is_used)
        return;
    Call call;
    call_begin_query(&call, "the launch");
    call.place = place_of(&call, configuration);
    call_mistake(&call, cudaErrorInvalidDeviceFunction, NULL,
                 "this launches a host function, which ran once on the host; a kernel is declared __global__");
    call_end(&call);
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
                             cudaStream_t stream) {
    Call call;
    if (call_begin(&call, __func__))
        launch_run(&call, (KernelLaunch){kernel, grid, block, shared_bytes, stream, arguments, false, false});
    return call_end(&call);
}

cudaError_t cudaLaunchCooperativeKernel(const void *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared_bytes, cudaStream_t stream) {
    Call call;
    if (call_begin(&call, __func__))
        launch_run(&call, (KernelLaunch){kernel, grid, block, shared_bytes, stream, arguments, .is_cooperative = true});
    return call_end(&call);
}

/* ---- A kernel's attributes ---- */

static void describe_kernel(Call *call, Kernel *kernel, struct cudaFuncAttributes *attributes) {
    const MinicuKernelResources *resources = NULL;
    if (!prepare(call, kernel, &resources))
        return;
    const Device *device = call->device;
    *attributes = (struct cudaFuncAttributes){
        .sharedSizeBytes = resources->static_shared_size,
        .constSizeBytes = resources->constant_size,
        .localSizeBytes = resources->local_size,
        .maxThreadsPerBlock = (int)resources->max_threads_per_block,
        .numRegs = (int)resources->registers,
        .ptxVersion = minicu_module_info(kernel->image->modules[device->ordinal])->target,
        .binaryVersion = 10 * device->info->compute_major + device->info->compute_minor,
        .maxDynamicSharedSizeBytes = (int)dynamic_shared_limit(call, kernel, resources),
        .preferredShmemCarveout = kernel->on[device->ordinal].carveout,
    };
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel) {
    Call call;
    if (call_begin(&call, __func__) && call_require(&call, attributes))
        describe_kernel(&call, images_kernel(&call, kernel), attributes);
    return call_end(&call);
}

static void allow_dynamic_shared(Call *call, Kernel *kernel, int bytes) {
    const MinicuKernelResources *resources = NULL;
    if (prepare(call, kernel, &resources) &&
        call_require(call, bytes >= 0 && resources->static_shared_size + (uint64_t)bytes <=
                                             call->device->info->max_shared_per_block))
        kernel->on[call->device->ordinal].dynamic_shared = bytes;
}

static void prefer_carveout(Call *call, Kernel *kernel, int percent) {
    if (images_load_kernel(call, kernel) &&
        call_require(call, percent >= cudaSharedmemCarveoutDefault && percent <= 100))
        kernel->on[call->device->ordinal].carveout = percent;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value) {
    Call call;
    Kernel *found;
    if (call_begin(&call, __func__) && (found = images_kernel(&call, kernel))) {
        if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize)
            allow_dynamic_shared(&call, found, value);
        else if (call_require(&call, attribute == cudaFuncAttributePreferredSharedMemoryCarveout))
            prefer_carveout(&call, found, value);
    }
    return call_end(&call);
}

cudaError_t cudaFuncSetCacheConfig(const void *kernel, enum cudaFuncCache config) {
    Call call;
    if (call_begin(&call, __func__) && images_kernel(&call, kernel)) // a hint
        call_require(&call, config <= cudaFuncCachePreferEqual);
    return call_end(&call);
}

cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, enum cudaSharedMemConfig config) {
    Call call;
    if (call_begin(&call, __func__) && images_kernel(&call, kernel)) // a hint
        call_require(&call, config <= cudaSharedMemBankSizeEightByte);
    return call_end(&call);
}

static void count_blocks(Call *call, Kernel *kernel, int block_size, size_t shared_bytes, int *blocks) {
    const MinicuKernelResources *resources = NULL;
    MinicuKernel *core = prepare(call, kernel, &resources);
    if (!core)
        return;
    *blocks = 0;
    if (shared_bytes <= dynamic_shared_limit(call, kernel, resources))
        call_check(call, minicu_kernel_occupancy(core, (uint32_t)block_size, shared_bytes, blocks));
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel, int block_size,
                                                          size_t shared_bytes) {
    Call call;
    if (call_begin(&call, __func__) && call_require(&call, blocks && block_size > 0))
        count_blocks(&call, images_kernel(&call, kernel), block_size, shared_bytes, blocks);
    return call_end(&call);
}
