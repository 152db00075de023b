// Many small launches, and ways to have fewer.
#include "report.cuh"

#include <stdlib.h>

const int COUNT = 1 << 14, STEPS = 100;

__global__ void relax(float *values, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float x = values[i];
    for (int step = 0; step < steps; step++)
        x = x * 0.5f + 1;
    values[i] = x;
}

__global__ void spin(long long cycles) {
    for (long long end = clock64() + cycles; clock64() < end;)
        continue;
}

__global__ void doze(int times) {
    for (int i = 0; i < times; i++)
        __nanosleep(10000);
}

template <class After> void step_by_step(float *values, cudaStream_t stream, After after) {
    for (int step = 0; step < STEPS; step++) {
        relax<<<COUNT / 256, 256, 0, stream>>>(values, 1);
        after();
    }
}

int main(int argc, char **argv) {
    int rounds = argc > 1 ? atoi(argv[1]) : 1;
    float *values, first;
    cudaMalloc(&values, COUNT * sizeof(float));
    cudaMemset(values, 0, COUNT * sizeof(float));
    auto read_back = [&] { cudaMemcpy(&first, values, sizeof first, cudaMemcpyDeviceToHost); };
    report("nothing", rounds, [] {});
    report("a copy back after each step", rounds, [&] { step_by_step(values, 0, read_back); });
    report("a wait after each step", rounds, [&] { step_by_step(values, 0, cudaDeviceSynchronize); });
    report("a launch for each step", rounds, [&] { step_by_step(values, 0, [] {}); });
    report("one launch", rounds, [&] { relax<<<COUNT / 256, 256>>>(values, STEPS); });

    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    step_by_step(values, stream, [] {});
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&ready, graph, 0);
    report("a graph", rounds, [&] { cudaGraphLaunch(ready, stream); });

    report("an allocation for each step", rounds, [&] {
        step_by_step(values, 0, [] {
            void *scratch;
            cudaMalloc(&scratch, 4 << 20);
            cudaFree(scratch);
        });
    });
    report("a million cycles by the clock", rounds, [] { spin<<<1, 1>>>(1000000); });
    report("fifty sleeps", rounds, [] { doze<<<1, 1>>>(50); });
    return cudaDeviceSynchronize();
}
