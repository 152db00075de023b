// Kernels that host code instantiates with classes, class templates and templates as arguments.
#include <cstdio>

namespace math {
enum class Order { Rows, Columns };

template <class T, int N> struct Vec {
    static constexpr int size = N;
    T items[N];
    __host__ __device__ T &operator[](int i) { return items[i]; }
    template <class U> __device__ U sum() const;
    void print() const;
};

template <class T, int N> template <class U> __device__ U Vec<T, N>::sum() const {
    U total = 0;
    for (T item : items)
        total += item;
    return total;
}

template <class T, int N> void Vec<T, N>::print() const {
    for (T item : items)
        printf("%g ", double(item));
    printf("\n");
}

template <class T> struct Name {
    static __device__ const char *get() { return "something"; }
};
template <> struct Name<float> {
    static __device__ const char *get() { return "float"; }
};
template <class T, int N> struct Name<Vec<T, N>> {
    static __device__ const char *get() { return "a vector"; }
};
} // namespace math

namespace {
template <class T> struct Plus {
    __device__ T operator()(T a, T b) const { return a + b; }
};
} // namespace

template <class T, int N> __global__ void total(math::Vec<T, N> v, math::Vec<double, 1> *out) {
    (*out)[0] = v.template sum<double>() * math::Vec<T, N>::size;
}

template <class T, math::Order O = math::Order::Rows, bool Loud = false, char Mark = '.'> __global__ void describe() {
    printf("%s %d %d%c\n", math::Name<T>::get(), int(O), Loud, Mark);
}

template <template <class> class Op, class T, class... Ts> __global__ void fold(T *out, T first, Ts... rest) {
    ((first = Op<T>()(first, rest)), ...);
    *out = first;
}

template <class T> struct Holder {
    using Item = T;
    struct Inner {
        T value;
    };
};

template <class H> __global__ void unwrap(typename H::Inner inner, typename H::Item *out) {
    *out = inner.value;
}

int main() {
    math::Vec<double, 1> *out;
    cudaMallocManaged(&out, sizeof *out);
    total<<<1, 1>>>(math::Vec<short, 3>{{1, 2, 3}}, out);
    cudaDeviceSynchronize();
    out->print();

    describe<float><<<1, 1>>>();
    describe<math::Vec<math::Vec<char, 2>, 2>, math::Order::Columns, true, '!'><<<1, 1>>>();
    describe<const int *(*)[2]><<<1, 1>>>();
    fold<Plus><<<1, 1>>>(out->items, 0.5, 'a', 2.f, 3L);
    cudaDeviceSynchronize();
    out->print();

    unwrap<Holder<double>><<<1, 1>>>({2.5}, out->items);
    cudaDeviceSynchronize();
    out->print();
    cudaFree(out);
}
