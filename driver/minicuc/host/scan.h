/* Cuts the output of the host's `c++ -E -dD` into tokens: just enough of C++ to find CUDA's additions to it. */
#ifndef MINICU_DRIVER_MINICUC_HOST_SCAN_H
#define MINICU_DRIVER_MINICUC_HOST_SCAN_H

#include "support/map.h"
#include "support/text.h"
#include "support/vec.h"

typedef enum Origin {
    ORIGIN_USER,     // the program's own files, and its command line
    ORIGIN_COMPILER, // what the host compiler predefines
    ORIGIN_SYSTEM,
    ORIGIN_MINICU, // cuda_runtime.h and its kin
} Origin;

typedef struct HostFile {
    const char *path;
    const char *quoted; // the path as a string literal
    Origin origin;
    bool is_read; // it was opened, and not just named by `#line`
} HostFile;

typedef enum HostTokenKind { HOST_NAME, HOST_LITERAL, HOST_PUNCTUATOR, HOST_END } HostTokenKind;

/* Each punctuator is one character, but for `::`, `->` and `...`. So `<<<` and `<< <` look alike. */
typedef struct HostToken {
    HostTokenKind kind;
    uint32_t line, column; // the column is the preprocessor's, which is near the source's
    const HostFile *file;
    const char *text; // not NUL-terminated
    size_t length;
    size_t partner; // the other bracket of a ( ), [ ] or { } pair; the last token if there is none; else itself
    // The rest is the rewriter's.
    bool is_for_device; // in a declaration with a CUDA qualifier
    bool names_kernel;  // in a declaration of one
    const char *before, *after;
    bool is_removed;
} HostToken;

typedef struct HostMacro {
    const char *name;
    const char *definition; // all that follows `#define `, in its latest definition by the same origin
    const HostFile *file;   // where it was first defined
    bool is_undefined;      // by a later #undef of that origin
} HostMacro;

/* minicu's headers name each library or part of the API that it lacks: `#pragma minicu unsupported PREFIX NAME`. */
typedef struct MissingFeature {
    const char *prefix; // of its identifiers
    const char *name;
} MissingFeature;

typedef struct HostUnit {
    Arena *arena;
    char *text;
    size_t size;
    VEC(HostToken) tokens; // of the user's files alone, between two HOST_END tokens
    VEC(HostFile *) files;
    Map macros;        // name -> HostMacro
    Map api_functions; // the names that minicu's headers declare to return cudaError_t
    VEC(MissingFeature) missing_features;
} HostUnit;

/* Scans `text`, which has a NUL after its `size` bytes, and blanks in place what the host compiler must not see again:
 * macro definitions, CUDA's pragmas, and CUDA's qualifiers in system headers. Any text at all is accepted.
 * `own_folder` is where minicu's headers lie. */
HostUnit *scan_unit(Arena *arena, char *text, size_t size, const char *own_folder);

/* The bytes of the identifier or number that starts at `text`. */
size_t scan_word_length(const char *text);

#endif
