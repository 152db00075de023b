/* NumPy's .npy files, versions 1 to 3: a header in Python's syntax, and then the values.
 *
 *     \x93NUMPY 1 0 LENGTH {'descr': '<f4', 'fortran_order': False, 'shape': (480, 640), }
 */
#ifndef MINICU_DRIVER_MINICURUN_FORMATS_NPY_H
#define MINICU_DRIVER_MINICURUN_FORMATS_NPY_H

#include "driver/minicurun/formats/columns.h"

#define NPY_MAGIC "\x93NUMPY"
enum { NPY_MAGIC_SIZE = sizeof NPY_MAGIC - 1 };

/* NumPy's name for a type, without its byte order; NULL if it has none. */
const char *npy_code_of(MinicuTypeKind kind);

bool npy_read(DataReader *reader);
const char *npy_write(const DataPiece *piece, Text *out);

#endif
