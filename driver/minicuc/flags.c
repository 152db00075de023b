/* The table of minicuc's flags: its own, GCC's that nvcc shares, and the rest of what Makefiles give nvcc. */
#include "driver/minicuc/flags.h"

#include "support/text.h"

#include <string.h>

typedef enum ValueForm {
    VALUE_NONE,
    VALUE_APART,  // -arch sm_75, -arch=sm_75
    VALUE_JOINED, // those, and -DNAME
} ValueForm;

typedef struct FlagRow {
    const char *names[3];
    ValueForm form;
    FlagKind kind;
} FlagRow;

static const FlagRow rows[] = {
    {{"--help", "-h"}, VALUE_NONE, FLAG_HELP},
    {{"--version", "-V"}, VALUE_NONE, FLAG_VERSION},
    {{"-o", "--output-file", "--output"}, VALUE_JOINED, FLAG_OUTPUT},
    {{"--emit"}, VALUE_APART, FLAG_EMIT},
    {{"-E", "--preprocess"}, VALUE_NONE, FLAG_PREPROCESS},
    {{"-fsyntax-only"}, VALUE_NONE, FLAG_SYNTAX_ONLY},
    {{"-ptx", "--ptx"}, VALUE_NONE, FLAG_PTX},
    {{"-c", "--compile"}, VALUE_NONE, FLAG_COMPILE},
    {{"-dc", "--device-c"}, VALUE_NONE, FLAG_COMPILE},
    {{"-dw", "--device-w"}, VALUE_NONE, FLAG_COMPILE},
    {{"-run", "--run"}, VALUE_NONE, FLAG_RUN},
    {{"-x", "--x"}, VALUE_JOINED, FLAG_LANGUAGE},

    {{"-D", "--define-macro"}, VALUE_JOINED, FLAG_DEFINE},
    {{"-U", "--undefine-macro"}, VALUE_JOINED, FLAG_UNDEFINE},
    {{"-I", "--include-path"}, VALUE_JOINED, FLAG_INCLUDE_FOLDER},
    {{"-isystem", "--system-include"}, VALUE_APART, FLAG_INCLUDE_FOLDER},
    {{"-include", "--pre-include"}, VALUE_APART, FLAG_FORCED_INCLUDE},
    {{"-std", "--std"}, VALUE_APART, FLAG_STANDARD},

    {{"-arch", "--gpu-architecture", "--arch"}, VALUE_APART, FLAG_ARCHITECTURE},
    {{"-gencode", "--generate-code"}, VALUE_APART, FLAG_GENERATE_CODE},
    {{"-O", "--optimize"}, VALUE_JOINED, FLAG_OPTIMIZE},
    {{"-G", "--device-debug"}, VALUE_NONE, FLAG_CHECKS},
    {{"--use_fast_math", "-use_fast_math", "--use-fast-math"}, VALUE_NONE, FLAG_FAST_MATH},
    {{"--fmad", "-fmad"}, VALUE_APART, FLAG_FUSE},
    {{"--ftz", "-ftz"}, VALUE_APART, FLAG_FLUSH},
    {{"--prec-div", "-prec-div"}, VALUE_APART, FLAG_PRECISE_DIVISION},
    {{"--prec-sqrt", "-prec-sqrt"}, VALUE_APART, FLAG_PRECISE_SQRT},

    {{"-w", "--disable-warnings"}, VALUE_NONE, FLAG_NO_WARNINGS},
    {{"-Werror", "--Werror"}, VALUE_NONE, FLAG_WARNINGS_ARE_ERRORS},
    {{"-W"}, VALUE_JOINED, FLAG_WARNING},
    {{"-ftime-report"}, VALUE_NONE, FLAG_TIME_REPORT},
    {{"--diagnostics-json"}, VALUE_APART, FLAG_DIAGNOSTICS_JSON},
    {{"-v", "--verbose"}, VALUE_NONE, FLAG_VERBOSE},

    {{"-ccbin", "--compiler-bindir"}, VALUE_APART, FLAG_HOST_COMPILER},
    {{"-g", "--debug"}, VALUE_NONE, FLAG_HOST_DEBUG},
    {{"-Xcompiler", "--compiler-options"}, VALUE_APART, FLAG_HOST_WORDS},
    {{"-pg", "-pthread", "-fopenmp"}, VALUE_NONE, FLAG_HOST},
    {{"-fPIC", "-fpic", "-march=native"}, VALUE_NONE, FLAG_HOST},
    {{"-l", "--library"}, VALUE_JOINED, FLAG_LIBRARY},
    {{"-L", "--library-path"}, VALUE_JOINED, FLAG_LIBRARY_FOLDER},
    {{"-Xlinker", "--linker-options"}, VALUE_APART, FLAG_LINKER_WORDS},
    {{"-shared", "--shared"}, VALUE_NONE, FLAG_SHARED},
    {{"-MD", "-MMD", "-MP"}, VALUE_NONE, FLAG_DEPENDENCIES},
    {{"-MF", "-MT"}, VALUE_APART, FLAG_DEPENDENCIES},

    {{"-lineinfo", "--generate-line-info"}, VALUE_NONE, FLAG_IGNORED}, // lines are always written
    {{"-m64", "--m64", "-link"}, VALUE_NONE, FLAG_IGNORED},
    {{"-Wno-deprecated-gpu-targets", "--Wno-deprecated-gpu-targets"}, VALUE_NONE, FLAG_IGNORED},
    {{"--expt-relaxed-constexpr", "-expt-relaxed-constexpr"}, VALUE_NONE, FLAG_IGNORED},
    {{"--expt-extended-lambda", "-expt-extended-lambda", "--extended-lambda"}, VALUE_NONE, FLAG_IGNORED},
    {{"--allow-unsupported-compiler", "-allow-unsupported-compiler"}, VALUE_NONE, FLAG_IGNORED},
    {{"--forward-unknown-to-host-compiler", "-forward-unknown-to-host-compiler"}, VALUE_NONE, FLAG_IGNORED},
    {{"--resource-usage", "-res-usage"}, VALUE_NONE, FLAG_IGNORED},
    {{"--source-in-ptx", "-src-in-ptx"}, VALUE_NONE, FLAG_IGNORED},
    {{"--extra-device-vectorization", "-extra-device-vectorization"}, VALUE_NONE, FLAG_IGNORED},
    {{"--keep", "-keep", "--save-temps"}, VALUE_NONE, FLAG_IGNORED},
    {{"--restrict", "-restrict"}, VALUE_NONE, FLAG_IGNORED},
    {{"-code", "--gpu-code"}, VALUE_APART, FLAG_IGNORED}, // the driver makes the machine code
    {{"-Xptxas", "--ptxas-options"}, VALUE_APART, FLAG_IGNORED},
    {{"-maxrregcount", "--maxrregcount"}, VALUE_APART, FLAG_IGNORED},
    {{"-Xcudafe", "-Xfatbin", "-Xnvlink"}, VALUE_APART, FLAG_IGNORED},
    {{"-diag-suppress", "--diag-suppress"}, VALUE_APART, FLAG_IGNORED},
    {{"-rdc", "--relocatable-device-code"}, VALUE_APART, FLAG_IGNORED},
    {{"-cudart", "--cudart"}, VALUE_APART, FLAG_IGNORED},
    {{"-default-stream", "--default-stream"}, VALUE_APART, FLAG_IGNORED},
    {{"-t", "--threads"}, VALUE_APART, FLAG_IGNORED},
    {{"--machine"}, VALUE_APART, FLAG_IGNORED},

    {{"-cubin", "--cubin"}, VALUE_NONE, FLAG_UNSUPPORTED},
    {{"-fatbin", "--fatbin"}, VALUE_NONE, FLAG_UNSUPPORTED},
    {{"-dlink", "--device-link"}, VALUE_NONE, FLAG_UNSUPPORTED},
    {{"-lib", "--lib"}, VALUE_NONE, FLAG_UNSUPPORTED},
    {{"-cuda", "--cuda"}, VALUE_NONE, FLAG_UNSUPPORTED},
    {{"-M", "-MM", "-m32"}, VALUE_NONE, FLAG_UNSUPPORTED},
};

