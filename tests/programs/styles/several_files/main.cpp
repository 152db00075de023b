// Plain C++ that calls the runtime API.
#include "kernels.cuh"
#include <cstdio>

extern "C" void fill_with_squares(int *values, int n);

int main() {
    int host[4], *device;
    fill_with_squares(host, 4);
    cudaMalloc(&device, sizeof host);
    cudaMemcpy(device, host, sizeof host, cudaMemcpyHostToDevice);
    Affine f = {-2, 1};
    run_on_device(device, 4, f);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    std::printf("%d %d %d %d; %d\n", host[0], host[1], host[2], host[3], f(9));
}
