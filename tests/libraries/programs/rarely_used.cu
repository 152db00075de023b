// The functions of all four libraries that the other programs have no use for.
// nvcc: -lcublas
// nvcc: -lcurand
#include "show.h"
#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <curand_kernel.h>
#include <thrust/functional.h>
#include <thrust/host_vector.h>
#include <thrust/random.h>
#include <thrust/remove.h>
#include <thrust/system/cuda/error.h>
#include <thrust/system_error.h>

template <class... Functors> __global__ void apply(int a, int b, Functors... functors) {
    int results[] = {functors(a, b)...};
    for (int result : results)
        printf(" %d", result);
    printf(" %d\n", thrust::logical_not<int>()(a));
}

void test_thrust() {
    using namespace thrust;
    for (int a : {0, 6, 13})
        apply<<<1, 1>>>(a, 6, bit_and<int>(), bit_or<int>(), bit_xor<int>(), divides<int>(), modulus<int>(), equal_to<int>(),
                        not_equal_to<int>(), less<int>(), less_equal<int>(), greater_equal<int>(), logical_and<int>(),
                        logical_or<int>(), thrust::not_fn(less<int>()));
    cudaDeviceSynchronize();

    host_vector<int> items = numbers<int>(20, 0, 9), kept(20);
    auto end = thrust::remove_copy_if(items.begin(), items.end(), kept.begin(), placeholders::_1 > 4);
    thrust::advance(end, -1);
    printf("%d %d %d\n", *end, *thrust::prev(end), *thrust::make_reverse_iterator(items.end()));
    using Row = tuple<char, double>;
    printf("%zu %zu %u\n", tuple_size<Row>::value, sizeof(tuple_element<1, Row>::type), unsigned(minstd_rand0(3)()));
    puts(thrust::system_error(cudaErrorInvalidValue, cuda_category(), "here").what());
}

__global__ void draw() {
    curandStateXORWOW_t state;
    curand_init(1, 2, 3, &state);
    float2 floats = curand_log_normal2(&state, 0, 0.5f);
    double2 doubles = curand_log_normal2_double(&state, 1, 0.5);
    float first = curand_log_normal(&state, 0, 0.5f);
    float second = curand_log_normal(&state, 3, 1); // which the first call has made already
    uint4 bits = curand_Philox4x32_10(make_uint4(1, 2, 3, 4), make_uint2(5, 6));
    printf("%.3f %.3f %.6f %.6f %.3f %.3f %x %x\n", floats.x, floats.y, doubles.x, doubles.y, first, second, bits.x, bits.w);
}

void test_cub() {
    const int n = 3000;
    Buffer<short> keys(numbers<short>(n, -300, 700)), sorted_keys(n);
    Buffer<int> values(numbers<int>(n, 0, 99, 2)), sorted_values(n);
    Buffer<char> temporary(1 << 20);
    size_t bytes = temporary.count;
    cub::DeviceRadixSort::SortPairs(temporary.items, bytes, keys.items, sorted_keys.items, values.items, sorted_values.items, n);
    show("SortPairs", sorted_values.read());
    cub::DeviceReduce::ArgMin(temporary.items, bytes, keys.items, sorted_keys.items, sorted_values.items, n);
    printf("ArgMin: %d at %d\n", sorted_keys.read()[0], sorted_values.read()[0]);
}

void test_cublas() {
    cublasHandle_t handle;
    cublasCreate(&handle);
    Buffer<char> workspace(1 << 20);
    printf("%d\n", cublasSetWorkspace(handle, workspace, workspace.count));
    Buffer<half> A(numbers<half>(128, -2, 5)), C(128);
    half one = 1, zero = 0;
    cublasHgemmStridedBatched(handle, CUBLAS_OP_N, CUBLAS_OP_T, 8, 8, 8, &one, A, 8, 64, A, 8, 0, &zero, C, 8, 64, 2);
    std::vector<half> result = C.read();
    show("HgemmStridedBatched", std::vector<float>(result.begin(), result.end()));

    int versions[2];
    cublasGetVersion(handle, &versions[0]);
    curandGetVersion(&versions[1]);
    printf("cuBLAS %d, cuRAND %d\n", versions[0] / 10000, versions[1] / 1000);
    cublasDestroy(handle);
}

int main() {
    test_thrust();
    draw<<<1, 1>>>();
    cudaDeviceSynchronize();
    test_cub();
    test_cublas();
}
