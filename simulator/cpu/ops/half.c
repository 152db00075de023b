/* Fast handlers for half precision. They compute in floats, which have over twice a half's digits, so rounding first
 * to a float and then to a half gives what rounding once would. */
#include "support/half.h"
#include "simulator/cpu/ops/fast.h"

/* The product is exact, but the sum may not be. Making an inexact sum odd keeps it off the ties of a half. */
static inline uint32_t fused(uint32_t a, uint32_t b, uint32_t c) {
    float product = half_to_float(a) * half_to_float(b), addend = half_to_float(c), sum = product + addend;
    float moved = sum - product, error = (product - (sum - moved)) + (addend - moved);
    uint32_t bits = bits_of_f32(sum), toward_zero = (bits ^ bits_of_f32(error)) >> 31;
    return half_from_float(f32_of_bits(fabsf(error) > 0 ? (bits - toward_zero) | 1 : bits));
}

// clang-format off
#define SUM(a, b) half_from_float(half_to_float(a) + half_to_float(b))
#define DIFFERENCE(a, b) half_from_float(half_to_float(a) - half_to_float(b))
#define PRODUCT(a, b) half_from_float(half_to_float(a) * half_to_float(b))

CPU_UNARY(f32_of_f16, LaneF32, LaneU32, half_to_float(a))
CPU_UNARY(f16_of_f32, LaneU32, LaneF32, half_from_float(a))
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
