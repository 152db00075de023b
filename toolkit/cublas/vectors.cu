// Level 1: the functions of vectors alone.
#include "call.h"

#include <cub/detail/reduce.h>

namespace __cublas {

// ---- Element by element ----

template <class T> struct Axpy {
    Scalar<T> alpha;
    Vector<const T> x;
    Vector<T> y;
    __device__ void operator()(size_t i) const {
        if (alpha.get() != 0)
            y[i] += alpha.get() * x[i];
    }
};

template <class T> struct Scal {
    Scalar<T> alpha;
    Vector<T> x;
    __device__ void operator()(size_t i) const { x[i] *= alpha.get(); }
};

template <class T> struct Copy {
    Vector<const T> x;
    Vector<T> y;
    __device__ void operator()(size_t i) const { y[i] = x[i]; }
};

template <class T> struct Swap {
    Vector<T> x, y;
    __device__ void operator()(size_t i) const {
        T kept = x[i];
        x[i] = y[i];
        y[i] = kept;
    }
};

// ---- Reductions. Each has a type of Total, and says what each element adds to one, how two are
// joined, and what the result is. ----

template <class T> struct Dot {
    using Total = T;
    Vector<const T> x, y;
    __device__ T operator[](size_t i) const { return x[i] * y[i]; }
    __device__ T operator()(T a, T b) const { return a + b; }
    __device__ static T result(T total) { return total; }
};

template <class T> struct Asum {
    using Total = T;
    Vector<const T> x;
    __device__ T operator[](size_t i) const { return fabs(x[i]); }
    __device__ T operator()(T a, T b) const { return a + b; }
    __device__ static T result(T total) { return total; }
};

// A square may overflow, or underflow, where the length would not. So as Blue showed in 1978, very large and very small
// elements are scaled, and summed apart.
template <class T> struct Nrm2 {
    struct Total {
        double small, middle, large;
    };
    static constexpr double LARGE = 0x1p486, SMALL = 0x1p-511, SCALE = 0x1p600;
    Vector<const T> x;

    __device__ Total operator[](size_t i) const {
        double size = fabs(x[i]);
        if (size > LARGE)
            return {0, 0, (size / SCALE) * (size / SCALE)};
        if (size < SMALL)
            return {(size * SCALE) * (size * SCALE), 0, 0};
        return {0, size * size, 0};
    }
    __device__ Total operator()(Total a, Total b) const {
        return {a.small + b.small, a.middle + b.middle, a.large + b.large};
    }
    __device__ static T result(Total total) {
        return hypot(hypot(sqrt(total.large) * SCALE, sqrt(total.middle)), sqrt(total.small) / SCALE);
    }
};

template <class T> struct Extreme {
    struct Total {
        T size;
        int index; // from 1, and 0 for none
    };
    Vector<const T> x;
    bool seeks_largest;

    __device__ Total operator[](size_t i) const { return {fabs(x[i]), int(i) + 1}; }
    __device__ Total operator()(Total a, Total b) const {
        bool is_better = seeks_largest ? b.size > a.size : b.size < a.size;
        return is_better || (b.size == a.size && b.index < a.index) ? b : a;
    }
    __device__ static int result(Total total) { return total.index; }
};

// The output of cub::detail::reduce, which finishes the total on its way.
template <class Reduction, class Result> struct Finish {
    Result *result;
    __device__ Finish &operator[](size_t) { return *this; }
    __device__ void operator=(typename Reduction::Total total) { *result = Reduction::result(total); }
};

template <class Reduction, class Result>
static cublasStatus_t reduce(Call call, int n, Reduction reduction, Result *result) {
    using Total = typename Reduction::Total;
    call.require(result, "the result is a null pointer");
    if (call.status)
        return call.status;
    cudaStream_t stream = call.handle->stream;
    bool is_for_host = call.handle->pointer_mode == CUBLAS_POINTER_MODE_HOST;
    if (n <= 0 && is_for_host) {
        *result = 0;
        return call.status;
    }
    if (n <= 0)
        return call.check(cudaMemsetAsync(result, 0, sizeof *result, stream));

    char *temporary = nullptr;
    size_t bytes = cub::detail::reduce_bytes<Total>();
    if (call.check(cudaMallocAsync(&temporary, bytes + sizeof(Result), stream)))
        return call.status;
    Finish<Reduction, Result> out = {is_for_host ? reinterpret_cast<Result *>(temporary + bytes) : result};
    call.check(cub::detail::reduce<Total>(temporary, reduction, n, out, reduction, cub::NullType(), stream));
    if (is_for_host && !call.status)
        call.check(cudaMemcpyAsync(result, out.result, sizeof *result, cudaMemcpyDeviceToHost, stream));
    call.check(cudaFreeAsync(temporary, stream));
    return is_for_host ? call.check(cudaStreamSynchronize(stream)) : call.status;
}

// To the functions of one vector, a step that is not positive means that it is empty.
static int length(int n, int incx) { return incx > 0 ? n : 0; }

} // namespace __cublas

