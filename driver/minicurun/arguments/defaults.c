/* The value of a parameter that has no --arg: a guess that lets a simple kernel just run. */
#include "driver/minicurun/arguments/binding.h"

Shape arguments_launch_shape(const Arguments *a) {
    uint64_t x = (uint64_t)a->grid.x * a->block.x, y = (uint64_t)a->grid.y * a->block.y,
             z = (uint64_t)a->grid.z * a->block.z;
    if (z > 1)
        return (Shape){.rank = 3, .sides = {z, y, x}};
    return y > 1 ? (Shape){.rank = 2, .sides = {y, x}} : shape_of_line(x);
}

/* With the shortest side as n, an n x n matrix fits in a buffer of one element a thread. */
static uint64_t default_integer(const Arguments *a) {
    Shape threads = arguments_launch_shape(a);
    uint64_t shortest = 1;
    for (size_t i = 0; i < threads.rank; i++)
        if (threads.sides[i] > 1 && (shortest == 1 || threads.sides[i] < shortest))
            shortest = threads.sides[i];
    return shortest;
}

static bool holds_pointers(const Layout *layout) {
    for (size_t i = 0; i < layout->leaf_count; i++)
        if (layout->leaves[i].kind == MINICU_TYPE_POINTER || layout->leaves[i].kind == MINICU_TYPE_TEXTURE)
            return true;
    return false;
}

static bool choose_buffer(Arguments *a, Slot *slot, const Leaf *leaf) {
    bool is_texture = leaf->kind == MINICU_TYPE_TEXTURE;
    const MinicuType *element = is_texture ? minicu_scalar_type(MINICU_TYPE_F32) : leaf->type->element;
    const Layout *layout = layout_of(a->arena, element);
    if (element->kind == MINICU_TYPE_FUNCTION || holds_pointers(layout))
        return binding_fail(a, slot, "there is no default for '%s'; give it with --arg %s=SPEC", leaf->type->spelling,
                            slot->name);
    MinicuAccess access = slot->parameter->access;
    bool starts_empty =
        !is_texture && !*leaf->path && (access == MINICU_ACCESS_WRITE || access == MINICU_ACCESS_ACCUMULATE);
    Buffer *buffer = binding_add_buffer(a, slot, leaf->path);
    buffer->contents = (Contents){
        .layout = layout, .shape = arguments_launch_shape(a), .recipe = starts_empty ? RECIPE_ZEROS : RECIPE_IOTA};
    if (buffer->contents.shape.rank == 3) // a third side would be taken for channels
        buffer->contents.shape = shape_of_line(contents_count(&buffer->contents));
    if (layout->type != element && element->size > 1) // so large that it counts as bytes
        buffer->contents = (Contents){
            .layout = layout, .shape = {2, {contents_count(&buffer->contents), element->size}}, .recipe = RECIPE_ZEROS};
    buffer->is_default = true;
    buffer->is_texture = is_texture;
    buffer->is_written &= !is_texture;
    binding_add_patch(a, slot, slot->bytes + leaf->offset, buffer);
    return true;
}

bool defaults_choose(Arguments *a, Slot *slot) {
    const Layout *layout = layout_of(a->arena, slot->type);
    for (size_t i = 0; layout->type == slot->type && i < layout->leaf_count; i++) {
        const Leaf *leaf = &layout->leaves[i];
        if (leaf->kind == MINICU_TYPE_POINTER || leaf->kind == MINICU_TYPE_TEXTURE) {
            if (!choose_buffer(a, slot, leaf))
                return false;
            continue;
        }
        uint64_t value = scalar_is_float(leaf->kind) ? 1 : default_integer(a), most = scalar_maximum(leaf->kind);
        scalar_store(scalar_from_count(leaf->kind, value < most ? value : most), slot->bytes + leaf->offset);
    }
    return true;
}

static const Buffer *buffer_at(const Arguments *a, const unsigned char *where) {
    for (size_t i = 0; i < a->patches.count; i++)
        if (a->patches.items[i].where == where)
            return a->patches.items[i].buffer;
    return NULL;
}

const char *arguments_spell_default(const Arguments *a, const Slot *slot) {
    const Layout *layout = layout_of(a->arena, slot->type);
    Text text = {.arena = a->arena};
    for (size_t i = 0; layout->type == slot->type && i < layout->leaf_count; i++) {
        const Leaf *leaf = &layout->leaves[i];
        const Buffer *buffer = buffer_at(a, slot->bytes + leaf->offset);
        text_add(&text, i ? "," : "");
        if (buffer)
            text_printf(&text, "%s%s:%s", buffer->is_texture ? "tex:" : "",
                        buffer->contents.recipe == RECIPE_ZEROS ? "zeros" : "iota",
                        shape_spell(a->arena, &buffer->contents.shape));
        else
            text_add(&text, scalar_spell(scalar_load(leaf->kind, slot->bytes + leaf->offset)).text);
    }
    return slot->type->kind == MINICU_TYPE_STRUCT ? arena_printf(a->arena, "{%s}", text_string(&text))
                                                  : text_string(&text);
}
