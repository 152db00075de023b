/* Writing a table of numbers as text. */
#include "driver/minicurun/formats/data.h"

static void write_rows(const DataPiece *piece, uint64_t width, char separator, Text *out) {
    const Layout *layout = piece->contents.layout;
    uint64_t column = piece->first * layout->leaf_count % width;
    const unsigned char *element = piece->contents.bytes;
    for (uint64_t left = contents_count(&piece->contents); left > 0; left--, element += layout->size) {
        for (size_t i = 0; i < layout->leaf_count; i++) {
            text_add(out, scalar_spell(leaf_load(&layout->leaves[i], element)).text);
            column = column + 1 < width ? column + 1 : 0;
            text_add_char(out, (char)(column ? separator : '\n'));
        }
    }
}

static uint64_t numbers_in_row(const DataPiece *piece) {
    return shape_count(&piece->whole) / piece->whole.sides[0] * piece->contents.layout->leaf_count;
}

const char *table_write_commas(const DataPiece *piece, Text *out) {
    write_rows(piece, numbers_in_row(piece), ',', out);
    return NULL;
}

const char *table_write_tabs(const DataPiece *piece, Text *out) {
    write_rows(piece, numbers_in_row(piece), '\t', out);
    return NULL;
}

const char *table_write_column(const DataPiece *piece, Text *out) {
    write_rows(piece, 1, '\n', out);
    return NULL;
}
