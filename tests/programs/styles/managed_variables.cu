// __managed__ variables, which both sides use by name, even after a reset.
#include <cstdio>

struct Stats {
    int smallest, largest;
};
__managed__ int total = 1000, values[64];
__device__ __managed__ Stats stats = {1 << 30, -1};

__global__ void gather(const int *source) {
    int value = source[threadIdx.x];
    atomicAdd(&total, value);
    atomicMin(&stats.smallest, value);
    atomicMax(&stats.largest, value);
}

int main() {
    cudaDeviceReset();
    printf("starts as %d, in %zu bytes\n", total, sizeof values);
    for (int i = 0; i < 64; i++)
        values[i] = (i * 37 + 5) % 101;
    gather<<<1, 64>>>(values);
    cudaDeviceSynchronize();
    int copy = 0;
    cudaMemcpyFromSymbol(&copy, total, sizeof copy);
    printf("%d %d %d %d\n", total, copy, stats.smallest, stats.largest);
}
