/* A gang's stores. See element.h. Of threads that store to one address, the highest is last. */
#include "simulator/cpu/gang/element.h"

#include <string.h>

static ALWAYS_INLINE void store_lane(Element element, uintptr_t to, const void *from, unsigned lane) {
    void *memory = (void *)to;
    const uint64_t value = cpu_lane_value(from, lane, element.size);
    switch (element.size) {
    case 1: *(unsigned char *)memory = (unsigned char)value; break;
    case 2: *(MemoryU16 *)memory = (uint16_t)value; break;
    case 4: *(LaneU32 *)memory = (uint32_t)value; break;
    default: *(LaneU64 *)memory = value; break;
    }
}

/* ---- One half warp ---- */

static ALWAYS_INLINE void store_run(Element element, uintptr_t to, const void *from, CpuLanes lanes) {
    if (element.size < 4) {
        EACH_VECTOR_OF_HALF(lane) {
            void *place = (void *)(to + lane * element.size);
            vector_store_narrow(place, VECTOR_AT((const LaneU32 *)from + lane), element.size, lanes >> lane);
        }
        return;
    }
    const CpuLanes words = element.size == 8 ? double_bits(lanes) : lanes;
    for (unsigned word = 0; word < CPU_HALF_WARP * element.size / 4; word += VECTOR_LANES) {
        void *place = (void *)(to + word * sizeof(uint32_t));
        if (!VECTOR_MASKS_ARE_FREE && lanes == HALF_LANES)
            VECTOR_AT(place) = VECTOR_AT((const LaneU32 *)from + word);
        else
            vector_store_some(place, VECTOR_AT((const LaneU32 *)from + word), words >> word);
    }
}

static ALWAYS_INLINE void store_short_runs(Element element, uintptr_t to, const void *from, int32_t gap,
                                           intptr_t ahead) {
    EACH_PIECE(lane, SHORT_RUN) {
        memcpy((void *)to, (const unsigned char *)from + lane * element.size, SHORT_RUN * element.size);
        prefetch(to, ahead, 1);
        to += (uintptr_t)gap;
    }
}

static ALWAYS_INLINE void scatter(Element element, uintptr_t to, const LaneS32 *offsets, const void *from,
                                  CpuLanes lanes) {
    if (lanes == HALF_LANES) {
        EACH_PIECE(lane, 1) {
            store_lane(element, to + (uintptr_t)offsets[lane], from, lane);
        }
        return;
    }
    CPU_EACH_OF(lane, lanes) {
        store_lane(element, to + (uintptr_t)offsets[lane], from, lane);
    }
}

/* ---- Whole gangs ---- */

static ALWAYS_INLINE void store_one(const CpuGang *gang, uintptr_t origin, Element element, GangColumn values) {
    const uint32_t warp = gang->span_count - 1;
    const unsigned lane = CPU_WARP_SIZE - 1 - (unsigned)__builtin_clz(gang->lanes.of[warp]);
    store_lane(element, origin, column_row(values, warp), lane);
}

/* The elements from one lane's address to the next, if that is the same all through a half warp; else 0. */
static inline int32_t even_spacing(const GangPlan *plan, Element element) {
    const int64_t first = plan->stride[0];
    const bool is_even = plan->stride[1] == 2 * first && plan->stride[2] == 4 * first && plan->stride[3] == 8 * first;
    return is_even ? plan->stride[0] / (int32_t)element.size : 0;
}

static ALWAYS_INLINE void store_spaced(const CpuGang *gang, const GangPlan *plan, uintptr_t origin, Element element,
                                       GangColumn values, unsigned spacing) {
    EACH_HALF(values, gang->span_count) {
        prefetch(HALF_START, plan->ahead, CPU_HALF_WARP * spacing * element.size);
        EACH_VECTOR_OF_HALF(lane) {
            void *place = (void *)(HALF_START + lane * spacing * element.size);
            const Vector value = VECTOR_AT((const LaneU32 *)HALF_ROW(values) + lane);
            vector_store_spaced(place, value, element.size, spacing, HALF_RUNNING >> lane);
        }
    }
}

static ALWAYS_INLINE void store_pattern(const CpuGang *gang, const GangPlan *plan, uintptr_t origin, Element element,
                                        GangColumn values) {
    // A member of an array of small structs, such as float3 or the three bytes of a colour.
    const bool may_be_spaced = VECTOR_MASKS_ARE_FREE && (element.size == 4 || element.size == 1);
    const int32_t spacing = may_be_spaced ? even_spacing(plan, element) : 0;
    if (spacing == 2) {
        store_spaced(gang, plan, origin, element, values, 2);
    } else if (spacing == 3) {
        store_spaced(gang, plan, origin, element, values, 3);
    } else if (spacing == 4) {
        store_spaced(gang, plan, origin, element, values, 4);
    } else {
        const bool are_short_runs = has_short_runs(plan, element);
        EACH_HALF(values, gang->span_count) {
            if (are_short_runs && HALF_RUNNING == HALF_LANES)
                store_short_runs(element, HALF_START, HALF_ROW(values), plan->stride[3], plan->ahead);
            else
                scatter(element, HALF_START, plan->of_lane, HALF_ROW(values), HALF_RUNNING);
        }
    }
}

static ALWAYS_INLINE void store_local(Element element, uintptr_t to, const void *from, unsigned lane) {
    if (element.size < 8) {
        store_lane(element, to, from, lane);
        return;
    }
    const uint64_t value = ((const LaneU64 *)from)[lane];
    *(LaneU32 *)to = (uint32_t)value;
    *(LaneU32 *)(to + CPU_ROW_SIZE) = (uint32_t)(value >> 32);
}

