#include <cstdio>
#include <cuda_runtime.h>

#if !defined __DRIVER_TYPES_H__ || !defined __CUDA_RUNTIME_H__ || CUDART_VERSION < 12000
#error helper headers test these
#endif

void run_saxpy(const float *x, float *y, int n);

int main() {
    const int n = 200;
    float host[n], *x, *y;
    for (int i = 0; i < n; i++)
        host[i] = i;
    cudaMalloc(&x, sizeof host);
    cudaMalloc(&y, sizeof host);
    cudaMemcpy(x, host, sizeof host, cudaMemcpyHostToDevice);
    cudaMemcpy(y, x, sizeof host, cudaMemcpyDeviceToDevice);
    run_saxpy(x, y, n);
    cudaError_t error = cudaMemcpy(host, y, sizeof host, cudaMemcpyDeviceToHost);
    std::printf("%s: %g %g %g\n", cudaGetErrorName(error), host[0], host[64], host[n - 1]);
}
