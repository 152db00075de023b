// The host goes on while the function waits its turn.
// program: --check
#include "../kernels.cuh"

static void set_first(void *data) { *(int *)data = 7; }

int main() {
    int *h = pinned_ints();
    cudaStream_t s = new_stream();
    h[0] = 0;
    cudaLaunchHostFunc(s, set_first, h);
    printf("%d\n", h[0]); // expect-finding: race: which the host function in stream 1
    cudaStreamSynchronize(s);
}
