__global__ void negate(int *x) { x[threadIdx.x] = -x[threadIdx.x]; }

// main.cu has a kernel of the same name.
static __global__ void mark(int *x) { *x = 2; }
__device__ void launch_their_mark(int *x) { mark<<<1, 1>>>(x); }
