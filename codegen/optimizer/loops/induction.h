/* Strength reduction: an address that moves steadily through a loop becomes a pointer that steps. */
#ifndef MINICU_CODEGEN_OPTIMIZER_LOOPS_INDUCTION_H
#define MINICU_CODEGEN_OPTIMIZER_LOOPS_INDUCTION_H

#include "codegen/generator.h"

/* Rewrites the accesses to global memory of each innermost loop. It leaves dead code behind. */
void inductions_reduce(Generator *g, LLVMValueRef function);

#endif
