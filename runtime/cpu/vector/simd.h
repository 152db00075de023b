/* The few vector operations that a compiler cannot find in a lane loop: those that go between vectors and sets of
 * lanes. A row is CPU_WARP_SIZE / VECTOR_LANES vectors. C's own operators work on a Vector too.
 *
 * Where an operation takes a set of lanes, it looks only at the lowest VECTOR_LANES bits. One that reads memory for
 * some lanes gives 0 in the others, and touches nothing for them. */
#ifndef MINICU_RUNTIME_CPU_VECTOR_SIMD_H
#define MINICU_RUNTIME_CPU_VECTOR_SIMD_H

#include "runtime/cpu/handler.h"

#if defined(__AVX512F__) && defined(__AVX512DQ__)
#include <immintrin.h>

enum { VECTOR_LANES = 16 };
typedef uint32_t Vector __attribute__((vector_size(64), aligned(4), may_alias));

static inline Vector vector_splat(uint32_t value) {
    return (Vector)_mm512_set1_epi32((int)value);
}

static inline Vector vector_lane_numbers(void) {
    return (Vector){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
}

static inline CpuLanes vector_is_true(Vector predicate) {
    return _mm512_movepi32_mask((__m512i)predicate);
}

static inline CpuLanes vector_differs(Vector a, Vector b) {
    return _mm512_cmpneq_epu32_mask((__m512i)a, (__m512i)b);
}

static inline CpuLanes vector_exceeds(Vector a, Vector b) {
    return _mm512_cmpgt_epu32_mask((__m512i)a, (__m512i)b);
}

static inline CpuLanes vector_is_less_f32(Vector a, Vector b) {
    return _mm512_cmp_ps_mask((__m512)a, (__m512)b, _CMP_LT_OQ);
}

static inline CpuLanes vector_is_at_most_f32(Vector a, Vector b) {
    return _mm512_cmp_ps_mask((__m512)a, (__m512)b, _CMP_LE_OQ);
}

static inline Vector vector_select(CpuLanes lanes, Vector chosen, Vector other) {
    return (Vector)_mm512_mask_blend_epi32((__mmask16)lanes, (__m512i)other, (__m512i)chosen);
}

static inline Vector vector_load_some(const void *memory, CpuLanes lanes) {
    return (Vector)_mm512_maskz_loadu_epi32((__mmask16)lanes, memory);
}

static inline void vector_store_some(void *memory, Vector value, CpuLanes lanes) {
    _mm512_mask_storeu_epi32(memory, (__mmask16)lanes, (__m512i)value);
}

static inline Vector vector_gather(const void *origin, Vector offsets, CpuLanes lanes) {
    return (Vector)_mm512_mask_i32gather_epi32(_mm512_setzero_si512(), (__mmask16)lanes, (__m512i)offsets, origin, 1);
}

static inline Vector vector_distances(const LaneU64 *addresses, uint64_t origin, Vector *high) {
    __m512i a = _mm512_sub_epi64(_mm512_load_si512(addresses), _mm512_set1_epi64((long long)origin));
    __m512i b = _mm512_sub_epi64(_mm512_load_si512(addresses + 8), _mm512_set1_epi64((long long)origin));
    *high = (Vector)_mm512_permutex2var_epi32(a, (__m512i)(2 * vector_lane_numbers() + 1), b);
    return (Vector)_mm512_permutex2var_epi32(a, (__m512i)(2 * vector_lane_numbers()), b);
}

#elif defined(__AVX2__)
#include <immintrin.h>

enum { VECTOR_LANES = 8 };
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

static inline void vector_store_some(void *memory, Vector value, CpuLanes lanes) {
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

#else

/* The portable form, which the compiler makes SSE2 or NEON. It is also the plainest statement of what each does. */
enum { VECTOR_LANES = 4 };
typedef uint32_t Vector __attribute__((vector_size(16), aligned(4), may_alias));
typedef float FloatVector __attribute__((vector_size(16)));

static inline Vector vector_splat(uint32_t value) {
    return (Vector){value, value, value, value};
}

static inline Vector vector_lane_numbers(void) {
    return (Vector){0, 1, 2, 3};
}

static inline CpuLanes vector_is_true(Vector predicate) {
    Vector bits = predicate & (Vector){1, 2, 4, 8};
    return bits[0] | bits[1] | bits[2] | bits[3];
}

static inline CpuLanes vector_differs(Vector a, Vector b) {
    return vector_is_true((Vector)(a != b));
}

static inline CpuLanes vector_exceeds(Vector a, Vector b) {
    return vector_is_true((Vector)(a > b));
}

static inline CpuLanes vector_is_less_f32(Vector a, Vector b) {
    return vector_is_true((Vector)((FloatVector)a < (FloatVector)b));
}

static inline CpuLanes vector_is_at_most_f32(Vector a, Vector b) {
    return vector_is_true((Vector)((FloatVector)a <= (FloatVector)b));
}

static inline Vector vector_select(CpuLanes lanes, Vector chosen, Vector other) {
    Vector is_other = (Vector)((vector_splat(lanes) & (Vector){1, 2, 4, 8}) == 0);
    return (chosen & ~is_other) | (other & is_other);
}

/* The offsets are in bytes, and below 2^31. */
static inline Vector vector_gather(const void *origin, Vector offsets, CpuLanes lanes) {
    Vector words = {0};
    for (unsigned i = 0; i < VECTOR_LANES; i++)
        if (lanes >> i & 1)
            words[i] = *(const LaneU32 *)((uintptr_t)origin + offsets[i]);
    return words;
}

static inline Vector vector_load_some(const void *memory, CpuLanes lanes) {
    return vector_gather(memory, 4 * vector_lane_numbers(), lanes);
}

static inline void vector_store_some(void *memory, Vector value, CpuLanes lanes) {
    for (unsigned i = 0; i < VECTOR_LANES; i++)
        if (lanes >> i & 1)
            *(LaneU32 *)((uintptr_t)memory + i * sizeof(uint32_t)) = value[i];
}

/* The low and the high words of each address less `origin`. */
static inline Vector vector_distances(const LaneU64 *addresses, uint64_t origin, Vector *high) {
    Vector low = {0}, upper = {0};
    for (unsigned i = 0; i < VECTOR_LANES; i++) {
        low[i] = (uint32_t)(addresses[i] - origin);
        upper[i] = (uint32_t)((addresses[i] - origin) >> 32);
    }
    *high = upper;
    return low;
}

#endif

/* The vector whose first word is at `words`. */
#define VECTOR_AT(words) (*(Vector *)(words))

/* A loop over the first lane of each vector of a row. */
#define EACH_VECTOR(lane) _Pragma("GCC unroll 8") for (unsigned lane = 0; lane < CPU_WARP_SIZE; lane += VECTOR_LANES)

static inline void row_merge(LaneU32 *to, const LaneU32 *from, CpuLanes lanes) {
    EACH_VECTOR(lane) {
        VECTOR_AT(to + lane) = vector_select(lanes >> lane, VECTOR_AT(from + lane), VECTOR_AT(to + lane));
    }
}

static inline CpuLanes row_true_lanes(const LaneU32 *predicate) {
    CpuLanes lanes = 0;
    EACH_VECTOR(lane) {
        lanes |= vector_is_true(VECTOR_AT(predicate + lane)) << lane;
    }
    return lanes;
}

#endif
