// The grid covers only 768 of the 1000 elements.
// program: --check
#include "../kernels.cuh"

__global__ void ones(float *c) { c[blockIdx.x * blockDim.x + threadIdx.x] = 1; }

int main() {
    static float h[1000];
    float *c;
    cudaMalloc(&c, sizeof h);
    ones<<<1000 / 256, 256>>>(c);
    // expect-finding-warning@+1: uninitialized: 232 of 1,000 elements of c were never written; the grid has 768 threads
    cudaMemcpy(h, c, sizeof h, cudaMemcpyDeviceToHost);
}
