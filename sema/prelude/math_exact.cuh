// Functions whose results are exact: roundings, exponents and remainders.

// Half away from zero. The difference is exact, where adding a half might round up.
__device__ double __builtin_round(double x) {
    double whole = trunc(x);
    return fabs(x - whole) >= 0.5 ? whole + copysign(1.0, x) : whole;
}

// A sum that is rounded toward zero never reaches the next whole number too early.
__device__ float roundf(float x) { return truncf(__fadd_rz(x, copysignf(0.5f, x))); }

// Of a finite number other than zero.
__device__ int __exponent_of(double x) {
    long long bits = __double_as_longlong(x) & 0x7fffffffffffffff;
    return bits >> 52 ? (bits >> 52) - 1023 : -1011 - __clzll(bits);
}

__device__ double __builtin_logb(double x) {
    return x == 0 ? -__builtin_inf() : isfinite(x) ? __exponent_of(x) : x * x;
}

__device__ int ilogb(double x) {
    return x == 0 || isnan(x) ? -0x7fffffff - 1 : isinf(x) ? 0x7fffffff : __exponent_of(x);
}

// For n from -1022 to 1023.
__device__ double __power_of_two(int n) { return __hiloint2double((n + 1023) << 20, 0); }

// A step down stops 53 bits short of the subnormals, so that only the last product can round.
__device__ double __builtin_ldexp(double x, long exponent) {
    int n = max(min(exponent, 2200L), -2200L);
    for (; n > 1023; n -= 1023)
        x *= 0x1p1023;
    for (; n < -1022; n += 969)
        x *= 0x1p-969;
    return x * __power_of_two(n);
}

__device__ double frexp(double x, int *exponent) {
    int found = x != 0 && isfinite(x) ? __exponent_of(x) + 1 : 0;
    *exponent = found;
    return __builtin_ldexp(x, -found);
}

// The remainder of a by b, where their quotient is small enough to be off by at most one. The fma is then exact.
__device__ double __short_remainder(double a, double b) {
    double rest = fma(-floor(__ddiv_rn(a, b)), b, a);
    return rest < 0 ? rest + b : rest;
}

__device__ float __short_remainder(float a, float b) {
    float rest = fmaf(-floorf(__fdiv_rn(a, b)), b, a);
    return rest < 0 ? rest + b : rest;
}

// Long division, 50 bits at a time.
__device__ __noinline__ double __long_remainder(double a, double b) {
    if (!(b > 0) || !isfinite(a))
        return __builtin_nan("");
    while (a >= b)
        a = __short_remainder(a, __builtin_ldexp(b, max(__exponent_of(a) - __exponent_of(b) - 50, 0)));
    return a;
}

// The same in floats, a bit at a time: a call costs its kernel as many registers as the function needs.
__device__ __noinline__ float __long_remainder(float a, float b) {
    if (!(b > 0) || !isfinite(a))
        return __builtin_nanf("");
    float multiple = b;
    while (multiple * 2 <= a)
        multiple *= 2;
    for (; a >= b; multiple *= 0.5f)
        a -= a >= multiple ? multiple : 0;
    return a;
}

__device__ double __builtin_fmod(double x, double y) {
    double a = fabs(x), b = fabs(y);
    return copysign(a < b ? a : a < b * 0x1p50 ? __short_remainder(a, b) : __long_remainder(a, b), x);
}

__device__ float fmodf(float x, float y) {
    float a = fabsf(x), b = fabsf(y);
    bool is_short = a < b * 0x1p22f && b > 0x1p-100f; // below that, --ftz=true may flush what is to be corrected
    return copysignf(a < b ? a : is_short ? __short_remainder(a, b) : __long_remainder(a, b), x);
}

// The quotient is rounded to nearest, and a tie to even: so its parity is found first, from the remainder by 2y.
__device__ double __builtin_remainder(double x, double y) {
    double b = fabs(y), rest = __long_remainder(fabs(x), 2 * b);
    bool is_odd = rest >= b;
    if (is_odd)
        rest -= b;
    if (rest > b - rest || (rest == b - rest && is_odd))
        rest -= b;
    return signbit(x) ? -rest : rest;
}

__device__ float remainderf(float x, float y) { return __builtin_remainder(x, y); }

// The same, with the sign and the last three bits of the quotient.
__device__ double remquo(double x, double y, int *quotient) {
    double b = fabs(y), rest = __long_remainder(fabs(x), 8 * b);
    int count = 0;
    for (int part = 4; part > 0; part /= 2) {
        if (rest >= part * b) {
            rest -= part * b;
            count += part;
        }
    }
    if (rest > b - rest || (rest == b - rest && count % 2)) {
        rest -= b;
        count++;
    }
    *quotient = signbit(x) == signbit(y) ? count % 8 : -(count % 8);
    return signbit(x) ? -rest : rest;
}

__device__ float remquof(float x, float y, int *quotient) { return remquo((double)x, (double)y, quotient); }
__device__ float remquo(float x, float y, int *quotient) { return remquof(x, y, quotient); }
