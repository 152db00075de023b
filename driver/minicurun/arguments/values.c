/* What a SPEC means for a parameter or variable of a given type. */
#include "driver/minicurun/arguments/binding.h"
#include "driver/minicurun/formats/data.h"
#include "support/file.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

static bool read_pointer(Arguments *a, Slot *slot, const Spec *spec, const Leaf *leaf, unsigned char *where);

/* ---- Numbers ---- */

static bool is_integer(MinicuTypeKind kind) {
    return kind >= MINICU_TYPE_BOOL && kind <= MINICU_TYPE_U64;
}

/* A TYPE may repeat what the signature says, or differ from it in sign alone. */
static bool types_agree(MinicuTypeKind written, MinicuTypeKind declared) {
    return written == declared ||
           (is_integer(written) && is_integer(declared) && scalar_size(written) == scalar_size(declared));
}

static bool read_leaf(Arguments *a, Slot *slot, const Spec *spec, const Leaf *leaf, unsigned char *element) {
    if (leaf->kind == MINICU_TYPE_POINTER || leaf->kind == MINICU_TYPE_TEXTURE)
        return read_pointer(a, slot, spec, leaf, element + leaf->offset);
    if (spec->kind != SPEC_NUMBER)
        return binding_fail(a, slot, "'%s' takes one number, and is no buffer", leaf->type->spelling);
    if (spec->type && !types_agree(spec->type->kind, leaf->kind))
        return binding_fail(a, slot, "its type is '%s', not %s", leaf->type->spelling, spec->type->spelling);
    Scalar value;
    const char *fault = scalar_parse(spec->type ? spec->type->kind : leaf->kind, spec->text, &value);
    if (fault)
        return binding_fail(a, slot, "'%.40s' %s, so it does not fit '%s'", spec->text, fault, leaf->type->spelling);
    scalar_store(value, element + leaf->offset);
    return true;
}

/* Fills whole elements, one leaf after another. `is_list` puts each element's index in the names of its buffers. */
static bool read_items(Arguments *a, Slot *slot, const Spec *spec, const Layout *layout, unsigned char *bytes,
                       bool is_list) {
    for (size_t i = 0; i < spec->item_count; i++) {
        size_t element = i / layout->leaf_count;
        Leaf leaf = layout->leaves[i % layout->leaf_count];
        if (is_list && leaf.kind == MINICU_TYPE_POINTER)
            leaf.path = arena_printf(a->arena, "[%zu]%s", element, leaf.path);
        if (!read_leaf(a, slot, spec->items[i], &leaf, bytes + element * layout->size))
            return false;
    }
    return true;
}

/* One element, from braces or from a number. For --expect and fill, one number may stand for all of its leaves. */
static bool read_element(Arguments *a, Slot *slot, const Spec *spec, const Layout *layout, unsigned char *bytes) {
    if (spec->kind == SPEC_BRACES && spec->item_count != layout->leaf_count)
        return binding_fail(a, slot, "'%s' has %zu values, not %zu", layout->type->spelling, layout->leaf_count,
                            spec->item_count);
    if (spec->kind == SPEC_BRACES)
        return read_items(a, slot, spec, layout, bytes, false);
    for (size_t i = 0; i < layout->leaf_count; i++)
        if (!read_leaf(a, slot, spec, &layout->leaves[i], bytes))
            return false;
    return true;
}

/* ---- Contents ---- */

static bool read_shape_of_other(Arguments *a, Slot *slot, const char *name, Shape *shape) {
    if (!*name || strchr("0123456789+-.", *name))
        return binding_fail(a, slot,
                            "'%.40s' is not a size: write a count such as 1024, a shape such as 480x640, or "
                            "another argument's name",
                            name);
    const Slot *other = binding_resolve(a, name);
    if (!other)
        return false;
    Scalar count;
    if (other->parameter && other->type && is_integer(other->type->kind) &&
        !scalar_convert(MINICU_TYPE_U64, scalar_load(other->type->kind, other->bytes), &count))
        *shape = shape_of_line(count.bits);
    else if (other->buffer)
        *shape = other->buffer->contents.shape;
    else
        return binding_fail(a, slot, "'%s' has no size, as it is neither a buffer nor a count", name);
    return true;
}

