/* Which parameter or variable each NAME is, and in what order their values are worked out. */
#include "driver/minicurun/arguments/binding.h"
#include "support/quantity.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_VARIABLE_VALUE_SIZE = 64 << 20 };

bool binding_fail(Arguments *a, const Slot *slot, const char *format, ...) {
    va_list args;
    va_start(args, format);
    a->error = arena_vprintf(a->arena, format, args);
    va_end(args);
    if (slot) {
        const char *what = slot->parameter ? "parameter" : slot->variable ? "variable" : "--expect of";
        a->error = arena_printf(a->arena, "%s '%s': %s", what, slot->name, a->error);
    }
    return false;
}

Buffer *binding_add_buffer(Arguments *a, const Slot *slot, const char *path) {
    Buffer *buffer = arena_alloc(a->arena, sizeof *buffer);
    MinicuAccess access = slot->parameter ? slot->parameter->access : MINICU_ACCESS_READ_WRITE;
    buffer->name = arena_printf(a->arena, "%s%s", slot->name, path);
    buffer->index = a->buffers.count;
    buffer->seed = slot->seed;
    // A signature says nothing of the pointers within a struct.
    buffer->is_written = *path || (access != MINICU_ACCESS_NONE && access != MINICU_ACCESS_READ);
    VEC_PUSH(a->arena, &a->buffers, buffer);
    return buffer;
}

void binding_add_patch(Arguments *a, Slot *slot, unsigned char *where, const Buffer *buffer) {
    VEC_PUSH(a->arena, &a->patches, (Patch){where, buffer});
    slot->buffer = slot->patch_count++ == 0 ? buffer : NULL;
}

void arguments_spell_signature(Text *out, const MinicuKernelInfo *kernel) {
    text_printf(out, "%s(", kernel->source_name);
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const MinicuParameter *parameter = kernel->parameters[i];
        text_add(out, i ? ", " : "");
        if (!parameter->type) {
            text_printf(out, "%zu: .%s %s", i, parameter->ptx_type, parameter->name);
            continue;
        }
        // The name of a pointer to an array or a function goes inside its type: float (*m)[4]
        const char *type = parameter->type->spelling, *inside = strstr(type, "(*)");
        int before = inside ? (int)(inside - type) + 2 : (int)strlen(type);
        bool needs_space = before > 0 && *parameter->name && type[before - 1] != '*';
        text_printf(out, "%.*s%s%s%s", before, type, needs_space ? " " : "", parameter->name, type + before);
    }
    text_add_char(out, ')');
}

/* ---- Names ---- */

static Slot *add_slot(Arguments *a, Slot slot) {
    slot.seed = a->slots.count;
    VEC_PUSH(a->arena, &a->slots, arena_copy(a->arena, &slot, sizeof slot));
    return a->slots.items[a->slots.count - 1];
}

static Slot *slot_of_variable(Arguments *a, const MinicuVariable *variable) {
    for (size_t i = 0; i < a->slots.count; i++)
        if (a->slots.items[i]->variable == variable)
            return a->slots.items[i];
    Slot *slot = add_slot(
        a, (Slot){.name = variable->source_name, .variable = variable, .type = variable->type, .size = variable->size});
    slot->seed = a->kernel->parameter_count; // whatever the order of the flags
    return slot;
}

static Slot *refuse_name(Arguments *a, const char *name) {
    Suggestion suggestion = {.written = name};
    for (size_t i = 0; i < a->kernel->parameter_count; i++)
        text_suggest(&suggestion, a->kernel->parameters[i]->name);
    const MinicuVariable *variable;
    for (size_t i = 0; (variable = minicu_module_variable(a->module, i)); i++)
        if (variable->space != MINICU_SPACE_SHARED)
            text_suggest(&suggestion, variable->source_name);
    Text message = {.arena = a->arena};
    text_printf(&message, "there is no parameter or variable '%s' for ", name);
    arguments_spell_signature(&message, a->kernel);
    if (suggestion.best && strcmp(suggestion.best, name) != 0)
        text_printf(&message, "; did you mean '%s'?", suggestion.best);
    a->error = text_string(&message);
    a->is_mismatch = true;
    return NULL;
}

