/* The spellings of minicuc's flags, and the reading of one flag from the command line. */
#ifndef MINICU_DRIVER_FLAGS_FLAGS_H
#define MINICU_DRIVER_FLAGS_FLAGS_H

#include "support/base.h"

/* What a flag means, however it was spelled. */
typedef enum FlagKind {
    // These say what to make and where to put it.
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_TOOLKIT,
    FLAG_ENVIRONMENT,
    FLAG_CLANGD,
    FLAG_LIST_ARCHITECTURES,
    FLAG_LIST_PASSES,
    FLAG_OUTPUT,
    FLAG_OUTPUT_FOLDER,
    FLAG_EMIT,
    FLAG_PREPROCESS,
    FLAG_SYNTAX_ONLY,
    FLAG_PTX,
    FLAG_FATBIN,
    FLAG_LIST_DEPENDENCIES,
    FLAG_COMPILE,
    FLAG_COMPILE_RELOCATABLE,
    FLAG_DEVICE_LINK,
    FLAG_ARCHIVE,
    FLAG_RUN,
    FLAG_RUN_ARGUMENTS,
    FLAG_SHARED,
    FLAG_DIAGNOSTICS_JSON,
    FLAG_UNSUPPORTED, // nvcc's, and asks for what minicuc cannot make

    // These say how.
    FLAG_OPTIONS_FILE,
    FLAG_LANGUAGE,
    FLAG_DEFINE,
    FLAG_UNDEFINE,
    FLAG_INCLUDE_FOLDER,
    FLAG_FORCED_INCLUDE,
    FLAG_STANDARD,
    FLAG_ARCHITECTURE,
    FLAG_GENERATE_CODE,
    FLAG_OPTIMIZE,
    FLAG_CHECKS,
    FLAG_PASSES,
    FLAG_PRINT_AFTER,
    FLAG_REMARKS,
    FLAG_LEVEL,
    FLAG_FAST_MATH,
    FLAG_FUSE,
    FLAG_FLUSH,
    FLAG_PRECISE_DIVISION,
    FLAG_PRECISE_SQRT,
    FLAG_RELOCATABLE,
    FLAG_MAX_REGISTERS,
    FLAG_ASSEMBLER_WORDS, // its value is for ptxas
    FLAG_DEFAULT_STREAM,
    FLAG_EXTENDED_LAMBDA,
    FLAG_RELAXED_CONSTEXPR,
    FLAG_MACHINE,
    FLAG_DEVICE_BY_DEFAULT,
    FLAG_NAME_EXPRESSION,
    FLAG_NO_WARNINGS,
    FLAG_WARNINGS_ARE_ERRORS,
    FLAG_WARNING,
    FLAG_TIME_REPORT,
    FLAG_VERBOSE,
    FLAG_HOST_COMPILER,
    FLAG_ARCHIVER,
    FLAG_FORWARD_UNKNOWN,
    FLAG_HOST_DEBUG,
    FLAG_HOST_WORDS, // its value is for the host's compiler
    FLAG_HOST,       // it is itself for the host's compiler
    FLAG_LIBRARY,
    FLAG_LIBRARY_FOLDER,
    FLAG_LINKER_WORDS,
    FLAG_DEPENDENCIES,
    FLAG_DEPENDENCY_FILE,
    FLAG_IGNORED, // nvcc's, and changes nothing that minicuc makes
} FlagKind;

/* minicurun chooses the output itself, and hands every other flag on to minicuc. */
static inline bool flags_chooses_output(FlagKind kind) {
    return kind <= FLAG_UNSUPPORTED;
}

typedef struct Flag {
    FlagKind kind;
    const char *name;       // the spelling that was used, without the value
    const char *value;      // NULL if it takes none
    const char *usual_name; // the first of its spellings, which is GCC's where GCC has the flag
} Flag;

typedef enum FlagStatus { FLAG_READ, FLAG_UNKNOWN, FLAG_LACKS_VALUE, FLAG_HAS_STRAY_VALUE } FlagStatus;

/* Reads the flag at argv[*index], and moves `index` on to its value if that is the next word. */
FlagStatus flags_read(int argc, char **argv, int *index, Flag *flag);

/* The flag that the unknown `word` was probably meant to be, or NULL. */
const char *flags_suggest(const char *word);

/* What --help prints. */
extern const char flags_help[];

#endif
