// cudaLimitStackSize must let a recursion of about 20 KiB run.
#include <cstdio>
#include <cstdlib>
#define PRINT(call) printf("%s -> %s\n", #call, cudaGetErrorName(call)), fflush(stdout)

__device__ __noinline__ int down(int n) {
    volatile int pad[16];
    for (int i = 0; i < 16; i++)
        pad[i] = n + i;
    int r = n ? down(n - 1) : 0;
    return r + pad[n & 15];
}
__global__ void k(int *o, int n) {
    *o = down(n);
}
int main() {
    int *o, h = 0;
    PRINT(cudaDeviceSetLimit(cudaLimitStackSize, 48 << 10));
    cudaMalloc(&o, 4);
    k<<<1, 1>>>(o, 200);
    PRINT(cudaDeviceSynchronize());
    cudaMemcpy(&h, o, 4, cudaMemcpyDeviceToHost);
    printf("%d\n", h);
}
