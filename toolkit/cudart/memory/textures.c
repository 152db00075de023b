/* Arrays and texture objects. An array is pitched device memory that the program cannot point into. */
#include "toolkit/cudart/cudart.h"

struct cudaArray {
    Handle handle;
    struct cudaChannelFormatDesc format;
    char *memory;
    size_t width, height; // in texels; a 1D array has one row
    size_t pitch;
};

struct cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, enum cudaChannelFormatKind kind) {
    return (struct cudaChannelFormatDesc){x, y, z, w, kind};
}

static size_t texel_size(struct cudaChannelFormatDesc format) {
    return (size_t)(format.x + format.y + format.z + format.w) / CHAR_BIT;
}

static MinicuTypeKind of_width(int bits, MinicuTypeKind of_8, MinicuTypeKind of_16, MinicuTypeKind of_32) {
    if (bits == 8)
        return of_8;
    if (bits == 16)
        return of_16;
    return bits == 32 ? of_32 : MINICU_TYPE_VOID;
}

/* MINICU_TYPE_VOID if there is none. The program may give any number as `kind`. */
static MinicuTypeKind channel_type(enum cudaChannelFormatKind kind, int bits) {
    switch (kind) {
    case cudaChannelFormatKindSigned: return of_width(bits, MINICU_TYPE_I8, MINICU_TYPE_I16, MINICU_TYPE_I32);
    case cudaChannelFormatKindUnsigned: return of_width(bits, MINICU_TYPE_U8, MINICU_TYPE_U16, MINICU_TYPE_U32);
    case cudaChannelFormatKindFloat: return of_width(bits, MINICU_TYPE_VOID, MINICU_TYPE_F16, MINICU_TYPE_F32);
    case cudaChannelFormatKindNone: break;
    }
    return MINICU_TYPE_VOID;
}

/* Sets the type and the channels of `spec`. */
static bool read_format(Call *call, struct cudaChannelFormatDesc format, MinicuTextureSpec *spec) {
    int bits = format.x;
    bool is_even = (format.y == bits || (format.y == 0 && format.z == 0)) && format.z == format.w &&
                   (format.z == bits || format.z == 0);
    spec->type = is_even ? channel_type(format.f, bits) : MINICU_TYPE_VOID;
    spec->channels = format.z ? 4 : format.y ? 2 : 1;
    return spec->type != MINICU_TYPE_VOID ||
           call_mistake(call, cudaErrorInvalidChannelDescriptor, NULL,
                        "%s needs a format of 1, 2 or 4 equal channels of 8, 16 or 32 bits", call->function);
}

/* ---- Arrays ---- */

static void allocate_array(Call *call, cudaArray_t *result, struct cudaChannelFormatDesc format,
                           struct cudaExtent extent) {
    MinicuTextureSpec spec = {0};
    if (!read_format(call, format, &spec) || !call_require(call, extent.width > 0 && extent.width <= INT_MAX))
        return;
    size_t pitch = 0, height = extent.height ? extent.height : 1;
    char *memory = memory_allocate_rows(call, extent.width * texel_size(format), height, &pitch);
    if (!memory)
        return;
    struct cudaArray *array = handle_create(call, HANDLE_ARRAY, sizeof *array);
    *array = (struct cudaArray){array->handle, format, memory, extent.width, height, pitch};
    *result = array;
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format, struct cudaExtent extent,
                              unsigned flags) {
    Call call;
    if (call_begin(&call, "cudaMallocArray") && call_require(&call, array && format)) {
        if (extent.depth > 0 || flags != cudaArrayDefault)
            call_unsupported(&call, "a 3D, layered, cube or surface array");
        else
            allocate_array(&call, array, *format, extent);
    }
    return call_end(&call);
}

