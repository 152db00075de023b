// compile: -ptx
struct Vec {
    __device__ float length() const;
};
__device__ int lane();
template <class T> __device__ T make() { return *new T; } // expect-error: 'new' is not supported

__global__ void k(Vec *v, float *out) { out[lane()] = v->length() + make<int>(); }

__device__ int lane() { asm("trap;"); }                       // expect-error: inline 'asm' is not supported
__device__ float Vec::length() const { return [] { return 1; }(); } // expect-error: a lambda is not supported
