// An H100 has 228 KiB for blocks that take 8 KiB and 1 KiB more for the system: 25. A T4 has 64 KiB and reserves none: 8.
// 100 registers are 13 units of 256 for a warp, so each quarter of the file holds 4 warps: 16 warps, or 8 blocks.
// command: minicuc "$FILE" -o program; MINICU_DEVICE=cpu ./program
// expect-stdout: 25 blocks
// command: MINICU_PROFILE=1 MINICU_GPU_MODEL=H100 ./program
// expect-stdout: 25 blocks
// expect-stderr: room for 25 blocks
// command: MINICU_PROFILE=1 MINICU_GPU_MODEL=T4 ./program
// expect-stdout: 8 blocks
// expect-stderr: room for 8 blocks
// command: MINICU_PROFILE=1 MINICU_GPU_MODEL=H100 MINICU_REGISTERS=100 ./program
// expect-stdout: 8 blocks
// expect-stderr: room for 8 blocks
#include <stdio.h>

__global__ void reverse(int *out) {
    extern __shared__ int tile[];
    tile[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = tile[63 - threadIdx.x];
}

int main() {
    int *out, blocks = 0;
    cudaMalloc(&out, 64 * sizeof(int));
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, reverse, 64, 8192);
    printf("%d blocks\n", blocks);
    reverse<<<1, 64, 8192>>>(out);
    return cudaDeviceSynchronize();
}
