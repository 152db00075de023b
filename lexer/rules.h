/* What scanner.c needs of the Flex rules in scanner.l. */
#ifndef MINICU_LEXER_RULES_H
#define MINICU_LEXER_RULES_H

#include "lexer/token.h"

typedef struct Rules {
    Arena *arena;
    void *flex; // Flex's own state

    // The last token that was matched.
    const char *begin, *end;
    bool starts_line, follows_space;

    const char *open_comment; // the start of the comment that the rules are within, or NULL
} Rules;

/* `text` has two NULs after its `size` bytes, and Flex writes to it as it goes. */
void rules_open(Rules *rules, Arena *arena, char *text, size_t size);

/* Matches the next token, and leaves its text between `begin` and `end`. */
TokenKind rules_match(Rules *rules);

#endif
