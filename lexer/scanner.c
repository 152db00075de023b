/* Turns the matches of scanner.l into tokens with spans, having first joined the lines that end in a backslash. */
#include "lexer/scanner.h"

#include "lexer/rules.h"
#include "support/compilation.h"

/* From `offset` on, the joined text is `removed` bytes ahead of the file. */
typedef struct Splice {
    uint32_t offset, removed;
} Splice;

struct Scanner {
    Compilation *c;
    Rules rules;
    uint32_t file; // or 0, for text that lies in no file
    const char *text;
    VEC(Splice) splices;
    size_t splices_passed;
    bool is_at_end;
};

/* The size of the line splice at `text`, or 0. As in GCC, blanks may follow the backslash. */
static size_t splice_size(const char *text) {
    if (*text != '\\')
        return 0;
    size_t size = 1 + strspn(text + 1, " \t");
    return text[size] == '\n' ? size + 1 : 0;
}

/* Goes by characters, since the second byte of one in GBK may look like a backslash. */
static size_t copy_without_splices(Scanner *s, const SourceFile *file, char *out) {
    uint32_t size = 0;
    for (uint32_t i = 0; i < file->size;) {
        uint32_t splice = (uint32_t)splice_size(file->text + i);
        if (splice) {
            i += splice;
            VEC_PUSH(&s->c->arena, &s->splices, (Splice){.offset = size, .removed = i - size});
            continue;
        }
        if (file->encoding == ENCODING_GBK && encoding_char_size(ENCODING_GBK, file->text + i) == 2)
            out[size++] = file->text[i++];
        out[size++] = file->text[i++];
    }
    return size;
}

Scanner *scanner_open(Compilation *c, uint32_t file) {
    const SourceFile *source = source_file(c, file);
    Scanner *s = arena_alloc(&c->arena, sizeof *s);
    char *text = arena_alloc(&c->arena, source->size + 2);
    *s = (Scanner){.c = c, .file = file, .text = text};
    rules_open(&s->rules, &c->arena, text, copy_without_splices(s, source, text));
    return s;
}

/* Where the byte at `at` of the joined text lies in the file. Calls come in the order of the text. */
static uint32_t file_offset(Scanner *s, const char *at) {
    uint32_t offset = (uint32_t)(at - s->text);
    while (s->splices_passed < s->splices.count && s->splices.items[s->splices_passed].offset <= offset)
        s->splices_passed++;
    return offset + (s->splices_passed ? s->splices.items[s->splices_passed - 1].removed : 0);
}

static Span span_of(Scanner *s, const char *begin, const char *end) {
    Span span = {.file = s->file, .begin = file_offset(s, begin)};
    span.end = end > begin ? file_offset(s, end - 1) + 1 : span.begin;
    return span;
}

static Token finish(Scanner *s) {
    const char *comment = s->rules.open_comment;
    if (comment && s->file && !s->is_at_end)
        diag_error(s->c, span_of(s, comment, comment + strlen("/*")), "this comment has no closing '*/'");
    s->is_at_end = true;
    return (Token){.kind = TOKEN_END, .starts_line = true, .text = "", .span = span_of(s, s->rules.end, s->rules.end)};
}

Token scanner_next(Scanner *s) {
    Rules *rules = &s->rules;
    TokenKind kind = s->is_at_end ? TOKEN_END : rules_match(rules);
    if (kind == TOKEN_END)
        return finish(s);

    Token token = {.kind = kind, .starts_line = rules->starts_line, .follows_space = rules->follows_space};
    rules->starts_line = rules->follows_space = false;
    token.span = span_of(s, rules->begin, rules->end);
    if (kind >= TOKEN_LPAREN && !token_is_word(kind) && *rules->begin == *token_kind_spelling(kind))
        token.text = token_kind_spelling(kind);
    else
        token.text = map_intern(&s->c->arena, &s->c->names, rules->begin, (size_t)(rules->end - rules->begin));
    return token;
}

TokenVec scanner_scan_file(Compilation *c, uint32_t file) {
    Scanner *s = scanner_open(c, file);
    TokenVec tokens = {0};
    do
        VEC_PUSH(&c->arena, &tokens, scanner_next(s));
    while (!s->is_at_end);
    return tokens;
}

TokenVec scanner_scan_text(Compilation *c, Arena *arena, const char *text, Span span) {
    size_t size = strlen(text);
    char *copy = memcpy(arena_alloc(arena, size + 2), text, size + 1);
    Scanner s = {.c = c, .text = copy};
    rules_open(&s.rules, arena, copy, size);
    TokenVec tokens = {0};
    for (Token token; (token = scanner_next(&s)).kind != TOKEN_END;) {
        token.span = span;
        token.starts_line = false;
        VEC_PUSH(arena, &tokens, token);
    }
    return tokens;
}
