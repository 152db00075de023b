// cuRAND's device side: two generators of 32-bit integers, and the distributions that are made of those.
// This is minicu's own version. Its integers and uniform values are cuRAND's, bit for bit.
#pragma once
#define CURAND_KERNEL_H_

#include <cuda_runtime.h>
#include <curand.h>
#include <math.h>

#define MINICU_CURAND static inline __host__ __device__

#include <curand/philox.h>
#include <curand/xorwow.h>

namespace __curand {

const double TWO_TO_MINUS_32 = 1.0 / (1ull << 32);
const double TWO_TO_MINUS_53 = 1.0 / (1ull << 53);

// Half a step is added, so that the result is never 0 and has a logarithm. It can round up to 1.
MINICU_CURAND float uniform(unsigned bits) { return bits * (float)TWO_TO_MINUS_32 + (float)TWO_TO_MINUS_32 / 2; }

MINICU_CURAND double uniform(unsigned low, unsigned high) {
    unsigned long long bits = low ^ (unsigned long long)high << 21;
    return bits * TWO_TO_MINUS_53 + TWO_TO_MINUS_53 / 2;
}

// Box and Muller's transform: a point at a random angle and a suitable distance has two normal coordinates.
MINICU_CURAND float2 normals(unsigned for_radius, unsigned for_angle) {
    const float step = (float)TWO_TO_MINUS_32 * 6.2831855f;
    float radius = sqrtf(-2 * logf(uniform(for_radius)));
    float angle = for_angle * step + step / 2;
#ifdef __CUDA_ARCH__
    return make_float2(radius * __sinf(angle), radius * __cosf(angle));
#else
    return make_float2(radius * sinf(angle), radius * cosf(angle));
#endif
}

MINICU_CURAND double2 normals(uint4 bits) {
    double radius = sqrt(-2 * log(uniform(bits.x, bits.y)));
    double half_turns = 2 * uniform(bits.z, bits.w);
#ifdef __CUDA_ARCH__
    return make_double2(radius * sinpi(half_turns), radius * cospi(half_turns));
#else
    return make_double2(radius * sin(half_turns * M_PI), radius * cos(half_turns * M_PI));
#endif
}

MINICU_CURAND uint4 next_four(curandStatePhilox4_32_10 *state) { return curand4(state); }

MINICU_CURAND uint4 next_four(curandStateXORWOW *state) {
    uint4 bits = {curand(state), curand(state), curand(state), curand(state)}; // braces go from left to right
    return bits;
}

} // namespace __curand

// ---- Uniform, above 0 and up to 1 ----

template <class State> MINICU_CURAND float curand_uniform(State *state) { return __curand::uniform(curand(state)); }

MINICU_CURAND double curand_uniform_double(curandStateXORWOW *state) {
    unsigned low = curand(state);
    return __curand::uniform(low, curand(state));
}

// With only 32 random bits, as in cuRAND.
MINICU_CURAND double curand_uniform_double(curandStatePhilox4_32_10 *state) {
    return (curand(state) + 1.0) * __curand::TWO_TO_MINUS_32;
}

MINICU_CURAND float4 curand_uniform4(curandStatePhilox4_32_10 *state) {
    uint4 bits = curand4(state);
    return make_float4(__curand::uniform(bits.x), __curand::uniform(bits.y), __curand::uniform(bits.z),
                       __curand::uniform(bits.w));
}

MINICU_CURAND double2 curand_uniform2_double(curandStatePhilox4_32_10 *state) {
    uint4 bits = curand4(state);
    return make_double2(__curand::uniform(bits.x, bits.y), __curand::uniform(bits.z, bits.w));
}

// ---- Normal, with mean 0 and deviation 1 ----

template <class State> MINICU_CURAND float2 curand_normal2(State *state) {
    unsigned for_radius = curand(state);
    return __curand::normals(for_radius, curand(state));
}

template <class State> MINICU_CURAND double2 curand_normal2_double(State *state) {
    return __curand::normals(__curand::next_four(state));
}

MINICU_CURAND float4 curand_normal4(curandStatePhilox4_32_10 *state) {
    uint4 bits = curand4(state);
    float2 first = __curand::normals(bits.x, bits.y);
    float2 second = __curand::normals(bits.z, bits.w);
    return make_float4(first.x, first.y, second.x, second.y);
}

namespace __curand {

// Values come in pairs, so every other call only hands out what the one before it left, if that is of its kind.
enum Spare { NO_SPARE, NORMAL_SPARE, LOG_NORMAL_SPARE };

template <class T, class MakePair> MINICU_CURAND T one_of_a_pair(Spare kind, int &held, T &spare, MakePair make_pair) {
    if (held == kind) {
        held = NO_SPARE;
        return spare;
    }
    auto pair = make_pair();
    held = kind;
    spare = pair.y;
    return pair.x;
}

} // namespace __curand

template <class State> MINICU_CURAND float curand_normal(State *state) {
    return __curand::one_of_a_pair(__curand::NORMAL_SPARE, state->spare_float_kind, state->spare_float,
                                   [=] { return curand_normal2(state); });
}

template <class State> MINICU_CURAND double curand_normal_double(State *state) {
    return __curand::one_of_a_pair(__curand::NORMAL_SPARE, state->spare_double_kind, state->spare_double,
                                   [=] { return curand_normal2_double(state); });
}

// ---- Log-normal: the logarithm has this mean and deviation ----

template <class State> MINICU_CURAND float2 curand_log_normal2(State *state, float mean, float deviation) {
    float2 pair = curand_normal2(state);
    return make_float2(expf(mean + deviation * pair.x), expf(mean + deviation * pair.y));
}

template <class State> MINICU_CURAND double2 curand_log_normal2_double(State *state, double mean, double deviation) {
    double2 pair = curand_normal2_double(state);
    return make_double2(exp(mean + deviation * pair.x), exp(mean + deviation * pair.y));
}

template <class State> MINICU_CURAND float curand_log_normal(State *state, float mean, float deviation) {
    return __curand::one_of_a_pair(__curand::LOG_NORMAL_SPARE, state->spare_float_kind, state->spare_float,
                                   [=] { return curand_log_normal2(state, mean, deviation); });
}

template <class State> MINICU_CURAND double curand_log_normal_double(State *state, double mean, double deviation) {
    return __curand::one_of_a_pair(__curand::LOG_NORMAL_SPARE, state->spare_double_kind, state->spare_double,
                                   [=] { return curand_log_normal2_double(state, mean, deviation); });
}
