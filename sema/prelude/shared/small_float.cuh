// A floating-point type of 16 bits and its pair, with all that CUDA gives them in both host and device code. The prelude
// and the toolkit's headers include this one text, once for each format, so that the two sides cannot disagree.
//
// A float holds each such number exactly, and has over twice its digits. So a sum, a product or a quotient that is
// computed in floats and then narrowed is rounded as if only once.
//
// Whoever includes it defines these, and then includes small_float_end.cuh:
//
//     MINICU_BOTH                    what stands before a function
//     MINICU_SMALL, MINICU_PAIR      the types: __half and __half2
//     MINICU_RAW, MINICU_RAW_PAIR    their plain bits: __half_raw and __half2_raw
//     MINICU_NAME(a, b)              a function's name, with the format's between: a##half##b
//     MINICU_NAME2(a, b, c)          likewise, with it twice
//     MINICU_INFINITY                the bits of that
//     MINICU_WIDEN(bits)             the float that they stand for
//     MINICU_NARROW(value, mode)     the bits of a float or an integer, rounded by `rn`, `rz`, `ru` or `rd`
//     MINICU_NARROW_DOUBLE(value)    those of a double, rounded to nearest

// A format that has its own instructions defines these three as well.
#ifndef MINICU_COMPUTE
#define MINICU_COMPUTE(name, symbol, a, b) MINICU_SMALL((float)(a)symbol(float)(b))
#define MINICU_COMPUTE_PAIR(name, symbol, a, b) MINICU_PAIR((a).x symbol(b).x, (a).y symbol(b).y)
#define MINICU_UNFUSED MINICU_COMPUTE
#endif

#define MINICU_FROM(Type) MINICU_BOTH MINICU_SMALL(Type value) : __x(MINICU_NARROW(value, rn)) {}

#define MINICU_ARITHMETIC(Type, symbol, assignment, value)                                                             \
    MINICU_BOTH Type operator symbol(const Type &other) const { return value; }                                        \
    MINICU_BOTH Type &operator assignment(const Type &other) { return *this = *this symbol other; }

#define MINICU_STEP(Type, symbol, assignment, one)                                                                     \
    MINICU_BOTH Type &operator symbol() { return *this assignment one; }                                               \
    MINICU_BOTH Type operator symbol(int) {                                                                            \
        Type old = *this;                                                                                              \
        *this assignment one;                                                                                          \
        return old;                                                                                                    \
    }

#define MINICU_COMPARISON(symbol)                                                                                      \
    MINICU_BOTH bool operator symbol(const MINICU_SMALL &other) const { return (float)*this symbol(float) other; }

struct MINICU_SMALL {
    unsigned short __x;
    typedef MINICU_SMALL __small_float;

    MINICU_SMALL() = default;
    MINICU_BOTH MINICU_SMALL(double value) : __x(MINICU_NARROW_DOUBLE(value)) {}
    MINICU_FROM(float)
    MINICU_FROM(int)
    MINICU_FROM(unsigned)
    MINICU_FROM(long)
    MINICU_FROM(unsigned long)
    MINICU_FROM(long long)
    MINICU_FROM(unsigned long long)
#ifdef MINICU_ON_HOST
    MINICU_FROM(long double)
#endif
    template <class Other, class = typename Other::__small_float>
    MINICU_BOTH explicit MINICU_SMALL(const Other &value) : __x(MINICU_NARROW((float)value, rn)) {}

    MINICU_BOTH operator float() const { return MINICU_WIDEN(__x); }
    template <class Integer, class = typename __minicu_if_integer<Integer>::type> MINICU_BOTH operator Integer() const {
        return __minicu_saturate<Integer>(MINICU_WIDEN(__x));
    }

    MINICU_BOTH MINICU_SMALL(const MINICU_RAW &raw) : __x(raw.x) {}
    MINICU_BOTH operator MINICU_RAW() const volatile { return {__x}; }
    // A template, so that it does not count as the copy assignment, which stays trivial.
    template <int = 0> MINICU_BOTH void operator=(const MINICU_SMALL &other) volatile { __x = other.__x; }

    MINICU_BOTH static MINICU_SMALL __from_bits(unsigned short bits) { return MINICU_RAW{bits}; }

    MINICU_ARITHMETIC(MINICU_SMALL, +, +=, MINICU_COMPUTE(add, +, *this, other))
    MINICU_ARITHMETIC(MINICU_SMALL, -, -=, MINICU_COMPUTE(sub, -, *this, other))
    MINICU_ARITHMETIC(MINICU_SMALL, *, *=, MINICU_COMPUTE(mul, *, *this, other))
    MINICU_ARITHMETIC(MINICU_SMALL, /, /=, (float)*this / (float)other)
    MINICU_STEP(MINICU_SMALL, ++, +=, MINICU_SMALL(1))
    MINICU_STEP(MINICU_SMALL, --, -=, MINICU_SMALL(1))
    MINICU_COMPARISON(==)
    MINICU_COMPARISON(!=)
    MINICU_COMPARISON(<)
    MINICU_COMPARISON(<=)
    MINICU_COMPARISON(>)
    MINICU_COMPARISON(>=)
    MINICU_BOTH MINICU_SMALL operator+() const { return *this; }
    MINICU_BOTH MINICU_SMALL operator-() const { return __from_bits((unsigned short)(__x ^ 0x8000)); }
};

