// A kernel reads what a kernel of another stream writes.
// program: --check
#include "../kernels.cuh"

int main() {
    int *a = device_ints(), *b = device_ints();
    cudaStream_t s = new_stream(), t = new_stream();
    fill<<<1, N, 0, s>>>(a, 7);
    twice<<<1, N, 0, t>>>(a, b); // expect-finding: race: reads in[0], which kernel 'fill' in stream 1
    show(b);
}
