// Thrust beside the rest of a program: CUDA's vector types, the standard library, cuRAND, and calls in a kernel.
// nvcc: --extended-lambda
#include "show.h"
#include <algorithm>
#include <cuda/functional>
#include <cuda/std/functional>
#include <cuda_fp16.h>
#include <curand_kernel.h>
#include <functional>
#include <string>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/transform_output_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>

#define ALL(v) v.begin(), v.end()

__host__ __device__ float3 operator+(float3 a, float3 b) {
    return make_float3(a.x + b.x, a.y + b.y, a.z + b.z);
}

struct Add3 {
    __host__ __device__ float3 operator()(const float3 &a, const float3 &b) const {
        return a + b;
    }
};

struct Seed {
    __device__ curandState operator()(int i) const {
        curandState state;
        curand_init(7, i, 0, &state);
        return state;
    }
};

void other_types() {
    thrust::device_vector<float3> forces(40, make_float3(1, 2, 3));
    float3 total = thrust::reduce(ALL(forces), make_float3(0, 0, 1), Add3());
    thrust::device_vector<uchar4> pixels(300, make_uchar4(200, 100, 50, 0));
    thrust::device_vector<unsigned char> grey(300);
    thrust::transform(ALL(pixels), grey.begin(), [] __device__(uchar4 p) { return (p.x + p.y + p.z) / 3; });
    printf("%g %g, grey %d %d\n", total.x, total.z, int(thrust::reduce(ALL(grey))), thrust::reduce(ALL(grey), 0));
    thrust::inclusive_scan(ALL(grey), grey.begin());
    thrust::device_vector<long long> wide(300);
    thrust::inclusive_scan(ALL(grey), wide.begin());
    show("narrow sums", thrust::host_vector<long long>(wide));
    thrust::exclusive_scan(ALL(grey), wide.begin(), 0);
    show("wide sums", thrust::host_vector<long long>(wide));

    thrust::device_vector<half> halves = std::vector<half>{half(3.f), half(-1.5f), half(2.f)};
    thrust::sort(ALL(halves));
    printf("%g\n", __half2float(halves[0]));

    thrust::device_vector<curandState> states(100);
    thrust::transform(thrust::make_counting_iterator(0), thrust::make_counting_iterator(100), states.begin(), Seed());
    printf("%td heads\n", thrust::count_if(ALL(states), [] __device__(curandState state) { return curand(&state) & 1; }));
}

struct Halve {
    __host__ __device__ int operator()(int x) const {
        return x / 2;
    }
};

template <class T> T largest_square(const thrust::device_vector<T> &v) {
    auto squares = thrust::make_transform_iterator(v.begin(), [] __device__(T x) -> T { return x * x; });
    return thrust::reduce(squares, squares + v.size(), T(0), cuda::maximum<T>{});
}

void standard_library() {
    std::string text = "the quick brown fox";
    thrust::device_vector<char> letters(ALL(text));
    thrust::sort(ALL(letters), cuda::std::greater<char>());
    thrust::copy(ALL(letters), text.begin());
    printf("[%s]\n", text.c_str());

    std::vector<thrust::device_vector<int>> rows(3, thrust::device_vector<int>(5));
    thrust::sequence(ALL(rows[1]), -3);
    std::vector<int> back;
    thrust::copy(ALL(rows[1]), std::back_inserter(back));
    show("appended", back);
    show("constructed", std::vector<int>(ALL(rows[1])));
    printf("%d %d %d\n", largest_square(rows[1]), std::abs(rows[1][0] - rows[2][0]), rows[1][3] == rows[0][3]);
    printf("%d\n", thrust::inner_product(ALL(rows[1]), rows[1].begin(), 1, cuda::std::plus<>{}, cuda::std::multiplies<int>{}));

    thrust::host_vector<bool> flags(4, false);
    flags[2] = true;
    thrust::device_vector<bool> on_device = flags;
    printf("%td\n", thrust::count(ALL(on_device), true));

    auto halved = thrust::make_transform_output_iterator(rows[0].begin(), Halve());
    thrust::inclusive_scan(ALL(rows[1]), halved);
    show("halved", thrust::host_vector<int>(rows[0]));
}

__device__ thrust::pair<int, int> ends(const int *row, int length) {
    auto found = thrust::minmax_element(thrust::seq, row, row + length);
    return thrust::make_pair(*found.first, *thrust::get<1>(found));
}

__global__ void rank_rows(int *keys, int *results) {
    int *row = keys + threadIdx.x * 6;
    int places[6];
    thrust::sequence(thrust::seq, places, places + 6);
    thrust::stable_sort_by_key(thrust::seq, row, row + 6, places, thrust::greater<int>());
    int low, high;
    thrust::tie(low, high) = ends(row, 6);
    thrust::swap(low, high);
    thrust::tuple<int, float> kept(places[0], 0.5f);
    results[threadIdx.x] = 10000 * thrust::get<0>(kept) + 100 * low + thrust::max(high, 3);
}

int main() {
    other_types();
    standard_library();
    Buffer<int> keys(numbers<int>(24, 0, 50)), results(4);
    rank_rows<<<1, 4>>>(keys, results);
    show("ranked", results.read());
    printf("%td\n", thrust::min_element(thrust::device, keys.items, keys.items + 24) - keys.items);
}
