// XORWOW, the default generator: Marsaglia's xorshift over 160 bits, plus a counter ("Xorshift RNGs", 2003).
#pragma once

struct curandStateXORWOW {
    unsigned d;                              // the counter
    unsigned v[5];                           // the last five words of the xorshift
    int spare_float_kind, spare_double_kind; // see one_of_a_pair
    float spare_float;
    double spare_double;
};
typedef curandStateXORWOW curandStateXORWOW_t, curandState_t, curandState;

namespace __curand {

#ifdef __CUDA_ARCH__
#define MINICU_CURAND_TABLE static __device__ const
#else
#define MINICU_CURAND_TABLE static const
#endif
#include <curand/jumps.h>

const unsigned COUNTER_STEP = 362437;

MINICU_CURAND void xorshift(unsigned (&v)[5]) {
    unsigned t = v[0] ^ (v[0] >> 2);
    v[0] = v[1];
    v[1] = v[2];
    v[2] = v[3];
    v[3] = v[4];
    v[4] ^= (v[4] << 4) ^ t ^ (t << 1);
}

// Any later state is a sum of some of the next 160, and `which` has a bit for each. See toolkit/curand/jumps.c.
MINICU_CURAND void jump(unsigned (&v)[5], const unsigned *which) {
    unsigned sum[5] = {0, 0, 0, 0, 0};
#pragma unroll 1
    for (int word = 0; word < 5; word++) {
        unsigned bits = which[word];
#pragma unroll 8
        for (int bit = 0; bit < 32; bit++) {
            unsigned mask = 0 - (bits >> bit & 1);
#pragma unroll
            for (int i = 0; i < 5; i++)
                sum[i] ^= v[i] & mask;
            xorshift(v);
        }
    }
#pragma unroll
    for (int i = 0; i < 5; i++)
        v[i] = sum[i];
}

// One jump for each hexadecimal digit of `count`.
MINICU_CURAND void skip(unsigned (&v)[5], unsigned long long count, const unsigned (*jumps)[5]) {
    for (; count != 0; count /= 16, jumps += 15)
        if (count % 16 != 0)
            jump(v, jumps[count % 16 - 1]);
}

} // namespace __curand

MINICU_CURAND unsigned curand(curandStateXORWOW *state) {
    __curand::xorshift(state->v);
    state->d += __curand::COUNTER_STEP;
    return state->v[4] + state->d;
}

MINICU_CURAND void skipahead(unsigned long long count, curandStateXORWOW *state) {
    curandStateXORWOW local = *state; // in registers, wherever the state is
    __curand::skip(local.v, count, __curand::step_jumps);
    local.d += __curand::COUNTER_STEP * (unsigned)count;
    *state = local;
}

// A subsequence is 2^67 steps, which bring the counter back to where it was.
MINICU_CURAND void skipahead_sequence(unsigned long long count, curandStateXORWOW *state) {
    curandStateXORWOW local = *state;
    __curand::skip(local.v, count, __curand::subsequence_jumps);
    *state = local;
}

MINICU_CURAND void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                               curandStateXORWOW *state) {
    // Marsaglia's starting values, stirred with the seed as cuRAND stirs them.
    unsigned low = ((unsigned)seed ^ 0xaad26b49u) * 1099087573u;
    unsigned high = ((unsigned)(seed >> 32) ^ 0xf7dcefddu) * 2591861531u;
    curandStateXORWOW local = {};
    local.d = 6615241 + high + low;
    local.v[0] = 123456789 + low;
    local.v[1] = 362436069 ^ low;
    local.v[2] = 521288629 + high;
    local.v[3] = 88675123 ^ high;
    local.v[4] = 5783321 + low;
    skipahead_sequence(subsequence, &local);
    skipahead(offset, &local);
    *state = local;
}