static Slot *find_slot(Arguments *a, const char *name) {
    if (!a->kernel) {
        binding_fail(a, NULL, "--expect: '%s' means nothing here, as a whole program has no --arg", name);
        return NULL;
    }
    uint64_t position;
    if (quantity_parse_count(name, &position) && position < a->kernel->parameter_count)
        return a->slots.items[position];
    for (size_t i = 0; i < a->kernel->parameter_count && *name; i++)
        if (strcmp(name, a->kernel->parameters[i]->name) == 0)
            return a->slots.items[i];
    const MinicuVariable *variable;
    if (minicu_find_variable(a->module, name, &variable) == MINICU_OK)
        return slot_of_variable(a, variable);
    return refuse_name(a, name);
}

/* ---- Variables ---- */

/* All of a variable as a buffer: `float w[3][5]` is 3x5 floats. */
static Contents whole_variable(Arguments *a, const Slot *slot, const MinicuType *type) {
    Shape shape = {0};
    const MinicuType *element = slot->type ? slot->type : type ? type : minicu_scalar_type(MINICU_TYPE_U8);
    for (; element->kind == MINICU_TYPE_ARRAY && shape.rank < MAX_RANK; element = element->element)
        shape.sides[shape.rank++] = element->length;
    const Layout *layout =
        layout_of(a->arena, element->size <= slot->size ? element : minicu_scalar_type(MINICU_TYPE_U8));
    if (shape.rank == 0 || layout->type != element)
        shape = shape_of_line(slot->size / layout->size);
    return (Contents){.layout = layout, .shape = shape, .recipe = RECIPE_UNINIT};
}

static bool is_single_value(const Slot *slot, const Spec *spec) {
    if (slot->type)
        return slot->type->kind != MINICU_TYPE_ARRAY;
    return spec->kind == SPEC_NULL || spec->kind == SPEC_ADDRESS || spec->kind == SPEC_TEXTURE;
}

static bool read_variable(Arguments *a, Slot *slot, const Spec *spec, Buffer *memory) {
    const MinicuType *element = slot->type ? memory->contents.layout->type : NULL;
    if (is_single_value(slot, spec)) {
        if (slot->size > MAX_VARIABLE_VALUE_SIZE)
            return binding_fail(a, slot, "it is too large to be given as one value");
        slot->bytes = arena_alloc(a->arena, slot->size);
        memory->initial = memory->contents;
        memory->initial.recipe = RECIPE_BYTES;
        memory->initial.bytes = slot->bytes;
        return values_read(a, slot, spec);
    }
    if (spec->kind == SPEC_NUMBER && contents_count(&memory->contents) > 1)
        return binding_fail(a, slot,
                            "it is an array; write '%s,' for its first element, or fill:%s:%" PRIu64 " for all",
                            spec->text, spec->text, contents_count(&memory->contents));
    if (!values_read_contents(a, slot, spec, element, &memory->initial))
        return false;
    if (!slot->type)
        memory->contents = whole_variable(a, slot, memory->initial.layout->type);
    if (contents_size(&memory->initial) > slot->size)
        return binding_fail(a, slot, "%" PRIu64 " elements do not fit, as it holds %" PRIu64,
                            contents_count(&memory->initial), slot->size / memory->initial.layout->size);
    return true;
}

static bool resolve_variable(Arguments *a, Slot *slot, const Spec *spec, const MinicuType *type) {
    Buffer *memory = binding_add_buffer(a, slot, "");
    memory->variable = slot->variable;
    memory->contents = whole_variable(a, slot, spec && spec->type ? spec->type : type);
    memory->is_written = slot->variable->space == MINICU_SPACE_GLOBAL;
    if (spec && !read_variable(a, slot, spec, memory))
        return false;
    // A variable that is a pointer or a texture stands for its buffer, as a parameter does.
    if (slot->buffer && slot->size == sizeof(MinicuAddress))
        memory->is_written = false;
    else
        slot->buffer = memory;
    return true;
}

/* ---- Values ---- */

static bool resolve(Arguments *a, Slot *slot, const MinicuType *type) {
    if (slot->state != SLOT_WAITING)
        return slot->state == SLOT_DONE || binding_fail(a, slot, "its value depends on itself");
    const char *error = NULL;
    const Spec *spec = slot->text ? spec_parse(a->arena, slot->text, &error) : NULL;
    if (error)
        return binding_fail(a, slot, "%s", error);
    slot->state = SLOT_UNDER_WAY;
    if (slot->parameter)
        slot->bytes = arena_alloc(a->arena, slot->size);
    bool ok = slot->variable ? resolve_variable(a, slot, spec, type)
              : spec         ? values_read(a, slot, spec)
                             : defaults_choose(a, slot);
    slot->state = SLOT_DONE;
    return ok;
}

