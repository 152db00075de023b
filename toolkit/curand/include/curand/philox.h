// Philox4x32-10, which encrypts a counter with the seed for a key, and so can start anywhere at no cost (Salmon and
// others, "Parallel random numbers: as easy as 1, 2, 3", 2011).
#pragma once

struct __align__(16) curandStatePhilox4_32_10 {
    unsigned long long block, subsequence; // the low and the high half of the counter
    uint4 output;                          // the counter, encrypted
    unsigned long long key;
    unsigned used;                           // how many of `output` have been handed out: 0 to 3
    int spare_float_kind, spare_double_kind; // see one_of_a_pair
    float spare_float;
    double spare_double;
};
typedef curandStatePhilox4_32_10 curandStatePhilox4_32_10_t;

MINICU_CURAND uint4 curand_Philox4x32_10(uint4 counter, uint2 key) {
#pragma unroll
    for (int round = 0; round < 10; round++) {
        unsigned long long first = 0xd2511f53ull * counter.x;
        unsigned long long second = 0xcd9e8d57ull * counter.z;
        counter = make_uint4((unsigned)(second >> 32) ^ counter.y ^ key.x, (unsigned)second,
                             (unsigned)(first >> 32) ^ counter.w ^ key.y, (unsigned)first);
        key.x += 0x9e3779b9;
        key.y += 0xbb67ae85;
    }
    return counter;
}

namespace __curand {

MINICU_CURAND uint2 halves(unsigned long long value) { return make_uint2((unsigned)value, (unsigned)(value >> 32)); }

MINICU_CURAND void skip_blocks(curandStatePhilox4_32_10 *state, unsigned long long count) {
    state->block += count;
    if (state->block < count) // it has wrapped around
        state->subsequence++;
    uint2 low = halves(state->block);
    uint2 high = halves(state->subsequence);
    state->output = curand_Philox4x32_10(make_uint4(low.x, low.y, high.x, high.y), halves(state->key));
}

} // namespace __curand

MINICU_CURAND unsigned curand(curandStatePhilox4_32_10 *state) {
    uint4 output = state->output;
    switch (state->used++) {
    case 0: return output.x;
    case 1: return output.y;
    case 2: return output.z;
    }
    state->used = 0;
    __curand::skip_blocks(state, 1);
    return output.w;
}

MINICU_CURAND uint4 curand4(curandStatePhilox4_32_10 *state) {
    uint4 old = state->output;
    __curand::skip_blocks(state, 1);
    uint4 next = state->output;
    switch (state->used) {
    case 1: return make_uint4(old.y, old.z, old.w, next.x);
    case 2: return make_uint4(old.z, old.w, next.x, next.y);
    case 3: return make_uint4(old.w, next.x, next.y, next.z);
    }
    return old;
}

MINICU_CURAND void skipahead(unsigned long long count, curandStatePhilox4_32_10 *state) {
    unsigned used = state->used + (unsigned)(count % 4);
    state->used = used % 4;
    __curand::skip_blocks(state, count / 4 + used / 4);
}

MINICU_CURAND void skipahead_sequence(unsigned long long count, curandStatePhilox4_32_10 *state) {
    state->subsequence += count;
    __curand::skip_blocks(state, 0);
}

MINICU_CURAND void curand_init(unsigned long long seed, unsigned long long subsequence, unsigned long long offset,
                               curandStatePhilox4_32_10 *state) {
    curandStatePhilox4_32_10 local = {};
    local.key = seed;
    local.subsequence = subsequence;
    skipahead(offset, &local);
    *state = local;
}
