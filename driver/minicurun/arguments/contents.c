/* Layouts of elements, shapes of buffers, and the values that each recipe gives. */
#include "driver/minicurun/arguments/contents.h"

#include "support/vec.h"

#include <inttypes.h>
#include <string.h>

/* ---- Layouts ---- */

typedef struct Flattener {
    Arena *arena;
    VEC(Leaf) leaves, bit_fields;
    bool has_larger_union;
    size_t visits_left; // bounds the work for a type made of many empty parts
} Flattener;

static bool flatten(Flattener *f, const MinicuType *type, uint64_t offset, const char *path);

/* A long name is cut short, between two characters. */
static const char *path_of_field(Flattener *f, const char *path, const MinicuField *field) {
    enum { LONGEST_NAME = 64 };
    int length = (int)strnlen(field->name, LONGEST_NAME);
    while (length > 0 && (field->name[length] & 0xc0) == 0x80)
        length--;
    return length > 0 ? arena_printf(f->arena, "%s.%.*s", path, length, field->name) : path;
}

static bool flatten_struct(Flattener *f, const MinicuType *type, uint64_t offset, const char *path) {
    size_t count = type->is_union && type->field_count > 0 ? 1 : type->field_count;
    for (size_t i = 0; i < count; i++) {
        const MinicuField *field = type->fields[i];
        if (!flatten(f, field->type, offset + field->offset, path_of_field(f, path, field)))
            return false;
    }
    for (size_t i = 1; type->is_union && i < type->field_count; i++)
        f->has_larger_union |= type->fields[i]->type->size > type->fields[0]->type->size;
    for (size_t i = 0; !type->is_union && i < type->bit_field_count; i++) {
        const MinicuField *field = type->bit_fields[i];
        if (f->bit_fields.count == MAX_LEAVES)
            return false;
        VEC_PUSH(f->arena, &f->bit_fields,
                 (Leaf){field->type->kind, offset + field->offset, field->type, path_of_field(f, path, field),
                        field->bit_offset, field->bit_width});
    }
    return true;
}

/* False if the type has too many parts. */
static bool flatten(Flattener *f, const MinicuType *type, uint64_t offset, const char *path) {
    if (f->visits_left-- == 0 || f->leaves.count == MAX_LEAVES)
        return false;
    if (type->kind == MINICU_TYPE_STRUCT)
        return flatten_struct(f, type, offset, path);
    if (type->kind == MINICU_TYPE_ARRAY) {
        for (uint64_t i = 0; i < type->length; i++)
            if (!flatten(f, type->element, offset + i * type->element->size,
                         arena_printf(f->arena, "%s[%" PRIu64 "]", path, i)))
                return false;
    } else if (type->size > 0) {
        VEC_PUSH(f->arena, &f->leaves, (Leaf){.kind = type->kind, .offset = offset, .type = type, .path = path});
    }
    return true;
}

const Layout *layout_of(Arena *arena, const MinicuType *type) {
    Flattener f = {.arena = arena, .visits_left = 4 * MAX_LEAVES};
    if (!flatten(&f, type, 0, "") || f.leaves.count == 0)
        return layout_of(arena, minicu_scalar_type(MINICU_TYPE_U8));
    Layout layout = {.type = type,
                     .size = type->size,
                     .leaves = f.leaves.items,
                     .leaf_count = f.leaves.count,
                     .bit_fields = f.bit_fields.items,
                     .bit_field_count = f.bit_fields.count,
                     .has_larger_union = f.has_larger_union};
    return arena_copy(arena, &layout, sizeof layout);
}

bool layout_is_uniform(const Layout *layout) {
    MinicuTypeKind kind = layout->leaves[0].kind;
    for (size_t i = 0; i < layout->leaf_count; i++)
        if (layout->leaves[i].kind != kind || layout->leaves[i].offset != i * scalar_size(kind))
            return false;
    return layout->size == layout->leaf_count * scalar_size(kind);
}

void layout_spell_element(Text *out, const Layout *layout, const unsigned char *element) {
    for (size_t i = 0; i < layout->leaf_count; i++) {
        const Leaf *leaf = &layout->leaves[i];
        text_add(out, i > 0 ? ", " : layout->leaf_count > 1 ? "{" : "");
        text_add(out, scalar_spell(scalar_load(leaf->kind, element + leaf->offset)).text);
    }
    text_add(out, layout->leaf_count > 1 ? "}" : "");
}

Scalar leaf_load(const Leaf *leaf, const unsigned char *element) {
    const unsigned char *bytes = element + leaf->offset;
    if (leaf->bit_width == 0)
        return scalar_load(leaf->kind, bytes);
    uint64_t bits = 0;
    for (uint32_t i = 0, position = leaf->bit_offset; i < leaf->bit_width; i++, position++)
        bits |= (uint64_t)(bytes[position / 8] >> position % 8 & 1) << i;
    uint64_t sign = scalar_is_signed(leaf->kind) ? (uint64_t)1 << (leaf->bit_width - 1) : 0;
    return scalar_from_count(leaf->kind, (bits ^ sign) - sign);
}

const char *leaf_store(const Leaf *leaf, unsigned char *element, Scalar value) {
    unsigned char *bytes = element + leaf->offset;
    if (leaf->bit_width == 0) {
        scalar_store(value, bytes);
        return NULL;
    }
    for (uint32_t i = 0, position = leaf->bit_offset; i < leaf->bit_width; i++, position++) {
        unsigned others = bytes[position / 8] & ~(1u << position % 8);
        bytes[position / 8] = (unsigned char)(others | (value.bits >> i & 1) << position % 8);
    }
    return leaf_load(leaf, element).bits == value.bits ? NULL : "has more bits than its bit-field";
}

/* ---- Shapes ---- */

