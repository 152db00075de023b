/* The table of data formats, what they share, and the simplest of them: raw bytes. */
#include "driver/minicurun/data.h"

#include "support/file.h"

#include <inttypes.h>

bool data_fail(DataReader *reader, size_t line, const char *format, ...) {
    va_list args;
    va_start(args, format);
    const char *cause = arena_vprintf(reader->arena, format, args);
    va_end(args);
    reader->error = line ? arena_printf(reader->arena, "%s:%zu: %s", reader->path, line, cause)
                         : arena_printf(reader->arena, "%s: %s", reader->path, cause);
    return false;
}

bool data_prepare(DataReader *reader, Shape numbers) {
    Contents *contents = &reader->contents;
    uint64_t count = shape_count(&numbers), leaves = contents->layout->leaf_count;
    if (count == 0)
        return data_fail(reader, 0, "it holds no values");
    if (count % leaves != 0)
        return data_fail(reader, 0, "its %" PRIu64 " values do not make whole elements of '%s', which has %" PRIu64,
                         count, contents->layout->type->spelling, leaves);
    uint64_t *last = &numbers.sides[numbers.rank - 1];
    if (leaves > 1 && *last == leaves && numbers.rank > 1)
        numbers.rank--;
    else if (*last % leaves == 0)
        *last /= leaves;
    else
        numbers = shape_of_line(count / leaves);
    contents->shape = numbers;
    if (contents_size(contents) > MAX_DATA_SIZE)
        return data_fail(reader, 0, "its values are past the limit of %" PRIu64 " MiB", MAX_DATA_SIZE >> 20);
    contents->recipe = RECIPE_BYTES;
    contents->bytes = arena_alloc(reader->arena, contents_size(contents));
    return true;
}

static bool binary_read(DataReader *reader) {
    Contents *contents = &reader->contents;
    if (reader->size == 0)
        return data_fail(reader, 0, "it holds no values");
    if (reader->size % contents->layout->size != 0)
        return data_fail(reader, 0, "its %zu bytes do not make whole elements of '%s', which has %" PRIu64,
                         reader->size, contents->layout->type->spelling, contents->layout->size);
    contents->shape = shape_of_line(reader->size / contents->layout->size);
    contents->recipe = RECIPE_BYTES;
    contents->bytes = arena_copy(reader->arena, reader->bytes, reader->size);
    return true;
}

static const char *binary_write(const Contents *contents, Text *out) {
    text_add_bytes(out, (const char *)contents->bytes, contents_size(contents));
    return NULL;
}

const char DATA_EXTENSIONS[] = ".npy, .csv, .txt, .bin or .png";

static const DataFormat formats[] = {
    {".npy", npy_read, npy_write},
    {".csv", table_read, table_write_rows},
    {".txt", table_read, table_write_column},
    {".bin", binary_read, binary_write},
    {".png", image_read, image_write},
};

const DataFormat *data_format_of(const char *path) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (file_has_extension(path, formats[i].extension))
            return &formats[i];
    return NULL;
}
