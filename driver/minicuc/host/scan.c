/* Reads the host preprocessor's output: its tokens, line markers, macro definitions and pragmas. */
#include "driver/minicuc/host/scan.h"

#include <stdlib.h>
#include <string.h>

typedef struct Scanner {
    HostUnit *unit;
    const char *own_folder;
    char *at;
    const char *line_start;
    uint32_t line;
    HostFile *file;
    Map files; // quoted path -> HostFile
    VEC(size_t) open_brackets;
    bool follows_error_type; // the last token of minicu's headers was `cudaError_t`
} Scanner;

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_word_char(char c) {
    return is_digit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$' || (c & 0x80);
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

size_t scan_word_length(const char *text) {
    size_t length = 0;
    while (is_word_char(text[length]))
        length++;
    return length;
}

/* ---- Token lengths ---- */

static size_t quoted_length(const char *text) {
    size_t length = 1;
    while (text[length] && text[length] != '\n' && text[length] != text[0])
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] == text[0]);
}

/* `text` is at the quote of R"tag( ... )tag". */
static size_t raw_string_length(const char *text) {
    enum { MAX_TAG = 16 };
    size_t tag = 0;
    while (tag <= MAX_TAG && text[1 + tag] && text[1 + tag] != '(')
        tag++;
    if (text[1 + tag] != '(')
        return quoted_length(text);
    for (const char *close = strchr(text, ')'); close; close = strchr(close + 1, ')'))
        if (strncmp(close + 1, text + 1, tag) == 0 && close[1 + tag] == '"')
            return (size_t)(close - text) + tag + 2;
    return strlen(text);
}

static size_t number_length(const char *text) {
    size_t length = 1;
    for (;; length++) {
        char c = text[length];
        bool is_sign = (c == '+' || c == '-') && strchr("eEpP", text[length - 1]);
        if (!is_word_char(c) && c != '.' && !is_sign && !(c == '\'' && is_word_char(text[length + 1])))
            return length;
    }
}

static HostToken read_token(const char *text) {
    HostToken token = {.kind = HOST_LITERAL, .text = text, .length = scan_word_length(text)};
    if (is_digit(text[0]) || (text[0] == '.' && is_digit(text[1]))) {
        token.length = number_length(text);
    } else if (token.length <= 3 && (text[token.length] == '"' || text[token.length] == '\'')) {
        const char *quote = text + token.length; // after a prefix such as L or u8R, if there is one
        bool is_raw = token.length > 0 && quote[-1] == 'R' && *quote == '"';
        token.length += is_raw ? raw_string_length(quote) : quoted_length(quote);
        token.length += scan_word_length(text + token.length);
    } else if (token.length > 0) {
        token.kind = HOST_NAME;
    } else {
        token.kind = HOST_PUNCTUATOR;
        token.length = starts_with(text, "...") ? 3 : starts_with(text, "::") || starts_with(text, "->") ? 2 : 1;
    }
    return token;
}

/* ---- Directives ---- */

static const char *unquote(Arena *arena, const char *quoted) {
    Text path = {.arena = arena};
    for (const char *c = quoted + 1; *c && *c != '"'; c++) {
        if (*c == '\\' && is_digit(c[1]) && is_digit(c[2]) && is_digit(c[3])) {
            text_add_char(&path, (char)((c[1] - '0') << 6 | (c[2] - '0') << 3 | (c[3] - '0')));
            c += 3;
        } else if (*c == '\\' && c[1]) {
            c++;
            text_add_char(&path, (char)(*c == 'n' ? '\n' : *c == 't' ? '\t' : *c));
        } else {
            text_add_char(&path, *c);
        }
    }
    return text_string(&path);
}

static HostFile *add_file(Scanner *s, const char *quoted, size_t length, bool is_system) {
    Arena *arena = s->unit->arena;
    HostFile *file = arena_alloc(arena, sizeof *file);
    file->quoted = arena_strndup(arena, quoted, length);
    file->path = unquote(arena, file->quoted);
    if (strcmp(file->path, "<built-in>") == 0)
        file->origin = ORIGIN_COMPILER;
    else if (starts_with(file->path, s->own_folder))
        file->origin = ORIGIN_MINICU;
    else
        file->origin = is_system ? ORIGIN_SYSTEM : ORIGIN_USER;
    file->is_read = s->unit->files.count == 0;
    map_put(arena, &s->files, file->quoted, file);
    VEC_PUSH(arena, &s->unit->files, file);
    return file;
}

/* `# 12 "a.h" 1 3`: flag 1 opens the file, and flag 3 marks a system header. A later marker for a user's file has
 * flag 3 too, around what a system macro expands to, so only the first one counts. */
static void read_line_marker(Scanner *s, const char *text, const char *end) {
    char *quoted;
    s->line = (uint32_t)strtoul(text, &quoted, 10) - 1;
    if (!starts_with(quoted, " \""))
        return;
    size_t length = quoted_length(++quoted);
    const char *flags = quoted + length;
    size_t flags_length = flags < end ? (size_t)(end - flags) : 0;
    s->file = map_get_bytes(&s->files, quoted, length);
    if (!s->file)
        s->file = add_file(s, quoted, length, memchr(flags, '3', flags_length) != NULL);
    s->file->is_read |= memchr(flags, '1', flags_length) != NULL;
}

