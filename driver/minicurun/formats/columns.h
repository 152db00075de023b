/* Named columns, which are a .npy record's fields or a table's header, and the members of a struct that they fill. */
#ifndef MINICU_DRIVER_MINICURUN_FORMATS_COLUMNS_H
#define MINICU_DRIVER_MINICURUN_FORMATS_COLUMNS_H

#include "driver/minicurun/formats/data.h"

typedef VEC(const char *) ColumnNames;

/* An element's columns are its leaves, and then its bit-fields. */
size_t columns_count(const Layout *layout);
const Leaf *columns_leaf(const Layout *layout, size_t column);

/* The name of each, such as "place.x" or "m[2]". No two are the same. */
ColumnNames columns_names(Arena *arena, const Layout *layout);

/* If a file's columns name each leaf of the reader's struct, the member for each column, or NULL for one to pass over.
 * Otherwise NULL, and the values are taken in order. A note tells of all that is not as the struct has it. */
const Leaf **columns_match(DataReader *reader, ColumnNames names);

#endif
