// The opt-in to more than 48 KiB counts for the occupancy calls, before any launch. The counts are an H100's.
#include <cstdio>

__global__ void stage(int *out) {
    extern __shared__ int tile[];
    tile[threadIdx.x] = 1;
    __syncthreads();
    *out = tile[0];
}

int blocks_for(int threads, size_t shared_bytes) {
    int blocks = -1;
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, stage, threads, shared_bytes);
    return blocks;
}

int main() {
    int grid, block, multiprocessors, *out;
    cudaMalloc(&out, sizeof *out);
    printf("before the opt-in: %d\n", blocks_for(128, 64 << 10));
    cudaFuncSetAttribute(stage, cudaFuncAttributeMaxDynamicSharedMemorySize, 100 << 10);
    printf("after it: %d\n", blocks_for(128, 64 << 10));
    cudaOccupancyMaxPotentialBlockSize(&grid, &block, stage, 64 << 10);
    cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
    printf("%d blocks of %d on each multiprocessor\n", grid / multiprocessors, block);
    stage<<<1, 128, 64 << 10>>>(out);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    printf("100 KiB, after a launch with 64: %d\n", blocks_for(128, 100 << 10));
    printf("2048 threads: %d\n", blocks_for(2048, 0));
}
