// Device variables and kernels in each kind of namespace, and each shape of parameter.
#include <stdio.h>

namespace {
__constant__ int level;
namespace inner {
__device__ int depth = 3, *deep = &depth;
}
} // namespace

inline namespace v1 {
__global__ void show() { printf("%d %d\n", level, *inner::deep); }
}

namespace far {
__global__ void add_all(int &sum, char, struct Bits, union Either, const float[], long long, int[][2], float (*)(float));
struct Bits {
    unsigned low : 3, high : 9;
};
union Either {
    int whole;
    double real;
};
} // namespace far

__device__ float negate(float x) { return -x; }
__device__ float (*negate_on_device)(float) = negate;

__global__ void far::add_all(int &sum, char c, Bits bits, Either either, const float values[], long long, int rows[][2],
                             float (*apply)(float)) {
    sum = c + bits.high + either.whole + apply(6) + (values == nullptr) + sizeof *rows;
}

int main() {
    int four = 4, *sum;
    float (*apply)(float);
    cudaMemcpyToSymbol(level, &four, sizeof four);
    cudaMemcpyToSymbol(inner::depth, &four, sizeof four);
    cudaMemcpyFromSymbol(&apply, negate_on_device, sizeof apply);
    cudaMallocManaged(&sum, sizeof *sum);
    show<<<1, 1>>>();
    far::add_all<<<1, 1>>>(*sum, 1, {7, 300}, {100}, NULL, 0, NULL, apply);
    cudaDeviceSynchronize();
    printf("%d\n", *sum);
}
