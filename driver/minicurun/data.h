/* Data files: a buffer as .npy, .csv, .txt, .bin or .png. Each format reads from memory and writes to memory. */
#ifndef MINICU_DRIVER_MINICURUN_DATA_H
#define MINICU_DRIVER_MINICURUN_DATA_H

#include "driver/minicurun/contents.h"

/* The most that a data file may hold, both on disk and once it is read. */
#ifndef MAX_DATA_SIZE // the fuzzer sets a smaller one
#define MAX_DATA_SIZE ((uint64_t)4 << 30)
#endif

typedef struct DataReader {
    Arena *arena;
    const char *path; // for messages
    const char *bytes;
    size_t size;
    bool wants_gray;      // of a PNG: one channel
    bool wants_alpha;     // of a PNG: four channels rather than three, as a texture needs
    Contents contents;    // the result. Set `layout` first; if it is NULL, only .npy can be read, as its own type.
    size_t heading_lines; // of a table: how many were passed over as its title and header
    const char *error;    // why reading failed, starting with the path
} DataReader;

typedef struct DataFormat {
    const char *extension;
    bool (*read)(DataReader *reader);
    /* Gives NULL, or why the contents cannot be saved. Their recipe is BYTES. */
    const char *(*write)(const Contents *contents, Text *out);
} DataFormat;

/* By the extension of `path`; NULL if there is none such. */
const DataFormat *data_format_of(const char *path);

/* ".npy, .csv, .txt, .bin or .png", for messages. */
extern const char DATA_EXTENSIONS[];

/* ---- For the formats ---- */

/* Sets the reader's error, and returns false. `line` may be 0. */
bool data_fail(DataReader *reader, size_t line, const char *format, ...) PRINTF_LIKE(3, 4);

/* Makes room for numbers of this shape, and works out the shape of the elements that they make up. */
bool data_prepare(DataReader *reader, Shape numbers);

bool npy_read(DataReader *reader);
const char *npy_write(const Contents *contents, Text *out);

bool table_read(DataReader *reader);
const char *table_write_rows(const Contents *contents, Text *out);
const char *table_write_column(const Contents *contents, Text *out);

bool image_read(DataReader *reader);
const char *image_write(const Contents *contents, Text *out);

/* Gives NULL, or why contents of this layout and shape are no image. */
const char *image_check(const Contents *contents);

#endif
