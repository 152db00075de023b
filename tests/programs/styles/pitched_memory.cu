// Pitched memory in two and three dimensions.
#include <stdio.h>
enum { W = 5, H = 3, D = 2 };

__global__ void add_place(cudaPitchedPtr volume, cudaExtent extent) {
    char *slice = (char *)volume.ptr + threadIdx.z * volume.pitch * extent.height;
    ((int *)(slice + threadIdx.y * volume.pitch))[threadIdx.x] += 100 * threadIdx.z;
}

__global__ void add_row(float *image, size_t pitch) {
    float *row = (float *)((char *)image + threadIdx.y * pitch);
    row[threadIdx.x] += 0.5f * threadIdx.y;
}

int main() {
    float host[H][W], *image;
    size_t pitch;
    for (int i = 0; i < H * W; i++)
        host[i / W][i % W] = i;
    cudaMallocPitch(&image, &pitch, W * sizeof(float), H);
    cudaMemcpy2D(image, pitch, host, sizeof host[0], sizeof host[0], H, cudaMemcpyHostToDevice);
    cudaMemset2D(image + 1, pitch, 0, sizeof(float), H);
    add_row<<<1, dim3(W, H)>>>(image, pitch);
    cudaMemcpy2D(host, sizeof host[0], image, pitch, sizeof host[0], H, cudaMemcpyDeviceToHost);
    printf("pitch %zu\n", pitch);
    for (auto &row : host)
        printf("%g %g %g %g %g\n", row[0], row[1], row[2], row[3], row[4]);

    int cube[D][H][W];
    cudaExtent extent = make_cudaExtent(W * sizeof(int), H, D);
    cudaPitchedPtr volume;
    cudaMalloc3D(&volume, extent);
    cudaMemset3D(volume, 1, extent);
    add_place<<<1, dim3(W, H, D)>>>(volume, extent);
    cudaMemcpy3DParms copy = {0};
    copy.srcPtr = volume;
    copy.dstPtr = make_cudaPitchedPtr(cube, W * sizeof(int), W, H);
    copy.extent = extent;
    copy.kind = cudaMemcpyDeviceToHost;
    cudaMemcpy3D(&copy);
    printf("%x %x %d\n", cube[0][2][4], cube[1][2][4], cudaGetLastError());
}
