/* The optimiser: which passes run at each level. */
#ifndef MINICU_CODEGEN_OPTIMIZER_PASSES_H
#define MINICU_CODEGEN_OPTIMIZER_PASSES_H

#include "codegen/generator.h"

void passes_run(Generator *g);

#endif
