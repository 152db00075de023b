// A wait is for the latest record before it, and here there is none.
// program: --check
#include "../kernels.cuh"

int main() {
    int *a = device_ints(), *b = device_ints();
    cudaStream_t s = new_stream(), t = new_stream();
    cudaEvent_t ready = new_event();
    cudaStreamWaitEvent(t, ready, 0);
    fill<<<1, N, 0, s>>>(a, 7);
    cudaEventRecord(ready, s);
    twice<<<1, N, 0, t>>>(a, b); // expect-finding: race: may still be writing
    show(b);
}
