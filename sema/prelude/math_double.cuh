// The double-precision functions that kernels spend their time in, by the methods of math_float.cuh. The math library
// has them too, but reads tables and takes three times as long on a GPU.

// Adding this to a number below 2^51 rounds it to an integer, which the low bits of the sum then hold.
#define ROUNDER 0x1.8p52
#define LN2 0.6931471805599453
#define LN2_LOW 2.3190468138462996e-17
#define LOG2_E 1.4426950408889634
#define HALF_PI 1.5707963267948966
#define HALF_PI_LOW 6.123233995736766e-17
#define FMA __builtin_fma

// A number that is held to more than a double's precision, as a sum.
struct __wide_double {
    double high, low;
};

// Each FMA(a, b, -product) in this file recovers what the rounding of that product lost.
__device__ __wide_double __wide_product(double a, double a_low, double b, double b_low) {
    double product = __dmul_rn(a, b);
    return {product, FMA(a_low, b, FMA(a, b_low, FMA(a, b, -product)))};
}

// (e^r - 1 - r) / r^2, for r within log(2) / 2 of zero.
__device__ double __exp_tail(double r) {
    double p = FMA(2.5100411092613433e-8, r, 2.7620121717568106e-7);
    p = FMA(FMA(p, r, 2.755726840616536e-6), r, 2.480152122598604e-5);
    p = FMA(FMA(p, r, 0.00019841269863088274), r, 0.0013888888917258759);
    p = FMA(FMA(p, r, 0.008333333333330055), r, 0.04166666666662404);
    return FMA(FMA(p, r, 0.16666666666666669), r, 0.5000000000000001);
}

// m 2^n, where m is near 1 and `rounded` is n + ROUNDER. If n is far out of range, m does not matter.
__device__ double __exp_scaled(double m, double rounded) {
    double n = rounded - ROUNDER;
    unsigned whole = __double2loint(rounded);
    if (__builtin_fabs(n) < 1020)
        return __hiloint2double(__double2hiint(m) + (whole << 20), __double2loint(m));
    if (!(__builtin_fabs(n) < 1100))
        return n < 0 ? 0 : n * __builtin_inf();
    unsigned part = (int)whole >> 1;
    return m * __hiloint2double((part + 1023) << 20, 0) * __hiloint2double((whole - part + 1023) << 20, 0);
}

__device__ double __builtin_exp(double x) {
    double rounded = FMA(x, LOG2_E, ROUNDER), n = rounded - ROUNDER;
    double r = FMA(n, -LN2_LOW, FMA(n, -LN2, x));
    return __exp_scaled(FMA(FMA(__exp_tail(r), r, 1), r, 1), rounded);
}

// Only the last sum rounds by much, so a result that a double can hold, such as 10^2, comes out exactly.
__device__ double __exp_of_wide(__wide_double x) {
    double rounded = FMA(x.high, LOG2_E, ROUNDER), n = rounded - ROUNDER;
    double r = FMA(n, -LN2, x.high), r_low = FMA(n, -LN2_LOW, x.low);
    double head = 1 + r, tail = FMA(__exp_tail(r) * r, r, (1 - head) + r);
    return __exp_scaled(head + FMA(r_low, head + tail, tail), rounded);
}

__device__ double __builtin_exp2(double x) { return __exp_of_wide(__wide_product(x, 0, LN2, LN2_LOW)); }

__device__ double __builtin_exp10(double x) {
    return __exp_of_wide(__wide_product(x, 0, 2.302585092994046, -2.1707562233822494e-16));
}

// log(x) = exponent log(2) + 2 atanh(u / 2) = exponent log(2) + u + u^3/12 + ..., with u = 2 (m - 1) / (m + 1).
struct __log_terms {
    double exponent, u, u_low;
};

__device__ __log_terms __log_terms_of(double x) {
    bool is_subnormal = __double2hiint(x) < 0x00100000;
    double normal = is_subnormal ? x * 0x1p54 : x;
    unsigned high = __double2hiint(normal);
    int exponent = (int)(high - 0x3fe6a09e) >> 20; // which leaves m from sqrt(1/2) to sqrt(2)
    double m = __hiloint2double(high - ((unsigned)exponent << 20), __double2loint(normal));

    double reciprocal = __builtin_rough_reciprocal(m + 1), error = FMA(-(m + 1), reciprocal, 1);
    reciprocal = FMA(FMA(error, error, error), reciprocal, reciprocal);
    double f = m - 1, u = __dmul_rn(f + f, reciprocal);
    return {(double)(is_subnormal ? exponent - 54 : exponent), u, FMA(-u, f, 2 * (f - u)) * reciprocal};
}

