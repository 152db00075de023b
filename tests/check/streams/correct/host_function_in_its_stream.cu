// A host function comes after its stream's earlier work, and before its later work.
// program: --check
// expect-stdout: 16
#include "../kernels.cuh"

static void add_one(void *data) {
    for (int i = 0; i < N; i++)
        ((int *)data)[i]++;
}

int main() {
    int *h = pinned_ints(), *a = device_ints();
    cudaStream_t s = new_stream();
    fill<<<1, N, 0, s>>>(h, 7);
    cudaLaunchHostFunc(s, add_one, h);
    twice<<<1, N, 0, s>>>(h, a);
    show(a);
}
