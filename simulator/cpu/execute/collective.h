/* What shfl and vote give a lane. */
#ifndef MINICU_SIMULATOR_CPU_EXECUTE_COLLECTIVE_H
#define MINICU_SIMULATOR_CPU_EXECUTE_COLLECTIVE_H

#include "ptx/instruction.h"
#include "simulator/cpu/handler.h"

/* Whether the lanes exchange nothing when they meet at it. */
static inline bool cpu_collective_only_waits(PtxOpcode opcode) {
    return opcode == PTX_OP_BAR_WARP || ptx_is_matrix_opcode(opcode);
}

typedef struct {
    uint32_t lane;
    uint32_t flag; /* false if that was out of range, and the lane reads itself instead */
} CpuShuffleSource;

/* PTX ISA, shfl.sync. Reading a lane that takes no part is undefined; here it gives 0. */
static inline CpuShuffleSource cpu_shuffle_source(PtxMode mode, uint32_t lane, uint32_t b, uint32_t c) {
    int own = (int)lane, operand = (int)(b & 31), segment = (int)(c >> 8 & 31);
    int bound = (own & segment) | ((int)(c & 31) & ~segment);
    int from = mode == PTX_MODE_DOWN   ? own + operand
               : mode == PTX_MODE_BFLY ? own ^ operand
               : mode == PTX_MODE_UP   ? own - operand
                                       : (own & segment) | (operand & ~segment);
    bool is_valid = mode == PTX_MODE_UP ? from >= bound : from <= bound;
    return (CpuShuffleSource){is_valid ? (uint32_t)from : lane, is_valid ? CPU_TRUE : 0};
}

/* `ballot` has those of `lanes` whose predicate is true. */
static inline uint32_t cpu_vote_result(PtxMode mode, CpuLanes lanes, CpuLanes ballot) {
    if (mode == PTX_MODE_BALLOT)
        return ballot;
    bool holds = mode == PTX_MODE_ANY ? ballot != 0 : ballot == lanes || (mode == PTX_MODE_UNI && ballot == 0);
    return holds ? CPU_TRUE : 0;
}

#endif
