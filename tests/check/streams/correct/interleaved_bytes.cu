// Two streams and the host each have every third byte of one page.
// program: --check
// expect-stdout: 1 2 3
#include "../kernels.cuh"

__global__ void every_third(char *out, char value) { out[3 * threadIdx.x] = value; }

int main() {
    char *m = (char *)managed_ints();
    cudaStream_t s = new_stream(), t = new_stream();
    every_third<<<1, N, 0, s>>>(m, 1);
    every_third<<<1, N, 0, t>>>(m + 1, 2);
    for (int i = 0; i < N; i++)
        m[3 * i + 2] = 3;
    cudaDeviceSynchronize();
    printf("%d %d %d\n", m[3], m[4], m[5]);
}
