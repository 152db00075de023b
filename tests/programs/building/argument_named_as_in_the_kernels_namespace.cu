// A kernel template in a namespace is given a global type, and the namespace has another type of that name.
// program:
// expect-stdout: 9 7
#include <stdio.h>

struct square {
    __device__ int operator()(int x) const {
        return x * x;
    }
};

namespace library {
struct square {};
template <class A, class B> struct both {
    A first;
    B second;
};
template <class F> __global__ void apply(F f, both<F, int> pair, int) {
    printf("%d %d\n", f(3), pair.second);
}
} // namespace library

int main() {
    library::apply<<<1, 1>>>(square(), {{}, 7}, 0);
    cudaDeviceSynchronize();
}
