/* CUDA's qualifiers, as the host compiler sees them.
 *
 * In a .cu file each qualifier expands to itself, so that minicuc finds it in the preprocessed text and rewrites the
 * declaration that carries it. In any other file the qualifiers mean nothing. */
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#if defined __CUDA__ && defined __clang__ /* an editor: see minicu_editor.h */
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __host__ __attribute__((host))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __noinline__
#elif defined __CUDACC__
#define __global__ __global__
#define __device__ __device__
#define __host__ __host__
#define __shared__ __shared__
#define __constant__ __constant__
#define __managed__ __managed__
#define __noinline__ __noinline__
#else
#define __global__
#define __device__
#define __host__
#define __shared__
#define __constant__
#define __managed__
#endif

#define __forceinline__ inline
#define __grid_constant__
#define __launch_bounds__(...)
#define __maxnreg__(count)
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define CUDART_CB
#define CUDARTAPI

#endif