cudaError_t cudaMallocArray(cudaArray_t *array, const struct cudaChannelFormatDesc *format, size_t width, size_t height,
                            unsigned flags) {
    return cudaMalloc3DArray(array, format, make_cudaExtent(width, height, 0), flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
    Call call;
    if (call_begin(&call, __func__) && array && handle_check(&call, array, HANDLE_ARRAY)) {
        array->handle.is_destroyed = true;
        memory_free(&call, array->memory, MINICU_MEMORY_DEVICE);
    }
    return call_end(&call);
}

cudaError_t cudaGetChannelDesc(struct cudaChannelFormatDesc *format, cudaArray_const_t array) {
    Call call;
    if (call_begin(&call, __func__) && call_require(&call, format) && handle_check(&call, array, HANDLE_ARRAY))
        *format = array->format;
    return call_end(&call);
}

/* Fills in the end of `copy` that is the array, and runs it. `x` counts bytes. */
static void copy_rectangle(Call *call, cudaArray_const_t array, size_t x, size_t y, Copy copy, bool is_into_array) {
    size_t row_size = array->width * texel_size(array->format);
    if (x > row_size || copy.width > row_size - x || y > array->height || copy.rows > array->height - y) {
        call_mistake(call, cudaErrorInvalidValue, array->memory,
                     "%s goes past the end of an array of %zu rows of %zu bytes", call->function, array->height,
                     row_size);
        return;
    }
    char *corner = array->memory + y * array->pitch + x;
    if (is_into_array) {
        copy.to = corner;
        copy.to_pitch = array->pitch;
    } else {
        copy.from = corner;
        copy.from_pitch = array->pitch;
    }
    copy_run(call, copy);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t from_pitch, size_t width,
                                size_t height, enum cudaMemcpyKind kind) {
    Call call;
    Copy copy = {.from = from, .from_pitch = from_pitch, .width = width, .rows = height, .kind = kind};
    if (call_begin(&call, __func__) && handle_check(&call, to, HANDLE_ARRAY))
        copy_rectangle(&call, to, x, y, copy, true);
    return call_end(&call);
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t to_pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                                  size_t height, enum cudaMemcpyKind kind) {
    Call call;
    Copy copy = {.to = to, .to_pitch = to_pitch, .width = width, .rows = height, .kind = kind};
    if (call_begin(&call, __func__) && handle_check(&call, from, HANDLE_ARRAY))
        copy_rectangle(&call, from, x, y, copy, false);
    return call_end(&call);
}

/* The older copies take the array for one long row. `other` is the end that is not the array. */
static void copy_run_of_bytes(Call *call, cudaArray_const_t array, size_t x, size_t y, MinicuAddress other,
                              size_t bytes, enum cudaMemcpyKind kind, bool is_into_array) {
    size_t row_size = array->width * texel_size(array->format);
    for (; bytes > 0 && call->error == cudaSuccess; x = 0, y++) {
        size_t width = x < row_size && row_size - x < bytes ? row_size - x : bytes;
        Copy copy = {pointer_to(other), pointer_to(other), width, 1, width, width, kind, false, NULL};
        copy_rectangle(call, array, x, y, copy, is_into_array);
        other += width;
        bytes -= width;
    }
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t bytes,
                              enum cudaMemcpyKind kind) {
    Call call;
    if (call_begin(&call, __func__) && handle_check(&call, to, HANDLE_ARRAY))
        copy_run_of_bytes(&call, to, x, y, address_of(from), bytes, kind, true);
    return call_end(&call);
}

cudaError_t cudaMemcpyFromArray(void *to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                enum cudaMemcpyKind kind) {
    Call call;
    if (call_begin(&call, __func__) && handle_check(&call, from, HANDLE_ARRAY))
        copy_run_of_bytes(&call, from, x, y, address_of(to), bytes, kind, false);
    return call_end(&call);
}

/* ---- Texture objects ---- */

static bool read_resource(Call *call, const struct cudaResourceDesc *resource, MinicuTextureSpec *spec) {
    switch (resource->resType) {
    case cudaResourceTypeArray: {
        cudaArray_const_t array = resource->res.array.array;
        if (!handle_check(call, array, HANDLE_ARRAY))
            return false;
        *spec = (MinicuTextureSpec){.address = address_of(array->memory),
                                    .width = array->width,
                                    .height = array->height,
                                    .pitch = array->pitch};
        return read_format(call, array->format, spec);
    }
    case cudaResourceTypeLinear:
        spec->address = address_of(resource->res.linear.devPtr);
        if (!read_format(call, resource->res.linear.desc, spec))
            return false;
        spec->width = resource->res.linear.sizeInBytes / texel_size(resource->res.linear.desc);
        return true;
    case cudaResourceTypePitch2D:
        *spec = (MinicuTextureSpec){.address = address_of(resource->res.pitch2D.devPtr),
                                    .width = resource->res.pitch2D.width,
                                    .height = resource->res.pitch2D.height,
                                    .pitch = resource->res.pitch2D.pitchInBytes};
        return call_require(call, spec->height > 0) && read_format(call, resource->res.pitch2D.desc, spec);
    }
    return call_fail(call, cudaErrorInvalidValue);
}

static MinicuEdge edge_of(enum cudaTextureAddressMode mode) {
    switch (mode) {
    case cudaAddressModeWrap: break;
    case cudaAddressModeClamp: return MINICU_EDGE_CLAMP;
    case cudaAddressModeMirror: return MINICU_EDGE_MIRROR;
    case cudaAddressModeBorder: return MINICU_EDGE_BORDER;
    }
    return MINICU_EDGE_WRAP; // also for a field that the program has left unset
}

static bool read_sampling(Call *call, const struct cudaTextureDesc *sampling, MinicuTextureSpec *spec) {
    bool is_float = spec->type == MINICU_TYPE_F16 || spec->type == MINICU_TYPE_F32;
    bool is_wide = spec->type == MINICU_TYPE_I32 || spec->type == MINICU_TYPE_U32 || spec->type == MINICU_TYPE_F32;
    spec->normalized_values = sampling->readMode == cudaReadModeNormalizedFloat && spec->type != MINICU_TYPE_F16;
    if (sampling->sRGB)
        return call_unsupported(call, "an sRGB texture");
    if (spec->normalized_values && is_wide)
        return call_mistake(call, cudaErrorInvalidNormSetting, NULL,
                            "cudaReadModeNormalizedFloat needs integer channels of 8 or 16 bits");
    if (spec->height == 0) // tex1Dfetch has no filter and no edges
        return true;
    spec->linear_filter = sampling->filterMode == cudaFilterModeLinear;
    spec->normalized_coordinates = sampling->normalizedCoords != 0;
    memcpy(spec->border, sampling->borderColor, sizeof spec->border);
    for (size_t axis = 0; axis < COUNT_OF(spec->edge); axis++)
        spec->edge[axis] = edge_of(sampling->addressMode[axis]);
    return !spec->linear_filter || is_float || spec->normalized_values ||
           call_mistake(call, cudaErrorInvalidFilterSetting, NULL,
                        "cudaFilterModeLinear needs float channels, or cudaReadModeNormalizedFloat");
}

static void create_texture(Call *call, const MinicuTextureSpec *spec, cudaTextureObject_t *result) {
    MinicuTexture texture = 0;
    MinicuStatus status = minicu_texture_create(call->device->core, spec, &texture);
    if (status == MINICU_ERROR_ARGUMENT)
        call_mistake(call, cudaErrorInvalidValue, pointer_to(spec->address), "%s: %s", call->function,
                     minicu_error_message(call->runtime->context));
    else if (call_check(call, status))
        *result = texture;
}

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture, const struct cudaResourceDesc *resource,
                                    const struct cudaTextureDesc *sampling, const struct cudaResourceViewDesc *view) {
    Call call;
    MinicuTextureSpec spec = {0};
    if (call_begin(&call, __func__) && call_require(&call, texture && resource && sampling) &&
        (!view || call_unsupported(&call, "a resource view")) && read_resource(&call, resource, &spec) &&
        read_sampling(&call, sampling, &spec))
        create_texture(&call, &spec, texture);
    return call_end(&call);
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
    Call call;
    if (call_begin(&call, __func__) && texture != 0)
        call_check(&call, minicu_texture_destroy(call.device->core, texture));
    return call_end(&call);
}
