// Half precision: __half, and __half2, which is a pair of them that one instruction works on.
//
// Sums and products are the hardware's. The rest goes through float, which holds every half exactly.

#define ARITHMETIC(T, symbol, assignment, value)                                                                       \
    __device__ T operator symbol(const T &other) const { return value; }                                               \
    __device__ T &operator assignment(const T &other) { return *this = *this symbol other; }

#define COMPARISON(symbol)                                                                                             \
    __device__ bool operator symbol(const __half &other) const { return (float)*this symbol(float) other; }

// Every integer that a half can hold is exact as a float, so it is rounded only once.
#define FROM(T) __device__ __half(T value) : __x(__builtin_float_to_half_rn(value)) {}

struct __half {
    unsigned short __x;

    __half() = default;
    __device__ __half(double value) : __x(__builtin_double_to_half(value)) {}
    FROM(float)
    FROM(int)
    FROM(unsigned)
    FROM(long)
    FROM(unsigned long)
    FROM(long long)
    FROM(unsigned long long)
    __device__ operator float() const { return __builtin_half_to_float(__x); }

    __device__ static __half __from_bits(unsigned short bits) {
        __half value;
        value.__x = bits;
        return value;
    }

    ARITHMETIC(__half, +, +=, __from_bits(__builtin_half_add(__x, other.__x)))
    ARITHMETIC(__half, -, -=, __from_bits(__builtin_half_sub(__x, other.__x)))
    ARITHMETIC(__half, *, *=, __from_bits(__builtin_half_mul(__x, other.__x)))
    ARITHMETIC(__half, /, /=, (float)*this / (float)other)
    COMPARISON(==)
    COMPARISON(!=)
    COMPARISON(<)
    COMPARISON(<=)
    COMPARISON(>)
    COMPARISON(>=)
    __device__ __half operator+() const { return *this; }
    __device__ __half operator-() const { return __from_bits(__x ^ 0x8000); }
    __device__ __half &operator++() { return *this += __half(1); }
    __device__ __half &operator--() { return *this -= __half(1); }
    __device__ __half operator++(int) {
        __half old = *this;
        ++*this;
        return old;
    }
    __device__ __half operator--(int) {
        __half old = *this;
        --*this;
        return old;
    }
};

struct __align__(4) __half2 {
    __half x, y;

    __half2() = default;
    __device__ __half2(const __half &low, const __half &high) : x(low), y(high) {}

    __device__ unsigned __bits() const { return (unsigned)y.__x << 16 | x.__x; }
    __device__ static __half2 __from_bits(unsigned bits) {
        return __half2(__half::__from_bits(bits), __half::__from_bits(bits >> 16));
    }

    ARITHMETIC(__half2, +, +=, __from_bits(__builtin_half2_add(__bits(), other.__bits())))
    ARITHMETIC(__half2, -, -=, __from_bits(__builtin_half2_sub(__bits(), other.__bits())))
    ARITHMETIC(__half2, *, *=, __from_bits(__builtin_half2_mul(__bits(), other.__bits())))
    ARITHMETIC(__half2, /, /=, __half2(x / other.x, y / other.y))
    __device__ __half2 operator+() const { return *this; }
    __device__ __half2 operator-() const { return __from_bits(__bits() ^ 0x80008000); }
};

typedef __half half;
typedef __half nv_half;
typedef __half __nv_half;
typedef __half2 half2;
typedef __half2 nv_half2;
typedef __half2 __nv_half2;

// Conversions
__device__ unsigned short __half_as_ushort(__half h) { return h.__x; }
__device__ short __half_as_short(__half h) { return h.__x; }
__device__ __half __ushort_as_half(unsigned short bits) { return __half::__from_bits(bits); }
__device__ __half __short_as_half(short bits) { return __half::__from_bits(bits); }
__device__ unsigned __half2_bits(__half2 h) { return h.__bits(); }
__device__ __half2 __half2_from_bits(unsigned bits) { return __half2::__from_bits(bits); }
__device__ float __half2float(__half h) { return h; }
__device__ __half __float2half(float x) { return x; }
__device__ __half __double2half(double x) { return x; }

#define ROUNDED_INTEGER(name, T, mode)                                                                                 \
    __device__ __half __##name##2half_##mode(T x) { return __float2half_##mode(x); }                                   \
    __device__ T __half2##name##_##mode(__half h) { return __float2##name##_##mode(h); }

#define ROUNDED(mode)                                                                                                  \
    __device__ __half __float2half_##mode(float x) { return __ushort_as_half(__builtin_float_to_half_##mode(x)); }     \
    __device__ __half __short2half_##mode(short x) { return __float2half_##mode(x); }                                  \
    __device__ __half __ushort2half_##mode(unsigned short x) { return __float2half_##mode(x); }                        \
    __device__ short __half2short_##mode(__half h) { return max(min(__float2int_##mode(h), 32767), -32768); }          \
    __device__ unsigned short __half2ushort_##mode(__half h) { return umin(__float2uint_##mode(h), 65535); }           \
    ROUNDED_INTEGER(int, int, mode)                                                                                    \
    ROUNDED_INTEGER(uint, unsigned, mode)                                                                              \
    ROUNDED_INTEGER(ll, long long, mode)                                                                               \
    ROUNDED_INTEGER(ull, unsigned long long, mode)

ROUNDED(rn)
ROUNDED(rz)
ROUNDED(ru)
ROUNDED(rd)

