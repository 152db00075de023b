/* bfloat16 in host code: the upper half of a float. C has only its bits. */
#ifndef __CUDA_BF16_H__
#define __CUDA_BF16_H__

#include "cuda_fp16.h"

typedef struct __align__(2) __nv_bfloat16_raw {
    unsigned short x;
} __nv_bfloat16_raw;

typedef struct __align__(4) __nv_bfloat162_raw {
    unsigned short x, y;
} __nv_bfloat162_raw;

#ifdef __cplusplus

#define MINICU_BOTH inline
#define MINICU_SMALL __nv_bfloat16
#define MINICU_PAIR __nv_bfloat162
#define MINICU_RAW __nv_bfloat16_raw
#define MINICU_RAW_PAIR __nv_bfloat162_raw
#define MINICU_NAME(a, b) a##bfloat16##b
#define MINICU_NAME2(a, b, c) a##bfloat16##b##bfloat16##c
#define MINICU_INFINITY 0x7f80
#define MINICU_WIDEN(bits) __minicu_format<7>::widen(bits)
#define MINICU_NARROW(value, mode) __minicu_format<7>::narrow(value, __minicu_##mode)
#define MINICU_NARROW_DOUBLE(value) MINICU_NARROW(value, rn)
#include "shared/small_float.cuh"
#include "shared/small_float_end.cuh"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0x0000)
#define CUDART_NEG_ZERO_BF16 __ushort_as_bfloat16(0x8000)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3f80)
#define CUDART_MIN_DENORM_BF16 __ushort_as_bfloat16(0x0001)
#define CUDART_MAX_NORMAL_BF16 __ushort_as_bfloat16(0x7f7f)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7f80)
#define CUDART_NAN_BF16 __ushort_as_bfloat16(0x7fff)

#endif
#endif
