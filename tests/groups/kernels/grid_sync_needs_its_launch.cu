// program: --device cpu
// expect-exit: 1
// expect-stderr: traps unless the kernel is launched with cudaLaunchCooperativeKernel
#include <cooperative_groups.h>

__global__ void wait() {
    cooperative_groups::this_grid().sync(); // expect-finding: trap
}

int main() {
    assert(FLT_MAX > UINT32_MAX && stdout); // NVIDIA's header brings these names along
    wait<<<2, 32>>>();
    return cudaDeviceSynchronize() != cudaSuccess;
}
