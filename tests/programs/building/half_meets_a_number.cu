// nvcc finds these ambiguous. minicu takes them, on both sides.
// command: minicuc "$FILE" && ./a.out
// expect-stdout: 3 2.5 1 1 1.5 2.5 2.25 1.5
// expect-stdout: 3 2.5 1 1 1.5 2.5 2.25 1.5
// expect-stdout: 1.5
#include <cstdio>
#include <cuda_fp16.h>
#include <iostream>

__host__ __device__ void show(half h) {
    float sum = 1;
    sum += h;
    printf("%g %g %d %d %g %g %g %g\n", (double)(h * 2.0f), (double)(1 + h), h > 0.5f, h != 0, (double)abs(-h), sum,
           pow(h, 2), max(h, 0.0f));
}

__global__ void on_device(half h) {
    __shared__ half cell;
    volatile half *shared = &cell;
    *shared = h;
    show(half(__half_raw(*shared)));
}

int main() {
    half h = 1.5f;
    show(h);
    on_device<<<1, 1>>>(h);
    cudaDeviceSynchronize();
    std::cout << h << std::endl;
}
