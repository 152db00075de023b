// Kernels whose memory traffic Nsight Compute has counted: see nsight.py. Each gets two buffers of 65,536 zeros, and
// the grid and block of its `launch` comment.
#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)
#define KERNEL(name) extern "C" __global__ void name(const float *a, float *b)

KERNEL(copy) { // launch: 8 128
    b[INDEX] = a[INDEX];
}

KERNEL(copy_with_a_short_last_warp) { // launch: 8 128
    if (INDEX < 1001)
        b[INDEX] = a[INDEX];
}

KERNEL(copy_shifted_by_one) { // launch: 8 128
    b[INDEX] = a[INDEX + 1];
}

KERNEL(copy_stride_2) { // launch: 8 128
    b[INDEX * 2] = a[INDEX * 2];
}

KERNEL(copy_stride_33) { // launch: 8 128
    b[INDEX] = a[INDEX * 33];
}

KERNEL(copy_scattered) { // launch: 8 128
    b[INDEX * 37 % 1024] = a[INDEX * INDEX % 509];
}

KERNEL(copy_one_for_all) { // launch: 8 128
    b[INDEX] = a[blockIdx.x + threadIdx.x / 64];
}

KERNEL(copy_bytes) { // launch: 8 128
    ((char *)b)[INDEX * 3] = ((const char *)a)[INDEX];
}

KERNEL(copy_doubles) { // launch: 8 128
    ((double *)b)[INDEX] = ((const double *)a)[INDEX + 1];
}

KERNEL(copy_float4) { // launch: 8 128
    ((float4 *)b)[INDEX] = ((const float4 *)a)[INDEX];
}

KERNEL(copy_field_of_three) { // launch: 8 128
    b[INDEX] = ((const float3 *)a)[INDEX].y;
}

KERNEL(transpose_in_global) { // launch: 4,4 16,16
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    b[x * 64 + y] = a[y * 64 + x];
}

KERNEL(naive_matmul) { // launch: 2,2 16,16
    int col = blockIdx.x * 16 + threadIdx.x, row = blockIdx.y * 16 + threadIdx.y;
    float sum = 0;
    for (int k = 0; k < 32; k++)
        sum += a[row * 32 + k] * a[1024 + k * 32 + col];
    b[row * 32 + col] = sum;
}

KERNEL(global_histogram) { // launch: 8 128
    atomicAdd(&b[INDEX * 7 % 100], 1.0f);
}

template <int SIDE, int ROW> __device__ void transpose(const float *a, float *b) {
    __shared__ float tile[SIDE][ROW];
    int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = a[(blockIdx.y * SIDE + y) * 64 + blockIdx.x * SIDE + x];
    __syncthreads();
    b[(blockIdx.x * SIDE + y) * 64 + blockIdx.y * SIDE + x] = tile[x][y];
}

KERNEL(transpose_32_by_32) { // launch: 2,2 32,32
    transpose<32, 32>(a, b);
}

KERNEL(transpose_32_by_33) { // launch: 2,2 32,32
    transpose<32, 33>(a, b);
}

KERNEL(transpose_16_by_16) { // launch: 4,4 16,16
    transpose<16, 16>(a, b);
}

KERNEL(transpose_16_by_17) { // launch: 4,4 16,16
    transpose<16, 17>(a, b);
}

KERNEL(reduce_interleaved) { // launch: 4 256
    __shared__ float cache[256];
    cache[threadIdx.x] = a[INDEX];
    for (unsigned step = 1; step < blockDim.x; step *= 2) {
        __syncthreads();
        unsigned i = 2 * step * threadIdx.x;
        if (i < blockDim.x)
            cache[i] += cache[i + step];
    }
    if (threadIdx.x == 0)
        b[blockIdx.x] = cache[0];
}