static bool allocate_bytes(Arguments *a, Slot *slot, Contents *contents, uint64_t count) {
    if (count > MAX_DATA_SIZE / contents->layout->size)
        return binding_fail(a, slot, "its values are past the limit of %" PRIu64 " MiB", MAX_DATA_SIZE >> 20);
    contents->bytes = arena_alloc_array(a->arena, count, contents->layout->size);
    return true;
}

static bool read_rule(Arguments *a, Slot *slot, const Spec *spec, Contents *contents) {
    Shape *shape = &contents->shape;
    if (!spec_parse_shape(spec->text, shape) && !read_shape_of_other(a, slot, spec->text, shape))
        return false;
    if (shape->rank == 3 && shape->sides[2] > 1 && shape->sides[2] == contents->layout->leaf_count)
        shape->rank = 2; // 480x640x4 of uchar4: the channels are the element's own
    if (shape_count(shape) == 0)
        return binding_fail(a, slot, "a buffer needs at least one element; write null for none");
    contents->recipe = spec->recipe;
    contents->seed = spec->has_seed ? spec->seed : slot->seed;
    return !spec->inner || (allocate_bytes(a, slot, contents, 1) &&
                            read_element(a, slot, spec->inner, contents->layout, contents->bytes));
}

static bool read_list(Arguments *a, Slot *slot, const Spec *spec, Contents *contents) {
    const Layout *layout = contents->layout;
    if (spec->item_count == 0 || spec->item_count % layout->leaf_count != 0)
        return binding_fail(a, slot, "%zu values do not make whole elements of '%s', which has %zu", spec->item_count,
                            layout->type->spelling, layout->leaf_count);
    contents->shape = shape_of_line(spec->item_count / layout->leaf_count);
    return allocate_bytes(a, slot, contents, contents_count(contents)) &&
           read_items(a, slot, spec, layout, contents->bytes, true);
}

static bool read_file(Arguments *a, Slot *slot, const Spec *spec, bool is_texture, Contents *contents) {
    const DataFormat *format = data_format_of(spec->text);
    if (!format)
        return binding_fail(a, slot, "cannot tell the format of '%s': its name must end in %s", spec->text,
                            DATA_EXTENSIONS);
    if (spec->is_gray && !format->check_image)
        return binding_fail(a, slot, "gray: converts only an image");
    Arena scratch = {0};
    DataReader reader = {.arena = a->arena,
                         .path = spec->text,
                         .wants_gray = spec->is_gray,
                         .wants_alpha = is_texture,
                         .contents = *contents};
    reader.bytes = file_read(&scratch, spec->text, MAX_DATA_SIZE, &reader.size);
    if (!reader.bytes && errno == EFBIG)
        data_fail(&reader, 0, "it is past the limit of %" PRIu64 " MiB", MAX_DATA_SIZE >> 20);
    else if (!reader.bytes)
        data_fail(&reader, 0, "cannot read it: %s", strerror(errno));
    bool ok = reader.bytes && format->read(&reader);
    arena_release(&scratch);
    *contents = reader.contents;
    for (size_t i = 0; ok && i < reader.notes.count; i++)
        VEC_PUSH(a->arena, &a->notes, reader.notes.items[i]);
    return ok || binding_fail(a, slot, "%s", reader.error);
}

/* The type of the elements, where the signature says `declared` and the SPEC `written`. Either may be NULL. */
static bool choose_layout(Arguments *a, Slot *slot, const MinicuType *declared, const MinicuType *written,
                          const Layout **layout) {
    *layout = declared ? layout_of(a->arena, declared) : NULL;
    if (!written)
        return true;
    // A pointer to void or to bytes is often cast to another type.
    if (!declared || (*layout)->size == 1 ||
        ((*layout)->leaf_count == 1 && types_agree(written->kind, (*layout)->leaves[0].kind)))
        *layout = layout_of(a->arena, written);
    else if (!layout_is_uniform(*layout) || !types_agree(written->kind, (*layout)->leaves[0].kind))
        return binding_fail(a, slot, "its elements are '%s', not %s", declared->spelling, written->spelling);
    return true;
}

