__constant__ int step = 3;

__global__ void count(int *out) {
    out[threadIdx.x] = step * threadIdx.x;
}

extern "C" int *produce(int n) {
    int *memory = nullptr;
    cudaMalloc(&memory, n * sizeof *memory);
    count<<<1, n>>>(memory);
    return memory;
}
