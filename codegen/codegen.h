/* The back end: typed tree -> LLVM IR -> passes -> PTX. */
#ifndef MINICU_CODEGEN_CODEGEN_H
#define MINICU_CODEGEN_CODEGEN_H

#include "codegen/listing.h"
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
    unsigned max_registers;     // -maxrregcount: for each kernel that has no launch bounds; 0 is no limit
    bool remarks;               // --remarks, which go to stderr
    const char *passes;         // --passes, or NULL for those of the level
    const char *print_after;    // --print-after, or NULL
} CodegenOptions;

/* For the second copy of its kernels that a program carries, for MINICU_CHECK. That one is built quietly, and with the
 * passes of -G whatever the user has chosen. */
static inline CodegenOptions codegen_for_checked_copy(CodegenOptions options) {
    options.checks = true;
    options.remarks = false;
    options.passes = NULL;
    options.print_after = NULL;
    return options;
}

/* How far to go. */
typedef enum CodegenStage {
    CODEGEN_LLVM,
    CODEGEN_BITCODE, // the same IR, in LLVM's binary form
    CODEGEN_LLVM_OPTIMIZED,
    CODEGEN_PTX,
} CodegenStage;

typedef struct CodegenOutput {
    CodegenStage stage;
    Text *text;           // what that stage makes is added here
    ListingVec *listings; // unless it is NULL, this gets the IR as it starts, and after each pass
} CodegenOutput;

/* LLVM IR, as text or as bitcode. */
typedef struct IrFile {
    const char *path; // for messages
    const char *bytes;
    size_t size;
    bool is_from_archive; // its definitions give way to those of other files
} IrFile;

/* Takes a few lines of device code through the front end, and reports nothing. NULL if they have a mistake. */
typedef const Program *SourceCompiler(Compilation *c, const char *source);

typedef struct CodegenInput {
    const IrFile *files; // they are linked into one module
    size_t file_count;
    SourceCompiler *compile;     // for the math functions that they only declare
    bool overrides_architecture; // the options' counts, even where the IR names another
    bool is_device_link;         // the files are all the relocatable device code of a program, which may have no kernel
} CodegenInput;

bool codegen_knows_architecture(unsigned architecture);

/* The version of the LLVM that is linked in, such as "22.1.0". */
const char *codegen_llvm_version(void);

/* Fills `output`, and adds the time of each step to `watch`. `program` must have come from sema with no error; it is
 * not changed, and may be compiled again with other options. Returns NULL, or else the cause of a failure, which is
 * always minicu's own.
 *
 * LLVM keeps process-wide state, so only one thread may call this at a time. Where LLVM cannot go on at all, the
 * process says so and exits. */
const char *codegen_generate(Compilation *c, const Program *program, const CodegenOptions *options,
                             CodegenOutput *output, Stopwatch *watch);

/* The same from IR. What is wrong with that is reported as a diagnostic, and is no failure of minicu's. */
const char *codegen_generate_from_ir(Compilation *c, const CodegenInput *input, const CodegenOptions *options,
                                     CodegenOutput *output, Stopwatch *watch);

/* --list-passes: those that would run, in order, a line each. */
void codegen_list_passes(const CodegenOptions *options, Text *out);

/* What is wrong with the names in --passes and --print-after, or NULL. */
const char *codegen_check_passes(Arena *arena, const CodegenOptions *options);

#endif