static bool read_contents(Arguments *a, Slot *slot, const Spec *spec, const MinicuType *element, bool is_texture,
                          Contents *contents) {
    *contents = (Contents){.shape = shape_of_line(1), .recipe = RECIPE_BYTES};
    if (!choose_layout(a, slot, element, spec->type, &contents->layout))
        return false;
    if (!contents->layout && !(spec->kind == SPEC_FILE && file_has_extension(spec->text, ".npy")))
        return binding_fail(a, slot, "the PTX does not give its type, so put one before the value, as in f32:%s",
                            slot->text ? slot->text : "zeros:1024");
    switch (spec->kind) {
    case SPEC_NUMBER:
        return allocate_bytes(a, slot, contents, 1) && read_element(a, slot, spec, contents->layout, contents->bytes);
    case SPEC_BRACES:
    case SPEC_LIST: return read_list(a, slot, spec, contents);
    case SPEC_RULE: return read_rule(a, slot, spec, contents);
    case SPEC_FILE: return read_file(a, slot, spec, is_texture, contents);
    case SPEC_NULL:
    case SPEC_ADDRESS:
    case SPEC_TEXTURE: return binding_fail(a, slot, "it takes values, not a pointer or a texture");
    }
    UNREACHABLE();
}

bool values_read_contents(Arguments *a, Slot *slot, const Spec *spec, const MinicuType *element, Contents *contents) {
    return read_contents(a, slot, spec, element, false, contents);
}

/* ---- Pointers and textures ---- */

static bool read_address(Arguments *a, Slot *slot, const Spec *spec, Buffer *view) {
    const Buffer *target = arguments_find_buffer(a, spec->text, NULL);
    if (!target)
        return false;
    uint64_t count = contents_count(&target->contents), size = target->contents.layout->size;
    if (spec->offset < 0 || (uint64_t)spec->offset > count || (uint64_t)spec->offset > INT64_MAX / 2 / size)
        return binding_fail(a, slot, "element %" PRId64 " is outside '%s', which has %" PRIu64, spec->offset,
                            target->name, count);
    view->base = target->base ? target->base : target;
    view->offset = target->offset + spec->offset * (int64_t)size;
    view->contents = (Contents){.layout = target->contents.layout, .recipe = RECIPE_UNINIT};
    view->contents.shape = spec->offset ? shape_of_line(count - (uint64_t)spec->offset) : target->contents.shape;
    return true;
}

/* It could be meant as a length or as a value. */
static bool refuse_bare_number(Arguments *a, const Slot *slot, const char *number) {
    bool is_count = number[0] != '0' && number[strspn(number, "0123456789")] == '\0';
    return binding_fail(a, slot,
                        "it needs a buffer, not a bare number; write zeros:%.20s for that many elements, "
                        "or '%.20s,' for one of that value",
                        is_count ? number : "N", number);
}

/* `leaf` has no type where the PTX has no signature. */
static bool read_pointer(Arguments *a, Slot *slot, const Spec *spec, const Leaf *leaf, unsigned char *where) {
    if (spec->kind == SPEC_NULL)
        return true;
    bool is_texture = spec->kind == SPEC_TEXTURE;
    if (leaf->type && is_texture != (leaf->kind == MINICU_TYPE_TEXTURE))
        return binding_fail(
            a, slot, is_texture ? "it is not a texture" : "it is a texture; write tex:SPEC, as in tex:iota:1024");
    const Spec *values = is_texture ? spec->inner : spec;
    if (values->kind == SPEC_NUMBER)
        return refuse_bare_number(a, slot, values->text);
    Buffer *buffer = binding_add_buffer(a, slot, leaf->path);
    buffer->is_texture = is_texture;
    buffer->is_written &= !is_texture;
    buffer->sampling = spec->sampling;
    const MinicuType *element = is_texture ? values->type : leaf->type ? leaf->type->element : NULL;
    if (is_texture && !element)
        element = minicu_scalar_type(MINICU_TYPE_F32);
    Slot inner = *slot; // pointers within the buffer are not the slot's own
    if (values->kind == SPEC_ADDRESS ? !read_address(a, slot, values, buffer)
                                     : !read_contents(a, &inner, values, element, is_texture, &buffer->contents))
        return false;
    binding_add_patch(a, slot, where, buffer);
    return true;
}

/* ---- A value whose type the PTX does not give ---- */

