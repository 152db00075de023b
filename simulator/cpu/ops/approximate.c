/* Fast handlers for the .approx forms. A GPU's tables are not public, so these do not give its bits: they give nearly
 * the true value, which is within the ISA's bounds. They use no math library, and so are the same on every host. */
#include "simulator/cpu/ops/fast.h"

#include <math.h>

#define LN_2 0.693147180559945309
#define TWO_PI 6.283185307179586477

/* Adding this to a double below 2^51 rounds it to an integer, which is then the low bits of the sum. */
#define ROUNDER 0x1.8p52

/* 2^x = 2^n * e^t, for the integer n nearest to x, and Taylor's series in t. */
static inline float power_of_two(float a) {
    double x = a < -200 ? -200 : a > 200 ? 200 : a, shifted = x + ROUNDER;
    double t = (x - (shifted - ROUNDER)) * LN_2;
    double tail = 1.0 / 24 + t * (1.0 / 120 + t * (1.0 / 720 + t * (1.0 / 5040 + t * (1.0 / 40320))));
    double series = 1 + t * (1 + t * (1.0 / 2 + t * (1.0 / 6 + t * tail)));
    return (float)(series * f64_of_bits((bits_of_f64(shifted) + 1023) << 52));
}

/* x = 2^n * m, with m from sqrt(1/2) to sqrt(2), and ln m = 2 atanh((m - 1) / (m + 1)). */
static inline float logarithm(float a) {
    const uint64_t root_half = 0x3fe6a09e667f3bcd, fraction = ((uint64_t)1 << 52) - 1;
    uint64_t bits = bits_of_f64(a) + (bits_of_f64(1) - root_half);
    double n = f64_of_bits(bits_of_f64(ROUNDER) + (bits >> 52)) - (ROUNDER + 1023);
    double m = f64_of_bits((bits & fraction) + root_half), s = (m - 1) / (m + 1), q = s * s;
    double series = s * (1 + q * (1.0 / 3 + q * (1.0 / 5 + q * (1.0 / 7 + q * (1.0 / 9 + q * (1.0 / 11))))));
    float result = (float)(n + series * (2 / LN_2));
    result = a == INFINITY ? INFINITY : result;
    result = a == 0 ? -INFINITY : result;
    return a >= 0 ? result : f32_of_bits(F32_NAN);
}

/* What is left of an angle without its whole turns: from -1/2 to 1/2 of a turn. */
static inline double part_of_turn(float radians) {
    double turns = radians * (1 / TWO_PI);
    return fabs(turns) < 0x1p51 ? turns - (turns + ROUNDER - ROUNDER) : turns * 0; // NaN for an infinity
}

/* Taylor's series, for up to a quarter of a turn either way. */
static inline float sine_of_turn(double turn) {
    double x = turn * TWO_PI, q = x * x;
    double tail = 1.0 / 362880 - q * (1.0 / 39916800 - q * (1.0 / 6227020800));
    return canonical((float)(x * (1 - q * (1.0 / 6 - q * (1.0 / 120 - q * (1.0 / 5040 - q * tail))))));
}

static inline float sine(float radians) {
    double turn = part_of_turn(radians);
    return sine_of_turn(fabs(turn) > 0.25 ? copysign(0.5, turn) - turn : turn);
}

static inline float cosine(float radians) {
    return sine_of_turn(0.25 - fabs(part_of_turn(radians)));
}

/* div.approx is a * (1 / b), and the reciprocal of a divisor above 2^126 is flushed to zero. */
static inline float divide(float a, float b) {
    return canonical(fabsf(b) > 0x1p126f ? a * copysignf(0, b) : a / b);
}

/* The .ftz forms of double precision read and write only the upper 32 bits. */
static inline double upper_half(double a) {
    uint64_t bits = bits_of_f64(a);
    return f64_of_bits(bits & (fabs(a) < 0x1p-1022 ? F64_SIGN : 0xffffffff00000000));
}

// clang-format off
UNARY(ex2, LaneF32, power_of_two(a))
UNARY(ex2_ftz, LaneF32, flush(power_of_two(a)))
UNARY(lg2, LaneF32, logarithm(a))
UNARY(lg2_ftz, LaneF32, logarithm(flush(a)))
UNARY(sin_f32, LaneF32, sine(flush(a)))
UNARY(cos_f32, LaneF32, cosine(a))
UNARY(rsqrt, LaneF32, canonical(1 / sqrtf(a)))
UNARY(rsqrt_ftz, LaneF32, canonical(1 / sqrtf(flush(a))))
BINARY(div_f32, LaneF32, divide(a, b))
BINARY(div_ftz, LaneF32, flush(divide(flush(a), flush(b))))
UNARY(rsqrt_f64, LaneF64, 1 / sqrt(a))
UNARY(rsqrt_f64_ftz, LaneF64, upper_half(1 / sqrt(upper_half(a))))
UNARY(rcp_f64_ftz, LaneF64, upper_half(1 / upper_half(a)))

const FastForm CPU_VARIANT(cpu_approximate_forms)[] = {
    {FAST(ex2, EX2, F32), .flags = APPROX},         {FAST(ex2_ftz, EX2, F32), .flags = APPROX | FTZ},
    {FAST(lg2, LG2, F32), .flags = APPROX},         {FAST(lg2_ftz, LG2, F32), .flags = APPROX | FTZ},
    {FAST(rsqrt, RSQRT, F32), .flags = APPROX},     {FAST(rsqrt_ftz, RSQRT, F32), .flags = APPROX | FTZ},
    {FAST(div_f32, DIV, F32), .flags = APPROX},     {FAST(div_ftz, DIV, F32), .flags = APPROX | FTZ},
    {FAST(rsqrt_f64, RSQRT, F64), .flags = APPROX}, {FAST(rsqrt_f64_ftz, RSQRT, F64), .flags = APPROX | FTZ},
    {FAST(rcp_f64_ftz, RCP, F64), .flags = APPROX | FTZ},
    {FAST(sin_f32, SIN, F32), .flags = APPROX, .ignored_flags = FTZ},
    {FAST(cos_f32, COS, F32), .flags = APPROX, .ignored_flags = FTZ},
    {0},
};
// clang-format on
