// The event marks the point before the kernel, not after it.
// program: --check
#include "../kernels.cuh"

int main() {
    int *a = device_ints(), *b = device_ints();
    cudaStream_t s = new_stream(), t = new_stream();
    cudaEvent_t ready = new_event();
    cudaEventRecord(ready, s);
    fill<<<1, N, 0, s>>>(a, 7);
    cudaStreamWaitEvent(t, ready, 0);
    twice<<<1, N, 0, t>>>(a, b); // expect-finding: race: may still be writing
    show(b);
}
