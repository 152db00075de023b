// Splits the work over however many devices there are, and gathers it on the first.
// environment: MINICU_CPU_DEVICES=3
#include <stdio.h>
const int N = 600;
__constant__ int first;

__global__ void cubes(long long *out, int n) {
    long long i = first + threadIdx.x;
    if (threadIdx.x < n)
        out[threadIdx.x] = i * i * i;
}

int main() {
    int devices;
    cudaGetDeviceCount(&devices);
    long long *all, *parts[16], host[N], total = 0;
    cudaMalloc(&all, sizeof host);
    int share = (N + devices - 1) / devices;
    for (int d = 0; d < devices; d++) {
        int start = d * share;
        cudaSetDevice(d);
        cudaMalloc(&parts[d], share * sizeof(long long));
        cudaMemcpyToSymbol(first, &start, sizeof start);
    }
    for (int d = 0; d < devices; d++) {
        int n = min(share, N - d * share);
        cudaSetDevice(d);
        cubes<<<1, share>>>(parts[d], n);
        cudaMemcpyPeer(all + d * share, 0, parts[d], d, n * sizeof(long long));
    }
    cudaSetDevice(0);
    cudaMemcpy(host, all, sizeof host, cudaMemcpyDeviceToHost);
    for (long long value : host)
        total += value;
    printf("%lld %s\n", total, cudaGetErrorName(cudaGetLastError()));
}
