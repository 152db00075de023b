// What kernels use of the C and C++ libraries, other than math. A name that `std` lacks here is the global one.

__device__ void *memcpy(void *to, const void *from, size_t size) {
    __builtin_memcpy(to, from, size);
    return to;
}

__device__ void *memset(void *to, int byte, size_t size) {
    __builtin_memset(to, byte, size);
    return to;
}

__device__ clock_t clock() { return clock64(); }

// A hint, which a compiler is free to ignore.
__device__ void __builtin_assume(bool) {}

namespace std {

typedef decltype(nullptr) nullptr_t;

template <class T> __device__ constexpr const T &min(const T &a, const T &b) { return b < a ? b : a; }
template <class T> __device__ constexpr const T &max(const T &a, const T &b) { return a < b ? b : a; }

template <class T> __device__ constexpr const T &clamp(const T &value, const T &low, const T &high) {
    return value < low ? low : high < value ? high : value;
}

template <class T> __device__ void swap(T &a, T &b) {
    T old_a = a;
    a = b;
    b = old_a;
}

} // namespace std

// There are no class templates: sema takes `std::numeric_limits<float>` for `__limits_float`, and so on.
#define LIMITS(name, T, bits, decimals, is_whole, least, smallest, greatest, step, tiniest, infinite, not_a_number)    \
    struct __limits_##name {                                                                                           \
        static constexpr bool is_specialized = true;                                                                   \
        static constexpr bool is_signed = least < 0;                                                                   \
        static constexpr bool is_integer = is_whole;                                                                   \
        static constexpr bool is_exact = is_whole;                                                                     \
        static constexpr bool has_infinity = !is_whole;                                                                \
        static constexpr bool has_quiet_NaN = !is_whole;                                                               \
        static constexpr int radix = 2;                                                                                \
        static constexpr int digits = bits;                                                                            \
        static constexpr int digits10 = decimals;                                                                      \
        __device__ static constexpr T lowest() { return least; }                                                       \
        __device__ static constexpr T min() { return smallest; }                                                       \
        __device__ static constexpr T max() { return greatest; }                                                       \
        __device__ static constexpr T epsilon() { return step; }                                                       \
        __device__ static constexpr T denorm_min() { return tiniest; }                                                 \
        __device__ static constexpr T infinity() { return infinite; }                                                  \
        __device__ static constexpr T quiet_NaN() { return not_a_number; }                                             \
    };

#define INTEGER_LIMITS(name, T, bits, decimals, least, greatest)                                                       \
    LIMITS(name, T, bits, decimals, true, least, least, greatest, 0, 0, 0, 0)

INTEGER_LIMITS(bool, bool, 1, 0, 0, 1)
INTEGER_LIMITS(char, char, 7, 2, -0x80, 0x7f)
INTEGER_LIMITS(schar, signed char, 7, 2, -0x80, 0x7f)
INTEGER_LIMITS(uchar, unsigned char, 8, 2, 0, 0xff)
INTEGER_LIMITS(short, short, 15, 4, -0x8000, 0x7fff)
INTEGER_LIMITS(ushort, unsigned short, 16, 4, 0, 0xffff)
INTEGER_LIMITS(int, int, 31, 9, -0x7fffffff - 1, 0x7fffffff)
INTEGER_LIMITS(uint, unsigned int, 32, 9, 0, 0xffffffff)
INTEGER_LIMITS(long, long, 63, 18, -0x7fffffffffffffff - 1, 0x7fffffffffffffff)
INTEGER_LIMITS(ulong, unsigned long, 64, 19, 0, 0xffffffffffffffff)
INTEGER_LIMITS(llong, long long, 63, 18, -0x7fffffffffffffff - 1, 0x7fffffffffffffff)
INTEGER_LIMITS(ullong, unsigned long long, 64, 19, 0, 0xffffffffffffffff)
LIMITS(float, float, 24, 6, false, -0x1.fffffep127f, 0x1p-126f, 0x1.fffffep127f, 0x1p-23f, 0x1p-149f, __builtin_inff(),
       __builtin_nanf(""))
LIMITS(double, double, 53, 15, false, -0x1.fffffffffffffp1023, 0x1p-1022, 0x1.fffffffffffffp1023, 0x1p-52, 0x1p-1074,
       __builtin_inf(), __builtin_nan(""))

#undef LIMITS
#undef INTEGER_LIMITS
