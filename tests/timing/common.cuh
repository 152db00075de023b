// What the timed kernels share.
#define KERNEL extern "C" __global__ void

// Stands in for data with no pattern, such as the columns of a sparse matrix.
__device__ inline unsigned scramble(unsigned x) {
    x *= 0x9e3779b1;
    x ^= x >> 15;
    x *= 0x85ebca6b;
    return x ^ x >> 13;
}

__device__ inline int thread_index() {
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ inline int thread_count() {
    return gridDim.x * blockDim.x;
}

__device__ inline float warp_sum(float value) {
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_down_sync(~0u, value, distance);
    return value;
}
