/* Allocating and freeing device, managed and pinned memory, and asking about it. */
#include "toolkit/cudart/cudart.h"

enum { ROW_ALIGNMENT = 512 }; // what cudaMallocPitch gives on NVIDIA's GPUs

bool memory_describe(Runtime *runtime, const void *pointer, MinicuAllocationInfo *info) {
    if (!minicu_find_allocation(runtime->context, address_of(pointer), info))
        return false;
    // The address of memory that the host could reach may since have been given out by malloc.
    return !info->is_freed || !faults_is_readable(address_of(pointer));
}

size_t memory_notes(const MinicuAllocationInfo *info, MinicuNote notes[2]) {
    size_t count = 0;
    if (info->label.allocated_at.file)
        notes[count++] = (MinicuNote){info->label.allocated_at, "allocated here"};
    if (info->is_freed && info->label.freed_at.file)
        notes[count++] = (MinicuNote){info->label.freed_at, "freed here"};
    return count;
}

/* ---- Allocating ---- */

void memory_remember(Call *call, MinicuAddress address) {
    Runtime *runtime = call->runtime;
    minicu_label_allocation(runtime->context, address, &(MinicuLabel){.allocated_at = call->place});
    if (call->device->has_managed_variables)
        VEC_PUSH(&runtime->arena, &call->device->allocations, address);
}

void *memory_allocate(Call *call, MinicuMemoryKind kind, size_t bytes) {
    MinicuAddress address = 0;
    if (bytes == 0 || !call_check(call, minicu_allocate(call->device->core, kind, bytes, &address)))
        return NULL;
    memory_remember(call, address);
    images_warm_up(call);
    return pointer_to(address);
}

void *memory_allocate_rows(Call *call, size_t width, size_t rows, size_t *pitch) {
    size_t bytes = 0;
    *pitch = align_up(width, ROW_ALIGNMENT);
    if (!capture_allows_unsafe_call(call))
        return NULL;
    if (*pitch >= width && !__builtin_mul_overflow(*pitch, rows, &bytes))
        return memory_allocate(call, MINICU_MEMORY_DEVICE, bytes);
    call_fail(call, cudaErrorMemoryAllocation);
    return NULL;
}

bool memory_has_result_pointer(Call *call, void **pointer) {
    return pointer || call_mistake(call, cudaErrorInvalidValue, NULL,
                                   "%s needs the address of a pointer, as in '&p', but gets NULL", call->function);
}

static cudaError_t allocate(const char *function, MinicuMemoryKind kind, void **pointer, size_t bytes, bool is_valid) {
    Call call;
    if (call_begin(&call, function) && memory_has_result_pointer(&call, pointer) && call_require(&call, is_valid) &&
        capture_allows_unsafe_call(&call))
        *pointer = memory_allocate(&call, kind, bytes);
    return call_end(&call);
}

cudaError_t cudaMalloc(void **pointer, size_t bytes) {
    return allocate(__func__, MINICU_MEMORY_DEVICE, pointer, bytes, true);
}

cudaError_t cudaMallocManaged(void **pointer, size_t bytes, unsigned flags) {
    bool is_valid = flags == cudaMemAttachGlobal || flags == cudaMemAttachHost;
    return allocate(__func__, MINICU_MEMORY_MANAGED, pointer, bytes, is_valid);
}

cudaError_t cudaMallocHost(void **pointer, size_t bytes) {
    return allocate(__func__, MINICU_MEMORY_MAPPED, pointer, bytes, true);
}

cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned flags) {
    unsigned known = cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined;
    return allocate(__func__, MINICU_MEMORY_MAPPED, pointer, bytes, (flags & ~known) == 0);
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
    Call call;
    if (call_begin(&call, __func__) && memory_has_result_pointer(&call, pointer) && call_require(&call, pitch))
        *pointer = memory_allocate_rows(&call, width, height, pitch);
    return call_end(&call);
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pointer, struct cudaExtent extent) {
    Call call;
    size_t rows = 0, pitch = 0;
    if (call_begin(&call, __func__) &&
        call_require(&call, pointer && !__builtin_mul_overflow(extent.height, extent.depth, &rows))) {
        void *memory = memory_allocate_rows(&call, extent.width, rows, &pitch);
        *pointer = make_cudaPitchedPtr(memory, pitch, extent.width, extent.height);
    }
    return call_end(&call);
}

/* ---- Freeing ---- */

static void release(Call *call, MinicuAddress address) {
    MinicuContext *context = call->runtime->context;
    minicu_label_allocation(context, address, &(MinicuLabel){.freed_at = call->place});
    call_check(call, minicu_free(context, address));
}