Slot *binding_resolve(Arguments *a, const char *name) {
    Slot *slot = find_slot(a, name);
    return slot && resolve(a, slot, NULL) ? slot : NULL;
}

/* With no signature there are no defaults. */
static bool check_all_given(Arguments *a) {
    Text list = {.arena = a->arena};
    bool is_complete = true;
    for (size_t i = 0; i < a->kernel->parameter_count; i++) {
        const Slot *slot = a->slots.items[i];
        text_printf(&list, "\n  %zu: .%s %s%s", i, slot->parameter->ptx_type, slot->parameter->name,
                    slot->text ? "" : " (missing)");
        is_complete &= slot->text != NULL;
    }
    a->is_mismatch = !is_complete;
    return is_complete ||
           binding_fail(a, NULL,
                        "the PTX has no signature for '%s', so each parameter needs an --arg with a type, "
                        "such as --arg 0=f32:iota:1024 or --arg 1=i32:1024; its parameters are:%s",
                        a->kernel->source_name, text_string(&list));
}

bool arguments_bind(Arguments *a, const AssignmentVec *given) {
    for (size_t i = 0; i < a->kernel->parameter_count; i++) {
        const MinicuParameter *parameter = a->kernel->parameters[i];
        const char *name = parameter->type && *parameter->name ? parameter->name : arena_printf(a->arena, "%zu", i);
        add_slot(a, (Slot){.name = name, .parameter = parameter, .type = parameter->type, .size = parameter->size});
    }
    for (size_t i = 0; i < given->count; i++) {
        Slot *slot = find_slot(a, given->items[i].name);
        if (!slot)
            return false;
        slot->text = given->items[i].text;
    }
    if (!a->kernel->has_signature && !check_all_given(a))
        return false;
    for (size_t i = 0; i < a->slots.count; i++)
        if (!resolve(a, a->slots.items[i], NULL))
            return false;
    return true;
}

const Buffer *arguments_find_buffer(Arguments *a, const char *name, const MinicuType *type) {
    const char *member = strpbrk(name, ".[");
    Slot *slot = find_slot(a, member ? arena_strndup(a->arena, name, (size_t)(member - name)) : name);
    if (!slot || !resolve(a, slot, type))
        return NULL;
    if (!member && slot->buffer)
        return slot->buffer;
    const char *whole_name = arena_printf(a->arena, "%s%s", slot->name, member ? member : "");
    for (size_t i = 0; member && i < a->buffers.count; i++)
        if (strcmp(a->buffers.items[i]->name, whole_name) == 0)
            return a->buffers.items[i];
    a->is_mismatch = true;
    binding_fail(a, NULL, "'%s' is not a buffer%s", name,
                 slot->patch_count > 1 ? "; name one of its pointers, as in NAME.MEMBER" : "");
    return NULL;
}

bool arguments_read_expected_of(Arguments *a, const Buffer *buffer, const char *name, const Spec *spec,
                                Contents *wanted) {
    const Contents *held = &buffer->contents;
    Slot slot = {.name = name, .seed = buffer->seed};
    size_t patch_count = a->patches.count;
    if (!values_read_contents(a, &slot, spec, held->layout->type, wanted))
        return false;
    if (a->patches.count != patch_count || wanted->recipe == RECIPE_UNINIT ||
        wanted->layout->size != held->layout->size)
        return binding_fail(a, NULL, "--expect %s takes numbers of type '%s'", name, held->layout->type->spelling);
    if (spec->kind == SPEC_NUMBER || (spec->kind == SPEC_BRACES && contents_count(wanted) == 1)) { // stands for all
        wanted->recipe = RECIPE_FILL;
        wanted->shape = held->shape;
    }
    return true;
}

bool arguments_read_expected(Arguments *a, Assignment expectation, const Buffer **buffer, Contents *wanted) {
    const char *error;
    const Spec *spec = spec_parse(a->arena, expectation.text, &error);
    if (!spec)
        return binding_fail(a, NULL, "--expect %s: %s", expectation.name, error);
    *buffer = arguments_find_buffer(a, expectation.name, spec->type);
    return *buffer && arguments_read_expected_of(a, *buffer, expectation.name, spec, wanted);
}
