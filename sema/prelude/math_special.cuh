// The rarer functions that the math library lacks, or has only outside CUDA's bounds. Each is written once, for
// doubles, and math.cuh rounds its result for floats.

#define PI 3.141592653589793
#define TWO_OVER_ROOT_PI 1.1283791670955126

// Stirling's series, for x of 10 or more. The power is taken in two halves, which overflow no sooner than the result.
__device__ double __gamma_of_large(double x) {
    double t = 1 / (x * x);
    double series = 1.0 / 1188 + t * (-691.0 / 360360 + t * (1.0 / 156 + t * (-3617.0 / 122400)));
    series = (1.0 / 12 + t * (-1.0 / 360 + t * (1.0 / 1260 + t * (-1.0 / 1680 + t * series)))) / x;
    double root = __builtin_pow(x, x / 2 - 0.25);
    double scale = __builtin_fma(__builtin_expm1(series), 2.5066282746310007, 2.5066282746310007); // sqrt(2 pi)
    return root * __builtin_exp(-x) * scale * root;
}

// gamma(x) = gamma(x + n) / (x (x + 1) ... (x + n - 1)). `drift` gathers the relative error of each rounding.
__device__ double __gamma_of_positive(double x) {
    double product = 1, drift = 0, n = 0;
    for (; x + n < 10; n++) {
        double factor = x + n, next = __dmul_rn(product, factor);
        drift += (x - (factor - n)) / factor + __builtin_fma(product, factor, -next) / next;
        product = next;
    }
    double shifted = x + n;
    double quotient = __gamma_of_large(shifted) / product;
    if (n == 0 || quotient == __builtin_inf())
        return quotient;
    return __builtin_fma(quotient, (x - (shifted - n)) * 2.3 - drift, quotient); // 2.3 is the slope of log(gamma) here
}

__device__ __noinline__ double __builtin_tgamma(double x) {
    if (x == 0)
        return 1 / x;
    if (!(x < 172))
        return x * __builtin_inf();
    if (x == __builtin_floor(x) && x < 24) {
        double factorial = x > 0 ? 1 : __builtin_nan("");
        for (int factor = 2; factor < x; factor++)
            factorial *= factor;
        return factorial;
    }
    if (x > 0)
        return __gamma_of_positive(x);
    if (x > -0x1p-60)
        return 1 / x;

    // The reflection formula. Where gamma(-x) would overflow, its last factors are divided out one at a time.
    double result = PI / (-x * __builtin_sinpi(x));
    if (x < -190)
        return result * 0;
    double scale = 1;
    for (x = -x; x > 170; x--)
        scale *= x - 1;
    return result / __gamma_of_positive(x) / scale;
}

// The t for which erf(t) = p and erfc(t) = q, where p + q = 1 and both are positive; the smaller one is exact.
// Winitzki's estimate is refined by Newton's method: on erf near zero, and on log(erfc) in the tail.
__device__ __noinline__ double __invert_erf(double p, double q) {
    if (!(q > 0))
        return q == 0 ? __builtin_inf() : __builtin_nan("");
    double w = __builtin_log(q * (1 + p)), middle = 2 / (PI * 0.147) + w / 2;
    double t = p < 0.01 ? p / TWO_OVER_ROOT_PI : __builtin_sqrt(__builtin_sqrt(middle * middle - w / 0.147) - middle);
    for (int step = 0; step < 4; step++) {
        double slope = TWO_OVER_ROOT_PI * __builtin_exp(-t * t);
        if (p < 0.5) {
            t -= (__builtin_erf(t) - p) / slope;
        } else {
            double tail = __builtin_erfc(t);
            t += tail > 0 ? __builtin_log1p((tail - q) / q) * (tail / slope) : -0.02;
        }
    }
    return t;
}

__device__ double __builtin_erfinv(double x) {
    return __builtin_copysign(__invert_erf(__builtin_fabs(x), 1 - __builtin_fabs(x)), x);
}

__device__ double __builtin_erfcinv(double x) {
    return __builtin_copysign(__invert_erf(__builtin_fabs(1 - x), x > 1 ? 2 - x : x), 1 - x);
}

// erfc(-x / sqrt(2)) / 2. In the tail, erfc magnifies the rounding of its argument t by 2t, which is made good.
__device__ double __builtin_normcdf(double x) {
    double t = __dmul_rn(x, -0.7071067811865476);
    double lost = __builtin_fma(x, 4.833646656726457e-17, __builtin_fma(x, -0.7071067811865476, -t));
    double tail = __builtin_erfc(t) / 2;
    return t > 1 && t < 28 ? __builtin_fma(tail, -2 * t * lost, tail) : tail;
}

__device__ double __builtin_normcdfinv(double p) { return -1.4142135623730951 * __builtin_erfcinv(2 * p); }

// One step of Newton's method mends the two roundings.
__device__ double __builtin_rcbrt(double x) {
    double r = 1 / __builtin_cbrt(x), square = __dmul_rn(r, r), scaled = __dmul_rn(r, x);
    double error = __builtin_fma(-square, scaled, 1) - __builtin_fma(r, r, -square) * scaled -
                   __builtin_fma(r, x, -scaled) * square;
    return error == error ? __builtin_fma(r, error / 3, r) : r;
}

// Half away from zero. The difference is exact, where adding a half might round up.
__device__ double __builtin_round(double x) {
    double whole = __builtin_trunc(x);
    return __builtin_fabs(x - whole) >= 0.5 ? whole + __builtin_copysign(1, x) : whole;
}

// The exponent of a finite number other than zero.
__device__ int __exponent_of(double x) {
    long long bits = __double_as_longlong(x) & 0x7fffffffffffffff;
    return bits >> 52 ? (bits >> 52) - 1023 : -1011 - __clzll(bits);
}

__device__ double __builtin_logb(double x) {
    return x == 0 ? -__builtin_inf() : x - x == 0 ? __exponent_of(x) : x * x;
}

__device__ int ilogb(double x) { return x == 0 || x != x ? -0x7fffffff - 1 : x - x == 0 ? __exponent_of(x) : 0x7fffffff; }

__device__ double frexp(double x, int *exponent) {
    int found = x != 0 && x - x == 0 ? __exponent_of(x) + 1 : 0;
    *exponent = found;
    return __builtin_ldexp(x, -found);
}

#undef PI
#undef TWO_OVER_ROOT_PI