const char flags_help[] =
    "Usage: minicuc FILE... [-o OUT] [flags]\n"
    "\n"
    "Compiles CUDA C. A .mcu file of kernels gives PTX, which minicurun launches.\n"
    ".cu files, with any .cpp and .o files beside them, give a program.\n"
    "\n"
    "Output:\n"
    "  -o OUT                   default: FILE's stem + .ptx, or a.out; - is stdout\n"
    "  -ptx                     make PTX from a .cu file's device code\n"
    "  -c                       make an object file, and do not link\n"
    "  -E                       only preprocess\n"
    "  -fsyntax-only            only look for errors\n"
    "  --emit=STAGE             print tokens, ast, ast-dot, typed, llvm, llvm-opt or ptx\n"
    "\n"
    "Device code:\n"
    "  -arch=sm_XX, -arch=native   the oldest GPU to run on (default sm_75)\n"
    "  -O0, -O1, -O2, -O3       default -O2; -O3 adds faster twins for buffers that do not overlap\n"
    "  -G                       keep each access as written, and check subscripts\n"
    "  --use_fast_math          trade accuracy for speed in float arithmetic\n"
    "  --fmad=false             never fuse a multiply with an add\n"
    "\n"
    "Preprocessor:\n"
    "  -DNAME[=VALUE], -UNAME, -IFOLDER, -include FILE\n"
    "\n"
    "Diagnostics:\n"
    "  -w, -Werror, -Wno-NAME   no warnings, warnings as errors, one warning off\n"
    "  --diagnostics-json FILE  also write the diagnostics as JSON\n"
    "  -ftime-report            print the time of each stage\n"
    "\n"
    "Host code:\n"
    "  -std=c++NN, -g, -lNAME, -LFOLDER, -Xcompiler FLAGS, -Xlinker FLAGS, -ccbin COMPILER\n"
    "  --run                    start the program once it is built\n"
    "  -v                       show each command that is run\n"
    "\n"
    "The other flags that Makefiles usually give nvcc are accepted too.\n"
    "Exit: 0 success, 1 an error in the source, 2 a bad call or environment, 3 a bug in minicu.\n";

