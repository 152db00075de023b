// Kernels that work on the host's own memory: mapped, and registered.
#include <stdio.h>

__global__ void negate(short *values) { values[threadIdx.x] = -values[threadIdx.x]; }

int main() {
    cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, 0);
    if (!properties.canMapHostMemory)
        return 1;
    cudaSetDeviceFlags(cudaDeviceMapHost);
    short *mapped, *on_device, *own = (short *)aligned_alloc(4096, 4096);
    cudaHostAlloc((void **)&mapped, 8 * sizeof(short), cudaHostAllocMapped | cudaHostAllocPortable);
    cudaHostRegister(own, 4096, cudaHostRegisterMapped);
    for (short i = 0; i < 8; i++)
        mapped[i] = i, own[i] = 10 * i;
    cudaHostGetDevicePointer(&on_device, mapped, 0);
    negate<<<1, 8>>>(on_device);
    cudaHostGetDevicePointer(&on_device, own, 0);
    negate<<<1, 8>>>(on_device);
    cudaDeviceSynchronize();
    cudaPointerAttributes attributes;
    cudaPointerGetAttributes(&attributes, mapped + 1);
    printf("%d %d, host memory: %d\n", mapped[7], own[7], attributes.type == cudaMemoryTypeHost);
    printf("%d %d\n", cudaHostUnregister(own), cudaFreeHost(mapped));
    free(own);
}
