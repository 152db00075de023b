// All that minicurun has done for the earlier samples, written out: allocate, copy in, launch, copy back.
//
//     minicuc samples/17_whole_program.cu -o add && ./add
//
// nvcc builds this file too. `MINICU_CHECK=1 ./add` checks it, and `MINICU_PROFILE=1 ./add` profiles it.
#include <stdio.h>
#include <stdlib.h>

#define N 1000

// Every call can fail, and none stops the program by itself.
#define CHECK(call)                                                                                                    \
    do {                                                                                                               \
        cudaError_t error = (call);                                                                                    \
        if (error != cudaSuccess) {                                                                                    \
            fprintf(stderr, "line %d: %s\n", __LINE__, cudaGetErrorString(error));                                     \
            exit(1);                                                                                                   \
        }                                                                                                              \
    } while (0)

__global__ void add(const float *a, const float *b, float *c, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        c[i] = a[i] + b[i];
}

int main() {
    float a[N], b[N], c[N];
    for (int i = 0; i < N; i++) {
        a[i] = i;
        b[i] = 2 * i;
    }

    float *device_a, *device_b, *device_c; // the host may hold these pointers, but not follow them
    CHECK(cudaMalloc(&device_a, sizeof a));
    CHECK(cudaMalloc(&device_b, sizeof b));
    CHECK(cudaMalloc(&device_c, sizeof c));
    CHECK(cudaMemcpy(device_a, a, sizeof a, cudaMemcpyHostToDevice));
    CHECK(cudaMemcpy(device_b, b, sizeof b, cudaMemcpyHostToDevice));

    int block = 256, grid = (N + block - 1) / block; // rounded up
    add<<<grid, block>>>(device_a, device_b, device_c, N);
    CHECK(cudaGetLastError()); // a launch returns nothing

    CHECK(cudaMemcpy(c, device_c, sizeof c, cudaMemcpyDeviceToHost)); // this waits for the kernel
    printf("c = %g, %g, %g, ..., %g\n", c[0], c[1], c[2], c[N - 1]);

    CHECK(cudaFree(device_a));
    CHECK(cudaFree(device_b));
    CHECK(cudaFree(device_c));
}
