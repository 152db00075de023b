/* A gang's loads. See element.h. */
#include "simulator/cpu/gang/element.h"

#include <string.h>

static ALWAYS_INLINE uint64_t read_element(Element element, uintptr_t address) {
    const void *memory = (const void *)address;
    const uint64_t sign = element.is_signed ? UINT64_C(1) << (8 * element.size - 1) : 0;
    switch (element.size) {
    case 1: return (*(const unsigned char *)memory ^ sign) - sign;
    case 2: return (*(const MemoryU16 *)memory ^ sign) - sign;
    case 4: return *(const LaneU32 *)memory;
    default: return *(const LaneU64 *)memory;
    }
}

static ALWAYS_INLINE void load_lane(Element element, void *to, unsigned lane, uintptr_t from) {
    cpu_set_loaded(to, lane, read_element(element, from), lane_size(element));
}

/* ---- One half warp ---- */

static ALWAYS_INLINE void load_same(Element element, void *to, uintptr_t from) {
    const uint64_t value = read_element(element, from);
    CPU_EACH_BELOW(lane, CPU_HALF_WARP) {
        cpu_set_loaded(to, lane, value, lane_size(element));
    }
}

static ALWAYS_INLINE void load_run(Element element, void *to, uintptr_t from) {
    if (element.size < 4) {
        EACH_VECTOR_OF_HALF(lane) {
            const Vector bits = vector_load_narrow((const void *)(from + lane * element.size), element.size);
            VECTOR_AT((LaneU32 *)to + lane) = vector_extend(bits, element.size, element.is_signed);
        }
        return;
    }
    for (unsigned word = 0; word < CPU_HALF_WARP * element.size / 4; word += VECTOR_LANES)
        VECTOR_AT((LaneU32 *)to + word) = VECTOR_AT((const LaneU32 *)from + word);
}

static ALWAYS_INLINE void load_short_runs(Element element, void *to, uintptr_t from, int32_t gap, intptr_t ahead) {
    EACH_PIECE(lane, SHORT_RUN) {
        memcpy((unsigned char *)to + lane * element.size, (const void *)from, SHORT_RUN * element.size);
        prefetch(from, ahead, 1);
        from += (uintptr_t)gap;
    }
}

/* The elements all lie within `span` bytes, as a member of small structs does. */
static ALWAYS_INLINE void load_window(Element element, LaneU32 *to, uintptr_t from, const LaneS32 *offsets,
                                      uint32_t span) {
    EACH_VECTOR_OF_HALF(lane) {
        const Vector bits = vector_load_window((const void *)from, VECTOR_AT(offsets + lane), element.size, span);
        VECTOR_AT(to + lane) = vector_extend(bits, element.size, element.is_signed);
    }
}

static ALWAYS_INLINE void gather(Element element, void *to, uintptr_t from, const LaneS32 *offsets, CpuLanes lanes) {
    if (lanes == HALF_LANES) {
        EACH_PIECE(lane, 1) {
            load_lane(element, to, lane, from + (uintptr_t)offsets[lane]);
        }
        return;
    }
    CPU_EACH_OF(lane, lanes) {
        load_lane(element, to, lane, from + (uintptr_t)offsets[lane]);
    }
}

/* ---- Whole gangs ---- */

/* Where the result of a load goes, and in `*count` for how many warps. */
static ALWAYS_INLINE GangColumn result_of(CpuGang *gang, const GangStep *step, const GangPlan *plan, uint32_t *count) {
    if (plan->is_common) {
        *count = 1;
        return (GangColumn){gang_common_result(gang, OPERAND(0)), 0};
    }
    *count = gang->span_count;
    return gang_own_result(gang, OPERAND(0));
}

static ALWAYS_INLINE void load_pattern(CpuGang *gang, const GangStep *step, Element element) {
    const GangPlan *plan = gang_plan(gang, OPERAND(1));
    const uintptr_t origin = origin_of(step, plan);
    uint32_t count;
    GangColumn result = result_of(gang, step, plan, &count);
    if (plan->covers_idle && has_short_runs(plan, element)) {
        EACH_HALF(result, count) {
            load_short_runs(element, HALF_ROW(result), HALF_START, plan->stride[3], plan->ahead);
        }
        return;
    }

    const LaneS32 *of_lane = plan->of_lane;
    const int32_t *stride = (const int32_t *)&plan->stride;
    const bool is_rising = (stride[0] | stride[1] | stride[2] | stride[3]) >= 0;
    const uint32_t span = (uint32_t)of_lane[CPU_HALF_WARP - 1] + element.size;
    if (plan->covers_idle && is_rising && vector_has_window(element.size, span)) {
        EACH_HALF(result, count) {
            load_window(element, HALF_ROW(result), HALF_START, of_lane, span);
        }
        return;
    }
    // To load for all lanes is cheaper than to find those that run.
    const CpuLanes idle_too = plan->covers_idle ? HALF_LANES : 0;
    const CpuLanes anyway = plan->is_common ? HALF_LANES : 0;
    EACH_HALF(result, count) {
        if (HALF_RUNNING | anyway)
            gather(element, HALF_ROW(result), HALF_START, of_lane, HALF_RUNNING | idle_too);
    }
}

