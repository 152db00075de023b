// A kernel that another file launches.
#include "kernels.cuh"

__global__ void transform(int *values, Affine f) { values[threadIdx.x] = f(values[threadIdx.x]); }

void finish(int *values, int n) {
    add_constant<<<1, n>>>(values);
    add_own_copy<<<1, n>>>(values);
}
