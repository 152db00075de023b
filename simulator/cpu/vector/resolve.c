/* Making the plan of an access: checking its lanes' addresses against one region, and finding their shape. See
 * access.h. */
#include "simulator/cpu/execute/access.h"
#include "simulator/cpu/vector/simd.h"
#include "simulator/cpu/vector/vector.h"

/* A row of addresses. */
typedef struct {
    const void *row;
    bool is_wide;
} Addresses;

static ALWAYS_INLINE uint64_t address_of(Addresses addresses, unsigned lane) {
    return cpu_lane_value(addresses.row, lane, addresses.is_wide ? 8 : 4);
}

/* The low words of a vector of addresses less `origin`, and in `*high` their high words. */
static ALWAYS_INLINE Vector distances(Addresses addresses, unsigned lane, uint64_t origin, Vector *high) {
    if (addresses.is_wide)
        return vector_distances((const LaneU64 *)addresses.row + lane, origin, high);
    *high = vector_splat(0);
    return VECTOR_AT((const LaneU32 *)addresses.row + lane) - (uint32_t)origin;
}

/* ---- Whole plans ---- */

/* A plan covers addresses this far either side of its first lane's, so that each delta fits a gather's index. */
enum { MAX_SPREAD = 1 << 29 };

/* Given where the first active lane points, checks the others. False if any is outside that region, or misaligned. */
static ALWAYS_INLINE bool make_plan(const CpuInstruction *in, CpuPlan *plan, Addresses addresses, CpuLanes lanes,
                                    CpuTarget target) {
    const uint32_t size = in->size;
    const unsigned first = cpu_first_lane(lanes);
    const uint64_t first_address = address_of(addresses, first);

    // How far the other lanes may lie below and above the first.
    int64_t below = target.offset - cpu_reach_before(in->detail);
    int64_t above = (int64_t)target.region->size - target.offset - cpu_reach_after(in->detail);
    if ((below | above) < 0 || (first_address + (uint64_t)in->displacement) & (size - 1))
        return false;
    below = (below < MAX_SPREAD ? below : MAX_SPREAD) & -(int64_t)size;
    above = above < MAX_SPREAD ? above : MAX_SPREAD;
    const uint64_t origin = first_address - (uint64_t)below;

    // Each half is compared with its first active lane.
    const unsigned second = lanes >> CPU_HALF_WARP ? cpu_first_lane(lanes & 0xffff0000) : first;
    const unsigned leader[2] = {first, second};
    const uint32_t leading[2] = {(uint32_t)below, (uint32_t)(address_of(addresses, second) - origin)};

    CpuLanes outside = 0, not_same = 0, not_run = 0;
    EACH_VECTOR(lane) {
        Vector high, delta = distances(addresses, lane, origin, &high);
        VECTOR_AT(plan->delta + lane) = delta;
        unsigned half = lane / CPU_HALF_WARP;
        Vector run = (vector_lane_numbers() << __builtin_ctz(size)) + (leading[half] + (lane - leader[half]) * size);
        outside |= (vector_exceeds(delta, vector_splat((uint32_t)(below + above))) |
                    vector_differs(high | (delta & (size - 1)), vector_splat(0)))
                   << lane;
        not_same |= vector_differs(delta, vector_splat(leading[half])) << lane;
        not_run |= vector_differs(delta, run) << lane;
    }
    if (outside & lanes)
        return false;

    target.offset -= below;
    plan->target = target;
    plan->pattern = 0;
    if (target.frame) {
        plan->shape = not_same & lanes || leading[0] != leading[1] ? CPU_SHAPE_LOCAL : CPU_SHAPE_LOCAL_SAME;
    } else if (!(not_same & lanes)) {
        plan->shape = CPU_SHAPE_SAME;
        plan->half[0] = target.host + target.offset + leading[0];
        plan->half[1] = target.host + target.offset + leading[1];
    } else if (!(not_run & lanes) && !in->element) { // the elements of vectors are never side by side
        plan->shape = lanes == CPU_ALL_LANES ? CPU_SHAPE_RUNS : CPU_SHAPE_SOME_RUNS;
        uintptr_t host = (uintptr_t)(target.host + target.offset); // an idle lane may point outside the backing
        plan->half[0] = (unsigned char *)(host + leading[0] - (uintptr_t)first * size);
        plan->half[1] = (unsigned char *)(host + leading[1] - ((uintptr_t)second - CPU_HALF_WARP) * size);
    } else {
        plan->shape = CPU_SHAPE_SCATTERED;
    }
    return true;
}

