/* Floating-point formats: reading any of them into a double, and rounding a double into any of them. */
#include "simulator/cpu/ops/scalar.h"
#include "support/base.h"

#include <math.h>

typedef struct {
    int exponent_bits, fraction_bits;
    int padding; // tf32 sits at the top of a 32-bit word
} Format;

static Format format_of(PtxType type) {
    // clang-format off
    switch (type) {
    case PTX_F16: return (Format){5, 10, 0};
    case PTX_BF16: return (Format){8, 7, 0};
    case PTX_TF32: return (Format){8, 10, 13};
    case PTX_TYPE_NONE: case PTX_PRED: case PTX_B8: case PTX_B16: case PTX_B32: case PTX_B64: case PTX_U8:
    case PTX_U16: case PTX_U32: case PTX_U64: case PTX_S8: case PTX_S16: case PTX_S32: case PTX_S64: case PTX_F16X2:
    case PTX_F32: case PTX_F64: case PTX_BF16X2: case PTX_U16X2: case PTX_S16X2: case PTX_B128: case PTX_TYPE_COUNT:
        return (Format){8, 23, 0};
    }
    // clang-format on
    UNREACHABLE();
}

static int bias_of(Format format) {
    return (1 << (format.exponent_bits - 1)) - 1;
}

static double power_of_two(int exponent) {
    return f64_of_bits((uint64_t)(exponent + 1023) << 52);
}

/* In a conversion, .ftz is about the single-precision side only, and a GPU ignores it on the way to a half. */
static bool flushes(const PtxInstruction *in, PtxType type) {
    return in->flags & PTX_FLAG_FTZ && (in->opcode != PTX_OP_CVT || (type == PTX_F32 && in->type != PTX_F16));
}

double cpu_read_real(const PtxInstruction *in, PtxType type, uint64_t bits) {
    if (type == PTX_F64)
        return f64_of_bits(bits);
    Format format = format_of(type);
    int top = (1 << format.exponent_bits) - 1, exponent = (int)(bits >> format.fraction_bits & (unsigned)top);
    uint64_t digits = low_bits(bits, (uint64_t)format.fraction_bits);
    double sign = bits >> (format.exponent_bits + format.fraction_bits) & 1 ? -1 : 1;
    if (exponent == top)
        return copysign(digits ? NAN : INFINITY, sign);
    if (exponent > 0)
        digits |= (uint64_t)1 << format.fraction_bits;
    else if (flushes(in, type))
        digits = 0;
    int scale = (exponent ? exponent : 1) - bias_of(format) - format.fraction_bits;
    return copysign((double)(int64_t)digits * power_of_two(scale), sign);
}

/* Whether the rounding is a directed one that moves values of this sign away from zero. */
static bool rounds_outward(PtxRounding rounding, bool is_negative) {
    return rounding == (is_negative ? PTX_ROUND_RM : PTX_ROUND_RP);
}

static bool rounds_to_nearest(PtxRounding rounding) {
    return rounding != PTX_ROUND_RZ && rounding != PTX_ROUND_RM && rounding != PTX_ROUND_RP;
}

/* The exponent and fraction of a finite magnitude. They may pass those of infinity. */
static uint64_t round_magnitude(Format format, double magnitude, PtxRounding rounding, bool is_negative) {
    int exponent = (int)(bits_of_f64(magnitude) >> 52) - 1023, lowest = 1 - bias_of(format);
    if (exponent < lowest)
        exponent = lowest;
    double scaled = magnitude * power_of_two(format.fraction_bits - exponent);
    int64_t digits = (int64_t)scaled;
    double rest = scaled - (double)digits;
    if (!rounds_to_nearest(rounding))
        digits += rest > 0 && rounds_outward(rounding, is_negative);
    else
        digits += rest > 0.5 || (rest == 0.5 && (rounding == PTX_ROUND_RNA || digits & 1));
    // The leading digit, and any carry out of it, adds itself to the exponent.
    return ((uint64_t)(exponent - lowest) << format.fraction_bits) + (uint64_t)digits;
}

uint64_t cpu_write_real(const PtxInstruction *in, PtxType type, double value) {
    if (in->flags & PTX_FLAG_SAT)
        value = value > 1 ? 1 : value > 0 ? value : 0;
    if (in->flags & PTX_FLAG_RELU && value <= 0)
        value = 0;
    if (type == PTX_F64)
        return bits_of_f64(value);

    Format format = format_of(type);
    uint64_t smallest_normal = (uint64_t)1 << format.fraction_bits, sign = smallest_normal << format.exponent_bits;
    uint64_t infinity = sign - smallest_normal;
    if (isnan(value))
        return (sign - 1) << format.padding;
    bool is_negative = signbit(value);
    uint64_t bits = isinf(value) ? infinity : round_magnitude(format, fabs(value), in->rounding, is_negative);
    if (bits >= infinity) {
        bool overflows = isinf(value) || rounds_to_nearest(in->rounding) || rounds_outward(in->rounding, is_negative);
        bits = overflows && !(in->flags & PTX_FLAG_SATFINITE) ? infinity : infinity - 1;
    }
    // .ftz judges the result as if the exponent had no lower end. Doubling it gives it that one more digit.
    if (bits <= smallest_normal && flushes(in, type) &&
        round_magnitude(format, 2 * fabs(value), in->rounding, is_negative) < 2 * smallest_normal)
        bits = 0;
    return (is_negative ? bits | sign : bits) << format.padding;
}
