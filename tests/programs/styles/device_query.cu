// Queries whose answers hold on every device.
#include <stdio.h>

__global__ void __launch_bounds__(256) bounded(float *out) {
    __shared__ float tile[300];
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

__global__ void large_shared(int *out, int last) {
    extern __shared__ int pool[];
    pool[last] = 42;
    *out = pool[last];
}

int main() {
    int count = 0, version = 0, warp = 0;
    cudaGetDeviceCount(&count);
    cudaRuntimeGetVersion(&version);
    cudaDeviceProp p;
    cudaGetDeviceProperties(&p, count - 1);
    cudaDeviceGetAttribute(&warp, cudaDevAttrWarpSize, 0);
    printf("%d %d %d\n", version == CUDART_VERSION, p.warpSize, warp);
    printf("%d: %d x %d x %d; %d x %d x %d\n", p.maxThreadsPerBlock, p.maxThreadsDim[0], p.maxThreadsDim[1],
           p.maxThreadsDim[2], p.maxGridSize[0], p.maxGridSize[1], p.maxGridSize[2]);
    printf("%zu %zu %d\n", p.sharedMemPerBlock, p.totalConstMem, p.regsPerBlock);
    printf("%d\n", p.name[0] && p.major >= 5 && p.multiProcessorCount > 0 && p.maxThreadsPerMultiProcessor >= 1024 &&
                       p.memoryBusWidth > 0 && p.l2CacheSize > 0 && p.managedMemory && p.unifiedAddressing);

    size_t before, after, total;
    int *out;
    cudaMemGetInfo(&before, &total);
    cudaMalloc(&out, 64 << 20);
    cudaMemGetInfo(&after, &total);
    printf("%d %d\n", before - after >= 64 << 20, total == p.totalGlobalMem);

    cudaFuncAttributes attributes;
    int blocks, grid, block;
    cudaFuncGetAttributes(&attributes, bounded);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, bounded, 256, 0);
    cudaOccupancyMaxPotentialBlockSize(&grid, &block, bounded);
    printf("%zu %d %d %d %d\n", attributes.sharedSizeBytes, attributes.maxThreadsPerBlock,
           blocks * 256 == p.maxThreadsPerMultiProcessor, block, grid == blocks * p.multiProcessorCount);

    large_shared<<<1, 1, 60000>>>(out, 14999);
    puts(cudaGetErrorName(cudaGetLastError()));
    cudaFuncSetAttribute(large_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000);
    cudaFuncSetCacheConfig(large_shared, cudaFuncCachePreferShared);
    large_shared<<<1, 1, 60000>>>(out, 14999);
    cudaMemcpy(&count, out, sizeof count, cudaMemcpyDeviceToHost);
    printf("%d\n", count);
}
