/* NumPy's .npy files, versions 1 to 3: a header in Python's syntax, and then the values.
 *
 *     \x93NUMPY 1 0 LENGTH {'descr': '<f4', 'fortran_order': False, 'shape': (480, 640), }
 */
#include "driver/minicurun/data.h"
#include "support/vec.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static const char MAGIC[] = "\x93NUMPY";
enum { MAGIC_SIZE = 6, HEADER_ALIGNMENT = 64 };

typedef struct Code {
    const char *text;
    MinicuTypeKind kind;
} Code;

static const Code codes[] = {
    {"b1", MINICU_TYPE_BOOL}, {"i1", MINICU_TYPE_I8},  {"u1", MINICU_TYPE_U8},  {"i2", MINICU_TYPE_I16},
    {"u2", MINICU_TYPE_U16},  {"i4", MINICU_TYPE_I32}, {"u4", MINICU_TYPE_U32}, {"i8", MINICU_TYPE_I64},
    {"u8", MINICU_TYPE_U64},  {"f2", MINICU_TYPE_F16}, {"f4", MINICU_TYPE_F32}, {"f8", MINICU_TYPE_F64},
};

/* ---- Reading ---- */

/* One number of a record. A plain array's records have one. */
typedef struct Column {
    MinicuTypeKind kind;
    bool is_big_endian;
    uint64_t offset;
} Column;

typedef struct Header {
    DataReader *reader;
    const char *next;
    VEC(Column) columns;
    uint64_t record_size;
    bool is_column_major;
    Shape shape;
} Header;

static bool take(Header *h, const char *text) {
    h->next += strspn(h->next, " \t\r\n");
    if (strncmp(h->next, text, strlen(text)) != 0)
        return false;
    h->next += strlen(text);
    return true;
}

/* NULL if no string is next. */
static const char *take_string(Header *h) {
    const char *quote = take(h, "'") ? "'" : take(h, "\"") ? "\"" : NULL;
    const char *start = h->next, *end = quote ? strstr(start, quote) : NULL;
    if (!end)
        return NULL;
    h->next = end + 1;
    return arena_strndup(h->reader->arena, start, (size_t)(end - start));
}

static bool take_shape(Header *h, Shape *shape) {
    *shape = (Shape){.sides = {1}};
    if (!take(h, "("))
        return false;
    while (!take(h, ")")) {
        if (shape->rank == MAX_RANK)
            return data_fail(h->reader, 0, "it has more than the limit of %d dimensions", MAX_RANK);
        if (*h->next < '0' || *h->next > '9')
            return false;
        char *end;
        shape->sides[shape->rank++] = strtoull(h->next, &end, 10);
        h->next = end;
        take(h, "L"); // Python 2's long
        take(h, ",");
    }
    shape->rank += shape->rank == 0;
    return true;
}

static bool add_columns(Header *h, const char *type, uint64_t count) {
    const char *code = type + (*type && strchr("<>|=", *type));
    if (code[0] == 'V' && count == 1 && strtoull(code + 1, NULL, 10) <= UINT32_MAX) { // padding
        h->record_size += strtoull(code + 1, NULL, 10);
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(codes); i++) {
        if (strcmp(code, codes[i].text) != 0)
            continue;
        if (count > MAX_LEAVES - h->columns.count)
            return data_fail(h->reader, 0, "its records hold more than the limit of %d values", MAX_LEAVES);
        for (; count-- > 0; h->record_size += scalar_size(codes[i].kind))
            VEC_PUSH(h->reader->arena, &h->columns, (Column){codes[i].kind, type[0] == '>', h->record_size});
        return true;
    }
    return data_fail(h->reader, 0, "its type '%.16s' is not supported: it must be bool, an integer or a real float",
                     type);
}

