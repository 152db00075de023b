// Reads do not race with reads, nor atomics with atomics.
// program: --check
// expect-stdout: 1 128
#include "../kernels.cuh"

__global__ void sum(const int *in, int *total) { atomicAdd(total, in[threadIdx.x]); }

int main() {
    int *in = managed_ints(), *total = managed_ints();
    cudaStream_t s = new_stream(), t = new_stream();
    for (int i = 0; i < N; i++)
        in[i] = 1;
    *total = 0;
    sum<<<1, N, 0, s>>>(in, total);
    sum<<<1, N, 0, t>>>(in, total);
    printf("%d ", in[5]);
    show(total);
}
