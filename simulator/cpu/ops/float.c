/* Fast handlers for float and double arithmetic. */
#include "simulator/cpu/ops/fast.h"

#include <math.h>

/* The other operand if one is NaN, and -0 below +0: equal values differ at most in their sign bits. */
static inline float smaller_f32(float a, float b) {
    float lesser = a < b || b != b ? a : b;
    return a == b ? f32_of_bits(bits_of_f32(a) | bits_of_f32(b)) : lesser;
}

static inline float larger_f32(float a, float b) {
    float greater = a > b || b != b ? a : b;
    return a == b ? f32_of_bits(bits_of_f32(a) & bits_of_f32(b)) : greater;
}

static inline double smaller_f64(double a, double b) {
    double lesser = a < b || b != b ? a : b;
    return a == b ? f64_of_bits(bits_of_f64(a) | bits_of_f64(b)) : lesser;
}

static inline double larger_f64(double a, double b) {
    double greater = a > b || b != b ? a : b;
    return a == b ? f64_of_bits(bits_of_f64(a) & bits_of_f64(b)) : greater;
}

/* .ftz flushes a result that is subnormal before its last digit is rounded away, even if it then becomes the smallest
 * normal. The same result computed at twice the size still has that digit. Tiny sums are exact, and need no care. */
static inline float flush_by(float doubled, float result) {
    return fabsf(doubled) < 0x1p-125f ? copysignf(0, result) : result;
}

static inline float multiply_ftz(float a, float b) {
    return flush_by(2 * a * b, a * b);
}

static inline float fuse_ftz(float a, float b, float c) {
    return flush_by(fmaf(2 * a, b, 2 * c), fmaf(a, b, c));
}

static inline float divide_ftz(float a, float b) {
    return flush_by(2 * a / b, a / b);
}

/* nvcc's expf and roundf each have one operation with a directed rounding. These round to nearest, and step back if
 * that went the wrong way. Rounding down is rounding the negated sum up, which also gives an exact zero its sign. */
static inline float fuse_down(float a, float b, float c) {
    double negated = add_to_odd((double)-a * b, -c);
    float nearest = (float)negated;
    uint32_t bits = bits_of_f32(nearest), step = bits >> 31 ? UINT32_MAX : 1;
    return canonical(-f32_of_bits(nearest < negated ? bits + step : bits));
}

static inline float add_toward_zero(float a, float b) {
    double sum = add_to_odd(a, b);
    float nearest = (float)sum;
    return canonical(f32_of_bits(bits_of_f32(nearest) - (fabsf(nearest) > fabs(sum))));
}

// clang-format off
BINARY(add_f32, LaneF32, a + b)
BINARY(sub_f32, LaneF32, a - b)
BINARY(mul_f32, LaneF32, a * b)
TERNARY(fma_f32, LaneF32, fmaf(a, b, c))
BINARY(div_f32, LaneF32, canonical(a / b))
UNARY(rcp_f32, LaneF32, 1 / a)
UNARY(sqrt_f32, LaneF32, canonical(sqrtf(a)))
UNARY(neg_f32, LaneF32, canonical(-a))
UNARY(abs_f32, LaneF32, fabsf(a))
BINARY(min_f32, LaneF32, smaller_f32(a, b))
BINARY(max_f32, LaneF32, larger_f32(a, b))
BINARY(copysign_f32, LaneF32, copysignf(b, a))
TERNARY(fma_rm, LaneF32, fuse_down(a, b, c))
BINARY(add_rz, LaneF32, add_toward_zero(a, b))

