/* The comments by which the PTX describes itself. docs/ptx-metadata.md is their definition. */
#ifndef MINICU_CODEGEN_METADATA_H
#define MINICU_CODEGEN_METADATA_H

#include "codegen/generator.h"

/* Adds them to `out`. It runs after the passes, and leaves out the variables that they removed. */
void metadata_write(Generator *g, Text *out);

#endif
