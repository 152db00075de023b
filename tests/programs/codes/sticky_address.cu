// After a wild access, each later call fails in the same way.
#include "show.h"
__global__ void faulty(char *memory) {
    printf("before the fault\n");
    *(int *)(memory + (1LL << 40)) = 1;
}

int main() {
    char *memory, *more, host[4];
    cudaMalloc(&memory, 64);
    faulty<<<1, 1>>>(memory);
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaGetLastError());
    SHOW(cudaMalloc(&more, 4));
    SHOW(cudaMemcpy(host, memory, 4, cudaMemcpyDeviceToHost));
    SHOW((faulty<<<1, 1>>>(memory), cudaPeekAtLastError()));
    SHOW(cudaFree(memory));
    int count;
    cudaDeviceProp properties;
    SHOW(cudaGetDeviceCount(&count));
    SHOW(cudaGetDevice(&count));
    SHOW(cudaGetDeviceProperties(&properties, 0));
    SHOW(cudaDeviceReset());
}
