/* Source lines for the PTX's `.file` and `.loc`. */
#ifndef MINICU_CODEGEN_LOWER_LINES_H
#define MINICU_CODEGEN_LOWER_LINES_H

#include "codegen/generator.h"

/* Around the lowering of all functions. */
void lines_begin(Generator *g);
void lines_end(Generator *g);

/* Starts the frame's function. One from the prelude has no lines, so that it takes its caller's when inlined. */
void lines_begin_function(Generator *g);

/* Gives the instructions that follow the place where `span` starts. */
void lines_at(Generator *g, Span span);

#endif
