// The kernel wrote the other buffer.
// program: --check
#include "../kernels.cuh"

int main() {
    int *a = device_ints(), *b = device_ints();
    int h[N];
    fill<<<1, N>>>(a, 7);
    // expect-finding-warning@+1: uninitialized: 256 of 256 bytes of the 256-byte buffer
    cudaMemcpy(h, b, BYTES, cudaMemcpyDeviceToHost);
}