/* '<f4', or the fields of a record: [('x', '<f4'), ('id', '<i4', (2,))] */
static bool take_type(Header *h) {
    const char *type;
    if (!take(h, "["))
        return (type = take_string(h)) && add_columns(h, type, 1);
    while (!take(h, "]")) {
        Shape shape = shape_of_line(1);
        if (!take(h, "(") || !take_string(h) || !take(h, ",") || !(type = take_string(h)))
            return false;
        if (take(h, ",") && !take_shape(h, &shape))
            return false;
        if (!take(h, ")") || !add_columns(h, type, shape_count(&shape)))
            return false;
        take(h, ",");
    }
    return true;
}

static bool take_entry(Header *h) {
    const char *key = take_string(h);
    if (!key || !take(h, ":"))
        return false;
    if (strcmp(key, "descr") == 0)
        return take_type(h);
    if (strcmp(key, "shape") == 0)
        return take_shape(h, &h->shape);
    h->is_column_major = take(h, "True");
    return strcmp(key, "fortran_order") == 0 && (h->is_column_major || take(h, "False"));
}

static bool take_dictionary(Header *h) {
    if (!take(h, "{"))
        return false;
    while (!take(h, "}")) {
        if (!take_entry(h))
            return false;
        take(h, ",");
    }
    return h->columns.count > 0 && h->shape.rank > 0;
}

/* Gives where the values start, or 0. */
static size_t read_header(DataReader *reader, Header *header) {
    const unsigned char *bytes = (const unsigned char *)reader->bytes;
    if (reader->size < MAGIC_SIZE + 6 || memcmp(bytes, MAGIC, MAGIC_SIZE) != 0)
        return data_fail(reader, 0, "it is not a .npy file, as it does not start with NumPy's mark");
    unsigned version = bytes[MAGIC_SIZE];
    if (version < 1 || version > 3)
        return data_fail(reader, 0, "it is in version %u of the .npy format; versions 1 to 3 are supported", version);
    Scalar length = scalar_load(version == 1 ? MINICU_TYPE_U16 : MINICU_TYPE_U32, bytes + MAGIC_SIZE + 2);
    size_t start = MAGIC_SIZE + 2 + scalar_size(length.kind);
    if (length.bits > reader->size - start)
        return data_fail(reader, 0, "it is truncated, within its header");
    header->next = arena_strndup(reader->arena, reader->bytes + start, length.bits);
    if (!take_dictionary(header))
        return reader->error ? 0 : data_fail(reader, 0, "its header is malformed");
    return start + length.bits;
}

/* Where the record with this row-major index lies in a file whose first index runs fastest. */
static uint64_t column_major_index(const Shape *shape, uint64_t index) {
    uint64_t result = 0;
    for (size_t axis = shape->rank; axis-- > 0; index /= shape->sides[axis])
        result = result * shape->sides[axis] + index % shape->sides[axis];
    return result;
}

static Scalar load_column(const Column *column, const char *record) {
    Scalar value = scalar_load(column->kind, record + column->offset);
    if (column->is_big_endian)
        value.bits = __builtin_bswap64(value.bits) >> (64 - 8 * scalar_size(value.kind));
    return value;
}

static bool read_values(DataReader *reader, const Header *h, const char *records) {
    Contents *contents = &reader->contents;
    for (uint64_t i = 0, index = 0, count = shape_count(&h->shape); i < count; i++) {
        const char *record = records + (h->is_column_major ? column_major_index(&h->shape, i) : i) * h->record_size;
        for (size_t j = 0; j < h->columns.count; j++, index++) {
            MinicuTypeKind kind = contents_leaf(contents, index)->kind;
            Scalar value = load_column(&h->columns.items[j], record), converted;
            const char *fault = scalar_convert(kind, value, &converted);
            if (fault)
                return data_fail(reader, 0, "value %" PRIu64 ", which is %s, %s, so it does not fit %s", index,
                                 scalar_spell(value).text, fault, scalar_type_name(kind));
            contents_set_value(contents, index, converted);
        }
    }
    return true;
}