// Adds the exponent's share to u and to the terms after it.
__device__ __wide_double __log_sum(__log_terms terms, double rest) {
    double high = FMA(terms.exponent, LN2, terms.u);
    return {high, FMA(terms.exponent, LN2_LOW, rest + (FMA(terms.exponent, LN2, -high) + terms.u))};
}

__device__ __wide_double __wide_log(double x) {
    __log_terms terms = __log_terms_of(x);
    double s = terms.u * terms.u;
    double p = FMA(FMA(4.460717443551581e-6, s, 1.8715438072068393e-5), s, 8.878364340973618e-5);
    p = FMA(FMA(p, s, 0.00043402756094627535), s, 0.0022321428614112014);
    p = FMA(FMA(p, s, 0.012499999999968535), s, 0.08333333333333337);
    return __log_sum(terms, FMA(p * s, terms.u, terms.u_low));
}

// The sum of `logarithm` if x is positive and finite; else infinity for infinity, minus infinity for zero, and NaN.
__device__ double __log_special_cases(double x, __wide_double logarithm) {
    if (__double_as_longlong(x) - 1ull < 0x7fefffffffffffff)
        return logarithm.high + logarithm.low;
    return x == 0 ? -__builtin_inf() : x > 0 ? x : __builtin_nan("");
}

__device__ double __builtin_log(double x) { return __log_special_cases(x, __wide_log(x)); }

__device__ double __builtin_log2(double x) {
    __wide_double natural = __wide_log(x);
    return __log_special_cases(x, __wide_product(natural.high, natural.low, LOG2_E, 2.0355273740931033e-17));
}

__device__ double __builtin_log10(double x) {
    __wide_double natural = __wide_log(x);
    return __log_special_cases(x, __wide_product(natural.high, natural.low, 0.4342944819032518, 1.098319650216765e-17));
}

// pow multiplies the logarithm's error by up to 745, so here the term u^3/12 is held wide as well.
__device__ __wide_double __log_for_pow(double x) {
    __log_terms terms = __log_terms_of(x);
    __wide_double square = __wide_product(terms.u, terms.u_low, terms.u, terms.u_low);
    __wide_double cube = __wide_product(square.high, square.low, terms.u, terms.u_low);
    double s = square.high;
    double p = FMA(FMA(2.2360714931052864e-7, s, 8.931129420128106e-7), s, 4.06945974099683e-6);
    p = FMA(FMA(p, s, 1.8780023125484803e-5), s, 8.877840984161339e-5);
    p = FMA(FMA(FMA(p, s, 0.0004340277777667019), s, 0.0022321428571429195), s, 0.0125);
    __wide_double term = __wide_product(cube.high, cube.low, 1.0 / 12, FMA(p, s, 4.625929269271485e-18));

    __wide_double sum = __log_sum(terms, terms.u_low);
    double high = sum.high + term.high, low = (sum.high - high) + term.high + sum.low + term.low;
    double total = high + low;
    return {total, (high - total) + low};
}

__device__ double __builtin_pow(double x, double y) {
    if (y == 2 || y == 3) // the usual exponents, and most often constants: then nothing below is left
        return y == 2 ? x * x : x * x * x;

    double base = __builtin_fabs(x);
    __wide_double logarithm = __log_for_pow(base);
    double result = __exp_of_wide(__wide_product(logarithm.high, logarithm.low, y, 0));
    if (x > 0 && x < __builtin_inf() && __builtin_fabs(y) < __builtin_inf())
        return result;

    if (base == 0 || base == __builtin_inf() || __builtin_fabs(y) == __builtin_inf())
        result = base == 1 ? 1 : (base > 1) == (y > 0) ? __builtin_inf() : 0;
    if (y - 2 * __builtin_floor(y * 0.5) == 1 && __builtin_trunc(y) == y)
        result = __builtin_copysign(result, x);
    if (x != x || y != y || (x < 0 && base != __builtin_inf() && __builtin_trunc(y) != y))
        result = __builtin_nan("");
    return x == 1 || y == 0 ? 1 : result;
}

// An angle as quadrant pi/2 + rest, with the rest within about pi/4 of zero.
struct __reduced_double {
    double rest;
    unsigned quadrant;
};

