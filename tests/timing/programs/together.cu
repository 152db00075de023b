// Ways for a whole grid to take one step after another, without the host between them.
#include "report.cuh"

#include <cooperative_groups.h>
#include <stdlib.h>

const int BLOCK = 256, STEPS = 50;

__device__ void relax(float *values) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    values[i] = values[i] * 0.5f + 1;
}

__global__ void one_step(float *values) {
    relax(values);
}

__global__ void all_steps(float *values) {
    for (int step = 0; step < STEPS; step++) {
        relax(values);
        cooperative_groups::this_grid().sync();
    }
}

__global__ void launch_steps(float *values) {
    for (int step = 0; step < STEPS; step++)
        one_step<<<64, BLOCK>>>(values);
}

__global__ void launch_side_by_side(float *values) {
    one_step<<<1, BLOCK>>>(values + blockIdx.x * BLOCK);
}

__global__ void launch_the_next(float *values, int left) {
    relax(values);
    if (threadIdx.x == 0 && left > 0)
        launch_the_next<<<1, BLOCK>>>(values, left - 1);
}

int main(int argc, char **argv) {
    int rounds = argc > 1 ? atoi(argv[1]) : 1;
    float *values;
    cudaMalloc(&values, 1024 * BLOCK * sizeof(float));
    cudaMemset(values, 0, 1024 * BLOCK * sizeof(float));
    void *arguments[] = {&values};
    report("a barrier of 8 blocks", rounds, [&] { cudaLaunchCooperativeKernel((void *)all_steps, 8, BLOCK, arguments); });
    report("a barrier of 64 blocks", rounds, [&] { cudaLaunchCooperativeKernel((void *)all_steps, 64, BLOCK, arguments); });
    report("children in a row", rounds, [&] { launch_steps<<<1, 1>>>(values); });
    report("a child of each of 50 blocks", rounds, [&] { launch_side_by_side<<<50, 1>>>(values); });
    report("a child of each of 1000 blocks", rounds, [&] { launch_side_by_side<<<1000, 1>>>(values); });
    report("a child of each child", rounds, [&] { launch_the_next<<<1, BLOCK>>>(values, 20); });
    return cudaDeviceSynchronize();
}
