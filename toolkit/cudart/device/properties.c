/* A device's properties. A GPU's come from its driver. The CPU device poses as a GPU of its compute capability, with
 * round numbers for the clocks and buses that it does not have. */
#include "toolkit/cudart/cudart.h"

enum { NEWEST_ATTRIBUTE = 147 }; // of CUDA 13.0

typedef struct Property {
    enum cudaDeviceAttr attribute; // the driver has the same numbers
    size_t offset, size;           // of an int or a size_t in cudaDeviceProp
    int on_cpu;                    // unless fill_from_info knows better
} Property;

#define PROPERTY(attribute, field, on_cpu)                                                                             \
    {cudaDevAttr##attribute, offsetof(struct cudaDeviceProp, field), sizeof(((struct cudaDeviceProp *)0)->field),      \
     on_cpu}

static const Property properties_table[] = {
    PROPERTY(MaxThreadsPerBlock, maxThreadsPerBlock, 0),
    PROPERTY(MaxBlockDimX, maxThreadsDim[0], 0),
    PROPERTY(MaxBlockDimY, maxThreadsDim[1], 0),
    PROPERTY(MaxBlockDimZ, maxThreadsDim[2], 0),
    PROPERTY(MaxGridDimX, maxGridSize[0], 0),
    PROPERTY(MaxGridDimY, maxGridSize[1], 0),
    PROPERTY(MaxGridDimZ, maxGridSize[2], 0),
    PROPERTY(MaxSharedMemoryPerBlock, sharedMemPerBlock, 48 << 10),
    PROPERTY(TotalConstantMemory, totalConstMem, 64 << 10),
    PROPERTY(WarpSize, warpSize, 32),
    PROPERTY(MaxPitch, memPitch, INT_MAX),
    PROPERTY(MaxRegistersPerBlock, regsPerBlock, 64 << 10),
    PROPERTY(ClockRate, clockRate, 1000000),
    PROPERTY(TextureAlignment, textureAlignment, 0),
    PROPERTY(GpuOverlap, deviceOverlap, 1),
    PROPERTY(MultiProcessorCount, multiProcessorCount, 0),
    PROPERTY(KernelExecTimeout, kernelExecTimeoutEnabled, 0),
    PROPERTY(Integrated, integrated, 0),
    PROPERTY(CanMapHostMemory, canMapHostMemory, 1),
    PROPERTY(ComputeMode, computeMode, cudaComputeModeDefault),
    PROPERTY(MaxTexture1DWidth, maxTexture1D, 128 << 10),
    PROPERTY(MaxTexture2DWidth, maxTexture2D[0], 128 << 10),
    PROPERTY(MaxTexture2DHeight, maxTexture2D[1], 64 << 10),
    PROPERTY(MaxTexture3DWidth, maxTexture3D[0], 0),
    PROPERTY(MaxTexture3DHeight, maxTexture3D[1], 0),
    PROPERTY(MaxTexture3DDepth, maxTexture3D[2], 0),
    PROPERTY(MaxTexture2DLayeredWidth, maxTexture2DLayered[0], 0),
    PROPERTY(MaxTexture2DLayeredHeight, maxTexture2DLayered[1], 0),
    PROPERTY(MaxTexture2DLayeredLayers, maxTexture2DLayered[2], 0),
    PROPERTY(SurfaceAlignment, surfaceAlignment, 512),
    PROPERTY(ConcurrentKernels, concurrentKernels, 1),
    PROPERTY(EccEnabled, ECCEnabled, 0),
    PROPERTY(PciBusId, pciBusID, 0),
    PROPERTY(PciDeviceId, pciDeviceID, 0),
    PROPERTY(TccDriver, tccDriver, 0),
    PROPERTY(MemoryClockRate, memoryClockRate, 1000000),
    PROPERTY(GlobalMemoryBusWidth, memoryBusWidth, 128),
    PROPERTY(L2CacheSize, l2CacheSize, 4 << 20),
    PROPERTY(MaxThreadsPerMultiProcessor, maxThreadsPerMultiProcessor, 2048),
    PROPERTY(AsyncEngineCount, asyncEngineCount, 2),
    PROPERTY(UnifiedAddressing, unifiedAddressing, 1),
    PROPERTY(MaxTexture1DLayeredWidth, maxTexture1DLayered[0], 0),
    PROPERTY(MaxTexture1DLayeredLayers, maxTexture1DLayered[1], 0),
    PROPERTY(PciDomainId, pciDomainID, 0),
    PROPERTY(TexturePitchAlignment, texturePitchAlignment, 0),
    PROPERTY(ComputeCapabilityMajor, major, 0),
    PROPERTY(ComputeCapabilityMinor, minor, 0),
    PROPERTY(StreamPrioritiesSupported, streamPrioritiesSupported, 1),
    PROPERTY(GlobalL1CacheSupported, globalL1CacheSupported, 1),
    PROPERTY(LocalL1CacheSupported, localL1CacheSupported, 1),
    PROPERTY(MaxSharedMemoryPerMultiprocessor, sharedMemPerMultiprocessor, 0),
    PROPERTY(MaxRegistersPerMultiprocessor, regsPerMultiprocessor, 64 << 10),
    PROPERTY(ManagedMemory, managedMemory, 1),
    PROPERTY(IsMultiGpuBoard, isMultiGpuBoard, 0),
    PROPERTY(MultiGpuBoardGroupID, multiGpuBoardGroupID, 0),
    PROPERTY(HostNativeAtomicSupported, hostNativeAtomicSupported, 0),
    PROPERTY(SingleToDoublePrecisionPerfRatio, singleToDoublePrecisionPerfRatio, 2),
    PROPERTY(PageableMemoryAccess, pageableMemoryAccess, 0),
    PROPERTY(ConcurrentManagedAccess, concurrentManagedAccess, 1),
    PROPERTY(ComputePreemptionSupported, computePreemptionSupported, 1),
    PROPERTY(CanUseHostPointerForRegisteredMem, canUseHostPointerForRegisteredMem, 1),
    PROPERTY(CooperativeLaunch, cooperativeLaunch, 1),
    PROPERTY(MaxSharedMemoryPerBlockOptin, sharedMemPerBlockOptin, 0),
    PROPERTY(HostRegisterSupported, hostRegisterSupported, 1),
    PROPERTY(PageableMemoryAccessUsesHostPageTables, pageableMemoryAccessUsesHostPageTables, 0),
    PROPERTY(DirectManagedMemAccessFromHost, directManagedMemAccessFromHost, 0),
    PROPERTY(MaxBlocksPerMultiprocessor, maxBlocksPerMultiProcessor, 32),
    PROPERTY(MaxPersistingL2CacheSize, persistingL2CacheMaxSize, 2 << 20),
    PROPERTY(MaxAccessPolicyWindowSize, accessPolicyMaxWindowSize, 128 << 20),
    PROPERTY(ReservedSharedMemoryPerBlock, reservedSharedMemPerBlock, 0),
    PROPERTY(MaxTexture1DMipmappedWidth, maxTexture1DMipmap, 0),
    PROPERTY(MaxTexture1DLinearWidth, maxTexture1DLinear, 1 << 27),
    PROPERTY(MaxTextureCubemapWidth, maxTextureCubemap, 0),
    PROPERTY(MaxSurface1DWidth, maxSurface1D, 0),
    PROPERTY(MaxSurfaceCubemapWidth, maxSurfaceCubemap, 0),
    PROPERTY(MaxTexture2DMipmappedWidth, maxTexture2DMipmap[0], 0),
    PROPERTY(MaxTexture2DMipmappedHeight, maxTexture2DMipmap[1], 0),
    PROPERTY(MaxTexture2DGatherWidth, maxTexture2DGather[0], 0),
    PROPERTY(MaxTexture2DGatherHeight, maxTexture2DGather[1], 0),
    PROPERTY(MaxTexture3DWidthAlt, maxTexture3DAlt[0], 0),
    PROPERTY(MaxTexture3DHeightAlt, maxTexture3DAlt[1], 0),
    PROPERTY(MaxTexture3DDepthAlt, maxTexture3DAlt[2], 0),
    PROPERTY(MaxTextureCubemapLayeredWidth, maxTextureCubemapLayered[0], 0),
    PROPERTY(MaxTextureCubemapLayeredLayers, maxTextureCubemapLayered[1], 0),
    PROPERTY(MaxSurface2DWidth, maxSurface2D[0], 0),
    PROPERTY(MaxSurface2DHeight, maxSurface2D[1], 0),
    PROPERTY(MaxSurface3DWidth, maxSurface3D[0], 0),
    PROPERTY(MaxSurface3DHeight, maxSurface3D[1], 0),
    PROPERTY(MaxSurface3DDepth, maxSurface3D[2], 0),
    PROPERTY(MaxSurface1DLayeredWidth, maxSurface1DLayered[0], 0),
    PROPERTY(MaxSurface1DLayeredLayers, maxSurface1DLayered[1], 0),
    PROPERTY(MaxSurface2DLayeredWidth, maxSurface2DLayered[0], 0),
    PROPERTY(MaxSurface2DLayeredHeight, maxSurface2DLayered[1], 0),
    PROPERTY(MaxSurface2DLayeredLayers, maxSurface2DLayered[2], 0),
    PROPERTY(MaxSurfaceCubemapLayeredWidth, maxSurfaceCubemapLayered[0], 0),
    PROPERTY(MaxSurfaceCubemapLayeredLayers, maxSurfaceCubemapLayered[1], 0),
    PROPERTY(MaxTexture2DLinearWidth, maxTexture2DLinear[0], 128 << 10),
    PROPERTY(MaxTexture2DLinearHeight, maxTexture2DLinear[1], 65000),
    PROPERTY(MaxTexture2DLinearPitch, maxTexture2DLinear[2], 2097120),
    PROPERTY(CooperativeMultiDeviceLaunch, cooperativeMultiDeviceLaunch, 0),
    PROPERTY(ClusterLaunch, clusterLaunch, 0),
    PROPERTY(MemoryPoolsSupported, memoryPoolsSupported, 1),
};

