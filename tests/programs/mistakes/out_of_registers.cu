// A block that needs more registers than a multiprocessor has fails with another code than one past its launch bounds.
// requires: gpu
// command: minicuc "$FILE" && MINICU_DEVICE=gpu ./a.out
// expect-stdout: cudaErrorLaunchOutOfResources cudaErrorInvalidValue cudaSuccess
#include <cstdio>

__global__ void greedy(float *values, int rounds) {
    float kept[128];
#pragma unroll
    for (int i = 0; i < 128; i++)
        kept[i] = values[i];
    for (int round = 0; round < rounds; round++) {
#pragma unroll
        for (int i = 0; i < 128; i++)
            kept[i] = kept[i] * kept[(i + 7) % 128] + threadIdx.x;
    }
    float sum = 0;
#pragma unroll
    for (int i = 0; i < 128; i++)
        sum += kept[i];
    values[128 + threadIdx.x] = sum;
}

__global__ void __launch_bounds__(64) bounded(float *values) { values[0] = 0; }

int main() {
    float *values;
    cudaMalloc(&values, 8192);
    cudaMemset(values, 0, 8192);
    greedy<<<1, 1024>>>(values, 2);
    printf("%s ", cudaGetErrorName(cudaGetLastError()));
    bounded<<<1, 128>>>(values);
    printf("%s ", cudaGetErrorName(cudaGetLastError()));
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
}
