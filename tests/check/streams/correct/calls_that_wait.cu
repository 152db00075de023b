// A copy to the host, a wait for the default stream and cudaFree each wait for blocking streams.
// program: --check
// expect-stdout: 1 0 2 3
#include "../kernels.cuh"

int main() {
    int *m = managed_ints(), *a = device_ints(), h[N];
    cudaStream_t s = new_stream();
    cudaEvent_t start = new_event(), stop = new_event();
    cudaEventRecord(start, s);
    fill<<<1, N, 0, s>>>(m, 1);
    fill<<<1, N, 0, s>>>(a, 1);
    cudaEventRecord(stop, s);
    cudaMemcpy(h, a, BYTES, cudaMemcpyDeviceToHost);
    float milliseconds;
    printf("%d %d ", m[0], (int)cudaEventElapsedTime(&milliseconds, start, stop));
    fill<<<1, N, 0, s>>>(m, 2);
    cudaStreamSynchronize(0);
    printf("%d ", m[0]);
    fill<<<1, N, 0, s>>>(m, 3);
    cudaFree(a);
    printf("%d\n", m[0]);
}
