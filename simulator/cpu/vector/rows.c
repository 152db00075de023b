/* The handlers that the decoder adds of its own accord: moves, merges, guards and the ends of blocks. */
#include "simulator/cpu/engine.h"
#include "simulator/cpu/ops/lanewise.h"
#include "simulator/cpu/vector/simd.h"
#include "simulator/cpu/vector/vector.h"

CPU_UNARY(move32, LaneU32, LaneU32, a)
CPU_UNARY(move64, LaneU64, LaneU64, a)
CPU_UNARY(narrow, LaneU32, LaneU64, a)
CPU_UNARY(widen, LaneU64, LaneU32, a)
CPU_UNARY(widen_signed, LaneS64, LaneS32, a)
CPU_UNARY(invert, LaneU32, LaneU32, ~a)
CPU_BINARY(add64, LaneU64, LaneU64, LaneU64, a + b)
CPU_TERNARY(in_range, LaneU32, LaneU64, LaneU64, LaneU64, a - b < c ? CPU_TRUE : 0)

CPU_HANDLER(merge32) {
    row_merge(CPU_ROW(LaneU32, 0), CPU_ROW(LaneU32, 1), warp->lanes);
    return cpu_next(in, rows, warp);
}

CPU_HANDLER(merge64) {
    row_merge_wide(CPU_ROW(LaneU32, 0), CPU_ROW(LaneU32, 1), warp->lanes);
    return cpu_next(in, rows, warp);
}

/* ---- mov with a vector operand ---- */

CPU_HANDLER(pack) {
    uint32_t bits = 8 * in->detail, mask = UINT32_MAX >> (32 - bits);
    uint64_t whole[CPU_WARP_SIZE] = {0};
    for (unsigned part = 0; part * in->detail < in->size; part++) {
        const LaneU32 *from = CPU_ROW(LaneU32, 1 + part);
        CPU_EACH_LANE(lane) {
            whole[lane] |= (uint64_t)(from[lane] & mask) << part * bits;
        }
    }
    unsigned char *to = CPU_ROW(unsigned char, 0);
    if (in->size == 8) {
        CPU_EACH_LANE(lane) {
            ((LaneU64 *)to)[lane] = whole[lane];
        }
    } else {
        CPU_EACH_LANE(lane) {
            ((LaneU32 *)to)[lane] = (uint32_t)whole[lane];
        }
    }
    return cpu_next(in, rows, warp);
}

CPU_HANDLER(unpack) {
    unsigned parts = in->size / in->detail, bits = 8 * in->detail;
    const unsigned char *from = CPU_ROW(unsigned char, parts);
    uint64_t whole[CPU_WARP_SIZE];
    if (in->size == 8) {
        CPU_EACH_LANE(lane) {
            whole[lane] = ((const LaneU64 *)from)[lane];
        }
    } else {
        CPU_EACH_LANE(lane) {
            whole[lane] = ((const LaneU32 *)from)[lane];
        }
    }
    for (unsigned part = 0; part < parts; part++) {
        LaneU32 *to = CPU_ROW(LaneU32, part);
        CPU_EACH_LANE(lane) {
            to[lane] = (uint32_t)(whole[lane] >> part * bits);
        }
    }
    return cpu_next(in, rows, warp);
}

/* ---- Rows from elsewhere ---- */

CPU_HANDLER(pick) {
    row_copy(CPU_ROW(LaneU32, 0), CPU_ROW(LaneU32, 1) + in->detail * CPU_WARP_SIZE);
    return cpu_next(in, rows, warp);
}

CPU_HANDLER(thread_index) {
    row_copy(CPU_ROW(LaneU32, 0), warp->launch->thread_index[in->detail] + warp->index * CPU_WARP_SIZE);
    return cpu_next(in, rows, warp);
}

CPU_HANDLER(block_index) {
    LaneU32 *to = CPU_ROW(LaneU32, 0);
    Vector index = vector_splat(warp->block->index[in->detail]);
    EACH_VECTOR(lane) {
        VECTOR_AT(to + lane) = index;
    }
    return cpu_next(in, rows, warp);
}

static inline LaneU32 *frame_word(const CpuInstruction *in, const CpuWarp *warp) {
    return (LaneU32 *)cpu_local_byte(warp->frame->memory, (uint32_t)in->displacement, 0);
}

