/* The spellings of minicuc's flags, and the reading of one flag from the command line. */
#ifndef MINICU_DRIVER_MINICUC_FLAGS_H
#define MINICU_DRIVER_MINICUC_FLAGS_H

#include "support/base.h"

/* What a flag means, however it was spelled. */
typedef enum FlagKind {
    FLAG_HELP,
    FLAG_VERSION,
    FLAG_OUTPUT,
    FLAG_EMIT,
    FLAG_PREPROCESS,
    FLAG_SYNTAX_ONLY,
    FLAG_PTX,
    FLAG_COMPILE,
    FLAG_RUN,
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
    FLAG_FAST_MATH,
    FLAG_FUSE,
    FLAG_FLUSH,
    FLAG_PRECISE_DIVISION,
    FLAG_PRECISE_SQRT,
    FLAG_NO_WARNINGS,
    FLAG_WARNINGS_ARE_ERRORS,
    FLAG_WARNING,
    FLAG_TIME_REPORT,
    FLAG_DIAGNOSTICS_JSON,
    FLAG_VERBOSE,
    FLAG_HOST_COMPILER,
    FLAG_HOST_DEBUG,
    FLAG_HOST_WORDS, // its value is for the host's compiler
    FLAG_HOST,       // it is itself for the host's compiler
    FLAG_LIBRARY,
    FLAG_LIBRARY_FOLDER,
    FLAG_LINKER_WORDS,
    FLAG_SHARED,
    FLAG_DEPENDENCIES,
    FLAG_IGNORED,     // nvcc's, and changes nothing that minicuc makes
    FLAG_UNSUPPORTED, // nvcc's, and asks for what minicuc cannot make
} FlagKind;

typedef struct Flag {
    FlagKind kind;
    const char *name;  // the spelling that was used, without the value
    const char *value; // NULL if it takes none
} Flag;

typedef enum FlagStatus { FLAG_READ, FLAG_UNKNOWN, FLAG_LACKS_VALUE, FLAG_HAS_STRAY_VALUE } FlagStatus;

/* Reads the flag at argv[*index], and moves `index` on to its value if that is the next word. */
FlagStatus flags_read(int argc, char **argv, int *index, Flag *flag);

/* The flag that the unknown `word` was probably meant to be, or NULL. */
const char *flags_suggest(const char *word);

/* What --help prints. */
extern const char flags_help[];

#endif
