/* Devices, and the settings of the current context, which are its device's. A CUdevice is the device's number. */
#include "toolkit/driver/driver.h"

#include <stdio.h>

static cudaError_t get_device(CUdevice *device, int ordinal) {
    Call call;
    if (call_begin_query(&call, __func__) && call_require(&call, device) && call_device(&call, ordinal))
        *device = ordinal;
    return call_end(&call);
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
    return IN_DRIVER(get_device(device, ordinal));
}

CUresult cuDeviceGetCount(int *count) {
    return IN_DRIVER(cudaGetDeviceCount(count));
}

static cudaError_t get_name(char *name, int size, CUdevice device) {
    if (!name || size <= 0)
        return cudaErrorInvalidValue;
    struct cudaDeviceProp properties;
    cudaError_t error = cudaGetDeviceProperties(&properties, device);
    if (error == cudaSuccess)
        snprintf(name, (size_t)size, "%s", properties.name);
    return error;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device) {
    return IN_DRIVER(get_name(name, size, device));
}

/* Copies `size` bytes of the device's properties, from `offset` on. */
static cudaError_t get_property(void *value, size_t offset, size_t size, CUdevice device) {
    if (!value)
        return cudaErrorInvalidValue;
    struct cudaDeviceProp properties;
    cudaError_t error = cudaGetDeviceProperties(&properties, device);
    if (error == cudaSuccess)
        memcpy(value, (const char *)&properties + offset, size);
    return error;
}

CUresult cuDeviceGetUuid_v2(CUuuid *uuid, CUdevice device) {
    return IN_DRIVER(get_property(uuid, offsetof(struct cudaDeviceProp, uuid), sizeof *uuid, device));
}

CUresult cuDeviceTotalMem_v2(size_t *bytes, CUdevice device) {
    return IN_DRIVER(get_property(bytes, offsetof(struct cudaDeviceProp, totalGlobalMem), sizeof *bytes, device));
}

CUresult cuDeviceGetPCIBusId(char *id, int size, CUdevice device) {
    return IN_DRIVER(cudaDeviceGetPCIBusId(id, size, device));
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
    return IN_DRIVER(cudaDeviceGetAttribute(value, (enum cudaDeviceAttr)attribute, device));
}

CUresult cuDeviceComputeCapability(int *major, int *minor, CUdevice device) {
    CUresult result = cuDeviceGetAttribute(major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device);
    if (result != CUDA_SUCCESS)
        return result;
    return cuDeviceGetAttribute(minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device);
}

/* ---- Peers ---- */

CUresult cuDeviceCanAccessPeer(int *can_access, CUdevice device, CUdevice peer) {
    return IN_DRIVER(cudaDeviceCanAccessPeer(can_access, device, peer));
}

CUresult cuDeviceGetP2PAttribute(int *value, CUdevice_P2PAttribute attribute, CUdevice device, CUdevice peer) {
    return IN_DRIVER(cudaDeviceGetP2PAttribute(value, (enum cudaDeviceP2PAttr)attribute, device, peer));
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
    return IN_CONTEXT(cudaDeviceEnablePeerAccess(context_device(peer), flags));
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
    return IN_CONTEXT(cudaDeviceDisablePeerAccess(context_device(peer)));
}

/* ---- Settings ---- */

CUresult cuCtxSynchronize(void) {
    return IN_CONTEXT(cudaDeviceSynchronize());
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
    return IN_CONTEXT(cudaDeviceSetLimit((enum cudaLimit)limit, value));
}

CUresult cuCtxGetLimit(size_t *value, CUlimit limit) {
    return IN_CONTEXT(cudaDeviceGetLimit(value, (enum cudaLimit)limit));
}

CUresult cuCtxSetCacheConfig(CUfunc_cache config) {
    return IN_CONTEXT(cudaDeviceSetCacheConfig((enum cudaFuncCache)config));
}

CUresult cuCtxGetCacheConfig(CUfunc_cache *config) {
    return IN_CONTEXT(cudaDeviceGetCacheConfig((enum cudaFuncCache *)config));
}

CUresult cuCtxSetSharedMemConfig(CUsharedconfig config) {
    return IN_CONTEXT(cudaDeviceSetSharedMemConfig((enum cudaSharedMemConfig)config));
}

CUresult cuCtxGetSharedMemConfig(CUsharedconfig *config) {
    return IN_CONTEXT(cudaDeviceGetSharedMemConfig((enum cudaSharedMemConfig *)config));
}

CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest) {
    return IN_CONTEXT(cudaDeviceGetStreamPriorityRange(least, greatest));
}

CUresult cuProfilerStart(void) {
    return IN_CONTEXT(cudaProfilerStart());
}

CUresult cuProfilerStop(void) {
    return IN_CONTEXT(cudaProfilerStop());
}
