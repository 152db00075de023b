/* LLVM's NVPTX target: setting it up, hearing of its failures, and asking it for PTX. */
#ifndef MINICU_CODEGEN_PTX_TARGET_H
#define MINICU_CODEGEN_PTX_TARGET_H

#include "codegen/generator.h"

/* Makes the context, the machine and an empty module. The caller closes them even after a failure. */
void target_open(Generator *g);
void target_close(Generator *g);

/* Before the passes: changes the machine, if the module turns out to need another architecture or a newer PTX. */
void target_fit_machine(Generator *g);

/* The newest architecture that a kernel says it was made for, or else that of the options. */
unsigned target_architecture_of_module(Generator *g);

/* Checks the rules of the IR: that operands have the right types, that each block ends in a terminator, and that each
 * value is defined on every path to its uses. NULL, or else what is wrong. */
const char *target_verify(Generator *g, LLVMModuleRef module);

/* NULL, with LLVM's message in `problem`, if `text` is not IR. */
LLVMModuleRef target_parse_ir(Generator *g, const char *text, size_t size, const char **problem);

/* Gives the kernels' calling convention to each function that older IR lists as one in `!nvvm.annotations`. */
void target_read_annotations(Generator *g);

void target_set_launch_bounds(Generator *g, LLVMValueRef kernel, LaunchBounds bounds);

/* Tells the back end something of a kernel or a variable that LLVM IR has no word for, such as "managed". */
void target_annotate(Generator *g, LLVMValueRef global, const char *key, uint32_t value);

/* PTX's `cvt.rzi` from a float or a double to an i32 or an i64, which saturates. */
LLVMValueRef target_saturating_conversion(Generator *g, LLVMValueRef value, LLVMTypeRef type, bool is_signed);

/* The address within `space` of a generic pointer, as a 64-bit integer. */
LLVMValueRef target_address_in(Generator *g, LLVMValueRef pointer, unsigned space);

/* Gives each function of the module, the math library's too, the options that the back end reads from it. */
void target_configure_functions(Generator *g);

/* Runs a pipeline, written as for `opt -passes=`. */
void target_run_passes(Generator *g, const char *pipeline);

/* The same for one that the user wrote. NULL, or else why LLVM cannot read it. */
const char *target_try_passes(Generator *g, const char *pipeline);

/* Runs a pipeline on some functions. LLVM 19 can only take them all. */
void target_run_function_passes(Generator *g, ValueVec functions, const char *pipeline);

/* Adds the module's PTX to `out`. */
void target_emit(Generator *g, Text *out);

#endif
