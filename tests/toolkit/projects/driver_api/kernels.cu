struct Pair {
    char tag;
    double weight;
};

__constant__ float factor = 2;
__device__ int launches;

extern "C" __global__ void scale(float *data, int n, Pair pair) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        data[i] = data[i] * factor + pair.tag + (float)pair.weight;
    if (i == 0)
        launches++;
}

__global__ void __launch_bounds__(128) reverse(unsigned *data, unsigned *same) {
    extern __shared__ unsigned tile[];
    tile[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    same[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

extern "C" __global__ void sample(cudaTextureObject_t texture, float *out) {
    out[threadIdx.x] = tex2D<float>(texture, threadIdx.x + 0.5f, 1.5f);
}
