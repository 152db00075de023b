/* LLVM IR as minicuc's input: a .ll or a .bc file. */
#ifndef MINICU_DRIVER_MINICUC_IR_H
#define MINICU_DRIVER_MINICUC_IR_H

#include "driver/minicuc/device.h"

/* Takes the unit's file through the back end, as far as `output` asks. */
ExitCode ir_generate(DeviceUnit *unit, CodegenOutput *output);

/* A SourceCompiler, for any caller of codegen_generate_from_ir(). */
const Program *ir_compile_quietly(Compilation *c, const char *source);

#endif
