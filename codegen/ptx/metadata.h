/* Signatures: the names and types of kernels and variables, as docs/ptx-metadata.md gives them.
 *
 * They travel in the IR as LLVM's metadata, on the function or the variable that they describe. So they follow it when
 * it is linked, renamed or deleted. In the end they become comments in the PTX. */
#ifndef MINICU_CODEGEN_PTX_METADATA_H
#define MINICU_CODEGEN_PTX_METADATA_H

#include "codegen/generator.h"

/* A text of this kind that is attached to a function or a variable; NULL if it has none. */
const char *metadata_text(Generator *g, LLVMValueRef global, const char *kind);
void metadata_set_text(Generator *g, LLVMValueRef global, const char *kind, const char *text);

/* After lowering: describes each kernel and variable of the program, and each array that -G keeps in memory. */
void metadata_attach(Generator *g);

/* Whether `instruction` is the stack slot of such an array; and the name of the variable that will replace it. */
bool metadata_is_kept_array(Generator *g, LLVMValueRef instruction);
void metadata_name_array(Generator *g, LLVMValueRef slot, const char *name);

/* Each module counts its structs from 0. This moves those of `module` past the ones that have been linked so far. */
void metadata_prepare_to_link(Generator *g, LLVMModuleRef module);

/* Adds the comments for what is left of the module. */
void metadata_write(Generator *g, Text *out);

/* Another back end, such as llc, drops metadata but prints a module's inline assembly. So IR that leaves minicuc has
 * those comments there too, and loses them when it comes back. */
void metadata_copy_to_assembly(Generator *g);
void metadata_remove_from_assembly(Generator *g, LLVMModuleRef module);

#endif
