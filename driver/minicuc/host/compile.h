/* Compiles one C++ or CUDA file of a program to assembly, which for a CUDA file holds the device half too. */
#ifndef MINICU_DRIVER_MINICUC_HOST_COMPILE_H
#define MINICU_DRIVER_MINICUC_HOST_COMPILE_H

#include "driver/minicuc/device.h"
#include "driver/minicuc/host/toolchain.h"

/* `output` lies in the scratch folder. Diagnostics and failures go to stderr. */
ExitCode compile_to_assembly(const Toolchain *toolchain, const Input *input, const char *output);

/* Compiles the host half only to learn what the device half needs of it. */
ExitCode compile_for_facts(const Toolchain *toolchain, const Input *input, HostFacts *facts);

#endif