/* `kind` is MAPPED for cudaFreeHost. */
static bool may_free(Call *call, const void *pointer, MinicuMemoryKind kind) {
    const char *function = call->function;
    const cudaError_t error = cudaErrorInvalidValue;
    MinicuAllocationInfo info;
    if (!memory_describe(call->runtime, pointer, &info))
        return call_mistake(call, error, NULL,
                            "%s is given a pointer that CUDA did not allocate; memory from malloc or new goes back "
                            "with free or delete",
                            function);
    if (info.is_freed)
        return call_mistake(call, error, pointer, "double free: %s is given memory that is already freed", function);
    if (info.is_variable)
        return call_mistake(call, error, NULL, "%s is given a variable, which cannot be freed", function);
    if (info.is_callers)
        return call_mistake(call, error, pointer,
                            "%s is given memory that was only registered, which cudaHostUnregister undoes", function);
    if (info.address != address_of(pointer))
        return call_mistake(call, error, pointer,
                            "%s is given a pointer %" PRIu64 " bytes into an allocation, not to its start", function,
                            address_of(pointer) - info.address);
    if ((info.kind == MINICU_MEMORY_MAPPED) != (kind == MINICU_MEMORY_MAPPED))
        return call_mistake(call, error, pointer, "%s is given %s", function,
                            kind == MINICU_MEMORY_MAPPED ? "device or managed memory, which goes back with cudaFree"
                                                         : "pinned host memory, which goes back with cudaFreeHost");
    return true;
}

void memory_free(Call *call, void *pointer, MinicuMemoryKind kind) {
    if (!pointer || !capture_allows_unsafe_call(call) || !may_free(call, pointer, kind))
        return;
    if (call_waited(call, minicu_device_wait(call->device->core)) && pools_take_back(call, pointer))
        release(call, address_of(pointer));
}

void memory_free_all(Call *call) {
    Device *device = call->device;
    for (size_t i = 0; i < device->allocations.count; i++) {
        MinicuAllocationInfo info;
        if (minicu_find_allocation(call->runtime->context, device->allocations.items[i], &info) && !info.is_freed &&
            info.device == device->core && !info.is_variable)
            release(call, info.address);
    }
    device->allocations.count = 0;
}

static cudaError_t free_memory(const char *function, void *pointer, MinicuMemoryKind kind) {
    Call call;
    if (call_begin(&call, function))
        memory_free(&call, pointer, kind);
    return call_end(&call);
}

cudaError_t cudaFree(void *pointer) {
    return free_memory(__func__, pointer, MINICU_MEMORY_DEVICE);
}

static void free_in_stream(Call *call, void *pointer, cudaStream_t stream) {
    MinicuStream *core;
    if (capture_is_on(call, &stream)) {
        capture_add(call, stream, &(struct cudaGraphNodeParams){cudaGraphNodeTypeMemFree, .free = {pointer}});
    } else if (streams_find(call, stream, &core) && may_free(call, pointer, MINICU_MEMORY_DEVICE) &&
               pools_take_back(call, pointer)) {
        minicu_label_allocation(call->runtime->context, address_of(pointer), &(MinicuLabel){.freed_at = call->place});
        call_check(call, minicu_stream_free(call->device->core, core, address_of(pointer)));
    }
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream) {
    Call call;
    if (call_begin(&call, __func__) && pointer)
        free_in_stream(&call, pointer, stream);
    return call_end(&call);
}

cudaError_t cudaFreeHost(void *pointer) {
    return free_memory(__func__, pointer, MINICU_MEMORY_MAPPED);
}

/* ---- The host's own memory ---- */

static bool is_live(Call *call, const void *pointer, MinicuMemoryKind kind, MinicuAllocationInfo *info) {
    return memory_describe(call->runtime, pointer, info) && !info->is_freed && info->kind == kind;
}

/* A driver finds out as it pins the pages. The two ends are where a wrong pointer or size shows. */
static bool can_pin(const void *pointer, size_t bytes, bool is_read_only) {
    bool (*can_reach)(MinicuAddress) = is_read_only ? faults_is_readable : faults_is_writable;
    return can_reach(address_of(pointer)) && can_reach(address_of(pointer) + bytes - 1);
}

/* All registered memory is portable and mapped, whatever the flags say. */
static void register_memory(Call *call, void *pointer, size_t bytes, bool is_read_only) {
    MinicuDevice *device = call->device->core;
    if (!call_require(call, can_pin(pointer, bytes, is_read_only)))
        return;
    MinicuStatus status = is_read_only ? minicu_map_constant_host_memory(device, pointer, bytes)
                                       : minicu_map_host_memory(device, pointer, bytes);
    if (call_check(call, status))
        memory_remember(call, address_of(pointer));
}

cudaError_t cudaHostRegister(void *pointer, size_t bytes, unsigned flags) {
    unsigned known = cudaHostRegisterPortable | cudaHostRegisterMapped | cudaHostRegisterReadOnly;
    Call call;
    if (call_begin(&call, __func__) && call_require(&call, pointer && bytes > 0 && (flags & ~known) == 0))
        register_memory(&call, pointer, bytes, flags & cudaHostRegisterReadOnly);
    return call_end(&call);
}

