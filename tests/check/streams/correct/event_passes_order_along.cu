// Order passes through a third stream, and outlives a destroyed event and stream.
// program: --check
// expect-stdout: 14
#include "../kernels.cuh"

int main() {
    int *a = device_ints(), *b = device_ints();
    cudaStream_t s = new_stream(), t = new_stream();
    cudaStream_t between = new_stream(cudaStreamNonBlocking);
    cudaEvent_t event = new_event();
    fill<<<1, N, 0, s>>>(a, 7);
    cudaEventRecord(event, s);
    cudaStreamDestroy(s);
    cudaStreamWaitEvent(between, event, 0);
    cudaEventRecord(event, between);
    cudaStreamWaitEvent(t, event, 0);
    cudaEventDestroy(event);
    twice<<<1, N, 0, t>>>(a, b);
    show(b);
}
