/* How a gang reaches memory: as a warp does (access.h), by a plan that is checked once and then followed. */
#ifndef MINICU_SIMULATOR_CPU_GANG_PLAN_H
#define MINICU_SIMULATOR_CPU_GANG_PLAN_H

#include "simulator/cpu/gang/steps.h"

typedef enum {
    /* Linear addresses. All half warps then have one pattern, each from a start of its own. */
    GANG_SHAPE_ONE,       /* one address for all threads */
    GANG_SHAPE_RUNS,      /* consecutive ones in each half warp */
    GANG_SHAPE_SAME,      /* one for each half warp */
    GANG_SHAPE_VECTORS,   /* as RUNS, but each thread has several elements */
    GANG_SHAPE_PATTERN,   /* any other */
    GANG_SHAPE_LOCAL_ONE, /* one place in the kernel's frame */

    GANG_SHAPE_SCATTERED,
    GANG_SHAPE_LOCAL_SCATTERED,
    GANG_SHAPE_BY_WARP, /* each warp has a CpuPlan of its own, and nothing else here counts */
} GangShape;

/* How far ahead to prefetch, if nothing better is known. */
enum { GANG_NEAR = 3 * CPU_CACHE_LINE };

/* It lies in a common row. A thread's address is the origin plus an offset: a sum of strides, or if the addresses are
 * scattered, its lane of the warp's own row. An idle lane then has the offset of one that runs. */
typedef struct __attribute__((may_alias)) {
    LaneS32 of_half[2 * CPU_GANG_WARPS]; /* the offset of each half warp's first lane */
    LaneS32 of_lane[CPU_HALF_WARP];      /* of each lane from that; not set for RUNS that cover idle lanes */
    Strides stride;
    GangShape shape;
    bool is_common;   /* all warps have the same addresses */
    bool covers_idle; /* the addresses of lanes that do not run are good too */
    intptr_t ahead;   /* from these addresses to those worth asking the cache for; or 0 */
    uint64_t origin;
    uintptr_t host; /* of the origin, which may be outside the backing. In a frame, how far into it the origin is. */
    const CpuRegion *region;
    int64_t offset; /* of the origin, in that */
} GangPlan;

_Static_assert(sizeof(GangPlan) <= CPU_PLAN_SIZE, "a plan fits its rows");

static inline GangPlan *gang_plan(const CpuGang *gang, uint32_t row) {
    return column_row(common_column(&gang->rows, row), 0);
}

/* One warp's offsets, in a linear plan. */
static inline void gang_plan_offsets(const GangPlan *plan, uint32_t warp, LaneU32 offsets[CPU_WARP_SIZE]) {
    _Alignas(CPU_CACHE_LINE) LaneU32 of_lane[CPU_HALF_WARP];
    sum_strides(&plan->stride, 0, of_lane);
    EACH_VECTOR(lane) {
        const uint32_t half = (uint32_t)plan->of_half[2 * warp + lane / CPU_HALF_WARP];
        VECTOR_AT(offsets + lane) = VECTOR_AT(of_lane + lane % CPU_HALF_WARP) + half;
    }
}

#endif
