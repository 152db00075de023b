// Lambdas written in host code, and passed to kernels.
// nvcc: --extended-lambda
#include <cstdio>
#include <vector>

template <class F> __global__ void each(int n, F f) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        f(i);
}

template <class F, class... Arguments> __global__ void apply(F f, Arguments... arguments) {
    f(arguments...);
}

template <class F> void parallel_for(int n, F f) {
    each<<<(n + 31) / 32, 32>>>(n, f);
    cudaDeviceSynchronize();
}

namespace app {

template <class T, int Extra> void scale(T *x, T by, int n) {
    using Real = T;
    constexpr int width = 3;
    const int half = n / 2;
    std::vector<int> sum(3); // not the `sum` of the lambda
    for (int i = 0; i < 2; i++)
        parallel_for(n, [=] __device__(int i) {
            Real terms[width + Extra] = {x[i] * by, Real(half)};
            Real sum = 0;
            for (Real term : terms)
                sum += term;
            x[i] = sum + sizeof terms;
        });
}

struct Layer {
    float weight = 2, bias = 0.25f;
    enum { WIDTH = 4 };
    typedef float real;
    __host__ __device__ real activate(real v) const { return v > 100 ? 100 : v; }
    void forward(float *x);
};

void Layer::forward(float *x) {
    parallel_for(WIDTH, [=, *this] __device__(int i) {
        real v = x[i] * weight + this->bias;
        x[i] = activate(v) + WIDTH;
    });
}

} // namespace app

// A nested class's method sees both classes, and a local hides a variable of the file, whatever declares it.
struct Model {
    enum { DEPTH = 7 };
    struct Step {
        float rate = 0.5f;
        void apply(float *x);
    };
};

__device__ int offset = 1000;

void Model::Step::apply(float *x) {
    constexpr float count = 2.5f;
    for (auto &&offset : {20})
        parallel_for(4, [=, *this] __device__(int i) {
            float parts[int(count)] = {rate * i};
            (x + i)[0] = parts[0] + sizeof parts + DEPTH + offset;
        });
}

template <class F> struct Twice {
    F f;
    __device__ void operator()(int i) const { f(i), f(i); }
};

static void show(const char *what, const float *x) {
    printf("%s: %g %g %g %g\n", what, x[0], x[1], x[2], x[3]);
}

int main() {
    float *x;
    cudaMallocManaged(&x, 4 * sizeof(float));
    parallel_for(4, [end = x + 4] __device__(int i) { end[i - 4] = i; });
    show("iota", x);
    app::scale<float, 1>(x, 1.5f, 4);
    show("scale", x);
    app::Layer().forward(x);
    show("layer", x);

    char small = 3;
    double table[2] = {0.5, 8};
    auto both = [small, table, x] __host__ __device__(int a, float b) {
        return x[1] = a * b * table[0] + table[1] + small;
    };
    table[1] = 0;
    apply<<<1, 1>>>(both, 2, 3.f);
    cudaDeviceSynchronize();
    show("on the device", x);
    printf("on the host: %g\n", both(4, 1.f));

    auto square = [] __device__(auto v) { return v * v; };
    auto add_square = [=] __device__(int i) { x[i] += [&] { return square(i) + small; }(); };
    parallel_for(4, Twice<decltype(add_square)>{add_square});
    show("composed", x);

    parallel_for(4, [=] __device__(int i) mutable { x[i] = small += i; });
    show("mutable", x);
    Model::Step().apply(x);
    show("nested", x);
    cudaFree(x);
}
