/* Compiles one C++ or CUDA file of a program to assembly, which for a CUDA file holds the device half too. */
#ifndef MINICU_DRIVER_MINICUC_HOST_COMPILE_H
#define MINICU_DRIVER_MINICUC_HOST_COMPILE_H

#include "driver/minicuc/host/toolchain.h"

/* `output` lies in the scratch folder. Diagnostics and failures go to stderr. */
ExitCode compile_to_assembly(const Toolchain *toolchain, const Input *input, const char *output);

#endif
