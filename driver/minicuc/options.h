/* minicuc's command line. */
#ifndef MINICU_DRIVER_MINICUC_OPTIONS_H
#define MINICU_DRIVER_MINICUC_OPTIONS_H

#include "codegen/codegen.h"
#include "support/exit.h"
#include "support/process.h"

/* What the command makes. */
typedef enum Goal {
    // These take no input.
    GOAL_HELP,
    GOAL_VERSION,
    GOAL_TOOLKIT,
    GOAL_ENVIRONMENT,
    GOAL_CLANGD,
    GOAL_VIRTUAL_ARCHITECTURES, // --list-gpu-arch
    GOAL_REAL_ARCHITECTURES,    // --list-gpu-code
    GOAL_PASSES,                // --list-passes
    // These are made from device code alone.
    GOAL_PREPROCESSED, // -E
    GOAL_TOKENS,
    GOAL_TOKENS_JSON,
    GOAL_PARSE_TRACE,
    GOAL_AST,
    GOAL_AST_DOT,
    GOAL_AST_JSON,
    GOAL_NOTHING, // -fsyntax-only
    GOAL_SYMBOLS,
    GOAL_TYPED,
    GOAL_HTML,
    GOAL_LLVM,
    GOAL_LLVM_OPTIMIZED,
    GOAL_CFG_DOT,
    GOAL_PTX,
    GOAL_CUBIN,
    GOAL_FATBIN,
    // These need the host's compiler.
    GOAL_OBJECT,       // -c
    GOAL_DEPENDENCIES, // -M
    GOAL_DEVICE_LINK,  // -dlink
    GOAL_ARCHIVE,      // -lib
    GOAL_PROGRAM,      // or a shared library
} Goal;

static inline bool goal_takes_input(Goal goal) {
    return goal >= GOAL_PREPROCESSED;
}

/* Whether it can be made from LLVM IR, with no source. */
static inline bool goal_can_start_from_ir(Goal goal) {
    return goal == GOAL_NOTHING || (goal >= GOAL_LLVM && goal <= GOAL_PTX);
}

static inline bool goal_needs_host(Goal goal) {
    return goal >= GOAL_OBJECT;
}

typedef enum InputKind {
    INPUT_KERNELS, // .mcu: device code alone, all of which is parsed
    INPUT_CUDA,    // .cu, or any source after `-x cu`: host and device code together
    INPUT_IR,      // .ll, .bc: LLVM IR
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

typedef struct Options {
    Goal goal;
    VEC(Input) inputs;         // at least one, each readable, and none the same file as `output`
    const char *output;        // "-" is stdout; NULL for the default
    const char *output_folder; // -odir: where the default is; NULL for the current one
    bool poses_as_nvcc;        // it was started by that name

    // For both halves of a program, in the order given.
    VEC(MacroFlag) macros;
    Words include_folders; // -I and -isystem
    Words forced_includes; // -include
    const char *standard;  // "c++17" from -std=c++17, or NULL
    bool optimization_given;

    // For device code.
    CodegenOptions codegen;
    bool architecture_given;
    VEC(unsigned) architectures; // at least one; the oldest is first, and is that of `codegen`
    unsigned level;              // --level, or 0
    bool is_relocatable;         // -dc or -rdc=true: it is linked with that of other files
    bool has_unsigned_char;      // unless the host's compiler is asked, which knows best
    bool is_device_by_default;   // these two are for NVRTC
    Words name_expressions;
    bool no_warnings;                // -w
    bool warnings_are_errors;        // -Werror
    bool warning_off[WARNING_COUNT]; // -Wno-NAME
    bool time_report;                // -ftime-report
    const char *diagnostics_json;    // --diagnostics-json, or NULL

    // For host code.
    const char *host_compiler;   // -ccbin, or NULL
    const char *archiver;        // -arbin
    bool is_shared;              // -shared
    bool host_debug;             // -g
    Words host_flags;            // one word each, from -Xcompiler, -Wall, -fopenmp and the like; for linking too
    Words link_flags;            // one word each, as the host's compiler takes them: -lNAME, -LFOLDER, -Wl,...
    Words dependency_flags;      // -M, -MM, -MD, -MMD, -MP, -MT TARGET, as the host's compiler takes them
    const char *dependency_file; // -MF, or NULL
    bool verbose;                // -v: show each command that is run
    bool run;                    // --run: start the program once it is built
    Words run_arguments;
} Options;

/* Fills `options` in `arena`. If the command line is wrong, it says why on stderr and returns false. */
bool options_parse(Arena *arena, int argc, char **argv, Options *options);

/* Where the output for `input` goes: to -o, or else to the input's stem with `extension`. */
const char *options_output_for(Arena *arena, const Options *options, const Input *input, const char *extension);

#endif
