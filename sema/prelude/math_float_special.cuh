// More single-precision functions in the manner of math_float.cuh: inverse angles, hyperbolic and error functions.

#define HALF_PI 1.57079637f
#define HALF_PI_LOW -4.37113883e-8f

// For x from 0 to 1.
__device__ float __atan_near_zero(float x) {
    float s = x * x;
    float p = fmaf(0.00292035984f, s, -0.0163665209f);
    p = fmaf(fmaf(p, s, 0.0432094261f), s, -0.0755199343f);
    p = fmaf(fmaf(p, s, 0.106658928f), s, -0.142110243f);
    p = fmaf(fmaf(p, s, 0.199937686f), s, -0.333331525f);
    return fmaf(p * s, x, x);
}

__device__ float atanf(float x) {
    float a = fabsf(x), angle = __atan_near_zero(a > 1 ? __builtin_reciprocal_normal(a) : a);
    return copysignf(a > 1 ? HALF_PI - (angle - HALF_PI_LOW) : angle, x);
}

__device__ float atan2f(float y, float x) {
    float a = fabsf(y), b = fabsf(x);
    bool is_steep = a > b;
    float angle = __atan_near_zero(a == b ? a != 0 : (is_steep ? b : a) / (is_steep ? a : b));
    if (is_steep)
        angle = HALF_PI - angle;
    return copysignf(signbit(x) ? 2 * HALF_PI - angle : angle, y);
}

// For x from -0.6 to 0.6.
__device__ float __asin_near_zero(float x) {
    float s = x * x;
    float p = fmaf(0.0560046174f, s, -0.0011037481f);
    p = fmaf(fmaf(p, s, 0.0366830789f), s, 0.0438219868f);
    p = fmaf(fmaf(p, s, 0.0750482157f), s, 0.166665733f);
    return fmaf(p * s, x, x);
}

// The sine of half the angle whose cosine is a: sqrt((1 - a) / 2).
__device__ float __sin_of_half_angle(float a) {
    float square = fmaf(a, -0.5f, 0.5f), inverse = rsqrtf(square), root = __fmul_rn(square, inverse);
    return square == 0 ? 0 : fmaf(fmaf(-root, root, square), inverse * 0.5f, root);
}

__device__ float asinf(float x) {
    float a = fabsf(x), angle = __asin_near_zero(a > 0.6f ? __sin_of_half_angle(a) : a);
    return copysignf(a > 0.6f ? fmaf(angle, -2.0f, HALF_PI) + HALF_PI_LOW : angle, x);
}

__device__ float acosf(float x) {
    float a = fabsf(x), angle = __asin_near_zero(a > 0.6f ? __sin_of_half_angle(a) : x);
    return a > 0.6f ? (x < 0 ? fmaf(angle, -2.0f, 2 * HALF_PI) : 2 * angle) : HALF_PI - angle;
}

// As logf of 1 + x, whose mantissa less one is taken from x itself, and so with no rounding of the sum.
__device__ float log1pf(float x) {
    int exponent_field = (__float_as_uint(1 + x) - __float_as_uint(2.0f / 3)) & 0xff800000;
    float four_scaled = __uint_as_float(__float_as_uint(4.0f) - exponent_field);
    float f = __uint_as_float(__float_as_uint(x) - exponent_field) + fmaf(four_scaled, 0.25f, -1.0f);
    float logarithm = fmaf(exponent_field, 0.693147182f * 0x1p-23f, fmaf(__log_tail(f), f, f));
    return x == 0 ? x : __log_special_cases(1 + x, logarithm);
}

// The special function unit's estimate, and one step of Newton's method.
__device__ float cbrtf(float x) {
    float a = fabsf(x), root = __builtin_exp2_normal(__log2f(a) * (1.0f / 3));
    root = fmaf(fmaf(a, __builtin_reciprocal_normal(root * root), -root), 1.0f / 3, root);
    return x + x == x ? x : copysignf(root, x);
}

// factor e^(x + x_low) 2^shift, more exactly than expf gives it. `shift` must bring the result among the normal floats.
__device__ float __exp_times(float factor, float x, float x_low, int shift) {
    float rounded = fmaf(x, 1.44269502f, 12582912.0f), n = rounded - 12582912.0f;
    float r = fmaf(n, -0.693147182f, x) + fmaf(n, 1.90465421e-9f, x_low);
    float p = fmaf(0.00138195127f, r, 0.0083686905f);
    p = fmaf(fmaf(p, r, 0.041668281f), r, 0.166665211f);
    p = fmaf(p, r, 0.49999994f);
    return fmaf(factor, fmaf(p * r, r, r), factor) * __uint_as_float((__float_as_uint(rounded) + 127 + shift) << 23);
}

