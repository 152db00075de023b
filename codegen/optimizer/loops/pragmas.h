/* Warning of a `#pragma unroll` that was not obeyed. */
#ifndef MINICU_CODEGEN_OPTIMIZER_LOOPS_PRAGMAS_H
#define MINICU_CODEGEN_OPTIMIZER_LOOPS_PRAGMAS_H

#include "codegen/generator.h"

/* For a pass that is about to replace the loop that `branch` closes with other loops, which will not have its hints. */
void pragmas_check_replaced_loop(Generator *g, LLVMValueRef branch);

#endif