static ALWAYS_INLINE void resolve(const CpuInstruction *in, CpuPlan *plan, const CpuWarp *warp, Addresses addresses) {
    const uint64_t displacement = (uint64_t)in->displacement;
    if (warp->lanes) {
        CpuTarget target =
            cpu_locate_access(in, warp, address_of(addresses, cpu_first_lane(warp->lanes)) + displacement);
        if (target.region && cpu_region_allows(target.region, in->kind) &&
            make_plan(in, plan, addresses, warp->lanes, target))
            return;
    }
    plan->shape = CPU_SHAPE_UNRESOLVED;
    CPU_EACH_LANE(lane) {
        plan->address[lane] = address_of(addresses, lane) + displacement;
    }
}

static NEVER_INLINE void resolve_narrow(const CpuInstruction *in, CpuPlan *plan, const CpuWarp *warp, const void *row) {
    resolve(in, plan, warp, (Addresses){row, false});
}

static NEVER_INLINE void resolve_wide(const CpuInstruction *in, CpuPlan *plan, const CpuWarp *warp, const void *row) {
    resolve(in, plan, warp, (Addresses){row, true});
}

NEVER_INLINE CPU_HANDLER(resolve32) {
    resolve_narrow(in, CPU_PLAN(0), warp, CPU_ROW(LaneU32, 1));
    return cpu_next(in, rows, warp);
}

NEVER_INLINE CPU_HANDLER(resolve64) {
    resolve_wide(in, CPU_PLAN(0), warp, CPU_ROW(LaneU64, 1));
    return cpu_next(in, rows, warp);
}

/* ---- Quick plans ----
 * Most accesses step evenly through each half of the warp, and then two addresses say all that there is to know. Idle
 * lanes have mostly computed their addresses too, so they are simply held to the same. What fails gets a whole plan. */

/* Whether each lane is `step` past the one before it in its half. */
static ALWAYS_INLINE bool is_even(Addresses addresses, uint32_t step) {
    Vector differences = vector_splat(0);
    EACH_VECTOR(lane) {
        unsigned leader = lane / CPU_HALF_WARP * CPU_HALF_WARP;
        Vector high, low = distances(addresses, lane, address_of(addresses, leader), &high);
        differences |= high | (low ^ (vector_lane_numbers() + (lane - leader)) * step);
    }
    return !vector_differs(differences, vector_splat(0));
}

/* The halves start at addresses `low` and `high`, and go on by `step`. The region is `size` bytes from `start`. */
static ALWAYS_INLINE bool make_quick_plan(const CpuInstruction *in, CpuPlan *plan, const CpuWarp *warp, uint64_t low,
                                          uint64_t high, uint64_t step, uint64_t start, uint64_t size,
                                          unsigned char *host) {
    if (step == 0 ? in->kind != CPU_LOAD : step != in->size || in->element)
        return false;
    low += (uint64_t)in->displacement;
    high += (uint64_t)in->displacement;
    const uint64_t before = cpu_reach_before(in->detail);
    const uint64_t span = before + (CPU_HALF_WARP - 1) * step + cpu_reach_after(in->detail);
    if ((low | high) & (in->size - 1U) || span > size || low - start - before > size - span ||
        high - start - before > size - span)
        return false;
    plan->shape = step == 0 ? CPU_SHAPE_SAME : warp->lanes == CPU_ALL_LANES ? CPU_SHAPE_RUNS : CPU_SHAPE_SOME_RUNS;
    plan->half[0] = host + (low - start);
    plan->half[1] = host + (high - start);
    return true;
}

static ALWAYS_INLINE bool plan_shared(const CpuInstruction *in, CpuPlan *plan, const CpuWarp *warp,
                                      Addresses addresses) {
    const uint64_t low = address_of(addresses, 0), step = address_of(addresses, 1) - low;
    const uint32_t slot = cpu_slot_of((uint32_t)low + (uint32_t)in->displacement);
    if (slot >= warp->launch->shared_count || !is_even(addresses, (uint32_t)step))
        return false;
    const CpuRegion *region = &warp->launch->shared[slot];
    return make_quick_plan(in, plan, warp, low, address_of(addresses, CPU_HALF_WARP), step,
                           cpu_shared_address(slot, region), region->size, warp->block->shared + region->start);
}

static ALWAYS_INLINE bool plan_global(const CpuInstruction *in, CpuPlan *plan, const CpuWarp *warp, uint64_t low,
                                      uint64_t high, uint64_t step) {
    enum { PREFETCH_DISTANCE = 256 };
    const CpuRecent *recent = cpu_recent(warp, in->site, CPU_LOAD);
    if ((recent->is_constant && in->kind != CPU_LOAD) ||
        !make_quick_plan(in, plan, warp, low, high, step, recent->start, recent->size, recent->host))
        return false;
    // A 2D block touches many rows a little each, which is too many streams for the processor's own prefetcher.
    __builtin_prefetch((const void *)((uintptr_t)plan->half[0] + PREFETCH_DISTANCE));
    __builtin_prefetch((const void *)((uintptr_t)plan->half[1] + PREFETCH_DISTANCE));
    return true;
}

