// A query that answers "done" is as good as a wait.
// program: --check
// expect-stdout: 1 2
#include "../kernels.cuh"

int main() {
    int *a = managed_ints(), *b = managed_ints();
    cudaStream_t s = new_stream(), t = new_stream();
    cudaEvent_t event = new_event();
    fill<<<1, N, 0, s>>>(a, 1);
    fill<<<1, N, 0, t>>>(b, 2);
    cudaEventRecord(event, t);
    while (cudaStreamQuery(s) == cudaErrorNotReady || cudaEventQuery(event) == cudaErrorNotReady) {
    }
    printf("%d %d\n", a[0], b[0]);
}
