// The single-precision functions that kernels spend their time in. They are short, need no table, and hardly branch.
//
// Each polynomial is a minimax fit of the relative error over the range that its comment gives. tests/math holds every
// function to CUDA's bound. Products that must not be fused are written as __fmul_rn, and those that must as fmaf.

// Adding this to a number below 2^22 rounds it to an integer, which the low bits of the sum then hold.
#define ROUNDER 12582912.0f

// 2^(x (high + low)) = 2^n 2^r, where n is the floor of the product, kept from -126 to 126, and r is the rest.
__device__ float __exp2_of_product(float x, float high, float low) {
    float position = __saturatef(fmaf(x, high * (1.0f / 252), 125.5f / 252));
    float rounded = fmaf(position, 252.0f, ROUNDER + 1); // its low bits are n + 127, a float's exponent field
    float r = fmaf(x, low, fmaf(x, high, ROUNDER + 127 - rounded));
    return __builtin_exp2_normal(r) * __uint_as_float(__float_as_uint(rounded) << 23);
}

__device__ float expf(float x) {
    return __builtin_fast_math() ? __expf(x) : __exp2_of_product(x, 1.44269502f, 1.92596303e-8f);
}

__device__ float exp10f(float x) {
    return __builtin_fast_math() ? __exp10f(x) : __exp2_of_product(x, 3.32192802f, 7.05953696e-8f);
}

// A positive number as mantissa 2^exponent, with the mantissa from `least` to twice that.
struct __scaled_float {
    float mantissa, exponent;
};

__device__ __scaled_float __split_exponent(float x, float least) {
    bool is_subnormal = x < 0x1p-126f;
    unsigned bits = __float_as_uint(is_subnormal ? x * 0x1p23f : x);
    int exponent_field = (bits - __float_as_uint(least)) & 0xff800000;
    return {__uint_as_float(bits - exponent_field), fmaf(exponent_field, 0x1p-23f, is_subnormal ? -23.0f : 0.0f)};
}

// (log(1 + f) - f) / f, for f from -1/3 to 1/3.
__device__ float __log_tail(float f) {
    float p = fmaf(-0.128830984f, f, 0.139858559f);
    p = fmaf(p, f, -0.121865489f);
    p = fmaf(p, f, 0.140055016f);
    p = fmaf(p, f, -0.166802883f);
    p = fmaf(p, f, 0.200104371f);
    p = fmaf(p, f, -0.249998033f);
    p = fmaf(p, f, 0.333332151f);
    return fmaf(p, f, -0.5f) * f;
}

// `logarithm` if x is positive and finite; else infinity for infinity, minus infinity for zero, and NaN.
__device__ float __log_special_cases(float x, float logarithm) {
    float special = x == 0 ? -__builtin_inff() : fmaf(x, __builtin_inff(), __builtin_inff());
    return x > 0 && x < __builtin_inff() ? logarithm : special;
}

__device__ float logf(float x) {
    if (__builtin_fast_math())
        return __logf(x);
    __scaled_float parts = __split_exponent(x, 2.0f / 3);
    float f = parts.mantissa - 1;
    return __log_special_cases(x, fmaf(parts.exponent, 0.693147182f, fmaf(__log_tail(f), f, f)));
}

__device__ float log2f(float x) {
    if (__builtin_fast_math())
        return __log2f(x);
    __scaled_float parts = __split_exponent(x, 2.0f / 3);
    float f = parts.mantissa - 1;
    float tail = fmaf(__log_tail(f), 1.44269502f, 1.92596303e-8f) * f;
    return __log_special_cases(x, parts.exponent + fmaf(f, 1.44269502f, tail));
}

// The exponent's share is added in two pieces, which makes the powers of ten come out whole.
__device__ float log10f(float x) {
    if (__builtin_fast_math())
        return __log10f(x);
    __scaled_float parts = __split_exponent(x, 2.0f / 3);
    float f = parts.mantissa - 1;
    float tail = fmaf(parts.exponent, -1.43209888e-8f, fmaf(__log_tail(f), 0.434294492f, -1.010305e-8f) * f);
    return __log_special_cases(x, fmaf(parts.exponent, 0.30103001f, fmaf(f, 0.434294492f, tail)));
}

