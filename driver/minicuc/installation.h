/* Where the rest of minicu lies, seen from minicuc, and what minicuc says of itself. Each path is absolute, and is
 * worked out from the program's own, so that an installation can be moved. */
#ifndef MINICU_DRIVER_MINICUC_INSTALLATION_H
#define MINICU_DRIVER_MINICUC_INSTALLATION_H

#include "support/text.h"

/* The folder of cuda_runtime.h, with its last slash. */
const char *installation_headers(Arena *arena);

/* The folder that is laid out as a CUDA toolkit, and its lib64. */
const char *installation_toolkit(Arena *arena);
const char *installation_libraries(Arena *arena);

/* What --version, --env, --clangd and --list-gpu-code print. `prefix` is "sm" or "compute". */
void installation_describe_version(Text *out, bool poses_as_nvcc);
void installation_describe_environment(Text *out);
void installation_describe_clangd(Text *out);
void installation_list_architectures(Text *out, const char *prefix);

/* Prints the `#$ NAME=value` lines from which build systems learn where nvcc's headers and libraries are. */
void installation_print_settings(Arena *arena, unsigned architecture);

#endif