__device__ __half2 make_half2(__half low, __half high) { return __half2(low, high); }
__device__ __half2 __halves2half2(__half low, __half high) { return __half2(low, high); }
__device__ __half2 __half2half2(__half h) { return __half2(h, h); }
__device__ __half2 __float2half2_rn(float x) { return __half2(x, x); }
__device__ __half2 __floats2half2_rn(float low, float high) { return __half2(low, high); }
__device__ __half2 __float22half2_rn(float2 v) { return __half2(v.x, v.y); }
__device__ float2 __half22float2(__half2 h) { return make_float2(h.x, h.y); }
__device__ __half __low2half(__half2 h) { return h.x; }
__device__ __half __high2half(__half2 h) { return h.y; }
__device__ float __low2float(__half2 h) { return h.x; }
__device__ float __high2float(__half2 h) { return h.y; }
__device__ __half2 __low2half2(__half2 h) { return __half2(h.x, h.x); }
__device__ __half2 __high2half2(__half2 h) { return __half2(h.y, h.y); }
__device__ __half2 __lows2half2(__half2 a, __half2 b) { return __half2(a.x, b.x); }
__device__ __half2 __highs2half2(__half2 a, __half2 b) { return __half2(a.y, b.y); }
__device__ __half2 __lowhigh2highlow(__half2 h) { return __half2(h.y, h.x); }

// Arithmetic. The `_rn` forms are never fused: a float's sum or product of halves rounds to the same half.
#define PAIRWISE(pair, single)                                                                                         \
    __device__ __half2 pair(__half2 a, __half2 b) { return __half2(single(a.x, b.x), single(a.y, b.y)); }

#define OPERATION(name, symbol)                                                                                        \
    __device__ __half __h##name(__half a, __half b) { return a symbol b; }                                             \
    __device__ __half2 __h##name##2(__half2 a, __half2 b) { return a symbol b; }                                       \
    __device__ __half __h##name##_rn(__half a, __half b) { return __f##name##_rn(a, b); }                              \
    __device__ __half __h##name##_sat(__half a, __half b) { return __saturatef(a symbol b); }                          \
    PAIRWISE(__h##name##2_rn, __h##name##_rn)                                                                          \
    PAIRWISE(__h##name##2_sat, __h##name##_sat)

OPERATION(add, +)
OPERATION(sub, -)
OPERATION(mul, *)

__device__ __half __hdiv(__half a, __half b) { return a / b; }
__device__ __half __hmin(__half a, __half b) { return fminf(a, b); }
__device__ __half __hmax(__half a, __half b) { return fmaxf(a, b); }
PAIRWISE(__h2div, __hdiv)
PAIRWISE(__hmin2, __hmin)
PAIRWISE(__hmax2, __hmax)

__device__ __half __hneg(__half h) { return -h; }
__device__ __half2 __hneg2(__half2 h) { return -h; }
__device__ __half __habs(__half h) { return __ushort_as_half(h.__x & 0x7fff); }
__device__ __half2 __habs2(__half2 h) { return __half2_from_bits(h.__bits() & 0x7fff7fff); }

__device__ __half __hfma(__half a, __half b, __half c) {
    return __ushort_as_half(__builtin_half_fma(a.__x, b.__x, c.__x));
}
__device__ __half __hfma_sat(__half a, __half b, __half c) { return __saturatef(__hfma(a, b, c)); }
__device__ __half2 __hfma2(__half2 a, __half2 b, __half2 c) {
    return __half2_from_bits(__builtin_half2_fma(a.__bits(), b.__bits(), c.__bits()));
}

__device__ __half atomicAdd(__half *address, __half value) {
    return __ushort_as_half(__builtin_atomic_add_f16(address, value.__x));
}
__device__ __half2 atomicAdd(__half2 *address, __half2 value) {
    return __half2_from_bits(__builtin_atomic_add_f16x2(address, value.__bits()));
}

// Comparisons. Those that end in `u` are true of a NaN, and the rest false.
#define PREDICATE(name, holds)                                                                                         \
    __device__ bool __h##name(__half a, __half b) { return holds; }                                                    \
    __device__ bool __hb##name##2(__half2 a, __half2 b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }         \
    PAIRWISE(__h##name##2, __h##name)

PREDICATE(eq, a == b)
PREDICATE(ne, a < b || a > b)
PREDICATE(lt, a < b)
PREDICATE(le, a <= b)
PREDICATE(gt, a > b)
PREDICATE(ge, a >= b)
PREDICATE(equ, !(a < b || a > b))
PREDICATE(neu, a != b)
PREDICATE(ltu, !(a >= b))
PREDICATE(leu, !(a > b))
PREDICATE(gtu, !(a <= b))
PREDICATE(geu, !(a < b))

__device__ bool __hisnan(__half h) { return (h.__x & 0x7fff) > 0x7c00; }
__device__ int __hisinf(__half h) { return (h.__x == 0x7c00) - (h.__x == 0xfc00); }

// Math
#define MATH(name, of_float)                                                                                           \
    __device__ __half h##name(__half h) { return of_float(h); }                                                        \
    __device__ __half2 h2##name(__half2 h) { return __half2(of_float(h.x), of_float(h.y)); }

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
MATH(trunc, truncf)

#undef ARITHMETIC
#undef COMPARISON
#undef FROM
#undef ROUNDED_INTEGER
#undef ROUNDED
#undef PAIRWISE
#undef OPERATION
#undef PREDICATE
#undef MATH
