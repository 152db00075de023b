/* The back end: typed tree -> LLVM IR -> passes -> PTX. */
#ifndef MINICU_CODEGEN_CODEGEN_H
#define MINICU_CODEGEN_CODEGEN_H

#include "support/compilation.h"
#include "support/stopwatch.h"
#include "support/text.h"

typedef struct Program Program;

enum { CODEGEN_DEFAULT_ARCHITECTURE = 75, CODEGEN_OLDEST_ARCHITECTURE = 50, CODEGEN_DEFAULT_OPTIMIZATION = 2 };

typedef struct CodegenOptions {
    unsigned architecture;      // 75 for sm_75; one that codegen_knows_architecture() accepts
    unsigned optimization;      // 0 to 3; 3 adds the no-alias twins
    bool checks;                // -G: each access stays as written and subscripts are checked, whatever `optimization`
    bool separate_multiply_add; // --fmad=false
    bool flush_subnormals;      // --ftz=true
    bool approximate_division;  // --prec-div=false
    bool approximate_sqrt;      // --prec-sqrt=false
    bool fast_functions;        // --use_fast_math: `expf` means `__expf`, and so on
} CodegenOptions;

/* How far to go. */
typedef enum CodegenStage { CODEGEN_LLVM, CODEGEN_LLVM_OPTIMIZED, CODEGEN_PTX } CodegenStage;

bool codegen_knows_architecture(unsigned architecture);

/* The version of the LLVM that is linked in, such as "22.1.0". */
const char *codegen_llvm_version(void);

/* Adds the text of `stage` to `out`, and the time of each step to `watch`. `program` must have come from sema with no
 * error; it is not changed, and may be compiled again with other options. Returns NULL, or else the cause of a failure,
 * which is always minicu's own.
 *
 * LLVM keeps process-wide state, so only one thread may call this at a time. Where LLVM cannot go on at all, the
 * process says so and exits with EXIT_INTERNAL. */
const char *codegen_generate(Compilation *c, const Program *program, const CodegenOptions *options, CodegenStage stage,
                             Text *out, Stopwatch *watch);

#endif
