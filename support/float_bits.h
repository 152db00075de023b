/* A floating-point number as its bits, and back. */
#ifndef MINICU_SUPPORT_FLOAT_BITS_H
#define MINICU_SUPPORT_FLOAT_BITS_H

#include <stdint.h>
#include <string.h>

#define F32_SIGN 0x80000000u
#define F32_EXPONENT 0x7f800000u
#define F32_NAN 0x7fffffffu // the one NaN that a GPU's single-precision arithmetic gives
#define F64_SIGN 0x8000000000000000u

static inline uint32_t bits_of_f32(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float f32_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline uint64_t bits_of_f64(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline double f64_of_bits(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
