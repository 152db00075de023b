/* Loops whose subscripts C lets wrap around. */
#ifndef MINICU_CODEGEN_OPTIMIZER_LOOPS_WRAP_H
#define MINICU_CODEGEN_OPTIMIZER_LOOPS_WRAP_H

#include "codegen/generator.h"

/* Gives each such loop of `function` a version for when they do not. True if there was one: SROA must then follow. */
bool wraps_rule_out(Generator *g, LLVMValueRef function);

#endif
