/* Fuzzes the readers of data files. What one of them accepts must also be saved and read back as the same values. */
#include "driver/minicurun/formats/data.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

/* A number of each kind in turn, or a struct with padding. */
static const MinicuType *choose_type(Arena *arena, size_t choice) {
    if (choice > 0)
        return minicu_scalar_type((MinicuTypeKind)choice);
    const MinicuField tag = {.name = "tag", .type = minicu_scalar_type(MINICU_TYPE_U8)},
                      value = {.name = "value", .offset = 4, .type = minicu_scalar_type(MINICU_TYPE_F32)};
    const MinicuField *fields[] = {arena_copy(arena, &tag, sizeof tag), arena_copy(arena, &value, sizeof value)};
    MinicuType type = {.kind = MINICU_TYPE_STRUCT,
                       .spelling = "Pair",
                       .size = 8,
                       .fields = arena_copy(arena, fields, sizeof fields),
                       .field_count = 2};
    return arena_copy(arena, &type, sizeof type);
}

static void check_round_trip(Arena *arena, const Contents *contents, const char *path) {
    const DataFormat *format = data_format_of(path);
    Text file = {.arena = arena};
    DataReader again = {.arena = arena, .path = path, .contents = {.layout = contents->layout}};
    if (format->write(&(DataPiece){contents->shape, 0, *contents}, &file))
        return;
    again.bytes = file.bytes;
    again.size = file.length;
    if (!format->read(&again) || contents_count(&again.contents) != contents_count(contents))
        abort();
    for (uint64_t i = 0; i < contents_count(contents) * contents->layout->leaf_count; i++)
        if (!scalar_is_close(contents_value(&again.contents, i), contents_value(contents, i), (Tolerance){0, 0}))
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static const char *const paths[] = {"a.npy", "a.csv", "a.txt", "a.png", "a.tsv", "a.ppm"};
    Arena arena = {0};
    const Layout *layout = layout_of(&arena, choose_type(&arena, size % (MINICU_TYPE_F64 + 1)));
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        DataReader reader = {.arena = &arena,
                             .path = paths[i],
                             .bytes = (const char *)bytes,
                             .size = size,
                             .wants_gray = size % 3 == 0 && layout->leaf_count == 1,
                             .contents = {.layout = layout}};
        bool is_read = data_format_of(paths[i])->read(&reader);
        if (is_read == (reader.error != NULL))
            abort();
        if (!is_read || contents_count(&reader.contents) > 4096)
            continue;
        if (!data_format_of(paths[i])->check_image) // an image is rounded, and may gain or lose channels
            check_round_trip(&arena, &reader.contents, paths[i]);
        if (layout->leaves[0].kind != MINICU_TYPE_BOOL) // whose bytes may be above 1 in a .npy, but not in text
            check_round_trip(&arena, &reader.contents, "b.csv");
    }
    arena_release(&arena);
    return 0;
}
