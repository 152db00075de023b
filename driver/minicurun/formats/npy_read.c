/* Reading a .npy file. */
#include "driver/minicurun/formats/npy.h"
#include "support/encoding.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { DEEPEST_RECORD = 16, LONGEST_NAME = 1024 };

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
    ColumnNames names; // of each column, if they are a record's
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

static bool add_column(Header *h, const char *type, const char *name) {
    const char *code = type + (*type && strchr("<>|=", *type));
    if (code[0] == 'V' && strtoull(code + 1, NULL, 10) <= UINT32_MAX) { // padding
        h->record_size += strtoull(code + 1, NULL, 10);
        return true;
    }
    for (MinicuTypeKind kind = MINICU_TYPE_BOOL; kind <= MINICU_TYPE_F64; kind++) {
        if (strcmp(code, npy_code_of(kind)) != 0)
            continue;
        VEC_PUSH(h->reader->arena, &h->columns, (Column){kind, type[0] == '>', h->record_size});
        if (*name)
            VEC_PUSH(h->reader->arena, &h->names, name);
        h->record_size += scalar_size(kind);
        return true;
    }
    return data_fail(h->reader, 0, "its type '%.16s' is not supported: it must be bool, an integer or a real float",
                     type);
}

/* "[1][0]", for an element of an array of this shape. */
static const char *spell_subscripts(Arena *arena, const Shape *shape, uint64_t index) {
    const char *subscripts = "";
    for (size_t axis = shape->rank; axis-- > 0; index /= shape->sides[axis])
        subscripts = arena_printf(arena, "[%" PRIu64 "]%s", index % shape->sides[axis], subscripts);
    return subscripts;
}

/* Makes an array of the field `name`, whose columns start at `first` and whose bytes at `offset`. */
static bool repeat_field(Header *h, const char *name, size_t first, uint64_t offset, const Shape *shape) {
    Arena *arena = h->reader->arena;
    size_t width = h->columns.count - first;
    uint64_t size = h->record_size - offset, count = shape_count(shape);
    if (width == 0 || count == 0 || h->names.count != h->columns.count || size > UINT32_MAX)
        return false;
    if (count > MAX_LEAVES || first + count * width > MAX_LEAVES)
        return data_fail(h->reader, 0, "its records hold more than the limit of %d values", MAX_LEAVES);
    for (size_t i = width; i < count * width; i++) {
        Column column = h->columns.items[first + i % width];
        const char *copied_name = h->names.items[first + i % width];
        column.offset += i / width * size;
        VEC_PUSH(arena, &h->columns, column);
        VEC_PUSH(arena, &h->names, copied_name);
    }
    for (size_t i = 0; i < count * width; i++) {
        const char **own = &h->names.items[first + i];
        *own = arena_printf(arena, "%s%s%s", name, spell_subscripts(arena, shape, i / width), *own + strlen(name));
    }
    h->record_size = offset + count * size;
    return true;
}

static bool take_type(Header *h, const char *name, unsigned depth);

/* ('x', '<f4'), or an array: ('id', '<i4', (2,)) */
static bool take_field(Header *h, const char *record, unsigned depth) {
    const char *own = take(h, "(") ? take_string(h) : NULL;
    if (!own || !take(h, ","))
        return false;
    const char *name = *record ? arena_printf(h->reader->arena, "%s.%s", record, own) : own;
    size_t first = h->columns.count;
    uint64_t offset = h->record_size;
    if (strlen(name) > LONGEST_NAME || !take_type(h, name, depth + 1))
        return false;
    if (h->columns.count > MAX_LEAVES)
        return data_fail(h->reader, 0, "its records hold more than the limit of %d values", MAX_LEAVES);
    Shape shape;
    if (take(h, ",") && !(take_shape(h, &shape) && repeat_field(h, name, first, offset, &shape)))
        return false;
    return take(h, ")");
}

/* '<f4', or the fields of a record in square brackets. */
static bool take_type(Header *h, const char *name, unsigned depth) {
    if (!take(h, "[")) {
        const char *type = take_string(h);
        return type && add_column(h, type, name);
    }
    if (depth == DEEPEST_RECORD)
        return data_fail(h->reader, 0, "its records are nested past the limit of %d levels", DEEPEST_RECORD);
    while (!take(h, "]")) {
        if (!take_field(h, name, depth))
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
        return take_type(h, "", 0);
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

/* Before version 3, a header is in Latin-1. */
static const char *header_text(Arena *arena, const char *bytes, size_t size, unsigned version) {
    if (version == 3)
        return arena_strndup(arena, bytes, size);
    char *text = arena_alloc(arena, 2 * size + 1);
    for (size_t i = 0, length = 0; i < size; i++)
        length += encoding_write_utf8(text + length, (unsigned char)bytes[i]);
    return text;
}

/* Gives where the values start, or 0. */
static size_t read_header(DataReader *reader, Header *header) {
    const unsigned char *bytes = (const unsigned char *)reader->bytes;
    if (reader->size < NPY_MAGIC_SIZE + 6 || memcmp(bytes, NPY_MAGIC, NPY_MAGIC_SIZE) != 0)
        return data_fail(reader, 0, "it is not a .npy file, as it does not start with NumPy's mark");
    unsigned version = bytes[NPY_MAGIC_SIZE];
    if (version < 1 || version > 3)
        return data_fail(reader, 0, "it is in version %u of the .npy format; versions 1 to 3 are supported", version);
    Scalar length = scalar_load(version == 1 ? MINICU_TYPE_U16 : MINICU_TYPE_U32, bytes + NPY_MAGIC_SIZE + 2);
    size_t start = NPY_MAGIC_SIZE + 2 + scalar_size(length.kind);
    if (length.bits > reader->size - start)
        return data_fail(reader, 0, "it is truncated, within its header");
    header->next = header_text(reader->arena, reader->bytes + start, length.bits, version);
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

/* `members` is that of columns_match(). */
static bool read_values(DataReader *reader, const Header *h, const Leaf **members, const char *records) {
    Contents *contents = &reader->contents;
    for (uint64_t i = 0, index = 0, count = shape_count(&h->shape); i < count; i++) {
        const char *record = records + (h->is_column_major ? column_major_index(&h->shape, i) : i) * h->record_size;
        for (size_t j = 0; j < h->columns.count; j++, index++) {
            const Leaf *leaf = members ? members[j] : contents_leaf(contents, index);
            if (!leaf)
                continue;
            uint64_t element = members ? i : index / contents->layout->leaf_count;
            Scalar value = load_column(&h->columns.items[j], record), converted;
            const char *fault = scalar_convert(leaf->kind, value, &converted);
            if (!fault)
                fault = leaf_store(leaf, contents->bytes + element * contents->layout->size, converted);
            if (fault)
                return data_fail(reader, 0, "value %" PRIu64 ", which is %s, %s, so it does not fit %s", index,
                                 scalar_spell(value).text, fault, scalar_type_name(leaf->kind));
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
    const Leaf **members = header.names.count == header.columns.count ? columns_match(reader, header.names) : NULL;
    if (members)
        return data_prepare_elements(reader, header.shape) &&
               read_values(reader, &header, members, reader->bytes + start);
    Shape numbers = header.shape;
    if (header.columns.count > 1 && numbers.rank < MAX_RANK)
        numbers.sides[numbers.rank++] = header.columns.count;
    else
        numbers.sides[numbers.rank - 1] *= header.columns.count;
    return data_prepare(reader, numbers) && read_values(reader, &header, NULL, reader->bytes + start);
}
