// Of pinned memory, cudaMemset waits. cudaMemsetAsync does not, even in the default stream.
// program: --check
#include "../kernels.cuh"

int main() {
    int *waited = pinned_ints(), *unwaited = pinned_ints();
    cudaMemset(waited, 0, BYTES);
    printf("%d\n", waited[3]);
    cudaMemsetAsync(unwaited, 0, BYTES, 0);
    printf("%d\n", unwaited[3]); // expect-finding: race: the host reads byte 12 of
    cudaDeviceSynchronize();
}
