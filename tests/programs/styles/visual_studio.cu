// As an IDE leaves it: quoted runtime headers, chevrons split by the formatter, prototypes, and goto for errors.
#include "cuda_runtime.h"
#include "device_launch_parameters.h"
#include <stdio.h>

cudaError_t scaleWithCuda(int *out, const int *in, unsigned int size);
__global__ void scaleKernel(int *, const int *, int);

int main() {
    const int in[4] = {3, 1, 4, 1};
    int out[4] = {0};
    if (scaleWithCuda(out, in, 4) != cudaSuccess)
        return 1;
    printf("{%d,%d,%d,%d}\n", out[0], out[1], out[2], out[3]);
    return cudaDeviceReset() != cudaSuccess;
}

cudaError_t scaleWithCuda(int *out, const int *in, unsigned int size) {
    int *dev_in = 0, *dev_out = 0;
    cudaError_t status = cudaSetDevice(0);
    if (status != cudaSuccess)
        goto Done;
    cudaMalloc(&dev_in, size * sizeof(int));
    cudaMalloc(&dev_out, size * sizeof(int));
    cudaMemcpy(dev_in, in, size * sizeof(int), cudaMemcpyHostToDevice);
    scaleKernel << <1, size >> > (dev_out, dev_in, 0);
    scaleKernel << < (size + 63) >> 6, size < 64 ? size : 64 >> >(
        dev_out,
        dev_out, 0);
    if ((status = cudaGetLastError()) != cudaSuccess)
        goto Done;
    status = cudaMemcpy(out, dev_out, size * sizeof(int), cudaMemcpyDeviceToHost);
Done:
    cudaFree(dev_in);
    cudaFree(dev_out);
    return status;
}

__global__ void scaleKernel(int *out, const int *in, int) { out[threadIdx.x] = in[threadIdx.x] * 10; }
