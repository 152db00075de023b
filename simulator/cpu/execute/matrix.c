/* Moving fragments between lanes. A result may have the row of a source, so each handler builds it aside. */
#include "simulator/cpu/execute/matrix.h"

#include "simulator/cpu/execute/access.h"
#include "simulator/cpu/faults/fault.h"

#include <string.h>

_Static_assert(CPU_BUNDLE_ROWS *CPU_ROW_SIZE <= CPU_PLAN_SIZE, "a bundle takes the rows of a plan");

CpuLanes cpu_bundle(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    unsigned char *bundle = CPU_ROW(unsigned char, 0);
    for (unsigned i = 0; i < CPU_BUNDLE_ROWS && in->operand[1 + i]; i++) {
        if (in->size == sizeof(uint64_t))
            memcpy(bundle + i * 2 * CPU_ROW_SIZE, CPU_ROW(unsigned char, 1 + i), 2 * CPU_ROW_SIZE);
        else
            memcpy(bundle + i * CPU_ROW_SIZE, CPU_ROW(unsigned char, 1 + i), CPU_ROW_SIZE);
    }
    return cpu_next(in, rows, warp);
}

CpuLanes cpu_unbundle64(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    memcpy(CPU_ROW(LaneU64, 0), CPU_ROW(LaneU64, 1) + in->detail * CPU_WARP_SIZE, 2 * CPU_ROW_SIZE);
    return cpu_next(in, rows, warp);
}

/* ---- Active lanes ---- */

CpuLanes cpu_require_whole_warp(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    if (warp->lanes == CPU_ALL_LANES)
        return cpu_next(in, rows, warp);
    const char *name = cpu_instruction_at(warp->launch, in->site)->name;
    cpu_fault_printf(warp, in->site, warp->lanes, MINICU_FINDING_BARRIER,
                     " executes '%.*s' with %u lanes of its warp, but all 32 must execute it together",
                     (int)strcspn(name, "."), name, cpu_count_lanes(warp->lanes));
    return 0;
}

CpuLanes cpu_narrow_lanes(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    const CpuLanes before = warp->lanes;
    CPU_EACH_OF(lane, before) {
        if (CPU_ROW(LaneU32, 1)[lane] < CPU_ROW(LaneU32, 2)[lane])
            warp->lanes &= ~(1U << lane);
    }
    CPU_ROW(LaneU32, 0)[0] = before;
    return cpu_next(in, rows, warp);
}

CpuLanes cpu_restore_lanes(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    warp->lanes = CPU_ROW(LaneU32, 0)[0];
    return cpu_next(in, rows, warp);
}

/* ---- wmma.load and wmma.store ---- */

CpuLanes cpu_element_address(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    LaneU64 *address = CPU_ROW(LaneU64, 0);
    const LaneU64 *start = CPU_ROW(LaneU64, 1);
    const uint64_t stride = CPU_ROW(LaneU32, 2)[0];
    const uint64_t first = (uint64_t)in->displacement * stride + CPU_ROW(LaneU32, 3)[0];
    const uint64_t quad_step = in->element ? stride : 1;
    const uint64_t lane_step = in->element ? in->detail : in->detail * stride;
    for (unsigned quad = 0; quad < CPU_QUADS; quad++) {
        for (unsigned member = 0; member < CPU_QUAD; member++) {
            unsigned lane = quad * CPU_QUAD + member;
            address[lane] = start[lane] + (first + quad * quad_step + member * lane_step) * in->size;
        }
    }
    return cpu_next(in, rows, warp);
}

CpuLanes cpu_row_address(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    const uint64_t stride = CPU_ROW(LaneU32, 2)[0];
    for (unsigned lane = 0; lane < CPU_WARP_SIZE; lane++) {
        unsigned shift = lane / CPU_QUADS * 8;
        uint64_t line = (uint8_t)(in->displacement >> shift) + lane % CPU_QUADS;
        uint64_t element = line * stride + (uint8_t)(in->detail >> shift);
        CPU_ROW(LaneU64, 0)[lane] = CPU_ROW(LaneU64, 1)[lane] + element * sizeof(uint16_t);
    }
    return cpu_next(in, rows, warp);
}

/* ---- ldmatrix, stmatrix and movmatrix ----
 * Lane 8 * m + r has the address of row r of matrix m. In a register, that row's four words are those of quad r. */

CpuLanes cpu_deal_rows(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    uint32_t result[CPU_WARP_SIZE];
    for (unsigned word = 0; word < CPU_QUAD; word++) {
        const LaneU32 *matrix = CPU_ROW(LaneU32, 1 + word) + in->detail * CPU_QUADS;
        for (unsigned row = 0; row < CPU_QUADS; row++)
            result[row * CPU_QUAD + word] = matrix[row];
    }
    memcpy(CPU_ROW(LaneU32, 0), result, sizeof result);
    return cpu_next(in, rows, warp);
}

CpuLanes cpu_collect_rows(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    uint32_t result[CPU_WARP_SIZE];
    for (unsigned lane = 0; lane < CPU_WARP_SIZE; lane++) {
        const LaneU32 *matrix = CPU_ROW(LaneU32, 1 + lane / CPU_QUADS);
        result[lane] = matrix[lane % CPU_QUADS * CPU_QUAD + in->detail];
    }
    memcpy(CPU_ROW(LaneU32, 0), result, sizeof result);
    return cpu_next(in, rows, warp);
}

CpuLanes cpu_transpose(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    uint16_t from[CPU_QUADS][CPU_QUADS];
    uint16_t to[CPU_QUADS][CPU_QUADS];
    memcpy(from, CPU_ROW(LaneU32, 1), sizeof from);
    for (unsigned row = 0; row < CPU_QUADS; row++)
        for (unsigned column = 0; column < CPU_QUADS; column++)
            to[column][row] = from[row][column];
    memcpy(CPU_ROW(LaneU32, 0), to, sizeof to);
    return cpu_next(in, rows, warp);
}

/* ---- cp.async ---- */

CpuLanes cpu_load_short(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    uint32_t bundle[CPU_BUNDLE_ROWS][CPU_WARP_SIZE];
    memcpy(bundle, CPU_ROW(LaneU32, 1), sizeof bundle);
    CPU_EACH_OF(lane, warp->lanes) {
        uint64_t address = CPU_ROW(LaneU64, 2)[lane];
        uint32_t count = CPU_ROW(LaneU32, 3)[lane];
        uint32_t words[CPU_BUNDLE_ROWS] = {0};
        if (count >= in->size)
            continue;
        if (count > 0 && (address % in->size != 0 || !cpu_read(warp, lane, address, words, count))) {
            cpu_fault_access(warp,
                             &(CpuBadAccess){in->site, 1U << lane, CPU_LOAD, PTX_SPACE_GLOBAL, address, in->size});
            return 0;
        }
        for (unsigned word = 0; word < CPU_BUNDLE_ROWS; word++)
            bundle[word][lane] = words[word];
    }
    memcpy(CPU_ROW(LaneU32, 0), bundle, sizeof bundle);
    return cpu_next(in, rows, warp);
}
