// A sort with C++ helpers in device code: references, overloads, recursion and a table of function pointers.
#include <algorithm>
#include <array>
#include <cassert>
#include <chrono>
#include <iomanip>
#include <iostream>

template <typename T> __device__ void exchange(T &a, T &b) {
    T old = a;
    a = b;
    b = old;
}
__device__ int gcd(int a, int b) { return b == 0 ? a : gcd(b, a % b); }
__device__ bool by_value(int a, int b) { return a < b; }
__device__ bool by_divisor(int a, int b) { return gcd(a, 12) != gcd(b, 12) ? gcd(a, 12) < gcd(b, 12) : a < b; }
__device__ bool (*orders[])(int, int) = {by_value, by_divisor};

__global__ void sort_step(int *values, unsigned j, unsigned k, int order) {
    unsigned i = threadIdx.x, other = i ^ j;
    assert(other < blockDim.x);
    if (other > i && orders[order](values[other], values[i]) == ((i & k) == 0))
        exchange(values[i], values[other]);
}

int main() {
    std::array<int, 16> values;
    std::generate(values.begin(), values.end(), [i = 0]() mutable { return i++ * 11 % 16 + 1; });
    int *device;
    cudaMalloc(&device, sizeof values);
    for (int order : {0, 1}) {
        cudaMemcpy(device, values.data(), sizeof values, cudaMemcpyHostToDevice);
        for (unsigned k = 2; k <= 16; k <<= 1)
            for (unsigned j = k >> 1; j > 0; j >>= 1)
                sort_step<<<1, 16>>>(device, j, k, order);
        cudaMemcpy(values.data(), device, sizeof values, cudaMemcpyDeviceToHost);
        for (int value : values)
            std::cout << std::setw(3) << value;
        std::cout << '\n';
    }
}