// e^a / 2, which is finite for longer than e^a is.
__device__ float __exp_halved(float a) { return __exp_times(1, a > 90 ? 90 : a, 0, -4) * 8; }

__device__ float coshf(float x) {
    float half = __exp_halved(fabsf(x));
    return fmaf(__builtin_reciprocal_normal(half), 0.25f, half);
}

__device__ float sinhf(float x) {
    float a = fabsf(x), s = x * x, half = __exp_halved(a);
    float series = fmaf(fmaf(fmaf(fmaf(1.0f / 362880, s, 1.0f / 5040), s, 1.0f / 120), s, 1.0f / 6) * s, a, a);
    return copysignf(a < 1 ? series : fmaf(__builtin_reciprocal_normal(half), -0.25f, half), x);
}

// erf(x) / x - 1, for x from -1 to 1.
__device__ float __erf_near_zero(float x) {
    float s = x * x;
    float p = fmaf(7.80690316e-5f, s, -0.00079978531f);
    p = fmaf(fmaf(p, s, 0.0051871622f), s, -0.0268533472f);
    p = fmaf(fmaf(p, s, 0.112835787f), s, -0.37612626f);
    p = fmaf(p, s, 0.128379166f);
    return p;
}

// log2(erfc(1 + t)), for t from 0 to 3, as exactly as erf needs it.
__device__ float __erfc_exponent(float t) {
    float p = fmaf(0.000195783854f, t, -0.00237739389f);
    p = fmaf(fmaf(p, t, 0.0139464866f), t, -0.0596988611f);
    p = fmaf(fmaf(p, t, -1.2164017f), t, -3.80722141f);
    p = fmaf(p, t, -2.66841674f);
    return p;
}

__device__ float erff(float x) {
    float a = fabsf(x), near = fmaf(__erf_near_zero(a), a, a);
    float far = 1 - __builtin_exp2_normal(__erfc_exponent(fminf(a, 4) - 1));
    return copysignf(a >= 1 ? far : near, x);
}

// erfc(a) = e^(-a^2) (1 + p(q)) / (1 + 2a) with q = (a - 2) / (a + 2), for a from 0 to 10.2, after Shepherd and
// Laframboise. The caller gives a^2 to twice the precision, as the exponential magnifies its error.
__device__ float __erfc_of_positive(float a, float square, float square_low, float scale) {
    float reciprocal = __builtin_reciprocal_normal(a + 2), q = fmaf(reciprocal, -4.0f, 1.0f);
    q = fmaf(fmaf(-q, a, fmaf(q + 1, -2.0f, a)), reciprocal, q);
    float p = fmaf(5.93204932e-5f, q, -0.000295689242f);
    p = fmaf(fmaf(p, q, -0.00124778226f), q, 0.00120922679f);
    p = fmaf(fmaf(p, q, 0.00861475896f), q, -0.00802490674f);
    p = fmaf(fmaf(p, q, -0.0541968234f), q, 0.164050922f);
    p = fmaf(fmaf(p, q, -0.166032165f), q, -0.0927638263f);
    p = fmaf(p, q, 0.276978403f);
    reciprocal = __builtin_reciprocal_normal(fmaf(a, 2.0f, 1.0f));
    float quotient = fmaf(p, reciprocal, reciprocal);
    quotient = fmaf(fmaf(quotient, -2 * a, 1.0f) + (p - quotient), reciprocal, quotient);
    return __exp_times(quotient, -square, -square_low, 64) * (0x1p-64f * scale);
}

__device__ float erfcf(float x) {
    float a = fabsf(x) > 10.2f ? 10.2f : fabsf(x), square = __fmul_rn(a, a);
    float tail = __erfc_of_positive(a, square, fmaf(a, a, -square), 1);
    return x < 0 ? 2 - tail : tail;
}

__device__ float normcdff(float x) {
    float a = fabsf(x) > 14.4f ? 14.4f : fabsf(x), square = __fmul_rn(a, a * 0.5f);
    float tail = __erfc_of_positive(a * 0.707106769f, square, fmaf(a, a * 0.5f, -square), 0.5f);
    return x > 0 ? 1 - tail : tail;
}

#undef HALF_PI
#undef HALF_PI_LOW
