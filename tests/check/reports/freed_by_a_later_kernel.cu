// A free cannot be undone, so a launch that has one must run only once, even if it has something to report.
// program: --check
// expect-stdout: 7
#include <stdio.h>

__device__ int *kept;
__device__ int last;

__global__ void make() {
    kept = (int *)malloc(sizeof(int));
    *kept = 7;
}

__global__ void use_and_free() {
    if (threadIdx.x == 0) {
        printf("%d\n", *kept);
        free(kept);
    }
    last = threadIdx.x; // expect-finding: race
}

int main() {
    make<<<1, 1>>>();
    use_and_free<<<1, 64>>>();
    cudaDeviceSynchronize();
}
