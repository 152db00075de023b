#include "parts.h"

__host__ __device__ Box::Box(float side) : width(side), height(side) {}

__host__ __device__ float Box::area() const {
    return width * height;
}

__device__ Box Box::operator*(float factor) const {
    Box scaled = *this;
    scaled.width *= factor;
    return scaled;
}

template <class T> __device__ T cube(T x) {
    return x * x * x;
}
template __device__ int cube(int);
template __device__ double cube(double);

__device__ int ticket_from_shapes() {
    return next_ticket();
}

extern "C" __device__ int reversed(int value) {
    extern __shared__ int other_name[];
    __shared__ int count;
    other_name[threadIdx.x] += value;
    if (threadIdx.x == 0)
        count = blockDim.x;
    __syncthreads();
    return other_name[count - 1 - threadIdx.x];
}

void store_from_shapes(int *out) {
    store<5><<<1, 1>>>(out);
}
