/* Loads, stores and atomics. */
#include "codegen/optimizer/access.h"

LLVMValueRef access_address(LLVMValueRef access) {
    return LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0);
}

unsigned access_space(LLVMValueRef access) {
    return LLVMGetPointerAddressSpace(LLVMTypeOf(access_address(access)));
}

void access_set_address(LLVMValueRef access, LLVMValueRef address) {
    LLVMSetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0, address);
}

bool access_is_to(LLVMValueRef instruction, unsigned space) {
    return (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction)) && access_space(instruction) == space;
}

size_t access_count_loads(LLVMBasicBlockRef block, unsigned space) {
    size_t count = 0;
    for (LLVMValueRef load = LLVMGetFirstInstruction(block); load; load = LLVMGetNextInstruction(load))
        count += LLVMIsALoadInst(load) && access_space(load) == space;
    return count;
}