/* The longest name that `word` can be a use of, so that -lineinfo is not -l, nor -Werror -W. */
static const FlagRow *find_row(const char *word, const char **name) {
    const FlagRow *best = NULL;
    size_t best_length = 0;
    for (const FlagRow *row = rows; row < rows + COUNT_OF(rows); row++) {
        for (size_t i = 0; i < COUNT_OF(row->names) && row->names[i]; i++) {
            size_t length = strlen(row->names[i]);
            if (length <= best_length || strncmp(word, row->names[i], length) != 0)
                continue;
            if (word[length] == '\0' || word[length] == '=' || (row->form == VALUE_JOINED && length == 2)) {
                best = row;
                best_length = length;
                *name = row->names[i];
            }
        }
    }
    return best;
}

/* GCC's -Werror stands alone, while nvcc's takes a list of these. */
static bool is_nvcc_warning_kind(const char *word) {
    static const char *const kinds[] = {
        "all-warnings",          "cross-execution-space-call", "reorder", "deprecated-declarations",
        "default-stream-launch", "missing-launch-bounds"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strlen(kinds[i]) == strcspn(word, ",") && strncmp(word, kinds[i], strlen(kinds[i])) == 0)
            return true;
    return false;
}

FlagStatus flags_read(int argc, char **argv, int *index, Flag *flag) {
    const char *word = argv[*index];
    const char *next = *index + 1 < argc ? argv[*index + 1] : NULL;
    *flag = (Flag){.name = word};
    const FlagRow *row = find_row(word, &flag->name);
    if (!row)
        return FLAG_UNKNOWN;
    flag->kind = row->kind;

    const char *rest = word + strlen(flag->name);
    if (*rest)
        flag->value = *rest == '=' ? rest + 1 : rest;

    bool takes_value = row->form != VALUE_NONE;
    if (row->kind == FLAG_WARNINGS_ARE_ERRORS)
        takes_value = *rest ? is_nvcc_warning_kind(flag->value) : next && is_nvcc_warning_kind(next);
    if (!takes_value)
        return flag->value ? FLAG_HAS_STRAY_VALUE : FLAG_READ;

    if (!flag->value && next) {
        flag->value = next;
        ++*index;
    }
    return flag->value && *flag->value ? FLAG_READ : FLAG_LACKS_VALUE;
}

const char *flags_suggest(const char *word) {
    char name[64] = {0};
    size_t length = strcspn(word, "=");
    if (length >= sizeof name)
        return NULL;
    memcpy(name, word, length);

    Suggestion suggestion = {.written = name};
    for (const FlagRow *row = rows; row < rows + COUNT_OF(rows); row++)
        for (size_t i = 0; i < COUNT_OF(row->names) && row->names[i]; i++)
            if (strlen(row->names[i]) > 2) // any one letter is close to any other
                text_suggest(&suggestion, row->names[i]);
    return suggestion.best;
}
