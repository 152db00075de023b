/* Telling LLVM which of a kernel's buffers do not overlap: those that are `__restrict__`, and at -O3 all that are
 * written, in a second copy of the kernel that the runtime launches only when that is true. */
#ifndef MINICU_CODEGEN_OPTIMIZER_TWIN_H
#define MINICU_CODEGEN_OPTIMIZER_TWIN_H

#include "codegen/generator.h"

/* At -O3, lowers a twin of each kernel that could have one, into `g->twins`. */
void twins_lower(Generator *g);

/* Once calls are inlined: drops the twins that would be no faster, and tags the accesses of all kernels. */
void twins_tag_accesses(Generator *g);

#endif
