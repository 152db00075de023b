// cudaMemset returns before it is done.
// program: --check
#include "../kernels.cuh"

int main() {
    int *a = device_ints(), *b = device_ints();
    cudaStream_t s = new_stream(cudaStreamNonBlocking);
    cudaMemset(a, 0, BYTES);
    twice<<<1, N, 0, s>>>(a, b); // expect-finding: race: which cudaMemset in the default stream may still be writing
    show(b);
}
