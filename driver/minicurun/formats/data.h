/* Data files: a buffer as an array, a table, an image or raw bytes. Each format reads from memory and writes to memory.
 */
#ifndef MINICU_DRIVER_MINICURUN_FORMATS_DATA_H
#define MINICU_DRIVER_MINICURUN_FORMATS_DATA_H

#include "driver/minicurun/arguments/contents.h"
#include "support/vec.h"

/* The most that a data file may hold, both on disk and once it is read. */
#ifndef MAX_DATA_SIZE // the fuzzer sets a smaller one
#define MAX_DATA_SIZE ((uint64_t)4 << 30)
#endif

/* What the user should know of how a file was read. */
typedef struct DataNote {
    const char *text; // starts with the path
    bool is_doubt;    // the values may not be those that were meant, so even a quiet run shows it
} DataNote;

typedef struct DataReader {
    Arena *arena;
    const char *path; // for messages
    const char *bytes;
    size_t size;
    bool wants_gray;   // of an image: one channel
    bool wants_alpha;  // of an image: four channels rather than three, as a texture needs
    Contents contents; // the result. Set `layout` first; if it is NULL, only .npy can be read, as its own type.
    VEC(DataNote) notes;
    const char *error; // why reading failed, starting with the path
} DataReader;

/* A file is written a piece at a time, so that neither the buffer nor its text is ever whole in memory. */
typedef struct DataPiece {
    Shape whole;
    uint64_t first;    // the index of its first element; at 0 the file begins
    Contents contents; // its own elements, as BYTES
} DataPiece;

typedef struct DataFormat {
    const char *extension;
    bool (*read)(DataReader *reader);
    /* Gives NULL, or why the piece cannot be saved. */
    const char *(*write)(const DataPiece *piece, Text *out);
    /* Only an image's format has this, and is written in one piece. It gives NULL, or why contents of this layout and
     * shape are no such image. */
    const char *(*check_image)(const Contents *contents);
    bool keeps_bit_fields, keeps_unions;
} DataFormat;

/* By the extension of `path`; NULL if there is none such. */
const DataFormat *data_format_of(const char *path);

/* ".npy, .csv, ...", for messages. */
extern const char DATA_EXTENSIONS[];

/* ---- For the formats ---- */

/* Sets the reader's error, and returns false. `line` may be 0. */
bool data_fail(DataReader *reader, size_t line, const char *format, ...) PRINTF_LIKE(3, 4);

void data_note(DataReader *reader, size_t line, const char *format, ...) PRINTF_LIKE(3, 4);
void data_doubt(DataReader *reader, size_t line, const char *format, ...) PRINTF_LIKE(3, 4);

/* Makes room for elements of this shape. */
bool data_prepare_elements(DataReader *reader, Shape elements);

/* The same for numbers of this shape: it works out the shape of the elements that they make up. */
bool data_prepare(DataReader *reader, Shape numbers);

bool table_read(DataReader *reader);
const char *table_write_commas(const DataPiece *piece, Text *out);
const char *table_write_tabs(const DataPiece *piece, Text *out);
const char *table_write_column(const DataPiece *piece, Text *out);

#endif
