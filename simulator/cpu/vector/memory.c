/* The fast paths of loads and stores: following a plan that has a regular shape. See access.h. */
#include "simulator/cpu/execute/access.h"
#include "simulator/cpu/vector/simd.h"
#include "simulator/cpu/vector/vector.h"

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
    } else if (plan->shape == CPU_SHAPE_SCATTERED && warp->lanes == CPU_ALL_LANES) {
        const unsigned char *origin = origin_of(in, plan);
#pragma GCC unroll 8
        for (unsigned lane = 0; lane < CPU_WARP_SIZE; lane++) // which on many processors is quicker than a gather
            result[lane] = *(const LaneU32 *)(origin + plan->delta[lane]);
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

/* Where a lane's element is, in a plan of runs. */
static inline void *element_at(const uintptr_t half[2], unsigned lane, size_t size) {
    return (void *)(half[lane / CPU_HALF_WARP] + lane % CPU_HALF_WARP * size);
}

/* Executes `statement` for each active `lane`, with `memory` pointing at its element. */
#define EACH_ELEMENT(Memory, statement)                                                                                \
    if (plan->shape == CPU_SHAPE_SOME_RUNS) {                                                                          \
        const uintptr_t half[2] = {(uintptr_t)run_at(in, plan, 0), (uintptr_t)run_at(in, plan, CPU_HALF_WARP)};        \
        CPU_EACH_OF(lane, warp->lanes) {                                                                               \
            Memory *memory = element_at(half, lane, sizeof(Memory));                                                   \
            statement;                                                                                                 \
        }                                                                                                              \
    } else {                                                                                                           \
        unsigned char *origin = origin_of(in, plan);                                                                   \
        CPU_EACH_OF(lane, warp->lanes) {                                                                               \
            Memory *memory = (Memory *)(origin + plan->delta[lane]);                                                   \
            statement;                                                                                                 \
        }                                                                                                              \
    }

#define LOAD(name, Lane, Memory)                                                                                       \
    CPU_HANDLER(name) {                                                                                                \
        Lane *result = CPU_ROW(Lane, 0);                                                                               \
        const CpuPlan *plan = CPU_PLAN(1);                                                                             \
        if (plan->shape > CPU_SHAPE_SCATTERED)                                                                         \
            return cpu_load_lanes(in, rows, warp);                                                                     \
        if (plan->shape > CPU_SHAPE_SAME) {                                                                            \
            EACH_ELEMENT(const Memory, result[lane] = *memory)                                                         \
            return cpu_next(in, rows, warp);                                                                           \
        }                                                                                                              \
        for (unsigned half = 0; half < 2; half++, result += CPU_HALF_WARP) {                                           \
            const Memory *from = (const Memory *)(plan->half[half] + in->displacement);                                \
            const Lane first = *from;                                                                                  \
            if (plan->shape == CPU_SHAPE_RUNS) {                                                                       \
                CPU_EACH_BELOW(lane, CPU_HALF_WARP) {                                                                  \
                    result[lane] = from[lane];                                                                         \
                }                                                                                                      \
            } else {                                                                                                   \
                CPU_EACH_BELOW(lane, CPU_HALF_WARP) {                                                                  \
                    result[lane] = first;                                                                              \
                }                                                                                                      \
            }                                                                                                          \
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
            EACH_ELEMENT(Memory, *memory = (Memory)value[lane])                                                        \
            return cpu_next(in, rows, warp);                                                                           \
        }                                                                                                              \
        for (unsigned half = 0; half < 2; half++, value += CPU_HALF_WARP) {                                            \
            Memory *to = (Memory *)(plan->half[half] + in->displacement);                                              \
            CPU_EACH_BELOW(lane, CPU_HALF_WARP) {                                                                      \
                to[lane] = (Memory)value[lane];                                                                        \
            }                                                                                                          \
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
