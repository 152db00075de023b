__device__ int total;

__global__ void add_up(const int *in) {
    atomicAdd(&total, in[threadIdx.x]);
}

extern "C" int consume(int *memory, int n) {
    int sum = 0;
    cudaMemcpyToSymbol(total, &sum, sizeof sum);
    add_up<<<1, n>>>(memory);
    cudaMemcpyFromSymbol(&sum, total, sizeof sum);
    return cudaFree(memory) == cudaSuccess ? sum : -1;
}
