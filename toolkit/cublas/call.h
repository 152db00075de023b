// What cuBLAS's files share: the handle, the checking of arguments, and views of vectors and matrices.
#pragma once

#include <cub/detail/base.h>
#include <cublas_v2.h>
#include <stdio.h>

struct cublasContext {
    cudaStream_t stream;
    cublasPointerMode_t pointer_mode;
    cublasMath_t math_mode;
};

namespace __cublas {

using cub::detail::divide_up;
using cub::detail::grid_rank;
using cub::detail::grid_size;
using cub::detail::smaller;

// alpha or beta. The host's is read at the call, and the device's when the kernel runs.
template <class T> struct Scalar {
    T value;
    const T *on_device;
    __device__ T get() const { return on_device ? *on_device : value; }
};

template <class T> struct Vector {
    T *first;
    ptrdiff_t step;
    __device__ T &operator[](size_t i) const { return first[(ptrdiff_t)i * step]; }
};

// With a negative step, a vector starts at the far end of its memory.
template <class T> Vector<T> vector(T *memory, int count, int step) {
    return {step < 0 ? memory - (ptrdiff_t)(count - 1) * step : memory, step};
}

// op(A). To transpose is only to exchange the steps.
template <class T> struct Matrix {
    T *first;
    size_t row_step, column_step;
    __device__ T &operator()(size_t row, size_t column) const { return first[row * row_step + column * column_step]; }
};

template <class T> Matrix<T> matrix(T *memory, int leading, cublasOperation_t op = CUBLAS_OP_N) {
    if (op == CUBLAS_OP_N)
        return {memory, 1, (size_t)leading};
    return {memory, (size_t)leading, 1};
}

template <class Work> __global__ void each_element(size_t count, Work work) {
    for (size_t i = grid_rank(); i < count; i += grid_size())
        work(i);
}

// One call of the API. After its first failure, its other steps do nothing.
struct Call {
    const char *function;
    cublasHandle_t handle;
    cublasStatus_t status;

    Call(const char *function, cublasHandle_t handle)
        : function(function), handle(handle), status(handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED) {}

    // Few programs read the status, so a wrong argument is also told on stderr, as BLAS has always done.
    void require_at_least(const char *name, int value, int least) {
        if (status || value >= least)
            return;
        fprintf(stderr, "minicu: %s: '%s' is %d, and must be at least %d\n", function, name, value, least);
        status = CUBLAS_STATUS_INVALID_VALUE;
    }
    void require(bool condition, const char *otherwise) {
        if (status || condition)
            return;
        fprintf(stderr, "minicu: %s: %s\n", function, otherwise);
        status = CUBLAS_STATUS_INVALID_VALUE;
    }

    // For a matrix of which op(A) has these rows and columns.
    void require_matrix(const char *name, int leading, cublasOperation_t op, int rows, int columns) {
        require(op == CUBLAS_OP_N || op == CUBLAS_OP_T || op == CUBLAS_OP_C, "an operation is not one of CUBLAS_OP_*");
        int stored_rows = op == CUBLAS_OP_N ? rows : columns;
        require_at_least(name, leading, stored_rows > 1 ? stored_rows : 1);
    }

    template <class T> Scalar<T> scalar(const T *pointer) {
        require(pointer, "alpha or beta is a null pointer");
        if (status || handle->pointer_mode == CUBLAS_POINTER_MODE_DEVICE)
            return {T(), pointer};
        return {*pointer, nullptr};
    }

    cublasStatus_t check(cudaError_t error) {
        if (error && !status)
            status = error == cudaErrorMemoryAllocation ? CUBLAS_STATUS_ALLOC_FAILED : CUBLAS_STATUS_EXECUTION_FAILED;
        return status;
    }

    template <class... Parameters, class... Arguments>
    cublasStatus_t launch(void (*kernel)(Parameters...), dim3 grid, dim3 block, Arguments... arguments) {
        return status ? status : check(cub::detail::launch(kernel, grid, block, handle->stream, arguments...));
    }

    // Calls work(0), work(1)... on the device.
    template <class Work> cublasStatus_t for_each(ptrdiff_t count, Work work) {
        constexpr size_t THREADS = 256, MOST_BLOCKS = 1 << 20;
        if (count <= 0)
            return status;
        return launch(each_element<Work>, smaller(divide_up(count, THREADS), MOST_BLOCKS), THREADS, count, work);
    }
};

} // namespace __cublas
