/* Unrolling the inner loops whose count is known only at run time. */
#ifndef MINICU_CODEGEN_OPTIMIZER_LOOPS_UNROLL_H
#define MINICU_CODEGEN_OPTIMIZER_LOOPS_UNROLL_H

#include "codegen/generator.h"

/* These unroll the loops of `function` that wait for memory. True if there was such a loop: SROA must then follow. */
bool unroll_into_batches(Generator *g, LLVMValueRef function);
bool unroll_into_vectors(Generator *g, LLVMValueRef function);

/* After LLVM's unroller, which forbids the driver to unroll its loops further: lifts that ban. */
void unroll_leave_rest_to_driver(Generator *g, LLVMValueRef function);

#endif
