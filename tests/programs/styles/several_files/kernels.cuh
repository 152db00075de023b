// What the files of this program share.
#pragma once
#include <cuda_runtime.h>

struct Affine {
    int scale, shift;
    __host__ __device__ int operator()(int x) const { return scale * x + shift; }
};

void run_on_device(int *values, int n, Affine f);

#ifdef __CUDACC__
__global__ void transform(int *values, Affine f);
__constant__ int own_copy = 5; // each file has its own

template <typename T> __global__ void add_constant(T *values) { values[threadIdx.x] += 1000; }
static __global__ void add_own_copy(int *values) { values[threadIdx.x] += own_copy; }
void finish(int *values, int n);
#endif
