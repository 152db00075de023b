// nvcc knows the signature of `size`, and would choose the first overload.
// compile: -ptx
struct Shelf {
    int size() const { return 3; }
};

template <class T> __device__ auto has_size(T x, int) -> decltype(x.size(), true) { return true; } // expect-error: asks about the host function 'size' is not supported
template <class T> __device__ bool has_size(T, long) { return false; }

__global__ void k(bool *out) { *out = has_size(Shelf(), 0); }
