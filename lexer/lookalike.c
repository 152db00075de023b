/* Naming the characters that only look like ASCII, and putting the real ones in their place. */
#include "lexer/lookalike.h"

#include "lexer/scanner.h"
#include "support/compilation.h"

/* U+FF01 to U+FF5E mirror the printable characters of ASCII. */
enum { FIRST_FULL_WIDTH = 0xff01, LAST_FULL_WIDTH = 0xff5e, FULL_WIDTH_SHIFT = FIRST_FULL_WIDTH - '!' };

typedef struct Lookalike {
    uint32_t code_point;
    const char *name;
    const char *meant; // empty for what is invisible
} Lookalike;

static const Lookalike lookalikes[] = {
    {0x00a0, "no-break space", " "},
    {0x00ad, "soft hyphen", ""},
    {0x00d7, "multiplication sign", "*"},
    {0x00f7, "division sign", "/"},
    {0x2002, "en space", " "},
    {0x2003, "em space", " "},
    {0x2009, "thin space", " "},
    {0x200b, "zero-width space", ""},
    {0x2010, "hyphen", "-"},
    {0x2011, "no-break hyphen", "-"},
    {0x2013, "en dash", "-"},
    {0x2014, "em dash", "-"},
    {0x2018, "curly quote", "'"},
    {0x2019, "curly quote", "'"},
    {0x201c, "curly quote", "\""},
    {0x201d, "curly quote", "\""},
    {0x2026, "ellipsis", "..."},
    {0x202f, "narrow no-break space", " "},
    {0x2212, "minus sign", "-"},
    {0x2217, "asterisk operator", "*"},
    {0x2260, "not-equal sign", "!="},
    {0x2264, "less-than-or-equal sign", "<="},
    {0x2265, "greater-than-or-equal sign", ">="},
    {0x3000, "full-width space", " "},
    {0x3001, "ideographic comma", ","},
    {0x3002, "ideographic full stop", "."},
    {0x3010, "full-width bracket", "["},
    {0x3011, "full-width bracket", "]"},
    {0xfeff, "byte order mark", ""},
};

/* The character at `text`, for the few of the older encodings that matter here; or 0. */
static uint32_t read_character(Encoding encoding, const char *text) {
    const unsigned char *bytes = (const unsigned char *)text;
    uint32_t code_point;
    if (encoding == ENCODING_GBK && bytes[0] == 0xa3 && bytes[1] >= 0xa1)
        return FIRST_FULL_WIDTH + (bytes[1] - 0xa1u);
    if (encoding == ENCODING_GBK && bytes[0] == 0xa1 && bytes[1] == 0xa1)
        return 0x3000;
    if (encoding_read_utf8(text, &code_point))
        return code_point;
    if (bytes[0] >= 0x91 && bytes[0] <= 0x94) // the curly quotes of Windows-1252
        return (const uint32_t[]){0x2018, 0x2019, 0x201c, 0x201d}[bytes[0] - 0x91];
    return encoding == ENCODING_LATIN1 ? bytes[0] : 0;
}

static Lookalike identify(Arena *arena, uint32_t code_point) {
    for (size_t i = 0; i < COUNT_OF(lookalikes); i++)
        if (lookalikes[i].code_point == code_point)
            return lookalikes[i];
    if (code_point < FIRST_FULL_WIDTH || code_point > LAST_FULL_WIDTH)
        return (Lookalike){0};
    const char *meant = arena_printf(arena, "%c", (char)(code_point - FULL_WIDTH_SHIFT));
    return (Lookalike){code_point, arena_printf(arena, "full-width '%s'", meant), meant};
}

static void report(Compilation *c, Span span, uint32_t code_point, Lookalike found) {
    if (!code_point)
        diag_error(c, span, "text that is not ASCII or UTF-8 can stand only in comments and strings");
    else if (!found.name)
        diag_error(c, span, "stray character U+%04X in the program", code_point);
    else if (!*found.meant)
        diag_error(c, span, "invisible %s (U+%04X) in the program; delete it", found.name, code_point);
    else if (*found.meant == ' ')
        diag_error(c, span, "%s (U+%04X) in the program; type an ordinary space instead", found.name, code_point);
    else
        diag_error(c, span, "%s (U+%04X) in the program; type '%s' instead", found.name, code_point, found.meant);
}

bool lookalike_repair(Compilation *c, Token *token) {
    const SourceFile *file = source_file(c, token->span.file);
    uint32_t code_point = read_character(file->encoding, file->text + token->span.begin);
    Lookalike found = identify(&c->arena, code_point);
    report(c, token->span, code_point, found);
    if (!found.name)
        return false;

    // The scanner gives a whole literal in curly quotes as one token. Any literal of its kind will do in its place.
    const char *meant = *found.meant == '"' ? "\"\"" : *found.meant == '\'' ? "' '" : found.meant;
    TokenVec repaired = scanner_scan_text(c, &c->arena, meant, token->span);
    if (repaired.count != 1)
        return false;
    token->kind = repaired.items[0].kind;
    token->text = repaired.items[0].text;
    return true;
}