static void unregister_memory(Call *call, void *pointer) {
    MinicuAllocationInfo info;
    if (!memory_describe(call->runtime, pointer, &info) || info.is_freed)
        call_fail(call, cudaErrorHostMemoryNotRegistered);
    else if (!info.is_callers || info.address != address_of(pointer))
        call_mistake(call, cudaErrorInvalidValue, pointer, "%s needs the pointer that cudaHostRegister was given",
                     call->function);
    else if (call_waited(call, minicu_device_wait(call->device->core)))
        release(call, info.address);
}

cudaError_t cudaHostUnregister(void *pointer) {
    Call call;
    if (call_begin(&call, __func__) && call_require(&call, pointer))
        unregister_memory(&call, pointer);
    return call_end(&call);
}

cudaError_t cudaHostGetDevicePointer(void **device_pointer, void *host_pointer, unsigned flags) {
    Call call;
    MinicuAllocationInfo info;
    if (call_begin(&call, __func__) && call_require(&call, device_pointer && flags == 0)) {
        if (memory_describe(call.runtime, host_pointer, &info) && !info.is_freed && info.kind != MINICU_MEMORY_DEVICE)
            *device_pointer = host_pointer;
        else
            call_mistake(&call, cudaErrorInvalidValue, host_pointer,
                         "%s needs memory from cudaHostAlloc or cudaHostRegister", __func__);
    }
    return call_end(&call);
}

/* ---- Questions and hints ---- */

cudaError_t cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes) {
    Call call;
    uint64_t size = 0;
    if (call_begin(&call, __func__) && call_check(&call, minicu_device_free_memory(call.device->core, &size))) {
        if (free_bytes)
            *free_bytes = size;
        if (total_bytes)
            *total_bytes = call.device->info->memory_size;
    }
    return call_end(&call);
}

static enum cudaMemoryType memory_type(MinicuMemoryKind kind) {
    switch (kind) {
    case MINICU_MEMORY_DEVICE: return cudaMemoryTypeDevice;
    case MINICU_MEMORY_MANAGED: return cudaMemoryTypeManaged;
    case MINICU_MEMORY_MAPPED: return cudaMemoryTypeHost;
    }
    UNREACHABLE();
}

static struct cudaPointerAttributes describe_pointer(Runtime *runtime, const void *pointer) {
    void *plain = pointer_to(address_of(pointer));
    MinicuAllocationInfo info;
    if (!memory_describe(runtime, pointer, &info) || info.is_freed)
        return (struct cudaPointerAttributes){cudaMemoryTypeUnregistered, cudaInvalidDeviceId, NULL, plain};
    int ordinal = minicu_device_info(info.device)->index - runtime->devices[0].info->index;
    return (struct cudaPointerAttributes){memory_type(info.kind), ordinal, plain,
                                          info.kind == MINICU_MEMORY_DEVICE ? NULL : plain};
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *pointer) {
    Call call;
    if (call_begin(&call, __func__) && call_require(&call, attributes))
        *attributes = describe_pointer(call.runtime, pointer);
    return call_end(&call);
}

/* A hint changes no result, so a bad one is only the program's to hear of. Returns the device that it concerns. */
static Device *check_hint(Call *call, const void *pointer, size_t bytes, struct cudaMemLocation location) {
    MinicuAllocationInfo info;
    if (!call_require(call, is_live(call, pointer, MINICU_MEMORY_MANAGED, &info) &&
                                bytes <= info.size - (address_of(pointer) - info.address)))
        return NULL;
    return location.type == cudaMemLocationTypeDevice ? call_device(call, location.id) : call->device;
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes, struct cudaMemLocation location, unsigned flags,
                                 cudaStream_t stream) {
    Call call;
    const Device *device;
    MinicuStream *core = NULL;
    if (call_begin(&call, __func__) && call_require(&call, flags == 0) &&
        (device = check_hint(&call, pointer, bytes, location)) && bytes > 0 &&
        (device != call.device || streams_find(&call, stream, &core)))
        call_check(&call, minicu_prefetch(device->core, address_of(pointer), bytes,
                                          location.type != cudaMemLocationTypeDevice, core));
    return call_end(&call);
}

cudaError_t cudaMemAdvise(const void *pointer, size_t bytes, enum cudaMemoryAdvise advice,
                          struct cudaMemLocation location) {
    Call call;
    if (advice == cudaMemAdviseSetReadMostly || advice == cudaMemAdviseUnsetReadMostly) // which name no place
        location.type = cudaMemLocationTypeHost;
    bool is_advice = advice >= cudaMemAdviseSetReadMostly && advice <= cudaMemAdviseUnsetAccessedBy;
    if (call_begin(&call, __func__) && call_require(&call, is_advice))
        check_hint(&call, pointer, bytes, location);
    return call_end(&call);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t bytes, unsigned flags) {
    bool is_known = flags == cudaMemAttachGlobal || flags == cudaMemAttachHost || flags == cudaMemAttachSingle;
    Call call;
    MinicuStream *core;
    if (call_begin(&call, __func__) && call_require(&call, is_known) && streams_find(&call, stream, &core))
        check_hint(&call, pointer, bytes, (struct cudaMemLocation){.type = cudaMemLocationTypeHost});
    return call_end(&call);
}
