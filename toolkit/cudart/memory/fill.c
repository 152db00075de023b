/* Filling memory with a value of 1, 2 or 4 bytes. */
#include "toolkit/cudart/cudart.h"

typedef struct cudaMemsetParams Fill;

static uint8_t byte_of(Fill fill, size_t index) {
    return (uint8_t)(fill.value >> (CHAR_BIT * index));
}

static bool is_one_byte_repeated(Fill fill) {
    for (size_t i = 1; i < fill.elementSize; i++)
        if (byte_of(fill, i) != byte_of(fill, 0))
            return false;
    return true;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* A device fills with bytes alone. So this sets the first value byte by byte, and then copies what it has onto what
 * follows, which doubles it each time: along the first row, and then with whole rows. */
static MinicuStatus fill_by_doubling(MinicuDevice *device, Fill fill, MinicuStream *stream) {
    MinicuAddress start = address_of(fill.dst);
    MinicuStatus status = MINICU_OK;
    for (size_t i = 0; i < fill.elementSize && status == MINICU_OK; i++)
        status =
            minicu_fill(device, &(MinicuFill){.to = start + i, .value = byte_of(fill, i), .size = 1, .stream = stream});

    size_t row_bytes = fill.width * fill.elementSize;
    MinicuCopy copy = {
        .from = start, .to_pitch = fill.pitch, .from_pitch = fill.pitch, .is_async = true, .stream = stream};
    for (size_t done = fill.elementSize; done < row_bytes && status == MINICU_OK; done *= 2) {
        copy.to = start + done;
        copy.size = smaller(done, row_bytes - done);
        status = minicu_copy(device, &copy);
    }
    copy.size = row_bytes;
    for (size_t done = 1; done < fill.height && status == MINICU_OK; done *= 2) {
        copy.to = start + done * fill.pitch;
        copy.rows = smaller(done, fill.height - done);
        status = minicu_copy(device, &copy);
    }
    return status;
}

static MinicuStatus fill_on(MinicuDevice *device, Fill fill, MinicuStream *stream) {
    if (!is_one_byte_repeated(fill))
        return fill_by_doubling(device, fill, stream);
    MinicuFill bytes = {.to = address_of(fill.dst),
                        .value = byte_of(fill, 0),
                        .size = fill.width * fill.elementSize,
                        .rows = fill.height,
                        .pitch = fill.pitch,
                        .stream = stream};
    return minicu_fill(device, &bytes);
}

bool fill_check_shape(Call *call, struct cudaMemsetParams *fill) {
    unsigned size = fill->elementSize;
    bool is_size = size == 1 || size == 2 || size == 4;
    if (!call_require(call, is_size && address_of(fill->dst) % size == 0 && fill->width <= SIZE_MAX / size))
        return false;
    if (fill->height == 1)
        fill->pitch = fill->width * size;
    return call_require(call, fill->width * size <= fill->pitch);
}

void fill_run(Call *call, Fill fill, cudaStream_t stream, bool is_async) {
    if (fill.width == 0 || fill.height == 0)
        return;
    if (capture_is_on(call, &stream)) {
        capture_add(call, stream, &(struct cudaGraphNodeParams){cudaGraphNodeTypeMemset, .memset = fill});
        return;
    }
    MinicuStream *core;
    MinicuAllocationInfo target;
    if (!streams_find(call, stream, &core) || !fill_check_shape(call, &fill) ||
        !copy_check_target(call, fill.dst, fill.width * fill.elementSize, fill.height, fill.pitch, &target))
        return;
    if (call->device->fault != cudaSuccess || !call_check(call, fill_on(call->device->core, fill, core)))
        return;
    if (!is_async && target.kind == MINICU_MEMORY_MAPPED) // the one case in which CUDA promises to wait
        call_waited(call, minicu_stream_wait(call->device->core, core));
}

static cudaError_t fill_as(const char *function, struct cudaPitchedPtr volume, int value, struct cudaExtent extent,
                           cudaStream_t stream, bool is_async) {
    Call call;
    if (call_begin(&call, function))
        call_require(&call, extent.width <= volume.pitch || extent.height == 0);
    for (size_t z = 0; call.error == cudaSuccess && z < extent.depth; z++) {
        void *slice = pointer_to(address_of(volume.ptr) + z * volume.ysize * volume.pitch);
        fill_run(&call, (Fill){slice, volume.pitch, (uint8_t)value, 1, extent.width, extent.height}, stream, is_async);
    }
    return call_end(&call);
}

cudaError_t cudaMemset(void *pointer, int value, size_t bytes) {
    return fill_as(__func__, make_cudaPitchedPtr(pointer, bytes, bytes, 1), value, make_cudaExtent(bytes, 1, 1), NULL,
                   false);
}

cudaError_t cudaMemsetAsync(void *pointer, int value, size_t bytes, cudaStream_t stream) {
    return fill_as(__func__, make_cudaPitchedPtr(pointer, bytes, bytes, 1), value, make_cudaExtent(bytes, 1, 1), stream,
                   true);
}

cudaError_t cudaMemset2D(void *pointer, size_t pitch, int value, size_t width, size_t height) {
    return fill_as(__func__, make_cudaPitchedPtr(pointer, pitch, width, height), value,
                   make_cudaExtent(width, height, 1), NULL, false);
}

cudaError_t cudaMemset2DAsync(void *pointer, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
    return fill_as(__func__, make_cudaPitchedPtr(pointer, pitch, width, height), value,
                   make_cudaExtent(width, height, 1), stream, true);
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr pointer, int value, struct cudaExtent extent) {
    return fill_as(__func__, pointer, value, extent, NULL, false);
}

cudaError_t cudaMemset3DAsync(struct cudaPitchedPtr pointer, int value, struct cudaExtent extent, cudaStream_t stream) {
    return fill_as(__func__, pointer, value, extent, stream, true);
}
