// __nv_bfloat16, which is the upper half of a float, and its pair. All of it goes through float, so it works on every
// GPU. This file follows half.cuh by its name, as the first overload of a function is the one that a float finds.

struct __align__(2) __nv_bfloat16_raw {
    unsigned short x;
};

struct __align__(4) __nv_bfloat162_raw {
    unsigned short x, y;
};

// The float nearest to a number, made odd if it is inexact. To round that again gives what rounding once would.
__device__ float __odd_between(float below, float above) { return __float_as_uint(below) & 1 ? below : above; }
__device__ float __odd_float(float value) { return value; }
__device__ float __odd_float(double value) { return __odd_between(__double2float_rd(value), __double2float_ru(value)); }
__device__ float __odd_float(long long value) { return __odd_between(__ll2float_rd(value), __ll2float_ru(value)); }
__device__ float __odd_float(unsigned long long value) {
    return __odd_between(__ull2float_rd(value), __ull2float_ru(value));
}
__device__ float __odd_float(int value) { return __odd_between(__int2float_rd(value), __int2float_ru(value)); }
__device__ float __odd_float(unsigned value) { return __odd_between(__uint2float_rd(value), __uint2float_ru(value)); }
__device__ float __odd_float(long value) { return __odd_float((long long)value); }
__device__ float __odd_float(unsigned long value) { return __odd_float((unsigned long long)value); }

// What is added to a float's bits decides whether its lower half carries into the upper.
#define NARROW(mode, addend)                                                                                           \
    __device__ unsigned short __upper_half_##mode(float value) {                                                       \
        unsigned bits = __float_as_uint(value);                                                                        \
        return value != value ? 0x7fff : (bits + (addend)) >> 16;                                                      \
    }

NARROW(rn, 0x7fff + (bits >> 16 & 1))
NARROW(rz, 0)
NARROW(ru, bits >> 31 ? 0 : 0xffff)
NARROW(rd, bits >> 31 ? 0xffff : 0)
#undef NARROW

#define MINICU_BOTH __device__
#define MINICU_SMALL __nv_bfloat16
#define MINICU_PAIR __nv_bfloat162
#define MINICU_RAW __nv_bfloat16_raw
#define MINICU_RAW_PAIR __nv_bfloat162_raw
#define MINICU_NAME(a, b) a##bfloat16##b
#define MINICU_NAME2(a, b, c) a##bfloat16##b##bfloat16##c
#define MINICU_INFINITY 0x7f80
#define MINICU_WIDEN(bits) __uint_as_float((unsigned)(bits) << 16)
#define MINICU_NARROW(value, mode) __upper_half_##mode(__odd_float(value))
#define MINICU_NARROW_DOUBLE(value) MINICU_NARROW(value, rn)
#include "shared/small_float.cuh"
#include "shared/small_float_device.cuh"
#include "shared/small_float_end.cuh"

typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

// Rounded up, a sum that is exactly zero has the sign that it has when rounded to nearest.
__device__ __nv_bfloat16 __hfma(__nv_bfloat16 a, __nv_bfloat16 b, __nv_bfloat16 c) {
    return __odd_between(__fmaf_rd(a, b, c), __fmaf_ru(a, b, c));
}
__device__ __nv_bfloat162 __hfma2(__nv_bfloat162 a, __nv_bfloat162 b, __nv_bfloat162 c) {
    return __nv_bfloat162(__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y));
}

// The first try guesses that the memory holds zero, since a plain load would race with the other threads' updates.
#define ATOMIC_ADD(Type, Bits, bits_of)                                                                                \
    __device__ Type atomicAdd(Type *address, Type value) {                                                             \
        for (Bits expected = 0;;) {                                                                                    \
            Type old = Type::__from_bits(expected);                                                                    \
            Bits found = atomicCAS((Bits *)address, expected, bits_of(old + value));                                   \
            if (found == expected)                                                                                     \
                return old;                                                                                            \
            expected = found;                                                                                          \
        }                                                                                                              \
    }

ATOMIC_ADD(__nv_bfloat16, unsigned short, __bfloat16_as_ushort)
ATOMIC_ADD(__nv_bfloat162, unsigned, __bfloat162_bits)
#undef ATOMIC_ADD
