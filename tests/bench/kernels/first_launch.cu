// A whole program that launches one kernel once, which at -O3 has a twin, and prints how long that took from the start
// of main, in milliseconds.
#include "matmul_memory.mcu"

#include <chrono>
#include <cstdio>

int main() {
    auto start = std::chrono::steady_clock::now();
    float *matrices[3];
    for (float *&matrix : matrices)
        cudaMalloc(&matrix, 16 * 16 * sizeof(float));
    matmul_memory<<<1, dim3(16, 16)>>>(matrices[0], matrices[1], matrices[2], 16);
    if (cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess)
        return 1;
    printf("%f\n", std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
}
