// Times one call of each library's main algorithms, as a program makes it, and prints "name milliseconds result".
// A Thrust call is timed with the allocation and the wait that it makes for itself, and one of CUB without.
#include <algorithm>
#include <chrono>
#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <thrust/device_vector.h>
#include <thrust/inner_product.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>
#include <vector>

struct Hash {
    unsigned mask;
    __host__ __device__ unsigned operator()(unsigned x) const {
        x = (x ^ x >> 16) * 0x45d9f3b;
        x = (x ^ x >> 16) * 0x45d9f3b;
        return (x ^ x >> 16) & mask;
    }
};

struct Less { // which no library can tell from any other order
    __host__ __device__ bool operator()(unsigned a, unsigned b) const {
        return a < b;
    }
};

// The median of 11, after one run to warm up. `prepare` is not timed.
template <class Prepare, class Work, class Result> void measure(const char *name, Prepare prepare, Work work, Result result) {
    std::vector<double> times;
    for (int i = 0; i < 12; i++) {
        prepare();
        cudaDeviceSynchronize();
        auto start = std::chrono::steady_clock::now();
        work();
        cudaDeviceSynchronize();
        times.push_back(std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count());
    }
    std::sort(times.begin() + 1, times.end());
    printf("%s %.4f %.0f\n", name, times[6], double(result()));
}

int main(int argc, char **argv) {
    const int side = argc > 1 ? atoi(argv[1]) : 2048, n = 4 * side * side;
    thrust::device_vector<unsigned> in(n), out(n);
    thrust::tabulate(in.begin(), in.end(), Hash{~0u});
    unsigned *raw_in = in.data().get(), *raw_out = out.data().get();
    auto nothing = [] {};
    auto refill = [&] { out = in; };
    auto digest = [&] { return thrust::inner_product(in.begin(), in.end(), out.begin(), 0u); };

    unsigned sum = 0;
    measure("thrust::reduce", nothing, [&] { sum = thrust::reduce(in.begin(), in.end()); }, [&] { return sum; });
    measure("thrust::inclusive_scan", nothing, [&] { thrust::inclusive_scan(in.begin(), in.end(), out.begin()); }, digest);
    measure("thrust::sort", refill, [&] { thrust::sort(out.begin(), out.end()); }, digest);
    measure("thrust::sort(comparison)", refill, [&] { thrust::sort(out.begin(), out.end(), Less()); }, digest);

    size_t bytes = 3 * sizeof(unsigned) * n + (1 << 20);
    thrust::device_vector<char> storage(bytes);
    void *temporary = storage.data().get();
    measure("cub::DeviceReduce", nothing, [&] { cub::DeviceReduce::Sum(temporary, bytes, raw_in, raw_out, n); }, digest);
    measure("cub::DeviceScan", nothing, [&] { cub::DeviceScan::ExclusiveSum(temporary, bytes, raw_in, raw_out, n); }, digest);
    measure("cub::DeviceRadixSort", nothing, [&] { cub::DeviceRadixSort::SortKeys(temporary, bytes, raw_in, raw_out, n); }, digest);

    thrust::device_vector<float> matrices(3 * side * side);
    thrust::tabulate(matrices.begin(), matrices.end(), Hash{3});
    float *A = matrices.data().get(), *B = A + side * side, *C = B + side * side, one = 1, zero = 0;
    cublasHandle_t handle;
    cublasCreate(&handle);
    auto multiply = [&] { cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, side, side, side, &one, A, side, B, side, &zero, C, side); };
    measure("cublasSgemm", nothing, multiply, [&] { return thrust::reduce(matrices.begin(), matrices.end(), 0.0); });
    cublasDestroy(handle);
}