static void fill_from_info(const MinicuDeviceInfo *info, struct cudaDeviceProp *p) {
    snprintf(p->name, sizeof p->name, "%s", info->name);
    p->totalGlobalMem = info->memory_size;
    p->major = info->compute_major;
    p->minor = info->compute_minor;
    p->multiProcessorCount = (int)info->multiprocessors;
    p->maxThreadsPerBlock = (int)info->max_threads_per_block;
    p->maxThreadsDim[0] = (int)info->max_block.x;
    p->maxThreadsDim[1] = (int)info->max_block.y;
    p->maxThreadsDim[2] = (int)info->max_block.z;
    p->maxGridSize[0] = (int)info->max_grid.x;
    p->maxGridSize[1] = (int)info->max_grid.y;
    p->maxGridSize[2] = (int)info->max_grid.z;
    p->sharedMemPerBlockOptin = info->max_shared_per_block;
    p->textureAlignment = info->texture_alignment;
    p->texturePitchAlignment = info->texture_pitch_alignment;
    if (info->kind == MINICU_DEVICE_CPU)
        p->sharedMemPerMultiprocessor = info->max_shared_per_block;
}

static struct cudaDeviceProp properties_of(const Device *device) {
    struct cudaDeviceProp properties = {0};
    for (size_t i = 0; i < COUNT_OF(properties_table); i++) {
        const Property *row = &properties_table[i];
        int value = row->on_cpu;
        if (device->info->kind == MINICU_DEVICE_GPU &&
            minicu_device_attribute(device->core, (int)row->attribute, &value) != MINICU_OK)
            value = 0; // an attribute that is newer than the driver
        size_t wide = (size_t)value;
        memcpy((char *)&properties + row->offset, row->size == sizeof wide ? (void *)&wide : (void *)&value, row->size);
    }
    fill_from_info(device->info, &properties);
    return properties;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device) {
    Call call;
    const Device *found;
    if (call_begin_query(&call, __func__) && call_require(&call, properties) && (found = call_device(&call, device)))
        *properties = properties_of(found);
    return call_end(&call);
}

