/* simd.h in plain C, which the compiler makes SSE2 or NEON. It is also the plainest statement of what each does. */
#ifndef MINICU_SIMULATOR_CPU_VECTOR_SIMD_PORTABLE_H
#define MINICU_SIMULATOR_CPU_VECTOR_SIMD_PORTABLE_H

#include "simulator/cpu/handler.h"

#include <stdbool.h>
#include <string.h>

enum { VECTOR_LANES = 4, VECTOR_MASKS_ARE_FREE = false };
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

static inline Vector vector_greater(Vector a, Vector b) {
    return b ^ ((a ^ b) & (Vector)(a > b));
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

/* The offsets are in bytes, and signed. */
static inline Vector vector_gather(const void *origin, Vector offsets, CpuLanes lanes) {
    Vector words = {0};
    for (unsigned i = 0; i < VECTOR_LANES; i++)
        if (lanes >> i & 1)
            words[i] = *(const LaneU32 *)((uintptr_t)origin + (uintptr_t)(int32_t)offsets[i]);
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

/* Consecutive elements of 1 or 2 bytes. */
static inline Vector vector_load_narrow(const void *memory, unsigned size) {
    Vector words = {0};
    for (unsigned i = 0; i < VECTOR_LANES; i++) {
        uint32_t word = 0;
        memcpy(&word, (const unsigned char *)memory + i * size, size);
        words[i] = word;
    }
    return words;
}

static inline void vector_store_narrow(void *memory, Vector value, unsigned size, CpuLanes lanes) {
    for (unsigned i = 0; i < VECTOR_LANES; i++) {
        const uint32_t word = value[i];
        if (lanes >> i & 1)
            memcpy((void *)((uintptr_t)memory + i * size), &word, size);
    }
}

/* These three work on each four lanes apart. The first gives them four consecutive words, from their first offset. */
static inline Vector vector_load_quads(uintptr_t origin, const LaneS32 *offsets) {
    return *(const Vector *)(origin + (uintptr_t)offsets[0]);
}

static inline Vector vector_mix_low(Vector a, Vector b) {
    return (Vector){a[0], b[0], a[1], b[1]};
}

static inline Vector vector_mix_high(Vector a, Vector b) {
    return (Vector){a[2], b[2], a[3], b[3]};
}

/* Each byte of `places` is from 0 to 3, and gives way to that byte of its own lane's word. */
static inline Vector vector_pick_bytes(Vector words, Vector places) {
    Vector picked = {0};
    for (unsigned bit = 0; bit < 32; bit += 8)
        picked |= (words >> 8 * (places >> bit & 3) & 0xff) << bit;
    return picked;
}

/* These lanes of a row. */
static inline Vector vector_pick(const Vector row[8], Vector lanes) {
    return vector_gather(row, lanes * (uint32_t)sizeof(uint32_t), CPU_ALL_LANES);
}

#endif