// A number that is held to twice a float's precision, as a sum.
struct __wide_float {
    float high, low;
};

// log2(x) = exponent + K atanh(s) = exponent + K s + K/3 s^3 + ..., with s = (m - 1) / (m + 1) and K = 2 / log(2).
// Each fmaf(a, b, -product) below recovers what the rounding of that product lost.
__device__ __wide_float __wide_log2(float x) {
    const float k = 2.88539004f, k_low = 3.85192607e-8f, k_third = 0.961796701f;
    __scaled_float parts = __split_exponent(x, 0.707106769f);
    float f = parts.mantissa - 1;
    float reciprocal = __builtin_reciprocal_normal(parts.mantissa + 1);
    float s = __fmul_rn(f, reciprocal);
    float s_low = fmaf(-s, f, fmaf(-2.0f, s, f)) * reciprocal;
    float square = __fmul_rn(s, s);
    float cube = __fmul_rn(square, s);
    float cube_low = fmaf(fmaf(s, s, -square), s, fmaf(square, s, -cube));

    float p = fmaf(fmaf(fmaf(0.340245575f, square, 0.411704987f), square, 0.577082872f), square, -2.18505338e-8f);
    float low = fmaf(cube, p, fmaf(cube_low, k_third, fmaf(s_low, fmaf(square, k, k), s * k_low)));
    float first = fmaf(s, k, parts.exponent);
    low += fmaf(s, k, parts.exponent - first);
    float second = fmaf(cube, k_third, first);
    low += fmaf(cube, k_third, first - second);
    float high = second + low;
    return {high, low - (high - second)};
}

__device__ float powf(float x, float y) {
    if (__builtin_fast_math())
        return __powf(x, y);
    if (y == 2 || y == 3) // the usual exponents, and most often constants: then nothing below is left
        return y == 2 ? x * x : x * x * x;

    float base = fabsf(x);
    __wide_float logarithm = __wide_log2(base);
    float product = __fmul_rn(logarithm.high, y);
    float shifted = product + 12582912.0f; // 1.5 2^23, which leaves the nearest integer in the low bits
    float n = shifted - 12582912.0f;
    float power = __builtin_exp2_normal(fmaf(logarithm.low, y, fmaf(logarithm.high, y, -n)));
    if (x > 0 && x < __builtin_inff() && fabsf(product) < 125)
        return power * __uint_as_float((__float_as_uint(shifted) + 127) << 23);

    int half_n = __float2int_rz(n) >> 1; // in two steps, since 2^n itself may be no float
    float result = power * __uint_as_float((unsigned)(half_n + 127) << 23) *
                   __uint_as_float((unsigned)(__float2int_rz(n) - half_n + 127) << 23);
    if (!(fabsf(product) < 160) || base == 0 || base == __builtin_inff())
        result = (base > 1) == (y > 0) ? __builtin_inff() : 0;

    if (y - 2 * floorf(y * 0.5f) == 1 && truncf(y) == y)
        result = copysignf(result, x);
    if (x != x || y != y || (x < 0 && base != __builtin_inff() && truncf(y) != y))
        result = __builtin_nanf("");
    return x == 1 || y == 0 || (base == 1 && fabsf(y) == __builtin_inff()) ? 1 : result;
}

// An angle as quadrant pi/2 + rest, with the rest within about pi/4 of zero.
struct __reduced_angle {
    float rest;
    unsigned quadrant;
};

