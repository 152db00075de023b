/* Strings that are built piece by piece, and the distance between two spellings. */
#ifndef MINICU_SUPPORT_TEXT_H
#define MINICU_SUPPORT_TEXT_H

#include "support/arena.h"

#include <string.h>

/* Start with `Text text = {.arena = arena};`. It may hold NUL bytes. */
typedef struct Text {
    Arena *arena;
    char *bytes; // NULL until something is added
    size_t length, capacity;
} Text;

void text_add(Text *text, const char *string);
void text_add_bytes(Text *text, const char *bytes, size_t length);
void text_add_char(Text *text, char byte);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);

/* All that was added, NUL-terminated and never NULL. Adding more may move it. */
const char *text_string(const Text *text);

static inline bool text_starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* `word`, in quotes if a shell would not take it as it is. */
const char *text_quote_for_shell(Arena *arena, const char *word);

/* Finds the name that a misspelt one was meant to be. Start with `Suggestion s = {.written = name};`, offer each
 * candidate, and read `best`, which stays NULL if none was close. */
typedef struct Suggestion {
    const char *written, *best;
    size_t distance;
} Suggestion;

void text_suggest(Suggestion *suggestion, const char *candidate);

#endif