static ALWAYS_INLINE void store_to_frame(const CpuGang *gang, const GangStep *step, Element element,
                                         GangColumn values) {
    const GangPlan *plan = gang_plan(gang, OPERAND(0));
    const uintptr_t origin = origin_of(step, plan);
    const bool is_one = plan->shape == GANG_SHAPE_LOCAL_ONE;
    CPU_EACH_OF(warp, gang->active) {
        const void *from = column_row(values, warp);
        unsigned char *frame = gang_own_row(gang, gang->frame, warp);
        const LaneU32 *offsets = gang_own_row(gang, OPERAND(0), warp);
        if (is_one && element.size == sizeof(uint32_t)) {
            row_merge((LaneU32 *)frame_byte(frame, origin, 0, 0), from, gang->lanes.of[warp]);
            continue;
        }
        CPU_EACH_OF(lane, gang->lanes.of[warp]) {
            store_local(element, frame_byte(frame, origin, is_one ? 0 : offsets[lane], lane), from, lane);
        }
    }
}

static ALWAYS_INLINE StepOutcome store_irregular(CpuGang *gang, const GangStep *step, Element element) {
    const GangPlan *plan = gang_plan(gang, OPERAND(0));
    if (plan->shape == GANG_SHAPE_BY_WARP)
        return gang_by_warp(gang, step);
    const uintptr_t origin = origin_of(step, plan);
    GangColumn values = gang_column(gang, OPERAND(1));
    if (plan->shape == GANG_SHAPE_LOCAL_ONE || plan->shape == GANG_SHAPE_LOCAL_SCATTERED) {
        store_to_frame(gang, step, element, values);
    } else if (plan->shape == GANG_SHAPE_ONE) {
        store_one(gang, origin, element, values);
    } else if (plan->shape == GANG_SHAPE_SCATTERED) {
        const GangColumn offsets = own_column(&gang->rows, OPERAND(0));
        EACH_HALF(values, gang->span_count) {
            const LaneS32 *own = (const LaneS32 *)column_row(offsets, warp) + half * CPU_HALF_WARP;
            scatter(element, origin, own, HALF_ROW(values), HALF_RUNNING);
            prefetch(origin + (uintptr_t)own[0], GANG_NEAR, 1);
        }
    } else {
        store_pattern(gang, plan, origin, element, values);
    }
    return gang_next(gang, step);
}

static ALWAYS_INLINE StepOutcome store(CpuGang *gang, const GangStep *step, Element element, GangHandler *irregular) {
    const GangPlan *plan = gang_plan(gang, OPERAND(0));
    if (plan->shape != GANG_SHAPE_RUNS)
        return irregular(gang, step);
    GangColumn values = gang_column(gang, OPERAND(1));
    const uintptr_t origin = origin_of(step, plan);
    const intptr_t ahead = plan->ahead;
    EACH_HALF(values, gang->span_count) {
        const uintptr_t to = HALF_START;
        store_run(element, to, HALF_ROW(values), HALF_RUNNING);
        if (ahead)
            prefetch(to, ahead, CPU_HALF_WARP * element.size);
    }
    return gang_next(gang, step);
}

ACCESS(store_u8, store, 1, false)
ACCESS(store_u16, store, 2, false)
ACCESS(store_u32, store, 4, false)
ACCESS(store_u64, store, 8, false)

/* ---- Vectors, such as float4 ---- */

/* Does the `count` steps after this one at once, if the plan allows it and whole warps run. */
static ALWAYS_INLINE StepOutcome store_vectors(CpuGang *gang, const GangStep *step, unsigned count) {
    const GangPlan *plan = gang_plan(gang, step[1].code->operand[0]);
    if (plan->shape != GANG_SHAPE_VECTORS)
        return gang_next(gang, step);
    for (uint32_t warp = 0; warp < gang->span_count; warp++)
        if (gang->lanes.of[warp] != CPU_ALL_LANES)
            return gang_next(gang, step);

    const uintptr_t origin = origin_of(step + 1, plan);
    GangColumn columns[4];
    for (unsigned i = 0; i < count; i++)
        columns[i] = gang_column(gang, step[1 + i].code->operand[1]);
    for (uint32_t half = 0, halves = 2 * gang->span_count; half < halves; half++) {
        LaneU32 *to = (LaneU32 *)(origin + (uintptr_t)plan->of_half[half]);
        const LaneU32 *rows[4];
        for (unsigned i = 0; i < count; i++)
            rows[i] = (const LaneU32 *)column_row(columns[i], half / 2) + half % 2 * CPU_HALF_WARP;
        prefetch((uintptr_t)to, plan->ahead, CPU_HALF_WARP * count * sizeof(uint32_t));
        EACH_LANE_OF_HALF(lane) {
            for (size_t i = 0; i < count; i++)
                to[(size_t)lane * count + i] = rows[i][lane];
        }
    }
    return gang_next(gang, step + count);
}

static StepOutcome store_pairs(CpuGang *gang, const GangStep *step) {
    return store_vectors(gang, step, 2);
}

static StepOutcome store_quads(CpuGang *gang, const GangStep *step) {
    return store_vectors(gang, step, 4);
}

const GangHandlers CPU_VARIANT(cpu_gang_store_handlers) = {
    [GANG_STORE_U8] = store_u8,   [GANG_STORE_U16] = store_u16,     [GANG_STORE_U32] = store_u32,
    [GANG_STORE_U64] = store_u64, [GANG_STORE_PAIRS] = store_pairs, [GANG_STORE_QUADS] = store_quads,
};
