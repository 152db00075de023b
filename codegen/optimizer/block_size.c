/* Of `blockIdx.x * blockDim.x`, the driver puts the factor that is read first in a uniform register. That is free for
 * the block's size, and slow enough for its index to cost a short kernel up to a tenth of its time. */
#include "codegen/optimizer/block_size.h"

#include <llvm-c/DebugInfo.h>

static bool reads_block_size(LLVMValueRef instruction) {
    static const char prefix[] = "llvm.nvvm.read.ptx.sreg.ntid.";
    size_t length = 0;
    return LLVMIsACallInst(instruction) &&
           strncmp(LLVMGetValueName2(LLVMGetCalledValue(instruction), &length), prefix, strlen(prefix)) == 0;
}

void block_size_read_first(Generator *g, LLVMValueRef function) {
    for (LLVMValueRef read = first_instruction(function), next; read; read = next) {
        next = next_instruction(read);
        if (!reads_block_size(read))
            continue;
        LLVMValueRef first = first_after_phis(LLVMGetInstructionParent(read));
        if (first == read)
            continue;
        LLVMPositionBuilderBefore(g->builder, first);
        LLVMSetCurrentDebugLocation2(g->builder, LLVMInstructionGetDebugLoc(read));
        LLVMInstructionRemoveFromParent(read);
        LLVMInsertIntoBuilder(g->builder, read);
    }
}