// Payne and Hanek's reduction, for 2^16 and above. Of x 2/pi, only the last two bits before the point matter, and
// the first 62 after it; so the mantissa is multiplied by only those 96 bits of 2/pi that bear on them.
__device__ __noinline__ __reduced_angle __reduce_huge_angle(float x) {
    const unsigned long long word1 = 0xa2f9836e4e441529, word2 = 0xfc2757d1f534ddc0, word3 = 0xdb6295993c439041,
                             word4 = 0xfe5163abdebbc561;
    unsigned bits = __float_as_uint(x);
    unsigned skipped = (bits >> 23 & 0xff) - 88, word = skipped / 64, shift = skipped % 64;
    unsigned long long a = word == 0 ? 0 : word == 1 ? word1 : word2;
    unsigned long long b = word == 0 ? word1 : word == 1 ? word2 : word3;
    unsigned long long c = word == 0 ? word2 : word == 1 ? word3 : word4;
    unsigned long long high = a << shift | b >> 1 >> (63 - shift);
    unsigned long long low = (b << shift | c >> 1 >> (63 - shift)) >> 32;

    unsigned long long mantissa = (bits & 0x7fffff) | 0x800000;
    unsigned long long turns = mantissa * high + (mantissa * low >> 32);
    if (x < 0)
        turns = -turns;
    float rest = (double)(long long)(turns << 2) * (1.5707963267948966 * 0x1p-64);
    return {rest + (x - x), (unsigned)((turns + (1ull << 61)) >> 62)}; // x - x is NaN for an infinity
}

// Cody and Waite's reduction: pi/2 is taken away in three pieces.
__device__ __reduced_angle __reduce_angle(float x) {
    if (fabsf(x) >= 65536.0f)
        return __reduce_huge_angle(x);
    float rounded = fmaf(x, 0.636619747f, ROUNDER);
    float n = rounded - ROUNDER;
    return {fmaf(n, -5.39030253e-15f, fmaf(n, -7.54978942e-8f, fmaf(n, -1.57079625f, x))), __float_as_uint(rounded)};
}

// For r from -0.8 to 0.8. Adding zero to r^3 keeps the sign of sin(-0).
__device__ float __sin_near_zero(float r) {
    float s = r * r;
    return fmaf(fmaf(fmaf(-0.0001950554f, s, 0.00833209511f), s, -0.166666538f), fmaf(r, s, 0.0f), r);
}

__device__ float __cos_near_zero(float r) {
    float s = r * r;
    return fmaf(fmaf(fmaf(fmaf(2.44120802e-5f, s, -0.00138871302f), s, 0.0416666418f), s, -0.5f), s, 1.0f);
}

__device__ float __sin_in_quadrant(float rest, unsigned quadrant) {
    float sine = __sin_near_zero(rest), cosine = __cos_near_zero(rest);
    float value = quadrant & 1 ? cosine : sine;
    return quadrant & 2 ? -value : value;
}

__device__ float sinf(float x) {
    if (__builtin_fast_math())
        return __sinf(x);
    __reduced_angle angle = __reduce_angle(x);
    return __sin_in_quadrant(angle.rest, angle.quadrant);
}

__device__ float cosf(float x) {
    if (__builtin_fast_math())
        return __cosf(x);
    __reduced_angle angle = __reduce_angle(x);
    return __sin_in_quadrant(angle.rest, angle.quadrant + 1);
}

__device__ void sincosf(float x, float *sine, float *cosine) {
    if (__builtin_fast_math())
        return __sincosf(x, sine, cosine);
    __reduced_angle angle = __reduce_angle(x);
    *sine = __sin_in_quadrant(angle.rest, angle.quadrant);
    *cosine = __sin_in_quadrant(angle.rest, angle.quadrant + 1);
}

__device__ float tanf(float x) {
    if (__builtin_fast_math())
        return __tanf(x);
    __reduced_angle angle = __reduce_angle(x);
    float sine = __sin_near_zero(angle.rest), cosine = __cos_near_zero(angle.rest);
    bool is_odd = angle.quadrant & 1;
    return (is_odd ? -cosine : sine) / (is_odd ? sine : cosine);
}

// A polynomial up to 3/4, and beyond it 1 - 2 / (e^2x + 1).
__device__ float tanhf(float x) {
    float a = fabsf(x), s = x * x;
    float p = fmaf(fmaf(fmaf(0.00174175669f, s, -0.0076658125f), s, 0.0214577932f), s, -0.0538945347f);
    float near = fmaf(fmaf(fmaf(p, s, 0.133327201f), s, -0.333333164f) * s, a, a);
    float far = fmaf(__builtin_reciprocal_normal(__builtin_exp2_normal(a * 2.88539004f) + 1), -2.0f, 1.0f);
    return copysignf(a < 0.75f ? near : far, x);
}

#undef ROUNDER
