// Thrust throws where the runtime API returns an error. This is for host code.
#pragma once

#ifndef __CUDA_ARCH__

#include <cuda_runtime.h>
#include <new>
#include <system_error>

namespace thrust {

using std::error_code;
using std::system_error;

inline const std::error_category &cuda_category() {
    static const struct : std::error_category {
        const char *name() const noexcept override { return "cuda"; }
        std::string message(int code) const override {
            return std::string(cudaGetErrorName(cudaError_t(code))) + ": " + cudaGetErrorString(cudaError_t(code));
        }
    } category;
    return category;
}

namespace system {
using std::system_error;
using thrust::cuda_category;
} // namespace system

namespace detail {

inline void check(cudaError_t error, const char *what) {
    if (error == cudaSuccess)
        return;
    cudaGetLastError(); // the exception takes its place
    if (error == cudaErrorMemoryAllocation)
        throw std::bad_alloc();
    throw system_error(error, cuda_category(), what);
}

inline void *allocate(size_t bytes, cudaMemoryType type = cudaMemoryTypeDevice) {
    void *memory = nullptr;
    if (bytes == 0)
        return memory;
    if (type == cudaMemoryTypeHost)
        check(cudaMallocHost(&memory, bytes), "allocation failed");
    else if (type == cudaMemoryTypeManaged)
        check(cudaMallocManaged(&memory, bytes), "allocation failed");
    else
        check(cudaMalloc(&memory, bytes), "allocation failed");
    return memory;
}

inline void copy_bytes(const void *to, const void *from, size_t bytes, cudaMemcpyKind kind = cudaMemcpyDefault,
                       cudaStream_t stream = 0) {
    if (bytes == 0)
        return;
    check(cudaMemcpyAsync(const_cast<void *>(to), from, bytes, kind, stream), "copy failed");
    check(cudaStreamSynchronize(stream), "copy failed");
}

template <class T> T read_device(const T *from, cudaStream_t stream = 0) {
    alignas(T) unsigned char bytes[sizeof(T)];
    copy_bytes(bytes, from, sizeof(T), cudaMemcpyDeviceToHost, stream);
    return *reinterpret_cast<T *>(bytes);
}

} // namespace detail
} // namespace thrust

#endif
