/* What stands around a table's values: titles and a header above them, and the rows' names to their left. */
#ifndef MINICU_DRIVER_MINICURUN_FORMATS_HEADINGS_H
#define MINICU_DRIVER_MINICURUN_FORMATS_HEADINGS_H

#include "driver/minicurun/formats/columns.h"
#include "driver/minicurun/formats/rows.h"

typedef struct Headings {
    size_t last_line;   // 0 if the values come first
    ColumnNames names;  // the cells of that line, which may be the columns' names
    bool has_row_names; // the first column holds no values
} Headings;

/* Moves from the start of the text to the first row of values. */
Headings headings_skip(Rows *rows);

/* Whether the latest row's cells from `first` on are 0, 1, 2 and so on, as pandas names columns by default. */
bool headings_are_counted(const Rows *rows, size_t first);

#endif
