/* Telling a table's headings from its values. */
#include "driver/minicurun/formats/headings.h"

#include <string.h>
#include <strings.h>

static bool is_missing_value(const char *text) {
    static const char *const marks[] = {"NA", "N/A", "null", "none", "-", "?"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (strcasecmp(text, marks[i]) == 0)
            return true;
    return rows_is_error_mark(text);
}

typedef enum RowKind { ROW_NUMBERS, ROW_WORDS, ROW_MIXED } RowKind;

/* Of the latest row's cells from `first` on. */
static RowKind kind_of_row(const Rows *rows, size_t first) {
    bool has_numbers = false, has_words = false;
    for (size_t i = first; i < rows->starts.count; i++) {
        const char *text = rows_cell(rows, i);
        // "1.5x" alone on the first line is a mistyped value, but "2024 results" is a title.
        bool is_value = rows_is_numeric(text) || (rows_starts_as_number(text) && !strchr(text, ' '));
        has_numbers |= is_value;
        has_words |= !is_value && *text && !is_missing_value(text);
    }
    if (!has_words)
        return ROW_NUMBERS;
    return has_numbers ? ROW_MIXED : ROW_WORDS;
}

static bool spells_count(const char *text, uint64_t count) {
    return strcmp(text, scalar_spell((Scalar){MINICU_TYPE_U64, count}).text) == 0;
}

bool headings_are_counted(const Rows *rows, size_t first) {
    for (size_t i = first; i < rows->starts.count; i++)
        if (!spells_count(rows_cell(rows, i), i - first))
            return false;
    return true;
}

/* ---- The rows' names ---- */

static bool quotes_first_cell_alone(const char *line) {
    if (*line != '"')
        return false;
    const char *closing = line + 1 + strcspn(line + 1, "\"\n");
    return *closing == '"' && closing[1 + strcspn(closing + 1, "\"\n")] != '"';
}

/* What holds of all the rows after the latest. */
typedef struct FirstColumn {
    bool is_named;   // each row has a cell there, and then values
    bool is_counted; // those cells are 0, 1, 2 and so on
    bool is_quoted;  // they have quotes, and the values none
    size_t width;    // of the widest row
} FirstColumn;

static FirstColumn inspect_first_column(Rows rows) {
    rows.cells = (Text){.arena = rows.cells.arena}; // so that the caller's row stays as it is
    memset(&rows.starts, 0, sizeof rows.starts);
    FirstColumn column = {.is_named = true, .is_counted = true, .is_quoted = true};
    for (uint64_t count = 0; column.is_named && rows_next(&rows); count++) {
        column.is_named = *rows_cell(&rows, 0) && (count > 0 || kind_of_row(&rows, 1) == ROW_NUMBERS);
        column.is_counted &= spells_count(rows_cell(&rows, 0), count);
        column.is_quoted &= quotes_first_cell_alone(rows.source);
        if (rows.starts.count > column.width)
            column.width = rows.starts.count;
    }
    return column;
}

/* Whether the latest row is a header over rows that have names. Programs write these:
 *
 *     ,x,y        ,0,1        "","x","y"      "x" "y"
 *     0,5,6       7,5,6       "a",5,6         "a" 5 6
 */
static bool heads_named_rows(const Rows *rows) {
    const char *corner = rows_cell(rows, 0);
    size_t width = rows->starts.count;
    bool has_corner = width > 1 && (!*corner || strcmp(corner, "Unnamed: 0") == 0);
    if (!has_corner && (*rows->source != '"' || kind_of_row(rows, 0) != ROW_WORDS))
        return false;
    FirstColumn column = inspect_first_column(*rows);
    if (!has_corner)
        return column.is_named && column.is_quoted && column.width == width + 1;
    // Otherwise it may be a row of values that lacks its first.
    bool is_header = kind_of_row(rows, 1) != ROW_NUMBERS || headings_are_counted(rows, 1) || column.is_counted;
    return is_header && column.is_named && column.width == width;
}

/* ---- The first row of values ---- */

/* A row of words and numbers is a title only if it is not as wide as the table. True if the rows have names. */
static bool find_values(Rows *rows) {
    enum { MOST_HEADERS_TRIED = 100 }; // each try may read the whole table
    Position first_mixed = {0};
    size_t mixed_width = 0;
    for (Position start = rows->position; rows_next(rows); start = rows->position) {
        RowKind kind = kind_of_row(rows, 0);
        size_t width = rows->starts.count;
        if (width == 1 && !*rows_cell(rows, 0)) // a missing value, unless a heading is still to come
            kind = ROW_MIXED;
        if (rows->line <= MOST_HEADERS_TRIED && heads_named_rows(rows))
            return true;
        if (kind == ROW_NUMBERS) {
            rows->position = first_mixed.next && mixed_width == width ? first_mixed : start;
            return false;
        }
        if (kind == ROW_WORDS || !first_mixed.next || width != mixed_width)
            first_mixed = kind == ROW_MIXED ? start : (Position){0};
        mixed_width = width;
    }
    if (first_mixed.next)
        rows->position = first_mixed;
    return false;
}

Headings headings_skip(Rows *rows) {
    Arena *arena = rows->cells.arena;
    Position top = rows->position;
    Headings headings = {.has_row_names = find_values(rows)};
    Position values = rows->position;
    for (rows->position = top; rows->position.next < values.next && rows_next(rows);)
        headings.last_line = rows->line;
    for (size_t i = 0; headings.last_line && i < rows->starts.count; i++)
        VEC_PUSH(arena, &headings.names, arena_strdup(arena, rows_cell(rows, i)));
    rows->position = values;
    return headings;
}
