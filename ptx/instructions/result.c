/* Which instructions have a result. */
#include "ptx/instruction.h"
#include "support/base.h"

bool ptx_has_result(const PtxInstruction *instruction) {
    // clang-format off
    switch (instruction->opcode) {
    case PTX_OP_ST:
    case PTX_OP_RED:
    case PTX_OP_WMMA_STORE:
    case PTX_OP_STMATRIX:
    case PTX_ANY_ASYNC_OPCODE:
    case PTX_OP_BAR_WARP:
    case PTX_OP_BRA:
    case PTX_OP_BRX:
    case PTX_OP_NANOSLEEP:
    case PTX_OP_NOP: return false;
    case PTX_OP_BAR: return instruction->mode == PTX_MODE_REDUCE;
    case PTX_ANY_VALUE_OPCODE: case PTX_OP_MOV: case PTX_OP_CVTA: case PTX_OP_ISSPACEP: case PTX_OP_LD:
    case PTX_OP_ATOM: case PTX_OP_TEX: case PTX_OP_ACTIVEMASK: case PTX_OP_SHFL: case PTX_OP_VOTE:
    case PTX_OP_MATCH: case PTX_OP_REDUX: case PTX_OP_FENCE: case PTX_OP_CALL: case PTX_OP_RET: case PTX_OP_EXIT:
    case PTX_OP_TRAP: case PTX_OP_UNSUPPORTED: case PTX_OP_COUNT: case PTX_OP_MMA: case PTX_OP_WMMA_LOAD:
    case PTX_OP_LDMATRIX: case PTX_OP_MOVMATRIX:
        return true;
    }
    // clang-format on
    UNREACHABLE();
}
