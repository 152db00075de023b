/* A GPU's memory: allocations, copies and textures. */
#include "runtime/gpu/operations.h"

#include <inttypes.h>
#include <string.h>

/* The driver packs allocations end to end. With a gap after each, a pointer just past one, or just before the next,
 * lies in none, and so cannot pass for a pointer into its neighbour when core chooses a twin. */
enum { GAP = 256 };

enum { MANAGED_FOR_ALL_STREAMS = 1, HOST_PORTABLE_AND_MAPPED = 3, PREFETCH_TO_HOST = -1 };
enum { TEXTURE_READ_AS_INTEGER = 1, TEXTURE_NORMALIZED_COORDINATES = 2 };

static void *host_pointer(MinicuAddress address) {
    return (void *)(uintptr_t)address;
}

static MinicuStatus allocate_by_kind(Gpu *gpu, Allocation *allocation, size_t size) {
    switch (allocation->kind) {
    case MINICU_MEMORY_DEVICE: return GPU_CALL(gpu, cuMemAlloc_v2, (&allocation->address, size));
    case MINICU_MEMORY_MANAGED:
        return GPU_CALL(gpu, cuMemAllocManaged, (&allocation->address, size, MANAGED_FOR_ALL_STREAMS));
    case MINICU_MEMORY_MAPPED: {
        void *memory = NULL;
        MinicuStatus status = GPU_CALL(gpu, cuMemHostAlloc, (&memory, size, HOST_PORTABLE_AND_MAPPED));
        allocation->address = (uintptr_t)memory;
        return status;
    }
    }
    return context_fail(gpu->device.context, MINICU_ERROR_ARGUMENT, "there is no such kind of memory");
}

MinicuStatus gpu_allocate(MinicuDevice *device, Allocation *allocation) {
    Gpu *gpu = gpu_of(device);
    uint64_t size = allocation->size;
    if (allocation->is_borrowed)
        return GPU_CALL(gpu, cuMemHostRegister_v2, (allocation->host, size, HOST_PORTABLE_AND_MAPPED));
    MinicuStatus status = allocate_by_kind(gpu, allocation, size < SIZE_MAX - GAP ? size + GAP : size);
    if (status == MINICU_ERROR_OUT_OF_MEMORY) {
        context_fail(device->context, status, "out of memory: cannot allocate %" PRIu64 " bytes on %s (%s)", size,
                     device->info.id, gpu_error_name(gpu->driver, CU_OUT_OF_MEMORY));
        context_set_driver_error(device->context, CU_OUT_OF_MEMORY);
    }
    return status;
}

MinicuStatus gpu_release(MinicuDevice *device, Allocation *allocation) {
    Gpu *gpu = gpu_of(device);
    if (allocation->is_borrowed)
        return GPU_CALL(gpu, cuMemHostUnregister, (allocation->host));
    if (allocation->kind == MINICU_MEMORY_MAPPED)
        return GPU_CALL(gpu, cuMemFreeHost, (host_pointer(allocation->address)));
    return GPU_CALL(gpu, cuMemFree_v2, (allocation->address));
}

MinicuStatus gpu_free_memory(MinicuDevice *device, uint64_t *size) {
    size_t available = 0, total = 0;
    MinicuStatus status = GPU_CALL(gpu_of(device), cuMemGetInfo_v2, (&available, &total));
    *size = available;
    return status;
}

/* ---- Copies ---- */

static bool is_on_host(const DeviceSpan *span) {
    return !span->allocation || span->allocation->kind == MINICU_MEMORY_MAPPED;
}

static CuCopySide side_of(const DeviceSpan *span) {
    if (is_on_host(span))
        return (CuCopySide){.type = CU_MEMORY_HOST, .host = host_pointer(span->address), .pitch = span->pitch};
    return (CuCopySide){.type = CU_MEMORY_DEVICE, .device = span->address, .pitch = span->pitch};
}

