// Each turn waits for the producer, but the producer never waits for the consumer.
// program: --check
#include "../kernels.cuh"

int main() {
    int *a = device_ints(), *b = device_ints();
    cudaStream_t s = new_stream(), t = new_stream();
    cudaEvent_t ready = new_event();
    for (int turn = 0; turn < 4; turn++) {
        fill<<<1, N, 0, s>>>(a, turn); // expect-finding: race: may still be reading
        cudaEventRecord(ready, s);
        cudaStreamWaitEvent(t, ready, 0);
        twice<<<1, N, 0, t>>>(a, b);
    }
    show(b);
}
