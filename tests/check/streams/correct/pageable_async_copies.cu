// With ordinary memory, an Async copy has read its source, or written its target, when it returns.
// program: --check
// expect-stdout: 7 14
#include "../kernels.cuh"

int main() {
    int *a = device_ints(), *m = managed_ints(), h[N] = {7};
    cudaStream_t s = new_stream();
    cudaMemcpyAsync(a, h, BYTES, cudaMemcpyHostToDevice, s);
    h[0] = 0;
    twice<<<1, N, 0, s>>>(a, m);
    cudaMemcpyAsync(h, a, BYTES, cudaMemcpyDeviceToHost, s);
    printf("%d %d\n", h[0], m[0]);
}
