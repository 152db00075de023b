// Streams share one copy of a __constant__ variable.
// program: --check
#include "../kernels.cuh"

__constant__ int factor;

__global__ void scale(int *out) { out[threadIdx.x] = factor; }

int main() {
    int *a = device_ints(), *b = device_ints();
    cudaStream_t s = new_stream(), t = new_stream();
    cudaStream_t streams[] = {s, t};
    int *outputs[] = {a, b};
    for (int i = 0; i < 2; i++) {
        // expect-finding@+1: race: writes factor
        cudaMemcpyToSymbolAsync(factor, &i, sizeof i, 0, cudaMemcpyHostToDevice, streams[i]);
        scale<<<1, N, 0, streams[i]>>>(outputs[i]);
    }
    show(b);
}
