// Nothing unwritten reaches the host: two launches and a fill share a buffer, a struct has padding, a copy takes only
// the written part, and rows have a pitch.
// program: --check
// expect-stderr: 0 errors, 0 warnings
#include "../kernels.cuh"

struct Padded {
    char tag;
    double value;
};

__global__ void tag(Padded *out) { out[threadIdx.x].tag = 1, out[threadIdx.x].value = 2; }
__global__ void every_other(int *out, int first) { out[2 * threadIdx.x + first] = 1; }
__global__ void rows(int *out, size_t pitch) { ((int *)((char *)out + blockIdx.x * pitch))[threadIdx.x] = 1; }

int main() {
    int host[N], *whole = device_ints(), *part = device_ints(), *pitched;
    every_other<<<1, N / 4>>>(whole, 0);
    every_other<<<1, N / 4>>>(whole, 1);
    cudaMemset(whole + N / 2, 0, BYTES / 2);
    cudaMemcpy(host, whole, BYTES, cudaMemcpyDeviceToHost);

    fill<<<1, 5>>>(part + 3, 1);
    cudaMemcpy(host, part + 3, 5 * sizeof(int), cudaMemcpyDeviceToHost);

    Padded records[4], *padded;
    cudaMalloc(&padded, sizeof records);
    tag<<<1, 4>>>(padded);
    cudaMemcpy(records, padded, sizeof records, cudaMemcpyDeviceToHost);

    size_t pitch;
    cudaMallocPitch(&pitched, &pitch, 3 * sizeof(int), 4);
    rows<<<4, 3>>>(pitched, pitch);
    cudaMemcpy2D(host, 3 * sizeof(int), pitched, pitch, 3 * sizeof(int), 4, cudaMemcpyDeviceToHost);
}