bool npy_read(DataReader *reader) {
    Header header = {.reader = reader};
    size_t start = read_header(reader, &header);
    if (start == 0)
        return false;
    uint64_t held = reader->size - start, count = shape_count(&header.shape);
    if (count != held / header.record_size || held % header.record_size != 0)
        return data_fail(reader, 0, "it is %s: its header gives the shape %s, but %" PRIu64 " bytes of values follow",
                         count > held / header.record_size ? "truncated" : "too long",
                         shape_spell(reader->arena, &header.shape), held);
    if (!reader->contents.layout)
        reader->contents.layout = layout_of(reader->arena, minicu_scalar_type(header.columns.items[0].kind));
    Shape numbers = header.shape;
    if (header.columns.count > 1 && numbers.rank < MAX_RANK)
        numbers.sides[numbers.rank++] = header.columns.count;
    else
        numbers.sides[numbers.rank - 1] *= header.columns.count;
    return data_prepare(reader, numbers) && read_values(reader, &header, reader->bytes + start);
}

/* ---- Writing ---- */

static void add_type(Text *header, MinicuTypeKind kind) {
    const char *code = "u8"; // for a pointer or a texture
    for (size_t i = 0; i < COUNT_OF(codes); i++)
        if (codes[i].kind == kind)
            code = codes[i].text;
    text_printf(header, "'%c%s'", scalar_size(kind) == 1 ? '|' : '<', code);
}

static void add_record_type(Text *header, const Layout *layout) {
    for (size_t i = 0; i < layout->leaf_count; i++) {
        const char *path = layout->leaves[i].path;
        text_add(header, i ? ", ('" : "[('");
        for (path += *path == '.'; *path; path++)
            text_add_char(header, (char)(*path >= '.' && *path <= 'z' && *path != '\\' ? *path : '_'));
        text_add(header, "', ");
        add_type(header, layout->leaves[i].kind);
        text_add_char(header, ')');
    }
    text_add_char(header, ']');
}

/* A vector such as float4 adds an axis; any other struct is a record. */
static void add_dictionary(Text *header, const Contents *contents) {
    const Layout *layout = contents->layout;
    bool is_uniform = layout_is_uniform(layout), adds_axis = is_uniform && layout->leaf_count > 1;
    text_add(header, "{'descr': ");
    if (is_uniform)
        add_type(header, layout->leaves[0].kind);
    else
        add_record_type(header, layout);
    text_add(header, ", 'fortran_order': False, 'shape': (");
    for (size_t i = 0; i < contents->shape.rank; i++)
        text_printf(header, "%s%" PRIu64, i ? ", " : "", contents->shape.sides[i]);
    if (adds_axis)
        text_printf(header, ", %zu", layout->leaf_count);
    text_add(header, contents->shape.rank == 1 && !adds_axis ? ",), }" : "), }");
}

const char *npy_write(const Contents *contents, Text *out) {
    Text header = {.arena = out->arena};
    add_dictionary(&header, contents);
    bool is_long = header.length + HEADER_ALIGNMENT > UINT16_MAX;
    size_t length_size = is_long ? 4 : 2;
    while ((MAGIC_SIZE + 2 + length_size + header.length + 1) % HEADER_ALIGNMENT != 0)
        text_add_char(&header, ' ');
    text_add_char(&header, '\n');

    text_add(out, MAGIC);
    text_add_bytes(out, is_long ? "\2\0" : "\1\0", 2);
    text_add_bytes(out, (const char *)&header.length, length_size);
    text_add_bytes(out, header.bytes, header.length);
    if (layout_is_uniform(contents->layout)) {
        text_add_bytes(out, (const char *)contents->bytes, contents_size(contents));
        return NULL;
    }
    for (uint64_t i = 0; i < contents_count(contents) * contents->layout->leaf_count; i++) {
        Scalar value = contents_value(contents, i);
        text_add_bytes(out, (const char *)&value.bits, scalar_size(value.kind));
    }
    return NULL;
}
