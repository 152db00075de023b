// The default streams of two devices are not ordered.
// program: --check --cpu-devices 2
#include "../kernels.cuh"

int main() {
    int *m = managed_ints(), *out = managed_ints();
    fill<<<1, N>>>(m, 7);
    cudaSetDevice(1);
    twice<<<1, N>>>(m, out); // expect-finding: race: in the default stream of device 1 reads
}
