/* What the passes ask of an instruction that reads or writes memory. */
#ifndef MINICU_CODEGEN_OPTIMIZER_ACCESS_H
#define MINICU_CODEGEN_OPTIMIZER_ACCESS_H

#include "codegen/generator.h"

/* The address of a load, a store or an atomic, and its address space. */
LLVMValueRef access_address(LLVMValueRef access);
unsigned access_space(LLVMValueRef access);
void access_set_address(LLVMValueRef access, LLVMValueRef address);

/* Whether it is a load or a store, in that address space. */
bool access_is_to(LLVMValueRef instruction, unsigned space);
size_t access_count_loads(LLVMBasicBlockRef block, unsigned space);

#endif