static bool read_attribute(const Device *device, enum cudaDeviceAttr attribute, int *value) {
    if (device->info->kind == MINICU_DEVICE_GPU)
        return minicu_device_attribute(device->core, (int)attribute, value) == MINICU_OK;
    struct cudaDeviceProp properties = properties_of(device);
    for (size_t i = 0; i < COUNT_OF(properties_table); i++) {
        const Property *row = &properties_table[i];
        if (row->attribute == attribute) {
            const void *field = (const char *)&properties + row->offset;
            *value = row->size == sizeof(size_t) ? (int)*(const size_t *)field : *(const int *)field;
            return true;
        }
    }
    *value = 0; // a feature that the CPU device lacks
    return attribute >= cudaDevAttrMaxThreadsPerBlock && (int)attribute <= NEWEST_ATTRIBUTE;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device) {
    Call call;
    const Device *found;
    if (call_begin_query(&call, __func__) && (found = call_device(&call, device)))
        call_require(&call, value && read_attribute(found, attribute, value));
    return call_end(&call);
}

cudaError_t cudaDeviceGetPCIBusId(char *id, int size, int device) {
    Call call;
    const Device *found;
    if (call_begin_query(&call, __func__) && call_require(&call, id && size > 0) &&
        (found = call_device(&call, device))) {
        struct cudaDeviceProp p = properties_of(found);
        snprintf(id, (size_t)size, "%04X:%02X:%02X.0", p.pciDomainID, p.pciBusID, p.pciDeviceID);
    }
    return call_end(&call);
}

/* Devices that can reach each other are taken to be joined by the plainest link, with no atomics of its own. */
cudaError_t cudaDeviceGetP2PAttribute(int *value, enum cudaDeviceP2PAttr attribute, int device, int peer) {
    Call call;
    call_begin_query(&call, __func__);
    bool is_known = attribute >= cudaDevP2PAttrPerformanceRank && attribute <= cudaDevP2PAttrCudaArrayAccessSupported;
    if (call_require(&call, value && is_known) && call_device(&call, device) && call_device(&call, peer) &&
        device == peer)
        call_fail(&call, cudaErrorInvalidDevice);
    if (call_end(&call) != cudaSuccess || !value)
        return call.error;
    *value = 0;
    return attribute == cudaDevP2PAttrAccessSupported ? cudaDeviceCanAccessPeer(value, device, peer) : cudaSuccess;
}
