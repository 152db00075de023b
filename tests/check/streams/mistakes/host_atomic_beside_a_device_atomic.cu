// Only the _system atomics are atomic for the host too.
// program: --check
#include "../kernels.cuh"

__global__ void bump(int *n) { atomicAdd(n, 1); }

int main() {
    int *n = managed_ints();
    *n = 0;
    bump<<<1, N>>>(n);
    __sync_fetch_and_add(n, 1); // expect-finding: race: may still be updating
    show(n);
}