static ALWAYS_INLINE void load_scattered(CpuGang *gang, const GangStep *step, Element element) {
    const uintptr_t origin = origin_of(step, gang_plan(gang, OPERAND(1)));
    const GangColumn offsets = own_column(&gang->rows, OPERAND(1));
    GangColumn result = gang_own_result(gang, OPERAND(0));
    EACH_HALF(result, gang->span_count) {
        const LaneS32 *own = (const LaneS32 *)column_row(offsets, warp) + half * CPU_HALF_WARP;
        if (!HALF_RUNNING)
            continue;
        gather(element, HALF_ROW(result), origin, own, HALF_LANES);
        prefetch(origin + (uintptr_t)own[0], GANG_NEAR, 1); // they are often runs after all, or nearly
    }
}

static ALWAYS_INLINE void load_local(Element element, void *to, unsigned lane, uintptr_t from) {
    const LaneU32 *words = (const LaneU32 *)(from & ~(uintptr_t)3);
    if (element.size == 8)
        ((LaneU64 *)to)[lane] = (uint64_t)words[CPU_WARP_SIZE] << 32 | words[0];
    else
        load_lane(element, to, lane, from);
}

/* All lanes have their element in this row of the frame, `skipped` bytes into their words. */
static ALWAYS_INLINE void load_local_row(Element element, void *to, const LaneU32 *row, uint32_t skipped) {
    if (element.size == 8) {
        const LaneU32 *high = row + CPU_WARP_SIZE;
        CPU_EACH_LANE(lane) {
            ((LaneU64 *)to)[lane] = (uint64_t)high[lane] << 32 | row[lane];
        }
        return;
    }
    EACH_VECTOR(lane) {
        const Vector bits = VECTOR_AT(row + lane) >> 8 * skipped;
        VECTOR_AT((LaneU32 *)to + lane) = vector_extend(bits, element.size, element.is_signed);
    }
}

static ALWAYS_INLINE void load_from_frame(CpuGang *gang, const GangStep *step, Element element) {
    const GangPlan *plan = gang_plan(gang, OPERAND(1));
    const uintptr_t origin = origin_of(step, plan);
    const GangColumn result = gang_own_result(gang, OPERAND(0));
    CPU_EACH_OF(warp, gang->active) {
        void *to = column_row(result, warp);
        unsigned char *frame = gang_own_row(gang, gang->frame, warp);
        const LaneU32 *offsets = gang_own_row(gang, OPERAND(1), warp);
        if (plan->shape == GANG_SHAPE_LOCAL_ONE) {
            const uintptr_t first = frame_byte(frame, origin, 0, 0);
            load_local_row(element, to, (const LaneU32 *)(first & ~(uintptr_t)3), first % sizeof(uint32_t));
            continue;
        }
        CPU_EACH_OF(lane, gang->lanes.of[warp]) {
            load_local(element, to, lane, frame_byte(frame, origin, offsets[lane], lane));
        }
    }
}

/* ---- Quads ----
 * A thread that walks along a row in an unrolled loop, or reads a float4, loads four consecutive words. The first of
 * those steps then fetches all four, and leaves three in the plan's own rows, after the offsets. */

static inline bool suits_quads(const GangPlan *plan) {
    if (plan->shape == GANG_SHAPE_VECTORS || plan->shape == GANG_SHAPE_PATTERN)
        return plan->covers_idle && !has_short_runs(plan, (Element){.size = sizeof(uint32_t)});
    return plan->shape == GANG_SHAPE_SCATTERED;
}

/* Transposes each four lanes' four words. */
static ALWAYS_INLINE void load_half_of_quads(LaneU32 *first, LaneU32 *others, uintptr_t from, const LaneS32 *offsets) {
    EACH_VECTOR_OF_HALF(lane) {
        Vector quads[4];
        for (unsigned i = 0; i < 4; i++)
            quads[i] = vector_load_quads(from, offsets + lane + i);
        const Vector even_xy = vector_mix_low(quads[0], quads[2]), even_zw = vector_mix_high(quads[0], quads[2]);
        const Vector odd_xy = vector_mix_low(quads[1], quads[3]), odd_zw = vector_mix_high(quads[1], quads[3]);
        VECTOR_AT(first + lane) = vector_mix_low(even_xy, odd_xy);
        VECTOR_AT(others + lane + 1 * CPU_WARP_SIZE) = vector_mix_high(even_xy, odd_xy);
        VECTOR_AT(others + lane + 2 * CPU_WARP_SIZE) = vector_mix_low(even_zw, odd_zw);
        VECTOR_AT(others + lane + 3 * CPU_WARP_SIZE) = vector_mix_high(even_zw, odd_zw);
    }
}

/* The same, where the quads are side by side. */
static inline void load_run_of_quads(LaneU32 *first, LaneU32 *others, uintptr_t address) {
    const LaneU32 *from = (const LaneU32 *)address;
    EACH_LANE_OF_HALF(lane) {
        const size_t i = lane;
        first[i] = from[4 * i];
        for (size_t word = 1; word < 4; word++)
            others[word * CPU_WARP_SIZE + i] = from[4 * i + word];
    }
}

