/* simd.h for AVX2. */
#ifndef MINICU_SIMULATOR_CPU_VECTOR_SIMD_AVX2_H
#define MINICU_SIMULATOR_CPU_VECTOR_SIMD_AVX2_H

#include "simulator/cpu/handler.h"

#include <immintrin.h>
#include <stdbool.h>
#include <string.h>

enum { VECTOR_LANES = 8, VECTOR_MASKS_ARE_FREE = false };
typedef uint32_t Vector __attribute__((vector_size(32), aligned(4), may_alias));

static inline Vector vector_splat(uint32_t value) {
    return (Vector)_mm256_set1_epi32((int)value);
}

static inline Vector vector_lane_numbers(void) {
    return (Vector){0, 1, 2, 3, 4, 5, 6, 7};
}

/* AVX2 takes a set of lanes as their sign bits. */
static inline __m256i vector_signs(CpuLanes lanes) {
    return (__m256i)(vector_splat(lanes) << (31 - vector_lane_numbers()));
}

static inline CpuLanes vector_is_true(Vector predicate) {
    return (CpuLanes)_mm256_movemask_ps((__m256)predicate);
}

static inline CpuLanes vector_differs(Vector a, Vector b) {
    return vector_is_true((Vector)(a == b)) ^ 0xff;
}

static inline CpuLanes vector_exceeds(Vector a, Vector b) {
    return vector_is_true((Vector)(a > b));
}

static inline Vector vector_greater(Vector a, Vector b) {
    return (Vector)_mm256_max_epu32((__m256i)a, (__m256i)b);
}

static inline CpuLanes vector_is_less_f32(Vector a, Vector b) {
    return vector_is_true((Vector)((__m256)a < (__m256)b));
}

static inline CpuLanes vector_is_at_most_f32(Vector a, Vector b) {
    return vector_is_true((Vector)((__m256)a <= (__m256)b));
}

static inline Vector vector_select(CpuLanes lanes, Vector chosen, Vector other) {
    return (Vector)_mm256_blendv_ps((__m256)other, (__m256)chosen, (__m256)vector_signs(lanes));
}

static inline Vector vector_load_some(const void *memory, CpuLanes lanes) {
    return (Vector)_mm256_maskload_epi32(memory, vector_signs(lanes));
}

/* On AMD's processors a masked store is as slow as a store for each lane, whatever its mask. */
static inline void vector_store_some(void *memory, Vector value, CpuLanes lanes) {
    if ((lanes & 0xff) == 0xff)
        *(Vector *)memory = value;
    else if (lanes & 0xff)
        _mm256_maskstore_epi32(memory, vector_signs(lanes), (__m256i)value);
}

static inline Vector vector_gather(const void *origin, Vector offsets, CpuLanes lanes) {
    return (Vector)_mm256_mask_i32gather_epi32(_mm256_setzero_si256(), origin, (__m256i)offsets, vector_signs(lanes),
                                               1);
}

static inline Vector vector_distances(const LaneU64 *addresses, uint64_t origin, Vector *high) {
    const __m256i *vectors = (const __m256i *)addresses;
    __m256 a = (__m256)_mm256_sub_epi64(vectors[0], _mm256_set1_epi64x((long long)origin));
    __m256 b = (__m256)_mm256_sub_epi64(vectors[1], _mm256_set1_epi64x((long long)origin));
    // A shuffle works within each 128 bits, so a permutation then puts the pairs in order.
    *high = (Vector)_mm256_permute4x64_pd((__m256d)_mm256_shuffle_ps(a, b, 0xdd), 0xd8);
    return (Vector)_mm256_permute4x64_pd((__m256d)_mm256_shuffle_ps(a, b, 0x88), 0xd8);
}

static inline Vector vector_load_narrow(const void *memory, unsigned size) {
    if (size == 1)
        return (Vector)_mm256_cvtepu8_epi32(_mm_loadl_epi64(memory));
    return (Vector)_mm256_cvtepu16_epi32(_mm_loadu_si128(memory));
}

static inline void vector_store_narrow(void *memory, Vector value, unsigned size, CpuLanes lanes) {
    if ((lanes & 0xff) != 0xff) { // AVX2 has no masks for anything smaller than a word
        CPU_EACH_OF(lane, lanes & 0xff) {
            const uint32_t word = value[lane];
            memcpy((void *)((uintptr_t)memory + lane * size), &word, size);
        }
        return;
    }
    const __m256i bits = (__m256i)(value & (size == 1 ? 0xff : 0xffff));
    const __m128i shorts = _mm_packus_epi32(_mm256_castsi256_si128(bits), _mm256_extracti128_si256(bits, 1));
    if (size == 1)
        _mm_storel_epi64(memory, _mm_packus_epi16(shorts, shorts));
    else
        _mm_storeu_si128(memory, shorts);
}

static inline Vector vector_load_quads(uintptr_t origin, const LaneS32 *offsets) {
    return (Vector)_mm256_loadu2_m128i((const void *)(origin + (uintptr_t)offsets[4]),
                                       (const void *)(origin + (uintptr_t)offsets[0]));
}

static inline Vector vector_mix_low(Vector a, Vector b) {
    return (Vector)_mm256_unpacklo_epi32((__m256i)a, (__m256i)b);
}

static inline Vector vector_mix_high(Vector a, Vector b) {
    return (Vector)_mm256_unpackhi_epi32((__m256i)a, (__m256i)b);
}

static inline Vector vector_pick_bytes(Vector words, Vector places) {
    const Vector own = (vector_lane_numbers() & 3) * 0x04040404; // a shuffle works within each 128 bits
    return (Vector)_mm256_shuffle_epi8((__m256i)words, (__m256i)(places | own));
}

static inline Vector vector_pick(const Vector row[4], Vector lanes) {
    // Each vector offers a word by the lowest three bits, and the other two choose. A gather takes much longer.
    __m256 offered[4];
    for (unsigned i = 0; i < 4; i++)
        offered[i] = _mm256_permutevar8x32_ps((__m256)row[i], (__m256i)lanes);
    const __m256 is_odd = (__m256)(lanes << 28), is_upper = (__m256)(lanes << 27);
    return (Vector)_mm256_blendv_ps(_mm256_blendv_ps(offered[0], offered[1], is_odd),
                                    _mm256_blendv_ps(offered[2], offered[3], is_odd), is_upper);
}

#endif
