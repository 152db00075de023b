/* Short cuts for shfl, vote and bar.warp.sync, for when all of their members are already there. Each ends its basic
 * block. It returns all lanes if it has executed the instruction, and else none, which leaves it to collective.c. */
#include "runtime/cpu/collective.h"
#include "runtime/cpu/engine.h"
#include "runtime/cpu/vector/simd.h"
#include "runtime/cpu/vector/vector.h"

static inline bool are_all_here(const CpuInstruction *in, unsigned char *rows, const CpuWarp *warp) {
    const LaneU32 *masks = CPU_ROW(LaneU32, CPU_COLLECTIVE_MEMBERS);
    const CpuLanes members = masks[cpu_first_lane(warp->lanes)];
    CpuLanes differing = 0;
    EACH_VECTOR(lane) {
        differing |= vector_differs(VECTOR_AT(masks + lane), vector_splat(members)) << lane;
    }
    return (members & warp->live) == warp->lanes && !(differing & warp->lanes);
}

static inline void deliver(const CpuInstruction *in, unsigned char *rows, CpuLanes lanes, unsigned operand,
                           const LaneU32 *values) {
    if (in->operand[operand])
        row_merge(CPU_ROW(LaneU32, operand), values, lanes);
}

static ALWAYS_INLINE CpuLanes shuffle(const CpuInstruction *in, unsigned char *rows, const CpuWarp *warp,
                                      PtxMode mode) {
    if (!are_all_here(in, rows, warp))
        return 0;
    const LaneU32 *b = CPU_ROW(LaneU32, CPU_COLLECTIVE_LANE), *c = CPU_ROW(LaneU32, CPU_COLLECTIVE_CLAMP);
    const CpuLanes lanes = warp->lanes;
    _Alignas(64) uint32_t offsets[CPU_WARP_SIZE], flags[CPU_WARP_SIZE], present[CPU_WARP_SIZE], results[CPU_WARP_SIZE];
    CPU_EACH_LANE(lane) {
        CpuShuffleSource source = cpu_shuffle_source(mode, lane, b[lane], c[lane]);
        offsets[lane] = source.lane * (uint32_t)sizeof(uint32_t);
        flags[lane] = source.flag;
        present[lane] = -(lanes >> source.lane & 1);
    }
    EACH_VECTOR(lane) {
        VECTOR_AT(results + lane) = VECTOR_AT(present + lane) & vector_gather(CPU_ROW(LaneU32, CPU_COLLECTIVE_VALUE),
                                                                              VECTOR_AT(offsets + lane), CPU_ALL_LANES);
    }
    deliver(in, rows, lanes, CPU_COLLECTIVE_RESULT, results);
    deliver(in, rows, lanes, CPU_COLLECTIVE_FLAG, flags);
    return CPU_ALL_LANES;
}

CPU_HANDLER(shuffle_together) {
    switch ((PtxMode)in->detail) {
    case PTX_MODE_UP: return shuffle(in, rows, warp, PTX_MODE_UP);
    case PTX_MODE_DOWN: return shuffle(in, rows, warp, PTX_MODE_DOWN);
    case PTX_MODE_BFLY: return shuffle(in, rows, warp, PTX_MODE_BFLY);
    default: return shuffle(in, rows, warp, PTX_MODE_IDX);
    }
}

CPU_HANDLER(vote_together) {
    if (!are_all_here(in, rows, warp))
        return 0;
    CpuLanes ballot = row_true_lanes(CPU_ROW(LaneU32, CPU_COLLECTIVE_VALUE)) & warp->lanes;
    _Alignas(64) uint32_t results[CPU_WARP_SIZE];
    Vector result = vector_splat(cpu_vote_result((PtxMode)in->detail, warp->lanes, ballot));
    EACH_VECTOR(lane) {
        VECTOR_AT(results + lane) = result;
    }
    deliver(in, rows, warp->lanes, CPU_COLLECTIVE_RESULT, results);
    return CPU_ALL_LANES;
}

CPU_HANDLER(sync_together) {
    return are_all_here(in, rows, warp) ? CPU_ALL_LANES : 0;
}

const CpuTogetherOps CPU_VARIANT(cpu_together_ops) = {shuffle_together, vote_together, sync_together};