MinicuStatus gpu_copy(MinicuDevice *device, const DeviceTransfer *transfer) {
    Gpu *gpu = gpu_of(device);
    const DeviceSpan *to = &transfer->to, *from = &transfer->from;
    if (transfer->rows > 1) {
        CuCopy2D copy = {.from = side_of(from), .to = side_of(to), .width = transfer->size, .height = transfer->rows};
        return transfer->is_async ? GPU_CALL(gpu, cuMemcpy2DAsync_v2, (&copy, transfer->stream))
                                  : GPU_CALL(gpu, cuMemcpy2DUnaligned_v2, (&copy));
    }
    if (transfer->is_async)
        return GPU_CALL(gpu, cuMemcpyAsync, (to->address, from->address, transfer->size, transfer->stream));
    if (is_on_host(from) && !is_on_host(to))
        return GPU_CALL(gpu, cuMemcpyHtoD_v2, (to->address, host_pointer(from->address), transfer->size));
    if (is_on_host(to) && !is_on_host(from))
        return GPU_CALL(gpu, cuMemcpyDtoH_v2, (host_pointer(to->address), from->address, transfer->size));
    return GPU_CALL(gpu, cuMemcpy, (to->address, from->address, transfer->size));
}

MinicuStatus gpu_fill(MinicuDevice *device, const DeviceTransfer *transfer, uint8_t value) {
    Gpu *gpu = gpu_of(device);
    const DeviceSpan *to = &transfer->to;
    if (transfer->rows == 1)
        return GPU_CALL(gpu, cuMemsetD8Async, (to->address, value, transfer->size, transfer->stream));
    return GPU_CALL(gpu, cuMemsetD2D8Async,
                    (to->address, to->pitch, value, transfer->size, transfer->rows, transfer->stream));
}

MinicuStatus gpu_prefetch(MinicuDevice *device, MinicuAddress address, uint64_t size, bool to_host,
                          DeviceStream *stream) {
    Gpu *gpu = gpu_of(device);
    return GPU_CALL(gpu, cuMemPrefetchAsync, (address, size, to_host ? PREFETCH_TO_HOST : gpu->handle, stream));
}

/* ---- Textures ---- */

typedef struct ChannelFormat {
    int code; // the driver's
    unsigned size;
} ChannelFormat;

static const ChannelFormat formats[] = {
    [MINICU_TYPE_U8] = {0x01, 1},  [MINICU_TYPE_U16] = {0x02, 2}, [MINICU_TYPE_U32] = {0x03, 4},
    [MINICU_TYPE_I8] = {0x08, 1},  [MINICU_TYPE_I16] = {0x09, 2}, [MINICU_TYPE_I32] = {0x0a, 4},
    [MINICU_TYPE_F16] = {0x10, 2}, [MINICU_TYPE_F32] = {0x20, 4},
};

static const int address_modes[] = {
    [MINICU_EDGE_WRAP] = 0, [MINICU_EDGE_CLAMP] = 1, [MINICU_EDGE_MIRROR] = 2, [MINICU_EDGE_BORDER] = 3};

MinicuStatus gpu_create_texture(MinicuDevice *device, const MinicuTextureSpec *spec, Allocation *allocation,
                                MinicuTexture *texture) {
    (void)allocation;
    ChannelFormat format = formats[spec->type];
    CuResourceSpec resource = {.type = spec->height ? CU_RESOURCE_PITCHED : CU_RESOURCE_LINEAR,
                               .address = spec->address,
                               .format = format.code,
                               .channels = spec->channels,
                               .width = spec->height ? spec->width : spec->width * spec->channels * format.size,
                               .height = spec->height,
                               .pitch = spec->height ? spec->pitch : 0};
    CuTextureSpec sampling = {.address_mode = {address_modes[spec->edge[0]], address_modes[spec->edge[1]]},
                              .filter_mode = spec->height && spec->linear_filter};
    if (!spec->normalized_values && spec->type != MINICU_TYPE_F16 && spec->type != MINICU_TYPE_F32)
        sampling.flags |= TEXTURE_READ_AS_INTEGER;
    if (spec->normalized_coordinates)
        sampling.flags |= TEXTURE_NORMALIZED_COORDINATES;
    memcpy(sampling.border, spec->border, sizeof sampling.border);
    return GPU_CALL(gpu_of(device), cuTexObjectCreate, (texture, &resource, &sampling, NULL));
}

MinicuStatus gpu_destroy_texture(MinicuDevice *device, MinicuTexture texture) {
    return GPU_CALL(gpu_of(device), cuTexObjectDestroy, (texture));
}
