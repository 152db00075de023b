// cudaFreeAsync waits only for its own stream.
// program: --check
#include "../kernels.cuh"

int main() {
    cudaStream_t s = new_stream(), t = new_stream();
    int *a;
    cudaMallocAsync(&a, BYTES, s);
    fill<<<1, N, 0, s>>>(a, 7);
    cudaFreeAsync(a, t); // expect-finding: race: frees out[0]
    cudaDeviceSynchronize();
}
