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

/* These work in long double, whose extra digits keep a double's result within CUDA's bounds. */

#define MINICU_PI 3.14159265358979323846264338327950288L
#define MINICU_ROOT_TWO 1.41421356237309504880168872420969808L

inline long double __minicu_sinpi(long double x) {
    long double turn = remainderl(x, 2);
    if (fabsl(turn) > 0.5L)
        turn = copysignl(1, turn) - turn;
    return turn == 0 ? copysignl(0, x) : sinl(MINICU_PI * turn);
}

/* exp(x^2) erfc(x). Far out, where the factors would overflow and underflow, it has a short asymptotic series. */
inline long double __minicu_erfcx(long double x) {
    long double square = x * x;
    if (x < -30)
        return INFINITY;
    if (x < 25)
        return expl(square) * (1 + fmal(x, x, -square)) * erfcl(x);
    long double series = 1;
    for (int odd = 17; odd > 0; odd -= 2)
        series = 1 - odd * series / (2 * square);
    return series / (x * sqrtl(MINICU_PI));
}

/* The t >= 0 for which erf(t) = p and erfc(t) = q, where p + q = 1 and the smaller is exact. Newton's method works on
 * erf near zero, and in the tail on log(erfc), which is nearly a parabola. */
inline long double __minicu_invert_erf(long double p, long double q) {
    if (!(q > 0))
        return q == 0 ? INFINITY : NAN;
    long double half_root_pi = sqrtl(MINICU_PI) / 2;
    long double t = p < 0.5L ? p * half_root_pi : sqrtl(-logl(q));
    for (int step = 0; step < 7; step++) {
        if (p < 0.5L) {
            t -= (erfl(t) - p) * half_root_pi * expl(t * t);
        } else {
            long double scaled = __minicu_erfcx(t);
            t += (logl(scaled) - logl(q) - t * t) * half_root_pi * scaled;
        }
    }
    return t;
}

inline long double __minicu_erfcinv(long double q) {
    return copysignl(__minicu_invert_erf(fabsl(1 - q), q > 1 ? 2 - q : q), 1 - q);
}

/* erfc would magnify the rounding of its argument, so the tail is taken apart as exp(-x^2 / 2) erfcx. */
inline long double __minicu_normcdf(long double x) {
    if (!(x < -1 && x > -40))
        return erfcl(-x / MINICU_ROOT_TWO) / 2;
    long double square = x * x;
    return expl(-square / 2) * (1 - fmal(x, x, -square) / 2) * __minicu_erfcx(-x / MINICU_ROOT_TWO) / 2;
}

#define MINICU_REAL_FUNCTION(name, value)                                                                              \
    MINICU_FUNCTION double name(double argument) {                                                                     \
        long double x = argument;                                                                                      \
        return (double)(value);                                                                                        \
    }                                                                                                                  \
    MINICU_FUNCTION float name(float x) {                                                                              \
        return (float)name((double)x);                                                                                 \
    }                                                                                                                  \
    MINICU_FUNCTION float name##f(float x) {                                                                           \
        return (float)name((double)x);                                                                                 \
    }

MINICU_REAL_FUNCTION(rsqrt, 1 / sqrtl(x))
MINICU_REAL_FUNCTION(rcbrt, 1 / cbrtl(x))
MINICU_REAL_FUNCTION(sinpi, __minicu_sinpi(x))
MINICU_REAL_FUNCTION(cospi, __minicu_sinpi(0.5L - fabsl(remainderl(x, 2))))
MINICU_REAL_FUNCTION(erfcx, __minicu_erfcx(x))
MINICU_REAL_FUNCTION(erfinv, copysignl(__minicu_invert_erf(fabsl(x), 1 - fabsl(x)), x))
MINICU_REAL_FUNCTION(erfcinv, __minicu_erfcinv(x))
MINICU_REAL_FUNCTION(normcdf, __minicu_normcdf(x))
MINICU_REAL_FUNCTION(normcdfinv, 0 - MINICU_ROOT_TWO * __minicu_erfcinv(2 * x))

#define MINICU_SINCOSPI(name, T)                                                                                       \
    MINICU_FUNCTION void name(T x, T *sine, T *cosine) {                                                               \
        *sine = sinpi(x);                                                                                              \
        *cosine = cospi(x);                                                                                            \
    }

MINICU_SINCOSPI(sincospi, double)
MINICU_SINCOSPI(sincospi, float)
MINICU_SINCOSPI(sincospif, float)

/* The C library has these for a double, and with an `f`, but C++ gives them no overload for a float. */
#ifdef __GLIBC__
#define MINICU_FLOAT_OVERLOAD(name)                                                                                    \
    MINICU_FUNCTION float name(float x) {                                                                              \
        return name##f(x);                                                                                             \
    }

MINICU_FLOAT_OVERLOAD(exp10)
MINICU_FLOAT_OVERLOAD(j0)
MINICU_FLOAT_OVERLOAD(j1)
MINICU_FLOAT_OVERLOAD(y0)
MINICU_FLOAT_OVERLOAD(y1)
MINICU_FUNCTION float jn(int order, float x) {
    return jnf(order, x);
}
MINICU_FUNCTION float yn(int order, float x) {
    return ynf(order, x);
}
MINICU_FUNCTION void sincos(float x, float *sine, float *cosine) {
    sincosf(x, sine, cosine);
}
#endif

#undef MINICU_FLOAT_OVERLOAD
#undef MINICU_SINCOSPI
#undef MINICU_PI
#undef MINICU_ROOT_TWO
#undef MINICU_REAL_FUNCTION
#undef MINICU_FLOAT_MIN_MAX
#undef MINICU_INTEGER_FAMILY
#undef MINICU_INTEGER_MIN_MAX
#undef MINICU_FUNCTION

#endif
#endif
