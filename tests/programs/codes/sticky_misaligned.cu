// A misaligned access has a code of its own.
#include "show.h"
__global__ void faulty(char *memory) {
    printf("before the fault\n");
    *(int *)(memory + 1 + threadIdx.x) = 1;
}

int main() {
    char *memory, *more, host[4];
    cudaMalloc(&memory, 64);
    faulty<<<1, 1>>>(memory);
    SHOW(cudaDeviceSynchronize());
    SHOW(cudaMalloc(&more, 4));
    SHOW(cudaMemcpy(host, memory, 4, cudaMemcpyDeviceToHost));
}
