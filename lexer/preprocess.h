/* The preprocessor: from a source file to the array of tokens that the parser reads (C11 6.10). */
#ifndef MINICU_LEXER_PREPROCESS_H
#define MINICU_LEXER_PREPROCESS_H

#include "lexer/token.h"
#include "support/text.h"

enum {
    MAX_TOKENS = 4000000,           // in a translation unit, and made by all of its macros together
    MAX_EXPANSION_TOKENS = 1000000, // made by one use of a macro, with the macros that it uses
    MAX_MACRO_DEPTH = 256,          // of macros within macros, and of brackets within an #if
    MAX_INCLUDE_DEPTH = 200,
    MAX_INCLUDES = 20000,
    MAX_UNIT_SIZE = 2 * MAX_SOURCE_SIZE, // bytes read from all files together
};

/* A -D or -U flag. */
typedef struct MacroOption {
    const char *text; // NAME, NAME=VALUE or NAME(PARAMETERS)=VALUE
    bool undefines;
} MacroOption;

typedef struct PreprocessOptions {
    VEC(MacroOption) macros; // in the order of the command line
    VEC(const char *) include_folders;
    VEC(const char *) forced_includes; // -include
    VEC(const char *) system_folders;  // the host compiler's, whose headers are looked for and never read
    const char *library_folder;        // of the headers in LIBRARY_FOLDER, or NULL to do without
    unsigned arch;      // 75 for sm_75. With 0, __CUDA_ARCH__ is not defined, as in the host half of a program
    unsigned standard;  // 17 for -std=c++17, which 0 also means
    bool has_host_code; // a .cu file: system headers that minicu does not know are skipped, not refused
    bool keeps_pragmas; // for -E: each pragma but `unroll` stays, as a TOKEN_PRAGMA
    /* Directives, or NULL, that are read before -D and -U. They stand for what skipped system headers would have
     * defined. */
    const char *system_macros;
    /* Source text that is read as if it followed the file's last line, or NULL. */
    const char *appended_text;
} PreprocessOptions;

typedef struct Preprocessed {
    TokenVec tokens;  // the last is a TOKEN_END
    bool is_complete; // false after a missing header or a limit, when parsing would only mislead
} Preprocessed;

/* Preprocesses `file`, from source_open. Mistakes are reported as diagnostics. The files that were read are in
 * `c->sources`. */
Preprocessed *preprocess_file(Compilation *c, uint32_t file, const PreprocessOptions *options);

/* -E: the tokens as source text, with line markers. */
void preprocess_print_text(Compilation *c, const Preprocessed *unit, Text *out);

/* Whether printed text needs a space between two tokens: one was written, or a macro brought them together and they
 * would be read back as one, like `-` and `-`. */
bool preprocess_needs_space(const Token *left, const Token *right);

/* --emit=tokens and tokens-json: one token a line, with its place and class. */
void preprocess_print_tokens(Compilation *c, const Preprocessed *unit, Text *out);
void preprocess_print_tokens_json(Compilation *c, const Preprocessed *unit, Text *out);

/* "keyword", "punctuator", "number". */
const char *preprocess_token_class(TokenKind kind);

/* For a caller that stops at tokens: reports the stray ones and the malformed literals, as the parser would. */
void preprocess_check_tokens(Compilation *c, const Preprocessed *unit, bool has_host_code);

#endif
