// Prints the microseconds that a launch of a tiny kernel takes, as the best of many rounds of 1,000.
#include <chrono>
#include <cstdio>

__global__ void step(float *x, const float *y, float scale, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        x[i] += scale * y[i];
}

int main() {
    const int n = 256, launches = 1000, rounds = 50;
    float *x, *y;
    cudaMalloc(&x, n * sizeof(float));
    cudaMalloc(&y, n * sizeof(float));
    cudaMemset(x, 0, n * sizeof(float));
    cudaMemset(y, 0, n * sizeof(float));
    double best = 1e30;
    for (int round = 0; round < rounds; round++) {
        auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < launches; i++)
            step<<<1, n>>>(x, y, 0.5f, n);
        if (cudaDeviceSynchronize() != cudaSuccess)
            return 1;
        std::chrono::duration<double, std::micro> taken = std::chrono::steady_clock::now() - start;
        if (taken.count() < best)
            best = taken.count();
    }
    printf("%.3f\n", best / launches);
}
