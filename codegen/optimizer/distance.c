/* `abs(a - b)` is one instruction on a GPU, `sad`. LLVM's back end does not choose it, and for two bytes it writes
 * `max(a, b) - min(a, b)` in 16 bits, which takes the driver seven. */
#include "codegen/optimizer/pass.h"

/* `sad` takes the true difference, so this one must not wrap. */
static LLVMValueRef difference_within(LLVMValueRef call) {
    if (!is_call_to(call, "llvm.abs.i32"))
        return NULL;
    LLVMValueRef operand = LLVMIsABinaryOperator(LLVMGetOperand(call, 0));
    return operand && LLVMGetInstructionOpcode(operand) == LLVMSub && LLVMGetNSW(operand) ? operand : NULL;
}

void distances_use_one_instruction(Generator *g) {
    for (LLVMValueRef function = first_definition(g); function; function = next_definition(function)) {
        for (LLVMValueRef call = first_instruction(function), next; call; call = next) {
            next = next_instruction(call);
            LLVMValueRef difference = difference_within(call);
            if (!difference)
                continue;
            LLVMValueRef operands[] = {LLVMGetOperand(difference, 0), LLVMGetOperand(difference, 1),
                                       LLVMConstNull(g->i32)};
            build_before(g, call);
            LLVMReplaceAllUsesWith(call, build_intrinsic(g, "llvm.nvvm.sad.i", g->i32, operands, COUNT_OF(operands)));
            LLVMInstructionEraseFromParent(call);
        }
    }
}