using namespace __cublas;

#define LEVEL_1(T, UPPER, lower)                                                                                       \
    cublasStatus_t cublas##UPPER##axpy(cublasHandle_t handle, int n, const T *alpha, const T *x, int incx, T *y,       \
                                       int incy) {                                                                     \
        Call call(__func__, handle);                                                                                   \
        return call.for_each(n, Axpy<T>{call.scalar(alpha), vector(x, n, incx), vector(y, n, incy)});                  \
    }                                                                                                                  \
    cublasStatus_t cublas##UPPER##scal(cublasHandle_t handle, int n, const T *alpha, T *x, int incx) {                 \
        Call call(__func__, handle);                                                                                   \
        return call.for_each(length(n, incx), Scal<T>{call.scalar(alpha), {x, incx}});                                 \
    }                                                                                                                  \
    cublasStatus_t cublas##UPPER##copy(cublasHandle_t handle, int n, const T *x, int incx, T *y, int incy) {           \
        return Call(__func__, handle).for_each(n, Copy<T>{vector(x, n, incx), vector(y, n, incy)});                    \
    }                                                                                                                  \
    cublasStatus_t cublas##UPPER##swap(cublasHandle_t handle, int n, T *x, int incx, T *y, int incy) {                 \
        return Call(__func__, handle).for_each(n, Swap<T>{vector(x, n, incx), vector(y, n, incy)});                    \
    }                                                                                                                  \
    cublasStatus_t cublas##UPPER##dot(cublasHandle_t handle, int n, const T *x, int incx, const T *y, int incy,        \
                                      T *result) {                                                                     \
        return reduce({__func__, handle}, n, Dot<T>{vector(x, n, incx), vector(y, n, incy)}, result);                  \
    }                                                                                                                  \
    cublasStatus_t cublas##UPPER##nrm2(cublasHandle_t handle, int n, const T *x, int incx, T *result) {                \
        return reduce({__func__, handle}, length(n, incx), Nrm2<T>{{x, incx}}, result);                                \
    }                                                                                                                  \
    cublasStatus_t cublas##UPPER##asum(cublasHandle_t handle, int n, const T *x, int incx, T *result) {                \
        return reduce({__func__, handle}, length(n, incx), Asum<T>{{x, incx}}, result);                                \
    }                                                                                                                  \
    cublasStatus_t cublasI##lower##amax(cublasHandle_t handle, int n, const T *x, int incx, int *result) {             \
        return reduce({__func__, handle}, length(n, incx), Extreme<T>{{x, incx}, true}, result);                       \
    }                                                                                                                  \
    cublasStatus_t cublasI##lower##amin(cublasHandle_t handle, int n, const T *x, int incx, int *result) {             \
        return reduce({__func__, handle}, length(n, incx), Extreme<T>{{x, incx}, false}, result);                      \
    }

LEVEL_1(float, S, s)
LEVEL_1(double, D, d)
