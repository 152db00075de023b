/* simd.h for AVX-512. */
#ifndef MINICU_SIMULATOR_CPU_VECTOR_SIMD_AVX512_H
#define MINICU_SIMULATOR_CPU_VECTOR_SIMD_AVX512_H

#include "simulator/cpu/handler.h"

#include <immintrin.h>
#include <stdbool.h>

enum { VECTOR_LANES = 16, VECTOR_MASKS_ARE_FREE = true };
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

static inline Vector vector_greater(Vector a, Vector b) {
    return (Vector)_mm512_max_epu32((__m512i)a, (__m512i)b);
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

static inline Vector vector_load_narrow(const void *memory, unsigned size) {
    if (size == 1)
        return (Vector)_mm512_cvtepu8_epi32(_mm_loadu_si128(memory));
    return (Vector)_mm512_cvtepu16_epi32(_mm256_loadu_si256(memory));
}

static inline void vector_store_narrow(void *memory, Vector value, unsigned size, CpuLanes lanes) {
    if (size == 1)
        _mm_mask_storeu_epi8(memory, (__mmask16)lanes, _mm512_cvtepi32_epi8((__m512i)value));
    else
        _mm256_mask_storeu_epi16(memory, (__mmask16)lanes, _mm512_cvtepi32_epi16((__m512i)value));
}

static inline Vector vector_load_quads(uintptr_t origin, const LaneS32 *offsets) {
    __m512i quads = _mm512_broadcast_i32x4(_mm_loadu_si128((const void *)(origin + (uintptr_t)offsets[0])));
    for (unsigned lane = 4; lane < VECTOR_LANES; lane += 4) {
        const __m128i quad = _mm_loadu_si128((const void *)(origin + (uintptr_t)offsets[lane]));
        quads = _mm512_mask_broadcast_i32x4(quads, (__mmask16)(0xf << lane), quad);
    }
    return (Vector)quads;
}

static inline Vector vector_mix_low(Vector a, Vector b) {
    return (Vector)_mm512_unpacklo_epi32((__m512i)a, (__m512i)b);
}

static inline Vector vector_mix_high(Vector a, Vector b) {
    return (Vector)_mm512_unpackhi_epi32((__m512i)a, (__m512i)b);
}

static inline Vector vector_pick_bytes(Vector words, Vector places) {
    const Vector own = (vector_lane_numbers() & 3) * 0x04040404;
    return (Vector)_mm512_shuffle_epi8((__m512i)words, (__m512i)(places | own));
}

static inline Vector vector_pick(const Vector row[2], Vector lanes) {
    return (Vector)_mm512_permutex2var_epi32((__m512i)row[0], (__m512i)lanes, (__m512i)row[1]);
}

static inline void vector_store_spaced(void *memory, Vector value, unsigned size, unsigned spacing, CpuLanes lanes) {
    // A bit for each element of the memory, which is set for those that are stored.
    const uint64_t every = spacing == 2 ? 0x55555555 : spacing == 3 ? 0x249249249249 : 0x1111111111111111;
    const uint64_t stored = _pdep_u64(lanes, every);
    const Vector numbers = vector_lane_numbers();
    if (size == 1) { // each 16 bytes have 4 lanes, which are spaced out there; then the gaps between those are closed
        __m128i order = _mm_setr_epi8(0, 0, 0, 0, 4, 0, 0, 0, 8, 0, 0, 0, 12, 0, 0, 0);
        if (spacing == 2)
            order = _mm_setr_epi8(0, 0, 4, 0, 8, 0, 12, 0, 0, 0, 0, 0, 0, 0, 0, 0);
        if (spacing == 3)
            order = _mm_setr_epi8(0, 0, 0, 4, 0, 0, 8, 0, 0, 12, 0, 0, 0, 0, 0, 0);
        const __m512i spaced = _mm512_shuffle_epi8((__m512i)value, _mm512_broadcast_i32x4(order));
        const Vector words = numbers / spacing * 4 + numbers % spacing;
        _mm512_mask_storeu_epi8(memory, stored, _mm512_permutexvar_epi32((__m512i)words, spaced));
        return;
    }
    for (unsigned part = 0; part < spacing; part++) {
        const Vector sources = (numbers + part * VECTOR_LANES) / spacing;
        vector_store_some((void *)((uintptr_t)memory + part * sizeof(Vector)),
                          (Vector)_mm512_permutexvar_epi32((__m512i)sources, (__m512i)value),
                          (CpuLanes)(stored >> part * VECTOR_LANES));
    }
}

static inline bool vector_has_window(unsigned size, uint32_t span) {
    return size <= sizeof(uint32_t) && span <= (size == sizeof(uint32_t) ? 4 : 1) * sizeof(Vector);
}

static inline Vector vector_load_window(const void *memory, Vector offsets, unsigned size, uint32_t span) {
    const __m512i words = (__m512i)(offsets >> 2);
    if (size < sizeof(uint32_t)) {
        const __m512i window = _mm512_maskz_loadu_epi8(_bzhi_u64(UINT64_MAX, span), memory);
        return (Vector)_mm512_permutexvar_epi32(words, window) >> 8 * (offsets & 3);
    }
    const uint64_t present = _bzhi_u64(UINT64_MAX, span / sizeof(uint32_t));
    __m512i parts[4];
    for (unsigned i = 0; i < 4; i++)
        parts[i] = (__m512i)vector_load_some((const void *)((uintptr_t)memory + i * sizeof(Vector)),
                                             (CpuLanes)(present >> i * VECTOR_LANES));
    const Vector low = (Vector)_mm512_permutex2var_epi32(parts[0], words, parts[1]);
    const Vector high = (Vector)_mm512_permutex2var_epi32(parts[2], words, parts[3]);
    return vector_select(vector_exceeds(offsets, vector_splat(2 * sizeof(Vector) - 1)), high, low);
}

#endif
