/* The CUDA runtime API with its C++ conveniences. minicuc includes this in every .cu file, as nvcc does. */
#ifndef MINICU_CUDA_RUNTIME_H
#define MINICU_CUDA_RUNTIME_H
#define __CUDA_RUNTIME_H__ /* helper headers test this to learn whether the API is there */

#include "cuda_runtime_api.h"
#include "cuda_stubs.h"

#ifdef __CUDACC__
/* Programs count on nvcc to bring these in. Few need <utility> or libstdc++'s Bessel functions, which would take most
 * of a small compile, so minicuc tries without them first. */
#ifdef __MINICU_QUICK__
#define _GLIBCXX_BITS_SPECFUN_H
#else
#include <utility>
#endif
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "device_launch_parameters.h"
#include "math_functions.h"
#endif

#ifdef __cplusplus

/* Allocation with no cast */

template <class T> inline cudaError_t cudaMalloc(T **pointer, size_t bytes) {
    return cudaMalloc((void **)pointer, bytes);
}
template <class T> inline cudaError_t cudaMallocAsync(T **pointer, size_t bytes, cudaStream_t stream) {
    return cudaMallocAsync((void **)pointer, bytes, stream);
}
template <class T> inline cudaError_t cudaMallocPitch(T **pointer, size_t *pitch, size_t width, size_t height) {
    return cudaMallocPitch((void **)pointer, pitch, width, height);
}
template <class T>
inline cudaError_t cudaMallocManaged(T **pointer, size_t bytes, unsigned flags = cudaMemAttachGlobal) {
    return cudaMallocManaged((void **)pointer, bytes, flags);
}
template <class T> inline cudaError_t cudaMallocHost(T **pointer, size_t bytes, unsigned flags = 0) {
    return cudaHostAlloc((void **)pointer, bytes, flags);
}
template <class T> inline cudaError_t cudaHostAlloc(T **pointer, size_t bytes, unsigned flags) {
    return cudaHostAlloc((void **)pointer, bytes, flags);
}
template <class T> inline cudaError_t cudaHostGetDevicePointer(T **device_pointer, void *host_pointer, unsigned flags) {
    return cudaHostGetDevicePointer((void **)device_pointer, host_pointer, flags);
}

inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags) {
    return cudaEventCreateWithFlags(event, flags);
}

/* Hints in the form they had before CUDA 13, with a device's number */

inline cudaMemLocation __minicu_location(int device) {
    return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}
inline cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes, int device, cudaStream_t stream = 0) {
    return cudaMemPrefetchAsync(pointer, bytes, __minicu_location(device), 0, stream);
}
inline cudaError_t cudaMemAdvise(const void *pointer, size_t bytes, cudaMemoryAdvise advice, int device) {
    return cudaMemAdvise(pointer, bytes, advice, __minicu_location(device));
}

/* Variables by name */

template <class T> inline cudaError_t cudaGetSymbolAddress(void **pointer, const T &symbol) {
    return cudaGetSymbolAddress(pointer, (const void *)&symbol);
}
template <class T> inline cudaError_t cudaGetSymbolSize(size_t *bytes, const T &symbol) {
    return cudaGetSymbolSize(bytes, (const void *)&symbol);
}
template <class T>
inline cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    return cudaMemcpyToSymbol((const void *)&symbol, from, bytes, offset, kind);
}
template <class T>
inline cudaError_t cudaMemcpyFromSymbol(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                        cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
    return cudaMemcpyFromSymbol(to, (const void *)&symbol, bytes, offset, kind);
}
template <class T>
inline cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                                           cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
    return cudaMemcpyToSymbolAsync((const void *)&symbol, from, bytes, offset, kind, stream);
}
template <class T>
inline cudaError_t cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                             cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0) {
    return cudaMemcpyFromSymbolAsync(to, (const void *)&symbol, bytes, offset, kind, stream);
}

/* Kernels by name */

