// The constants of cuda_fp16.h and cuda_bf16.h, on both sides.
#include <cstdio>
#include <cuda_bf16.h>

#define SHOW(format)                                                                                                   \
    printf("%g %g %g %g %g %g %d\n", (float)CUDART_ZERO_##format, (float)CUDART_NEG_ZERO_##format,                     \
           (float)CUDART_ONE_##format, (float)CUDART_MIN_DENORM_##format, (float)CUDART_MAX_NORMAL_##format,           \
           (float)CUDART_INF_##format, __hisnan(CUDART_NAN_##format))

__host__ __device__ void show() {
    SHOW(FP16);
    SHOW(BF16);
}

__global__ void on_device() { show(); }

int main() {
    show();
    on_device<<<1, 1>>>();
    cudaDeviceSynchronize();
}
