/* cudaMemcpy and cudaMemset in all their forms, and the mistakes that are made with them. */
#include "runtime/cudart/cudart.h"

/* One end of a copy, or the target of a fill. */
typedef struct Side {
    const char *role; // "source" or "destination"
    const void *pointer;
    bool should_be_on_device; // by the kind of the copy
    bool is_allocated;        // by CUDA
    MinicuAllocationInfo allocation;
} Side;

static const char *const kind_names[] = {"cudaMemcpyHostToHost", "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
                                         "cudaMemcpyDeviceToDevice", "cudaMemcpyDefault"};

static Side describe_side(Call *call, const char *role, const void *pointer, bool should_be_on_device) {
    Side side = {.role = role, .pointer = pointer, .should_be_on_device = should_be_on_device};
    side.is_allocated = memory_describe(call->runtime, pointer, &side.allocation);
    return side;
}

static bool is_on_device(const Side *side) {
    return side->is_allocated && side->allocation.kind == MINICU_MEMORY_DEVICE;
}

/* The bytes from the start of the first row to the end of the last. */
static size_t extent_of(size_t width, size_t rows, size_t pitch) {
    size_t extent;
    return __builtin_mul_overflow(rows - 1, pitch, &extent) || __builtin_add_overflow(extent, width, &extent) ? SIZE_MAX
                                                                                                              : extent;
}

static bool check_side(Call *call, const Side *side, size_t bytes) {
    const char *function = call->function;
    const cudaError_t error = cudaErrorInvalidValue;
    if (!side->pointer)
        return call_mistake(call, error, NULL, "the %s of %s is NULL; was it allocated?", side->role, function);
    if (!side->is_allocated) {
        const Symbol *symbol = side->should_be_on_device ? images_shadow_at(call->runtime, side->pointer) : NULL;
        if (symbol)
            return call_mistake(call, error, NULL,
                                "the %s of %s is the device variable '%s', whose address the host does not have; use "
                                "cudaMemcpyToSymbol, cudaMemcpyFromSymbol or cudaGetSymbolAddress",
                                side->role, function, symbol->name);
        if (side->should_be_on_device && !faults_is_readable(address_of(side->pointer)))
            return call_mistake(call, error, NULL,
                                "the %s of %s, %p, is in no allocation: it was never set, or is past the end of one",
                                side->role, function, side->pointer);
        return true;
    }
    if (side->allocation.is_freed)
        return call_mistake(call, error, side->pointer, "the %s of %s has been freed", side->role, function);
    uint64_t offset = address_of(side->pointer) - side->allocation.address, size = side->allocation.size;
    if (bytes > size - offset)
        return call_mistake(call, error, side->pointer,
                            "%s goes past the end of its %s: %zu bytes from offset %" PRIu64
                            " do not fit an allocation of %" PRIu64 " bytes",
                            function, side->role, bytes, offset, size);
    return true;
}

/* CUDA refuses a copy only where the kind takes the host's ordinary memory for the device's. It goes by the addresses
 * otherwise, so that other wrong kinds work. */
static bool check_direction(Call *call, const Side *to, const Side *from, enum cudaMemcpyKind kind) {
    bool is_refused =
        (to->should_be_on_device && !to->is_allocated) || (from->should_be_on_device && !from->is_allocated);
    bool is_wrong =
        (is_on_device(to) && !to->should_be_on_device) || (is_on_device(from) && !from->should_be_on_device);
    if (kind == cudaMemcpyDefault || (!is_refused && !is_wrong))
        return true;
    bool from_device = is_on_device(from) || (from->is_allocated && from->should_be_on_device);
    bool to_device = is_on_device(to) || (to->is_allocated && to->should_be_on_device);
    const char *advice = "the destination comes first, and device memory comes from cudaMalloc";
    return call_mistake(call, is_refused ? cudaErrorInvalidValue : cudaSuccess, to_device ? to->pointer : from->pointer,
                        "wrong direction: %s is given %s, but copies from %s memory to %s memory; %s", call->function,
                        kind_names[kind], from_device ? "device" : "host", to_device ? "device" : "host",
                        is_refused ? advice : "CUDA goes by the pointers, and copies all the same");
}