KERNEL(reduce_sequential) { // launch: 4 256
    __shared__ float cache[256];
    cache[threadIdx.x] = a[INDEX];
    for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            cache[threadIdx.x] += cache[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        b[blockIdx.x] = cache[0];
}

// Stages 256 elements, and reads back the one at `index`.
template <typename T> __device__ void pick(const float *a, float *b, unsigned index) {
    __shared__ T staged[256];
    staged[threadIdx.x] = ((const T *)a)[INDEX];
    __syncthreads();
    ((T *)b)[INDEX] = staged[index % 256];
}

KERNEL(shared_broadcast) { // launch: 2 256
    pick<float>(a, b, threadIdx.x / 8 * 16);
}

KERNEL(shared_scattered) { // launch: 2 256
    pick<float>(a, b, threadIdx.x * threadIdx.x / 3);
}

KERNEL(shared_bytes) { // launch: 2 256
    pick<char>(a, b, threadIdx.x * 9);
}

KERNEL(shared_doubles) { // launch: 2 256
    pick<double>(a, b, 255 - threadIdx.x);
}

KERNEL(shared_doubles_stride_2) { // launch: 2 256
    pick<double>(a, b, threadIdx.x * 2);
}

KERNEL(shared_doubles_in_pairs) { // launch: 2 256
    pick<double>(a, b, threadIdx.x / 2);
}

KERNEL(shared_doubles_repeated_by_halves) { // launch: 2 256
    pick<double>(a, b, threadIdx.x % 16);
}

KERNEL(shared_float4) { // launch: 2 256
    pick<float4>(a, b, 255 - threadIdx.x);
}

KERNEL(shared_float4_stride_4) { // launch: 2 256
    pick<float4>(a, b, threadIdx.x * 4);
}

KERNEL(shared_float4_broadcast) { // launch: 2 256
    pick<float4>(a, b, threadIdx.x / 32 + 1);
}

KERNEL(shared_in_two_arrays) { // launch: 2 64
    __shared__ float even[64], odd[64];
    even[threadIdx.x] = a[INDEX];
    odd[threadIdx.x] = 1;
    __syncthreads();
    b[INDEX] = (threadIdx.x % 2 ? odd : even)[63 - threadIdx.x];
}

KERNEL(tiled_matmul) { // launch: 2,2 16,16
    __shared__ float as[16][16], bs[16][16];
    int x = threadIdx.x, y = threadIdx.y, row = blockIdx.y * 16 + y, col = blockIdx.x * 16 + x;
    float sum = 0;
    for (int tile = 0; tile < 32; tile += 16) {
        as[y][x] = a[row * 32 + tile + x];
        bs[y][x] = a[1024 + (tile + y) * 32 + col];
        __syncthreads();
        for (int k = 0; k < 16; k++)
            sum += as[y][k] * bs[k][x];
        __syncthreads();
    }
    b[row * 32 + col] = sum;
}

// One block makes the whole product, and each thread EACH by EACH of its elements.
template <int SIDE, int EACH, bool IS_TRANSPOSED> __device__ void register_tiled(const float *a, float *b) {
    __shared__ float as[SIDE * 8], bs[8][SIDE];
    int x = threadIdx.x % (SIDE / EACH) * EACH, y = threadIdx.x / (SIDE / EACH) * EACH;
    float sums[EACH][EACH] = {};
    for (int start = 0; start < SIDE; start += 8) {
        for (unsigned i = threadIdx.x; i < SIDE * 8; i += blockDim.x) {
            as[IS_TRANSPOSED ? i % 8 * SIDE + i / 8 : i] = a[i / 8 * SIDE + start + i % 8];
            bs[i / SIDE][i % SIDE] = a[SIDE * (SIDE + start) + i];
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < 8; k++)
#pragma unroll
            for (int i = 0; i < EACH; i++)
#pragma unroll
                for (int j = 0; j < EACH; j++)
                    sums[i][j] += as[IS_TRANSPOSED ? k * SIDE + y + i : (y + i) * 8 + k] * bs[k][x + j];
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < EACH * EACH; i++)
        b[(y + i / EACH) * SIDE + x + i % EACH] = sums[i / EACH][i % EACH];
}

KERNEL(register_tiled_2x2) { // launch: 1 256
    register_tiled<32, 2, false>(a, b);
}

KERNEL(register_tiled_4x4) { // launch: 1 256
    register_tiled<64, 4, false>(a, b);
}

KERNEL(register_tiled_8x8) { // launch: 1 256
    register_tiled<128, 8, false>(a, b);
}

KERNEL(register_tiled_8x8_transposed) { // launch: 1 256
    register_tiled<128, 8, true>(a, b);
}

// Each thread sums COUNT neighbours, from word FIRST of its four on.
template <int FIRST, int COUNT> __device__ void sum_neighbours(const float *a, float *b) {
    __shared__ float words[160];
    for (int i = 0; i < 5; i++)
        words[i * 32 + threadIdx.x] = a[i * 32 + threadIdx.x];
    __syncthreads();
    float sum = 0;
    for (int i = FIRST; i < FIRST + COUNT; i++)
        sum += words[threadIdx.x * 4 + i];
    b[threadIdx.x] = sum;
}

KERNEL(four_neighbours) { // launch: 1 32
    sum_neighbours<0, 4>(a, b);
}

KERNEL(three_neighbours) { // launch: 1 32
    sum_neighbours<0, 3>(a, b);
}

KERNEL(four_neighbours_unaligned) { // launch: 1 32
    sum_neighbours<1, 4>(a, b);
}

KERNEL(four_neighbours_stored) { // launch: 1 32
    __shared__ float words[128];
    for (int i = 0; i < 4; i++)
        words[threadIdx.x * 4 + i] = a[i * 32 + threadIdx.x];
    __syncthreads();
    b[threadIdx.x] = words[127 - threadIdx.x];
}
