// <limits>.

namespace std {

enum float_denorm_style { denorm_indeterminate = -1, denorm_absent, denorm_present };
enum float_round_style {
    round_indeterminate = -1,
    round_toward_zero,
    round_to_nearest,
    round_toward_infinity,
    round_toward_neg_infinity,
};

// As the standard has it, a type with no limits of its own answers with zeros. The others hide what they know better.
template <class T> struct __no_limits {
    static constexpr bool is_specialized = false, is_signed = false, is_integer = false, is_exact = false;
    static constexpr bool is_iec559 = false, is_bounded = false, is_modulo = false;
    static constexpr bool has_infinity = false, has_quiet_NaN = false, has_signaling_NaN = false;
    static constexpr bool has_denorm_loss = false, tinyness_before = false;
    static constexpr float_denorm_style has_denorm = denorm_absent;
    static constexpr float_round_style round_style = round_toward_zero;
    static constexpr int radix = 0, digits = 0, digits10 = 0, max_digits10 = 0;
    static constexpr int min_exponent = 0, min_exponent10 = 0, max_exponent = 0, max_exponent10 = 0;
    __device__ static constexpr T lowest() { return T(); }
    __device__ static constexpr T min() { return T(); }
    __device__ static constexpr T max() { return T(); }
    __device__ static constexpr T epsilon() { return T(); }
    __device__ static constexpr T round_error() { return T(); }
    __device__ static constexpr T denorm_min() { return T(); }
    __device__ static constexpr T infinity() { return T(); }
    __device__ static constexpr T quiet_NaN() { return T(); }
};

template <class T> struct __integer_limits : __no_limits<T> {
    static constexpr bool is_specialized = true, is_integer = true, is_exact = true, is_bounded = true;
    static constexpr bool is_signed = T(-1) < T(0);
    static constexpr bool is_modulo = T(2) != T(1) && !is_signed; // not of bool
    static constexpr int radix = 2;
    static constexpr int digits = T(2) == T(1) ? 1 : 8 * sizeof(T) - is_signed;
    static constexpr int digits10 = digits * 30103 / 100000; // the logarithm of 2 is 0.30103
    __device__ static constexpr T max() { return T(~0ull >> (64 - digits)); }
    __device__ static constexpr T min() { return is_signed ? T(-max() - 1) : T(0); }
    __device__ static constexpr T lowest() { return min(); }
};

#define FLOATING_LIMITS(T, bits, exponent, smallest, greatest, step, tiniest)                                          \
    template <> struct numeric_limits<T> : __no_limits<T> {                                                            \
        static constexpr bool is_specialized = true, is_signed = true, is_iec559 = true, is_bounded = true;            \
        static constexpr bool has_infinity = true, has_quiet_NaN = true, has_signaling_NaN = true;                     \
        static constexpr float_denorm_style has_denorm = denorm_present;                                               \
        static constexpr float_round_style round_style = round_to_nearest;                                             \
        static constexpr int radix = 2, digits = bits;                                                                 \
        static constexpr int digits10 = (bits - 1) * 30103 / 100000, max_digits10 = 2 + bits * 30103 / 100000;         \
        static constexpr int max_exponent = exponent, max_exponent10 = exponent * 30103 / 100000;                      \
        static constexpr int min_exponent = 3 - exponent, min_exponent10 = 1 - max_exponent10;                         \
        __device__ static constexpr T lowest() { return -greatest; }                                                   \
        __device__ static constexpr T min() { return smallest; }                                                       \
        __device__ static constexpr T max() { return greatest; }                                                       \
        __device__ static constexpr T epsilon() { return step; }                                                       \
        __device__ static constexpr T round_error() { return 0.5f; }                                                   \
        __device__ static constexpr T denorm_min() { return tiniest; }                                                 \
        __device__ static constexpr T infinity() { return __builtin_inff(); }                                          \
        __device__ static constexpr T quiet_NaN() { return __builtin_nanf(""); }                                       \
    };

template <class T> struct numeric_limits : __no_limits<T> {};
template <class T> struct numeric_limits<const T> : numeric_limits<T> {};
template <class T> struct numeric_limits<volatile T> : numeric_limits<T> {};
template <class T> struct numeric_limits<const volatile T> : numeric_limits<T> {};

template <> struct numeric_limits<bool> : __integer_limits<bool> {};
template <> struct numeric_limits<char> : __integer_limits<char> {};
template <> struct numeric_limits<signed char> : __integer_limits<signed char> {};
template <> struct numeric_limits<unsigned char> : __integer_limits<unsigned char> {};
template <> struct numeric_limits<short> : __integer_limits<short> {};
template <> struct numeric_limits<unsigned short> : __integer_limits<unsigned short> {};
template <> struct numeric_limits<int> : __integer_limits<int> {};
template <> struct numeric_limits<unsigned> : __integer_limits<unsigned> {};
template <> struct numeric_limits<long> : __integer_limits<long> {};
template <> struct numeric_limits<unsigned long> : __integer_limits<unsigned long> {};
template <> struct numeric_limits<long long> : __integer_limits<long long> {};
template <> struct numeric_limits<unsigned long long> : __integer_limits<unsigned long long> {};

FLOATING_LIMITS(float, 24, 128, 0x1p-126f, 0x1.fffffep127f, 0x1p-23f, 0x1p-149f)
FLOATING_LIMITS(double, 53, 1024, 0x1p-1022, 0x1.fffffffffffffp1023, 0x1p-52, 0x1p-1074)
#undef FLOATING_LIMITS

// The host's long double is not the device's, so no answer would be right.
template <> struct numeric_limits<long double>;

} // namespace std
