/* LLVM IR as input, in place of the typed tree: our own, another compiler's, or one written by hand. */
#ifndef MINICU_CODEGEN_INPUT_INPUT_H
#define MINICU_CODEGEN_INPUT_INPUT_H

#include "codegen/generator.h"

/* Reads the files, links them into `g->module`, and gives it the math functions that it calls. The module is then one
 * that the passes and the back end can take, or else an error has been reported. */
void input_read(Generator *g, const CodegenInput *input);

/* Reports a mistake in the IR: at the first line of its text that holds `landmark`, which may be NULL. */
void input_error(Generator *g, const char *landmark, const char *format, ...) PRINTF_LIKE(3, 4);

/* math.c: gives a body to each function that the module declares and CUDA's library has, such as `expf`. */
void input_define_math(Generator *g, SourceCompiler *compile);

#endif
