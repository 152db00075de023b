// The functions that pass over a matrix once: gemv, ger and geam.
#include "call.h"

#include <cub/detail/warp.h>

namespace __cublas {

constexpr int GEMV_SIDE = 32;  // a block takes this many rows of op(A)
constexpr int GEMV_SLICES = 8; // and has this many warps

template <class T> __device__ void update(T &y, T alpha, T sum, T beta) {
    y = beta == 0 ? alpha * sum : alpha * sum + beta * y;
}

// A row's elements lie far apart, so neighbouring lanes take neighbouring rows. The warps share out the columns.
template <class T>
__global__ void gemv_kernel(int rows, int columns, Scalar<T> alpha, Matrix<const T> A, Vector<const T> x,
                            Scalar<T> beta, Vector<T> y) {
    __shared__ T sums[GEMV_SLICES][GEMV_SIDE];
    size_t row = (size_t)blockIdx.x * GEMV_SIDE + threadIdx.x;
    T sum = 0;
    if (row < rows && alpha.get() != 0)
        for (size_t column = threadIdx.y; column < columns; column += GEMV_SLICES)
            sum += A(row, column) * x[column];
    sums[threadIdx.y][threadIdx.x] = sum;
    __syncthreads();
    if (row >= rows || threadIdx.y != 0)
        return;
    for (int slice = 1; slice < GEMV_SLICES; slice++)
        sum += sums[slice][threadIdx.x];
    update(y[row], alpha.get(), sum, beta.get());
}

// Transposed, a row's elements are neighbours, so each warp takes one row.
template <class T>
__global__ void gemv_transposed_kernel(int rows, int columns, Scalar<T> alpha, Matrix<const T> A, Vector<const T> x,
                                       Scalar<T> beta, Vector<T> y) {
    size_t row = (size_t)blockIdx.x * GEMV_SLICES + threadIdx.y;
    if (row >= rows)
        return;
    T sum = 0;
    if (alpha.get() != 0)
        for (size_t column = threadIdx.x; column < columns; column += GEMV_SIDE)
            sum += A(row, column) * x[column];
    sum = cub::detail::Team::of(GEMV_SIDE).reduce(sum, cub::Sum(), GEMV_SIDE);
    if (threadIdx.x == 0)
        update(y[row], alpha.get(), sum, beta.get());
}

template <class T>
static cublasStatus_t gemv(Call call, cublasOperation_t trans, int m, int n, const T *alpha, const T *A, int lda,
                           const T *x, int incx, const T *beta, T *y, int incy) {
    bool is_plain = trans == CUBLAS_OP_N;
    int rows = is_plain ? m : n;
    int columns = is_plain ? n : m;
    call.require_at_least("m", m, 0);
    call.require_at_least("n", n, 0);
    call.require_matrix("lda", lda, trans, rows, columns);
    call.require(incx != 0 && incy != 0, "incx or incy is 0");
    if (m == 0 || n == 0)
        return call.status;
    return call.launch(is_plain ? gemv_kernel<T> : gemv_transposed_kernel<T>,
                       divide_up(rows, is_plain ? GEMV_SIDE : GEMV_SLICES), dim3(GEMV_SIDE, GEMV_SLICES), rows, columns,
                       call.scalar(alpha), matrix(A, lda, trans), vector(x, columns, incx), call.scalar(beta),
                       vector(y, rows, incy));
}

template <class T> struct Ger {
    size_t rows;
    Scalar<T> alpha;
    Vector<const T> x, y;
    Matrix<T> A;
    __device__ void operator()(size_t i) const {
        size_t row = i % rows, column = i / rows;
        if (alpha.get() != 0)
            A(row, column) += x[row] * (alpha.get() * y[column]);
    }
};

template <class T>
static cublasStatus_t ger(Call call, int m, int n, const T *alpha, const T *x, int incx, const T *y, int incy, T *A,
                          int lda) {
    call.require_at_least("m", m, 0);
    call.require_at_least("n", n, 0);
    call.require(incx != 0 && incy != 0, "incx or incy is 0");
    call.require_matrix("lda", lda, CUBLAS_OP_N, m, n);
    Ger<T> work = {(size_t)m, call.scalar(alpha), vector(x, m, incx), vector(y, n, incy), matrix(A, lda)};
    return call.for_each((ptrdiff_t)m * n, work);
}

template <class T> struct Geam {
    size_t rows;
    Scalar<T> alpha, beta;
    Matrix<const T> A, B;
    Matrix<T> C;
    __device__ void operator()(size_t i) const {
        size_t row = i % rows, column = i / rows;
        T sum = alpha.get() == 0 ? 0 : alpha.get() * A(row, column);
        C(row, column) = beta.get() == 0 ? sum : sum + beta.get() * B(row, column);
    }
};

template <class T>
static cublasStatus_t geam(Call call, cublasOperation_t transa, cublasOperation_t transb, int m, int n, const T *alpha,
                           const T *A, int lda, const T *beta, const T *B, int ldb, T *C, int ldc) {
    call.require_at_least("m", m, 0);
    call.require_at_least("n", n, 0);
    call.require_matrix("lda", lda, transa, m, n);
    call.require_matrix("ldb", ldb, transb, m, n);
    call.require_matrix("ldc", ldc, CUBLAS_OP_N, m, n);
    call.require(C != A || (transa == CUBLAS_OP_N && lda == ldc), "C is A, but not element for element");
    call.require(C != B || (transb == CUBLAS_OP_N && ldb == ldc), "C is B, but not element for element");
    Geam<T> work = {
        (size_t)m,     call.scalar(alpha), call.scalar(beta), matrix(A, lda, transa), matrix(B, ldb, transb),
        matrix(C, ldc)};
    return call.for_each((ptrdiff_t)m * n, work);
}

} // namespace __cublas

using namespace __cublas;

#define ONE_PASS(T, LETTER)                                                                                            \
    cublasStatus_t cublas##LETTER##gemv(cublasHandle_t handle, cublasOperation_t trans, int m, int n, const T *alpha,  \
                                        const T *A, int lda, const T *x, int incx, const T *beta, T *y, int incy) {    \
        return gemv({__func__, handle}, trans, m, n, alpha, A, lda, x, incx, beta, y, incy);                           \
    }                                                                                                                  \
    cublasStatus_t cublas##LETTER##ger(cublasHandle_t handle, int m, int n, const T *alpha, const T *x, int incx,      \
                                       const T *y, int incy, T *A, int lda) {                                          \
        return ger({__func__, handle}, m, n, alpha, x, incx, y, incy, A, lda);                                         \
    }                                                                                                                  \
    cublasStatus_t cublas##LETTER##geam(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,     \
                                        int m, int n, const T *alpha, const T *A, int lda, const T *beta, const T *B,  \
                                        int ldb, T *C, int ldc) {                                                      \
        return geam({__func__, handle}, transa, transb, m, n, alpha, A, lda, beta, B, ldb, C, ldc);                    \
    }

ONE_PASS(float, S)
ONE_PASS(double, D)
