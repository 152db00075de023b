/* Most instructions of IR become one of the machine's. But a GPU has none to divide or to take a root: the driver
 * writes a routine for each, which LLVM's own costs know nothing of. */
#include "codegen/optimizer/loops/weight.h"

enum {
    BY_CONSTANT = 4, // a product and some shifts
    ROUTINE = 15,
    WIDE_ROUTINE = 60, // for 64 bits
};

static size_t weight_of_routine(LLVMValueRef instruction) {
    LLVMTypeRef type = LLVMTypeOf(instruction);
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    bool is_wide = kind == LLVMDoubleTypeKind || (kind == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) > 32);
    return is_wide ? WIDE_ROUTINE : ROUTINE;
}

static size_t weight_of(LLVMValueRef instruction) {
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMPHI:
    case LLVMBitCast: return 0;
    case LLVMFDiv: return weight_of_routine(instruction);
    case LLVMSDiv:
    case LLVMUDiv:
    case LLVMSRem:
    case LLVMURem: return LLVMIsConstant(LLVMGetOperand(instruction, 1)) ? BY_CONSTANT : weight_of_routine(instruction);
    case LLVMCall:
        return text_starts_with(value_name(LLVMGetCalledValue(instruction)), "llvm.sqrt.")
                   ? weight_of_routine(instruction)
                   : 1;
    default: return 1; // LLVM's opcodes are not ours to list, and this answer is safe for any
    }
}

size_t weight_of_block(LLVMBasicBlockRef block) {
    size_t weight = 0;
    for (LLVMValueRef value = LLVMGetFirstInstruction(block); value; value = LLVMGetNextInstruction(value))
        weight += weight_of(value);
    return weight;
}

size_t weight_of_turn(const NaturalLoop *loop) {
    size_t weight = 0;
    for (size_t i = 0; i < loop->blocks.count; i++)
        weight += weight_of_block(loop->blocks.items[i]->llvm);
    return weight;
}
