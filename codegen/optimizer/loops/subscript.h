/* Taking loop counters out of subscripts, so that an address moves with its loop in plain sight. */
#ifndef MINICU_CODEGEN_OPTIMIZER_LOOPS_SUBSCRIPT_H
#define MINICU_CODEGEN_OPTIMIZER_LOOPS_SUBSCRIPT_H

#include "codegen/generator.h"

/* Runs on code that is in registers, and that no other pass has yet rearranged. */
void subscripts_split(Generator *g, LLVMValueRef function);

#endif
