/* What a gang's loads and stores share. They follow a plan (plan.h), half a warp at a time, and each handler is the
 * same code for another `Element`. */
#ifndef MINICU_SIMULATOR_CPU_GANG_ELEMENT_H
#define MINICU_SIMULATOR_CPU_GANG_ELEMENT_H

#include "simulator/cpu/gang/plan.h"

/* What a lane loads or stores. */
typedef struct {
    unsigned size;
    bool is_signed;
} Element;

enum { HALF_LANES = (1 << CPU_HALF_WARP) - 1 };

/* The bytes of a lane, in the rows that hold such elements. */
static ALWAYS_INLINE unsigned lane_size(Element element) {
    return element.size == 8 ? 8 : 4;
}

static ALWAYS_INLINE void *half_of(Element element, void *row, unsigned half) {
    return (unsigned char *)row + half * CPU_HALF_WARP * lane_size(element);
}

/* The loop of each kind of load and store. Its body sees a half warp's part of a row, its address and its lanes. */
#define EACH_HALF(column, count)                                                                                       \
    for (uint32_t warp = 0, warp_count = (count); warp < warp_count; warp++, column_take(&(column)))                   \
    _Pragma("GCC unroll 2") for (unsigned half = 0; half < 2; half++)

#define HALF_ROW(column) half_of(element, column_row(column, 0), half)
#define HALF_START (origin + (uintptr_t)plan->of_half[2 * warp + half])
#define HALF_RUNNING (gang->lanes.of[warp] >> half * CPU_HALF_WARP & HALF_LANES)

/* A loop over every `length`th lane of a half warp, for moves that are not to be made one vector instruction.
 * Processors have gathers and scatters, but on many those are several times slower than a move for each lane. */
#define EACH_PIECE(lane, length) _Pragma("GCC unroll 16") for (unsigned lane = 0; lane < CPU_HALF_WARP; lane += length)

/* A loop over them all that is to be vector instructions. Unrolled first, it would hide its pattern from the compiler.
 */
#define EACH_LANE_OF_HALF(lane) _Pragma("GCC unroll 1") CPU_EACH_BELOW(lane, CPU_HALF_WARP)

static inline uintptr_t origin_of(const GangStep *step, const GangPlan *plan) {
    return plan->host + (uintptr_t)step->code->displacement;
}

/* Asks the cache for the `size` bytes that will probably be wanted soon, where those at `address` are wanted now. */
static ALWAYS_INLINE void prefetch(uintptr_t address, intptr_t ahead, unsigned size) {
    for (unsigned line = 0; line < size; line += CPU_CACHE_LINE)
        __builtin_prefetch((const void *)(address + (uintptr_t)ahead + line));
}

/* Whether each 8 lanes have consecutive elements, as in a block that is 8 threads wide. */
enum { SHORT_RUN = 8 };

static ALWAYS_INLINE bool has_short_runs(const GangPlan *plan, Element element) {
    const int32_t size = (int32_t)element.size;
    return size >= 4 && plan->stride[0] == size && plan->stride[1] == 2 * size && plan->stride[2] == 4 * size;
}

/* A lane's byte of the kernel's frame, at `offset` from the origin of the access. The second word of a value is a row
 * after the first. */
static inline uintptr_t frame_byte(unsigned char *frame, uintptr_t origin, uint32_t offset, unsigned lane) {
    return (uintptr_t)cpu_local_byte(frame, (uint32_t)origin + offset, lane);
}

/* The rarer shapes have a function apart, so that the usual ones do not pay for its registers and arrays. */
#define ACCESS(name, function, size, is_signed)                                                                        \
    static NEVER_INLINE StepOutcome name##_irregular(CpuGang *gang, const GangStep *step) {                            \
        return function##_irregular(gang, step, (Element){size, is_signed});                                           \
    }                                                                                                                  \
    static StepOutcome name(CpuGang *gang, const GangStep *step) {                                                     \
        return function(gang, step, (Element){size, is_signed}, name##_irregular);                                     \
    }

#endif
