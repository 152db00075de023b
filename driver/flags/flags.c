/* The table of minicuc's flags: its own, GCC's that nvcc shares, and the rest of what Makefiles give nvcc. */
#include "driver/flags/flags.h"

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
    {{"--toolkit"}, VALUE_NONE, FLAG_TOOLKIT},
    {{"--env"}, VALUE_NONE, FLAG_ENVIRONMENT},
    {{"--clangd"}, VALUE_NONE, FLAG_CLANGD},
    {{"--list-gpu-arch", "-arch-ls"}, VALUE_NONE, FLAG_LIST_ARCHITECTURES},
    {{"--list-gpu-code", "-code-ls"}, VALUE_NONE, FLAG_LIST_ARCHITECTURES},
    {{"-o", "--output-file", "--output"}, VALUE_JOINED, FLAG_OUTPUT},
    {{"-odir", "--output-directory"}, VALUE_APART, FLAG_OUTPUT_FOLDER},
    {{"--emit"}, VALUE_APART, FLAG_EMIT},
    {{"-E", "--preprocess"}, VALUE_NONE, FLAG_PREPROCESS},
    {{"-fsyntax-only", "-fdevice-syntax-only", "--fdevice-syntax-only"}, VALUE_NONE, FLAG_SYNTAX_ONLY},
    {{"-ptx", "--ptx"}, VALUE_NONE, FLAG_PTX},
    {{"-cubin", "--cubin"}, VALUE_NONE, FLAG_FATBIN},
    {{"-fatbin", "--fatbin"}, VALUE_NONE, FLAG_FATBIN},
    {{"-M", "--generate-dependencies"}, VALUE_NONE, FLAG_LIST_DEPENDENCIES},
    {{"-MM", "--generate-nonsystem-dependencies"}, VALUE_NONE, FLAG_LIST_DEPENDENCIES},
    {{"-c", "--compile"}, VALUE_NONE, FLAG_COMPILE},
    {{"-dw", "--device-w"}, VALUE_NONE, FLAG_COMPILE},
    {{"-dc", "--device-c"}, VALUE_NONE, FLAG_COMPILE_RELOCATABLE},
    {{"-dlink", "--device-link"}, VALUE_NONE, FLAG_DEVICE_LINK},
    {{"-lib", "--lib"}, VALUE_NONE, FLAG_ARCHIVE},
    {{"-run", "--run"}, VALUE_NONE, FLAG_RUN},
    {{"-run-args", "--run-args"}, VALUE_APART, FLAG_RUN_ARGUMENTS},
    {{"-optf", "--options-file"}, VALUE_APART, FLAG_OPTIONS_FILE},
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
    {{"-rdc", "--relocatable-device-code"}, VALUE_APART, FLAG_RELOCATABLE},
    {{"-maxrregcount", "--maxrregcount"}, VALUE_APART, FLAG_MAX_REGISTERS},
    {{"-Xptxas", "--ptxas-options"}, VALUE_APART, FLAG_ASSEMBLER_WORDS},
    {{"-default-stream", "--default-stream"}, VALUE_APART, FLAG_DEFAULT_STREAM},
    {{"--extended-lambda", "-extended-lambda"}, VALUE_NONE, FLAG_EXTENDED_LAMBDA},
    {{"--expt-extended-lambda", "-expt-extended-lambda"}, VALUE_NONE, FLAG_EXTENDED_LAMBDA},
    {{"--expt-relaxed-constexpr", "-expt-relaxed-constexpr"}, VALUE_NONE, FLAG_RELAXED_CONSTEXPR},
    {{"-default-device", "--device-as-default-execution-space"}, VALUE_NONE, FLAG_DEVICE_BY_DEFAULT}, // NVRTC's
    {{"--name-expression"}, VALUE_APART, FLAG_NAME_EXPRESSION},
    {{"-m", "--machine"}, VALUE_APART, FLAG_MACHINE},

    {{"--level"}, VALUE_APART, FLAG_LEVEL},
    {{"--list-passes"}, VALUE_NONE, FLAG_LIST_PASSES},
    {{"--passes"}, VALUE_APART, FLAG_PASSES},
    {{"--print-after"}, VALUE_APART, FLAG_PRINT_AFTER},
    {{"--remarks"}, VALUE_NONE, FLAG_REMARKS},

    {{"-w", "--disable-warnings"}, VALUE_NONE, FLAG_NO_WARNINGS},
    {{"-Werror", "--Werror"}, VALUE_NONE, FLAG_WARNINGS_ARE_ERRORS},
    {{"-W"}, VALUE_JOINED, FLAG_WARNING},
    {{"-ftime-report"}, VALUE_NONE, FLAG_TIME_REPORT},
    {{"--diagnostics-json"}, VALUE_APART, FLAG_DIAGNOSTICS_JSON},
    {{"-v", "--verbose"}, VALUE_NONE, FLAG_VERBOSE},

    {{"-ccbin", "--compiler-bindir"}, VALUE_APART, FLAG_HOST_COMPILER},
    {{"-arbin", "--archiver-binary"}, VALUE_APART, FLAG_ARCHIVER},
    {{"--forward-unknown-to-host-compiler", "-forward-unknown-to-host-compiler"}, VALUE_NONE, FLAG_FORWARD_UNKNOWN},
    {{"--forward-unknown-to-host-linker", "-forward-unknown-to-host-linker"}, VALUE_NONE, FLAG_FORWARD_UNKNOWN},
    {{"--forward-unknown-opts", "-forward-unknown-opts"}, VALUE_NONE, FLAG_FORWARD_UNKNOWN},
    {{"-g", "--debug"}, VALUE_NONE, FLAG_HOST_DEBUG},
    {{"-Xcompiler", "--compiler-options"}, VALUE_APART, FLAG_HOST_WORDS},
    {{"-pg", "--profile"}, VALUE_NONE, FLAG_HOST},
    {{"-pthread"}, VALUE_NONE, FLAG_HOST},
    {{"-fopenmp"}, VALUE_NONE, FLAG_HOST},
    {{"-fPIC", "-fpic"}, VALUE_NONE, FLAG_HOST},
    {{"-march=native"}, VALUE_NONE, FLAG_HOST},
    {{"-fno-exceptions", "-noeh", "--no-exceptions"}, VALUE_NONE, FLAG_HOST},
    {{"-l", "--library"}, VALUE_JOINED, FLAG_LIBRARY},
    {{"-L", "--library-path"}, VALUE_JOINED, FLAG_LIBRARY_FOLDER},
    {{"-Xlinker", "--linker-options"}, VALUE_APART, FLAG_LINKER_WORDS},
    {{"-shared", "--shared"}, VALUE_NONE, FLAG_SHARED},
    {{"-MD", "--generate-dependencies-with-compile"}, VALUE_NONE, FLAG_DEPENDENCIES},
    {{"-MMD", "--generate-nonsystem-dependencies-with-compile"}, VALUE_NONE, FLAG_DEPENDENCIES},
    {{"-MP", "--generate-dependency-targets"}, VALUE_NONE, FLAG_DEPENDENCIES},
    {{"-MT", "--dependency-target-name"}, VALUE_APART, FLAG_DEPENDENCIES},
    {{"-MF", "--dependency-output"}, VALUE_APART, FLAG_DEPENDENCY_FILE},

    // None of these changes what a program means. These ask for what is always so.
    {{"-lineinfo", "--generate-line-info"}, VALUE_NONE, FLAG_IGNORED},
    {{"-m64", "--m64"}, VALUE_NONE, FLAG_IGNORED},
    {{"-link", "--link"}, VALUE_NONE, FLAG_IGNORED},
    {{"--allow-unsupported-compiler", "-allow-unsupported-compiler"}, VALUE_NONE, FLAG_IGNORED},
    {{"--no-align-double"}, VALUE_NONE, FLAG_IGNORED},
    {{"-nodlink", "--no-device-link"}, VALUE_NONE, FLAG_IGNORED},
    {{"-cudart", "--cudart"}, VALUE_APART, FLAG_IGNORED},
    {{"-cudadevrt", "--cudadevrt"}, VALUE_APART, FLAG_IGNORED},
    // These tune machine code, which the GPU's driver makes.
    {{"--restrict", "-restrict"}, VALUE_NONE, FLAG_IGNORED},
    {{"--extra-device-vectorization", "-extra-device-vectorization"}, VALUE_NONE, FLAG_IGNORED},
    {{"-dlto", "--dlink-time-opt"}, VALUE_NONE, FLAG_IGNORED},
    {{"-lto", "--lto"}, VALUE_NONE, FLAG_IGNORED},
    {{"-gen-opt-lto", "--gen-opt-lto"}, VALUE_NONE, FLAG_IGNORED},
    {{"-no-compress", "--no-compress"}, VALUE_NONE, FLAG_IGNORED},
    {{"-ewp", "--extensible-whole-program"}, VALUE_NONE, FLAG_IGNORED},
    {{"-keep-device-functions", "--keep-device-functions"}, VALUE_NONE, FLAG_IGNORED},
    {{"-reloc-ptx", "--relocatable-ptx"}, VALUE_NONE, FLAG_IGNORED},
    {{"-code", "--gpu-code"}, VALUE_APART, FLAG_IGNORED},
    {{"-dopt", "--dopt"}, VALUE_APART, FLAG_IGNORED},
    {{"-Ofc", "--Ofast-compile"}, VALUE_APART, FLAG_IGNORED},
    {{"-jtd", "--jump-table-density"}, VALUE_APART, FLAG_IGNORED},
    {{"-compress-mode", "--compress-mode"}, VALUE_APART, FLAG_IGNORED},
    {{"-e", "--entries"}, VALUE_APART, FLAG_IGNORED},
    {{"-device-stack-protector", "--device-stack-protector"}, VALUE_APART, FLAG_IGNORED},
    {{"-Xnvlink", "--nvlink-options"}, VALUE_APART, FLAG_IGNORED},
    {{"-Xfatbin", "-Xcudafe"}, VALUE_APART, FLAG_IGNORED},
    {{"-Xarchive", "--archive-options"}, VALUE_APART, FLAG_IGNORED},
    {{"-frandom-seed", "--frandom-seed"}, VALUE_APART, FLAG_IGNORED},
    {{"-static-global-template-stub", "--static-global-template-stub"}, VALUE_APART, FLAG_IGNORED},
    {{"-device-entity-has-hidden-visibility", "--device-entity-has-hidden-visibility"}, VALUE_APART, FLAG_IGNORED},
    // These are about nvcc's own messages.
    {{"-Wno-deprecated-gpu-targets", "--Wno-deprecated-gpu-targets"}, VALUE_NONE, FLAG_IGNORED},
    {{"--Wno-deprecated-declarations", "--Wreorder"}, VALUE_NONE, FLAG_IGNORED},
    {{"-Wdefault-stream-launch", "--Wdefault-stream-launch"}, VALUE_NONE, FLAG_IGNORED},
    {{"-Wmissing-launch-bounds", "--Wmissing-launch-bounds"}, VALUE_NONE, FLAG_IGNORED},
    {{"-Wext-lambda-captures-this", "--Wext-lambda-captures-this"}, VALUE_NONE, FLAG_IGNORED},
    {{"--resource-usage", "-res-usage"}, VALUE_NONE, FLAG_IGNORED},
    {{"--source-in-ptx", "-src-in-ptx"}, VALUE_NONE, FLAG_IGNORED},
    {{"-err-no", "--display-error-number"}, VALUE_NONE, FLAG_IGNORED},
    {{"-no-err-no", "--no-display-error-number"}, VALUE_NONE, FLAG_IGNORED},
    {{"-diag-suppress", "--diag-suppress"}, VALUE_APART, FLAG_IGNORED},
    {{"-diag-warn", "--diag-warn"}, VALUE_APART, FLAG_IGNORED},
    {{"-diag-error", "--diag-error"}, VALUE_APART, FLAG_IGNORED},
    {{"-brief-diag", "--brief-diagnostics"}, VALUE_APART, FLAG_IGNORED},
    {{"-opt-info", "--optimization-info"}, VALUE_APART, FLAG_IGNORED},
    {{"-ftemplate-backtrace-limit", "--ftemplate-backtrace-limit"}, VALUE_APART, FLAG_IGNORED},
    {{"-ftemplate-depth", "--ftemplate-depth"}, VALUE_APART, FLAG_IGNORED},
    // These are about nvcc's own files and threads.
    {{"--keep", "-keep"}, VALUE_NONE, FLAG_IGNORED},
    {{"--save-temps", "-save-temps"}, VALUE_NONE, FLAG_IGNORED},
    {{"-objtemp", "--objdir-as-tempdir"}, VALUE_NONE, FLAG_IGNORED},
    {{"-noprof", "--dont-use-profile"}, VALUE_NONE, FLAG_IGNORED},
    {{"-use-local-env", "--use-local-env"}, VALUE_NONE, FLAG_IGNORED},
    {{"-jobserver", "--jobserver"}, VALUE_NONE, FLAG_IGNORED},
    {{"-keep-dir", "--keep-dir"}, VALUE_APART, FLAG_IGNORED},
    {{"-t", "--threads"}, VALUE_APART, FLAG_IGNORED},
    {{"-split-compile", "--split-compile"}, VALUE_APART, FLAG_IGNORED},
    {{"-split-compile-extended", "--split-compile-extended"}, VALUE_APART, FLAG_IGNORED},
    {{"-ldir", "--libdevice-directory"}, VALUE_APART, FLAG_IGNORED},
    {{"-target-dir", "--target-directory"}, VALUE_APART, FLAG_IGNORED},

    {{"-cuda", "--cuda"}, VALUE_NONE, FLAG_UNSUPPORTED},
    {{"-optix-ir", "--optix-ir"}, VALUE_NONE, FLAG_UNSUPPORTED},
    {{"-ltoir", "--ltoir"}, VALUE_NONE, FLAG_UNSUPPORTED},
    {{"-r", "--relocatable-link"}, VALUE_NONE, FLAG_UNSUPPORTED},
    {{"-dryrun", "--dryrun"}, VALUE_NONE, FLAG_UNSUPPORTED},
    {{"-clean", "--clean-targets"}, VALUE_NONE, FLAG_UNSUPPORTED},
    {{"-m32", "--m32"}, VALUE_NONE, FLAG_UNSUPPORTED},
    {{"-sanitize", "--sanitize"}, VALUE_APART, FLAG_UNSUPPORTED},
    {{"-time", "--time"}, VALUE_APART, FLAG_UNSUPPORTED},
    {{"-hls", "--host-linker-script"}, VALUE_APART, FLAG_UNSUPPORTED},
};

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
    flag->usual_name = row->names[0];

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
    bool may_be_empty = row->kind == FLAG_PASSES;
    return flag->value && (*flag->value || may_be_empty) ? FLAG_READ : FLAG_LACKS_VALUE;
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