// Payne and Hanek's reduction, for 2^30 and above, with a window of 192 bits of 2/pi.
__device__ __noinline__ __reduced_double __reduce_huge_double(double x) {
    static const unsigned long long two_over_pi[] = {
        0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041, 0xfe5163abdebbc561,
        0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e, 0xe88235f52ebb4484, 0xe99c7026b45f7e41,
        0x3991d639835339f4, 0x9c845f8bbdf9283b, 0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7,
        0x4f463f669e5fea2d, 0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab};
    unsigned long long bits = __double_as_longlong(x), mantissa = (bits & 0xfffffffffffff) | 1ull << 52;
    unsigned skipped = (bits >> 52 & 0x7ff) - 1013, shift = skipped % 64;
    const unsigned long long *words = two_over_pi + skipped / 64;
    unsigned long long a = words[0] << shift | words[1] >> 1 >> (63 - shift);
    unsigned long long b = words[1] << shift | words[2] >> 1 >> (63 - shift);
    unsigned long long c = words[2] << shift | words[3] >> 1 >> (63 - shift);
    unsigned long long low = mantissa * b + __umul64hi(mantissa, c);
    unsigned long long high = mantissa * a + __umul64hi(mantissa, b) + (low < mantissa * b);

    unsigned quadrant = (high + (1ull << 61)) >> 62;
    high = high << 2 | low >> 62;
    unsigned long long sign = (long long)high >> 63; // all ones if the nearest quadrant lies above
    high ^= sign;
    low = low << 2 ^ sign;
    double head = (high >> 11) * 0x1p-53, tail = (high << 53 | low >> 11) * 0x1p-117;
    double rest = FMA(head, HALF_PI, FMA(head, HALF_PI_LOW, tail * HALF_PI)) + (x - x); // NaN for an infinity
    return {(sign != 0) != (x < 0) ? -rest : rest, x < 0 ? -quadrant : quadrant};
}

__device__ __reduced_double __reduce_angle(double x) {
    if (__builtin_fabs(x) >= 0x1p30)
        return __reduce_huge_double(x);
    double rounded = FMA(x, 0.6366197723675814, ROUNDER), n = rounded - ROUNDER;
    double rest = FMA(n, -HALF_PI_LOW, FMA(n, -HALF_PI, x));
    return {FMA(0 - n, -1.4973849048591698e-33, rest), (unsigned)__double2loint(rounded)};
}

// Half turns reduce exactly.
__device__ __reduced_double __reduce_half_turns(double x) {
    double turn = FMA(__builtin_rint(x * 0.5), -2, x), rounded = FMA(turn, 2, ROUNDER);
    double rest = FMA(rounded - ROUNDER, -0.5, turn);
    return {FMA(rest, 2 * HALF_PI, rest * (2 * HALF_PI_LOW)), (unsigned)__double2loint(rounded)};
}

// One polynomial, with the coefficients of the sine or of the cosine: most GPUs choose far faster than they multiply.
__device__ double __sin_in_quadrant(double r, unsigned quadrant) {
    bool is_cosine = quadrant & 1;
    double s = r * r;
    double p = is_cosine ? -1.1367972121509096e-11 : 0;
    p = FMA(p, s, is_cosine ? 2.087588628788687e-9 : 1.5918092905114907e-10);
    p = FMA(p, s, is_cosine ? -2.755731556350145e-7 : -2.5051131339848143e-8);
    p = FMA(p, s, is_cosine ? 2.480158729368528e-5 : 2.7557316100128336e-6);
    p = FMA(p, s, is_cosine ? -0.0013888888888880764 : -0.000198412698367539);
    p = FMA(p, s, is_cosine ? 0.04166666666666664 : 0.008333333333330946);
    p = FMA(p, s, is_cosine ? -0.5 : -0.16666666666666666);
    double first = is_cosine ? 1 : r, value = FMA(p, FMA(first, s, 0), first);
    return __hiloint2double(__double2hiint(value) ^ (quadrant & 2) << 30, __double2loint(value));
}

__device__ double __builtin_sin(double x) {
    __reduced_double angle = __reduce_angle(x);
    return __sin_in_quadrant(angle.rest, angle.quadrant);
}

__device__ double __builtin_cos(double x) {
    __reduced_double angle = __reduce_angle(x);
    return __sin_in_quadrant(angle.rest, angle.quadrant + 1);
}

__device__ void sincos(double x, double *sine, double *cosine) {
    __reduced_double angle = __reduce_angle(x);
    *sine = __sin_in_quadrant(angle.rest, angle.quadrant);
    *cosine = __sin_in_quadrant(angle.rest, angle.quadrant + 1);
}

// A zero of sinpi has the sign of x, and one of cospi is positive.
__device__ double __builtin_sinpi(double x) {
    __reduced_double angle = __reduce_half_turns(x);
    double value = __sin_in_quadrant(angle.rest, angle.quadrant);
    return value == 0 ? x * 0 : value;
}

__device__ double __builtin_cospi(double x) {
    __reduced_double angle = __reduce_half_turns(x);
    return __sin_in_quadrant(angle.rest, angle.quadrant + 1) + 0;
}

#undef ROUNDER
#undef LN2
#undef LN2_LOW
#undef LOG2_E
#undef HALF_PI
#undef HALF_PI_LOW
#undef FMA
