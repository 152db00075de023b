/* The host preprocessor's output is lines of two kinds: directives, which say what file the code comes from and what
 * macros it defines, and runs of code between them. */
#include "driver/minicuc/host/rewriter/unit.h"

#include "lexer/scanner.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct Reader {
    HostUnit *unit;
    const char *own_folder;
    Scanner *scanner;
    Map names;
    Map files; // quoted path -> HostFile

    char *at;
    const char *line_start;
    uint32_t line;
    HostFile *file;

    TokenVec tokens;
    VEC(TokenNotes) notes;
    const char *previous_words[2]; // in minicu's headers, the last two tokens: the later is second
} Reader;

/* Moves on to `to`, and counts the lines on the way. */
static void advance(Reader *r, char *to) {
    for (;;) {
        char *newline = memchr(r->at, '\n', (size_t)(to - r->at));
        if (!newline)
            break;
        r->line++;
        r->at = newline + 1;
        r->line_start = r->at;
    }
    r->at = to;
}

/* ---- Line markers ---- */

static bool is_octal_escape(const char *text) {
    return text[0] == '\\' && strspn(text + 1, "01234567") >= 3;
}

static char unescape(char letter) {
    if (letter == 'n')
        return '\n';
    if (letter == 't')
        return '\t';
    return letter;
}

static const char *unquote(Arena *arena, const char *quoted) {
    Text path = {.arena = arena};
    for (const char *c = quoted + 1; *c && *c != '"'; c++) {
        if (is_octal_escape(c)) {
            text_add_char(&path, (char)((c[1] - '0') << 6 | (c[2] - '0') << 3 | (c[3] - '0')));
            c += 3;
        } else if (*c == '\\' && c[1]) {
            c++;
            text_add_char(&path, unescape(*c));
        } else {
            text_add_char(&path, *c);
        }
    }
    return text_string(&path);
}

static HostFile *add_file(Reader *r, const char *quoted, size_t length, bool is_system) {
    Arena *arena = r->unit->arena;
    HostFile *file = arena_alloc(arena, sizeof *file);
    file->quoted = arena_strndup(arena, quoted, length);
    file->path = unquote(arena, file->quoted);
    if (strcmp(file->path, "<built-in>") == 0)
        file->origin = ORIGIN_COMPILER;
    else if (strstr(file->path, "/" LIBRARY_FOLDER))
        file->origin = ORIGIN_LIBRARY;
    else if (text_starts_with(file->path, r->own_folder))
        file->origin = ORIGIN_MINICU;
    else if (is_system)
        file->origin = ORIGIN_SYSTEM;
    else
        file->origin = ORIGIN_USER;
    file->is_read = r->unit->files.count == 0;
    map_put(arena, &r->files, file->quoted, file);
    VEC_PUSH(arena, &r->unit->files, file);
    return file;
}

/* `# 12 "a.h" 1 3`: flag 1 opens the file, and flag 3 marks a system header. A later marker for a user's file has
 * flag 3 too, around what a system macro expands to, so only the first one counts. */
static void read_line_marker(Reader *r, const char *text, const char *end) {
    char *after_number;
    r->line = (uint32_t)strtoul(text, &after_number, 10);
    if (!text_starts_with(after_number, " \""))
        return;
    const char *quoted = after_number + 1;
    const char *flags = end;
    while (flags[-1] != '"')
        flags--;
    size_t quoted_length = (size_t)(flags - quoted);
    size_t flags_length = (size_t)(end - flags);

    r->file = map_get_bytes(&r->files, quoted, quoted_length);
    if (!r->file)
        r->file = add_file(r, quoted, quoted_length, memchr(flags, '3', flags_length) != NULL);
    if (memchr(flags, '1', flags_length))
        r->file->is_read = true;
}

/* ---- Other directives ---- */

static void read_macro(Reader *r, const char *text, const char *end, bool is_undefined) {
    Arena *arena = r->unit->arena;
    size_t length = strcspn(text, " (\n");
    HostMacro *macro = map_get_bytes(&r->unit->macros, text, length);
    if (!macro && !is_undefined) {
        macro = arena_alloc(arena, sizeof *macro);
        *macro = (HostMacro){.name = arena_strndup(arena, text, length), .file = r->file};
        map_put(arena, &r->unit->macros, macro->name, macro);
    }
    if (!macro || (macro->file->origin == ORIGIN_USER) != (r->file->origin == ORIGIN_USER))
        return;
    macro->is_undefined = is_undefined;
    if (!is_undefined)
        macro->definition = arena_strndup(arena, text, (size_t)(end - text));
}

