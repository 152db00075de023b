/* Conversions to and from half precision (IEEE binary16) and bfloat16, whose numbers travel as their 16 bits.
 *
 * They are inline, and choose between values that are all computed first, so that a loop over a warp's lanes is
 * vectorised. As on a GPU, a half's NaN becomes the positive one with a full fraction. */
#ifndef MINICU_SUPPORT_HALF_H
#define MINICU_SUPPORT_HALF_H

#include "support/float_bits.h"

#include <math.h>

enum {
    HALF_SIGN = 0x8000,
    HALF_SMALLEST_NORMAL = 0x400,
    HALF_INFINITY = 0x7c00,
    HALF_NAN = 0x7fff,
    HALF_MISSING_DIGITS = 13,             // that a float's fraction has, and a half's lacks
    HALF_MISSING_BIAS = (127 - 15) << 23, // likewise for the exponent's bias, where a float keeps it
};

/* Exact. Only the low 16 bits of `half` count. */
static inline float half_to_float(uint32_t half) {
    uint32_t magnitude = half & (HALF_SIGN - 1);
    uint32_t normal = (magnitude << HALF_MISSING_DIGITS) + HALF_MISSING_BIAS;
    uint32_t subnormal = bits_of_f32((float)(int32_t)magnitude * 0x1p-24f);
    uint32_t finite = magnitude < HALF_SMALLEST_NORMAL ? subnormal : normal;
    uint32_t bits = magnitude == HALF_INFINITY ? F32_EXPONENT : finite;
    uint32_t sign = (half & HALF_SIGN) << 16;
    return f32_of_bits(magnitude > HALF_INFINITY ? F32_NAN : sign | bits);
}

/* Rounds to nearest, with ties to even. */
static inline uint32_t half_from_float(float value) {
    float magnitude = fabsf(value);
    uint32_t bits = bits_of_f32(magnitude);
    // Just under half of the last digit, and one more if that digit is odd, so that ties go to even.
    uint32_t rounding = 0xfff + (bits >> HALF_MISSING_DIGITS & 1);
    uint32_t rounded = (bits - HALF_MISSING_BIAS + rounding) >> HALF_MISSING_DIGITS;
    uint32_t normal = rounded < HALF_INFINITY ? rounded : HALF_INFINITY;
    // The last digit of 0.5f is worth the same as that of a subnormal half, so the addition does the rounding.
    uint32_t subnormal = bits_of_f32(magnitude + 0.5f) - bits_of_f32(0.5f);
    uint32_t half = magnitude < 0x1p-14f ? subnormal : normal;
    uint32_t sign = bits_of_f32(value) >> 16 & HALF_SIGN;
    return value != value ? HALF_NAN : sign | half;
}

/* For a double on its way to 16 bits. The nearest float could be a tie between two results. An inexact float that is
 * made odd never is, so rounding it again gives what rounding once would. */
static inline float odd_float_of(double value) {
    float nearest = (float)value;
    if ((double)nearest == value || value != value)
        return nearest;
    uint32_t toward_zero = bits_of_f32(nearest);
    if (fabs((double)nearest) > fabs(value))
        toward_zero--;
    return f32_of_bits(toward_zero | 1);
}

/* A bfloat16 is the upper half of a float. */
static inline float bfloat_to_float(uint32_t bfloat) {
    return f32_of_bits(bfloat << 16);
}

/* Rounds to nearest, with ties to even. A NaN must be a quiet one, and keeps its sign. */
static inline uint32_t bfloat_from_float(float value) {
    uint32_t bits = bits_of_f32(value);
    uint32_t rounding = value == value ? 0x7fff + (bits >> 16 & 1) : 0;
    return (bits + rounding) >> 16;
}

#endif
