/* The host's C++ compiler: its command lines, and its messages. GCC and Clang both serve. */
#ifndef MINICU_DRIVER_MINICUC_HOST_TOOLCHAIN_H
#define MINICU_DRIVER_MINICUC_HOST_TOOLCHAIN_H

#include "driver/minicuc/session.h"

typedef struct Toolchain {
    Session *session;
    const char *compiler;
    const char *headers; // the folder of cuda_runtime.h, with its last slash
    const char *runtime; // the library that programs link
} Toolchain;

/* Finds minicu's headers and library from where minicuc lies. */
ExitCode toolchain_find(Toolchain *toolchain, Session *session);

/* `input` to preprocessed text with its macro definitions. `source` is the file to read in its place, if it differs.
 * With `is_quick`, cuda_runtime.h leaves out the slow and rarely used of the standard headers. */
Words toolchain_preprocess(const Toolchain *toolchain, const Input *input, const char *source, bool is_quick,
                           const char *output);

/* Preprocessed C++ to assembly; a C file to assembly; assembly to an object. */
Words toolchain_compile(const Toolchain *toolchain, const char *preprocessed, const char *output);
Words toolchain_compile_c(const Toolchain *toolchain, const Input *input, const char *output);
Words toolchain_assemble(const Toolchain *toolchain, const char *assembly, const char *output);

/* Assembly, objects and libraries to a program. */
Words toolchain_link(const Toolchain *toolchain, const Words *inputs, const char *output);

/* Where -c puts the object of `input`. */
const char *toolchain_object_path(const Toolchain *toolchain, const Input *input);

/* Passes a command's messages on to the user, and for a failed one records its errors in the session. */
void toolchain_show(const Toolchain *toolchain, const Text *messages, bool has_failed);

/* Runs a command to its end, and shows its messages. */
ExitCode toolchain_run(const Toolchain *toolchain, Words command);

#endif
