/* The table of data formats, what they share, and the simplest of them: raw bytes. */
#include "driver/minicurun/formats/data.h"

#include "driver/minicurun/formats/image.h"
#include "driver/minicurun/formats/npy.h"
#include "support/file.h"

#include <inttypes.h>

static const char *at_line(const DataReader *reader, size_t line, const char *text) {
    if (line == 0)
        return arena_printf(reader->arena, "%s: %s", reader->path, text);
    return arena_printf(reader->arena, "%s:%zu: %s", reader->path, line, text);
}

bool data_fail(DataReader *reader, size_t line, const char *format, ...) {
    va_list args;
    va_start(args, format);
    reader->error = at_line(reader, line, arena_vprintf(reader->arena, format, args));
    va_end(args);
    return false;
}

PRINTF_LIKE(4, 0)
static void add_note(DataReader *reader, bool is_doubt, size_t line, const char *format, va_list args) {
    const char *text = at_line(reader, line, arena_vprintf(reader->arena, format, args));
    VEC_PUSH(reader->arena, &reader->notes, (DataNote){text, is_doubt});
}

void data_note(DataReader *reader, size_t line, const char *format, ...) {
    va_list args;
    va_start(args, format);
    add_note(reader, false, line, format, args);
    va_end(args);
}

void data_doubt(DataReader *reader, size_t line, const char *format, ...) {
    va_list args;
    va_start(args, format);
    add_note(reader, true, line, format, args);
    va_end(args);
}

bool data_prepare_elements(DataReader *reader, Shape elements) {
    Contents *contents = &reader->contents;
    contents->shape = elements;
    if (contents_count(contents) == 0)
        return data_fail(reader, 0, "it holds no values");
    if (contents_size(contents) > MAX_DATA_SIZE)
        return data_fail(reader, 0, "its values are past the limit of %" PRIu64 " MiB", MAX_DATA_SIZE >> 20);
    contents->recipe = RECIPE_BYTES;
    contents->bytes = arena_alloc(reader->arena, contents_size(contents));
    return true;
}

bool data_prepare(DataReader *reader, Shape numbers) {
    Contents *contents = &reader->contents;
    uint64_t count = shape_count(&numbers), leaves = contents->layout->leaf_count;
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
    return data_prepare_elements(reader, numbers);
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

static const char *binary_write(const DataPiece *piece, Text *out) {
    text_add_bytes(out, (const char *)piece->contents.bytes, contents_size(&piece->contents));
    return NULL;
}

const char DATA_EXTENSIONS[] = ".npy, .csv, .tsv, .txt, .bin, .png, .pgm or .ppm";

static const DataFormat formats[] = {
    {".npy", npy_read, npy_write, .keeps_bit_fields = true},
    {".csv", table_read, .write = table_write_commas},
    {".tsv", table_read, .write = table_write_tabs},
    {".txt", table_read, .write = table_write_column},
    {".bin", binary_read, binary_write, .keeps_bit_fields = true, .keeps_unions = true},
    {".png", image_read_png, image_write_png, .check_image = image_check},
    {".pgm", netpbm_read, netpbm_write_gray, .check_image = netpbm_check_gray},
    {".ppm", netpbm_read, netpbm_write_color, .check_image = image_check},
};

const DataFormat *data_format_of(const char *path) {
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (file_has_extension(path, formats[i].extension))
            return &formats[i];
    return NULL;
}
