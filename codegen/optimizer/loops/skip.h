/* Loops that skip one turn, as all-pairs kernels do with `if (j != i)`. */
#ifndef MINICU_CODEGEN_OPTIMIZER_LOOPS_SKIP_H
#define MINICU_CODEGEN_OPTIMIZER_LOOPS_SKIP_H

#include "codegen/generator.h"

/* Gives each an inner loop that runs the turns far from the skipped one with no test, and so can be unrolled.
 * True if there was one. */
bool skips_split_loops(Generator *g, LLVMValueRef function);

#endif
