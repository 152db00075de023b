// The second fill starts one byte early.
// program: --check
#include "../kernels.cuh"

int main() {
    int *a = device_ints();
    cudaStream_t s = new_stream(), t = new_stream();
    cudaMemsetAsync(a, 1, BYTES / 2, s);
    cudaMemsetAsync((char *)a + BYTES / 2 - 1, 2, BYTES / 2 + 1, t); // expect-finding: race: writes byte 127 of
    show(a);
}
