// CUDA's words in OpenCL C. kernels.py puts this before a kernel, so that both sides run one text.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define __global__ __kernel
#define __device__ static
#define __shared__ __local
#define __syncthreads() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#define atomicAdd atomic_add
#define atomicMax atomic_max
#define atomicMin atomic_min
#define __popc popcount

#define make_float2 (float2)
#define make_float4 (float4)
#define make_uchar4 (uchar4)

#define cosf cos
#define expf exp
#define fabsf fabs
#define floorf floor
#define fmaf(a, b, c) fma((float)(a), (float)(b), (float)(c))
#define fmaxf fmax
#define fminf fmin
#define logf log
#define powf pow
#define rsqrtf rsqrt
#define sinf sin
#define sqrtf sqrt
#define tanhf tanh
