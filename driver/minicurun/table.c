/* Tables of numbers as text (.csv and .txt), as programs, people and spreadsheets write them. What could be read in
 * two ways is refused, since a misread input looks like a bug in the kernel. */
#include "driver/minicurun/data.h"
#include "driver/minicurun/rows.h"
#include "support/encoding.h"
#include "support/file.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

static const char DIGITS[] = "0123456789";

/* What a comma means inside a cell. A point then means the other. */
typedef enum CommaUse { COMMA_UNKNOWN, COMMA_DECIMAL, COMMA_GROUPS_DIGITS } CommaUse;

typedef struct Table {
    DataReader *reader;
    Rows rows;
    CommaUse comma;
    size_t skipped_columns;   // on the left: empty ones, or the numbers of the rows
    bool has_one_column_name; // the last heading is a single word
} Table;

/* ---- What kind of table it is ---- */

/* Digits with points, commas and other marks between them are judged later, when the table's style is known. */
static bool is_numeric(const char *text) {
    return scalar_is_number(text) || (rows_starts_as_number(text) && text[strspn(text, "0123456789+-.,eE'")] == '\0');
}

static bool is_missing_value(const char *text) {
    static const char *const marks[] = {"NA", "N/A", "null", "none", "-", "?"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (strcasecmp(text, marks[i]) == 0)
            return true;
    return rows_is_error_mark(text);
}

typedef enum RowKind { ROW_NUMBERS, ROW_WORDS, ROW_MIXED } RowKind;

static RowKind kind_of_row(const Table *t) {
    bool has_numbers = false, has_words = false;
    for (size_t i = 0; i < t->rows.starts.count; i++) {
        const char *text = rows_cell(&t->rows, i);
        // "1.5x" alone on the first line is a mistyped value, but "2024 results" is a title.
        bool is_value = is_numeric(text) || (rows_starts_as_number(text) && !strchr(text, ' '));
        has_numbers |= is_value;
        has_words |= !is_value && *text && !is_missing_value(text);
    }
    return !has_words ? ROW_NUMBERS : has_numbers ? ROW_MIXED : ROW_WORDS;
}

/* pandas writes its header as ",0,1,2" or ",x,y", and then each row's number before its values. */
static bool rows_are_numbered(Table *t, size_t width) {
    Position start = t->rows.position;
    uint64_t count = 0;
    bool is_numbered = true;
    for (Scalar number; is_numbered && rows_next(&t->rows); count++)
        is_numbered = t->rows.starts.count == width &&
                      !scalar_parse(MINICU_TYPE_U64, rows_cell(&t->rows, 0), &number) && number.bits == count;
    t->rows.position = start;
    return is_numbered && count > 0;
}

/* Moves to the first row of values. A row of words and numbers is a title only if it is not as wide as the table. */
static void skip_headings(Table *t) {
    Position first_mixed = {0};
    size_t mixed_width = 0;
    for (Position start = t->rows.position; rows_next(&t->rows); start = t->rows.position) {
        RowKind kind = kind_of_row(t);
        size_t width = t->rows.starts.count;
        if (!*rows_cell(&t->rows, 0) && rows_are_numbered(t, width)) {
            t->skipped_columns = 1;
            return;
        }
        if (kind == ROW_NUMBERS) {
            t->rows.position = first_mixed.next && mixed_width == width ? first_mixed : start;
            return;
        }
        if (kind == ROW_WORDS || !first_mixed.next || width != mixed_width)
            first_mixed = kind == ROW_MIXED ? start : (Position){0};
        mixed_width = width;
    }
    if (first_mixed.next)
        t->rows.position = first_mixed;
}

/* Looks back over what skip_headings() passed. */
static void note_headings(Table *t, const char *text) {
    Position values = t->rows.position;
    for (t->rows.position = (Position){text, 1}; t->rows.position.next < values.next && rows_next(&t->rows);) {
        t->reader->heading_lines = t->rows.line;
        t->has_one_column_name = t->rows.starts.count == 1 && !strchr(rows_cell(&t->rows, 0), ' ');
    }
    t->rows.position = values;
}

/* Whether `mark` stands between groups of three digits, as in 12,345,678.9 */
static bool groups_digits(const char *text, char mark) {
    text += *text == '-' || *text == '+';
    size_t leading = strspn(text, DIGITS);
    if (leading < 1 || leading > 3 || text[0] == '0' || text[leading] != mark)
        return false;
    for (text += leading; *text == mark; text += 4)
        if (strspn(text + 1, DIGITS) != 3)
            return false;
    return !strchr(text, mark) && !strpbrk(text, "eE");
}

/* What one cell shows of the table's style. 1,234 and 1.234 show nothing. */
static CommaUse comma_use_in(const char *text) {
    const char *comma = strrchr(text, ','), *point = strrchr(text, '.');
    if (comma && point)
        return comma > point ? COMMA_DECIMAL : COMMA_GROUPS_DIGITS;
    if (comma)
        return !groups_digits(text, ',')    ? COMMA_DECIMAL
               : strchr(text, ',') != comma ? COMMA_GROUPS_DIGITS
                                            : COMMA_UNKNOWN;
    return point && !groups_digits(text, '.') ? COMMA_GROUPS_DIGITS : COMMA_UNKNOWN;
}

typedef struct Survey {
    uint64_t rows, count; // of values
    size_t width;         // of the first row
    size_t uneven_line, uneven_width;
    size_t empty_columns;                                   // that every row starts with
    bool could_be_one_column;                               // with a decimal comma
    bool has_points, has_short_integers, has_long_integers; // "long" is four digits or more
} Survey;

static void survey_cell(Table *t, Survey *s, const char *text) {
    if (t->comma == COMMA_UNKNOWN)
        t->comma = comma_use_in(text);
    text += *text == '-';
    size_t digits = strspn(text, DIGITS);
    s->has_points |= text[digits] == '.';
    s->has_short_integers |= !text[digits] && digits > 0 && digits <= 3;
    s->has_long_integers |= !text[digits] && digits > 3;
}

static Survey survey_rows(Table *t) {
    Survey s = {.empty_columns = SIZE_MAX, .could_be_one_column = t->rows.separator == ','};
    Position start = t->rows.position;
    for (; rows_next(&t->rows); s.rows++) {
        size_t width = t->rows.starts.count, empty = 0;
        s.width = s.rows ? s.width : width;
        s.count += width;
        if (width != s.width && !s.uneven_line) {
            s.uneven_line = t->rows.line;
            s.uneven_width = width;
        }
        while (!*rows_cell(&t->rows, empty))
            empty++;
        s.empty_columns = empty < s.empty_columns ? empty : s.empty_columns;
        s.could_be_one_column &= width <= 2 && !strchr(rows_cell(&t->rows, 0), '.') &&
                                 !strpbrk(rows_cell(&t->rows, width - 1), ".") &&
                                 (width == 1 || (*rows_cell(&t->rows, 1) >= '0' && *rows_cell(&t->rows, 1) <= '9'));
        for (size_t i = 0; i < width; i++)
            survey_cell(t, &s, rows_cell(&t->rows, i));
    }
    t->rows.position = start;
    return s;
}

/* ---- Values ---- */

/* Rewrites a cell that has a comma, or a point that is no decimal point, in C's form. NULL if it could. */
static const char *rewrite_marks(const Table *t, char *text) {
    char decimal = t->comma == COMMA_DECIMAL ? ',' : '.', group = t->comma == COMMA_DECIMAL ? '.' : ',';
    if (t->comma == COMMA_UNKNOWN && strchr(text, ','))
        return "is ambiguous, as its comma may be a decimal point or may group digits; write it with a point or with "
               "no mark";
    if (strchr(text, group) && !groups_digits(text, group))
        return "is ambiguous, as this file has both decimal commas and decimal points";
    char *kept = text;
    for (; *text; text++)
        if (*text != group)
            *kept++ = (char)(*text == decimal ? '.' : *text);
    *kept = '\0';
    return NULL;
}

static bool read_value(Table *t, size_t column, uint64_t index) {
    DataReader *reader = t->reader;
    char *text = rows_cell(&t->rows, column);
    if (!*text)
        return data_fail(reader, t->rows.line, "cell %zu is empty", column + 1);
    bool has_marks = strchr(text, ',') || (t->comma == COMMA_DECIMAL && strchr(text, '.'));
    const char *fault = has_marks && is_numeric(text) ? rewrite_marks(t, text) : NULL;
    if (fault)
        return data_fail(reader, t->rows.line, "'%.40s' %s", text, fault);
    MinicuTypeKind kind = contents_leaf(&reader->contents, index)->kind;
    Scalar value;
    fault = scalar_parse(kind, text, &value);
    if (fault)
        return data_fail(reader, t->rows.line, "'%.40s' %s, so it does not fit %s", text, fault,
                         scalar_type_name(kind));
    contents_set_value(&reader->contents, index, value);
    return true;
}

static bool check_survey(Table *t, const Survey *s) {
    DataReader *reader = t->reader;
    // 1,5 on each line is two columns, unless something suggests one.
    bool has_pairs = s->count > s->rows && s->rows > 1 && s->could_be_one_column;
    if (has_pairs && (s->uneven_line || t->has_one_column_name || file_has_extension(reader->path, ".txt")) &&
        reader->contents.layout->leaf_count == 1 && scalar_is_float(reader->contents.layout->leaves[0].kind))
        return data_fail(reader, 0,
                         "it is ambiguous, as its commas may be decimal points or may separate two values; "
                         "write decimals with a point, or save two full columns as .csv, with a name for each");
    // 4.000;5;6 is how a German spreadsheet writes four thousand. With %.3f, every value would have had a point.
    if (t->rows.separator == ';' && t->comma == COMMA_UNKNOWN && s->has_points && s->has_short_integers &&
        !s->has_long_integers)
        return data_fail(reader, 0,
                         "it is ambiguous, as each point is followed by three digits, and so may group digits; "
                         "separate the values with commas, or write them without grouping");
    // Values that only blanks separate may be wrapped as prose is.
    if (s->uneven_line && t->rows.separator != ' ' && t->rows.separator != '\t')
        return data_fail(reader, s->uneven_line, "this row has %zu values, but the first has %zu", s->uneven_width,
                         s->width);
    return true;
}

bool table_read(DataReader *reader) {
    size_t size = reader->size;
    const char *text = encoding_normalize(reader->arena, reader->bytes, &size);
    if (strlen(text) != size)
        return data_fail(reader, 0, "it is not text, as it holds a zero byte");
    Table t = {.reader = reader, .rows = rows_open(reader->arena, text)};
    skip_headings(&t);
    note_headings(&t, text);
    Survey s = survey_rows(&t);
    if (s.rows == 0)
        return data_fail(reader, 0, "it holds no numbers");
    if (!check_survey(&t, &s))
        return false;
    if (s.empty_columns > t.skipped_columns)
        t.skipped_columns = s.empty_columns;
    uint64_t count = s.count - s.rows * t.skipped_columns, width = s.width - t.skipped_columns;
    bool is_line = s.uneven_line || s.rows == 1 || width == 1;
    if (!data_prepare(reader, is_line ? shape_of_line(count) : (Shape){.rank = 2, .sides = {s.rows, width}}))
        return false;
    for (uint64_t index = 0; rows_next(&t.rows);)
        for (size_t column = t.skipped_columns; column < t.rows.starts.count; column++)
            if (!read_value(&t, column, index++))
                return false;
    return true;
}

/* ---- Writing ---- */

static void write_rows_of(const Contents *contents, uint64_t width, Text *out) {
    for (uint64_t i = 0, count = contents_count(contents) * contents->layout->leaf_count; i < count; i++) {
        text_add(out, scalar_spell(contents_value(contents, i)).text);
        text_add_char(out, (i + 1) % width ? ',' : '\n');
    }
}

const char *table_write_rows(const Contents *contents, Text *out) {
    write_rows_of(contents, contents_count(contents) / contents->shape.sides[0] * contents->layout->leaf_count, out);
    return NULL;
}

const char *table_write_column(const Contents *contents, Text *out) {
    write_rows_of(contents, 1, out);
    return NULL;
}
