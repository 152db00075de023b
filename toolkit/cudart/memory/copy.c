/* cudaMemcpy in all its forms, and the mistakes that are made with it. */
#include "toolkit/cudart/cudart.h"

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

static bool check_kind(Call *call, enum cudaMemcpyKind kind) {
    return (unsigned)kind <= cudaMemcpyDefault ||
           call_mistake(call, cudaErrorInvalidMemcpyDirection, NULL, "%u is no direction for %s", (unsigned)kind,
                        call->function);
}

/* Describes the two ends, and checks them. */
static bool check_copy(Call *call, Copy copy, Side *to, Side *from) {
    bool both = copy.kind == cudaMemcpyDeviceToDevice;
    *to = describe_side(call, "destination", copy.to, both || copy.kind == cudaMemcpyHostToDevice);
    *from = describe_side(call, "source", copy.from, both || copy.kind == cudaMemcpyDeviceToHost);
    if (copy.width > copy.to_pitch || copy.width > copy.from_pitch)
        return call_mistake(call, cudaErrorInvalidPitchValue, NULL,
                            "%s copies rows of %zu bytes, which is more than the pitch of its %s; both count bytes",
                            call->function, copy.width, copy.width > copy.to_pitch ? "destination" : "source");
    return check_side(call, to, extent_of(copy.width, copy.rows, copy.to_pitch)) &&
           check_side(call, from, extent_of(copy.width, copy.rows, copy.from_pitch)) &&
           check_direction(call, to, from, copy.kind);
}

bool copy_check_target(Call *call, void *to, size_t width, size_t rows, size_t pitch, MinicuAllocationInfo *info) {
    Side side = describe_side(call, "destination", to, true);
    *info = side.allocation;
    if (!check_side(call, &side, extent_of(width, rows, pitch)))
        return false;
    return side.is_allocated || call_mistake(call, cudaErrorInvalidValue, NULL,
                                             "%s is given a host pointer; use memset for host memory", call->function);
}

static void capture_volume(Call *call, struct cudaMemcpy3DParms volume, cudaStream_t stream) {
    capture_add(call, stream, &(struct cudaGraphNodeParams){cudaGraphNodeTypeMemcpy, .memcpy.copyParams = volume});
}

void copy_run(Call *call, Copy copy) {
    if (!check_kind(call, copy.kind) || copy.width == 0 || copy.rows == 0)
        return;
    if (copy.is_async && capture_is_on(call, &copy.stream)) {
        capture_volume(call, copy_as_volume(copy), copy.stream);
        return;
    }
    MinicuStream *stream = NULL;
    Side to, from;
    if (!streams_find(call, copy.stream, &stream) || !check_copy(call, copy, &to, &from))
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
        .is_async = copy.is_async || stream,
        .stream = stream,
    };
    MinicuStatus status = call->device->fault == cudaSuccess ? minicu_copy(call->device->core, &core) : MINICU_OK;
    if (status == MINICU_OK && waits && stream && !copy.is_async) // the thread's own default stream
        status = minicu_stream_wait(call->device->core, stream);
    (waits ? call_waited : call_check)(call, status);
}

static cudaError_t copy_as(const char *function, Copy copy) {
    Call call;
    if (call_begin(&call, function))
        copy_run(&call, copy);
    return call_end(&call);
}

Copy copy_plain(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
    return (Copy){to, from, bytes, 1, bytes, bytes, kind, false, NULL};
}

