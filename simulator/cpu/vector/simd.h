/* The few vector operations that a compiler cannot find in a lane loop: those that go between vectors and sets of
 * lanes. A row is CPU_WARP_SIZE / VECTOR_LANES vectors. C's own operators work on a Vector too.
 *
 * Where an operation takes a set of lanes, it looks only at the lowest VECTOR_LANES bits. One that reads memory for
 * some lanes gives 0 in the others, and touches nothing for them. */
#ifndef MINICU_SIMULATOR_CPU_VECTOR_SIMD_H
#define MINICU_SIMULATOR_CPU_VECTOR_SIMD_H

#include "simulator/cpu/handler.h"

#include <stdbool.h>

#if defined(__AVX512F__) && defined(__AVX512DQ__)
#include "simulator/cpu/vector/simd_avx512.h"
#elif defined(__AVX2__)
#include "simulator/cpu/vector/simd_avx2.h"
#else
#include "simulator/cpu/vector/simd_portable.h"
#endif

#if !defined(__AVX512F__) || !defined(__AVX512DQ__)
/* These take masks and permutations that only AVX-512 has. Elsewhere they go a lane at a time, and do not pay. */

/* Stores elements of 1 or 4 bytes, with from 2 to 4 times as many from each to the next. */
static inline void vector_store_spaced(void *memory, Vector value, unsigned size, unsigned spacing, CpuLanes lanes) {
    for (unsigned i = 0; i < VECTOR_LANES; i++) {
        const uint32_t word = value[i];
        if (lanes >> i & 1)
            memcpy((void *)((uintptr_t)memory + i * spacing * size), &word, size);
    }
}

/* Whether it pays to load all of `span` bytes and pick the elements from them, rather than to gather those. */
static inline bool vector_has_window(unsigned size, uint32_t span) {
    (void)size, (void)span;
    return false;
}

static inline Vector vector_load_window(const void *memory, Vector offsets, unsigned size, uint32_t span) {
    (void)span;
    Vector words = {0};
    for (unsigned i = 0; i < VECTOR_LANES; i++) {
        uint32_t word = 0;
        memcpy(&word, (const unsigned char *)memory + offsets[i], size);
        words[i] = word;
    }
    return words;
}
#endif

/* The vector whose first word is at `words`. */
#define VECTOR_AT(words) (*(Vector *)(words))

/* A loop over the first lane of each vector of a row. */
#define EACH_VECTOR(lane) _Pragma("GCC unroll 8") for (unsigned lane = 0; lane < CPU_WARP_SIZE; lane += VECTOR_LANES)

/* The same for half of a row. */
#define EACH_VECTOR_OF_HALF(lane)                                                                                      \
    _Pragma("GCC unroll 4") for (unsigned lane = 0; lane < CPU_HALF_WARP; lane += VECTOR_LANES)

/* Extends the lowest `size` bytes of each lane to a word. */
static inline Vector vector_extend(Vector bits, unsigned size, bool is_signed) {
    if (size >= sizeof(uint32_t))
        return bits;
    const uint32_t sign = 1U << (8 * size - 1);
    const Vector value = bits & (2 * sign - 1);
    if (!is_signed)
        return value;
    return (value ^ sign) - sign;
}

static inline void row_copy(LaneU32 *to, const LaneU32 *from) {
    EACH_VECTOR(lane) {
        VECTOR_AT(to + lane) = VECTOR_AT(from + lane);
    }
}

static inline void row_copy_any(void *to, const void *from, bool is_wide) {
    row_copy(to, from);
    if (is_wide)
        row_copy((LaneU32 *)to + CPU_WARP_SIZE, (const LaneU32 *)from + CPU_WARP_SIZE);
}

static inline void row_merge(LaneU32 *to, const LaneU32 *from, CpuLanes lanes) {
    EACH_VECTOR(lane) {
        VECTOR_AT(to + lane) = vector_select(lanes >> lane, VECTOR_AT(from + lane), VECTOR_AT(to + lane));
    }
}

/* Each of the low 16 bits, twice over. */
static inline CpuLanes double_bits(CpuLanes bits) {
#ifdef __BMI2__
    return _pdep_u32(bits, 0x55555555) * 3;
#else
    bits &= 0xffff;
    bits = (bits | bits << 8) & 0x00ff00ff;
    bits = (bits | bits << 4) & 0x0f0f0f0f;
    bits = (bits | bits << 2) & 0x33333333;
    return ((bits | bits << 1) & 0x55555555) * 3;
#endif
}

/* For rows of 64-bit values. */
static inline void row_merge_wide(LaneU32 *to, const LaneU32 *from, CpuLanes lanes) {
    row_merge(to, from, double_bits(lanes));
    row_merge(to + CPU_WARP_SIZE, from + CPU_WARP_SIZE, double_bits(lanes >> CPU_HALF_WARP));
}

/* Each lane reads the lane that `sources` names, or 0 if that is not among `present`. `to` may be `from`. */
static inline void row_shuffle(LaneU32 *to, const LaneU32 *from, const LaneU32 *sources, CpuLanes present) {
    Vector row[CPU_WARP_SIZE / VECTOR_LANES];
    EACH_VECTOR(lane) {
        row[lane / VECTOR_LANES] = vector_select(present >> lane, VECTOR_AT(from + lane), vector_splat(0));
    }
    EACH_VECTOR(lane) {
        VECTOR_AT(to + lane) = vector_pick(row, VECTOR_AT(sources + lane));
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