void copy_run(Call *call, Copy copy) {
    MinicuStream *stream = NULL;
    if ((unsigned)copy.kind > cudaMemcpyDefault) {
        call_mistake(call, cudaErrorInvalidMemcpyDirection, NULL, "%u is no direction for %s", (unsigned)copy.kind,
                     call->function);
        return;
    }
    if (copy.width == 0 || copy.rows == 0 || !streams_find(call, copy.stream, &stream))
        return;
    if (copy.width > copy.to_pitch || copy.width > copy.from_pitch) {
        call_mistake(call, cudaErrorInvalidPitchValue, NULL,
                     "%s copies rows of %zu bytes, which is more than the pitch of its %s; both count bytes",
                     call->function, copy.width, copy.width > copy.to_pitch ? "destination" : "source");
        return;
    }
    bool both = copy.kind == cudaMemcpyDeviceToDevice;
    Side to = describe_side(call, "destination", copy.to, both || copy.kind == cudaMemcpyHostToDevice);
    Side from = describe_side(call, "source", copy.from, both || copy.kind == cudaMemcpyDeviceToHost);
    if (!check_side(call, &to, extent_of(copy.width, copy.rows, copy.to_pitch)) ||
        !check_side(call, &from, extent_of(copy.width, copy.rows, copy.from_pitch)) ||
        !check_direction(call, &to, &from, copy.kind))
        return;

    // Even an Async copy waits if it is into ordinary memory, and even a plain one does not within the device.
    bool waits = copy.is_async ? !to.is_allocated : !(is_on_device(&to) && is_on_device(&from));
    MinicuCopy core = {
        .to = address_of(copy.to),
        .from = address_of(copy.from),
        .size = copy.width,
        .rows = copy.rows,
        .to_pitch = copy.to_pitch,
        .from_pitch = copy.from_pitch,
        .is_async = copy.is_async,
        .stream = stream,
    };
    MinicuStatus status = call->device->fault == cudaSuccess ? minicu_copy(call->device->core, &core) : MINICU_OK;
    (waits ? call_waited : call_check)(call, status);
}

static cudaError_t copy_as(const char *function, Copy copy) {
    Call call;
    if (call_begin(&call, function))
        copy_run(&call, copy);
    return call_end(&call);
}

static Copy plain_copy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
    return (Copy){to, from, bytes, 1, bytes, bytes, kind, false, NULL};
}

static Copy in_stream(Copy copy, cudaStream_t stream) {
    copy.is_async = true;
    copy.stream = stream;
    return copy;
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
    return copy_as(__func__, plain_copy(to, from, bytes, kind));
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_as(__func__, in_stream(plain_copy(to, from, bytes, kind), stream));
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width, size_t height,
                         enum cudaMemcpyKind kind) {
    return copy_as(__func__, (Copy){to, from, width, height, to_pitch, from_pitch, kind, false, NULL});
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                              size_t height, enum cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_as(__func__, (Copy){to, from, width, height, to_pitch, from_pitch, kind, true, stream});
}

/* ---- Between devices ---- */

/* Waits for both devices first, and for the copy after, which orders it at least as strictly as CUDA does. */
static cudaError_t copy_between(const char *function, Copy copy, int to_device, int from_device) {
    Call call;
    const Device *to, *from;
    if (call_begin(&call, function) && (to = call_device(&call, to_device)) &&
        (from = call_device(&call, from_device)) && call_check(&call, minicu_device_wait(to->core)) &&
        call_check(&call, minicu_device_wait(from->core))) {
        copy_run(&call, copy);
        if (call.error == cudaSuccess)
            call_check(&call, minicu_device_wait(call.device->core));
    }
    return call_end(&call);
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t bytes) {
    return copy_between(__func__, plain_copy(to, from, bytes, cudaMemcpyDeviceToDevice), to_device, from_device);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device, size_t bytes,
                                cudaStream_t stream) {
    Copy copy = in_stream(plain_copy(to, from, bytes, cudaMemcpyDeviceToDevice), stream);
    return copy_between(__func__, copy, to_device, from_device);
}

/* ---- Variables ---- */

/* `copy` lacks the end that is the variable: its destination if `direction` is cudaMemcpyHostToDevice. */
static void copy_symbol(Call *call, const Symbol *symbol, size_t offset, enum cudaMemcpyKind direction, Copy copy) {
    if (copy.kind != direction && copy.kind != cudaMemcpyDeviceToDevice && copy.kind != cudaMemcpyDefault) {
        call_mistake(call, cudaErrorInvalidMemcpyDirection, NULL, "wrong direction: %s needs %s", call->function,
                     kind_names[direction]);
    } else if (offset > symbol->size || copy.width > symbol->size - offset) {
        call_mistake(call, cudaErrorInvalidValue, NULL,
                     "%s goes past the end of '%s': %zu bytes from offset %zu do not fit its %zu bytes%s",
                     call->function, symbol->name, copy.width, offset, symbol->size,
                     offset == direction ? "; the fourth argument is an offset, not the direction" : "");
    } else {
        char *address = images_symbol_address(call, symbol);
        if (!address)
            return;
        if (direction == cudaMemcpyHostToDevice)
            copy.to = address + offset;
        else
            copy.from = address + offset;
        copy.kind = copy.kind == direction ? cudaMemcpyDefault : copy.kind; // the default argument says nothing
        copy_run(call, copy);
    }
}

