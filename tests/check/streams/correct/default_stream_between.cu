// Any work in the default stream orders the blocking streams around it.
// program: --check
// expect-stdout: 14
#include "../kernels.cuh"

int main() {
    int *a = device_ints(), *b = device_ints();
    cudaStream_t s = new_stream(), t = new_stream();
    fill<<<1, N, 0, s>>>(a, 7);
    cudaEventRecord(new_event());
    twice<<<1, N, 0, t>>>(a, b);
    show(b);
}
