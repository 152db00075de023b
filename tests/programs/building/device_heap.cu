// The heap outlives a launch, and has the size that the program asks for before a kernel first uses it.
// command: minicuc "$FILE" && ./a.out
// expect-stdout: default 8388608
// expect-stdout: raised: cudaSuccess 67108864
// expect-stdout: 16 MiB: 1, 128 MiB: 0, kept 42
// expect-stdout: in use: cudaErrorInvalidValue
#include <cstdio>
#include <cstdlib>

__device__ int *kept;

__global__ void allocate() {
    kept = (int *)malloc(16 << 20);
    if (kept)
        kept[4000000] = 42;
}

__global__ void report() {
    void *too_much = std::malloc(128 << 20);
    printf("16 MiB: %d, 128 MiB: %d, kept %d\n", kept != nullptr, too_much != nullptr, kept[4000000]);
    free(too_much);
    free(kept);
}

int main() {
    size_t size = 0;
    cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize);
    printf("default %zu\n", size);
    cudaError_t error = cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20);
    cudaDeviceGetLimit(&size, cudaLimitMallocHeapSize);
    printf("raised: %s %zu\n", cudaGetErrorName(error), size);
    allocate<<<1, 1>>>();
    report<<<1, 1>>>();
    cudaDeviceSynchronize();
    printf("in use: %s\n", cudaGetErrorName(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 32 << 20)));
}
