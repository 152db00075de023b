// The kernel hands over its result with a fence and a flag.
// program: --check
// expect-stdout: 7
#include "../kernels.cuh"

__global__ void publish(int *result, volatile int *flag) {
    *result = 7;
    __threadfence_system();
    *flag = 1;
}

int main() {
    int *h = pinned_ints();
    volatile int *flag = h + 1;
    *flag = 0;
    publish<<<1, 1>>>(h, flag);
    while (!*flag) {
    }
    printf("%d\n", h[0]);
}