static void read_directive(Reader *r) {
    char *text = r->at;
    char *end = text + strcspn(text, "\n");
    advance(r, *end == '\n' ? end + 1 : end);
    if (text[1] == ' ' && isdigit((unsigned char)text[2])) {
        read_line_marker(r, text + 2, end);
        return;
    }
    if (text_starts_with(text, "#define "))
        read_macro(r, text + strlen("#define "), end, false);
    else if (text_starts_with(text, "#undef "))
        read_macro(r, text + strlen("#undef "), end, true);
    else if (!text_starts_with(text, "#pragma unroll") && !text_starts_with(text, "#pragma nv_"))
        return;
    memset(text, ' ', (size_t)(end - text));
}

/* ---- Code ---- */

static void add_token(Reader *r, Token token) {
    Arena *arena = r->unit->arena;
    HostPlace place = {r->file, r->line, (uint32_t)(r->at - r->line_start) + 1};
    if (r->notes.count > 0) {
        // The preprocessor breaks a line around each system macro, but the splitter goes by the user's lines.
        HostPlace previous = r->notes.items[r->notes.count - 1].place;
        token.starts_line = place.line != previous.line || place.file != previous.file;
    }
    VEC_PUSH(arena, &r->tokens, token);
    VEC_PUSH(arena, &r->notes, (TokenNotes){.place = place});
}

/* Looks for `cudaError_t cudaFree(`. */
static void note_api_function(Reader *r, Token token) {
    const char *type = r->previous_words[0];
    const char *name = r->previous_words[1];
    bool gives_error_code = strcmp(type, "cudaError_t") == 0 || strcmp(type, "CUresult") == 0;
    if (token.kind == TOKEN_LPAREN && gives_error_code && text_starts_with(name, "cu"))
        map_put(r->unit->arena, &r->unit->api_functions, name, r->unit);
    r->previous_words[0] = name;
    r->previous_words[1] = token.text;
}

static void take_token(Reader *r, Token token) {
    switch (r->file->origin) {
    case ORIGIN_USER:
    case ORIGIN_LIBRARY: add_token(r, token); break;
    case ORIGIN_MINICU: note_api_function(r, token); break;
    case ORIGIN_COMPILER:
    case ORIGIN_SYSTEM:
        if (token.kind == TOKEN_HOST || token.kind == TOKEN_DEVICE)
            memset(r->at, ' ', token.span.end - token.span.begin);
        break;
    }
}

static bool is_at_directive(const Reader *r) {
    return r->at == r->line_start && *r->at == '#';
}

/* Up to the next directive. Only the scanner can find that, as a line of a raw string may start with `#` too. */
static void scan_code(Reader *r) {
    char *text = r->unit->text;
    scanner_seek(r->scanner, (size_t)(r->at - text));
    for (;;) {
        Token token = scanner_next(r->scanner);
        if (token.kind == TOKEN_END) {
            advance(r, text + r->unit->size);
            return;
        }
        advance(r, text + token.span.begin);
        if (is_at_directive(r))
            return;
        take_token(r, token);
    }
}

/* Whether a system header's code from `begin` to `end` may hold a qualifier to blank, or a raw string. */
static bool needs_scanning(const char *begin, char *end) {
    char kept = *end;
    *end = '\0';
    bool is_found = strstr(begin, "__host__") || strstr(begin, "__device__") || strstr(begin, "R\"");
    *end = kept;
    return is_found;
}

static void read_code(Reader *r) {
    char *text_end = r->unit->text + r->unit->size;
    char *directive = strstr(r->at, "\n#");
    char *end = directive ? directive + 1 : text_end;
    bool is_ours = r->file->origin != ORIGIN_COMPILER && r->file->origin != ORIGIN_SYSTEM;
    if (is_ours || needs_scanning(r->at, end))
        scan_code(r);
    else
        advance(r, end);
}

HostUnit *unit_read(Arena *arena, char *text, size_t size, const char *own_folder) {
    HostUnit *unit = arena_alloc(arena, sizeof *unit);
    *unit = (HostUnit){.arena = arena, .text = text, .size = size};
    HostFile *nowhere = arena_alloc(arena, sizeof *nowhere);
    *nowhere = (HostFile){.path = "", .quoted = "\"\""};
    Reader r = {
        .unit = unit,
        .own_folder = own_folder,
        .at = text,
        .line_start = text,
        .line = 1,
        .file = nowhere,
        .previous_words = {"", ""},
    };
    r.scanner = scanner_open_preprocessed(arena, &r.names, text, size);

    Token end = {.kind = TOKEN_END, .text = "", .span = {.begin = (uint32_t)size, .end = (uint32_t)size}};
    VEC_PUSH(arena, &r.tokens, end);
    while (r.at < text + size) {
        if (is_at_directive(&r))
            read_directive(&r);
        else
            read_code(&r);
    }
    add_token(&r, end);
    unit->tokens = (TokenRange){r.tokens.items + 1, r.tokens.items + r.tokens.count - 1};
    unit->notes = r.notes.items;
    return unit;
}
