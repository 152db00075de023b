// A histogram in shared memory, with POSIX headers and a system macro in device code.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/time.h>
#include <unistd.h>
#define BINS 8

double seconds() {
    struct timeval now;
    gettimeofday(&now, NULL);
    return now.tv_sec + now.tv_usec * 1e-6;
}

__global__ void count(const uint8_t *bytes, long size, unsigned int *bins) {
    __shared__ unsigned int local[BINS];
    if (threadIdx.x < BINS)
        local[threadIdx.x] = 0;
    __syncthreads();
    for (long i = threadIdx.x + blockIdx.x * blockDim.x; i < size; i += blockDim.x * gridDim.x)
        atomicAdd(&local[MIN(bytes[i] / 30, BINS - 1)], 1);
    __syncthreads();
    if (threadIdx.x < BINS)
        atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

int main() {
    const long size = 5000;
    uint8_t *bytes = new uint8_t[size], *d_bytes;
    unsigned int bins[BINS], *d_bins, state = 1;
    for (long i = 0; i < size; i++)
        bytes[i] = (state = state * 1664525 + 1013904223) >> 24;
    cudaMalloc(&d_bytes, size);
    cudaMalloc(&d_bins, sizeof bins);
    cudaMemcpy(d_bytes, bytes, size, cudaMemcpyHostToDevice);
    cudaMemset(d_bins, 0, sizeof bins);
    double start = seconds();
    count<<<6, 96>>>(d_bytes, size, d_bins);
    cudaMemcpy(bins, d_bins, sizeof bins, cudaMemcpyDeviceToHost);
    for (int i = 0; i < BINS; i++)
        printf("%u ", bins[i]);
    printf("%s\n", start > 0 && seconds() > 0 ? "done" : "?");
    delete[] bytes;
}
