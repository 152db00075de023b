/* Short cuts for shfl, vote and bar.warp.sync, for when all of their members are already there. Each ends its basic
 * block. It returns all lanes if it has executed the instruction, and else none, which leaves it to collective.c. */
#include "simulator/cpu/engine.h"
#include "simulator/cpu/execute/collective.h"
#include "simulator/cpu/vector/simd.h"
#include "simulator/cpu/vector/vector.h"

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
    _Alignas(64) uint32_t sources[CPU_WARP_SIZE], flags[CPU_WARP_SIZE], results[CPU_WARP_SIZE];
    CPU_EACH_LANE(lane) {
        CpuShuffleSource source = cpu_shuffle_source(mode, lane, b[lane], c[lane]);
        sources[lane] = source.lane;
        flags[lane] = source.flag;
    }
    row_shuffle(results, CPU_ROW(LaneU32, CPU_COLLECTIVE_VALUE), sources, lanes);
    deliver(in, rows, lanes, CPU_COLLECTIVE_RESULT, results);
    deliver(in, rows, lanes, CPU_COLLECTIVE_FLAG, flags);
    return CPU_ALL_LANES;
}

CPU_HANDLER(shuffle_together) {
    // clang-format off
    switch ((PtxMode)in->detail) {
    case PTX_MODE_UP: return shuffle(in, rows, warp, PTX_MODE_UP);
    case PTX_MODE_DOWN: return shuffle(in, rows, warp, PTX_MODE_DOWN);
    case PTX_MODE_BFLY: return shuffle(in, rows, warp, PTX_MODE_BFLY);
    case PTX_MODE_IDX: return shuffle(in, rows, warp, PTX_MODE_IDX);
    case PTX_MODE_NONE: case PTX_MODE_LO: case PTX_MODE_HI: case PTX_MODE_WIDE: case PTX_MODE_LEFT:
    case PTX_MODE_RIGHT: case PTX_MODE_ALL: case PTX_MODE_ANY: case PTX_MODE_UNI: case PTX_MODE_BALLOT:
    case PTX_MODE_SYNC: case PTX_MODE_ARRIVE: case PTX_MODE_REDUCE: case PTX_MODE_1D: case PTX_MODE_2D:
    case PTX_MODE_F4E: case PTX_MODE_B4E: case PTX_MODE_RC8: case PTX_MODE_ECL: case PTX_MODE_ECR:
    case PTX_MODE_RC16: case PTX_MODE_FINITE: case PTX_MODE_INFINITE: case PTX_MODE_NUMBER:
    case PTX_MODE_NOTANUMBER: case PTX_MODE_NORMAL: case PTX_MODE_SUBNORMAL:
        break;
    }
    // clang-format on
    UNREACHABLE();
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
