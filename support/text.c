/* String building and spelling suggestions. */
#include "support/text.h"

#include <stdio.h>
#include <string.h>

enum { LONGEST_SUGGESTION = 63 };

static void reserve(Text *text, size_t more) {
    if (text->length + more < text->capacity)
        return;
    text->capacity = 2 * (text->length + more) + 32;
    char *grown = arena_alloc(text->arena, text->capacity);
    text->bytes = text->length ? memcpy(grown, text->bytes, text->length) : grown;
}

void text_add(Text *text, const char *string) {
    text_add_bytes(text, string, strlen(string));
}

void text_add_bytes(Text *text, const char *bytes, size_t length) {
    reserve(text, length);
    if (length)
        memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void text_add_char(Text *text, char byte) {
    text_add_bytes(text, &byte, 1);
}

void text_printf(Text *text, const char *format, ...) {
    va_list args;
    va_start(args, format);
    int length = vsnprintf(NULL, 0, format, args);
    va_end(args);
    if (length <= 0)
        return;
    reserve(text, (size_t)length);
    va_start(args, format);
    vsnprintf(text->bytes + text->length, (size_t)length + 1, format, args);
    va_end(args);
    text->length += (size_t)length;
}

const char *text_string(const Text *text) {
    return text->bytes ? text->bytes : "";
}

const char *text_quote_for_shell(Arena *arena, const char *word) {
    static const char harmless[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,/:@%";
    if (*word && word[strspn(word, harmless)] == '\0')
        return word;
    Text quoted = {.arena = arena};
    text_add_char(&quoted, '\'');
    for (const char *at = word; *at; at++) {
        if (*at == '\'')
            text_add(&quoted, "'\\''"); // closes the quotes, gives an escaped one, and opens them again
        else
            text_add_char(&quoted, *at);
    }
    text_add_char(&quoted, '\'');
    return text_string(&quoted);
}

static int folded(char letter) {
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* The edits that turn `a` into `b`, in halves: a change of case costs 1, and any other edit, or a swap, 2. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t cost[LONGEST_SUGGESTION + 1][LONGEST_SUGGESTION + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = 2 * (i + j);
                continue;
            }
            size_t change = a[i - 1] == b[j - 1] ? 0 : folded(a[i - 1]) == folded(b[j - 1]) ? 1 : 2;
            cost[i][j] = smaller(cost[i - 1][j - 1] + change, smaller(cost[i - 1][j], cost[i][j - 1]) + 2);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 2);
        }
    }
    return cost[a_length][b_length];
}

void text_suggest(Suggestion *suggestion, const char *candidate) {
    size_t length = strlen(suggestion->written), other = strlen(candidate);
    size_t allowed = length < 3 ? 1 : 2 * ((length + 2) / 4); // about one edit in four letters
    if (length > LONGEST_SUGGESTION || other > LONGEST_SUGGESTION || 2 * length > 2 * other + allowed ||
        2 * other > 2 * length + allowed)
        return;
    size_t distance = edit_distance(suggestion->written, length, candidate, other);
    if (distance > 0 && distance <= allowed && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