// Each comparison of pairs, even `!=`, is true only if it is true of both their numbers.
#define MINICU_PAIR_COMPARISON(symbol)                                                                                 \
    MINICU_BOTH bool operator symbol(const MINICU_PAIR &other) const { return x symbol other.x && y symbol other.y; }

struct __align__(4) MINICU_PAIR {
    MINICU_SMALL x, y;

    MINICU_PAIR() = default;
    MINICU_BOTH MINICU_PAIR(const MINICU_SMALL &low, const MINICU_SMALL &high) : x(low), y(high) {}
    MINICU_BOTH MINICU_PAIR(const MINICU_RAW_PAIR &raw) : x(MINICU_RAW{raw.x}), y(MINICU_RAW{raw.y}) {}
    MINICU_BOTH operator MINICU_RAW_PAIR() const { return {x.__x, y.__x}; }

    MINICU_BOTH unsigned __bits() const { return (unsigned)y.__x << 16 | x.__x; }
    MINICU_BOTH static MINICU_PAIR __from_bits(unsigned bits) {
        return MINICU_RAW_PAIR{(unsigned short)bits, (unsigned short)(bits >> 16)};
    }

    MINICU_ARITHMETIC(MINICU_PAIR, +, +=, MINICU_COMPUTE_PAIR(add, +, *this, other))
    MINICU_ARITHMETIC(MINICU_PAIR, -, -=, MINICU_COMPUTE_PAIR(sub, -, *this, other))
    MINICU_ARITHMETIC(MINICU_PAIR, *, *=, MINICU_COMPUTE_PAIR(mul, *, *this, other))
    MINICU_ARITHMETIC(MINICU_PAIR, /, /=, MINICU_PAIR(x / other.x, y / other.y))
    MINICU_STEP(MINICU_PAIR, ++, +=, MINICU_PAIR(1, 1))
    MINICU_STEP(MINICU_PAIR, --, -=, MINICU_PAIR(1, 1))
    MINICU_PAIR_COMPARISON(==)
    MINICU_PAIR_COMPARISON(!=)
    MINICU_PAIR_COMPARISON(<)
    MINICU_PAIR_COMPARISON(<=)
    MINICU_PAIR_COMPARISON(>)
    MINICU_PAIR_COMPARISON(>=)
    MINICU_BOTH MINICU_PAIR operator+() const { return *this; }
    MINICU_BOTH MINICU_PAIR operator-() const { return __from_bits(__bits() ^ 0x80008000); }
};

// Conversions: __half_as_ushort, __half2float, __float2half_rn, __int2half_rz, __half2int_rz and their kin.

MINICU_BOTH unsigned short MINICU_NAME(__, _as_ushort)(MINICU_SMALL a) { return a.__x; }
MINICU_BOTH short MINICU_NAME(__, _as_short)(MINICU_SMALL a) { return (short)a.__x; }
MINICU_BOTH MINICU_SMALL MINICU_NAME(__ushort_as_, )(unsigned short bits) { return MINICU_RAW{bits}; }
MINICU_BOTH MINICU_SMALL MINICU_NAME(__short_as_, )(short bits) { return MINICU_RAW{(unsigned short)bits}; }
MINICU_BOTH float MINICU_NAME(__, 2float)(MINICU_SMALL a) { return a; }
MINICU_BOTH MINICU_SMALL MINICU_NAME(__float2, )(float value) { return value; }
MINICU_BOTH MINICU_SMALL MINICU_NAME(__double2, )(double value) { return value; }

#define MINICU_ROUNDED(prefix, Type, mode)                                                                             \
    MINICU_BOTH MINICU_SMALL MINICU_NAME(prefix, _##mode)(Type value) {                                                \
        return MINICU_SMALL::__from_bits(MINICU_NARROW(value, mode));                                                  \
    }
#define MINICU_EACH_ROUNDING(prefix, Type)                                                                             \
    MINICU_ROUNDED(prefix, Type, rn)                                                                                   \
    MINICU_ROUNDED(prefix, Type, rz)                                                                                   \
    MINICU_ROUNDED(prefix, Type, ru)                                                                                   \
    MINICU_ROUNDED(prefix, Type, rd)

