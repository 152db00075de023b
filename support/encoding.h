/* Text as people save it: with any line ends, with a byte order mark, as UTF-16, or with comments in an older
 * encoding. */
#ifndef MINICU_SUPPORT_ENCODING_H
#define MINICU_SUPPORT_ENCODING_H

#include "support/arena.h"

/* How the bytes above ASCII make up characters. */
typedef enum Encoding { ENCODING_UTF8, ENCODING_GBK, ENCODING_LATIN1 } Encoding;

/* A NUL-terminated copy of the `*size` bytes with no byte order mark, "\n" for each line end, and UTF-16 turned into
 * UTF-8. GBK and Latin-1 keep their bytes, which is what a string literal holds under nvcc. Updates `*size`. */
char *encoding_normalize(Arena *arena, const char *bytes, size_t *size);

/* The most likely encoding of normalized text. */
Encoding encoding_guess(const char *text, size_t size);

/* The bytes in the character at `text`, which is NUL-terminated. At least 1. */
size_t encoding_char_size(Encoding encoding, const char *text);

/* How many characters start within the first `size` bytes. */
size_t encoding_count_chars(Encoding encoding, const char *text, size_t size);

/* Reads one character of NUL-terminated UTF-8 and returns its size, or 0 if it is malformed. */
size_t encoding_read_utf8(const char *text, uint32_t *code_point);

/* Writes one character, of up to 4 bytes, and returns its size. */
size_t encoding_write_utf8(char *out, uint32_t code_point);

#endif