static cudaError_t copy_symbol_as(const char *function, const void *shadow, size_t offset,
                                  enum cudaMemcpyKind direction, Copy copy) {
    Call call;
    const Symbol *symbol;
    if (call_begin(&call, function) && (symbol = images_symbol(&call, shadow)))
        copy_symbol(&call, symbol, offset, direction, copy);
    return call_end(&call);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               enum cudaMemcpyKind kind) {
    return copy_symbol_as(__func__, symbol, offset, cudaMemcpyHostToDevice, plain_copy(NULL, from, bytes, kind));
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind) {
    return copy_symbol_as(__func__, symbol, offset, cudaMemcpyDeviceToHost, plain_copy(to, NULL, bytes, kind));
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes, size_t offset,
                                    enum cudaMemcpyKind kind, cudaStream_t stream) {
    Copy copy = in_stream(plain_copy(NULL, from, bytes, kind), stream);
    return copy_symbol_as(__func__, symbol, offset, cudaMemcpyHostToDevice, copy);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream) {
    Copy copy = in_stream(plain_copy(to, NULL, bytes, kind), stream);
    return copy_symbol_as(__func__, symbol, offset, cudaMemcpyDeviceToHost, copy);
}

/* ---- Volumes ---- */

static void *slice_of(struct cudaPitchedPtr volume, struct cudaPos corner, size_t z) {
    return pointer_to(address_of(volume.ptr) + ((corner.z + z) * volume.ysize + corner.y) * volume.pitch + corner.x);
}

static cudaError_t copy_volume(const char *function, const struct cudaMemcpy3DParms *p, bool is_async,
                               cudaStream_t stream) {
    Call call;
    if (call_begin(&call, function) && call_require(&call, p) && (p->srcArray || p->dstArray))
        call_unsupported(&call, "a 3D copy to or from an array");
    for (size_t z = 0; call.error == cudaSuccess && p && z < p->extent.depth; z++)
        copy_run(&call, (Copy){slice_of(p->dstPtr, p->dstPos, z), slice_of(p->srcPtr, p->srcPos, z), p->extent.width,
                               p->extent.height, p->dstPtr.pitch, p->srcPtr.pitch, p->kind, is_async, stream});
    return call_end(&call);
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *copy) {
    return copy_volume(__func__, copy, false, NULL);
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *copy, cudaStream_t stream) {
    return copy_volume(__func__, copy, true, stream);
}

/* ---- Filling ---- */

static void fill_rows(Call *call, MinicuFill fill, cudaStream_t stream) {
    if (fill.size == 0 || fill.rows == 0 || !streams_find(call, stream, &fill.stream) ||
        !call_require(call, fill.size <= fill.pitch))
        return;
    Side to = describe_side(call, "destination", pointer_to(fill.to), true);
    if (!check_side(call, &to, extent_of(fill.size, fill.rows, fill.pitch)))
        return;
    if (!to.is_allocated) {
        call_mistake(call, cudaErrorInvalidValue, NULL, "%s is given a host pointer; use memset for host memory",
                     call->function);
    } else if (call->device->fault == cudaSuccess && call_check(call, minicu_fill(call->device->core, &fill))) {
        if (!stream && to.allocation.kind == MINICU_MEMORY_MAPPED) // the one case in which CUDA promises to wait
            call_waited(call, minicu_stream_wait(call->device->core, NULL));
    }
}

static cudaError_t fill_as(const char *function, struct cudaPitchedPtr volume, int value, struct cudaExtent extent,
                           cudaStream_t stream) {
    Call call;
    call_begin(&call, function);
    for (size_t z = 0; call.error == cudaSuccess && z < extent.depth; z++) {
        MinicuFill fill = {.to = address_of(slice_of(volume, make_cudaPos(0, 0, 0), z)),
                           .value = (uint8_t)value,
                           .size = extent.width,
                           .rows = extent.height,
                           .pitch = volume.pitch};
        fill_rows(&call, fill, stream);
    }
    return call_end(&call);
}

cudaError_t cudaMemset(void *pointer, int value, size_t bytes) {
    return fill_as(__func__, make_cudaPitchedPtr(pointer, bytes, bytes, 1), value, make_cudaExtent(bytes, 1, 1), NULL);
}

cudaError_t cudaMemsetAsync(void *pointer, int value, size_t bytes, cudaStream_t stream) {
    return fill_as(__func__, make_cudaPitchedPtr(pointer, bytes, bytes, 1), value, make_cudaExtent(bytes, 1, 1),
                   stream);
}

cudaError_t cudaMemset2D(void *pointer, size_t pitch, int value, size_t width, size_t height) {
    return fill_as(__func__, make_cudaPitchedPtr(pointer, pitch, width, height), value,
                   make_cudaExtent(width, height, 1), NULL);
}

cudaError_t cudaMemset2DAsync(void *pointer, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
    return fill_as(__func__, make_cudaPitchedPtr(pointer, pitch, width, height), value,
                   make_cudaExtent(width, height, 1), stream);
}

cudaError_t cudaMemset3D(struct cudaPitchedPtr pointer, int value, struct cudaExtent extent) {
    return fill_as(__func__, pointer, value, extent, NULL);
}
