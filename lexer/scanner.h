/* The scanner: from a file's text to preprocessing tokens (C11 5.1.1.2, phases 2 and 3). It knows no directives, and
 * whatever it cannot make sense of becomes a TOKEN_STRAY, for later stages to report or to skip. */
#ifndef MINICU_LEXER_SCANNER_H
#define MINICU_LEXER_SCANNER_H

#include "lexer/token.h"
#include "support/map.h"

typedef struct Scanner Scanner;

/* A scanner at the start of `file`. It lives in the compilation's arena, and needs no closing. */
Scanner *scanner_open(Compilation *c, uint32_t file);

/* A scanner over what another preprocessor has written, which has no line splices left. `text` is copied, and words
 * are interned in `names`. Spans are offsets into the text, and have no file. */
Scanner *scanner_open_preprocessed(Arena *arena, Map *names, const char *text, size_t size);

/* Moves such a scanner on to the start of a later line, which lies at `offset`. */
void scanner_seek(Scanner *scanner, size_t offset);

/* The next token, and TOKEN_END for ever after the last. Reports a comment that never ends. */
Token scanner_next(Scanner *scanner);

/* All the tokens of `file`, and then one TOKEN_END. */
TokenVec scanner_scan_file(Compilation *c, uint32_t file);

/* The tokens of a short text that lies in no file, such as a pasted token, with no TOKEN_END. Each gets `span`. The
 * array comes from `arena`. */
TokenVec scanner_scan_text(Compilation *c, Arena *arena, const char *text, Span span);

#endif
