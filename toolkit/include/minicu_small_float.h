/* What cuda_fp16.h and cuda_bf16.h share: the host's conversions to and from a floating-point format of 16 bits. */
#ifndef MINICU_SMALL_FLOAT_H
#define MINICU_SMALL_FLOAT_H

#include <iosfwd>
#include <math.h>
#include <stdint.h>
#include <string.h>
#include <type_traits>

#include "vector_types.h"

#define MINICU_ON_HOST
#define MINICU_BOTH inline
#include "shared/saturate.cuh"
#undef MINICU_BOTH

enum __minicu_rounding { __minicu_rn, __minicu_rz, __minicu_ru, __minicu_rd };

/* A sign, an exponent, and a fraction of so many digits. */
template <int Digits> struct __minicu_format {
    enum { infinity = 0x7fff >> Digits << Digits, lowest_exponent = 2 - (1 << (14 - Digits)) };

    static float widen(unsigned short bits) {
        int field = (bits & 0x7fff) >> Digits, fraction = bits & ((1 << Digits) - 1);
        float magnitude;
        if ((bits & infinity) == infinity)
            magnitude = fraction ? NAN : INFINITY;
        else if (field == 0)
            magnitude = ldexpf((float)fraction, lowest_exponent - Digits);
        else
            magnitude = ldexpf((float)(fraction + (1 << Digits)), lowest_exponent + field - 1 - Digits);
        return bits >> 15 ? -magnitude : magnitude;
    }

    /* The arithmetic is exact: a long double holds any integer, and a double the rest. */
    template <class Number> static unsigned short narrow(Number number, __minicu_rounding rounding) {
        const bool is_real = std::is_floating_point<Number>::value;
        typedef typename std::conditional<is_real, decltype(number + 0.0), long double>::type Real;
        Real value = (Real)number;
        if (value != value)
            return 0x7fff;
        int sign = signbit(value) ? 0x8000 : 0;
        if (isinf(value))
            return (unsigned short)(sign | infinity);

        int exponent = value == 0 ? (int)lowest_exponent : ilogb(value);
        if (exponent < lowest_exponent)
            exponent = lowest_exponent;
        Real scaled = ldexp(fabs(value), Digits - exponent);
        int digits = (int)scaled;
        Real rest = scaled - digits;
        bool is_nearest = rounding == __minicu_rn;
        bool is_outward = rounding == (sign ? __minicu_rd : __minicu_ru);
        digits += is_nearest ? rest > 0.5 || (rest == 0.5 && digits % 2) : is_outward && rest > 0;

        // The leading digit, and any carry out of it, adds itself to the exponent.
        int bits = ((exponent - lowest_exponent) << Digits) + digits;
        if (bits >= infinity)
            bits = is_nearest || is_outward ? (int)infinity : infinity - 1;
        return (unsigned short)(sign | bits);
    }
};

#endif
