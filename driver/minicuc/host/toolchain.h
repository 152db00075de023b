/* The host's C++ compiler: its command lines, and its messages. GCC and Clang both serve. */
#ifndef MINICU_DRIVER_MINICUC_HOST_TOOLCHAIN_H
#define MINICU_DRIVER_MINICUC_HOST_TOOLCHAIN_H

#include "driver/minicuc/session.h"

typedef struct Toolchain {
    Session *session;
    const char *compiler;
    const char *headers;   // the folder of cuda_runtime.h, with its last slash
    const char *libraries; // the folder of libcudart_static.a
    bool needs_cxx17;      // whatever -std says
} Toolchain;

/* Finds minicu's headers and library from where minicuc lies. */
ExitCode toolchain_find(Toolchain *toolchain, Session *session);

/* `input` to preprocessed text with its macro definitions. `source` is the file to read in its place, if it differs.
 * With `is_quick`, cuda_runtime.h leaves out the slow and rarely used of the standard headers. */
Words toolchain_preprocess(const Toolchain *toolchain, const Input *input, const char *source, bool is_quick,
                           const char *output);

/* The rule for make that -M asks for. */
Words toolchain_list_dependencies(const Toolchain *toolchain, const Input *input, const char *output);

/* Preprocessed C++ to assembly; a C file to assembly; assembly to an object. */
Words toolchain_compile(const Toolchain *toolchain, const char *preprocessed, const char *output);
Words toolchain_compile_c(const Toolchain *toolchain, const Input *input, const char *output);
Words toolchain_assemble(const Toolchain *toolchain, const char *assembly, const char *output);

/* Objects to a static library. */
Words toolchain_archive(const Toolchain *toolchain, const Words *objects, const char *output);

/* Where -c puts the object of `input`. */
const char *toolchain_object_path(const Toolchain *toolchain, const Input *input);

/* Passes a command's messages on to the user, and for a failed one records its errors in the session. */
void toolchain_show(const Toolchain *toolchain, const Text *messages, bool has_failed);

/* Runs a command to its end, and shows its messages. */
ExitCode toolchain_run(const Toolchain *toolchain, Words command);

/* Makes a program or a shared library of assembly, objects and libraries, and shows the linker's messages. */
ExitCode toolchain_link(const Toolchain *toolchain, const Words *inputs, const char *output);

#endif
