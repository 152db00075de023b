// Launches for the plain C++ file.
#include "kernels.cuh"

void run_on_device(int *values, int n, Affine f) {
    int seventy = 70;
    cudaMemcpyToSymbol(own_copy, &seventy, sizeof seventy);
    transform<<<1, n>>>(values, f);
    add_constant<<<1, n>>>(values);
    add_own_copy<<<1, n>>>(values);
    finish(values, n);
}
