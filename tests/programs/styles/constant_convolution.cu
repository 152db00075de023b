// Symbols: __constant__ weights, __device__ counters and tables, and each way to reach them.
#include <stdio.h>
#define RADIUS 2

__constant__ float weights[2 * RADIUS + 1];
__device__ __constant__ int bias = 100, unused_here[] = {1, 2, 3};
__device__ unsigned calls;
static __device__ float results[16];
namespace settings {
__constant__ struct Range {
    int low, high;
} range;
}

__global__ void convolve(const float *in) {
    float total = bias;
    for (int k = -RADIUS; k <= RADIUS; k++) {
        int i = threadIdx.x + k;
        if (i >= settings::range.low && i < settings::range.high)
            total += weights[k + RADIUS] * in[i];
    }
    results[threadIdx.x] = total;
    atomicAdd(&calls, 1);
}

int main() {
    float host_weights[] = {1, 2, 0, 2, 1}, middle = 4, in[16], out[16], *device_in, *device_results;
    for (int i = 0; i < 16; i++)
        in[i] = i;
    settings::Range range = {0, 16};
    cudaMalloc(&device_in, sizeof in);
    cudaMemcpy(device_in, in, sizeof in, cudaMemcpyDefault);
    cudaMemcpyToSymbol(weights, host_weights, sizeof weights);
    cudaMemcpyToSymbol(weights, &middle, sizeof(float), RADIUS * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpyToSymbolAsync(settings::range, &range, sizeof range);
    convolve<<<1, 16>>>(device_in);
    cudaGetSymbolAddress((void **)&device_results, results);
    cudaMemcpy(out, device_results, sizeof out, cudaMemcpyDeviceToHost);
    unsigned count;
    int third;
    size_t bytes;
    cudaMemcpyFromSymbol(&count, calls, sizeof count);
    cudaMemcpyFromSymbol(&third, unused_here, sizeof third, 2 * sizeof(int));
    cudaGetSymbolSize(&bytes, weights);
    for (int i = 0; i < 16; i++)
        printf("%g ", out[i]);
    printf("\n%u calls, %d, %zu bytes, %s\n", count, third, bytes, cudaGetErrorName(cudaGetLastError()));
}
