/* The scalar path's handler: it gathers each lane's operands, and hands them to the evaluator of the opcode. */
#include "simulator/cpu/ops/scalar.h"

#include "simulator/cpu/engine.h"

#include <fenv.h>

enum { MAX_SOURCES = 4 };

PtxType cpu_element_type(PtxType type) {
    // clang-format off
    switch (type) {
    case PTX_F16X2: return PTX_F16;
    case PTX_BF16X2: return PTX_BF16;
    case PTX_U16X2: return PTX_U16;
    case PTX_S16X2: return PTX_S16;
    case PTX_TYPE_NONE: case PTX_PRED: case PTX_B8: case PTX_B16: case PTX_B32: case PTX_B64: case PTX_U8:
    case PTX_U16: case PTX_U32: case PTX_U64: case PTX_S8: case PTX_S16: case PTX_S32: case PTX_S64: case PTX_F16:
    case PTX_F32: case PTX_F64: case PTX_BF16: case PTX_TF32: case PTX_B128: case PTX_TYPE_COUNT:
        return type;
    }
    // clang-format on
    UNREACHABLE();
}

static Evaluator *evaluator_of(const PtxInstruction *in) {
    const PtxOpcode opcode = in->opcode;
    if (opcode == PTX_OP_CVT)
        return cpu_evaluate_cvt;
    if (opcode == PTX_OP_SET || opcode == PTX_OP_SETP || opcode == PTX_OP_SLCT || opcode == PTX_OP_TESTP)
        return cpu_evaluate_comparison;
    return ptx_type_is_float(in->type) ? cpu_evaluate_float : cpu_evaluate_integer;
}

static int host_rounding(PtxRounding rounding) {
    switch (rounding) {
    case PTX_ROUND_RZ: return FE_TOWARDZERO;
    case PTX_ROUND_RM: return FE_DOWNWARD;
    case PTX_ROUND_RP: return FE_UPWARD;
    case PTX_ROUND_NONE:
    case PTX_ROUND_RN:
    case PTX_ROUND_RNA:
    case PTX_ROUND_RNI:
    case PTX_ROUND_RZI:
    case PTX_ROUND_RMI:
    case PTX_ROUND_RPI: return FE_TONEAREST;
    }
    UNREACHABLE();
}

static void read_row(const unsigned char *row, PtxType type, uint64_t values[CPU_WARP_SIZE]) {
    unsigned width = 8 * ptx_type_size(type);
    bool is_signed = ptx_type_is_signed(type);
    for (unsigned lane = 0; lane < CPU_WARP_SIZE; lane++) {
        uint64_t bits = width == 64 ? ((const LaneU64 *)row)[lane] : ((const LaneU32 *)row)[lane];
        values[lane] = is_signed ? sign_extend(bits, width) : low_bits(bits, width);
    }
}

static void write_row(unsigned char *row, PtxType type, const uint64_t values[CPU_WARP_SIZE]) {
    bool is_wide = ptx_type_size(type) == 8;
    for (unsigned lane = 0; lane < CPU_WARP_SIZE; lane++) {
        if (is_wide)
            ((LaneU64 *)row)[lane] = values[lane];
        else
            ((LaneU32 *)row)[lane] = type != PTX_PRED ? (uint32_t)values[lane] : values[lane] & 1 ? CPU_TRUE : 0;
    }
}

/* Not inlined, since its arrays would keep the handler from ending in a jump. */
__attribute__((noinline)) static void execute(const PtxInstruction *ptx, const CpuInstruction *in,
                                              unsigned char *rows) {
    bool has_pair = ptx->operands[0].kind == PTX_OPERAND_PAIR, has_second = has_pair || cpu_writes_carry(ptx);
    const uint32_t *source_rows = &in->operand[1 + has_second];
    uint32_t source_count = ptx->operand_count - 1;

    uint64_t sources[MAX_SOURCES][CPU_WARP_SIZE] = {{0}}, first[CPU_WARP_SIZE], second[CPU_WARP_SIZE];
    for (uint32_t i = 0; i < source_count; i++)
        read_row(rows + source_rows[i], ptx->operands[1 + i].type, sources[i]);
    const LaneU32 *carries = cpu_reads_carry(ptx) ? (const LaneU32 *)(rows + source_rows[source_count]) : NULL;

    Evaluator *evaluate = evaluator_of(ptx);
    int rounding = host_rounding(ptx->rounding);
    if (rounding != FE_TONEAREST)
        fesetround(rounding);
    for (unsigned i = 0; i < CPU_WARP_SIZE; i++) {
        Lane lane = {sources[0][i], sources[1][i], sources[2][i], sources[3][i], .carry = carries && carries[i] & 1};
        first[i] = evaluate(ptx, &lane);
        second[i] = has_pair ? lane.second : lane.carry;
    }
    if (rounding != FE_TONEAREST)
        fesetround(FE_TONEAREST);

    write_row(rows + in->operand[0], ptx->operands[0].type, first);
    if (has_second)
        write_row(rows + in->operand[1], has_pair ? PTX_PRED : PTX_U32, second);
}

CpuLanes cpu_run_scalar(const CpuInstruction *in, unsigned char *rows, CpuWarp *warp) {
    execute(cpu_instruction_at(warp->worker->launch, in->site), in, rows);
    return cpu_next(in, rows, warp);
}
