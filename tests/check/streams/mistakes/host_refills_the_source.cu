// An Async copy from pinned memory reads it later. The write is within the C library.
// program: --check
#include "../kernels.cuh"
#include <string.h>

int main() {
    int *a = device_ints(), *h = pinned_ints();
    cudaStream_t s = new_stream();
    for (int turn = 0; turn < 2; turn++) {
        memset(h, turn, BYTES); // expect-finding: race: may still be reading
        cudaMemcpyAsync(a, h, BYTES, cudaMemcpyHostToDevice, s);
    }
    show(a);
}
