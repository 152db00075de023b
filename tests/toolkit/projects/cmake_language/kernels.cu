#include <cstdio>

__device__ int square(int x);

__global__ void squares(int *out) {
    out[threadIdx.x] = square(threadIdx.x);
}

void fill_with_squares(int *out, int n) {
    const int architectures[] = {__CUDA_ARCH_LIST__};
    std::printf(GREETING " %d numbers, for %d and %d, with rdc %d\n", n, architectures[0], architectures[1], __CUDACC_RDC__);
    squares<<<1, n>>>(out);
}
