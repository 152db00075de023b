// Kernel templates, launched from a host template and a macro, with dynamic shared memory.
#include <cstdio>
#include <numeric>
#include <vector>

template <typename T, unsigned Block> __global__ void reduce(const T *in, T *out, size_t n) {
    extern __shared__ unsigned char raw[];
    T *partial = reinterpret_cast<T *>(raw);
    T total = 0;
    for (size_t i = threadIdx.x; i < n; i += Block)
        total += in[i];
    partial[threadIdx.x] = total;
    __syncthreads();
    for (unsigned step = Block / 2; step > 0; step >>= 1) {
        if (threadIdx.x < step)
            partial[threadIdx.x] += partial[threadIdx.x + step];
        __syncthreads();
    }
    if (threadIdx.x == 0)
        *out = partial[0];
}

#define LAUNCH(width)                                                                                                  \
    case width: reduce<T, width><<<1, width, width * sizeof(T)>>>(in, out, values.size()); break

template <class T> T sum(const std::vector<T> &values, int block) {
    T *in, *out, result;
    cudaMalloc(&in, values.size() * sizeof(T));
    cudaMalloc(&out, sizeof(T));
    cudaMemcpy(in, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    switch (block) {
        LAUNCH(32);
        LAUNCH(128);
    }
    cudaMemcpy(&result, out, sizeof(T), cudaMemcpyDeviceToHost);
    cudaFree(in);
    cudaFree(out);
    return result;
}

int main() {
    std::vector<long long> integers(1000);
    std::iota(integers.begin(), integers.end(), 1LL << 32);
    std::printf("%lld %.2f\n", sum(integers, 128), sum(std::vector<double>(333, 0.25), 32));
}
