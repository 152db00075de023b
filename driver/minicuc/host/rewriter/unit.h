/* Reads the output of the host's `c++ -E -dD` with the compiler's own scanner. The user's code becomes tokens. System
 * headers, which are nearly all of the text, are passed over; of them only the files and macros are kept. */
#ifndef MINICU_DRIVER_MINICUC_HOST_REWRITER_UNIT_H
#define MINICU_DRIVER_MINICUC_HOST_REWRITER_UNIT_H

#include "lexer/token.h"
#include "support/map.h"
#include "support/text.h"

typedef enum Origin {
    ORIGIN_USER,     // the program's own files, and its command line
    ORIGIN_COMPILER, // what the host compiler predefines
    ORIGIN_SYSTEM,
    ORIGIN_MINICU,  // cuda_runtime.h and its kin
    ORIGIN_LIBRARY, // Thrust and its kin, which hold device code and are rewritten as the user's files are
} Origin;

typedef struct HostFile {
    const char *path;
    const char *quoted; // the path as a string literal
    Origin origin;
    bool is_read; // it was opened, and not just named by `#line`
} HostFile;

/* Where a token was written, going by the line markers. */
typedef struct HostPlace {
    const HostFile *file;
    uint32_t line, column; // the column is the preprocessor's, which is near the source's
} HostPlace;

/* What the rewriter keeps beside each token. */
typedef struct TokenNotes {
    HostPlace place;
    const char *before, *after; // text to insert, or NULL
    bool is_removed;
    bool is_for_device; // in a declaration with a CUDA qualifier
    bool names_kernel;  // in a declaration of one
} TokenNotes;

typedef struct HostMacro {
    const char *name;
    const char *definition; // all that follows `#define `, in its latest definition by the same origin
    const HostFile *file;   // where it was first defined
    bool is_undefined;      // by a later #undef of that origin
} HostMacro;

typedef struct HostUnit {
    Arena *arena;
    char *text;
    size_t size;
    /* The user's tokens, whose spans are offsets into `text`. A TOKEN_END lies just before them, and another at `end`.
     */
    TokenRange tokens;
    TokenNotes *notes; // one for each of `tokens`, and for the TOKEN_END after them
    VEC(HostFile *) files;
    Map macros;        // name -> HostMacro
    Map api_functions; // the names that minicu's headers declare to return cudaError_t or CUresult
} HostUnit;

/* Reads `text`, which has a NUL after its `size` bytes, and blanks in place what the host compiler must not see again:
 * macro definitions, CUDA's pragmas, and CUDA's qualifiers in system headers. Any text at all is accepted.
 * `own_folder` is where minicu's headers lie. */
HostUnit *unit_read(Arena *arena, char *text, size_t size, const char *own_folder);

static inline TokenNotes *unit_notes(const HostUnit *unit, const Token *token) {
    assert(token >= unit->tokens.begin && token <= unit->tokens.end);
    return &unit->notes[token - unit->tokens.begin];
}

#endif
