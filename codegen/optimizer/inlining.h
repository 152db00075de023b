/* Choosing the calls to inline. */
#ifndef MINICU_CODEGEN_OPTIMIZER_INLINING_H
#define MINICU_CODEGEN_OPTIMIZER_INLINING_H

#include "codegen/generator.h"

/* Marks them `alwaysinline`, for LLVM's pass of that name. */
void inlining_mark_calls(Generator *g);

#endif
