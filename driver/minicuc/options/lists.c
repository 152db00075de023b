/* Parting one word of the command line into several. */
#include "driver/minicuc/options/reader.h"

#include <ctype.h>
#include <unistd.h>

static bool is_escaped_comma(const char *at) {
    return at[0] == '\\' && at[1] == ',';
}

static void end_word(Words *words, Text *word) {
    if (word->length > 0)
        VEC_PUSH(word->arena, words, text_string(word));
    *word = (Text){.arena = word->arena};
}

Words list_of_flags(Arena *arena, const char *list) {
    Words words = {0};
    Text word = {.arena = arena};
    for (const char *at = list; *at; at++) {
        bool is_for_linker = text_starts_with(text_string(&word), "-Wl");
        if (is_escaped_comma(at))
            text_add_char(&word, *++at);
        else if (*at == ' ' || (*at == ',' && !is_for_linker))
            end_word(&words, &word);
        else if (*at != '"')
            text_add_char(&word, *at);
    }
    end_word(&words, &word);
    return words;
}

Words list_of_macros(Arena *arena, const char *list) {
    Words words = {0};
    Text word = {.arena = arena};
    int depth = 0;
    bool is_quoted = false;
    for (const char *at = list; *at; at++) {
        if (*at == '"')
            is_quoted = !is_quoted;
        else if (!is_quoted && strchr("([{", *at))
            depth++;
        else if (!is_quoted && strchr(")]}", *at))
            depth--;

        bool precedes_name = isalpha((unsigned char)at[1]) || at[1] == '_';
        if (is_escaped_comma(at))
            text_add_char(&word, *++at);
        else if (*at == ',' && precedes_name && depth == 0 && !is_quoted)
            end_word(&words, &word);
        else
            text_add_char(&word, *at);
    }
    end_word(&words, &word);
    return words;
}

Words list_of_paths(Arena *arena, const char *list) {
    Words words = {0};
    Text word = {.arena = arena};
    bool is_one_path = access(list, F_OK) == 0;
    for (const char *at = list; *at; at++) {
        if (is_escaped_comma(at))
            text_add_char(&word, *++at);
        else if (*at == ',' && !is_one_path)
            end_word(&words, &word);
        else if (*at != '"' || is_one_path) // nvcc hands its words to a shell, so build systems quote them twice
            text_add_char(&word, *at);
    }
    end_word(&words, &word);
    return words;
}

Words list_of_arguments(Arena *arena, const char *text) {
    Words words = {0};
    Text word = {.arena = arena};
    char quote = '\0';
    for (const char *at = text; *at; at++) {
        if (*at == '\\' && at[1] && !is_escaped_comma(at) && quote != '\'')
            text_add_char(&word, *++at);
        else if (*at == quote)
            quote = '\0';
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        else if (!quote && isspace((unsigned char)*at))
            end_word(&words, &word);
        else
            text_add_char(&word, *at);
    }
    end_word(&words, &word);
    return words;
}
