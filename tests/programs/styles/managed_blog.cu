// A blog's style: unified memory, a grid-stride loop, hints, and iostream.
#include <iostream>
#include <math.h>

__global__
void saxpy(int n, float a, const float *__restrict__ x, float *__restrict__ y) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        y[i] = a * x[i] + y[i];
}

int main() {
    int n = 1 << 14, device = -1, processors = 0;
    float *x, *y;
    cudaMallocManaged(&x, n * sizeof(float));
    cudaMallocManaged(&y, n * sizeof(float));
    for (int i = 0; i < n; i++)
        x[i] = i % 7, y[i] = 2.0f;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device);
    cudaMemLocation there = {cudaMemLocationTypeDevice, device};
    cudaMemAdvise(x, n * sizeof(float), cudaMemAdviseSetReadMostly, there);
    cudaMemPrefetchAsync(y, n * sizeof(float), there, 0);
    saxpy<<<2 * processors, 128>>>(n, 3.0f, x, y);
    cudaDeviceSynchronize();
    float worst = 0.0f;
    for (int i = 0; i < n; i++)
        worst = fmax(worst, fabs(y[i] - (3 * (i % 7) + 2)));
    std::cout << "worst error " << worst << ", last " << y[n - 1] << ", " << cudaGetLastError() << std::endl;
    cudaFree(x);
    cudaFree(y);
}
