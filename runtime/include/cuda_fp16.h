/* Half-precision numbers in host code: IEEE binary16, computed through float. */
#ifndef MINICU_CUDA_FP16_H
#define MINICU_CUDA_FP16_H

#include <math.h>
#include <type_traits>

#include "vector_types.h"

struct __half {
    unsigned short __x;

    __half() = default;
    template <class T, class = typename std::enable_if<std::is_arithmetic<T>::value>::type>
    __half(T value) : __x(__encode((double)value)) {
    }

    operator float() const {
        int exponent = __x >> 10 & 31, fraction = __x & 1023;
        float magnitude = exponent == 31  ? (fraction ? NAN : INFINITY)
                          : exponent == 0 ? ldexpf((float)fraction, -24)
                                          : ldexpf((float)(fraction + 1024), exponent - 25);
        return __x >> 15 ? -magnitude : magnitude;
    }

    /* Rounds to nearest, ties to even. A fraction that rounds up to 2048 carries into the exponent by itself. */
    static unsigned short __encode(double value) {
        if (value != value)
            return 0x7fff;
        int sign = signbit(value) ? 0x8000 : 0;
        double magnitude = fabs(value);
        if (magnitude >= 65520)
            return (unsigned short)(sign | 0x7c00);
        int exponent = magnitude < ldexp(1.0, -14) ? -14 : ilogb(magnitude);
        return (unsigned short)(sign | (((exponent + 14) << 10) + (int)nearbyint(ldexp(magnitude, 10 - exponent))));
    }
};

struct __align__(4) __half2 {
    __half x, y;

    __half2() = default;
    __half2(__half low, __half high) : x(low), y(high) {
    }
};

typedef __half half;
typedef __half2 half2;

/* Two halves give a half; a half with anything else is converted to float first. */
#define MINICU_HALF_OPERATOR(op, name)                                                                                 \
    inline __half name(__half a, __half b) {                                                                           \
        return (float)a op(float) b;                                                                                   \
    }                                                                                                                  \
    template <class T, class = typename std::enable_if<std::is_same<T, __half>::value>::type>                          \
    inline __half operator op(T a, T b) {                                                                              \
        return name(a, b);                                                                                             \
    }                                                                                                                  \
    inline __half &operator op## = (__half & a, __half b) {                                                            \
        return a = name(a, b);                                                                                         \
    }                                                                                                                  \
    inline __half2 name##2(__half2 a, __half2 b) {                                                                     \
        return {name(a.x, b.x), name(a.y, b.y)};                                                                       \
    }                                                                                                                  \
    inline __half2 operator op(__half2 a, __half2 b) {                                                                 \
        return name##2(a, b);                                                                                          \
    }
MINICU_HALF_OPERATOR(+, __hadd)
MINICU_HALF_OPERATOR(-, __hsub)
MINICU_HALF_OPERATOR(*, __hmul)
MINICU_HALF_OPERATOR(/, __hdiv)
#undef MINICU_HALF_OPERATOR

inline __half operator-(__half a) {
    return -(float)a;
}
inline __half __hneg(__half a) {
    return -a;
}
inline __half __habs(__half a) {
    return fabsf(a);
}
inline __half __hmin(__half a, __half b) {
    return fminf(a, b);
}
inline __half __hmax(__half a, __half b) {
    return fmaxf(a, b);
}
inline bool __heq(__half a, __half b) {
    return a == b;
}
inline bool __hlt(__half a, __half b) {
    return a < b;
}
inline bool __hle(__half a, __half b) {
    return a <= b;
}
inline bool __hgt(__half a, __half b) {
    return a > b;
}
inline bool __hge(__half a, __half b) {
    return a >= b;
}
inline bool __hisnan(__half a) {
    return a != a;
}

inline __half __float2half(float value) {
    return value;
}
inline __half __float2half_rn(float value) {
    return value;
}
inline __half __double2half(double value) {
    return value;
}
inline __half __int2half_rn(int value) {
    return value;
}
inline float __half2float(__half value) {
    return value;
}
inline unsigned short __half_as_ushort(__half value) {
    return value.__x;
}
inline __half __ushort_as_half(unsigned short bits) {
    __half value;
    value.__x = bits;
    return value;
}
inline short __half_as_short(__half value) {
    return (short)value.__x;
}
inline __half __short_as_half(short bits) {
    return __ushort_as_half((unsigned short)bits);
}

inline __half2 make_half2(__half low, __half high) {
    return {low, high};
}
inline __half2 __halves2half2(__half low, __half high) {
    return {low, high};
}
inline __half2 __half2half2(__half value) {
    return {value, value};
}
inline __half2 __float2half2_rn(float value) {
    return {value, value};
}
inline __half2 __floats2half2_rn(float low, float high) {
    return {low, high};
}
inline __half2 __float22half2_rn(float2 value) {
    return {value.x, value.y};
}
inline float2 __half22float2(__half2 value) {
    return {value.x, value.y};
}
inline __half __low2half(__half2 value) {
    return value.x;
}
inline __half __high2half(__half2 value) {
    return value.y;
}
inline float __low2float(__half2 value) {
    return value.x;
}
inline float __high2float(__half2 value) {
    return value.y;
}

#endif
