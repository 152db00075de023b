/* The table of math functions, and the references that the C library lacks. */
#include "tests/math/functions.h"

#include <math.h>

static const long double pi = 3.14159265358979323846264338327950288L;
static const long double root_two = 1.41421356237309504880168872420969808L;

static long double exp10_of(long double x) {
    return powl(10, x);
}
static long double rsqrt_of(long double x) {
    return 1 / sqrtl(x);
}
static long double rcbrt_of(long double x) {
    return 1 / cbrtl(x);
}
static long double rhypot_of(long double x, long double y) {
    return 1 / hypotl(x, y);
}
static long double norm3d_of(long double x, long double y) {
    return hypotl(hypotl(x, y), y);
}
static long double norm4d_of(long double x, long double y) {
    return root_two * hypotl(x, y);
}
static long double rnorm3d_of(long double x, long double y) {
    return 1 / norm3d_of(x, y);
}
static long double rnorm4d_of(long double x, long double y) {
    return 1 / norm4d_of(x, y);
}
static long double ldexp_of(long double x, long double y) {
    return ldexpl(x, (int)fminl(fmaxl(y, -5000), 5000));
}

static long double frexp_of(long double x) {
    int exponent = 0;
    return frexpl(x, &exponent);
}

static long double modf_of(long double x) {
    long double whole = 0;
    return modfl(x, &whole);
}

static long double sinpi_of(long double x) {
    long double rest = remainderl(x, 2); // exact, as is each step to a quarter turn
    if (fabsl(rest) > 0.5L)
        rest = copysignl(1, rest) - rest;
    return rest == 0 ? copysignl(0, x) : sinl(pi * rest);
}

static long double cospi_of(long double x) {
    return sinl(pi * (0.5L - fabsl(remainderl(x, 2))));
}

/* erfc magnifies the rounding of its argument, so the part that was lost is put back along the slope. */
static long double normcdf_of(long double x) {
    long double t = -x / root_two;
    if (!(t > 1 && t < 100))
        return erfcl(t) / 2;
    long double square = t * t;
    long double lost = (fmal(x / 2, x, -square) - fmal(t, t, -square)) / (2 * t);
    return erfcl(t) / 2 - lost * expl(-square) / sqrtl(pi);
}

