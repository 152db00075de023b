/* The values of number, character and string tokens. */
#ifndef MINICU_LEXER_LITERAL_H
#define MINICU_LEXER_LITERAL_H

#include "support/text.h"

typedef struct LiteralNumber {
    bool is_floating;
    uint64_t integer;
    double floating; // rounded once, to the precision of its suffix
    bool is_decimal;
    bool has_u, has_f; // its suffixes
    uint8_t l_count;
} LiteralNumber;

/* What is wrong with a literal, if `message` is not NULL. */
typedef struct LiteralProblem {
    const char *message;
    bool is_unsupported; // it is valid C++
} LiteralProblem;

/* Each takes a token's text. Messages come from the arena. */
LiteralProblem literal_number(Arena *arena, const char *text, LiteralNumber *number);
LiteralProblem literal_character(Arena *arena, const char *text, unsigned char *value);

/* Adds the string's bytes to `out`, with escapes decoded. */
LiteralProblem literal_string(const char *text, Text *out);

/* Adds `text` to `out` with a backslash before each quote and backslash: the inside of a string literal. */
void literal_escape(Text *out, const char *text);

#endif
