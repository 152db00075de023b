// The rarer functions that the math library lacks, or has only outside CUDA's bounds. Most are written only here, for
// doubles, and math.cuh rounds their results for floats.

#define PI 3.141592653589793
#define TWO_OVER_ROOT_PI 1.1283791670955126

// Stirling's series, for x of 10 or more. The power is taken in two halves, which overflow no sooner than the result.
__device__ double __gamma_of_large(double x) {
    double t = 1 / (x * x);
    double series = 1.0 / 1188 + t * (-691.0 / 360360 + t * (1.0 / 156 + t * (-3617.0 / 122400)));
    series = (1.0 / 12 + t * (-1.0 / 360 + t * (1.0 / 1260 + t * (-1.0 / 1680 + t * series)))) / x;
    double root = pow(x, x / 2 - 0.25);
    double scale = fma(__builtin_expm1(series), 2.5066282746310007, 2.5066282746310007); // sqrt(2 pi)
    return root * exp(-x) * scale * root;
}

// gamma(x) = gamma(x + n) / (x (x + 1) ... (x + n - 1)). `drift` gathers the relative error of each rounding.
__device__ double __gamma_of_positive(double x) {
    double product = 1, drift = 0, n = 0;
    for (; x + n < 10; n++) {
        double factor = x + n, next = __dmul_rn(product, factor);
        drift += (x - (factor - n)) / factor + fma(product, factor, -next) / next;
        product = next;
    }
    double shifted = x + n;
    double quotient = __gamma_of_large(shifted) / product;
    if (n == 0 || quotient == __builtin_inf())
        return quotient;
    return fma(quotient, (x - (shifted - n)) * 2.3 - drift, quotient); // 2.3 is the slope of log(gamma) here
}

__device__ __noinline__ double __builtin_tgamma(double x) {
    if (x == 0)
        return 1 / x;
    if (!(x < 172))
        return x * __builtin_inf();
    if (x == floor(x) && x < 24) {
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
    double result = PI / (-x * sinpi(x));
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
    double w = log(q * (1 + p)), middle = 2 / (PI * 0.147) + w / 2;
    double t = p < 0.01 ? p / TWO_OVER_ROOT_PI : sqrt(sqrt(middle * middle - w / 0.147) - middle);
    for (int step = 0; step < 4; step++) {
        double slope = TWO_OVER_ROOT_PI * exp(-t * t);
        if (p < 0.5) {
            t -= (__builtin_erf(t) - p) / slope;
        } else if (q > 1e-290) {
            double tail = erfc(t);
            t += log1p((tail - q) / q) * (tail / slope);
        } else { // erfc(t) would be subnormal, but its asymptotic series is short here
            double h = 1 / (2 * t * t), series = 1 - h * (1 - 3 * h * (1 - 5 * h * (1 - 7 * h)));
            t += (log(series * TWO_OVER_ROOT_PI / (2 * t)) - fma(t, t, log(q))) * series / (2 * t);
        }
    }
    return t;
}

__device__ double __builtin_erfinv(double x) {
    return copysign(__invert_erf(fabs(x), 1 - fabs(x)), x);
}

__device__ double __builtin_erfcinv(double x) {
    return copysign(__invert_erf(fabs(1 - x), x > 1 ? 2 - x : x), 1 - x);
}

// erfc(-x / sqrt(2)) / 2. In the tail, erfc magnifies the rounding of its argument t by 2t, which is made good.
__device__ double __builtin_normcdf(double x) {
    double t = __dmul_rn(x, -0.7071067811865476);
    double lost = fma(x, 4.833646656726457e-17, fma(x, -0.7071067811865476, -t));
    double tail = __builtin_erfc(t) / 2;
    return t > 1 && t < 28 ? fma(tail, -2 * t * lost, tail) : tail;
}

__device__ double __builtin_normcdfinv(double p) { return 0 - 1.4142135623730951 * __builtin_erfcinv(2 * p); }

// exp(x^2) erfc(x). The exponential magnifies the rounding of the square, which is made good. Far out, where the
// factors would overflow and underflow, there is a short asymptotic series.
__device__ double __builtin_erfcx(double x) {
    double square = __dmul_rn(x, x);
    if (x < -27)
        return __builtin_inf();
    if (x < 8) {
        double product = exp(square) * erfc(x);
        return isinf(product) ? product : fma(product, fma(x, x, -square), product);
    }
    double series = 1, ratio = 0.5 / square;
    for (int odd = 41; odd > 0; odd -= 2)
        series = fma(-odd * ratio, series, 1);
    return series * (TWO_OVER_ROOT_PI / 2) / x;
}

// One step of Newton's method mends the two roundings.
__device__ double __builtin_rcbrt(double x) {
    double r = 1 / __builtin_cbrt(x), square = __dmul_rn(r, r), scaled = __dmul_rn(r, x);
    double error = fma(-square, scaled, 1) - fma(r, r, -square) * scaled -
                   fma(r, x, -scaled) * square;
    return error == error ? fma(r, error / 3, r) : r;
}

// A sum of squares, of numbers that were multiplied by `scale` so that it neither overflows nor underflows.
struct __scaled_squares {
    double sum, lost, scale; // `lost` is what rounding took from the sum
};

__device__ void __add_square(__scaled_squares &squares, double x) {
    double scaled = x * squares.scale, square = __dmul_rn(scaled, scaled), sum = squares.sum + square;
    squares.lost += fmin(squares.sum, square) - (sum - fmax(squares.sum, square)) + fma(scaled, scaled, -square);
    squares.sum = sum;
}

__device__ __scaled_squares __squares_of(double x, double y, double z = 0, double w = 0) {
    double largest = fmax(fmax(fabs(x), fabs(y)), fmax(fabs(z), fabs(w)));
    if (isinf(largest)) // which wins even over a NaN
        return {largest, 0, 1};
    __scaled_squares squares = {0, 0, largest > 0x1p400 ? 0x1p-600 : largest < 0x1p-400 ? 0x1p600 : 1};
    __add_square(squares, x);
    __add_square(squares, y);
    __add_square(squares, z);
    __add_square(squares, w);
    return squares;
}

__device__ double __length(__scaled_squares squares) { return sqrt(squares.sum) / squares.scale; }

__device__ double __inverse_length(__scaled_squares squares) {
    double r = rsqrt(squares.sum), root = __dmul_rn(squares.sum, r);
    double error = fma(-root, r, 1) - fma(squares.lost, r, fma(squares.sum, r, -root)) * r;
    return (isnan(error) ? r : fma(error, r / 2, r)) * squares.scale; // one step of Newton's method
}

__device__ double __builtin_hypot(double x, double y) { return __length(__squares_of(x, y)); }

#undef PI
#undef TWO_OVER_ROOT_PI
