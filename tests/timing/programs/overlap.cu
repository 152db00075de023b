// Copies and kernels, in turn and in streams.
#include "report.cuh"

#include <stdlib.h>
#include <string.h>

const int COUNT = 1 << 22, PARTS = 4, PART = COUNT / PARTS;
const size_t BYTES = COUNT * sizeof(float);

__global__ void refine(float *values, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = values[i];
    for (int step = 0; step < steps; step++)
        x = x * 0.5f + 1;
    values[i] = x;
}

int main(int argc, char **argv) {
    int rounds = argc > 1 ? atoi(argv[1]) : 1;
    float *device, *pinned, *pageable = (float *)calloc(COUNT, sizeof(float));
    cudaMalloc(&device, BYTES);
    cudaMallocHost(&pinned, BYTES);
    memset(pinned, 0, BYTES);
    memset(pageable, 1, BYTES);
    cudaStream_t streams[PARTS];
    for (cudaStream_t &stream : streams)
        cudaStreamCreate(&stream);

    auto in_turn = [&](float *host) {
        cudaMemcpy(device, host, BYTES, cudaMemcpyHostToDevice);
        refine<<<COUNT / 256, 256>>>(device, 64);
        cudaMemcpy(host, device, BYTES, cudaMemcpyDeviceToHost);
    };
    report("pageable", rounds, [&] { in_turn(pageable); });
    report("pinned", rounds, [&] { in_turn(pinned); });
    report("pinned in streams", rounds, [&] {
        for (int i = 0; i < PARTS; i++) {
            cudaMemcpyAsync(device + i * PART, pinned + i * PART, BYTES / PARTS, cudaMemcpyHostToDevice, streams[i]);
            refine<<<PART / 256, 256, 0, streams[i]>>>(device + i * PART, 64);
            cudaMemcpyAsync(pinned + i * PART, device + i * PART, BYTES / PARTS, cudaMemcpyDeviceToHost, streams[i]);
        }
    });
    report("small kernels in one stream", rounds, [&] {
        for (int i = 0; i < PARTS; i++)
            refine<<<1, 32>>>(device + i * PART, 100000);
    });
    report("small kernels in streams", rounds, [&] {
        for (int i = 0; i < PARTS; i++)
            refine<<<1, 32, 0, streams[i]>>>(device + i * PART, 100000);
    });
    report("a hundred empty launches", rounds, [&] {
        for (int i = 0; i < 100; i++)
            refine<<<1, 32>>>(device, 0);
    });
    free(pageable);
    return cudaDeviceSynchronize();
}