BINARY(add_ftz, LaneF32, flush(flush(a) + flush(b)))
BINARY(sub_ftz, LaneF32, flush(flush(a) - flush(b)))
BINARY(mul_ftz, LaneF32, multiply_ftz(flush(a), flush(b)))
TERNARY(fma_ftz, LaneF32, fuse_ftz(flush(a), flush(b), flush(c)))
BINARY(div_ftz, LaneF32, canonical(divide_ftz(flush(a), flush(b))))
UNARY(rcp_ftz, LaneF32, flush(1 / flush(a)))
UNARY(sqrt_ftz, LaneF32, canonical(sqrtf(flush(a))))
UNARY(neg_ftz, LaneF32, canonical(-flush(a)))
UNARY(abs_ftz, LaneF32, fabsf(flush(a)))
BINARY(min_ftz, LaneF32, smaller_f32(flush(a), flush(b)))
BINARY(max_ftz, LaneF32, larger_f32(flush(a), flush(b)))

BINARY(add_f64, LaneF64, a + b)
BINARY(sub_f64, LaneF64, a - b)
BINARY(mul_f64, LaneF64, a * b)
TERNARY(fma_f64, LaneF64, fma(a, b, c))
BINARY(div_f64, LaneF64, a / b)
UNARY(rcp_f64, LaneF64, 1 / a)
UNARY(sqrt_f64, LaneF64, sqrt(a))
UNARY(neg_f64, LaneF64, -a)
UNARY(abs_f64, LaneF64, fabs(a))
BINARY(min_f64, LaneF64, smaller_f64(a, b))
BINARY(max_f64, LaneF64, larger_f64(a, b))
BINARY(copysign_f64, LaneF64, copysign(b, a))

/* The exact result is within the bounds of these .approx and .full forms, and no slower here. */
#define EXACT_SERVES .ignored_flags = APPROX
#define FULL_TOO .ignored_flags = PTX_FLAG_FULL

const FastForm CPU_VARIANT(cpu_float_forms)[] = {
    {FAST(add_f32, ADD, F32)}, {FAST(add_f64, ADD, F64)}, {FAST(add_ftz, ADD, F32), .flags = FTZ},
    {FAST(sub_f32, SUB, F32)}, {FAST(sub_f64, SUB, F64)}, {FAST(sub_ftz, SUB, F32), .flags = FTZ},
    {FAST(mul_f32, MUL, F32)}, {FAST(mul_f64, MUL, F64)}, {FAST(mul_ftz, MUL, F32), .flags = FTZ},
    {FAST(fma_f32, FMA, F32)}, {FAST(fma_f64, FMA, F64)}, {FAST(fma_ftz, FMA, F32), .flags = FTZ},
    {FAST(neg_f32, NEG, F32)}, {FAST(neg_f64, NEG, F64)}, {FAST(neg_ftz, NEG, F32), .flags = FTZ},
    {FAST(abs_f32, ABS, F32)}, {FAST(abs_f64, ABS, F64)}, {FAST(abs_ftz, ABS, F32), .flags = FTZ},
    {FAST(min_f32, MIN, F32)}, {FAST(min_f64, MIN, F64)}, {FAST(min_ftz, MIN, F32), .flags = FTZ},
    {FAST(max_f32, MAX, F32)}, {FAST(max_f64, MAX, F64)}, {FAST(max_ftz, MAX, F32), .flags = FTZ},
    {FAST(copysign_f32, COPYSIGN, F32)},       {FAST(copysign_f64, COPYSIGN, F64)},
    {FAST(div_f32, DIV, F32), FULL_TOO},       {FAST(div_ftz, DIV, F32), .flags = FTZ, FULL_TOO},
    {FAST(rcp_f32, RCP, F32), EXACT_SERVES},   {FAST(rcp_ftz, RCP, F32), .flags = FTZ, EXACT_SERVES},
    {FAST(sqrt_f32, SQRT, F32), EXACT_SERVES}, {FAST(sqrt_ftz, SQRT, F32), .flags = FTZ, EXACT_SERVES},
    {FAST(div_f64, DIV, F64)}, {FAST(rcp_f64, RCP, F64)}, {FAST(sqrt_f64, SQRT, F64)},
    {FAST(fma_rm, FMA, F32), .rounding = PTX_ROUND_RM}, {FAST(add_rz, ADD, F32), .rounding = PTX_ROUND_RZ},
    {0},
};
// clang-format on
