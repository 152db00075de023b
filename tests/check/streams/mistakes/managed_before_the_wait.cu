// The host may read what the kernel only reads, and what it leaves alone.
// program: --check
#include "../kernels.cuh"

__managed__ int calls, untouched;

__global__ void count(const int *in, int *out) {
    *out = *in;
    atomicAdd(&calls, 1);
}

int main() {
    int *in = managed_ints(), *out = managed_ints();
    *in = 3;
    count<<<1, 1>>>(in, out);
    printf("%d %d\n", *in, untouched);
    printf("%d\n", calls); // expect-finding: race: the host reads calls, which kernel 'count' in the default stream
    printf("%d\n", *out);
}
