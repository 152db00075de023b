/* From the IR back to the source: where an instruction came from, and --remarks, which says there what the optimiser
 * did and could not do. */
#ifndef MINICU_CODEGEN_OPTIMIZER_REMARKS_H
#define MINICU_CODEGEN_OPTIMIZER_REMARKS_H

#include "codegen/generator.h"

/* Where an instruction or a function was written. Zeroed if it has no line, as when a pass has merged two. */
Location location_of(Generator *g, LLVMValueRef value);

/* The same for a DILocation. */
Location location_of_metadata(Generator *g, LLVMMetadataRef location);

/* An instruction's place as a Span, which diag_warning() takes. Zeroed if the source is not at hand. */
Span span_of_instruction(Generator *g, LLVMValueRef instruction);

/* A function's name, or a stack slot's, less what was added to tell it from others: "sum" for "sum$2" and "sum.i". */
const char *name_for_people(Generator *g, LLVMValueRef value);

/* Under --remarks, notes this at the place of an instruction or a function, in the name of the running pass. */
void remark(Generator *g, LLVMValueRef value, const char *format, ...) PRINTF_LIKE(3, 4);

/* Takes a remark of LLVM's own, in the form "FILE:LINE:COLUMN: message". */
void remarks_add_llvms(Generator *g, const char *description);

/* After the passes: prints them all to stderr, in the order of the source. */
void remarks_print(Generator *g);

#endif
