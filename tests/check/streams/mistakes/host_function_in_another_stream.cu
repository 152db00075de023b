// The host function is not ordered after the kernel.
// program: --check
#include "../kernels.cuh"

static void print_first(void *data) {
    printf("%d\n", *(int *)data); // expect-finding: race: the host function in stream 2
}

int main() {
    int *h = pinned_ints();
    cudaStream_t s = new_stream(), t = new_stream();
    fill<<<1, N, 0, s>>>(h, 7);
    cudaLaunchHostFunc(t, print_first, h);
    cudaDeviceSynchronize();
}
