// No lookup in its class leads to these functions, and another would be called in their place.
// compile: -ptx
#include <ios>

struct Befriended {
    friend __device__ int beside(Befriended, __typeof__(1)) { return 2; } // expect-error: '__typeof__' is not supported
};

struct Base {
    __device__ virtual int get(long) { return 1; }
};
struct Overrides : Base {
    __device__ int get(__typeof__(1L)) { return 2; } // expect-error: '__typeof__' is not supported
};
struct OverridesByTypedef : Base {
    __device__ int get(std::streamsize) override { return 2; } // expect-error: 'std::streamsize' is not supported
};

struct Assigned {
    __device__ void operator=(const __typeof__(Assigned) &) {} // expect-error: '__typeof__' is not supported
};
struct Copied {
    __device__ Copied(const __typeof__(Copied) &) {} // expect-error: '__typeof__' is not supported
};
struct Converted {
    __device__ operator std::streamsize() { return 2; } // expect-error: 'std::streamsize' is not supported
};

template <class T> struct Box {
    __device__ int get(int) { return 1; }
};
template <> __device__ int Box<int>::get(__typeof__(1)) { return 2; } // expect-error: '__typeof__' is not supported

struct Harmless : Base {
    __device__ static int unused(__typeof__(1)) { return 1; }
    friend constexpr int print(const Harmless &, const std::ios_base *) { return 1; }
};

__global__ void test(Befriended *, Overrides *, OverridesByTypedef *, Assigned *, Copied *, Converted *, Harmless *) {}
