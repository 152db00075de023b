/* minicuc's command line. */
#ifndef MINICU_DRIVER_MINICUC_OPTIONS_H
#define MINICU_DRIVER_MINICUC_OPTIONS_H

#include "codegen/codegen.h"
#include "support/exit.h"
#include "support/vec.h"

/* What the command makes. */
typedef enum Goal {
    GOAL_HELP,
    GOAL_VERSION,
    // These are made from device code alone.
    GOAL_PREPROCESSED, // -E
    GOAL_TOKENS,
    GOAL_AST,
    GOAL_AST_DOT,
    GOAL_NOTHING, // -fsyntax-only
    GOAL_TYPED,
    GOAL_LLVM,
    GOAL_LLVM_OPTIMIZED,
    GOAL_PTX,
    // These need the host's compiler.
    GOAL_OBJECT, // -c
    GOAL_PROGRAM,
} Goal;

typedef enum InputKind {
    INPUT_KERNELS, // .mcu: device code alone, all of which is parsed
    INPUT_CUDA,    // .cu, or any source after `-x cu`: host and device code together
    INPUT_HOST,    // .c, .cc, .cpp, .cxx: for the host's compiler
    INPUT_LINKED,  // .o, .a, .so: for the linker
} InputKind;

typedef struct Input {
    const char *path;
    InputKind kind;
} Input;

/* -DNAME, -DNAME=VALUE or -UNAME. */
typedef struct MacroFlag {
    const char *text; // what follows -D or -U
    bool undefine;
} MacroFlag;

typedef VEC(const char *) Words;

typedef struct Options {
    Goal goal;
    VEC(Input) inputs;  // at least one, each readable, and none the same file as `output`
    const char *output; // "-" is stdout; NULL for the default

    // For both halves of a program, in the order given.
    VEC(MacroFlag) macros;
    Words include_folders; // -I and -isystem
    Words forced_includes; // -include
    const char *standard;  // "c++17" from -std=c++17, or NULL
    bool optimization_given;

    // For device code.
    CodegenOptions codegen;
    bool no_warnings;                // -w
    bool warnings_are_errors;        // -Werror
    bool warning_off[WARNING_COUNT]; // -Wno-NAME
    bool time_report;                // -ftime-report
    const char *diagnostics_json;    // --diagnostics-json, or NULL

    // For host code.
    const char *host_compiler; // -ccbin, or NULL
    bool host_debug;           // -g
    Words host_flags;          // one word each, from -Xcompiler, -Wall, -fopenmp and the like; for linking too
    Words link_flags;          // one word each, as the host's compiler takes them: -lNAME, -LFOLDER, -Wl,..., -shared
    Words dependency_flags;    // -MD, -MMD, -MP, -MF FILE, -MT TARGET, as the host's compiler takes them
    bool verbose;              // -v: show each command that is run
    bool run;                  // --run: start the program once it is built
} Options;

/* Fills `options` in `arena`. If the command line is wrong, it says why on stderr and returns false. */
bool options_parse(Arena *arena, int argc, char **argv, Options *options);

/* The input's stem and `extension`, in the current folder. */
const char *options_default_output(Arena *arena, const Input *input, const char *extension);

#endif
