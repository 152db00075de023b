// Kernels of two streams take turns by themselves.
// program: --check
// expect-stdout: 8
#include "../kernels.cuh"

__global__ void add_under_lock(int *lock, int *total) {
    while (atomicCAS(lock, 0, 1) != 0) {
    }
    __threadfence();
    *total += 1;
    __threadfence();
    atomicExch(lock, 0);
}

int main() {
    int *m = managed_ints();
    cudaStream_t s = new_stream(), t = new_stream();
    m[0] = m[1] = 0;
    add_under_lock<<<4, 1, 0, s>>>(m, m + 1);
    add_under_lock<<<4, 1, 0, t>>>(m, m + 1);
    show(m + 1);
}
