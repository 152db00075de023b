/* The order in which a kernel reads the size of its block. */
#ifndef MINICU_CODEGEN_OPTIMIZER_BLOCK_SIZE_H
#define MINICU_CODEGEN_OPTIMIZER_BLOCK_SIZE_H

#include "codegen/generator.h"

/* Moves each read of `blockDim` to the top of its basic block. No pass may follow, as it could move them back. */
void block_size_read_first(Generator *g, LLVMValueRef function);

#endif