CPU_HANDLER(quick_shared32) {
    bool is_planned = plan_shared(in, CPU_PLAN(0), warp, (Addresses){CPU_ROW(LaneU32, 1), false});
    return is_planned ? cpu_next(in, rows, warp) : resolve32(in, rows, warp);
}

CPU_HANDLER(quick_shared64) {
    bool is_planned = plan_shared(in, CPU_PLAN(0), warp, (Addresses){CPU_ROW(LaneU64, 1), true});
    return is_planned ? cpu_next(in, rows, warp) : resolve64(in, rows, warp);
}

CPU_HANDLER(quick_global) {
    const LaneU64 *row = CPU_ROW(LaneU64, 1);
    const uint64_t step = row[1] - row[0];
    bool is_planned = is_even((Addresses){row, true}, (uint32_t)step) &&
                      plan_global(in, CPU_PLAN(0), warp, row[0], row[CPU_HALF_WARP], step);
    return is_planned ? cpu_next(in, rows, warp) : resolve64(in, rows, warp);
}

CPU_HANDLER(quick_constant) {
    const LaneU64 *row = CPU_ROW(LaneU64, 1);
    const uint64_t start = warp->launch->machine->space.constant.start, step = row[1] - row[0];
    bool is_planned = (row[0] | row[CPU_HALF_WARP]) < INT32_MAX && is_even((Addresses){row, true}, (uint32_t)step) &&
                      plan_global(in, CPU_PLAN(0), warp, start + row[0], start + row[CPU_HALF_WARP], step);
    return is_planned ? cpu_next(in, rows, warp) : resolve64(in, rows, warp);
}

/* ---- base + index * scale, with no 64-bit row in between ---- */

static ALWAYS_INLINE uint64_t indexed_address(const CpuInstruction *in, unsigned char *rows, bool is_signed,
                                              unsigned lane) {
    uint32_t index = CPU_ROW(LaneU32, 1)[lane];
    return CPU_ROW(LaneU64, 2)[0] + (is_signed ? (uint64_t)(int32_t)index : index) * CPU_ROW(LaneU32, 3)[0];
}

static ALWAYS_INLINE CpuLanes resolve_indexed(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp,
                                              bool is_signed) {
    CpuPlan *plan = CPU_PLAN(0);
    CPU_EACH_LANE(lane) {
        plan->address[lane] = indexed_address(in, rows, is_signed, lane);
    }
    resolve_wide(in, plan, warp, plan->address);
    return cpu_next(in, rows, warp);
}

NEVER_INLINE CPU_HANDLER(whole_indexed) {
    return resolve_indexed(in, rows, warp, false);
}

NEVER_INLINE CPU_HANDLER(whole_indexed_signed) {
    return resolve_indexed(in, rows, warp, true);
}

static ALWAYS_INLINE bool plan_indexed(const CpuInstruction *in, unsigned char *rows, const CpuWarp *warp,
                                       bool is_signed) {
    const LaneU32 *index = CPU_ROW(LaneU32, 1);
    const uint32_t step = index[1] - index[0];
    bool may_wrap = (index[0] | index[CPU_HALF_WARP]) >> 30;
    return step <= 1 && !may_wrap && is_even((Addresses){index, false}, step) &&
           plan_global(in, CPU_PLAN(0), warp, indexed_address(in, rows, is_signed, 0),
                       indexed_address(in, rows, is_signed, CPU_HALF_WARP), step * CPU_ROW(LaneU32, 3)[0]);
}

CPU_HANDLER(quick_indexed) {
    return plan_indexed(in, rows, warp, false) ? cpu_next(in, rows, warp) : whole_indexed(in, rows, warp);
}

CPU_HANDLER(quick_indexed_signed) {
    return plan_indexed(in, rows, warp, true) ? cpu_next(in, rows, warp) : whole_indexed_signed(in, rows, warp);
}

const CpuResolveOps CPU_VARIANT(cpu_resolve_ops) = {
    .resolve32 = resolve32,
    .resolve64 = resolve64,
    .quick_shared32 = quick_shared32,
    .quick_shared64 = quick_shared64,
    .quick_global = quick_global,
    .quick_constant = quick_constant,
    .quick_indexed = quick_indexed,
    .quick_indexed_signed = quick_indexed_signed,
};
