/* LLVM's NVPTX target: setting it up, hearing of its failures, and asking it for PTX. */
#ifndef MINICU_CODEGEN_TARGET_H
#define MINICU_CODEGEN_TARGET_H

#include "codegen/generator.h"

/* Makes the context, the machine and an empty module. The caller closes them even after a failure. */
void target_open(Generator *g);
void target_close(Generator *g);

void target_set_launch_bounds(Generator *g, LLVMValueRef kernel, LaunchBounds bounds);

/* Tells the back end something of a kernel or a variable that LLVM IR has no word for, such as "managed". */
void target_annotate(Generator *g, LLVMValueRef global, const char *key, uint32_t value);

/* PTX's `cvt.rzi` from a float or a double to an i32 or an i64, which saturates. */
LLVMValueRef target_saturating_conversion(Generator *g, LLVMValueRef value, LLVMTypeRef type, bool is_signed);

/* Gives each function of the module, the math library's too, the options that the back end reads from it. */
void target_configure_functions(Generator *g);

/* Runs a pipeline, written as for `opt -passes=`. */
void target_run_passes(Generator *g, const char *pipeline);

/* The same on some functions. LLVM 19 can only take them all. */
void target_run_function_passes(Generator *g, ValueVec functions, const char *pipeline);

/* Adds the module's PTX to `out`. */
void target_emit(Generator *g, Text *out);

#endif
