// Thrust as a first lesson uses it: vectors, a functor and a lambda, and the three algorithms that have kernels of their own.
// nvcc: --extended-lambda
#include "show.h"
#include <iostream>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

struct Saxpy {
    const float a;
    __host__ __device__ float operator()(float x, float y) const {
        return a * x + y;
    }
};

__global__ void twice(int *items, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        items[i] *= 2;
}

int main() {
    thrust::host_vector<int> on_host = numbers<int>(5000, -500, 1001);
    thrust::device_vector<int> items = on_host;
    twice<<<20, 256>>>(thrust::raw_pointer_cast(items.data()), items.size());
    items[1] = 7;
    items[2] += items[1];
    std::cout << items[2] << ' ' << thrust::reduce(items.begin(), items.end()) << std::endl;

    thrust::sort(items.begin(), items.end());
    show("sorted", on_host = items);
    int shift = 3;
    thrust::for_each(items.begin(), items.end(), [=] __device__(int &item) { item += shift; });
    thrust::inclusive_scan(items.begin(), items.end(), items.begin());
    show("scanned", on_host = items);

    thrust::device_vector<float> x(300), y(300, 0.5f);
    thrust::sequence(x.begin(), x.end());
    thrust::transform(x.begin(), x.end(), y.begin(), y.begin(), Saxpy{2});
    show("saxpy", thrust::host_vector<float>(y));
}
