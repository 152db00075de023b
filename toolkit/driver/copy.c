/* Copies in all their forms. */
#include "toolkit/driver/driver.h"

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
    return IN_CONTEXT(cudaMemcpy(pointer_to(to), pointer_to(from), bytes, cudaMemcpyDefault));
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    return IN_CONTEXT(cudaMemcpyAsync(pointer_to(to), pointer_to(from), bytes, cudaMemcpyDefault, stream));
}

CUresult cuMemcpyHtoD_v2(CUdeviceptr to, const void *from, size_t bytes) {
    return IN_CONTEXT(cudaMemcpy(pointer_to(to), from, bytes, cudaMemcpyHostToDevice));
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
    return IN_CONTEXT(cudaMemcpyAsync(pointer_to(to), from, bytes, cudaMemcpyHostToDevice, stream));
}

CUresult cuMemcpyDtoH_v2(void *to, CUdeviceptr from, size_t bytes) {
    return IN_CONTEXT(cudaMemcpy(to, pointer_to(from), bytes, cudaMemcpyDeviceToHost));
}

CUresult cuMemcpyDtoHAsync_v2(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
    return IN_CONTEXT(cudaMemcpyAsync(to, pointer_to(from), bytes, cudaMemcpyDeviceToHost, stream));
}

CUresult cuMemcpyDtoD_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
    return IN_CONTEXT(cudaMemcpy(pointer_to(to), pointer_to(from), bytes, cudaMemcpyDeviceToDevice));
}

CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
    return IN_CONTEXT(cudaMemcpyAsync(pointer_to(to), pointer_to(from), bytes, cudaMemcpyDeviceToDevice, stream));
}

CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t bytes) {
    return IN_CONTEXT(cudaMemcpyPeer(pointer_to(to), context_device(to_context), pointer_to(from),
                                     context_device(from_context), bytes));
}

CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t bytes,
                           CUstream stream) {
    return IN_CONTEXT(cudaMemcpyPeerAsync(pointer_to(to), context_device(to_context), pointer_to(from),
                                          context_device(from_context), bytes, stream));
}

/* ---- Rectangles and volumes ---- */

/* The start of one side's memory, unless it is an array. */
static void *start_of(CUmemorytype type, const void *host, CUdeviceptr device) {
    return type == CU_MEMORYTYPE_HOST ? (void *)host : pointer_to(device);
}

/* One row needs no pitch. */
static size_t pitch_of(size_t pitch, size_t x, size_t width, size_t rows) {
    return pitch == 0 && rows == 1 ? x + width : pitch;
}

/* `stream` is NULL for a copy that is not Async. */
static cudaError_t copy_rectangle(const CUDA_MEMCPY2D *c, const CUstream *stream) {
    if (!c)
        return cudaErrorInvalidValue;
    size_t to_pitch = pitch_of(c->dstPitch, c->dstXInBytes, c->WidthInBytes, c->Height);
    size_t from_pitch = pitch_of(c->srcPitch, c->srcXInBytes, c->WidthInBytes, c->Height);
    void *to = pointer_to(address_of(start_of(c->dstMemoryType, c->dstHost, c->dstDevice)) + c->dstY * to_pitch +
                          c->dstXInBytes);
    void *from = pointer_to(address_of(start_of(c->srcMemoryType, c->srcHost, c->srcDevice)) + c->srcY * from_pitch +
                            c->srcXInBytes);

    bool is_to_array = c->dstMemoryType == CU_MEMORYTYPE_ARRAY;
    bool is_from_array = c->srcMemoryType == CU_MEMORYTYPE_ARRAY;
    if ((is_to_array && is_from_array) || ((is_to_array || is_from_array) && stream))
        return driver_unsupported("a copy between arrays, or an Async one with an array,");
    if (is_to_array)
        return cudaMemcpy2DToArray((cudaArray_t)c->dstArray, c->dstXInBytes, c->dstY, from, from_pitch, c->WidthInBytes,
                                   c->Height, cudaMemcpyDefault);
    if (is_from_array)
        return cudaMemcpy2DFromArray(to, to_pitch, (cudaArray_t)c->srcArray, c->srcXInBytes, c->srcY, c->WidthInBytes,
                                     c->Height, cudaMemcpyDefault);
    if (stream)
        return cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, c->WidthInBytes, c->Height, cudaMemcpyDefault,
                                 *stream);
    return cudaMemcpy2D(to, to_pitch, from, from_pitch, c->WidthInBytes, c->Height, cudaMemcpyDefault);
}

CUresult cuMemcpy2D_v2(const CUDA_MEMCPY2D *copy) {
    return IN_CONTEXT(copy_rectangle(copy, NULL));
}

CUresult cuMemcpy2DUnaligned_v2(const CUDA_MEMCPY2D *copy) {
    return IN_CONTEXT(copy_rectangle(copy, NULL));
}

CUresult cuMemcpy2DAsync_v2(const CUDA_MEMCPY2D *copy, CUstream stream) {
    return IN_CONTEXT(copy_rectangle(copy, &stream));
}

static cudaError_t copy_volume(const CUDA_MEMCPY3D *c, const CUstream *stream) {
    if (!c)
        return cudaErrorInvalidValue;
    if (c->dstMemoryType == CU_MEMORYTYPE_ARRAY || c->srcMemoryType == CU_MEMORYTYPE_ARRAY)
        return driver_unsupported("a 3D copy to or from an array");
    struct cudaMemcpy3DParms volume = {
        .srcPos = {c->srcXInBytes, c->srcY, c->srcZ},
        .srcPtr = {start_of(c->srcMemoryType, c->srcHost, c->srcDevice), c->srcPitch, c->srcPitch, c->srcHeight},
        .dstPos = {c->dstXInBytes, c->dstY, c->dstZ},
        .dstPtr = {start_of(c->dstMemoryType, c->dstHost, c->dstDevice), c->dstPitch, c->dstPitch, c->dstHeight},
        .extent = {c->WidthInBytes, c->Height, c->Depth},
        .kind = cudaMemcpyDefault,
    };
    return stream ? cudaMemcpy3DAsync(&volume, *stream) : cudaMemcpy3D(&volume);
}

CUresult cuMemcpy3D_v2(const CUDA_MEMCPY3D *copy) {
    return IN_CONTEXT(copy_volume(copy, NULL));
}

CUresult cuMemcpy3DAsync_v2(const CUDA_MEMCPY3D *copy, CUstream stream) {
    return IN_CONTEXT(copy_volume(copy, &stream));
}
