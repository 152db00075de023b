// A kernel may take the Driver API's types, and a class that holds the host's handles.
// program:
// expect-stdout: 7 32 1
#include <cuda.h>
#include <stdio.h>

struct Image {
    cudaArray_t array;
    cudaChannelFormatDesc format;
    cudaGraph_t graph;
    CUdevice device;
    CUcontext context;
    CUtexObject texture;
    cuuint32_t width;
};

__global__ void describe(Image image, CUdeviceptr width) {
    *(int *)width = image.width;
    printf("%d %d %d\n", *(int *)width, image.format.x, image.format.f == cudaChannelFormatKindFloat);
}

int main() {
    int *width;
    cudaMalloc(&width, sizeof *width);
    Image image = {};
    image.format = cudaCreateChannelDesc<float>();
    image.width = 7;
    describe<<<1, 1>>>(image, (CUdeviceptr)width);
    return cudaDeviceSynchronize();
}
