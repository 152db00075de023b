/* Lets clangd read CUDA C with no toolkit, by declaring what minicuc has built in. `minicuc --clangd` writes the
 * configuration that includes this. It is for an editor alone, which does not look into the bodies of these functions.
 */
#pragma once
#pragma clang system_header

#define __MINICU__ 1
#define __NVCC__ 1
#define __CUDACC__ 1
#define __CUDA_FP16_H__ /* the device's has all that the host's does */

/* Clang wraps some of the C++ headers in its own, which count on these two. */
#include "host_defines.h"
#include <stdlib.h>

#include <algorithm>
#include <assert.h>
#include <limits>
#include <math.h>
#include <new>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <type_traits>

#pragma clang force_cuda_host_device begin
#include "cuda_runtime.h"
#include "editor/half.h"
#pragma clang force_cuda_host_device end

/* Clang calls one of these for the chevrons. */
extern "C" int cudaConfigureCall(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = 0);
extern "C" int __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes = 0, cudaStream_t stream = 0);

/* Clang tells these from the host's functions of the same names by `__device__`. */
__device__ void *operator new(size_t size);
__device__ void *operator new[](size_t size);
__device__ void operator delete(void *block);
__device__ void operator delete[](void *block);
__device__ void *operator new(size_t size, void *place) noexcept;
extern "C" {
__device__ int printf(const char *format, ...);
__device__ void *malloc(size_t size);
__device__ void free(void *block);
__device__ void *memcpy(void *to, const void *from, size_t size);
__device__ void *memset(void *to, int byte, size_t size);
__device__ void __assert_fail(const char *condition, const char *file, unsigned line, const char *function);
}

namespace __minicu_device {
#include "editor/builtins.h"
#include "editor/functions.h"
} // namespace __minicu_device
using namespace __minicu_device;
