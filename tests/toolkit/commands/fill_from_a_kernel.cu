// cudaMemsetAsync in device code writes its value, as documented. CUDA 13.0's writes zeros, so no project can show that.
// command: minicuc -rdc=true "$FILE" -o program && ./program
// expect-stdout: 40404
#include <stdio.h>

__device__ int word;
__global__ void show() { printf("%x\n", word); }
__global__ void fill() {
    cudaMemsetAsync(&word, 0x104, 3);
    show<<<1, 1>>>();
}

int main() {
    fill<<<1, 1>>>();
    return cudaDeviceSynchronize();
}
