// Handles and their settings, the names of statuses, and copies to and from the device.
#include "call.h"

#include <cublasLt.h>
#include <stdlib.h>

struct cublasLtContext {
    char unused;
};

namespace __cublas {

template <class Context> static cublasStatus_t create(Context **handle) {
    if (!handle || cudaFree(nullptr) != cudaSuccess) // which starts the runtime, and fails if the device has
        return CUBLAS_STATUS_NOT_INITIALIZED;
    *handle = static_cast<Context *>(calloc(1, sizeof(Context)));
    return *handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

static cublasStatus_t destroy(void *handle) {
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    free(handle);
    return CUBLAS_STATUS_SUCCESS;
}

template <class T> static cublasStatus_t set(cublasHandle_t handle, T cublasContext::*setting, T value, bool is_valid) {
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!is_valid)
        return CUBLAS_STATUS_INVALID_VALUE;
    handle->*setting = value;
    return CUBLAS_STATUS_SUCCESS;
}

template <class T> static cublasStatus_t get(cublasHandle_t handle, T cublasContext::*setting, T *value) {
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!value)
        return CUBLAS_STATUS_INVALID_VALUE;
    *value = handle->*setting;
    return CUBLAS_STATUS_SUCCESS;
}

// `stream` is NULL for a copy that is waited for. A vector is a matrix of one row.
static cublasStatus_t copy(int rows, int columns, int size, const void *A, int lda, void *B, int ldb,
                           cudaMemcpyKind kind, const cudaStream_t *stream) {
    if (rows < 0 || columns < 0 || size <= 0 || lda <= 0 || ldb <= 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (rows == 0 || columns == 0)
        return CUBLAS_STATUS_SUCCESS;
    size_t width = (size_t)rows * size, from_pitch = (size_t)lda * size, to_pitch = (size_t)ldb * size;
    size_t height = columns;
    if (columns == 1 || (lda == rows && ldb == rows)) { // there are no gaps
        width = from_pitch = to_pitch = width * columns;
        height = 1;
    }
    cudaError_t error;
    if (height == 1)
        error = stream ? cudaMemcpyAsync(B, A, width, kind, *stream) : cudaMemcpy(B, A, width, kind);
    else if (stream)
        error = cudaMemcpy2DAsync(B, to_pitch, A, from_pitch, width, height, kind, *stream);
    else
        error = cudaMemcpy2D(B, to_pitch, A, from_pitch, width, height, kind);
    return error ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}

struct StatusText {
    cublasStatus_t status;
    const char *name, *meaning;
};

static StatusText text_of(cublasStatus_t status) {
#define ROW(status, meaning)                                                                                           \
    {                                                                                                                  \
        status, #status, meaning                                                                                       \
    }
    static const StatusText texts[] = {
        ROW(CUBLAS_STATUS_SUCCESS, "success"),
        ROW(CUBLAS_STATUS_NOT_INITIALIZED, "the library was not initialized"),
        ROW(CUBLAS_STATUS_ALLOC_FAILED, "the resource allocation failed"),
        ROW(CUBLAS_STATUS_INVALID_VALUE, "an unsupported value or parameter was passed to the function"),
        ROW(CUBLAS_STATUS_ARCH_MISMATCH, "the function requires an architectural feature absent from the device"),
        ROW(CUBLAS_STATUS_MAPPING_ERROR, "an access to GPU memory space failed"),
        ROW(CUBLAS_STATUS_EXECUTION_FAILED, "the function failed to launch on the GPU"),
        ROW(CUBLAS_STATUS_INTERNAL_ERROR, "an internal operation failed"),
        ROW(CUBLAS_STATUS_NOT_SUPPORTED, "the requested functionality is not supported"),
        ROW(CUBLAS_STATUS_LICENSE_ERROR, "the license check failed"),
    };
    for (const StatusText &text : texts)
        if (text.status == status)
            return text;
    return {status, "<unknown>", "<unknown>"};
}

} // namespace __cublas

using namespace __cublas;

cublasStatus_t cublasCreate(cublasHandle_t *handle) { return create(handle); }

// cuBLAS's manual promises this wait, and programs read their results after it.
cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    if (handle)
        cudaDeviceSynchronize();
    return destroy(handle);
}

cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle) { return create(handle); }
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) { return destroy(handle); }

const char *cublasGetStatusName(cublasStatus_t status) { return text_of(status).name; }
const char *cublasGetStatusString(cublasStatus_t status) { return text_of(status).meaning; }

cublasStatus_t cublasGetVersion(cublasHandle_t, int *version) {
    if (!version)
        return CUBLAS_STATUS_INVALID_VALUE;
    *version = CUBLAS_VERSION;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) {
    return set(handle, &cublasContext::stream, stream, true);
}
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t *stream) {
    return get(handle, &cublasContext::stream, stream);
}

cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) {
    bool is_valid = mode == CUBLAS_POINTER_MODE_HOST || mode == CUBLAS_POINTER_MODE_DEVICE;
    return set(handle, &cublasContext::pointer_mode, mode, is_valid);
}
cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t *mode) {
    return get(handle, &cublasContext::pointer_mode, mode);
}

cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
    unsigned without_flag = mode & ~CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION;
    return set(handle, &cublasContext::math_mode, mode, without_flag <= CUBLAS_TF32_TENSOR_OP_MATH);
}
cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t *mode) {
    return get(handle, &cublasContext::math_mode, mode);
}

// No function here needs one.
cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *, size_t) { return Call(__func__, handle).status; }

#define COPIES(direction, kind)                                                                                        \
    cublasStatus_t cublas##direction##Vector(int n, int size, const void *x, int incx, void *y, int incy) {            \
        return copy(1, n, size, x, incx, y, incy, kind, nullptr);                                                      \
    }                                                                                                                  \
    cublasStatus_t cublas##direction##VectorAsync(int n, int size, const void *x, int incx, void *y, int incy,         \
                                                  cudaStream_t stream) {                                               \
        return copy(1, n, size, x, incx, y, incy, kind, &stream);                                                      \
    }                                                                                                                  \
    cublasStatus_t cublas##direction##Matrix(int rows, int columns, int size, const void *A, int lda, void *B,         \
                                             int ldb) {                                                                \
        return copy(rows, columns, size, A, lda, B, ldb, kind, nullptr);                                               \
    }                                                                                                                  \
    cublasStatus_t cublas##direction##MatrixAsync(int rows, int columns, int size, const void *A, int lda, void *B,    \
                                                  int ldb, cudaStream_t stream) {                                      \
        return copy(rows, columns, size, A, lda, B, ldb, kind, &stream);                                               \
    }

COPIES(Set, cudaMemcpyHostToDevice)
COPIES(Get, cudaMemcpyDeviceToHost)
