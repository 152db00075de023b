/* Drawing a message and its source line. */
#include "support/excerpt.h"

#include "support/encoding.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SHOWN_CHARACTERS = 110, CONTEXT_BEFORE_CARET = 50, TAB_WIDTH = 4, LONGEST_MESSAGE = 2000 };

#define BOLD "\033[1m"
#define GREEN "\033[1;32m"
#define PLAIN "\033[0m"

typedef struct Label {
    const char *word, *color;
} Label;

static Label label_of(Severity severity) {
    switch (severity) {
    case SEVERITY_NOTE: return (Label){"note", "\033[1;36m"};
    case SEVERITY_WARNING: return (Label){"warning", "\033[1;35m"};
    case SEVERITY_ERROR: return (Label){"error", "\033[1;31m"};
    }
    UNREACHABLE();
}

bool excerpt_wants_color(FILE *stream) {
    const char *terminal = getenv("TERM");
    return !getenv("NO_COLOR") && isatty(fileno(stream)) && !(terminal && strcmp(terminal, "dumb") == 0);
}

/* Characters that would command the terminal, or reorder the text around them. */
static bool is_control(uint32_t ch) {
    return ch < 0x20 || (ch >= 0x7f && ch < 0xa0) || (ch >= 0x202a && ch <= 0x202e) || (ch >= 0x2066 && ch <= 0x2069);
}

/* East Asian scripts and emoji take two cells of a terminal. */
static bool is_wide(uint32_t ch) {
    return (ch >= 0x2e80 && ch <= 0xd7a3) || (ch >= 0xf900 && ch <= 0xfaff) || (ch >= 0xff01 && ch <= 0xff60) ||
           ch >= 0x1f300;
}

/* Adds the character at `text` as harmless UTF-8, and returns how many cells it takes. */
static size_t add_character(Text *out, Encoding encoding, const char *text) {
    uint32_t ch = (unsigned char)*text;
    bool is_known =
        ch < 0x80 || encoding == ENCODING_LATIN1 || (encoding == ENCODING_UTF8 && encoding_read_utf8(text, &ch));
    if (ch == '\t') {
        text_printf(out, "%*s", TAB_WIDTH, "");
        return TAB_WIDTH;
    }
    if (!is_known || is_control(ch))
        ch = '?';
    char bytes[4];
    text_add_bytes(out, bytes, encoding_write_utf8(bytes, ch));
    return is_wide(ch) ? 2 : 1;
}

static void add_harmless(Text *out, const char *text) {
    for (size_t count = 0; *text && count < LONGEST_MESSAGE; count++, text += encoding_char_size(ENCODING_UTF8, text)) {
        if (*text == '\n')
            text_add_char(out, '\n');
        else
            add_character(out, ENCODING_UTF8, text);
    }
    text_add(out, *text ? "..." : "");
}

void excerpt_heading(Text *out, bool color, const char *file, uint32_t line, uint32_t column, Severity severity,
                     const char *message) {
    text_add(out, color ? BOLD : "");
    if (file) {
        add_harmless(out, file);
        if (line)
            text_printf(out, ":%u", line);
        if (line && column)
            text_printf(out, ":%u", column);
        text_add(out, ": ");
    }
    text_printf(out, "%s%s:%s ", color ? label_of(severity).color : "", label_of(severity).word, color ? PLAIN : "");
    add_harmless(out, message);
    text_add_char(out, '\n');
}

/* The bytes of the line, but of a huge one only enough to hold more than `characters`. */
static size_t line_size(const char *text, size_t characters) {
    size_t size = 0;
    for (size_t i = 0; i <= 2 * characters && text[size] && text[size] != '\n' && text[size] != '\r'; i++)
        size += encoding_char_size(ENCODING_UTF8, text + size);
    return size;
}

void excerpt_line(Text *out, bool color, const char *line_text, uint32_t line, uint32_t column, uint32_t width) {
    size_t size = line_size(line_text, (size_t)column + SHOWN_CHARACTERS);
    Encoding encoding = encoding_guess(line_text, size);
    size_t count = encoding_count_chars(encoding, line_text, size);
    size_t caret = column == 0 ? 0 : column - 1 < count ? column - 1 : count;
    size_t first = count > SHOWN_CHARACTERS && caret > CONTEXT_BEFORE_CARET ? caret - CONTEXT_BEFORE_CARET : 0;
    size_t end = first + SHOWN_CHARACTERS < count ? first + SHOWN_CHARACTERS : count;

    size_t margin_start = out->length;
    text_printf(out, "%5u", line);
    int margin = (int)(out->length - margin_start);
    text_add(out, first ? " | ..." : " | ");
    size_t cells_before = first ? strlen("...") : 0, cells_marked = 0;
    for (size_t i = 0; i < end; i++, line_text += encoding_char_size(encoding, line_text)) {
        size_t cells = i < first ? 0 : add_character(out, encoding, line_text);
        if (i < caret)
            cells_before += cells;
        else if (i - caret < width)
            cells_marked += cells;
    }
    text_add(out, end < count ? "...\n" : "\n");
    if (!column)
        return;

    text_printf(out, "%*s | %*s%s^", margin, "", (int)cells_before, "", color ? GREEN : "");
    for (size_t i = 1; i < cells_marked; i++)
        text_add_char(out, '~');
    text_add(out, color ? PLAIN "\n" : "\n");
}

const char *excerpt_find_line(const char *text, uint32_t line) {
    for (; line > 1; line--) {
        text += strcspn(text, "\r\n");
        if (!*text)
            return NULL;
        text += text[0] == '\r' && text[1] == '\n' ? 2 : 1;
    }
    return line ? text : NULL;
}
