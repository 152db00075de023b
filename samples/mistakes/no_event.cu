// The second kernel needs what the first writes, but nothing makes its stream wait.
__global__ void produce(int *data) { data[threadIdx.x] = threadIdx.x; }
__global__ void consume(int *data) { data[threadIdx.x] *= 2; }

int main() {
    int *data;
    cudaMalloc(&data, 32 * sizeof(int));
    cudaStream_t first, second;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    produce<<<1, 32, 0, first>>>(data);
    consume<<<1, 32, 0, second>>>(data);
    cudaDeviceSynchronize();
}