template <class T>
inline cudaError_t cudaLaunchKernel(T *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes = 0,
                                    cudaStream_t stream = 0) {
    return cudaLaunchKernel((const void *)kernel, grid, block, arguments, shared_bytes, stream);
}
template <class T> inline cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel) {
    return cudaFuncGetAttributes(attributes, (const void *)kernel);
}
template <class T> inline cudaError_t cudaFuncSetAttribute(T *kernel, cudaFuncAttribute attribute, int value) {
    return cudaFuncSetAttribute((const void *)kernel, attribute, value);
}
template <class T> inline cudaError_t cudaFuncSetCacheConfig(T *kernel, cudaFuncCache config) {
    return cudaFuncSetCacheConfig((const void *)kernel, config);
}
template <class T> inline cudaError_t cudaFuncSetSharedMemConfig(T *kernel, cudaSharedMemConfig config) {
    return cudaFuncSetSharedMemConfig((const void *)kernel, config);
}
template <class T>
inline cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T kernel, int block_size,
                                                                 size_t shared_bytes) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, block_size, shared_bytes);
}

/* Finds the largest block that keeps the most threads resident. */
template <class T, class SharedBytes>
inline cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *min_grid_size, int *block_size, T kernel,
                                                                  SharedBytes shared_bytes, int size_limit = 0) {
    cudaFuncAttributes attributes;
    int device = 0, processors = 0, most_threads = 0;
    cudaError_t error = cudaFuncGetAttributes(&attributes, (const void *)kernel);
    if (error != cudaSuccess)
        return error;
    cudaGetDevice(&device);
    cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device);
    if (size_limit <= 0 || size_limit > attributes.maxThreadsPerBlock)
        size_limit = attributes.maxThreadsPerBlock;
    *min_grid_size = *block_size = 0;
    for (int size = size_limit; size > 0 && error == cudaSuccess; size = (size - 1) / 32 * 32) {
        int blocks = 0;
        error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, size, shared_bytes(size));
        if (blocks * size > most_threads) {
            most_threads = blocks * size;
            *block_size = size;
            *min_grid_size = blocks * processors;
        }
    }
    return error;
}
template <class T>
inline cudaError_t cudaOccupancyMaxPotentialBlockSize(int *min_grid_size, int *block_size, T kernel,
                                                      size_t shared_bytes = 0, int size_limit = 0) {
    return cudaOccupancyMaxPotentialBlockSizeVariableSMem(
        min_grid_size, block_size, kernel, [=](int) { return shared_bytes; }, size_limit);
}

/* Channel formats by type */

template <class T> inline cudaChannelFormatDesc cudaCreateChannelDesc() {
    return {0, 0, 0, 0, cudaChannelFormatKindNone};
}
#define MINICU_CHANNELS(T, count, bits, kind)                                                                          \
    template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<T>() {                                              \
        return {bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 2 ? bits : 0, cudaChannelFormatKind##kind};  \
    }
#define MINICU_CHANNEL_FAMILY(T, name, bits, kind)                                                                     \
    MINICU_CHANNELS(T, 1, bits, kind)                                                                                  \
    MINICU_CHANNELS(name##1, 1, bits, kind)                                                                            \
    MINICU_CHANNELS(name##2, 2, bits, kind)                                                                            \
    MINICU_CHANNELS(name##4, 4, bits, kind)
MINICU_CHANNELS(char, 1, 8, Signed)
MINICU_CHANNEL_FAMILY(signed char, char, 8, Signed)
MINICU_CHANNEL_FAMILY(unsigned char, uchar, 8, Unsigned)
MINICU_CHANNEL_FAMILY(short, short, 16, Signed)
MINICU_CHANNEL_FAMILY(unsigned short, ushort, 16, Unsigned)
MINICU_CHANNEL_FAMILY(int, int, 32, Signed)
MINICU_CHANNEL_FAMILY(unsigned int, uint, 32, Unsigned)
MINICU_CHANNEL_FAMILY(float, float, 32, Float)
#undef MINICU_CHANNEL_FAMILY
#undef MINICU_CHANNELS

#endif
#endif
