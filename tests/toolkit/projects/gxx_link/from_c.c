#include <cuda_runtime_api.h>
#include <stdio.h>

int main(void) {
    void *memory;
    unsigned word = 0;
    cudaMalloc(&memory, sizeof word);
    cudaMemset(memory, 0x5a, sizeof word);
    cudaMemcpy(&word, memory, sizeof word, cudaMemcpyDeviceToHost);
    printf("%x\n", word);
    return cudaFree(memory);
}
