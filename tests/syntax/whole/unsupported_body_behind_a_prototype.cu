// compile: -ptx
struct Vec {
    __device__ float length() const;
};
__device__ int lane();
template <class T> __device__ T make() { return *new T; }

__global__ void k(Vec *v, float *out) { out[lane()] = v->length() + make<int>(); }

__device__ int lane() { throw 1; }                       // expect-error: exception handling is not supported
__device__ float Vec::length() const { throw 1; } // expect-error: not supported
