// A non-blocking stream does not take turns with the default one.
// program: --check
#include "../kernels.cuh"

int main() {
    int *a = device_ints(), h[N];
    cudaStream_t s = new_stream(cudaStreamNonBlocking);
    fill<<<1, N, 0, s>>>(a, 7);
    // expect-finding@+1: race: cudaMemcpy in the default stream reads out[0]
    cudaMemcpy(h, a, BYTES, cudaMemcpyDeviceToHost);
}
