// compile: -ptx
template <class A> __device__ int f(A a, int A::*m = 0) { return 1; } // expect-error: not supported
__device__ int f(double) { return 2; }
__global__ void k(int *out) {
    out[0] = f(1.0);
    out[1] = f(1); // expect-note: device code needs 'f' here
}
