// Each way in which a kernel template comes to be instantiated, and each kind of argument.
#include <cstdint>
#include <cstdio>

enum class Op { Add, Subtract };
enum Plain { First = 1, Second = 2 };
struct Twice {
    __device__ int operator()(int x) const { return 2 * x; }
};
namespace shapes {
struct Point {
    int x, y;
};
template <int Scale = 3, typename = void> __global__ void area(int *out, Point p) { *out = p.x * p.y * Scale; }
} // namespace shapes

template <typename T> __global__ void size_of(int *out, T) { *out = sizeof(T); }
template <> __global__ void size_of<char>(int *out, char c) { *out = c; }
template __global__ void size_of<short>(int *, short);
template <typename T> __global__ void size_of(int *out, T, T) { *out = 2 * sizeof(T); }
template <Op O, bool Negate, Plain P, int Offset, char C> static __global__ void compute(int *out) {
    int value = O == Op::Add ? 10 + P : 10 - P;
    if constexpr (Negate)
        value = -value;
    *out = value + Offset + C;
}
template <class F> __global__ void apply(int *out, F f) { *out = f(21); }
template <size_t N> __global__ void row_length(int *out, float (*rows)[N]) { *out = sizeof *rows / sizeof(float); }
template <typename T> __global__ void unaliased(int *const __restrict__ out, T *__restrict__ *__restrict__ in) {
    *out = in ? 0 : sizeof(T);
}
template <typename T> __device__ T larger(T a, T b) { return a > b ? a : b; }
static __device__ int difference(int a, int b) { return a - b; }
template <int (*Combine)(int, int), int B> __global__ void combine(int *out) { *out = Combine(7, B); }
template <int N> __global__ void never_used(int *out) { *out = N; }

int *out;
void show(const char *what) {
    int value;
    cudaMemcpy(&value, out, sizeof value, cudaMemcpyDeviceToHost);
    printf("%s: %d\n", what, value);
}

int main() {
    cudaMalloc(&out, sizeof(int));
    size_of<<<1, 1>>>(out, 1.0), show("deduced");
    size_of<<<1, 1>>>(out, 'A'), show("specialised");
    size_of<short><<<1, 1>>>(out, 1), show("explicit");
    size_of<<<1, 1>>>(out, uint8_t(1), uint8_t(2)), show("overloaded");
    size_of<<<1, 1>>>(out, make_float4(1, 2, 3, 4)), show("vector");
    size_of<<<1, 1>>>(out, (const unsigned long *)nullptr), show("pointer");
    shapes::area<><<<1, 1>>>(out, {4, 5}), show("default");
    ::shapes::area<(8 >> 1)><<<1, 1>>>(out, {4, 5}), show("expression");
    compute<Op::Subtract, true, Second, -100, 'a'><<<1, 1>>>(out), show("values");
    apply<<<1, 1>>>(out, Twice{}), show("functor");
    row_length<<<1, 1>>>(out, (float(*)[12])nullptr), show("array");
    unaliased<double><<<1, 1>>>(out, nullptr), show("restrict");
    combine<larger<int>, 9><<<1, 1>>>(out), show("function template");
    combine<difference, 9><<<1, 1>>>(out), show("function");
}
