/* Arrays and texture objects: the Driver API's descriptions, put in the runtime API's terms. */
#include "toolkit/driver/driver.h"

static struct cudaChannelFormatDesc channels_of(unsigned count, int bits, enum cudaChannelFormatKind kind) {
    return cudaCreateChannelDesc(count >= 1 && count <= 4 ? bits : 0, count >= 2 ? bits : 0, count >= 3 ? bits : 0,
                                 count >= 4 ? bits : 0, kind);
}

/* The program may give any number as `format`. */
static struct cudaChannelFormatDesc describe_texel(CUarray_format format, unsigned count) {
    switch (format) {
    case CU_AD_FORMAT_UNSIGNED_INT8: return channels_of(count, 8, cudaChannelFormatKindUnsigned);
    case CU_AD_FORMAT_UNSIGNED_INT16: return channels_of(count, 16, cudaChannelFormatKindUnsigned);
    case CU_AD_FORMAT_UNSIGNED_INT32: return channels_of(count, 32, cudaChannelFormatKindUnsigned);
    case CU_AD_FORMAT_SIGNED_INT8: return channels_of(count, 8, cudaChannelFormatKindSigned);
    case CU_AD_FORMAT_SIGNED_INT16: return channels_of(count, 16, cudaChannelFormatKindSigned);
    case CU_AD_FORMAT_SIGNED_INT32: return channels_of(count, 32, cudaChannelFormatKindSigned);
    case CU_AD_FORMAT_HALF: return channels_of(count, 16, cudaChannelFormatKindFloat);
    case CU_AD_FORMAT_FLOAT: return channels_of(count, 32, cudaChannelFormatKindFloat);
    }
    return channels_of(0, 0, cudaChannelFormatKindNone);
}

static cudaError_t create_array(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *description) {
    if (!array || !description)
        return cudaErrorInvalidValue;
    struct cudaChannelFormatDesc texel = describe_texel(description->Format, description->NumChannels);
    cudaArray_t created = NULL;
    cudaError_t error = cudaMallocArray(&created, &texel, description->Width, description->Height, cudaArrayDefault);
    *array = (CUarray)created;
    return error;
}

CUresult cuArrayCreate_v2(CUarray *array, const CUDA_ARRAY_DESCRIPTOR *description) {
    return IN_CONTEXT(create_array(array, description));
}

CUresult cuArrayDestroy(CUarray array) {
    return IN_CONTEXT(cudaFreeArray((cudaArray_t)array));
}

CUresult cuMemcpyHtoA_v2(CUarray to, size_t offset, const void *from, size_t bytes) {
    return IN_CONTEXT(cudaMemcpyToArray((cudaArray_t)to, offset, 0, from, bytes, cudaMemcpyHostToDevice));
}

CUresult cuMemcpyAtoH_v2(void *to, CUarray from, size_t offset, size_t bytes) {
    return IN_CONTEXT(cudaMemcpyFromArray(to, (cudaArray_t)from, offset, 0, bytes, cudaMemcpyDeviceToHost));
}

/* Also gives the format of its texels. */
static cudaError_t translate_resource(const CUDA_RESOURCE_DESC *given, struct cudaResourceDesc *resource,
                                      struct cudaChannelFormatDesc *texel) {
    resource->resType = (enum cudaResourceType)given->resType;
    switch (given->resType) {
    case CU_RESOURCE_TYPE_ARRAY:
        resource->res.array.array = (cudaArray_t)given->res.array.hArray;
        return cudaGetChannelDesc(texel, resource->res.array.array);
    case CU_RESOURCE_TYPE_LINEAR:
        *texel = describe_texel(given->res.linear.format, given->res.linear.numChannels);
        resource->res.linear.devPtr = pointer_to(given->res.linear.devPtr);
        resource->res.linear.desc = *texel;
        resource->res.linear.sizeInBytes = given->res.linear.sizeInBytes;
        return cudaSuccess;
    case CU_RESOURCE_TYPE_PITCH2D:
        *texel = describe_texel(given->res.pitch2D.format, given->res.pitch2D.numChannels);
        resource->res.pitch2D.devPtr = pointer_to(given->res.pitch2D.devPtr);
        resource->res.pitch2D.desc = *texel;
        resource->res.pitch2D.width = given->res.pitch2D.width;
        resource->res.pitch2D.height = given->res.pitch2D.height;
        resource->res.pitch2D.pitchInBytes = given->res.pitch2D.pitchInBytes;
        return cudaSuccess;
    }
    return driver_unsupported("a mipmapped texture");
}

/* Here small integers are read as floats unless a flag says otherwise, which is the reverse of the runtime API. */
static struct cudaTextureDesc translate_sampling(const CUDA_TEXTURE_DESC *given, struct cudaChannelFormatDesc texel) {
    bool is_small_integer = texel.f != cudaChannelFormatKindFloat && texel.x < 32;
    bool reads_floats = is_small_integer && !(given->flags & CU_TRSF_READ_AS_INTEGER);
    struct cudaTextureDesc sampling = {
        .filterMode = (enum cudaTextureFilterMode)given->filterMode,
        .readMode = reads_floats ? cudaReadModeNormalizedFloat : cudaReadModeElementType,
        .sRGB = (given->flags & CU_TRSF_SRGB) != 0,
        .normalizedCoords = (given->flags & CU_TRSF_NORMALIZED_COORDINATES) != 0,
    };
    for (size_t axis = 0; axis < COUNT_OF(sampling.addressMode); axis++)
        sampling.addressMode[axis] = (enum cudaTextureAddressMode)given->addressMode[axis];
    memcpy(sampling.borderColor, given->borderColor, sizeof sampling.borderColor);
    return sampling;
}

static cudaError_t create_texture(CUtexObject *texture, const CUDA_RESOURCE_DESC *given_resource,
                                  const CUDA_TEXTURE_DESC *given_sampling, bool has_view) {
    if (!given_resource || !given_sampling)
        return cudaErrorInvalidValue;
    if (has_view)
        return driver_unsupported("a view of a texture");
    struct cudaResourceDesc resource = {0};
    struct cudaChannelFormatDesc texel = {0};
    cudaError_t error = translate_resource(given_resource, &resource, &texel);
    if (error != cudaSuccess)
        return error;
    struct cudaTextureDesc sampling = translate_sampling(given_sampling, texel);
    return cudaCreateTextureObject(texture, &resource, &sampling, NULL);
}

CUresult cuTexObjectCreate(CUtexObject *texture, const CUDA_RESOURCE_DESC *resource, const CUDA_TEXTURE_DESC *sampling,
                           const CUDA_RESOURCE_VIEW_DESC *view) {
    return IN_CONTEXT(create_texture(texture, resource, sampling, view != NULL));
}

CUresult cuTexObjectDestroy(CUtexObject texture) {
    return IN_CONTEXT(cudaDestroyTextureObject(texture));
}
