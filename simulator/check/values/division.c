/* Finding and wording a division by zero. */
#include "simulator/check/values/division.h"

#include <inttypes.h>

bool division_may_fail(const PtxInstruction *instruction) {
    bool divides = instruction->opcode == PTX_OP_DIV || instruction->opcode == PTX_OP_REM;
    if (!divides || ptx_type_is_float(instruction->type))
        return false;
    const PtxOperand *divisor = &instruction->operands[DIVISOR];
    return divisor->kind == PTX_OPERAND_REGISTER || divisor->bits == 0;
}

/* The bits above a narrow value mean nothing. */
static uint64_t value_of(const PtxInstruction *instruction, const CpuOperands *operands, unsigned index,
                         unsigned lane) {
    unsigned spare_bits = 64 - 8 * ptx_type_size(instruction->type);
    uint64_t at_top = cpu_operand(operands, index, lane) << spare_bits;
    return ptx_type_is_signed(instruction->type) ? (uint64_t)((int64_t)at_top >> spare_bits) : at_top >> spare_bits;
}

CpuLanes division_failing_lanes(const PtxInstruction *instruction, const CpuOperands *operands) {
    CpuLanes failing = 0;
    CPU_EACH_OF(lane, operands->passing) {
        if (value_of(instruction, operands, DIVISOR, lane) == 0)
            failing |= lanes_only(lane);
    }
    return failing;
}

bool division_is_safe(const PtxInstruction *instruction, const CpuGangOperands *operands) {
    if (!division_may_fail(instruction) || !(operands->uniform >> DIVISOR & 1))
        return false;
    return operands->values[DIVISOR] << (64 - 8 * ptx_type_size(instruction->type)) != 0;
}

void division_report(CheckedLaunch *launch, const CpuActor *actor, const CpuOperands *operands, CpuLanes lanes) {
    MinicuPlace place = launch->event->sites[actor->users_site].place;
    if (launch_count_again(launch, MINICU_FINDING_DIVISION_BY_ZERO, place, lanes_count(lanes)))
        return;
    const PtxInstruction *instruction = launch->event->sites[actor->site].instruction;
    unsigned lane = lanes_first(lanes);
    uint64_t dividend = value_of(instruction, operands, 1, lane);
    Text message = {.arena = &launch->arena};
    text_add(&message, launch_name_thread(launch, actor->block, actor->warp * MINICU_WARP_SIZE + lane));
    if (ptx_type_is_signed(instruction->type))
        text_printf(&message, " divides %" PRId64 " by zero", (int64_t)dividend);
    else
        text_printf(&message, " divides %" PRIu64 " by zero", dividend);
    MinicuFinding finding = {
        .kind = MINICU_FINDING_DIVISION_BY_ZERO,
        .place = place,
        .message = text_string(&message),
        .help = "a GPU does not stop at an integer / or % by zero, but goes on with a value that means nothing: test "
                "the divisor first",
        .count = lanes_count(lanes),
    };
    launch_add_finding(launch, finding);
}
