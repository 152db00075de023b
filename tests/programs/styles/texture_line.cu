// A 1D array, filtered, with a border. The GPU takes it for one row of a 2D array, and filters in the border above.
#include <stdio.h>

__global__ void sample(cudaTextureObject_t line) {
    printf("%g %g %g\n", tex1D<float>(line, 1.0f), tex1D<float>(line, 2.5f), tex1D<float>(line, -3.0f));
}

int main() {
    float values[4] = {2, 4, 8, 16};
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaResourceDesc resource = {cudaResourceTypeArray};
    cudaMallocArray(&resource.res.array.array, &format, 4);
    cudaMemcpy2DToArray(resource.res.array.array, 0, 0, values, sizeof values, sizeof values, 1, cudaMemcpyDefault);
    cudaTextureDesc sampling = {{cudaAddressModeBorder, cudaAddressModeBorder}, cudaFilterModeLinear};
    cudaTextureObject_t line;
    cudaCreateTextureObject(&line, &resource, &sampling, NULL);
    sample<<<1, 1>>>(line);
    return cudaDeviceSynchronize();
}