/* The t >= 0 with erf(t) = p, which is the same as erfc(t) = q, by bisection on the smaller of the two. */
static long double invert_erf(long double p, long double q) {
    if (!(q > 0))
        return q == 0 ? INFINITY : NAN;
    long double low = p < 0.5L ? p / 2 : 0.25L;
    long double high = p < 0.5L ? p : 32;
    for (int step = 0; step < 66; step++) {
        long double middle = (low + high) / 2;
        if (p < 0.5L ? erfl(middle) < p : erfcl(middle) > q)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* Far out, by Laplace's continued fraction. */
static long double erfcx_of(long double x) {
    if (x < -100)
        return INFINITY;
    if (x < 10)
        return expl(x * x) * (1 + fmal(x, x, -(x * x))) * erfcl(x);
    long double fraction = x;
    for (int step = 40; step > 0; step--)
        fraction = x + step / 2.0L / fraction;
    return 1 / (fraction * sqrtl(pi));
}

static long double erfinv_of(long double x) {
    return copysignl(invert_erf(fabsl(x), 1 - fabsl(x)), x);
}
static long double erfcinv_of(long double x) {
    return copysignl(invert_erf(fabsl(1 - x), x > 1 ? 2 - x : x), 1 - x);
}
static long double normcdfinv_of(long double p) {
    return 0 - root_two * erfcinv_of(2 * p);
}

const MathFunction math_functions[] = {
    {"sqrt", {0, 0}, 100, .unary = sqrtl},
    {"rsqrt", {2, 1}, 100, .unary = rsqrt_of},
    {"cbrt", {1, 1}, 100, .unary = cbrtl},
    {"rcbrt", {1, 1}, 100, .unary = rcbrt_of},
    {"hypot", {3, 2}, 100, .binary = hypotl},
    {"rhypot", {2, 1}, 100, .binary = rhypot_of},
    {"norm3d", {3, 2}, 100, .binary = norm3d_of, .call = "(x, y, y)"},
    {"norm4d", {3, 2}, 100, .binary = norm4d_of, .call = "(x, y, y, x)"},
    {"rnorm3d", {2, 1}, 100, .binary = rnorm3d_of, .call = "(x, y, y)"},
    {"rnorm4d", {2, 1}, 100, .binary = rnorm4d_of, .call = "(x, y, y, x)"},
    {"exp", {2, 1}, 750, .unary = expl},
    {"exp2", {2, 1}, 1100, .unary = exp2l},
    {"exp10", {2, 1}, 330, .unary = exp10_of},
    {"expm1", {1, 1}, 720, .unary = expm1l},
    {"log", {1, 1}, 4, .unary = logl},
    {"log2", {1, 1}, 4, .unary = log2l},
    {"log10", {2, 1}, 4, .unary = log10l},
    {"log1p", {1, 1}, 4, .unary = log1pl},
    {"pow", {4, 2}, 300, .binary = powl},
    {"sin", {2, 2}, 1e5, .unary = sinl},
    {"cos", {2, 2}, 1e5, .unary = cosl},
    {"tan", {4, 2}, 1e5, .unary = tanl},
    {"sinpi", {1, 2}, 10, .unary = sinpi_of},
    {"cospi", {1, 2}, 10, .unary = cospi_of},
    {"asin", {2, 2}, 1, .unary = asinl},
    {"acos", {2, 2}, 1, .unary = acosl},
    {"atan", {2, 2}, 10, .unary = atanl},
    {"atan2", {3, 2}, 10, .binary = atan2l},
    {"sinh", {3, 2}, 720, .unary = sinhl},
    {"cosh", {2, 1}, 720, .unary = coshl},
    {"tanh", {2, 1}, 20, .unary = tanhl},
    {"asinh", {3, 3}, 10, .unary = asinhl},
    {"acosh", {4, 3}, 10, .unary = acoshl},
    {"atanh", {3, 2}, 1, .unary = atanhl},
    {"erf", {2, 2}, 6, .unary = erfl},
    {"erfc", {4, 5}, 28, .unary = erfcl},
    {"erfcx", {4, 4}, 30, .unary = erfcx_of},
    {"erfinv", {2, 5}, 1, .unary = erfinv_of},
    {"erfcinv", {4, 6}, 2, .unary = erfcinv_of},
    {"normcdf", {5, 5}, 40, .unary = normcdf_of},
    {"normcdfinv", {5, 8}, 1, .unary = normcdfinv_of},
    {"lgamma", {6, 4}, 40, .unary = lgammal, .exempt_from = -23.0001, .exempt_to = -2.2637},
    {"tgamma", {5, 10}, 200, .unary = tgammal},
    {"fmod", {0, 0}, 100, .binary = fmodl},
    {"remainder", {0, 0}, 100, .binary = remainderl},
    {"remquo", {0, 0}, 100, .binary = remainderl, .call = "(x, y, &exponent)"},
    {"ldexp", {0, 0}, 1200, .binary = ldexp_of, .call = "(x, (int)fmin(fmax(y, -5000.0f), 5000.0f))"},
    {"frexp", {0, 0}, 100, .unary = frexp_of, .call = "(x, &exponent)"},
    {"modf", {0, 0}, 100, .unary = modf_of, .call = "(x, &y)"},
    {"logb", {0, 0}, 100, .unary = logbl},
    {"floor", {0, 0}, 100, .unary = floorl},
    {"ceil", {0, 0}, 100, .unary = ceill},
    {"trunc", {0, 0}, 100, .unary = truncl},
    {"round", {0, 0}, 100, .unary = roundl},
    {"rint", {0, 0}, 100, .unary = rintl},
};

const size_t math_function_count = sizeof math_functions / sizeof math_functions[0];
