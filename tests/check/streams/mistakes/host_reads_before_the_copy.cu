// An Async copy into pinned memory returns at once.
// program: --check
#include "../kernels.cuh"

int main() {
    int *a = device_ints(), *h = pinned_ints();
    cudaStream_t s = new_stream();
    fill<<<1, N, 0, s>>>(a, 7);
    cudaMemcpyAsync(h, a, BYTES, cudaMemcpyDeviceToHost, s);
    printf("%d\n", h[3]); // expect-finding: race: the host reads byte 12 of
    printf("%d\n", h[4]);
    cudaStreamSynchronize(s);
}
