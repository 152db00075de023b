/* Tables of numbers as text (.csv, .tsv and .txt), as programs, people and spreadsheets write them. What could be read
 * in two ways is refused, since a misread input looks like a bug in the kernel. */
#include "driver/minicurun/formats/headings.h"
#include "support/encoding.h"
#include "support/file.h"

#include <inttypes.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

/* What a comma means inside a cell. A point then means the other. */
typedef enum CommaUse { COMMA_UNKNOWN, COMMA_DECIMAL, COMMA_GROUPS_DIGITS } CommaUse;

typedef struct Table {
    DataReader *reader;
    Rows rows;
    CommaUse comma;
    Headings headings;
    size_t skipped_columns; // on the left: empty ones, or the names of the rows
} Table;

/* ---- What kind of table it is ---- */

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
    uint64_t rows, count;                                   // of values
    size_t width;                                           // of the first row
    size_t uneven_line, uneven_width;                       // the first row of another width
    uint64_t uneven_rows;                                   // how many are as wide as that one
    size_t empty_line;                                      // the first between two rows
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
    Survey s = {.empty_columns = SIZE_MAX, .could_be_one_column = t->rows.separator == ',' && !t->skipped_columns};
    Position start = t->rows.position;
    for (; rows_next(&t->rows); s.rows++) {
        size_t width = t->rows.starts.count, empty = 0;
        s.width = s.rows ? s.width : width;
        s.count += width;
        if (width != s.width && !s.uneven_line) {
            s.uneven_line = t->rows.line;
            s.uneven_width = width;
        }
        s.uneven_rows += width == s.uneven_width;
        if (s.rows > 0 && !s.empty_line)
            s.empty_line = t->rows.empty_line;
        while (empty + 1 < width && !*rows_cell(&t->rows, empty))
            empty++;
        s.empty_columns = empty < s.empty_columns ? empty : s.empty_columns;
        s.could_be_one_column &= width <= 2 && !strchr(rows_cell(&t->rows, 0), '.') &&
                                 !strpbrk(rows_cell(&t->rows, width - 1), ".") &&
                                 (width == 1 || (*rows_cell(&t->rows, 1) >= '0' && *rows_cell(&t->rows, 1) <= '9'));
        for (size_t i = t->skipped_columns; i < width; i++)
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

static bool read_value(Table *t, size_t column, const Leaf *leaf, uint64_t element) {
    DataReader *reader = t->reader;
    char *text = rows_cell(&t->rows, column);
    if (!*text)
        return data_fail(reader, t->rows.line, "cell %zu is empty", column + 1);
    bool has_marks = strchr(text, ',') || (t->comma == COMMA_DECIMAL && strchr(text, '.'));
    const char *fault = has_marks && rows_is_numeric(text) ? rewrite_marks(t, text) : NULL;
    if (fault)
        return data_fail(reader, t->rows.line, "'%.40s' %s", text, fault);
    Scalar value;
    fault = scalar_parse(leaf->kind, text, &value);
    if (!fault)
        fault = leaf_store(leaf, reader->contents.bytes + element * reader->contents.layout->size, value);
    return !fault || data_fail(reader, t->rows.line, "'%.40s' %s, so it does not fit %s", text, fault,
                               scalar_type_name(leaf->kind));
}

/* `members` is that of columns_match(). */
static bool read_values(Table *t, const Leaf **members) {
    const Contents *contents = &t->reader->contents;
    for (uint64_t row = 0, index = 0; rows_next(&t->rows); row++) {
        for (size_t column = t->skipped_columns; column < t->rows.starts.count; column++, index++) {
            const Leaf *leaf = members ? members[column - t->skipped_columns] : contents_leaf(contents, index);
            uint64_t element = members ? row : index / contents->layout->leaf_count;
            if (leaf && !read_value(t, column, leaf, element))
                return false;
        }
    }
    return true;
}

static const char *spell_values(const Table *t, size_t count) {
    return arena_printf(t->reader->arena, "%zu value%s", count, count == 1 ? "" : "s");
}

static bool check_survey(Table *t, const Survey *s) {
    DataReader *reader = t->reader;
    const ColumnNames *names = &t->headings.names;
    bool has_one_column_name = names->count == 1 && !strpbrk(names->items[0], " ="); // not Excel's sep=,
    // 1,5 on each line is two columns, unless something suggests one.
    bool has_pairs = s->count > s->rows && s->rows > 1 && s->could_be_one_column;
    if (has_pairs && (s->uneven_line || has_one_column_name || file_has_extension(reader->path, ".txt")) &&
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
    bool may_be_wrapped = (t->rows.separator == ' ' || t->rows.separator == '\t') && !t->headings.has_row_names &&
                          !file_has_extension(reader->path, ".tsv");
    if (s->uneven_line && !may_be_wrapped)
        return data_fail(reader, s->uneven_line, "this row has %s, but the first has %zu",
                         spell_values(t, s->uneven_width), s->width);
    return true;
}

/* ---- Notes: where the writer may have meant something else ---- */

static bool cell_is_count(const Table *t, size_t column, uint64_t count) {
    Scalar number;
    return !scalar_parse(MINICU_TYPE_U64, rows_cell(&t->rows, column), &number) && number.bits == count;
}

/* Whether the first row, which is the latest, gives the size of the rest. */
static bool gives_size(const Table *t, const Survey *s) {
    uint64_t rows = s->rows - 1, count = s->count - s->width;
    if (s->width == 1)
        return cell_is_count(t, 0, count) || cell_is_count(t, 0, rows);
    return s->width == 2 && ((cell_is_count(t, 0, rows) && cell_is_count(t, 1, count / rows)) ||
                             (cell_is_count(t, 1, rows) && cell_is_count(t, 0, count / rows)));
}

static void note_first_row(Table *t, const Survey *s) {
    Position start = t->rows.position;
    rows_next(&t->rows);
    size_t line = t->rows.line;
    bool is_size = s->rows > 1 && gives_size(t, s);
    bool is_counted = !t->headings.last_line && headings_are_counted(&t->rows, 0);
    // One column of 0, 1, 2 is too common to remark on, unless it goes on in another style.
    bool is_header = is_counted && rows_next(&t->rows) && (s->width > 1 || strchr(rows_cell(&t->rows, 0), '.'));
    t->rows.position = start;
    if (is_size || is_header)
        data_doubt(t->reader, line, "this row is read as values, though it may be %s; if it is, put a # before it",
                   is_size ? "the size of the rest" : "a header that numbers the columns");
    if (!s->uneven_line)
        return;
    bool first_is_odd = s->uneven_rows == s->rows - 1 && s->rows > 2;
    data_doubt(t->reader, first_is_odd ? line : s->uneven_line,
               "this row has %s, but %s %zu; all %" PRIu64 " are read as one list",
               spell_values(t, first_is_odd ? s->width : s->uneven_width),
               first_is_odd ? "the others have" : "the first has", first_is_odd ? s->uneven_width : s->width,
               s->count - s->rows * t->skipped_columns);
}

/* As "about 1.5" does. */
static bool ends_in_number(const ColumnNames *cells) {
    const char *last = cells->items[cells->count - 1];
    const char *blank = strrchr(last, ' ');
    return scalar_is_number(blank ? blank + 1 : last);
}

static void note_doubts(Table *t, const Survey *s) {
    DataReader *reader = t->reader;
    const Headings *headings = &t->headings;
    if (headings->last_line && s->width == 1 && ends_in_number(&headings->names))
        data_doubt(reader, headings->last_line, "this row is taken for a heading, though it ends in a number");
    else if (headings->last_line)
        data_note(reader, 0, "its values start after line %zu, which is taken for a heading", headings->last_line);
    if (headings->has_row_names)
        data_note(reader, 0, "its first column is taken for the names of the rows");
    else if (t->skipped_columns)
        data_note(reader, 0, "the empty cells with which each row starts are passed over");
    if (headings->names.count > s->width && t->rows.separator != ' ')
        data_doubt(reader, headings->last_line, "the heading has %zu cells, but a row only %zu", headings->names.count,
                   s->width);
    if (s->empty_line)
        data_doubt(reader, s->empty_line, "this row is empty, and is passed over");
    note_first_row(t, s);
}

/* ---- Reading ---- */

/* NULL unless a header names the columns, and those the members of a struct. */
static const Leaf **match_header(const Table *t, const Survey *s) {
    ColumnNames names = t->headings.names;
    size_t width = s->width - t->skipped_columns;
    if (s->uneven_line || (names.count != s->width && names.count != width))
        return NULL;
    names.items += names.count - width;
    names.count = width;
    return columns_match(t->reader, names);
}

bool table_read(DataReader *reader) {
    size_t size = reader->size;
    const char *text = encoding_normalize(reader->arena, reader->bytes, &size);
    if (strlen(text) != size)
        return data_fail(reader, 0, "it is not text, as it holds a zero byte");
    Table t = {.reader = reader, .rows = rows_open(reader->arena, text)};
    t.headings = headings_skip(&t.rows);
    t.skipped_columns = t.headings.has_row_names ? 1 : 0;
    Survey s = survey_rows(&t);
    if (s.rows == 0)
        return data_fail(reader, 0, "it holds no numbers");
    if (!check_survey(&t, &s))
        return false;
    if (s.empty_columns > t.skipped_columns)
        t.skipped_columns = s.empty_columns;
    note_doubts(&t, &s);

    const Leaf **members = match_header(&t, &s);
    if (members)
        return data_prepare_elements(reader, shape_of_line(s.rows)) && read_values(&t, members);
    uint64_t count = s.count - s.rows * t.skipped_columns, width = s.width - t.skipped_columns;
    bool is_line = s.uneven_line || s.rows == 1 || width == 1;
    Shape shape = is_line ? shape_of_line(count) : (Shape){.rank = 2, .sides = {s.rows, width}};
    return data_prepare(reader, shape) && read_values(&t, NULL);
}
