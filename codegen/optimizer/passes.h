/* The optimiser: runs the passes of pass.h that the level asks for, or those that --passes names. */
#ifndef MINICU_CODEGEN_OPTIMIZER_PASSES_H
#define MINICU_CODEGEN_OPTIMIZER_PASSES_H

#include "codegen/generator.h"

/* The module verifies afterwards, or else `g` has failed. */
void passes_run(Generator *g);

/* Whether LLVM can parse each pass of --passes that is not ours, and --print-after names passes that will run.
 * NULL, or else what is wrong. It needs an empty module. */
const char *passes_check_options(Generator *g);

#endif
