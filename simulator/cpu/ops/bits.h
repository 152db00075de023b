/* Small operations on one lane's bits, which the fast and the scalar handlers share. */
#ifndef MINICU_SIMULATOR_CPU_OPS_BITS_H
#define MINICU_SIMULATOR_CPU_OPS_BITS_H

#include "support/float_bits.h"

#include <math.h>

/* .ftz: a subnormal becomes a zero of the same sign. */
static inline float flush(float value) {
    uint32_t bits = bits_of_f32(value);
    return f32_of_bits(bits & F32_EXPONENT ? bits : bits & F32_SIGN);
}

/* x86 makes NaNs with the sign set, which printf shows as "-nan" where a GPU's shows "nan". */
static inline float canonical(float value) {
    return value == value ? value : f32_of_bits(F32_NAN);
}

/* a + b, made odd if it is inexact. Rounding that to a narrower type gives what rounding the exact sum would. */
static inline double add_to_odd(double a, double b) {
    // Knuth's two-sum gives the error of the addition.
    double sum = a + b, moved = sum - a, error = (a - (sum - moved)) + (b - moved);
    uint64_t bits = bits_of_f64(sum), toward_zero = (bits ^ bits_of_f64(error)) >> 63;
    return f64_of_bits(fabs(error) > 0 ? (bits - toward_zero) | 1 : bits);
}

static inline uint64_t reverse_bits(uint64_t a, unsigned width) {
    a = (a >> 1 & 0x5555555555555555) | (a & 0x5555555555555555) << 1;
    a = (a >> 2 & 0x3333333333333333) | (a & 0x3333333333333333) << 2;
    a = (a >> 4 & 0x0f0f0f0f0f0f0f0f) | (a & 0x0f0f0f0f0f0f0f0f) << 4;
    return __builtin_bswap64(a) >> (64 - width);
}

/* The upper half of a 64-by-64-bit product, from 32-bit pieces, since those vectorise. */
static inline uint64_t multiply_high_u64(uint64_t a, uint64_t b) {
    uint64_t a0 = (uint32_t)a, a1 = a >> 32, b0 = (uint32_t)b, b1 = b >> 32;
    uint64_t middle = a1 * b0 + (a0 * b0 >> 32);
    return a1 * b1 + (middle >> 32) + ((a0 * b1 + (uint32_t)middle) >> 32);
}

static inline uint64_t multiply_high_s64(uint64_t a, uint64_t b) {
    return multiply_high_u64(a, b) - (a >> 63 ? b : 0) - (b >> 63 ? a : 0);
}

/* One byte of a prmt: the selector's low three bits pick it, and the fourth asks for its sign instead. */
static inline uint32_t permute_byte(uint32_t a, uint32_t b, uint32_t selector) {
    uint32_t byte = (selector & 4 ? b : a) >> (selector & 3) * 8 & 0xff;
    return selector & 8 ? (byte >> 7) * 0xff : byte;
}

static inline uint32_t permute(uint32_t a, uint32_t b, uint32_t selectors) {
    return permute_byte(a, b, selectors) | permute_byte(a, b, selectors >> 4) << 8 |
           permute_byte(a, b, selectors >> 8) << 16 | permute_byte(a, b, selectors >> 12) << 24;
}

#endif
