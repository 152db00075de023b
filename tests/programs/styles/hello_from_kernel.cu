// The first program of a course: no CUDA header, and output that appears only at the synchronisation.
#include <stdio.h>

__global__ void hello() {
    if (blockIdx.x == 1)
        printf("hello from thread %d of block %d\n", threadIdx.x, blockIdx.x);
}

int main() {
    hello<<<2, 4>>>();
    printf("the host goes first\n");
    cudaDeviceSynchronize();
    printf("and last\n");
}
