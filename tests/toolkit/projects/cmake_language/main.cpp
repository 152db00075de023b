#include <cstdio>
#include <cuda_runtime.h>

void fill_with_squares(int *out, int n);

int main() {
    int host[8], *device;
    cudaMalloc(&device, sizeof host);
    fill_with_squares(device, 8);
    cudaMemcpy(host, device, sizeof host, cudaMemcpyDeviceToHost);
    std::printf("%d %d\n", host[3], host[7]);
}