static uint64_t saturating_product(uint64_t a, uint64_t b) {
    uint64_t product;
    return __builtin_mul_overflow(a, b, &product) ? UINT64_MAX : product;
}

Shape shape_of_line(uint64_t length) {
    return (Shape){.rank = 1, .sides = {length}};
}

uint64_t shape_count(const Shape *shape) {
    uint64_t count = 1;
    for (size_t i = 0; i < shape->rank; i++)
        count = saturating_product(count, shape->sides[i]);
    return count;
}

const char *shape_spell(Arena *arena, const Shape *shape) {
    Text text = {.arena = arena};
    for (size_t i = 0; i < shape->rank; i++)
        text_printf(&text, "%s%" PRIu64, i ? "x" : "", shape->sides[i]);
    return text_string(&text);
}

/* ---- Values ---- */

uint64_t contents_count(const Contents *contents) {
    return shape_count(&contents->shape);
}

uint64_t contents_size(const Contents *contents) {
    return saturating_product(contents_count(contents), contents->layout->size);
}

/* Output `index` of the SplitMix64 generator. Users' expected results depend on it, so it must never change. */
static uint64_t random_bits(uint64_t seed, uint64_t index) {
    uint64_t bits = seed + (index + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static Scalar random_value(MinicuTypeKind kind, uint64_t seed, uint64_t index) {
    uint64_t bits = random_bits(seed, index);
    if (!scalar_is_float(kind))
        return scalar_from_count(kind, bits % 100);
    // Only as many bits as the type holds, since rounding could give 1.
    int precision = scalar_precision(kind);
    return scalar_from_real(kind, (double)(bits >> (64 - precision)) / (double)((uint64_t)1 << precision));
}

static void produce_by_rule(const Contents *contents, uint64_t first, uint64_t count, unsigned char *out) {
    const Layout *layout = contents->layout;
    uint64_t index = first * layout->leaf_count;
    memset(out, 0, count * layout->size);
    for (; count-- > 0; out += layout->size) {
        for (size_t i = 0; i < layout->leaf_count; i++, index++) {
            const Leaf *leaf = &layout->leaves[i];
            if (leaf->kind != MINICU_TYPE_POINTER && leaf->kind != MINICU_TYPE_TEXTURE) // those stay null
                scalar_store(contents->recipe == RECIPE_IOTA ? scalar_from_count(leaf->kind, index)
                                                             : random_value(leaf->kind, contents->seed, index),
                             out + leaf->offset);
        }
    }
}

/* The same for the commonest types, `kind` being F32, F64, I32 or U32. The general rule would take several times as
 * long to make a buffer as a simple kernel takes to read it. */
static void produce_plain_numbers(MinicuTypeKind kind, const Contents *contents, uint64_t first, uint64_t count,
                                  unsigned char *out) {
    bool is_iota = contents->recipe == RECIPE_IOTA;
    uint64_t seed = contents->seed;
    for (uint64_t i = 0; kind == MINICU_TYPE_F32 && i < count; i++) {
        float value =
            is_iota ? (float)(int64_t)(first + i) : (float)(int64_t)(random_bits(seed, first + i) >> 40) * 0x1p-24f;
        memcpy(out + i * sizeof value, &value, sizeof value);
    }
    for (uint64_t i = 0; kind == MINICU_TYPE_F64 && i < count; i++) {
        double value =
            is_iota ? (double)(int64_t)(first + i) : (double)(int64_t)(random_bits(seed, first + i) >> 11) * 0x1p-53;
        memcpy(out + i * sizeof value, &value, sizeof value);
    }
    for (uint64_t i = 0; (kind == MINICU_TYPE_I32 || kind == MINICU_TYPE_U32) && i < count; i++) {
        uint32_t value = (uint32_t)(is_iota ? first + i : random_bits(seed, first + i) % 100);
        memcpy(out + i * sizeof value, &value, sizeof value);
    }
}

static void produce_copies(const unsigned char *element, size_t size, uint64_t count, unsigned char *out) {
    uint64_t total = count * size;
    memcpy(out, element, count ? size : 0);
    for (uint64_t done = size; done < total; done *= 2)
        memcpy(out + done, out, done < total - done ? done : total - done);
}

void contents_produce(const Contents *contents, uint64_t first, uint64_t count, unsigned char *out) {
    size_t size = contents->layout->size;
    MinicuTypeKind kind = contents->layout->type->kind;
    switch (contents->recipe) {
    case RECIPE_ZEROS:
    case RECIPE_UNINIT: memset(out, 0, count * size); break;
    case RECIPE_BYTES: memcpy(out, contents->bytes + first * size, count * size); break;
    case RECIPE_FILL: produce_copies(contents->bytes, size, count, out); break;
    case RECIPE_IOTA:
    case RECIPE_RANDOM:
        if (kind == MINICU_TYPE_F32 || kind == MINICU_TYPE_F64 || kind == MINICU_TYPE_I32 || kind == MINICU_TYPE_U32)
            produce_plain_numbers(kind, contents, first, count, out);
        else
            produce_by_rule(contents, first, count, out);
        break;
    }
}

const Leaf *contents_leaf(const Contents *contents, uint64_t index) {
    return &contents->layout->leaves[index % contents->layout->leaf_count];
}

static unsigned char *address_of_value(const Contents *contents, uint64_t index) {
    const Layout *layout = contents->layout;
    return contents->bytes + index / layout->leaf_count * layout->size + contents_leaf(contents, index)->offset;
}

Scalar contents_value(const Contents *contents, uint64_t index) {
    return scalar_load(contents_leaf(contents, index)->kind, address_of_value(contents, index));
}

void contents_set_value(Contents *contents, uint64_t index, Scalar value) {
    scalar_store(value, address_of_value(contents, index));
}
