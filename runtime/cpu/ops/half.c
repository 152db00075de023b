/* Fast handlers for half precision. They compute in floats, which have over twice a half's digits, so rounding first
 * to a float and then to a half gives what rounding once would. */
#include "runtime/cpu/ops/fast.h"

#include <math.h>

enum { F16_SIGN = 0x8000, F16_INFINITY = 0x7c00, F16_NAN = 0x7fff, EXTRA_DIGITS = 13, EXTRA_BIAS = (127 - 15) << 23 };

static inline float widen(uint32_t half) {
    uint32_t magnitude = half & 0x7fff, bits = (magnitude << EXTRA_DIGITS) + EXTRA_BIAS;
    bits = magnitude < 0x400 ? bits_of_f32((float)(int32_t)magnitude * 0x1p-24f) : bits;
    bits = magnitude == F16_INFINITY ? F32_EXPONENT : bits;
    return f32_of_bits(magnitude > F16_INFINITY ? F32_NAN : bits | (half & F16_SIGN) << 16);
}

static inline uint32_t narrow(float value) {
    float magnitude = fabsf(value);
    uint32_t bits = bits_of_f32(magnitude);
    // Just under half of the last digit, and one more if that digit is odd: ties go to even.
    uint32_t normal = (bits - EXTRA_BIAS + 0xfff + (bits >> EXTRA_DIGITS & 1)) >> EXTRA_DIGITS;
    // The last digit of 0.5f is worth the same as that of a subnormal half, so the addition does the rounding.
    uint32_t subnormal = bits_of_f32(magnitude + 0.5f) - bits_of_f32(0.5f);
    uint32_t half = magnitude < 0x1p-14f ? subnormal : normal < F16_INFINITY ? normal : F16_INFINITY;
    return value != value ? F16_NAN : half | (bits_of_f32(value) >> 16 & F16_SIGN);
}

/* The product is exact, but the sum may not be. Making an inexact sum odd keeps it off the ties of a half. */
static inline uint32_t fused(uint32_t a, uint32_t b, uint32_t c) {
    float product = widen(a) * widen(b), addend = widen(c), sum = product + addend;
    float moved = sum - product, error = (product - (sum - moved)) + (addend - moved);
    uint32_t bits = bits_of_f32(sum), toward_zero = (bits ^ bits_of_f32(error)) >> 31;
    return narrow(f32_of_bits(fabsf(error) > 0 ? (bits - toward_zero) | 1 : bits));
}

// clang-format off
#define SUM(a, b) narrow(widen(a) + widen(b))
#define DIFFERENCE(a, b) narrow(widen(a) - widen(b))
#define PRODUCT(a, b) narrow(widen(a) * widen(b))

CPU_UNARY(f32_of_f16, LaneF32, LaneU32, widen(a))
CPU_UNARY(f16_of_f32, LaneU32, LaneF32, narrow(a))
BINARY(add_f16, LaneU32, SUM(a, b))
BINARY(sub_f16, LaneU32, DIFFERENCE(a, b))
BINARY(mul_f16, LaneU32, PRODUCT(a, b))
TERNARY(fma_f16, LaneU32, fused(a, b, c))
BINARY(add_f16x2, LaneU32, SUM(a, b) | SUM(a >> 16, b >> 16) << 16)
BINARY(mul_f16x2, LaneU32, PRODUCT(a, b) | PRODUCT(a >> 16, b >> 16) << 16)
TERNARY(fma_f16x2, LaneU32, fused(a, b, c) | fused(a >> 16, b >> 16, c >> 16) << 16)

const FastForm CPU_VARIANT(cpu_half_forms)[] = {
    {FAST(f32_of_f16, CVT, F32), .source_types = F16}, {FAST(f16_of_f32, CVT, F16), .source_types = F32},
    {FAST(add_f16, ADD, F16)}, {FAST(add_f16x2, ADD, F16X2)}, {FAST(sub_f16, SUB, F16)},
    {FAST(mul_f16, MUL, F16)}, {FAST(mul_f16x2, MUL, F16X2)},
    {FAST(fma_f16, FMA, F16)}, {FAST(fma_f16x2, FMA, F16X2)},
    {0},
};
// clang-format on
