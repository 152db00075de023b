// Warp shuffles and votes, with the checking macro that prints its argument.
#include <cstdio>
#include <cuda_runtime.h>

#define CUDA_CHECK(call)                                                                                               \
    do {                                                                                                               \
        const cudaError_t code = (call);                                                                               \
        printf("%s -> %s\n", #call, cudaGetErrorName(code));                                                           \
    } while (0)

constexpr unsigned FULL = 0xffffffffu;

__inline__ __device__ int inclusive_scan(int value) {
    for (int distance = 1; distance < warpSize; distance *= 2) {
        int below = __shfl_up_sync(FULL, value, distance);
        if (threadIdx.x % warpSize >= distance)
            value += below;
    }
    return value;
}

__global__ void scan(int *out) {
    int total = inclusive_scan(threadIdx.x);
    unsigned odd = __ballot_sync(FULL, total & 1);
    out[threadIdx.x] = threadIdx.x == 0 ? __popc(odd) : total;
}

auto main() -> int {
    int *out = nullptr, host[32];
    CUDA_CHECK(cudaMalloc(&out, sizeof host));
    scan<<<1, 32>>>(out);
    CUDA_CHECK(cudaPeekAtLastError());
    CUDA_CHECK(cudaMemcpy(host, out, sizeof host, cudaMemcpyDeviceToHost));
    printf("%d %d %d\n", host[0], host[10], host[31]);
}
