/* Keeping LLVM's unroller from the loops where it does harm. */
#ifndef MINICU_CODEGEN_OPTIMIZER_LOOPS_SPARE_H
#define MINICU_CODEGEN_OPTIMIZER_LOOPS_SPARE_H

#include "codegen/generator.h"

/* Before constant counts are unrolled: spares each loop around a long one whose count is known only at run time. */
void spare_nests(Generator *g, LLVMValueRef function);

/* Before the other counts are: spares each loop that still has another within it, or whose turn is long. */
void spare_outer_and_long_loops(Generator *g, LLVMValueRef function);

#endif
