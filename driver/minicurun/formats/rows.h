/* Text as rows of cells, whichever of commas, semicolons, tabs or spaces separate them. */
#ifndef MINICU_DRIVER_MINICURUN_FORMATS_ROWS_H
#define MINICU_DRIVER_MINICURUN_FORMATS_ROWS_H

#include "support/text.h"
#include "support/vec.h"

typedef struct Position {
    const char *next;
    size_t line;
} Position;

typedef struct Rows {
    char separator;    // a space stands for any run of blanks
    Position position; // of the next row; set it to go back

    // The latest row, less the empty cells at its end.
    size_t line;
    size_t empty_line;  // the last line before it that was passed over as empty, or 0
    const char *source; // where its line starts
    Text cells;         // each ends in a NUL
    VEC(size_t) starts; // where each lies in `cells`
} Rows;

/* `text` ends in a NUL, and its lines in \n. */
Rows rows_open(Arena *arena, const char *text);

/* Reads the next row that is neither empty nor a comment; false at the end. A line of `""` alone is a row, of one
 * empty cell: that is how a program writes a missing value in a table of one column. */
bool rows_next(Rows *r);

/* A cell of the latest row, without its quotes or the blanks around it. */
char *rows_cell(const Rows *r, size_t column);

bool rows_starts_as_number(const char *text);

/* Digits with points, commas and other marks between them count too: they are judged once the table's style is known.
 */
bool rows_is_numeric(const char *text);

/* A spreadsheet's #DIV/0! or #N/A stands where a value should, and must not pass for a comment. */
bool rows_is_error_mark(const char *text);

#endif
