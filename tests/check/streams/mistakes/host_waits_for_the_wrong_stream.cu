// The halves share a page, and the host has waited only for the first.
// program: --check
#include "../kernels.cuh"

int main() {
    int *m = managed_ints();
    cudaStream_t s = new_stream(), t = new_stream();
    fill<<<1, N / 2, 0, s>>>(m, 1);
    fill<<<1, N / 2, 0, t>>>(m + N / 2, 2);
    cudaStreamSynchronize(s);
    int sum = 0;
    for (int i = 0; i <= N / 2; i++)
        sum += m[i]; // expect-finding: race: the host reads out[32], which kernel 'fill' in stream 2
    printf("%d\n", sum);
}
