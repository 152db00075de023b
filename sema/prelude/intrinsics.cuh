// min, max and abs, and the integer and floating-point intrinsics that are not rows of the builtin table.

// As in CUDA, a signed and an unsigned operand give an unsigned result, and an int with a float is ambiguous.
#define INTEGER_OVERLOADS(name, T, bits)                                                                               \
    __device__ T name(T a, T b) { return __builtin_##name##_i##bits(a, b); }                                           \
    __device__ unsigned T name(unsigned T a, unsigned T b) { return __builtin_##name##_u##bits(a, b); }                \
    __device__ unsigned T name(T a, unsigned T b) { return __builtin_##name##_u##bits(a, b); }                         \
    __device__ unsigned T name(unsigned T a, T b) { return __builtin_##name##_u##bits(a, b); }

#define MIN_OR_MAX(name)                                                                                               \
    INTEGER_OVERLOADS(name, int, 32)                                                                                   \
    INTEGER_OVERLOADS(name, long, 64)                                                                                  \
    INTEGER_OVERLOADS(name, long long, 64)                                                                             \
    __device__ float name(float a, float b) { return f##name##f(a, b); }                                               \
    __device__ double name(double a, double b) { return __builtin_f##name(a, b); }                                     \
    __device__ double name(float a, double b) { return __builtin_f##name(a, b); }                                      \
    __device__ double name(double a, float b) { return __builtin_f##name(a, b); }                                      \
    __device__ unsigned u##name(unsigned a, unsigned b) { return __builtin_##name##_u32(a, b); }                       \
    __device__ long long ll##name(long long a, long long b) { return __builtin_##name##_i64(a, b); }                   \
    __device__ unsigned long long ull##name(unsigned long long a, unsigned long long b) {                              \
        return __builtin_##name##_u64(a, b);                                                                           \
    }

MIN_OR_MAX(min)
MIN_OR_MAX(max)

__device__ int abs(int x) { return __builtin_abs_32(x); }
__device__ long abs(long x) { return __builtin_abs_64(x); }
__device__ long long abs(long long x) { return __builtin_abs_64(x); }
__device__ float abs(float x) { return fabsf(x); }
__device__ double abs(double x) { return __builtin_fabs(x); }
__device__ long labs(long x) { return __builtin_abs_64(x); }
__device__ long long llabs(long long x) { return __builtin_abs_64(x); }

__device__ int __popcll(unsigned long long x) { return __builtin_ones_64(x); }
__device__ int __clzll(long long x) { return __builtin_leading_zeros_64(x); }

// x & -x keeps the lowest set bit alone.
__device__ int __ffs(int x) { return 32 - __clz(x & -(unsigned)x); }
__device__ int __ffsll(long long x) { return 64 - __clzll(x & -(unsigned long long)x); }

// The instruction gives the top bit of each selector a meaning, which the function does not have.
__device__ unsigned __byte_perm(unsigned x, unsigned y, unsigned selectors) {
    return __builtin_permute(x, y, selectors & 0x7777);
}

__device__ unsigned __funnelshift_l(unsigned low, unsigned high, unsigned count) {
    return __builtin_funnel_left(high, low, count);
}
__device__ unsigned __funnelshift_r(unsigned low, unsigned high, unsigned count) {
    return __builtin_funnel_right(high, low, count);
}
__device__ unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned count) {
    return count < 32 ? __builtin_funnel_left(high, low, count) : low;
}
__device__ unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned count) {
    return count < 32 ? __builtin_funnel_right(high, low, count) : high;
}

// Averages that cannot overflow, rounded down and up.
__device__ int __hadd(int a, int b) { return (a & b) + ((a ^ b) >> 1); }
__device__ int __rhadd(int a, int b) { return (a | b) - ((a ^ b) >> 1); }
__device__ unsigned __uhadd(unsigned a, unsigned b) { return (a & b) + ((a ^ b) >> 1); }
__device__ unsigned __urhadd(unsigned a, unsigned b) { return (a | b) - ((a ^ b) >> 1); }

#define DOT_PRODUCT_OF_BYTES(T, vector)                                                                                \
    __device__ T __dp4a(vector a, vector b, T sum) {                                                                   \
        return (unsigned)sum + (a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w);                                        \
    }                                                                                                                  \
    __device__ T __dp4a(T a, T b, T sum) {                                                                             \
        return __dp4a(make_##vector(a, a >> 8, a >> 16, a >> 24), make_##vector(b, b >> 8, b >> 16, b >> 24), sum);    \
    }

DOT_PRODUCT_OF_BYTES(int, char4)
DOT_PRODUCT_OF_BYTES(unsigned, uchar4)

__device__ int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
__device__ int __double2loint(double x) { return __double_as_longlong(x); }
__device__ double __hiloint2double(int high, int low) {
    return __longlong_as_double((unsigned long long)high << 32 | (unsigned)low);
}
__device__ double __int2double_rn(int x) { return x; }
__device__ double __uint2double_rn(unsigned x) { return x; }

#define SUBTRACTIONS(mode)                                                                                             \
    __device__ float __fsub_##mode(float a, float b) { return __fadd_##mode(a, -b); }                                  \
    __device__ double __dsub_##mode(double a, double b) { return __dadd_##mode(a, -b); }

SUBTRACTIONS(rn)
SUBTRACTIONS(rz)
SUBTRACTIONS(ru)
SUBTRACTIONS(rd)

__device__ float __frsqrt_rn(float x) { return __drcp_rn(__dsqrt_rn(x)); }

// The fast functions, each of which is the special function unit's result, scaled.
__device__ float __expf(float x) { return exp2f(x * 1.44269502f); }
__device__ float __exp10f(float x) { return exp2f(x * 3.32192802f); }
__device__ float __logf(float x) { return __log2f(x) * 0.693147182f; }
__device__ float __log10f(float x) { return __log2f(x) * 0.30103001f; }
__device__ float __powf(float x, float y) { return exp2f(y * __log2f(x)); }
__device__ float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
__device__ float __tanhf(float x) { return tanhf(x); }
__device__ void __sincosf(float x, float *sine, float *cosine) {
    *sine = __sinf(x);
    *cosine = __cosf(x);
}

#undef INTEGER_OVERLOADS
#undef MIN_OR_MAX
#undef DOT_PRODUCT_OF_BYTES
#undef SUBTRACTIONS
