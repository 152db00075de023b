// The math functions under their C names, and their C++ overloads.

// `sqrt` takes a float or a double as it is, and an integer as a double. So does each operand of `fmax` and its kin,
// whose result is a float only if all of them are.
#define OVERLOADS_1(Float, Double, name)                                                                               \
    __device__ Float name(float x) { return name##f(x); }                                                              \
    template <class T> __device__ Double name(T x) { return name((double)x); }

#define OVERLOADS_2(name)                                                                                              \
    __device__ float name(float x, float y) { return name##f(x, y); }                                                  \
    template <class T, class U> __device__ double name(T x, U y) { return name((double)x, (double)y); }

#define UNARY_AS(name, value)                                                                                          \
    __device__ double name(double x) { return value; }                                                                 \
    OVERLOADS_1(float, double, name)

#define UNARY(name) UNARY_AS(name, __builtin_##name(x))

#define BINARY(name)                                                                                                   \
    __device__ double name(double x, double y) { return __builtin_##name(x, y); }                                      \
    OVERLOADS_2(name)

#define UNARY_BY_DOUBLE(name)                                                                                          \
    __device__ float name##f(float x) { return __builtin_##name(x); }                                                  \
    UNARY(name)

UNARY(acos)
UNARY(acosh)
UNARY(asinh)
UNARY(atanh)
UNARY(cbrt)
UNARY(ceil)
UNARY(cos)
UNARY(erfc)
UNARY(exp)
UNARY(exp10)
UNARY(exp2)
UNARY(fabs)
UNARY(floor)
UNARY(log)
UNARY(log10)
UNARY(log1p)
UNARY(log2)
UNARY(nearbyint)
UNARY(normcdf)
UNARY(rint)
UNARY(round)
UNARY(rsqrt)
UNARY(sin)
UNARY(sqrt)
UNARY(tanh)
UNARY(trunc)
UNARY_BY_DOUBLE(cospi)
UNARY_BY_DOUBLE(erfcinv)
UNARY_BY_DOUBLE(erfcx)
UNARY_BY_DOUBLE(erfinv)
UNARY_BY_DOUBLE(lgamma)
UNARY_BY_DOUBLE(logb)
UNARY_BY_DOUBLE(normcdfinv)
UNARY_BY_DOUBLE(rcbrt)
UNARY_BY_DOUBLE(sinpi)
UNARY_BY_DOUBLE(tgamma)

// The math library loses the sign of zero in these, and for a huge x reads far outside the tables of the last two.
UNARY_AS(asin, x == 0 ? x : __builtin_asin(x))
UNARY_AS(atan, x == 0 ? x : __builtin_atan(x))
UNARY_AS(erf, x == 0 ? x : __builtin_erf(x))
UNARY_AS(expm1, x == 0 ? x : __builtin_expm1(x))
UNARY_AS(tan, x == 0 ? x : __builtin_tan(x))
UNARY_AS(sinh, __builtin_fabs(x) < 711 ? __builtin_sinh(x) : x * __builtin_inf())
UNARY_AS(cosh, __builtin_fabs(x) < 711 ? __builtin_cosh(x) : x * x * __builtin_inf())

BINARY(atan2)
BINARY(copysign)
BINARY(fmax)
BINARY(fmin)
BINARY(fmod)
BINARY(hypot)
BINARY(nextafter)
BINARY(pow)
BINARY(remainder)

__device__ float fdimf(float x, float y) { return x <= y ? 0 : x - y; }
__device__ double fdim(double x, double y) { return x <= y ? 0 : x - y; }
OVERLOADS_2(fdim)

__device__ float fdividef(float x, float y) { return __builtin_fast_math() ? __fdividef(x, y) : x / y; }

__device__ float fma(float x, float y, float z) { return fmaf(x, y, z); }
__device__ double fma(double x, double y, double z) { return __builtin_fma(x, y, z); }
template <class T, class U, class V> __device__ double fma(T x, U y, V z) { return __builtin_fma(x, y, z); }

#define TO_INTEGER(T, name, rounding)                                                                                  \
    __device__ T name##f(float x) { return __float2ll_rn(rounding##f(x)); }                                            \
    __device__ T name(double x) { return __double2ll_rn(__builtin_##rounding(x)); }                                    \
    OVERLOADS_1(T, T, name)

TO_INTEGER(long, lrint, rint)
TO_INTEGER(long, lround, round)
TO_INTEGER(long long, llrint, rint)
TO_INTEGER(long long, llround, round)

__device__ void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }

__device__ void sincospif(float x, float *sine, float *cosine) {
    *sine = sinpif(x);
    *cosine = cospif(x);
}
__device__ void sincospi(float x, float *sine, float *cosine) { sincospif(x, sine, cosine); }
__device__ void sincospi(double x, double *sine, double *cosine) {
    *sine = __builtin_sinpi(x);
    *cosine = __builtin_cospi(x);
}

// Taking numbers apart, and putting them together. A double holds any float times a power of two that matters.
#define SCALING(name, Exponent)                                                                                        \
    __device__ double name(double x, Exponent n) { return __builtin_ldexp(x, n); }                                     \
    __device__ float name##f(float x, Exponent n) { return x * __power_of_two(max(min((long)n, 512L), -512L)); }       \
    __device__ float name(float x, Exponent n) { return name##f(x, n); }                                               \
    template <class T> __device__ double name(T x, Exponent n) { return name((double)x, n); }

SCALING(ldexp, int)
SCALING(scalbn, int)
SCALING(scalbln, long)

__device__ int ilogbf(float x) { return ilogb((double)x); }
OVERLOADS_1(int, int, ilogb)

__device__ float frexpf(float x, int *exponent) { return frexp((double)x, exponent); }
__device__ float frexp(float x, int *exponent) { return frexpf(x, exponent); }

__device__ float modff(float x, float *whole) {
    *whole = truncf(x);
    return copysignf(x == truncf(x) ? 0 : x - truncf(x), x);
}
__device__ float modf(float x, float *whole) { return modff(x, whole); }
__device__ double modf(double x, double *whole) {
    *whole = __builtin_trunc(x);
    return __builtin_copysign(x == __builtin_trunc(x) ? 0 : x - __builtin_trunc(x), x);
}

__device__ float nanf(const char *) { return __builtin_nanf(""); }
__device__ double nan(const char *) { return __builtin_nan(""); }

// Lengths of vectors
__device__ double rhypot(double x, double y) { return __inverse_length(__squares_of(x, y)); }
__device__ double norm3d(double x, double y, double z) { return __length(__squares_of(x, y, z)); }
__device__ double rnorm3d(double x, double y, double z) { return __inverse_length(__squares_of(x, y, z)); }
__device__ double norm4d(double x, double y, double z, double w) { return __length(__squares_of(x, y, z, w)); }
__device__ double rnorm4d(double x, double y, double z, double w) { return __inverse_length(__squares_of(x, y, z, w)); }
__device__ float rhypotf(float x, float y) { return rhypot(x, y); }
__device__ float norm3df(float x, float y, float z) { return hypotf(hypotf(x, y), z); }
__device__ float rnorm3df(float x, float y, float z) { return rnorm3d(x, y, z); }
__device__ float norm4df(float x, float y, float z, float w) { return hypotf(hypotf(x, y), hypotf(z, w)); }
__device__ float rnorm4df(float x, float y, float z, float w) { return rnorm4d(x, y, z, w); }

// Classification
#define CLASS(name, of_float, of_double)                                                                               \
    __device__ bool name(float x) { return of_float; }                                                                 \
    __device__ bool name(double x) { return of_double; }                                                               \
    template <class T> __device__ bool name(T x) { return name((double)x); }

CLASS(isnan, x != x, x != x)
CLASS(isinf, fabsf(x) == __builtin_inff(), __builtin_fabs(x) == __builtin_inf())
CLASS(isfinite, fabsf(x) < __builtin_inff(), __builtin_fabs(x) < __builtin_inf())
CLASS(isnormal, isfinite(x) && fabsf(x) >= 0x1p-126f, isfinite(x) && __builtin_fabs(x) >= 0x1p-1022)
CLASS(signbit, __float_as_int(x) < 0, __double_as_longlong(x) < 0)

__device__ int __isnanf(float x) { return isnan(x); }
__device__ int __isinff(float x) { return isinf(x); }
__device__ int __finitef(float x) { return isfinite(x); }
__device__ int __signbitf(float x) { return signbit(x); }
__device__ int __isnan(double x) { return isnan(x); }
__device__ int __isinf(double x) { return isinf(x); }
__device__ int __finite(double x) { return isfinite(x); }
__device__ int __signbit(double x) { return signbit(x); }

#undef OVERLOADS_1
#undef OVERLOADS_2
#undef UNARY_AS
#undef UNARY
#undef BINARY
#undef UNARY_BY_DOUBLE
#undef TO_INTEGER
#undef SCALING
#undef CLASS