MINICU_EACH_ROUNDING(__float2, float)
MINICU_EACH_ROUNDING(__short2, short)
MINICU_EACH_ROUNDING(__ushort2, unsigned short)
MINICU_EACH_ROUNDING(__int2, int)
MINICU_EACH_ROUNDING(__uint2, unsigned)
MINICU_EACH_ROUNDING(__ll2, long long)
MINICU_EACH_ROUNDING(__ull2, unsigned long long)

#define MINICU_TRUNCATED(suffix, Type)                                                                                 \
    MINICU_BOTH Type MINICU_NAME(__, suffix)(MINICU_SMALL a) { return __minicu_saturate<Type>(a); }

MINICU_TRUNCATED(2char_rz, signed char)
MINICU_TRUNCATED(2uchar_rz, unsigned char)
MINICU_TRUNCATED(2short_rz, short)
MINICU_TRUNCATED(2ushort_rz, unsigned short)
MINICU_TRUNCATED(2int_rz, int)
MINICU_TRUNCATED(2uint_rz, unsigned)
MINICU_TRUNCATED(2ll_rz, long long)
MINICU_TRUNCATED(2ull_rz, unsigned long long)

// Making pairs and taking them apart: make_half2, __floats2half2_rn, __half22float2, __low2half and their kin.

MINICU_BOTH MINICU_PAIR MINICU_NAME(make_, 2)(MINICU_SMALL low, MINICU_SMALL high) { return MINICU_PAIR(low, high); }
MINICU_BOTH MINICU_PAIR MINICU_NAME(__halves2, 2)(MINICU_SMALL low, MINICU_SMALL high) { return MINICU_PAIR(low, high); }
MINICU_BOTH MINICU_PAIR MINICU_NAME2(__, 2, 2)(MINICU_SMALL a) { return MINICU_PAIR(a, a); }
MINICU_BOTH MINICU_PAIR MINICU_NAME(__float2, 2_rn)(float value) { return MINICU_PAIR(value, value); }
MINICU_BOTH MINICU_PAIR MINICU_NAME(__floats2, 2_rn)(float low, float high) { return MINICU_PAIR(low, high); }
MINICU_BOTH MINICU_PAIR MINICU_NAME(__float22, 2_rn)(float2 values) { return MINICU_PAIR(values.x, values.y); }
MINICU_BOTH float2 MINICU_NAME(__, 22float2)(MINICU_PAIR a) { return make_float2(a.x, a.y); }
MINICU_BOTH MINICU_SMALL MINICU_NAME(__low2, )(MINICU_PAIR a) { return a.x; }
MINICU_BOTH MINICU_SMALL MINICU_NAME(__high2, )(MINICU_PAIR a) { return a.y; }
MINICU_BOTH float __low2float(MINICU_PAIR a) { return a.x; }
MINICU_BOTH float __high2float(MINICU_PAIR a) { return a.y; }
MINICU_BOTH MINICU_PAIR MINICU_NAME(__low2, 2)(MINICU_PAIR a) { return MINICU_PAIR(a.x, a.x); }
MINICU_BOTH MINICU_PAIR MINICU_NAME(__high2, 2)(MINICU_PAIR a) { return MINICU_PAIR(a.y, a.y); }
MINICU_BOTH MINICU_PAIR MINICU_NAME(__lows2, 2)(MINICU_PAIR a, MINICU_PAIR b) { return MINICU_PAIR(a.x, b.x); }
MINICU_BOTH MINICU_PAIR MINICU_NAME(__highs2, 2)(MINICU_PAIR a, MINICU_PAIR b) { return MINICU_PAIR(a.y, b.y); }
MINICU_BOTH MINICU_PAIR __lowhigh2highlow(MINICU_PAIR a) { return MINICU_PAIR(a.y, a.x); }

// Arithmetic. The `_rn` forms are never fused, and the `_sat` forms are clamped to [0, 1].

#define MINICU_PAIRWISE(pair, single)                                                                                  \
    MINICU_BOTH MINICU_PAIR pair(MINICU_PAIR a, MINICU_PAIR b) {                                                       \
        return MINICU_PAIR(single(a.x, b.x), single(a.y, b.y));                                                        \
    }

