// __half on both sides.
#include <cuda_fp16.h>
#include <stdio.h>

__global__ void scale(half *values, __half factor) {
    values[threadIdx.x] = __hadd(values[threadIdx.x] * factor, __float2half(0.5f));
}

int main() {
    const float inputs[] = {0.1f, -2049.0f, 2051.0f, 6e-8f, 2.9e-8f, 6.1e-5f, 65519.0f, 65520.0f};
    half *values;
    cudaMallocManaged(&values, 8 * sizeof(half));
    for (int i = 0; i < 8; i++) {
        values[i] = __float2half(inputs[i]);
        printf("%04x ", __half_as_ushort(values[i]));
    }
    scale<<<1, 8>>>(values, half(0.25f));
    cudaDeviceSynchronize();
    for (int i = 0; i < 8; i++)
        printf("%g ", __half2float(values[i]));
    half third = half(1) / half(3.0);
    third += third;
    printf("\n%.6f %d\n", (float)third, third < values[0]);
}
