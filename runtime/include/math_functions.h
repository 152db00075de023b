/* The math that CUDA adds to host code: min, max, and the functions that C lacks.
 *
 * Each is a template only so that a program's own function of the same name and parameters takes its place. The
 * parameter is no type, so that `max<int>(a, b)` still means std::max. */
#ifndef MINICU_MATH_FUNCTIONS_H
#define MINICU_MATH_FUNCTIONS_H

#include <math.h>

#if defined __cplusplus && defined __CUDACC__

#define MINICU_FUNCTION template <int = 0> inline

#define MINICU_INTEGER_MIN_MAX(Result, A, B)                                                                           \
    MINICU_FUNCTION Result min(A a, B b) {                                                                             \
        return (Result)a < (Result)b ? (Result)a : (Result)b;                                                          \
    }                                                                                                                  \
    MINICU_FUNCTION Result max(A a, B b) {                                                                             \
        return (Result)a > (Result)b ? (Result)a : (Result)b;                                                          \
    }
#define MINICU_INTEGER_FAMILY(T)                                                                                       \
    MINICU_INTEGER_MIN_MAX(T, T, T)                                                                                    \
    MINICU_INTEGER_MIN_MAX(unsigned T, unsigned T, unsigned T)                                                         \
    MINICU_INTEGER_MIN_MAX(unsigned T, T, unsigned T)                                                                  \
    MINICU_INTEGER_MIN_MAX(unsigned T, unsigned T, T)
#define MINICU_FLOAT_MIN_MAX(Result, A, B)                                                                             \
    MINICU_FUNCTION Result min(A a, B b) {                                                                             \
        return fmin((Result)a, (Result)b);                                                                             \
    }                                                                                                                  \
    MINICU_FUNCTION Result max(A a, B b) {                                                                             \
        return fmax((Result)a, (Result)b);                                                                             \
    }

MINICU_INTEGER_FAMILY(int)
MINICU_INTEGER_FAMILY(long)
MINICU_INTEGER_FAMILY(long long)
MINICU_FLOAT_MIN_MAX(float, float, float)
MINICU_FLOAT_MIN_MAX(double, double, double)
MINICU_FLOAT_MIN_MAX(double, float, double)
MINICU_FLOAT_MIN_MAX(double, double, float)

MINICU_FUNCTION unsigned umin(unsigned a, unsigned b) {
    return min(a, b);
}
MINICU_FUNCTION unsigned umax(unsigned a, unsigned b) {
    return max(a, b);
}
MINICU_FUNCTION long long llmin(long long a, long long b) {
    return min(a, b);
}
MINICU_FUNCTION long long llmax(long long a, long long b) {
    return max(a, b);
}
MINICU_FUNCTION unsigned long long ullmin(unsigned long long a, unsigned long long b) {
    return min(a, b);
}
MINICU_FUNCTION unsigned long long ullmax(unsigned long long a, unsigned long long b) {
    return max(a, b);
}

#define MINICU_REAL_FUNCTION(name, value)                                                                              \
    MINICU_FUNCTION double name(double x) {                                                                            \
        return value;                                                                                                  \
    }                                                                                                                  \
    MINICU_FUNCTION float name(float x) {                                                                              \
        return (float)name((double)x);                                                                                 \
    }                                                                                                                  \
    MINICU_FUNCTION float name##f(float x) {                                                                           \
        return (float)name((double)x);                                                                                 \
    }

MINICU_REAL_FUNCTION(rsqrt, 1 / sqrt(x))
MINICU_REAL_FUNCTION(rcbrt, 1 / cbrt(x))
MINICU_REAL_FUNCTION(normcdf, erfc(-x *M_SQRT1_2) / 2)
MINICU_REAL_FUNCTION(sinpi, x == floor(x) ? x * 0 : sin(M_PI * remainder(x, 2.0)))
MINICU_REAL_FUNCTION(cospi, sinpi(0.5 - fabs(remainder(x, 2.0))))

#undef MINICU_REAL_FUNCTION
#undef MINICU_FLOAT_MIN_MAX
#undef MINICU_INTEGER_FAMILY
#undef MINICU_INTEGER_MIN_MAX
#undef MINICU_FUNCTION

#endif
#endif
