// Under nvcc a system's header declares these names. What needs one is refused, and never loses to another overload.
// compile: -ptx
// skip: nvcc-rejects (nvcc reads the headers)
#include <cstdio>
#include <sys/types.h>
#include <type_traits>

template <class T> __device__ int by_type(T, long) { return 1; }
template <class T> __device__ int by_type(T, pid_t) { return 2; } // expect-error: unknown type name 'pid_t'

template <class T> __device__ int by_value(T, long) { return 1; }
template <class T, std::enable_if_t<(sizeof(T) < BUFSIZ), int> = 0> // expect-error: undeclared name 'BUFSIZ'
__device__ int by_value(T, int) { return 2; }

template <int N> struct Buffer { static const int id = 1; };
template <> struct Buffer<BUFSIZ> { static const int id = 2; }; // expect-error: undeclared name 'BUFSIZ'

namespace shapes {
struct Point {};
__device__ int beside(Point, __typeof__(1)) { return 2; } // expect-error: '__typeof__' is not supported
} // namespace shapes
__device__ int beside(shapes::Point, long) { return 1; }

// A function that is called may yet be declared beside its arguments, so its absence is a failed substitution.
template <class T> __device__ auto by_call(T x, int) -> decltype(nowhere(x)) { return 1; }
template <class T> __device__ int by_call(T, long) { return 2; }

__global__ void test(int *out) {
    out[0] = by_type(1, 1);
    out[1] = by_value(1, 1);
    out[2] = Buffer<8192>::id;
    out[3] = beside(shapes::Point(), 1);
    out[4] = by_call(1, 1);
}