CPU_HANDLER(get_word) {
    row_copy(CPU_ROW(LaneU32, 0), frame_word(in, warp));
    return cpu_next(in, rows, warp);
}

CPU_HANDLER(put_word) {
    row_merge(frame_word(in, warp), CPU_ROW(LaneU32, 0), warp->lanes);
    return cpu_next(in, rows, warp);
}

CPU_HANDLER(get_words) {
    LaneU64 *to = CPU_ROW(LaneU64, 0);
    const LaneU32 *low = frame_word(in, warp), *high = low + CPU_WARP_SIZE;
    CPU_EACH_LANE(lane) {
        to[lane] = (uint64_t)high[lane] << 32 | low[lane];
    }
    return cpu_next(in, rows, warp);
}

CPU_HANDLER(put_words) {
    const LaneU64 *from = CPU_ROW(LaneU64, 0);
    LaneU32 *low = frame_word(in, warp), *high = low + CPU_WARP_SIZE;
    CpuLanes lanes = warp->lanes;
    EACH_VECTOR(lane) {
        Vector high_words, low_words = vector_distances(from + lane, 0, &high_words);
        VECTOR_AT(low + lane) = vector_select(lanes >> lane, low_words, VECTOR_AT(low + lane));
        VECTOR_AT(high + lane) = vector_select(lanes >> lane, high_words, VECTOR_AT(high + lane));
    }
    return cpu_next(in, rows, warp);
}

/* ---- Control ---- */

CPU_HANDLER(guard) {
    CpuLanes lanes = row_true_lanes(CPU_ROW(LaneU32, 0));
    warp->unguarded = warp->lanes;
    warp->lanes &= in->detail ? ~lanes : lanes;
    return cpu_next(in, rows, warp);
}

CPU_HANDLER(unguard) {
    warp->lanes = warp->unguarded;
    return cpu_next(in, rows, warp);
}

CPU_HANDLER(branch) {
    (void)warp;
    return row_true_lanes(CPU_ROW(LaneU32, 0));
}

/* A setp and its branch in one. */
#define BRANCH_IF(name, lanes_of_a_and_b)                                                                              \
    CPU_HANDLER(name) {                                                                                                \
        (void)warp;                                                                                                    \
        CpuLanes lanes = 0;                                                                                            \
        EACH_VECTOR(lane) {                                                                                            \
            const Vector a = VECTOR_AT(CPU_ROW(LaneU32, 0) + lane), b = VECTOR_AT(CPU_ROW(LaneU32, 1) + lane);         \
            lanes |= (lanes_of_a_and_b) << lane;                                                                       \
        }                                                                                                              \
        return lanes ^ in->detail;                                                                                     \
    }

BRANCH_IF(branch_differs, vector_differs(a, b))
BRANCH_IF(branch_less_u32, vector_exceeds(b, a))
BRANCH_IF(branch_less_s32, vector_exceeds(b ^ 0x80000000U, a ^ 0x80000000U))
BRANCH_IF(branch_less_f32, vector_is_less_f32(a, b))
BRANCH_IF(branch_at_most_f32, vector_is_at_most_f32(a, b))

CPU_HANDLER(end) {
    (void)in, (void)rows, (void)warp;
    return 0;
}

const CpuRowOps CPU_VARIANT(cpu_row_ops) = {
    .move32 = move32,
    .move64 = move64,
    .merge32 = merge32,
    .merge64 = merge64,
    .narrow = narrow,
    .widen = widen,
    .widen_signed = widen_signed,
    .invert = invert,
    .add64 = add64,
    .in_range = in_range,
    .pack = pack,
    .unpack = unpack,
    .pick = pick,
    .thread_index = thread_index,
    .block_index = block_index,
    .guard = guard,
    .unguard = unguard,
    .branch = branch,
    .branch_differs = branch_differs,
    .branch_less_u32 = branch_less_u32,
    .branch_less_s32 = branch_less_s32,
    .branch_less_f32 = branch_less_f32,
    .branch_at_most_f32 = branch_at_most_f32,
    .end = end,
    .get_word = get_word,
    .put_word = put_word,
    .get_words = get_words,
    .put_words = put_words,
};
