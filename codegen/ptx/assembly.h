/* Checking the PTX of `asm` statements, which LLVM copies into its output unread. */
#ifndef MINICU_CODEGEN_PTX_ASSEMBLY_H
#define MINICU_CODEGEN_PTX_ASSEMBLY_H

#include "codegen/generator.h"

/* Records in the module that it has such a statement. One that has none is not checked. */
void assembly_note_use(Generator *g);

/* `ptx` is all that LLVM wrote, with its marks around inline PTX. Reports the first mistake in a statement at that
 * statement's line. Raises the `.version`, in place, to what the statements need. */
void assembly_check_ptx(Generator *g, char *ptx);

#endif
