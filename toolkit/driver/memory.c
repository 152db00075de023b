/* Allocating and freeing memory, and asking about it. */
#include "toolkit/driver/driver.h"

/* Takes the outcome of an allocation into `*pointer`. Unlike the runtime API, the Driver API refuses one of 0 bytes. */
static cudaError_t own(cudaError_t error, void *const *pointer) {
    if (error != cudaSuccess)
        return error;
    if (!*pointer)
        return cudaErrorInvalidValue;
    context_own(address_of(*pointer));
    return cudaSuccess;
}

static cudaError_t own_as_address(cudaError_t error, void *const *pointer, CUdeviceptr *address) {
    error = own(error, pointer);
    if (error == cudaSuccess)
        *address = address_of(*pointer);
    return error;
}

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t bytes) {
    void *memory = NULL;
    return IN_CONTEXT(own_as_address(cudaMalloc(address ? &memory : NULL, bytes), &memory, address));
}

CUresult cuMemAllocAsync(CUdeviceptr *address, size_t bytes, CUstream stream) {
    void *memory = NULL;
    return IN_CONTEXT(own_as_address(cudaMallocAsync(address ? &memory : NULL, bytes, stream), &memory, address));
}

CUresult cuMemAllocManaged(CUdeviceptr *address, size_t bytes, unsigned flags) {
    void *memory = NULL;
    return IN_CONTEXT(own_as_address(cudaMallocManaged(address ? &memory : NULL, bytes, flags), &memory, address));
}

static cudaError_t allocate_rows(CUdeviceptr *address, size_t *pitch, size_t width, size_t height,
                                 unsigned element_bytes) {
    if (!address || (element_bytes != 4 && element_bytes != 8 && element_bytes != 16))
        return cudaErrorInvalidValue;
    void *memory = NULL;
    return own_as_address(cudaMallocPitch(&memory, pitch, width, height), &memory, address);
}

CUresult cuMemAllocPitch_v2(CUdeviceptr *address, size_t *pitch, size_t width, size_t height, unsigned element_bytes) {
    return IN_CONTEXT(allocate_rows(address, pitch, width, height, element_bytes));
}

static cudaError_t allocate_pinned(void **pointer, size_t bytes, unsigned flags) {
    cudaError_t error = cudaHostAlloc(pointer, bytes, flags);
    return bytes == 0 ? error : own(error, pointer);
}

CUresult cuMemAllocHost_v2(void **pointer, size_t bytes) {
    return IN_CONTEXT(allocate_pinned(pointer, bytes, 0));
}

CUresult cuMemHostAlloc(void **pointer, size_t bytes, unsigned flags) {
    return IN_CONTEXT(allocate_pinned(pointer, bytes, flags));
}

static cudaError_t disown(cudaError_t error, MinicuAddress address) {
    if (error == cudaSuccess)
        context_disown(address);
    return error;
}

CUresult cuMemFree_v2(CUdeviceptr address) {
    return IN_DRIVER(disown(cudaFree(pointer_to(address)), address));
}

CUresult cuMemFreeAsync(CUdeviceptr address, CUstream stream) {
    return IN_CONTEXT(disown(cudaFreeAsync(pointer_to(address), stream), address));
}

CUresult cuMemFreeHost(void *pointer) {
    return IN_DRIVER(disown(cudaFreeHost(pointer), address_of(pointer)));
}

/* ---- The host's own memory ---- */

CUresult cuMemHostRegister_v2(void *pointer, size_t bytes, unsigned flags) {
    return IN_CONTEXT(cudaHostRegister(pointer, bytes, flags));
}

CUresult cuMemHostUnregister(void *pointer) {
    return IN_CONTEXT(cudaHostUnregister(pointer));
}

CUresult cuMemHostGetDevicePointer_v2(CUdeviceptr *address, void *pointer, unsigned flags) {
    void *mapped = NULL;
    CUresult result = IN_CONTEXT(cudaHostGetDevicePointer(address ? &mapped : NULL, pointer, flags));
    if (result == CUDA_SUCCESS && address)
        *address = address_of(mapped);
    return result;
}

/* ---- Questions and hints ---- */

CUresult cuMemGetInfo_v2(size_t *free_bytes, size_t *total_bytes) {
    return IN_CONTEXT(cudaMemGetInfo(free_bytes, total_bytes));
}

CUresult cuStreamAttachMemAsync(CUstream stream, CUdeviceptr address, size_t bytes, unsigned flags) {
    return IN_CONTEXT(cudaStreamAttachMemAsync(stream, pointer_to(address), bytes, flags));
}

static bool find_allocation(CUdeviceptr address, MinicuAllocationInfo *allocation) {
    return memory_describe(driver_runtime(), pointer_to(address), allocation) && !allocation->is_freed;
}

static cudaError_t get_range(CUdeviceptr *start, size_t *bytes, CUdeviceptr address) {
    MinicuAllocationInfo allocation;
    if (!find_allocation(address, &allocation))
        return cudaErrorSymbolNotFound;
    if (start)
        *start = allocation.address;
    if (bytes)
        *bytes = allocation.size;
    return cudaSuccess;
}

CUresult cuMemGetAddressRange_v2(CUdeviceptr *start, size_t *bytes, CUdeviceptr address) {
    return IN_CONTEXT(get_range(start, bytes, address));
}

/* Each attribute has a type of its own. The program may give any number as `attribute`. */
static cudaError_t get_attribute(void *value, CUpointer_attribute attribute, CUdeviceptr address) {
    MinicuAllocationInfo allocation;
    struct cudaPointerAttributes pointer;
    if (!value || !find_allocation(address, &allocation) ||
        cudaPointerGetAttributes(&pointer, pointer_to(address)) != cudaSuccess)
        return cudaErrorInvalidValue;
    switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
        *(CUcontext *)value = context_owner(allocation.address, pointer.device);
        return cudaSuccess;
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
        *(unsigned *)value = pointer.type == cudaMemoryTypeHost ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
        return cudaSuccess;
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER: *(CUdeviceptr *)value = address; return cudaSuccess;
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
        *(void **)value = pointer.hostPointer;
        return pointer.hostPointer ? cudaSuccess : cudaErrorInvalidValue;
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
        *(unsigned *)value = pointer.type == cudaMemoryTypeManaged;
        return cudaSuccess;
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL: *(int *)value = pointer.device; return cudaSuccess;
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR: *(CUdeviceptr *)value = allocation.address; return cudaSuccess;
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE: *(size_t *)value = allocation.size; return cudaSuccess;
    }
    return driver_unsupported("this attribute of a pointer");
}

CUresult cuPointerGetAttribute(void *value, CUpointer_attribute attribute, CUdeviceptr address) {
    return IN_DRIVER(get_attribute(value, attribute, address));
}
