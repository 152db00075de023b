// Calls all that a 16-bit format has in both host and device code, on edge values and random ones, and prints a digest
// of each group's results for each side. The includer defines Small, Pair, NAME(a, b) and INFINITE.
#include <cstdio>
#include <type_traits>

constexpr int INPUTS = 1024;

struct Digest {
    unsigned long long value;

    __host__ __device__ void add(unsigned long long bits) {
        value = (value ^ bits) * 0x9e3779b97f4a7c15 + (value >> 31);
    }
    template <class Integer> __host__ __device__ Digest &operator<<(Integer x) {
        return add(x), *this;
    }
    // A NaN's sign and payload are not promised.
    __host__ __device__ Digest &operator<<(Small x) {
        return add(__hisnan(x) ? 1 : NAME(__, _as_ushort)(x)), *this;
    }
    __host__ __device__ Digest &operator<<(Pair x) {
        return *this << x.x << x.y;
    }
};

enum {
    CASTS,
    TO_INTEGERS,
    FROM_REALS,
    FROM_INTEGERS,
    OPERATORS,
    PAIR_OPERATORS,
    ARITHMETIC,
    COMPARISONS,
    PAIRS,
    GROUPS
};
const char *const group_names[GROUPS] = {"casts",         "to integers", "from reals",
                                         "from integers", "operators",   "operators of pairs",
                                         "arithmetic",    "comparisons", "pairs"};

__host__ __device__ unsigned long long scramble(unsigned long long seed) {
    seed = (seed + 1) * 0x9e3779b97f4a7c15;
    return (seed ^ seed >> 29) * 0xbf58476d1ce4e5b9;
}

// The first 256 inputs meet each pair of edges.
__host__ __device__ Small pick(int input, int operand) {
    const unsigned short edges[8] = {0, 1, 0x3c00, 0x3f80, 0x5cb0, INFINITE - 1, INFINITE, INFINITE + 1};
    int edge = input >> 4 * (operand % 2) & 15;
    unsigned short bits = input < 256 ? edges[edge / 2] | edge % 2 << 15 : scramble(4 * input + operand) >> 48;
    return NAME(__ushort_as_, )(bits);
}

__host__ __device__ void evaluate(int input, Digest *digests) {
    Small a = pick(input, 0), b = pick(input, 1);
    Pair p = NAME(make_, 2)(a, pick(input, 3)), q = NAME(make_, 2)(b, input % 3 ? pick(input, 2) : p.y);
    long long integer = (long long)scramble(input) >> input % 64;
    // At a tie between two neighbours, or a hair from it.
    double tie = ((double)(float)a + (float)NAME(__short_as_, )(NAME(__, _as_short)(a) + 1)) / 2;
    double near = tie * (1 + (input % 3 - 1) * 0x1p-40);
    float real = input % 2 ? (float)tie : (float)(tie * 1.0003);

    using plain = std::conditional<(char)-1 < 0, char, signed char>::type; // the digests are of a signed one
    unsigned char implicit = a;
    digests[CASTS] << implicit << (bool)a << (plain)a << (signed char)a << (short)a << (unsigned short)a << (int)a
                   << (unsigned)a << (long)a << (unsigned long)a << (long long)a << (unsigned long long)a;
    digests[TO_INTEGERS] << NAME(__, 2char_rz)(a) << NAME(__, 2uchar_rz)(a) << NAME(__, 2short_rz)(a)
                         << NAME(__, 2ushort_rz)(a) << NAME(__, 2int_rz)(a) << NAME(__, 2uint_rz)(a)
                         << NAME(__, 2ll_rz)(a) << NAME(__, 2ull_rz)(a);
    digests[FROM_REALS] << Small(near) << NAME(__double2, )(near) << Small(real) << NAME(__float2, _rz)(real)
                        << NAME(__float2, _ru)(real) << NAME(__float2, _rd)(real) << Small(NAME(__, 2float)(a));
    digests[FROM_INTEGERS] << Small(integer) << Small((unsigned long long)integer) << Small((int)integer)
                           << Small((unsigned)integer) << Small((short)integer) << NAME(__int2, _rn)((int)integer);

    Small c = a;
    digests[OPERATORS] << a + b << a - b << a * b << +a << -a << (a == b) << (a != b) << (a < b) << (a <= b) << (a > b)
                       << (a >= b) << Small(c += b) << c++ << Small(--c) << Small(c -= a) << Small(c *= b);
    Pair r = p;
    digests[PAIR_OPERATORS] << p + q << p - q << p * q << +p << -p << (p == q) << (p != q) << (p < q) << (p <= q)
                            << (p > q) << (p >= q) << Pair(r += q) << r-- << Pair(++r) << Pair(r -= p) << Pair(r *= q);
    digests[ARITHMETIC] << __hadd_rn(a, b) << __hsub_sat(a, b) << __hmul_sat(a, b) << __hmul2_rn(p, q)
                        << __hadd2_sat(p, q) << __habs(a) << __hneg2(p) << __hmax(a, b) << __hmin(a, b)
                        << __hdiv(a, Small(4)) << __h2div(p, Pair(Small(2), Small(-8)));
    // Adding zero hides a zero's sign, on which CUDA's own two sides disagree here.
    digests[ARITHMETIC] << __hmax_nan(a, b) + Small(0) << __hmin2_nan(p, q) + Pair(Small(0), Small(0));
    digests[COMPARISONS] << __hne(a, b) << __hneu(a, b) << __hequ(a, b) << __hltu(a, b) << __hgeu(a, b) << __hle2(p, q)
                         << __hgtu2(p, q) << __hbne2(p, q) << __hbleu2(p, q) << __heq2_mask(p, q) << __hltu2_mask(p, q)
                         << __hisinf(a) << __hisnan2(p);
    digests[PAIRS] << NAME(__lows2, 2)(p, q) << NAME(__highs2, 2)(p, q) << __lowhigh2highlow(p) << NAME(__high2, 2)(p)
                   << NAME(__float22, 2_rn)(NAME(__, 22float2)(q)) << NAME(__floats2, 2_rn)(real, __low2float(p));
}

__global__ void on_device(Digest *digests) {
    evaluate(blockIdx.x * blockDim.x + threadIdx.x, digests + (blockIdx.x * blockDim.x + threadIdx.x) * GROUPS);
}

int main() {
    static Digest host[INPUTS][GROUPS], device[INPUTS][GROUPS];
    Digest *digests;
    cudaMalloc(&digests, sizeof device);
    cudaMemset(digests, 0, sizeof device);
    on_device<<<INPUTS / 64, 64>>>(digests);
    cudaMemcpy(device, digests, sizeof device, cudaMemcpyDeviceToHost);
    for (int input = 0; input < INPUTS; input++)
        evaluate(input, host[input]);
    for (int group = 0; group < GROUPS; group++) {
        Digest of_host = {}, of_device = {};
        for (int input = 0; input < INPUTS; input++) {
            of_host << host[input][group].value;
            of_device << device[input][group].value;
        }
        printf("%016llx %016llx %s\n", of_host.value, of_device.value, group_names[group]);
    }
}
