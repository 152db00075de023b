// Measures the latency and the bandwidth of each of a GPU's memories, for docs/hardware.md.
//
//     minicuc tests/bench/memories.cu -o memories && ./memories
//
// Latency: one thread follows a chain in which each load gives the next index. Bandwidth: every SM is kept full of
// threads whose loads do not wait for one another.
#include <algorithm>
#include <numeric>
#include <random>
#include <stdio.h>
#include <vector>

enum Memory { REGISTERS, SHARED, CONSTANT, TEXTURE, GLOBAL };
const int SMALL = 256, STEPS = 4096, BLOCK = 256; // SMALL elements fit every cache
const int LINE = 128 / sizeof(unsigned);

__constant__ unsigned constant[SMALL];

template <Memory M>
__global__ void chase(const unsigned *global, cudaTextureObject_t texture, unsigned start, int laps, long long *out) {
    __shared__ unsigned shared[SMALL];
    for (int i = 0; i < SMALL && M == SHARED; i++)
        shared[i] = global[i];
    unsigned at = start + threadIdx.x;
    for (int lap = 0; lap < laps; lap++) { // only the last counts; one before it fills the caches
        at = start + threadIdx.x + at / ~0u;
        long long before = clock64();
#pragma unroll 16
        for (int i = 0; i < STEPS; i++)
            at = M == REGISTERS  ? at * at + start
                 : M == SHARED   ? shared[at]
                 : M == CONSTANT ? constant[at]
                 : M == TEXTURE  ? tex1Dfetch<unsigned>(texture, at)
                                 : global[at];
        out[1] = at;
        out[0] = clock64() - before;
    }
}

template <Memory M> __global__ void stream(const uint4 *global, cudaTextureObject_t texture, unsigned mask, long long *out) {
    __shared__ uint4 shared[BLOCK * 2];
    shared[threadIdx.x] = shared[BLOCK + threadIdx.x] = global[threadIdx.x];
    __syncthreads();
    unsigned sum = 0, at = blockIdx.x * BLOCK + threadIdx.x, stride = gridDim.x * BLOCK + 32;
#pragma unroll 8
    for (int i = 0; i < STEPS; i++, at += stride) {
        uint4 v = M == SHARED ? shared[at & mask] : M == TEXTURE ? tex1Dfetch<uint4>(texture, at & mask) : global[at & mask];
        sum += v.x ^ v.y ^ v.z ^ v.w;
    }
    if (sum == 1)
        out[1] = sum;
}

static unsigned *buffer;
static long long *results;

static cudaTextureObject_t texture_of(cudaChannelFormatDesc format) {
    cudaResourceDesc resource = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {buffer, format, 1 << 16};
    cudaTextureDesc description = {};
    cudaTextureObject_t texture = 0;
    cudaCreateTextureObject(&texture, &resource, &description, nullptr);
    return texture;
}

// The chain visits `count` places, `gap` elements apart, in a random order.
template <Memory M> double latency(unsigned count, unsigned gap, int laps = 2) {
    std::vector<unsigned> order(count), chain(size_t(count) * gap);
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), std::mt19937(1));
    for (unsigned i = 0; i < count; i++)
        chain[order[i] * gap] = order[(i + 1) % count] * gap;
    cudaMemcpy(buffer, chain.data(), chain.size() * sizeof chain[0], cudaMemcpyHostToDevice);
    cudaMemcpyToSymbol(constant, chain.data(), sizeof constant);
    cudaMemset(buffer + (1 << 27), 0, 1 << 29); // pushes the chain out of the L2 cache
    chase<M><<<1, 1>>>(buffer, texture_of(cudaCreateChannelDesc<unsigned>()), 0, laps, results);
    long long cycles = 0;
    cudaMemcpy(&cycles, results, sizeof cycles, cudaMemcpyDeviceToHost);
    return double(cycles) / STEPS;
}

template <Memory M> double terabytes_a_second(size_t bytes, int blocks) {
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    cudaTextureObject_t texture = texture_of(cudaCreateChannelDesc<uint4>());
    for (int run = 0; run < 2; run++) {
        cudaEventRecord(start);
        stream<M><<<blocks, BLOCK>>>((uint4 *)buffer, texture, bytes / sizeof(uint4) - 1, results);
        cudaEventRecord(end);
    }
    float ms = 0;
    cudaEventSynchronize(end);
    cudaEventElapsedTime(&ms, start, end);
    return double(blocks) * BLOCK * STEPS * sizeof(uint4) / ms / 1e9;
}

int main() {
    cudaDeviceProp gpu;
    cudaGetDeviceProperties(&gpu, 0);
    int blocks = 8 * gpu.multiProcessorCount;
    cudaMalloc(&buffer, 1 << 30);
    cudaMalloc(&results, 2 * sizeof *results);
    printf("%s\n%-16s %8s %8s\n", gpu.name, "memory", "cycles", "TB/s");
    printf("%-16s %8.0f\n", "registers", latency<REGISTERS>(SMALL, 1));
    printf("%-16s %8.0f %8.1f\n", "shared", latency<SHARED>(SMALL, 1), terabytes_a_second<SHARED>(8 << 10, blocks));
    printf("%-16s %8.0f\n", "constant", latency<CONSTANT>(SMALL, 1));
    printf("%-16s %8.0f %8.1f\n", "texture", latency<TEXTURE>(SMALL, 1), terabytes_a_second<TEXTURE>(8 << 10, blocks));
    printf("%-16s %8.0f %8.1f\n", "global, in L1", latency<GLOBAL>(SMALL, 1), terabytes_a_second<GLOBAL>(8 << 10, blocks));
    printf("%-16s %8.0f %8.1f\n", "global, in L2", latency<GLOBAL>(STEPS, LINE), terabytes_a_second<GLOBAL>(8 << 20, blocks));
    printf("%-16s %8.0f %8.1f\n", "global, in DRAM", latency<GLOBAL>(64 * STEPS, LINE, 1), terabytes_a_second<GLOBAL>(1 << 30, blocks));
    cudaError_t error = cudaDeviceSynchronize();
    if (error != cudaSuccess)
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
    return error != cudaSuccess;
}
