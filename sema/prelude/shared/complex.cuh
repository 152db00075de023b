// cuComplex.h, for host and device code alike. It is C as well as C++. MINICU_BOTH is what stands before a function.

typedef float2 cuFloatComplex;
typedef float2 cuComplex;
typedef double2 cuDoubleComplex;

// `f` is what ends the name of a function for floats, and is empty for doubles.
#define MINICU_COMPLEX(Complex, Real, f)                                                                               \
    MINICU_BOTH Complex make_##Complex(Real real, Real imaginary) {                                                    \
        Complex z = {real, imaginary};                                                                                 \
        return z;                                                                                                      \
    }                                                                                                                  \
    MINICU_BOTH Real cuCreal##f(Complex z) { return z.x; }                                                             \
    MINICU_BOTH Real cuCimag##f(Complex z) { return z.y; }                                                             \
    MINICU_BOTH Real cuCabs##f(Complex z) { return hypot##f(z.x, z.y); }                                               \
    MINICU_BOTH Complex cuConj##f(Complex z) { return make_##Complex(z.x, -z.y); }                                     \
    MINICU_BOTH Complex cuCadd##f(Complex a, Complex b) { return make_##Complex(a.x + b.x, a.y + b.y); }               \
    MINICU_BOTH Complex cuCsub##f(Complex a, Complex b) { return make_##Complex(a.x - b.x, a.y - b.y); }               \
    MINICU_BOTH Complex cuCmul##f(Complex a, Complex b) {                                                              \
        return make_##Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);                                           \
    }                                                                                                                  \
    MINICU_BOTH Complex cuCfma##f(Complex a, Complex b, Complex c) {                                                   \
        return make_##Complex(a.x * b.x + c.x - a.y * b.y, a.x * b.y + c.y + a.y * b.x);                               \
    }                                                                                                                  \
    /* Both are scaled first, so that the square of the divisor's length neither overflows nor underflows. */          \
    MINICU_BOTH Complex cuCdiv##f(Complex a, Complex b) {                                                              \
        Real scale = 1 / (fabs##f(b.x) + fabs##f(b.y));                                                                \
        Complex dividend = make_##Complex(a.x * scale, a.y * scale);                                                   \
        Complex divisor = make_##Complex(b.x * scale, b.y * scale);                                                    \
        Complex product = cuCmul##f(dividend, cuConj##f(divisor));                                                     \
        Real reciprocal = 1 / (divisor.x * divisor.x + divisor.y * divisor.y);                                         \
        return make_##Complex(product.x * reciprocal, product.y * reciprocal);                                         \
    }

MINICU_COMPLEX(cuFloatComplex, float, f)
MINICU_COMPLEX(cuDoubleComplex, double, )
#undef MINICU_COMPLEX

MINICU_BOTH cuFloatComplex make_cuComplex(float real, float imaginary) { return make_cuFloatComplex(real, imaginary); }
MINICU_BOTH cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return make_cuDoubleComplex(z.x, z.y); }
MINICU_BOTH cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) {
    return make_cuFloatComplex((float)z.x, (float)z.y);
}
