/* Cutting text into rows and cells. */
#include "driver/minicurun/formats/rows.h"

#include "driver/minicurun/arguments/scalar.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

/* The size of the blank at `text`, or 0. Pasted text often has no-break spaces. */
static size_t blank_size(const char *text) {
    static const char *const wide_blanks[] = {"\xC2\xA0", "\xE2\x80\xAF", "\xE3\x80\x80", "\xEF\xBB\xBF",
                                              "\xE2\x80\x8B"};
    if (!(*text & 0x80))
        return *text == ' ' || *text == '\t' || *text == '\x1A';
    for (size_t i = 0; i < COUNT_OF(wide_blanks); i++)
        if (strncmp(text, wide_blanks[i], strlen(wide_blanks[i])) == 0)
            return strlen(wide_blanks[i]);
    return 0;
}

/* The ASCII form of a full-width sign, point or digit, as a Chinese or Japanese keyboard types it; else 0. */
static char narrow_form(const char *text) {
    bool is_wide =
        text[0] == '\xEF' && text[1] == '\xBC' && (unsigned char)text[2] >= 0x8B && (unsigned char)text[2] <= 0x99;
    return (char)(is_wide ? (unsigned char)text[2] - 0x8B + '+' : 0);
}

bool rows_is_error_mark(const char *text) {
    size_t length = *text == '#' ? strspn(text + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0") : 0;
    return length >= 2 && (text[length + 1] == '!' || text[length + 1] == '?' || text[2] == '/');
}

static bool starts_comment(const char *text) {
    return (*text == '#' && !rows_is_error_mark(text)) || (*text == '`' && strncmp(text, "```", 3) == 0);
}

static bool ends_cell(const Rows *r, const char *text) {
    return !*text || *text == '\n' || (r->separator == ' ' ? blank_size(text) > 0 : *text == r->separator);
}

static void skip_blanks(Rows *r) {
    while (blank_size(r->position.next) && (r->separator != '\t' || *r->position.next != '\t'))
        r->position.next += blank_size(r->position.next);
}

static void take_cell(Rows *r) {
    Position *p = &r->position;
    size_t start = r->cells.length, end = start; // without the blanks around it
    for (bool is_quoted = false; *p->next && (is_quoted || !ends_cell(r, p->next));) {
        size_t blank = blank_size(p->next);
        if (*p->next == '"' && (is_quoted || r->cells.length == start ||
                                p->next[-1] == '"')) { // "" closes the quotes, and opens them again
            is_quoted = !is_quoted;
            p->next++;
            continue;
        }
        p->line += *p->next == '\n';
        char narrow = narrow_form(p->next);
        if (!blank || r->cells.length > start)
            text_add_char(&r->cells, (char)(blank ? ' ' : narrow ? narrow : *p->next));
        if (!blank)
            end = r->cells.length;
        p->next += blank ? blank : narrow ? 3 : 1;
    }
    r->cells.length = end;
    text_add_char(&r->cells, '\0');
    VEC_PUSH(r->cells.arena, &r->starts, start);
}

char *rows_cell(const Rows *r, size_t column) {
    return r->cells.bytes + r->starts.items[column];
}

bool rows_next(Rows *r) {
    Position *p = &r->position;
    r->empty_line = 0;
    for (r->starts.count = 0; r->starts.count == 0 && *p->next;) {
        r->line = p->line;
        r->source = p->next;
        r->cells.length = 0;
        for (skip_blanks(r); *p->next && *p->next != '\n' && !starts_comment(p->next); skip_blanks(r)) {
            take_cell(r);
            p->next += *p->next == r->separator;
        }
        bool has_comment = starts_comment(p->next);
        p->next += strcspn(p->next, "\n");
        bool is_missing_value = p->next == r->source + 2 && strncmp(r->source, "\"\"", 2) == 0;
        p->next += *p->next == '\n';
        p->line++;
        while (!is_missing_value && r->starts.count > 0 && !*rows_cell(r, r->starts.count - 1))
            r->starts.count--;
        if (r->starts.count == 0 && !has_comment)
            r->empty_line = r->line;
    }
    return r->starts.count > 0;
}

static const char *skip_marks(const char *text) {
    return text + strspn(text, " \t\"',;(+-.");
}

bool rows_starts_as_number(const char *text) {
    text = skip_marks(text);
    return (*text >= '0' && *text <= '9') || strncmp(text, "\xE2\x88\x92", 3) == 0 || narrow_form(text);
}

bool rows_is_numeric(const char *text) {
    return scalar_is_number(text) || (rows_starts_as_number(text) && text[strspn(text, "0123456789+-.,eE'")] == '\0');
}

/* ---- The separator ---- */

static bool starts_as_value(const char *line) {
    static const char *const words[] = {"nan", "inf", "infinity", "true", "false"};
    const char *start = skip_marks(line);
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        size_t length = strlen(words[i]);
        if (strncasecmp(start, words[i], length) == 0 && !isalpha((unsigned char)start[length]))
            return true;
    }
    return rows_starts_as_number(line);
}

/* 0 if the line has only spaces. A comma comes last, as beside any other mark it is a decimal comma. */
static char separator_of_line(const char *line) {
    bool is_quoted = false, has_comma = false, has_tab = false;
    for (const char *next = line; *next && *next != '\n' && (is_quoted || !starts_comment(next)); next++) {
        is_quoted ^= *next == '"';
        if (is_quoted)
            continue;
        if (*next == ';' || *next == '|')
            return *next;
        has_comma |= *next == ',';
        has_tab |= *next == '\t' && next > line && next[-1] != ',' && (unsigned char)next[1] > ' ';
    }
    return (char)(has_tab ? '\t' : has_comma ? ',' : 0);
}

Rows rows_open(Arena *arena, const char *text) {
    // The last line of values decides, as a title may hold any punctuation. Where each row starts with a name, it is
    // simply the last line.
    char of_values = 0, of_any = 0;
    bool has_values = false;
    for (const char *line = text; *line; line += *line == '\n') {
        char own = separator_of_line(line);
        bool is_value = starts_as_value(line);
        has_values |= is_value;
        if (own && is_value)
            of_values = own;
        if (own)
            of_any = own;
        line += strcspn(line, "\n");
    }
    char separator = (char)(has_values ? of_values : of_any);
    return (Rows){.separator = (char)(separator ? separator : ' '), .position = {text, 1}, .cells = {.arena = arena}};
}