#define MINICU_OPERATION(name, symbol)                                                                                 \
    MINICU_BOTH MINICU_SMALL __h##name(MINICU_SMALL a, MINICU_SMALL b) { return a symbol b; }                          \
    MINICU_BOTH MINICU_PAIR __h##name##2(MINICU_PAIR a, MINICU_PAIR b) { return a symbol b; }                          \
    MINICU_BOTH MINICU_SMALL __h##name##_rn(MINICU_SMALL a, MINICU_SMALL b) {                                          \
        return MINICU_UNFUSED(name, symbol, a, b);                                                                     \
    }                                                                                                                  \
    MINICU_BOTH MINICU_SMALL __h##name##_sat(MINICU_SMALL a, MINICU_SMALL b) { return __minicu_clamp(a symbol b); }    \
    MINICU_PAIRWISE(__h##name##2_rn, __h##name##_rn)                                                                   \
    MINICU_PAIRWISE(__h##name##2_sat, __h##name##_sat)

MINICU_OPERATION(add, +)
MINICU_OPERATION(sub, -)
MINICU_OPERATION(mul, *)

MINICU_BOTH MINICU_SMALL __hdiv(MINICU_SMALL a, MINICU_SMALL b) { return a / b; }
MINICU_PAIRWISE(__h2div, __hdiv)
MINICU_BOTH MINICU_SMALL __hneg(MINICU_SMALL a) { return -a; }
MINICU_BOTH MINICU_PAIR __hneg2(MINICU_PAIR a) { return -a; }
MINICU_BOTH MINICU_SMALL __habs(MINICU_SMALL a) { return MINICU_RAW{(unsigned short)(a.__x & 0x7fff)}; }
MINICU_BOTH MINICU_PAIR __habs2(MINICU_PAIR a) { return MINICU_PAIR::__from_bits(a.__bits() & 0x7fff7fff); }

MINICU_BOTH bool __hisnan(MINICU_SMALL a) { return (a.__x & 0x7fff) > MINICU_INFINITY; }
MINICU_BOTH MINICU_PAIR __hisnan2(MINICU_PAIR a) { return MINICU_PAIR(__hisnan(a.x), __hisnan(a.y)); }
MINICU_BOTH int __hisinf(MINICU_SMALL a) { return (a.__x == MINICU_INFINITY) - (a.__x == (MINICU_INFINITY | 0x8000)); }

// A NaN loses to any number, but for the `_nan` forms. Equal numbers differ at most in a zero's sign, and -0 < +0.
#define MINICU_EXTREMUM(name, of_floats, of_signs)                                                                     \
    MINICU_BOTH MINICU_SMALL __h##name(MINICU_SMALL a, MINICU_SMALL b) {                                               \
        if (a == b)                                                                                                    \
            return MINICU_RAW{(unsigned short)(a.__x of_signs b.__x)};                                                 \
        return of_floats(a, b);                                                                                        \
    }                                                                                                                  \
    MINICU_BOTH MINICU_SMALL __h##name##_nan(MINICU_SMALL a, MINICU_SMALL b) {                                         \
        return __hisnan(a) || __hisnan(b) ? MINICU_SMALL::__from_bits(0x7fff) : __h##name(a, b);                       \
    }                                                                                                                  \
    MINICU_PAIRWISE(__h##name##2, __h##name)                                                                           \
    MINICU_PAIRWISE(__h##name##2_nan, __h##name##_nan)

MINICU_EXTREMUM(min, fminf, |)
MINICU_EXTREMUM(max, fmaxf, &)

// Comparisons. Those that end in `u` are true of a NaN, and the rest false. For pairs, __heq2 gives 1 or 0 for each
// number, __heq2_mask 16 bits for each, and __hbeq2 whether it holds of both.
#define MINICU_PREDICATE(name, holds)                                                                                  \
    MINICU_BOTH bool __h##name(MINICU_SMALL a, MINICU_SMALL b) { return holds; }                                       \
    MINICU_BOTH bool __hb##name##2(MINICU_PAIR a, MINICU_PAIR b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }\
    MINICU_BOTH unsigned __h##name##2_mask(MINICU_PAIR a, MINICU_PAIR b) {                                             \
        return (__h##name(a.x, b.x) ? 0xffffu : 0) | (__h##name(a.y, b.y) ? 0xffff0000u : 0);                          \
    }                                                                                                                  \
    MINICU_PAIRWISE(__h##name##2, __h##name)

MINICU_PREDICATE(eq, a == b)
MINICU_PREDICATE(ne, a < b || a > b)
MINICU_PREDICATE(lt, a < b)
MINICU_PREDICATE(le, a <= b)
MINICU_PREDICATE(gt, a > b)
MINICU_PREDICATE(ge, a >= b)
MINICU_PREDICATE(equ, !(a < b || a > b))
MINICU_PREDICATE(neu, a != b)
MINICU_PREDICATE(ltu, !(a >= b))
MINICU_PREDICATE(leu, !(a > b))
MINICU_PREDICATE(gtu, !(a <= b))
MINICU_PREDICATE(geu, !(a < b))

#undef MINICU_FROM
#undef MINICU_ARITHMETIC
#undef MINICU_STEP
#undef MINICU_COMPARISON
#undef MINICU_PAIR_COMPARISON
#undef MINICU_ROUNDED
#undef MINICU_EACH_ROUNDING
#undef MINICU_TRUNCATED
#undef MINICU_PAIRWISE
#undef MINICU_OPERATION
#undef MINICU_EXTREMUM
#undef MINICU_PREDICATE
