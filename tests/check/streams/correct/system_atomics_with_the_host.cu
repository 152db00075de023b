// The device reports concurrentManagedAccess, so both sides may add atomically.
// program: --check
// expect-stdout: 66
#include "../kernels.cuh"

__global__ void bump(int *n) { atomicAdd_system(n, 1); }

int main() {
    int *n = managed_ints();
    *n = 0;
    bump<<<1, N>>>(n);
    __sync_fetch_and_add(n, 1);
    for (int old = *n; !__sync_bool_compare_and_swap(n, old, old + 1);)
        old = *n;
    show(n);
}
