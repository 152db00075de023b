// Adds up 1 + 2 + ... + N, with a share of the numbers for each GPU.
//
//     minicurun samples/18_several_gpus.cu --cpu-devices 4
//
// That flag has the CPU pose as four devices. Without it, the program uses the GPUs that there are.
#include <stdio.h>
#include <vector>

const int N = 100000;

__global__ void add_range(int first, int end, unsigned long long *total) {
    unsigned long long sum = 0;
    for (int i = first + blockIdx.x * blockDim.x + threadIdx.x; i < end; i += gridDim.x * blockDim.x)
        sum += i + 1;
    atomicAdd(total, sum);
}

int main() {
    int count = 0;
    cudaGetDeviceCount(&count);
    std::vector<unsigned long long *> totals(count);

    // A launch does not wait, so all the devices are started before any is asked for its result.
    for (int device = 0; device < count; device++) {
        cudaSetDevice(device); // later calls go to this one
        cudaMalloc(&totals[device], sizeof *totals[device]);
        cudaMemset(totals[device], 0, sizeof *totals[device]);
        add_range<<<8, 128>>>(N * device / count, N * (device + 1) / count, totals[device]);
    }

    unsigned long long sum = 0;
    for (int device = 0; device < count; device++) {
        unsigned long long part = 0;
        cudaSetDevice(device);
        cudaMemcpy(&part, totals[device], sizeof part, cudaMemcpyDeviceToHost);
        cudaFree(totals[device]);
        printf("device %d: %llu\n", device, part);
        sum += part;
    }
    printf("sum: %llu\n", sum);
    return cudaGetLastError() != cudaSuccess;
}