/* The PTX's own type for a parameter says enough only where it is no pointer and not plain bits. */
static const MinicuType *type_from_ptx(const char *ptx_type, uint64_t size, const char *number) {
    if (ptx_type[0] == 'f' || ptx_type[0] == 'b')
        return minicu_scalar_type_named(ptx_type);
    char name[8] = {number[0] == '-' ? 'i' : 'u'}; // compilers write .u32 for an int too
    return size < sizeof(MinicuAddress) ? minicu_scalar_type_named(strncat(name, ptx_type + 1, 4)) : NULL;
}

/* Lays the items out as a C struct's members. A number has its own TYPE, or else `common`. */
static bool read_untyped_items(Arguments *a, Slot *slot, const Spec *const *items, size_t count,
                               const MinicuType *common) {
    uint64_t end = 0, alignment = 1;
    for (size_t i = 0; i < count && end <= slot->size; i++) {
        Leaf leaf = {.kind = MINICU_TYPE_POINTER, .path = count > 1 ? arena_printf(a->arena, ".%zu", i) : ""};
        if (items[i]->kind == SPEC_NUMBER) {
            if (!(leaf.type = items[i]->type ? items[i]->type : common))
                return binding_fail(a, slot,
                                    "the PTX does not give its type, so put one before the value, as in i32:%s, "
                                    "or f32:zeros:N for a buffer",
                                    items[i]->text);
            leaf.kind = leaf.type->kind;
        }
        uint64_t size = scalar_size(leaf.kind);
        alignment = size > alignment ? size : alignment;
        leaf.offset = align_up(end, size);
        end = leaf.offset + size;
        if (end <= slot->size && !read_leaf(a, slot, items[i], &leaf, slot->bytes))
            return false;
    }
    if (align_up(end, alignment) == slot->size)
        return true;
    const char *hint =
        slot->size == sizeof(MinicuAddress) ? "; if it is a pointer, give a buffer such as f32:zeros:N" : "";
    return binding_fail(a, slot, "it takes %" PRIu64 " bytes, not %" PRIu64 "%s", slot->size, end, hint);
}

static bool read_untyped(Arguments *a, Slot *slot, const Spec *spec) {
    const char *ptx_type = slot->parameter ? slot->parameter->ptx_type : "b64";
    if (spec->kind == SPEC_BRACES)
        return read_untyped_items(a, slot, (const Spec *const *)spec->items, spec->item_count, spec->type);
    if (spec->kind != SPEC_NUMBER && strchr(ptx_type, '['))
        return binding_fail(a, slot, "it is a struct, which takes braces, as in '{i32:1,f32:2.5}'");
    bool is_float = spec->kind == SPEC_NUMBER && spec->type && scalar_is_float(spec->type->kind);
    bool is_misfit = ptx_type[0] == 'f' ? !is_float : ptx_type[0] != 'b' && is_float && spec->type->size == slot->size;
    if (is_misfit && (spec->type || spec->kind != SPEC_NUMBER))
        return binding_fail(a, slot, "the PTX declares it as .%s, which this value is not", ptx_type);
    return read_untyped_items(a, slot, &spec, 1,
                              spec->kind == SPEC_NUMBER ? type_from_ptx(ptx_type, slot->size, spec->text) : NULL);
}

/* ---- A whole parameter ---- */

bool values_read(Arguments *a, Slot *slot, const Spec *spec) {
    const MinicuType *type = slot->type;
    if (!type)
        return read_untyped(a, slot, spec);
    const Layout *layout = layout_of(a->arena, type);
    bool is_empty = spec->kind == SPEC_BRACES && spec->item_count == 0;
    if (layout->type != type) // it has no numbers, or too many
        return is_empty || binding_fail(a, slot, "'%s' takes only {}, which is all zeros", type->spelling);
    if (type->kind == MINICU_TYPE_POINTER || type->kind == MINICU_TYPE_TEXTURE)
        return read_pointer(a, slot, spec, &layout->leaves[0], slot->bytes);
    if (layout->leaf_count > 1 && spec->kind != SPEC_BRACES)
        return binding_fail(a, slot, "'%s' takes %zu values in braces and quotes, as in '{1,2.5}'", type->spelling,
                            layout->leaf_count);
    return read_element(a, slot, spec, layout, slot->bytes);
}
