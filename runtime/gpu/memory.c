/* A GPU's memory: allocations, copies and textures. */
#include "runtime/gpu/operations.h"
#include "support/base.h"

#include <inttypes.h>
#include <string.h>

/* The driver packs allocations end to end. With a gap after each, a pointer just past one, or just before the next,
 * lies in none, and so cannot pass for a pointer into its neighbour when core chooses a twin. */
enum { GAP = 256 };

enum { MANAGED_FOR_ALL_STREAMS = 1, HOST_PORTABLE_AND_MAPPED = 3, HOST_READ_ONLY = 8, PREFETCH_TO_HOST = -1 };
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
    if (allocation->is_borrowed) {
        unsigned flags = HOST_PORTABLE_AND_MAPPED | (allocation->is_read_only ? HOST_READ_ONLY : 0);
        return GPU_CALL(gpu, cuMemHostRegister_v2, (allocation->host, size, flags));
    }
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

static CuCopySide side_of(const DeviceSpan *span) {
    if (span_is_on_host(span))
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
    if (span_is_on_host(from) && !span_is_on_host(to))
        return GPU_CALL(gpu, cuMemcpyHtoD_v2, (to->address, host_pointer(from->address), transfer->size));
    if (span_is_on_host(to) && !span_is_on_host(from))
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

/* The driver's CUarray_format. */
static int channel_format(MinicuTypeKind type) {
    // clang-format off
    switch (type) {
    case MINICU_TYPE_U8: return 0x01;
    case MINICU_TYPE_U16: return 0x02;
    case MINICU_TYPE_U32: return 0x03;
    case MINICU_TYPE_I8: return 0x08;
    case MINICU_TYPE_I16: return 0x09;
    case MINICU_TYPE_I32: return 0x0a;
    case MINICU_TYPE_F16: return 0x10;
    case MINICU_TYPE_F32: return 0x20;
    case MINICU_TYPE_BF16:
    case MINICU_TYPE_VOID: case MINICU_TYPE_BOOL: case MINICU_TYPE_I64: case MINICU_TYPE_U64: case MINICU_TYPE_F64:
    case MINICU_TYPE_POINTER: case MINICU_TYPE_ARRAY: case MINICU_TYPE_STRUCT: case MINICU_TYPE_TEXTURE:
    case MINICU_TYPE_FUNCTION:
        break; // core refuses these
    }
    // clang-format on
    UNREACHABLE();
}

/* The driver's CUaddress_mode. */
static int address_mode(MinicuEdge edge) {
    switch (edge) {
    case MINICU_EDGE_WRAP: return 0;
    case MINICU_EDGE_CLAMP: return 1;
    case MINICU_EDGE_MIRROR: return 2;
    case MINICU_EDGE_BORDER: return 3;
    }
    UNREACHABLE();
}

MinicuStatus gpu_create_texture(MinicuDevice *device, const MinicuTextureSpec *spec, Allocation *allocation,
                                MinicuTexture *texture) {
    (void)allocation;
    uint64_t texel_size = spec->channels * minicu_scalar_type(spec->type)->size;
    CuResourceSpec resource = {.type = spec->height ? CU_RESOURCE_PITCHED : CU_RESOURCE_LINEAR,
                               .address = spec->address,
                               .format = channel_format(spec->type),
                               .channels = spec->channels,
                               .width = spec->height ? spec->width : spec->width * texel_size,
                               .height = spec->height,
                               .pitch = spec->height ? spec->pitch : 0};
    CuTextureSpec sampling = {.address_mode = {address_mode(spec->edge[0]), address_mode(spec->edge[1])},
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