Copy copy_in_stream(Copy copy, cudaStream_t stream) {
    copy.is_async = true;
    copy.stream = stream;
    return copy;
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind) {
    return copy_as(__func__, copy_plain(to, from, bytes, kind));
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream) {
    return copy_as(__func__, copy_in_stream(copy_plain(to, from, bytes, kind), stream));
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

/* On GPUs, waits for both devices first and for the copy after, which orders it at least as strictly as CUDA does.
 * The CPU device needs no wait, and the checker must not hear of one that CUDA does not promise. */
static bool wait_for_peer(Call *call, const Copy *copy, const Device *device) {
    bool is_needless = copy->is_async && device->info->kind == MINICU_DEVICE_CPU;
    return is_needless || call_check(call, minicu_device_wait(device->core));
}

static cudaError_t copy_between(const char *function, Copy copy, int to_device, int from_device) {
    Call call;
    const Device *to, *from;
    if (call_begin(&call, function) && (to = call_device(&call, to_device)) &&
        (from = call_device(&call, from_device)) && wait_for_peer(&call, &copy, to) &&
        wait_for_peer(&call, &copy, from)) {
        copy_run(&call, copy);
        if (call.error == cudaSuccess)
            wait_for_peer(&call, &copy, call.device);
    }
    return call_end(&call);
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t bytes) {
    return copy_between(__func__, copy_plain(to, from, bytes, cudaMemcpyDeviceToDevice), to_device, from_device);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device, size_t bytes,
                                cudaStream_t stream) {
    Copy copy = copy_in_stream(copy_plain(to, from, bytes, cudaMemcpyDeviceToDevice), stream);
    return copy_between(__func__, copy, to_device, from_device);
}

/* ---- Variables ---- */

bool copy_find_variable(Call *call, VariableEnd end, Copy *copy) {
    const Symbol *symbol = images_symbol(call, end.shadow);
    if (!symbol)
        return false;
    if (copy->kind != end.direction && copy->kind != cudaMemcpyDeviceToDevice && copy->kind != cudaMemcpyDefault)
        return call_mistake(call, cudaErrorInvalidMemcpyDirection, NULL, "wrong direction: %s needs %s", call->function,
                            kind_names[end.direction]);
    if (end.offset > symbol->size || copy->width > symbol->size - end.offset)
        return call_mistake(call, cudaErrorInvalidValue, NULL,
                            "%s goes past the end of '%s': %zu bytes from offset %zu do not fit its %zu bytes%s",
                            call->function, symbol->name, copy->width, end.offset, symbol->size,
                            end.offset == end.direction ? "; the fourth argument is an offset, not the direction" : "");

    char *address = images_symbol_address(call, symbol);
    if (!address)
        return false;
    if (end.direction == cudaMemcpyHostToDevice)
        copy->to = address + end.offset;
    else
        copy->from = address + end.offset;
    if (copy->kind == end.direction) // the default argument says nothing
        copy->kind = cudaMemcpyDefault;
    return true;
}

static cudaError_t copy_symbol_as(const char *function, const void *shadow, size_t offset,
                                  enum cudaMemcpyKind direction, Copy copy) {
    Call call;
    if (call_begin(&call, function) && copy_find_variable(&call, (VariableEnd){shadow, offset, direction}, &copy))
        copy_run(&call, copy);
    return call_end(&call);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t bytes, size_t offset,
                               enum cudaMemcpyKind kind) {
    return copy_symbol_as(__func__, symbol, offset, cudaMemcpyHostToDevice, copy_plain(NULL, from, bytes, kind));
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind) {
    return copy_symbol_as(__func__, symbol, offset, cudaMemcpyDeviceToHost, copy_plain(to, NULL, bytes, kind));
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t bytes, size_t offset,
                                    enum cudaMemcpyKind kind, cudaStream_t stream) {
    Copy copy = copy_in_stream(copy_plain(NULL, from, bytes, kind), stream);
    return copy_symbol_as(__func__, symbol, offset, cudaMemcpyHostToDevice, copy);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t bytes, size_t offset,
                                      enum cudaMemcpyKind kind, cudaStream_t stream) {
    Copy copy = copy_in_stream(copy_plain(to, NULL, bytes, kind), stream);
    return copy_symbol_as(__func__, symbol, offset, cudaMemcpyDeviceToHost, copy);
}

/* ---- Volumes ---- */

static void *slice_of(struct cudaPitchedPtr volume, struct cudaPos corner, size_t z) {
    return pointer_to(address_of(volume.ptr) + ((corner.z + z) * volume.ysize + corner.y) * volume.pitch + corner.x);
}

/* A single row needs no pitch, and graphs' programs often give none. */
static size_t pitch_of(struct cudaPitchedPtr end, struct cudaExtent extent) {
    return extent.height == 1 && extent.depth == 1 ? extent.width : end.pitch;
}

static Copy copy_of_slice(const struct cudaMemcpy3DParms *volume, size_t z) {
    return (Copy){.to = slice_of(volume->dstPtr, volume->dstPos, z),
                  .from = slice_of(volume->srcPtr, volume->srcPos, z),
                  .width = volume->extent.width,
                  .rows = volume->extent.height,
                  .to_pitch = pitch_of(volume->dstPtr, volume->extent),
                  .from_pitch = pitch_of(volume->srcPtr, volume->extent),
                  .kind = volume->kind};
}

struct cudaMemcpy3DParms copy_as_volume(Copy copy) {
    return (struct cudaMemcpy3DParms){
        .srcPtr = make_cudaPitchedPtr(pointer_to(address_of(copy.from)), copy.from_pitch, copy.width, copy.rows),
        .dstPtr = make_cudaPitchedPtr(copy.to, copy.to_pitch, copy.width, copy.rows),
        .extent = make_cudaExtent(copy.width, copy.rows, 1),
        .kind = copy.kind,
    };
}

static bool has_no_arrays(Call *call, const struct cudaMemcpy3DParms *volume) {
    return (!volume->srcArray && !volume->dstArray) || call_unsupported(call, "a 3D copy to or from an array");
}

static bool is_empty(struct cudaExtent extent) {
    return extent.width == 0 || extent.height == 0 || extent.depth == 0;
}

bool copy_check_volume(Call *call, const struct cudaMemcpy3DParms *volume) {
    Side to, from;
    return has_no_arrays(call, volume) && check_kind(call, volume->kind) &&
           call_require(call, !is_empty(volume->extent)) && check_copy(call, copy_of_slice(volume, 0), &to, &from) &&
           check_copy(call, copy_of_slice(volume, volume->extent.depth - 1), &to, &from);
}

void copy_run_volume(Call *call, const struct cudaMemcpy3DParms *volume, cudaStream_t stream) {
    if (!is_empty(volume->extent) && capture_is_on(call, &stream)) {
        capture_volume(call, *volume, stream);
        return;
    }
    for (size_t z = 0; call->error == cudaSuccess && z < volume->extent.depth; z++)
        copy_run(call, copy_in_stream(copy_of_slice(volume, z), stream));
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *copy) {
    Call call;
    if (!call_begin(&call, __func__) || !call_require(&call, copy) || !has_no_arrays(&call, copy))
        return call_end(&call);
    for (size_t z = 0; call.error == cudaSuccess && z < copy->extent.depth; z++)
        copy_run(&call, copy_of_slice(copy, z));
    return call_end(&call);
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *copy, cudaStream_t stream) {
    Call call;
    if (call_begin(&call, __func__) && call_require(&call, copy) && has_no_arrays(&call, copy))
        copy_run_volume(&call, copy, stream);
    return call_end(&call);
}