static NEVER_INLINE StepOutcome load_quad_word(CpuGang *gang, const GangStep *step) {
    const Element element = {.size = sizeof(uint32_t)};
    const GangPlan *plan = gang_plan(gang, OPERAND(1));
    const uintptr_t origin = origin_of(step, plan);
    const GangColumn kept = own_column(&gang->rows, OPERAND(1));
    uint32_t count;
    GangColumn result = result_of(gang, step, plan, &count);
    if (step->quad_word > 1) {
        for (uint32_t warp = 0; warp < count; warp++)
            row_copy(column_take(&result), (LaneU32 *)column_row(kept, warp) + (step->quad_word - 1) * CPU_WARP_SIZE);
        return gang_next(gang, step);
    }
    const bool is_run = plan->shape == GANG_SHAPE_VECTORS && step->code->size == 4 * element.size;
    EACH_HALF(result, count) {
        LaneU32 *own = (LaneU32 *)column_row(kept, warp) + half * CPU_HALF_WARP;
        if (is_run) {
            load_run_of_quads(HALF_ROW(result), own, HALF_START);
        } else if (plan->shape != GANG_SHAPE_SCATTERED) {
            load_half_of_quads(HALF_ROW(result), own, HALF_START, plan->of_lane);
        } else if (HALF_RUNNING) {
            load_half_of_quads(HALF_ROW(result), own, origin, (const LaneS32 *)own);
        }
    }
    return gang_next(gang, step);
}

/* ---- The steps ---- */

/* If each half warp's elements lie close together, as in an array of structs, the plan's first load asks for all. */
static void prefetch_pattern(const CpuGang *gang, GangPlan *plan) {
    const uint32_t span = (uint32_t)plan->of_lane[CPU_HALF_WARP - 1];
    if (span >= CPU_HALF_WARP * CPU_CACHE_LINE || (span > GANG_NEAR && plan->ahead == GANG_NEAR))
        return;
    for (uint32_t half = 0; half < 2 * gang->span_count; half++)
        prefetch(plan->host + (uintptr_t)plan->of_half[half], plan->ahead, span + 1);
    plan->ahead = 0;
}

static ALWAYS_INLINE StepOutcome load_irregular(CpuGang *gang, const GangStep *step, Element element) {
    GangPlan *plan = gang_plan(gang, OPERAND(1));
    const GangShape shape = plan->shape;
    if ((shape == GANG_SHAPE_VECTORS || shape == GANG_SHAPE_PATTERN) && plan->ahead)
        prefetch_pattern(gang, plan);
    if (step->quad_word && suits_quads(plan))
        return load_quad_word(gang, step);
    if (shape == GANG_SHAPE_BY_WARP)
        return gang_by_warp(gang, step);
    if (shape == GANG_SHAPE_LOCAL_ONE || shape == GANG_SHAPE_LOCAL_SCATTERED)
        load_from_frame(gang, step, element);
    else if (shape == GANG_SHAPE_SCATTERED)
        load_scattered(gang, step, element);
    else
        load_pattern(gang, step, element);
    return gang_next(gang, step);
}

static ALWAYS_INLINE StepOutcome load(CpuGang *gang, const GangStep *step, Element element, GangHandler *irregular) {
    GangPlan *plan = gang_plan(gang, OPERAND(1));
    const uintptr_t origin = origin_of(step, plan);
    if (plan->shape == GANG_SHAPE_ONE) {
        form_set_uniform(FORM(0), read_element(element, origin));
        return gang_next(gang, step);
    }
    if (plan->shape > GANG_SHAPE_SAME || !plan->covers_idle)
        return irregular(gang, step);
    uint32_t count;
    GangColumn result = result_of(gang, step, plan, &count);
    const intptr_t ahead = plan->ahead;
    if (plan->shape == GANG_SHAPE_SAME) {
        EACH_HALF(result, count) {
            load_same(element, HALF_ROW(result), HALF_START);
        }
    } else if (ahead) {
        plan->ahead = 0; // the plan's other accesses are near this one
        EACH_HALF(result, count) {
            const uintptr_t from = HALF_START;
            load_run(element, HALF_ROW(result), from);
            prefetch(from, ahead, CPU_HALF_WARP * element.size);
        }
    } else {
        EACH_HALF(result, count) {
            load_run(element, HALF_ROW(result), HALF_START);
        }
    }
    return gang_next(gang, step);
}

ACCESS(load_u8, load, 1, false)
ACCESS(load_s8, load, 1, true)
ACCESS(load_u16, load, 2, false)
ACCESS(load_s16, load, 2, true)
ACCESS(load_u32, load, 4, false)
ACCESS(load_u64, load, 8, false)

const GangHandlers CPU_VARIANT(cpu_gang_load_handlers) = {
    [GANG_LOAD_U8] = load_u8,   [GANG_LOAD_S8] = load_s8,   [GANG_LOAD_U16] = load_u16,
    [GANG_LOAD_S16] = load_s16, [GANG_LOAD_U32] = load_u32, [GANG_LOAD_U64] = load_u64,

};