static void read_macro(Scanner *s, const char *text, const char *end, bool is_undefined) {
    Arena *arena = s->unit->arena;
    size_t length = scan_word_length(text);
    HostMacro *macro = map_get_bytes(&s->unit->macros, text, length);
    if (!macro && !is_undefined) {
        macro = arena_alloc(arena, sizeof *macro);
        *macro = (HostMacro){.name = arena_strndup(arena, text, length), .file = s->file};
        map_put(arena, &s->unit->macros, macro->name, macro);
    }
    if (!macro || (macro->file->origin == ORIGIN_USER) != (s->file->origin == ORIGIN_USER))
        return;
    macro->is_undefined = is_undefined;
    if (!is_undefined)
        macro->definition = arena_strndup(arena, text, (size_t)(end - text));
}

static void read_missing_feature(Scanner *s, const char *text, const char *end) {
    Arena *arena = s->unit->arena;
    size_t length = scan_word_length(text);
    if (length == 0 || text[length] != ' ')
        return;
    const char *name = text + length + 1;
    MissingFeature feature = {arena_strndup(arena, text, length), arena_strndup(arena, name, (size_t)(end - name))};
    VEC_PUSH(arena, &s->unit->missing_features, feature);
}

static void read_directive(Scanner *s) {
    static const char missing[] = "#pragma minicu unsupported ";
    char *text = s->at, *end = text + strcspn(text, "\n");
    s->at = end;
    if (text[1] == ' ' && is_digit(text[2])) {
        read_line_marker(s, text + 2, end);
        return;
    }
    if (starts_with(text, "#define "))
        read_macro(s, text + strlen("#define "), end, false);
    else if (starts_with(text, "#undef "))
        read_macro(s, text + strlen("#undef "), end, true);
    else if (starts_with(text, missing))
        read_missing_feature(s, text + strlen(missing), end);
    else if (!starts_with(text, "#pragma unroll") && !starts_with(text, "#pragma nv_"))
        return;
    memset(text, ' ', (size_t)(end - text));
}

/* ---- Tokens ---- */

/* A closing bracket of the wrong kind is left with no partner, for the compilers to report. */
static void match_bracket(Scanner *s, size_t index) {
    HostToken *tokens = s->unit->tokens.items;
    char bracket = tokens[index].text[0];
    if (bracket == '(' || bracket == '[' || bracket == '{') {
        VEC_PUSH(s->unit->arena, &s->open_brackets, index);
    } else if ((bracket == ')' || bracket == ']' || bracket == '}') && s->open_brackets.count > 0) {
        size_t open = s->open_brackets.items[s->open_brackets.count - 1];
        if (tokens[open].text[0] != (bracket == ')' ? '(' : bracket == ']' ? '[' : '{'))
            return;
        s->open_brackets.count--;
        tokens[open].partner = index;
        tokens[index].partner = open;
    }
}

static void add_token(Scanner *s, HostToken token) {
    token.file = s->file;
    token.line = s->line;
    token.column = (uint32_t)(token.text - s->line_start) + 1;
    token.partner = s->unit->tokens.count;
    VEC_PUSH(s->unit->arena, &s->unit->tokens, token);
    if (token.kind == HOST_PUNCTUATOR)
        match_bracket(s, token.partner);
}

static bool spells(HostToken token, const char *spelling) {
    return token.length == strlen(spelling) && memcmp(token.text, spelling, token.length) == 0;
}

static void pass_system_token(Scanner *s, HostToken token) {
    if (s->file->origin == ORIGIN_MINICU) {
        if (s->follows_error_type && starts_with(token.text, "cuda") && token.text[token.length] == '(')
            map_put_bytes(s->unit->arena, &s->unit->api_functions, token.text, token.length, s->unit);
        s->follows_error_type = spells(token, "cudaError_t");
    } else if (spells(token, "__host__") || spells(token, "__device__")) {
        memset(s->at, ' ', token.length);
    }
}

static void advance(Scanner *s) {
    if (*s->at++ == '\n') {
        s->line++;
        s->line_start = s->at;
    }
}

HostUnit *scan_unit(Arena *arena, char *text, size_t size, const char *own_folder) {
    HostUnit *unit = arena_alloc(arena, sizeof *unit);
    *unit = (HostUnit){.arena = arena, .text = text, .size = size};
    HostFile *nowhere = arena_alloc(arena, sizeof *nowhere);
    *nowhere = (HostFile){.path = "", .quoted = "\"\""};
    Scanner s = {.unit = unit, .own_folder = own_folder, .at = text, .line_start = text, .line = 1, .file = nowhere};

    add_token(&s, (HostToken){.kind = HOST_END, .text = text});
    while (s.at < text + size) {
        if ((unsigned char)*s.at <= ' ') {
            advance(&s);
        } else if (*s.at == '#' && (s.at == text || s.at[-1] == '\n')) {
            read_directive(&s);
        } else {
            HostToken token = read_token(s.at);
            if (s.file->origin == ORIGIN_USER)
                add_token(&s, token);
            else
                pass_system_token(&s, token);
            for (size_t i = 0; i < token.length; i++) // a raw string may hold lines
                advance(&s);
        }
    }
    add_token(&s, (HostToken){.kind = HOST_END, .text = text + size});
    for (size_t i = 0; i < s.open_brackets.count; i++)
        unit->tokens.items[s.open_brackets.items[i]].partner = unit->tokens.count - 1;
    return unit;
}
