// What CUDA gives a floating-point type of 16 bits in device code alone. It follows small_float.cuh, and has the same
// parameters. Whoever includes it defines __hfma, __hfma2 and atomicAdd.

// __half2int_rn and its kin.
#define TO_INTEGER(suffix, Type, rounding)                                                                             \
    __device__ Type MINICU_NAME(__, suffix)(MINICU_SMALL a) { return __minicu_saturate<Type>(rounding(a)); }

#define TO_INTEGERS(mode, rounding)                                                                                    \
    TO_INTEGER(2short_##mode, short, rounding)                                                                         \
    TO_INTEGER(2ushort_##mode, unsigned short, rounding)                                                               \
    __device__ int MINICU_NAME(__, 2int_##mode)(MINICU_SMALL a) { return __float2int_##mode(a); }                      \
    __device__ unsigned MINICU_NAME(__, 2uint_##mode)(MINICU_SMALL a) { return __float2uint_##mode(a); }               \
    __device__ long long MINICU_NAME(__, 2ll_##mode)(MINICU_SMALL a) { return __float2ll_##mode(a); }                  \
    __device__ unsigned long long MINICU_NAME(__, 2ull_##mode)(MINICU_SMALL a) { return __float2ull_##mode(a); }

TO_INTEGERS(rn, rintf)
TO_INTEGERS(ru, ceilf)
TO_INTEGERS(rd, floorf)

// For the shuffles.
__device__ unsigned MINICU_NAME(__, 2_bits)(MINICU_PAIR a) { return a.__bits(); }
__device__ MINICU_PAIR MINICU_NAME(__, 2_from_bits)(unsigned bits) { return MINICU_PAIR::__from_bits(bits); }

#define FUSED(suffix, value)                                                                                           \
    __device__ MINICU_SMALL __hfma##suffix(MINICU_SMALL a, MINICU_SMALL b, MINICU_SMALL c) { return value; }           \
    __device__ MINICU_PAIR __hfma2##suffix(MINICU_PAIR a, MINICU_PAIR b, MINICU_PAIR c) {                              \
        return MINICU_PAIR(__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y));                              \
    }

FUSED(_sat, __minicu_clamp(__hfma(a, b, c)))
FUSED(_relu, __hmax_nan(__hfma(a, b, c), MINICU_SMALL(0)))

// a * b + c, where each pair is a complex number.
__device__ MINICU_PAIR __hcmadd(MINICU_PAIR a, MINICU_PAIR b, MINICU_PAIR c) {
    return MINICU_PAIR(__hfma(-a.y, b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y)));
}

#define MATH(name, of_float)                                                                                           \
    __device__ MINICU_SMALL h##name(MINICU_SMALL a) { return of_float(a); }                                            \
    __device__ MINICU_PAIR h2##name(MINICU_PAIR a) { return MINICU_PAIR(of_float(a.x), of_float(a.y)); }

MATH(ceil, ceilf)
MATH(cos, cosf)
MATH(exp, expf)
MATH(exp10, exp10f)
MATH(exp2, exp2f)
MATH(floor, floorf)
MATH(log, logf)
MATH(log10, log10f)
MATH(log2, log2f)
MATH(rcp, __frcp_rn)
MATH(rint, rintf)
MATH(rsqrt, rsqrtf)
MATH(sin, sinf)
MATH(sqrt, sqrtf)
MATH(tanh, tanhf)
MATH(tanh_approx, tanhf)
MATH(trunc, truncf)

#undef TO_INTEGER
#undef TO_INTEGERS
#undef FUSED
#undef MATH
