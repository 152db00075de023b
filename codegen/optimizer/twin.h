/* Telling LLVM which of a kernel's buffers do not overlap: those that are `__restrict__`, and at -O3 all that are
 * written, in a second copy of the kernel that the runtime launches only when that is true. */
#ifndef MINICU_CODEGEN_OPTIMIZER_TWIN_H
#define MINICU_CODEGEN_OPTIMIZER_TWIN_H

#include "codegen/generator.h"

/* Writes into the IR what is promised of each kernel's buffers, and at -O3 lowers a twin of each that could have one.
 * The pass "tag-buffers" later drops the twins that would be no faster, and tags the accesses of all kernels. */
void twins_lower(Generator *g);

/* NULL if `kernel` has none. */
LLVMValueRef twin_of(Generator *g, LLVMValueRef kernel);

#endif
