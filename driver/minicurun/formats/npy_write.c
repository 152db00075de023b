/* Writing a .npy file. */
#include "driver/minicurun/formats/npy.h"
#include "support/encoding.h"

#include <inttypes.h>

enum { HEADER_ALIGNMENT = 64 };

const char *npy_code_of(MinicuTypeKind kind) {
    switch (kind) {
    case MINICU_TYPE_BOOL: return "b1";
    case MINICU_TYPE_I8: return "i1";
    case MINICU_TYPE_U8: return "u1";
    case MINICU_TYPE_I16: return "i2";
    case MINICU_TYPE_U16: return "u2";
    case MINICU_TYPE_I32: return "i4";
    case MINICU_TYPE_U32: return "u4";
    case MINICU_TYPE_I64: return "i8";
    case MINICU_TYPE_U64:
    case MINICU_TYPE_POINTER:
    case MINICU_TYPE_TEXTURE: return "u8";
    case MINICU_TYPE_F16: return "f2";
    case MINICU_TYPE_F32: return "f4";
    case MINICU_TYPE_F64: return "f8";
    case MINICU_TYPE_BF16:
    case MINICU_TYPE_VOID:
    case MINICU_TYPE_ARRAY:
    case MINICU_TYPE_STRUCT:
    case MINICU_TYPE_FUNCTION: return NULL;
    }
    UNREACHABLE();
}

/* NumPy has no bfloat16, and a float holds each exactly. */
static MinicuTypeKind stored_kind(MinicuTypeKind kind) {
    return kind == MINICU_TYPE_BF16 ? MINICU_TYPE_F32 : kind;
}

static void add_type(Text *header, MinicuTypeKind kind) {
    kind = stored_kind(kind);
    text_printf(header, "'%c%s'", scalar_size(kind) == 1 ? '|' : '<', npy_code_of(kind));
}

/* A name comes from the PTX's comments, and must stay inside its quotes whatever it holds. */
static void add_name(Text *header, const char *name) {
    text_add_char(header, '\'');
    while (*name) {
        uint32_t character;
        size_t size = encoding_read_utf8(name, &character);
        bool is_safe = size > 0 && character >= ' ' && character != '\'' && character != '\\';
        text_add_bytes(header, is_safe ? name : "_", is_safe ? size : 1);
        name += is_safe ? size : 1;
    }
    text_add_char(header, '\'');
}

static void add_record_type(Text *header, const Layout *layout) {
    ColumnNames names = columns_names(header->arena, layout);
    for (size_t i = 0; i < names.count; i++) {
        text_add(header, i ? ", (" : "[(");
        add_name(header, names.items[i]);
        text_add(header, ", ");
        add_type(header, columns_leaf(layout, i)->kind);
        text_add_char(header, ')');
    }
    text_add_char(header, ']');
}

/* A vector such as float4 adds an axis; any other struct is a record. */
static void add_dictionary(Text *header, const Layout *layout, const Shape *shape) {
    bool is_uniform = layout_is_uniform(layout), adds_axis = is_uniform && layout->leaf_count > 1;
    text_add(header, "{'descr': ");
    if (is_uniform)
        add_type(header, layout->leaves[0].kind);
    else
        add_record_type(header, layout);
    text_add(header, ", 'fortran_order': False, 'shape': (");
    for (size_t i = 0; i < shape->rank; i++)
        text_printf(header, "%s%" PRIu64, i ? ", " : "", shape->sides[i]);
    if (adds_axis)
        text_printf(header, ", %zu", layout->leaf_count);
    text_add(header, shape->rank == 1 && !adds_axis ? ",), }" : "), }");
}

/* The oldest that can hold the header: 2 has a longer length, and 3 has UTF-8. */
static char version_for(const Text *header) {
    for (size_t i = 0; i < header->length; i++)
        if (header->bytes[i] & 0x80)
            return 3;
    return header->length + HEADER_ALIGNMENT > UINT16_MAX ? 2 : 1;
}

static void write_header(const DataPiece *piece, Text *out) {
    Text header = {.arena = out->arena};
    add_dictionary(&header, piece->contents.layout, &piece->whole);
    const char version[2] = {version_for(&header), 0};
    size_t length_size = version[0] == 1 ? 2 : 4;
    while ((NPY_MAGIC_SIZE + sizeof version + length_size + header.length + 1) % HEADER_ALIGNMENT != 0)
        text_add_char(&header, ' ');
    text_add_char(&header, '\n');

    text_add(out, NPY_MAGIC);
    text_add_bytes(out, version, sizeof version);
    text_add_bytes(out, (const char *)&header.length, length_size);
    text_add_bytes(out, header.bytes, header.length);
}

const char *npy_write(const DataPiece *piece, Text *out) {
    const Contents *contents = &piece->contents;
    const Layout *layout = contents->layout;
    if (piece->first == 0)
        write_header(piece, out);
    if (layout_is_uniform(layout) && stored_kind(layout->leaves[0].kind) == layout->leaves[0].kind) {
        text_add_bytes(out, (const char *)contents->bytes, contents_size(contents));
        return NULL;
    }
    for (uint64_t i = 0, count = contents_count(contents); i < count; i++) {
        for (size_t column = 0; column < columns_count(layout); column++) {
            Scalar value = leaf_load(columns_leaf(layout, column), contents->bytes + i * layout->size);
            scalar_convert(stored_kind(value.kind), value, &value);
            text_add_bytes(out, (const char *)&value.bits, scalar_size(value.kind));
        }
    }
    return NULL;
}
