// Half precision: __half, and __half2, which is a pair of them that one instruction works on.
//
// Sums and products are the hardware's. The rest goes through float, and is in shared/, as host code has it too.

#define MINICU_BOTH __device__
#include "shared/saturate.cuh"

struct __align__(2) __half_raw {
    unsigned short x;
};

struct __align__(4) __half2_raw {
    unsigned short x, y;
};

#define MINICU_SMALL __half
#define MINICU_PAIR __half2
#define MINICU_RAW __half_raw
#define MINICU_RAW_PAIR __half2_raw
#define MINICU_NAME(a, b) a##half##b
#define MINICU_NAME2(a, b, c) a##half##b##half##c
#define MINICU_INFINITY 0x7c00
#define MINICU_WIDEN(bits) __builtin_half_to_float(bits)
// Every integer that a half can hold is exact as a float, so it is rounded only once.
#define MINICU_NARROW(value, mode) __builtin_float_to_half_##mode(value)
#define MINICU_NARROW_DOUBLE(value) __builtin_double_to_half(value)
#define MINICU_COMPUTE(name, symbol, a, b) __from_bits(__builtin_half_##name((a).__x, (b).__x))
#define MINICU_COMPUTE_PAIR(name, symbol, a, b) __from_bits(__builtin_half2_##name((a).__bits(), (b).__bits()))
#define MINICU_UNFUSED(name, symbol, a, b) __f##name##_rn(a, b)
#include "shared/small_float.cuh"
#include "shared/small_float_device.cuh"
#include "shared/small_float_end.cuh"

typedef __half half;
typedef __half nv_half;
typedef __half __nv_half;
typedef __half2 half2;
typedef __half2 nv_half2;
typedef __half2 __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;

__device__ __half __hfma(__half a, __half b, __half c) {
    return __ushort_as_half(__builtin_half_fma(a.__x, b.__x, c.__x));
}
__device__ __half2 __hfma2(__half2 a, __half2 b, __half2 c) {
    return __half2_from_bits(__builtin_half2_fma(a.__bits(), b.__bits(), c.__bits()));
}

__device__ __half atomicAdd(__half *address, __half value) {
    return __ushort_as_half(__builtin_atomic_add_f16(address, value.__x));
}
__device__ __half2 atomicAdd(__half2 *address, __half2 value) {
    return __half2_from_bits(__builtin_atomic_add_f16x2(address, value.__bits()));
}

// Under nvcc this is ambiguous. A template, so that a program's own takes its place.
template <int = 0> __device__ float abs(__half a) { return fabsf(a); }
