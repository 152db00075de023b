/* Half-precision numbers in host code: IEEE binary16. C has only their bits. */
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__

#include "host_defines.h"

typedef struct __align__(2) __half_raw {
    unsigned short x;
} __half_raw, __nv_half_raw;

typedef struct __align__(4) __half2_raw {
    unsigned short x, y;
} __half2_raw, __nv_half2_raw;

#ifdef __cplusplus

#include "minicu_small_float.h"

#define MINICU_BOTH inline
#define MINICU_SMALL __half
#define MINICU_PAIR __half2
#define MINICU_RAW __half_raw
#define MINICU_RAW_PAIR __half2_raw
#define MINICU_NAME(a, b) a##half##b
#define MINICU_NAME2(a, b, c) a##half##b##half##c
#define MINICU_INFINITY 0x7c00
#define MINICU_WIDEN(bits) __minicu_format<10>::widen(bits)
#define MINICU_NARROW(value, mode) __minicu_format<10>::narrow(value, __minicu_##mode)
#define MINICU_NARROW_DOUBLE(value) MINICU_NARROW(value, rn)
#include "shared/small_float.cuh"
#include "shared/small_float_end.cuh"

typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;

#define CUDART_ZERO_FP16 __ushort_as_half(0x0000)
#define CUDART_NEG_ZERO_FP16 __ushort_as_half(0x8000)
#define CUDART_ONE_FP16 __ushort_as_half(0x3c00)
#define CUDART_MIN_DENORM_FP16 __ushort_as_half(0x0001)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7bff)
#define CUDART_INF_FP16 __ushort_as_half(0x7c00)
#define CUDART_NAN_FP16 __ushort_as_half(0x7fff)

/* A half that meets a plain number, `abs` or a stream counts as a float. Under nvcc these are ambiguous. They are
 * templates so that a program's own overloads take their place. */

template <class Half, class Number, class Result>
using __minicu_if_mixed =
    typename std::enable_if<std::is_same<Half, __half>::value &&
                                (std::is_arithmetic<Number>::value || std::is_enum<Number>::value),
                            Result>::type;

#define MINICU_MIXED(symbol)                                                                                           \
    template <class Half, class Number>                                                                                \
    auto operator symbol(const Half &a, const Number &b)                                                               \
        ->decltype(__minicu_if_mixed<Half, Number, float>() symbol b) {                                                \
        return (float)a symbol b;                                                                                      \
    }                                                                                                                  \
    template <class Half, class Number>                                                                                \
    auto operator symbol(const Number &a, const Half &b)                                                               \
        ->decltype(a symbol __minicu_if_mixed<Half, Number, float>()) {                                                \
        return a symbol(float) b;                                                                                      \
    }

#define MINICU_MIXED_ARITHMETIC(symbol)                                                                                \
    MINICU_MIXED(symbol)                                                                                               \
    template <class Half, class Number>                                                                                \
    __minicu_if_mixed<Half, Number, Number &> operator symbol## = (Number & a, const Half &b) {                        \
        return a symbol## = (float)b;                                                                                  \
    }

MINICU_MIXED_ARITHMETIC(+)
MINICU_MIXED_ARITHMETIC(-)
MINICU_MIXED_ARITHMETIC(*)
MINICU_MIXED_ARITHMETIC(/)
MINICU_MIXED(==)
MINICU_MIXED(!=)
MINICU_MIXED(<)
MINICU_MIXED(<=)
MINICU_MIXED(>)
MINICU_MIXED(>=)
#undef MINICU_MIXED
#undef MINICU_MIXED_ARITHMETIC

template <class Half> __minicu_if_mixed<Half, int, float> abs(const Half &a) {
    return fabsf(a);
}

template <class Character, class Traits, class Half>
__minicu_if_mixed<Half, int, std::basic_ostream<Character, Traits> &>
operator<<(std::basic_ostream<Character, Traits> &stream, const Half &a) {
    return stream << (float)a;
}

#endif
#endif
