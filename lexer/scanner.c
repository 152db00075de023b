/* Turns the matches of scanner.l into tokens that know where they were written.
 *
 * One thing comes first. A backslash at the end of a line joins it to the next, even in the midst of a word (C11
 * 5.1.1.2, phase 2). Rather than allow for that in each rule, we scan a copy with these *line splices* taken out, and
 * remember where they were, so that a token's span still points into the file as the user wrote it. */
#include "lexer/scanner.h"

#include "lexer/literal.h"
#include "lexer/rules.h"
#include "support/compilation.h"

enum { FLEX_PADDING = 2 }; // Flex wants two NULs after its text

/* From `offset` on, the joined text is `removed` bytes ahead of the file. */
typedef struct Splice {
    uint32_t offset, removed;
} Splice;

struct Scanner {
    Rules rules;
    char *text; // the copy that the rules read
    size_t size;
    bool is_at_end;

    // Where words are interned.
    Arena *arena;
    Map *names;

    // These stay zero for text that lies in no file.
    Compilation *c;
    uint32_t file;
    VEC(Splice) splices;
    size_t splices_passed;
};

/* ---- Line splices ---- */

/* The size of the line splice at `text`, or 0. As in GCC, blanks may follow the backslash. */
static uint32_t splice_size(const char *text) {
    if (*text != '\\')
        return 0;
    const char *after_blanks = text + 1 + strspn(text + 1, " \t");
    if (*after_blanks != '\n')
        return 0;
    return (uint32_t)(after_blanks + 1 - text);
}

static void copy_without_splices(Scanner *s, const SourceFile *file) {
    const char *in = file->text;
    const char *end = in + file->size;
    char *out = s->text;
    bool is_gbk = file->encoding == ENCODING_GBK;
    while (in < end) {
        uint32_t splice = splice_size(in);
        if (splice > 0) {
            in += splice;
            uint32_t copied = (uint32_t)(out - s->text);
            uint32_t read = (uint32_t)(in - file->text);
            VEC_PUSH(s->arena, &s->splices, (Splice){.offset = copied, .removed = read - copied});
            continue;
        }
        // The second byte of a character in GBK may look like a backslash, so it goes with the first.
        if (is_gbk && encoding_char_size(ENCODING_GBK, in) == 2)
            *out++ = *in++;
        *out++ = *in++;
    }
    s->size = (size_t)(out - s->text);
}

/* Where the byte at `at` of the joined text lies in the file. Calls come in the order of the text. */
static uint32_t file_offset(Scanner *s, const char *at) {
    uint32_t offset = (uint32_t)(at - s->text);
    while (s->splices_passed < s->splices.count && s->splices.items[s->splices_passed].offset <= offset)
        s->splices_passed++;
    if (s->splices_passed == 0)
        return offset;
    return offset + s->splices.items[s->splices_passed - 1].removed;
}

/* A span ends just after its last byte, and so before a splice that follows it. */
static Span span_of(Scanner *s, const char *begin, const char *end) {
    uint32_t first = file_offset(s, begin);
    Span span = {.file = s->file, .begin = first, .end = first};
    if (end > begin)
        span.end = file_offset(s, end - 1) + 1;
    return span;
}

/* ---- Opening ---- */

Scanner *scanner_open(Compilation *c, uint32_t file) {
    const SourceFile *source = source_file(c, file);
    Scanner *s = arena_alloc(&c->arena, sizeof *s);
    *s = (Scanner){.arena = &c->arena, .names = &c->names, .c = c, .file = file};
    s->text = arena_alloc(&c->arena, source->size + FLEX_PADDING);
    copy_without_splices(s, source);
    rules_open(&s->rules, &c->arena, s->text, s->size);
    return s;
}

Scanner *scanner_open_preprocessed(Arena *arena, Map *names, const char *text, size_t size) {
    Scanner *s = arena_alloc(arena, sizeof *s);
    *s = (Scanner){.arena = arena, .names = names, .size = size};
    s->text = arena_alloc(arena, size + FLEX_PADDING);
    memcpy(s->text, text, size);
    rules_open(&s->rules, arena, s->text, size);
    return s;
}

void scanner_seek(Scanner *s, size_t offset) {
    assert(s->splices.count == 0 && offset <= s->size);
    rules_open(&s->rules, s->arena, s->text + offset, s->size - offset);
}

/* ---- Tokens ---- */

static Token end_of_text(Scanner *s) {
    const char *comment = s->rules.open_comment;
    if (comment && s->file && !s->is_at_end)
        diag_error(s->c, span_of(s, comment, comment + strlen("/*")), "this comment has no closing '*/'");
    s->is_at_end = true;
    Span span = span_of(s, s->rules.end, s->rules.end);
    return (Token){.kind = TOKEN_END, .starts_line = true, .text = "", .span = span};
}

/* `tama\u00f1o` is the same name as `tamaño`. The escapes are those of a string. */
static const char *decode_name(Scanner *s, const char *spelling, size_t length) {
    Text name = {.arena = s->arena};
    literal_string(arena_printf(s->arena, "\"%.*s\"", (int)length, spelling), &name);
    return map_intern(s->arena, s->names, name.bytes, name.length);
}

/* The text of the last match. Words are *interned*: there is one copy of each, so that later stages compare two names
 * by comparing two pointers. A punctuator needs no copy, unless it was spelt as a word, like `and`. */
static const char *text_of_match(Scanner *s, TokenKind kind) {
    const Rules *rules = &s->rules;
    if (token_is_punctuator(kind)) {
        const char *spelling = token_kind_spelling(kind);
        if (rules->begin[0] == spelling[0])
            return spelling;
    }
    size_t length = (size_t)(rules->end - rules->begin);
    if (kind == TOKEN_NAME && memchr(rules->begin, '\\', length))
        return decode_name(s, rules->begin, length);
    return map_intern(s->arena, s->names, rules->begin, length);
}

Token scanner_next(Scanner *s) {
    if (s->is_at_end)
        return end_of_text(s);
    Rules *rules = &s->rules;
    TokenKind kind = rules_match(rules);
    if (kind == TOKEN_END)
        return end_of_text(s);

    Token token = {
        .kind = kind,
        .starts_line = rules->starts_line,
        .follows_space = rules->follows_space,
        .text = text_of_match(s, kind),
        .span = span_of(s, rules->begin, rules->end),
    };
    rules->starts_line = false;
    rules->follows_space = false;
    return token;
}

TokenVec scanner_scan_file(Compilation *c, uint32_t file) {
    Scanner *s = scanner_open(c, file);
    TokenVec tokens = {0};
    while (!s->is_at_end)
        VEC_PUSH(&c->arena, &tokens, scanner_next(s));
    return tokens;
}

TokenVec scanner_scan_text(Compilation *c, Arena *arena, const char *text, Span span) {
    Scanner *s = scanner_open_preprocessed(arena, &c->names, text, strlen(text));
    s->arena = &c->arena; // the words must outlive `arena`
    TokenVec tokens = {0};
    for (Token token = scanner_next(s); token.kind != TOKEN_END; token = scanner_next(s)) {
        token.span = span;
        token.starts_line = false;
        VEC_PUSH(arena, &tokens, token);
    }
    return tokens;
}
