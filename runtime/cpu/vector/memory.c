/* The fast paths of memory accesses: making a plan, and following one that has a regular shape. See access.h. */
#include "runtime/cpu/access.h"
#include "runtime/cpu/vector/simd.h"
#include "runtime/cpu/vector/vector.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* A plan covers addresses this far either side of its first lane's, so that each delta fits a gather's index. */
enum { MAX_SPREAD = 1 << 29 };

/* ---- Plans ---- */

ALWAYS_INLINE uint64_t address_of(const unsigned char *addresses, bool is_wide, unsigned lane) {
    return is_wide ? ((const LaneU64 *)addresses)[lane] : ((const LaneU32 *)addresses)[lane];
}

ALWAYS_INLINE CpuLanes leave_unresolved(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp, bool is_wide) {
    CpuPlan *plan = CPU_PLAN(0);
    const unsigned char *addresses = CPU_ROW(unsigned char, 1);
    uint64_t displacement = (uint64_t)in->displacement;
    plan->shape = CPU_SHAPE_UNRESOLVED;
    CPU_EACH_LANE(lane) {
        plan->address[lane] = address_of(addresses, is_wide, lane) + displacement;
    }
    return cpu_next(in, rows, warp);
}

/* Given where the first active lane points, checks the others and finds their shape. */
ALWAYS_INLINE CpuLanes make_plan(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp, bool is_wide,
                                 CpuTarget target) {
    CpuPlan *plan = CPU_PLAN(0);
    const unsigned char *addresses = CPU_ROW(unsigned char, 1);
    const CpuLanes lanes = warp->lanes;
    const uint32_t size = in->size;

    // How far the other lanes may lie below and above the first.
    int64_t below = target.offset - cpu_reach_before(in->detail);
    int64_t above = (int64_t)target.region->size - target.offset - cpu_reach_after(in->detail);
    const unsigned first = cpu_first_lane(lanes);
    const uint64_t first_address = address_of(addresses, is_wide, first);
    if ((below | above) < 0 || (first_address + (uint64_t)in->displacement) & (size - 1))
        return leave_unresolved(in, rows, warp, is_wide);
    below = (below < MAX_SPREAD ? below : MAX_SPREAD) & -(int64_t)size;
    above = above < MAX_SPREAD ? above : MAX_SPREAD;
    const uint64_t origin = first_address - (uint64_t)below;

    // Each half is compared with its first active lane.
    const unsigned second = lanes >> CPU_HALF_WARP ? cpu_first_lane(lanes & 0xffff0000) : first;
    const unsigned leader[2] = {first, second};
    const uint32_t leading[2] = {(uint32_t)below, (uint32_t)(address_of(addresses, is_wide, second) - origin)};

    CpuLanes outside = 0, not_same = 0, not_run = 0;
    EACH_VECTOR(lane) {
        Vector high = vector_splat(0);
        Vector delta = VECTOR_AT((const LaneU32 *)addresses + lane) - (uint32_t)origin;
        if (is_wide)
            delta = vector_distances((const LaneU64 *)addresses + lane, origin, &high);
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
        return leave_unresolved(in, rows, warp, is_wide);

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
    return cpu_next(in, rows, warp);
}

ALWAYS_INLINE uint64_t first_address(const CpuInstruction *in, unsigned char *rows, CpuLanes lanes, bool is_wide) {
    return address_of(CPU_ROW(unsigned char, 1), is_wide, cpu_first_lane(lanes)) + (uint64_t)in->displacement;
}

ALWAYS_INLINE CpuLanes resolve_anywhere(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp, bool is_wide) {
    if (!warp->lanes)
        return leave_unresolved(in, rows, warp, is_wide);
    CpuTarget target = cpu_locate(warp, in->space, first_address(in, rows, warp->lanes, is_wide), in->site);
    if (!target.region || !cpu_region_allows(target.region, in->kind))
        return leave_unresolved(in, rows, warp, is_wide);
    return make_plan(in, rows, warp, is_wide, target);
}

/* Kept apart, so that the common cases below make no call and save no registers. */
__attribute__((noinline)) CPU_HANDLER(resolve32_anywhere) {
    return resolve_anywhere(in, rows, warp, false);
}

__attribute__((noinline)) CPU_HANDLER(resolve64_anywhere) {
    return resolve_anywhere(in, rows, warp, true);
}

ALWAYS_INLINE CpuLanes resolve(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp, bool is_wide) {
    if (warp->lanes) {
        uint64_t address = first_address(in, rows, warp->lanes, is_wide);
        if (in->space == PTX_SPACE_SHARED) {
            CpuTarget target = cpu_locate_shared(warp, (uint32_t)address);
            if (target.region)
                return make_plan(in, rows, warp, is_wide, target);
        } else if (is_wide && in->space <= PTX_SPACE_GLOBAL) {
            const CpuRecent *recent = &warp->worker->recent[in->site % CPU_RECENT_REGIONS];
            if (address - recent->start < recent->size && cpu_region_allows(recent->region, in->kind))
                return make_plan(in, rows, warp, is_wide,
                                 (CpuTarget){recent->region, (int64_t)(address - recent->start), recent->host, NULL});
        }
    }
    return is_wide ? resolve64_anywhere(in, rows, warp) : resolve32_anywhere(in, rows, warp);
}

CPU_HANDLER(resolve32) {
    return resolve(in, rows, warp, false);
}

CPU_HANDLER(resolve64) {
    return resolve(in, rows, warp, true);
}

/* ---- Words, which are most of the traffic ---- */

/* The host address for the vector of words that starts at `lane`, in a plan of runs. */
static inline void *run_at(const CpuInstruction *in, const CpuPlan *plan, unsigned lane) {
    uintptr_t half = (uintptr_t)plan->half[lane / CPU_HALF_WARP];
    return (void *)(half + (uintptr_t)in->displacement + lane % CPU_HALF_WARP * sizeof(uint32_t));
}

static inline unsigned char *origin_of(const CpuInstruction *in, const CpuPlan *plan) {
    return plan->target.host + plan->target.offset + in->displacement;
}

static inline LaneU32 *local_row(const CpuInstruction *in, const CpuPlan *plan, CpuLanes lanes) {
    const CpuTarget *target = &plan->target;
    int64_t offset = target->offset + in->displacement + plan->delta[cpu_first_lane(lanes)];
    return (LaneU32 *)cpu_local_byte(target->frame->memory, target->region->start + (uint64_t)offset, 0);
}

CPU_HANDLER(load_u32) {
    LaneU32 *result = CPU_ROW(LaneU32, 0);
    const CpuPlan *plan = CPU_PLAN(1);
    if (plan->shape == CPU_SHAPE_RUNS) {
        const unsigned char *half[2] = {plan->half[0] + in->displacement, plan->half[1] + in->displacement};
        EACH_VECTOR(lane) {
            VECTOR_AT(result + lane) = VECTOR_AT((const LaneU32 *)half[lane / CPU_HALF_WARP] + lane % CPU_HALF_WARP);
        }
    } else if (plan->shape == CPU_SHAPE_SAME) {
        const Vector half[2] = {vector_splat(*(const LaneU32 *)(plan->half[0] + in->displacement)),
                                vector_splat(*(const LaneU32 *)(plan->half[1] + in->displacement))};
        EACH_VECTOR(lane) {
            VECTOR_AT(result + lane) = half[lane / CPU_HALF_WARP];
        }
    } else if (plan->shape == CPU_SHAPE_SOME_RUNS) {
        EACH_VECTOR(lane) {
            VECTOR_AT(result + lane) = vector_load_some(run_at(in, plan, lane), warp->lanes >> lane);
        }
    } else if (plan->shape == CPU_SHAPE_SCATTERED) {
        const unsigned char *origin = origin_of(in, plan);
        EACH_VECTOR(lane) {
            VECTOR_AT(result + lane) = vector_gather(origin, VECTOR_AT(plan->delta + lane), warp->lanes >> lane);
        }
    } else if (plan->shape == CPU_SHAPE_LOCAL_SAME) {
        const LaneU32 *row = local_row(in, plan, warp->lanes);
        EACH_VECTOR(lane) {
            VECTOR_AT(result + lane) = VECTOR_AT(row + lane);
        }
    } else {
        return cpu_load_lanes(in, rows, warp);
    }
    return cpu_next(in, rows, warp);
}

CPU_HANDLER(store_u32) {
    const CpuPlan *plan = CPU_PLAN(0);
    const LaneU32 *value = CPU_ROW(LaneU32, 1);
    const CpuLanes lanes = warp->lanes;
    if (plan->shape == CPU_SHAPE_RUNS) {
        unsigned char *half[2] = {plan->half[0] + in->displacement, plan->half[1] + in->displacement};
        EACH_VECTOR(lane) {
            VECTOR_AT((LaneU32 *)half[lane / CPU_HALF_WARP] + lane % CPU_HALF_WARP) = VECTOR_AT(value + lane);
        }
    } else if (plan->shape == CPU_SHAPE_SOME_RUNS) {
        EACH_VECTOR(lane) {
            vector_store_some(run_at(in, plan, lane), VECTOR_AT(value + lane), lanes >> lane);
        }
    } else if (plan->shape <= CPU_SHAPE_SCATTERED) {
        unsigned char *origin = origin_of(in, plan);
        CPU_EACH_OF(lane, lanes) {
            *(LaneU32 *)(origin + plan->delta[lane]) = value[lane];
        }
    } else if (plan->shape == CPU_SHAPE_LOCAL_SAME) {
        LaneU32 *row = local_row(in, plan, lanes);
        EACH_VECTOR(lane) {
            VECTOR_AT(row + lane) = vector_select(lanes >> lane, VECTOR_AT(value + lane), VECTOR_AT(row + lane));
        }
    } else {
        return cpu_store_lanes(in, rows, warp);
    }
    return cpu_next(in, rows, warp);
}

/* ---- The other sizes ---- */

#define EACH_OF_HALF(lane) _Pragma("GCC unroll 1") for (unsigned lane = 0; lane < CPU_HALF_WARP; lane++)

#define LOAD(name, Lane, Memory)                                                                                       \
    CPU_HANDLER(name) {                                                                                                \
        Lane *result = CPU_ROW(Lane, 0);                                                                               \
        const CpuPlan *plan = CPU_PLAN(1);                                                                             \
        if (plan->shape > CPU_SHAPE_SCATTERED)                                                                         \
            return cpu_load_lanes(in, rows, warp);                                                                     \
        if (plan->shape > CPU_SHAPE_SAME) {                                                                            \
            const unsigned char *origin = origin_of(in, plan);                                                         \
            CPU_EACH_OF(lane, warp->lanes) {                                                                           \
                result[lane] = *(const Memory *)(origin + plan->delta[lane]);                                          \
            }                                                                                                          \
            return cpu_next(in, rows, warp);                                                                           \
        }                                                                                                              \
        for (unsigned half = 0; half < 2; half++, result += CPU_HALF_WARP) {                                           \
            const Memory *from = (const Memory *)(plan->half[half] + in->displacement);                                \
            Lane values[CPU_HALF_WARP];                                                                                \
            if (plan->shape == CPU_SHAPE_RUNS)                                                                         \
                EACH_OF_HALF(lane) values[lane] = from[lane];                                                          \
            else                                                                                                       \
                EACH_OF_HALF(lane) values[lane] = *from;                                                               \
            __builtin_memcpy(result, values, sizeof values);                                                           \
        }                                                                                                              \
        return cpu_next(in, rows, warp);                                                                               \
    }

#define STORE(name, Lane, Memory)                                                                                      \
    CPU_HANDLER(name) {                                                                                                \
        const CpuPlan *plan = CPU_PLAN(0);                                                                             \
        const Lane *value = CPU_ROW(Lane, 1);                                                                          \
        if (plan->shape > CPU_SHAPE_SCATTERED)                                                                         \
            return cpu_store_lanes(in, rows, warp);                                                                    \
        if (plan->shape != CPU_SHAPE_RUNS) {                                                                           \
            unsigned char *origin = origin_of(in, plan);                                                               \
            CPU_EACH_OF(lane, warp->lanes) {                                                                           \
                *(Memory *)(origin + plan->delta[lane]) = (Memory)value[lane];                                         \
            }                                                                                                          \
            return cpu_next(in, rows, warp);                                                                           \
        }                                                                                                              \
        for (unsigned half = 0; half < 2; half++, value += CPU_HALF_WARP) {                                            \
            Memory values[CPU_HALF_WARP];                                                                              \
            EACH_OF_HALF(lane) values[lane] = (Memory)value[lane];                                                     \
            __builtin_memcpy(plan->half[half] + in->displacement, values, sizeof values);                              \
        }                                                                                                              \
        return cpu_next(in, rows, warp);                                                                               \
    }

LOAD(load_u8, LaneU32, unsigned char)
LOAD(load_s8, LaneS32, signed char) // NOLINT(bugprone-signed-char-misuse): the sign is meant to extend
LOAD(load_u16, LaneU32, MemoryU16)
LOAD(load_s16, LaneS32, MemoryS16)
LOAD(load_u64, LaneU64, LaneU64)
STORE(store_u8, LaneU32, unsigned char)
STORE(store_u16, LaneU32, MemoryU16)
STORE(store_u64, LaneU64, LaneU64)

const CpuMemoryOps CPU_VARIANT(cpu_memory_ops) = {
    .resolve32 = resolve32,
    .resolve64 = resolve64,
    .load_u8 = load_u8,
    .load_s8 = load_s8,
    .load_u16 = load_u16,
    .load_s16 = load_s16,
    .load_u32 = load_u32,
    .load_u64 = load_u64,
    .store_u8 = store_u8,
    .store_u16 = store_u16,
    .store_u32 = store_u32,
    .store_u64 = store_u64,
};
