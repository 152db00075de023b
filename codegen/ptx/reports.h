/* Hearing what LLVM has to say: its errors, and its remarks. */
#ifndef MINICU_CODEGEN_PTX_REPORTS_H
#define MINICU_CODEGEN_PTX_REPORTS_H

#include "codegen/generator.h"

/* From now on an error in `g->context` fails the compilation, and one that LLVM cannot go on from ends the process. */
void reports_listen(Generator *g);

#endif
