/* Unrolling the inner loops whose count is known only at run time. */
#ifndef MINICU_CODEGEN_OPTIMIZER_LOOPS_UNROLL_H
#define MINICU_CODEGEN_OPTIMIZER_LOOPS_UNROLL_H

#include "codegen/generator.h"

/* Unrolls the loops of `function` that wait for memory; with `uses_vectors`, also into vector loads and stores.
 * True if there was such a loop: SROA must then follow. */
bool unroll_loops(Generator *g, LLVMValueRef function, bool uses_vectors);

/* After LLVM's unroller, which forbids the driver to unroll its loops further: lifts that ban. */
void unroll_leave_rest_to_driver(Generator *g, LLVMValueRef function);

#endif
