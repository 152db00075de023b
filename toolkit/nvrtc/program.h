/* What the files of NVRTC share. It has no compiler of its own: it writes a program's texts into a temporary folder,
 * and runs the minicuc of the same installation on them. */
#ifndef MINICU_TOOLKIT_NVRTC_PROGRAM_H
#define MINICU_TOOLKIT_NVRTC_PROGRAM_H

#include "support/process.h"
#include "toolkit/include/nvrtc.h"

#include <string.h>

/* The library is linked so that nothing else leaves it. */
#define INTERNAL __attribute__((visibility("hidden")))

typedef struct Header {
    const char *name, *text;
} Header;

struct _nvrtcProgram {
    Arena arena; // which holds the program itself too
    const char *name, *source;
    VEC(Header) headers;
    Words name_expressions;

    // The outcome of the latest compilation.
    bool is_compiled, wants_cubin;
    Text log;
    const char *module; // what minicuc -fatbin wrote; empty after a failure
};

/* options.c: adds minicuc's flags for NVRTC's `options` to `words`. */
INTERNAL void options_translate(nvrtcProgram program, int count, const char *const *options, Words *words);

/* compile.c: fills in the program's log and module. */
INTERNAL nvrtcResult compile_program(nvrtcProgram program, const Words *flags);

/* compile.c: what minicuc prints for --list-gpu-code, or an empty text. */
INTERNAL char *compile_list_architectures(Arena *arena);

#endif
